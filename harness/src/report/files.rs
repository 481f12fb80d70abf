//! Writing derived files, and clearing away those of an earlier report.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};

use crate::escape;

/// Creates or replaces a file, and its folder, with whatever `fill` writes.
pub(super) fn write_with(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let write = || {
        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder)?;
        }
        let mut file = BufWriter::new(File::create(path)?);
        fill(&mut file)?;
        anyhow::Ok(file.flush()?)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

pub(super) fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    write_with(path, |file| Ok(file.write_all(content.as_ref())?))
}

/// A distinct start of a file name for each of the `names`.
pub(super) fn stems<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut taken = HashSet::new();
    let distinct = |name| {
        let plain = escape::file_stem(name);
        let (mut stem, mut number) = (plain.clone(), 1);
        while !taken.insert(stem.clone()) {
            number += 1;
            stem = format!("{plain}-{number}");
        }
        stem
    };
    names.map(distinct).collect()
}

/// The files in one folder that a report owns. A hidden list remembers them, so that the next report
/// can remove those that no longer follow from the samples, and leave the user's own alone.
pub(super) struct Owned<'a> {
    pub(super) folder: &'a Path,
    pub(super) extensions: &'a [&'a str],
    /// The name of the list.
    pub(super) list: &'a str,
}

impl Owned<'_> {
    const HEADER: &'static str = "searchbench file list 1";

    /// Records `names`, which have no extension, and removes the files of any recorded before.
    pub(super) fn keep_only(&self, names: &[String]) -> Result<()> {
        let list = self.folder.join(self.list);
        let earlier = fs::read_to_string(&list).unwrap_or_default();
        let earlier = earlier
            .strip_prefix(Self::HEADER)
            .unwrap_or_default()
            .lines();
        let is_ours = |name: &str| {
            name.bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
        };
        for stale in earlier.filter(|&name| {
            !name.is_empty() && is_ours(name) && !names.iter().any(|kept| kept == name)
        }) {
            for extension in self.extensions {
                // Most were never drawn in every format.
                let _ = fs::remove_file(self.folder.join(format!("{stale}.{extension}")));
            }
        }
        write(&list, format!("{}\n{}\n", Self::HEADER, names.join("\n")))
    }
}
