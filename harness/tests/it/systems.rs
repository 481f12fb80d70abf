//! Systems that are set up otherwise than a developer's own.
#![cfg(unix)]

#[cfg(target_os = "linux")]
use std::process::Command;

use crate::outside::{ANSWER, scripts};
use crate::workspace::{Ended, RUN, Workspace};

#[cfg(target_os = "linux")]
const BINARY: &str = env!("CARGO_BIN_EXE_searchbench");
const SUITE: &str =
    "rounds = 1\n[[benchmark]]\nproblem = 'queens'\ninstances = [6]\nengines = ['bitboard']";

#[test]
fn a_stub_for_a_missing_tool_is_skipped_and_a_real_failure_is_not() {
    let stub =
        "echo 'The operation couldn’t be completed. Unable to locate a Java Runtime.' >&2; exit 1";
    let programs = [
        ("java", stub),
        ("broken", "echo 'Main.java:3: error' >&2; exit 1"),
        ("built", ANSWER),
    ];
    let suite = scripts("rounds = 1", &programs) + &format!("build = ['sh', '-c', \"{stub}\"]\n");
    let workspace = Workspace::new(suite);
    workspace.run(RUN).expect(1);
    for engine in ["java", "built"] {
        let row = workspace.sample(engine);
        assert_eq!(row["status"], "skipped");
        assert!(row["error"].contains("Java is not installed"), "{row:?}");
    }
    assert_eq!(workspace.sample("broken")["status"], "crashed");
}

#[test]
fn samples_start_through_the_runner_that_is_named() {
    let workspace = Workspace::new(SUITE);
    std::fs::write(workspace.path("runner"), ": >ran; exec \"$@\"").unwrap();
    let mut command = workspace.command(RUN);
    command.env("SEARCHBENCH_RUNNER", "sh runner");
    Ended::from(command.output().unwrap()).expect(0);
    assert!(workspace.path("ran").exists());
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[test]
fn a_run_that_is_started_through_the_loader_takes_samples_of_the_same_build() {
    let maps = std::fs::read_to_string("/proc/self/maps").unwrap();
    let loader = maps.split_whitespace().find(|it| it.contains("/ld-"));
    let fingerprint = |command: &mut Command| {
        let workspace = Workspace::new(SUITE);
        command.args(RUN.split(' ')).current_dir(workspace.path(""));
        Ended::from(command.output().unwrap()).expect(0);
        assert_eq!(workspace.sample("bitboard")["answer"], "4");
        let run = std::fs::read(workspace.path("out/run.json")).unwrap();
        serde_json::from_slice::<serde_json::Value>(&run).unwrap()["build"]["fingerprint"].take()
    };
    let mut loaded = Command::new(loader.unwrap());
    loaded.args(["--library-path", "/nowhere", BINARY]);
    assert_eq!(
        fingerprint(&mut loaded),
        fingerprint(&mut Command::new(BINARY))
    );
}

/// Sixteen threads have 134 MB of stacks, and would have 1 GB of the allocator's arenas.
#[cfg(target_os = "linux")]
#[test]
fn under_a_limit_on_the_address_space_a_count_finishes_or_is_refused() {
    let count = |megabytes: u32, command: &str| {
        let line = format!(
            "ulimit -v {megabytes}000; exec \"$0\" {command} --engine quadrant --threads 16"
        );
        Ended::from(
            Command::new("sh")
                .args(["-c", &line, BINARY])
                .output()
                .unwrap(),
        )
    };
    assert!(
        count(300, "queens 16")
            .expect(0)
            .stdout
            .contains("14772512")
    );
    for command in ["queens 20", "solve queens 20"] {
        let refusal = count(260, command).expect(2).stderr;
        assert!(refusal.contains("`ulimit -v` leaves"), "{refusal}");
    }
}
