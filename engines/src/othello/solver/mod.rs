//! The tuned endgame solver, on two words.
//!
//! It is one alpha-beta search in layers, each of which spends on a node what the node is worth:
//!
//! | Layer | Where | What it adds |
//! |---|---|---|
//! | [`passes`] | The root | Selective passes before the exact one; aspiration windows |
//! | [`deep`] | Many empty squares | The shared table, [`probcut`], [`ordering`] by a [`shallow_eval_search`] ahead; threads |
//! | [`shallow`] | About a dozen | A table for each thread; ordering by mobility, then by parity alone |
//! | [`last_four`] | Four | No move generation, and few branches |
//!
//! Guesses only order moves and place windows. The exact pass believes no bound but its own.

mod deep;
mod entry;
mod last_four;
mod local_table;
mod ordering;
mod passes;
mod probcut;
mod shallow;
mod shallow_eval_search;
mod state;
mod techniques;
#[cfg(test)]
mod tests;
mod training_search;

pub(super) use training_search::{TrainingSearch, with_training_search};

use super::bitboard::{Bits, Kernel, accept_bitboard};
use super::eval::pattern::WEIGHTS;
use super::search::accept_empties;
use super::table::{TABLE, Table};
use super::{Line, Solve, SolveInstance};
use crate::cpu::{Backend, PORTABLE, dispatch};
use crate::parallel::{Stop, ybwc};
use crate::{Cancelled, Context, Description, Engine, Outcome, Parameters, Refusal};
use deep::MAX_EMPTIES;
use entry::Entry;
use state::{Shared, Solver};
use techniques::{All, Chosen, SWITCHES, Technique, Techniques};

/// A smaller solve is over before other threads could wake.
const MIN_PARALLEL_EMPTIES: u32 = 15;

pub(super) struct SolverEngine;

pub(super) struct Prepared {
    instance: SolveInstance,
    backend: Backend,
    techniques: Chosen,
    table: Table<[u64; 2], Entry>,
}

impl Engine<Solve> for SolverEngine {
    type Prepared = Prepared;

    fn describe(&self) -> Description {
        let idea = "learned move ordering, selective passes, and special code near the leaves";
        let description = Description::new("solver", idea)
            .builds_on("ybwc")
            .parallel()
            .nondeterministic();
        [TABLE, PORTABLE]
            .into_iter()
            .chain(SWITCHES)
            .fold(description, Description::parameter)
    }

    fn prepare(
        &self,
        instance: &SolveInstance,
        parameters: &Parameters,
        _: &Context,
    ) -> Result<Prepared, Refusal> {
        let position = &instance.position;
        let backend = accept_bitboard(position, parameters)?;
        accept_empties(position, MAX_EMPTIES)?;
        let mut techniques = Chosen::read(parameters)?;
        if position.size() == 4 {
            // The evaluation's shapes do not fit, and the whole game takes a millisecond.
            techniques = techniques.without(Technique::Evaluation);
        }
        let slots = 1
            << (3 * position.empties().min(MAX_EMPTIES) / 2)
                .saturating_sub(15)
                .max(4);
        Ok(Prepared {
            instance: *instance,
            backend,
            techniques,
            table: Table::new(slots, parameters)?,
        })
    }

    fn solve(
        &self,
        prepared: &mut Prepared,
        context: &Context,
    ) -> Result<Outcome<Line>, Cancelled> {
        let is_default = prepared.techniques.are_all() && prepared.instance.position.size() == 8;
        dispatch!(prepared.backend, |kernel| if is_default {
            solve(kernel, All, prepared, context)
        } else {
            solve(kernel, prepared.techniques, prepared, context)
        })
    }
}

fn solve<K: Kernel, T: Techniques>(
    kernel: K,
    techniques: T,
    prepared: &Prepared,
    context: &Context,
) -> Result<Outcome<Line>, Cancelled> {
    let SolveInstance { position, goal } = prepared.instance;
    let empties = position.empties();
    let shared = Shared {
        table: &prepared.table,
        weights: WEIGHTS,
        size: position.size(),
        empties,
    };
    let splits = techniques.has(Technique::Split) && empties >= MIN_PARALLEL_EMPTIES;
    let (result, work) = ybwc::run(
        &Stop::new(context),
        splits,
        |worker| Solver::new(kernel, techniques, shared, worker),
        |solver| solver.solve(Bits::of(&position), goal, context.progress()),
    );
    context.cancel().check()?;
    let (answer, line) = result?;
    Ok(work.outcome(answer, Line::new(line, empties)))
}
