//! A diagram: a row of marks a line, and whatever Go programs and forums print around the rows.

mod line;

use self::line::{Line, Row, is_gap, is_mark, unknown};
use super::{Fault, ReadError, foreign};
use crate::go::liberties::{Colour, Colours, Point};
use crate::go::question::{Graph, Positions};
use crate::text::Fields;

pub fn read(text: &str) -> Result<Graph, ReadError> {
    foreign::refuse(text)?;
    let sheet = Sheet::of(text)?;
    let Some(&(first_line, _)) = sheet.rows.first() else {
        let fault = || Fault::Malformed("no row of marks was found".to_owned());
        return sheet.first_line.map_or(Ok(Graph::default()), |line| Err(fault().on(line)));
    };
    sheet.check_frame()?;
    let rows = sheet.marks()?;
    let cols = rows[0].len();
    if cols == 0 {
        return Err(Fault::BlankCell.on(first_line));
    }
    sheet.check_coordinates(cols)?;

    let first_with = |mark| rows.iter().position(|row| row.contains(&mark));
    if let (Some(row), Some(_), None) = (first_with('#'), first_with('O'), first_with('X')) {
        return Err(Fault::BlackOrNoPoint.on(sheet.rows[row].0));
    }
    let colours = rows.concat().into_iter().map(|mark| match mark {
        '?' => Colours::ANY,
        'X' => Colours::only(Colour::Black),
        'O' => Colours::only(Colour::White),
        '#' | '_' => Colours::NONE,
        _ => Colours::only(Colour::Empty),
    });
    Ok(connect(&Vec::from_iter(colours), cols))
}

/// The lines of a diagram by kind, each with its number.
#[derive(Default)]
struct Sheet<'a> {
    /// The first that is not blank.
    first_line: Option<u64>,
    rows: Vec<(u64, Row<'a>)>,
    /// Above the rows, and below them.
    has_rule: [bool; 2],
    /// The number of columns that coordinates give, unless they start within the board.
    columns: Vec<(u64, Option<usize>)>,
    /// It has `$$` lines, in which a comma is always a star point.
    is_markup: bool,
}

impl<'a> Sheet<'a> {
    fn of(text: &'a str) -> Result<Self, ReadError> {
        let (mut sheet, mut marks, is_framed) = (Self::default(), 0, text.contains('|'));
        for (number, text) in (1..).zip(text.lines()) {
            let (text, is_markup) = line::unwrapped(text);
            // The first `$$` line may hold options and any caption.
            let is_header = is_markup
                && !std::mem::replace(&mut sheet.is_markup, true)
                && (text.starts_with(['B', 'W', 'c', 'm']) || is_framed && !text.contains('|'));
            let line = match Line::of(text) {
                Ok(Line::Row(_)) | Err(_)
                    if is_header && !text.chars().all(|it| is_mark(it) || is_gap(it)) =>
                {
                    Line::Caption
                }
                line => line.map_err(|fault| fault.on(number))?,
            };
            if !matches!(line, Line::Blank) {
                sheet.first_line.get_or_insert(number);
            }
            match line {
                Line::Blank | Line::Caption => {}
                Line::Rule => sheet.has_rule[usize::from(!sheet.rows.is_empty())] = true,
                Line::Columns { count, start_at_the_edge } => {
                    sheet.columns.push((number, start_at_the_edge.then_some(count)));
                }
                Line::Row(row) => {
                    marks += row.marks.matches(is_mark).count().max(1) as u64;
                    if marks > Positions::MAX_POINTS {
                        return Err(Fault::TooManyPoints.on(number));
                    }
                    sheet.rows.push((number, row));
                }
            }
        }
        // Numbered rows show by their numbers whether they belong together.
        let is_apart = |[a, b]: &&[(u64, Row); 2]| {
            let are_in_turn = a.1.number.zip(b.1.number).is_some_and(|(a, b)| a.abs_diff(b) == 1);
            b.0 > a.0 + 1 && !are_in_turn
        };
        match sheet.rows.array_windows().find(is_apart) {
            Some([(above, _), _]) => Err(Fault::TwoDiagrams.on(above + 1)),
            None => Ok(sheet),
        }
    }

    /// A frame has all four sides, or none.
    fn check_frame(&self) -> Result<(), ReadError> {
        let is_open = |row: &Row| [self.has_rule, row.bars] != [[self.has_rule[0]; 2]; 2];
        let open = self.rows.iter().find(|(_, row)| is_open(row));
        open.map_or(Ok(()), |&(line, _)| Err(Fault::OpenFrame.on(line)))
    }

