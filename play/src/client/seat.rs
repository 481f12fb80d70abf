//! A seat, kept in a file so that it outlives the process.
//!
//! The file is locked while its seat is in use. So two players who share a home folder get a seat
//! each, and one who starts again finds theirs.

use std::fs::{self, File};
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use searchbench_engines::othello::Color;
use serde::{Deserialize, Serialize};

use crate::api::{Ticket, secret};
use crate::{folders, output};

const FORMAT: u32 = 1;

pub(super) struct Seat {
    path: PathBuf,
    file: File,
    claim: Claim,
}

#[derive(Serialize, Deserialize)]
struct Claim {
    format: u32,
    /// Stored before the seat is asked for, so that the request can be repeated if its reply is lost.
    key: String,
    ticket: Option<Ticket>,
}

impl Seat {
    /// A seat in `game` that was taken from this folder and that no process is using.
    pub(super) fn vacated(folder: &Path, game: &str, color: Option<Color>) -> Option<Self> {
        let prefix = format!("{game}-");
        let mut paths: Vec<PathBuf> = (fs::read_dir(folder).ok()?.flatten())
            .filter(|entry| entry.file_name().to_string_lossy().starts_with(&prefix))
            .map(|entry| entry.path())
            .collect();
        paths.sort();
        paths.into_iter().filter_map(Self::reopen).find(|seat| {
            let held = seat.ticket().map(|ticket| ticket.color);
            color.is_none() || held.is_none() || held == color
        })
    }

    /// A claim to a seat in `game`, with the ticket if that is at hand.
    pub(super) fn create(folder: &Path, game: &str, ticket: Option<Ticket>) -> Result<Self> {
        let path = folder.join(format!("{game}-{:08x}.json", rand::random::<u32>()));
        let file = folders::open_private(&path)?;
        // Some network file systems have no locks, which matters only to players who share one.
        file.lock().ok();
        let claim = Claim {
            format: FORMAT,
            key: secret(),
            ticket,
        };
        let mut seat = Self { path, file, claim };
        seat.write()?;
        Ok(seat)
    }

    pub(super) fn key(&self) -> &str {
        &self.claim.key
    }

    pub(super) fn ticket(&self) -> Option<&Ticket> {
        self.claim.ticket.as_ref()
    }

    pub(super) fn confirm(&mut self, ticket: Ticket) -> Result<()> {
        self.claim.ticket = Some(ticket);
        self.write()
    }

    /// Forgets a seat that is of no more use.
    pub(super) fn discard(self) {
        drop(self.file);
        fs::remove_file(self.path).ok();
    }

    fn reopen(path: PathBuf) -> Option<Self> {
        let file = File::options().read(true).write(true).open(&path).ok()?;
        if let Err(fs::TryLockError::WouldBlock) = file.try_lock() {
            return None;
        }
        let claim = serde_json::from_reader(&file).ok();
        let claim = claim.filter(|claim: &Claim| claim.format == FORMAT);
        if claim.is_none() {
            let shown = path.display();
            output::warn(format_args!(
                "skipping {shown}: not a seat of format {FORMAT}"
            ));
        }
        claim.map(|claim| Self { path, file, claim })
    }

    /// A claim never gets shorter, so writing from the start leaves nothing of the old one.
    fn write(&mut self) -> Result<()> {
        let json = serde_json::to_vec(&self.claim)?;
        (self.file.rewind())
            .and_then(|()| self.file.write_all(&json))
            .with_context(|| format!("cannot keep your seat in {}", self.path.display()))
    }
}
