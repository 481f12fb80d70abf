//! Builds one side of a comparison: with Cargo, with the user's own command, or not at all.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::cache::Cache;
use super::cargo::{Artifact, Project};
use super::command::run_shell;
use super::dependencies::Dependencies;
use super::files::{self, modified};
use super::git::Repository;
use super::recipe::Recipe;
use super::{Built, Checkout, Order, links, resolved, settings};
use crate::record::Commit;
use crate::{measure, system};

pub(super) struct Builder<'a> {
    repository: &'a Repository,
    cache: Cache,
    /// Where builds start, from the root.
    folder: PathBuf,
    recipe: Recipe<'a>,
    announce: &'a dyn Fn(String),
}

impl<'a> Builder<'a> {
    pub(super) fn new(
        repository: &'a Repository,
        here: &Path,
        order: &Order<'a>,
        announce: &'a dyn Fn(String),
    ) -> Result<Self> {
        let (root, own) = (&repository.root, system::own_file()?);
        let named = order
            .binary
            .map(|path| resolved(&system::program_file(&here.join(path))));
        let folders = [here.to_owned(), order.suite_folder.canonicalize()?];
        let project = folders.into_iter().find(|it| Project::is_around(it, root));
        let project = project.filter(|_| order.build.is_none());
        let recipe = match (order.build, &project) {
            (Some(line), _) => {
                let inside = |path: &Path| path.strip_prefix(root).map(Path::to_owned).ok();
                let outside = "--binary must lie in the repository, where --build makes it";
                let binary = match &named {
                    Some(path) => Some(inside(path).context(outside)?),
                    None => inside(&own),
                };
                Recipe::Shell { line, binary }
            }
            (None, Some(folder)) => Recipe::for_cargo(folder, named.as_deref(), &own)?,
            (None, None) if named.is_some() => {
                bail!(
                    "there is no Cargo.toml here, so --binary needs --build, the command that makes it"
                )
            }
            (None, None) => Recipe::Nothing,
        };
        Ok(Self {
            repository,
            cache: Cache::of(root)?,
            folder: project
                .as_deref()
                .unwrap_or(here)
                .strip_prefix(root)?
                .to_owned(),
            recipe,
            announce,
        })
    }

    /// The commit `until`, or else the work tree.
    pub(super) fn new_side(&mut self, until: Option<Commit>) -> Result<Built> {
        let head = self.repository.head()?;
        let until = until.filter(|commit| *commit != head);
        // A Cargo project's work tree is built in any case, since it lends its dependencies.
        let in_place = self.build_in_place();
        match (until, &self.recipe) {
            (Some(commit), _) => self.commit(commit),
            (None, Recipe::Shell { .. }) => self.copy_of_work_tree(head),
            (None, _) => Ok(Built {
                harness: self.harness_among(&in_place.context("the work tree does not build")?)?,
                commit: Some(head),
                checkout: None,
            }),
        }
    }

    pub(super) fn commit(&self, commit: Commit) -> Result<Built> {
        let (id, name) = (commit.id.clone(), commit.to_string());
        self.cached(commit, &name, &id, |copy| self.repository.export(&id, copy))
    }

    fn build_in_place(&mut self) -> Result<Vec<PathBuf>> {
        let Recipe::Cargo {
            present,
            choice,
            dependencies,
        } = &mut self.recipe
        else {
            return Ok(Vec::new());
        };
        (self.announce)("Building the work tree".to_owned());
        let artifacts = present.build(choice, &[])?;
        *dependencies =
            Dependencies::among(&artifacts, &self.repository.root, &present.target_directory);
        Ok(executables(artifacts))
    }

    /// The user's command would leave its files in the work tree, so it gets a copy.
    fn copy_of_work_tree(&self, head: Commit) -> Result<Built> {
        let (root, untracked) = (&self.repository.root, self.repository.untracked_files()?);
        if untracked.is_empty() && !head.dirty {
            return self.commit(head);
        }
        let mut files = [self.repository.tracked_files()?, untracked].concat();
        files.retain(|file| root.join(file).symlink_metadata().is_ok());
        let dates = files.iter().map(|file| (file, modified(&root.join(file))));
        let state = format!("{:?}", Vec::from_iter(dates));
        self.cached(head, "the work tree", &state, |copy| {
            let mut files = files.iter();
            Ok(files.try_for_each(|file| files::copy(&root.join(file), &copy.join(file)))?)
        })
    }

