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
        (
            "overstates",
            r#"echo '{"answer": 92, "seconds": 2e9}'"#,
            "crashed",
            "process lived only",
        ),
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
        assert!(row["process_seconds"].parse::<f64>().unwrap() > 0.0);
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
command = ["echo", "92 in 1,500 nodes and 0.0025 s"]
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
        ["self", "0.0025", "1500"]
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

#[test]
fn verify_lists_each_kind_of_failure_and_filters_as_run_does() {
    let script = r#"[ $1 = 0 ] && exit 3; echo '{"answer": 1}'"#;
    let workspace = Workspace::new(scripts("", &[("one", script)]));
    let verify = |flags: &str| workspace.run(&format!("verify one --suite suite.toml{flags}"));
    let said = verify("").expect(1).stdout;
    for words in [
        "in 2 ways",
        "(crashed) on 0",
        "(wrong) on 2",
        "likewise on 3, 4",
    ] {
        assert!(said.contains(words), "{said}");
    }
    assert!(
        verify(" --filter ^1$")
            .expect(0)
            .stdout
            .contains("1 case passed")
    );
    assert!(
        verify(" --filter zzz")
            .expect(2)
            .stderr
            .contains("such as queens/")
    );
}

#[test]
#[cfg(target_os = "linux")]
fn memory_is_that_of_all_processes_together_even_if_nobody_waits_for_them() {
    // Each `dd` fills its buffer, and then blocks on a pipe from which one byte is read.
    let worker =
        |name| format!("dd if=/dev/zero bs=30M count=1 | (head -c 1 > {name}; sleep 60) &");
    let script = format!(
        "{} {} until [ -s a -a -s b ]; do sleep 0.01; done; sleep 0.2; {ANSWER}",
        worker("a"),
        worker("b")
    );
    let workspace = Workspace::new(scripts("rounds = 1", &[("ranks", &script)]));
    workspace.run(RUN).expect(0);
    let memory: u64 = workspace.sample("ranks")["peak_rss_bytes"].parse().unwrap();
    assert!((60_000_000..75_000_000).contains(&memory), "{memory}");
}

#[test]
#[cfg(target_os = "linux")]
fn a_parallel_program_gets_a_ceiling_and_a_warning_if_it_leaves_its_cpus() {
    if std::thread::available_parallelism().unwrap().get() < 2 {
        return;
    }
    let leaves = format!("taskset -pc 0-1023 $$; {ANSWER}");
    let suite = scripts(
        "rounds = 1\nthreads = [1, 2]",
        &[("stays", ANSWER), ("leaves", &leaves)],
    );
    let workspace = Workspace::new(suite + "parallel = true");
    let said = workspace.run(RUN).expect(0).stdout;
    assert!(said.contains("leaves on 1 thread moved to CPU"), "{said}");
    assert_eq!(workspace.sample("stays")["stray_cpus"], "");
    assert_eq!(workspace.rows("ceiling.csv").len(), 1);
}
