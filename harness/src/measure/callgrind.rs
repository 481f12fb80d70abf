//! Starts a program under valgrind's tool callgrind, and reads how many instructions it ran.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Result, bail};
use tempfile::TempDir;

use super::protocol::Fault;
use crate::record::Timing;

const VALGRIND: &str = "valgrind";
/// Code runs 20 to 100 times slower under callgrind, which is also slow to start.
const SLOWDOWN: u32 = 100;
const START_UP: Duration = Duration::from_secs(30);

/// The installed valgrind, as in `valgrind-3.19.0`, or how to get it.
pub(crate) fn valgrind_version() -> Result<String> {
    let mut command = Command::new(VALGRIND);
    match command.arg("--version").stdin(Stdio::null()).output() {
        Ok(output) if output.status.success() => {
            Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
        }
        Ok(output) => bail!(
            "--measure instructions needs valgrind, which does not start: {}",
            String::from_utf8_lossy(&output.stderr)
        ),
        Err(_) if cfg!(target_os = "linux") => bail!(
            "--measure instructions needs valgrind, which is not in PATH; install it with `sudo apt-get install valgrind` or `sudo dnf install valgrind`"
        ),
        Err(_) => bail!(
            "--measure instructions needs valgrind, which is made for Linux; install it in a Linux container, or use --measure time"
        ),
    }
}

/// One count, with a folder for the files that callgrind writes.
pub(super) struct Callgrind {
    folder: TempDir,
    covers: Timing,
}

impl Callgrind {
    /// A count of the whole process, or of the phase that the program marks itself.
    pub(super) fn new(covers: Timing) -> Result<Self, Fault> {
        let folder = TempDir::with_prefix("searchbench-").map_err(Fault::of_scratch)?;
        Ok(Self { folder, covers })
    }

    /// The time limit for work that has `timeout` on a real CPU.
    pub(super) fn stretch(timeout: Duration) -> Duration {
        START_UP + SLOWDOWN * timeout
    }

    /// The words that go before the program's own command.
    pub(super) fn launcher(&self) -> Vec<String> {
        let folder = self.folder.path().display().to_string().replace('%', "%%");
        let from_start = match self.covers {
            Timing::Own => "no",
            Timing::Process => "yes",
        };
        let words = [
            VALGRIND,
            // The user's own settings may be meant for another tool.
            "--command-line-only=yes",
            "--tool=callgrind",
            "--quiet",
            "--vgdb=no",
            "--trace-children=yes",
            // Threads take their turns in order, whatever else the machine is doing.
            "--fair-sched=yes",
            // A forked process would otherwise report its parent's count again.
            "--dump-before=fork",
            &format!("--instr-atstart={from_start}"),
            &format!("--callgrind-out-file={folder}/%p"),
            "--",
        ];
        words.map(str::to_owned).into()
    }

    /// The instructions of all the processes, once they have ended.
    pub(super) fn total(&self) -> io::Result<u64> {
        let files = fs::read_dir(self.folder.path())?;
        files
            .map(|file| total_in(BufReader::new(File::open(file?.path())?)))
            .sum()
    }
}

/// Reads the `totals:` line. The `summary:` line forgets what came before counting was switched off.
fn total_in(file: impl BufRead) -> io::Result<u64> {
    let mut total = 0;
    for line in file.split(b'\n') {
        if let Some(figure) = line?.strip_prefix(b"totals:") {
            let figure = String::from_utf8_lossy(figure).trim().parse::<u64>();
            total += figure.map_err(io::Error::other)?;
        }
    }
    Ok(total)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_count_is_read_from_the_totals_line() {
        let file = b"cmd: caf\xe9\nevents: Ir\nsummary: 0\nfn=(1) main\n0 7\n\ntotals: 1234\n";
        assert_eq!(total_in(&file[..]).unwrap(), 1234);
        assert!(total_in(&b"totals: many\n"[..]).is_err());
    }
}
