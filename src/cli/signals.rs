//! Ctrl-C and its relatives.

use std::ffi::c_int;
use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

use super::{Console, Failure};

const INTERRUPTED: i32 = 130;
/// A terminal that is closed sends SIGHUP.
const STOPS: &[c_int] = &[
    SIGINT,
    SIGTERM,
    #[cfg(unix)]
    signal_hook::consts::SIGHUP,
];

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
        if is_ignored(SIGINT) {
            Ok(())
        } else if cfg!(unix) && io::stderr().is_terminal() {
            flag::register_conditional_default(SIGINT, armed.clone())
                .and_then(|_| flag::register(SIGINT, owed.clone()))
                .map(drop)
        } else {
            flag::register_conditional_shutdown(SIGINT, INTERRUPTED, armed.clone()).map(drop)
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

    /// From now on, the first Ctrl-C, and any SIGTERM or SIGHUP, only sets the flag that is returned.
    pub fn defer(&self, console: &Console, announce: bool) -> Result<Arc<AtomicBool>, Failure> {
        self.armed.store(false, Ordering::SeqCst);
        for &signal in STOPS.iter().filter(|&&it| !is_ignored(it)) {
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

/// Whether the parent wants the signal to be left alone, as `nohup` does, and a shell for `&`.
#[cfg(unix)]
#[allow(unsafe_code, reason = "no safe call reads a signal's action without setting it")]
fn is_ignored(signal: c_int) -> bool {
    use nix::libc::{SIG_IGN, sigaction};
    // SAFETY: all zeros are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: sigaction = std::mem::zeroed();
        sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == SIG_IGN
    }
}

#[cfg(not(unix))]
fn is_ignored(_: c_int) -> bool {
    false
}

fn failure(error: io::Error) -> Failure {
    Failure::failed(format!("cannot handle signals: {error}"))
}
