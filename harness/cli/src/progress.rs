//! Progress bars. They go to standard error, and only if that is a terminal.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Work that ends sooner than this shows no bar.
pub(super) const REDRAW: Duration = Duration::from_millis(250);

/// A bar of `steps` steps that clears itself when dropped.
pub(super) fn bar(steps: u64) -> ProgressBar {
    let bar = ProgressBar::new(steps).with_style(style(steps));
    bar.with_finish(ProgressFinish::AndClear)
}

pub(super) fn style(steps: u64) -> ProgressStyle {
    let template = match steps {
        0 => "{spinner} {elapsed} {wide_msg}",
        _ => "{bar:30} {percent:>3}% {elapsed}, {eta} left  {wide_msg}",
    };
    ProgressStyle::with_template(template).expect("both templates are valid")
}
