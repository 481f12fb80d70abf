//! The outcome of a whole check. `report` writes it out.

use super::judgement::{Gate, Judgement, Verdict};

/// Everything that one check found.
#[derive(Debug)]
pub(crate) struct Verdicts {
    pub(crate) suite: String,
    pub(crate) judgements: Vec<Judgement>,
    /// What the reader should know or try, a sentence each.
    pub(crate) notes: Vec<String>,
    pub(crate) inconclusive_fails: bool,
}

impl Verdicts {
    /// `Fail` if any judgement is, else `Inconclusive` if any is, else `Pass`.
    pub(crate) fn overall(&self) -> Verdict {
        let gravest = self
            .judgements
            .iter()
            .map(|judgement| judgement.verdict)
            .max();
        let gravest = gravest.filter(|verdict| verdict.is_judged());
        gravest.unwrap_or(Verdict::Pass)
    }

    /// The gates that have judgements, each with its own.
    pub(crate) fn by_gate(&self) -> impl Iterator<Item = (Gate, Vec<&Judgement>)> {
        let of = |gate| {
            self.judgements
                .iter()
                .filter(move |judgement| judgement.gate == gate)
        };
        let gates = Gate::ALL
            .into_iter()
            .map(move |gate| (gate, of(gate).collect::<Vec<_>>()));
        gates.filter(|(_, judgements)| !judgements.is_empty())
    }
}
