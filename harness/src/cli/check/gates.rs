//! Decides which gates a check has, and measures what they need.

use std::time::Instant;

use anyhow::Result;

use super::{Args, OnInconclusive, files};
use crate::cli::progress;
use crate::gate::{self, Baseline, Comparison, Finding, Gate, OldBinary, Verdict, Verdicts};
use crate::measure::{self, Processes};
use crate::record::RunInfo;
use crate::registry::Registry;
use crate::suite::{self, Overrides, Suite, SuiteCase};
use crate::summary::Summary;
use crate::system::interrupt;
use crate::units::counted;

pub(super) fn run(args: &Args, registry: &Registry) -> Result<Verdicts> {
    let old = args.against.as_deref().map(OldBinary::open).transpose()?;
    let overrides = Overrides {
        keep_rivals: true,
        retired_engines: old
            .iter()
            .flat_map(|old| old.retired_engines(registry))
            .collect(),
        ..args.selection.overrides()
    };
    let suite = suite::load(&args.suite, registry, &overrides)?;
    let baseline = files::read_baseline(args)?;
    let mut check = Check {
        args,
        suite: &suite,
        findings: Vec::new(),
        notes: suite.remarks.clone(),
    };
    // Ctrl-C waits until the scratch folders of outside programs are removed.
    interrupt::deferred(move || {
        check.pass_gates(Processes::new(registry), baseline, old.as_ref())?;
        Ok(check.conclude())
    })?
}

struct Check<'a> {
    args: &'a Args,
    suite: &'a Suite,
    findings: Vec<Finding>,
    notes: Vec<String>,
}

impl Check<'_> {
    fn pass_gates(
        &mut self,
        executor: Processes,
        baseline: Option<Baseline>,
        old: Option<&OldBinary>,
    ) -> Result<()> {
        let has_old_side = |case: &&SuiteCase| match case.program {
            Some(program) => program.old_command.is_some(),
            None => old.is_some(),
        };
        let cases = self.suite.cases();
        let paired: Vec<SuiteCase> = cases.iter().filter(has_old_side).copied().collect();
        let compares = old.is_some() || !paired.is_empty();
        let has_limits = baseline.is_some() || !self.suite.info.targets.is_empty();
        if !has_limits && !compares {
            self.note(
                "only the answers were checked; add a [[target]], --update-baseline or --against",
            );
        }
        // Pairs check their own answers, so if every case is in one, rounds would add nothing.
        if has_limits || paired.len() < cases.len() {
            self.judge_rounds(&executor, baseline)?;
        }
        if compares {
            self.compare(&executor.brief(), &paired)?;
        }
        match old
            .filter(|_| self.args.selection.is_whole())
            .map(|old| old.removed_cases(&self.args.suite, &cases))
        {
            Some(Ok(removed)) => self.findings.extend(removed),
            Some(Err(_)) => {
                self.note("the old build cannot read this suite, so removed cases are not listed")
            }
            None => {}
        }
        Ok(())
    }

    fn judge_rounds(&mut self, executor: &Processes, baseline: Option<Baseline>) -> Result<()> {
        let spinner = progress::bar(0).with_message("measuring");
        spinner.enable_steady_tick(progress::REDRAW);
        let samples = measure::collect(self.suite, executor)?;
        let run = RunInfo {
            suite: self.suite.info.clone(),
            ..RunInfo::default()
        };
        let summary = Summary::of(&run, &samples);
        self.findings.extend(gate::judge_answers(&summary));
        self.findings.extend(gate::judge_targets(&summary));
        if let Some(mut baseline) = baseline {
            if self.args.update_baseline {
                self.update(&mut baseline, &summary)?;
            }
            self.findings
                .extend(baseline.judge(&summary, self.args.selection.is_whole()));
        }
        Ok(())
    }

    fn update(&mut self, baseline: &mut Baseline, summary: &Summary) -> Result<()> {
        let path =
            files::baseline_path(self.args).filter(|_| !self.has(Gate::Answers, Verdict::Fail));
        let Some(path) = path else {
            self.note("the baseline was left as it is, because an engine failed");
            return Ok(());
        };
        baseline.update(summary, self.args.selection.is_whole());
        files::write_baseline(&path, baseline)?;
        self.note(format!(
            "{} now holds {}",
            path.display(),
            counted(baseline.cases(), "node count")
        ));
        Ok(())
    }

    fn compare(&mut self, executor: &Processes, cases: &[SuiteCase]) -> Result<()> {
        let comparison = Comparison {
            old: &executor.old(self.args.against.as_deref()),
            new: executor,
            threshold: self.args.threshold,
        };
        let spinner = progress::bar(0).with_message("timing pairs");
        // The budget starts after the first pairs, which may have had to build their programs.
        let mut start = None;
        let findings = comparison.run(cases, &mut rand::rng(), |undecided| {
            spinner.set_message(format!(
                "timing pairs: {undecided} of {} undecided",
                cases.len()
            ));
            start.get_or_insert_with(Instant::now).elapsed() < self.args.budget
        })?;
        self.findings.extend(findings);
        Ok(())
    }

    fn conclude(mut self) -> Verdicts {
        let is_stale = [Verdict::Fail, Verdict::Added, Verdict::Removed]
            .map(|verdict| self.has(Gate::Nodes, verdict));
        if is_stale.contains(&true) && !self.args.update_baseline {
            self.note("if the change in node counts is meant, record it with --update-baseline");
        }
        if self.has(Gate::Against, Verdict::Inconclusive) {
            self.note("an inconclusive case needs a longer --budget, a narrower --filter or a quieter machine");
        }
        if self.has(Gate::Targets, Verdict::Fail) {
            if cfg!(debug_assertions) {
                self.note("this is a debug build; build with --release to meet targets on time and memory");
            }
            if searchbench_engines::cpu::instruction_set() == "portable" {
                self.note("this CPU has no AVX2, so the vector engines ran their portable twins");
            }
        }
        Verdicts {
            suite: self.suite.info.name.clone(),
            findings: self.findings,
            notes: self.notes,
            inconclusive_fails: self.args.on_inconclusive == OnInconclusive::Fail,
        }
    }

    fn has(&self, gate: Gate, verdict: Verdict) -> bool {
        self.findings
            .iter()
            .any(|finding| (finding.gate, finding.verdict) == (gate, verdict))
    }

    fn note(&mut self, note: impl Into<String>) {
        self.notes.push(note.into());
    }
}
