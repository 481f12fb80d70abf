//! Outside programs, well-behaved and not.
#![cfg(unix)]

use std::fs;

use crate::workspace::{RUN, Workspace};

/// A suite that runs shell scripts, given by name, on 8 queens. `$1` is N.
pub(crate) fn scripts(settings: &str, scripts: &[(&str, &str)]) -> String {
    let names: Vec<&str> = scripts.iter().map(|&(name, _)| name).collect();
    let mut suite = format!(
        "{settings}\n[[benchmark]]\nproblem = 'queens'\ninstances = [8]\nengines = {names:?}\n"
    );
    for (name, script) in scripts {
        suite += &format!("[engine.{name}]\ncommand = ['sh', '-c', {script:?}, '-', '{{n}}']\n");
    }
    suite
}

pub(crate) const ANSWER: &str = r#"echo '{"answer": 92}'"#;

/// Whether the process whose number is in `file` still runs.
#[cfg(target_os = "linux")]
pub(crate) fn is_alive(workspace: &Workspace, file: &str) -> bool {
    let id = fs::read_to_string(workspace.path(file)).unwrap();
    fs::exists(format!("/proc/{}", id.trim())).unwrap()
}

#[test]
fn each_kind_of_misbehaviour_becomes_a_row_that_says_so() {
    let expected = [
        ("right", ANSWER, "ok", ""),
        ("wrong", r#"echo '{"answer": 91}'"#, "wrong", "is 92"),
        ("fails", "echo oh no >&2; exit 3", "crashed", "3: oh no"),
        ("killed", "kill -SEGV $$", "crashed", "SIGSEGV"),
        ("reads", "read line", "crashed", "exit status: 1"),
        ("floods", "yes", "crashed", "flooded"),
        (
            "babbles",
            r"printf '=\377\033[2J'",
            "crashed",
            "no JSON line",
        ),
    ];
    let programs = expected.map(|(name, script, ..)| (name, script));
    let workspace = Workspace::new(scripts("rounds = 1", &programs));
    workspace.run(RUN).expect(1);
    for (name, _, status, words) in expected {
        let row = workspace.sample(name);
        assert_eq!(row["status"], status, "{row:?}");
        assert!(row["error"].contains(words), "{row:?}");
        assert!(row["error"].len() < 1000 && !row["error"].contains(char::is_control));
    }
}

#[test]
fn a_program_is_built_once_and_read_by_patterns_or_timed_whole() {
    let workspace = Workspace::new(
        r#"
rounds = 2
[[benchmark]]
problem = "queens"
instances = [8]
engines = ["built", "timed", "missing"]

[engine.built]
build = ["sh", "-c", "echo >> builds; echo 'echo found 92 for $1' > {build}/mine"]
command = ["sh", "{build}/mine", "; touch injected"]
answer = 'found (\d+)'

[engine.timed]
command = ["echo", "92 in 1,500 nodes and 0.25 s"]
answer = '^(\d+)'
nodes = '(\S+) nodes'
seconds = '(\S+) s$'

[engine.missing]
command = ["no-such-program"]
"#,
    );
    workspace.run(RUN).expect(0);
    assert_eq!(fs::read_to_string(workspace.path("builds")).unwrap(), "\n");
    assert!(!workspace.path("injected").exists());

    let cells = |engine, columns: [&str; 3]| columns.map(|it| workspace.sample(engine)[it].clone());
    assert_eq!(
        cells("built", ["status", "timing", "nodes"]),
        ["ok", "process", ""]
    );
    assert_eq!(
        cells("timed", ["timing", "seconds", "nodes"]),
        ["self", "0.25", "1500"]
    );
    assert_eq!(
        cells("missing", ["status", "seconds", "error"]),
        ["skipped", "", "`no-such-program` was not found"]
    );
    let memory: u64 = workspace.sample("timed")["peak_rss_bytes"].parse().unwrap();
    assert!(memory < 5_000_000, "echo was charged {memory} bytes");
}

#[test]
#[cfg(target_os = "linux")]
fn nothing_outlives_a_sample_even_in_a_session_of_its_own() {
    let leaves = format!("setsid sleep 60 & echo $! > left; {ANSWER}");
    let workspace = Workspace::new(scripts("rounds = 1", &[("leaves", &leaves)]));
    workspace.run(RUN).expect(0);
    assert!(!is_alive(&workspace, "left"));

    let hangs = "setsid sleep 60 & echo $! > left; echo stuck >&2; wait";
    let workspace = Workspace::new(scripts("timeout = '1s'", &[("hangs", hangs)]));
    workspace.run(RUN).expect(1);
    assert_eq!(
        workspace.sample("hangs")["error"],
        "timed out after 1s: stuck"
    );
    assert!(!is_alive(&workspace, "left"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_sample_on_one_thread_is_pinned_to_one_cpu() {
    let script = format!("nproc > cpus; {ANSWER}");
    let workspace = Workspace::new(scripts("rounds = 1", &[("counts", &script)]));
    workspace.run(RUN).expect(0);
    assert_eq!(fs::read_to_string(workspace.path("cpus")).unwrap(), "1\n");
}

#[test]
fn verify_shows_the_smallest_board_that_a_program_gets_wrong() {
    let always_one = r#"echo '{"answer": 1}'"#;
    let workspace = Workspace::new(scripts("", &[("one", always_one)]));
    let ended = workspace.run("verify one --suite suite.toml").expect(1);
    assert!(ended.stdout.contains("on 2 with 1 thread"), "{ended:?}");
}
