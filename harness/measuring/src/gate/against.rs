//! The third gate: an old and a new build, timed or counted in pairs until the change is clear.

use std::collections::VecDeque;

use rand::Rng;
use searchbench_results::record::{Sample, Simulated, Status};
use searchbench_results::stats::Estimate;
use searchbench_results::verdict::{
    Change, Figure, Gate, Judgement, Measure, Verdict, failure_figure, never_vacuous,
    simulated_name,
};

use super::contest::{Contest, Thresholds, exact_change};
use super::sequence::PAIRS_TO_SHOW_STEADINESS;
use crate::measure::Executor;
use crate::suite::SuiteCase;
use crate::system::interrupt::Interrupted;

/// The most pairs that a case gets after the budget has ended, while it looks worse.
const OVERTIME_PAIRS: usize = 100;

/// Two builds, and how much worse the new one may be.
pub struct Comparison<'a> {
    pub old: &'a dyn Executor,
    pub new: &'a dyn Executor,
    pub thresholds: Thresholds,
}

/// One case's part in a comparison.
struct Entry<'a> {
    case: SuiteCase<'a>,
    contest: Contest,
    /// The new build's.
    samples: Vec<Sample>,
    ending: Option<Ending>,
    old_failed: bool,
}

/// A verdict with its figure.
type Ending = (Verdict, Figure);

impl Comparison<'_> {
    /// Gives each case a pair, or two of counts, and then the undecided ones another in turn, for as
    /// long as `may_go_on` says so. It is told how many are undecided. After that, a case that looks
    /// worse goes on until more pairs clear it or confirm it, so that a short budget hides nothing.
    ///
    /// The new build's samples come back too, for their answers to be held against each other.
    pub fn run(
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
            old_failed: false,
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
        for entry in &mut entries {
            let last = entry.samples.len() + OVERTIME_PAIRS;
            let is_open = |it: &Entry| it.contest.looks_worse() && !it.contest.is_suspect();
            while entry.ending.is_none() && is_open(entry) && entry.samples.len() < last {
                self.add_pair(entry, random)?;
            }
        }
        let judgements = entries.iter().map(|entry| self.judgement(entry)).collect();
        let judgements = never_vacuous(judgements, Gate::Against, "no case ran on both sides");
        let samples = entries.into_iter().flat_map(|entry| entry.samples);
        Ok((judgements, samples.collect()))
    }

    /// Holds the span of the `new` build's simulation of `case` to the old build's. Once is enough,
    /// since a simulation repeats exactly. There is no judgement if neither build can simulate it.
    pub fn span(
        &self,
        case: &SuiteCase,
        new: &Simulated,
    ) -> Result<Option<Judgement>, Interrupted> {
        let old = self.old.simulate(case)?;
        let spans = [old.span, new.span].map(|span| span.unwrap_or(0).max(1) as f64);
        let ratio = spans[1] / spans[0];
        let obstacle = match (old.status, new.status) {
            (Status::Skipped, Status::Skipped) => return Ok(None),
            // Otherwise a scheduler could escape the gate by leaving the kit.
            (_, Status::Skipped) => Some((Verdict::Fail, blame("new build", &new.outcome()))),
            _ => obstacle(case, &old.outcome(), &new.outcome()),
        };
        let change = obstacle.is_none().then_some(Change {
            medians: spans,
            ratio: Estimate::exact(ratio),
            pairs: 1,
        });
        let verdict = Verdict::pass_if(ratio <= 1.0 + self.thresholds.cost);
        let (verdict, figure) = obstacle.unwrap_or((verdict, exact_change(spans).into()));
        let limit = self.thresholds.describe_cost();
        let subject = simulated_name(new);
        let mut judgement = Judgement::new(Gate::Spans, subject, figure, limit, verdict);
        judgement.change = change;
        Ok(Some(judgement))
    }

    /// Times both sides, in an order that a coin decides, so that drift favours neither.
    fn add_pair(&self, entry: &mut Entry, random: &mut impl Rng) -> Result<(), Interrupted> {
        let (case, contest) = (&entry.case, &mut entry.contest);
        let (old, new) = if random.random() {
            (self.old.sample(case)?, self.new.sample(case)?)
        } else {
            let new = self.new.sample(case)?;
            (self.old.sample(case)?, new)
        };
        let [old_cost, new_cost] = [&old, &new].map(|it| penalised(case, it));
        entry.ending =
            obstacle(case, &old, &new).or_else(|| match contest.add(&old_cost, &new_cost) {
                Ok(()) => contest.verdict().map(|it| (it, contest.figure().into())),
                Err(cause) => Some((Verdict::Fail, cause.into())),
            });
        entry.old_failed =
            old_cost.status != Status::Ok && matches!(new.status, Status::Ok | Status::Skipped);
        let round = entry.samples.len() as u32 + 1;
        entry.samples.push(Sample { round, ..new });
        Ok(())
    }

    fn judgement(&self, entry: &Entry) -> Judgement {
        let undecided = || match entry.contest.is_suspect() {
            true => (Verdict::Suspect, entry.contest.figure().into()),
            false => (Verdict::Inconclusive, entry.contest.figure().into()),
        };
        let (verdict, figure) = entry.ending.clone().unwrap_or_else(undecided);
        let (case, limit) = (entry.case.to_string(), self.thresholds.describe());
        Judgement {
            memory: entry.contest.memory_figure(),
            change: entry.contest.change(),
            old_failed: entry.old_failed,
            ..Judgement::new(Gate::Against, case, figure, limit, verdict)
        }
    }
}

