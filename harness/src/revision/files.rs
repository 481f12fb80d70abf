//! Listing, copying and linking files in ways that build tools accept.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// What `folder` holds, as far as it can be read.
pub(super) fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.path())
}

pub(super) fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|it| it.modified()).ok()
}

/// Copies a file, a link or a whole folder. Files keep their dates, by which build tools judge them.
pub(super) fn copy(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to.parent().unwrap_or(to))?;
    if from.is_symlink() {
        return link(&fs::read_link(from)?, to);
    }
    if from.is_dir() {
        let inner = |path: PathBuf| copy(&path, &to.join(path.file_name().unwrap_or_default()));
        return entries(from).try_for_each(inner);
    }
    let date = fs::metadata(from)?.modified()?;
    if modified(to) != Some(date) {
        // macOS would kill a binary that has run and is then rewritten in place.
        let _ = fs::remove_file(to);
        fs::copy(from, to)?;
        // Windows wants a file that is open for writing, which a read-only one cannot be.
        let writable = File::options().write(true).open(to);
        writable.or_else(|_| File::open(to))?.set_modified(date)?;
    }
    Ok(())
}

/// Makes a symbolic link at `place`, in place of any that is there.
pub(super) fn link(target: &Path, place: &Path) -> io::Result<()> {
    let _ = fs::remove_file(place);
    #[cfg(unix)]
    return std::os::unix::fs::symlink(target, place);
    #[cfg(windows)]
    match place.with_file_name("").join(target).is_dir() {
        true => std::os::windows::fs::symlink_dir(target, place),
        false => std::os::windows::fs::symlink_file(target, place),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// macOS kills a program whose file was rewritten in place after it had run.
    #[test]
    fn a_copy_is_a_new_file_and_not_the_old_one_rewritten() {
        let folder = tempfile::tempdir().unwrap();
        let [new, kept, link] = ["new", "kept", "link"].map(|name| folder.path().join(name));
        fs::write(&new, "new").unwrap();
        fs::write(&kept, "old").unwrap();
        let file = File::options().write(true).open(&kept);
        file.unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
        fs::hard_link(&kept, &link).unwrap();
        copy(&new, &kept).unwrap();
        assert_eq!(
            [kept, link].map(|it| fs::read_to_string(it).unwrap()),
            ["new", "old"]
        );
    }
}
