//! `searchbench merge`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use searchbench_engines::Answer;
use serde::Serialize;

use super::exit::{Exit, Failure};
use super::output::outln;
use super::queens::headline;
use crate::shard::{self, Merged, Subject};
use crate::units::{Unit, counted, grouped};

/// Add up the parts of a count, or name those that must be run again
#[derive(clap::Args, Debug)]
#[command(after_help = "Example:
  searchbench queens 18 --state parts --shard 1/2
  searchbench queens 18 --state parts --shard 2/2
  searchbench merge parts")]
pub(super) struct Args {
    /// The folder that the parts were given as --state
    dir: PathBuf,

    /// Print one JSON object, and nothing else
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Line<'a> {
    answer: Answer,
    nodes: u64,
    seconds: f64,
    engine: &'a str,
    #[serde(flatten)]
    instance: &'a Subject,
    parts: u32,
    checked: &'static str,
}

pub(super) fn run(args: &Args) -> Result<Exit> {
    let Merged {
        count,
        parts,
        tally,
        seconds,
    } = shard::merge(&args.dir)?;
    let (subject, sum) = (&count.instance, tally.count);
    let is_known = subject.known().is_some();
    if let Some(known) = subject.known().filter(|&known| known != sum) {
        bail!(Failure(format!(
            "the sum of the parts is {sum}, but the published count for {subject} is {known}"
        )));
    }
    if args.json {
        let line = Line {
            answer: tally.count,
            nodes: tally.nodes,
            seconds,
            engine: &count.engine,
            instance: subject,
            parts,
            checked: if is_known { "known" } else { "none" },
        };
        outln!("{}", serde_json::to_string(&line)?)?;
    } else {
        let verdict = if is_known {
            "as published"
        } else {
            "with no published count to check"
        };
        match subject {
            Subject::Queens(board) => outln!("{}, {verdict}", headline(board, sum))?,
            Subject::Other(_) => outln!("{subject}: {sum}, {verdict}")?,
        }
        outln!(
            "  {} nodes in {}, {} in {}",
            grouped(tally.nodes),
            Unit::Seconds.show(seconds),
            count.engine,
            counted(parts as usize, "part")
        )?;
    }
    Ok(Exit::Success)
}
