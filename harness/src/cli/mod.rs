//! The command line: a file for each subcommand, and what they share.

mod check;
mod compare;
mod completions;
mod exit;
mod export;
mod list;
mod long;
mod merge;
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

use crate::measure;
use crate::registry::Registry;
use crate::system::interrupt;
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
    fn run(self, registry: &Registry) -> Result<Exit> {
        match self {
            Self::List(args) => list::run(&args, registry),
            Self::Run(args) => run::run(&args, registry),
            Self::Check(args) => check::run(&args, registry),
            Self::Report(args) => report::run(&args),
            Self::Compare(args) => compare::run(&args),
            Self::Trend(args) => trend::run(&args),
            Self::Export(args) => export::run(&args),
            Self::Verify(args) => verify::run(&args, registry),
            Self::Solve(args) => solve::run(&args, registry),
            Self::Queens(args) => queens::run(&args, registry),
            Self::Merge(args) => merge::run(&args),
            Self::Othello(args) => othello::run(&args, registry),
            Self::Completions(args) => completions::run(&args, Cli::command()),
        }
    }
}

/// Runs the `searchbench` command line on the engines in `registry`.
///
/// Call it first thing in `main`: the harness starts the same binary again for every sample.
pub fn main(registry: Registry) -> ExitCode {
    let first = std::env::args_os().nth(1);
    if first.is_some_and(|argument| argument == measure::CHILD_ARGUMENT) {
        return measure::serve(registry);
    }
    interrupt::install();
    match Cli::try_parse() {
        Ok(cli) => exit::conclude(cli.command.run(&registry)),
        Err(error) => exit::bad_usage(&error),
    }
}
