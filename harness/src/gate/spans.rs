//! Simulated spans and nodes against stored ones: a gate on parallel behaviour that has no noise.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::judgement::{Gate, Judgement, Verdict, mishap, simulated_name};
use crate::record::{Simulated, Status};
use crate::units::grouped;

/// The figures of each simulated case, by its name.
#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Spans(BTreeMap<String, Figures>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Figures {
    span: u64,
    nodes: u64,
}

impl Figures {
    fn of(row: &Simulated) -> Option<Self> {
        let (span, nodes) = row.span.zip(row.nodes)?;
        (row.status == Status::Ok).then_some(Self { span, nodes })
    }

    fn show(self) -> String {
        format!("span {}, {} nodes", grouped(self.span), grouped(self.nodes))
    }
}

impl Spans {
    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Takes in the figures of a run. One that simulated nothing leaves the stored ones alone.
    pub(super) fn update(&mut self, rows: &[&Simulated], whole: bool) {
        let run: BTreeMap<_, _> = rows.iter().map(|row| (simulated_name(row), row)).collect();
        if whole && !rows.is_empty() {
            self.0.retain(|name, _| run.contains_key(name));
        }
        let figures = run
            .into_iter()
            .filter_map(|(name, row)| Some((name, Figures::of(row)?)));
        self.0.extend(figures);
    }

    /// Holds a run's `rows` to the stored figures. Only the `whole` suite shows what was removed.
    pub(super) fn judge(&self, rows: &[&Simulated], whole: bool) -> Vec<Judgement> {
        let judgement = |name: String, figure: String, stored: Option<Figures>, verdict| {
            let exactly = |stored: Figures| format!("exactly {}", stored.show());
            let limit = stored.map_or_else(|| "not in the baseline".to_owned(), exactly);
            Judgement::new(Gate::Nodes, name, figure, limit, verdict)
        };
        if rows.is_empty() && !self.is_empty() {
            let (subject, why) = ("every simulated case", "not run; add --simulate");
            let limit = "the baseline's spans";
            return vec![Judgement::new(
                Gate::Nodes,
                subject,
                why,
                limit,
                Verdict::Skipped,
            )];
        }
        let mut unseen = self.0.clone();
        let mut judgements = Vec::from_iter(rows.iter().filter_map(|row| {
            let name = simulated_name(row);
            let stored = unseen.remove(&name);
            let (figure, verdict) = match (Figures::of(row), stored) {
                (Some(own), Some(stored)) => (own.show(), Verdict::pass_if(own == stored)),
                (Some(own), None) => (own.show(), Verdict::Added),
                (None, Some(_)) => (mishap(row.status, &row.error), Verdict::Fail),
                (None, None) => return None,
            };
            Some(judgement(name, figure, stored, verdict))
        }));
        judgements.extend(unseen.into_iter().filter(|_| whole).map(|(name, stored)| {
            judgement(
                name,
                "not simulated".to_owned(),
                Some(stored),
                Verdict::Removed,
            )
        }));
        judgements
    }
}
