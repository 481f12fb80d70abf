//! Builds one side of a comparison: with Cargo, with the user's own command, or not at all.
//!
//! No build is reused, since nobody can list all that a command depends on. Only Cargo's compiled
//! dependencies stay from one check to the next, and Cargo knows when to compile those again.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use anyhow::{Context, Result, bail, ensure};
use searchbench_results::record::Commit;

use super::cargo::{Choice, Project};
use super::git::Repository;
use super::settings::Settings;
use super::{Built, Checkout, Request};
use crate::{measure, system};

pub(super) struct Builder<'a> {
    repository: &'a Repository,
    request: &'a Request<'a>,
    /// Where builds start, in the work tree.
    folder: PathBuf,
    /// Cargo's target folder for the work tree, unless it is in the usual place.
    target: Option<PathBuf>,
    settings: Settings,
    recipe: Recipe<'a>,
}

enum Recipe<'a> {
    /// For scripts, and for programs that the suite builds itself.
    Nothing,
    Shell(&'a str),
    Cargo(Choice),
}

impl<'a> Builder<'a> {
    pub(super) fn new(
        repository: &'a Repository,
        here: &Path,
        request: &'a Request,
    ) -> Result<Self> {
        let root = &repository.root;
        let folders = [here.to_owned(), dunce::canonicalize(request.suite_folder)?];
        let with_manifest = folders.into_iter().find(|it| Project::is_around(it, root));
        let folder =
            (with_manifest.clone().filter(|_| request.build.is_none())).unwrap_or(here.into());
        let project = with_manifest.map(|it| Project::of(Command::new("cargo").current_dir(it)));
        let target = match &project {
            Some(Ok(project)) => project.moved_target(),
            _ => env::var_os("CARGO_TARGET_DIR").map(|it| here.join(it)),
        };
        let recipe = match (request.build, project) {
            (Some(line), _) => Recipe::Shell(line),
            (None, Some(project)) => {
                let project = project.context("the work tree does not build")?;
                Recipe::Cargo(project.choose(request.binary.map(|it| here.join(it)))?)
            }
            (None, None) if request.binary.is_some() => {
                bail!(
                    "there is no Cargo.toml here, so --binary needs --build, the command that makes it"
                )
            }
            (None, None) => Recipe::Nothing,
        };
        let settings = Settings::of(repository, &folder)?;
        Ok(Self {
            repository,
            request,
            folder,
            target,
            settings,
            recipe,
        })
    }

    /// Builds the `commit`, or else the work tree, in the folder `side`.
    pub(super) fn side(&self, commit: Option<Commit>, side: &Path) -> Result<Built> {
        let name = (commit.as_ref()).map_or("the work tree".to_owned(), Commit::to_string);
        let mut checkout = Checkout::new(&self.repository.root, side, self.target.as_deref());
        let is_shell = matches!(self.recipe, Recipe::Shell(_));
        let build = |_| {
            if !matches!(self.recipe, Recipe::Nothing) {
                (self.request.announce)(format!("Building {name}"));
            }
            (self.fill(commit.as_ref(), side, &checkout))
                .with_context(|| format!("cannot copy {name} to {}", side.display()))?;
            (self.build(&checkout)).with_context(|| format!("{name} does not build"))
        };
        let binaries = match is_shell && commit.is_some() {
            true => {
                checkout.without_leaks(&format!("the build of {name}"), build, |_| Vec::new())?
            }
            false => build(false)?,
        };
        let is_own = |it: &PathBuf| dunce::canonicalize(it).is_ok_and(|it| it.starts_with(side));
        ensure!(
            binaries.iter().all(is_own),
            "the binary of {name} is behind a link that leaves the repository, so both sides would run the same file"
        );
        checkout.add_binaries(&binaries);
        checkout.is_work_tree = commit.is_none() && !is_shell;
        Ok(Built {
            commit: Some(commit.map_or_else(|| self.repository.head(), Ok)?),
            harness: self.harness_among(&binaries)?,
            checkout: Some(checkout),
        })
    }

    /// Replaces the sources in `side`. They all get new dates, so Cargo compiles them again.
    fn fill(&self, commit: Option<&Commit>, side: &Path, checkout: &Checkout) -> Result<()> {
        let sources = side.join(Checkout::SOURCES);
        if sources.exists() {
            fs::remove_dir_all(&sources)?;
        }
        fs::create_dir_all(&checkout.copy)?;
        match commit {
            Some(commit) => self.repository.export(&commit.id, &checkout.copy)?,
            None => self.repository.copy_work_tree(&checkout.copy)?,
        }
        self.settings.lend(&sources, checkout)
    }

    /// Returns the binaries that it made.
    fn build(&self, checkout: &Checkout) -> Result<Vec<PathBuf>> {
        let folder = checkout.twin(&self.folder).unwrap_or_default();
        let command = |program| {
            let mut command = self.settings.command(program, checkout);
            command.current_dir(&folder);
            command
        };
        match &self.recipe {
            Recipe::Nothing => Ok(Vec::new()),
            _ if !folder.is_dir() => bail!("it has no folder {}", self.folder.display()),
            Recipe::Shell(line) => {
                let mut shell = command(system::SHELL);
                system::add_shell_line(&mut shell, &checkout.redirect_text(line, &self.folder));
                let status = shell.stdout(io::stderr()).status()?;
                ensure!(status.success(), "`{line}` ended with {status}");
                let outside = "--binary must lie in the repository, where --build makes it";
                let binary = match self.request.binary {
                    Some(path) => Some(checkout.twin(&self.folder.join(path)).context(outside)?),
                    None => checkout.twin(&system::engines_file()?),
                };
                let binary = binary.map(|path| system::program_file(&path));
                if let Some(missing) = binary.as_ref().filter(|it| !it.is_file()) {
                    let missing = missing.strip_prefix(&checkout.copy)?.display();
                    bail!("`{line}` made no {missing}; name its result with --binary");
                }
                Ok(Vec::from_iter(binary))
            }
            Recipe::Cargo(choice) => {
                let has_manifest = Project::is_around(&folder, &checkout.copy);
                ensure!(has_manifest, "it has no Cargo.toml");
                Project::of(&mut command("cargo"))?.build(&mut command("cargo"), choice, checkout)
            }
        }
    }

    fn harness_among(&self, binaries: &[PathBuf]) -> Result<Option<PathBuf>> {
        let chosen = match &self.recipe {
            Recipe::Cargo(choice) => choice.name.as_deref(),
            _ => None,
        };
        let name = |path: &PathBuf| path.file_stem().unwrap_or_default().display().to_string();
        let is_harness =
            |path: &&PathBuf| fs::read(path).is_ok_and(|code| measure::is_harness(&code));
        let harnesses = Vec::from_iter(binaries.iter().filter(is_harness));
        let named = harnesses.iter().find(|it| Some(&*name(it)) == chosen);
        ensure!(
            named.is_some() || harnesses.len() < 2,
            "several binaries call searchbench::main ({}); choose one with --binary",
            Vec::from_iter(harnesses.iter().map(|it| name(it))).join(", ")
        );
        Ok(named.or(harnesses.first()).map(|&it| it.clone()))
    }
}
