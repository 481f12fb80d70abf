//! What every check demands first: that the engines finish, and are right.

use super::finding::{Finding, Gate, Verdict, mishap, name_of, never_vacuous};
use crate::record::{Checked, Status};
use crate::summary::Summary;
use crate::units::counted;

const LIMIT: &str = "the right answer";

/// One finding for all the cases that went well, and one for each of the others.
pub(crate) fn judge_answers(summary: &Summary) -> Vec<Finding> {
    let (good, bad): (Vec<_>, Vec<_>) = summary.cases().partition(|case| case.is_ok());
    let mut findings = Vec::new();
    if !good.is_empty() {
        let count = |checked| good.iter().filter(|case| case.checked == checked).count();
        let figure = format!(
            "{} known, {} agreed, {} unchecked",
            count(Checked::Known),
            count(Checked::Agreed),
            count(Checked::None)
        );
        let subject = counted(good.len(), "case");
        findings.push(Finding::new(
            Gate::Answers,
            subject,
            figure,
            LIMIT,
            Verdict::Pass,
        ));
    }
    findings.extend(bad.into_iter().map(|case| {
        let verdict = match case.status {
            Status::Skipped => Verdict::Skipped,
            _ => Verdict::Fail,
        };
        let figure = mishap(case.status, &case.error);
        Finding::new(Gate::Answers, name_of(case), figure, LIMIT, verdict)
    }));
    never_vacuous(findings, Gate::Answers, "no case could run")
}
