//! Random graphs. The same settings give the same graph in every version and on every machine, so
//! nothing here calls the platform's own powers or logarithms.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};
use searchbench_kit::BadInstance;

use super::edge_list::{Edges, check_size, zeroed};
use super::graph::Graph;
use super::matrix::Matrix;
use super::names::Names;

/// The most edges in a generated network, which then takes some 5 GB to make.
const MOST_EDGES: f64 = 400e6;

struct Dice(ChaCha8Rng);

impl Dice {
    fn new(seed: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        Self(ChaCha8Rng::from_seed(key))
    }

    fn uniform(&mut self) -> f64 {
        f64::from(self.0.next_u32()) / (1_u64 << 32) as f64
    }

    fn below(&mut self, end: usize) -> usize {
        ((u128::from(self.0.next_u64()) * end as u128) >> 64) as usize
    }

    /// Moves a random choice of `count` items to the front, in a random order.
    fn choose<'a, T>(&mut self, items: &'a mut [T], count: usize) -> &'a [T] {
        (0..count).for_each(|place| items.swap(place, place + self.below(items.len() - place)));
        &items[..count]
    }

    fn permutation(&mut self, length: usize) -> Vec<usize> {
        let mut numbers = Vec::from_iter(0..length);
        self.choose(&mut numbers, length);
        numbers
    }
}

/// Each edge is there with some probability.
#[derive(Clone, Copy, Debug)]
pub(super) struct Uniform {
    pub n: usize,
    /// The mean probability of an edge.
    pub density: f64,
    /// Each vertex draws a density of its own, up to this far from the mean, and an edge has the
    /// mean of its two ends'. This is how the `p_hat` graphs were made.
    pub spread: f64,
    /// So many vertices, chosen at random, are made a clique.
    pub planted: usize,
}

impl Uniform {
    pub(super) fn graph(self, seed: u64) -> Result<Graph, BadInstance> {
        let (mut graph, mut dice) = (Matrix::edgeless(self.n)?, Dice::new(seed));
        let (mut densities, mut planted) = (Vec::new(), Vec::new());
        for u in 0..self.n {
            densities.push(self.density + self.spread * (2.0 * dice.uniform() - 1.0));
            for v in 0..u {
                if dice.uniform() < (densities[u] + densities[v]) / 2.0 {
                    graph.join(u, v);
                }
            }
            // Knuth's selection sampling picks exactly as many as are wanted.
            if dice.uniform() * ((self.n - u) as f64) < (self.planted - planted.len()) as f64 {
                planted.iter().for_each(|&v| graph.join(u, v));
                planted.push(u);
            }
        }
        Ok(graph.into())
    }
}

/// A constraint problem of Xu and Li's Model RB at its threshold, with the settings of BHOSLIB.
///
/// A vertex is a value of a variable, and an edge says that two values can go together. Each
/// constraint forbids a quarter of the pairs of values of two variables.
#[derive(Clone, Copy, Debug)]
pub(super) struct ModelRb {
    pub variables: usize,
    /// Whether one solution is spared, which is then a clique with a vertex of every variable.
    pub forced: bool,
}

impl ModelRb {
    pub(super) fn graph(self, seed: u64) -> Result<Graph, BadInstance> {
        let Self { variables, forced } = self;
        let values = power(variables as f64, 0.8).round() as usize;
        let mut conflicts = Matrix::edgeless(variables.saturating_mul(values))?;
        let mut dice = Dice::new(seed);
        let numbers = dice.permutation(variables * values);
        let domains = Vec::from_iter(numbers.chunks(values));
        for domain in &domains {
            (domain.iter()).for_each(|&u| domain.iter().for_each(|&v| conflicts.join(u, v)));
        }
        // At the threshold, one solution is expected. The spared one has each variable's first value.
        let mut expected: f64 = (0..variables).map(|_| values as f64).product();
        let mut pairs = Vec::from_iter(usize::from(forced)..values * values);
        let mut scopes = Vec::from_iter(0..variables);
        while expected > 1.0 {
            expected *= 0.75;
            let scope = dice.choose(&mut scopes, 2);
            let (first, second) = (domains[scope[0]], domains[scope[1]]);
            for pair in dice.choose(&mut pairs, (values * values + 2) / 4) {
                conflicts.join(first[pair / values], second[pair % values]);
            }
        }
        Ok(conflicts.complement().into())
    }
}

/// A network whose degrees follow a power law. Each vertex gets its share of the edges' ends, and
/// those are paired at random. Loops and repeats are dropped, so the hubs lose some of theirs.
#[derive(Clone, Copy, Debug)]
pub(super) struct PowerLaw {
    pub n: usize,
    /// The mean number of ends.
    pub degree: f64,
    /// The share of vertices with degree d falls as d to the minus this, which is at least 2.
    pub exponent: f64,
}

impl PowerLaw {
    pub(super) fn graph(self, seed: u64) -> Result<Graph, String> {
        let n = check_size(self.n as u64)?;
        let edges = (n as f64 * self.degree / 2.0).round();
        if edges > MOST_EDGES {
            return Err(format!(
                "the network would have {edges} edges, and the limit is {MOST_EDGES}"
            ));
        }
        let mut sum = 0.0;
        let sums = Vec::from_iter((1..=n).map(|rank| {
            sum += 1.0 / power(rank as f64, 1.0 / (self.exponent - 1.0));
            sum
        }));
        let (mut dice, mut edges) = (Dice::new(seed), zeroed::<[u32; 2]>(edges as usize)?);
        let (ends, mut start) = (edges.as_flattened_mut(), 0);
        for (vertex, so_far) in dice.permutation(n).into_iter().zip(sums) {
            let end = (so_far / sum * ends.len() as f64) as usize;
            ends[std::mem::replace(&mut start, end)..end].fill(vertex as u32);
        }
        dice.choose(ends, start);
        Graph::from_list(n, Edges(edges), Names::default())
    }
}

/// `base` to the first 24 binary digits of an `exponent` from 0 to 1. Square roots and products are
/// rounded alike everywhere.
fn power(mut base: f64, mut exponent: f64) -> f64 {
    let mut product = 1.0;
    for _ in 0..24 {
        if exponent >= 1.0 {
            (product, exponent) = (product * base, exponent - 1.0);
        }
        (base, exponent) = (base.sqrt(), 2.0 * exponent);
    }
    product
}
