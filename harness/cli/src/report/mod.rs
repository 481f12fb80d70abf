//! `searchbench report`.

mod flags;

use std::path::{Path, PathBuf};

use anyhow::Result;
use searchbench_reports::chart::Palette;
use searchbench_reports::report::{self, Published};
use searchbench_results::summary::{Run, Selection, Summary, Trace};

use super::exit::Exit;
use super::output;
pub(super) use flags::{ContentArgs, FormatArgs};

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

impl ContentArgs {
    /// Writes and prints the report on several runs, of which the folder `last` holds the last.
    pub(super) fn compare(&self, runs: &[Run], last: &Path, out: Option<&Path>) -> Result<Exit> {
        let out = self.destination(out, &last.join("comparison"));
        conclude(&report::write_comparison(runs, &out, &self.options())?)
    }
}

pub(super) fn conclude(published: &Published) -> Result<Exit> {
    let page = published.page.display();
    output::print(&format!("{}\nReport: {page}\n", published.text))?;
    Ok(Exit::Success)
}
