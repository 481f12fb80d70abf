//! The real executor: a fresh process for every sample.

use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use searchbench_kit::Audit;
use searchbench_results::record::{Sample, Simulated, Status, TraceRow};
use searchbench_results::verdict::Measure;
use serde_json::Value;

use super::Executor;
use super::callgrind::Callgrind;
use super::counts::Counts;
use super::exchange::{exchange, launch, on_ranks, unpinned};
use super::outside::{Builds, Side};
use super::protocol::{self, EngineWork, Fault, Pass, ProgramWork, Reply, Request, VERSION, Work};
use crate::revision::Checkout;
use crate::runner::Runner;
use crate::suite::{Input, Program, SuiteCase};
use crate::system::interrupt::Interrupted;
use crate::system::{self, Executable};

/// A simulation may take this many times as long as a sample, since one thread does all its work.
const SIMULATION_TIMEOUTS: f64 = 8.0;

/// Runs each sample in a child process.
pub struct Processes<'a> {
    runner: &'a Runner,
    side: Side,
    /// The binary that has this side's engines.
    engines: Option<Arc<Executable>>,
    /// Where this side's outside programs are, unless it is the work tree.
    checkout: Option<&'a Checkout>,
    builds: Arc<Builds>,
    brief: bool,
    /// Set if samples get an instruction count.
    counts: Option<Counts>,
}

impl<'a> Processes<'a> {
    /// Runs the `runner`'s engines, and the `command` of outside programs.
    pub fn new(runner: &'a Runner) -> Self {
        Self {
            runner,
            side: Side::New,
            engines: Some(Arc::clone(&runner.executable)),
            checkout: None,
            builds: Arc::default(),
            brief: false,
            counts: None,
        }
    }

    /// Takes outside programs from the `checkout`, if there is one.
    pub fn within(self, checkout: Option<&'a Checkout>) -> Self {
        Self { checkout, ..self }
    }

    /// With [`Measure::Instructions`], each good sample gets a count too.
    pub fn measuring(self, measure: Measure) -> Self {
        let counts = (measure == Measure::Instructions).then(Counts::default);
        Self { counts, ..self }
    }

    /// What the fast paths ran on while they were counted, if they were.
    pub fn counted_instruction_set(&self) -> Option<String> {
        Some(self.counts.as_ref()?.instruction_set()).filter(|name| !name.is_empty())
    }

    /// Leaves out the warm-up and the heap count, to fit more paired samples into a budget.
    pub fn brief(mut self) -> Self {
        self.brief = true;
        self
    }

    /// The other side of a comparison: the engines of `binary`, and the `old_command` of outside
    /// programs. A case that this side lacks is `skipped`.
    pub fn old(&self, binary: Option<&Path>) -> Self {
        Self {
            runner: self.runner,
            side: Side::Old,
            engines: binary.map(|path| Arc::new(Executable::at(path))),
            checkout: None,
            builds: Arc::clone(&self.builds),
            brief: self.brief,
            counts: self.counts.as_ref().map(|_| Counts::default()),
        }
    }

    /// Tries an outside program once in this side's checkout, and fails if it reaches into the work
    /// tree. Returns whether it is known to work without any file of the checkout.
    pub fn ignores_checkout(&self, case: &SuiteCase) -> anyhow::Result<bool> {
        let Some((checkout, program)) = self.checkout.zip(case.program) else {
            return Ok(false);
        };
        let attempt = |builds_again| {
            let mut side = self.old(None).within(self.checkout).brief();
            if builds_again {
                side.builds = Arc::default();
            }
            let stdin = side
                .program_work(case, program)?
                .ok()
                .and_then(|it| it.stdin);
            let watch = system::Watch::start(&checkout.copy, |_| true)?;
            let works = side.sample(case)?.status == Status::Ok;
            let is_unread = watch.opened().is_some_and(|it| it.is_empty());
            Ok((works && is_unread && !program.takes("build"), stdin))
        };
        let inputs = |(_, stdin): &(bool, Option<Input>)| {
            let stdin = stdin
                .iter()
                .map(|(Input::File(it) | Input::Text(it))| &**it);
            let files = stdin.chain(case.instance.value["file"].as_str());
            files
                .filter(|it| !it.is_empty())
                .map(|it| program.directory.join(it))
                .collect()
        };
        let what = format!("the old revision's `{}`", program.name);
        Ok(checkout.without_leaks(&what, attempt, inputs)?.0)
    }

