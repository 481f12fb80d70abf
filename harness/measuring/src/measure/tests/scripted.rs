//! Precision, clocks and retries, on samples that each test writes itself.

use std::cell::RefCell;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use searchbench_results::record::{RunInfo, Timing};
use searchbench_results::summary::Summary;

use super::*;

/// Right answers, in samples that a function completes. Ctrl-C comes where it gives none.
struct Scripted<F>(RefCell<F>);

impl<F: FnMut(&SuiteCase, Sample) -> Option<Sample>> Executor for Scripted<F> {
    fn sample(&self, case: &SuiteCase) -> Result<Sample, Interrupted> {
        let sample = Sample {
            answer: case.instance.known,
            seconds: Some(1.0),
            ..case.blank_sample()
        };
        self.0.borrow_mut()(case, sample).ok_or(Interrupted)
    }
}

/// Runs with a budget of `samples` new ones.
fn scripted(
    suite: &Suite,
    earlier: Tables,
    samples: usize,
    mut script: impl FnMut(&SuiteCase, Sample) -> Option<Sample>,
) -> Tables {
    let (mut rows, taken) = (earlier.clone(), Cell::new(0));
    let executor = Scripted(RefCell::new(|case: &SuiteCase, sample| {
        taken.set(taken.get() + 1);
        script(case, sample)
    }));
    let has_budget = || taken.get() < samples;
    let session = Session::new(suite, &executor, &mut rows, earlier).within(&has_budget);
    let _ = session.run(&mut |_, _| ());
    rows
}

fn to_five_percent(engines: &str) -> Suite {
    let overrides = Overrides {
        rounds: Some(3),
        precision: Some(0.05),
        ..Overrides::default()
    };
    suite::one_off("queens", "8", Some(engines), &Runner::builtin(), &overrides).unwrap()
}

fn summarised(suite: &Suite, rows: &Tables) -> Summary {
    let run = RunInfo {
        suite: suite.info.clone(),
        ..RunInfo::default()
    };
    Summary::of(&run, &rows.samples)
}

/// `bitboard` takes half the time of the others, give or take 20%. `seed` decides its noise.
fn noisy_bitboard(seed: u64) -> impl FnMut(&SuiteCase, Sample) -> Option<Sample> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    move |case, mut sample| {
        if case.engine.name == "bitboard" {
            sample.seconds = Some(random.random_range(0.4..0.6));
        }
        Some(sample)
    }
}

fn rounds_of(rows: &Tables, engine: &str) -> Vec<u32> {
    let own = rows.samples.iter().filter(|sample| sample.engine == engine);
    own.map(|sample| sample.round).collect()
}

#[test]
fn only_an_imprecise_ratio_gets_more_rounds_and_its_baseline_with_it() {
    let suite = to_five_percent("naive,bitboard,symmetric");
    let rows = scripted(&suite, Tables::default(), usize::MAX, noisy_bitboard(1));
    assert_eq!(rounds_of(&rows, "symmetric"), [1, 2, 3, 4, 5, 6, 7]);
    assert!(rounds_of(&rows, "bitboard").len() > 20);
    assert_eq!(rounds_of(&rows, "bitboard"), rounds_of(&rows, "naive"));
    assert!(
        summarised(&suite, &rows)
            .cases()
            .all(|it| it.meets_precision == Some(true))
    );
}

#[test]
fn a_spent_budget_leaves_whole_pairs_and_names_what_fell_short() {
    let suite = to_five_percent("naive,bitboard,symmetric");
    let rows = scripted(&suite, Tables::default(), 24, noisy_bitboard(1));
    assert_eq!(rounds_of(&rows, "bitboard"), rounds_of(&rows, "naive"));
    let warnings = searchbench_results::wording::warnings(&summarised(&suite, &rows)).concat();
    let words =
        "1 figure fell short of the precision of 5%, at worst queens 8, bitboard on 1 thread";
    assert!(warnings.contains(words), "{warnings}");
}

#[test]
fn a_run_that_is_stopped_while_it_refines_resumes_to_the_same_rows() {
    let suite = to_five_percent("naive,bitboard,symmetric");
    let whole = scripted(&suite, Tables::default(), usize::MAX, noisy_bitboard(1));
    for stop in [10, 23, 40] {
        let (mut left, mut script) = (0..stop, noisy_bitboard(1));
        let part = scripted(&suite, Tables::default(), usize::MAX, |case, sample| {
            left.next().and_then(|_| script(case, sample))
        });
        assert_eq!(part.samples.len(), stop);
        assert_eq!(
            scripted(&suite, part, usize::MAX, script).samples,
            whole.samples
        );
    }
}

#[test]
fn reported_intervals_hold_the_true_ratio_under_the_stopping_rule() {
    let mut suite = to_five_percent("naive,bitboard");
    suite.info.precision = Some(0.12);
    let holds = |&seed: &u64| {
        let rows = scripted(&suite, Tables::default(), usize::MAX, noisy_bitboard(seed));
        let speed = summarised(&suite, &rows).benchmarks[0].cases[1]
            .speed
            .unwrap();
        assert!(speed.high() / speed.value <= 1.12 && speed.value / speed.low() <= 1.12);
        (speed.low()..=speed.high()).contains(&2.0)
    };
    let held = (0..100).filter(holds).count();
    println!("{held} of 100");
    assert!(held >= 95, "{held} of 100");
}

#[test]
fn one_sample_without_a_time_of_its_own_puts_the_whole_case_on_the_process_clock() {
    let mut clocks = [Timing::Own, Timing::Process, Timing::Own].into_iter();
    let rows = scripted(&queens("8", "naive"), Tables::default(), 0, |_, sample| {
        let timing = clocks.next();
        Some(Sample {
            seconds: Some(if timing == Some(Timing::Own) {
                0.001
            } else {
                0.5
            }),
            process_seconds: Some(0.5),
            timing,
            ..sample
        })
    });
    let clocks = Vec::from_iter(rows.samples.iter().map(|it| (it.timing, it.seconds)));
    assert_eq!(clocks, [(Some(Timing::Process), Some(0.5)); 3]);
}

#[test]
fn resuming_retries_a_failure_of_the_surroundings_but_not_of_the_engine() {
    let suite = queens("8", "naive,bitboard");
    let failed = scripted(&suite, Tables::default(), 0, |case, sample| {
        let printed = match case.engine.name.as_str() {
            "naive" => "cc: No space left on device",
            _ => "Segmentation fault",
        };
        let fault = crate::measure::protocol::Fault::crashed("failed").quoting(printed);
        Some(Sample {
            round: sample.round,
            ..crate::measure::protocol::sample(fault.into(), case)
        })
    });
    let rows = scripted(&suite, failed, 0, |_, sample| Some(sample));
    assert_eq!(rounds_of(&rows, "naive"), [1, 2, 3]);
    assert_eq!(
        verdicts(&rows.samples, "naive"),
        [(Status::Ok, Checked::Known)].into()
    );
    assert_eq!(rounds_of(&rows, "bitboard"), [1]);
}
