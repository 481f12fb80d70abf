//! A program together with the processes that it starts, so that all of them can be ended.

use std::io;
use std::process::{Child, Command};

/// Dropping it kills the program and whatever is left of its children.
pub(super) struct Family {
    pub(super) leader: Child,
}

impl Family {
    pub(super) fn spawn(command: &mut Command) -> io::Result<Self> {
        system::spawn(command).map(|leader| Self { leader })
    }

    pub(super) fn leader_has_ended(&mut self) -> bool {
        !matches!(self.leader.try_wait(), Ok(None))
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        system::kill_children(&self.leader);
        self.leader.kill().ok();
        self.leader.wait().ok();
    }
}

/// A family is a process group.
#[cfg(unix)]
mod system {
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command};
    use std::sync::{Mutex, MutexGuard, Once, PoisonError};
    use std::{io, thread};

    use rustix::process::{Pid, Signal, kill_process_group};
    use signal_hook::consts::{SIGINT, SIGTERM};
    use signal_hook::iterator::Signals;

    fn groups() -> MutexGuard<'static, Vec<Pid>> {
        static GROUPS: Mutex<Vec<Pid>> = Mutex::new(Vec::new());
        GROUPS.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn spawn(command: &mut Command) -> io::Result<Child> {
        static FORWARDING: Once = Once::new();
        FORWARDING.call_once(forward_signals);
        let mut groups = groups();
        let leader = command.process_group(0).spawn()?;
        groups.push(Pid::from_child(&leader));
        Ok(leader)
    }

    pub(super) fn kill_children(leader: &Child) {
        let group = Pid::from_child(leader);
        groups().retain(|&other| other != group);
        kill_process_group(group, Signal::KILL).ok();
    }

    /// The terminal sends Ctrl-C only to our own group, so we pass it on before we end by it.
    fn forward_signals() {
        let Ok(mut signals) = Signals::new([SIGINT, SIGTERM]) else {
            return;
        };
        thread::spawn(move || {
            for number in &mut signals {
                let signal = if number == SIGINT {
                    Signal::INT
                } else {
                    Signal::TERM
                };
                let groups = groups();
                for &group in groups.iter() {
                    kill_process_group(group, signal).ok();
                }
                signal_hook::low_level::emulate_default_handler(number).ok();
            }
        });
    }
}

/// Windows finds a program's children by their parent, so only while the program runs.
#[cfg(not(unix))]
mod system {
    use std::io;
    use std::process::{Child, Command};

    pub(super) fn spawn(command: &mut Command) -> io::Result<Child> {
        command.spawn()
    }

    pub(super) fn kill_children(leader: &Child) {
        let arguments = ["/T", "/F", "/PID", &leader.id().to_string()];
        Command::new("taskkill").args(arguments).output().ok();
    }
}
