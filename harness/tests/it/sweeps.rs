//! Sweeps, from the suite to the charts.
#![cfg(unix)]

use std::fs;

use crate::workspace::{RUN, Workspace};

#[test]
fn a_sweep_gets_a_column_a_best_setting_and_charts() {
    let workspace = Workspace::new(
        r#"
rounds = 1
[[benchmark]]
problem = "queens"
instances = [8]
engines = ["mine:chunk=3|1|2", "mine:chunk=1|2,cap=5..6"]
[engine.mine]
build = ["sh", "-c", "echo {cap} >> builds; echo {cap} > {build}/cap"]
command = ["sh", "-c", "echo 92 in {chunk} ms, $(cat {build}/cap) nodes"]
parameters = { chunk = 8, cap = 4 }
answer = '^(\d+)'
seconds = 'in (\d+)'
nodes = '(\d+) nodes'
"#,
    );
    let stdout = workspace.run(&RUN.replace("none", "svg")).expect(0).stdout;
    let cells = |name| {
        Vec::from_iter(
            workspace
                .rows("summary.csv")
                .iter()
                .map(|it| it[name].clone()),
        )
    };
    assert_eq!(cells("param_chunk"), ["3", "1", "2", "1", "1", "2", "2"]);
    assert_eq!(cells("param_cap"), ["", "", "", "5", "6", "5", "6"]);
    assert_eq!(cells("nodes"), ["4", "4", "4", "5", "6", "5", "6"]);
    assert!(stdout.contains("the best settings"), "{stdout}");
    let read = |name| fs::read_to_string(workspace.path(name)).unwrap();
    assert_eq!(read("builds").lines().count(), 3);
    assert!(read("out/charts/queens-sweep.svg").contains("the least time"));
    assert!(read("out/charts/queens-heat-map.svg").contains("2.00 ms"));
}

#[test]
fn a_cap_that_is_never_reached_is_reported() {
    let workspace = Workspace::new(
        r#"
rounds = 1
min_time = "1ms"
[[benchmark]]
problem = "othello-search"
instances = [{ moves = "f5", depth = 2 }]
engines = ["iterative:table=64|256"]
[[benchmark]]
problem = "queens"
instances = [8]
engines = ["root-split:depth=1..3"]
"#,
    );
    let stdout = workspace.run(RUN).expect(0).stdout;
    let words = Vec::from_iter(stdout.split_whitespace()).join(" ");
    assert!(
        words.contains("table=64|256 made no difference to iterative"),
        "{stdout}"
    );
    assert!(!words.contains("no difference to root-split"), "{stdout}");
}
