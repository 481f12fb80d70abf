//! Saved searches and simulated machines. `.ci/steps/mpi.sh` tests real ranks.

use std::process::{Child, Stdio};
use std::time::Duration;

use serde_json::json;

use crate::solve::line;
use crate::workspace::Workspace;

const PART: &str = "s/part-1-of-1.json";

/// Starts `command`, and waits until it has saved something.
fn saving(workspace: &Workspace, command: &str) -> Child {
    let mut command = workspace.command(command);
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    while !workspace.path(PART).exists() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(5));
    }
    child
}

#[test]
fn every_goal_goes_on_from_each_limit_on_other_threads() {
    for search in [
        "uts T1",
        "puzzle15 79 --engine stealing",
        "clique {n=110,density=0.9} --engine stealing",
    ] {
        let workspace = Workspace::new("");
        let whole = line(&workspace, &format!("solve {search}"));
        let resume = |run: u64| {
            let (limit, threads) = (1 << run, 1 + run % 3);
            line(
                &workspace,
                &format!("solve {search} --state s --limit {limit}ms --threads {threads}"),
            )
        };
        let last = (0..)
            .map(resume)
            .find(|line| line["proven"] == true)
            .unwrap();
        assert_eq!(last["answer"], whole["answer"], "{search}");
        let again = resume(15);
        assert_eq!(again["answer"], whole["answer"], "{search}");
        assert!(again["nodes"].as_u64() <= Some(1), "{again}");
    }
}

#[test]
fn a_killed_search_resumes_and_merges_to_the_exact_count() {
    const COUNT: &str = "solve queens 13 --engine stealing --state s";
    let workspace = Workspace::new("");
    let mut child = saving(&workspace, COUNT);
    child.kill().unwrap();
    child.wait().unwrap();
    // The saved engine takes the place of the default.
    assert_eq!(
        line(&workspace, "solve queens 13 --state s --threads 3")["engine"],
        "stealing"
    );
    let merged = line(&workspace, "merge s");
    assert_eq!(
        json!([merged["answer"], merged["nodes"]]),
        json!([73_712, 4_674_890])
    );
}

#[cfg(unix)]
#[test]
fn sigterm_saves_the_best_solution_and_prints_it() {
    use crate::workspace::Ended;
    use serde_json::Value;

    const SEARCH: &str = "solve clique {n=400,density=0.9} --engine stealing --state s";
    let workspace = Workspace::new("");
    let child = saving(&workspace, &format!("{SEARCH} --json"));
    workspace
        .shell(&format!("kill -TERM {}", child.id()))
        .expect(0);
    let ended = Ended::from(child.wait_with_output().unwrap()).expect(143);
    let stopped: Value = serde_json::from_str(&ended.stdout).unwrap();
    let resumed = workspace
        .run(&format!("{SEARCH} --limit 100ms --json"))
        .expect(0);
    let nodes = format!("after {} nodes", stopped["nodes"]);
    assert!(
        resumed.stderr.replace(',', "").contains(&nodes),
        "{resumed:?}"
    );
    let resumed: Value = serde_json::from_str(&resumed.stdout).unwrap();
    let figures = [
        &stopped["best"],
        &resumed["best"],
        &resumed["bound"],
        &stopped["bound"],
    ];
    assert!(
        figures.map(|it| it.as_u64().unwrap()).is_sorted(),
        "{figures:?}"
    );
    assert!(
        workspace
            .run("merge s")
            .expect(2)
            .stderr
            .contains("no parts to add")
    );
}

#[test]
fn a_slower_network_makes_a_longer_span() {
    let workspace = Workspace::new("");
    let [near, far] = ["20us", "1ms"].map(|latency| {
        let flags = format!("--simulate 16 --machines 4 --latency {latency}");
        line(&workspace, &format!("solve queens 12 {flags}"))
    });
    for line in [&near, &far] {
        assert_eq!(
            json!([line["answer"], line["machines"]]),
            json!([14_200, 4])
        );
        assert!(line["counters"]["messages"].as_u64() > Some(0), "{line}");
    }
    assert!(near["span"].as_u64() < far["span"].as_u64(), "{near} {far}");
}

#[test]
fn what_cannot_be_shared_is_refused_with_its_cause() {
    let workspace =
        Workspace::new("[[benchmark]]\nproblem = 'uts'\ninstances = ['T1']\nranks = [1, 2]");
    let mut refusals = vec![
        ("solve uts T1 --machines 2", "--simulate"),
        ("solve uts T1 --latency 1ms", "--machines"),
        (
            "solve uts T1 --simulate 2 --machines 3",
            "a worker for each",
        ),
        (
            "solve uts T1 --simulate 2 --machines 2 --engine serial",
            "as distributed",
        ),
        (
            "solve othello-perft {depth=3} --simulate 2 --machines 2",
            "--shard auto",
        ),
    ];
    if !cfg!(feature = "mpi") {
        refusals.push(("solve uts T1 --mpi", "--features mpi"));
        refusals.push(("run suite.toml --dry-run", "--features mpi"));
    }
    for (command, cause) in refusals {
        let ended = workspace.run(command).expect(2);
        assert!(ended.stderr.contains(cause), "{ended:?}");
    }
}
