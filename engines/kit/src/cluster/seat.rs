//! One worker's dealings with its machine, whatever the type of its work.

use std::mem;
use std::sync::atomic::Ordering::SeqCst;

use super::machine::Machine;
use super::message::{Cause, Effort};
use super::protocol::Protocol;
use super::snapshot::Packed;

pub(super) struct Seat<'a> {
    pub machine: &'a Machine<'a>,
    /// The last collection of work for other machines to which this worker owes nothing more.
    collection: u64,
    /// The arrivals of work that it has noticed.
    arrivals: u64,
    /// The virtual time that it has yet to spend on messages.
    debt: u64,
}

impl<'a> Seat<'a> {
    pub(super) fn new(machine: &'a Machine<'a>) -> Self {
        Self {
            machine,
            collection: 0,
            arrivals: 0,
            debt: 0,
        }
    }

    pub(super) fn is_over(&self) -> bool {
        self.machine.signals.is_over.load(SeqCst) || self.machine.has_failed()
    }

    /// Whether the worker must leave its work.
    pub(super) fn is_pausing(&self) -> bool {
        self.machine.signals.is_pausing.load(SeqCst) || self.machine.has_failed()
    }

    /// Looks for messages, and says whether a busy worker owes another machine a share of its work.
    pub(super) fn owes_share(&mut self) -> bool {
        self.machine.look(false);
        self.pay();
        self.machine.signals.collections.load(SeqCst) != self.collection
    }

    /// Looks for messages, and says whether an idle worker should stop waiting for a local victim.
    pub(super) fn has_news(&mut self) -> bool {
        let (machine, signals) = (self.machine, &self.machine.signals);
        machine.look(true);
        self.debt += machine.take_handling_time();
        // After an arrival there will be victims soon, so it is worth looking often again.
        let arrivals = signals.arrivals.load(SeqCst);
        let has_arrival = mem::replace(&mut self.arrivals, arrivals) != arrivals;
        self.debt > 0 || has_arrival || signals.has_work.load(SeqCst) || self.is_over()
    }

    /// Takes a piece from the machine's pool.
    pub(super) fn take(&mut self) -> Option<Packed> {
        self.pay();
        let piece = self.machine.update(|protocol| {
            self.collection = protocol.collections;
            protocol.take()
        });
        self.pay();
        piece
    }

    /// Says that the worker is handing a piece to another of this machine.
    pub(super) fn hand_over(&self) {
        self.machine.update(Protocol::hand_over);
    }

    /// Says that the worker begins such a piece.
    pub(super) fn begin(&mut self) {
        self.machine.update(|protocol| {
            self.collection = protocol.collections;
            protocol.begin();
        });
    }

    pub(super) fn contribute(&mut self, share: Option<Packed>) {
        self.machine.update(|protocol| {
            self.collection = protocol.collections;
            protocol.contribute(share);
        });
        self.pay();
    }

    /// Ends the worker's piece, and hands in what is `left` of it.
    pub(super) fn end(&mut self, effort: Effort, left: Vec<Packed>) {
        self.machine.update(|protocol| {
            if self.collection != protocol.collections {
                protocol.contribute(None);
            }
            protocol.end(effort, left);
        });
    }

    pub(super) fn stop_all(&self) {
        self.machine.update(|protocol| protocol.stop(Cause::Solved));
    }

    fn pay(&mut self) {
        let debt = mem::take(&mut self.debt) + self.machine.take_handling_time();
        self.machine.surroundings.clock.charge(debt);
    }
}
