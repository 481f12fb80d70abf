//! Help, completions and bad usage.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::support::*;

#[test]
fn every_help_has_an_example() {
    for command in ["play", "serve", "join", "gtp", "match", "completions"] {
        let help = run(&[command, "--help"], "").out;
        assert_has(
            help.split_once("Example").unwrap().1,
            &format!("othello {command}"),
        );
        assert_has(&run(&["completions", "bash"], "").out, command);
    }
}

/// `serve` and `join` wait for others, and have tests of their own.
#[test]
fn the_commands_in_the_manual_run() {
    let pages = ["README.md", "../README.md", "../docs/play.md"];
    let pages = pages.map(|page| Path::new(env!("CARGO_MANIFEST_DIR")).join(page));
    let text = pages.map(|page| fs::read_to_string(page).unwrap()).concat();
    let lines = text
        .lines()
        .filter_map(|line| line.strip_prefix("othello "));
    let stands_alone = |line: &&str| !line.starts_with("serve") && !line.starts_with("join");
    let lines = Vec::from_iter(lines.filter(stands_alone));
    assert!(lines.len() >= 4, "{lines:?}");
    for line in lines {
        let words = shlex::split(line).unwrap();
        let finished = run(&Vec::from_iter(words.iter().map(String::as_str)), "");
        assert_eq!(finished.code, 0, "`{line}`: {}", finished.err);
    }
}

#[test]
fn bad_input_gets_one_line_that_says_what_would_work() {
    for (command, advice) in [
        ("play --size 7", "use 4, 6, 8, 10 or 12"),
        ("play --level 6", "use 1 to 5"),
        ("play --time 5", "such as 500ms"),
        ("play --moves f5f5", "move 2: f5 is illegal"),
        ("play --engine bitbaord", "did you mean `bitboard`"),
        ("join https://127.0.0.1", "only http://"),
        ("match 1 dept=3", "did you mean `depth`"),
        ("match 1 eval=best", "choose from discs"),
        ("match 1 2 --games 3", "an even number"),
        ("match 1 2 --opening-moves 1", "enough for 2 games"),
        ("match 1 program=mine", "with engine=NAME"),
        ("match 1 program=no-such-binary,engine=mine", "cannot start"),
        ("match 1 gtp:no-such-othello-program", "cannot start"),
    ] {
        let refused = run(&command.split(' ').collect::<Vec<_>>(), "");
        assert_eq!(
            (refused.code, refused.err.lines().count()),
            (2, 1),
            "{}",
            refused.err
        );
        assert_has(&refused.err, advice);
    }
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    for command in ["play", "completions zsh", "match 1 1 --games 2"] {
        let (_, writer) = std::io::pipe().unwrap();
        let mut othello = Command::new(OTHELLO);
        othello
            .args(command.split(' '))
            .stdin(Stdio::null())
            .stdout(writer);
        let output = othello.output().unwrap();
        assert_eq!((output.status.code(), output.stderr.len()), (Some(0), 0));
    }
}
