//! The bounds on what clients can take from the server.

use std::time::Duration;

/// The limits that `othello serve` has options for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub(crate) games: usize,
    pub(crate) connections: usize,
    /// How long a client may take to send a request, or to accept a reply.
    pub(crate) timeout: Duration,
    /// How long a game is kept after its last change.
    pub(crate) abandon_after: Duration,
}
