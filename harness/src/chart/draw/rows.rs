//! Panels with a row for each engine: its name, a bar or points along one axis, and its figures.

use super::axis::{Axis, Scale, TICKS_HEIGHT};
use super::canvas::{Anchor, Area, Canvas};
use super::style::{Dash, INK, MUTED, PAPER, Style, part_color};
use super::text::{Font, Paragraph, largest};
use crate::stats::Estimate;
use crate::summary::{Cause, Losses};

const GAP: f64 = 20.0;
const MARKER_COLUMN: f64 = 18.0;
/// The least and the preferred space between the texts of two rows.
const SPACING: (f64, f64) = (3.0, 9.0);

/// What a row shows along the axis.
#[derive(Clone, Debug)]
pub(in crate::chart) enum Mark {
    /// From the panel's reference, or from 0.
    Bar(Estimate),
    Point(Estimate),
    /// A point level with each of the row's figures, or none.
    Stack(Vec<Option<Estimate>>),
    Dots(Vec<f64>),
    /// A bar of useful work, and after it one for each loss.
    Parts(Losses),
    /// Why there is nothing to draw.
    Missing(String),
}

impl Mark {
    fn values(&self) -> Vec<f64> {
        let bounds = |estimate: &Estimate| [estimate.low(), estimate.high()];
        match self {
            Self::Bar(estimate) | Self::Point(estimate) => bounds(estimate).into(),
            Self::Stack(estimates) => estimates.iter().flatten().flat_map(bounds).collect(),
            Self::Dots(values) => values.clone(),
            Self::Parts(losses) => vec![parts(losses).map(|(_, share)| share).sum()],
            Self::Missing(_) => Vec::new(),
        }
    }
}

/// The shares that have a length. A loss that was a gain has none.
fn parts(losses: &Losses) -> impl Iterator<Item = (Option<Cause>, f64)> {
    let lost = losses.by_cause().map(|(cause, share)| (Some(cause), share));
    let all = [(None, losses.useful)].into_iter().chain(lost);
    all.filter(|&(_, share)| share > 0.0)
}

#[derive(Clone, Debug)]
pub(in crate::chart) struct Row {
    pub(in crate::chart) style: Style,
    pub(in crate::chart) label: String,
    /// Small print below the label.
    pub(in crate::chart) detail: String,
    pub(in crate::chart) mark: Mark,
    /// A line each, on the right.
    pub(in crate::chart) figures: Vec<String>,
    /// Small print below the figures.
    pub(in crate::chart) remark: String,
}

#[derive(Clone, Debug)]
pub(in crate::chart) struct Rows {
    axis: Axis,
    rows: Vec<Row>,
    /// A solid line, where bars start.
    pub(in crate::chart) reference: Option<f64>,
    /// Dashed lines.
    pub(in crate::chart) limits: Vec<f64>,
    is_compact: bool,
}

impl Rows {
    pub(in crate::chart) fn new(axis: Axis, rows: Vec<Row>) -> Self {
        Self {
            axis,
            rows,
            reference: None,
            limits: Vec::new(),
            is_compact: false,
        }
    }

    /// Gives the data the room of the figures. A value stands beside its mark, and leaves its interval
    /// to the whisker. Only a stack keeps its column, which names its points.
    pub(super) fn make_compact(&mut self) {
        self.is_compact = true;
        for row in &mut self.rows {
            row.remark.clear();
            if !matches!(row.mark, Mark::Stack(_)) {
                row.figures.clear();
            }
        }
    }

    /// Every value that the axis must hold.
    fn extent(&self) -> impl Iterator<Item = f64> {
        let marks = self.rows.iter().flat_map(|row| row.mark.values());
        let lines = self.limits.iter().copied().chain(self.reference);
        marks.chain(lines).chain(self.axis.anchors())
    }
}

/// The three columns' widths, which all panels of a chart share.
#[derive(Clone, Copy)]
struct Columns {
    labels: f64,
    data: f64,
    figures: f64,
}

impl Columns {
    fn new(panels: &[Rows], width: f64) -> Self {
        let most = Self {
            labels: 0.28 * width,
            data: width,
            figures: 0.33 * width,
        };
        let texts: Vec<Texts> = panels
            .iter()
            .flat_map(|panel| &panel.rows)
            .map(|row| Texts::new(row, most))
            .collect();
        let labels = largest(
            texts
                .iter()
                .flat_map(|texts| &texts.left)
                .map(Paragraph::width),
        );
        let figures = largest(
            texts
                .iter()
                .flat_map(|texts| &texts.right)
                .map(Paragraph::width),
        );
        Self {
            labels,
            data: width
                - MARKER_COLUMN
                - labels
                - figures
                - if figures > 0.0 { 28.0 } else { 14.0 },
            figures,
        }
    }
}

/// A row's text, wrapped.
struct Texts {
    left: Vec<Paragraph>,
    middle: Vec<Paragraph>,
    right: Vec<Paragraph>,
}

