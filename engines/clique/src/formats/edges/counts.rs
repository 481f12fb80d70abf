//! The counts of vertices and edges that may stand above the edges.

use searchbench_tables::Fault;

use super::layout::Layout;
use super::vertices::List;
use crate::formats::head::Head;
use crate::formats::remarks::Note;
use crate::formats::words::Words;

/// Whether the first edge of the `list` is really the counts `[n, m]`. It is if the edges under it
/// bear them out, or if they seem to be what is left of such a list after it was cut off.
pub(super) fn fit([n, m]: [u64; 2], list: &List, layout: &Layout) -> bool {
    let rest = list.edges.0[1..].as_flattened();
    let listed = rest.len() as u64 / 2;
    // Some files count each edge twice, and others list it twice.
    let is_exact = m == listed || m == 2 * listed || m.saturating_mul(2) == listed;
    let could_be_vertex = m <= n.saturating_add(1);
    if !is_exact && could_be_vertex || list.words.is_some() && m != listed {
        return false;
    }
    if n < 2 || listed == 0 && m > 0 {
        return false;
    }
    let greatest = rest.iter().max().map_or(0, |&it| u64::from(it));
    let is_cut = (m > listed || greatest == n)
        && m <= n.saturating_mul(n)
        && layout.width == 2
        && (greatest >= n / 2 && n <= 2 * listed + 2);
    let distinct = || {
        let mut names = rest.to_vec();
        names.sort_unstable();
        names.chunk_by(u32::eq).count() as u64
    };
    greatest <= n && (is_exact || is_cut) || m == listed && distinct() == n
}

/// Speaks up if counts that [`fit`] could also be an edge between two of the vertices. Such an edge
/// could only enlarge a clique if it closed a triangle. Then the file is refused, unless the matter
/// `is_settled` by something else.
pub(super) fn check_doubt(
    [n, m]: [u64; 2],
    rest: &[[u32; 2]],
    line: u64,
    is_settled: bool,
    note: Note,
) -> Result<(), Fault> {
    if n == m || rest.as_flattened().iter().all(|&it| u64::from(it) < m) {
        return Ok(());
    }
    let neighbours = |vertex: u64| {
        let arcs = rest.iter().flat_map(|&[u, v]| [(u, v), (v, u)]);
        let from_vertex = arcs.filter(|arc| u64::from(arc.0) == vertex);
        let mut neighbours = Vec::from_iter(from_vertex.map(|arc| u64::from(arc.1)));
        neighbours.sort_unstable();
        neighbours
    };
    let [of_n, of_m] = [n, m].map(neighbours);
    let is_of_n = |vertex: &u64| of_n.binary_search(vertex).is_ok();
    if !is_settled && !is_of_n(&m) && of_m.iter().any(is_of_n) {
        let cause = format!(
            "`{n} {m}` could be the counts of vertices and edges, or an edge; say `format = \"edges\"` \
             for the counts, or put `source target` above it for an edge"
        );
        return Err(Fault::Line(line, cause));
    }
    note(&format!(
        "line {line} is read as the counts of vertices and edges"
    ));
    Ok(())
}

/// Compares the `listed` edges with those that were `counted` above them, or in SNAP's comment.
pub(super) fn check_edges(
    listed: u64,
    counted: Option<u64>,
    head: &Head,
    note: Note,
) -> Result<(), String> {
    let seems_cut = |edges: &u64| *edges > listed && *edges != 2 * listed;
    if let Some(edges) = counted.filter(seems_cut) {
        return Err(format!(
            "the file is cut off after {listed} of its {edges} edges; if it is whole, correct its \
             counts, or if they are an edge, put `source target` above them"
        ));
    }
    match counted {
        Some(edges) if edges != listed => note(&format!(
            "it lists {listed} edges, and not the {edges} of its counts"
        )),
        None if listed == 0 => {
            return Err("there is no edge; write one on each line, as `1 2`".into());
        }
        _ => {}
    }
    if let Some(edges) = edges_in_comment(head).filter(seems_cut) {
        note(&format!(
            "it lists {listed} edges, and its comment says {edges}, so it may be cut off"
        ));
    }
    Ok(())
}

/// The number in SNAP's comment `# Nodes: 14 Edges: 58`.
fn edges_in_comment(head: &Head) -> Option<u64> {
    let line = (head.lines.iter().take(10)).find(|line| line.starts_with("# Nodes:"))?;
    Words(line.split_once("Edges:")?.1.as_bytes()).next()?.value
}
