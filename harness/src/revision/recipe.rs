//! How a project is built.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::cargo::{self, Choice, Project};
use super::dependencies::Dependencies;
use super::resolved;

pub(super) enum Recipe<'a> {
    /// For scripts, and for programs that the suite builds itself.
    Nothing,
    Shell {
        line: &'a str,
        /// From the root.
        binary: Option<PathBuf>,
    },
    Cargo {
        present: Project,
        choice: Choice,
        dependencies: Dependencies,
    },
}

impl Recipe<'_> {
    /// Builds the binary that the user `named`, or else the running one if it is the project's `own`.
    pub(super) fn for_cargo(folder: &Path, named: Option<&Path>, own: &Path) -> Result<Self> {
        let present = Project::around(folder).context("the work tree does not build")?;
        let is_own = |_: &Choice| own.starts_with(resolved(&present.target_directory));
        let choice = match named {
            Some(path) => present.choice_for(path).with_context(|| {
                format!(
                    "Cargo builds no {} here; add --build, the command that makes it",
                    path.display()
                )
            })?,
            None => present.choice_for(own).filter(is_own).unwrap_or(Choice {
                name: None,
                profile: "release".to_owned(),
            }),
        };
        Ok(Self::Cargo {
            present,
            choice,
            dependencies: Dependencies::default(),
        })
    }

    /// All that we know to decide a build's result, other than its sources.
    pub(super) fn state(&self, folder: &Path) -> String {
        match self {
            Self::Nothing => String::new(),
            Self::Shell { line, binary } => format!("{line:?} {binary:?}"),
            Self::Cargo {
                choice,
                dependencies,
                ..
            } => {
                let (Choice { name, profile }, toolchain) = (choice, cargo::toolchain(folder));
                format!("{name:?} {profile} {toolchain} {}", dependencies.state)
            }
        }
    }
}
