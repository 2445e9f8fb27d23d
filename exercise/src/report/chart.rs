//! Small SVG charts that share their axes.

use maud::{Markup, html};

const WIDTH: f64 = 340.0;
const HEIGHT: f64 = 190.0;
/// The room for labels: left, right, above and below.
const MARGINS: [f64; 4] = [46.0, 26.0, 8.0, 22.0];
const TICKS: f64 = 5.0;
const BINS: f64 = 16.0;
const TIME_STEPS_S: [f64; 12] =
    [1.0, 5.0, 15.0, 30.0, 60.0, 120.0, 300.0, 600.0, 900.0, 1800.0, 3600.0, 7200.0];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Unit {
    /// Never cut finer than into ones.
    Count,
    Seconds,
    Share,
}

/// Maps values to pixels.
#[derive(Clone, Copy)]
pub(super) struct Axis {
    values: [f64; 2],
    pixels: [f64; 2],
    unit: Unit,
    step: f64,
}

pub(super) struct Series<'a, T> {
    pub colour: &'a str,
    pub data: T,
}

impl Unit {
    /// The least round step that is no less than a rough one.
    fn step(self, rough: f64) -> f64 {
        let decimal = |rough: f64| {
            let power = 10_f64.powf(rough.log10().floor());
            [1.0, 2.0, 5.0]
                .map(|digit| digit * power)
                .into_iter()
                .find(|&it| it >= rough)
                .unwrap_or(10.0 * power)
        };
        match self {
            Self::Count => decimal(rough.max(1.0)),
            Self::Share => decimal(rough.max(0.01)),
            Self::Seconds => (TIME_STEPS_S.into_iter().find(|&it| it >= rough))
                .unwrap_or_else(|| decimal(rough / 3600.0) * 3600.0),
        }
    }
}

impl Axis {
    pub fn new([low, high]: [f64; 2], pixels: [f64; 2], unit: Unit, ticks: f64) -> Self {
        let step = unit.step((high - low) / ticks);
        Self { values: [low, if high > low { high } else { low + step }], pixels, unit, step }
    }

    fn across(values: [f64; 2], unit: Unit) -> Self {
        // Labels with seconds are twice as long.
        let has_seconds =
            unit == Unit::Seconds && unit.step((values[1] - values[0]) / TICKS) < 60.0;
        let ticks = if has_seconds { TICKS / 2.0 } else { TICKS };
        Self::new(values, [MARGINS[0], WIDTH - MARGINS[1]], unit, ticks)
    }

    /// From zero to a tick that is no lower than a value.
    fn up_to(most: f64, unit: Unit) -> Self {
        let step = unit.step(most / TICKS);
        Self::new(
            [0.0, (most / step).ceil() * step],
            [HEIGHT - MARGINS[3], MARGINS[2]],
            unit,
            TICKS,
        )
    }

    /// To a tenth of a pixel.
    pub fn at(&self, value: f64) -> f64 {
        let ([low, high], [from, to]) = (self.values, self.pixels);
        ((from + (to - from) * (value - low) / (high - low)) * 10.0).round() / 10.0
    }

    /// The pixel and the label of each.
    pub fn ticks(self) -> impl Iterator<Item = (f64, String)> {
        let [first, last] = [self.values[0] / self.step - 1e-9, self.values[1] / self.step + 1e-9];
        (first.ceil() as i64..=last.floor() as i64).map(move |number| {
            let value = number as f64 * self.step;
            let label = match self.unit {
                Unit::Count => format!("{value:.0}"),
                Unit::Share => format!("{:.0}%", value * 100.0),
                Unit::Seconds if self.step < 60.0 => super::clock(value),
                Unit::Seconds => format!("{}:{:02}", value as u64 / 3600, value as u64 / 60 % 60),
            };
            (self.at(value), label)
        })
    }
}

fn frame(
    title: &str,
    across: impl Iterator<Item = (f64, String)>,
    up: Axis,
    marks: Markup,
) -> Markup {
    html! {
        figcaption { (title) }
        svg viewBox={ "0 0 " (WIDTH) " " (HEIGHT) } role="img" aria-label=(title) {
            @for (y, label) in up.ticks() {
                line.rule x1=(MARGINS[0]) x2=(WIDTH - MARGINS[1]) y1=(y) y2=(y) {}
                text x=(MARGINS[0] - 5.0) y=(y + 4.0) text-anchor="end" { (label) }
            }
            @for (x, label) in across {
                text x=(x) y=(HEIGHT - 6.0) text-anchor="middle" { (label) }
            }
            (marks)
        }
    }
}

/// Amounts over a run. Each is zero before its first point, and stays as it is until its next.
pub(super) fn steps(title: &str, end_s: f64, all: &[Series<Vec<(f64, f64)>>]) -> Markup {
    let most = all.iter().flat_map(|series| &series.data).map(|point| point.1).fold(0.0, f64::max);
    let (x, y) = (Axis::across([0.0, end_s], Unit::Seconds), Axis::up_to(most, Unit::Count));
    let path = |points: &[(f64, f64)]| {
        let mut corners = Vec::from_iter(
            points.iter().map(|&(time_s, value)| (x.at(time_s).round(), y.at(value))),
        );
        corners.dedup_by(|later, earlier| {
            later.0 == earlier.0 && {
                earlier.1 = later.1;
                true
            }
        });
        let start =
            corners.first().filter(|first| first.0 <= x.at(0.0)).map_or(y.at(0.0), |first| first.1);
        let legs = String::from_iter(corners.iter().map(|(x, y)| format!("H{x}V{y}")));
        format!("M{} {start}{legs}H{}", x.at(0.0), x.at(end_s))
    };
    let marks =
        html! { @for series in all { path.line stroke=(series.colour) d=(path(&series.data)) {} } };
    frame(title, x.ticks(), y, marks)
}

