//! How long to wait before trying again.

use std::time::Duration;

const FIRST: Duration = Duration::from_millis(100);
const LONGEST: Duration = Duration::from_secs(2);

/// Pauses that double, up to a limit.
#[derive(Debug, Default)]
pub(super) struct Backoff {
    pub(super) failures: u32,
}

impl Backoff {
    pub(super) async fn wait(&mut self) {
        let pause = FIRST.saturating_mul(2_u32.saturating_pow(self.failures));
        self.failures += 1;
        // Clients that lost the same server should not all return at once.
        tokio::time::sleep(pause.min(LONGEST).mul_f64(rand::random_range(0.5..1.0))).await;
    }
}
