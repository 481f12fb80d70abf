//! Where built revisions are kept: a folder for each repository, in `~/.cache/searchbench`.
//!
//! Below the repository, a copy would be taken for a part of its Cargo workspace.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::files::{entries, modified};
use crate::record::Fingerprint;

/// A part of every key. Raise it when the same order would give another folder's worth of files.
const VERSION: &str = "1";
/// How many builds a repository keeps. The one that was used longest ago goes first.
const KEPT_BUILDS: usize = 8;
/// Holds the path of the repository that a cache belongs to.
const OWNER_FILE: &str = "repository";
const BUILDS: &str = "builds";
/// Is written last, and lists what the build made.
const RECEIPT_FILE: &str = "built.json";

/// One repository's cache, which no other check can change while this value lives.
pub(super) struct Cache {
    folder: PathBuf,
    _lock: File,
}

impl Cache {
    pub(super) fn of(root: &Path) -> Result<Self> {
        let set = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from);
        let home = (set.filter(|path| path.is_absolute()))
            .or_else(|| Some(std::env::home_dir()?.join(".cache")))
            .context("there is no home folder to keep builds in; set XDG_CACHE_HOME")?
            .join("searchbench");
        let owner = root.to_string_lossy();
        let folder = home.join(key(&[&owner]));
        let open = || {
            fs::create_dir_all(folder.join(BUILDS))?;
            let lock = File::create(folder.join(".lock"))?;
            lock.lock()?;
            fs::write(folder.join(OWNER_FILE), owner.as_bytes())?;
            io::Result::Ok((folder.canonicalize()?, lock))
        };
        let (folder, _lock) = open().with_context(|| {
            let home = home.display();
            format!("cannot keep builds in {home}; set XDG_CACHE_HOME to another folder")
        })?;
        remove_orphans(&home);
        Ok(Self { folder, _lock })
    }

    /// The target folder that all of its Cargo builds share.
    pub(super) fn cargo_target(&self) -> PathBuf {
        self.folder.join("target")
    }

    /// The folder of the build that these `inputs` give, and its binaries. Unless it is there already,
    /// `build` fills the empty folder and returns those.
    pub(super) fn get(
        &self,
        inputs: &[&str],
        build: impl FnOnce(&Path) -> Result<Vec<PathBuf>>,
    ) -> Result<(PathBuf, Vec<PathBuf>)> {
        let entry = self.folder.join(BUILDS).join(key(inputs));
        let (source, receipt) = (entry.join("source"), entry.join(RECEIPT_FILE));
        let stored = fs::read(&receipt).ok();
        let stored = stored.and_then(|json| serde_json::from_slice::<Vec<PathBuf>>(&json).ok());
        let binaries = match stored.filter(|binaries| binaries.iter().all(|it| it.is_file())) {
            Some(binaries) => binaries,
            None => {
                let _ = fs::remove_dir_all(&entry);
                fs::create_dir_all(&source)?;
                build(&source).inspect_err(|_| drop(fs::remove_dir_all(&entry)))?
            }
        };
        // Its date then tells when the build was last used.
        fs::write(receipt, serde_json::to_vec(&binaries)?)?;
        self.remove_oldest_builds();
        Ok((source, binaries))
    }

    fn remove_oldest_builds(&self) {
        let mut builds = Vec::from_iter(entries(&self.folder.join(BUILDS)));
        builds.sort_by_cached_key(|build| Reverse(modified(&build.join(RECEIPT_FILE))));
        for build in builds.iter().skip(KEPT_BUILDS) {
            let _ = fs::remove_dir_all(build);
        }
    }
}

/// Removes the caches of repositories that no longer exist.
fn remove_orphans(home: &Path) {
    for cache in entries(home) {
        let owner = fs::read_to_string(cache.join(OWNER_FILE)).unwrap_or_default();
        if !owner.is_empty() && matches!(fs::exists(owner), Ok(false)) {
            let _ = fs::remove_dir_all(cache);
        }
    }
}

fn key(inputs: &[&str]) -> String {
    let mut fingerprint = Fingerprint::default();
    fingerprint.add([VERSION, &inputs.join("\0")].join("\0").as_bytes());
    fingerprint.finish()
}
