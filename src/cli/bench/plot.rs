//! Speed-up against threads, and new times against old, as SVG.

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::compare::{Change, Row};
use super::suite::Outcome;
use super::table::{Columns, origin};
use crate::cli::Failure;
use crate::cli::output_file::Kind;

pub const KIND: Kind = Kind::Svg { option: "--plot", mark: "Timed by gridcount" };

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

const WIDTH: u32 = 860;
/// The height of a bar or of a legend's entry, and what a panel takes besides those.
const LINE: u32 = 20;
const FRAME: u32 = 130;
const FONT: (&str, u32) = ("sans-serif", 15);
const TITLE_FONT: (&str, u32) = ("sans-serif", 22);

/// A panel for `--scaling`, and below it one for `--compare`.
pub fn draw(rows: &[Row], shown: Columns) -> Result<String, Failure> {
    let mut svg = String::new();
    draw_on(&mut svg, rows, shown)
        .map_err(|error| Failure::failed(format!("cannot draw the plot: {error}")))?;
    Ok(svg)
}

fn draw_on(svg: &mut String, rows: &[Row], shown: Columns) -> Outcome<()> {
    let jobs: Vec<_> = rows.chunk_by(|a, b| a.new.name == b.new.name).collect();
    let compared: Vec<_> = rows.iter().filter(|row| row.old.is_some()).collect();
    let height = |is_shown, lines: usize| u32::from(is_shown) * (FRAME + LINE * lines as u32);
    let upper = height(shown.scaling, jobs.len().max(16));
    let lower = height(shown.compared, compared.len());

    let area = SVGBackend::with_string(svg, (WIDTH, upper + lower + LINE)).into_drawing_area();
    area.fill(&WHITE)?;
    let (panels, footer) = area.split_vertically(upper + lower);
    let (upper, lower) = panels.split_vertically(upper);
    if shown.scaling {
        speedups(&upper, &jobs)?;
    }
    if shown.compared {
        ratios(&lower, &compared, shown.scaling || jobs.len() < rows.len())?;
    }
    footer.draw_text(&format!("Timed by {}", origin(rows[0].new)), &FONT.into(), (16, 0))?;
    Ok(area.present()?)
}

/// A line for each job, beside the diagonal of perfect scaling.
fn speedups(area: &Area, jobs: &[&[Row]]) -> Outcome<()> {
    let rows = || jobs.iter().copied().flatten();
    let most_threads = rows().map(|row| row.new.threads).fold(2, usize::max);
    let top = rows().filter_map(Row::speedup).fold(most_threads as f64, f64::max);
    let (area, legend) = area.split_horizontally(WIDTH - 220);
    let mut chart = ChartBuilder::on(&area)
        .caption("Speed-up over one thread", TITLE_FONT)
        .margin(16)
        .x_label_area_size(48)
        .y_label_area_size(56)
        .build_cartesian_2d(1..most_threads, 0.0..1.05 * top)?;
    chart
        .configure_mesh()
        .x_desc("threads")
        .y_desc("speed-up")
        .light_line_style(TRANSPARENT)
        .max_light_lines(1)
        .bold_line_style(BLACK.mix(0.1))
        .label_style(FONT)
        .draw()?;
    let perfect = [1, most_threads].map(|threads| (threads, threads as f64));
    chart.draw_series(DashedLineSeries::new(perfect, 6, 4, BLACK.mix(0.5).into()))?;
    for (index, job) in jobs.iter().enumerate() {
        let ink = HSLColor(index as f64 / jobs.len() as f64, 0.7, [0.35, 0.55][index % 2]);
        let points = job.iter().filter_map(|row| Some((row.new.threads, row.speedup()?)));
        chart.draw_series(LineSeries::new(points, ink.filled().stroke_width(2)).point_size(3))?;
        let y = 48 + LINE as i32 * index as i32;
        legend.draw(&Circle::new((8, y + 6), 5, ink.filled()))?;
        legend.draw_text(&job[0].new.name, &FONT.into(), (20, y))?;
    }
    Ok(())
}

/// A bar for each row, on a scale where twice as fast is as long as twice as slow.
fn ratios(area: &Area, rows: &[&Row], names_threads: bool) -> Outcome<()> {
    let doublings = |row: &Row| row.ratio().map_or(0.0, f64::log2);
    let reach = 1.2 * rows.iter().map(|row| doublings(row).abs()).fold(1.0, f64::max);
    let mut chart = ChartBuilder::on(area)
        .caption("New time over old", TITLE_FONT)
        .margin(16)
        .margin_left(240)
        .x_label_area_size(48)
        .build_cartesian_2d(-reach..reach, rows.len() as f64..0.0)?;
    chart
        .configure_mesh()
        .disable_y_mesh()
        .x_desc("below 1 is faster, and grey is within noise")
        .x_labels(7)
        .x_label_formatter(&|doublings| format!("{:.2}", doublings.exp2()))
        .light_line_style(TRANSPARENT)
        .max_light_lines(1)
        .bold_line_style(BLACK.mix(0.1))
        .label_style(FONT)
        .draw()?;
    let anchored = |side| TextStyle::from(FONT).pos(Pos::new(side, VPos::Center));
    for (index, row) in rows.iter().enumerate() {
        let (y, end, new) = (index as f64 + 0.5, doublings(row), row.new);
        let ink = match row.change() {
            Some(Change::Faster) => RGBColor(0x1f, 0x5f, 0xa8),
            Some(Change::Slower) => RGBColor(0xc8, 0x44, 0x2c),
            _ => RGBColor(0xa0, 0xa0, 0xa0),
        };
        let threads = if names_threads { format!(" -t {}", new.threads) } else { String::new() };
        let label = |text, x, offset, side| {
            EmptyElement::at((x, y)) + Text::new(text, (offset, 0), anchored(side))
        };
        let plane = chart.plotting_area();
        plane.draw(&Rectangle::new([(0.0, y - 0.35), (end, y + 0.35)], ink.filled()))?;
        plane.draw(&label(format!("{}{threads}", new.name), -reach, -8, HPos::Right))?;
        plane.draw(&label(format!("{:.2}", end.exp2()), end.max(0.0), 6, HPos::Left))?;
    }
    Ok(())
}
