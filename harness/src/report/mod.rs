//! Everything that is derived from results folders: `summary.csv`, tables, charts and reports.
//!
//! `page` and `comparison` choose the content as plain blocks, and a module for each markup writes them.

mod changes;
mod check;
mod check_json;
mod comparison;
mod csv;
mod document;
mod export;
mod facts;
mod failures;
mod files;
mod findings;
mod glance;
mod html;
mod junit;
mod latex;
mod markdown;
mod page;
mod paper;
mod parallel_findings;
mod publish;
mod tables;
mod terminal;
mod terms;
mod trend;
mod warnings;

use std::path::Path;

use anyhow::Result;

use crate::chart::Palette;
use crate::summary::{Run, Selection, Summary, Trace};
use document::Block;
pub(crate) use export::Export;
pub(crate) use paper::Paper;
use publish::Publisher;
pub(crate) use publish::{HTML_FILE, Options};
pub(crate) use trend::write_trend;
pub(crate) use warnings::about_programs;
#[cfg(test)]
pub(crate) use {findings::in_full as findings, warnings::warnings};

/// Writes all that follows from the samples in `folder`, and returns the text for the terminal.
pub(crate) fn write(folder: &Path, options: &Options) -> Result<String> {
    let summary = Summary::read(folder, &Selection::default())?;
    let traces = Trace::read(folder)?;
    write_run(
        &summary,
        &summary,
        &traces,
        &Palette::new([&summary]),
        folder,
        options,
    )
}

/// Writes the report of one run into `out`, and returns the text for the terminal. `summary.csv` is
/// made of the run as it was `recorded`, so that its names match those of the samples.
pub(crate) fn write_run(
    recorded: &Summary,
    shown: &Summary,
    traces: &[Trace],
    palette: &Palette,
    out: &Path,
    options: &Options,
) -> Result<String> {
    let (publisher, report) = (
        Publisher { out, options },
        page::report(shown, traces, palette),
    );
    publisher.check(&report)?;
    let ((table, mut blocks), warnings) = rayon::join(
        || {
            let table =
                files::write_with(&out.join("summary.csv"), |file| csv::write(recorded, file));
            (table, page::terminal(shown, options.is_verbose))
        },
        || publisher.publish(report),
    );
    table?;
    blocks.push(Block::Warnings(warnings?));
    blocks.extend(publisher.pointer_to_paper());
    Ok(terminal::render(&blocks))
}

/// Writes a report that sets the `runs` side by side into `out`, and returns the text for the
/// terminal. Of two runs, the first counts as before and the second as after.
pub(crate) fn write_comparison(
    runs: &[Run],
    palette: &Palette,
    out: &Path,
    options: &Options,
) -> Result<String> {
    let report = comparison::report(runs, palette)?;
    let publisher = Publisher { out, options };
    publisher.check(&report)?;
    let mut blocks = comparison::terminal(&report);
    blocks.push(Block::Warnings(publisher.publish(report)?));
    blocks.extend(publisher.pointer_to_paper());
    Ok(terminal::render(&blocks))
}
