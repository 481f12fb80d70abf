//! The process that answers the harness's [questions](crate::protocol::dialogue).

mod line;
mod session;
mod solve;

use std::any::Any;
use std::io::{self, BufRead, BufReader, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;
use std::sync::Arc;

use searchbench_kit::Refusal;
use serde::Serialize;

pub use crate::files::split_home;
use crate::protocol::Fault;
use crate::protocol::dialogue::{Build, Catalogue, Message, Question, Search, Topic};
use crate::registry::Entry;
use crate::system::{self, interrupt};
use crate::{Mpi, Registry};
use line::Line;
use session::Session;

/// Holds a dialogue on standard input and output.
pub(crate) fn serve(registry: &Registry, build: Build, mpi: Option<Mpi>) -> ExitCode {
    system::adopt_descendants();
    system::save_address_space();
    // These signals reach the harness too, which then stops the search or hangs up.
    interrupt::install();
    interrupt::include_termination();
    let input = BufReader::new(io::stdin());
    let _ = interrupt::deferred(|| converse(registry, build, mpi, input, io::stdout()));
    ExitCode::SUCCESS
}

/// Answers the questions on `input` until the harness hangs up.
pub fn converse(
    registry: &Registry,
    build: Build,
    mpi: Option<Mpi>,
    input: impl BufRead + Send + 'static,
    output: impl Write + Send + 'static,
) {
    let line = Arc::new(Line::new(input, output));
    let (problems, has_mpi) = (registry.listings(), mpi.is_some());
    let mut said = encode(&Catalogue {
        build,
        problems,
        has_mpi,
    });
    let mut session = Session::default();
    while let Some(question) = line.exchange(&said) {
        said = match question {
            Question::Start(workers) => unless_refused(|| session.start(workers)),
            Question::About(name, topic) => match registry.problem(&name) {
                Ok(problem) => discuss(problem, topic, &mut session, &line),
                Err(unknown) => answer::<()>(|| Err(Fault::skipped(unknown))),
            },
            Question::Join(latency) => unless_refused(|| session.join(mpi, latency)),
            Question::Agree(facts, word) => unless_refused(|| session.agree(&facts, word)),
            Question::Leave => unless_refused(|| session.leave()),
            Question::Abort(code) => return session.abort(code),
        };
    }
}

fn discuss(problem: &Entry, topic: Topic, session: &mut Session, line: &Arc<Line>) -> String {
    match topic {
        Topic::Engine(choice) => unless_refused(|| problem.check_choice(&choice)),
        Topic::Read(spec, folder) => unless_refused(|| problem.read(&spec, folder.as_ref())),
        Topic::SpellOut(instance) => unless_refused(|| problem.spell_out(&instance)),
        Topic::AwkwardInstances => unless_refused(|| problem.awkward_instances()),
        Topic::Placeholders(instance) => unless_refused(|| problem.placeholders(&instance)),
        Topic::DefaultEngine(instance) => unless_refused(|| problem.default_engine(&instance)),
        Topic::Prepare(Search { engine, instance }) => unless_refused(|| {
            problem
                .trial(&engine, &instance)?
                .prepare(1, &session.context()?)
        }),
        Topic::Solve {
            search,
            saving,
            limit,
        } => answer(|| {
            let trial = problem.trial(&search.engine, &search.instance);
            let trial = &mut *trial.map_err(Fault::skipped)?;
            solve::solve(trial, session, saving, limit, line)
        }),
    }
}

fn unless_refused<T: Serialize>(work: impl FnOnce() -> Result<T, Refusal>) -> String {
    answer(|| work().map_err(Fault::skipped))
}

/// The line with the result of `work`.
fn answer<T: Serialize>(work: impl FnOnce() -> Result<T, Fault>) -> String {
    let panicked = |panic: Box<dyn Any + Send>| {
        let literal = panic.downcast_ref::<&str>().copied();
        let message = literal.or(panic.downcast_ref::<String>().map(String::as_str));
        let fault = Fault::crashed("the code of the problem or engine panicked");
        Err(fault.quoting(message.unwrap_or_default()))
    };
    encode(&Message::Answer(
        catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(panicked),
    ))
}

fn encode(message: &impl Serialize) -> String {
    serde_json::to_string(message).expect("every key in a message is a string")
}
