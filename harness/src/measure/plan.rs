//! What is measured, and in which order.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use crate::record::BenchmarkInfo;
use crate::suite::SuiteCase;

/// The cases of one round, in an order that depends only on `seed` and `round`.
///
/// Instances are shuffled, and then the cases of each. Samples that will be compared thus run close
/// together, with no engine always first.
pub(super) fn round_order<'a>(
    cases: &[SuiteCase<'a>],
    seed: u64,
    round: u32,
) -> Vec<SuiteCase<'a>> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    random.set_stream(round.into());
    let mut groups: Vec<Vec<SuiteCase>> = cases
        .chunk_by(|a, b| std::ptr::eq(a.instance, b.instance))
        .map(<[SuiteCase]>::to_vec)
        .collect();
    groups.shuffle(&mut random);
    for group in &mut groups {
        group.retain(|case| round <= case.rounds());
        group.shuffle(&mut random);
    }
    groups.concat()
}

/// The one-thread case on which each benchmark's ceiling is measured: its last parallel engine on
/// its last instance.
pub(super) fn ceiling_cases<'a>(cases: &[SuiteCase<'a>]) -> Vec<SuiteCase<'a>> {
    let last = |cases: &[SuiteCase<'a>]| {
        let several = |benchmark: &BenchmarkInfo| benchmark.threads.len() > 1;
        let mut cases = cases.iter().rev().filter(|case| is_own_parallel(case));
        cases
            .find(|case| case.threads == 1 && several(case.benchmark))
            .copied()
    };
    by_benchmark(cases).filter_map(last).collect()
}

/// The cases to trace: in each benchmark that asks for it, every parallel engine on the last
/// instance and the most threads.
pub(super) fn traced_cases<'a>(cases: &[SuiteCase<'a>]) -> Vec<SuiteCase<'a>> {
    let mut traced = Vec::new();
    for cases in by_benchmark(cases) {
        let wanted = cases.iter().filter(|it| it.traced && is_own_parallel(it));
        if let Some(last) = wanted.clone().next_back() {
            traced.extend(wanted.filter(|case| {
                std::ptr::eq(case.instance, last.instance) && case.threads == last.threads
            }));
        }
    }
    traced
}

fn by_benchmark<'a, 'b>(cases: &'b [SuiteCase<'a>]) -> impl Iterator<Item = &'b [SuiteCase<'a>]> {
    cases.chunk_by(|a, b| std::ptr::eq(a.benchmark, b.benchmark))
}

/// Outside programs can be neither traced nor trusted to run beside copies of themselves.
fn is_own_parallel(case: &SuiteCase) -> bool {
    case.engine.parallel && case.program.is_none()
}
