//! The second gate: node counts and simulated spans against stored ones. They are exact, so they
//! tell a refactoring from a change of behaviour on any machine.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::judgement::{
    Figure, Gate, Judgement, Verdict, failure_figure, never_vacuous, simulated_name,
};
use super::targets::steady_nodes;
use crate::record::{Simulated, Status};
use crate::summary::Summary;
use crate::units::grouped;

const FORMAT_VERSION: u32 = 1;

/// The node count of each deterministic case, by its name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Baseline {
    format_version: u32,
    nodes: BTreeMap<String, u64>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    simulated: BTreeMap<String, Schedule>,
}

/// What a simulated case came to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Schedule {
    span: u64,
    nodes: u64,
}

/// The name of each case of a run, with its figure or the reason why it has none.
type Found<T> = Vec<(String, Result<T, Figure>)>;

impl Default for Baseline {
    fn default() -> Self {
        Self {
            format_version: FORMAT_VERSION,
            nodes: BTreeMap::new(),
            simulated: BTreeMap::new(),
        }
    }
}

impl Baseline {
    pub fn parse(json: &str) -> Result<Self> {
        // Read alone first, since another version may lay out the rest differently.
        #[derive(Deserialize)]
        struct Header {
            format_version: u32,
        }
        const NOT_ONE: &str = "not a baseline that --update-baseline wrote";
        let Header { format_version } = serde_json::from_str(json).context(NOT_ONE)?;
        ensure!(
            format_version == FORMAT_VERSION,
            "the format has version {format_version}, and this build reads only {FORMAT_VERSION}"
        );
        serde_json::from_str(json).context(NOT_ONE)
    }

    /// A line for each case, so that a change reads well in a diff.
    pub fn to_json(&self) -> Result<String> {
        Ok(serde_json::to_string_pretty(self)? + "\n")
    }

    pub fn cases(&self) -> usize {
        self.nodes.len() + self.simulated.len()
    }

    pub fn holds(&self, row: &Simulated) -> bool {
        self.simulated.contains_key(&simulated_name(row))
    }

    /// Takes in the figures of a run. One that simulated nothing leaves the stored spans alone.
    pub fn update(&mut self, summary: &Summary, whole: bool) {
        update(&mut self.nodes, node_counts(summary), whole);
        let simulates = summary.simulations().next().is_some();
        update(&mut self.simulated, schedules(summary), whole && simulates);
    }

    /// Holds a run against the baseline. Only the `whole` suite can show that a case was removed.
    pub fn judge(&self, summary: &Summary, whole: bool) -> Vec<Judgement> {
        let mut judgements = judge(&self.nodes, node_counts(summary), whole, show_nodes);
        let schedules = schedules(summary);
        if schedules.is_empty() && !self.simulated.is_empty() {
            let (subject, why) = ("every simulated case", "not run; add --simulate");
            let (limit, verdict) = ("the baseline's spans", Verdict::Skipped);
            judgements.push(Judgement::new(Gate::Nodes, subject, why, limit, verdict));
        } else {
            judgements.extend(judge(&self.simulated, schedules, whole, |own, _| {
                format!("span {}, {} nodes", grouped(own.span), grouped(own.nodes))
            }));
        }
        never_vacuous(judgements, Gate::Nodes, "no case is in the baseline")
    }
}

/// The cases whose counts must repeat. On one thread, those of every built-in engine must.
fn node_counts(summary: &Summary) -> Found<u64> {
    let cases = summary.benchmarks.iter().flat_map(|benchmark| {
        benchmark.cases.iter().filter(|case| {
            let engine = benchmark.engine(case.entrant());
            engine.deterministic || (case.threads == 1 && engine.command.is_none())
        })
    });
    cases.map(|it| (it.name(), steady_nodes(it))).collect()
}

fn schedules(summary: &Summary) -> Found<Schedule> {
    let schedule = |row: &Simulated| match (row.status, row.span, row.nodes) {
        (Status::Ok, Some(span), Some(nodes)) => Ok(Schedule { span, nodes }),
        _ => Err(failure_figure(row.status, &row.error)),
    };
    let rows = summary.simulations();
    rows.map(|it| (simulated_name(it), schedule(it))).collect()
}

/// After the `whole` suite, cases that it lacks are dropped. One that was only skipped keeps its figure.
fn update<T>(stored: &mut BTreeMap<String, T>, found: Found<T>, whole: bool) {
    let found = BTreeMap::from_iter(found);
    stored.retain(|name, _| !whole || found.contains_key(name));
    stored.extend((found.into_iter()).filter_map(|(name, own)| Some((name, own.ok()?))));
}

/// `show` words a figure, and is also given the stored one.
fn judge<T: Copy + Eq>(
    stored: &BTreeMap<String, T>,
    found: Found<T>,
    whole: bool,
    show: fn(T, T) -> String,
) -> Vec<Judgement> {
    let judgement = |name, figure: Figure, stored: Option<T>, verdict| {
        let limit = stored.map(|stored| format!("exactly {}", show(stored, stored)));
        let limit = limit.unwrap_or("not in the baseline".into());
        Judgement::new(Gate::Nodes, name, figure, limit, verdict)
    };
    let (mut unseen, mut judgements) = (stored.clone(), Vec::new());
    for (name, own) in found {
        let stored = unseen.remove(&name);
        let (figure, verdict) = match (own, stored) {
            (Ok(own), Some(stored)) => (show(own, stored).into(), Verdict::pass_if(own == stored)),
            (Ok(own), None) => (show(own, own).into(), Verdict::Added),
            (Err(why), Some(_)) => (why, Verdict::Fail),
            (Err(_), None) => continue,
        };
        judgements.push(judgement(name, figure, stored, verdict));
    }
    for (name, stored) in unseen.into_iter().filter(|_| whole) {
        let figure = "not in the suite".into();
        judgements.push(judgement(name, figure, Some(stored), Verdict::Removed));
    }
    judgements
}

fn show_nodes(nodes: u64, stored: u64) -> String {
    let word = if nodes > stored { "more" } else { "fewer" };
    match nodes.abs_diff(stored) {
        0 => grouped(nodes),
        change => format!("{} ({} {word})", grouped(nodes), grouped(change)),
    }
}
