//! What a problem is, and how suites spell its instances.

use std::fmt::{self, Debug};
use std::io::{self, BufRead};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Answer, Outcome, Refusal, Value};

/// Solves an instance for [`Problem::cross_check`], or gives `None` if that would take too long.
pub type Referee<'a, P> =
    dyn Fn(&<P as Problem>::Instance) -> Option<Outcome<<P as Problem>::Witness>> + 'a;

/// A family of instances, each with one answer: a whole number, or a real one.
pub trait Problem: Send + Sync + 'static {
    /// The name that suites use.
    const NAME: &'static str;
    /// What is asked, in a line.
    const ABOUT: &'static str;
    /// What engines count as nodes, as a plural noun phrase.
    const NODE: &'static str;
    /// What [`size`](Self::size) measures, as an axis title.
    const SIZE: &'static str = "size";
    /// Set if the answer is an optimum, which not even an inexact engine can beat. A problem that
    /// has an optimising or a deepening tree need not set it.
    const GOAL: Option<Goal> = None;
    /// Real answers agree if they differ by at most this share of the larger.
    const TOLERANCE: f64 = 1e-9;

    /// All that determines the answer. Results know it by its JSON, or by a fingerprint of that.
    type Instance: Clone + Debug + Serialize + DeserializeOwned + Send + Sync + 'static;
    /// Evidence for an answer, or `()`. A struct's fields join the JSON line.
    type Witness: Debug + Serialize + Send + 'static;

    /// Expands one entry of a suite's `instances` into cases. A process that needs a large instance
    /// calls this again, so the same entry and files must give the same cases.
    ///
    /// # Errors
    /// Names what is wrong with the entry, or with a file that it refers to.
    fn read(spec: &Spec, files: &dyn Files) -> Result<Vec<Case<Self::Instance>>, BadInstance>;

    /// Where the instance lies on a chart's horizontal axis.
    fn size(_instance: &Self::Instance) -> Option<u64> {
        None
    }

    /// Checks a witness against its instance and answer.
    ///
    /// # Errors
    /// Says why the witness does not hold.
    fn check(
        _instance: &Self::Instance,
        _answer: Answer,
        _witness: &Self::Witness,
    ) -> Result<(), String> {
        Ok(())
    }

    /// As [`check`](Self::check), for a real answer. Compare with [`Value::agrees_with`], since a
    /// sum depends on the order of its terms. By default `check` gets the answer, rounded.
    ///
    /// # Errors
    /// Says why the witness does not hold.
    fn check_real(
        instance: &Self::Instance,
        answer: f64,
        witness: &Self::Witness,
    ) -> Result<(), String> {
        Self::check(instance, answer.round() as Answer, witness)
    }

    /// Checks what only another search can tell, such as that a move reaches its value. It is called
    /// after [`check`](Self::check) has passed, and outside the timing.
    ///
    /// # Errors
    /// Says why the witness does not hold. A `referee` that gives up is no error.
    fn cross_check(
        _instance: &Self::Instance,
        _answer: Answer,
        _witness: &Self::Witness,
        _referee: &Referee<'_, Self>,
    ) -> Result<(), String> {
        Ok(())
    }

    /// The witness as users see it. An instance that was renumbered or turned on reading can put
    /// its witness back into the terms of its file here.
    ///
    /// # Errors
    /// The witness cannot be written as JSON.
    fn present(
        _instance: &Self::Instance,
        witness: &Self::Witness,
    ) -> serde_json::Result<serde_json::Value> {
        serde_json::to_value(witness)
    }

    /// The engine that does the searches of [`cross_check`](Self::cross_check). Without one, or if it
    /// is missing or refuses, the engine under test does them.
    fn referee(_instance: &Self::Instance) -> Option<&'static str> {
        None
    }

    /// Small cases that engines tend to get wrong, the smallest first.
    fn awkward_cases() -> Vec<Case<Self::Instance>> {
        Vec::new()
    }

    /// The engine to use when none is named; `None` stands for the top exact rung.
    fn default_engine(_instance: &Self::Instance) -> Option<&'static str> {
        None
    }

    /// Whether an outside program can be given the instance. It is asked before the placeholders.
    ///
    /// # Errors
    /// It cannot, as when its file would be too large.
    fn suits_outside_programs(_instance: &Self::Instance) -> Result<(), Refusal> {
        Ok(())
    }

    /// Values for the `{name}` placeholders in an outside program's command. The value named
    /// `file` is written to a file, whose path takes its place.
    fn placeholders(_instance: &Self::Instance) -> Vec<(&'static str, String)> {
        Vec::new()
    }
}

