//! The columns of `samples.csv`, `ceiling.csv` and `trace.csv`.

use std::path::Path;

use anyhow::Result;

use super::number::BadNumber;
use super::sheet::{self, Columns, Row};
use crate::record::{Ceiling, Checked, Sample, Status, Timing, TraceRow};

/// The most threads that a row may name.
const MOST_THREADS: usize = 65_536;

const SAMPLE_COLUMNS: Columns = Columns {
    required: &[
        "benchmark",
        "instance",
        "engine",
        "threads",
        "round",
        "status",
        "seconds",
    ],
    optional: &[
        "problem",
        "answer",
        "nodes",
        "iterations",
        "cpu_seconds",
        "setup_seconds",
        "peak_rss_bytes",
        "peak_heap_bytes",
        "timing",
        "checked",
        "error",
        "answer_error",
        "counters",
    ],
};

/// Hands each row of a `samples.csv` to `each`, whose error gets the row's line.
pub(crate) fn samples(path: &Path, mut each: impl FnMut(Sample) -> Result<()>) -> Result<()> {
    sheet::read(path, &SAMPLE_COLUMNS, |row| each(sample(row)?))
}

fn sample(row: &Row) -> Result<Sample> {
    use Status::{Crashed, Ok, Skipped, Timeout, Wrong};
    let status = row.required("status", |row, column| {
        row.keyword(
            column,
            &[Ok, Wrong, Timeout, Crashed, Skipped],
            Status::as_str,
        )
    })?;
    let checks = [Checked::Known, Checked::Agreed, Checked::None];
    anyhow::Ok(Sample {
        benchmark: row.required("benchmark", Row::name)?,
        problem: row.text("problem"),
        instance: row.required("instance", Row::name)?,
        engine: row.required("engine", Row::name)?,
        threads: threads(row)?,
        round: row.required("round", Row::whole)?,
        status,
        answer: row.whole("answer")?,
        nodes: row.whole("nodes")?,
        iterations: row.whole("iterations")?,
        seconds: match status {
            Ok => Some(duration(row, "seconds")?),
            _ => row.seconds("seconds")?,
        },
        cpu_seconds: row.seconds("cpu_seconds")?,
        setup_seconds: row.seconds("setup_seconds")?,
        peak_rss_bytes: row.whole("peak_rss_bytes")?,
        peak_heap_bytes: row.whole("peak_heap_bytes")?,
        timing: row.keyword("timing", &[Timing::Own, Timing::Process], Timing::as_str)?,
        checked: row
            .keyword("checked", &checks, Checked::as_str)?
            .unwrap_or_default(),
        error: row.text("error"),
        answer_error: row.whole("answer_error")?,
        counters: row.text("counters"),
    })
}

/// Reads a `ceiling.csv`.
pub(crate) fn ceilings(path: &Path) -> Result<Vec<Ceiling>> {
    let columns = Columns {
        required: &[
            "benchmark",
            "instance",
            "engine",
            "threads",
            "round",
            "alone_seconds",
            "together_seconds",
        ],
        optional: &[],
    };
    let mut ceilings = Vec::new();
    sheet::read(path, &columns, |row| {
        ceilings.push(Ceiling {
            benchmark: row.text("benchmark"),
            instance: row.text("instance"),
            engine: row.text("engine"),
            threads: threads(row)?,
            round: row.required("round", Row::whole)?,
            alone_seconds: duration(row, "alone_seconds")?,
            together_seconds: duration(row, "together_seconds")?,
        });
        Ok(())
    })?;
    Ok(ceilings)
}

/// Hands each row of a `trace.csv` to `each`.
pub(crate) fn trace(path: &Path, mut each: impl FnMut(TraceRow)) -> Result<()> {
    let columns = Columns {
        required: &[
            "benchmark",
            "instance",
            "engine",
            "threads",
            "worker",
            "activity",
            "start_seconds",
            "end_seconds",
        ],
        optional: &["task"],
    };
    sheet::read(path, &columns, |row| {
        let span = TraceRow {
            benchmark: row.text("benchmark"),
            instance: row.text("instance"),
            engine: row.text("engine"),
            threads: threads(row)?,
            worker: row.required("worker", Row::whole)?,
            activity: row.text("activity"),
            task: row.whole("task")?,
            start_seconds: row.required("start_seconds", Row::seconds)?,
            end_seconds: row.required("end_seconds", Row::seconds)?,
        };
        if span.worker >= span.threads {
            return Err(row.fault("worker", "is not below the number of threads"));
        }
        if span.end_seconds < span.start_seconds {
            return Err(row.fault("end_seconds", "is before start_seconds"));
        }
        each(span);
        Ok(())
    })
}

fn threads(row: &Row) -> Result<usize> {
    match row.required("threads", Row::whole)? {
        threads @ 1..=MOST_THREADS => Ok(threads),
        _ => Err(row.fault(
            "threads",
            format_args!("is not between 1 and {MOST_THREADS}"),
        )),
    }
}

/// The time of finished work, which is 0 only if it was rounded.
fn duration(row: &Row, column: &str) -> Result<f64> {
    match row.required(column, Row::seconds)? {
        0.0 => Err(row.fault(column, BadNumber::LostDigits)),
        seconds => Ok(seconds),
    }
}
