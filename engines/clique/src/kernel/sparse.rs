//! The rules on the complement of a large sparse graph, whose rows therefore list strangers. They
//! often leave little or nothing of a real network.

use std::collections::VecDeque;

use searchbench_kit::{Cancel, Cancelled, Context, Refusal};

use super::{Kernel, Step, Steps};
use crate::matrix::{MAX_VERTICES, Matrix};
use crate::sparse::Sparse;

/// Applies the rules to the complement of `graph`. The search is abandoned if they leave a component
/// that no matrix holds.
pub(crate) fn reduce(graph: &Sparse, context: &Context) -> Result<Kernel, Cancelled> {
    let mut reducer = Reducer::new(graph);
    while let Some(vertex) = reducer.next_vertex() {
        context.cancel().check()?;
        reducer.try_rules(vertex);
    }
    let components = reducer.components(context.cancel())?;
    let largest = components.iter().map(Vec::len).max().unwrap_or(0);
    if largest > MAX_VERTICES {
        return Err(context.abandon(Refusal::new(format!(
            "the graph is too large for `complement`: after the rules of vertex cover it still has \
             a connected part of {largest} vertices, and the limit is {MAX_VERTICES}"
        ))));
    }
    Ok(Kernel {
        components: components.iter().map(|it| reducer.matrix(it)).collect(),
        steps: reducer.steps,
    })
}

struct Reducer {
    /// The strangers of each vertex, in rising order. Those that are gone are dropped only when the
    /// rules are tried on it.
    rows: Vec<Vec<u32>>,
    /// How many strangers each vertex has left, or `None` if it is gone.
    degrees: Vec<Option<u32>>,
    /// The vertices whose strangers have changed. Those with at most two are `urgent`, since a rule is
    /// sure to fit, and they spare the others many a try.
    urgent: Vec<u32>,
    queue: VecDeque<u32>,
    is_queued: Vec<bool>,
    steps: Steps,
}

impl Reducer {
    fn new(graph: &Sparse) -> Self {
        let n = graph.vertices();
        let rows = Vec::from_iter((0..n).map(|vertex| graph.neighbours(vertex).to_vec()));
        let mut reducer = Self {
            degrees: rows.iter().map(|row| Some(row.len() as u32)).collect(),
            rows,
            urgent: Vec::new(),
            queue: VecDeque::new(),
            is_queued: vec![false; n],
            steps: Steps::new(n),
        };
        (0..n as u32).for_each(|vertex| reducer.change_degree(vertex, 0));
        reducer
    }

    fn next_vertex(&mut self) -> Option<u32> {
        self.urgent.pop().or_else(|| {
            let next = self.queue.pop_front();
            next.inspect(|&vertex| self.is_queued[vertex as usize] = false)
        })
    }

    /// Also lines the vertex up for the rules, unless it is gone.
    fn change_degree(&mut self, vertex: u32, change: i32) {
        let Some(degree) = &mut self.degrees[vertex as usize] else {
            return;
        };
        *degree = degree.wrapping_add_signed(change);
        if *degree <= 2 {
            self.urgent.push(vertex);
        } else if !std::mem::replace(&mut self.is_queued[vertex as usize], true) {
            self.queue.push_back(vertex);
        }
    }

    fn are_strangers(&self, u: u32, v: u32) -> bool {
        self.rows[u as usize].binary_search(&v).is_ok()
    }

    fn try_rules(&mut self, vertex: u32) {
        let degree = |vertex: u32| self.degrees[vertex as usize];
        if degree(vertex).is_none() {
            return;
        }
        self.rows[vertex as usize].retain(|&other| degree(other).is_some());
        match self.rows[vertex as usize][..] {
            [] => {
                self.steps.list.push(Step::Take(vertex as usize));
                self.remove(vertex);
            }
            // Merging the shorter row into the longer is less work.
            [u, v] if !self.are_strangers(u, v) => match degree(u) < degree(v) {
                true => self.fold(vertex, v, u),
                false => self.fold(vertex, u, v),
            },
            ref strangers => {
                // The vertex can take the place of a stranger that has all its other strangers too.
                let mut replaced = strangers.to_vec();
                replaced.retain(|&other| degree(other) >= degree(vertex));
                for &u in strangers {
                    replaced.retain(|&v| u == v || self.are_strangers(u, v));
                }
                replaced.into_iter().for_each(|other| self.remove(other));
            }
        }
    }

    fn fold(&mut self, vertex: u32, kept: u32, merged: u32) {
        self.remove(vertex);
        for other in self.rows[merged as usize].clone() {
            for (u, v) in [(kept, other), (other, kept)] {
                if self.degrees[other as usize].is_some()
                    && let Err(place) = self.rows[u as usize].binary_search(&v)
                {
                    self.rows[u as usize].insert(place, v);
                    self.change_degree(u, 1);
                }
            }
        }
        self.remove(merged);
        let [vertex, kept, merged] = [vertex, kept, merged].map(|it| it as usize);
        self.steps.list.push(Step::Fold {
            vertex,
            kept,
            merged,
        });
    }

    fn remove(&mut self, vertex: u32) {
        self.degrees[vertex as usize] = None;
        for other in std::mem::take(&mut self.rows[vertex as usize]) {
            self.change_degree(other, -1);
        }
    }

    /// The vertices of each component, in rising order. This removes them, but keeps their rows.
    fn components(&mut self, cancel: &Cancel) -> Result<Vec<Vec<u32>>, Cancelled> {
        let mut components = Vec::new();
        for start in 0..self.rows.len() as u32 {
            let mut is_new = |vertex: &u32| self.degrees[*vertex as usize].take().is_some();
            let (mut component, mut next) = (Vec::from_iter(Some(start).filter(&mut is_new)), 0);
            while let Some(&vertex) = component.get(next) {
                cancel.check()?;
                let row = self.rows[vertex as usize].iter().copied();
                component.extend(row.filter(&mut is_new));
                next += 1;
            }
            component.sort_unstable();
            components.extend(Some(component).filter(|it| !it.is_empty()));
        }
        Ok(components)
    }

    fn matrix(&self, component: &[u32]) -> (Matrix, Vec<usize>) {
        let mut strangers = Matrix::edgeless(component.len()).expect("its size was checked");
        for (u, &vertex) in component.iter().enumerate() {
            let row = self.rows[vertex as usize].iter();
            (row.flat_map(|it| component.binary_search(it))).for_each(|v| strangers.join(u, v));
        }
        let labels = component.iter().map(|&vertex| vertex as usize);
        (strangers.complement(), labels.collect())
    }
}
