//! `searchbench queens`.

mod show;

use anyhow::{Result, ensure};
use searchbench_kit::{Answer, Cancel, Problem};
use searchbench_measuring::runner::Runner;
use searchbench_queens::{MAX_N, Queens, QueensInstance, Square};
use serde::Serialize;

use super::exit::Exit;
use super::number;
use super::output::outln;
use super::single::{self, EngineArgs, LongArgs, Solved, Solver};

/// Up to this size a count takes no time, so it is done even if only the first few boards are asked for.
const QUICK_N: u32 = 16;

/// Count the ways to place N queens on an N by N board, none attacking another
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  searchbench queens 16
  searchbench queens 8 --show 2 --place a1
  searchbench queens 21 --state q21
  mpirun -n 4 --bind-to none searchbench queens 22 --state q22 --shard auto")]
pub(super) struct Args {
    /// The size of the board, from 0 to 32
    #[arg(value_parser = |text: &str| number::whole(text, 0..=MAX_N), allow_negative_numbers = true)]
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

/// The fields that this command adds to the JSON line.
#[derive(Serialize)]
struct Details<'a> {
    #[serde(flatten)]
    instance: &'a QueensInstance,
    #[serde(skip_serializing_if = "Option::is_none")]
    fundamental: Option<Answer>,
    #[serde(skip_serializing_if = "Option::is_none")]
    boards: Option<Vec<Vec<String>>>,
}

pub(super) fn run(args: &Args, runner: &Runner) -> Result<Exit> {
    let instance = QueensInstance::new(args.n)?.place(args.place.iter().copied())?;
    ensure!(
        !args.fundamental || args.place.is_empty(),
        "--fundamental needs the symmetries of the empty board, which --place breaks; drop one of them"
    );
    let solver = Solver::new(runner, Queens::NAME, &args.engine, &args.long)?;
    let known = Queens::case(instance.clone()).known;
    let board = single::instance(format!("N={instance}"), &instance, known)?;
    // Bad parameters are refused before any board is printed.
    let engine = solver.choose(&board)?;
    if args.show.is_some() {
        solver.problem.accepts(&engine, &board.value)?;
    }

    let mut boards = None;
    if let Some(limit) = args.show.map(|limit| limit.unwrap_or(usize::MAX)) {
        let found = show::boards(&instance, limit, args.fundamental);
        if args.engine.json {
            boards = Some(show::rows(found)?);
        } else if show::print(found)? == limit && args.n > QUICK_N && !args.fundamental {
            return Ok(Exit::Success);
        }
    }

    let solved = solver.solve_with(engine, &board)?;
    let count = solved.whole_answer()?;
    let fundamental = || searchbench_queens::fundamental(&instance, count, &Cancel::default());
    let details = Details {
        instance: &instance,
        fundamental: args.fundamental.then(fundamental).transpose()?,
        boards,
    };
    if args.engine.json {
        solved.print_json(details)?;
    } else {
        print(&solved, &details)?;
    }
    Ok(Exit::Success)
}

fn print(solved: &Solved, details: &Details<'_>) -> Result<()> {
    let mut line = headline(details.instance, solved.whole_answer()?);
    if let Some(fundamental) = details.fundamental {
        line += &format!(", {fundamental} fundamental");
    }
    Ok(outln!("{line}{}\n  {}", solved.caveat(), solved.cost())?)
}

/// `4 solutions for N=8 with a1`.
pub(super) fn headline(instance: &QueensInstance, count: Answer) -> String {
    let noun = if count == 1 { "solution" } else { "solutions" };
    let squares: Vec<String> = instance.placed().iter().map(Square::to_string).collect();
    let with = if squares.is_empty() { "" } else { " with " };
    let (n, squares) = (instance.n(), squares.join(","));
    format!("{count} {noun} for N={n}{with}{squares}")
}
