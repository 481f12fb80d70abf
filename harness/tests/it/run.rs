//! `run`, `list` and `verify` on built-in engines.

use std::fs;

use crate::workspace::{RUN, Workspace};

const SMALL: &str = r#"
rounds = 1
min_time = "2ms"

[[benchmark]]
name = "=1+1"
problem = "queens"
instances = [8]
engines = ["bitboard", "root-split"]
threads = [1, 2]
"#;

#[test]
fn a_run_records_every_figure_of_every_case() {
    let workspace = Workspace::new(SMALL);
    let ended = workspace.run(&format!("{RUN} --trace")).expect(0);
    assert!(ended.stdout.contains("root-split"));
    assert_eq!(ended.stderr, "");

    let rows = workspace.rows("samples.csv");
    assert_eq!(rows.len(), 3);
    for row in rows {
        let cells = [
            "benchmark",
            "status",
            "answer",
            "nodes",
            "timing",
            "checked",
        ];
        let cells = cells.map(|column| row[column].as_str());
        assert_eq!(cells, ["'=1+1", "ok", "92", "2057", "self", "known"]);
        assert!(row["own_memory_bytes"].parse::<u64>().unwrap() < 500_000);
        for column in [
            "process_seconds",
            "iterations",
            "seconds",
            "peak_rss_bytes",
            "peak_heap_bytes",
        ] {
            assert!(row[column].parse::<f64>().unwrap() > 0.0, "{column}");
            assert!(!row[column].contains('e'), "{column}");
        }
    }
    let trace = workspace.rows("trace.csv");
    let mut tasks = Vec::from_iter(
        trace
            .iter()
            .filter_map(|row| row["task"].parse::<u8>().ok()),
    );
    tasks.sort_unstable();
    // One for each column, and one for the root itself.
    assert_eq!(tasks, Vec::from_iter(0..9));

    let info = fs::read(workspace.path("out/run.json")).unwrap();
    let info: serde_json::Value = serde_json::from_slice(&info).unwrap();
    assert_eq!(info["format_version"], 1);
    assert!(
        info["build"]["compiler"]
            .as_str()
            .unwrap()
            .contains("rustc")
    );
}

#[test]
fn earlier_results_are_never_overwritten() {
    let workspace = Workspace::new(SMALL);
    workspace.run(RUN).expect(0);
    let before = workspace.rows("samples.csv");
    assert!(workspace.run(RUN).expect(2).stderr.contains("--resume"));
    assert_eq!(workspace.rows("samples.csv"), before);

    let homeless = RUN.replace("--out out", "--filter bitboard");
    workspace.run(&homeless).expect(0);
    workspace.run(&homeless).expect(0);
    let folders = fs::read_dir(workspace.path("searchbench-results")).unwrap();
    assert_eq!(folders.count(), 2);
}

#[test]
fn flags_make_and_narrow_a_suite() {
    let workspace = Workspace::new(SMALL);
    let cases = |arguments| workspace.run(arguments).expect(0).stdout;
    assert_eq!(
        cases("run --problem queens --instances 4..5 --engines naive --rounds 3 --dry-run"),
        "queens/4/naive/t1\nqueens/5/naive/t1\n2 cases, 6 samples\n"
    );
    assert_eq!(
        cases("run suite.toml --filter ^t3$ --threads 1,3 --dry-run"),
        "=1+1/8/root-split/t3\n1 case, 1 sample\n"
    );
    assert!(!workspace.path("searchbench-results").exists());
}

#[test]
fn an_engine_that_refuses_is_left_out_of_a_ladder_but_is_an_error_if_named() {
    let workspace = Workspace::new("");
    let flags = "run --problem othello-solve --instances 16 --dry-run";
    let ended = workspace.run(flags).expect(0);
    assert!(ended.stderr.contains("minimax") && !ended.stdout.contains("minimax"));
    let named = format!("{flags} --engines minimax");
    assert!(workspace.run(&named).expect(2).stderr.contains("empty"));
}

#[test]
fn every_built_in_suite_loads() {
    let workspace = Workspace::new(include_str!("../../suites/peers.toml"));
    let list = workspace.run("list").expect(0).stdout;
    let (_, suites) = list.split_once("Suites\n").unwrap();
    let names = suites
        .lines()
        .flat_map(|line| line.split_whitespace().next());
    for suite in names.chain(["suite.toml"]) {
        workspace.run(&format!("run {suite} --dry-run")).expect(0);
    }
}

#[test]
fn bad_flags_get_one_line_that_says_what_would_work() {
    let workspace = Workspace::new(SMALL);
    for (arguments, words) in [
        ("run quik", "did you mean `quick`"),
        ("run missing.toml", "cannot read the suite missing.toml"),
        ("run suite.toml --threads 0", "from 1 to 1024"),
        ("run suite.toml --precision 5", "such as \"5%\""),
        ("run suite.toml --rounds 0", "use 1 to"),
        ("run suite.toml --filter zzz", "no case matches `zzz`"),
        ("run suite.toml --relative-to bitbord", "`bitboard`?"),
        ("run suite.toml --resume", "holds no run of `suite`"),
        ("run suite.toml --out suite.toml", "cannot write results"),
        ("run --problem queens --instances 99", "from 0 to 32"),
        ("run --problem queens", "--instances"),
        ("list queen", "did you mean `queens`"),
        ("verify bitbord", "did you mean `bitboard`"),
    ] {
        let stderr = workspace.run(arguments).expect(2).stderr;
        assert!(stderr.contains(words), "{arguments}: {stderr}");
        assert_eq!(stderr.lines().count(), 1, "{arguments}: {stderr}");
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    let workspace = Workspace::new(SMALL);
    for arguments in ["list", "completions bash", "--help", RUN] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = workspace
            .command(arguments)
            .stdout(writer)
            .output()
            .unwrap();
        assert_eq!(output.status.code(), Some(0), "{arguments}");
        assert!(output.stderr.is_empty(), "{arguments}");
    }
}
