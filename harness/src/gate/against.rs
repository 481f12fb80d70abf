//! The third gate: an old and a new build, timed in pairs until the change is clear.

use std::collections::VecDeque;

use rand::Rng;

use super::finding::{Finding, Gate, Verdict, mishap, never_vacuous};
use super::sequence::Sequence;
use crate::measure::Executor;
use crate::record::{Sample, Status};
use crate::suite::SuiteCase;
use crate::system::interrupt::Interrupted;
use crate::units::counted;

/// Two builds, and how much slower the new one may be.
pub(crate) struct Comparison<'a> {
    pub(crate) old: &'a dyn Executor,
    pub(crate) new: &'a dyn Executor,
    /// A share: 0.05 allows 5% more time.
    pub(crate) threshold: f64,
}

/// One case's part in a comparison.
struct Contest<'a> {
    case: SuiteCase<'a>,
    /// The new build's times over the old one's.
    ratios: Sequence,
    ending: Option<Ending>,
}

/// A verdict with its figure.
type Ending = (Verdict, String);

impl Comparison<'_> {
    /// Gives each case a pair, and then the undecided ones another in turn, for as long as
    /// `may_go_on` says so. It is told how many are undecided.
    pub(crate) fn run(
        &self,
        cases: &[SuiteCase],
        random: &mut impl Rng,
        mut may_go_on: impl FnMut(usize) -> bool,
    ) -> Result<Vec<Finding>, Interrupted> {
        let mut contests = Vec::new();
        for &case in cases {
            let mut ratios = Sequence::among(cases.len());
            let ending = self.add_pair(&case, &mut ratios, random)?;
            contests.push(Contest {
                case,
                ratios,
                ending,
            });
        }
        let mut open: VecDeque<&mut Contest> = contests
            .iter_mut()
            .filter(|contest| contest.ending.is_none())
            .collect();
        while let Some(contest) = open.pop_front().filter(|_| may_go_on(open.len() + 1)) {
            contest.ending = self.add_pair(&contest.case, &mut contest.ratios, random)?;
            if contest.ending.is_none() {
                open.push_back(contest);
            }
        }
        let findings = contests
            .into_iter()
            .map(|contest| self.finding(contest))
            .collect();
        Ok(never_vacuous(
            findings,
            Gate::Against,
            "no case ran on both sides",
        ))
    }

    /// Times both sides, in an order that a coin decides, so that drift favours neither.
    fn add_pair(
        &self,
        case: &SuiteCase,
        ratios: &mut Sequence,
        random: &mut impl Rng,
    ) -> Result<Option<Ending>, Interrupted> {
        let (old, new) = if random.random() {
            (self.old.sample(case)?, self.new.sample(case)?)
        } else {
            let new = self.new.sample(case)?;
            (self.old.sample(case)?, new)
        };
        Ok(match ratio(case, &old, &new) {
            Ok(ratio) => {
                ratios.push(ratio);
                let slower = ratios.exceeds(1.0 + self.threshold);
                slower.map(|slower| (Verdict::pass_if(!slower), change(ratios)))
            }
            Err(ending) => Some(ending),
        })
    }

    fn finding(&self, contest: Contest) -> Finding {
        let undecided = || (Verdict::Inconclusive, change(&contest.ratios));
        let (verdict, figure) = contest.ending.unwrap_or_else(undecided);
        let limit = format!("at most {}", percent(1.0 + self.threshold));
        Finding::new(
            Gate::Against,
            contest.case.to_string(),
            figure,
            limit,
            verdict,
        )
    }
}

/// The new time over the old, or why the two cannot be compared.
fn ratio(case: &SuiteCase, old: &Sample, new: &Sample) -> Result<f64, Ending> {
    let blame = |side, sample: &Sample| format!("{side} {}", mishap(sample.status, &sample.error));
    if let Some(objection) = objection(case, old, new) {
        return Err((Verdict::Fail, objection));
    }
    match (old.status, new.status) {
        (Status::Ok, Status::Ok) if old.timing != new.timing => {
            Err((Verdict::Fail, "only one side reports its own time".into()))
        }
        (Status::Ok, Status::Ok) => match new.seconds.zip(old.seconds) {
            Some((new, old)) => Ok(new / old),
            None => Err((Verdict::Fail, "no time was measured".into())),
        },
        (Status::Skipped, Status::Skipped) => Err((Verdict::Skipped, new.error.clone())),
        // An outside program's two commands were both promised, so a missing one is a fault.
        (Status::Skipped, Status::Ok) if case.program.is_none() => {
            Err((Verdict::Added, "only the new build has it".into()))
        }
        (Status::Ok, Status::Skipped) if case.program.is_none() => Err((
            Verdict::Removed,
            format!("only the old build has it: {}", new.error),
        )),
        (Status::Timeout, Status::Ok) => Err((Verdict::Inconclusive, blame("old build", old))),
        (_, Status::Ok) => Err((Verdict::Fail, blame("old build", old))),
        _ => Err((Verdict::Fail, blame("new build", new))),
    }
}

/// Holds the new answer against the known one, or else against the old build's.
fn objection(case: &SuiteCase, old: &Sample, new: &Sample) -> Option<String> {
    let answer = new.answer.filter(|_| case.engine.exact)?;
    let (right, source) = match case.instance.known {
        Some(known) => (known, "the known answer is"),
        None => (old.answer?, "the old build answers"),
    };
    (answer != right).then(|| format!("wrong: answered {answer}, but {source} {right}"))
}

/// As in `+10.2% (+7.1% to +13.0%), 9 pairs`.
fn change(ratios: &Sequence) -> String {
    let pairs = counted(ratios.pairs(), "pair");
    let Some(ratio) = ratios.estimate() else {
        return pairs;
    };
    let bounds = match (ratio.low() > 0.0, ratio.high().is_finite()) {
        (true, _) => format!(" ({} to {})", percent(ratio.low()), percent(ratio.high())),
        (false, true) => format!(" (up to {})", percent(ratio.high())),
        (false, false) => String::new(),
    };
    format!("{}{bounds}, {pairs}", percent(ratio.value))
}

fn percent(ratio: f64) -> String {
    format!("{:+.1}%", 100.0 * (ratio - 1.0))
}

#[cfg(test)]
mod tests;
