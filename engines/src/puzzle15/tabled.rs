//! The three rungs that use pattern databases, and the choice of their size.

use super::board::Board;
use super::patterns::{Mirror, Partition, Patterns};
use super::tree::Slides;
use super::{Puzzle15, Solution, batched};
use crate::cpu::{Backend, dispatch};
use crate::tree::Strategy;
use crate::{Cancelled, Context, Description, Engine, Outcome, Parameter, Parameters, Refusal};

const TILES: Parameter = Parameter::new(
    "tiles",
    "auto",
    "the most tiles in a pattern: 3, 5, 6, or the fewest that solve the board quickly",
);

/// A board stays with a partition if a trial solves it in so many nodes.
const TRIALS: [(Partition, u64); 2] = [(Partition::Threes, 20_000), (Partition::Fives, 200_000)];

#[derive(Clone, Copy)]
pub(super) enum Tabled {
    Patterns,
    Mirror,
    Batched,
}

impl Engine<Puzzle15> for Tabled {
    type Prepared = (Board, &'static Patterns);

    fn describe(&self) -> Description {
        let description = match self {
            Self::Patterns => {
                let idea = "additive pattern databases, built once in a process as set-up";
                Description::new("patterns", idea).builds_on("conflicts")
            }
            Self::Mirror => {
                let idea = "looks the mirrored board up too; the tables are set-up";
                Description::new("mirror", idea).builds_on("patterns")
            }
            Self::Batched => {
                let idea = "looks up many nodes at once, without branches; the tables are set-up";
                Description::new("batched", idea).builds_on("mirror")
            }
        };
        description.parameter(TILES).parallel().nondeterministic()
    }

    /// The tables do not depend on the board, so they are set-up.
    fn prepare(
        &self,
        board: &Board,
        parameters: &Parameters,
        context: &Context,
    ) -> Result<Self::Prepared, Refusal> {
        let partition = match parameters.text(TILES.name)? {
            "auto" => smallest_that_serves(board, context),
            "3" => Partition::Threes,
            "5" => Partition::Fives,
            "6" => Partition::Sixes,
            other => {
                return Err(Refusal::new(format!(
                    "`tiles={other}` is not 3, 5, 6 or auto"
                )));
            }
        };
        Ok((*board, Patterns::get(partition, context)))
    }

    fn solve(
        &self,
        &mut (ref board, patterns): &mut Self::Prepared,
        context: &Context,
    ) -> Result<Outcome<Solution>, Cancelled> {
        let outcome = match self {
            Self::Patterns => Strategy::Stealing.deepen(&Slides::new(board, patterns), context),
            Self::Mirror => {
                Strategy::Stealing.deepen(&Slides::new(board, Mirror(patterns)), context)
            }
            Self::Batched => dispatch!(Backend::choose(false), |isa| {
                batched::solve(isa, board, patterns, context)
            }),
        };
        Ok(outcome?.counter("table_bytes", patterns.bytes()))
    }
}

/// Spares an easy board the large tables. Nothing on a board's face tells how hard it is, so this
/// runs short trials. They leave nothing to the timed search but the choice, and that does not
/// depend on which tables the process has built already, so node counts repeat.
fn smallest_that_serves(board: &Board, context: &Context) -> Partition {
    let serves = |&(partition, nodes): &(Partition, u64)| {
        let patterns = Patterns::get(partition, context);
        dispatch!(Backend::choose(false), |isa| {
            batched::is_solved_within(isa, board, patterns, nodes)
        })
    };
    (TRIALS.into_iter().find(serves)).map_or(Partition::Sixes, |(partition, _)| partition)
}
