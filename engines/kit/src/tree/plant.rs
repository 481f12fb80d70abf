//! From a tree and its goal to the engines of a problem.

use super::catalogue::Kind;
use super::optimise::{Maximum, Objective, Optimum};
use super::planted::planted;
use super::{Count, Deepen, Find, Maximise, Optimise, TreeEngines, audit, goals, head_start};
use crate::{Problem, Progress};

/// The engines that count the tree which `plant` makes of an instance. Planting is timed.
pub fn count<P: Problem<Witness = ()>, T: Count>(
    plant: impl Fn(&P::Instance) -> T + Send + Sync + 'static,
) -> TreeEngines<P> {
    let planted = planted(
        plant,
        |_, _, _| Ok(None),
        |tree, method, _, context| goals::count(method, tree, context),
        |tree| audit::undo(tree),
    );
    TreeEngines::new::<T>(planted, Kind::Count)
}

/// The engines that look for a solution in the tree which `plant` makes of an instance.
pub fn find<P: Problem<Witness = Option<T::Witness>>, T: Find>(
    plant: impl Fn(&P::Instance) -> T + Send + Sync + 'static,
) -> TreeEngines<P> {
    let planted = planted(
        plant,
        |_, _, _| Ok(None),
        |tree, method, _, context| goals::find(method, tree, context),
        |tree| audit::undo(tree),
    );
    TreeEngines::new::<T>(planted, Kind::Find)
}

/// The engines that find a cheapest solution in the tree which `plant` makes of an instance.
pub fn deepen<P: Problem, T: Deepen<Witness = P::Witness>>(
    plant: impl Fn(&P::Instance) -> T + Send + Sync + 'static,
) -> TreeEngines<P> {
    let planted = planted(
        plant,
        |_, _, _| Ok(None),
        |tree, method, _, context| goals::deepen(method, tree, context),
        |tree| audit::costs(tree),
    );
    TreeEngines::new::<T>(planted, Kind::Deepen)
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
    let planted = planted(
        plant,
        |plant, parameters, context| head_start::find::<O>(plant, parameters, context),
        |tree, method, start, context| {
            goals::optimise::<O>(method, tree, start, context, Progress::report_best)
        },
        |tree| audit::bounds::<O>(tree, P::TOLERANCE),
    );
    TreeEngines::new::<O::Tree>(planted, Kind::Optimise(O::GOAL))
}
