//! The totals and counters that a strategy returns.

use std::collections::BTreeMap;
use std::ops::{Add, AddAssign};

use super::search::Totals;
use crate::{Outcome, Value};

/// What all workers together added up, and how the work moved between them.
pub(super) struct Effort {
    pub totals: Totals,
    pub counters: BTreeMap<&'static str, u64>,
}

impl Effort {
    pub(super) fn new(totals: &[Totals], counters: &[(&'static str, u64)]) -> Self {
        Self {
            totals: totals.iter().copied().fold(Totals::NONE, Add::add),
            counters: counters.iter().copied().collect(),
        }
    }

    pub(super) fn none() -> Self {
        Self::new(&[], &[])
    }

    pub(super) fn outcome<W>(&self, answer: impl Into<Value>, witness: W) -> Outcome<W> {
        let mut outcome = Outcome::with_value(answer.into(), self.totals.nodes, witness);
        outcome.counters.clone_from(&self.counters);
        outcome
    }
}

impl AddAssign<&Self> for Effort {
    fn add_assign(&mut self, other: &Self) {
        self.totals = self.totals + other.totals;
        for (name, count) in &other.counters {
            *self.counters.entry(name).or_default() += count;
        }
    }
}