/// As in PAR-2, an unsolved sample costs twice its limit. The limit alone would hide a slowdown near it.
fn penalised(case: &SuiteCase, sample: &Sample) -> Sample {
    let mut sample = sample.clone();
    if sample.status == Status::Unsolved {
        let penalty = 2.0
            * case
                .benchmark
                .limit_seconds
                .unwrap_or(case.benchmark.timeout_seconds);
        (sample.status, sample.seconds, sample.process_seconds) =
            (Status::Ok, Some(penalty), Some(penalty));
    }
    sample
}

fn blame(side: &str, sample: &Sample) -> Figure {
    failure_figure(sample.status, &sample.error).of(side)
}

/// Why the two samples cannot be compared, if they cannot.
fn obstacle(case: &SuiteCase, old: &Sample, new: &Sample) -> Option<Ending> {
    if let Some(objection) = objection(case, old, new) {
        return Some((Verdict::Fail, objection.into()));
    }
    // An outside program's two commands were both promised, so a missing one is a fault.
    let is_built_in = case.program.is_none();
    Some(match (old.status, new.status) {
        (Status::Unsolved, Status::Unsolved) => (
            Verdict::Skipped,
            "neither build solves it within the limit".into(),
        ),
        (Status::Ok, Status::Unsolved) if old.instructions.is_some() => {
            (Verdict::Fail, blame("new build", new))
        }
        (Status::Unsolved, Status::Ok) if new.instructions.is_some() => {
            (Verdict::Inconclusive, blame("old build", old))
        }
        (Status::Ok, Status::Unsolved) | (Status::Unsolved, Status::Ok) => return None,
        (Status::Ok, Status::Ok) if old.counting != new.counting => (
            Verdict::Suspect,
            "only one of the builds was counted in a marked phase".into(),
        ),
        (Status::Ok, Status::Ok) => return None,
        (Status::Skipped, Status::Skipped) if is_built_in => {
            (Verdict::Skipped, (&new.error).into())
        }
        (Status::Skipped, Status::Skipped) => (Verdict::Fail, blame("both builds", new)),
        (Status::Skipped, Status::Ok) if is_built_in => {
            (Verdict::Added, "only the new build has it".into())
        }
        (Status::Ok, Status::Skipped) if is_built_in => (
            Verdict::Removed,
            format!("only the old build has it: {}", new.error).into(),
        ),
        // The new build may have fixed what failed in the old one.
        (Status::Timeout | Status::Oom | Status::Wrong, Status::Ok) => {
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
    (!case.benchmark.agree(answer, right))
        .then(|| format!("wrong: answered {answer}, but {source} {right}"))
}

#[cfg(test)]
mod tests;
