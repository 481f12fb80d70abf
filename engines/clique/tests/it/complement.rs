//! The independent sets of graphs that are too large for a matrix.

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use searchbench_clique::{Clique, Graph, Members};
use searchbench_kit::{Answer, Context, Problem};
use serde_json::json;

use super::{case, random, read_as, solve};

fn complement(n: usize, edges: impl IntoIterator<Item = (usize, usize)>) -> Graph {
    let lines = edges
        .into_iter()
        .map(|(u, v)| format!("e {} {}\n", u + 1, v + 1));
    let text = format!("p edge {n} 0\n{}", String::from_iter(lines));
    let entry = json!({ "file": "g.clq", "complement": true });
    read_as(entry, text).unwrap().0
}

#[test]
fn many_small_graphs_side_by_side_give_the_sum_of_their_answers() {
    let (dice, alone) = (&mut ChaCha8Rng::seed_from_u64(1), Context::new(1).unwrap());
    let (mut n, mut edges, mut sum) = (0, Vec::new(), 0);
    for seed in 0..600 {
        let size = dice.random_range(8..40);
        let small = random(size, dice.random_range(0.5..7.0) / size as f64, seed);
        let opposite = Graph::from_fn(size, |u, v| !small.are_adjacent(u, v)).unwrap();
        sum += solve("serial", &opposite, &alone).answer;
        edges.extend(small.edges().map(|(u, v)| (n + u, n + v)));
        n += size;
    }
    let mut places = Vec::from_iter(0..n);
    places.shuffle(dice);
    let graph = complement(n, edges.iter().map(|&(u, v)| (places[u], places[v])));
    for (engine, threads) in [("filtering", 1), ("reduction:cold=on", 2)] {
        let found = solve(engine, &graph, &Context::new(threads).unwrap());
        assert_eq!(found.answer, sum, "{engine}");
        assert!(found.nodes > 0, "{engine}");
    }
    assert_eq!(
        serde_json::from_value::<Graph>(json!(graph)).unwrap(),
        graph
    );
}

#[test]
fn a_long_cycle_and_a_network_need_no_search() {
    let context = Context::new(1).unwrap();
    for n in [50_000, 50_001] {
        let cycle = complement(n, (0..n).map(|v| (v, (v + 1) % n)));
        let found = solve("filtering", &cycle, &context);
        assert_eq!((found.answer, found.nodes), (n as Answer / 2, 0));
    }
    let network = json!({ "n": 20_000, "degree": 6, "exponent": 2.2, "complement": true });
    assert_eq!(
        solve("filtering", &case(network).instance, &context).nodes,
        0
    );
}

#[test]
fn a_large_complement_has_just_the_other_edges() {
    let graph = complement(5000, [(0, 1), (2, 4999)]);
    assert_eq!(
        Vec::from_iter(graph.edges().take(3)),
        [(2, 0), (2, 1), (3, 0)]
    );
    assert_eq!([2, 3].map(|vertex| graph.degree(vertex)), [4998, 4999]);
    let pairs = [(0, 1), (1, 1), (1, 5000), (1, 2)];
    assert_eq!(
        pairs.map(|(u, v)| graph.are_adjacent(u, v)),
        [false, false, false, true]
    );
    let verdict = Clique::check(&graph, 3, &Members::new([0, 2, 4999]));
    assert_eq!(
        verdict.unwrap_err(),
        "no edge joins the vertices 3 and 5000"
    );
}

#[test]
fn what_the_rules_cannot_shrink_is_refused() {
    let torus = (0..4900).flat_map(|v| [(v, (v + 1) % 4900), (v, (v + 70) % 4900)]);
    let (graph, context) = (complement(4900, torus), Context::new(1).unwrap());
    let prepare = |engine| {
        Clique::ladder()
            .select(engine)
            .unwrap()
            .prepare(&graph, &context)
    };
    let refusal = prepare("early-exit").err().unwrap().to_string();
    assert!(refusal.contains("needs the whole matrix"), "{refusal}");
    let mut job = prepare("filtering").unwrap();
    assert!(job.solve(&context).is_err());
    let refusal = job.take_stopped().unwrap().cause.to_string();
    assert!(
        refusal.contains("a connected part of 4900 vertices"),
        "{refusal}"
    );
}

#[test]
fn a_huge_complement_is_not_written_out_for_another_program() {
    let suits = |n| Clique::suits_outside_programs(&complement(n, [(0, 1)]));
    assert!(suits(10_000).is_ok());
    let refusal = suits(10_001).unwrap_err().to_string();
    assert!(refusal.contains("over 10000 vertices"), "{refusal}");
}
