//! `--filter`: narrows a suite to the cases that match.

use std::collections::HashSet;

use anyhow::{Result, bail};
use regex::Regex;

use super::{Suite, SuiteCase};
use crate::record::{Limit, Target};

/// Keeps the cases whose name, or a part of it between slashes, matches `pattern`, either as plain
/// text or as a regular expression. With `keep_rivals`, the cases that their targets must beat stay.
pub(super) fn apply(suite: &mut Suite, pattern: &str, keep_rivals: bool) -> Result<()> {
    let regex = Regex::new(pattern).ok();
    let is_match = |case: &SuiteCase| {
        let name = case.to_string();
        let found = |regex: &Regex| name.split('/').chain([&*name]).any(|it| regex.is_match(it));
        name.contains(pattern) || regex.as_ref().is_some_and(found)
    };
    let all = suite.cases();
    let chosen: Vec<SuiteCase> = all.iter().copied().filter(is_match).collect();
    if let (true, Some(example)) = (chosen.is_empty(), all.first()) {
        bail!(
            "no case matches `{pattern}`; give text or a regular expression that occurs in a name such as {example} (--dry-run lists them)"
        );
    }
    let mut targets = suite.info.targets.clone();
    targets.retain(|target| stays(target, &all, &chosen));
    let mut kept: HashSet<String> = chosen.iter().map(SuiteCase::to_string).collect();
    if keep_rivals {
        let rivals = targets.iter().flat_map(|it| rivals(it, &all, &chosen));
        kept.extend(rivals.map(SuiteCase::to_string));
    }
    suite.info.targets = targets;
    suite.retain(kept);
    Ok(())
}

/// A target that never matched a case stays with its benchmark, so that it still fails.
fn stays(target: &Target, all: &[SuiteCase], chosen: &[SuiteCase]) -> bool {
    match all.iter().any(|case| case.is_under(target)) {
        true => chosen.iter().any(|case| case.is_under(target)),
        false => chosen
            .iter()
            .any(|it| it.benchmark.name == target.benchmark),
    }
}

fn rivals<'a>(
    target: &Target,
    all: &'a [SuiteCase<'a>],
    chosen: &[SuiteCase],
) -> Vec<&'a SuiteCase<'a>> {
    let Limit::FasterThan { engine, .. } = &target.limit else {
        return Vec::new();
    };
    let held = chosen.iter().filter(|case| case.is_under(target));
    let instances: HashSet<&str> = held.map(|case| case.instance.label.as_str()).collect();
    let is_rival = |case: &&SuiteCase| {
        case.benchmark.name == target.benchmark
            && case.engine.name == *engine
            && instances.contains(case.instance.label.as_str())
    };
    all.iter().filter(is_rival).collect()
}
