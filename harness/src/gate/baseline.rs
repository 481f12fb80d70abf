//! The second gate: node counts against stored ones. They are exact, so they tell a refactoring
//! from a change of behaviour on any machine.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::judgement::{Gate, Judgement, Verdict, never_vacuous};
use super::spans::Spans;
use super::targets::steady_nodes;
use crate::summary::{CaseSummary, Summary};
use crate::units::grouped;

const FORMAT_VERSION: u32 = 1;

/// The node count of each deterministic case, by its name.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Baseline {
    format_version: u32,
    nodes: BTreeMap<String, u64>,
    #[serde(default, skip_serializing_if = "Spans::is_empty")]
    simulated: Spans,
}

impl Default for Baseline {
    fn default() -> Self {
        Self {
            format_version: FORMAT_VERSION,
            nodes: BTreeMap::new(),
            simulated: Spans::default(),
        }
    }
}

impl Baseline {
    pub(crate) fn parse(json: &str) -> Result<Self> {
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
    pub(crate) fn to_json(&self) -> Result<String> {
        Ok(serde_json::to_string_pretty(self)? + "\n")
    }

    pub(crate) fn cases(&self) -> usize {
        self.nodes.len() + self.simulated.len()
    }

    /// Takes in the counts of a run. After the `whole` suite, cases that it lacks are dropped; one
    /// that was only skipped keeps its count.
    pub(crate) fn update(&mut self, summary: &Summary, whole: bool) {
        if whole {
            let present: BTreeSet<String> = signed(summary).map(CaseSummary::name).collect();
            self.nodes.retain(|name, _| present.contains(name));
        }
        let count = |case: &CaseSummary| Some((case.name(), steady_nodes(case).ok()?));
        self.nodes.extend(signed(summary).filter_map(count));
        self.simulated
            .update(&Vec::from_iter(summary.simulations()), whole);
    }

    /// Holds a run against the baseline. Only the `whole` suite can show that a case was removed.
    pub(crate) fn judge(&self, summary: &Summary, whole: bool) -> Vec<Judgement> {
        let mut unseen = self.nodes.clone();
        let mut judgements: Vec<Judgement> = signed(summary)
            .filter_map(|case| compare(case, unseen.remove(&case.name())))
            .collect();
        judgements.extend(unseen.into_iter().filter(|_| whole).map(|(name, nodes)| {
            let figure = "not in the suite";
            Judgement::new(Gate::Nodes, name, figure, exactly(nodes), Verdict::Removed)
        }));
        judgements.extend(
            self.simulated
                .judge(&Vec::from_iter(summary.simulations()), whole),
        );
        never_vacuous(judgements, Gate::Nodes, "no case is in the baseline")
    }
}

/// The cases whose counts must repeat. On one thread, those of every built-in engine must.
fn signed(summary: &Summary) -> impl Iterator<Item = &CaseSummary> {
    summary.benchmarks.iter().flat_map(|benchmark| {
        benchmark.cases.iter().filter(|case| {
            let engine = benchmark.engine(case.entrant());
            engine.deterministic || (case.threads == 1 && engine.command.is_none())
        })
    })
}

fn compare(case: &CaseSummary, stored: Option<u64>) -> Option<Judgement> {
    let (figure, verdict) = match (steady_nodes(case), stored) {
        (Ok(nodes), Some(stored)) if nodes == stored => (grouped(nodes), Verdict::Pass),
        (Ok(nodes), Some(stored)) => {
            let word = if nodes > stored { "more" } else { "fewer" };
            let change = grouped(nodes.abs_diff(stored));
            (
                format!("{} ({change} {word})", grouped(nodes)),
                Verdict::Fail,
            )
        }
        (Ok(nodes), None) => (grouped(nodes), Verdict::Added),
        (Err(why), Some(_)) => (why, Verdict::Fail),
        (Err(_), None) => return None,
    };
    let limit = stored.map_or_else(|| "not in the baseline".to_owned(), exactly);
    Some(Judgement::new(
        Gate::Nodes,
        case.name(),
        figure,
        limit,
        verdict,
    ))
}

fn exactly(nodes: u64) -> String {
    format!("exactly {}", grouped(nodes))
}
