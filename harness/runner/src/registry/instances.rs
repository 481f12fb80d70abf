//! Reads a problem's instances, and gets them back from what [travels](crate::protocol::instance).

use std::any::Any;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use searchbench_kit::{Case, Problem, Refusal, Spec};
use serde::Deserialize;
use serde_json::Value;

use crate::files::Folder;
use crate::protocol::dialogue::{Instance, Reading};
use crate::protocol::instance::{self, LARGE_BYTES, SMALL_BYTES, Source};

type Kept = Vec<(Source, Arc<dyn Any + Send + Sync>)>;

/// The latest entry's instances that do not travel, so that `solve` reads its file only once.
fn latest() -> MutexGuard<'static, Kept> {
    static LATEST: Mutex<Kept> = Mutex::new(Vec::new());
    LATEST.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Expands an `entry`, whose paths start from `folder`.
pub(super) fn read<P: Problem>(entry: &Spec, folder: &Path) -> Result<Reading, Refusal> {
    latest().clear();
    let files = Folder::new(folder.to_owned());
    let cases = P::read(entry, &files).map_err(refusal)?;
    // Reading a file of many instances again for each sample of each would take too long.
    let travels_up_to =
        match cases.len() == 1 && files.were_opened() && files.fingerprint().is_some() {
            true => SMALL_BYTES,
            false => LARGE_BYTES,
        };
    let mut instances = Vec::new();
    for (index, case) in cases.into_iter().enumerate() {
        let json = instance::fingerprint(&case.instance).map_err(refusal)?;
        if json.bytes() <= travels_up_to {
            instances.push(spelled_out::<P>(&case)?);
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
                true => instance::identity(&spelled_out::<P>(&case)?.value),
                false => instance::by_fingerprint(json),
            },
        };
        instances.push(erase::<P>(&case, source.clone().into_payload()));
        latest().push((source, Arc::new(case.instance)));
    }
    let remarks = files.into_remarks();
    Ok(Reading { instances, remarks })
}

pub(super) fn spelled_out<P: Problem>(case: &Case<P::Instance>) -> Result<Instance, Refusal> {
    let json = serde_json::to_value(&case.instance).map_err(refusal)?;
    Ok(erase::<P>(case, json))
}

fn erase<P: Problem>(case: &Case<P::Instance>, value: Value) -> Instance {
    Instance {
        label: case.label.clone(),
        size: P::size(&case.instance),
        known: case.known_value(),
        value,
        ..Instance::default()
    }
}

/// The instance that `payload` spells out, or whose source it names.
pub(super) fn restore<P: Problem>(payload: &Value) -> Result<Arc<P::Instance>, Refusal> {
    let Some(source) = Source::of(payload) else {
        let foreign = |error| refusal(format!("not an instance of {}: {error}", P::NAME));
        return P::Instance::deserialize(payload)
            .map(Arc::new)
            .map_err(foreign);
    };
    let kept = latest()
        .iter()
        .find(|(known, _)| *known == source)
        .map(|(_, it)| Arc::clone(it));
    if let Some(instance) = kept.and_then(|it| it.downcast().ok()) {
        return Ok(instance);
    }
    if source.files.is_none() {
        return Err(refusal(
            "the instance is large and came from a pipe, so it cannot be read again; save it as a file",
        ));
    }
    let files = Folder::new(PathBuf::from(source.folder));
    let case = P::read(&source.entry, &files)
        .map_err(refusal)?
        .into_iter()
        .nth(source.index);
    let case = case.filter(|_| files.fingerprint() == source.files);
    let changed = || refusal("the instance's file has changed since the run began; start again");
    case.map(|case| Arc::new(case.instance)).ok_or_else(changed)
}

pub(super) fn refusal(cause: impl ToString) -> Refusal {
    Refusal::new(cause.to_string())
}
