//! Solving pieces side by side, and printing their answers in order. The main thread does both, and
//! queues more before the queue runs dry, so that no thread waits for the slowest piece.

use std::collections::VecDeque;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use gridcount::maze::{self, Part, Parts};
use gridcount::{Job, Simd};
use rayon::Scope;

use super::answer::{Question, Solved};
use super::input::{Event, Input};
use super::piece::{self, Cut, Piece};
use super::printer::Printer;
use super::progress::Progress;
use crate::cli::read_ahead::{ReadAhead, Wait, Weighed};
use crate::cli::{Context, Failure, heap, source};

/// How far the reader may run ahead, for each thread.
const AHEAD_WEIGHT: usize = 1 << 20;
/// More is queued while less than this is unprinted for each thread. So large mazes go one at a time.
const LOW_WEIGHT: usize = 1 << 19;
const FEW_THREADS: usize = 8;

pub fn run(input: Input, question: Question, context: &mut Context) -> Result<(), Failure> {
    let (input, threads) = (Arc::new(input), context.threads);
    let sizes: Vec<_> = input.paths.iter().map(|path| source::size(path)).collect();
    let progress = Progress::new(sizes.iter().copied().sum());
    let read = Arc::clone(&input);
    let mut pieces = ReadAhead::start(AHEAD_WEIGHT * threads.min(64), move |feed| {
        piece::cut(&read, &sizes, threads as u64, feed)
    })?;
    // A count of different palindromes may take hundreds of megabytes.
    let threads = if let Question::Distinct = question { 1 } else { threads };
    let (simd, console) = (context.job.simd(), context.console.clone());
    let solver = Solver { input: &input, question, simd, threads, progress: &progress };
    let mut printer = Printer::new(&input, question, context);
    // The clock starts with the first maze, so that no bar is drawn over someone typing it.
    let first = pieces.take(Wait::Yes);
    console.watch("maze", || progress.share(), || solver.answer(first, pieces, &mut printer))?;
    // The end of the process would free each thread's megabytes in turn.
    if threads > FEW_THREADS {
        rayon::broadcast(|_| {
            maze::release_memory();
            heap::return_free_pages();
        });
    }
    printer.finish()
}

struct Solver<'a> {
    input: &'a Arc<Input>,
    question: Question,
    simd: Simd,
    threads: usize,
    progress: &'a Progress,
}

/// What came of a piece.
struct Answers {
    file: usize,
    events: Vec<Event<Solved>>,
    part: Option<(Arc<Cut>, Option<Part>)>,
}

#[derive(Default)]
struct Queue {
    waiting: VecDeque<(Piece, SyncSender<Answers>)>,
    /// The threads besides the main one that are working through it.
    helpers: usize,
}

fn lock(queue: &Mutex<Queue>) -> MutexGuard<'_, Queue> {
    queue.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The pieces that are not printed yet, in order, each with its weight.
#[derive(Default)]
struct Unprinted {
    pieces: VecDeque<(Receiver<Answers>, usize)>,
    weight: usize,
    /// What is left of the file that is being read in parts.
    rest: Option<(usize, Parts)>,
}

impl Solver<'_> {
    fn answer(
        &self,
        mut next: Option<Piece>,
        mut pieces: ReadAhead<Piece>,
        printer: &mut Printer,
    ) -> Result<(), Failure> {
        let (queue, mut unprinted) = (&Mutex::default(), Unprinted::default());
        while next.is_some() {
            // At the end of the scope this thread helps with the last mazes, layer by layer.
            rayon::in_place_scope(|scope| {
                loop {
                    while unprinted.weight < LOW_WEIGHT * self.threads
                        && let Some(piece) = next.take().or_else(|| pieces.take(Wait::No))
                    {
                        let (sender, answers) = mpsc::sync_channel(1);
                        unprinted.weight += piece.weight();
                        unprinted.pieces.push_back((answers, piece.weight()));
                        lock(queue).waiting.push_back((piece, sender));
                    }
                    let Some((piece, sender)) = lock(queue).waiting.pop_front() else {
                        return Ok(());
                    };
                    self.call_helpers(scope, queue);
                    _ = sender.send(self.solve(piece));
                    self.print(&mut unprinted, printer)
                        .inspect_err(|_| lock(queue).waiting.clear())?;
                }
            })
            .and_then(|()| self.print(&mut unprinted, printer))?;
            next = pieces.take(Wait::Yes);
        }
        Ok(())
    }

    /// A helper stays with the queue until it is empty. Were it to ask rayon for work, the other
    /// threads would take it for idle, and start to share out their layers.
    fn call_helpers<'a>(&'a self, scope: &Scope<'a>, queue: &'a Mutex<Queue>) {
        let next = move || {
            let mut queue = lock(queue);
            queue.helpers -= usize::from(queue.waiting.is_empty());
            queue.waiting.pop_front()
        };
        let mut queue = lock(queue);
        while queue.helpers < queue.waiting.len().min(self.threads - 1) {
            queue.helpers += 1;
            scope.spawn(move |_| {
                std::iter::from_fn(next).for_each(|(piece, to)| _ = to.send(self.solve(piece)));
            });
        }
    }

    fn solve(&self, piece: Piece) -> Answers {
        let (file, mut events, job) = (piece.file, Vec::new(), Job::with_simd(self.simd));
        let mut share = self.progress.of_piece();
        let part = piece.read(self.input, |event| {
            events.push(event.map(|maze| {
                share.count(maze.rows(), maze.cols(), &job, || self.question.answer(maze, &job))
            }));
        });
        Answers { file, events, part }
    }

    /// Prints up to the first piece that is not solved yet.
    fn print(&self, unprinted: &mut Unprinted, printer: &mut Printer) -> Result<(), Failure> {
        while let Some((answers, weight)) = unprinted.pieces.front()
            && let Ok(Answers { file, events, part }) = answers.try_recv()
        {
            unprinted.weight -= weight;
            unprinted.pieces.pop_front();
            let Some((cut, part)) = part else {
                printer.events(file, events)?;
                continue;
            };
            unprinted.rest.take_if(|(other, _)| *other != file);
            let (_, rest) = unprinted.rest.get_or_insert_with(|| (file, cut.parts.clone()));
            if cut.is_given_up.load(Relaxed) {
                continue;
            } else if part.is_some_and(|part| rest.accept(part)) {
                printer.events(file, events)?;
            } else {
                cut.is_given_up.store(true, Relaxed);
                self.answer_rest(file, printer)?;
            }
        }
        printer.flush()
    }

    /// Reads a file again from its start, and answers what has not been printed.
    fn answer_rest(&self, file: usize, printer: &mut Printer) -> Result<(), Failure> {
        let (input, skipped) = (Arc::clone(self.input), printer.events_printed());
        let mut pieces = ReadAhead::start(AHEAD_WEIGHT * self.threads.min(64), move |feed| {
            piece::in_turn(&input, file, skipped, feed)
        })?;
        self.answer(pieces.take(Wait::Yes), pieces, printer)
    }
}
