//! How an instance is known, and how it travels.
//!
//! Results know a small instance by its JSON, and a larger one by a fingerprint of that. An instance
//! that a file holds does not travel: the process that needs it gets a [`Source`], and reads it again.

use std::ffi::OsString;
use std::io::{BufWriter, Write};

use searchbench_kit::Spec;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::dialogue::Instance;
use crate::Fingerprint;

/// An instance with more JSON than this is known by its fingerprint.
pub(crate) const SMALL_BYTES: usize = 1024;
/// An instance with more JSON than this is never held as JSON.
pub(crate) const LARGE_BYTES: usize = 4 << 20;

const FINGERPRINT_KEY: &str = "searchbench-fingerprint";
const SOURCE_KEY: &str = "searchbench-source";

/// Where an instance came from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Source {
    pub entry: Spec,
    /// Where the entry's paths start from.
    pub folder: OsString,
    /// The fingerprint of all that was read, or `None` if that cannot be read again.
    pub files: Option<String>,
    /// Which of the entry's instances it is.
    pub index: usize,
    /// What results know it by.
    pub identity: Value,
}

impl Source {
    /// The source, if that is what travels in place of an instance.
    pub(crate) fn of(payload: &Value) -> Option<Self> {
        Self::deserialize(payload.get(SOURCE_KEY)?).ok()
    }

    pub(crate) fn into_payload(self) -> Value {
        json!({ SOURCE_KEY: self })
    }
}

fn fingerprint(instance: &Value) -> serde_json::Result<Fingerprint> {
    let mut fingerprint = Fingerprint::default();
    let mut writer = BufWriter::new(&mut fingerprint);
    serde_json::to_writer(&mut writer, instance)?;
    writer.flush().map_err(serde_json::Error::io)?;
    drop(writer);
    Ok(fingerprint)
}

pub(crate) fn by_fingerprint(fingerprint: Fingerprint) -> Value {
    json!({ FINGERPRINT_KEY: fingerprint.finish() })
}

/// What results know the instance with this JSON by. Applying it again changes nothing.
pub(crate) fn identity(json: &Value) -> Value {
    let written = fingerprint(json).expect("a value is JSON");
    match written.bytes() {
        bytes if bytes <= SMALL_BYTES => json.clone(),
        bytes if bytes <= LARGE_BYTES => by_fingerprint(sorted_fingerprint(json)),
        _ => by_fingerprint(written),
    }
}

/// An instance that holds a hash map has its keys in another order in every process.
fn sorted_fingerprint(json: &Value) -> Fingerprint {
    let mut sorted = json.clone();
    sorted.sort_all_objects();
    fingerprint(&sorted).expect("a value is JSON")
}

impl Instance {
    /// An instance as a runner sent it, with only what results keep in its `value`.
    pub fn received(mut self) -> Self {
        let identity =
            Source::of(&self.value).map_or_else(|| identity(&self.value), |it| it.identity);
        if identity != self.value {
            self.payload = Some(std::mem::replace(&mut self.value, identity).into());
        }
        self
    }

    /// What a runner needs to have the instance.
    pub fn payload(&self) -> &Value {
        self.payload.as_deref().unwrap_or(&self.value)
    }

    /// Whether a runner reads it from its source.
    pub fn is_read_again(&self) -> bool {
        self.payload().get(SOURCE_KEY).is_some()
    }

    /// Whether the two are the same, even if older results spell one of them out.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.value == other.value || identity(&self.value) == identity(&other.value)
    }

    /// A fingerprint of its JSON.
    pub fn fingerprint(&self) -> String {
        let known = self.value[FINGERPRINT_KEY].as_str();
        known.map_or_else(|| sorted_fingerprint(&self.value).finish(), str::to_owned)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_instance_that_older_results_spell_out_is_still_the_same() {
        let spelled = |value| Instance {
            value,
            ..Instance::default()
        };
        let edges = "7".repeat(2 * SMALL_BYTES);
        let old = spelled(json!({ "n": 128, "edges": edges }));
        let new = spelled(json!({ "edges": edges, "n": 128 })).received();
        assert!(new.value.to_string().len() < 100 && *new.payload() == old.value);
        assert!(new.is_same_as(&old) && new.fingerprint() == old.fingerprint());
        assert!(!new.is_same_as(&spelled(json!({ "n": 127, "edges": edges }))));
    }
}
