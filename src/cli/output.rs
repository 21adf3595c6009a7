//! Standard output: results, as text, JSON lines, CSV or an OEIS b-file.

use std::fmt::Display;
use std::io::{self, Write};

use super::{Console, Failure};

/// Results wait in memory until there is this much of them, or until `flush`.
const BUFFER_BYTES: usize = 1 << 16;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Plain lines
    Text,
    /// One object a line, with big numbers as strings
    Json,
    /// A header, then one row a result
    Csv,
    /// `n a(n)` lines for the OEIS (sequences only)
    Bfile,
}

/// One value of a result.
#[derive(Clone, Copy)]
pub enum Field<'a> {
    /// Written as it stands: a small number, a boolean or a JSON array.
    Bare(&'a dyn Display),
    /// A number that a JSON reader would round, so JSON gets it as a string.
    Big(&'a dyn Display),
    /// Text that may come from the user.
    Text(&'a str),
    /// `null`, or an empty cell.
    Missing,
}

pub struct Output {
    format: Format,
    console: Console,
    pending: Vec<u8>,
    header_written: bool,
}

impl Output {
    pub fn new(format: Format, console: Console) -> Self {
        Self { format, console, pending: Vec::new(), header_written: false }
    }

    pub fn format(&self) -> Format {
        self.format
    }

    /// For commands whose results are not a sequence. Call it before the work.
    pub fn refuse_bfile(&self) -> Result<(), Failure> {
        if self.format == Format::Bfile {
            let cause =
                "--format bfile is for sequences, such as `go table`; use text, json or csv";
            return Err(Failure::invalid(cause));
        }
        Ok(())
    }

    /// Writes one result: `line` as text or b-file, `fields` as JSON or CSV.
    pub fn record(&mut self, line: impl Display, fields: &[(&str, Field)]) -> Result<(), Failure> {
        match self.format {
            Format::Text | Format::Bfile => writeln!(self.pending, "{line}"),
            Format::Json => {
                write_json(&mut self.pending, fields).and_then(|()| writeln!(self.pending))
            }
            Format::Csv => self.write_csv(fields),
        }
        .map_err(Failure::from_stdout)?;
        if self.pending.len() < BUFFER_BYTES { Ok(()) } else { self.flush() }
    }

    /// Starts a list that may stay empty, so that CSV has its header even then.
    pub fn begin_list(&mut self, keys: &[&str]) -> Result<(), Failure> {
        if self.format == Format::Csv {
            self.write_header(keys.iter().copied()).map_err(Failure::from_stdout)?;
        }
        Ok(())
    }

    pub fn flush(&mut self) -> Result<(), Failure> {
        let written = self.console.above_bar(|| {
            let mut stdout = io::stdout().lock();
            stdout.write_all(&self.pending).and_then(|()| stdout.flush())
        });
        self.pending.clear();
        written.map_err(Failure::from_stdout)
    }

    fn write_csv(&mut self, fields: &[(&str, Field)]) -> io::Result<()> {
        self.write_header(fields.iter().map(|&(key, _)| key))?;
        self.write_row(fields.iter().map(|(_, field)| match field {
            Field::Bare(value) | Field::Big(value) => value.to_string(),
            // A spreadsheet would run such a cell as a formula.
            Field::Text(text)
                if text.len() > 1 && text.starts_with(['=', '+', '-', '@', '\t', '\r']) =>
            {
                format!("'{text}")
            }
            Field::Text(text) => (*text).to_owned(),
            Field::Missing => String::new(),
        }))
    }

    fn write_header<'a>(&mut self, keys: impl Iterator<Item = &'a str>) -> io::Result<()> {
        if std::mem::replace(&mut self.header_written, true) {
            Ok(())
        } else {
            self.write_row(keys)
        }
    }

    fn write_row(&mut self, cells: impl Iterator<Item: AsRef<[u8]>>) -> io::Result<()> {
        let mut csv = csv::WriterBuilder::new().buffer_capacity(256).from_writer(&mut self.pending);
        csv.write_record(cells)?;
        csv.flush()
    }
}

pub fn json_object(fields: &[(&str, Field)]) -> String {
    let mut text = Vec::new();
    write_json(&mut text, fields).expect("a vector takes any bytes");
    String::from_utf8(text).expect("only text was written")
}

fn write_json(out: &mut Vec<u8>, fields: &[(&str, Field)]) -> io::Result<()> {
    for (index, (key, field)) in fields.iter().enumerate() {
        write!(out, "{}\"{key}\": ", if index == 0 { "{" } else { ", " })?;
        match field {
            Field::Bare(value) => write!(out, "{value}")?,
            Field::Big(value) => write!(out, "\"{value}\"")?,
            Field::Text(text) => serde_json::to_writer(&mut *out, text)?,
            Field::Missing => write!(out, "null")?,
        }
    }
    write!(out, "}}")
}
