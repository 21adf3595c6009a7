//! The share of legal positions against size, as SVG.

use gridcount::go::Scientific;
use plotters::prelude::*;

use crate::cli::Failure;

pub const CAPTION: &str = "The share of Go positions that are legal";
const INK: RGBColor = RGBColor(0x1f, 0x5f, 0xa8);
/// Below a share of 10^this, a linear axis would show a flat line.
const LINEAR_LIMIT: f64 = -2.5;
const MOST_DOTS: usize = 60;

/// `ratios` has each number of columns, ascending. `rows` is fixed for a strip.
pub fn draw(rows: Option<u32>, ratios: &[(u32, Scientific)]) -> Result<String, Failure> {
    let mut svg = String::new();
    draw_on(&mut svg, rows, ratios)
        .map_err(|error| Failure::failed(format!("cannot draw the plot: {error}")))?;
    Ok(svg)
}

fn draw_on(
    svg: &mut String,
    rows: Option<u32>,
    ratios: &[(u32, Scientific)],
) -> Result<(), Box<dyn std::error::Error>> {
    let logs = ratios.iter().map(|(_, ratio)| ratio.log10());
    let (least, most) = (logs.clone().fold(0.0, f64::min), logs.fold(f64::MIN, f64::max));
    let linear = least > LINEAR_LIMIT;
    let height = |ratio: Scientific| if linear { ratio.to_f64() } else { ratio.log10() };
    let points: Vec<(u32, f64)> =
        ratios.iter().map(|&(cols, ratio)| (cols, height(ratio))).collect();
    let (first, last) = (points[0].0, points[points.len() - 1].0);
    let heights =
        if linear { 0.0..(10f64.powf(most) * 1.1).min(1.0) } else { least.floor()..most.ceil() };
    let (size, colourings) = match rows {
        Some(rows) => (format!("N, for a board of {rows} × N"), format!("3^({rows}·N)")),
        None => ("N, for a board of N × N".to_owned(), "3^(N·N)".to_owned()),
    };
    let share = format!("legal positions / {colourings}");

    let area = SVGBackend::with_string(svg, (720, 420)).into_drawing_area();
    area.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&area)
        .caption(CAPTION, ("sans-serif", 22))
        .margin(16)
        .margin_right(28)
        .x_label_area_size(48)
        .y_label_area_size(68)
        .build_cartesian_2d(first - 1..last + 1, heights)?;
    chart
        .configure_mesh()
        .x_desc(size)
        .y_desc(if linear { share } else { format!("log10 of {share}") })
        .x_labels(16)
        .max_light_lines(1)
        .light_line_style(TRANSPARENT)
        .bold_line_style(BLACK.mix(0.1))
        .label_style(("sans-serif", 15))
        .axis_desc_style(("sans-serif", 17))
        .draw()?;
    chart.draw_series(LineSeries::new(points.iter().copied(), INK.stroke_width(2)))?;
    if points.len() <= MOST_DOTS {
        chart.draw_series(points.iter().map(|&point| Circle::new(point, 4, INK.filled())))?;
    }
    Ok(area.present()?)
}
