//! Everything that is derived from a results folder: `summary.csv`, tables, charts and reports.

mod csv;
mod document;
mod files;
mod findings;
mod html;
mod latex;
mod markdown;
mod page;
mod tables;
mod terminal;

use std::path::Path;

use anyhow::Result;

use crate::summary::{Selection, Summary};

/// Writes all that follows from the samples in `folder`, and returns the text for the terminal.
pub(crate) fn write(folder: &Path) -> Result<String> {
    let summary = Summary::read(folder, &Selection::default())?;
    files::write_with(&folder.join("summary.csv"), |file| {
        csv::write(&summary, file)
    })?;
    let sections = page::shown(&summary).iter().map(|benchmark| page::Section {
        charts: Vec::new(),
        tables: page::tables_of(&summary, benchmark),
    });
    let blocks = page::report(&summary, None, sections.collect());
    files::write(&folder.join("report.md"), markdown::render(&blocks))?;
    files::write(&folder.join("report.html"), html::render(&blocks))?;
    Ok(terminal::render(&page::terminal(&summary)))
}
