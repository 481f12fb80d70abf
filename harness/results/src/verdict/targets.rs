//! The first gate: a suite's promises on time, memory, nodes and speed.

use std::collections::BTreeMap;

use super::judgement::{Figure, Gate, Judgement, Verdict, failure_figure};
use crate::record::{Limit, Target};
use crate::summary::{Benchmark, CaseSummary, Entrant, Metric, Summary};
use crate::units::{Unit, grouped};
use crate::wording::study;

/// Holds each of the suite's targets against every case that it matches.
///
/// A target fails if it matches no case, or one without the figure.
pub fn judge_targets(summary: &Summary) -> Vec<Judgement> {
    let targets = summary.run.suite.targets.iter();
    targets.flat_map(|target| judge(target, summary)).collect()
}

fn judge(target: &Target, summary: &Summary) -> Vec<Judgement> {
    let limit = describe(&target.limit);
    let judgement = |subject, figure: Figure, verdict| {
        Judgement::new(Gate::Targets, subject, figure, &limit, verdict)
    };
    let lacking =
        (target.requires.as_ref()).filter(|&set| *set != summary.run.machine.instruction_set);
    if let Some(set) = lacking {
        let why = format!("this CPU has no {}", set.to_uppercase());
        return vec![judgement(pattern(target), why.into(), Verdict::Skipped)];
    }
    let benchmark = summary.benchmark(&target.benchmark);
    let findings = benchmark.map_or_else(Vec::new, |benchmark| findings(target, benchmark));
    let conclude = |(subject, finding): (String, Finding)| match finding {
        Ok((figure, holds)) => judgement(subject, figure.into(), Verdict::pass_if(holds)),
        Err(why) => judgement(subject, why, Verdict::Fail),
    };
    let mut judgements = Vec::from_iter(findings.into_iter().map(conclude));
    if judgements.is_empty() {
        let why = "matches no case".into();
        judgements.push(judgement(pattern(target), why, Verdict::Fail));
    }
    judgements
}

/// The figure and whether it meets the limit, or why there is none.
type Finding = Result<(String, bool), Figure>;

/// A finding for each case that the target covers, or for each entrant if it is about all their cases.
fn findings(target: &Target, benchmark: &Benchmark) -> Vec<(String, Finding)> {
    let (mut findings, mut covered) = (Vec::new(), BTreeMap::<Entrant, Vec<usize>>::new());
    for (peers, instance) in benchmark.by_instance().zip(benchmark.instances()) {
        let family = &benchmark.info.instances[instance].family;
        let is_of_family = target.family.is_none() || target.family == *family;
        for case in peers
            .iter()
            .filter(|case| is_of_family && covers(target, case))
        {
            match target.limit {
                Limit::MinSolved(_) | Limit::MaxGap(_) => {
                    covered.entry(case.entrant()).or_default().push(instance)
                }
                _ => findings.push((case.name(), measure(&target.limit, case, peers))),
            }
        }
    }
    for (entrant, instances) in covered {
        let own = Target {
            engine: Some(benchmark.engine(entrant).name.clone()),
            threads: Some(entrant.threads),
            ..target.clone()
        };
        let score = benchmark.score(entrant, &instances);
        let finding = match (&target.limit, score.mean_gap) {
            _ if benchmark.was_wrong(entrant) => Err("gave a wrong answer".into()),
            (&Limit::MinSolved(least), _) => Ok((
                format!("{} solved", study::solved(&score)),
                score.solved >= least,
            )),
            // The best value of the run itself would make every leader's gap 0.
            _ if instances.iter().any(|&it| !benchmark.has_reference(it)) => {
                Err("not every instance has a known, a best known or a proved value".into())
            }
            (&Limit::MaxGap(most), Some(gap)) => Ok((study::gap(gap), gap <= most)),
            _ => Err("the problem has no `goal`, so no gap".into()),
        };
        findings.push((pattern(&own), finding));
    }
    findings
}

