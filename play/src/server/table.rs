//! A game as it was last stored, and those who follow it.

use std::sync::Arc;
use std::time::SystemTime;

use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use super::record::Record;
use super::refusal::Refusal;
use super::store::Store;

/// A state as JSON, written once for all who are sent it.
pub(super) type Snapshot = Arc<str>;

pub(super) struct Table {
    record: Record,
    snapshot: Snapshot,
    /// Every follower gets every state. The length of a game bounds the queues.
    followers: Vec<UnboundedSender<Snapshot>>,
    over: bool,
    closed: bool,
}

impl Table {
    pub(super) fn new(record: Record) -> Self {
        Self {
            snapshot: snapshot(&record),
            over: record.game.turn().is_none(),
            record,
            followers: Vec::new(),
            closed: false,
        }
    }

    pub(super) fn record(&self) -> &Record {
        &self.record
    }

    pub(super) fn is_over(&self) -> bool {
        self.over
    }

    pub(super) fn snapshot(&self) -> Snapshot {
        Arc::clone(&self.snapshot)
    }

    /// The state now and after every change, until the game is over or dropped.
    pub(super) fn follow(&mut self) -> UnboundedReceiver<Snapshot> {
        let (follower, states) = unbounded_channel();
        follower.send(self.snapshot()).ok();
        self.followers.retain(|follower| !follower.is_closed());
        if !self.closed && !self.over {
            self.followers.push(follower);
        }
        states
    }

    /// Makes a change to a copy, stores it, and only then lets anyone see it.
    pub(super) async fn change<T>(
        &mut self,
        store: &Store,
        change: impl FnOnce(&mut Record) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        if self.closed {
            return Err(Refusal::NoSuchGame);
        }
        let mut record = self.record.clone();
        let result = change(&mut record)?;
        record.updated = SystemTime::now();
        store.save(&record).await?;
        self.snapshot = snapshot(&record);
        self.over = record.game.turn().is_none();
        self.record = record;
        self.followers
            .retain(|follower| follower.send(Arc::clone(&self.snapshot)).is_ok());
        if self.over {
            self.followers.clear();
        }
        Ok(result)
    }

    /// Drops the game, so that not even a request already on its way can bring it back.
    pub(super) fn close(&mut self, store: &Store) {
        self.closed = true;
        self.followers.clear();
        store.delete(self.record.id.clone());
    }
}

fn snapshot(record: &Record) -> Snapshot {
    let json = serde_json::to_string(&record.state());
    json.expect("a state is plain data").into()
}
