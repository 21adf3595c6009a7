//! A file of queries as blocks, which are read while the earlier ones are answered.

use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use gridcount::lattice::{Query, QueryBlock, QueryError, QueryLayout, QueryReader};

use crate::cli::read_ahead::{ReadAhead, Wait, Weighed};
use crate::cli::{Console, Failure, parse, source};

/// Enough to keep reading while a table is built.
const AHEAD_BYTES: usize = 1 << 21;
/// Waking the other threads pays only for this many queries or so.
const JOINED_QUERIES: usize = 50_000;

/// A block, with about the bytes of the file that it came from.
type Block = (Result<QueryBlock, QueryError>, Range<u64>);

impl Weighed for Block {
    fn weight(&self) -> usize {
        self.0.as_ref().map_or(0, |block| block.queries.len() * size_of::<(Query, u64)>())
    }
}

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
    let blocks =
        ReadAhead::start(AHEAD_BYTES, move |feed| blocks.try_for_each(|it| feed.send(vec![it])))?;
    Ok(Box::new(joined(blocks)))
}

/// Joins the blocks that are already waiting.
fn joined(mut blocks: ReadAhead<Block>) -> impl Iterator<Item = Block> {
    let mut failure = None;
    std::iter::from_fn(move || {
        let (mut outcome, mut bytes) = failure.take().or_else(|| blocks.take(Wait::Yes))?;
        while let Ok(block) = &mut outcome
            && block.queries.len() < JOINED_QUERIES
            && let Some(next) = blocks.take(Wait::No)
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

struct Counting<R>(R, Arc<AtomicU64>);

impl<R: Read> Read for Counting<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&len| _ = self.1.fetch_add(len as u64, Relaxed))
    }
}