impl Texts {
    fn new(row: &Row, columns: Columns) -> Self {
        let figures = row
            .figures
            .iter()
            .map(|figure| Font::LABEL.wrap(figure, columns.figures, 2));
        Self {
            left: vec![
                Font::LABEL.wrap(&row.label, columns.labels, 4),
                Font::SMALL.wrap(&row.detail, columns.labels, 4),
            ],
            middle: match &row.mark {
                Mark::Missing(why) => {
                    vec![Font::FAILURE.wrap(&format!("✕ {why}"), columns.data - 8.0, 3)]
                }
                _ => Vec::new(),
            },
            right: figures
                .chain([Font::SMALL.wrap(&row.remark, columns.figures, 3)])
                .collect(),
        }
    }

    fn height(&self) -> f64 {
        largest([&self.left, &self.middle, &self.right].map(|column| stacked(column))).max(20.0)
    }
}

fn stacked(paragraphs: &[Paragraph]) -> f64 {
    paragraphs.iter().map(Paragraph::height).sum()
}

/// A panel laid out for a width.
struct Panel<'a> {
    content: &'a Rows,
    texts: Vec<Texts>,
    /// Rows are as high as the highest, unless that one is unusually so.
    usual_height: f64,
    title: Paragraph,
}

impl<'a> Panel<'a> {
    fn new(content: &'a Rows, columns: Columns) -> Self {
        let texts: Vec<Texts> = content
            .rows
            .iter()
            .map(|row| Texts::new(row, columns))
            .collect();
        let usual_height = largest(texts.iter().map(Texts::height)).min(if content.is_compact {
            0.0
        } else {
            33.0
        });
        let title_width = columns.labels + columns.data + columns.figures;
        Self {
            content,
            texts,
            usual_height,
            title: Font::LABEL.wrap(&content.axis.title, title_width, 4),
        }
    }

    fn row_height(&self, texts: &Texts, spacing: f64) -> f64 {
        texts.height().max(self.usual_height) + spacing
    }

    fn data_height(&self, spacing: f64) -> f64 {
        self.texts
            .iter()
            .map(|texts| self.row_height(texts, spacing))
            .sum()
    }

    fn height(&self, spacing: f64) -> f64 {
        self.data_height(spacing) + TICKS_HEIGHT + 3.0 + self.title.height()
    }

    fn draw(&self, all: &[Rows], canvas: &Canvas, whole: Area, columns: Columns, spacing: f64) {
        let Rows {
            axis,
            rows,
            reference,
            limits,
            is_compact,
        } = self.content;
        let left = whole.left + MARKER_COLUMN + columns.labels + 14.0;
        let data = Area::new(
            (left, whole.top),
            (left + columns.data, whole.top + self.data_height(spacing)),
        );
        let alike = all.iter().filter(|other| other.axis.is_like(axis));
        let scale = axis.fit(alike.flat_map(Rows::extent), (data.width() / 70.0) as usize);
        scale.draw_level(canvas, data, whole);
        // A title that is wider than the axis reaches under the labels.
        let half = self.title.width() / 2.0;
        let middle = (left + columns.data / 2.0).min(whole.right - half);
        canvas.paragraph(
            &self.title,
            (
                middle.max(whole.left + half),
                data.bottom + TICKS_HEIGHT + 3.0,
            ),
            Anchor::Middle,
        );
        let upright = |value, dash| {
            let x = scale.x(value, data);
            canvas.dashed(&[(x, data.top), (x, data.bottom)], MUTED, 1.2, dash);
        };
        reference
            .iter()
            .for_each(|&value| upright(value, Dash::Solid));
        let mut band = Area {
            bottom: data.top,
            ..data
        };
        for (row, texts) in rows.iter().zip(&self.texts) {
            (band.top, band.bottom) = (band.bottom, band.bottom + self.row_height(texts, spacing));
            draw_texts(canvas, row.style, texts, band, whole.left);
            draw_mark(canvas, row, texts, band, &scale, reference.unwrap_or(0.0));
            if let (true, Mark::Bar(value) | Mark::Point(value)) = (is_compact, &row.mark) {
                let start = reference.filter(|_| matches!(row.mark, Mark::Bar(_)));
                let right = start.map_or(value.high(), |start| start.max(value.high()));
                let ends = [value.low(), value.high(), right].map(|end| scale.x(end, band));
                let line = reference.map(|it| scale.x(it, band));
                draw_value(canvas, &axis.unit.show(value.value), ends, line, band);
            }
        }
        limits
            .iter()
            .for_each(|&value| upright(value, Dash::Dashed));
    }
}

fn draw_texts(canvas: &Canvas, style: Style, texts: &Texts, band: Area, left: f64) {
    let top = |column: &[Paragraph]| band.top + (band.height() - stacked(column)) / 2.0;
    canvas.marker(
        (
            left + 6.0,
            top(&texts.left) + Font::LABEL.line_height() / 2.0,
        ),
        style,
    );
    for why in &texts.middle {
        let corner = (band.left + 2.0, top(&texts.middle));
        canvas.fill(
            Area::new(
                corner,
                (corner.0 + why.width() + 6.0, corner.1 + why.height()),
            ),
            PAPER,
        );
    }
    let columns = [
        (&texts.left, left + MARKER_COLUMN),
        (&texts.middle, band.left + 4.0),
        (&texts.right, band.right + 14.0),
    ];
    for (column, x) in columns {
        column.iter().fold(top(column), |y, paragraph| {
            canvas.paragraph(paragraph, (x, y), Anchor::Start)
        });
    }
}

