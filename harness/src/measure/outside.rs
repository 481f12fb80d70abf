//! Gets an outside program ready: its build step, its scratch folder and its arguments.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;
use std::{fs, io};

use tempfile::TempDir;

use super::exchange::exchange;
use super::protocol::{Fault, ProgramWork, Request, VERSION, Work};
use crate::record::Status;
use crate::registry::Registry;
use crate::suite::{Placeholders, Program, SuiteCase, mentions};
use crate::system;
use crate::system::interrupt::Interrupted;

const BUILD_TIMEOUT: Duration = Duration::from_secs(30 * 60);

/// Which of a program's two commands to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    New,
    Old,
}

/// Each program's scratch folder once its build step has run, or why that failed.
#[derive(Default)]
pub(super) struct Builds(Mutex<HashMap<String, Result<TempDir, Fault>>>);

impl Builds {
    /// The call that runs `program` on `case`. The first call for a program builds it.
    pub(super) fn call(
        &self,
        case: &SuiteCase,
        program: &Program,
        side: Side,
        registry: &Registry,
    ) -> Result<Result<ProgramWork, Fault>, Interrupted> {
        let command = match (side, &program.old_command) {
            (Side::New, _) => &program.command,
            (Side::Old, Some(command)) => command,
            (Side::Old, None) => return Ok(Err(Fault::skipped("it has no `old_command`"))),
        };
        let work = |scratch: &Path| {
            Ok(ProgramWork {
                command: arguments(command, case, scratch, registry)?,
                directory: program.directory.clone(),
                patterns: Some(program.patterns.clone()),
            })
        };
        if program.build.is_none() && !mentions(command, "build") && !mentions(command, "file") {
            return Ok(work(Path::new("")));
        }
        let mut builds = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let built = match builds.entry(case.engine.name.clone()) {
            Entry::Occupied(built) => built.into_mut(),
            Entry::Vacant(place) => place.insert(build(program)?),
        };
        let scratch = built.as_ref().map_err(Fault::clone);
        Ok(scratch.and_then(|scratch| work(scratch.path())))
    }
}

fn build(program: &Program) -> Result<Result<TempDir, Fault>, Interrupted> {
    let scratch = match TempDir::with_prefix("searchbench-") {
        Ok(scratch) => scratch,
        Err(error) => return Ok(Err(scratch_fault(error))),
    };
    let Some(step) = &program.build else {
        return Ok(Ok(scratch));
    };
    let command = Placeholders::for_build(scratch.path()).fill(step);
    let (binary, command) = match (system::own_executable(), command) {
        (Ok(binary), Ok(command)) => (binary, command),
        (Err(error), _) => return Ok(Err(Fault::crashed(error))),
        (_, Err(unset)) => return Ok(Err(Fault::skipped(unset))),
    };
    let request = Request {
        version: VERSION,
        cpus: Vec::new(),
        timeout: BUILD_TIMEOUT,
        work: Work::Program(ProgramWork {
            command,
            directory: program.directory.clone(),
            patterns: None,
        }),
    };
    let reply = exchange(binary, &request)?;
    let cause = format!("build step: {}", reply.error);
    Ok(match reply.status {
        Status::Ok => Ok(scratch),
        Status::Skipped => Err(Fault::skipped(cause)),
        _ => Err(Fault::crashed(cause)),
    })
}

fn arguments(
    command: &[String],
    case: &SuiteCase,
    scratch: &Path,
    registry: &Registry,
) -> Result<Vec<String>, Fault> {
    let problem = registry.problem(&case.benchmark.problem);
    let mut values = problem
        .and_then(|problem| Placeholders::for_case(problem, case.instance, case.threads, scratch))
        .map_err(Fault::skipped)?;
    if mentions(command, "file") {
        let path = scratch.join("searchbench-instance.txt");
        let content = format!("{}\n", values.point_file_at(&path).trim_end());
        // Copies that measure the ceiling share the file, and one may be reading it already.
        if !fs::read(&path).is_ok_and(|present| present == content.as_bytes()) {
            fs::write(&path, content).map_err(scratch_fault)?;
        }
    }
    values.fill(command).map_err(Fault::skipped)
}

fn scratch_fault(error: io::Error) -> Fault {
    Fault::of_surroundings(format!("cannot write in the temporary folder: {error}"))
}
