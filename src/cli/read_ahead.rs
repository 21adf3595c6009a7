//! Reading on a thread of its own, while the pool works on what was read before.

use std::collections::VecDeque;
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::Failure;

/// It is the reader that pays for waking the pool, so the pool stays awake this long for more input.
const LINGER: Duration = Duration::from_micros(250);

/// Whether to wait for input, if none has been read.
#[derive(Clone, Copy, PartialEq)]
pub enum Wait {
    Yes,
    No,
}

/// Items differ too much in size for a channel's bound to limit memory.
pub trait Weighed {
    /// About how many bytes it holds, or will.
    fn weight(&self) -> usize;
}

/// Gives what has been read, in order. If it is dropped early, the reader is left behind: it may be
/// waiting for input that never comes.
pub struct ReadAhead<T> {
    arrived: VecDeque<T>,
    arrivals: Receiver<Vec<T>>,
    receipts: Sender<usize>,
    reader: Option<JoinHandle<()>>,
}

/// The reader's end.
pub struct Feed<T> {
    arrivals: Sender<Vec<T>>,
    receipts: Receiver<usize>,
    ahead: usize,
    most_ahead: usize,
}

impl<T: Weighed> Feed<T> {
    /// Waits while the reader is too far ahead, and gives `None` if nobody wants any more.
    pub fn send(&mut self, items: Vec<T>) -> Option<()> {
        self.ahead += items.iter().map(T::weight).sum::<usize>();
        self.arrivals.send(items).ok()?;
        while self.ahead >= self.most_ahead {
            self.ahead -= self.receipts.recv().ok()?;
        }
        Some(())
    }
}

impl<T: Weighed + Send + 'static> ReadAhead<T> {
    /// `read` may run ahead by items that weigh `most_ahead` together.
    pub fn start(
        most_ahead: usize,
        read: impl FnOnce(&mut Feed<T>) -> Option<()> + Send + 'static,
    ) -> Result<Self, Failure> {
        let ((sender, arrivals), (receipts, receiver)) = (mpsc::channel(), mpsc::channel());
        let mut feed = Feed { arrivals: sender, receipts: receiver, ahead: 0, most_ahead };
        let reader =
            thread::Builder::new().spawn(move || _ = read(&mut feed)).map_err(|error| {
                Failure::failed(format!(
                    "cannot start a thread to read with ({error}); lower --threads"
                ))
            })?;
        Ok(Self { arrived: VecDeque::new(), arrivals, receipts, reader: Some(reader) })
    }

    /// The next item. If it was waited for, `None` is the end of the input.
    pub fn take(&mut self, wait: Wait) -> Option<T> {
        while self.arrived.is_empty() {
            self.arrived = match wait {
                Wait::Yes => self.wait()?.into(),
                Wait::No => self.arrivals.try_recv().ok()?.into(),
            };
        }
        // A reader that has finished needs no receipt.
        self.arrived.pop_front().inspect(|item| _ = self.receipts.send(item.weight()))
    }

    fn wait(&mut self) -> Option<Vec<T>> {
        let start = Instant::now();
        let arrival = loop {
            match self.arrivals.try_recv() {
                Err(TryRecvError::Empty) if start.elapsed() < LINGER => thread::yield_now(),
                Err(TryRecvError::Empty) => break self.arrivals.recv().ok(),
                arrival => break arrival.ok(),
            }
        };
        // A reader that died must not pass for the end of the input.
        if let Some(Err(panic)) = self.reader.take_if(|_| arrival.is_none()).map(JoinHandle::join) {
            std::panic::resume_unwind(panic);
        }
        arrival
    }
}
