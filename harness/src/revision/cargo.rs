//! Finds the binaries of a Cargo project, and builds them.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::command::fresh_command;

const MANIFEST: &str = "Cargo.toml";

/// A workspace, as `cargo metadata` describes it from one of its folders.
#[derive(Deserialize)]
pub(super) struct Project {
    #[serde(skip)]
    folder: PathBuf,
    packages: Vec<Package>,
    workspace_default_members: Vec<String>,
    pub(super) target_directory: PathBuf,
}

#[derive(Deserialize)]
struct Package {
    id: String,
    name: String,
    dependencies: Vec<Dependency>,
    targets: Vec<Target>,
}

#[derive(Deserialize)]
struct Dependency {
    name: String,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
    #[serde(default, rename = "required-features")]
    required_features: Vec<String>,
}

/// A line of what `cargo build` reports: a compiled crate, or the output of a build script.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Artifact {
    pub(super) package_id: String,
    pub(super) manifest_path: Option<PathBuf>,
    pub(super) filenames: Vec<PathBuf>,
    pub(super) out_dir: Option<PathBuf>,
    pub(super) executable: Option<PathBuf>,
}

/// What to build of any revision.
pub(super) struct Choice {
    /// The binary or example that the user named or started.
    pub(super) name: Option<String>,
    pub(super) profile: String,
}

impl Package {
    fn uses_searchbench(&self) -> bool {
        let mut names = self
            .dependencies
            .iter()
            .map(|it| &it.name)
            .chain([&self.name]);
        names.any(|name| name == env!("CARGO_PKG_NAME"))
    }

    fn program(&self, name: &str) -> Option<&Target> {
        let is_program = |it: &Target| it.is("bin") || it.is("example");
        self.targets
            .iter()
            .find(|it| it.name == name && is_program(it))
    }
}

impl Target {
    fn is(&self, kind: &str) -> bool {
        self.kind.iter().any(|own| own == kind)
    }
}

impl Project {
    /// Whether `folder`, or one above it up to `root`, has a manifest.
    pub(super) fn is_around(folder: &Path, root: &Path) -> bool {
        let mut folders = folder.ancestors().take_while(|it| it.starts_with(root));
        folders.any(|folder| folder.join(MANIFEST).is_file())
    }

    pub(super) fn around(folder: &Path) -> Result<Self> {
        let arguments = ["metadata", "--quiet", "--no-deps", "--format-version=1"];
        let json = output(fresh_command("cargo", folder).args(arguments))?;
        Ok(Self {
            folder: folder.to_owned(),
            ..serde_json::from_str(&json)?
        })
    }

    /// What builds the program at `path`, if it is one of this project's. Its folder tells the profile.
    pub(super) fn choice_for(&self, path: &Path) -> Option<Choice> {
        let name = path.file_stem()?.to_str()?;
        self.packages.iter().find_map(|it| it.program(name))?;
        let folders = path.parent()?.iter().rev().filter_map(OsStr::to_str);
        let folder = folders.clone().find(|&folder| folder != "examples");
        let is_in_target =
            path.starts_with(&self.target_directory) || folders.clone().any(|it| it == "target");
        let profile = match folder.filter(|_| is_in_target) {
            Some("debug") => "dev",
            folder => folder.unwrap_or("release"),
        };
        Some(Choice {
            name: Some(name.to_owned()),
            profile: profile.to_owned(),
        })
    }

    /// Builds the chosen program, with the other binaries of its package. Without a choice, it builds
    /// those of the packages that use searchbench, or else all that `cargo build` would.
    pub(super) fn build(&self, choice: &Choice, options: &[String]) -> Result<Vec<Artifact>> {
        let name = choice.name.as_deref().unwrap_or_default();
        let is_default = |it: &Package| self.workspace_default_members.contains(&it.id);
        let tests: [&dyn Fn(&Package) -> bool; 3] = [
            &|it| it.program(name).is_some(),
            &Package::uses_searchbench,
            &is_default,
        ];
        let packages = tests.map(|test| Vec::from_iter(self.packages.iter().filter(|it| test(it))));
        let packages = packages
            .into_iter()
            .find(|it| !it.is_empty())
            .unwrap_or_default();

        let mut selection = Vec::new();
        for package in &packages {
            let is_wanted = |it: &&Target| it.is("bin") && it.required_features.is_empty();
            for target in package
                .targets
                .iter()
                .filter(is_wanted)
                .chain(package.program(name))
            {
                let kind = if target.is("bin") { "bin" } else { "example" };
                selection.push(format!("--{kind}={}", target.name));
                let features = target.required_features.iter();
                selection.extend(features.map(|feature| format!("--features={feature}")));
            }
        }
        if selection.is_empty() {
            return Ok(Vec::new());
        }
        // Naming packages can change the features of dependencies from those of a plain `cargo run`.
        if !packages.iter().all(|it| is_default(it)) {
            selection.extend(packages.iter().map(|it| format!("--package={}", it.name)));
        }
        let mut cargo = fresh_command("cargo", &self.folder);
        cargo.args([
            "build",
            "--quiet",
            "--message-format=json-render-diagnostics",
        ]);
        cargo
            .args(["--profile", &choice.profile])
            .args(selection)
            .args(options);
        let report = output(&mut cargo)?;
        Ok(report
            .lines()
            .filter_map(|line| serde_json::from_str(line).ok())
            .collect())
    }
}

/// The compiler and the variables that steer it, as seen from `folder`.
pub(super) fn toolchain(folder: &Path) -> String {
    let steers = |name: &str| {
        name.ends_with("RUSTFLAGS")
            || name.starts_with("CARGO_PROFILE_")
            || name == "CARGO_BUILD_TARGET"
    };
    let mut settings =
        Vec::from_iter(std::env::vars_os().filter(|it| it.0.to_str().is_some_and(steers)));
    settings.sort();
    let compiler = output(fresh_command("rustc", folder).arg("-vV")).unwrap_or_default();
    format!("{compiler} {settings:?}")
}

/// Its complaints go straight to the user.
fn output(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let output = command.stderr(Stdio::inherit()).output();
    let output =
        output.with_context(|| format!("cannot start {program}; install Rust, or use --build"))?;
    ensure!(
        output.status.success(),
        "{program} failed, and its errors are above"
    );
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
