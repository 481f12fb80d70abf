//! Panels with a lane for each worker, along time.

use plotters::style::RGBColor;

use super::axis::{Axis, Scale, TICKS_HEIGHT};
use super::canvas::{Anchor, Area, Canvas};
use super::style::{PAPER, RULE, Style};
use super::text::{Font, Paragraph};
use crate::summary::{Activity, Lane};
use crate::units::Unit;

const GAP: f64 = 16.0;
const LEFT: f64 = 76.0;
const RIGHT: f64 = 70.0;
const AXIS_TITLE: &str = "Time since the search began";

/// What the workers of one engine did.
#[derive(Clone, Debug)]
pub(in crate::chart) struct Timeline {
    pub(in crate::chart) style: Style,
    pub(in crate::chart) name: String,
    pub(in crate::chart) remark: String,
    pub(in crate::chart) lanes: Vec<Lane>,
    /// When the work ended.
    pub(in crate::chart) seconds: f64,
    /// Where the axis ends.
    pub(in crate::chart) axis_seconds: f64,
}

/// `None` is idle time.
pub(super) fn color(activity: Option<Activity>, style: Style) -> RGBColor {
    match activity {
        Some(Activity::Working) => style.color,
        Some(Activity::Helping) => style.tint(0.5),
        None => PAPER,
    }
}

impl Timeline {
    fn heading(&self, width: f64) -> [Paragraph; 2] {
        [
            Font::STRONG.wrap(&self.name, width - 18.0, 2),
            Font::TICK.wrap(&self.remark, width - 18.0, 2),
        ]
    }

    /// The height of all but the lanes.
    fn own_height(&self, width: f64) -> f64 {
        self.heading(width)
            .iter()
            .map(Paragraph::height)
            .sum::<f64>()
            + 5.0
            + TICKS_HEIGHT
            + GAP
    }

    fn lanes_height(&self) -> f64 {
        (26.0 * self.lanes.len() as f64).min(260.0)
    }

    fn draw(&self, canvas: &Canvas, whole: Area, stretch: f64) {
        canvas.marker(
            (
                whole.left + 6.0,
                whole.top + Font::STRONG.line_height() / 2.0,
            ),
            self.style,
        );
        let heading = self.heading(whole.width());
        let top = 5.0
            + heading.iter().fold(whole.top, |y, text| {
                canvas.paragraph(text, (whole.left + 18.0, y), Anchor::Start)
            });
        let data = Area::new(
            (whole.left + LEFT, top),
            (whole.right - RIGHT, top + stretch * self.lanes_height()),
        );
        let scale = Axis::linear("", Unit::Seconds).fit(
            [self.axis_seconds].into_iter(),
            (data.width() / 70.0) as usize,
        );
        scale.draw_level(canvas, data, whole);
        let pitch = data.height() / self.lanes.len() as f64;
        let labelled_every = (Font::SMALL.line_height() / pitch).ceil() as usize;
        for (worker, lane) in self.lanes.iter().enumerate() {
            let top = data.top + worker as f64 * pitch;
            let band = Area {
                top,
                bottom: top + 0.82 * pitch,
                ..data
            };
            self.draw_lane(canvas, lane, band, &scale);
            if worker % labelled_every == 0 {
                let middle = top + band.height() / 2.0;
                canvas.text(
                    &format!("worker {worker}"),
                    (data.left - 6.0, middle),
                    Font::SMALL,
                    Anchor::End,
                );
                let idle = Unit::Share.show(1.0 - lane.busy_seconds() / self.seconds);
                canvas.text(
                    &format!("{idle} idle"),
                    (whole.right, middle),
                    Font::SMALL,
                    Anchor::End,
                );
            }
        }
    }

    /// Stretches may be far thinner than a pixel, so each column of pixels fills up by its share.
    fn draw_lane(&self, canvas: &Canvas, lane: &Lane, band: Area, scale: &Scale) {
        let x = |seconds| scale.x(seconds, band);
        let lane_area = Area {
            right: x(self.seconds),
            ..band
        };
        canvas.fill(lane_area, PAPER);
        let columns = lane_area.width().ceil().max(1.0) as usize;
        let column_width = lane_area.width() / columns as f64;
        let levels = (band.height() / 3.0).clamp(1.0, 6.0).round();
        // All work is drawn as help first, and then the worker's own is drawn over it.
        for (drawn_as, only) in [
            (Activity::Helping, None),
            (Activity::Working, Some(Activity::Working)),
        ] {
            let shares = lane.shares(self.seconds, columns, only);
            let filled: Vec<f64> = shares
                .iter()
                .map(|share| (share * levels).round() / levels)
                .collect();
            let mut left = band.left;
            for run in filled.chunk_by(|a, b| a == b) {
                let right = left + run.len() as f64 * column_width;
                if run[0] > 0.0 {
                    let area = Area::new(
                        (left, band.bottom - run[0] * band.height()),
                        (right, band.bottom),
                    );
                    canvas.fill(area, color(Some(drawn_as), self.style));
                }
                left = right;
            }
        }
        for stretch in lane
            .stretches
            .iter()
            .filter(|stretch| x(stretch.end) - x(stretch.start) >= 3.0)
        {
            canvas.line(
                &[
                    (x(stretch.start), band.top),
                    (x(stretch.start), band.bottom),
                ],
                self.style.tint(0.35),
                0.8,
            );
        }
        if band.height() >= 8.0 {
            canvas.outline(lane_area, RULE);
        }
    }
}

/// The heights of all but the lanes, and of the lanes as they prefer to be.
fn parts(timelines: &[Timeline], width: f64) -> (f64, f64) {
    let own: f64 = timelines
        .iter()
        .map(|timeline| timeline.own_height(width))
        .sum();
    (
        own - GAP + 3.0 + Font::LABEL.line_height(),
        timelines.iter().map(Timeline::lanes_height).sum(),
    )
}

/// The least and the preferred height.
pub(super) fn heights(timelines: &[Timeline], width: f64) -> (f64, f64) {
    let (own, lanes) = parts(timelines, width);
    (own + 0.6 * lanes, own + lanes)
}

pub(super) fn draw(timelines: &[Timeline], canvas: &Canvas, mut area: Area) {
    let (own, lanes) = parts(timelines, area.width());
    let stretch = (area.height() - own) / lanes;
    for timeline in timelines {
        timeline.draw(canvas, area, stretch);
        area.top += timeline.own_height(area.width()) + stretch * timeline.lanes_height();
    }
    let middle = (
        area.left + area.width() / 2.0,
        area.bottom - Font::LABEL.line_height() / 2.0,
    );
    canvas.text(AXIS_TITLE, middle, Font::LABEL, Anchor::Middle);
}
