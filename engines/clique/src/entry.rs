//! One entry of a suite's `instances`: a file, a random graph, or a name.

use std::io::ErrorKind;
use std::path::Path;

use searchbench_kit::{Answer, BadInstance, Case, Files, Spec};
use searchbench_tables::Fault;
use serde::Deserialize;
use serde_json::Value;

use super::families;
use super::formats::{self, Format};
use super::graph::Graph;
use super::random::{ModelRb, PowerLaw, Uniform};

const EXAMPLES: &str = "write { file = \"g.clq\" }, { n = 200, density = 0.9, seed = 1 }, \
    { n = 100000, degree = 20, exponent = 2.2 }, { variables = 35 } or \"hamming8-4\"";

/// One more would give a graph of Model RB more vertices than a matrix holds.
const MOST_VARIABLES: usize = 102;

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    file: Option<String>,
    format: Option<Format>,
    name: Option<String>,
    n: Option<usize>,
    density: Option<f64>,
    spread: Option<f64>,
    planted: Option<usize>,
    degree: Option<f64>,
    exponent: Option<f64>,
    variables: Option<usize>,
    forced: Option<bool>,
    seed: Option<u64>,
    #[serde(default)]
    complement: bool,
    label: Option<String>,
    answer: Option<u32>,
}

pub(super) fn read(spec: &Spec, files: &dyn Files) -> Result<Vec<Case<Graph>>, BadInstance> {
    let entry: Entry = match spec.json().clone() {
        Value::String(word) => return Ok(vec![name_or_file(&word, files)?]),
        Value::Object(_) => spec.parse()?,
        other => return Err(BadInstance::new(format!("{other} is no graph; {EXAMPLES}"))),
    };
    if entry.format.is_some() && entry.file.is_none() {
        return Err(BadInstance::new("`format` needs a `file`"));
    }
    let is_random = entry.models().contains(&true) || entry.n.is_some() || entry.seed.is_some();
    let mut case = match (&entry.file, &entry.name, is_random) {
        (Some(path), None, false) => file(path, entry.format, files)?,
        (None, Some(name), false) => families::named(name).unwrap_or_else(|| Err(unknown(name)))?,
        (None, None, true) => entry.random()?,
        _ => {
            let cause = format!("give one of a file, a name and a random graph; {EXAMPLES}");
            return Err(BadInstance::new(cause));
        }
    };
    if entry.complement {
        let complement = case.instance.complement();
        case = Case::new(format!("{}-complement", case.label), complement);
    }
    case.label = entry.label.unwrap_or(case.label);
    case.known = entry.answer.map(Answer::from).or(case.known);
    Ok(vec![case])
}

impl Entry {
    /// Whether there are keys of a uniform graph, of a network, and of Model RB.
    fn models(&self) -> [bool; 3] {
        [
            self.density.or(self.spread).is_some() || self.planted.is_some(),
            self.degree.or(self.exponent).is_some(),
            self.variables.is_some() || self.forced.is_some(),
        ]
    }

    fn random(&self) -> Result<Case<Graph>, BadInstance> {
        let seed = self.seed.unwrap_or(1);
        let mut case = match self.models() {
            [_, false, false] => self.uniform(seed),
            [false, true, false] => self.power_law(seed).map_err(BadInstance::new),
            [false, false, true] if self.n.is_none() => self.model_rb(seed),
            _ => Err(BadInstance::new(format!(
                "these keys belong to different kinds of random graph; {EXAMPLES}"
            ))),
        }?;
        case.label += &format!("-seed{seed}");
        Ok(case)
    }

    fn power_law(&self, seed: u64) -> Result<Case<Graph>, String> {
        let (Some(n), Some(degree), Some(exponent)) = (self.n, self.degree, self.exponent) else {
            return Err(format!(
                "a network needs `n`, `degree` and `exponent`; {EXAMPLES}"
            ));
        };
        if !(0.0..=n as f64).contains(&degree) {
            return Err(format!("`degree = {degree}` is not from 0 to `n`"));
        }
        if !(2.0..).contains(&exponent) {
            return Err(format!("`exponent = {exponent}` is not 2 or more"));
        }
        let network = PowerLaw {
            n,
            degree,
            exponent,
        };
        let label = format!("n{n}-degree{degree}-exponent{exponent}");
        Ok(Case::new(label, network.graph(seed)?))
    }

    fn model_rb(&self, seed: u64) -> Result<Case<Graph>, BadInstance> {
        let Some(variables @ 2..=MOST_VARIABLES) = self.variables else {
            let cause = format!("Model RB needs from 2 to {MOST_VARIABLES} `variables`");
            return Err(BadInstance::new(cause));
        };
        let forced = self.forced.unwrap_or(true);
        let label = format!("rb{variables}{}", if forced { "" } else { "-unforced" });
        let case = Case::new(label, ModelRb { variables, forced }.graph(seed)?);
        Ok(case.known(forced.then_some(variables as Answer)))
    }

    fn uniform(&self, seed: u64) -> Result<Case<Graph>, BadInstance> {
        let (Some(n), Some(density)) = (self.n, self.density) else {
            let cause = format!("a random graph needs `n` and `density`; {EXAMPLES}");
            return Err(BadInstance::new(cause));
        };
        let (spread, planted) = (self.spread.unwrap_or(0.0), self.planted.unwrap_or(0));
        let fault = if !(0.0..=1.0).contains(&density) {
            format!("`density = {density}` is not a probability from 0 to 1")
        } else if !(0.0..=density.min(1.0 - density) + f64::EPSILON).contains(&spread) {
            format!("`spread = {spread}` must keep the density of {density} between 0 and 1")
        } else if planted > n {
            format!("`planted = {planted}` is more than the graph's {n} vertices")
        } else {
            let mut label = format!("n{n}-d{density}");
            label.extend((spread > 0.0).then(|| format!("-spread{spread}")));
            label.extend((planted > 0).then(|| format!("-planted{planted}")));
            let uniform = Uniform {
                n,
                density,
                spread,
                planted,
            };
            return Ok(Case::new(label, uniform.graph(seed)?));
        };
        Err(BadInstance::new(fault))
    }
}

fn name_or_file(word: &str, files: &dyn Files) -> Result<Case<Graph>, BadInstance> {
    let is_missing = || {
        files
            .open(word)
            .is_err_and(|it| it.kind() == ErrorKind::NotFound)
    };
    match families::named(word) {
        Some(case) => case,
        None if !word.contains(['/', '\\', '.']) && is_missing() => Err(unknown(word)),
        None => file(word, None, files),
    }
}

fn unknown(name: &str) -> BadInstance {
    BadInstance::new(format!(
        "no graph is named `{}`; give a file, or a name like hamming8-4, johnson16-2-4, \
         keller4 or c-fat200-5",
        name.escape_debug()
    ))
}

fn file(path: &str, format: Option<Format>, files: &dyn Files) -> Result<Case<Graph>, BadInstance> {
    let name = Path::new(path)
        .file_name()
        .unwrap_or_default()
        .to_string_lossy();
    let (label, suggested) = formats::split_name(&name);
    let note = |remark: &str| files.note(&format!("{path}: {remark}"));
    let graph = (files.open(path).map_err(Fault::Io))
        .and_then(|file| formats::read(file, format, suggested, &note))
        .map_err(|fault| BadInstance::new(fault.in_file(path)))?;
    Ok(Case::new(label, graph))
}
