//! A diagram: a row of marks a line.

use std::io::Read;

use super::{Fault, ReadError, each_line, is_blank, is_comma};
use crate::go::liberties::{Colour, Colours, Point};
use crate::go::question::{Graph, Positions};

pub fn diagram(source: impl Read) -> Result<Graph, ReadError> {
    let (mut cells, mut cols) = (Vec::new(), None);
    each_line(source, |_, line| {
        let before = cells.len();
        read_row(str::from_utf8(line).map_err(|_| Fault::NotText)?, &mut cells)?;
        match cells.len() - before {
            0 => Ok(()),
            found => match *cols.get_or_insert(found) {
                expected if expected == found => Ok(()),
                expected => Err(Fault::Ragged { found, expected }),
            },
        }
    })?;
    Ok(cols.map_or_else(Graph::default, |cols| connect(&cells, cols)))
}

/// Adds the colours that each cell of the line allows, which are none where there is no point.
fn read_row(line: &str, cells: &mut Vec<Colours>) -> Result<(), Fault> {
    // Commas at the end are a spreadsheet's padding. Any other blank cell would shift the row.
    let mut after_blank = false;
    for cell in line.split(is_comma) {
        let before = cells.len();
        for mark in cell.chars().filter(|&it| !is_blank(it) && it != '"') {
            cells.push(match mark {
                '?' => Colours::ANY,
                '.' => Colours::only(Colour::Empty),
                'X' | 'x' => Colours::only(Colour::Black),
                'O' | 'o' => Colours::only(Colour::White),
                '#' => Colours::NONE,
                _ => return Err(Fault::UnknownMark { mark }),
            });
            if cells.len() as u64 > Positions::MAX_POINTS {
                return Err(Fault::TooManyPoints);
            }
        }
        if after_blank && cells.len() > before {
            return Err(Fault::BlankCell);
        }
        after_blank |= cells.len() == before;
    }
    Ok(())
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
