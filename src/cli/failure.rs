//! Why a run ended early: one line for standard error, and an exit status.

use std::fmt::{self, Display};
use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Duration;

#[derive(Debug)]
pub struct Failure {
    status: u8,
    message: Option<String>,
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.message.as_deref().unwrap_or_default())
    }
}

impl Failure {
    /// Bad arguments or input.
    pub fn invalid(message: impl Display) -> Self {
        Self { status: 2, message: Some(message.to_string()) }
    }

    /// Arguments are missing, and the help that was printed says which.
    pub fn usage_shown() -> Self {
        Self { status: 2, message: None }
    }

    /// I/O, memory, a failed check: anything that is not the fault of the input.
    pub fn failed(message: impl Display) -> Self {
        Self { status: 1, message: Some(message.to_string()) }
    }

    pub fn interrupted(message: impl Display) -> Self {
        Self { status: 130, message: Some(message.to_string()) }
    }

    /// Another rank of the job has the cause, and its status is the one that should count.
    pub fn told_elsewhere() -> Self {
        Self { status: 0, message: None }
    }

    /// A closed pipe means that the reader has all it wants, so it ends the run quietly.
    pub fn from_stdout(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self { status: 0, message: None },
            _ => Self::failed(format!("cannot write to standard output: {error}")),
        }
    }

    pub fn is_closed_pipe(&self) -> bool {
        self.status == 0
    }

    /// Prints the message now, and keeps only the status.
    pub fn reported(mut self) -> Self {
        if let Some(message) = self.message.take() {
            // A file name may hold a line break, and the error must stay one line.
            let line = message.replace(char::is_control, "\u{fffd}");
            let _ = writeln!(io::stderr(), "error: {line}");
        }
        self
    }

    pub fn report(self) -> ExitCode {
        // Rank 0 most likely has the same bad arguments, and its exit will end this rank too.
        if self.status == 2 && self.message.is_some() && is_later_rank() {
            std::thread::sleep(Duration::from_secs(5));
        }
        self.reported().status.into()
    }
}

/// Whether a launcher says that this is an MPI rank other than 0. MPI itself has not started yet.
fn is_later_rank() -> bool {
    let later = |name| std::env::var_os(name).is_some_and(|rank| rank != "0");
    std::env::args_os().any(|argument| argument == "--mpi")
        && ["PMIX_RANK", "PMI_RANK", "OMPI_COMM_WORLD_RANK"].into_iter().any(later)
}
