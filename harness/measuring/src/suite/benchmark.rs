//! Turns a `[[benchmark]]` table into engines and instances, or says what is wrong with it.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;
use searchbench_kit::unknown_word;
use searchbench_results::escape;
use searchbench_results::record::{BenchmarkInfo, EngineInfo, Network};
use toml::Value;

use super::file::{BenchmarkTable, EngineTable, SuiteFile};
use super::source::Source;
use super::values::{self, Threads};
use super::{Declared, Overrides, Program, answers, instances};
use crate::runner::{AnyProblem, Runner};

/// With six or more, a median's interval needs no assumption about the distribution.
const DEFAULT_ROUNDS: u32 = 7;
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);

/// All that a benchmark's table may refer to.
pub(super) struct Scope<'a> {
    pub source: &'a Source,
    pub file: &'a SuiteFile,
    pub problems: Vec<Declared>,
    pub programs: &'a BTreeMap<String, Program>,
    /// The table of each program.
    pub tables: BTreeMap<String, &'a EngineTable>,
    /// The programs of each table that has `files`.
    pub folders: BTreeMap<String, Vec<String>>,
    pub runner: &'a Runner,
    pub overrides: &'a Overrides,
}

impl Scope<'_> {
    /// Reads a benchmark of at most `room` cases.
    pub(super) fn benchmark(&self, table: &BenchmarkTable, room: usize) -> Result<BenchmarkInfo> {
        let (source, file, overrides) = (self.source, self.file, self.overrides);
        let problem = source.read(&table.problem, |name| self.problem(name))?;
        let name = source.read_key(&table.name, |name| values::name(name))?;
        let own_threads = (source
            .read_inherited([&table.threads, &file.threads], Threads::read)?)
        .map_or_else(|| vec![1], |threads| threads.0);
        let threads = (overrides.threads.clone()).map_or_else(|| own_threads.clone(), |it| it.0);
        let simulate = (overrides.simulate.clone())
            .or(source.read_inherited([&table.simulate, &file.simulate], Threads::read)?)
            .map_or_else(Vec::new, Threads::and_one);
        let seeds = source.read_key(&table.seeds, values::rounds)?;
        let own_rounds = source.read_key(&table.rounds, |count| {
            match (values::rounds(count)?, seeds) {
                (rounds, Some(seeds)) if rounds != seeds => {
                    Err("each seed is one round, so give `seeds` or `rounds`".to_owned())
                }
                (rounds, _) => Ok(rounds),
            }
        })?;
        let common_seeds = source.read_key(&file.seeds, values::rounds)?;
        let rounds = (overrides.rounds.or(seeds).or(own_rounds).or(common_seeds))
            .or(source.read_key(&file.rounds, values::rounds)?);
        let limit =
            (overrides.limit).or(source.read_inherited([&table.limit, &file.limit], values::time)?);
        let timeout = (overrides.timeout)
            .or(source.read_inherited([&table.timeout, &file.timeout], values::time)?);
        let memory_bytes = (overrides.memory)
            .or(source.read_inherited([&table.memory, &file.memory], values::memory)?);

        let candidates = self.candidates(table, problem)?;
        let cases_each = candidates
            .iter()
            .map(|it| it.get_ref().threads(&threads).len());
        let ranks = self.ranks(table)?;
        let room = room / (ranks.len() * cases_each.sum::<usize>()).max(1);
        let mut instances = instances::read(&table.instances, problem, room, source)?;
        source.read_key(&table.weak, |&is_weak| match is_weak {
            true => instances::tie(&mut instances, &own_threads, &threads),
            false => Ok(()),
        })?;
        if let Some(family) = source.read_key(&table.family, |name| values::name(name))? {
            instances
                .iter_mut()
                .for_each(|it| it.family = Some(family.clone()));
        }
        let mut benchmark = BenchmarkInfo {
            name: name.unwrap_or_else(|| problem.name().to_owned()),
            problem: problem.name().to_owned(),
            about: problem
                .is_declared()
                .then(|| problem.listing().about.clone()),
            goal: problem.listing().goal,
            tolerance: Some(problem.listing().tolerance)
                .filter(|&it| it != BenchmarkInfo::TOLERANCE),
            size_title: problem.listing().size_title.clone(),
            rounds: rounds.unwrap_or(DEFAULT_ROUNDS),
            timeout_seconds: timeout
                .unwrap_or(DEFAULT_TIMEOUT + limit.unwrap_or_default())
                .as_secs_f64(),
            limit_seconds: limit.map(|it| it.as_secs_f64()),
            has_seeds: seeds.or(common_seeds).is_some(),
            clock: table.clock.or(file.clock),
            memory_bytes,
            threads,
            network: self.network(table)?.filter(|_| !simulate.is_empty()),
            simulate,
            instances,
            ..BenchmarkInfo::default()
        };
        benchmark.engines = self.willing(candidates, table, problem, &benchmark)?;
        self.spread(&mut benchmark, &ranks, table, problem)?;
        benchmark.relative_to = self.baseline(table, &benchmark.engines)?;
        source.read_key(&table.answers, |name| {
            answers::apply(&mut benchmark, name, source)
        })?;
        let mut values = benchmark
            .instances
            .iter()
            .filter_map(|it| it.known.or(it.best_known));
        if values.any(|it| it.whole().is_none()) {
            benchmark.tolerance.get_or_insert(BenchmarkInfo::TOLERANCE);
        }
        Ok(benchmark)
    }

    /// The machines that a benchmark's simulated workers are divided among.
    fn network(&self, table: &BenchmarkTable) -> Result<Option<Network>> {
        let (source, file) = (self.source, self.file);
        let size = |&count: &usize| match count {
            0 => Err("a machine needs at least one worker"),
            _ => Ok(count),
        };
        let size = source.read_inherited(
            [&table.workers_per_machine, &file.workers_per_machine],
            size,
        )?;
        let latency = |value: &Value| match size {
            Some(_) => values::parse_latency(&values::plain(value)),
            None => Err(
                "`latency` lies between simulated machines, so it needs `workers_per_machine`"
                    .to_owned(),
            ),
        };
        let latency = source.read_inherited([&table.latency, &file.latency], latency)?;
        Ok(size.map(|workers_per_machine| Network {
            workers_per_machine,
            latency_seconds: latency.unwrap_or(values::DEFAULT_LATENCY).as_secs_f64(),
        }))
    }

    /// A problem of the suite's own, or else of the binary's.
    pub(super) fn problem(&self, name: &str) -> Result<&dyn AnyProblem, String> {
        let declared = self.problems.iter().map(|it| it as &dyn AnyProblem);
        let others = self
            .runner
            .problems()
            .iter()
            .map(|it| it as &dyn AnyProblem);
        let all = || declared.clone().chain(others.clone());
        let plain = escape::plain(name);
        all().find(|it| it.name() == plain).ok_or_else(|| {
            let names = Vec::from_iter(all().map(AnyProblem::name));
            let unknown = unknown_word("problem", name, &names);
            format!("{unknown}, or declare it in a [problem.NAME] table")
        })
    }

    /// `--relative-to` holds in the benchmarks that have that engine.
    fn baseline(&self, table: &BenchmarkTable, engines: &[EngineInfo]) -> Result<String> {
        let names: Vec<&str> = engines.iter().map(|engine| engine.name.as_str()).collect();
        let listed = |name: &String| {
            names
                .iter()
                .copied()
                .find(|own| *own == escape::plain(name))
        };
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
