//! What a gate says about one case.

use std::fmt;

use crate::record::{Simulated, Status};
use crate::stats::Estimate;

/// The question that a [`Judgement`] answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gate {
    /// Did every engine finish, with the right answer?
    Answers,
    Targets,
    Nodes,
    Against,
    /// Is a simulated span longer than the old build's?
    Spans,
}

impl Gate {
    pub fn name(self) -> &'static str {
        match self {
            Self::Answers => "answers",
            Self::Targets => "targets",
            Self::Nodes => "nodes",
            Self::Against => "against",
            Self::Spans => "spans",
        }
    }
}

/// From the mildest to the gravest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Pass,
    /// Only the new side has the case.
    Added,
    /// Only the old side has the case.
    Removed,
    /// Nothing was promised about the case here, and it was not judged.
    Skipped,
    /// The budget ended before the noise allowed a verdict.
    Inconclusive,
    /// Undecided too, but with reason to think that the new build is over the limit.
    Suspect,
    Fail,
}

impl Verdict {
    pub fn pass_if(holds: bool) -> Self {
        if holds { Self::Pass } else { Self::Fail }
    }

    /// Whether something was measured and held against a limit.
    pub(crate) fn is_judged(self) -> bool {
        self == Self::Pass || self >= Self::Inconclusive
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
            Self::Suspect => "SUSPECT",
            Self::Fail => "FAIL",
        })
    }
}

/// A figure, its limit and the verdict. The texts are not escaped.
#[derive(Clone, Debug, PartialEq)]
pub struct Judgement {
    pub gate: Gate,
    /// The case, as a rule.
    pub subject: String,
    /// What was measured, or why nothing was.
    pub figure: String,
    /// The same for the files that CI publishes. It quotes nothing that a program printed.
    pub public_figure: String,
    /// The old and the new build's, in a comparison.
    pub memory: Option<String>,
    pub limit: String,
    pub verdict: Verdict,
    /// The numbers behind the figure of a comparison.
    pub change: Option<Change>,
    /// Whether the old build gave no result, through no fault of the new one.
    pub old_failed: bool,
}

/// What the pairs of a case came to, in seconds or in instructions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Change {
    /// The medians of the old and of the new build.
    pub medians: [f64; 2],
    /// New over old. Its bounds are 0 and infinity until there are enough pairs.
    pub ratio: Estimate,
    pub pairs: usize,
}

impl Judgement {
    pub fn new(
        gate: Gate,
        subject: impl Into<String>,
        figure: impl Into<Figure>,
        limit: impl Into<String>,
        verdict: Verdict,
    ) -> Self {
        let Figure { whole, public } = figure.into();
        Self {
            gate,
            subject: subject.into(),
            figure: whole,
            public_figure: public,
            memory: None,
            limit: limit.into(),
            verdict,
            change: None,
            old_failed: false,
        }
    }
}

/// The two texts of a [`Judgement`]'s figure. They differ only for a [`failure_figure`].
#[derive(Clone)]
pub struct Figure {
    whole: String,
    public: String,
}

impl<T: Into<String>> From<T> for Figure {
    fn from(text: T) -> Self {
        let whole = text.into();
        let public = whole.clone();
        Self { whole, public }
    }
}

impl Figure {
    /// Says whose it is, as in `old build crashed`.
    pub fn of(self, owner: &str) -> Self {
        let [whole, public] = [self.whole, self.public].map(|text| format!("{owner} {text}"));
        Self { whole, public }
    }
}

/// Adds a failure if `judgements` judged nothing: a gate never passes by default.
pub fn never_vacuous(mut judgements: Vec<Judgement>, gate: Gate, why: &str) -> Vec<Judgement> {
    if !judgements.iter().any(|it| it.verdict.is_judged()) {
        let (subject, limit) = ("every case", "at least one case");
        judgements.push(Judgement::new(gate, subject, why, limit, Verdict::Fail));
    }
    judgements
}

/// The name of a case on simulated workers, as in `queens/12/stealing/w64`.
pub fn simulated_name(row: &Simulated) -> String {
    let (benchmark, instance, engine) = (&row.benchmark, &row.instance, &row.engine);
    format!("{benchmark}/{instance}/{engine}/w{}", row.workers)
}

/// Why a case has no figures.
///
/// An `error` may quote a program's output or its command, and either can hold a secret. Only the
/// objection to a wrong answer is all our own words, so only that is published.
pub fn failure_figure(status: Status, error: &str) -> Figure {
    let whole = match status {
        _ if error.is_empty() => return status.as_str().into(),
        Status::Wrong => return format!("{status}: {error}").into(),
        Status::Timeout => error.to_owned(),
        _ => format!("{status}: {error}"),
    };
    let public = format!("{status}; the log says why");
    Figure { whole, public }
}
