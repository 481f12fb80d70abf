//! The instructions that each case ran.

use super::cells::figure;
use crate::record::Timing;
use crate::report::document::Align::{Left, Right};
use crate::report::document::Table;
use crate::summary::Benchmark;
use crate::units::{Unit, grouped};

/// `None` unless they were counted.
pub(in crate::report) fn instructions(benchmark: &Benchmark) -> Option<Table> {
    let columns = [
        ("Instance", Left),
        ("Engine", Left),
        ("Instructions", Right),
        ("Per node", Right),
        ("Notes", Left),
    ];
    let rows = benchmark.cases.iter().filter_map(|case| {
        let count = case.instructions?;
        let per_node = case.node_estimate().map(|nodes| count as f64 / nodes.value);
        let is_whole = case.counting == Some(Timing::Process);
        Some([
            case.instance.to_string(),
            case.engine.to_string(),
            grouped(count),
            figure(Unit::Count, per_node),
            if is_whole { "whole process" } else { "" }.to_owned(),
        ])
    });
    let caption = format!("{}: instructions", benchmark.info.name);
    Some(Table::new("instructions", caption, columns, rows)).filter(|table| !table.rows.is_empty())
}
