//! Maximum clique as a [`Problem`].

use searchbench_kit::{Answer, BadInstance, Case, Files, Problem, Refusal, Spec};
use serde::Serialize;
use serde_json::{Value, json};

use super::graph::{Graph, Storage};
use super::{awkward, entry, formats};

/// The file of a larger one would have over 50 million lines.
const LARGEST_WRITTEN_COMPLEMENT: usize = 10_000;

/// Finds the size of a graph's largest clique: a set of vertices that are all adjacent.
#[derive(Clone, Copy, Debug)]
pub struct Clique;

/// The witness of a clique.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Members {
    /// The vertices in rising order, counted from 1 as a DIMACS file does. Users see them under the
    /// names that their own file has.
    pub clique: Vec<usize>,
}

impl Members {
    /// The witness for these vertices of a [`Graph`], which count from 0.
    pub fn new(vertices: impl IntoIterator<Item = usize>) -> Self {
        let mut clique: Vec<usize> = vertices.into_iter().map(|vertex| vertex + 1).collect();
        clique.sort_unstable();
        Self { clique }
    }
}

impl Problem for Clique {
    const NAME: &'static str = "clique";
    const ABOUT: &'static str = "find the largest set of a graph's vertices that are all adjacent";
    const NODE: &'static str = "colourings";
    const SIZE: &'static str = "vertices";

    type Instance = Graph;
    type Witness = Members;

    fn read(spec: &Spec, files: &dyn Files) -> Result<Vec<Case<Graph>>, BadInstance> {
        entry::read(spec, files)
    }

    fn size(graph: &Graph) -> Option<u64> {
        Some(graph.vertices() as u64)
    }

    fn check(graph: &Graph, answer: Answer, Members { clique }: &Members) -> Result<(), String> {
        let (size, vertices) = (clique.len(), graph.vertices());
        if size as Answer != answer {
            return Err(format!("the clique has {size} vertices, not {answer}"));
        }
        if let Some(u) = clique.iter().find(|u| !(1..=vertices).contains(u)) {
            return Err(format!("vertex {u} is not among the graph's {vertices}"));
        }
        let mut members = Vec::from_iter(clique.iter().map(|vertex| vertex - 1));
        members.sort_unstable();
        if let Some(pair) = members.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(format!("the clique has vertex {} twice", pair[0] + 1));
        }
        match graph.missing_edge(&members) {
            Some((u, v)) => Err(format!(
                "no edge joins the vertices {} and {}",
                u + 1,
                v + 1
            )),
            None => Ok(()),
        }
    }

    fn present(graph: &Graph, Members { clique }: &Members) -> serde_json::Result<Value> {
        let vertices = clique.iter().filter_map(|vertex| vertex.checked_sub(1));
        Ok(json!({ "clique": graph.names.spell(vertices) }))
    }

    fn awkward_cases() -> Vec<Case<Graph>> {
        awkward::cases()
    }

    fn suits_outside_programs(graph: &Graph) -> Result<(), Refusal> {
        let is_complement = matches!(graph.storage(), Storage::Complement(_));
        if is_complement && graph.vertices() > LARGEST_WRITTEN_COMPLEMENT {
            return Err(Refusal::new(format!(
                "an outside program cannot be given a `complement` of over {LARGEST_WRITTEN_COMPLEMENT} vertices, \
                 since its file would have a line for nearly every two of them"
            )));
        }
        Ok(())
    }

    /// `{file}` is a tidy DIMACS file, since other programs refuse loops and weights.
    fn placeholders(graph: &Graph) -> Vec<(&'static str, String)> {
        vec![
            ("n", graph.vertices().to_string()),
            ("file", formats::write(graph)),
        ]
    }
}
