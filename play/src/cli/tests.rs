//! Every command that the help or the manual shows must be one that the command line takes.

use std::fs;
use std::path::Path;

use clap::{CommandFactory, Parser};

use super::Cli;

/// Parses the lines of `text` that start `othello`, and says how many did.
fn parse(text: &str) -> usize {
    let lines = text.lines().map(|line| line.trim_start_matches([' ', '$']));
    let commands = lines.filter(|line| line.starts_with("othello "));
    let parse = |line: &&str| {
        let words = shlex::split(line).unwrap().into_iter();
        if let Err(error) = Cli::try_parse_from(words.take_while(|word| word != ">")) {
            assert!(!error.use_stderr(), "`{line}`: {error}");
        }
    };
    commands.inspect(parse).count()
}

#[test]
fn every_help_has_examples_that_parse() {
    let top = Cli::command();
    for command in top.get_subcommands().chain([&top]) {
        let help = command.get_after_help().map(ToString::to_string);
        let name = command.get_name();
        assert!(parse(&help.unwrap_or_default()) > 0, "{name}: no example");
    }
}

#[test]
fn every_command_in_the_manual_parses() {
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages = ["README.md", "../README.md", "../docs/play.md"];
    let texts = pages.map(|page| fs::read_to_string(here.join(page)).unwrap_or_default());
    let link = "http://127.0.0.1:8088/games/5c1f09b2e7d84a6f93b0c2d4e6f81a37";
    let parsed = parse(&texts.join("\n").replace("LINK", link));
    assert!(parsed >= 5, "only {parsed} commands were found");
}
