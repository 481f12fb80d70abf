//! Progress bars. They go to standard error, and only if that is a terminal.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use searchbench_runner::protocol::dialogue::Progress;

use super::single::standing;

/// Work that ends sooner than this shows no bar.
pub(super) const REDRAW: Duration = Duration::from_millis(250);

/// A bar of `steps` steps that clears itself when dropped.
pub(super) fn bar(steps: u64) -> ProgressBar {
    let bar = ProgressBar::new(steps).with_style(style(steps));
    bar.with_finish(ProgressFinish::AndClear)
}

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

fn style(steps: u64) -> ProgressStyle {
    let template = match steps {
        0 => "{spinner} {elapsed} {wide_msg}",
        _ => "{bar:30} {percent:>3}% {elapsed}, {eta} left  {wide_msg}",
    };
    ProgressStyle::with_template(template).expect("both templates are valid")
}
