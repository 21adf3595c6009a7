//! Ctrl-C and its relatives.

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

use super::{Console, Failure};

const INTERRUPTED: i32 = 130;

#[derive(Clone)]
pub struct Signals {
    /// While it is set, Ctrl-C ends the process at once.
    armed: Arc<AtomicBool>,
    /// Set by a Ctrl-C that must still end the process, once its work is saved.
    owed: Arc<AtomicBool>,
}

impl Signals {
    pub fn install() -> Result<Self, Failure> {
        let (armed, owed) = (Arc::new(AtomicBool::new(true)), Arc::<AtomicBool>::default());
        // A shell stops its loop only if the signal itself ended the command. Away from a
        // terminal, scripts expect a status.
        if cfg!(unix) && io::stderr().is_terminal() {
            flag::register_conditional_default(SIGINT, armed.clone())
                .and_then(|_| flag::register(SIGINT, owed.clone()))
        } else {
            flag::register_conditional_shutdown(SIGINT, INTERRUPTED, armed.clone())
        }
        .map_err(failure)?;
        // Passing `ulimit -f` should be a failed write, like a full disk, and not sudden death.
        #[cfg(unix)]
        flag::register(signal_hook::consts::SIGXFSZ, Arc::default()).map_err(failure)?;
        Ok(Self { armed, owed })
    }

    /// Ends the process by the signal, if a Ctrl-C at a terminal was deferred.
    pub fn pass_on_ctrl_c(&self) {
        if self.owed.load(Ordering::SeqCst) {
            // It fails only for a signal that it does not know.
            let _ = low_level::emulate_default_handler(SIGINT);
        }
    }

    /// From now on, the first Ctrl-C or any SIGTERM only sets the flag that is returned.
    pub fn defer(&self, console: &Console, announce: bool) -> Result<Arc<AtomicBool>, Failure> {
        self.armed.store(false, Ordering::SeqCst);
        for signal in [SIGINT, SIGTERM] {
            flag::register(signal, self.armed.clone()).map_err(failure)?;
        }
        let (armed, console) = (self.armed.clone(), console.clone());
        let announcer = move || {
            while !armed.load(Ordering::Relaxed) {
                std::thread::sleep(Duration::from_millis(100));
            }
            console.note("saving at the next chance; Ctrl-C quits at once");
        };
        if announce {
            // The notice is a courtesy, so the count goes on if there is no thread for it.
            let _ = std::thread::Builder::new().spawn(announcer);
        }
        Ok(self.armed.clone())
    }
}

fn failure(error: io::Error) -> Failure {
    Failure::failed(format!("cannot handle signals: {error}"))
}
