//! The user's repository: its present commit, and builds of two of its revisions for `check --since`.
//!
//! Nothing here writes to the work tree or to `.git`. A revision is copied into the user's cache
//! folder, and built there. Only Cargo builds the work tree where it is, into its own `target`.

mod builder;
mod cache;
mod cargo;
mod checkout;
mod command;
mod dependencies;
mod files;
mod git;
mod links;
mod recipe;
mod settings;

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::record::Commit;
use builder::Builder;
pub(crate) use checkout::Checkout;
use git::Repository;
pub(crate) use git::present_commit;

/// Which revisions to build, and how.
pub(crate) struct Order<'a> {
    pub(crate) since: &'a str,
    /// Without it, the new side is the work tree.
    pub(crate) until: Option<&'a str>,
    /// A line for the shell, in place of Cargo.
    pub(crate) build: Option<&'a str>,
    pub(crate) binary: Option<&'a Path>,
    /// Where to look for a Cargo project if the current folder has none.
    pub(crate) suite_folder: &'a Path,
}

/// The two sides of a comparison, ready to run.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Revisions {
    pub(crate) old: Built,
    pub(crate) new: Built,
    /// The files of the work tree that git tracks on the new side only.
    added: Vec<PathBuf>,
}

impl Revisions {
    /// Whether the file at `path` is one that the old revision did not have yet.
    pub(crate) fn has_added(&self, path: &Path) -> bool {
        self.added.contains(&resolved(path))
    }
}

/// One side.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Built {
    pub(crate) commit: Option<Commit>,
    /// Where its outside programs are. `None` stands for the work tree.
    pub(crate) checkout: Option<Checkout>,
    /// Its binary that calls `searchbench::main`, if it has one.
    pub(crate) harness: Option<PathBuf>,
}

/// Builds both sides. `announce` hears of each build before it starts.
pub(crate) fn build(order: &Order, announce: &dyn Fn(String)) -> Result<Revisions> {
    let here = std::env::current_dir()?.canonicalize()?;
    let repository = Repository::around(&here).context("--since needs a git repository")?;
    let since = repository.resolve(order.since)?;
    let until = order.until.map(|it| repository.resolve(it)).transpose()?;
    let added = repository.added_files(&since, until.as_ref())?;
    let mut builder = Builder::new(&repository, &here, order, announce)?;
    let new = builder.new_side(until)?;
    let old = builder.commit(since)?;
    ensure!(
        old.harness.is_some() || new.harness.is_none(),
        "`{}` has no binary that calls searchbench::main, so there is nothing to compare with; name a later revision",
        order.since
    );
    Ok(Revisions { old, new, added })
}

/// The absolute `path` without its `.` and `..`. Unlike `canonicalize`, it need not exist.
fn normalized(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => drop(normal.pop()),
            part => normal.push(part),
        }
    }
    normal
}

/// The same with any links among its folders followed, as they are in the repository's root.
fn resolved(path: &Path) -> PathBuf {
    let real = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    real().unwrap_or_else(|| normalized(path))
}
