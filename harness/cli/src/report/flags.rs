//! The flags that say what a report shows. Every command that writes one takes some of them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use searchbench_kit::unknown_word;
use searchbench_measuring::suite;
use searchbench_reports::chart::{Format, KINDS, Size, Width};
use searchbench_reports::report::{Charts, Options, Paper};
use searchbench_results::summary::{Renames, Run, Selection, Summary};

/// The most runs on one chart.
const MOST_RUNS: usize = 12;
const FORMAT_WORDS: [&str; 4] = ["svg", "png", "pdf", "none"];

/// Which charts are drawn, in which formats, and how much is printed.
#[derive(clap::Args)]
pub(crate) struct FormatArgs {
    /// The charts' formats: any of svg, png and pdf, or none
    #[arg(long, value_name = "LIST", value_delimiter = ',', default_value = "svg,png,pdf", value_parser = parse_format)]
    format: Vec<Choice>,
    /// The kinds of chart, as in ladder,memory, or all [default: a few for each benchmark; with --paper, all]
    #[arg(long, value_name = "LIST", value_parser = parse_charts)]
    charts: Option<Charts>,
    /// Print every table in place of a short block for each benchmark
    #[arg(long)]
    verbose: bool,
}

/// A format, or `none`.
#[derive(Clone, Copy)]
struct Choice(Option<Format>);

fn parse_format(word: &str) -> Result<Choice, String> {
    let word = word.trim().to_lowercase();
    match Format::ALL.into_iter().find(|it| it.extension() == word) {
        None if word != "none" => Err(unknown_word("format", &word, &FORMAT_WORDS)),
        format => Ok(Choice(format)),
    }
}

fn parse_charts(list: &str) -> Result<Charts, String> {
    let list = list.trim().to_lowercase();
    let kind = |word: &str| {
        let known = KINDS.into_iter().find(|&kind| kind == word.trim());
        known.ok_or_else(|| unknown_word("kind of chart", word, &KINDS))
    };
    match list.as_str() {
        "all" => Ok(Charts::All),
        _ => Ok(Charts::Of(
            list.split(',').map(kind).collect::<Result<_, _>>()?,
        )),
    }
}

impl FormatArgs {
    pub(crate) fn options(&self) -> Options {
        let formats = self.format.iter().filter_map(|choice| choice.0).collect();
        Options {
            formats,
            charts: self.charts.clone().unwrap_or_default(),
            is_verbose: self.verbose,
            ..Options::default()
        }
    }
}

/// What a report shows, and how.
#[derive(clap::Args)]
pub(crate) struct ContentArgs {
    /// Show only these engines; summary.csv keeps them all
    #[arg(long, value_name = "LIST")]
    pub(super) engines: Vec<String>,
    /// A name for each run [default: the folders' names]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    #[arg(visible_alias = "label")]
    labels: Vec<String>,
    /// Head the report and every chart with this
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// The charts' size in pixels [default: 900 wide and as high as needed; PNG twice that]
    #[arg(long, value_name = "WIDTHxHEIGHT")]
    size: Option<Size>,
    /// Show engines under other names, as in naive=alpha-beta,ybwc=YBWC
    #[arg(long, value_name = "OLD=NEW,...")]
    pub(super) rename: Vec<String>,
    #[command(flatten)]
    format: FormatArgs,
    /// Write figures and tables that fit a paper's column, with captions beside them
    #[arg(long, conflicts_with = "size", help_heading = "For a paper")]
    paper: bool,
    /// Their width in mm, cm, in or pt [default: 84mm]
    #[arg(long, requires = "paper", help_heading = "For a paper")]
    width: Option<Width>,
    /// The tables' columns, as in engine,median,speed [default: a few for each table]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    #[arg(requires = "paper", help_heading = "For a paper")]
    columns: Vec<String>,
}

impl ContentArgs {
    pub(super) fn options(&self) -> Options {
        Options {
            charts: match self.format.charts.clone() {
                None if self.paper => Charts::All,
                charts => charts.unwrap_or_default(),
            },
            title: self.title.clone(),
            size: self.size,
            paper: self.paper.then(|| Paper {
                width: self.width.unwrap_or(Width::COLUMN),
                columns: self.columns.clone(),
            }),
            ..self.format.options()
        }
    }

    /// Where a report goes: to `out`, or else to its `usual` folder. Files for a paper go below
    /// that, so that they and the usual report leave each other alone.
    pub(super) fn destination(&self, out: Option<&Path>, usual: &Path) -> PathBuf {
        match out {
            None if self.paper => usual.join("paper"),
            _ => out.unwrap_or(usual).to_owned(),
        }
    }

    /// Reads all the folders, so that bad input is refused before anything is written. The runs
    /// have only the chosen engines, under the names that are to be shown.
    pub(crate) fn read(
        &self,
        folders: &[PathBuf],
        relative_to: Option<String>,
    ) -> Result<(Vec<Run>, Renames)> {
        ensure!(
            folders.len() <= MOST_RUNS,
            "{} folders are too many for one chart; name at most {MOST_RUNS}",
            folders.len()
        );
        let labels = if self.labels.is_empty() {
            default_labels(folders)
        } else {
            self.labels.clone()
        };
        ensure!(
            labels.len() == folders.len(),
            "--labels needs one name for each folder: {}, not {}",
            folders.len(),
            labels.len()
        );
        let engines = self.engines.iter().flat_map(|list| suite::choices(list));
        let selection = Selection {
            engines: engines.collect(),
            relative_to,
        };
        let mut runs = Vec::new();
        for (folder, label) in folders.iter().zip(labels) {
            let summary = Summary::read(folder, &selection)?;
            runs.push(Run { label, summary });
        }
        selection.check(runs.iter().map(|run| &run.summary))?;
        if self.rename.is_empty() {
            return Ok((runs, Renames::default()));
        }
        let renames = Renames::parse(&self.rename, runs.iter().map(|run| &run.summary))?;
        (runs.iter_mut()).try_for_each(|run| run.summary.rename(&renames))?;
        Ok((runs, renames))
    }
}

/// The folders' own names, or their paths if two have the same name.
fn default_labels(folders: &[PathBuf]) -> Vec<String> {
    let name = |folder: &PathBuf| {
        let folder = folder.canonicalize().ok()?;
        Some(folder.file_name()?.display().to_string())
    };
    let names = Vec::from_iter(folders.iter().filter_map(name));
    match BTreeSet::from_iter(&names).len() == folders.len() {
        true => names,
        false => folders.iter().map(|it| it.display().to_string()).collect(),
    }
}
