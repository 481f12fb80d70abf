//! What is searched, and in which order: the components of a kernel, or the parts of a network.

use searchbench_kit::{Cancelled, Refusal};

use super::components::{Component, Components, relabel};
use super::rung::Rung;
use super::search::{Source, Window};
use super::stages::{Report, Stages};
use super::structure;
use crate::kernel::{self, Kernel};
use crate::matrix::{MAX_VERTICES, Matrix};
use crate::network::Network;
use crate::sparse::Sparse;

/// A network's *heart* is its first vertices, and at least so many. It is solved as one matrix.
const HEART: usize = 512;

/// The kernel of `graph`. Below the rung that reduces, that is the whole graph.
pub(super) fn kernel_of(graph: &Matrix, stages: &Stages) -> Kernel {
    match stages.settings.rung >= Rung::Reduction {
        true => kernel::dense::reduce(graph, stages.context.cancel()),
        false => Kernel::whole(graph),
    }
}

/// A largest clique of the graph that has this `kernel`.
pub(super) fn kernel(
    stages: &mut Stages,
    kernel: Kernel,
    report: Report,
) -> Result<Vec<usize>, Cancelled> {
    let components = Components::new(kernel, stages.settings.is_cold, stages.context.cancel());
    report(components.first_clique());
    solve_components(stages, components, 0, report)
}

/// A largest clique of `graph`.
///
/// A local search in the heart gives a first clique, which rules out the parts of most other vertices.
/// The parts that remain are searched before the heart, from the sparsest, because a large clique among
/// them would save the costly proof there.
pub(super) fn network(
    stages: &mut Stages,
    graph: &Sparse,
    report: Report,
) -> Result<Vec<usize>, Cancelled> {
    let cancel = stages.context.cancel();
    let mut network = Network::new(graph, cancel)?;
    let ceiling = network.degeneracy() + 1;
    stages.claim_at_most(ceiling);
    if network.core(ceiling - 1) == ceiling {
        return Ok((0..ceiling).map(|rank| network.vertex(rank)).collect());
    }
    if ceiling > MAX_VERTICES {
        return Err(stages.context.abandon(Refusal::new(format!(
            "the graph is too large to be so dense: in a part of it every vertex has {} \
             neighbours, and the limit is {}",
            ceiling - 1,
            MAX_VERTICES - 1
        ))));
    }
    let heart = (2 * ceiling).clamp(HEART, MAX_VERTICES);
    network.orient(heart, cancel)?;
    let labels = Vec::from_iter((0..heart).map(|rank| network.vertex(rank)));
    let kernel = kernel_of(&network.matrix(), stages);
    let components = Components::new(kernel, stages.settings.is_cold, cancel);
    let first = relabel(&components.first_clique(), &labels);
    report(first.clone());

    network.orient(network.core(first.len()).max(heart), cancel)?;
    let window = Window {
        floor: first.len(),
        ceiling,
        beside: 0,
        is_last: false,
    };
    let outer = stages.search(Source::Network(&network, heart), window, report)?;
    let outer = outer.unwrap_or(first);
    let report = |clique: Vec<usize>| report(relabel(&clique, &labels));
    let inner = solve_components(stages, components, outer.len(), &report)?;
    Ok(std::cmp::max_by_key(
        outer,
        relabel(&inner, &labels),
        Vec::len,
    ))
}

/// A largest clique of the components' graph, or any clique if none is larger than `floor`.
fn solve_components(
    stages: &mut Stages,
    mut components: Components,
    floor: usize,
    report: Report,
) -> Result<Vec<usize>, Cancelled> {
    let mut solved = Vec::new();
    let mut open: usize = components.open.iter().map(|it| it.ceiling).sum();
    while let Some(mut component) = components.open.pop() {
        open -= component.ceiling;
        component.beside = components.steps.gain() + solved.len() + open;
        component.useless = floor.saturating_sub(component.beside);
        let report = |clique| {
            let whole = [clique, solved.clone(), components.cliques()].concat();
            report(components.steps.lift(whole));
        };
        solve_component(stages, &mut component, components.open.is_empty(), &report)?;
        solved.extend(component.clique);
    }
    Ok(components.steps.lift(solved))
}

fn solve_component(
    stages: &mut Stages,
    component: &mut Component,
    is_last: bool,
    report: Report,
) -> Result<(), Cancelled> {
    stages.claim_at_most(component.beside + component.ceiling);
    if stages.settings.rung >= Rung::Reduction && component.is_solved() {
        return Ok(());
    }
    if stages.settings.rung >= Rung::Partition {
        structure::exploit(stages, component, report)?;
    }
    let window = Window {
        floor: component.floor(),
        ceiling: match stages.settings.rung >= Rung::Reduction {
            true => component.ceiling,
            false => component.labels.len(),
        },
        beside: component.beside,
        is_last,
    };
    let report = |clique: Vec<usize>| report(relabel(&clique, &component.labels));
    if let Some(better) = stages.search(Source::Matrix(&component.graph), window, &report)? {
        component.clique = relabel(&better, &component.labels);
    }
    Ok(())
}
