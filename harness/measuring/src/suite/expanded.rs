//! A suite that has been read and checked, and the cases in it.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::time::Duration;
use std::{fmt, mem, ptr};

use searchbench_results::names::case_name;
use searchbench_results::record::{
    BenchmarkInfo, EngineInfo, InstanceInfo, NamedFile, Sample, Simulated, SuiteInfo, Target,
};

use super::Program;

/// The most cases that a suite may expand to.
pub(super) const MAX_CASES: usize = 100_000;

/// What to measure.
#[derive(Clone, Debug, Default)]
pub struct Suite {
    pub info: SuiteInfo,
    pub seed: u64,
    /// Short work is repeated until it has taken this long.
    pub min_time: Duration,
    /// How long a run with a precision may take.
    pub budget: Duration,
    pub programs: BTreeMap<String, Program>,
    /// As `run.json` keeps them.
    pub definitions: BTreeMap<String, String>,
    /// What the user should know about the files that were read.
    pub remarks: Vec<String>,
    /// The benchmarks that get a trace.
    pub(super) traced: BTreeSet<String>,
    /// The names of the cases that a filter and a shard left.
    pub(super) kept: Option<HashSet<String>>,
}

impl Suite {
    /// Every case, by benchmark, instance, engine and threads.
    pub fn cases(&self) -> Vec<SuiteCase<'_>> {
        let mut cases = Vec::new();
        for benchmark in &self.info.benchmarks {
            let traced = self.traced.contains(&benchmark.name);
            for instance in &benchmark.instances {
                for engine in &benchmark.engines {
                    let threads = engine.threads(&benchmark.threads).iter();
                    let is_tied = |&&count: &&usize| instance.threads.is_none_or(|it| it == count);
                    cases.extend(threads.filter(is_tied).map(|&threads| SuiteCase {
                        benchmark,
                        instance,
                        engine,
                        threads: threads * engine.ranks(),
                        program: self.program(engine),
                        min_time: self.min_time,
                        traced,
                        round: 1,
                    }));
                }
            }
        }
        if let Some(kept) = &self.kept {
            cases.retain(|case| kept.contains(&case.to_string()));
        }
        cases
    }

    /// The cases to simulate, in which threads stand for workers. A serial engine gets just one.
    pub fn simulated_cases(&self) -> Vec<SuiteCase<'_>> {
        let mut cases = self.cases();
        cases.retain(|case| !case.benchmark.simulate.is_empty() && case.engine.ranks.is_none());
        cases.dedup_by(|a, b| ptr::eq(a.instance, b.instance) && ptr::eq(a.engine, b.engine));
        let each = cases.into_iter().flat_map(|case| {
            let workers = case.engine.threads(&case.benchmark.simulate).iter();
            workers.map(move |&threads| SuiteCase { threads, ..case })
        });
        each.collect()
    }

    /// The most threads of any case.
    pub fn most_threads(&self) -> usize {
        self.cases()
            .iter()
            .map(|case| case.threads)
            .max()
            .unwrap_or(1)
    }

    /// The files that the commands of its outside programs name.
    pub fn named_files(&self) -> Vec<NamedFile> {
        let engines = self.info.benchmarks.iter().flat_map(|it| &it.engines);
        let programs: BTreeMap<_, _> =
            (engines.filter_map(|it| Some((&it.name, self.program(it)?)))).collect();
        programs
            .into_iter()
            .flat_map(|(name, program)| program.named_files(name))
            .collect()
    }

    pub(super) fn program(&self, engine: &EngineInfo) -> Option<&Program> {
        (engine.command.as_ref()).and_then(|_| program_of(&self.programs, &engine.name))
    }

    /// Whether `engine`, as samples name it, is an outside program.
    pub fn is_program(&self, engine: &str) -> bool {
        program_of(&self.programs, engine).is_some()
    }

    /// Keeps only the cases of part `index` of `of`. `info` still describes the whole suite.
    ///
    /// Instances are dealt out forwards and then backwards, which evens out rising sizes. Weak scaling
    /// compares across instances, so all of such a benchmark stays together.
    pub fn keep_part(&mut self, index: u32, of: u32) {
        let cases = self.cases();
        let groups = cases.chunk_by(|a, b| match a.instance.threads {
            Some(_) => ptr::eq(a.benchmark, b.benchmark),
            None => ptr::eq(a.instance, b.instance),
        });
        let turns = (1..=of).chain((1..=of).rev()).cycle();
        let own = groups.zip(turns).filter(|&(_, turn)| turn == index);
        self.kept = Some(
            own.flat_map(|(cases, _)| cases)
                .map(SuiteCase::to_string)
                .collect(),
        );
    }

    /// Keeps the cases with these names, and drops whatever none of them uses.
    pub(super) fn retain(&mut self, names: HashSet<String>) {
        self.kept = Some(names);
        let cases = self.cases();
        let trim = |cases: &[SuiteCase]| {
            let mut benchmark = cases[0].benchmark.clone();
            let labels: HashSet<&String> = cases.iter().map(|it| &it.instance.label).collect();
            let engines: HashSet<&String> = cases.iter().map(|it| &it.engine.name).collect();
            benchmark.instances.retain(|it| labels.contains(&it.label));
            benchmark.engines.retain(|it| engines.contains(&it.name));
            let threads = mem::take(&mut benchmark.threads).into_iter();
            let is_used =
                |&threads: &usize| cases.iter().any(|case| case.threads_per_rank() == threads);
            benchmark.threads = threads.filter(is_used).collect();
            if !engines.contains(&benchmark.relative_to) {
                benchmark.relative_to = benchmark.engines[0].name.clone();
            }
            benchmark
        };
        let by_benchmark = cases.chunk_by(|a, b| ptr::eq(a.benchmark, b.benchmark));
        self.info.benchmarks = by_benchmark.map(trim).collect();
    }
}

