//! Whether a stored run may be resumed or extended: all that it measured must be unchanged.

use super::{BenchmarkInfo, RunInfo};

/// How a run goes on in a folder that holds one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Continuation {
    /// With the same suite.
    Resume,
    /// With a suite that may have grown.
    Extend,
}

impl Continuation {
    /// The change that would make new samples incomparable with the earlier ones, in words.
    pub(super) fn obstacle(self, earlier: &RunInfo, now: &RunInfo) -> Option<String> {
        let is_resumed = self == Self::Resume;
        let machine = |run: &RunInfo| (run.machine.cpu.clone(), run.machine.usable_cpus);
        let part = |run: &RunInfo| run.part.map(|it| (it.index, it.of));
        let changes = [
            ("build", is_resumed && earlier.build != now.build),
            ("machine", machine(earlier) != machine(now)),
            ("--shard", part(earlier) != part(now)),
            (
                "--measure",
                earlier.counter.is_some() != now.counter.is_some(),
            ),
            (
                "suite",
                is_resumed && earlier.suite.fingerprint != now.suite.fingerprint,
            ),
        ];
        let first = changes.into_iter().find(|&(_, changed)| changed);
        let first = first.map(|(name, _)| format!("the {name} has changed"));
        first.or_else(|| obstacle_to_extending(earlier, now).filter(|_| !is_resumed))
    }
}

/// The `now` suite may add benchmarks, engines, instances, threads and rounds, and know more answers.
fn obstacle_to_extending(earlier: &RunInfo, now: &RunInfo) -> Option<String> {
    let mut engines = earlier.suite.benchmarks.iter().flat_map(|it| &it.engines);
    if engines.any(|it| it.command.is_none()) && earlier.build != now.build {
        return Some("the binary with its Rust engines has changed".to_owned());
    }
    let of_benchmark = |old: &BenchmarkInfo| {
        let mut all = now.suite.benchmarks.iter();
        match all.find(|it| it.name == old.name) {
            Some(new) => of_benchmark(old, new).map(|it| format!("in {}, {it}", old.name)),
            None => Some(format!("the benchmark {} has left the suite", old.name)),
        }
    };
    let of_definition = |(name, fingerprint)| {
        (now.definitions.get(name) != Some(fingerprint)).then(|| format!("{name} has changed"))
    };
    (earlier.suite.benchmarks.iter().find_map(of_benchmark))
        .or_else(|| earlier.definitions.iter().find_map(of_definition))
}

fn of_benchmark(old: &BenchmarkInfo, new: &BenchmarkInfo) -> Option<String> {
    let settings = [
        (
            "the problem",
            (&old.problem, old.goal) == (&new.problem, new.goal),
        ),
        ("`limit`", old.limit_seconds == new.limit_seconds),
        ("`timeout`", old.timeout_seconds == new.timeout_seconds),
        ("`memory`", old.memory_bytes == new.memory_bytes),
        ("`clock`", old.clock == new.clock),
        (
            "`launcher`",
            old.launcher.is_empty() || old.launcher == new.launcher,
        ),
        (
            "the simulated network",
            old.simulate.is_empty() || old.network == new.network,
        ),
        ("`seeds`", old.has_seeds == new.has_seeds),
    ];
    let setting = settings.iter().find(|(_, is_same)| !is_same);
    let instance =
        (old.instances.iter()).find(|it| !new.instances.iter().any(|new| new.label == it.label));
    let engine = (old.engines.iter()).find(|it| !new.engines.iter().any(|new| new.name == it.name));
    let threads = old.threads.iter().find(|it| !new.threads.contains(it));
    let gone = (instance.map(|it| format!("the instance {}", it.label)))
        .or(engine.map(|it| format!("the engine {}", it.name)))
        .or(threads.map(|it| format!("the thread count {it}")));
    (setting.map(|(name, _)| format!("{name} has changed")))
        .or(gone.map(|it| format!("{it} has left the suite")))
}
