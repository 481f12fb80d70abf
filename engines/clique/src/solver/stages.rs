//! The searches of one solve. Each is shared among all workers, on one machine or many.
//!
//! Every machine, and every run that resumes a saved state, repeats what lies between the searches.
//! So that must depend on the graph and on the searches' cliques alone.

use searchbench_kit::cluster;
use searchbench_kit::parallel::Pace;
use searchbench_kit::parallel::steal::Counters;
use searchbench_kit::{Answer, Cancelled, Claim, Context, Outcome};

use super::search::{Search, Source, Window};
use super::settings::Settings;
use super::task::Task;
use crate::problem::Members;

const PACE: Pace = Pace::nanoseconds(700);

/// Takes a clique that may be the best so far.
pub(super) type Report<'a> = &'a (dyn Fn(Vec<usize>) + Sync);

pub(super) struct Stages<'a> {
    pub settings: Settings,
    pub context: &'a Context,
    /// The bound on all that is still to do. The last search takes it over.
    claim: Claim,
    nodes: u64,
    counters: Vec<Counters>,
}

impl<'a> Stages<'a> {
    pub(super) fn new(settings: Settings, context: &'a Context, most: usize) -> Self {
        Self {
            settings,
            context,
            claim: Claim::new(context, || (most as u64).into()),
            nodes: 0,
            counters: Vec::new(),
        }
    }

    /// Says that all that is still to do holds no clique larger than `size`.
    pub(super) fn claim_at_most(&mut self, size: usize) {
        let size = (size as u64).into();
        let is_tighter = self.claim.bound().is_some_and(|old| size < old);
        self.claim.update(true, || is_tighter.then_some(size));
    }

    /// Returns the largest clique of `source`, if that is above the window's floor.
    pub(super) fn search(
        &mut self,
        source: Source,
        window: Window,
        report: Report,
    ) -> Result<Option<Vec<usize>>, Cancelled> {
        let claim = match window.is_last {
            true => std::mem::take(&mut self.claim),
            false => Claim::default(),
        };
        let (subject, parts) = match source {
            Source::Matrix(graph) | Source::Coloured(graph, _) => (graph.words(), 0..1),
            Source::Network(network, first) => (network.cores(), first..network.oriented()),
        };
        let vertices = |words: &[u32]| Vec::from_iter(words.iter().map(|&it| it as usize));
        let Settings { rung, backend, .. } = self.settings;
        let found = cluster::Search::new(PACE, Task::Parts(parts))
            .beating(window.floor as i64, claim, &|_, it| report(vertices(it)))
            .about(subject)
            .run(self.context, |worker| {
                Search::new(source, window, rung, worker.best()).run(backend, worker);
            })?;
        self.nodes += found.nodes;
        self.counters.push(found.counters);
        Ok(found.best.map(|(_, clique)| vertices(&clique)))
    }

    pub(super) fn finish(mut self, clique: Vec<usize>) -> Outcome<Members> {
        self.claim.finish();
        let outcome = Outcome::new(clique.len() as Answer, self.nodes, Members::new(clique));
        (self.counters.iter()).fold(outcome, |outcome, counters| counters.add_to(outcome))
    }
}
