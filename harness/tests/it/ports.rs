//! The programs in `engines/ports`, held to Rust's `naive`.

use std::fs;
use std::path::Path;

use toml::{Table, Value};

use crate::workspace::{Ended, Row, Workspace};

const MUST_PASS: &str = "OOOXXXXOOOOOOOOOOOOOOXOXOOOOXOXXOOOOXX-XOOOOOXX-OOXXXOXXOOOOOOOO X";
const FINISHED_EARLY: &str = "XXXXXX--X------- O";

/// Passes, finished games, full and broken edges, and every board size.
fn awkward_benchmarks() -> String {
    format!(
        r#"
        [[benchmark]]
        problem = "queens"
        instances = [0, 3, 7]

        [[benchmark]]
        problem = "othello-perft"
        instances = [
            {{ size = 4, depth = 9 }},
            {{ position = "{MUST_PASS}", depth = 6 }},
            {{ position = "{FINISHED_EARLY}", depth = 2 }},
        ]

        [[benchmark]]
        problem = "othello-search"
        instances = [
            {{ size = 10, depth = 3 }},
            {{ generate = 3, empties = 9, seed = 1, depth = 4 }},
            {{ position = "{MUST_PASS}", depth = [0, 1, 3] }},
            {{ position = "{FINISHED_EARLY}", depth = [0, 2] }},
        ]

        [[benchmark]]
        problem = "othello-game"
        instances = [
            {{ size = 4, depth = 4 }},
            {{ size = 6, depth = 3 }},
            {{ size = 8, depth = 2 }},
            {{ size = 12, depth = 1 }},
            {{ position = "{MUST_PASS}", depth = 2 }},
            {{ position = "{FINISHED_EARLY}", depth = 1 }},
        ]
        "#
    )
}

/// The shipped suite's engines, on the awkward benchmarks in place of its own.
fn awkward_suite(shipped: &str) -> String {
    let shipped: Table = shipped.parse().unwrap();
    let mut suite: Table = awkward_benchmarks().parse().unwrap();
    for benchmark in suite["benchmark"].as_array_mut().unwrap() {
        let engines = shipped["benchmark"][0]["engines"].clone();
        benchmark
            .as_table_mut()
            .unwrap()
            .insert("engines".into(), engines);
    }
    suite.insert("engine".into(), shipped["engine"].clone());
    suite.insert("rounds".into(), Value::Integer(1));
    suite.to_string()
}

#[test]
#[ignore = "needs C++, Go, Java, Node.js and Python"]
fn every_port_gives_the_answers_and_nodes_of_naive() {
    let ports = Path::new(env!("CARGO_MANIFEST_DIR")).join("../engines/ports");
    // A suite's commands start from its own folder.
    let suite = tempfile::NamedTempFile::new_in(&ports).unwrap();
    let shipped = fs::read_to_string(ports.join("languages.toml")).unwrap();
    fs::write(&suite, awkward_suite(&shipped)).unwrap();
    let workspace = Workspace::new("");
    let output = workspace
        .command("run --out out --format none")
        .arg(suite.path())
        .output();
    Ended::from(output.unwrap()).expect(0);

    let rows = workspace.rows("samples.csv");
    let references: Vec<_> = rows.iter().filter(|row| row["engine"] == "naive").collect();
    assert_eq!((references.len(), rows.len()), (21, 7 * 21));
    for naive in references {
        let is_peer = |row: &&Row| {
            ["problem", "instance"]
                .iter()
                .all(|&key| row[key] == naive[key])
        };
        for row in rows.iter().filter(is_peer) {
            let figures = [&row["status"], &row["answer"], &row["nodes"]];
            assert_eq!(
                figures,
                ["ok", &naive["answer"], &naive["nodes"]],
                "{row:?}"
            );
        }
    }
}
