//! Burnside's lemma: the number of classes is the mean, over the group, of the positions that each
//! element leaves unchanged. A plain count is the case of a group of one.

use dashu_int::UBig;

use super::symmetry::{self, Motion};
use super::topology::Grid;
use super::{Ground, Positions, Topology, check_points};
use crate::go::liberties::{self, Counts, Engine, Tally};
use crate::go::threads::Threads;
use crate::go::{self, Board, Error, Event, Options};
use crate::{Count, Job, Modulus, crt};

/// Up to this many points, an exact count is quicker than two residues.
const SHORT_BOARD: u64 = if cfg!(test) { 12 } else { 500 };

pub struct Burnside<'a> {
    positions: &'a Positions,
    by_stones: bool,
    memory: u64,
    threads: Threads,
    options: &'a Options,
    motions: &'static [(Motion, u8)],
    swaps: &'static [bool],
}

/// How to count the positions that one element leaves unchanged.
enum Method {
    /// The colour swap alone changes every position but the empty one.
    EmptyBoard,
    Sweep(Board),
    Liberties(liberties::Plan),
}

/// A method for each kind of element, with the number of that kind.
type Terms = Vec<(Method, u8)>;

impl<'a> Burnside<'a> {
    pub fn new(
        positions: &'a Positions,
        by_stones: bool,
        options: &'a Options,
    ) -> Result<Self, Error> {
        if options.verify || options.checkpoint.is_some() {
            return Err(Error::InvalidOptions(
                "only a plain count is verified, or has a checkpoint or scratch folder",
            ));
        }
        let motions = match positions.ground {
            Ground::Board(board, _) if positions.up_to_symmetry => Motion::kinds(board),
            _ => &[(Motion::Identity, 1)],
        };
        let swaps: &[bool] = if positions.up_to_colour { &[false, true] } else { &[false] };
        let memory = options.memory.unwrap_or_else(|| go::memory::available(1));
        let threads = Threads::new(options.most_threads().min(liberties::most_threads(memory)))?;
        Ok(Self { positions, by_stones, memory, threads, options, motions, swaps })
    }

    /// The size of the group, which is a power of two.
    fn order(&self) -> u8 {
        self.motions.iter().map(|&(_, alike)| alike).sum::<u8>() * self.swaps.len() as u8
    }

    /// What to count modulo, so that the sum is known modulo the modulus times the order: that
    /// product, or else its odd part and its power of two, or else nothing.
    fn moduli(&self) -> (Option<Modulus>, Option<Modulus>) {
        let Some(modulus) = self.options.modulus else { return (None, None) };
        let product = modulus.get() * u128::from(self.order());
        let twos = product.trailing_zeros();
        match (Modulus::new(product), Modulus::new(product >> twos), Modulus::new(1 << twos)) {
            (Ok(product), ..) => (Some(product), None),
            (_, Ok(odd), Ok(even)) if self.positions.points() > SHORT_BOARD => {
                (Some(odd), Some(even))
            }
            _ => (None, None),
        }
    }

    pub fn require_fit(&self, job: &Job) -> Result<(), Error> {
        let (modulus, _) = self.moduli();
        self.threads.run(|| {
            let engine = Engine::new(Tally::new(self.by_stones, modulus), self.memory)?;
            for (method, _) in self.plan(&engine, job)? {
                if let Method::Sweep(board) = method {
                    go::plan(board, &sweep_options(&engine, modulus), 1)?.require_fit()?;
                }
            }
            Ok(())
        })
    }

    /// At least one term.
    pub fn count(&self, job: &Job) -> Result<Vec<Count>, Error> {
        let (first, second) = self.moduli();
        let threads = self.threads.run(rayon::current_num_threads);
        if threads < self.options.most_threads() {
            self.options.tell(&Event::FewerThreads { threads });
        }
        let sum = |modulus| self.threads.run(|| self.sum(modulus, job));
        let mut sums = sum(first)?;
        if let Some((odd, even)) = first.zip(second) {
            for (other, sum) in sum(second)?.into_iter().zip(&mut sums) {
                let residues = [(odd, Count(std::mem::take(sum))), (even, Count(other))];
                *sum = crt::combine(residues.map(|(modulus, it)| (modulus, modulus.residue(&it))));
            }
        }
        let mean = |sum: UBig| match &sum % self.order() {
            0 => {
                let mean = Count(sum / self.order());
                Ok(self
                    .options
                    .modulus
                    .map(|modulus| modulus.residue(&mean).into())
                    .unwrap_or(mean))
            }
            _ => Err(Error::CheckFailed(
                "the sum over the symmetries is no multiple of their number",
            )),
        };
        sums.into_iter().map(mean).collect()
    }

    fn sum(&self, modulus: Option<Modulus>, job: &Job) -> Result<Counts, Error> {
        let tally = Tally::new(self.by_stones, modulus);
        let engine = Engine::new(tally, self.memory)?;
        let terms = self.plan(&engine, job)?;
        let work = terms.iter().map(|(method, _)| match method {
            Method::Liberties(plan) => plan.work(),
            _ => 0,
        });
        let work = work.fold(0, u64::saturating_add);
        job.begin(work);
        let mut sums = vec![UBig::ZERO];
        for (method, alike) in &terms {
            let counts = match method {
                Method::EmptyBoard => tally.one_position(0),
                Method::Liberties(plan) => engine.count(plan, job)?,
                Method::Sweep(board) => {
                    // It is the first term, and reports its own progress.
                    let count = go::count(*board, &sweep_options(&engine, modulus), job)?;
                    job.begin(work);
                    vec![count.0]
                }
            };
            sums.resize(sums.len().max(counts.len()), UBig::ZERO);
            sums.iter_mut().zip(counts).for_each(|(sum, count)| *sum += count * alike);
        }
        job.check()?;
        job.begin(1);
        job.advance(1);
        Ok(sums)
    }

    /// Plans every term, so that one that is too wide is refused before any is counted.
    fn plan(&self, engine: &Engine, job: &Job) -> Result<Terms, Error> {
        let elements =
            self.motions.iter().flat_map(|&kind| self.swaps.iter().map(move |&it| (kind, it)));
        elements
            .map(|((motion, alike), swap)| Ok((self.method(motion, swap, engine, job)?, alike)))
            .collect()
    }

    fn method(
        &self,
        motion: Motion,
        swap: bool,
        engine: &Engine,
        job: &Job,
    ) -> Result<Method, Error> {
        let points = self.positions.points();
        let may_sweep = !self.by_stones && !self.positions.by_liberties;
        let network = match (&self.positions.ground, motion) {
            (_, Motion::Identity) if swap => return Ok(Method::EmptyBoard),
            (&Ground::Board(board, Topology::Plane), Motion::Identity) if may_sweep => {
                return Ok(Method::Sweep(board));
            }
            (&Ground::Board(board, topology), _) => {
                check_points(points)?;
                engine.make_room(points, 2 * points)?;
                symmetry::quotient(Grid::new(board, topology), motion, swap)
            }
            (Ground::Graph(graph), _) => {
                engine.make_room(points, graph.edges.len() as u64)?;
                graph.network()
            }
        };
        engine.plan(&network, job).map(Method::Liberties)
    }
}

fn sweep_options(engine: &Engine, modulus: Option<Modulus>) -> Options {
    modulus.into_iter().fold(Options::new().memory(engine.memory_beside_plans()), Options::modulus)
}
