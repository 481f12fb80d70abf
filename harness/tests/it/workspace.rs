//! A temporary folder in which to run suites as a user would.

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use tempfile::TempDir;

pub(crate) type Row = HashMap<String, String>;

pub(crate) struct Workspace {
    folder: TempDir,
    program: PathBuf,
}

/// How a command ended.
#[derive(Debug)]
pub(crate) struct Ended {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ended {
    fn from(output: Output) -> Self {
        Self {
            code: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }
}

impl Ended {
    #[track_caller]
    pub(crate) fn expect(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{self:#?}");
        self
    }
}

/// Runs `suite.toml` into `out`, without the charts that are slow in a debug build.
pub(crate) const RUN: &str = "run suite.toml --out out --format none";

/// An environment variable that is set for the program under test.
pub(crate) const UNDER_TEST: &str = "SEARCHBENCH_UNDER_TEST";

impl Workspace {
    /// A folder with `suite` in `suite.toml`.
    pub(crate) fn new(suite: impl AsRef<[u8]>) -> Self {
        Self::for_program(env!("CARGO_BIN_EXE_searchbench").into(), suite)
    }

    pub(crate) fn for_program(program: PathBuf, suite: impl AsRef<[u8]>) -> Self {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("suite.toml"), suite).unwrap();
        Self { folder, program }
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// The program with `arguments`, which spaces part.
    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(&self.program);
        command
            .args(arguments.split(' '))
            .current_dir(self.path(""));
        command.env("TMPDIR", self.path("")).env(UNDER_TEST, "1");
        command
    }

    pub(crate) fn run(&self, arguments: &str) -> Ended {
        self.command(arguments).output().unwrap().into()
    }

    /// Runs a `script` in which `searchbench` is the program, and `bin` comes first in `PATH`. Git and
    /// the cache of builds see nothing of the user's.
    #[cfg(unix)]
    pub(crate) fn shell(&self, script: &str) -> Ended {
        let inherited = std::env::var_os("PATH").unwrap();
        let own = [self.path("bin"), self.program.with_file_name("")];
        let path = std::env::join_paths(own.into_iter().chain(std::env::split_paths(&inherited)));
        let settings = self.path("git-settings");
        fs::write(&settings, "[user]\nname = Test\nemail = test@example.com\n").unwrap();
        let mut shell = Command::new("sh");
        shell.args(["-c", script]).current_dir(self.path(""));
        shell
            .env("PATH", path.unwrap())
            .env("XDG_CACHE_HOME", self.path("cache"));
        shell
            .env("GIT_CONFIG_GLOBAL", settings)
            .env("GIT_CONFIG_NOSYSTEM", "1");
        for name in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
            shell.env_remove(name);
        }
        shell.output().unwrap().into()
    }

    /// The rows of a table in `out`.
    pub(crate) fn rows(&self, table: &str) -> Vec<Row> {
        let mut reader = csv::Reader::from_path(self.path("out").join(table)).unwrap();
        reader.deserialize().map(Result::unwrap).collect()
    }

    /// The first sample of `engine`.
    #[cfg_attr(windows, allow(dead_code, reason = "some callers need Unix"))]
    #[track_caller]
    pub(crate) fn sample(&self, engine: &str) -> Row {
        let mut rows = self.rows("samples.csv").into_iter();
        rows.find(|row| row["engine"] == engine).unwrap()
    }
}