    /// Runs `case` twice in one process, with the instance `between` in between.
    pub fn reuse(&self, case: &SuiteCase, between: &Value) -> Result<(Sample, Audit), Interrupted> {
        let between = between.clone();
        let reply = self.ask(case, Pass::Reused { between }, cpus_for(case))?;
        let audit = reply.audit;
        Ok((protocol::sample(reply, case), audit))
    }

    fn timed(&self, case: &SuiteCase, cpus: &[usize]) -> Result<Sample, Interrupted> {
        let min_time = case.min_time;
        let pass = match self.brief {
            true => Pass::Brief { min_time },
            false => Pass::Timed { min_time },
        };
        Ok(protocol::sample(self.ask(case, pass, cpus)?, case))
    }

    fn ask(&self, case: &SuiteCase, pass: Pass, cpus: &[usize]) -> Result<Reply, Interrupted> {
        let timeouts = match pass {
            Pass::Simulated | Pass::SimulatedCluster { .. } => SIMULATION_TIMEOUTS,
            _ => 1.0,
        };
        // A trace or a simulation holds more than the engine would by itself.
        let is_limited = matches!(pass, Pass::Timed { .. } | Pass::Brief { .. });
        let request = |work| Request {
            version: VERSION,
            cpus: cpus.to_vec(),
            timeout: Duration::from_secs_f64(timeouts * case.benchmark.timeout_seconds),
            memory_bytes: case.memory_limit().filter(|_| is_limited),
            work,
        };
        // In a pair both builds start from their files, so that nothing else sets them apart.
        let start = |engines: &Executable| match self.brief {
            true => engines.command(),
            false => engines.command_from_copy(),
        };
        match (case.program, self.engines()) {
            (Some(program), _) => launch(
                self.program_work(case, program)?
                    .map(Work::Program)
                    .map(request),
            ),
            (None, Ok(engines)) => match self.engine_work(case, pass) {
                Ok(work) if case.engine.ranks.is_some() => on_ranks(case, engines, &request(work)),
                Ok(work) => exchange(start(engines), &request(work)),
                Err(fault) => Ok(fault.into()),
            },
            (None, Err(fault)) => Ok(fault.into()),
        }
    }

    /// Runs `case` under `callgrind`. It needs no CPU of its own, and its memory is mostly valgrind's.
    fn count(&self, case: &SuiteCase, callgrind: &Callgrind) -> Result<Reply, Interrupted> {
        let launcher = callgrind.launcher();
        let timeout = Callgrind::stretch(Duration::from_secs_f64(case.benchmark.timeout_seconds));
        match (case.program, self.engines()) {
            (Some(program), _) => {
                let work = self.program_work(case, program)?;
                launch(work.map(|work| unpinned(Work::Program(work.under(launcher)), timeout)))
            }
            (None, Ok(engines)) => {
                let mut command = Command::new(&launcher[0]);
                command.args(&launcher[1..]).arg(engines.path());
                match self.engine_work(case, Pass::Counted) {
                    Ok(work) => exchange(command, &unpinned(work, timeout)),
                    Err(fault) => Ok(fault.into()),
                }
            }
            (None, Err(fault)) => Ok(fault.into()),
        }
    }

