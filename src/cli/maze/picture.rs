//! A maze as SVG, with its count, the share of palindromic paths through each cell, and one path.

use std::fmt::{self, Write};

use gridcount::maze::{Maze, Move, Path};
use gridcount::{Count, Modulus};

use crate::cli::output_file::Kind;

/// Shades besides white, which is for cells on no path.
const SHADES: usize = 48;
/// From the smallest share to the largest.
const RAMP: [[f64; 3]; 4] =
    [[232., 241., 250.], [126., 184., 218.], [38., 112., 180.], [8., 40., 96.]];

const PATH: &str = "#f08c1a";
const WALL: &str = "#4a4038";
/// It stands in for a shade where a cell is a wall.
const WALL_SHADE: usize = SHADES + 1;

/// Lengths in pixels.
const LONGEST_SIDE: f64 = 1000.0;
const LARGEST_CELL: f64 = 72.0;
const SMALLEST_LETTERED_CELL: f64 = 10.0;
const MARGIN: f64 = 20.0;
const LEGEND_WIDTH: f64 = 288.0;
const LEGEND_HEIGHT: f64 = 62.0;
const LINE_HEIGHT: f64 = 18.0;
const DIGIT_WIDTH: f64 = 8.4;

pub const KIND: Kind = Kind::Svg { option: "--svg", mark: "<title>Palindromic paths through a " };

pub struct Picture<'a> {
    pub maze: &'a Maze,
    pub count: &'a Count,
    pub modulus: Option<Modulus>,
    pub shares: Option<&'a [f64]>,
    pub path: Option<&'a Path>,
}

/// The scale is a square root, or a large maze would show little but its corners.
fn shade(share: f64) -> usize {
    // The slack keeps rounding errors from giving equal shares different shades.
    if share > 0.0 { ((share.sqrt() * SHADES as f64 - 1e-6).ceil() as usize).max(1) } else { 0 }
}

fn colour(shade: usize) -> String {
    if shade == WALL_SHADE {
        return WALL.to_owned();
    }
    let along = (shade - 1) as f64 / (SHADES - 1) as f64 * (RAMP.len() - 1) as f64;
    let stop = (along as usize).min(RAMP.len() - 2);
    let mix = |channel: usize| {
        let (from, to) = (RAMP[stop][channel], RAMP[stop + 1][channel]);
        (from + (to - from) * (along - stop as f64)).round() as u8
    };
    format!("#{:02x}{:02x}{:02x}", mix(0), mix(1), mix(2))
}

impl fmt::Display for Picture<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (rows, cols, shades) = (self.maze.rows(), self.maze.cols(), self.shades());
        let cell = (LONGEST_SIDE / rows.max(cols) as f64).floor().clamp(1.0, LARGEST_CELL);
        let (maze_width, maze_height) = (cell * cols as f64, cell * rows as f64);
        let has_legend = self.shares.is_some_and(|shares| shares[0] > 0.0);
        let caption = self.caption(has_legend || self.path.is_some());
        let columns = (maze_width.max(LEGEND_WIDTH) / DIGIT_WIDTH) as usize;
        let lines = caption.iter().flat_map(|line| line.as_bytes().chunks(columns));
        let caption_height = LINE_HEIGHT * (lines.clone().count() as f64 + 0.5);
        let width = maze_width.max(LEGEND_WIDTH) + 2.0 * MARGIN;
        let height =
            maze_height + caption_height + LEGEND_HEIGHT * f64::from(has_legend) + 2.0 * MARGIN;
        writeln!(
            out,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif">
<title>Palindromic paths through a {rows}×{cols} maze</title>
<desc>{}</desc>
<rect width="{width}" height="{height}" fill="white"/>
<g transform="translate({MARGIN} {MARGIN})">"#,
            caption.join(" ")
        )?;
        draw_cells(out, &shades, cols, cell)?;
        self.path.map_or(Ok(()), |path| draw_path(out, path, cell))?;
        if cell >= SMALLEST_LETTERED_CELL {
            draw_letters(out, self.maze, &shades, cell)?;
        }
        writeln!(
            out,
            r#"<rect width="{maze_width}" height="{maze_height}" fill="none" stroke="gray"/>"#
        )?;
        writeln!(out, r#"<g transform="translate(0 {maze_height})" font-size="13">"#)?;
        for (number, line) in (1..).zip(lines) {
            let y = LINE_HEIGHT * (f64::from(number) + 0.5);
            writeln!(out, r#"<text y="{y}">{}</text>"#, line.escape_ascii())?;
        }
        if has_legend {
            draw_legend(out, caption_height)?;
        }
        writeln!(out, "</g>\n</g>\n</svg>")
    }
}

