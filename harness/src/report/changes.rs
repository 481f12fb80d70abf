//! Which engines got faster, got slower or broke between two runs. A mean over the engines would let
//! a gain hide a loss, so each is named.

use super::document::at_most;
use crate::stats::Relation;
use crate::summary::{HeadToHead, Pair, Shared};
use crate::units::{Unit, counted};
use crate::wording::mishap;

/// The most engines that one list names.
const MOST_NAMED: usize = 10;

pub(super) fn finding(shared: &Shared) -> String {
    let [mut faster, mut slower, mut mixed, mut broke, mut mended] = [const { Vec::new() }; 5];
    let mut unchanged = 0;
    for (entrant, pairs) in shared.by_entrant() {
        let name = shared.after.name(entrant);
        let is_broken = pairs.iter().any(has_broken);
        broke.extend(is_broken.then(|| name.clone()));
        let is_mended = pairs
            .iter()
            .any(|it| !it.before.is_ok() && it.after.is_ok());
        mended.extend(is_mended.then(|| name.clone()));
        let Some(change) = HeadToHead::of_pairs(&pairs) else {
            continue;
        };
        let with_speed = format!(
            "{name}, at {} the speed",
            Unit::Ratio.show_estimate(change.speed)
        );
        match (change.relation(), change.better, change.worse) {
            (Relation::Faster, _, 0) => faster.push(with_speed),
            (Relation::Slower, 0, _) => slower.push(with_speed),
            (_, 0, 0) => unchanged += usize::from(!is_broken),
            (_, better, worse) => mixed.push(format!(
                "{name}, faster on {better} and slower on {worse} of {}",
                change.instances
            )),
        }
    }
    let lists = [
        ("Broke", broke),
        ("Slower", slower),
        ("Faster", faster),
        ("Changed on some instances", mixed),
        ("Now finishes", mended),
    ];
    let mut sentences: Vec<String> = lists.into_iter().filter_map(sentence).collect();
    if unchanged > 0 {
        let noun = if sentences.is_empty() {
            "engine"
        } else {
            "other"
        };
        sentences.push(format!("No clear change in {}.", counted(unchanged, noun)));
    }
    if sentences.is_empty() {
        sentences.push("No case finished with right answers in both runs.".to_owned());
    }
    format!("{}. {}", shared.after.info.name, sentences.join(" "))
}

fn sentence((opening, mut names): (&str, Vec<String>)) -> Option<String> {
    if names.len() > MOST_NAMED {
        let more = names.split_off(MOST_NAMED).len();
        names.push(format!("and {more} more"));
    }
    (!names.is_empty()).then(|| format!("{opening}: {}.", names.join("; ")))
}

fn has_broken(pair: &Pair) -> bool {
    pair.before.is_ok() && !pair.after.is_ok()
}

/// A sentence for each engine that fails a case which it finished before.
pub(super) fn broken(shared: &[Shared]) -> Vec<String> {
    let sentences = shared.iter().flat_map(|shared| {
        shared
            .by_entrant()
            .into_iter()
            .filter_map(|(entrant, pairs)| {
                let broken = pairs.into_iter().filter(has_broken).map(|pair| pair.after);
                let case = broken.min_by_key(|case| !case.was_wrong())?;
                Some(format!(
                    "{}: {} broke on instance {}, {}",
                    case.benchmark,
                    shared.after.name(entrant),
                    case.instance,
                    mishap(case.status, &case.error)
                ))
            })
    });
    at_most(MOST_NAMED, sentences)
}
