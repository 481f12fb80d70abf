//! `run` and `check` on simulated workers, and weak scaling.

use std::fs;

use crate::workspace::{RUN, Workspace};

const SUITE: &str = "
rounds = 1
min_time = '1ms'
threads = [1, 2]

[[benchmark]]
problem = 'queens'
instances = [10]
engines = ['bitboard', 'root-split', 'fork-join', 'stealing']
";

#[test]
fn a_run_simulates_what_it_can_and_says_what_it_cannot() {
    let workspace = Workspace::new(SUITE);
    let run = "run suite.toml --out out --format svg --simulate 4,16";
    let shown = workspace.run(run).expect(0).stdout;
    assert!(shown.contains("fork-join: cannot be simulated"), "{shown}");

    let rows = workspace.rows("simulated.csv");
    let row = |engine: &str, workers: &str| {
        let mut rows = rows.iter();
        rows.find(|row| row["engine"] == engine && row["workers"] == workers)
            .unwrap()
    };
    assert_eq!(rows.len(), 1 + 3 * 3);
    for engine in ["bitboard", "root-split", "stealing"] {
        assert_eq!(
            [&row(engine, "1")["span"], &row(engine, "1")["nodes"]],
            ["35539"; 2]
        );
    }
    assert_eq!(row("fork-join", "4")["status"], "skipped");
    let (split, stealing) = (row("root-split", "16"), row("stealing", "4"));
    assert_eq!(
        [&stealing["answer"], &stealing["checked"]],
        ["724", "known"]
    );
    assert!(stealing["steals"].parse::<u64>().unwrap() >= 3);
    // Ten tasks cannot keep sixteen workers busy.
    assert!(split["span"].parse::<u64>().unwrap() > 35_539 / 10);

    let read = |name: &str| fs::read_to_string(workspace.path("out").join(name)).unwrap();
    assert!(read("report.md").contains("On 16 simulated workers"));
    assert!(read("report.md").contains("Its largest loss is"));
    assert!(read("charts/queens-simulated.svg").contains("not a measurement"));
    assert!(read("charts/queens-losses.svg").contains("extra nodes"));
    workspace
        .run("report out --format svg --charts efficiency")
        .expect(0);
    assert!(!read("charts/queens-efficiency.svg").contains("Karp"));

    let whole = read("simulated.csv");
    let lines: Vec<&str> = whole.lines().collect();
    fs::write(
        workspace.path("out/simulated.csv"),
        lines[..4].join("\n") + "\n",
    )
    .unwrap();
    workspace
        .run(&format!("{RUN} --simulate 4,16 --resume"))
        .expect(0);
    assert_eq!(read("simulated.csv"), whole);
}

#[test]
fn a_suite_divides_its_workers_among_machines_as_solve_does() {
    let suite = format!("simulate = [4, 16]\nworkers_per_machine = 4\nlatency = '5us'{SUITE}");
    let workspace = Workspace::new(&suite);
    let shown = workspace.run(RUN).expect(0).stdout;
    assert!(
        shown.contains("16 simulated workers in 4 machines"),
        "{shown}"
    );
    assert!(shown.contains("it is not distributed"), "{shown}");

    let rows = workspace.rows("simulated.csv");
    for (workers, machines) in [("4", ""), ("16", "--machines 4 --latency 5us")] {
        let solve =
            format!("solve queens 10 --engine stealing --json --simulate {workers} {machines}");
        let solved = workspace.run(solve.trim()).expect(0).stdout;
        let mut rows = rows.iter();
        let row = rows.find(|row| row["engine"] == "stealing" && row["workers"] == workers);
        let span = format!("\"span\":{},", row.unwrap()["span"]);
        assert!(solved.contains(&span), "{span} in {solved}");
    }

    let farther = suite.replace("5us", "50us");
    fs::write(workspace.path("suite.toml"), &farther).unwrap();
    let refusal = workspace.run(&format!("{RUN} --extend")).expect(2).stderr;
    assert!(refusal.contains("network has changed"), "{refusal}");
    let refusal = Workspace::new(farther.replace("workers_per_machine = 4", ""))
        .run(RUN)
        .expect(2)
        .stderr;
    assert!(refusal.contains("needs `workers_per_machine`"), "{refusal}");
}

#[test]
fn a_baseline_holds_the_span() {
    let workspace = Workspace::new(SUITE);
    let check = "check suite.toml --filter stealing --simulate 8";
    workspace
        .run(&format!("{check} --update-baseline"))
        .expect(0);
    workspace.run(check).expect(0);

    let path = workspace.path("suite.baseline.json");
    let mut baseline: serde_json::Value =
        serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
    let span = &mut baseline["simulated"]["queens/10/stealing/w8"]["span"];
    *span = (span.as_u64().unwrap() - 1).into();
    fs::write(&path, baseline.to_string()).unwrap();
    let shown = workspace.run(check).expect(1).stdout;
    assert!(shown.contains("queens/10/stealing/w8"), "{shown}");
    let shown = workspace
        .run("check suite.toml --filter stealing")
        .expect(0)
        .stdout;
    assert!(shown.contains("--simulate"), "{shown}");
}

#[cfg(unix)]
#[test]
fn without_a_baseline_a_span_is_held_to_the_old_builds() {
    let workspace = Workspace::new(SUITE);
    // The old build is this one, but its replies to simulations give a span of 100.
    let old = r#"#!/bin/sh
        searchbench "$@" | sed 's/"span":[0-9]*/"span":100/'"#;
    fs::write(workspace.path("script"), old).unwrap();
    let check = |old: &str, code| {
        let flags = "--filter stealing --simulate 8 --threads 1 --threshold 1000%";
        let command = format!("searchbench check suite.toml {flags} --against {old}");
        let shown = workspace
            .shell(&format!("install script old && {command}"))
            .expect(code)
            .stdout;
        assert!(
            shown.contains("Simulated spans against the old build"),
            "{shown}"
        );
        shown
    };
    assert!(check("old", 1).contains("100 → 35,539"));
    assert!(check("$(command -v searchbench)", 0).contains("35,539 → 35,539"));
}

#[test]
fn weak_scaling_ties_an_instance_to_each_thread_count() {
    let suite = SUITE.replace("[10]", "[7, 8]\nweak = true");
    let workspace = Workspace::new(&suite);
    let shown = workspace
        .run("run suite.toml --out out --format svg")
        .expect(0)
        .stdout;
    assert!(shown.contains("weak scaling"), "{shown}");
    let rows = workspace.rows("samples.csv");
    assert_eq!(rows.len(), 4 + 3);
    assert!(
        rows.iter()
            .all(|row| (row["instance"] == "7") == (row["threads"] == "1"))
    );
    assert!(workspace.path("out/charts/queens-weak.svg").exists());

    let refusal = Workspace::new(suite.replace("[7, 8]", "[7]"))
        .run(RUN)
        .expect(2);
    assert!(
        refusal.stderr.contains("1 instance and 2 thread counts"),
        "{refusal:?}"
    );
}
