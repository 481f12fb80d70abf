//! The command line: a file for each subcommand, and what they share.

mod completions;
mod exit;
mod output;
mod progress;
mod single;

use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use crate::Registry;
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
    Completions(completions::Args),
}

impl Command {
    fn run(self, registry: &Registry) -> Result<Exit> {
        match self {
            Self::Completions(args) => completions::run(&args, Cli::command()),
        }
    }
}

/// Runs the `searchbench` command line on the engines in `registry`.
///
/// Call it first thing in `main`: the harness starts the same binary again for every sample.
pub fn main(registry: Registry) -> ExitCode {
    match Cli::try_parse() {
        Ok(cli) => exit::conclude(cli.command.run(&registry)),
        Err(error) => exit::bad_usage(&error),
    }
}
