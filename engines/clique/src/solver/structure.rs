//! Looks for structure in a component whose search would be long: a colouring with few colours, or
//! clusters. That may lower its ceiling, solve it, or give it a better order.
//!
//! Each step is taken only if an [`estimate`] of the tree is many times its cost.

use searchbench_kit::Cancelled;
use searchbench_kit::cpu::dispatch;

use super::components::{Component, relabel};
use super::estimate::{self, ROUGH};
use super::filter::Colouring;
use super::rung::Rung;
use super::search::{Source, Window};
use super::stages::{Report, Stages};
use super::{clusters, forced, repair};
use crate::local_search::large_clique;
use crate::matrix::Matrix;
use crate::order;

/// In a sparser graph the independent sets are large, and finding them is the harder problem.
const LEAST_DENSITY: f64 = 0.4;
/// A quick colouring is worth making if the search promises this many nodes for each vertex.
const NODES_WORTH_A_COLOURING: f64 = 2.0;
/// Likewise for a colouring by large independent sets.
const NODES_WORTH_AN_ORDER: f64 = 200.0;
/// Likewise for a longer local search, more orders and larger samples.
const NODES_WORTH_SAMPLING: f64 = 1000.0;
/// Clusters are worth finding if it promises this many nodes for each edge that the graph lacks.
const NODES_WORTH_CLUSTERS: f64 = 20.0;
/// Filtering looks for cliques that leave out at most this many colours.
const MOST_SPARE_COLOURS: usize = 2;
/// Recolouring ends after some rounds in a row that save no colour. These are the limits of their number.
const FEWEST_STALE_ROUNDS: usize = 12;
const MOST_STALE_ROUNDS: usize = 100;
/// Repair is tried before filtering that promises this many nodes.
const NODES_WORTH_REPAIR: f64 = 20e3;
/// It takes at most so many steps, which is a few seconds.
const MOST_REPAIRS: f64 = 30e6;
/// The nodes of a sample, times the vertices of the graph, are at most this.
const LARGEST_SAMPLE: f64 = 3e6;

/// The sets of vertices that have each colour.
type Classes = Vec<Vec<usize>>;

pub(super) fn exploit(
    stages: &mut Stages,
    component: &mut Component,
    report: Report,
) -> Result<(), Cancelled> {
    let (settings, cancel) = (stages.settings, stages.context.cancel());
    let (rung, is_eager) = (settings.rung, settings.is_eager);
    let (n, missing) = (component.labels.len(), component.graph.missing_edges());
    if !is_eager && ((n * n - n - 2 * missing) as f64) < LEAST_DENSITY * (n * n) as f64 {
        return Ok(());
    }
    let present = nodes(stages, &component.graph, component.floor(), ROUGH)?;
    let is_worth = |component: &Component, nodes: f64, times: usize| {
        (is_eager || present >= nodes * times as f64)
            && (rung < Rung::Reduction || !component.is_solved())
    };

    // Forced vertices make the tree far smaller than its estimate, in any order.
    let may_reorder = rung < Rung::Reduction || is_eager || !forced::are_likely(&component.graph);
    // A round of recolouring costs about a node for every ten vertices.
    let most_rounds = if may_reorder {
        MOST_STALE_ROUNDS
    } else {
        FEWEST_STALE_ROUNDS
    };
    let patience = ((present / 20.0 / n as f64) as usize).clamp(FEWEST_STALE_ROUNDS, most_rounds);

    let mut colourings = Vec::new();
    if rung >= Rung::Filtering && is_worth(component, NODES_WORTH_A_COLOURING, n) {
        let alone = (0..n).map(|vertex| vec![vertex]).collect();
        colourings.push(order::recoloured(
            &component.graph,
            alone,
            patience,
            cancel,
        )?);
        filter(stages, component, &colourings[0], 0, report)?;
    }
    let mut sets = Vec::new();
    if may_reorder && is_worth(component, NODES_WORTH_AN_ORDER, n) {
        sets = order::independent_sets(&component.graph, cancel)?;
        if rung >= Rung::Sampling && is_worth(component, NODES_WORTH_SAMPLING, n) {
            colourings.push(order::recoloured(
                &component.graph,
                sets.clone(),
                patience,
                cancel,
            )?);
        }
    }
    if rung >= Rung::Filtering
        && is_worth(component, NODES_WORTH_AN_ORDER, n)
        && let Some(fewest) = colourings.iter().min_by_key(|classes| classes.len())
    {
        // Filtering is weak with spare colours, so it gets them only if the largest clique is likely
        // to be within reach. The known clique may fall short of that by a sixteenth.
        let is_near = fewest.len() - fewest.len() / 16 <= component.floor() + MOST_SPARE_COLOURS;
        let spare = MOST_SPARE_COLOURS * usize::from(is_eager || may_reorder && is_near);
        filter(stages, component, fewest, spare, report)?;
    }
    if rung >= Rung::Clusters && is_worth(component, NODES_WORTH_CLUSTERS, missing) {
        component.ceiling = component
            .ceiling
            .min(clusters::bound(&component.graph, cancel)?);
        stages.claim_at_most(component.beside + component.ceiling);
    }
    if may_reorder && rung >= Rung::Sampling && is_worth(component, NODES_WORTH_SAMPLING, n) {
        // A step of the local search costs about a tenth of a node.
        let patience = if settings.is_cold {
            0.0
        } else {
            present / 10.0
        };
        let clique = large_clique(&component.graph, patience as usize, cancel);
        if clique.len() > component.clique.len() {
            component.clique = relabel(&clique, &component.labels);
            report(component.clique.clone());
        }
        colourings.push(sets);
        choose_order(stages, component, colourings)?;
    } else if may_reorder && is_worth(component, NODES_WORTH_AN_ORDER, n) {
        // The order by independent sets suits a graph that was built around a good colouring.
        // Elsewhere it is much worse, so a rough estimate must find it clearly better.
        let (order, floor) = (sets.concat(), component.floor());
        if nodes(stages, &component.graph.renumbered(&order), floor, ROUGH)? < present / 4.0 {
            component.renumber(&order);
        }
    }
    Ok(())
}