/// Each value in turn as a dot, and the greatest so far as a line.
pub(super) fn climb(title: &str, values: &[f64]) -> Markup {
    let (least, most) =
        values.iter().fold((0.0_f64, 1.0_f64), |(low, high), &it| (low.min(it), high.max(it)));
    let x = Axis::across([0.0, values.len().max(1) as f64], Unit::Count);
    let y = Axis::new([least, most], [HEIGHT - MARGINS[3], MARGINS[2]], Unit::Count, TICKS);
    let points = || (1..).zip(values).map(|(number, &value)| (x.at(f64::from(number)), value));
    let best = points().scan(values.first().copied().unwrap_or(least), |best, (x, value)| {
        let before = std::mem::replace(best, best.max(value));
        Some(format!("{x},{} {x},{} ", y.at(before), y.at(*best)))
    });
    let marks = html! {
        @for (x, value) in points() { circle cx=(x) cy=(y.at(value)) r="1.3" fill="#94a3b8" {} }
        polyline.line stroke=(super::palette(1)) points=(String::from_iter(best)) {}
    };
    frame(title, x.ticks(), y, marks)
}

/// The share of each series' values that fall in each bin, with the series side by side.
pub(super) fn histogram(title: &str, unit: Unit, all: &[Series<&[f64]>]) -> Markup {
    let values = || all.iter().flat_map(|series| series.data).copied();
    let (Some(least), Some(most)) = (values().reduce(f64::min), values().reduce(f64::max)) else {
        return html! { figcaption { (title) } p.note { "No run has a value." } };
    };
    let width = unit.step((most - least) / BINS);
    // A bin of one whole number has that in its middle.
    let shift = if width == 1.0 { 0.5 } else { 0.0 };
    let bin = |value: f64| ((value + shift) / width).floor();
    let (first, count) = (bin(least), (bin(most) - bin(least)) as usize + 1);
    let shares = Vec::from_iter(all.iter().map(|series| {
        let mut shares = vec![0.0; count];
        series
            .data
            .iter()
            .for_each(|&it| shares[(bin(it) - first) as usize] += 1.0 / series.data.len() as f64);
        shares
    }));
    let edge = |bins: f64| (first + bins) * width - shift;
    let x = Axis::across([edge(0.0), edge(count as f64)], unit);
    let y = Axis::up_to(shares.iter().flatten().copied().fold(0.0, f64::max).min(1.0), Unit::Share);
    let part = 0.86 / all.len() as f64;
    let marks = html! {
        @for (number, (series, shares)) in all.iter().zip(&shares).enumerate() {
            @for (bin, &share) in shares.iter().enumerate().filter(|(_, share)| **share > 0.0) {
                @let [left, right] = [0.0, 1.0].map(|side| x.at(edge(bin as f64 + 0.07 + part * (number as f64 + side))));
                rect x=(left) y=(y.at(share)) width=(right - left) height=(y.at(0.0) - y.at(share)) fill=(series.colour) {}
            }
        }
    };
    frame(title, x.ticks(), y, marks)
}

/// A share and its interval for each label, with the series side by side.
pub(super) fn intervals(
    title: &str,
    labels: &[&str],
    all: &[Series<Vec<Option<[f64; 3]>>>],
) -> Markup {
    /// No more characters of labels fit along the axis.
    const ROOM: usize = 44;
    let (x, y) =
        (Axis::across([0.0, labels.len() as f64], Unit::Count), Axis::up_to(1.0, Unit::Share));
    let marks = html! {
        @for (number, series) in all.iter().enumerate() {
            @let offset = 0.25 + 0.5 * (number as f64 + 0.5) / all.len() as f64;
            @for (index, [low, share, high]) in series.data.iter().enumerate().filter_map(|(index, it)| Some((index, (*it)?))) {
                @let at = x.at(index as f64 + offset);
                line x1=(at) x2=(at) y1=(y.at(low)) y2=(y.at(high)) stroke=(series.colour) stroke-width="2" {}
                circle cx=(at) cy=(y.at(share)) r="4" fill=(series.colour) {}
            }
        }
    };
    let stride = labels.len().div_ceil(8).max(1);
    let length = ROOM * stride / labels.len().max(1);
    let shown = labels.iter().enumerate().step_by(stride);
    frame(
        title,
        shown.map(|(index, label)| (x.at(index as f64 + 0.5), cut(label, length))),
        y,
        marks,
    )
}

/// To so many characters.
pub(super) fn cut(text: &str, length: usize) -> String {
    match text.chars().count() {
        count if count <= length => text.into(),
        _ => text.chars().take(length.saturating_sub(1)).chain(['…']).collect(),
    }
}