fn covers(target: &Target, case: &CaseSummary) -> bool {
    let is_the_rival = target.engine.is_none()
        && matches!(&target.limit, Limit::FasterThan { engine, .. } if **engine == *case.engine);
    !is_the_rival && target.matches(&case.benchmark, &case.instance, &case.engine, case.threads)
}

/// `peers` share the instance.
fn measure(limit: &Limit, case: &CaseSummary, peers: &[CaseSummary]) -> Finding {
    competing(case)?;
    match limit {
        Limit::MaxSeconds(most) => {
            let seconds = case.seconds.ok_or("no time was measured")?;
            Ok((Unit::Seconds.show_estimate(seconds), seconds.value <= *most))
        }
        Limit::MaxBytes(most) => {
            let bytes = case
                .figure(Metric::Memory)
                .ok_or("no memory was measured")?;
            Ok((Unit::Bytes.show(bytes), bytes <= *most as f64))
        }
        Limit::Nodes(exact) => {
            let nodes = steady_nodes(case)?;
            Ok((format!("{} nodes", grouped(nodes)), nodes == *exact))
        }
        Limit::FasterThan { engine, by } => {
            let speed = case.speed_against(rival(engine, case, peers)?);
            let speed = speed.ok_or("no time was measured")?;
            Ok((Unit::Ratio.show_estimate(speed), speed.value >= *by))
        }
        Limit::MinSolved(_) | Limit::MaxGap(_) => {
            unreachable!("these limit all instances together")
        }
    }
}

/// The count that every round gave, or why there is none.
pub(super) fn steady_nodes(case: &CaseSummary) -> Result<u64, Figure> {
    if !case.is_ok() {
        Err(failure_figure(case.status, &case.error))
    } else if !case.nodes_repeat() {
        Err("the node count differs between rounds".into())
    } else {
        case.nodes.ok_or_else(|| "no nodes were reported".into())
    }
}

/// `engine` on as many threads as `case`, or else on its fewest.
fn rival<'a>(
    engine: &str,
    case: &CaseSummary,
    peers: &'a [CaseSummary],
) -> Result<&'a CaseSummary, Figure> {
    let rival = peers
        .iter()
        .filter(|peer| &*peer.engine == engine && peer.entrant() != case.entrant())
        .min_by_key(|peer| (peer.threads != case.threads, peer.threads))
        .ok_or_else(|| format!("{engine} did not run"))?;
    competing(rival).map_err(|why| why.of(engine))
}

/// The case, or why its figures count for nothing.
fn competing(case: &CaseSummary) -> Result<&CaseSummary, Figure> {
    match (case.is_ok(), case.disqualified) {
        (false, _) => Err(failure_figure(case.status, &case.error)),
        (true, true) => Err("gave a wrong answer elsewhere".into()),
        (true, false) => Ok(case),
    }
}

fn describe(limit: &Limit) -> String {
    match limit {
        Limit::MaxSeconds(most) => format!("at most {}", Unit::Seconds.tick(*most)),
        Limit::MaxBytes(most) => format!("at most {}", Unit::Bytes.tick(*most as f64)),
        Limit::MinSolved(least) => format!("at least {least} solved"),
        Limit::MaxGap(most) => format!("a mean gap of at most {}", Unit::Share.tick(*most)),
        Limit::Nodes(exact) => format!("exactly {}", grouped(exact)),
        Limit::FasterThan { engine, by } => {
            format!("at least {} as fast as {engine}", Unit::Ratio.tick(*by))
        }
    }
}

fn pattern(target: &Target) -> String {
    let threads = target.threads.map(|threads| format!("t{threads}"));
    let instances = target.instance.clone().or(target.family.clone());
    let parts = [&instances, &target.engine, &threads];
    let parts = parts.map(|part| part.as_deref().unwrap_or("*"));
    format!("{}/{}", target.benchmark, parts.join("/"))
}