/// Whether a problem asks for the least value or the greatest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Goal {
    /// The least, such as the length of a tour.
    #[serde(alias = "minimize")]
    Minimise,
    /// The greatest, such as the size of a clique.
    #[serde(alias = "maximize")]
    Maximise,
}

impl Goal {
    /// Whether `answer` is strictly better than `other`. Both are [`Value`]s, or plain numbers.
    pub fn prefers<V: PartialOrd>(self, answer: V, other: V) -> bool {
        match self {
            Self::Minimise => answer < other,
            Self::Maximise => answer > other,
        }
    }
}

/// An instance with its label and its known answer, neither of which an engine gets to see.
///
/// A suite runs each of these on every engine and thread count, and so makes its benchmark cases.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Case<I> {
    /// A short name for tables and charts.
    pub label: String,
    /// What engines are given.
    pub instance: I,
    /// The published or stored answer.
    pub known: Option<Answer>,
    known_real: Option<Value>,
}

impl<I> Case<I> {
    /// A case whose answer is not known beforehand.
    pub fn new(label: impl Into<String>, instance: I) -> Self {
        Self {
            label: label.into(),
            instance,
            known: None,
            known_real: None,
        }
    }

    /// Sets the known answer.
    pub fn known(mut self, answer: impl Into<Option<Answer>>) -> Self {
        self.known = answer.into();
        self
    }

    /// Sets a known answer that is a real number.
    pub fn known_real(mut self, answer: impl Into<Option<f64>>) -> Self {
        self.known_real = answer.into().map(Value::Real);
        self
    }

    /// The known answer, whole or real.
    pub fn known_value(&self) -> Option<Value> {
        self.known_real.or(self.known.map(Value::Whole))
    }
}

/// One entry of a suite's `instances`: an integer, a string or a table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Spec(serde_json::Value);

impl Spec {
    /// The entry, if it is a plain integer.
    pub fn as_integer(&self) -> Option<i64> {
        self.0.as_i64()
    }

    /// The entry as JSON, for a problem that reads entries of several shapes.
    pub fn json(&self) -> &serde_json::Value {
        &self.0
    }

    /// Reads the entry as any type that serde can build.
    ///
    /// # Errors
    /// Names the key or value that does not fit.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, BadInstance> {
        T::deserialize(&self.0).map_err(BadInstance::new)
    }
}

impl From<serde_json::Value> for Spec {
    fn from(value: serde_json::Value) -> Self {
        Self(value)
    }
}

/// Opens the files that a [`Spec`] names, on behalf of a problem.
pub trait Files {
    /// Opens `path`, as the suite spells it.
    ///
    /// # Errors
    /// Whatever the system reports.
    fn open(&self, path: &str) -> io::Result<Box<dyn BufRead>>;

    /// Takes a remark for the user, such as which records of a file were left out.
    fn note(&self, _remark: &str) {}
}

/// [`Files`] for entries that name none.
#[derive(Clone, Copy, Debug)]
pub struct NoFiles;

impl Files for NoFiles {
    fn open(&self, _path: &str) -> io::Result<Box<dyn BufRead>> {
        Err(io::ErrorKind::NotFound.into())
    }
}

/// Why an instance cannot be read: one line that names the cause and what would work.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BadInstance(String);

impl BadInstance {
    /// An error with the given cause.
    pub fn new(cause: impl fmt::Display) -> Self {
        Self(cause.to_string())
    }
}

impl fmt::Display for BadInstance {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for BadInstance {}
