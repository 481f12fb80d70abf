//! Which of a table's columns a paper gets. Whatever the others must tell is moved, and never lost.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use searchbench_engines::unknown_word;

use crate::escape::file_stem;
use crate::report::document::Table;

/// The columns that tell rows apart, where the others have figures.
pub(super) const KEYS: [&str; 5] = ["Instance", "Engine", "Threads", "Workers", "Case"];

/// The notes that explain one column, by how they begin.
const KEYS_TO_COLUMNS: [(&str, &str); 5] = [
    ("= marks", "Rank"),
    ("? marks", "Rank"),
    ("~ marks", "Nodes"),
    ("Nodes of another kind", "Nodes"),
    ("Process: ", "Process"),
];

/// A table that is not listed, or has none of these figures, keeps all its columns.
fn usual(kind: &str) -> &'static [&'static str] {
    match kind {
        "cases" => &["instance", "engine", "threads", "median", "speed"],
        "overall" => &["engine", "threads", "speed", "speed-interval"],
        "scaling" => &["engine", "threads", "speed-up", "efficiency"],
        "simulated" => &["engine", "workers", "speed-up", "idle", "extra-nodes"],
        "weak" => &["engine", "threads", "time", "efficiency"],
        "sweeps" => &["engine", "on", "threads", "best", "time"],
        "engines" => &["engine", "idea"],
        "changes" => &["instance", "engine", "threads", "speed", "change"],
        _ => &[],
    }
}

/// What `--columns` calls each column. An interval is named after the figure before it.
fn names(table: &Table) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for title in table.titles() {
        names.push(match (title, names.last()) {
            ("95% interval", Some(figure)) => format!("{figure}-interval"),
            _ => file_stem(title),
        });
    }
    names
}

/// Refuses a name that none of the `tables` has.
pub(in crate::report) fn check<'a>(
    wanted: &[String],
    tables: impl Iterator<Item = &'a Table>,
) -> Result<()> {
    let known: BTreeSet<String> = tables.flat_map(names).collect();
    let listed: Vec<&str> = known.iter().map(String::as_str).collect();
    for name in wanted {
        ensure!(
            known.contains(&file_stem(name)),
            unknown_word("column", name, &listed)
        );
    }
    Ok(())
}

/// The `wanted` columns in their order. A table that has none of the wanted figures keeps its usual few.
pub(super) fn narrowed(table: &Table, wanted: &[String]) -> Table {
    let names = names(table);
    let place = |name: &str| names.iter().position(|it| *it == file_stem(name));
    let varies = |column: usize| {
        table
            .rows
            .windows(2)
            .any(|it| it[0][column] != it[1][column])
    };
    let mut kept: Vec<usize> = wanted.iter().filter_map(|name| place(name)).collect();
    let lacks_figures = |kept: &[usize]| {
        kept.iter()
            .all(|&column| KEYS.contains(&table.columns[column].0))
    };
    if lacks_figures(&kept) {
        kept = usual(table.kind)
            .iter()
            .filter_map(|name| place(name))
            .collect();
        if lacks_figures(&kept) {
            kept = (0..names.len())
                .filter(|&column| names[column] != "notes")
                .collect();
        }
        kept.retain(|&column| match names[column].as_str() {
            "threads" => table.rows.iter().any(|row| row[column] != "1"),
            "instance" => varies(column),
            _ => true,
        });
    }
    if kept.is_empty() {
        return table.clone();
    }
    let dropped = |name: &str| place(name).filter(|column| !kept.contains(column));
    let label = kept
        .iter()
        .position(|&column| names[column] == "engine")
        .unwrap_or(0);
    let (mut rows, mut remarks, mut instance) = (Vec::new(), Vec::<&str>::new(), "");
    let [mut instances, threads, workers, notes] =
        ["instance", "threads", "workers", "notes"].map(dropped);
    let mut caption = table.caption.clone();
    if let Some((column, row)) = instances.take_if(|it| !varies(*it)).zip(table.rows.first()) {
        caption += &format!(", on instance {}", row[column]);
    }
    for row in &table.rows {
        let mut cells: Vec<String> = kept.iter().map(|&column| row[column].clone()).collect();
        if let Some(column) = instances.filter(|&column| row[column] != instance) {
            instance = &row[column];
            let mut heading = vec![String::new(); kept.len()];
            heading[0] = format!("Instance {instance}:");
            rows.push(heading);
        }
        for (column, noun) in [(threads, "threads"), (workers, "workers")] {
            if let Some(count) = column
                .map(|it| &row[it])
                .filter(|it| !["", "1"].contains(&it.as_str()))
            {
                cells[label] += &format!(", {count}\u{a0}{noun}");
            }
        }
        if let Some(remark) = notes.map(|it| row[it].as_str()).filter(|it| !it.is_empty()) {
            if !remarks.contains(&remark) {
                remarks.push(remark);
            }
            cells[label] += &format!(
                " {}",
                mark(remarks.iter().take_while(|it| **it != remark).count())
            );
        }
        rows.push(cells);
    }
    let columns: Vec<_> = kept.iter().map(|&column| table.columns[column]).collect();
    let is_needed = |note: &&String| {
        let key = KEYS_TO_COLUMNS
            .iter()
            .find(|(start, _)| note.starts_with(start));
        key.is_none_or(|(_, title)| columns.iter().any(|column| column.0 == *title))
    };
    let remarks = remarks
        .iter()
        .enumerate()
        .map(|(number, it)| format!("{} {it}.", mark(number)));
    Table {
        kind: table.kind,
        caption,
        notes: remarks
            .chain(table.notes.iter().filter(is_needed).cloned())
            .collect(),
        columns,
        rows,
        stressed_rows: 0,
    }
}

/// `(a)` to `(z)`, and then `(aa)`. A number would be taken for a figure.
fn mark(number: usize) -> String {
    let letter = char::from(b'a' + (number % 26) as u8);
    format!("({})", letter.to_string().repeat(1 + number / 26))
}
