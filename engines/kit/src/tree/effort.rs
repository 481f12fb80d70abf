//! The totals and counters that a strategy returns.

use std::ops::{Add, AddAssign};

use super::search::Totals;
use crate::parallel::steal::Shared;
use crate::{Outcome, Value};

/// What all workers together added up, and how the work moved between them.
pub(super) struct Effort {
    pub totals: Totals,
    counters: Vec<(&'static str, u64)>,
}

impl Effort {
    pub(super) fn new(totals: &[Totals], counters: &[(&'static str, u64)]) -> Self {
        Self {
            totals: totals.iter().copied().fold(Totals::NONE, Add::add),
            counters: counters.to_vec(),
        }
    }

    pub(super) fn none() -> Self {
        Self::new(&[], &[])
    }

    pub(super) fn of_stealing(shared: Shared<Totals>) -> Self {
        Self::new(&shared.results, &shared.counters.named())
    }

    /// Adds to the counter `name`.
    pub(super) fn count(&mut self, name: &'static str, more: u64) {
        match self.counters.iter_mut().find(|(own, _)| *own == name) {
            Some((_, count)) => *count += more,
            None => self.counters.push((name, more)),
        }
    }

    pub(super) fn outcome<W>(self, answer: impl Into<Value>, witness: W) -> Outcome<W> {
        self.without_witness(answer.into())
            .map_witness(|()| witness)
    }

    fn without_witness(self, answer: Value) -> Outcome<()> {
        let mut outcome = Outcome::with_value(answer, self.totals.nodes, ());
        outcome.counters.extend(self.counters);
        outcome
    }
}

impl AddAssign<&Self> for Effort {
    fn add_assign(&mut self, other: &Self) {
        self.totals = self.totals + other.totals;
        for &(name, more) in &other.counters {
            self.count(name, more);
        }
    }
}
