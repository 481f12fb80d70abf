//! Runs a suite's outside programs from a copy of the repository, in place of the work tree.

use std::path::{Path, PathBuf, is_separator};

use serde::{Deserialize, Serialize};

use super::{normalized, resolved};
use crate::suite::Program;

/// One revision's copy of the repository.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Checkout {
    root: PathBuf,
    pub(crate) copy: PathBuf,
    /// Each binary as the work tree would have it, and as this revision's build made it.
    binaries: Vec<(PathBuf, PathBuf)>,
}

impl Checkout {
    pub(super) fn new(root: &Path, copy: &Path, binaries: Vec<(PathBuf, PathBuf)>) -> Self {
        let (root, copy) = (root.to_owned(), copy.to_owned());
        Self {
            root,
            copy,
            binaries,
        }
    }

    /// The `program` of this revision. It runs in the copy of its suite's folder.
    pub(crate) fn program(&self, program: &Program) -> Program {
        let from = program
            .directory
            .canonicalize()
            .unwrap_or(program.directory.clone());
        let mut moved = program.clone();
        moved.directory = self.place(from.clone());
        // The suite may be newer than the revision. If this fails, so does the sample, and says why.
        let _ = std::fs::create_dir_all(&moved.directory);
        let words = moved
            .command
            .iter_mut()
            .chain(moved.build.iter_mut().flatten());
        for word in words.chain(moved.env.values_mut()) {
            let path = self.path_for(word, &from);
            if let Some(path) = path.filter(|it| *it != normalized(&moved.directory.join(&*word))) {
                *word = path.display().to_string();
            }
        }
        // A binary that is usually found through PATH.
        let is_named =
            |(own, _): &&(PathBuf, _)| own.file_name() == Some(moved.command[0].as_ref());
        if let Some((_, built)) = self.binaries.iter().find(is_named) {
            moved.command[0] = built.display().to_string();
        }
        moved
    }

    /// Where `word` must lead, if it is a path that starts from the folder `from`.
    fn path_for(&self, word: &str, from: &Path) -> Option<PathBuf> {
        let path = resolved(&from.join(word));
        if let Some((_, built)) = self.binaries.iter().find(|(own, _)| resolved(own) == path) {
            return Some(built.clone());
        }
        let is_inside = path.starts_with(&self.root);
        let is_moved = from.starts_with(&self.root);
        let is_path =
            word.contains(is_separator) && (is_inside || is_moved && word.starts_with(".."));
        // From outside the repository, a path into it must not reach the work tree's file.
        is_path.then(|| self.place(path))
    }

    /// The copy of `path` if it lies in the repository, and otherwise itself.
    fn place(&self, path: PathBuf) -> PathBuf {
        (path.strip_prefix(&self.root)).map_or(path.clone(), |inner| self.copy.join(inner))
    }
}
