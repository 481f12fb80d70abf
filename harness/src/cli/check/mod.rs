//! `searchbench check`.

mod files;
mod gates;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use super::exit::Exit;
use super::output;
use super::selection::SelectionArgs;
use crate::gate::{Verdict, Verdicts};
use crate::registry::Registry;
use crate::suite;

/// Gate a change on targets, node counts, and time against an old build
#[derive(clap::Args)]
#[command(after_help = "Examples:
  searchbench check
  searchbench check mine.toml --update-baseline
  searchbench check --against old/searchbench --filter queens --junit check.xml

Exit codes: 0 passed, 1 failed, 2 bad input, 3 inconclusive under --on-inconclusive fail")]
pub(super) struct Args {
    /// A built-in suite (see `searchbench list`) or a TOML file
    #[arg(default_value = files::TARGETS)]
    suite: String,

    #[command(flatten)]
    selection: SelectionArgs,

    /// Node counts to hold to [default: NAME.baseline.json beside NAME.toml; built in for targets]
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,

    /// Write the present node counts to the baseline
    #[arg(long)]
    update_baseline: bool,

    /// Write the verdicts as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,

    /// Write the verdicts as Markdown
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,

    /// An older build to time this one against. Outside programs name theirs in `old_command`
    #[arg(long, value_name = "BINARY")]
    against: Option<PathBuf>,

    /// How much more time than the old build a case may take
    #[arg(long, value_name = "PERCENT", default_value = "5%", value_parser = suite::parse_share)]
    #[arg(allow_hyphen_values = true)]
    threshold: f64,

    /// How much more memory than the old build a case may take [default: shown, and not judged]
    #[arg(long, value_name = "PERCENT", value_parser = suite::parse_share)]
    #[arg(allow_hyphen_values = true)]
    memory_threshold: Option<f64>,

    /// How long to go on timing the cases that are still undecided
    #[arg(long, value_name = "TIME", default_value = "2m", value_parser = suite::parse_time)]
    budget: Duration,

    /// What to do about a case that is undecided when the budget ends
    #[arg(long, value_name = "WHAT", default_value = "warn")]
    on_inconclusive: OnInconclusive,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum OnInconclusive {
    Warn,
    Fail,
}

pub(super) fn run(args: &Args, registry: &Registry) -> Result<Exit> {
    files::prepare_outputs(args)?;
    let verdicts = gates::run(args, registry)?;
    output::print(&verdicts.to_text())?;
    if let Some(path) = &args.junit {
        files::write(path, &verdicts.to_junit())?;
    }
    if let Some(path) = &args.markdown {
        files::write(path, &verdicts.to_markdown())?;
    }
    Ok(exit(&verdicts))
}

fn exit(verdicts: &Verdicts) -> Exit {
    match verdicts.overall() {
        Verdict::Fail => Exit::Failure,
        Verdict::Inconclusive if verdicts.inconclusive_fails => Exit::Inconclusive,
        _ => Exit::Success,
    }
}
