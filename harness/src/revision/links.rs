//! Mends the paths that break when a repository's files are copied elsewhere.
//!
//! A path that leads out of the repository must still reach what it reached from the work tree. One
//! that stays inside must reach the copy, even if it is absolute.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use toml::Value;

use super::files::{entries, link};
use super::normalized;

/// Mends the Cargo manifests and settings, and the symbolic links, in a `copy` of `root`.
pub(super) fn mend(root: &Path, copy: &Path) -> Result<()> {
    Move { root, copy }.mend_folder(Path::new(""))
}

struct Move<'a> {
    root: &'a Path,
    copy: &'a Path,
}

impl Move<'_> {
    /// `folder` starts from the root.
    fn mend_folder(&self, folder: &Path) -> Result<()> {
        for path in entries(&self.copy.join(folder)) {
            let mended = if path.is_symlink() {
                let target = self.redirect(folder, &fs::read_link(&path)?);
                target.map_or(Ok(()), |target| Ok(link(&target, &path)?))
            } else if path.is_dir() {
                self.mend_folder(path.strip_prefix(self.copy)?)
            } else if path.ends_with("Cargo.toml") {
                self.mend_toml(&path, folder)
            } else if path.ends_with(".cargo/config.toml") {
                self.mend_toml(&path, folder.parent().unwrap_or(folder))
            } else {
                Ok(())
            };
            mended.with_context(|| format!("cannot adjust {}", path.display()))?;
        }
        Ok(())
    }

    /// A file that does not parse is left for Cargo to complain of, if it reads it at all.
    fn mend_toml(&self, file: &Path, base: &Path) -> Result<()> {
        let text = fs::read_to_string(file).unwrap_or_default();
        let Ok(original) = toml::from_str::<Value>(&text) else {
            return Ok(());
        };
        let mut mended = original.clone();
        self.mend_paths(&mut mended, base);
        if mended != original {
            fs::write(file, toml::to_string(&mended)?)?;
        }
        Ok(())
    }

    fn mend_paths(&self, value: &mut Value, base: &Path) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(|it| self.mend_paths(it, base)),
            Value::Table(table) => {
                for (key, value) in table.iter_mut() {
                    let path = value.as_str().filter(|_| key == "path");
                    match path.and_then(|path| self.redirect(base, Path::new(path))) {
                        Some(path) => *value = path.display().to_string().into(),
                        None => self.mend_paths(value, base),
                    }
                }
            }
            _ => {}
        }
    }

    /// What must replace a `path` that starts from the folder `base`, unless it still works.
    fn redirect(&self, base: &Path, path: &Path) -> Option<PathBuf> {
        let meant = normalized(&self.root.join(base).join(path));
        let meant = (meant.strip_prefix(self.root)).map_or(meant.clone(), |it| self.copy.join(it));
        (meant != normalized(&self.copy.join(base).join(path))).then_some(meant)
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn paths_out_of_the_repository_stay_out_and_the_others_stay_in_the_copy() {
        let copy = tempfile::tempdir().unwrap();
        let (copy, manifest) = (copy.path(), copy.path().join("bench/Cargo.toml"));
        fs::create_dir(copy.join("bench")).unwrap();
        let text = "[dependencies]\nnear = { path = '..' }\nfar = { path = '../../far' }\n\
            [patch.crates-io]\nabsolute.path = '/home/ann/mine/lib'";
        fs::write(&manifest, text).unwrap();
        link(Path::new("../data"), &copy.join("data")).unwrap();
        mend(Path::new("/home/ann/mine"), copy).unwrap();

        let mended: Value = toml::from_str(&fs::read_to_string(manifest).unwrap()).unwrap();
        let path = |table: &Value| PathBuf::from(table["path"].as_str().unwrap());
        assert_eq!(path(&mended["dependencies"]["near"]), Path::new(".."));
        assert_eq!(
            path(&mended["dependencies"]["far"]),
            Path::new("/home/ann/far")
        );
        assert_eq!(
            path(&mended["patch"]["crates-io"]["absolute"]),
            copy.join("lib")
        );
        assert_eq!(
            fs::read_link(copy.join("data")).unwrap(),
            Path::new("/home/ann/data")
        );
    }
}
