//! The words of the rows, wrapped into columns on either side of the data.

use super::{Mark, Row, Rows};
use crate::chart::draw::canvas::{Anchor, Area, Canvas};
use crate::chart::draw::style::{PAPER, Style};
use crate::chart::draw::text::{Font, Paragraph, largest};

pub(super) const MARKER_COLUMN: f64 = 18.0;

/// The three columns' widths, which all panels of a chart share.
#[derive(Clone, Copy)]
pub(super) struct Columns {
    pub(super) labels: f64,
    pub(super) data: f64,
    pub(super) figures: f64,
}

impl Columns {
    pub(super) fn new(panels: &[Rows], width: f64) -> Self {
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
pub(super) struct Texts {
    left: Vec<Paragraph>,
    middle: Vec<Paragraph>,
    pub(super) right: Vec<Paragraph>,
}

impl Texts {
    pub(super) fn new(row: &Row, columns: Columns) -> Self {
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

    pub(super) fn height(&self) -> f64 {
        largest([&self.left, &self.middle, &self.right].map(|column| stacked(column))).max(20.0)
    }
}

pub(super) fn stacked(paragraphs: &[Paragraph]) -> f64 {
    paragraphs.iter().map(Paragraph::height).sum()
}

pub(super) fn draw_texts(canvas: &Canvas, style: Style, texts: &Texts, band: Area, left: f64) {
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
