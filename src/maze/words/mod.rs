//! The palindromes themselves: how many there are, and each one with its number of paths.

mod prefix;

use std::cmp::Reverse;
use std::collections::HashMap;
use std::fmt;

use dashu_int::UBig;

use super::walk::Walk;
use super::{Error, Maze};
use crate::{Count, Job};
use prefix::{Ends, Prefixes, members};

/// The most classes of prefixes, besides one for each step. One whose sets take several words
/// counts once for each word.
const MAX_CLASSES: usize = 1 << 21;
/// Tallies hold big numbers, so only this many are kept along a word.
const MAX_TALLIES: usize = 64;

/// The number of different palindromes that paths spell.
///
/// Prefixes that leave the walkers in the same places are counted as one class. A maze with over
/// 2^21 classes is refused, which no maze up to 21×21 has. The limit of [`words`] applies too.
pub fn distinct(maze: &Maze, job: &Job) -> Result<Count, Error> {
    let walk = Walk::new(maze);
    job.begin(2 * (walk.last_step() as u64 + 1));
    let prefixes = Prefixes::new(walk, job)?;
    let mut classes = HashMap::from([(Ends::start(), UBig::ONE)]);
    let mut spent = 0;
    for step in 0..=walk.last_step() {
        let mut longer: HashMap<Ends, UBig> = HashMap::new();
        let cost = |classes: usize| classes.saturating_sub(1) * walk.places(step).div_ceil(64);
        for (ends, count) in classes {
            job.check()?;
            for (_, ends) in prefixes.extend(step, &ends) {
                *longer.entry(ends).or_default() += &count;
            }
            if spent + cost(longer.len()) > MAX_CLASSES {
                let limit = "too many palindromes: the limit is 2^21 classes of prefixes (21x21)";
                return Err(Error::TooLarge { limit });
            }
        }
        spent += cost(longer.len());
        classes = longer;
        job.advance(1);
    }
    Ok(Count(classes.into_values().sum()))
}

/// Each palindrome with its number of paths, in the order of their characters' code points.
///
/// The job covers the preparation, after which each word comes quickly however many there are. A
/// maze that needs over 512 MiB of tables is refused: 2300×2300 is within the limit.
pub fn words<'a>(maze: &'a Maze, job: &Job) -> Result<Words<'a>, Error> {
    let walk = Walk::new(maze);
    job.begin(walk.last_step() as u64 + 1);
    let prefixes = Prefixes::new(walk, job)?;
    let mut words =
        Words { prefixes, untried: Vec::new(), prefix: Vec::new(), tallies: Vec::new() };
    words.branch();
    Ok(words)
}

/// The iterator that [`words`] returns.
pub struct Words<'a> {
    prefixes: Prefixes<'a>,
    /// Letters still to be tried, each with its step. The next is last.
    untried: Vec<(usize, char, Ends)>,
    prefix: Vec<(char, Ends)>,
    /// The tallies at evenly spaced steps of the prefix.
    tallies: Vec<[Tally; 2]>,
}

/// One walker's places in ascending order, each with the number of ways to spell a prefix to it.
type Tally = Vec<(usize, UBig)>;

impl Words<'_> {
    fn branch(&mut self) {
        let step = self.prefix.len();
        let extensions = match self.prefix.last() {
            Some((_, ends)) => self.prefixes.extend(step, ends),
            None => self.prefixes.extend(step, &Ends::start()),
        };
        let alphabet = &self.prefixes.walk.maze.alphabet;
        let first = self.untried.len();
        self.untried
            .extend(extensions.into_iter().map(|(code, ends)| (step, alphabet.decode(code), ends)));
        self.untried[first..].sort_unstable_by_key(|&(_, letter, _)| Reverse(letter));
    }

    fn tally_spacing(&self) -> usize {
        self.prefixes.walk.last_step() / MAX_TALLIES + 1
    }

    /// The number of paths that spell the finished prefix and its mirror image.
    fn paths(&mut self) -> UBig {
        let spacing = self.tally_spacing();
        let corner = || vec![(0, UBig::ONE)];
        let mut tallies = self.tallies.last().cloned().unwrap_or_else(|| [corner(), corner()]);
        for (step, (_, ends)) in self.prefix.iter().enumerate().skip(self.tallies.len() * spacing) {
            tallies = [0, 1].map(|walker| advance(&tallies[walker], ends.sets()[walker]));
            if (step + 1).is_multiple_of(spacing) {
                self.tallies.push(tallies.clone());
            }
        }
        let walk = &self.prefixes.walk;
        let [front, back] = &tallies;
        let meetings = front.iter().flat_map(|(j, front_ways)| {
            let partners = walk.partners(walk.last_step(), *j);
            let found = partners.filter_map(|k| back.binary_search_by_key(&k, |&(k, _)| k).ok());
            found.map(move |index| front_ways * &back[index].1)
        });
        meetings.sum()
    }
}

/// The tally one step later, at the places in `set`.
fn advance(mut tally: &[(usize, UBig)], set: &[u64]) -> Tally {
    let arrivals = members(set).map(|place| {
        tally = &tally[tally.iter().take_while(|(from, _)| from + 1 < place).count()..];
        (place, tally.iter().take_while(|(from, _)| *from <= place).map(|(_, ways)| ways).sum())
    });
    arrivals.collect()
}

impl Iterator for Words<'_> {
    type Item = (String, Count);

    fn next(&mut self) -> Option<Self::Item> {
        let walk = self.prefixes.walk;
        loop {
            let (step, letter, ends) = self.untried.pop()?;
            self.prefix.truncate(step);
            self.tallies.truncate(step / self.tally_spacing());
            self.prefix.push((letter, ends));
            if step == walk.last_step() {
                break;
            }
            self.branch();
        }
        let half = self.prefix.iter().map(|&(letter, _)| letter);
        let cells = half.clone().chain(half.rev().skip(walk.ends_on_one_cell().into()));
        let word = walk.maze.alphabet.spell(cells);
        Some((word, Count(self.paths())))
    }
}

impl fmt::Debug for Words<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Words").finish_non_exhaustive()
    }
}
