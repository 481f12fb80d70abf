//! The user's repository: its present commit, and builds of two of its revisions for `check --since`.
//!
//! Each side, even the work tree, is copied afresh into a folder of its own in the user's cache, and
//! is built and run there. So both sides are built by the same rules, neither can touch the other,
//! and the work tree is never written to.

mod builder;
mod cache;
mod cargo;
mod checkout;
mod git;
mod leaks;
mod settings;
mod sources;

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use searchbench_results::record::Commit;
use serde::{Deserialize, Serialize};

use builder::Builder;
use cache::Cache;
pub use checkout::Checkout;
use git::Repository;
pub use git::present_commit;

/// Which revisions to build, and how.
pub struct Request<'a> {
    pub since: &'a str,
    /// Without it, the new side is the work tree.
    pub until: Option<&'a str>,
    /// A line for the shell, in place of Cargo.
    pub build: Option<&'a str>,
    pub binary: Option<&'a Path>,
    /// Where to look for a Cargo project if the current folder has none.
    pub suite_folder: &'a Path,
    /// Shows the user each step that may take long.
    pub announce: &'a dyn Fn(String),
}

/// The two sides of a comparison, ready to run. The user's binary gets them as JSON, and may be of
/// another version, so the fields keep their names.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Revisions {
    pub old: Built,
    pub new: Built,
    /// The files of the work tree that git tracks on the new side only.
    added: Vec<PathBuf>,
    /// Keeps other checks from replacing the two copies.
    #[serde(skip)]
    pub lock: Option<File>,
}

impl Revisions {
    /// Whether the file at `path` is one that the old revision did not have yet.
    pub fn has_added(&self, path: &Path) -> bool {
        let twin = |path: &Path| self.old.checkout.as_ref()?.twin(path);
        let missing = twin(path).filter(|it| !it.exists());
        missing.is_some() && self.added.iter().any(|it| twin(it) == missing)
    }
}

/// One side.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Built {
    pub commit: Option<Commit>,
    /// Where its outside programs are. `None` stands for the work tree.
    pub checkout: Option<Checkout>,
    /// Its binary that calls `searchbench::main`, if it has one.
    pub harness: Option<PathBuf>,
}

/// Builds both sides.
pub fn build(request: &Request) -> Result<Revisions> {
    let here = dunce::canonicalize(".")?;
    let repository = Repository::around(&here).context("--since needs a git repository")?;
    let since = repository.resolve(request.since)?;
    let until = request.until.map(|it| repository.resolve(it)).transpose()?;
    let added = repository.added_files(&since, until.as_ref())?;
    let builder = Builder::new(&repository, &here, request)?;
    let cache = Cache::of(&repository.root, request.announce)?;
    let new = builder.side(until, &cache.folder.join("new"))?;
    let old = builder.side(Some(since), &cache.folder.join("old"))?;
    ensure!(
        old.harness.is_some() || new.harness.is_none(),
        "`{}` has no binary that calls searchbench::main, so there is nothing to compare with; name a later revision",
        request.since
    );
    Ok(Revisions {
        old,
        new,
        added,
        lock: Some(cache.lock),
    })
}
