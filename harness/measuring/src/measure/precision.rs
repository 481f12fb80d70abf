//! Which cases get rounds beyond their benchmark's, to make their ratios as precise as asked.

use std::collections::{HashMap, HashSet};

use searchbench_results::record::{RunInfo, Sample, SuiteInfo};
use searchbench_results::summary::{CaseSummary, Summary};

use super::plan::CaseKey;
use crate::suite::MAX_ROUNDS;

/// How many extra rounds to take before the next look, when `done` have been taken. Each look reads
/// every sample, so looks thin out as the rounds grow.
pub(super) fn rounds_until_next_look(done: u32) -> u32 {
    (done / 16).max(1)
}

/// Both sides of each ratio that is still imprecise after `done` extra rounds, so that it gets pairs.
///
/// Later samples are ignored, so a resumed run retraces the choices of the one that it continues.
pub(super) fn cases_to_refine(
    suite: &SuiteInfo,
    samples: &[Sample],
    done: u32,
) -> HashSet<CaseKey> {
    let Some(precision) = suite.precision else {
        return HashSet::new();
    };
    let benchmarks = suite.benchmarks.iter();
    let last_round: HashMap<&str, u32> =
        benchmarks.map(|it| (&*it.name, it.rounds + done)).collect();
    let run = RunInfo {
        suite: suite.clone(),
        ..RunInfo::default()
    };
    let is_earlier = |it: &&Sample| {
        last_round
            .get(&*it.benchmark)
            .is_some_and(|&last| it.round <= last)
    };
    let summary = Summary::of(&run, samples.iter().filter(is_earlier));
    let mut wanted = HashSet::new();
    for benchmark in &summary.benchmarks {
        let next = benchmark.info.rounds + done + 1;
        let may_go_on =
            |case: &CaseSummary| benchmark.engine(case.entrant()).rounds(MAX_ROUNDS) >= next;
        for figure in benchmark.imprecise_figures(precision) {
            let sides = [figure.case].into_iter().chain(figure.against);
            if sides.clone().all(may_go_on) {
                wanted.extend(sides.map(key));
            }
        }
    }
    wanted
}

fn key(case: &CaseSummary) -> CaseKey {
    let [benchmark, instance, engine] =
        [&case.benchmark, &case.instance, &case.engine].map(|name| name.to_string());
    (benchmark, instance, engine, case.threads)
}
