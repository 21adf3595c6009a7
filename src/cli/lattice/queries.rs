//! A file of queries as blocks, which are read while the earlier ones are answered.

use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::thread;

use gridcount::lattice::{QueryBlock, QueryError, QueryLayout, QueryReader};

use crate::cli::{Console, Failure, parse, source};

/// Enough to keep reading while a table is built.
const BLOCKS_AHEAD: usize = 16;
/// Waking the other threads pays only for this many queries or so.
const JOINED_QUERIES: usize = 50_000;

/// A block, with about the bytes of the file that it came from.
type Block = (Result<QueryBlock, QueryError>, Range<u64>);

pub fn open(
    path: &Path,
    layout: QueryLayout,
    console: &Console,
) -> Result<Box<dyn Iterator<Item = Block>>, Failure> {
    let bytes_read = Arc::new(AtomicU64::new(0));
    let source = Counting(source::open(path, "queries", console)?, bytes_read.clone());
    let reader = QueryReader::new(source, layout).with_numbers(parse::number);
    let mut blocks = reader.scan(0..0, move |bytes, block| {
        *bytes = bytes.end..bytes_read.load(Relaxed);
        Some((block, bytes.clone()))
    });
    if rayon::current_num_threads() == 1 {
        return Ok(Box::new(blocks));
    }
    // Nobody joins the thread, because after a failure it may be waiting for input.
    let (sender, receiver) = mpsc::sync_channel(BLOCKS_AHEAD);
    let started = thread::Builder::new().spawn(move || blocks.try_for_each(|it| sender.send(it)));
    started.map_err(|error| {
        Failure::failed(format!("cannot start a thread to read on ({error}); give --threads 1"))
    })?;
    Ok(Box::new(joined(receiver)))
}

/// Joins the blocks that are already waiting.
fn joined(receiver: mpsc::Receiver<Block>) -> impl Iterator<Item = Block> {
    let mut failure = None;
    std::iter::from_fn(move || {
        let (mut outcome, mut bytes) = failure.take().or_else(|| receiver.recv().ok())?;
        while let Ok(block) = &mut outcome
            && block.queries.len() < JOINED_QUERIES
            && let Ok(next) = receiver.try_recv()
        {
            match next {
                (Ok(more), later) => {
                    block.queries.extend(more.queries);
                    block.lines.extend(more.lines);
                    bytes.end = later.end;
                }
                (Err(_), _) => failure = Some(next),
            }
        }
        Some((outcome, bytes))
    })
}

/// The bytes of a file. A stream has no size.
pub fn size(path: &Path) -> Option<u64> {
    let path = if path == Path::new(source::STDIN) { Path::new("/dev/stdin") } else { path };
    path.metadata().ok().filter(|found| found.is_file()).map(|found| found.len())
}

struct Counting<R>(R, Arc<AtomicU64>);

impl<R: Read> Read for Counting<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&len| _ = self.1.fetch_add(len as u64, Relaxed))
    }
}
