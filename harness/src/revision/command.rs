//! Starting the tools that build a revision.

use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, io};

use anyhow::{Result, ensure};

use super::git::GIT_VARIABLES;

/// A command without the variables that `cargo run` or a git hook has set for this process.
pub(super) fn fresh_command(program: &str, folder: &Path) -> Command {
    let mut command = Command::new(program);
    let is_inherited = |name: &str| {
        name.starts_with("CARGO_PKG_")
            || name.starts_with("CARGO_MANIFEST_")
            || GIT_VARIABLES.contains(&name)
    };
    for (name, _) in env::vars_os().filter(|it| it.0.to_str().is_some_and(is_inherited)) {
        command.env_remove(name);
    }
    command.current_dir(folder).stdin(Stdio::null());
    command
}

/// Runs the user's own build command.
pub(super) fn run_shell(line: &str, folder: &Path) -> Result<()> {
    let [shell, flag] = if cfg!(windows) {
        ["cmd", "/C"]
    } else {
        ["sh", "-c"]
    };
    let mut command = fresh_command(shell, folder);
    // A shared target folder would let one side's build pass for the other's.
    command.env_remove("CARGO_TARGET_DIR");
    let status = command.args([flag, line]).stdout(io::stderr()).status()?;
    ensure!(status.success(), "`{line}` ended with {status}");
    Ok(())
}
