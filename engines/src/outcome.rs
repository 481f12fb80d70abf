//! What comes of asking an engine: an outcome, or a refusal.

use std::collections::BTreeMap;

/// What engines must agree on: a count or a score. Wide enough that no count overflows.
pub type Answer = i128;

/// What an engine found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome<W> {
    /// The count or the score.
    pub answer: Answer,
    /// How much searching it took.
    pub nodes: u64,
    /// Evidence for the answer, such as a move, which the problem checks outside the timing.
    pub witness: W,
    /// Any counters of the engine's own.
    pub counters: BTreeMap<&'static str, u64>,
}

impl<W> Outcome<W> {
    /// An outcome without counters.
    pub fn new(answer: impl Into<Answer>, nodes: u64, witness: W) -> Self {
        Self {
            answer: answer.into(),
            nodes,
            witness,
            counters: BTreeMap::new(),
        }
    }

    /// Adds a counter.
    pub fn counter(mut self, name: &'static str, value: u64) -> Self {
        self.counters.insert(name, value);
        self
    }
}

/// Why work was not started: one line that names the cause and what would work.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(String);

impl Refusal {
    /// A refusal for the given reason.
    pub fn new(reason: impl Into<String>) -> Self {
        Self(reason.into())
    }
}
