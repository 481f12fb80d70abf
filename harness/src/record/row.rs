//! How rows are spelled in CSV: a line each, numbers without exponents, no cell a formula.

use std::io;

use serde::de::DeserializeOwned;

use super::{Ceiling, Sample, TraceRow};
use crate::escape;

/// A row of one of a results folder's tables.
pub(super) trait Row: DeserializeOwned {
    /// The column names, with commas.
    const HEADER: &'static str;

    fn cells(&self) -> Vec<String>;
}

/// The lines for `rows`.
pub(super) fn lines<R: Row>(rows: &[R]) -> io::Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        writer.write_record(row.cells())?;
    }
    writer.into_inner().map_err(csv::IntoInnerError::into_error)
}

/// The header and the lines for `rows`.
pub(super) fn table<R: Row>(rows: &[R]) -> io::Result<Vec<u8>> {
    Ok([R::HEADER.as_bytes(), b"\n", &lines(rows)?].concat())
}

/// Reads back what [`table`] wrote, and nothing else.
pub(super) fn parse<R: Row>(table: &[u8]) -> csv::Result<Vec<R>> {
    let mut reader = csv::Reader::from_reader(table);
    let header = reader.headers()?.clone();
    let row = |cells: csv::StringRecord| {
        let cells: csv::StringRecord = cells.iter().map(escape::from_csv_cell).collect();
        cells.deserialize(Some(&header))
    };
    reader.records().map(|cells| row(cells?)).collect()
}

fn optional(value: Option<impl ToString>) -> String {
    value.map_or_else(String::new, |value| value.to_string())
}

/// To the picosecond, which keeps the 15 digits of a spreadsheet enough for a quarter of an hour.
fn seconds(value: impl Into<Option<f64>>) -> String {
    optional(value.into().map(|value| (value * 1e12).round() / 1e12))
}

impl Row for Sample {
    const HEADER: &'static str = "benchmark,problem,instance,engine,threads,round,status,answer,\
        nodes,iterations,seconds,cpu_seconds,setup_seconds,peak_rss_bytes,peak_heap_bytes,timing,\
        checked,error,answer_error,counters";

    fn cells(&self) -> Vec<String> {
        vec![
            escape::csv_cell(&self.benchmark),
            escape::csv_cell(&self.problem),
            escape::csv_cell(&self.instance),
            escape::csv_cell(&self.engine),
            self.threads.to_string(),
            self.round.to_string(),
            self.status.to_string(),
            optional(self.answer),
            optional(self.nodes),
            optional(self.iterations),
            seconds(self.seconds),
            seconds(self.cpu_seconds),
            seconds(self.setup_seconds),
            optional(self.peak_rss_bytes),
            optional(self.peak_heap_bytes),
            optional(self.timing),
            self.checked.to_string(),
            escape::csv_cell(&self.error),
            optional(self.answer_error),
            escape::csv_cell(&self.counters),
        ]
    }
}

impl Row for Ceiling {
    const HEADER: &'static str =
        "benchmark,instance,engine,threads,round,alone_seconds,together_seconds";

    fn cells(&self) -> Vec<String> {
        vec![
            escape::csv_cell(&self.benchmark),
            escape::csv_cell(&self.instance),
            escape::csv_cell(&self.engine),
            self.threads.to_string(),
            self.round.to_string(),
            seconds(self.alone_seconds),
            seconds(self.together_seconds),
        ]
    }
}

impl Row for TraceRow {
    const HEADER: &'static str =
        "benchmark,instance,engine,threads,worker,activity,task,start_seconds,end_seconds";

    fn cells(&self) -> Vec<String> {
        vec![
            escape::csv_cell(&self.benchmark),
            escape::csv_cell(&self.instance),
            escape::csv_cell(&self.engine),
            self.threads.to_string(),
            self.worker.to_string(),
            escape::csv_cell(&self.activity),
            optional(self.task),
            seconds(self.start_seconds),
            seconds(self.end_seconds),
        ]
    }
}
