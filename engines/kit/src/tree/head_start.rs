//! The `bound` parameter, which lets a search that optimises start from a known value.
//!
//! A parameter must never change the answer, so the set-up finds a solution that reaches the value.

use super::Strategy;
use super::goals::Start;
use super::optimise::Objective;
use super::optimise::sealed::Ranked;
use super::search::Optimising;
use super::stack::Pending;
use super::way::Way;
use crate::{Cancelled, Context, Goal, Parameter, Parameters, Refusal, Value};

pub(super) const BOUND: Parameter = Parameter::new(
    "bound",
    "none",
    "a value to start from, such as the known optimum; its witness is found in the set-up",
);

/// The solution to start from, if the `parameters` name a bound. Only then is the tree planted.
pub(super) fn find<O: Objective>(
    plant: impl Fn() -> O::Tree,
    parameters: &Parameters,
    context: &Context,
) -> Result<Option<Start<O::Witness>>, Refusal> {
    let mut start = None;
    let score_of = |value| O::Number::from_value(value).map(O::score_of);
    look_for(
        parameters,
        O::GOAL,
        score_of,
        context,
        &mut |score, context| {
            start = reach::<O>(&plant(), score, context)?;
            Ok(start.is_some())
        },
    )?;
    Ok(start)
}

/// The part of [`find`] that is the same for every tree. `reach` says whether a score is reached.
fn look_for(
    parameters: &Parameters,
    goal: Goal,
    score_of: fn(Value) -> Option<i64>,
    context: &Context,
    reach: &mut dyn FnMut(i64, &Context) -> Result<bool, Cancelled>,
) -> Result<(), Refusal> {
    let text = parameters.text(BOUND.name).unwrap_or(BOUND.default);
    if text == BOUND.default {
        return Ok(());
    }
    let not_a_number = |_| Refusal::new(format!("`bound={text}` is not a number"));
    let value = text.parse().map_err(not_a_number)?;
    let score = score_of(value).ok_or_else(|| {
        Refusal::new(format!(
            "`bound={value}` is not a whole number in the tree's range"
        ))
    })?;
    let worse = match goal {
        Goal::Maximise => "lower",
        Goal::Minimise => "higher",
    };
    match reach(score, &context.unrecorded()) {
        Ok(true) => Ok(()),
        Ok(false) => Err(Refusal::new(format!(
            "no solution reaches `bound={value}`; give a {worse} one"
        ))),
        Err(Cancelled) => Err(Refusal::new(context.why_stopped().to_string())),
    }
}

/// Finds any solution whose score is at least `score`.
fn reach<O: Objective>(
    tree: &O::Tree,
    score: i64,
    context: &Context,
) -> Result<Option<Start<O::Witness>>, Cancelled> {
    let first = O::first_solution(tree).map(|(value, witness)| (O::score_of(value), witness));
    let mut solution = first.filter(|(first, _)| *first >= score);
    if solution.is_none() {
        let search = Optimising::<O>::new(tree, context, score.saturating_sub(1), score);
        Strategy::Stealing.run(&search, context, Pending::root(tree))?;
        solution = search.into_found();
    }
    Ok(solution.map(|solution| Start {
        to_beat: score,
        solution,
    }))
}
