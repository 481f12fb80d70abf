//! Comparisons of made-up builds, without clocks.

use std::cell::{Cell, RefCell};

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::Verdict::{Added, Fail, Inconclusive, Pass, Removed};
use super::*;
use crate::registry::Registry;
use crate::suite::{self, Overrides};

struct Fake<F>(F);

impl<F: Fn(&SuiteCase) -> Sample> Executor for Fake<F> {
    fn sample(&self, case: &SuiteCase) -> Result<Sample, Interrupted> {
        Ok(self.0(case))
    }
}

fn took(seconds: f64) -> Sample {
    Sample {
        seconds: Some(seconds),
        ..Sample::default()
    }
}

fn ended(status: Status) -> Sample {
    Sample {
        status,
        ..Sample::default()
    }
}

/// Compares two builds on N-Queens of the given `sizes`, with a budget of 100 more pairs.
fn compare(
    sizes: &str,
    old: impl Fn(&SuiteCase) -> Sample,
    new: impl Fn(&SuiteCase) -> Sample,
) -> Vec<Finding> {
    let (registry, overrides) = (Registry::builtin(), Overrides::default());
    let suite = suite::one_off("queens", sizes, Some("naive"), &registry, &overrides).unwrap();
    let comparison = Comparison {
        old: &Fake(old),
        new: &Fake(new),
        threshold: 0.05,
    };
    let mut budget = 0..100;
    let mut random = ChaCha8Rng::seed_from_u64(1);
    comparison
        .run(&suite.cases(), &mut random, |_| budget.next().is_some())
        .unwrap()
}

fn verdicts(findings: &[Finding]) -> Vec<Verdict> {
    findings.iter().map(|finding| finding.verdict).collect()
}

#[test]
fn clear_cases_stop_early_and_leave_the_budget_to_the_unclear_one() {
    let flip = Cell::new(false);
    let new = |case: &SuiteCase| match case.instance.label.as_str() {
        "4" => took(1.04),
        "5" => took(1.06),
        _ => took(if flip.replace(!flip.get()) { 0.8 } else { 1.3 }),
    };
    let findings = compare("4,5,6", |_| took(1.0), new);
    assert_eq!(verdicts(&findings), [Pass, Fail, Inconclusive]);
    assert_eq!(findings[0].figure, "+4.0% (up to +4.0%), 7 pairs");
    assert_eq!(findings[1].figure, "+6.0% (+6.0% to +6.0%), 9 pairs");
    assert!(findings[2].figure.ends_with(", 87 pairs"), "{findings:?}");
}

#[test]
fn a_machine_that_slows_down_steadily_raises_no_alarm() {
    let order = RefCell::new(String::new());
    let drifting = |side| {
        order.borrow_mut().push(side);
        took(1.1_f64.powi(order.borrow().len() as i32))
    };
    let findings = compare("8", |_| drifting('o'), |_| drifting('n'));
    assert_eq!(verdicts(&findings), [Inconclusive]);
    let order = order.into_inner();
    let old_first = order
        .as_bytes()
        .chunks(2)
        .filter(|pair| pair == b"on")
        .count();
    assert!((35..=65).contains(&old_first), "{order}");
}

#[test]
fn a_case_that_one_side_cannot_time_gets_its_own_verdict() {
    for (old, new, verdict) in [
        (ended(Status::Skipped), took(1.0), Added),
        (took(1.0), ended(Status::Skipped), Removed),
        (ended(Status::Timeout), took(1.0), Inconclusive),
        (ended(Status::Crashed), took(1.0), Fail),
        (took(1.0), ended(Status::Timeout), Fail),
        (ended(Status::Skipped), ended(Status::Crashed), Fail),
    ] {
        let findings = compare("8", |_| old.clone(), |_| new.clone());
        assert_eq!(findings[0].verdict, verdict, "{old:?} {new:?}");
        assert!(
            findings.last().unwrap().verdict >= Inconclusive,
            "nothing was compared"
        );
    }
}

#[test]
fn a_faster_build_with_a_wrong_answer_fails() {
    let wrong = |_: &SuiteCase| Sample {
        answer: Some(91),
        ..took(0.5)
    };
    let findings = compare("8", |_| took(1.0), wrong);
    assert_eq!(verdicts(&findings), [Fail]);
    assert_eq!(
        findings[0].figure,
        "wrong: answered 91, but the known answer is 92"
    );
}
