//! Turns a `[[benchmark]]` table into engines and instances, or says what is wrong with it.

use std::collections::{BTreeMap, HashSet};
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use searchbench_engines::{Context, Description, Files, Refusal, unknown_word};
use toml::Spanned;

use super::file::{BenchmarkTable, EngineTable, SuiteFile};
use super::program::{self, Program};
use super::source::Source;
use super::values::{self, Threads};
use super::{Overrides, Placeholders, instances};
use crate::record::{BenchmarkInfo, EngineInfo, InstanceInfo};
use crate::registry::{AnyProblem, Registry};

/// With six or more, a median's interval needs no assumption about the distribution.
const DEFAULT_ROUNDS: u32 = 7;
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);

/// All that a benchmark's table may refer to.
pub(super) struct Scope<'a> {
    pub source: &'a Source,
    pub file: &'a SuiteFile,
    pub programs: &'a BTreeMap<String, Program>,
    pub registry: &'a Registry,
    pub overrides: &'a Overrides,
    /// Lent to engines, to ask whether they would accept an instance.
    pub context: Context,
}

impl Scope<'_> {
    /// Reads a benchmark of at most `room` cases.
    pub(super) fn benchmark(&self, table: &BenchmarkTable, room: usize) -> Result<BenchmarkInfo> {
        let (source, file, overrides) = (self.source, self.file, self.overrides);
        let problem = source.read(&table.problem, |name| self.registry.problem(name))?;
        let name = source.read_key(&table.name, |name| values::name(name))?;
        let own_threads = (source.read_key(&table.threads, Threads::read)?)
            .or(source.read_key(&file.threads, Threads::read)?)
            .map_or_else(|| vec![1], |threads| threads.0);
        let threads = (overrides.threads.clone()).map_or_else(|| own_threads.clone(), |it| it.0);
        let simulate = (overrides.simulate.clone())
            .or(source.read_key(&table.simulate, Threads::read)?)
            .or(source.read_key(&file.simulate, Threads::read)?)
            .map_or_else(Vec::new, Threads::and_one);
        let rounds = (overrides.rounds)
            .or(source.read_key(&table.rounds, values::rounds)?)
            .or(source.read_key(&file.rounds, values::rounds)?);
        let timeout = (overrides.timeout)
            .or(source.read_key(&table.timeout, values::time)?)
            .or(source.read_key(&file.timeout, values::time)?);

        let candidates = self.engines(table, problem)?;
        let cases_each = candidates.iter().map(|(_, it)| it.threads(&threads).len());
        let room = room / cases_each.sum::<usize>().max(1);
        let mut instances = instances::read(&table.instances, problem, room, source)?;
        source.read_key(&table.weak, |&is_weak| match is_weak {
            true => instances::tie(&mut instances, &own_threads, &threads),
            false => Ok(()),
        })?;
        let engines = self.willing(candidates, table, problem, &instances)?;
        Ok(BenchmarkInfo {
            name: name.unwrap_or_else(|| problem.name().to_owned()),
            problem: problem.name().to_owned(),
            size_title: problem.size_title().to_owned(),
            relative_to: self.baseline(table, &engines)?,
            rounds: rounds.unwrap_or(DEFAULT_ROUNDS),
            timeout_seconds: timeout.unwrap_or(DEFAULT_TIMEOUT).as_secs_f64(),
            threads,
            simulate,
            instances,
            engines,
        })
    }

    /// The engines listed, or without a list the problem's whole ladder.
    fn engines(
        &self,
        table: &BenchmarkTable,
        problem: &dyn AnyProblem,
    ) -> Result<Vec<(Spanned<String>, EngineInfo)>> {
        let rung = |rung: Description| Spanned::new(table.problem.span(), rung.name.to_owned());
        let choices = match &table.engines {
            Some(list) if list.get_ref().is_empty() => {
                let cause = "the benchmark has no engines, so no cases; list at least one";
                return Err(self.source.error(list.span(), cause));
            }
            Some(list) => list.get_ref().clone(),
            None => problem.engines().into_iter().map(rung).collect(),
        };
        let mut engines = Vec::new();
        let mut names = HashSet::new();
        for choice in choices {
            let engine = match self.source.read(&choice, |it| self.engine(it, problem)) {
                Err(_) if self.overrides.may_lack(problem.name(), choice.get_ref()) => continue,
                engine => engine?,
            };
            if !names.insert(engine.name.clone()) {
                let cause = format!("the engine `{}` is listed twice", engine.name);
                return Err(self.source.error(choice.span(), cause));
            }
            engines.push((choice, engine));
        }
        Ok(engines)
    }

    pub(super) fn engine(
        &self,
        choice: &str,
        problem: &dyn AnyProblem,
    ) -> Result<EngineInfo, String> {
        let choice = &values::name(choice)?;
        let is_rung = |name| problem.engines().iter().any(|rung| rung.name == name);
        if let Some((table, program)) = self.program(choice) {
            return match is_rung(choice.as_str()) {
                true => Err(format!(
                    "`{choice}` is both a built-in engine and an [engine] table; rename the table"
                )),
                false => Ok(program.describe(choice, table, problem.node())),
            };
        }
        let name = choice.split(':').next().unwrap_or_default().trim();
        if !is_rung(name) {
            let mut valid: Vec<&str> = problem.engines().iter().map(|rung| rung.name).collect();
            valid.extend(self.programs.keys().map(String::as_str));
            let kind = format!("{} engine", problem.name());
            return Err(unknown_word(&kind, choice, &valid));
        }
        problem.engine(choice).map_err(|error| error.to_string())
    }

    fn program(&self, name: &str) -> Option<(&EngineTable, &Program)> {
        self.file.engine.get(name).zip(self.programs.get(name))
    }

    /// Naming an engine that takes none of the instances is a mistake. From a whole ladder, such
    /// an engine is left out.
    fn willing(
        &self,
        candidates: Vec<(Spanned<String>, EngineInfo)>,
        table: &BenchmarkTable,
        problem: &dyn AnyProblem,
        instances: &[InstanceInfo],
    ) -> Result<Vec<EngineInfo>> {
        let (mut engines, mut last_refusal) = (Vec::new(), None);
        for (choice, engine) in candidates {
            match self.try_out(&choice, problem, instances) {
                Ok(()) => engines.push(engine),
                Err(refusal) if table.engines.is_some() => return Err(refusal),
                Err(refusal) => {
                    self.source.note(&format!("{refusal}; it is left out"));
                    last_refusal = Some(refusal);
                }
            }
        }
        let fatal = last_refusal.filter(|_| engines.is_empty());
        fatal.map_or(Ok(engines), Err)
    }

    /// Finds what would leave an engine without a single sample.
    fn try_out(
        &self,
        choice: &Spanned<String>,
        problem: &dyn AnyProblem,
        instances: &[InstanceInfo],
    ) -> Result<()> {
        let Some((table, _)) = self.program(choice.get_ref()) else {
            let accepts_any = |choice: &String| {
                let mut answers = instances.iter().map(|it| self.ask(choice, problem, it));
                let first = answers.next().unwrap_or(Ok(()));
                first.or_else(|refusal| answers.find(Result::is_ok).unwrap_or(Err(refusal)))
            };
            return self.source.read(choice, accepts_any);
        };
        let values = Placeholders::for_case(problem, &instances[0], 1, Path::new(""))?;
        let check = |command| values.check(&program::arguments(command)?);
        self.source.read(&table.command, check)?;
        self.source.read_key(&table.old_command, check).map(drop)
    }

    /// Whether an engine would take an instance. A panic is left for a sample to report.
    fn ask(
        &self,
        choice: &str,
        problem: &dyn AnyProblem,
        instance: &InstanceInfo,
    ) -> Result<(), Refusal> {
        let prepare = || (problem.trial(choice, &instance.value)?).prepare(1, &self.context);
        panic::catch_unwind(AssertUnwindSafe(prepare)).unwrap_or(Ok(()))
    }

    /// `--relative-to` holds in the benchmarks that have that engine.
    fn baseline(&self, table: &BenchmarkTable, engines: &[EngineInfo]) -> Result<String> {
        let names: Vec<&str> = engines.iter().map(|engine| engine.name.as_str()).collect();
        let listed = |name: &String| names.iter().copied().find(|own| own == name);
        let own = self.source.read_key(&table.relative_to, |name| {
            match (listed(name), self.overrides.skip_unknown_engines) {
                (None, false) => Err(unknown_word("baseline engine", name, &names)),
                (name, _) => Ok(name),
            }
        })?;
        let flag = self.overrides.relative_to.as_ref().and_then(listed);
        let baseline = flag.or(own.flatten()).or(names.first().copied());
        Ok(baseline.unwrap_or_default().to_owned())
    }
}
