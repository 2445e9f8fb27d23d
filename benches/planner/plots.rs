//! Pictures of panels side by side.

use std::ops::Range;
use std::path::Path;

use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;

use crate::figures::Outcome;

pub const COLOURS: [RGBColor; 4] =
    [RGBColor(15, 118, 110), RGBColor(217, 119, 6), RGBColor(124, 58, 237), RGBColor(71, 85, 105)];
const SIZE_PX: (u32, u32) = (960, 340);
const FONT: &str = "sans-serif";

pub type Panel<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub type Chart<'a, 'b> =
    ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;
/// Its name in the legend, and its points.
pub type Line<'a> = (&'a str, Vec<(f64, f64)>);

/// The file is written when the last is dropped.
pub fn panels(path: &Path, count: usize) -> Outcome<Vec<Panel<'_>>> {
    let root = SVGBackend::new(path, SIZE_PX).into_drawing_area();
    root.fill(&WHITE)?;
    Ok(root.split_evenly((1, count)))
}

/// The words are its title, and what is along each axis.
pub fn chart<'a, 'b>(
    panel: &'a Panel<'b>,
    [title, across, up]: [&str; 3],
    x: Range<f64>,
    y: Range<f64>,
) -> Outcome<Chart<'a, 'b>> {
    let mut builder = ChartBuilder::on(panel);
    builder.caption(title, (FONT, 19)).margin(12).x_label_area_size(40).y_label_area_size(52);
    let (mut chart, plain) = (builder.build_cartesian_2d(x, y)?, |value: &f64| value.to_string());
    let mut mesh = chart.configure_mesh();
    mesh.x_desc(across)
        .y_desc(up)
        .label_style((FONT, 15))
        .x_labels(7)
        .y_labels(6)
        .max_light_lines(0);
    mesh.bold_line_style(BLACK.mix(0.08))
        .x_label_formatter(&plain)
        .y_label_formatter(&plain)
        .draw()?;
    Ok(chart)
}

pub fn lines<'a, 'b: 'a>(
    chart: &mut Chart<'a, 'b>,
    all: &[Line],
    legend: SeriesLabelPosition,
) -> Outcome<()> {
    for ((name, points), colour) in all.iter().zip(COLOURS) {
        let style = colour.stroke_width(2);
        let series = chart.draw_series(LineSeries::new(points.iter().copied(), style))?;
        series.label(*name).legend(move |(x, y)| PathElement::new([(x, y), (x + 18, y)], style));
    }
    let mut labels = chart.configure_series_labels();
    Ok(labels.position(legend).label_font((FONT, 15)).background_style(WHITE.mix(0.85)).draw()?)
}
