//! Writes that leave whole rows behind, whenever they are cut short.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use anyhow::{Context as _, Result, ensure};

use super::row::{self, Row};

/// The extension of a file that is about to replace another.
pub const DRAFT: &str = "partial";

/// Adds rows to a table, which it starts if need be. Rows that do not fit are taken back.
pub(super) fn append<R: Row>(path: &Path, rows: &[R]) -> Result<()> {
    let append = || -> io::Result<()> {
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
pub fn replace(path: &Path, content: &[u8]) -> Result<()> {
    let write = || -> io::Result<()> {
        let folder = path.parent().unwrap_or(path);
        // `create_new` gives the usual permissions, where a temporary file would be private.
        let mut draft = tempfile::Builder::new()
            .suffix(&format!(".{DRAFT}"))
            .make_in(folder, |path| File::create_new(path))?;
        draft.write_all(content)?;
        sync(draft.as_file())?;
        Ok(draft.into_temp_path().persist(path)?)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// Reads the whole rows of a table that this build wrote, and cuts off a torn last one.
pub(super) fn recover<R: Row>(path: &Path) -> Result<Vec<R>> {
    let recover = || -> Result<Vec<R>> {
        let bytes = match fs::read(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            bytes => bytes?,
        };
        let header = row::table::<R>(&[])?;
        ensure!(
            bytes.starts_with(&header) || header.starts_with(&bytes),
            "another program has rewritten it; start a new run"
        );
        let last_end = bytes.iter().rposition(|&byte| byte == b'\n');
        let whole = &bytes[..last_end.map_or(0, |end| end + 1)];
        let rows = row::parse(whole)?;
        truncate(path, whole.len() as u64)?;
        Ok(rows)
    };
    recover().with_context(|| format!("cannot resume from {}", path.display()))
}

fn truncate(path: &Path, length: u64) -> io::Result<()> {
    File::options().write(true).open(path)?.set_len(length)
}

/// Waits until the file is on its disk, as far as its file system can promise that. On macOS, network
/// shares refuse the thorough way, and some file systems have no way at all.
fn sync(file: &File) -> io::Result<()> {
    let is_refusal = |error: &io::Error| {
        #[cfg(unix)]
        if matches!(error.raw_os_error(), Some(libc::ENOTSUP | libc::ENOTTY)) {
            return true;
        }
        matches!(
            error.kind(),
            ErrorKind::Unsupported | ErrorKind::InvalidInput
        )
    };
    let synced = file.sync_all();
    #[cfg(unix)]
    let synced = match synced {
        Err(error) if is_refusal(&error) => searchbench_runner::system::plain_sync(file),
        other => other,
    };
    synced.or_else(|error| {
        if is_refusal(&error) {
            Ok(())
        } else {
            Err(error)
        }
    })
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_file_system_that_cannot_sync_is_no_error_but_a_failure_is() {
        use std::os::unix::fs::OpenOptionsExt;

        let refusing = File::create("/dev/null").unwrap();
        assert!(refusing.sync_all().is_err() && sync(&refusing).is_ok());
        let mut only_a_path = File::options();
        only_a_path.read(true).custom_flags(libc::O_PATH);
        assert!(sync(&only_a_path.open(".").unwrap()).is_err());
    }
}
