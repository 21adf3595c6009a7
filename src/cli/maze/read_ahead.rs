//! Reading on threads of its own, while the pool solves. Where the walkers die early, reading is
//! nearly all the work, so several readers take the files in turn.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::thread;
use std::time::{Duration, Instant};

use super::input::{Event, Input};
use crate::cli::Failure;

/// How far the readers may run ahead, for each thread of the pool.
const AHEAD_BYTES: usize = 1 << 20;
/// Each may be holding a maze of any size.
const MOST_READERS: usize = 4;
/// It is the reader that pays for waking the pool, so the pool stays awake this long for more input.
const LINGER: Duration = Duration::from_micros(250);

/// Whether to wait for input, if none has been read.
#[derive(Clone, Copy)]
pub enum Wait {
    Yes,
    No,
}

/// Gives whatever has been read so far, in input order. If it is dropped early, the readers are
/// left behind: one may be waiting for input that never comes.
pub struct ReadAhead {
    readers: Vec<Reader>,
    file: usize,
    files: usize,
}

/// Mazes differ too much in size for a channel's bound to limit memory. So a reader counts the bytes
/// that it sends, and is told how many have been taken.
struct Reader {
    /// `None` marks the end of each file.
    events: Receiver<Option<Event>>,
    taken: Sender<usize>,
    arrived: VecDeque<Option<Event>>,
}

impl Reader {
    fn start(
        input: Arc<Input>,
        mut files: impl Iterator<Item = usize> + Send + 'static,
        most_ahead: usize,
    ) -> Result<Self, Failure> {
        let ((sender, events), (taken, receipts)) = (mpsc::channel(), mpsc::channel());
        let mut ahead = 0;
        let mut send = move |event: Option<Event>| {
            ahead += event.as_ref().map_or(0, Event::weight);
            sender.send(event).ok()?;
            while ahead >= most_ahead {
                ahead -= receipts.recv().ok()?;
            }
            Some(())
        };
        let read = move || {
            files.all(|file| {
                input.read(file, |event| send(Some(event)).is_some()) && send(None).is_some()
            })
        };
        thread::Builder::new().spawn(read).map_err(|error| {
            Failure::failed(format!(
                "cannot start a thread to read with ({error}); lower --threads"
            ))
        })?;
        Ok(Self { events, taken, arrived: VecDeque::new() })
    }

    /// The next arrival, unless the reader has ended.
    fn wait(&self) -> Option<Option<Event>> {
        let start = Instant::now();
        while start.elapsed() < LINGER {
            match self.events.try_recv() {
                Err(TryRecvError::Empty) => thread::yield_now(),
                outcome => return outcome.ok(),
            }
        }
        self.events.recv().ok()
    }

    /// Adds all that is waiting to what has arrived, and lets the reader go on.
    fn take_waiting(&mut self) {
        self.arrived.extend(self.events.try_iter());
        let bytes = self.arrived.iter().flatten().map(Event::weight).sum();
        if bytes > 0 {
            // A reader that has finished needs no receipt.
            let _ = self.taken.send(bytes);
        }
    }
}

impl ReadAhead {
    pub fn start(input: &Arc<Input>) -> Result<Self, Failure> {
        let (files, threads) = (input.paths.len(), rayon::current_num_threads());
        let count = if input.has_streams() { 1 } else { files.min(threads).min(MOST_READERS) };
        let most_ahead = AHEAD_BYTES * threads.min(64) / count;
        let start =
            |first| Reader::start(Arc::clone(input), (first..files).step_by(count), most_ahead);
        Ok(Self { readers: (0..count).map(start).collect::<Result<_, _>>()?, file: 0, files })
    }

    /// Fails if the events ended because a reader died.
    pub fn finish(self) -> Result<(), Failure> {
        match self.file == self.files {
            true => Ok(()),
            false => Err(Failure::failed("the input was not read to its end")),
        }
    }

    pub fn take(&mut self, wait: Wait) -> Option<Vec<Event>> {
        let count = self.readers.len();
        let mut events = Vec::new();
        while events.is_empty() {
            let due = &mut self.readers[self.file % count];
            due.arrived.push_back(match wait {
                Wait::Yes => due.wait()?,
                Wait::No => due.events.try_recv().ok()?,
            });
            due.take_waiting();
            for idle in self.readers.iter_mut().filter(|reader| reader.arrived.is_empty()) {
                idle.take_waiting();
            }
            // This stops at a reader with nothing left, which is the one that is due next time.
            while let Some(arrival) = self.readers[self.file % count].arrived.pop_front() {
                match arrival {
                    Some(event) => events.push(event),
                    None => self.file += 1,
                }
            }
        }
        Some(events)
    }
}
