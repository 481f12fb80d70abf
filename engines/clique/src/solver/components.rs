//! The components of a graph's kernel, which are solved one by one.

use searchbench_kit::Cancel;

use super::colours::colours;
use crate::kernel::{Kernel, Steps};
use crate::local_search::first_clique;
use crate::matrix::Matrix;
use crate::order;
use crate::set::all;

pub(super) struct Components {
    pub steps: Steps,
    /// From the largest, which is solved last.
    pub open: Vec<Component>,
}

impl Components {
    /// Orders the vertices of each, and gives it a first clique unless the search `is_cold`.
    pub(super) fn new(
        Kernel {
            mut components,
            steps,
        }: Kernel,
        is_cold: bool,
        cancel: &Cancel,
    ) -> Self {
        components.sort_by_cached_key(|(graph, _)| graph.vertices());
        let component = |(graph, labels)| Component::new(graph, labels, is_cold, cancel);
        let open = components.into_iter().rev().map(component).collect();
        Self { steps, open }
    }

    /// The best cliques of the open components, together.
    pub(super) fn cliques(&self) -> Vec<usize> {
        Vec::from_iter(
            self.open
                .iter()
                .flat_map(|component| &component.clique)
                .copied(),
        )
    }

    /// The graph's best clique before any search.
    pub(super) fn first_clique(&self) -> Vec<usize> {
        self.steps.lift(self.cliques())
    }
}

pub(super) struct Component {
    pub graph: Matrix,
    /// The whole graph's number for each vertex.
    pub labels: Vec<usize>,
    /// The best so far, in the whole graph's numbers.
    pub clique: Vec<usize>,
    /// No clique is larger.
    pub ceiling: usize,
    /// The most that the rest of the graph can add to a clique.
    pub beside: usize,
    /// A clique of this size is of no use, since something as good is known elsewhere.
    pub useless: usize,
}

impl Component {
    fn new(graph: Matrix, labels: Vec<usize>, is_cold: bool, cancel: &Cancel) -> Self {
        let mut component = Self {
            graph,
            labels,
            clique: Vec::new(),
            ceiling: 0,
            beside: 0,
            useless: 0,
        };
        component.renumber(&order::by_degeneracy(&component.graph, cancel));
        if !is_cold {
            component.clique = relabel(&first_clique(&component.graph, cancel), &component.labels);
        }
        component.ceiling = colours(component.graph.words(), &all(component.labels.len()));
        component
    }

    pub(super) fn renumber(&mut self, order: &[usize]) {
        self.graph = self.graph.renumbered(order);
        self.labels = relabel(order, &self.labels);
    }

    /// The size to beat.
    pub(super) fn floor(&self) -> usize {
        self.clique.len().max(self.useless)
    }

    pub(super) fn is_solved(&self) -> bool {
        self.floor() >= self.ceiling
    }
}

pub(super) fn relabel(vertices: &[usize], labels: &[usize]) -> Vec<usize> {
    vertices.iter().map(|&vertex| labels[vertex]).collect()
}
