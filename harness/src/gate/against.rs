//! The third gate: an old and a new build, timed or counted in pairs until the change is clear.

use std::collections::VecDeque;

use rand::Rng;

use super::contest::{Contest, Thresholds};
use super::counts::PAIRS_TO_SHOW_STEADINESS;
use super::judgement::{Gate, Judgement, Verdict, mishap, never_vacuous};
use crate::measure::{Executor, Measure};
use crate::record::{Sample, Status};
use crate::suite::SuiteCase;
use crate::system::interrupt::Interrupted;

/// Two builds, and how much worse the new one may be.
pub(crate) struct Comparison<'a> {
    pub(crate) old: &'a dyn Executor,
    pub(crate) new: &'a dyn Executor,
    pub(crate) thresholds: Thresholds,
}

/// One case's part in a comparison.
struct Entry<'a> {
    case: SuiteCase<'a>,
    contest: Contest,
    /// The new build's.
    samples: Vec<Sample>,
    ending: Option<Ending>,
}

/// A verdict with its figure.
type Ending = (Verdict, String);

impl Comparison<'_> {
    /// Gives each case a pair, or two of counts, and then the undecided ones another in turn, for as
    /// long as `may_go_on` says so. It is told how many are undecided.
    ///
    /// The new build's samples come back too, for their answers to be held against each other.
    pub(crate) fn run(
        &self,
        cases: &[SuiteCase],
        random: &mut impl Rng,
        mut may_go_on: impl FnMut(usize) -> bool,
    ) -> Result<(Vec<Judgement>, Vec<Sample>), Interrupted> {
        let entry = |&case| Entry {
            case,
            contest: Contest::among(cases.len(), self.thresholds),
            samples: Vec::new(),
            ending: None,
        };
        let mut entries: Vec<Entry> = cases.iter().map(entry).collect();
        let first_pairs = match self.thresholds.measure {
            Measure::Time => 1,
            Measure::Instructions => PAIRS_TO_SHOW_STEADINESS,
        };
        for entry in &mut entries {
            while entry.ending.is_none() && entry.samples.len() < first_pairs {
                self.add_pair(entry, random)?;
            }
        }
        let open = entries.iter_mut().filter(|entry| entry.ending.is_none());
        let mut open: VecDeque<&mut Entry> = open.collect();
        while let Some(entry) = open.pop_front().filter(|_| may_go_on(open.len() + 1)) {
            self.add_pair(entry, random)?;
            if entry.ending.is_none() {
                open.push_back(entry);
            }
        }
        let judgements = entries.iter().map(|entry| self.judgement(entry)).collect();
        Ok((
            never_vacuous(judgements, Gate::Against, "no case ran on both sides"),
            entries
                .into_iter()
                .flat_map(|entry| entry.samples)
                .collect(),
        ))
    }

    /// Times both sides, in an order that a coin decides, so that drift favours neither.
    fn add_pair(&self, entry: &mut Entry, random: &mut impl Rng) -> Result<(), Interrupted> {
        let Entry {
            case,
            contest,
            samples,
            ending,
        } = entry;
        let (old, new) = if random.random() {
            (self.old.sample(case)?, self.new.sample(case)?)
        } else {
            let new = self.new.sample(case)?;
            (self.old.sample(case)?, new)
        };
        *ending = obstacle(case, &old, &new).or_else(|| match contest.add(&old, &new) {
            Ok(()) => contest.verdict().map(|verdict| (verdict, contest.figure())),
            Err(cause) => Some((Verdict::Fail, cause.to_owned())),
        });
        let round = samples.len() as u32 + 1;
        samples.push(Sample { round, ..new });
        Ok(())
    }

    fn judgement(&self, entry: &Entry) -> Judgement {
        let undecided = || (Verdict::Inconclusive, entry.contest.figure());
        let (verdict, figure) = entry.ending.clone().unwrap_or_else(undecided);
        let (case, limit) = (entry.case.to_string(), self.thresholds.describe());
        Judgement {
            memory: entry.contest.memory_figure(),
            change: entry.contest.change(),
            ..Judgement::new(Gate::Against, case, figure, limit, verdict)
        }
    }
}

/// Why the two samples cannot be compared, if they cannot.
fn obstacle(case: &SuiteCase, old: &Sample, new: &Sample) -> Option<Ending> {
    let blame = |side, sample: &Sample| format!("{side} {}", mishap(sample.status, &sample.error));
    if let Some(objection) = objection(case, old, new) {
        return Some((Verdict::Fail, objection));
    }
    // An outside program's two commands were both promised, so a missing one is a fault.
    let is_built_in = case.program.is_none();
    Some(match (old.status, new.status) {
        (Status::Ok, Status::Ok) if old.counting != new.counting => (
            Verdict::Inconclusive,
            "only one of the builds marks the phase to count".into(),
        ),
        (Status::Ok, Status::Ok) => return None,
        (Status::Skipped, Status::Skipped) if is_built_in => (Verdict::Skipped, new.error.clone()),
        (Status::Skipped, Status::Skipped) => (Verdict::Fail, blame("both builds", new)),
        (Status::Skipped, Status::Ok) if is_built_in => {
            (Verdict::Added, "only the new build has it".into())
        }
        (Status::Ok, Status::Skipped) if is_built_in => (
            Verdict::Removed,
            format!("only the old build has it: {}", new.error),
        ),
        (Status::Timeout | Status::Oom, Status::Ok) => {
            (Verdict::Inconclusive, blame("old build", old))
        }
        (_, Status::Ok) => (Verdict::Fail, blame("old build", old)),
        _ => (Verdict::Fail, blame("new build", new)),
    })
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

#[cfg(test)]
mod tests;
