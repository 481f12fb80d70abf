//! The engines of a benchmark: its list, with sweeps and folders spelled out, each tried out.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use anyhow::Result;
use searchbench_kit::unknown_word;
use searchbench_results::names::{split_at_parameters, without_parameters};
use searchbench_results::record::{BenchmarkInfo, EngineInfo, InstanceInfo};
use toml::Spanned;

use super::benchmark::Scope;
use super::expanded::{MAX_CASES, program_of};
use super::file::{BenchmarkTable, EngineTable};
use super::{Placeholders, Program, sweep, values};
use crate::runner::AnyProblem;

/// An engine, at the place in the suite that names it.
pub(super) type Candidate = Spanned<EngineInfo>;

impl Scope<'_> {
    /// The engines listed. Without a list, the problem's whole ladder, or for a declared problem
    /// every program.
    pub(super) fn candidates(
        &self,
        table: &BenchmarkTable,
        problem: &dyn AnyProblem,
    ) -> Result<Vec<Candidate>> {
        let unlisted = |name: &str| Spanned::new(table.problem.span(), name.to_owned());
        let choices: Vec<_> = match &table.engines {
            Some(list) => list.get_ref().clone(),
            None if problem.is_declared() => self.programs.keys().map(|it| unlisted(it)).collect(),
            None => (problem.engines().iter().map(|it| unlisted(it.name))).collect(),
        };
        if choices.is_empty() {
            let place = table.engines.as_ref().map(Spanned::span);
            let cause = "the benchmark has no engines, so no cases; list at least one";
            return Err((self.source).error(place.unwrap_or(table.problem.span()), cause));
        }
        let mut candidates = Vec::new();
        let mut names = HashSet::new();
        for choice in choices {
            let mistake = |cause| self.source.error(choice.span(), cause);
            let engines = match self.engines(choice.get_ref(), problem) {
                Err(_) if self.overrides.may_lack(problem.name(), choice.get_ref()) => continue,
                engines => engines.map_err(mistake)?,
            };
            for engine in engines {
                if !names.insert(engine.name.clone()) {
                    let name = engine.name;
                    return Err(mistake(format!("the engine `{name}` is listed twice")));
                }
                candidates.push(Spanned::new(choice.span(), engine));
            }
            if candidates.len() > MAX_CASES {
                return Err(mistake(format!("the suite expands past {MAX_CASES} cases")));
            }
        }
        Ok(candidates)
    }

    /// The engines that one entry stands for: several if it is a sweep, or a table with `files`.
    pub(super) fn engines(
        &self,
        entry: &str,
        problem: &dyn AnyProblem,
    ) -> Result<Vec<EngineInfo>, String> {
        let entry = entry.trim();
        if self.programs.contains_key(entry) {
            return Ok(vec![self.engine(entry, problem)?]);
        }
        let (name, settings) = split_at_parameters(entry);
        let names = self.folders.get(&values::name(name)?);
        let alone = [name.to_owned()];
        let mut engines = Vec::new();
        for name in names.map_or(&alone[..], Vec::as_slice) {
            for choice in sweep::expand(&format!("{name}{settings}"))? {
                engines.push(self.engine(&choice, problem)?);
            }
            if engines.len() > MAX_CASES {
                return Err(format!("the suite expands past {MAX_CASES} cases"));
            }
        }
        Ok(engines)
    }

    fn engine(&self, choice: &str, problem: &dyn AnyProblem) -> Result<EngineInfo, String> {
        let choice = &values::name(choice)?;
        let is_rung = |name| problem.engines().iter().any(|rung| rung.name == name);
        if let Some((table, program)) = self.program(choice, problem) {
            program.settings(choice)?;
            return Ok(program.describe(choice, table, &problem.listing().node));
        }
        let name = without_parameters(choice);
        let Some(problem) = problem.in_runner().filter(|_| is_rung(name)) else {
            let mut valid: Vec<&str> = problem.engines().iter().map(|rung| rung.name).collect();
            valid.extend((self.folders.keys().chain(self.programs.keys())).map(String::as_str));
            let kind = format!("{} engine", problem.name());
            return Err(unknown_word(&kind, choice, &valid));
        };
        problem.engine(choice).map_err(|error| error.to_string())
    }

    /// The outside program that `choice` names. It takes the place of an engine with its name, except
    /// with parameters that only the engine has.
    fn program(&self, choice: &str, problem: &dyn AnyProblem) -> Option<(&EngineTable, &Program)> {
        let program = program_of(self.programs, choice)?;
        let is_rung = || problem.engines().iter().any(|it| it.name == program.name);
        (program.settings(choice).is_ok() || !is_rung())
            .then(|| (self.tables[&program.name], program))
    }

    /// Naming an engine that takes none of the instances is a mistake. From a whole ladder, such
    /// an engine is left out.
    pub(super) fn willing(
        &self,
        candidates: Vec<Candidate>,
        table: &BenchmarkTable,
        problem: &dyn AnyProblem,
        benchmark: &BenchmarkInfo,
    ) -> Result<Vec<EngineInfo>> {
        let (mut engines, mut last_refusal) = (Vec::new(), None);
        for engine in candidates {
            match self.try_out(&engine, problem, benchmark) {
                Ok(()) => engines.push(engine.into_inner()),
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
        engine: &Candidate,
        problem: &dyn AnyProblem,
        benchmark: &BenchmarkInfo,
    ) -> Result<()> {
        let (choice, instances) = (&engine.get_ref().name, &benchmark.instances[..]);
        let Some((table, program)) = self.program(choice, problem) else {
            let accepts_any = |_| {
                let ask =
                    |it: &InstanceInfo| Some(problem.in_runner()?.accepts(choice, it.payload()));
                let mut answers = instances.iter().filter_map(ask);
                let first = answers.next().unwrap_or(Ok(()));
                first.or_else(|refusal| answers.find(Result::is_ok).unwrap_or(Err(refusal)))
            };
            return self.source.read(engine, accepts_any);
        };
        // Only the instances of a declared problem differ in which placeholders they have.
        let (checked, keys) = match problem.is_declared() {
            true => (instances, keys_of(instances)),
            false => (&instances[..1], BTreeSet::new()),
        };
        let check = |instance: &InstanceInfo| {
            let values = Placeholders::for_case(problem, instance, 1, Path::new(""));
            let values = (values.map_err(|it| it.to_string())?).with(program.settings(choice)?)?;
            let values = values.in_study(benchmark, instance, 1)?;
            let words = (program.templates()).chain(program.old_command.iter().flatten());
            let needs = |key: &str| words.clone().any(|it| it.contains(&format!("{{{key}}}")));
            if let Some(key) = (keys.iter()).find(|it| values.require(it).is_err() && needs(it)) {
                let label = &instance.label;
                return Err(format!(
                    "{choice} needs {{{key}}}, which the instance {label} lacks"
                ));
            }
            values.check(words)?;
            program.patterns.filled(&values).map(drop)
        };
        (self.source).read(&table.command, |_| checked.iter().try_for_each(check))
    }
}

/// The keys that any of a declared problem's instances has.
fn keys_of(instances: &[InstanceInfo]) -> BTreeSet<&String> {
    let tables = instances.iter().filter_map(|it| it.value.as_object());
    tables.flat_map(serde_json::Map::keys).collect()
}