    /// Has `fill` write the sources that `state` identifies, and builds them, unless that was done before.
    fn cached(
        &self,
        commit: Commit,
        name: &str,
        state: &str,
        fill: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<Built> {
        let root = &self.repository.root;
        let inputs = [
            state,
            &self.folder.to_string_lossy(),
            &self.recipe.state(&root.join(&self.folder)),
        ];
        let (copy, binaries) = self.cache.get(&inputs, |copy| {
            if !matches!(self.recipe, Recipe::Nothing) {
                (self.announce)(format!("Building {name}"));
            }
            fill(copy)?;
            settings::lend(self.repository, &self.folder, copy)?;
            links::mend(root, copy)?;
            self.build(copy)
                .with_context(|| format!("{name} does not build"))
        })?;
        let in_work_tree = |built: &PathBuf| match &self.recipe {
            Recipe::Cargo { present, .. } => Some(
                present
                    .target_directory
                    .join(built.strip_prefix(self.target_in(&copy)).ok()?),
            ),
            _ => Some(root.join(built.strip_prefix(&copy).ok()?)),
        };
        let pairs = binaries
            .iter()
            .filter_map(|built| Some((in_work_tree(built)?, built.clone())));
        Ok(Built {
            commit: Some(commit),
            harness: self.harness_among(&binaries)?,
            checkout: Some(Checkout::new(root, &copy, pairs.collect())),
        })
    }

    /// Returns the binaries that it made.
    fn build(&self, copy: &Path) -> Result<Vec<PathBuf>> {
        let folder = copy.join(&self.folder);
        let is_there = matches!(self.recipe, Recipe::Nothing) || folder.is_dir();
        ensure!(is_there, "it has no folder {}", self.folder.display());
        match &self.recipe {
            Recipe::Nothing => Ok(Vec::new()),
            Recipe::Shell { line, binary } => {
                run_shell(line, &folder)?;
                let made = |binary: &PathBuf| system::program_file(&copy.join(binary));
                if let Some(missing) = binary.as_ref().filter(|it| !made(it).is_file()) {
                    bail!(
                        "`{line}` made no {}; name its result with --binary",
                        missing.display()
                    );
                }
                Ok(binary.iter().map(made).collect())
            }
            Recipe::Cargo {
                choice,
                dependencies,
                ..
            } => {
                ensure!(Project::is_around(&folder, copy), "it has no Cargo.toml");
                let target = self.cache.cargo_target();
                dependencies
                    .copy_to(&target)
                    .context("cannot copy the compiled dependencies")?;
                let mut options = settings::above(&self.repository.root, copy);
                options.push(format!("--target-dir={}", target.display()));
                let built = executables(Project::around(&folder)?.build(choice, &options)?);
                // The next revision overwrites the shared target folder.
                let keep = |built: &PathBuf| {
                    let kept = self.target_in(copy).join(built.strip_prefix(&target)?);
                    files::copy(built, &kept)?;
                    Ok(kept)
                };
                built.iter().map(keep).collect()
            }
        }
    }

    /// Where a command that names Cargo's target folder looks for it, in `copy`.
    fn target_in(&self, copy: &Path) -> PathBuf {
        let inside = match &self.recipe {
            Recipe::Cargo { present, .. } => present
                .target_directory
                .strip_prefix(&self.repository.root)
                .ok(),
            _ => None,
        };
        copy.join(inside.unwrap_or(Path::new("target")))
    }

    fn harness_among(&self, binaries: &[PathBuf]) -> Result<Option<PathBuf>> {
        let chosen = match &self.recipe {
            Recipe::Cargo { choice, .. } => choice.name.as_deref(),
            _ => None,
        };
        let name = |path: &PathBuf| path.file_stem().unwrap_or_default().display().to_string();
        let is_harness =
            |path: &&PathBuf| fs::read(path).is_ok_and(|code| measure::is_harness(&code));
        let harnesses = Vec::from_iter(binaries.iter().filter(is_harness));
        match (
            harnesses.iter().find(|it| Some(&*name(it)) == chosen),
            &harnesses[..],
        ) {
            (Some(&only), _) | (None, &[only]) => Ok(Some(only.clone())),
            (None, []) => Ok(None),
            (None, several) => bail!(
                "several binaries call searchbench::main ({}); choose one with --binary",
                Vec::from_iter(several.iter().map(|it| name(it))).join(", ")
            ),
        }
    }
}

fn executables(artifacts: Vec<Artifact>) -> Vec<PathBuf> {
    artifacts
        .into_iter()
        .filter_map(|it| it.executable)
        .collect()
}
