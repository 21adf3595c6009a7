//! Mazes under a numeric header.

use std::io::Read;

use super::draft::Draft;
use super::error::several;
use super::lines::Lines;
use super::run::Run;
use super::{Layout, ReadError, Rules, Setting, token};
use crate::maze::Maze;

pub(super) struct Headed {
    rules: Rules,
    /// The first line, if the layout was told from numbers and letters that share it.
    crowded_header: Option<u64>,
    promised: u64,
    found: u64,
}

impl Headed {
    /// Reads the number of cases, if the layout has one.
    pub fn start(
        lines: &mut Lines<impl Read>,
        rules: Rules,
        crowded_header: Option<u64>,
    ) -> Result<Self, ReadError> {
        let promised = match rules.layout {
            Some(Layout::Cases) => number(lines, "the number of cases")?,
            _ => 1,
        };
        if promised == 0 {
            return Err(ReadError::malformed(
                lines.number(),
                "no maze found: the number of cases is 0",
            ));
        }
        Ok(Self { rules, crowded_header, promised, found: 0 })
    }

    pub fn next(&mut self, lines: &mut Lines<impl Read>) -> Result<Option<Maze>, ReadError> {
        let more = lines.seek()?;
        if self.found == self.promised {
            return if more { Err(beyond_the_last(lines)) } else { Ok(None) };
        }
        self.found += 1;
        if !more {
            let (promised, found) = (several(self.promised, "case"), self.found - 1);
            let cause =
                format_args!("{promised} promised, {found} found; the input may be cut off");
            return Err(ReadError::malformed(lines.number(), cause).in_case(self.found));
        }
        self.read_maze(lines).map(Some).map_err(|error| error.in_case(self.found))
    }

    fn read_maze(&self, lines: &mut Lines<impl Read>) -> Result<Maze, ReadError> {
        let (rows, cols) = self.read_size(lines)?;
        let full = rows * cols;
        // Unless digits may be cells, they start the next case.
        let stop_at_number = if self.rules.letters_only() { 0 } else { full };
        lines.seek()?;
        let mut draft = Draft::new(self.rules, lines.number(), Some((rows, cols)));
        while draft.cells() < full {
            let before = draft.cells();
            let more = lines.seek()?;
            let run = if more {
                Run::take(&mut draft, lines, stop_at_number)?
            } else {
                Default::default()
            };
            let line = lines.number();
            if run.cells == 0 {
                let cause = format!("{} promised, {} found", several(rows, "row"), before / cols);
                return Err(match more {
                    true => self.before_digits(lines, &cause, cols),
                    false => ReadError::malformed(
                        line,
                        format_args!("{cause}; the input may be cut off"),
                    ),
                });
            }
            // Any other way to fill a line is more likely a wrong header than a way to save space.
            let is_whole_maze = run.cells == full && (run.words == 1 || run.has_only_words_of(1));
            let is_several_rows = cols > 1 && run.has_only_words_of(cols);
            if run.cells != cols && !is_whole_maze && !is_several_rows {
                let cause = format_args!(
                    "the row has {}, not {cols}; mend the row or the header",
                    several(run.cells, "cell")
                );
                return Err(ReadError::malformed(line, cause));
            }
            if before + run.cells > full {
                let cause = format_args!(
                    "{} promised, {} found",
                    several(rows, "row"),
                    (before + run.cells) / cols
                );
                return Err(ReadError::malformed(line, cause));
            }
        }
        // One row too many puts the last maze itself in doubt, so it must not be answered first.
        let is_last = self.found == self.promised;
        if is_last && lines.seek()? && self.may_be_row(lines.rest(), cols) {
            return Err(beyond_the_last(lines));
        }
        draft.finish(cols)
    }

    fn may_be_row(&self, text: &[u8], cols: usize) -> bool {
        token::width(text, self.rules.cell()) == cols
            || (self.rules.has_walls && token::words(text).count() == cols)
    }

    /// The error for a number where a row should be. Among cases, it is most likely the next size.
    fn before_digits(&self, lines: &Lines<impl Read>, cause: &str, cols: usize) -> ReadError {
        let cause = format_args!("{cause} before digits, which may be cells");
        let error = ReadError::ambiguous(lines.number(), cause);
        match self.rules.layout {
            Some(layout) if self.found == self.promised && self.may_be_row(lines.rest(), cols) => {
                error.advising("they are", [Setting::Layout(layout)])
            }
            _ => error,
        }
    }

    fn read_size(&self, lines: &mut Lines<impl Read>) -> Result<(usize, usize), ReadError> {
        let rows = number(lines, "the size of a maze")?;
        let cols = match self.rules.layout {
            Some(Layout::Square) => rows,
            Some(Layout::Cases) if token::number(token::word(lines.rest())).is_none() => rows,
            _ => number(lines, "the number of columns")?,
        };
        let [rows, cols] = [rows, cols].map(|side| usize::try_from(side).unwrap_or(usize::MAX));
        let line = lines.number();
        Maze::check_size(rows, cols).map_err(|error| ReadError::malformed(line, error))?;
        if self.crowded_header == Some(line) && self.promised == 1 && (rows == 1) != (cols == 1) {
            let cause = format_args!(
                "this is one {rows}x{cols} maze, or the start of input that was cut off"
            );
            let layout = self.rules.layout.map(Setting::Layout);
            return Err(ReadError::ambiguous(line, cause).advising("it is whole", layout));
        }
        Ok((rows, cols))
    }
}

fn number(lines: &mut Lines<impl Read>, meaning: &str) -> Result<u64, ReadError> {
    let more = lines.seek()?;
    let word = token::word(lines.rest());
    let Some(number) = token::number(word) else {
        let found = if more { token::quoted(word) } else { "the end of the input".to_owned() };
        return Err(ReadError::malformed(
            lines.number(),
            format_args!("expected {meaning}, found {found}"),
        ));
    };
    lines.consume(word.len());
    Ok(number)
}

fn beyond_the_last(lines: &Lines<impl Read>) -> ReadError {
    let text = token::quoted(lines.rest());
    ReadError::malformed(
        lines.number(),
        format_args!("{text} is beyond the last maze; remove it or mend the header"),
    )
}
