//! Reports on paper, through LaTeX and through Chromium.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::workspace::{Ended, Workspace};

/// What another program prints when it is run in the workspace.
fn tool(workspace: &Workspace, command: &str) -> Ended {
    let mut words = command.split(' ');
    let mut tool = Command::new(words.next().unwrap());
    tool.args(words).current_dir(workspace.path(""));
    Ended::from(tool.output().expect(command)).expect(0)
}

/// Sets every figure and table of `paper` in two columns.
fn assert_fits_two_columns(workspace: &Workspace) {
    let mut document = "\\documentclass[twocolumn]{article}\n\\usepackage{graphicx}\n\\graphicspath{{paper/}}\n\\begin{document}\n".to_owned();
    for folder in ["paper/charts", "paper/tables"] {
        let names = fs::read_dir(workspace.path(folder))
            .unwrap()
            .map(|it| it.unwrap().file_name());
        let names = names.filter(|name| Path::new(name).extension().is_some_and(|it| it == "tex"));
        let inputs =
            names.map(|name| format!("\\input{{{folder}/{}}}\\clearpage\n", name.display()));
        let inputs: Vec<String> = inputs.collect();
        assert!(!inputs.is_empty(), "{folder}");
        document.extend(inputs);
    }
    fs::write(workspace.path("all.tex"), document + "\\end{document}\n").unwrap();
    let log = tool(
        workspace,
        "pdflatex -interaction=nonstopmode -halt-on-error all.tex",
    )
    .stdout;
    assert!(
        !log.contains("Overfull") && !log.contains("too large"),
        "{log}"
    );
    let fonts = tool(workspace, "pdffonts all.pdf").stdout;
    let ours = Vec::from_iter(fonts.lines().filter(|line| line.contains("DejaVu")));
    let is_embedded = |line: &&str| line.split_whitespace().nth_back(4) == Some("yes");
    assert!(!ours.is_empty() && ours.iter().all(is_embedded), "{fonts}");
}

#[test]
#[ignore = "needs pdflatex, poppler and `cargo build --release`"]
fn the_default_run_of_a_release_build_fits_a_two_column_paper() {
    let binaries = Path::new(env!("CARGO_BIN_EXE_searchbench"))
        .parent()
        .unwrap();
    let workspace =
        Workspace::for_program(binaries.with_file_name("release").join("searchbench"), "");
    workspace
        .run("run --rounds 2 --format none --out out")
        .expect(0);
    workspace
        .run("report out --paper --format pdf --out paper")
        .expect(0);
    assert_fits_two_columns(&workspace);
}

/// Long names and large figures in every column, and one wrong answer.
fn crowded() -> Workspace {
    let workspace = Workspace::new("");
    let mut samples = "benchmark,instance,engine,threads,round,status,nodes,seconds,peak_rss_bytes,own_memory_bytes,peak_heap_bytes\n".to_owned();
    let engines = [
        ("solver:aspiration=off", "ok", 0.0123),
        (&*"Wide".repeat(12), "ok", 456.0),
        ("cheat", "wrong", 1.0),
    ]
    .map(|it| (it.0.to_owned(), it.1, it.2));
    for (engine, status, seconds) in engines {
        for round in 1..=6 {
            let seconds = seconds * f64::from(20 + round);
            samples += &format!(
                "b,seed3-e22-2-d14,{engine},1,{round},{status},123456789012345,{seconds},123000000,45600000,7890000\n"
            );
        }
    }
    fs::create_dir(workspace.path("out")).unwrap();
    fs::write(workspace.path("out/samples.csv"), samples).unwrap();
    workspace
}

#[test]
#[ignore = "needs pdflatex and poppler"]
fn long_names_and_many_columns_fit_a_two_column_paper() {
    let workspace = crowded();
    let columns =
        "instance,rank,engine,median,median-interval,speed,nodes,nodes/s,memory,heap,notes";
    workspace
        .run(&format!(
            "report out --paper --format pdf --out paper --columns {columns}"
        ))
        .expect(0);
    assert_fits_two_columns(&workspace);
}

#[test]
#[ignore = "needs Chromium and poppler"]
fn the_page_prints_on_a4_with_every_column() {
    let workspace = crowded();
    workspace.run("report out --format svg").expect(0);
    let page = fs::read_to_string(workspace.path("out/report.html")).unwrap();
    fs::write(
        workspace.path("a4.html"),
        page.replacen("@page {", "@page { size: A4;", 1),
    )
    .unwrap();
    let print = "chromium --headless --no-sandbox --disable-background-networking --user-data-dir=profile --enable-logging=stderr --print-to-pdf=page.pdf a4.html";
    let console = tool(&workspace, print).stderr;
    assert!(!console.contains("Content Security Policy"), "{console}");
    let text = tool(&workspace, "pdftotext -layout page.pdf -").stdout;
    let table = text.split_once("b: time, and speed").expect(&text).1;
    // The sentence below the table says "wrong answer" too.
    let table = table.split_once("cheat, instance").expect(table).0;
    for words in ["Median", "123,456,789,012,345", "7.89", "wrong", "answer"] {
        assert!(table.contains(words), "{words} in {table}");
    }
}
