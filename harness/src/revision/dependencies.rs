//! Lends the dependencies that Cargo compiled for the work tree to the builds of other revisions.
//!
//! They cannot share one target folder: Cargo would give the repository's own crates the same names
//! in both, and could then take the old build for the new one. So the dependencies are copied. If
//! Cargo ever lays its files out differently, nothing is copied, and it compiles them again.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::io;
use std::path::{Path, PathBuf};

use super::cargo::Artifact;
use super::files::{copy, entries, modified};

/// The folders in which Cargo keeps a compiled crate, under names that end with the same hash.
const STORES: [&str; 3] = ["deps", "build", ".fingerprint"];

/// The compiled crates whose sources lie outside the repository.
#[derive(Default)]
pub(super) struct Dependencies {
    target: PathBuf,
    /// Their hashes, by the folder of their profile, such as `target/release`.
    hashes: BTreeMap<PathBuf, BTreeSet<String>>,
    /// Changes when any of them does. A path dependency can change without a commit.
    pub(super) state: String,
}

impl Dependencies {
    /// Those among the `artifacts` that a build of the repository at `root` left in `target`.
    pub(super) fn among(artifacts: &[Artifact], root: &Path, target: &Path) -> Self {
        let is_outside = |it: &&Artifact| {
            it.manifest_path
                .as_ref()
                .is_some_and(|it| !it.starts_with(root))
        };
        let outside: HashSet<&str> = artifacts
            .iter()
            .filter(is_outside)
            .map(|it| &*it.package_id)
            .collect();
        let (mut hashes, mut edits) = (BTreeMap::<_, BTreeSet<_>>::new(), BTreeSet::new());
        for artifact in artifacts
            .iter()
            .filter(|it| outside.contains(&*it.package_id))
        {
            for file in artifact.filenames.iter().chain(&artifact.out_dir) {
                if let Some((profile, hash)) = file.ancestors().find_map(stored_as) {
                    hashes.entry(profile).or_default().insert(hash);
                }
                if artifact.package_id.starts_with("path+") {
                    edits.insert(modified(file));
                }
            }
        }
        Self {
            target: target.to_owned(),
            state: format!("{hashes:?} {edits:?}"),
            hashes,
        }
    }

    pub(super) fn copy_to(&self, target: &Path) -> io::Result<()> {
        for (profile, hashes) in &self.hashes {
            for entry in STORES
                .iter()
                .flat_map(|store| entries(&profile.join(store)))
            {
                if stored_as(&entry).is_some_and(|(_, hash)| hashes.contains(&hash))
                    && let Ok(place) = entry.strip_prefix(&self.target)
                {
                    copy(&entry, &target.join(place))?;
                }
            }
        }
        Ok(())
    }
}

/// The profile's folder and the hash, for a path such as `target/release/deps/librand-HASH.rlib`.
fn stored_as(path: &Path) -> Option<(PathBuf, String)> {
    let store = path
        .parent()
        .filter(|it| STORES.iter().any(|store| it.ends_with(store)))?;
    let (_, hash) = path.file_stem()?.to_str()?.rsplit_once('-')?;
    Some((store.parent()?.to_owned(), hash.to_owned()))
}
