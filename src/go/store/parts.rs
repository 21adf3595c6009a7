//! The shares of some pieces, which may have been copied into the folder from many machines.

use super::Shelf;
use super::names::{Kind, part_of, part_stem};
use crate::go::{Error, Part};

impl Shelf<'_> {
    /// The number of parts that some pieces have been divided into, if any has saved work.
    pub fn division(&self, pieces: &str) -> Result<Option<usize>, Error> {
        let mut division = None;
        for (name, _) in self.starting(&format!("{pieces}part-")) {
            let bad =
                |cause: &str| Error::BadPart { path: self.path(name, ""), cause: cause.to_owned() };
            let part = part_of(name).map(|it| (part_stem(pieces, it), it.of));
            match (part, Kind::split(name)) {
                (_, Some((_, Kind::Lock | Kind::Draft { .. }))) => {}
                _ if name.contains(".suspect-") || name.contains(".damaged-") => {}
                (Some((stem, of)), Some((found, _))) if stem == found => {
                    if let Some(other) = division.replace(of).filter(|&it| it != of) {
                        return Err(Error::MixedParts { path: self.location(), of: [other, of] });
                    }
                }
                _ => return Err(bad("is a second copy of a part, or has been renamed; remove it")),
            }
        }
        Ok(division)
    }

    /// Why a part's result cannot be used, if it is there and is damaged or not `is_sound`.
    pub fn require_sound(
        &self,
        stem: &str,
        Part { number, of }: Part,
        is_sound: bool,
    ) -> Result<(), Error> {
        let cause = match self.files.get(&format!("{stem}{}", Kind::Result)).map(|it| &it.content) {
            Some(Err(cause)) => cause,
            Some(Ok(_)) if !is_sound => "does not hold the pieces of that part",
            _ => return Ok(()),
        };
        let cause =
            format!("{cause}; copy it again, or delete it and count part {number}/{of} again");
        Err(Error::BadPart { path: self.path(stem, Kind::Result), cause })
    }
}