/// In the first place with room: after all of the mark, before its whisker, or after its whisker.
/// It steps aside for the reference `line`. If the whisker fills the row, the value stands above it.
fn draw_value(
    canvas: &Canvas,
    text: &str,
    [low, high, right]: [f64; 3],
    line: Option<f64>,
    band: Area,
) {
    const CLEARANCE: f64 = 7.0;
    let font = Font {
        color: INK,
        ..Font::SMALL
    };
    let (width, middle) = (font.width(text), band.top + band.height() / 2.0);
    let crossed = line.filter(|line| (low - CLEARANCE - width..low).contains(line));
    let before = crossed.unwrap_or(low) - CLEARANCE - width;
    let mut starts = [right + CLEARANCE, before, high + CLEARANCE].into_iter();
    let place = match starts.find(|x| (band.left..=band.right - width).contains(x)) {
        Some(x) => (x, middle),
        None => (low + CLEARANCE, middle - CLEARANCE),
    };
    canvas.text(text, place, font, Anchor::Start);
}

fn draw_mark(canvas: &Canvas, row: &Row, texts: &Texts, band: Area, scale: &Scale, origin: f64) {
    let (x, middle) = (|value| scale.x(value, band), band.top + band.height() / 2.0);
    let whisker = |estimate: Estimate, y, color| {
        if estimate.low() < estimate.high() {
            canvas.whisker((x(estimate.low()), y), (x(estimate.high()), y), color);
        }
    };
    let point = |estimate: Estimate, y| {
        whisker(estimate, y, row.style.color);
        canvas.marker((x(estimate.value), y), row.style);
    };
    match &row.mark {
        Mark::Bar(estimate) => {
            let (from, to) = (x(origin), x(estimate.value));
            let half = (0.3 * band.height()).min(10.0);
            let bar = Area::new(
                (from.min(to), middle - half),
                (from.max(to).max(from.min(to) + 1.5), middle + half),
            );
            // Tinted, so that the whisker shows on the darkest colours too, and so does a value
            // that has no column of its own.
            let strength = if row.figures.is_empty() { 0.3 } else { 0.6 };
            canvas.fill(bar, row.style.tint(strength));
            canvas.outline(bar, row.style.color);
            whisker(*estimate, middle, INK);
        }
        Mark::Point(estimate) => point(*estimate, middle),
        Mark::Stack(estimates) => {
            let mut top = middle - stacked(&texts.right) / 2.0;
            for (estimate, figure) in estimates.iter().zip(&texts.right) {
                if let Some(estimate) = *estimate {
                    let y = top + figure.height() / 2.0;
                    canvas.line(
                        &[(x(estimate.high()), y), (band.right + 8.0, y)],
                        row.style.tint(0.3),
                        1.0,
                    );
                    point(estimate, y);
                }
                top += figure.height();
            }
        }
        Mark::Dots(values) => {
            for (index, &value) in values.iter().enumerate() {
                // Steps of the golden ratio scatter evenly, and the same way every time.
                let scatter = (0.5 + index as f64 * 0.618_034).fract() - 0.5;
                canvas.dot(
                    (x(value), middle + 0.5 * band.height() * scatter),
                    row.style.color,
                );
            }
        }
        Mark::Parts(losses) => {
            let (half, mut start) = ((0.3 * band.height()).min(10.0), 0.0);
            for (part, share) in parts(losses) {
                let bar = Area::new((x(start), middle - half), (x(start + share), middle + half));
                canvas.fill(bar, part_color(part));
                canvas.outline(bar, MUTED);
                start += share;
            }
        }
        Mark::Missing(_) => {}
    }
}

fn lay_out(panels: &[Rows], width: f64) -> (Columns, Vec<Panel<'_>>) {
    let columns = Columns::new(panels, width);
    (
        columns,
        panels
            .iter()
            .map(|panel| Panel::new(panel, columns))
            .collect(),
    )
}

fn total_height(panels: &[Panel], spacing: f64) -> f64 {
    panels
        .iter()
        .map(|panel| panel.height(spacing) + GAP)
        .sum::<f64>()
        - GAP
}

/// The least and the preferred height.
pub(super) fn heights(panels: &[Rows], width: f64) -> (f64, f64) {
    let (_, panels) = lay_out(panels, width);
    (
        total_height(&panels, SPACING.0),
        total_height(&panels, SPACING.1),
    )
}

pub(super) fn draw(all: &[Rows], canvas: &Canvas, mut area: Area) {
    let (columns, panels) = lay_out(all, area.width());
    let rows: usize = panels.iter().map(|panel| panel.texts.len()).sum();
    let spacing = (area.height() - total_height(&panels, 0.0)) / rows as f64;
    for panel in panels {
        panel.draw(all, canvas, area, columns, spacing);
        area.top += panel.height(spacing) + GAP;
    }
}