impl Picture<'_> {
    fn shades(&self) -> Vec<u8> {
        let mut shades = match self.shares {
            Some(shares) => shares.iter().map(|&share| shade(share) as u8).collect(),
            None => vec![0; self.maze.rows() * self.maze.cols()],
        };
        for (row, col) in self.maze.walls() {
            shades[row * self.maze.cols() + col] = WALL_SHADE as u8;
        }
        shades
    }

    /// Lines of ASCII. A residue of 0 does not say that there is no path.
    fn caption(&self, has_paths: bool) -> Vec<String> {
        let mut lines = vec![format!("Palindromic paths: {}", self.count)];
        lines.extend(self.modulus.map(|modulus| format!("modulo {modulus}")));
        lines.extend((!has_paths).then(|| "No path is palindromic.".to_owned()));
        lines
    }
}

fn draw_path(out: &mut impl Write, path: &Path, cell: f64) -> fmt::Result {
    let (middle, width) = (cell / 2.0, (0.14 * cell).max(2.5));
    write!(
        out,
        r#"<path fill="none" stroke="{PATH}" stroke-width="{width:.1}" stroke-linecap="round" "#
    )?;
    write!(out, r#"stroke-linejoin="round" d="M{middle} {middle}h0"#)?;
    for run in path.moves().chunk_by(|a, b| a == b) {
        write!(
            out,
            "{}{}",
            if run[0] == Move::Down { 'v' } else { 'h' },
            run.len() * cell as usize
        )?;
    }
    writeln!(out, r#""/>"#)
}

/// One path for each shade, made of runs of cells.
fn draw_cells(out: &mut impl Write, shades: &[u8], cols: usize, cell: f64) -> fmt::Result {
    let mut outlines = vec![String::new(); WALL_SHADE + 1];
    for (y, row) in shades.chunks(cols).enumerate().filter(|(_, row)| row.iter().max() > Some(&0)) {
        let mut x = 0;
        for run in row.chunk_by(|a, b| a == b) {
            write!(outlines[usize::from(run[0])], "M{x} {y}h{len}v1h-{len}z", len = run.len())?;
            x += run.len();
        }
    }
    writeln!(out, r#"<g transform="scale({cell})" shape-rendering="crispEdges">"#)?;
    for (shade, outline) in outlines.iter().enumerate().skip(1).filter(|(_, runs)| !runs.is_empty())
    {
        writeln!(out, r#"<path fill="{}" d="{outline}"/>"#, colour(shade))?;
    }
    writeln!(out, "</g>")
}

fn draw_letters(out: &mut impl Write, maze: &Maze, shades: &[u8], cell: f64) -> fmt::Result {
    let text = |index| maze.text(index / maze.cols(), index % maze.cols());
    let texts: Vec<String> = (0..shades.len()).filter_map(text).collect();
    let longest = texts.iter().map(|text| text.chars().count()).max().unwrap_or(1);
    let size = cell * (1.4 / longest as f64).min(0.6);
    writeln!(out, r#"<g font-size="{size:.1}" text-anchor="middle">"#)?;
    for (index, (&shade, text)) in shades.iter().zip(&texts).enumerate() {
        let (row, col) = (index / maze.cols(), index % maze.cols());
        let (x, y) =
            ((col as f64 + 0.5) * cell, (row as f64 + 0.72 - 0.36 * (0.6 - size / cell)) * cell);
        let ink = match shade {
            0 => "gray",
            _ if 2 * usize::from(shade) > SHADES => "white",
            _ => "black",
        };
        write!(out, r#"<text x="{x:.1}" y="{y:.1}" fill="{ink}">"#)?;
        for letter in text.chars() {
            match letter {
                markup @ ('<' | '>' | '&') => write!(out, "&#{};", u32::from(markup))?,
                // XML has no way to write these.
                '\u{fffe}' | '\u{ffff}' => out.write_char(char::REPLACEMENT_CHARACTER)?,
                letter => out.write_char(letter)?,
            }
        }
        writeln!(out, "</text>")?;
    }
    writeln!(out, "</g>")
}

fn draw_legend(out: &mut impl Write, top: f64) -> fmt::Result {
    writeln!(out, r#"<g transform="translate(0 {})">"#, top - 6.0)?;
    writeln!(out, r#"<text y="28">Share of palindromic paths through a cell</text>"#)?;
    let step = LEGEND_WIDTH / SHADES as f64;
    for shade in 1..=SHADES {
        let (x, fill) = (step * (shade - 1) as f64, colour(shade));
        writeln!(out, r#"<rect x="{x}" y="38" width="{step}" height="14" fill="{fill}"/>"#)?;
    }
    for (percent, anchor) in
        [(0, "start"), (5, "middle"), (25, "middle"), (50, "middle"), (100, "end")]
    {
        let x = LEGEND_WIDTH * (f64::from(percent) / 100.0).sqrt();
        writeln!(out, r#"<text x="{x:.1}" y="68" text-anchor="{anchor}">{percent}%</text>"#)?;
    }
    writeln!(out, "</g>")
}
