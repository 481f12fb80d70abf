//! `othello match`.

use std::collections::{HashMap, HashSet};

use searchbench_engines::othello::formats::Replay;
use searchbench_engines::othello::{Color, Position};
use tempfile::NamedTempFile;

use crate::support::*;

type Row = HashMap<String, String>;

/// Plays a match, checks every game in its CSV against the rules, and returns report and rows.
fn contest(arguments: &[&str]) -> (String, Vec<Row>) {
    let file = NamedTempFile::new().unwrap();
    let played = run(
        &[
            &["match", "--csv", file.path().to_str().unwrap()],
            arguments,
        ]
        .concat(),
        "",
    );
    assert_eq!(played.code, 0, "{}", played.err);
    let rows: Vec<Row> = csv::Reader::from_reader(file)
        .deserialize()
        .map(Result::unwrap)
        .collect();
    for row in &rows {
        let start = Position::start(row["size"].parse().unwrap()).unwrap();
        let end = *Replay::parse(start, &row["moves"]).unwrap().position();
        assert!(end.is_over() && row["moves"].starts_with(&row["opening"]));
        assert_eq!(row["black_discs"], end.count(Color::Black).to_string());
    }
    (played.out, rows)
}

#[test]
fn each_opening_is_played_with_both_colours_and_the_report_agrees_with_the_csv() {
    let (report, rows) = contest(&["2", "1", "--games", "40"]);
    for pair in rows.chunks(2) {
        assert_eq!(pair[0]["opening"], pair[1]["opening"]);
        assert_eq!([&pair[0]["black"], &pair[1]["white"]], ["level=2"; 2]);
    }
    assert_eq!(
        rows.iter()
            .map(|row| &row["opening"])
            .collect::<HashSet<_>>()
            .len(),
        20
    );
    let won = |row: &&Row| {
        row.get(&row["winner"])
            .is_some_and(|name| name == "level=2")
    };
    assert_has(
        &report,
        &format!("Games  40: {} won", rows.iter().filter(won).count()),
    );
    assert_has(&report, "level=2 is stronger.");
}

#[test]
fn level_3_beats_level_2() {
    assert_has(
        &contest(&["3", "2", "--games", "40"]).0,
        "level=3 is stronger.",
    );
}

#[test]
fn our_own_gtp_engine_can_be_an_entrant() {
    let engine = format!("gtp:'{OTHELLO}' gtp --depth 2 --engine naive");
    let (_, rows) = contest(&[
        &engine,
        "depth=1,eval=discs",
        "--games",
        "10",
        "--size",
        "6",
    ]);
    assert_eq!(rows.len(), 10);
}

#[cfg(unix)]
#[test]
fn a_program_that_fails_is_named() {
    let answering = |reply| {
        format!(
            "gtp:sh -c 'while read -r c _; do case $c in genmove) {reply};; *) echo =;; esac; done'"
        )
    };
    for (reply, cause) in [
        ("echo = l12", "l12 is illegal"),
        ("exit", "ended without answering `genmove"),
        ("echo ? no", "refused `genmove"),
    ] {
        let played = run(&["match", "1", &answering(reply)], "");
        assert_eq!((played.code, played.err.lines().count()), (1, 1));
        assert_has(&played.err, "game 1 was broken off: gtp:sh");
        assert_has(&played.err, cause);
    }
    assert_has(
        &run(&["match", "1", &answering(":"), "--timeout", "300ms"], "").err,
        "within 300ms",
    );
    assert_has(
        &run(&["match", "1", &answering("echo = resign")], "").out,
        "100 won",
    );
}

#[test]
#[ignore = "needs gtp-rhino, from Debian's grhino"]
fn gtp_rhino_plays_whole_games_with_passes() {
    let (_, rows) = contest(&["2", "gtp:/usr/games/gtp-rhino -l 1 -b 0", "--games", "10"]);
    let has_pass = |row: &Row| {
        let replay = Replay::parse(Position::default(), &row["moves"]).unwrap();
        replay.moves().contains(&"pass".parse().unwrap())
    };
    assert!(rows.iter().any(has_pass));
}
