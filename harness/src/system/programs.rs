//! Finding the file of a program, which on Windows has an extension that people leave out.

use std::path::{Path, PathBuf};

/// What a program's name may leave out, in the order in which Windows tries them.
const EXTENSIONS: &[&str] = if cfg!(windows) {
    &[".exe", ".bat", ".cmd"]
} else {
    &[]
};

/// The file that `path` starts as a program. It need not exist.
pub(crate) fn program_file(path: &Path) -> PathBuf {
    with_one_of(EXTENSIONS, path)
}

/// An extension comes first, since a file without one may be the build for another system.
fn with_one_of(extensions: &[&str], path: &Path) -> PathBuf {
    let extended = extensions.iter().map(|extension| {
        let mut name = path.as_os_str().to_owned();
        name.push(extension);
        PathBuf::from(name)
    });
    let mut files = extended.filter(|file| file.is_file());
    files.next().unwrap_or_else(|| path.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_program_is_found_without_its_extension() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name| folder.path().join(name);
        for name in ["solver", "solver.exe", "v1.2.exe", "run.bat", "main.py"] {
            std::fs::write(path(name), "").unwrap();
        }
        for (given, file) in [
            ("solver", "solver.exe"),
            ("solver.exe", "solver.exe"),
            ("v1.2", "v1.2.exe"),
            ("run", "run.bat"),
            ("main.py", "main.py"),
            ("missing", "missing"),
        ] {
            assert_eq!(with_one_of(&[".exe", ".bat"], &path(given)), path(file));
        }
    }
}
