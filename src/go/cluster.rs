//! The processes that share one count. Usually there is just one.

use dashu_int::IBig;

use super::Error;

/// Every rank must make the same calls in the same order, from the thread that started the count.
pub trait Cluster {
    fn rank(&self) -> usize;
    fn ranks(&self) -> usize;
    /// How many ranks share this machine's memory, this one included.
    fn ranks_here(&self) -> usize;
    /// Trades under 2 GiB for as many of the peer's bytes.
    fn trade(&self, peer: usize, sent: &[u8], received: &mut [u8]);
    /// What each rank passed, by rank.
    fn gather(&self, bytes: &[u8]) -> Vec<Vec<u8>>;
}

impl dyn Cluster + '_ {
    /// Every rank, this one included, in an order in which each peer is ready for this rank.
    pub fn peers(&self) -> impl Iterator<Item = usize> + use<> {
        let (rank, ranks) = (self.rank(), self.ranks());
        (0..ranks).map(move |round| (round + ranks - rank) % ranks)
    }

    /// Fails on every rank if it fails on any, so that none is left waiting. The first rank to fail
    /// keeps its error, which makes for one message.
    pub fn agree<T>(&self, result: Result<T, Error>) -> Result<T, Error> {
        let failed = self.gather(&[result.is_err().into()]).iter().position(|it| it == &[1]);
        match failed {
            Some(rank) if rank != self.rank() => Err(Error::OtherRank { rank }),
            _ => result,
        }
    }

    pub fn sum(&self, share: &IBig) -> IBig {
        self.gather(&share.to_le_bytes()).iter().map(|bytes| IBig::from_le_bytes(bytes)).sum()
    }

    pub fn least(&self, value: u64) -> u64 {
        let decode = |bytes: &Vec<u8>| u64::from_le_bytes(std::array::from_fn(|at| bytes[at]));
        self.gather(&value.to_le_bytes()).iter().map(decode).fold(value, u64::min)
    }

    pub fn is_first(&self) -> bool {
        self.rank() == 0
    }

    /// Runs `work` on rank 0 alone, and gives every rank its bytes.
    pub fn share(&self, work: impl FnOnce() -> Result<Vec<u8>, Error>) -> Result<Vec<u8>, Error> {
        let bytes = self.agree(if self.is_first() { work() } else { Ok(Vec::new()) })?;
        Ok(self.gather(&bytes).swap_remove(0))
    }

    /// Runs `work` on rank 0 alone.
    pub fn on_first(&self, work: impl FnOnce() -> Result<(), Error>) -> Result<(), Error> {
        self.agree(if self.is_first() { work() } else { Ok(()) })
    }

    pub fn all(&self, holds: bool) -> bool {
        self.least(holds.into()) == 1
    }
}

pub struct Alone;

impl Cluster for Alone {
    fn rank(&self) -> usize {
        0
    }

    fn ranks(&self) -> usize {
        1
    }

    fn ranks_here(&self) -> usize {
        1
    }

    fn trade(&self, _: usize, sent: &[u8], received: &mut [u8]) {
        received.copy_from_slice(sent);
    }

    fn gather(&self, bytes: &[u8]) -> Vec<Vec<u8>> {
        vec![bytes.to_vec()]
    }
}
