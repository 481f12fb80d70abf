//! A state as it goes on the wire.

use hyper::body::Bytes;

use crate::api::State;

const BEFORE: &[u8] = b"data: ";
const AFTER: &[u8] = b"\n\n";

/// Written once, and shared by the reply and every event stream.
#[derive(Clone, Debug)]
pub(super) struct Snapshot(Bytes);

impl Snapshot {
    pub(super) fn of(state: &State) -> Self {
        let mut event = Vec::with_capacity(1000);
        event.extend(BEFORE);
        serde_json::to_writer(&mut event, state).expect("a state is plain data");
        event.extend(AFTER);
        Self(event.into())
    }

    pub(super) fn json(&self) -> Bytes {
        self.0.slice(BEFORE.len()..self.0.len() - AFTER.len())
    }

    /// As a server-sent event.
    pub(super) fn into_event(self) -> Bytes {
        self.0
    }
}
