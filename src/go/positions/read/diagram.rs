//! A diagram: a row of marks a line.

use std::io::Read;

use super::{Fault, ReadError, each_line, is_blank, is_comma};
use crate::go::Board;
use crate::go::liberties::{Colour, Colours, Point};
use crate::go::positions::topology::Grid;
use crate::go::positions::{Graph, Positions, Topology};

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

fn connect(cells: &[Colours], cols: usize) -> Graph {
    let board =
        Board::new((cells.len() / cols) as u32, cols as u32).expect("it is within the limit");
    let grid = Grid::new(board, Topology::Plane);
    let turned = grid.cols.len != board.cols();
    let mut points = Vec::new();
    let number = |cell| {
        let (row, col) = grid.row_and_col(cell);
        let (row, col) = if turned { (col, row) } else { (row, col) };
        let colours = cells[row as usize * cols + col as usize];
        (colours != Colours::NONE).then(|| {
            points.push(Point::new(colours, 1));
            points.len() as u32 - 1
        })
    };
    let numbers: Vec<Option<u32>> = (0..grid.points()).map(number).collect();
    let edges = grid.edges().filter_map(|(a, b)| numbers[a as usize].zip(numbers[b as usize]));
    Graph { points, edges: edges.collect() }
}
