//! Where games and seats are kept.

use std::fs::DirBuilder;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

/// The folder that `--data` names, or else `name` in the user's data folder. It is made if missing.
pub(crate) fn data_folder(chosen: Option<&Path>, name: &str) -> Result<PathBuf> {
    let folder = match chosen {
        Some(folder) => folder.to_owned(),
        None => dirs::data_local_dir()
            .context("cannot find your home folder; name a folder with --data")?
            .join("othello")
            .join(name),
    };
    let mut builder = DirBuilder::new();
    // Only its owner may read it, since it will hold tokens.
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(&folder).with_context(|| {
        format!(
            "cannot use the folder {}; name another with --data",
            folder.display()
        )
    })?;
    Ok(folder)
}

/// Opens a file for reading and writing, and makes it, for its owner's eyes only, if it is missing.
pub(crate) fn open_private(path: &Path) -> Result<std::fs::File> {
    let mut options = std::fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.read(true).write(true).create(true).truncate(false);
    options
        .open(path)
        .with_context(|| format!("cannot open {}", path.display()))
}
