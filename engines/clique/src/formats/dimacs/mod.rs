//! DIMACS and PACE.
//!
//! A text file has a line `p edge N M` (or `p col`, or PACE's `p td`), and then a line `e U V` for each
//! edge, counted from 1. PACE leaves the `e` out. Comments start with `c`, `#` or `%`. Weights are
//! ignored, on `n` or `v` lines or after an edge, and so are loops and repeated edges. The binary form
//! (`.clq.b`) is read too.

pub(super) mod binary;
mod count;
pub(super) mod text;

use std::fmt::Write;

use crate::graph::Graph;

pub(crate) fn write(graph: &Graph) -> String {
    let mut text = format!("p edge {} {}\n", graph.vertices(), graph.edge_count());
    for (u, v) in graph.edges() {
        writeln!(text, "e {} {}", u + 1, v + 1).expect("a string takes any text");
    }
    text
}