fn nodes(stages: &Stages, graph: &Matrix, best: usize, steps: u32) -> Result<f64, Cancelled> {
    estimate::nodes(graph, best, steps, stages.settings.backend, stages.context)
}

/// Numbers the vertices by one of the `colourings`, from its largest class, or leaves them. Orders
/// that look poor at first sight are dropped, and a large sample decides among the rest.
fn choose_order(
    stages: &Stages,
    component: &mut Component,
    colourings: Vec<Classes>,
) -> Result<(), Cancelled> {
    let (n, floor) = (component.labels.len(), component.floor());
    let mut orders = vec![(0.0, Vec::from_iter(0..n))];
    for mut classes in colourings {
        order::sort_falling(&mut classes, Vec::len);
        orders.push((0.0, classes.concat()));
    }
    let mut steps = ROUGH;
    for tolerance in [8.0, 1.0] {
        for (size, order) in &mut orders {
            *size = nodes(stages, &component.graph.renumbered(order), floor, steps)?;
        }
        let least = orders.iter().map(|it| it.0).fold(f64::INFINITY, f64::min);
        orders.retain(|it| it.0 <= tolerance * least);
        if orders.len() == 1 {
            break;
        }
        steps = steps.max((least / 100.0).min(LARGEST_SAMPLE / n as f64) as u32);
    }
    component.renumber(&orders[0].1);
    Ok(())
}

/// Asks for a clique with a vertex of every class, then of all but one, and so on up to all but
/// `spare`. Each failure lowers the ceiling.
fn filter(
    stages: &mut Stages,
    component: &mut Component,
    classes: &[Vec<usize>],
    spare: usize,
    report: Report,
) -> Result<(), Cancelled> {
    component.ceiling = component.ceiling.min(classes.len());
    stages.claim_at_most(component.beside + component.ceiling);
    let is_open = |component: &Component| {
        !component.is_solved() && component.ceiling + spare >= classes.len()
    };
    if !is_open(component) {
        return Ok(());
    }
    // The search takes a class's last vertex first, which should have the most neighbours.
    let order = Vec::from_iter(classes.iter().flat_map(|class| class.iter().rev().copied()));
    let graph = component.graph.renumbered(&order);
    let labels = relabel(&order, &component.labels);
    let colouring = Colouring::new(&graph, classes.iter().map(Vec::len));
    let report = |clique: Vec<usize>| report(relabel(&clique, &labels));
    if component.ceiling == classes.len()
        && let Some(clique) = repaired(stages, &graph, &colouring)
    {
        component.clique = relabel(&clique, &labels);
        report(clique);
    }
    while is_open(component) {
        let window = Window {
            floor: component.ceiling - 1,
            ceiling: component.ceiling,
            beside: component.beside,
            is_last: false,
        };
        match stages.search(Source::Coloured(&graph, &colouring), window, &report)? {
            Some(clique) => component.clique = relabel(&clique, &labels),
            None => component.ceiling -= 1,
        }
        stages.claim_at_most(component.beside + component.ceiling);
    }
    Ok(())
}

/// A clique with every colour, if a local search meets one. It gets a step for each node that
/// filtering would take, and a step costs about an eighth of a node.
fn repaired(stages: &Stages, graph: &Matrix, colouring: &Colouring) -> Option<Vec<usize>> {
    let (settings, cancel) = (stages.settings, stages.context.cancel());
    if settings.is_cold {
        return None;
    }
    dispatch!(settings.backend, |isa| {
        let nodes = estimate::filtered_nodes(isa, graph, colouring);
        let steps = nodes.min(MOST_REPAIRS) as usize;
        (settings.is_eager || nodes >= NODES_WORTH_REPAIR)
            .then(|| repair::search(isa, graph, colouring, steps, cancel))?
    })
}
