//! Decides which cases have an old build to be compared with.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, ensure};

use crate::gate::{Gate, Judgement, OldBinary, Verdict};
use crate::measure::Measure;
use crate::revision::Revisions;
use crate::suite::{Suite, SuiteCase};

pub(super) struct Pairing<'a> {
    pub(super) paired: Vec<SuiteCase<'a>>,
    /// Why each of the others is not.
    pub(super) left_out: Vec<Judgement>,
}

impl<'a> Pairing<'a> {
    pub(super) fn of(
        suite: &'a Suite,
        old: Option<&OldBinary>,
        revisions: &Revisions,
        measure: Measure,
    ) -> Result<Self> {
        let mut cases = suite.cases();
        if measure == Measure::Instructions {
            let needs_old = cases.iter().any(|case| case.program.is_none());
            ensure!(
                !needs_old || old.is_none_or(OldBinary::counts_instructions),
                "the old build is from a searchbench that cannot count instructions; compare with it by --measure time"
            );
            cases = on_one_thread(cases);
        }
        let has_old_revision = revisions.old.checkout.is_some();
        let files = if has_old_revision {
            suite.named_files()
        } else {
            Vec::new()
        };
        let added = files
            .into_iter()
            .filter(|file| revisions.has_added(&file.path));
        let added: HashMap<String, String> = added.map(|file| (file.engine, file.name)).collect();

        let (mut paired, mut left_out) = (Vec::new(), Vec::new());
        for case in cases {
            let skipped = |why| Some((Verdict::Skipped, format!("not compared: {why}")));
            let obstacle = match case.program {
                Some(program) if program.old_command.is_some() => None,
                Some(_) if has_old_revision => (added.get(&case.engine.name))
                    .map(|file| (Verdict::Added, format!("only the new revision has {file}"))),
                Some(_) => skipped("it has no `old_command`"),
                None if old.is_some() => None,
                None if has_old_revision => skipped("this repository does not build it"),
                None => skipped("there is no --against"),
            };
            match obstacle {
                Some((verdict, why)) => {
                    left_out.push(Judgement::new(
                        Gate::Against,
                        case.to_string(),
                        why,
                        "none",
                        verdict,
                    ));
                }
                None => paired.push(case),
            }
        }
        Ok(Self { paired, left_out })
    }
}

/// Each engine on each instance, once.
fn on_one_thread(cases: Vec<SuiteCase>) -> Vec<SuiteCase> {
    let mut seen = HashSet::new();
    let serial = cases
        .into_iter()
        .map(|case| SuiteCase { threads: 1, ..case });
    serial
        .filter(|case| seen.insert(case.to_string()))
        .collect()
}
