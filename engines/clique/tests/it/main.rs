//! Maximum clique, through the public interface.

mod cluster;
mod complement;
mod engines;
mod formats;
mod generated;
mod reading;
mod seeded;

use std::cell::RefCell;
use std::io::{self, BufRead, Cursor};

use searchbench_clique::{Clique, Graph, Members};
use searchbench_kit::{Case, Context, Files, NoFiles, Outcome, Problem};
use serde_json::{Value, json};

fn case(entry: Value) -> Case<Graph> {
    Clique::read(&entry.into(), &NoFiles).unwrap().remove(0)
}

fn random(n: usize, density: f64, seed: u64) -> Graph {
    case(json!({ "n": n, "density": density, "seed": seed })).instance
}

/// Solves, and checks the witness.
fn solve(engine: &str, graph: &Graph, context: &Context) -> Outcome<Members> {
    let selected = Clique::ladder().select(engine).unwrap();
    let outcome = selected.prepare(graph, context).unwrap().solve(context);
    let outcome = outcome.unwrap();
    let verdict = Clique::check(graph, outcome.answer, &outcome.witness);
    assert_eq!(verdict, Ok(()), "{engine} on {graph:?}");
    outcome
}

/// The graph beside a decoy: a complete bipartite graph, whose vertices have the most neighbours and
/// whose cliques are mere edges. Vertices without edges make it too large for a matrix.
fn in_a_network(graph: &Graph) -> Graph {
    let (n, place) = (graph.vertices(), |vertex: usize| vertex * 1009 % 5003);
    let decoy = (0..260 * 260).map(|pair| (n + pair / 260, n + 260 + pair % 260));
    let edges = graph.edges().chain(decoy);
    Graph::from_edges(5003, edges.map(|(u, v)| (place(u), place(v)))).unwrap()
}

/// Serves the same bytes under any name, and keeps the remarks.
struct OneFile(Vec<u8>, RefCell<Vec<String>>);

impl Files for OneFile {
    fn open(&self, _: &str) -> io::Result<Box<dyn BufRead>> {
        Ok(Box::new(Cursor::new(self.0.clone())))
    }

    fn note(&self, remark: &str) {
        self.1.borrow_mut().push(remark.to_owned());
    }
}

/// The graph of a file, with the remarks on it.
fn read(bytes: impl AsRef<[u8]>) -> Result<(Graph, Vec<String>), String> {
    read_as(json!({ "file": "g.clq" }), bytes)
}

fn read_as(entry: Value, bytes: impl AsRef<[u8]>) -> Result<(Graph, Vec<String>), String> {
    let file = OneFile(bytes.as_ref().to_vec(), RefCell::default());
    let cases = Clique::read(&entry.into(), &file);
    let case = cases.map_err(|error| error.to_string())?.remove(0);
    Ok((case.instance, file.1.take()))
}