    /// An old build gets each instance spelled out, since it may read a file differently or not at all.
    fn engine_work(&self, case: &SuiteCase, pass: Pass) -> Result<Work, Fault> {
        let problem = case.benchmark.problem.clone();
        let instance = match self.side {
            Side::New => Ok(case.instance.payload().clone()),
            Side::Old => (self.runner.problem(&problem)).and_then(|it| it.spell_out(case.instance)),
        };
        Ok(Work::Engine(EngineWork {
            problem,
            engine: case.engine.plain_name().to_owned(),
            instance: instance.map_err(Fault::of_surroundings)?,
            threads: case.threads_per_rank(),
            pass,
            limit: case.limit(),
            seed: case.seed(),
        }))
    }

    fn program_work(
        &self,
        case: &SuiteCase,
        program: &Program,
    ) -> Result<Result<ProgramWork, Fault>, Interrupted> {
        (self.builds).call(case, program, self.side, self.checkout, self.runner)
    }

    fn engines(&self) -> Result<&Executable, Fault> {
        (self.engines.as_deref()).ok_or_else(|| Fault::skipped("no old binary was given"))
    }
}

impl Executor for Processes<'_> {
    fn sample(&self, case: &SuiteCase) -> Result<Sample, Interrupted> {
        let sample = self.timed(case, cpus_for(case))?;
        let can_count = sample.status == Status::Ok && case.engine.ranks.is_none();
        match self.counts.as_ref().filter(|_| can_count) {
            Some(counts) => counts.add_to(sample, case, &|callgrind| self.count(case, callgrind)),
            None => Ok(sample),
        }
    }

    fn together(&self, case: &SuiteCase, copies: usize) -> Result<Vec<Sample>, Interrupted> {
        if copies > system::usable_cpus() {
            return Ok(Vec::new());
        }
        let cpu = |copy| system::pinning_order().get(copy..=copy).unwrap_or_default();
        thread::scope(|scope| {
            let running: Vec<_> = (0..copies)
                .map(|copy| scope.spawn(move || self.timed(case, cpu(copy))))
                .collect();
            let finished = running.into_iter().map(|copy| copy.join());
            finished
                .map(|copy| copy.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                .collect()
        })
    }

    fn simulate(&self, case: &SuiteCase) -> Result<Simulated, Interrupted> {
        let network = case.benchmark.network;
        let pass = match network.map(|it| (it.machines(case.threads), it.latency())) {
            Some((machines @ 2.., latency)) => Pass::SimulatedCluster { machines, latency },
            _ => Pass::Simulated,
        };
        let reply = match case.program {
            Some(_) => Fault::skipped("cannot be simulated: it is an outside program").into(),
            None => self.ask(case, pass, &[])?,
        };
        Ok(protocol::simulation(reply, case))
    }

    fn trace(&self, case: &SuiteCase) -> Result<Result<Vec<TraceRow>, String>, Interrupted> {
        let reply = self.ask(case, Pass::Traced, cpus_for(case))?;
        if reply.status != Status::Ok {
            return Ok(Err(reply.error));
        }
        let row = |(worker, activity, task, start_seconds, end_seconds)| TraceRow {
            benchmark: case.benchmark.name.clone(),
            instance: case.instance.label.clone(),
            engine: case.engine.name.clone(),
            threads: case.threads,
            worker,
            activity,
            task,
            start_seconds,
            end_seconds,
        };
        Ok(Ok(reply.spans.into_iter().map(row).collect()))
    }
}

/// Whether a build can take part in a count of instructions. One that cannot fails to read the
/// request, where a later one only skips its unknown problem.
pub fn can_count(build: &Executable) -> Result<bool, Interrupted> {
    let work = Work::Engine(EngineWork {
        problem: String::new(),
        engine: String::new(),
        instance: Value::Null,
        threads: 1,
        pass: Pass::Counted,
        limit: None,
        seed: None,
    });
    let reply = exchange(build.command(), &unpinned(work, Duration::from_secs(30)))?;
    Ok(reply.status == Status::Skipped)
}

/// The launcher chooses the CPUs of several ranks.
fn cpus_for(case: &SuiteCase) -> &'static [usize] {
    if case.engine.ranks.is_some() {
        return &[];
    }
    let order = system::pinning_order();
    &order[..case.threads.min(order.len())]
}
