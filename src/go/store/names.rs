//! What the files of a folder are called.

use crate::go::sweep::{Cut, Route};
use crate::go::table::Series;

pub const PROGRAM: &str = "gridcount.";

/// What the names of a series' files start with. In a table, that tells the series apart.
pub fn prefix(series: Series, in_table: bool) -> String {
    let (width, first, last) = (series.last.width(), series.first.length(), series.last.length());
    match in_table {
        false => PROGRAM.to_owned(),
        true if first == last => format!("{PROGRAM}{width}x{last}."),
        true => format!("{PROGRAM}{width}x{first}-{last}."),
    }
}

/// The rest of a name, if it is one of those that `prefix` starts and not one of a table's.
pub fn without<'a>(prefix: &str, name: &'a str) -> Option<&'a str> {
    name.strip_prefix(prefix).filter(|rest| !rest.starts_with(|it: char| it.is_ascii_digit()))
}

/// What the names of a route's files go on with.
pub fn stem(route: Route) -> String {
    match route.modulus {
        None => "exact.".to_owned(),
        Some(modulus) if route.cut == Cut::middle(route.cut.width()) => format!("mod-{modulus}."),
        Some(modulus) => format!("verify-{modulus}."),
    }
}

/// One rank's vector after some passes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Snapshot {
    pub passes: u64,
    pub rank: usize,
    pub ranks: usize,
}

impl Snapshot {
    pub fn name(self) -> String {
        format!("pass-{}.rank-{}-of-{}.snapshot", self.passes, self.rank, self.ranks)
    }

    pub fn parse(name: &str) -> Option<Self> {
        let (passes, rest) = name.strip_prefix("pass-")?.split_once(".rank-")?;
        let (rank, ranks) = rest.strip_suffix(".snapshot")?.split_once("-of-")?;
        let snapshot = Self {
            passes: passes.parse().ok()?,
            rank: rank.parse().ok()?,
            ranks: ranks.parse().ok()?,
        };
        (snapshot.name() == name).then_some(snapshot)
    }
}
