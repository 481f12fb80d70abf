//! Progress bars. They go to standard error, and only if that is a terminal.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use searchbench_engines::Progress;

/// Work that ends sooner than this shows no bar.
pub(super) const REDRAW: Duration = Duration::from_millis(250);

/// A bar of `steps` steps that clears itself when dropped.
pub(super) fn bar(steps: u64) -> ProgressBar {
    let bar = ProgressBar::new(steps).with_style(style(steps));
    bar.with_finish(ProgressFinish::AndClear)
}

/// Runs `work`, and shows what an engine writes to `progress` meanwhile.
pub(super) fn watch<R>(progress: &Progress, work: impl FnOnce() -> R) -> R {
    if !io::stderr().is_terminal() {
        return work();
    }
    thread::scope(|scope| {
        let (_working, finished) = mpsc::channel::<()>();
        scope.spawn(move || {
            let bar = bar(0);
            while finished.recv_timeout(REDRAW) == Err(RecvTimeoutError::Timeout) {
                redraw(&bar, progress);
            }
        });
        work()
    })
}

fn redraw(bar: &ProgressBar, progress: &Progress) {
    let (done, total) = progress.steps();
    let is_new_work = bar.length() != Some(total);
    bar.set_style(style(total));
    bar.set_length(total);
    bar.set_position(done);
    if is_new_work {
        // Steps that were done before, as in a resumed count, say nothing about the pace.
        bar.reset_eta();
    }
    bar.set_message(progress.status());
}

fn style(steps: u64) -> ProgressStyle {
    let template = match steps {
        0 => "{spinner} {elapsed} {wide_msg}",
        _ => "{bar:30} {percent:>3}% {elapsed}, {eta} left  {wide_msg}",
    };
    ProgressStyle::with_template(template).expect("both templates are valid")
}
