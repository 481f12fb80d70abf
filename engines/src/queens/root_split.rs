//! The bit-mask search, with a task for each way to fill the first rows.

use super::attacks::Attacks;
use super::bitboard::subtree;
use super::instance::QueensInstance;
use super::problem::Queens;
use crate::{
    Cancelled, Context, Description, Engine, Outcome, Parameter, Parameters, Refusal, tasks,
};

const DEPTH: Parameter = Parameter::new(
    "depth",
    "1",
    "how many rows are filled before the work is shared out, 1 to 5",
);

/// Five rows of the largest board make 12 million tasks.
const MAX_DEPTH: usize = 5;

pub(super) struct RootSplit;

impl Engine<Queens> for RootSplit {
    type Prepared = (QueensInstance, usize);

    fn describe(&self) -> Description {
        Description::new(
            "root-split",
            "threads share out the ways to fill the first rows",
        )
        .builds_on("bitboard")
        .parameter(DEPTH)
        .parallel()
    }

    fn prepare(
        &self,
        instance: &QueensInstance,
        parameters: &Parameters,
        _: &Context,
    ) -> Result<Self::Prepared, Refusal> {
        let depth = parameters.number(DEPTH.name, 1..=MAX_DEPTH)?;
        Ok((instance.clone(), depth))
    }

    fn solve(
        &self,
        (instance, depth): &mut Self::Prepared,
        context: &Context,
    ) -> Result<Outcome<()>, Cancelled> {
        let rows = instance.open_squares();
        let (top, below) = rows.split_at(rows.len().min(*depth));
        let mut roots = vec![Attacks::default()];
        let mut nodes_above = 0;
        for &open in top {
            nodes_above += roots.len() as u64;
            roots = Attacks::children(&roots, open);
        }
        let search = |_: &mut (), i: u64| subtree(below, roots[i as usize], context.cancel());
        let mut tally = tasks::count(context, roots.len() as u64, || (), search)?;
        tally.nodes += nodes_above;
        Ok(tally.into())
    }
}