/// The program of the engine `NAME[:key=value,...]`. A table's name may itself have a colon.
pub(super) fn program_of<'a>(
    programs: &'a BTreeMap<String, Program>,
    engine: &str,
) -> Option<&'a Program> {
    (programs.get(engine)).or_else(|| programs.get(engine.split_once(':')?.0))
}

/// One engine on one instance and thread count. It prints as `queens/12/bitboard/t1`.
#[derive(Clone, Copy, Debug)]
pub struct SuiteCase<'a> {
    pub benchmark: &'a BenchmarkInfo,
    pub instance: &'a InstanceInfo,
    pub engine: &'a EngineInfo,
    /// Of all its ranks together.
    pub threads: usize,
    /// Set for an outside program.
    pub program: Option<&'a Program>,
    pub min_time: Duration,
    /// Whether its benchmark asks for a trace.
    pub traced: bool,
    /// The round in which it is measured, which is its seed if the benchmark has seeds.
    pub round: u32,
}

impl SuiteCase<'_> {
    /// How many samples it gets.
    pub fn rounds(&self) -> u32 {
        self.engine.rounds(self.benchmark.rounds)
    }

    pub fn threads_per_rank(&self) -> usize {
        self.threads / self.engine.ranks()
    }

    pub fn seed(&self) -> Option<u64> {
        self.benchmark.has_seeds.then_some(self.round.into())
    }

    pub fn limit(&self) -> Option<Duration> {
        self.benchmark.limit_seconds.map(Duration::from_secs_f64)
    }

    /// The most memory that a sample of it may hold.
    pub fn memory_limit(&self) -> Option<u64> {
        let own = self.program.and_then(|program| program.memory_bytes);
        own.or(self.benchmark.memory_bytes)
    }

    /// A row that names this case and holds no figure.
    pub fn blank_sample(&self) -> Sample {
        self.name_row(Sample::default())
    }

    /// The `figures` as a row of this case.
    pub fn name_row(&self, figures: Sample) -> Sample {
        Sample {
            benchmark: self.benchmark.name.clone(),
            problem: self.benchmark.problem.clone(),
            instance: self.instance.label.clone(),
            engine: self.engine.name.clone(),
            threads: self.threads,
            ranks: Some(self.engine.ranks()),
            family: self.instance.family.clone().unwrap_or_default(),
            seed: self.seed(),
            limit_seconds: self.benchmark.limit_seconds,
            ..figures
        }
    }

    /// The same for a case on simulated workers.
    pub fn blank_simulation(&self) -> Simulated {
        Simulated {
            benchmark: self.benchmark.name.clone(),
            instance: self.instance.label.clone(),
            engine: self.engine.name.clone(),
            workers: self.threads,
            ..Simulated::default()
        }
    }

    /// Whether `other`, from the same suite, is this case.
    pub fn is(&self, other: &SuiteCase) -> bool {
        ptr::eq(self.instance, other.instance)
            && ptr::eq(self.engine, other.engine)
            && self.threads == other.threads
    }

    pub fn is_under(&self, target: &Target) -> bool {
        let (benchmark, instance) = (&self.benchmark.name, &self.instance.label);
        target.matches(benchmark, instance, &self.engine.name, self.threads)
    }
}

impl fmt::Display for SuiteCase<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (benchmark, instance) = (&self.benchmark.name, &self.instance.label);
        formatter.write_str(&case_name(
            benchmark,
            instance,
            &self.engine.name,
            self.threads,
        ))
    }
}
