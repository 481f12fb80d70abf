//! The process that takes one sample of an outside program. A runner takes those of its engines.

mod diagnosis;
mod ending;
mod launch;
mod matching;
mod numbers;
mod plausible;
mod reading;
mod solutions;

use std::process::ExitCode;
use std::sync::mpsc;

use searchbench_runner::sample;

use super::protocol::{Fault, Request, Work};
use crate::system;
pub(crate) use launch::LAST_WORDS;
use launch::{Event, Limits};

/// Serves the request on standard input.
pub fn serve() -> ExitCode {
    sample::serve(|request: Request| {
        let Work::Program(work) = &request.work else {
            return Err(Fault::crashed("only a runner has engines"));
        };
        let mut spare_cpus = system::topology().concat();
        spare_cpus.retain(|cpu| !request.cpus.contains(cpu));
        let (sender, events) = mpsc::channel();
        sample::begin(&request.cpus, sender.clone(), Event::Abandoned)?;
        let limits = Limits {
            timeout: request.timeout,
            memory_bytes: request.memory_bytes,
        };
        launch::run(work, limits, [&request.cpus, &spare_cpus], sender, &events)
    })
}
