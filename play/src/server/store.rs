//! Keeps games in SQLite.
//!
//! One thread writes. It commits all the changes that are waiting as one transaction, so the busier
//! the server is, the less a move costs.

use std::path::Path;
use std::sync::mpsc;
use std::time::{Duration, UNIX_EPOCH};
use std::{iter, thread};

use anyhow::{Context, Result, anyhow, ensure};
use rusqlite::{Connection, ErrorCode, Row};
use tokio::sync::oneshot;

use super::record::Record;
use super::refusal::Refusal;
use crate::{folders, output};

const FILE: &str = "games.sqlite";
const FORMAT: u32 = 1;
/// The first time that a state's `last_update`, in RFC 3339, cannot hold.
const YEAR_10000: Duration = Duration::from_secs(253_402_300_800);

pub(super) struct Store(mpsc::Sender<Change>);

enum Change {
    Save {
        id: String,
        json: String,
        committed: oneshot::Sender<()>,
    },
    Delete(String),
}

impl Store {
    /// Opens the store in `folder`, and reads every game in it that is not damaged.
    pub(super) fn open(folder: &Path) -> Result<(Self, Vec<Record>)> {
        let path = folder.join(FILE);
        drop(folders::open_private(&path)?);
        let opened = connect(&path).and_then(|connection| Ok((load(&connection)?, connection)));
        let (records, connection) = opened.map_err(|error| {
            let code = error
                .downcast_ref()
                .and_then(rusqlite::Error::sqlite_error_code);
            let cause = match code {
                Some(ErrorCode::DatabaseBusy) => "another server is using it".to_owned(),
                _ => error.to_string(),
            };
            let path = path.display();
            anyhow!("cannot open {path}: {cause}; name another folder with --data")
        })?;
        let (changes, queue) = mpsc::channel();
        thread::spawn(move || write_all(connection, &queue));
        Ok((Self(changes), records))
    }

    /// Returns once the record would survive the death of this process.
    pub(super) async fn save(&self, record: &Record) -> Result<(), Refusal> {
        let (committed, confirmation) = oneshot::channel();
        let change = Change::Save {
            id: record.id.clone(),
            json: serde_json::to_string(record).map_err(|_| Refusal::NotStored)?,
            committed,
        };
        self.0.send(change).map_err(|_| Refusal::NotStored)?;
        confirmation.await.map_err(|_| Refusal::NotStored)
    }

    /// Forgets a game. If that fails, the next start of the server finds it abandoned and tries again.
    pub(super) fn delete(&self, id: String) {
        self.0.send(Change::Delete(id)).ok();
    }
}

fn connect(path: &Path) -> Result<Connection> {
    let connection = Connection::open(path)?;
    // Long enough for a server that was just killed to let go of the file.
    connection.busy_timeout(Duration::from_secs(1))?;
    connection.pragma_update(None, "locking_mode", "exclusive")?;
    let format: u32 = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
    ensure!(
        format <= FORMAT,
        "it has format {format}, and this program reads format {FORMAT}"
    );
    // A commit reaches the system before it returns, but does not wait for the disk.
    connection.execute_batch(&format!(
        "PRAGMA journal_mode = WAL;
         PRAGMA synchronous = NORMAL;
         CREATE TABLE IF NOT EXISTS games (id TEXT PRIMARY KEY, record TEXT NOT NULL);
         PRAGMA user_version = {FORMAT};"
    ))?;
    Ok(connection)
}

fn load(connection: &Connection) -> Result<Vec<Record>> {
    let mut query = connection.prepare("SELECT id, record FROM games")?;
    let mut rows = query.query([])?;
    let mut records = Vec::new();
    while let Some(row) = rows.next()? {
        match read_record(row) {
            Ok(record) => records.push(record),
            Err(error) => {
                let id = String::from_utf8_lossy(row.get_ref(0)?.as_bytes().unwrap_or_default());
                output::warn(format_args!("skipping damaged game {id:.64}: {error:#}"));
            }
        }
    }
    Ok(records)
}

fn read_record(row: &Row<'_>) -> Result<Record> {
    let json = row.get_ref(1)?.as_bytes().context("it is not text")?;
    let record: Record = serde_json::from_str(str::from_utf8(json)?)?;
    ensure!(
        row.get_ref(0)?.as_bytes()? == record.id.as_bytes(),
        "it is filed under another id"
    );
    ensure!(
        record.updated < UNIX_EPOCH + YEAR_10000,
        "its date is past the year 9999"
    );
    Ok(record)
}

fn write_all(mut connection: Connection, queue: &mpsc::Receiver<Change>) {
    while let Ok(first) = queue.recv() {
        let batch: Vec<Change> = iter::once(first).chain(queue.try_iter()).collect();
        if let Err(error) = commit(&mut connection, &batch) {
            // Dropping the batch drops its senders, which tells each waiting request of the failure.
            output::warn(format_args!("cannot store games: {error}"));
            continue;
        }
        for change in batch {
            if let Change::Save { committed, .. } = change {
                committed.send(()).ok();
            }
        }
    }
}

fn commit(connection: &mut Connection, batch: &[Change]) -> rusqlite::Result<()> {
    let transaction = connection.transaction()?;
    for change in batch {
        match change {
            Change::Save { id, json, .. } => transaction
                .prepare_cached(
                    "INSERT INTO games VALUES (?1, ?2) ON CONFLICT (id) DO UPDATE SET record = ?2",
                )?
                .execute([id, json])?,
            Change::Delete(id) => transaction
                .prepare_cached("DELETE FROM games WHERE id = ?1")?
                .execute([id])?,
        };
    }
    transaction.commit()
}
