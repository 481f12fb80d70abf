//! One entry of a suite's `instances`: its keys, checked.

use searchbench_kit::{BadInstance, Spec, unknown_word};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::{Eval, MAX_DEPTH};
use crate::Goal;

/// The keys that say which positions are meant, which every Othello problem has.
const SOURCE_KEYS: [&str; 10] = [
    "file", "position", "moves", "generate", "size", "empties", "seed", "first", "skip_bad",
    "label",
];

/// A table of known keys.
pub(super) struct Entry(Map<String, Value>);

impl Entry {
    /// Reads a table with the source's keys and the problem's `own`. An integer is short for a depth
    /// from the start, or, for a problem without depths, for one generated position with that many
    /// empty squares.
    pub(super) fn read(spec: &Spec, own: &[&str]) -> Result<Self, BadInstance> {
        let pair = |key: &str, value| (key.to_owned(), value);
        let table: Map<String, Value> = match spec.json().clone() {
            Value::Object(table) => table,
            depth @ Value::Number(_) if own.contains(&"depth") => {
                [pair("depth", depth)].into_iter().collect()
            }
            empties @ Value::Number(_) => [pair("generate", 1.into()), pair("empties", empties)]
                .into_iter()
                .collect(),
            other => {
                return Err(BadInstance::new(format!(
                    "{other} is not an instance; write an integer, or a table such as {{ file = \"mine.obf\" }}"
                )));
            }
        };
        let valid = [&SOURCE_KEYS, own].concat();
        match table.keys().find(|key| !valid.contains(&key.as_str())) {
            Some(key) => Err(BadInstance::new(unknown_word("key", key, &valid))),
            None => Ok(Self(table)),
        }
    }

    pub(super) fn has(&self, key: &str) -> bool {
        self.0.contains_key(key)
    }

    /// The value of `key`, which should be `expected`.
    pub(super) fn get<T: DeserializeOwned>(
        &self,
        key: &str,
        expected: &str,
    ) -> Result<Option<T>, BadInstance> {
        let read = |value| T::deserialize(value).map_err(|_| misfit(key, value, expected));
        self.0.get(key).map(read).transpose()
    }

    pub(super) fn text(&self, key: &str) -> Result<Option<String>, BadInstance> {
        self.get(key, "text in quotes")
    }

    /// The number, or the list of distinct numbers, at `key`; none if the key is absent.
    pub(super) fn numbers(&self, key: &str, most: u32) -> Result<Vec<u32>, BadInstance> {
        let values = match self.0.get(key) {
            None => &[],
            Some(Value::Array(values)) if !values.is_empty() => values.as_slice(),
            Some(value) => std::slice::from_ref(value),
        };
        let expected = format!("a whole number from 0 to {most}, or a list of them");
        let mut numbers = Vec::new();
        for value in values {
            let number = value.as_u64().filter(|&number| number <= most.into());
            let number = number.ok_or_else(|| misfit(key, value, &expected))? as u32;
            if numbers.contains(&number) {
                return Err(BadInstance::new(format!("`{key}` lists {number} twice")));
            }
            numbers.push(number);
        }
        Ok(numbers)
    }

    pub(super) fn depths(&self) -> Result<Vec<u32>, BadInstance> {
        if !self.has("depth") {
            return Err(BadInstance::new(
                "the instance has no depth; add `depth = 6`, or a list of depths",
            ));
        }
        self.numbers("depth", MAX_DEPTH)
    }

    pub(super) fn eval(&self) -> Result<Eval, BadInstance> {
        self.text("eval")?
            .map_or(Ok(Eval::default()), |name| name.parse())
    }

    pub(super) fn goal(&self) -> Result<Goal, BadInstance> {
        Ok(self
            .get("goal", "\"score\" or \"wld\"")?
            .unwrap_or_default())
    }
}

fn misfit(key: &str, value: &Value, expected: &str) -> BadInstance {
    BadInstance::new(format!("`{key} = {value}` does not fit; write {expected}"))
}
