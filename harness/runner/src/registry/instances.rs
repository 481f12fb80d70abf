//! Reads a problem's instances, and gets them back from what [travels](crate::protocol::instance).

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use searchbench_kit::{Refusal, Spec};
use serde_json::Value;

use super::erased::{AnyCase, AnyInstance, AnyLadder};
use crate::Fingerprint;
use crate::files::Folder;
use crate::protocol::dialogue::{Instance, Reading};
use crate::protocol::instance::{self, LARGE_BYTES, SMALL_BYTES, Source};

/// Instances, each with the name of its problem and its source.
type Kept = Vec<(&'static str, Source, AnyInstance)>;

/// The latest entry's instances that do not travel, so that `solve` reads its file only once.
fn latest() -> MutexGuard<'static, Kept> {
    static LATEST: Mutex<Kept> = Mutex::new(Vec::new());
    LATEST.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Expands an `entry`, whose paths start from `folder`.
pub(super) fn read(
    ladder: &dyn AnyLadder,
    entry: &Spec,
    folder: &Path,
) -> Result<Reading, Refusal> {
    latest().clear();
    let files = Folder::new(folder.to_owned());
    let cases = ladder.read(entry, &files).map_err(refusal)?;
    // Reading a file of many instances again for each sample of each would take too long.
    let travels_up_to =
        match cases.len() == 1 && files.were_opened() && files.fingerprint().is_some() {
            true => SMALL_BYTES,
            false => LARGE_BYTES,
        };
    let mut instances = Vec::new();
    for (index, case) in cases.into_iter().enumerate() {
        let mut json = Fingerprint::default();
        write_json(ladder, &case.instance, &mut json)?;
        if json.bytes() <= travels_up_to {
            instances.push(spelled_out(ladder, &case)?);
            continue;
        }
        let source = Source {
            entry: entry.clone(),
            folder: std::path::absolute(folder.join("."))
                .map_err(refusal)?
                .into(),
            files: files.fingerprint(),
            index,
            identity: match json.bytes() <= LARGE_BYTES {
                true => instance::identity(&spelled_out(ladder, &case)?.value),
                false => instance::by_fingerprint(json),
            },
        };
        instances.push(with_value(&case, source.clone().into_payload()));
        latest().push((ladder.facts().name, source, case.instance));
    }
    let remarks = files.into_remarks();
    Ok(Reading { instances, remarks })
}

pub(super) fn spelled_out(ladder: &dyn AnyLadder, case: &AnyCase) -> Result<Instance, Refusal> {
    let json = ladder.to_json(&case.instance).map_err(refusal)?;
    Ok(with_value(case, json))
}

pub(super) fn write_json(
    ladder: &dyn AnyLadder,
    instance: &AnyInstance,
    out: &mut dyn Write,
) -> Result<(), Refusal> {
    let mut out = BufWriter::new(out);
    ladder.write_json(instance, &mut out).map_err(refusal)?;
    out.flush().map_err(refusal)
}

fn with_value(case: &AnyCase, value: Value) -> Instance {
    Instance {
        label: case.label.clone(),
        size: case.size,
        known: case.known,
        value,
        ..Instance::default()
    }
}

/// The instance that `payload` spells out, or whose source it names.
pub(super) fn restore(ladder: &dyn AnyLadder, payload: &Value) -> Result<AnyInstance, Refusal> {
    let name = ladder.facts().name;
    let Some(source) = Source::of(payload) else {
        let foreign = |error| refusal(format!("not an instance of {name}: {error}"));
        return ladder.parse(payload).map_err(foreign);
    };
    if let Some((.., instance)) = latest().iter().find(|it| it.0 == name && it.1 == source) {
        return Ok(Arc::clone(instance));
    }
    if source.files.is_none() {
        return Err(refusal(
            "the instance is large and came from a pipe, so it cannot be read again; save it as a file",
        ));
    }
    let files = Folder::new(PathBuf::from(source.folder));
    let case = ladder
        .read(&source.entry, &files)
        .map_err(refusal)?
        .into_iter()
        .nth(source.index);
    let case = case.filter(|_| files.fingerprint() == source.files);
    let changed = || refusal("the instance's file has changed since the run began; start again");
    case.map(|case| case.instance).ok_or_else(changed)
}

pub(super) fn refusal(cause: impl ToString) -> Refusal {
    Refusal::new(cause.to_string())
}
