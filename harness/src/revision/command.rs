//! Starting the tools that build a revision.

use std::env;
use std::path::Path;
use std::process::{Command, Stdio};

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
