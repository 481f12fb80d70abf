//! From a tree and its goal to the engines of a problem. Here the tree's type is hidden.

use std::sync::Arc;

use super::optimise::sealed::Ranked;
use super::optimise::{Maximum, Objective, Optimum};
use super::strategy::{Method, Start};
use super::{Count, Deepen, Find, Maximise, Optimise, TreeEngines, audit};
use crate::{Audit, Cancelled, Context, Goal, Outcome, Problem, Refusal, Value};

/// The engines that count the tree which `plant` makes of an instance. Planting is timed.
pub fn count<P: Problem<Witness = ()>, T: Count>(
    plant: impl Fn(&P::Instance) -> T + Send + Sync + 'static,
) -> TreeEngines<P> {
    let planted = Planted::new(
        plant,
        |tree, method, _, context| method.count(tree, context),
        |tree| audit::undo(tree),
    );
    TreeEngines::new::<T>(planted, true, None)
}

/// The engines that look for a solution in the tree which `plant` makes of an instance.
pub fn find<P: Problem<Witness = Option<T::Witness>>, T: Find>(
    plant: impl Fn(&P::Instance) -> T + Send + Sync + 'static,
) -> TreeEngines<P> {
    let planted = Planted::new(
        plant,
        |tree, method, _, context| method.find(tree, context),
        |tree| audit::undo(tree),
    );
    TreeEngines::new::<T>(planted, false, None)
}

/// The engines that find a cheapest solution in the tree which `plant` makes of an instance.
pub fn deepen<P: Problem, T: Deepen<Witness = P::Witness>>(
    plant: impl Fn(&P::Instance) -> T + Send + Sync + 'static,
) -> TreeEngines<P> {
    let planted = Planted::new(
        plant,
        |tree, method, _, context| method.deepen(tree, context),
        |tree| audit::costs(tree),
    );
    TreeEngines::new::<T>(planted, false, Some(Goal::Minimise))
}

/// The engines that find the best value in the tree which `plant` makes of an instance.
pub fn optimise<P: Problem, T: Optimise<Witness = P::Witness>>(
    plant: impl Fn(&P::Instance) -> T + Send + Sync + 'static,
) -> TreeEngines<P> {
    branch_and_bound::<P, Optimum<T>>(plant)
}

/// The engines that find the greatest value in the tree which `plant` makes of an instance.
pub fn maximise<P: Problem, T: Maximise<Witness = P::Witness>>(
    plant: impl Fn(&P::Instance) -> T + Send + Sync + 'static,
) -> TreeEngines<P> {
    branch_and_bound::<P, Maximum<T>>(plant)
}

fn branch_and_bound<P: Problem, O: Objective<Witness = P::Witness>>(
    plant: impl Fn(&P::Instance) -> O::Tree + Send + Sync + 'static,
) -> TreeEngines<P> {
    let plant = Arc::new(plant);
    let also_plant = Arc::clone(&plant);
    let mut planted = Planted::new(
        move |instance| plant(instance),
        |tree, method, start, context| {
            let keep = |(value, witness)| context.progress().report_best(value, witness);
            method.optimise::<O>(tree, start, context, keep)
        },
        |tree| audit::bounds::<O>(tree, P::TOLERANCE),
    );
    planted.reach = Some(Arc::new(move |instance, value, context| {
        let number = O::Number::from_value(value).ok_or_else(|| {
            Refusal::new(format!(
                "`bound={value}` is not a whole number in the tree's range"
            ))
        })?;
        Method::reach::<O>(&also_plant(instance), O::score_of(number), context)
            .map_err(|Cancelled| Refusal::new(context.why_stopped().to_string()))?
            .ok_or_else(|| {
                let worse = match O::GOAL {
                    Goal::Maximise => "lower",
                    Goal::Minimise => "higher",
                };
                Refusal::new(format!(
                    "no solution reaches `bound={value}`; give a {worse} one"
                ))
            })
    }));
    TreeEngines::new::<O::Tree>(planted, false, Some(O::GOAL))
}

pub(super) type StartOf<P> = Start<<P as Problem>::Witness>;
type Solved<P> = Result<Outcome<<P as Problem>::Witness>, Cancelled>;
type Instance<P> = <P as Problem>::Instance;

type Solve<P> =
    dyn Fn(&Instance<P>, &Method, Option<StartOf<P>>, &Context) -> Solved<P> + Send + Sync;
type Check<P> = dyn Fn(&Instance<P>) -> Result<Audit, String> + Send + Sync;
type Reach<P> = dyn Fn(&Instance<P>, Value, &Context) -> Result<StartOf<P>, Refusal> + Send + Sync;

/// What can be done with the tree of an instance.
pub(super) struct Planted<P: Problem> {
    pub solve: Arc<Solve<P>>,
    pub audit: Arc<Check<P>>,
    /// Finds a solution that is at least as good as a value. Only a tree that optimises has this.
    pub reach: Option<Arc<Reach<P>>>,
}

impl<P: Problem> Planted<P> {
    fn new<T>(
        plant: impl Fn(&P::Instance) -> T + Send + Sync + 'static,
        solve: impl Fn(&T, &Method, Option<StartOf<P>>, &Context) -> Solved<P> + Send + Sync + 'static,
        audit: impl Fn(&T) -> Result<Audit, String> + Send + Sync + 'static,
    ) -> Self {
        let plant = Arc::new(plant);
        let also_plant = Arc::clone(&plant);
        Self {
            solve: Arc::new(move |instance, method, start, context| {
                solve(&plant(instance), method, start, context)
            }),
            audit: Arc::new(move |instance| audit(&also_plant(instance))),
            reach: None,
        }
    }
}
