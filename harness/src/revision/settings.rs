//! The settings for Cargo that the work tree has, and that a copy of a revision would lack.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::files;
use super::git::Repository;

/// Files that steer Cargo. Where git does not track them, every revision gets the work tree's.
const LOCAL_SETTINGS: [&str; 3] = ["Cargo.lock", ".cargo/config.toml", "rust-toolchain.toml"];

/// Copies the untracked settings that apply to a build in `folder` into `copy`.
pub(super) fn lend(repository: &Repository, folder: &Path, copy: &Path) -> Result<()> {
    let tracked = repository.tracked_files()?;
    let names = folder
        .ancestors()
        .flat_map(|it| LOCAL_SETTINGS.map(|name| it.join(name)));
    for name in names.filter(|name| !tracked.iter().any(|file| name == Path::new(file))) {
        let (own, lent) = (repository.root.join(&name), copy.join(&name));
        if own.is_file() && !lent.exists() {
            files::copy(&own, &lent)?;
        }
    }
    Ok(())
}

/// Options for the Cargo settings that the work tree finds in the folders above its `root`, and `copy` does not.
pub(super) fn above(root: &Path, copy: &Path) -> Vec<String> {
    let cargo_home = env::var_os("CARGO_HOME").map(PathBuf::from);
    let cargo_home = cargo_home.or_else(|| Some(env::home_dir()?.join(".cargo")));
    let above = root.ancestors().skip(1).filter(|it| !copy.starts_with(it));
    let folders = above
        .map(|it| it.join(".cargo"))
        .filter(|it| Some(it) != cargo_home.as_ref());
    let files = folders
        .map(|it| it.join("config.toml"))
        .filter(|it| it.is_file());
    let options = Vec::from_iter(files.map(|file| format!("--config={}", file.display())));
    options.into_iter().rev().collect()
}
