//! What every check demands first: that the engines finish, and are right.

use super::judgement::{Gate, Judgement, Verdict, failure_figure, never_vacuous, simulated_name};
use crate::record::{Checked, Status};
use crate::summary::Summary;
use crate::units::counted;

const LIMIT: &str = "the right answer";

/// One judgement for all the cases that went well, and one for each of the others.
///
/// If this is a check's `only_gate`, it fails when no answer had anything to be held against.
pub fn judge_answers(summary: &Summary, only_gate: bool) -> Vec<Judgement> {
    let (good, bad): (Vec<_>, Vec<_>) = summary
        .cases()
        .partition(|case| matches!(case.status, Status::Ok | Status::Unsolved));
    let mut judgements = Vec::new();
    if !good.is_empty() {
        let count = |checked| good.iter().filter(|case| case.checked == checked).count();
        let [known, agreed, unchecked] =
            [Checked::Known, Checked::Agreed, Checked::None].map(count);
        let figure = format!("{known} known, {agreed} agreed, {unchecked} unchecked");
        let subject = counted(good.len(), "case");
        let is_confirmed = good
            .iter()
            .any(|it| it.is_ok() && it.checked != Checked::None);
        let verdict = Verdict::pass_if(!only_gate || is_confirmed);
        let judgement = Judgement::new(Gate::Answers, subject, figure, LIMIT, verdict);
        judgements.push(judgement);
    }
    let measured = bad
        .iter()
        .map(|case| (case.name(), case.status, &*case.error));
    let simulated = summary.simulations().filter(|row| row.status != Status::Ok);
    let simulated = simulated.map(|row| (simulated_name(row), row.status, row.error.as_str()));
    judgements.extend(measured.chain(simulated).map(|(name, status, error)| {
        let verdict = match status {
            Status::Skipped => Verdict::Skipped,
            _ => Verdict::Fail,
        };
        let figure = failure_figure(status, error);
        Judgement::new(Gate::Answers, name, figure, LIMIT, verdict)
    }));
    never_vacuous(judgements, Gate::Answers, "no case could run")
}
