//! The format has no end mark, so only the count of edges on the `p` line tells a whole file from one
//! that is cut off. But files count their edges in several ways.

use crate::edge_list::Edges;
use crate::formats::remarks::Note;
use crate::graph::Graph;
use crate::names::Names;

/// The graph of these edges, unless they are fewer than were `announced` and no usual way of counting
/// explains that.
pub(super) fn checked_graph(
    n: usize,
    list: Edges,
    announced: Option<u64>,
    note: Note,
) -> Result<Graph, String> {
    let lines = list.0.len() as u64;
    if announced.is_none() && lines == 0 {
        let cause = "the file may be cut off in its `p` line; if it is whole, write `p edge N 0`";
        return Err(cause.into());
    }
    let announced = announced.unwrap_or(0);
    let is_possible = announced <= (n as u64).pow(2);
    let cut_off = |edges| {
        format!(
            "the file is cut off after {edges} of its {announced} edges; if it is whole, correct the `p` line"
        )
    };
    // This much is clear before any memory is taken for the vertices.
    if is_possible && announced > 2 * lines {
        return Err(cut_off(lines));
    }
    let loops = list.0.iter().filter(|[u, v]| u == v).count();
    let last_vertex = list.0.last().map_or(0, |edge| edge[0] as usize);
    let graph = Graph::from_list(n, list, Names::default())?;
    let edges = (graph.edge_count() + loops) as u64;
    let is_doubled = announced == 2 * edges || announced == 2 * lines;
    let reading = if edges >= announced {
        return Ok(graph);
    } else if announced == lines {
        "is taken to count repeated edges too"
    } else if !is_possible {
        "is more than the graph could have, and is ignored"
    } else if is_doubled && !stops_early(&graph, announced, last_vertex) {
        "is taken to count each edge in both directions"
    } else {
        return Err(cut_off(edges));
    };
    note(&format!(
        "it has {edges} edges, so the {announced} on its `p` line {reading}"
    ));
    Ok(graph)
}

/// Whether the edges look like the start of a sorted list, whose last line begins with `last_vertex`.
/// If the list is sorted by lower vertices, no edge joins two vertices after that one. If it is sorted
/// by higher ones, the last vertices have no edge. Either gap is a sign only if the `announced` density
/// would have filled it.
fn stops_early(graph: &Graph, announced: u64, last_vertex: usize) -> bool {
    const CONVINCING_EDGES: u128 = 20;
    let pairs = |vertices: usize| vertices * vertices.saturating_sub(1) / 2;
    let n = graph.vertices();
    let is_gap = |missing: usize| {
        missing as u128 * u128::from(announced) >= CONVINCING_EDGES * pairs(n) as u128
    };
    let reached = graph.edges().last().map_or(0, |(higher, _)| higher + 1);
    is_gap(pairs(n) - pairs(reached))
        || is_gap(pairs(n.saturating_sub(last_vertex + 1)))
            && graph.edges().all(|(_, lower)| lower <= last_vertex)
}
