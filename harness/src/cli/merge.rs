//! `searchbench merge`.

use std::path::PathBuf;

use anyhow::Result;
use searchbench_engines::Answer;
use searchbench_engines::queens::QueensInstance;
use serde::Serialize;

use super::exit::Exit;
use super::output::outln;
use super::queens::{check_count, headline};
use crate::shard::{self, Merged};
use crate::units::{Unit, counted, grouped};

/// Add up the parts of an N-Queens count, or name those that must be run again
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
    instance: &'a QueensInstance,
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
    let is_known = check_count(&count.instance, tally.count, "the sum of the parts")?;
    if args.json {
        let line = Line {
            answer: tally.count,
            nodes: tally.nodes,
            seconds,
            engine: &count.engine,
            instance: &count.instance,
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
        outln!("{}, {verdict}", headline(&count.instance, tally.count))?;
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
