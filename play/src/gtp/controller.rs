//! Another program, driven over GTP.

use std::io::{self, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
use searchbench_engines::othello::{Color, Move};

use crate::lines;

/// How long a program gets to leave by itself.
const FAREWELL: Duration = Duration::from_millis(500);

/// It is never told of passes, which some programs refuse, nor asked for the score.
pub(crate) struct Program {
    child: Child,
    input: ChildStdin,
    output: Receiver<io::Result<String>>,
    timeout: Duration,
}

impl Program {
    /// Starts `command`, which must answer everything within `timeout`.
    pub(crate) fn start(command: &[String], timeout: Duration) -> Result<Self> {
        let (program, arguments) = command.split_first().context("gtp: needs a command")?;
        let mut child = Command::new(program)
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .with_context(|| format!("cannot start `{program}`"))?;
        let mut started = Self {
            input: child.stdin.take().context("no pipe to the program")?,
            output: lines::spawn(child.stdout.take().context("no pipe from the program")?),
            child,
            timeout,
        };
        // Only programs that know several games have this command, so it may be refused.
        let _ = started
            .exchange("set_game Othello")
            .with_context(|| format!("`{program}`"))?;
        Ok(started)
    }

    pub(crate) fn new_game(&mut self, size: usize) -> Result<()> {
        self.ask(&format!("boardsize {size}"))?;
        self.ask("clear_board").map(drop)
    }

    pub(crate) fn tell(&mut self, color: Color, played: Move) -> Result<()> {
        self.ask(&format!("play {color} {played}").to_lowercase())
            .map(drop)
    }

    /// The program's move, or `None` if it resigns.
    pub(crate) fn choose(&mut self, color: Color) -> Result<Option<Move>> {
        let reply = self.ask(&format!("genmove {color}").to_lowercase())?;
        if reply.eq_ignore_ascii_case("resign") {
            return Ok(None);
        }
        Ok(Some(reply.parse()?))
    }

    fn ask(&mut self, command: &str) -> Result<String> {
        let reply = self.exchange(command)?;
        reply.map_err(|reason| anyhow!("it refused `{command}`: {reason}"))
    }

    /// The first line of the reply. Banners, and the rest of earlier replies, are skipped.
    fn exchange(&mut self, command: &str) -> Result<Result<String, String>> {
        let ended = || anyhow!("it ended without answering `{command}`");
        self.input
            .write_all(format!("{command}\n").as_bytes())
            .map_err(|_| ended())?;
        let deadline = Instant::now() + self.timeout;
        while let Some(left) = deadline.checked_duration_since(Instant::now()) {
            let line = match self.output.recv_timeout(left) {
                Ok(line) => line?,
                Err(RecvTimeoutError::Disconnected) => return Err(ended()),
                Err(RecvTimeoutError::Timeout) => break,
            };
            match line.split_at_checked(1) {
                Some(("=", text)) => return Ok(Ok(text.trim().to_owned())),
                Some(("?", text)) => return Ok(Err(text.trim().to_owned())),
                _ => {}
            }
        }
        let limit = humantime::format_duration(self.timeout);
        bail!("it did not answer `{command}` within {limit}; --timeout allows more")
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        self.timeout = FAREWELL;
        self.exchange("quit").ok();
        self.child.kill().ok();
        self.child.wait().ok();
    }
}
