//! What we ask of git. None of it changes the repository.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, UNIX_EPOCH};

use anyhow::{Context, Result, anyhow, ensure};

use crate::escape;
use crate::record::Commit;

/// A hook inherits these from git, and they would lead a command to the wrong files.
pub(super) const GIT_VARIABLES: [&str; 3] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"];
/// The mode that git lists a submodule with.
const SUBMODULE: &str = "160000 ";

/// The commit that is checked out in the repository around `folder`, if there is one.
pub(crate) fn present_commit(folder: &Path) -> Option<Commit> {
    Repository::around(folder).ok()?.head().ok()
}

pub(super) struct Repository {
    pub(super) root: PathBuf,
}

impl Repository {
    pub(super) fn around(folder: &Path) -> Result<Self> {
        let root = folder.to_owned();
        let top = Self { root }.ask(&["rev-parse", "--show-toplevel"])?;
        let root = Path::new(&top).canonicalize()?;
        Ok(Self { root })
    }

    /// The commit that is checked out, and whether tracked files differ from it.
    pub(super) fn head(&self) -> Result<Commit> {
        let changes = self.ask(&["status", "--porcelain", "--untracked-files=no"])?;
        Ok(Commit {
            dirty: !changes.is_empty(),
            ..self.resolve("HEAD")?
        })
    }

    /// The commit that the user calls `name`, or why there is none.
    pub(super) fn resolve(&self, name: &str) -> Result<Commit> {
        let id = self.id(name).ok_or_else(|| anyhow!(self.why_not(name)))?;
        let facts = self.ask(&[
            "log",
            "-1",
            "--no-show-signature",
            "--format=%ct %s",
            &id,
            "--",
        ])?;
        let (seconds, subject) = facts.split_once(' ').unwrap_or((&facts, ""));
        let date = UNIX_EPOCH + Duration::from_secs(seconds.parse::<u32>().unwrap_or(0).into());
        let number = || {
            self.ask(&["rev-list", "--count", &id, "--"])
                .ok()?
                .parse()
                .ok()
        };
        Ok(Commit {
            date: humantime::format_rfc3339_seconds(date).to_string(),
            subject: escape::plain(subject),
            number: (!self.is_shallow()).then(number).flatten(),
            dirty: false,
            id,
        })
    }

    fn id(&self, name: &str) -> Option<String> {
        let commit = format!("{name}^{{commit}}");
        let arguments = [
            "rev-parse",
            "--quiet",
            "--verify",
            "--end-of-options",
            &commit,
        ];
        self.ask(&arguments).ok()
    }

    fn is_shallow(&self) -> bool {
        (self.ask(&["rev-parse", "--is-shallow-repository"])).is_ok_and(|reply| reply == "true")
    }

    fn why_not(&self, name: &str) -> String {
        let start = name.split(['^', '~']).next().unwrap_or(name);
        let is_ancestor = start != name && self.id(start).is_some();
        let commits = || {
            self.ask(&["rev-list", "--count", start, "--"])
                .unwrap_or_default()
        };
        if self.id("HEAD").is_none() {
            "this repository has no commit yet, so there is nothing to compare with".to_owned()
        } else if name.is_empty() {
            "the revision is empty; name one, such as main or HEAD~1".to_owned()
        } else if name.len() >= 40 && name.bytes().all(|digit| digit == b'0') {
            "a revision of zeros is what CI gives for the first push of a branch, which has nothing before it; name the branch that it left, such as origin/main".to_owned()
        } else if self.id(&format!("origin/{name}")).is_some() {
            format!("`{name}` is not a branch of this clone; use origin/{name}")
        } else if self.is_shallow() {
            format!(
                "`{name}` is not in this shallow clone; run `git fetch --unshallow`, or set `fetch-depth: 0` on GitHub or `GIT_DEPTH: 0` on GitLab"
            )
        } else if is_ancestor && commits() == "1" {
            format!(
                "`{name}` does not exist, because {start} is the first commit; there is nothing before it to compare with"
            )
        } else if is_ancestor {
            format!(
                "`{name}` does not exist: {start} has only {} commits, back to the first",
                commits()
            )
        } else {
            format!("`{name}` is no revision of this repository; check its spelling, or fetch it")
        }
    }

    /// The tracked files that `old` lacks, in the commit `new` or else in the work tree.
    pub(super) fn added_files(&self, old: &Commit, new: Option<&Commit>) -> Result<Vec<PathBuf>> {
        let command = [
            "diff",
            "-z",
            "--name-only",
            "--no-renames",
            "--diff-filter=A",
        ];
        let new = new.map_or("--cached", |commit| &commit.id);
        let names = self.list(&[&command[..], &[&old.id, new, "--"]].concat())?;
        Ok(names.iter().map(|name| self.root.join(name)).collect())
    }

    /// From the root, and with those of submodules.
    pub(super) fn tracked_files(&self) -> Result<Vec<String>> {
        self.list(&["ls-files", "-z", "--recurse-submodules"])
    }

    /// Those that are neither ignored nor the output of Cargo or of a run.
    pub(super) fn untracked_files(&self) -> Result<Vec<String>> {
        let outputs = ["--exclude=searchbench-results/", "--exclude=/target/"];
        self.list(
            &[
                &["ls-files", "-z", "--others", "--exclude-standard"],
                &outputs[..],
            ]
            .concat(),
        )
    }

    /// Writes the files of the commit `id` into `folder`, with the submodules that are checked out.
    /// `git archive` would leave out those, and whatever is marked `export-ignore`.
    pub(super) fn export(&self, id: &str, folder: &Path) -> Result<()> {
        let scratch = tempfile::tempdir()?;
        let prefix = format!("--prefix={}/", folder.display());
        for arguments in [
            &["read-tree", id][..],
            &["checkout-index", "--all", &prefix],
        ] {
            let mut git = self.git();
            git.env("GIT_INDEX_FILE", scratch.path().join("index"));
            git.args([
                "-c",
                "core.sparseCheckout=false",
                "-c",
                "core.splitIndex=false",
            ]);
            output(git.args(arguments))?;
        }
        for entry in self.list(&["ls-tree", "-r", "-z", id])? {
            let submodule = entry
                .strip_prefix(SUBMODULE)
                .and_then(|it| it.split_once('\t'));
            if let Some((object, path)) = submodule
                && self.root.join(path).join(".git").exists()
            {
                let (root, id) = (self.root.join(path), object.trim_start_matches("commit "));
                (Self { root }.export(id, &folder.join(path))).with_context(|| {
                    format!("the submodule {path} lacks its commit {id}; fetch it there")
                })?;
            }
        }
        Ok(())
    }

    fn git(&self) -> Command {
        let mut git = Command::new("git");
        git.current_dir(&self.root).arg("--no-optional-locks");
        for name in GIT_VARIABLES {
            git.env_remove(name);
        }
        git
    }

    fn ask(&self, arguments: &[&str]) -> Result<String> {
        output(self.git().args(arguments))
    }

    fn list(&self, arguments: &[&str]) -> Result<Vec<String>> {
        let reply = self.ask(arguments)?;
        Ok(reply.split_terminator('\0').map(str::to_owned).collect())
    }
}

fn output(git: &mut Command) -> Result<String> {
    let output = git.stdin(Stdio::null()).output();
    let output = output.context("cannot start git; install it")?;
    let [reply, complaint] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    ensure!(output.status.success(), "git says: {}", complaint.trim());
    Ok(reply.trim_end_matches(['\r', '\n']).to_owned())
}
