//! Writes that leave whole rows behind, whenever they are cut short.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use anyhow::{Context as _, Result, ensure};

use super::row::{self, Row};
use crate::system;

/// The extension of a file that is about to replace another.
pub(crate) const DRAFT: &str = "partial";

/// Adds a row to a table, which it starts if need be. A row that does not fit is taken back.
pub(super) fn append<R: Row>(path: &Path, row: &R) -> Result<()> {
    let append = || -> io::Result<()> {
        let rows = std::slice::from_ref(row);
        let mut file = File::options().append(true).create(true).open(path)?;
        let length = file.metadata()?.len();
        let bytes = match length {
            0 => row::table(rows)?,
            _ => row::lines(rows)?,
        };
        file.write_all(&bytes).inspect_err(|_| {
            // If this fails too, `recover` drops the torn row.
            let _ = truncate(path, length);
        })
    };
    append().with_context(|| format!("cannot write {}", path.display()))
}

/// Gives a file new content, or leaves it as it was.
pub(crate) fn replace(path: &Path, content: &[u8]) -> Result<()> {
    let draft = path.with_extension(DRAFT);
    let write = || -> io::Result<()> {
        let mut file = File::create(&draft)?;
        file.write_all(content)?;
        system::sync(&file)?;
        fs::rename(&draft, path)
    };
    write()
        .inspect_err(|_| drop(fs::remove_file(&draft)))
        .with_context(|| format!("cannot write {}", path.display()))
}

/// Reads the whole rows of a table, cuts off a torn last one, and adds any columns that it lacks.
pub(super) fn recover<R: Row>(path: &Path) -> Result<Vec<R>> {
    let recover = || -> Result<Vec<R>> {
        let bytes = match fs::read(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            bytes => bytes?,
        };
        let last_end = bytes.iter().rposition(|&byte| byte == b'\n');
        let whole = &bytes[..last_end.map_or(0, |end| end + 1)];
        let header = row::table::<R>(&[])?;
        // An earlier version wrote the first few of today's columns.
        let mut lines = bytes.split(|&byte| byte == b'\n');
        ensure!(
            lines
                .next()
                .is_some_and(|columns| header.starts_with(columns)),
            "another program has rewritten it; start a new run"
        );
        let rows = row::parse(whole)?;
        match whole.starts_with(&header) {
            true => truncate(path, whole.len() as u64)?,
            false => replace(path, &row::table(&rows)?)?,
        }
        Ok(rows)
    };
    recover().with_context(|| format!("cannot resume from {}", path.display()))
}

fn truncate(path: &Path, length: u64) -> io::Result<()> {
    File::options().write(true).open(path)?.set_len(length)
}
