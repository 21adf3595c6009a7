//! Bytes and seconds, written for people.

pub fn bytes(bytes: u64) -> String {
    bytesize::ByteSize(bytes).display().iec().to_string()
}

pub fn duration(seconds: f64) -> String {
    const HOUR: f64 = 3600.0;
    const DAY: f64 = 24.0 * HOUR;
    match seconds {
        ..0.995 => format!("{seconds:.2} s"),
        ..120.0 => format!("{seconds:.0} s"),
        _ if seconds < 2.0 * HOUR => format!("{:.0} min", seconds / 60.0),
        _ if seconds < 3.0 * DAY => format!("{:.1} h", seconds / HOUR),
        _ if seconds < 730.0 * DAY => format!("{:.0} days", seconds / DAY),
        _ => format!("{:.0} years", seconds / DAY / 365.25),
    }
}
