//! A graph as JSON, by which results know it and in which it reaches other processes.

use std::borrow::Cow;
use std::sync::Arc;

use searchbench_kit::BadInstance;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::graph::{Graph, Storage};
use super::matrix::Matrix;
use super::names::Names;
use super::sparse::Sparse;

/// It has either `edges` or `lower`.
#[derive(Serialize, Deserialize)]
struct Stored<'a, Rows> {
    n: usize,
    /// See [`to_hexadecimal`].
    #[serde(skip_serializing_if = "Option::is_none")]
    edges: Option<String>,
    /// For each vertex, its neighbours with lower numbers.
    #[serde(skip_serializing_if = "Option::is_none")]
    lower: Option<Rows>,
    /// Whether the graph has just the edges that `lower` lacks.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    complement: bool,
    #[serde(default, skip_serializing_if = "Names::are_usual")]
    names: Cow<'a, Names>,
}

/// Writes the rows of `lower` without a copy of them.
struct LowerRows<'a>(&'a Sparse);

impl Serialize for LowerRows<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq((0..self.0.vertices()).map(|vertex| self.0.lower(vertex)))
    }
}

impl Serialize for Graph {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (edges, lower) = match self.storage() {
            Storage::Matrix(matrix) => (Some(to_hexadecimal(matrix)), None),
            Storage::Sparse(sparse) | Storage::Complement(sparse) => {
                (None, Some(LowerRows(sparse)))
            }
        };
        let stored = Stored {
            n: self.vertices(),
            edges,
            lower,
            complement: matches!(self.storage(), Storage::Complement(_)),
            names: Cow::Borrowed(&self.names),
        };
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Graph {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = Stored::<Vec<Vec<usize>>>::deserialize(deserializer)?;
        let graph = match (stored.edges, stored.lower) {
            _ if !stored.names.cover(stored.n) => Err(BadInstance::new("names are missing")),
            (Some(digits), None) => from_hexadecimal(stored.n, &digits).map(Self::from),
            (None, Some(rows)) => {
                let edges = |(u, row): (usize, Vec<usize>)| row.into_iter().map(move |v| (u, v));
                Self::from_edges(stored.n, rows.into_iter().enumerate().flat_map(edges))
            }
            _ => return Err(de::Error::missing_field("edges")),
        };
        let mut graph = graph.map_err(de::Error::custom)?;
        graph.names = Arc::new(stored.names.into_owned());
        Ok(if stored.complement {
            graph.complement()
        } else {
            graph
        })
    }
}

/// A bit for each of the [pairs](super::matrix::pairs), four to a hexadecimal digit, the lowest first.
fn to_hexadecimal(matrix: &Matrix) -> String {
    let n = matrix.vertices();
    let mut digits = vec![0_u8; (n * n.saturating_sub(1) / 2).div_ceil(4)];
    for pair in matrix.edges().map(|(u, v)| u * (u - 1) / 2 + v) {
        digits[pair / 4] |= 1 << (pair % 4);
    }
    let spell = |&digit: &u8| char::from(b"0123456789abcdef"[usize::from(digit)]);
    digits.iter().map(spell).collect()
}

fn from_hexadecimal(vertices: usize, digits: &str) -> Result<Matrix, BadInstance> {
    let digits = digits.chars().map(|digit| digit.to_digit(16));
    let mut bits = digits.flat_map(|digit| [1, 2, 4, 8].map(|bit| Some(digit? & bit != 0)));
    let mut is_whole = true;
    let matrix = Matrix::from_fn(vertices, |_, _| {
        let bit = bits.next().flatten();
        is_whole &= bit.is_some();
        bit == Some(true)
    })?;
    match is_whole {
        true => Ok(matrix),
        false => Err(BadInstance::new("the graph's stored edges are damaged")),
    }
}
