//! Records what the workers of a suite's parallel cases do, in a pass after the timed ones.

use anyhow::Result;
use searchbench_results::record::TraceRow;

use super::{Executor, plan};
use crate::suite::Suite;

/// Traces the cases that ask for it. `warn` hears of each one that leaves no rows.
pub fn trace(
    suite: &Suite,
    executor: &dyn Executor,
    warn: &mut dyn FnMut(String),
) -> Result<Vec<TraceRow>> {
    let mut rows = Vec::new();
    for case in plan::traced_cases(&suite.cases()) {
        match executor.trace(&case)? {
            Ok(spans) if spans.is_empty() => warn(format!("{case} records no spans to trace")),
            Ok(spans) => rows.extend(spans),
            Err(cause) => warn(format!("{case} was not traced: {cause}")),
        }
    }
    Ok(rows)
}
