//! The command line: a file for each subcommand.

mod completions;
mod gtp;
mod join;
mod matches;
mod play;
mod serve;
#[cfg(test)]
mod tests;
mod values;

use std::io;
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand};

use crate::matches::BrokenOff;
use crate::output;
use crate::terminal::Ending;

/// Play Othello in a terminal or a browser, against people or the searchbench engines
#[derive(Parser)]
#[command(
    name = "othello",
    version,
    after_help = "Examples:
  othello play --level 2
  othello serve
  othello join http://127.0.0.1:8088"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Play(play::Args),
    Serve(serve::Args),
    Join(join::Args),
    Gtp(gtp::Args),
    Match(matches::Args),
    Completions(completions::Args),
}

pub(crate) fn main() -> ExitCode {
    let command = match Cli::try_parse() {
        Ok(cli) => cli.command,
        Err(error) => return usage_error(&error),
    };
    let left = |()| Ending::Left;
    let ending = match command {
        Command::Play(args) => play::run(args),
        Command::Serve(args) => serve::run(&args).map(left),
        Command::Join(args) => join::run(args),
        Command::Gtp(args) => gtp::run(args).map(left),
        Command::Match(args) => matches::run(&args).map(left),
        Command::Completions(args) => completions::run(&args, Cli::command()).map(left),
    };
    match ending {
        Ok(Ending::Left) => ExitCode::SUCCESS,
        Ok(Ending::Interrupted) => ExitCode::from(130),
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            output::warn(format_args!("{error:#}"));
            ExitCode::from(if error.is::<BrokenOff>() { 1 } else { 2 })
        }
    }
}

/// Keeps a bad value to one line; other mistakes are better off with the usage that clap adds.
fn usage_error(error: &clap::Error) -> ExitCode {
    if error.kind() != ErrorKind::ValueValidation {
        error.exit();
    }
    let message = error.to_string();
    let line = message.split("\n\n").next().unwrap_or_default();
    output::warn(line.trim_start_matches("error: "));
    ExitCode::from(2)
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let cause = error.downcast_ref::<io::Error>();
    cause.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
