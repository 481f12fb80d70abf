//! A tree with its goal, as an engine sees it. Closures hide the tree's type, which need not be `'static`.

use std::sync::Arc;

use super::goals::Start;
use super::method::Method;
use crate::{Audit, Cancelled, Context, Outcome, Parameters, Problem, Refusal};

/// The solution to start from, which only a tree that optimises can have.
pub(super) type HeadStart<P> = Option<Start<<P as Problem>::Witness>>;
type Solved<P> = Result<Outcome<<P as Problem>::Witness>, Cancelled>;

/// What can be done with the tree of an instance.
pub(super) trait Planted<P: Problem>: Send + Sync {
    fn head_start(
        &self,
        instance: &P::Instance,
        parameters: &Parameters,
        context: &Context,
    ) -> Result<HeadStart<P>, Refusal>;

    fn solve(
        &self,
        instance: &P::Instance,
        method: &Method,
        start: HeadStart<P>,
        context: &Context,
    ) -> Solved<P>;

    fn audit(&self, instance: &P::Instance) -> Result<Audit, String>;
}

/// Joins the function that plants a tree with those that use it. `head_start` plants one only if it
/// needs to.
pub(super) fn planted<P: Problem, T, F, H, S, A>(
    plant: F,
    head_start: H,
    solve: S,
    audit: A,
) -> Arc<dyn Planted<P>>
where
    F: Fn(&P::Instance) -> T + Send + Sync + 'static,
    H: Fn(&dyn Fn() -> T, &Parameters, &Context) -> Result<HeadStart<P>, Refusal>,
    S: Fn(&T, &Method, HeadStart<P>, &Context) -> Solved<P> + Send + Sync + 'static,
    A: Fn(&T) -> Result<Audit, String> + Send + Sync + 'static,
    H: Send + Sync + 'static,
{
    Arc::new((plant, head_start, solve, audit))
}

impl<P: Problem, T, F, H, S, A> Planted<P> for (F, H, S, A)
where
    F: Fn(&P::Instance) -> T + Send + Sync,
    H: Fn(&dyn Fn() -> T, &Parameters, &Context) -> Result<HeadStart<P>, Refusal> + Send + Sync,
    S: Fn(&T, &Method, HeadStart<P>, &Context) -> Solved<P> + Send + Sync,
    A: Fn(&T) -> Result<Audit, String> + Send + Sync,
{
    fn head_start(
        &self,
        instance: &P::Instance,
        parameters: &Parameters,
        context: &Context,
    ) -> Result<HeadStart<P>, Refusal> {
        let (plant, head_start, ..) = self;
        head_start(&|| plant(instance), parameters, context)
    }

    fn solve(
        &self,
        instance: &P::Instance,
        method: &Method,
        start: HeadStart<P>,
        context: &Context,
    ) -> Solved<P> {
        let (plant, _, solve, _) = self;
        solve(&plant(instance), method, start, context)
    }

    fn audit(&self, instance: &P::Instance) -> Result<Audit, String> {
        let (plant, .., audit) = self;
        audit(&plant(instance))
    }
}
