#![doc = include_str!("../README.md")]

mod check;
mod compare;
mod completions;
mod exit;
mod export;
mod list;
mod merge;
mod number;
mod othello;
mod output;
mod progress;
mod queens;
mod report;
mod run;
mod selection;
mod single;
mod solve;
#[cfg(test)]
mod tests;
mod trend;
mod verify;

use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};
use searchbench_measuring::measure;
use searchbench_measuring::runner::Runner;
pub use searchbench_measuring::suite::Builtin;
use searchbench_measuring::system::{self, Executable, interrupt};
use searchbench_runner::tool;

use exit::Exit;

/// Benchmarks search engines: checks their answers, measures them, and draws the results
#[derive(Parser)]
#[command(name = "searchbench", version, max_term_width = 100)]
#[command(after_help = "Examples:
  searchbench run
  searchbench queens 14
  searchbench othello search --depth 8 --moves f5d6")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    List(list::Args),
    Run(run::Args),
    Check(check::Args),
    Report(report::Args),
    Compare(compare::Args),
    Trend(trend::Args),
    Export(export::Args),
    Verify(verify::Args),
    Solve(solve::Args),
    Queens(queens::Args),
    Merge(merge::Args),
    Othello(othello::Args),
    Completions(completions::Args),
}

impl Command {
    fn run(self) -> Result<Exit> {
        let runner = || Runner::start(Executable::with_engines()?);
        match self {
            Self::List(args) => list::run(&args, &runner()?),
            Self::Run(args) => run::run(&args, &runner()?),
            Self::Check(args) => check::run(&args, &runner()?),
            Self::Report(args) => report::run(&args),
            Self::Compare(args) => compare::run(&args),
            Self::Trend(args) => trend::run(&args),
            Self::Export(args) => export::run(&args),
            Self::Verify(args) => verify::run(&args, &runner()?),
            Self::Solve(args) => solve::run(&args, &runner()?),
            Self::Queens(args) => queens::run(&args, &runner()?),
            Self::Merge(args) => merge::run(&args),
            Self::Othello(args) => othello::run(&args, &runner()?),
            Self::Completions(args) => completions::run(&args, Cli::command()),
        }
    }
}

/// Runs the command line of this process.
pub fn main(suites: &'static [Builtin]) -> ExitCode {
    Builtin::embed(suites);
    let first = system::arguments().nth(1).unwrap_or_default();
    match first.to_str() {
        Some(measure::LAUNCH_ARGUMENT) => return measure::serve(),
        Some(tool::GREETING_ARGUMENT) => {
            let greeted = output::print(&tool::greeting());
            return exit::conclude(greeted.map(|()| Exit::Success).map_err(Into::into));
        }
        _ => interrupt::install(),
    }
    match Cli::try_parse_from(system::arguments()) {
        Ok(cli) => exit::conclude(cli.command.run()),
        Err(error) => exit::bad_usage(&error),
    }
}
