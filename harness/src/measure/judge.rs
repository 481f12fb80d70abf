//! Holds answers against the known ones, or else against each other.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use searchbench_engines::Answer;

use crate::record::{Checked, Sample, Status, SuiteInfo};

/// Benchmark and instance, or benchmark and engine.
type Key = (String, String);

/// The exact engines behind each answer to one instance.
type Votes = BTreeMap<Answer, BTreeSet<String>>;

/// Sets the verdicts on samples of `suite` that were taken outside a session.
pub(crate) fn judge_all(suite: &SuiteInfo, samples: &mut [Sample]) {
    let mut judge = Judge::new(suite);
    samples.iter().for_each(|sample| judge.hear(sample));
    for sample in samples {
        judge.rule(sample);
    }
}

/// Gathers answers. A later one can overturn a verdict, so ruling may be repeated.
pub(super) struct Judge {
    known: HashMap<Key, Answer>,
    inexact: HashSet<Key>,
    votes: HashMap<Key, Votes>,
}

/// What an answer is held against.
enum Standard<'a> {
    Known(Answer),
    Majority(Answer, &'a BTreeSet<String>),
    Split(&'a Votes),
    Nothing,
}

impl Judge {
    pub(super) fn new(suite: &SuiteInfo) -> Self {
        let (mut known, mut inexact) = (HashMap::new(), HashSet::new());
        for benchmark in &suite.benchmarks {
            let key = |name: &str| (benchmark.name.clone(), name.to_owned());
            let instances = benchmark.instances.iter();
            known.extend(instances.filter_map(|it| Some((key(&it.label), it.known?))));
            let engines = benchmark.engines.iter().filter(|engine| !engine.exact);
            inexact.extend(engines.map(|engine| key(&engine.name)));
        }
        let votes = HashMap::new();
        Self {
            known,
            inexact,
            votes,
        }
    }

    pub(super) fn hear(&mut self, sample: &Sample) {
        if let Some(answer) = open_answer(sample).filter(|_| self.is_exact(sample)) {
            let votes = self.votes.entry(instance_key(sample)).or_default();
            let voters = votes.entry(answer).or_default();
            voters.insert(sample.engine.clone());
        }
    }

    /// Sets the verdict on `sample` from what has been heard, and says whether it changed.
    pub(super) fn rule(&self, sample: &mut Sample) -> bool {
        let Some(answer) = open_answer(sample) else {
            return false;
        };
        let standard = self.standard(sample);
        let (checked, objection, answer_error) = match (self.is_exact(sample), standard) {
            (true, standard) => {
                let (checked, objection) = examine(answer, &standard);
                (checked, objection, None)
            }
            (false, Standard::Known(right)) => (Checked::Known, None, answer.checked_sub(right)),
            (false, Standard::Majority(right, _)) => {
                (Checked::Agreed, None, answer.checked_sub(right))
            }
            (false, _) => (Checked::None, None, None),
        };
        let ruled = Sample {
            status: objection.as_ref().map_or(Status::Ok, |_| Status::Wrong),
            checked,
            error: objection.unwrap_or_default(),
            answer_error,
            ..sample.clone()
        };
        std::mem::replace(sample, ruled) != *sample
    }

    fn is_exact(&self, sample: &Sample) -> bool {
        let key = (sample.benchmark.clone(), sample.engine.clone());
        !self.inexact.contains(&key)
    }

    fn standard(&self, sample: &Sample) -> Standard<'_> {
        let key = instance_key(sample);
        match (self.known.get(&key), self.votes.get(&key)) {
            (Some(&known), _) => Standard::Known(known),
            (None, Some(votes)) => count(votes),
            (None, None) => Standard::Nothing,
        }
    }
}

fn instance_key(sample: &Sample) -> Key {
    (sample.benchmark.clone(), sample.instance.clone())
}

/// The answer, unless the sample failed by itself. One that only this judge called wrong may yet be
/// cleared by later votes.
fn open_answer(sample: &Sample) -> Option<Answer> {
    let is_our_verdict = sample.status == Status::Wrong && sample.checked != Checked::None;
    sample
        .answer
        .filter(|_| sample.status == Status::Ok || is_our_verdict)
}

/// An engine has one vote, however many of its parameter settings take part.
fn count(votes: &Votes) -> Standard<'_> {
    let weight = |voters: &BTreeSet<String>| {
        let names = voters.iter().map(|name| name.split(':').next());
        names.collect::<BTreeSet<_>>().len()
    };
    let most = votes.values().map(weight).max();
    let mut leaders = votes.iter().filter(|(_, who)| Some(weight(who)) == most);
    match (leaders.next(), leaders.next()) {
        (Some((&answer, voters)), None) => Standard::Majority(answer, voters),
        _ => Standard::Split(votes),
    }
}

/// What an exact engine's answer was held against, and any objection to it.
fn examine(answer: Answer, standard: &Standard) -> (Checked, Option<String>) {
    let names = |voters: &BTreeSet<String>| Vec::from_iter(voters.iter().cloned()).join(" and ");
    match *standard {
        Standard::Known(known) if answer == known => (Checked::Known, None),
        Standard::Known(known) => {
            let objection = format!("answered {answer}, but the known answer is {known}");
            (Checked::Known, Some(objection))
        }
        Standard::Majority(agreed, voters) if answer != agreed => {
            let objection = format!("answered {answer}, but {} gave {agreed}", names(voters));
            (Checked::Agreed, Some(objection))
        }
        Standard::Majority(_, voters) if voters.len() > 1 => (Checked::Agreed, None),
        Standard::Majority(..) | Standard::Nothing => (Checked::None, None),
        Standard::Split(votes) => {
            let camps = votes.iter().take(4);
            let camps = camps.map(|(answer, who)| format!("{answer} from {}", names(who)));
            let camps = Vec::from_iter(camps).join(", ");
            let objection = format!("answers disagree ({camps}); another engine would decide");
            (Checked::Agreed, Some(objection))
        }
    }
}
