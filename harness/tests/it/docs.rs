//! Types the manual's quick commands into a shell. The unit tests of `cli` parse them all.

use std::path::Path;
use std::process::Command;
use std::{env, fs, iter};

use crate::manual;
use crate::workspace::{Ended, Workspace};

/// Runs, in order, the manual's commands that begin with `searchbench` and one of `starts`.
fn type_in(workspace: &Workspace, starts: &[&str]) {
    let binaries = Path::new(env!("CARGO_BIN_EXE_searchbench")).parent();
    let inherited = env::var_os("PATH").unwrap();
    let path = iter::once(binaries.unwrap().to_owned()).chain(env::split_paths(&inherited));
    let path = env::join_paths(path).unwrap();
    let commands = manual::commands();
    for start in starts.iter().map(|start| format!("searchbench {start}")) {
        let lines = Vec::from_iter(commands.iter().filter(|line| line.starts_with(&start)));
        assert!(!lines.is_empty(), "the manual has no `{start}`");
        for line in lines {
            let mut shell = Command::new("sh");
            shell.args(["-c", line]).env("PATH", &path);
            let ended = Ended::from(shell.current_dir(workspace.path("")).output().unwrap());
            assert_eq!(ended.code, Some(0), "`{line}`: {ended:#?}");
        }
    }
}

fn first_suite_in(page: &str) -> String {
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs");
    let page = fs::read_to_string(docs.join(page)).unwrap();
    let suite = manual::blocks(&page, "toml").next();
    suite.unwrap().to_owned()
}

#[test]
fn the_commands_for_one_instance_run() {
    let starts = [
        "queens 8",
        "queens 12",
        "othello show --moves",
        "othello generate --count 5",
        "othello solve endgames.obf",
    ];
    type_in(&Workspace::new(""), &starts);
}

#[test]
fn the_commands_for_suites_run() {
    let starts = ["run full --filter queens --dry-run"];
    type_in(&Workspace::new(""), &starts);
    for page in ["suites.md", "extending.md"] {
        let workspace = Workspace::new(first_suite_in(page));
        workspace.run("run suite.toml --dry-run").expect(0);
    }
}

#[test]
#[ignore = "draws PNG and PDF charts, which is slow in a debug build"]
fn the_commands_for_reports_run() {
    let workspace = Workspace::new("");
    let run = "run --problem queens --instances 6 --engines bitboard,simd --threads 1 --rounds 2";
    for name in ["quick", "main", "branch", "laptop", "server", "cloud"] {
        let command = format!("{run} --format none --out results/{name}");
        workspace.run(&command).expect(0);
    }
    let starts = [
        "report results/quick",
        "compare results/main",
        "report results/laptop",
    ];
    type_in(&workspace, &starts);
}
