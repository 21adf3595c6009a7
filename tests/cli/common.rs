//! Running the real binary.

pub const BINARY: &str = env!("CARGO_BIN_EXE_gridcount");

/// The binary with the given arguments, split at spaces.
pub fn gridcount(args: &str) -> assert_cmd::Command {
    let mut command = assert_cmd::Command::new(BINARY);
    command.args(args.split_whitespace());
    command
}

pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

pub fn run(command: &mut assert_cmd::Command) -> Run {
    let output = command.output().expect("the binary starts");
    Run {
        status: output.status.code(),
        stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
        stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
    }
}

/// The standard output of a run that must succeed.
#[track_caller]
pub fn stdout(args: &str) -> String {
    let run = run(&mut gridcount(args));
    assert_eq!(run.status, Some(0), "`{args}` said: {}", run.stderr);
    run.stdout
}

/// Checks that a run prints no result, and ends with `status` and one line that mentions `cause`.
#[track_caller]
pub fn assert_fails(args: &str, status: i32, cause: &str) {
    let run = run(&mut gridcount(args));
    assert_eq!(run.status, Some(status), "`{args}` said: {}", run.stderr);
    assert_eq!(run.stdout, "", "`{args}`");
    assert_eq!(run.stderr.lines().count(), 1, "`{args}` said: {}", run.stderr);
    assert!(run.stderr.contains(cause), "`{args}` said: {}", run.stderr);
}

/// Runs a line of shell, in which `gridcount` is the binary.
pub fn shell(script: &str) -> Run {
    let folder = std::path::Path::new(BINARY).parent().expect("the binary is in a folder");
    let path = format!("{}:{}", folder.display(), std::env::var("PATH").unwrap_or_default());
    run(assert_cmd::Command::new("sh").args(["-c", script]).env("PATH", path))
}

/// A child inherits the signals that are ignored, as they are under `nohup` or `&`, but no handlers.
#[cfg(unix)]
pub fn let_children_hear_signals() {
    use signal_hook::consts::{SIGHUP, SIGINT};
    static ONCE: std::sync::Once = std::sync::Once::new();
    ONCE.call_once(|| {
        for signal in [SIGINT, SIGHUP] {
            let was_ignored = shell(&format!("kill -{signal} $$")).status.is_some();
            let is_fatal = std::sync::Arc::new((!was_ignored).into());
            signal_hook::flag::register_conditional_default(signal, is_fatal).unwrap();
        }
    });
}
