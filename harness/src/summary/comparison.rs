//! Two runs side by side. Their samples are not paired, so only large changes can be told.

use std::collections::HashMap;

use super::{Benchmark, CaseSummary, Entrant, Summary, Verdict};
use crate::record::RunInfo;
use crate::stats::{self, Estimate};

/// One of several runs.
#[derive(Debug)]
pub(crate) struct Run {
    pub(crate) label: String,
    pub(crate) summary: Summary,
}

/// The same case in two runs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pair<'a> {
    pub(crate) before: &'a CaseSummary,
    pub(crate) after: &'a CaseSummary,
}

impl Pair<'_> {
    /// The time before over the time after.
    pub(crate) fn speed(&self) -> Option<Estimate> {
        Some(stats::ratio_of_medians(
            self.before.seconds?,
            self.after.seconds?,
        ))
    }

    /// The nodes after over the nodes before.
    pub(crate) fn nodes(&self) -> Option<Estimate> {
        self.after.nodes_against(self.before)
    }
}

/// A benchmark that both runs have cases of.
#[derive(Debug)]
pub(crate) struct Shared<'a> {
    pub(crate) before: &'a Benchmark,
    pub(crate) after: &'a Benchmark,
    /// In the order of the later run.
    pub(crate) pairs: Vec<Pair<'a>>,
}

impl Benchmark {
    /// For each instance, its place in `other`. One with only its label in common is not the same.
    pub(crate) fn counterparts(&self, other: &Self) -> HashMap<usize, usize> {
        let label = |place: usize| (other.info.instances[place].label.as_str(), place);
        let places: HashMap<&str, usize> = other.instances().into_iter().map(label).collect();
        let counterpart = |own: usize| {
            let instance = &self.info.instances[own];
            let place = *places.get(instance.label.as_str())?;
            let (value, other) = (&instance.value, &other.info.instances[place].value);
            (value == other || value.is_null() || other.is_null()).then_some((own, place))
        };
        self.instances()
            .into_iter()
            .filter_map(counterpart)
            .collect()
    }
}

impl<'a> Shared<'a> {
    fn of(before: &'a Benchmark, after: &'a Benchmark) -> Self {
        let instances = after.counterparts(before);
        let engines = before
            .info
            .engines
            .iter()
            .map(|engine| engine.name.as_str());
        let engines: HashMap<&str, usize> = engines.zip(0..).collect();
        let pairs = after.cases.iter().filter_map(|case| {
            let instance = *instances.get(&(case.instance_index as usize))?;
            let entrant = Entrant {
                engine: *engines.get(&*case.engine)?,
                threads: case.threads,
            };
            Some(Pair {
                before: before.case(instance, entrant)?,
                after: case,
            })
        });
        Self {
            before,
            after,
            pairs: pairs.collect(),
        }
    }

    /// The pairs of each entrant of the later run.
    pub(crate) fn by_entrant(&self) -> Vec<(Entrant, Vec<Pair<'a>>)> {
        let mut pairs = self.pairs.clone();
        pairs.sort_by_key(|pair| pair.after.entrant());
        let groups = pairs.chunk_by(|a, b| a.after.entrant() == b.after.entrant());
        groups
            .map(|group| (group[0].after.entrant(), group.to_vec()))
            .collect()
    }
}

impl Verdict {
    /// After against before, over the pairs that finished both times; `None` after a wrong answer.
    pub(crate) fn of_pairs(pairs: &[Pair]) -> Option<Self> {
        if pairs
            .iter()
            .any(|pair| pair.before.was_wrong() || pair.after.was_wrong())
        {
            return None;
        }
        Self::of(
            pairs
                .iter()
                .filter_map(|pair| Some((pair.speed()?, pair.nodes()))),
        )
    }
}

impl Summary {
    /// The benchmarks in which this run and an earlier one have cases in common.
    pub(crate) fn shared_with<'a>(&'a self, before: &'a Self) -> Vec<Shared<'a>> {
        let shared = self
            .benchmarks
            .iter()
            .filter_map(|after| Some(Shared::of(before.benchmark(&after.info.name)?, after)));
        shared.filter(|shared| !shared.pairs.is_empty()).collect()
    }
}

impl Run {
    /// A sentence if the `other` run came from another machine, and one if from another build.
    pub(crate) fn differences(&self, other: &Self) -> Vec<String> {
        let differing = |facts: fn(&RunInfo) -> Vec<(&str, String)>| {
            let pairs = facts(&self.summary.run)
                .into_iter()
                .zip(facts(&other.summary.run));
            let changes =
                pairs
                    .filter(|(own, other)| own != other)
                    .map(|((name, own), (_, other))| {
                        let [own, other] = [own, other].map(|fact| {
                            if fact.is_empty() {
                                "unknown".to_owned()
                            } else {
                                fact
                            }
                        });
                        format!("{name}: {own} against {other}")
                    });
            Some(changes.collect::<Vec<_>>().join("; ")).filter(|changes| !changes.is_empty())
        };
        let both = format!("{} and {}", self.label, other.label);
        let machines = differing(machine_facts).map(|changes| {
            format!("The runs {both} came from different machines ({changes}), so their times say little about the code. Node counts still compare.")
        });
        let builds = differing(build_facts)
            .map(|changes| format!("The runs {both} came from different builds ({changes})."));
        machines.into_iter().chain(builds).collect()
    }
}

/// What is known of a run's machine, by name. What is unknown is empty.
pub(crate) fn machine_facts(run: &RunInfo) -> Vec<(&str, String)> {
    let machine = &run.machine;
    let count = |count: usize| {
        if count == 0 {
            String::new()
        } else {
            count.to_string()
        }
    };
    vec![
        ("CPU", machine.cpu.clone()),
        ("Architecture", machine.arch.clone()),
        ("Instruction set", machine.instruction_set.clone()),
        ("Physical cores", count(machine.physical_cores.unwrap_or(0))),
        ("Logical CPUs", count(machine.logical_cpus)),
        ("Usable CPUs", count(machine.usable_cpus)),
        ("System", machine.os.clone()),
    ]
}

/// What is known of a run's build, by name. What is unknown is empty.
pub(crate) fn build_facts(run: &RunInfo) -> Vec<(&str, String)> {
    let build = &run.build;
    vec![
        ("Version", build.version.clone()),
        ("Revision", build.revision.clone().unwrap_or_default()),
        ("Profile", build.profile.clone()),
        ("Compiler", build.compiler.clone()),
        ("Target", build.target.clone()),
        ("Binary", build.fingerprint.clone()),
    ]
}
