//! Standard output: results, as text, JSON lines, CSV or an OEIS b-file.

use std::fmt::Display;
use std::io::{self, Write};

use super::output_file::Place;
use super::{Console, Failure};

/// Results wait in memory until there is this much of them, or until `flush`.
const BUFFER_BYTES: usize = 1 << 16;
/// The OEIS's usual limit for a term of a b-file.
const BFILE_DIGITS: usize = 1000;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Plain lines
    Text,
    /// One object a line, with big numbers as strings
    Json,
    /// A header, then one row a result
    Csv,
    /// `n a(n)` lines for the OEIS (sequences only)
    Bfile,
    /// A table to paste (bench only)
    Markdown,
}

/// One value of a result.
#[derive(Clone, Copy)]
pub enum Field<'a> {
    /// Written as it stands: a small number, a boolean or a JSON array.
    Bare(&'a dyn Display),
    /// A number that a JSON reader would round, so JSON gets it as a string.
    Big(&'a dyn Display),
    /// Text that may come from the user.
    Text(&'a str),
    /// `null`, or an empty cell.
    Missing,
}

pub struct Output {
    format: Format,
    console: Console,
    pending: Vec<u8>,
    header_written: bool,
    has_long_term: bool,
    /// Where this run's other outputs go, each with its option.
    reserved: Vec<(Place, &'static str)>,
}

impl Output {
    pub fn new(format: Format, console: Console) -> Self {
        let (pending, reserved) = (Vec::new(), Vec::new());
        Self { format, console, pending, header_written: false, has_long_term: false, reserved }
    }

    pub fn format(&self) -> Format {
        self.format
    }

    /// For commands whose results are not a sequence. Call it before the work.
    pub fn refuse_bfile(&self) -> Result<(), Failure> {
        if self.format == Format::Bfile {
            let cause =
                "--format bfile is for sequences, such as `go table`; use text, json or csv";
            return Err(Failure::invalid(cause));
        }
        Ok(())
    }

    /// Keeps `place` for the output of `option`.
    pub fn reserve(&mut self, place: &Place, option: &'static str) -> Result<(), Failure> {
        if let Some((_, other)) = self.reserved.iter().find(|(taken, _)| taken.meets(place)) {
            return Err(Failure::invalid(format!("{other} and {option} name the same file")));
        }
        self.reserved.push((place.clone(), option));
        Ok(())
    }

    /// Writes one result: `line` as text or b-file, `fields` as JSON or CSV.
    pub fn record(&mut self, line: impl Display, fields: &[(&str, Field)]) -> Result<(), Failure> {
        match self.format {
            Format::Text | Format::Markdown => writeln!(self.pending, "{line}"),
            Format::Bfile => self.write_term(&line.to_string()),
            Format::Json => {
                write_json(&mut self.pending, fields).and_then(|()| writeln!(self.pending))
            }
            Format::Csv => self.write_csv(fields),
        }
        .map_err(Failure::from_stdout)?;
        if self.pending.len() < BUFFER_BYTES { Ok(()) } else { self.flush() }
    }

    /// Starts a list that may stay empty, so that CSV has its header even then.
    pub fn begin_list(&mut self, keys: &[&str]) -> Result<(), Failure> {
        if self.format == Format::Csv {
            self.write_header(keys.iter().copied()).map_err(Failure::from_stdout)?;
        }
        Ok(())
    }

    pub fn flush(&mut self) -> Result<(), Failure> {
        let write = |to: &mut dyn Write| to.write_all(&self.pending).and_then(|()| to.flush());
        // A document that is piped on must be alone, and the results must not be lost.
        let is_taken = self.reserved.iter().any(|(place, _)| *place == Place::Alone);
        let written = self.console.above_bar(|| match is_taken {
            true => write(&mut io::stderr().lock()),
            false => write(&mut io::stdout().lock()),
        });
        self.pending.clear();
        written.map_err(Failure::from_stdout)
    }

    fn write_term(&mut self, line: &str) -> io::Result<()> {
        if let Some((index, term)) = line.split_once(' ')
            && term.len() > BFILE_DIGITS
            && !std::mem::replace(&mut self.has_long_term, true)
        {
            self.console.note(format_args!(
                "warning: term {index} has over {BFILE_DIGITS} digits, which is the OEIS's usual limit"
            ));
        }
        writeln!(self.pending, "{line}")
    }

    fn write_csv(&mut self, fields: &[(&str, Field)]) -> io::Result<()> {
        self.write_header(fields.iter().map(|&(key, _)| key))?;
        self.write_row(fields.iter().map(|(_, field)| match field {
            Field::Bare(value) | Field::Big(value) => value.to_string(),
            Field::Text(text) => without_formulas(text),
            Field::Missing => String::new(),
        }))
    }

    fn write_header<'a>(&mut self, keys: impl Iterator<Item = &'a str>) -> io::Result<()> {
        if std::mem::replace(&mut self.header_written, true) {
            Ok(())
        } else {
            self.write_row(keys)
        }
    }

    fn write_row(&mut self, cells: impl Iterator<Item: AsRef<[u8]>>) -> io::Result<()> {
        let mut csv = csv::WriterBuilder::new().buffer_capacity(256).from_writer(&mut self.pending);
        csv.write_record(cells)?;
        csv.flush()
    }
}

/// Puts a `'` wherever a spreadsheet could start a cell and run it as a formula. One that expects
/// semicolons or tabs cuts the text at those and at line breaks, whatever the quotes.
fn without_formulas(text: &str) -> String {
    const SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
    const BREAKS: [char; 4] = [';', '\t', '\r', '\n'];
    if text.len() == 1 {
        return text.to_owned();
    }
    let is_risky = |cell: &str| {
        cell.trim_start_matches(|it: char| it.is_whitespace() || it == '"').starts_with(SIGNS)
    };
    let mut safe = String::from(if text.starts_with(['\t', '\r', '\n']) { "'" } else { "" });
    for cell in text.split_inclusive(BREAKS) {
        safe.extend(is_risky(cell).then_some('\''));
        safe += cell;
    }
    safe
}

pub fn json_object(fields: &[(&str, Field)]) -> String {
    let mut text = Vec::new();
    write_json(&mut text, fields).expect("a vector takes any bytes");
    String::from_utf8(text).expect("only text was written")
}

fn write_json(out: &mut Vec<u8>, fields: &[(&str, Field)]) -> io::Result<()> {
    for (index, (key, field)) in fields.iter().enumerate() {
        write!(out, "{}\"{key}\": ", if index == 0 { "{" } else { ", " })?;
        match field {
            Field::Bare(value) => write!(out, "{value}")?,
            Field::Big(value) => write!(out, "\"{value}\"")?,
            Field::Text(text) => serde_json::to_writer(&mut *out, text)?,
            Field::Missing => write!(out, "null")?,
        }
    }
    write!(out, "}}")
}
