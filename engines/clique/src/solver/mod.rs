//! The hand-written rungs. They are one search, and each turns on one more technique.
//!
//! To beat the best clique, a node needs more than some `k` of its candidates. [`bound`] finds a
//! large part of them that holds no clique above `k`, and the [`search`] branches on the rest alone.
//! The [`plan`] decides what is searched, and in which order.

mod bound;
mod classes;
mod clusters;
mod colours;
mod components;
mod estimate;
mod filter;
mod forced;
mod level;
mod plan;
mod repair;
mod rung;
mod scan;
mod search;
mod settings;
mod stages;
mod structure;
mod task;

use searchbench_kit::{
    Cancelled, Context, Description, Engine, Goal, Outcome, Parameters, Refusal,
};

pub use self::bound::branches_at_root;
pub(super) use self::rung::Rung;
use self::settings::Settings;
use self::stages::Stages;
use super::graph::{Graph, Storage};
use super::kernel;
use super::problem::{Clique, Members};

impl Engine<Clique> for Rung {
    type Prepared = (Graph, Settings);

    fn describe(&self) -> Description {
        Settings::parameters(*self)
            .fold(self.description(), Description::parameter)
            .optimises(Goal::Maximise)
            .parallel()
            .distributed()
            .nondeterministic()
    }

    fn prepare(
        &self,
        graph: &Graph,
        parameters: &Parameters,
        _: &Context,
    ) -> Result<Self::Prepared, Refusal> {
        let first_without_matrix = match graph.storage() {
            Storage::Complement(_) => Self::Reduction,
            Storage::Matrix(_) | Storage::Sparse(_) => Self::Narrowing,
        };
        if *self < first_without_matrix {
            graph.matrix()?;
        }
        Ok((graph.clone(), Settings::new(*self, parameters)?))
    }

    fn solve(
        &self,
        &mut (ref instance, settings): &mut Self::Prepared,
        context: &Context,
    ) -> Result<Outcome<Members>, Cancelled> {
        let report = |clique: Vec<usize>| {
            (context.progress()).report_best(clique.len() as u64, Members::new(clique));
        };
        let mut stages = Stages::new(settings, context, instance.vertices());
        let clique = match instance.storage() {
            Storage::Matrix(matrix) => {
                let kernel = plan::kernel_of(matrix, &stages);
                plan::kernel(&mut stages, kernel, &report)?
            }
            Storage::Complement(sparse) => {
                let kernel = kernel::sparse::reduce(sparse, context)?;
                plan::kernel(&mut stages, kernel, &report)?
            }
            Storage::Sparse(sparse) => plan::network(&mut stages, sparse, &report)?,
        };
        Ok(stages.finish(clique))
    }
}
