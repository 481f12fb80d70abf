//! Reads `[[target]]` tables.

use anyhow::Result;
use searchbench_engines::unknown_word;
use toml::{Spanned, Value};

use super::benchmark::Scope;
use super::file::{Key, TargetTable};
use super::{instances, values};
use crate::record::{BenchmarkInfo, InstanceInfo, Limit, Target};
use crate::registry::AnyProblem;

/// A target for each limit and instance that the table names.
///
/// A word that means nothing is a mistake in the suite. A target that makes sense but matches no
/// case is kept, for a check to fail.
pub(super) fn read(
    table: &Spanned<TargetTable>,
    benchmarks: &[BenchmarkInfo],
    scope: &Scope,
) -> Result<Vec<Target>> {
    let (source, span, table) = (scope.source, table.span(), table.get_ref());
    let benchmark = source.read(&table.benchmark, |name| {
        let found = benchmarks.iter().find(|it| it.name == name.trim());
        found.ok_or_else(|| {
            let names: Vec<&str> = benchmarks.iter().map(|it| it.name.as_str()).collect();
            let unknown = unknown_word("benchmark", name, &names);
            format!("the target matches no case: {unknown}")
        })
    })?;
    let problem = scope.registry.problem(&benchmark.problem)?;
    let engine_name = |key: &Key<String>| {
        source.read_key(key, |choice| {
            let engine = scope.engine(choice, problem).map(|engine| engine.name);
            engine.map_err(|unknown| format!("the target matches no case: {unknown}"))
        })
    };
    let limits = limits(table, engine_name(&table.faster_than)?, scope)?;
    if limits.is_empty() {
        let cause = "the target has no limit; give max_time, max_memory, nodes or faster_than";
        return Err(source.error(span, cause));
    }
    let engine = engine_name(&table.engine)?;
    let requires = source.read_key(&table.requires, |name| match name.as_str() {
        "avx2" => Ok(name.clone()),
        _ => Err(unknown_word("instruction set", name, &["avx2"])),
    })?;
    let labels = match &table.instance {
        Some(entry) => labels(entry.get_ref(), benchmark, problem, scope),
        None => vec![None],
    };
    let target = |instance: &Option<String>, limit: &Limit| Target {
        benchmark: benchmark.name.clone(),
        engine: engine.clone(),
        instance: instance.clone(),
        threads: table.threads,
        limit: limit.clone(),
        requires: requires.clone(),
    };
    let for_label = |label| limits.iter().map(move |limit| target(label, limit));
    Ok(labels.iter().flat_map(for_label).collect())
}

fn limits(table: &TargetTable, rival: Option<String>, scope: &Scope) -> Result<Vec<Limit>> {
    let source = scope.source;
    let time = source.read_key(&table.max_time, values::time)?;
    let memory = source.read_key(&table.max_memory, values::memory)?;
    let by = source.read_key(&table.by, |&by| match rival {
        None => Err("`by` needs `faster_than`, the engine to beat"),
        Some(_) if by > 0.0 && by.is_finite() => Ok(by),
        Some(_) => Err("`by` must be a positive factor, such as 5.0"),
    })?;
    let by = by.unwrap_or(1.0);
    let limits = [
        time.map(|time| Limit::MaxSeconds(time.as_secs_f64())),
        memory.map(Limit::MaxBytes),
        table.nodes.map(Limit::Nodes),
        rival.map(|engine| Limit::FasterThan { engine, by }),
    ];
    Ok(limits.into_iter().flatten().collect())
}

/// The instances that `entry` means: the one with that label, those that it would expand to, or
/// those of that size. If there are none, a label that matches nothing.
fn labels(
    entry: &Value,
    benchmark: &BenchmarkInfo,
    problem: &dyn AnyProblem,
    scope: &Scope,
) -> Vec<Option<String>> {
    let select = |wanted: &dyn Fn(&InstanceInfo) -> bool| {
        let matching = benchmark.instances.iter().filter(|it| wanted(it));
        let labels: Vec<_> = matching.map(|it| Some(it.label.clone())).collect();
        Some(labels).filter(|labels| !labels.is_empty())
    };
    let text = values::plain(entry);
    select(&|instance| instance.label == text)
        .or_else(|| {
            let meant = instances::expand(entry, problem, scope.source).ok()?;
            select(&|instance| meant.iter().any(|it| it.value == instance.value))
        })
        .or_else(|| {
            let size = u64::try_from(entry.as_integer()?).ok();
            select(&|instance| size.is_some() && instance.size == size)
        })
        .unwrap_or_else(|| vec![Some(text.clone())])
}
