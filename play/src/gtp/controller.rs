//! Another program, driven over GTP.

use std::io::{self, Write};
use std::process::{ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
use searchbench_engines::othello::{Color, Move};

use super::family::Family;
use crate::{lines, output};

/// The least time that a program gets to end, and the most that its children get after it has.
const SHORT_GRACE: Duration = Duration::from_secs(3);
const EXIT_CHECK: Duration = Duration::from_millis(5);

/// A running program. It is never told of passes, which some refuse, nor asked for the score.
pub(crate) struct Program {
    name: String,
    family: Family,
    /// It is closed after `quit`, and when the program has timed out.
    input: Option<ChildStdin>,
    output: Receiver<io::Result<String>>,
    timeout: Duration,
}

impl Program {
    /// Starts `command`, which must answer everything within `timeout`.
    pub(crate) fn start(command: &[String], timeout: Duration) -> Result<Self> {
        let (program, arguments) = command.split_first().context("gtp: needs a command")?;
        let mut command = Command::new(program);
        command
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let mut family =
            Family::spawn(&mut command).with_context(|| format!("cannot start `{program}`"))?;
        let stdout = family.leader.stdout.take();
        let mut started = Self {
            name: program.clone(),
            input: family.leader.stdin.take(),
            output: lines::spawn(stdout.context("no pipe from the program")?),
            family,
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
        let input = self.input.as_mut().ok_or_else(ended)?;
        input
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
        self.input = None;
        let limit = humantime::format_duration(self.timeout);
        bail!("it did not answer `{command}` within {limit}; --timeout allows more")
    }

    /// Waits until the program has ended and its output is closed, and says whether the program did
    /// end within `time`. Its output is read meanwhile, or a full pipe would hold it up.
    fn wait_for_end(&mut self, time: Duration) -> bool {
        let mut deadline = Instant::now() + time;
        let mut has_ended = false;
        while Instant::now() < deadline {
            if !has_ended && self.family.leader_has_ended() {
                (has_ended, deadline) = (true, Instant::now() + SHORT_GRACE);
            }
            match self.output.recv_timeout(EXIT_CHECK) {
                Err(RecvTimeoutError::Disconnected) if has_ended => break,
                Err(RecvTimeoutError::Disconnected) => thread::sleep(EXIT_CHECK),
                Ok(_) | Err(RecvTimeoutError::Timeout) => {}
            }
        }
        has_ended
    }
}

/// Lets the program end by itself, since some save their opening book after they answer `quit`.
/// One that has timed out is not waited for. Dropping `family` then kills whatever is left.
impl Drop for Program {
    fn drop(&mut self) {
        let Some(mut input) = self.input.take() else {
            return;
        };
        input.write_all(b"quit\n").ok();
        drop(input);
        if self.wait_for_end(SHORT_GRACE) {
            return;
        }
        let (name, rest) = (self.name.clone(), self.timeout.saturating_sub(SHORT_GRACE));
        if !rest.is_zero() {
            let rest = humantime::format_duration(rest);
            output::warn(format_args!(
                "waiting up to {rest} more for `{name}` to end"
            ));
        }
        if !self.wait_for_end(rest) {
            output::warn(format_args!(
                "killing `{name}`, which did not end after `quit`; --timeout allows more"
            ));
        }
    }
}
