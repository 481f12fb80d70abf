//! The progress bar of one search.

use std::time::Instant;

use indicatif::ProgressBar;
use searchbench_runner::protocol::dialogue::Progress;

use super::unproven::standing;
use crate::progress::{REDRAW, bar, style};

/// A function that shows the progress of a search which starts now.
pub(super) fn display() -> impl FnMut(&Progress) {
    let (mut shown, mut due) = (None, Instant::now() + REDRAW);
    move |progress| {
        if Instant::now() >= due {
            due = Instant::now() + REDRAW;
            redraw(shown.get_or_insert_with(|| bar(0)), progress);
        }
    }
}

fn redraw(bar: &ProgressBar, progress: &Progress) {
    let (done, total) = progress.steps;
    let is_new_work = bar.length() != Some(total);
    bar.set_style(style(total));
    bar.set_length(total);
    bar.set_position(done);
    if is_new_work {
        // Steps that were done before, as in a resumed count, say nothing about the pace.
        bar.reset_eta();
    }
    let standing = standing(progress.latest.best, progress.latest.bound);
    bar.set_message(standing.unwrap_or_else(|| progress.status.clone()));
}
