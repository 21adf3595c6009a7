//! Cutting the input into pieces, each of which one thread solves. Wherever it can, that thread also
//! reads its piece, so that reading is no more serial than solving.

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use gridcount::maze::{Maze, Part, Parts};

use super::answer::Solved;
use super::input::{Event, Input, Start};
use crate::cli::read_ahead::{Feed, Weighed};
use crate::cli::source;

/// Less input than this is not worth handing to another thread.
const LEAST_BYTES: u64 = 1 << 15;
/// No piece that is still on disk weighs more, so that each thread has the next one waiting.
const MOST_WEIGHT: u64 = 1 << 18;
/// Such a piece takes memory only while it is read, so so many of its bytes weigh one.
const BYTES_PER_WEIGHT: u64 = 4;
/// The last part to finish then delays a run by only a small share.
const PARTS_PER_THREAD: u64 = 32;
/// A file is one piece if it is a small share of the input, and no larger than this.
const MOST_WHOLE_BYTES: u64 = 1 << 22;
const WHOLE_FILES_PER_THREAD: u64 = 4;

pub struct Piece {
    /// An index into the paths.
    pub file: usize,
    weight: usize,
    content: Content,
}

enum Content {
    Read(Vec<Event<Maze>>),
    Whole,
    Range(Arc<Cut>, Range<u64>),
}

/// A file that is read in parts.
pub struct Cut {
    pub parts: Parts,
    /// A part was not what it seemed, so the rest of the file is read in turn.
    pub is_given_up: AtomicBool,
}

impl Weighed for Piece {
    fn weight(&self) -> usize {
        self.weight
    }
}

impl Piece {
    fn of_events(file: usize, events: Vec<Event<Maze>>) -> Self {
        Self { file, weight: events.iter().map(weight).sum(), content: Content::Read(events) }
    }

    /// Gives `each` its events. Those of a part count only once it is accepted.
    pub fn read(
        self,
        input: &Input,
        mut each: impl FnMut(Event<Maze>),
    ) -> Option<(Arc<Cut>, Option<Part>)> {
        match self.content {
            Content::Read(events) => events.into_iter().for_each(each),
            Content::Whole => input.events(self.file, |source| source).for_each(each),
            Content::Range(cut, range) => {
                let is_wanted = !cut.is_given_up.load(Relaxed);
                let file = is_wanted.then(|| File::open(&input.paths[self.file]).ok()).flatten();
                let part =
                    file.and_then(|it| cut.parts.read(it, range, |maze| each(Event::Case(maze))));
                return Some((cut, part));
            }
        }
        None
    }
}

fn weight(event: &Event<Maze>) -> usize {
    2 * size_of::<Event<Maze>>() + event.case().map_or(0, |maze| maze.rows() * maze.cols())
}

/// Feeds the pieces of all the files, which have these sizes unless they are streams.
pub fn cut(
    input: &Input,
    sizes: &[Option<u64>],
    threads: u64,
    feed: &mut Feed<Piece>,
) -> Option<()> {
    let share = sizes.iter().flatten().sum::<u64>() / threads;
    let most_whole = (share / WHOLE_FILES_PER_THREAD).clamp(LEAST_BYTES, MOST_WHOLE_BYTES);
    for (file, path) in input.paths.iter().enumerate() {
        // Standard input may be a file, but not one that can be opened again.
        match sizes[file].filter(|_| path != Path::new(source::STDIN)) {
            Some(size) if size <= most_whole => {
                let weight =
                    (size / BYTES_PER_WEIGHT).clamp(LEAST_BYTES / BYTES_PER_WEIGHT, MOST_WEIGHT);
                feed.send(vec![Piece { file, weight: weight as usize, content: Content::Whole }])
            }
            Some(size)
                if threads > 1
                    && let Some(parts) = parts_of(input, path) =>
            {
                feed.send(in_parts(file, parts, size, share / PARTS_PER_THREAD))
            }
            _ => in_turn(input, file, 0, feed),
        }?;
    }
    Some(())
}

fn parts_of(input: &Input, path: &Path) -> Option<Parts> {
    let file = File::open(path).ok().filter(|_| !input.settings.strict)?;
    input.settings.reader(io::empty()).parts(file)
}

fn in_parts(file: usize, parts: Parts, size: u64, fair_bytes: u64) -> Vec<Piece> {
    let answers = |bytes| bytes / parts.maze_bytes * size_of::<Event<Solved>>() as u64;
    let weight = |bytes| bytes / BYTES_PER_WEIGHT + answers(bytes);
    let mut bytes = fair_bytes.max(parts.maze_bytes).max(LEAST_BYTES);
    bytes = bytes * MOST_WEIGHT / weight(bytes).max(MOST_WEIGHT);
    let weight = weight(bytes) as usize;

    let start = Start { layout: Some(parts.layout), title_lines: parts.title_lines.clone() };
    let starts = (parts.offset..size).step_by(bytes as usize);
    let cut = Arc::new(Cut { parts, is_given_up: false.into() });
    let ranges =
        starts.map(|start| start..if start + bytes < size { start + bytes } else { u64::MAX });
    let pieces =
        ranges.map(|range| Piece { file, weight, content: Content::Range(cut.clone(), range) });
    [Piece::of_events(file, vec![Event::Start(start.into())])].into_iter().chain(pieces).collect()
}

/// Reads a file on this thread, and feeds all but its first `skipped` events. Mazes are gathered
/// into a piece until it is worth a thread, or until more input must be asked for.
pub fn in_turn(input: &Input, file: usize, skipped: usize, feed: &mut Feed<Piece>) -> Option<()> {
    let gathered = RefCell::new((Vec::new(), 0, feed));
    let send = || {
        let (events, weight, feed) = &mut *gathered.borrow_mut();
        if events.is_empty() {
            return Some(());
        }
        let content = Content::Read(std::mem::take(events));
        feed.send(vec![Piece { file, weight: std::mem::take(weight), content }])
    };
    for event in
        input.events(file, |source| Box::new(Announced(source, || _ = send()))).skip(skipped)
    {
        let is_full = {
            let (events, total, _) = &mut *gathered.borrow_mut();
            *total += weight(&event);
            events.push(event);
            *total >= LEAST_BYTES as usize
        };
        if is_full {
            send()?;
        }
    }
    send()
}

/// Calls a function before each read, which may have to wait.
struct Announced<R, F>(R, F);

impl<R: Read, F: Fn()> Read for Announced<R, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.1();
        self.0.read(buffer)
    }
}
