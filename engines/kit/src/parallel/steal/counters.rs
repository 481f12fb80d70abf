//! The counts of a search's tasks, steals and messages.

use serde::{Deserialize, Serialize};

use crate::Outcome;

/// How work moved between workers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Counters {
    /// The pieces of work that were searched: the first, and one for each steal.
    pub tasks: u64,
    /// The requests that got work.
    pub steals: u64,
    /// The requests that a busy worker refused.
    pub failed_steals: u64,
    /// The requests that got work from another machine.
    pub remote_steals: u64,
    /// All messages between machines.
    pub messages: u64,
}

impl Counters {
    /// Adds these to the outcome's counters `tasks`, `steals` and `failed_steals`, and on several
    /// machines also `remote_steals` and `messages`.
    pub fn add_to<W>(self, mut outcome: Outcome<W>) -> Outcome<W> {
        for (name, count) in self.named() {
            *outcome.counters.entry(name).or_default() += count;
        }
        outcome
    }

    pub(crate) fn named(self) -> Vec<(&'static str, u64)> {
        let mut named = vec![
            ("tasks", self.tasks),
            ("steals", self.steals),
            ("failed_steals", self.failed_steals),
        ];
        if self.messages > 0 {
            named.extend([
                ("remote_steals", self.remote_steals),
                ("messages", self.messages),
            ]);
        }
        named
    }

    pub(crate) fn add(&mut self, other: Self) {
        self.tasks += other.tasks;
        self.steals += other.steals;
        self.failed_steals += other.failed_steals;
        self.remote_steals += other.remote_steals;
        self.messages += other.messages;
    }
}
