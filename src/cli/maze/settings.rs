//! The options that say how to read mazes, and the advice that names them.

use std::fmt::Write;
use std::io::Read;
use std::path::Path;

use clap::ValueEnum;
use gridcount::maze::{Cells, Layout, LetterCase, ReadError, ReadErrorKind, Reader, Setting};

use super::judge::Judge;

#[derive(clap::Args, Default, PartialEq)]
pub struct Settings {
    /// How the input is laid out [default: auto]
    #[arg(long, value_enum, conflicts_with = "judge")]
    layout: Option<LayoutArg>,
    /// Use a judge's layout and modulus
    #[arg(long, value_enum)]
    pub judge: Option<Judge>,
    /// Refuse what the judge's statement rules out
    #[arg(long, requires = "judge", conflicts_with_all = ["layout", "cells", "wall"])]
    pub strict: bool,
    /// What one cell is
    #[arg(long, value_enum)]
    cells: Option<CellsArg>,
    /// No path may enter these cells; any other printable character is then a cell
    #[arg(long, value_name = "CHARS", value_parser = walls)]
    wall: Option<String>,
    /// What a letter in both cases means
    #[arg(long, value_enum)]
    letter_case: Option<LetterCaseArg>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum LayoutArg {
    /// Found from the input, and refused where there are two readings
    Auto,
    /// The number of mazes, then each under N or ROWS COLS
    Cases,
    /// N, then rows
    Square,
    /// ROWS COLS, then rows
    Rectangle,
    /// Rows only, with blank lines between mazes
    Bare,
    /// An array as JSON, Python, C, Java or JavaScript writes it
    List,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum CellsArg {
    /// Each character
    Characters,
    /// Whatever stands between separators, such as 10 and 11
    Words,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum LetterCaseArg {
    /// `a` and `A` are one letter
    Fold,
    /// `a` and `A` are different letters
    Keep,
}

impl LayoutArg {
    fn given(self) -> Option<Layout> {
        match self {
            Self::Auto => None,
            Self::Cases => Some(Layout::Cases),
            Self::Square => Some(Layout::Square),
            Self::Rectangle => Some(Layout::Rectangle),
            Self::Bare => Some(Layout::Bare),
            Self::List => Some(Layout::List),
        }
    }
}

impl CellsArg {
    fn given(self) -> Cells {
        match self {
            Self::Characters => Cells::Characters,
            Self::Words => Cells::Words,
        }
    }
}

fn walls(text: &str) -> Result<String, &'static str> {
    if text.is_empty() || text.contains(char::is_control) {
        Err("expected printable characters, such as '#'")
    } else if text.chars().count() > 2 && Path::new(text).exists() {
        Err("this is the name of a file; put a * in quotes, or the shell replaces it")
    } else {
        Ok(text.to_owned())
    }
}

impl Settings {
    pub fn reader<R: Read>(&self, source: R) -> Reader<R> {
        let mut reader = Reader::new(source);
        if let Some(layout) =
            self.judge.map(Judge::layout).or(self.layout.and_then(LayoutArg::given))
        {
            reader = reader.with_layout(layout);
        }
        if let Some(cells) = self.cells {
            reader = reader.with_cells(cells.given());
        }
        if let Some(walls) = &self.wall {
            reader = reader.with_walls(walls);
        }
        match self.letter_case {
            Some(LetterCaseArg::Fold) => reader.with_letter_case(LetterCase::Fold),
            Some(LetterCaseArg::Keep) => reader.with_letter_case(LetterCase::Keep),
            None => reader,
        }
    }
}

/// The error, and the options that would read the input in each way that may be meant.
pub fn with_advice(error: &ReadError) -> String {
    let mut message = error.to_string();
    if error.kind() == ReadErrorKind::NeedsLetterCase {
        message += "; give --letter-case fold or keep";
    }
    for (condition, settings) in error.advice() {
        let options: Vec<_> = settings.iter().filter_map(|&setting| option(setting)).collect();
        let _ = write!(message, "; if {condition}, give {}", options.join(" "));
    }
    message
}

fn option(setting: Setting) -> Option<String> {
    fn spell<T: ValueEnum>(option: &str, is_it: impl Fn(&T) -> bool) -> Option<String> {
        let value = T::value_variants().iter().find(|value| is_it(value))?.to_possible_value()?;
        Some(format!("--{option} {}", value.get_name()))
    }
    match setting {
        Setting::Layout(layout) => spell("layout", |arg: &LayoutArg| arg.given() == Some(layout)),
        Setting::Cells(cells) => spell("cells", |arg: &CellsArg| arg.given() == cells),
        Setting::Walls => Some("--wall CHARS".to_owned()),
        _ => None,
    }
}
