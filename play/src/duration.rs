//! Durations on the command line.

use std::time::Duration;

const SHORTEST: Duration = Duration::from_millis(1);
const LONGEST: Duration = Duration::from_secs(365 * 24 * 60 * 60);

/// Reads `500ms`, `5s` or `2days`, within bounds that no clock overflows on.
pub(crate) fn parse(text: &str) -> Result<Duration, &'static str> {
    humantime::parse_duration(text)
        .ok()
        .filter(|duration| (SHORTEST..=LONGEST).contains(duration))
        .ok_or("write a time from 1ms to 365days with its unit, such as 500ms or 5s")
}
