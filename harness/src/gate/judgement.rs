//! What a gate says about one case.

use std::fmt;

use crate::record::{Simulated, Status};
use crate::stats::Estimate;

/// The question that a [`Judgement`] answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gate {
    /// Did every engine finish, with the right answer?
    Answers,
    Targets,
    Nodes,
    Against,
}

impl Gate {
    pub(super) const ALL: [Self; 4] = [Self::Answers, Self::Targets, Self::Nodes, Self::Against];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Answers => "answers",
            Self::Targets => "targets",
            Self::Nodes => "nodes",
            Self::Against => "against",
        }
    }
}

/// From the mildest to the gravest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Verdict {
    Pass,
    /// Only the new side has the case.
    Added,
    /// Only the old side has the case.
    Removed,
    /// Nothing was promised about the case here, and it was not judged.
    Skipped,
    /// The budget ended before the noise allowed a verdict.
    Inconclusive,
    Fail,
}

impl Verdict {
    pub(super) fn pass_if(holds: bool) -> Self {
        if holds { Self::Pass } else { Self::Fail }
    }

    /// Whether something was measured and held against a limit.
    pub(super) fn is_judged(self) -> bool {
        matches!(self, Self::Pass | Self::Inconclusive | Self::Fail)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Pass => "pass",
            Self::Added => "added",
            Self::Removed => "removed",
            Self::Skipped => "skipped",
            Self::Inconclusive => "inconclusive",
            Self::Fail => "FAIL",
        })
    }
}

/// A figure, its limit and the verdict. The texts are not escaped.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Judgement {
    pub(crate) gate: Gate,
    /// The case, as a rule.
    pub(crate) subject: String,
    /// What was measured, or why nothing was.
    pub(crate) figure: String,
    /// The old and the new build's, in a comparison.
    pub(crate) memory: Option<String>,
    pub(crate) limit: String,
    pub(crate) verdict: Verdict,
    /// The numbers behind the figure of a comparison.
    pub(crate) change: Option<Change>,
}

/// What the pairs of a case came to, in seconds or in instructions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Change {
    /// The medians of the old and of the new build.
    pub(crate) medians: [f64; 2],
    /// New over old. Its bounds are 0 and infinity until there are enough pairs.
    pub(crate) ratio: Estimate,
    pub(crate) pairs: usize,
}

impl Judgement {
    pub(crate) fn new(
        gate: Gate,
        subject: impl Into<String>,
        figure: impl Into<String>,
        limit: impl Into<String>,
        verdict: Verdict,
    ) -> Self {
        Self {
            gate,
            subject: subject.into(),
            figure: figure.into(),
            memory: None,
            change: None,
            limit: limit.into(),
            verdict,
        }
    }
}

/// Adds a failure if `judgements` judged nothing: a gate never passes by default.
pub(super) fn never_vacuous(
    mut judgements: Vec<Judgement>,
    gate: Gate,
    why: &str,
) -> Vec<Judgement> {
    if !judgements
        .iter()
        .any(|judgement| judgement.verdict.is_judged())
    {
        let limit = "at least one case";
        judgements.push(Judgement::new(
            gate,
            "every case",
            why,
            limit,
            Verdict::Fail,
        ));
    }
    judgements
}

/// A case's name in judgements and in baselines, as `--filter` sees it.
pub(super) fn case_name(benchmark: &str, instance: &str, engine: &str, threads: usize) -> String {
    format!("{benchmark}/{instance}/{engine}/t{threads}")
}

/// The same for a case on simulated workers, as in `queens/12/stealing/w64`.
pub(super) fn simulated_name(row: &Simulated) -> String {
    format!(
        "{}/{}/{}/w{}",
        row.benchmark, row.instance, row.engine, row.workers
    )
}

/// Why a case has no figures.
pub(super) fn mishap(status: Status, error: &str) -> String {
    match error.strip_prefix("timed out") {
        Some(when) if status == Status::Timeout => format!("{status}{when}"),
        _ if error.is_empty() => status.to_string(),
        _ => format!("{status}: {error}"),
    }
}
