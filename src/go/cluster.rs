//! The processes that share one count. Usually there is just one.

use bitcode::{DecodeOwned, Encode};
use dashu_int::IBig;

use super::Error;
use super::threads::Threads;

/// The most that is traded at once. Smaller parcels lose time in handshakes.
pub const PARCEL_BYTES: usize = 1 << 20;

const SAME_BUILD: &str = "ranks run the same build";

/// Every rank must make the same calls in the same order, from the thread that started the count.
pub trait Cluster {
    fn rank(&self) -> usize;
    fn ranks(&self) -> usize;
    /// How many ranks share this machine's memory, this one included.
    fn ranks_here(&self) -> usize;
    /// The memory that the library behind it has taken.
    fn own_bytes(&self) -> u64 {
        0
    }
    /// Trades under 2 GiB for as many of the peer's bytes.
    fn trade(&self, peer: usize, sent: &[u8], received: &mut [u8]);
    /// What each rank passed, by rank.
    fn gather(&self, bytes: &[u8]) -> Vec<Vec<u8>>;
}

impl dyn Cluster + '_ {
    /// The other ranks, in an order in which each is ready for this one. In each round, an odd number
    /// of them pair off around a circle, and the one left over meets the last rank, if there is one more.
    pub fn peers(&self) -> impl Iterator<Item = usize> + use<> {
        let (rank, ranks) = (self.rank(), self.ranks());
        let circle = (ranks - 1) | 1;
        let peer = move |round: usize| match (round + circle - rank) % circle {
            _ if rank == circle => round * circle.div_ceil(2) % circle,
            opposite if opposite == rank => circle,
            opposite => opposite,
        };
        (0..circle).map(peer).filter(move |&peer| peer < ranks)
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

    /// Makes two things that every rank needs. Ranks go in pairs, in which each makes one.
    pub fn make_both<K: Copy + Sync, T: Encode + DecodeOwned + Send>(
        &self,
        keys: [K; 2],
        threads: &Threads,
        make: impl Fn(K) -> T + Sync,
    ) -> [T; 2] {
        let (own, partner) = (self.rank() % 2, self.rank() ^ 1);
        if partner >= self.ranks() {
            return threads.run(|| rayon::join(|| make(keys[0]), || make(keys[1]))).into();
        }
        let made = threads.run(|| make(keys[own]));
        let fetched = self.exchange(partner, &made);
        if own == 0 { [made, fetched] } else { [fetched, made] }
    }

    /// Trades a copy of a value, of any size, for a copy of the peer's.
    fn exchange<T: Encode + DecodeOwned>(&self, peer: usize, value: &T) -> T {
        let (mut sent, mut peers_len) = (bitcode::encode(value), [0; 8]);
        self.trade(peer, &(sent.len() as u64).to_le_bytes(), &mut peers_len);
        let peers_len = u64::from_le_bytes(peers_len) as usize;
        sent.resize(sent.len().max(peers_len), 0);
        let mut received = vec![0; sent.len()];
        self.trade_parcels(peer, &sent, &mut received);
        bitcode::decode(&received[..peers_len]).expect(SAME_BUILD)
    }

    /// As `trade`, for any number of bytes.
    pub fn trade_parcels(&self, peer: usize, sent: &[u8], received: &mut [u8]) {
        for (sent, received) in sent.chunks(PARCEL_BYTES).zip(received.chunks_mut(PARCEL_BYTES)) {
            self.trade(peer, sent, received);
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

    /// Runs `work` on rank 0 alone, and gives every rank its outcome.
    pub fn share<T: Encode + DecodeOwned + Default>(
        &self,
        work: impl FnOnce() -> Result<T, Error>,
    ) -> Result<T, Error> {
        let value = self.agree(if self.is_first() { work() } else { Ok(T::default()) })?;
        if self.ranks() == 1 {
            return Ok(value);
        }
        Ok(bitcode::decode(&self.gather(&bitcode::encode(&value))[0]).expect(SAME_BUILD))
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
