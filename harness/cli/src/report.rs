//! `searchbench report`, and the options that it shares with `run` and `compare`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use searchbench_kit::unknown_word;
use searchbench_measuring::suite;
use searchbench_reports::chart::{Format, KINDS, Palette, Size, Width};
use searchbench_reports::report::{self, Charts, Options, Paper, Published};
use searchbench_results::summary::{Renames, Run, Selection, Summary, Trace};

use super::exit::Exit;
use super::output;

/// The most runs on one chart.
const MOST_RUNS: usize = 12;
const FORMAT_WORDS: [&str; 4] = ["svg", "png", "pdf", "none"];

/// Redraw the summary, tables, charts and reports of results folders
///
/// Several folders also get a report that shows their runs on the same charts.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  searchbench report results/quick
  searchbench report results/quick --engines bitboard,simd --title 'Two rungs' --size 1200x700 --out paper
  searchbench report results/quick --paper --width 3.3in --rename naive=alpha-beta --out paper
  searchbench report results/laptop results/server --labels laptop,server")]
pub(super) struct Args {
    /// Folders that `searchbench run` wrote
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// Take ratios against this engine, in each benchmark that has it
    #[arg(long, visible_alias = "baseline", value_name = "ENGINE")]
    relative_to: Option<String>,
    /// Write here [default: DIR itself, or `paper` in it with --paper; for the report on several, `comparison` in the last]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    content: ContentArgs,
}

/// Which charts are drawn, in which formats, and how much is printed.
#[derive(clap::Args)]
pub(super) struct FormatArgs {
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
    pub(super) fn options(&self) -> Options {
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
pub(super) struct ContentArgs {
    /// Show only these engines; summary.csv keeps them all
    #[arg(long, value_name = "LIST")]
    engines: Vec<String>,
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
    rename: Vec<String>,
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
    fn options(&self) -> Options {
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
    fn destination(&self, out: Option<&Path>, usual: &Path) -> PathBuf {
        match out {
            None if self.paper => usual.join("paper"),
            _ => out.unwrap_or(usual).to_owned(),
        }
    }

    /// Writes and prints the report on several runs, of which the folder `last` holds the last.
    pub(super) fn compare(&self, runs: &[Run], last: &Path, out: Option<&Path>) -> Result<Exit> {
        let out = self.destination(out, &last.join("comparison"));
        conclude(&report::write_comparison(runs, &out, &self.options())?)
    }

    /// Reads all the folders, so that bad input is refused before anything is written. The runs
    /// have only the chosen engines, under the names that are to be shown.
    pub(super) fn read(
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

pub(super) fn run(args: &Args) -> Result<Exit> {
    let content = &args.content;
    let (runs, renames) = content.read(&args.folders, args.relative_to.clone())?;
    let palette = Palette::new(runs.iter().map(|run| &run.summary));
    let redraw = |folder: &Path, shown: &Summary| {
        let every_engine = Selection {
            engines: Vec::new(),
            relative_to: args.relative_to.clone(),
        };
        let recorded = match content.engines.is_empty() && content.rename.is_empty() {
            true => shown,
            false => &Summary::read(folder, &every_engine)?,
        };
        let mut traces = Trace::read(folder)?;
        (traces.iter_mut()).for_each(|trace| trace.engine = renames.of(&trace.engine));
        let out = content.destination(args.out.as_deref(), folder);
        let options = content.options();
        report::write_run(recorded, shown, &traces, &palette, [folder, &out], &options)
    };
    if let [folder] = &args.folders[..] {
        return conclude(&redraw(folder, &runs[0].summary)?);
    }
    if args.out.is_none() {
        for (folder, run) in args.folders.iter().zip(&runs) {
            let published = redraw(folder, &run.summary)?;
            let page = published.page.display();
            output::print(&format!("{}Report: {page}\n", published.on_files))?;
        }
    }
    let last = &args.folders[args.folders.len() - 1];
    content.compare(&runs, last, args.out.as_deref())
}

pub(super) fn conclude(published: &Published) -> Result<Exit> {
    let page = published.page.display();
    output::print(&format!("{}\nReport: {page}\n", published.text))?;
    Ok(Exit::Success)
}
