//! `othello completions`.

use std::io::{self, Write};

use anyhow::Result;
use clap_complete::Shell;

/// Print a script that completes commands in a shell
#[derive(clap::Args)]
#[command(after_help = "Example:
  othello completions bash > ~/.local/share/bash-completion/completions/othello")]
pub(super) struct Args {
    /// The shell to write for
    shell: Shell,
}

pub(super) fn run(args: &Args, mut command: clap::Command) -> Result<()> {
    // clap_complete panics if it writes to a closed pipe, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "othello", &mut script);
    Ok(io::stdout().write_all(&script)?)
}
