//! `searchbench queens`.

mod show;

use anyhow::{Result, bail, ensure};
use searchbench_engines::queens::{self, MAX_N, Queens, QueensInstance, Square};
use searchbench_engines::{Answer, Context, Selected};
use serde::Serialize;

use self::show::Show;
use super::exit::{Exit, Failure};
use super::long::LongArgs;
use super::output::{note, outln};
use super::single::{self, EngineArgs, Solved};
use crate::registry::Registry;
use crate::shard::{Shard, Subject};
use crate::system;
use crate::units::{Unit, counted};

/// Up to this size a count is over at once, so it follows even the first few boards.
const QUICK_N: u32 = 16;

/// A need for this much memory is stated before the count starts.
const NOTABLE_BYTES: u64 = 64_000_000;

/// Count the ways to place N queens on an N by N board, none attacking another
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  searchbench queens 16
  searchbench queens 8 --show 2 --place a1
  searchbench queens 21 --state q21
  mpirun -n 4 --bind-to none searchbench queens 22 --state q22 --shard auto")]
pub(super) struct Args {
    /// The size of the board, from 0 to 32
    #[arg(value_parser = board_size, allow_negative_numbers = true)]
    n: u32,

    /// Print the solutions as they are found, all or the first K
    #[arg(long, value_name = "K", num_args = 0..=1, conflicts_with = "state")]
    show: Option<Option<usize>>,

    /// Also count the solutions up to rotation and reflection; --show then prints one of each kind
    #[arg(long, conflicts_with = "shard")]
    fundamental: bool,

    /// Fix queens first: a column letter and a row number each, with a1 at the top left
    #[arg(long, value_name = "a1,c2", value_delimiter = ',')]
    place: Vec<Square>,

    #[command(flatten)]
    engine: EngineArgs,

    #[command(flatten)]
    long: LongArgs,
}

fn board_size(text: &str) -> Result<u32, String> {
    let n = text.trim().parse().ok().filter(|&n| n <= MAX_N);
    n.ok_or_else(|| format!("use a board size from 0 to {MAX_N}"))
}

/// What joins the answer and its cost.
#[derive(Serialize)]
struct Details<'a> {
    #[serde(flatten)]
    instance: &'a QueensInstance,
    #[serde(skip_serializing_if = "Option::is_none")]
    fundamental: Option<Answer>,
    #[serde(skip_serializing_if = "Option::is_none")]
    shard: Option<Shard>,
    #[serde(skip_serializing_if = "Option::is_none")]
    boards: Option<Vec<Vec<String>>>,
}

pub(super) fn run(args: &Args, registry: &Registry) -> Result<Exit> {
    let instance = QueensInstance::new(args.n)?.place(args.place.iter().copied())?;
    ensure!(
        !args.fundamental || args.place.is_empty(),
        "--fundamental needs the symmetries of the empty board, which --place breaks; drop one of them"
    );
    let engine = select(args, registry, &instance)?;
    let context = args.engine.context()?;
    let shard = args.long.shard()?;
    // Bad parameters are refused before any board is printed.
    engine.prepare(&instance, &context)?;

    let show = args
        .show
        .map(|limit| Show::new(&instance, limit, args.fundamental));
    let boards = match show {
        Some(show) if args.engine.json => Some(show.rows()?),
        Some(show) => {
            let stopped_early = show.print()?;
            if stopped_early && args.n > QUICK_N && !args.fundamental {
                return Ok(Exit::Success);
            }
            None
        }
        None => None,
    };

    check_memory(engine.description().name, &instance, &context)?;
    let subject = || Ok(Subject::Queens(instance.clone()));
    let chosen = (engine.choice(), engine.description());
    let count = |context: &Context| single::solve(&engine, &instance, context);
    let solved = args.long.solve(subject, chosen, &context, shard, count)?;
    let answer = solved.outcome.answer;
    if shard.is_none_or(|shard| shard == Shard::WHOLE) && engine.description().exact {
        check_count(&instance, answer, &solved.engine)?;
    }
    let fundamental = || queens::fundamental(&instance, answer, context.cancel());
    let details = Details {
        instance: &instance,
        fundamental: args.fundamental.then(fundamental).transpose()?,
        shard,
        boards,
    };
    if args.engine.json {
        solved.print_json(details)?;
    } else {
        print(&solved, &details)?;
    }
    Ok(Exit::Success)
}

/// The engine that was named, or else the fastest that can do what was asked.
fn select(args: &Args, registry: &Registry, instance: &QueensInstance) -> Result<Selected<Queens>> {
    let engine = args.engine.select::<Queens>(registry, instance)?;
    if !args.long.saves() || engine.description().divisible {
        return Ok(engine);
    }
    ensure!(
        args.engine.engine.is_none(),
        "{} counts in one piece, so --state cannot save its work; use simd or quadrant",
        engine.choice()
    );
    Ok(registry.ladder::<Queens>()?.select("simd")?)
}

fn print(solved: &Solved<()>, details: &Details<'_>) -> Result<()> {
    let mut line = headline(details.instance, solved.outcome.answer);
    if let Some(fundamental) = details.fundamental {
        line += &format!(", {fundamental} fundamental");
    }
    if let Some(shard) = details.shard {
        line += &format!(" in part {shard}; `searchbench merge` adds the parts");
    }
    Ok(outln!("{line}\n  {}", solved.cost())?)
}

/// `4 solutions for N=8 with a1`.
pub(super) fn headline(instance: &QueensInstance, count: Answer) -> String {
    let noun = if count == 1 { "solution" } else { "solutions" };
    let squares: Vec<String> = instance.placed().iter().map(Square::to_string).collect();
    let with = if squares.is_empty() { "" } else { " with " };
    format!(
        "{count} {noun} for N={}{with}{}",
        instance.n(),
        squares.join(",")
    )
}

/// Holds an engine's `count` to the published one, if there is one.
fn check_count(instance: &QueensInstance, count: Answer, engine: &str) -> Result<()> {
    match Queens::case(instance.clone()).known {
        Some(known) if known != count => bail!(Failure(format!(
            "the count by {engine} is {count}, but N={instance} has {known} solutions"
        ))),
        _ => Ok(()),
    }
}

/// Refuses a count that would run out of memory. The `context`'s threads have their stacks already.
pub(super) fn check_memory(name: &str, instance: &QueensInstance, context: &Context) -> Result<()> {
    let threads = context.threads();
    let need = Queens::memory(name, instance, threads);
    let show = |bytes: u64| Unit::Bytes.show(bytes as f64);
    let statement = format!(
        "{name} needs about {} of memory for N={instance} on {}",
        show(need),
        counted(threads, "thread")
    );
    let remedy = "use fewer threads, or --engine simd, which needs next to none";
    if let Some(available) = system::available_memory().filter(|&it| it < need) {
        bail!(
            "{statement}, but {} is available; {remedy}",
            show(available)
        );
    }
    // Lists reserve more than they fill: a tenth more in all, as measured at N=20 on eight threads.
    let addresses = need + need / 4;
    if let Some(left) = system::available_address_space().filter(|&it| it < addresses) {
        bail!(
            "{statement}, and {} of address space, but `ulimit -v` leaves {} beside the program and its threads' stacks; {remedy}",
            show(addresses),
            show(left)
        );
    }
    if need >= NOTABLE_BYTES {
        note!("{statement}");
    }
    Ok(())
}