    /// Rows count from one edge or the other, and columns from the left.
    fn check_coordinates(&self, cols: usize) -> Result<(), ReadError> {
        let numbers: Vec<u64> = self.rows.iter().filter_map(|(_, row)| row.number).collect();
        let rows = self.rows.len() as u64;
        let counts_from = |first| {
            let ascending = || first..first + rows;
            numbers.iter().copied().eq(ascending()) || numbers.iter().copied().eq(ascending().rev())
        };
        // A number by itself is more likely a wrong mark.
        let rows_fit = (counts_from(1) || counts_from(0)) && (rows > 1 || !self.columns.is_empty());
        let stray_row = self.rows.iter().find(|(_, row)| row.number.is_some() && !rows_fit);
        let stray_columns = self.columns.iter().find(|(_, count)| *count != Some(cols));
        if let Some(line) = stray_columns.map(|it| it.0).or(stray_row.map(|it| it.0)) {
            return Err(Fault::StrayCoordinates.on(line));
        }
        // Forums put numbers and letters on points, so one side's alone may be part of the board.
        let numbered = self.rows.first().filter(|_| !numbers.is_empty()).map(|it| it.0);
        match numbered.xor(self.columns.first().map(|it| it.0)) {
            Some(line) if self.is_markup && !self.has_rule[0] => {
                Err(Fault::MovesOrCoordinates.on(line))
            }
            _ => Ok(()),
        }
    }

    /// The marks of each row, in capitals. Commas part them, unless only as star points do they make
    /// the rows equal.
    fn marks(&self) -> Result<Vec<Vec<char>>, ReadError> {
        let rows = self.rows.iter().map(|(line, row)| marks_of(row).map_err(|it| it.on(*line)));
        let mut rows: Vec<Vec<char>> = rows.collect::<Result<_, _>>()?;
        let widths = |with_commas: bool| {
            let width =
                move |row: &Vec<char>| row.iter().filter(|&&it| with_commas || it != ',').count();
            Vec::from_iter(rows.iter().map(width))
        };
        let is_even = |widths: &[usize]| widths.iter().all(|&width| width == widths[0]);
        let commas_are_stars = self.is_markup || !is_even(&widths(false)) && is_even(&widths(true));
        let widths = widths(commas_are_stars);
        if !commas_are_stars {
            self.check_cells()?;
            rows.iter_mut().for_each(|row| row.retain(|&mark| mark != ','));
        }
        match self.rows.iter().zip(&widths).find(|&(_, &width)| width != widths[0]) {
            Some(((line, _), &found)) => {
                Err(Fault::Ragged { found, expected: widths[0] }.on(*line))
            }
            None => Ok(rows),
        }
    }

    /// A blank cell before a mark would shift its row. Tabs may also just align all rows alike.
    fn check_cells(&self) -> Result<(), ReadError> {
        let (mut commas, mut tabs) = (Fields::new(b','), Fields::new(b'\t'));
        let mut first_blanks = None;
        for (line, Row { marks, .. }) in &self.rows {
            let cells = tabs.split(marks);
            let blanks = Vec::from_iter((0..cells.len()).filter(|&it| cells[it].is_empty()));
            let is_table = cells.len() > blanks.len() + 1;
            if is_table && *first_blanks.get_or_insert(blanks.clone()) != blanks
                || commas.split(&marks.replace(';', ",")).contains(&"")
            {
                return Err(Fault::BlankCell.on(*line));
            }
        }
        Ok(())
    }
}

/// With its commas. Programs that number the rows show the last moves as `(X)` or `X1`.
fn marks_of(row: &Row) -> Result<Vec<char>, Fault> {
    let (mut marks, mut before) = (Vec::new(), ' ');
    for character in row.marks.chars() {
        match (std::mem::replace(&mut before, character), character) {
            _ if is_mark(character) || character == ',' => {
                marks.push(character.to_ascii_uppercase())
            }
            (_, '(') | ('X' | 'O', ')' | '1'..='3') if row.number.is_some() => {}
            _ if is_gap(character) => {}
            _ => return Err(unknown(character)),
        }
    }
    Ok(marks)
}

/// Numbers the points along the shorter side, which makes the narrower frontier.
fn connect(cells: &[Colours], cols: usize) -> Graph {
    let rows = cells.len() / cols;
    let (width, across, along) = if cols <= rows { (cols, 1, cols) } else { (rows, cols, 1) };
    let mut graph = Graph::default();
    let mut numbers: Vec<Option<u32>> = Vec::with_capacity(cells.len());
    for place in 0..cells.len() {
        let colours = cells[place / width * along + place % width * across];
        let number = (colours != Colours::NONE).then_some(graph.points.len() as u32);
        if let Some(number) = number {
            let before = (place % width > 0).then(|| place - 1);
            let earlier = [place.checked_sub(width), before].into_iter().flatten();
            graph.edges.extend(earlier.filter_map(|it| numbers[it]).map(|it| (it, number)));
            graph.points.push(Point::new(colours, 1));
        }
        numbers.push(number);
    }
    graph.edges.sort_unstable();
    graph
}
