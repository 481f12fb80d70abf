//! Holds the games, and makes changes to each one at a time, in the order that they came.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use searchbench_engines::othello::Color;
use tokio::time::sleep;

use super::Limits;
use super::record::Record;
use super::refusal::Refusal;
use super::snapshot::Snapshot;
use super::store::Store;
use super::table::Table;
use super::thinkers::Thinkers;
use crate::api::{MoveRequest, NewGame, Ticket};
use crate::output;

/// Tokio's lock is fair, which is what serves racing moves first come, first served.
pub(super) type SharedTable = Arc<tokio::sync::Mutex<Table>>;

const SWEEP_INTERVAL: Duration = Duration::from_secs(60);
const COMPUTER_RETRY: Duration = Duration::from_secs(5);

pub(super) struct Referee {
    tables: Mutex<HashMap<String, SharedTable>>,
    store: Store,
    thinkers: Thinkers,
    pub(super) limits: Limits,
}

impl Referee {
    /// Takes up the stored games where they stood.
    pub(super) fn start(store: Store, records: Vec<Record>, limits: Limits) -> Arc<Self> {
        let referee = Arc::new(Self {
            tables: Mutex::default(),
            store,
            thinkers: Thinkers::new(),
            limits,
        });
        for record in records {
            let (id, thinking) = (record.id.clone(), record.computer_to_move().is_some());
            let table = share(record);
            if thinking {
                referee.wake_computer(&table);
            }
            referee.tables().insert(id, table);
        }
        tokio::spawn(Arc::clone(&referee).sweep());
        referee
    }

    pub(super) fn table(&self, id: &str) -> Result<SharedTable, Refusal> {
        self.tables().get(id).cloned().ok_or(Refusal::NoSuchGame)
    }

    pub(super) async fn create(self: Arc<Self>, wish: NewGame) -> Result<Ticket, Refusal> {
        let (record, ticket) = Record::create(wish)?;
        let table = share(record.clone());
        self.admit(&record.id, &table)?;
        if let Err(refusal) = self.store.save(&record).await {
            self.tables().remove(&record.id);
            return Err(refusal);
        }
        if record.computer_to_move().is_some() {
            self.wake_computer(&table);
        }
        Ok(ticket)
    }

    pub(super) async fn join(
        self: Arc<Self>,
        table: SharedTable,
        key: Option<String>,
    ) -> Result<Ticket, Refusal> {
        let mut table = table.lock().await;
        match key.as_ref().and_then(|key| table.record().ticket_for(key)) {
            Some(ticket) => Ok(ticket),
            None => table.change(&self.store, |record| record.join(key)).await,
        }
    }

    pub(super) async fn play(
        self: Arc<Self>,
        shared: SharedTable,
        color: Color,
        request: MoveRequest,
    ) -> Result<Snapshot, Refusal> {
        let mut table = shared.lock().await;
        table
            .change(&self.store, |record| record.play(color, request))
            .await?;
        if table.record().computer_to_move().is_some() {
            self.wake_computer(&shared);
        }
        Ok(table.snapshot())
    }

    /// Adds a table. At the limit, the game that ended longest ago makes room.
    fn admit(&self, id: &str, table: &SharedTable) -> Result<(), Refusal> {
        let mut tables = self.tables();
        while tables.len() >= self.limits.games {
            let finished = tables.values().filter_map(|table| {
                let table = Arc::clone(table).try_lock_owned().ok()?;
                table.is_over().then_some(table)
            });
            let mut oldest = finished
                .min_by_key(|table| table.record().updated)
                .ok_or(Refusal::TooManyGames(self.limits.games))?;
            oldest.close(&self.store);
            tables.remove(&oldest.record().id);
        }
        tables.insert(id.to_owned(), Arc::clone(table));
        Ok(())
    }

    async fn sweep(self: Arc<Self>) {
        let lifetime = self.limits.abandon_after;
        loop {
            self.tables().retain(|_, table| {
                let Ok(mut table) = table.try_lock() else {
                    return true;
                };
                let idle = table.record().updated.elapsed().unwrap_or_default();
                if idle >= lifetime {
                    table.close(&self.store);
                }
                idle < lifetime
            });
            sleep(SWEEP_INTERVAL.min(lifetime / 4)).await;
        }
    }

    fn wake_computer(self: &Arc<Self>, table: &SharedTable) {
        let (referee, table) = (Arc::clone(self), Arc::clone(table));
        tokio::spawn(async move {
            while let Err(error) = referee.play_computer(&table).await {
                if let Some(Refusal::NoSuchGame) = error.downcast_ref() {
                    return;
                }
                output::warn(format_args!("the computer cannot move: {error:#}"));
                sleep(COMPUTER_RETRY).await;
            }
        });
    }

    /// Plays until it is the person's turn. The table is not locked while the computer thinks.
    async fn play_computer(&self, shared: &SharedTable) -> anyhow::Result<()> {
        let mut table = shared.lock().await;
        while let Some(level) = table.record().computer_to_move() {
            let game = table.record().game.clone();
            drop(table);
            let square = self.thinkers.choose(level, *game.position()).await?;
            let request = MoveRequest::new(square, game.moves().len());
            let color = game.position().side();
            table = shared.lock().await;
            table
                .change(&self.store, |record| record.play(color, request))
                .await?;
        }
        Ok(())
    }

    fn tables(&self) -> MutexGuard<'_, HashMap<String, SharedTable>> {
        self.tables.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn share(record: Record) -> SharedTable {
    Arc::new(Table::new(record).into())
}
