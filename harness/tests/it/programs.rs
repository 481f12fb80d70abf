//! Outside programs as they really are: what they print, what they need, and where they live.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;

#[cfg(target_os = "linux")]
use crate::outside::{ANSWER, scripts};
use crate::workspace::{RUN, Workspace};

fn suite(tables: &[(&str, &str)]) -> String {
    let names: Vec<&str> = tables.iter().map(|&(name, _)| name).collect();
    let head = format!(
        "rounds = 1\n[[benchmark]]\nproblem = 'queens'\ninstances = [8]\nengines = {names:?}\n"
    );
    let tables = tables
        .iter()
        .map(|(name, keys)| format!("[engine.{name}]\n{keys}\n"));
    head + &tables.collect::<String>()
}

fn write_script(workspace: &Workspace, name: &str, text: &str, mode: u32) {
    fs::write(workspace.path(name), text).unwrap();
    fs::set_permissions(workspace.path(name), fs::Permissions::from_mode(mode)).unwrap();
}

#[test]
fn a_figure_is_read_whole_with_its_unit_and_a_cut_is_reported() {
    let workspace = Workspace::new(suite(&[(
        "table",
        r#"command = ["~/table.sh"]
answer = '^ *{n}: (\d+)'
nodes = 'Nodes: (\d+)'
seconds = 'Time: (\d+) ms'"#,
    )]));
    let script = "#!/bin/sh\nprintf '50%%\\r 8: \\033[1m92\\033[0m\\n 9: 352\\nNodes: 2,057\\nTime: 3 ms\\n'";
    write_script(&workspace, "table.sh", script, 0o755);
    let output = workspace
        .command(RUN)
        .env("HOME", workspace.path(""))
        .output()
        .unwrap();
    let row = workspace.sample("table");
    assert_eq!(
        [&row["answer"], &row["nodes"], &row["seconds"]],
        ["92", "2057", "0.003"]
    );
    assert!(row["warning"].contains("inside the number `2,057`"));
    assert!(String::from_utf8_lossy(&output.stdout).contains("widen"));
}

#[test]
fn a_failure_names_its_true_cause() {
    let cases = [
        ("crlf", "#!/bin/sh\r\necho 92\r\n", 0o755, "CRLF"),
        ("env", "#!/usr/bin/env sh\r\necho 92\r\n", 0o755, "CRLF"),
        (
            "absent",
            "#!/no/python\n",
            0o755,
            "`/no/python` of its interpreter line",
        ),
        ("bare", "print(92)\n", 0o755, "no interpreter line"),
        ("locked", "#!/bin/sh\n", 0o644, "chmod +x"),
        ("reads", "#!/bin/sh\nread n\n", 0o755, "`stdin`"),
    ];
    let commands = cases.map(|(name, ..)| (name, format!("command = ['./{name}']")));
    let workspace = Workspace::new(suite(&commands.each_ref().map(|(name, it)| (*name, &**it))));
    for (name, text, mode, _) in cases {
        write_script(&workspace, name, text, mode);
    }
    workspace.run(RUN).expect(1);
    for (name, .., cause) in cases {
        let error = &workspace.sample(name)["error"];
        assert!(error.contains(cause), "{name}: {error}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_memory_limit_is_for_all_processes_together() {
    // `dd` holds its block for as long as `sleep` does not read it.
    let hog = "dd if=/dev/zero bs=24M count=1 | sleep";
    let (one, three) = (
        format!("{hog} 0.2; {ANSWER}"),
        format!("{hog} 50 & {hog} 50 & {hog} 50"),
    );
    let programs = [("one", &*one), ("three", &*three)];
    let workspace = Workspace::new(scripts("rounds = 2\nmemory = '60MB'", &programs));
    assert!(workspace.run(RUN).expect(1).stderr.contains("1 oom"));
    assert_eq!(workspace.sample("one")["status"], "ok");
    assert_eq!(workspace.sample("three")["status"], "oom");
}

#[test]
fn the_memory_limit_holds_for_built_in_engines_too() {
    let workspace = Workspace::new(
        "[[benchmark]]\nproblem = 'queens'\ninstances = [6]\nengines = ['bitboard']",
    );
    workspace.run(&format!("{RUN} --memory 100kB")).expect(1);
    assert_eq!(workspace.sample("bitboard")["status"], "oom");
}

#[cfg(target_os = "linux")]
#[test]
fn a_folder_need_not_be_named_in_utf8() {
    use std::os::unix::ffi::OsStrExt;
    let workspace = Workspace::new(scripts("rounds = 1", &[("mine", ANSWER)]));
    let folder = workspace
        .path("")
        .join(std::ffi::OsStr::from_bytes(b"caf\xe9"));
    fs::create_dir(&folder).unwrap();
    fs::copy(workspace.path("suite.toml"), folder.join("suite.toml")).unwrap();
    let output = workspace.command(RUN).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{output:?}");
}

#[test]
fn a_line_separator_in_a_name_doubles_no_round() {
    let name = r"a\u2028b";
    let workspace = Workspace::new(format!(
        "rounds = 1\n[problem.p]\n[[benchmark]]\nname = \"{name}\"\nproblem = 'p'\ninstances = [\"{name}\"]\n\
         [engine.\"{name}\"]\ncommand = ['echo', '1']\nanswer = '(1)'"
    ));
    workspace.run(RUN).expect(0);
    workspace.run(&format!("{RUN} --resume")).expect(0);
    assert_eq!(workspace.rows("samples.csv").len(), 1);
}
