//! A limit on the time that working out a bound may take.

use std::time::{Duration, Instant};

/// A stopped search must not wait long for its bound. Once this is spent, a parent's bound stands
/// in for those of its children.
#[derive(Clone, Copy)]
pub(super) struct Patience(Instant);

impl Patience {
    pub(super) fn begin() -> Self {
        Self(Instant::now() + Duration::from_millis(10))
    }

    pub(super) fn is_spent(self) -> bool {
        Instant::now() > self.0
    }
}
