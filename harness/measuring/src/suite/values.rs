//! The small values of suites and flags: times, sizes, counts and names.

use std::ops::RangeInclusive;
use std::time::Duration;

use searchbench_kit::{MAX_THREADS, unknown_word};
use searchbench_results::{escape, units};
use toml::Value;

use crate::system;

pub const MAX_ROUNDS: u32 = 10_000;
/// Between simulated machines.
pub const DEFAULT_LATENCY: Duration = Duration::from_micros(20);
const LONGEST_LATENCY: Duration = Duration::from_secs(1);
const MAX_NAME: usize = 200;
/// A year. Longer times would overflow the clocks.
const MAX_SECONDS: f64 = 365.0 * 86_400.0;

/// The hint for a path or pattern whose backslashes TOML read as escapes.
pub(super) const BACKSLASH: &str =
    "a backslash in double quotes starts an escape; put the string in 'single quotes'";

const MEMORY_UNITS: [(&str, f64); 7] = [
    ("B", 1.0),
    ("kB", 1e3),
    ("MB", 1e6),
    ("GB", 1e9),
    ("KiB", 1024.0),
    ("MiB", 1024.0 * 1024.0),
    ("GiB", 1024.0 * 1024.0 * 1024.0),
];

/// Reads a time such as `50ms`, `1.5s` or `1h 30m`.
pub fn parse_time(text: &str) -> Result<Duration, String> {
    let seconds = match amount_and_unit(text) {
        Some((amount, unit)) => {
            let unknown = || unknown_unit(text, unit, &["ns", "us", "ms", "s", "min", "h"]);
            units::in_seconds(amount, units::time_unit(unit).ok_or_else(unknown)?)
        }
        None => (humantime::parse_duration(text).map(|time| time.as_secs_f64()))
            .map_err(|_| no_quantity(text, "500ms"))?,
    };
    match (1e-9..=MAX_SECONDS).contains(&seconds) {
        true => Ok(Duration::from_secs_f64(seconds)),
        false => Err(format!("`{text}` is not a time from 1ns to a year")),
    }
}

pub(super) fn time(value: &Value) -> Result<Duration, String> {
    parse_time(&plain(value))
}

/// Reads the time that a message takes from one machine to another.
pub fn parse_latency(text: &str) -> Result<Duration, String> {
    match parse_time(text)? {
        time if time <= LONGEST_LATENCY => Ok(time),
        _ => Err(format!(
            "`{text}` is too long for a latency; use at most 1s"
        )),
    }
}

/// Reads `5%` as 0.05. A bare number could mean either, so the sign is needed.
pub fn parse_share(text: &str) -> Result<f64, &'static str> {
    let percent = text
        .trim()
        .strip_suffix('%')
        .and_then(|number| number.trim().parse().ok());
    let percent = percent.filter(|percent: &f64| percent.is_finite() && *percent >= 0.0);
    Ok(percent.ok_or("give a percentage of 0 or more with its sign, such as 5%")? / 100.0)
}

/// Reads how narrow the confidence intervals of ratios must be.
pub fn parse_precision(text: &str) -> Result<f64, String> {
    let share = parse_share(text).ok().filter(|&it| it > 0.0 && it <= 1.0);
    share.ok_or_else(|| {
        format!(
            "`{text}` is not a precision; give a percentage above 0 and up to 100, such as \"5%\""
        )
    })
}

/// Reads a size such as `2GB`.
pub fn parse_memory(text: &str) -> Result<u64, String> {
    let (amount, unit) = amount_and_unit(text).ok_or_else(|| no_quantity(text, "64MB"))?;
    let known = MEMORY_UNITS
        .iter()
        .find(|(own, _)| own.eq_ignore_ascii_case(unit));
    let bytes = known.map(|(_, size)| (amount * size).round() as u64);
    bytes.ok_or_else(|| unknown_unit(text, unit, &MEMORY_UNITS.map(|(name, _)| name)))
}

pub(super) fn memory(value: &Value) -> Result<u64, String> {
    parse_memory(&plain(value))
}

fn amount_and_unit(text: &str) -> Option<(f64, &str)> {
    let text = text.trim();
    let (number, unit) = text.split_at(text.trim_end_matches(char::is_alphabetic).len());
    let amount: f64 = number.trim().parse().ok()?;
    (amount > 0.0 && !unit.is_empty()).then_some((amount, unit))
}

fn no_quantity(text: &str, example: &str) -> String {
    format!("`{text}` is not a positive number with a unit, such as {example}")
}

fn unknown_unit(text: &str, unit: &str, known: &[&str]) -> String {
    format!("`{text}` has an {}", unknown_word("unit", unit, known))
}

/// A value as one would type it in a flag: a string without its quotes.
pub(super) fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), Into::into)
}

/// Thread counts, rising, each once.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Threads(pub(super) Vec<usize>);

impl Threads {
    pub fn one() -> Self {
        Self(vec![1])
    }

    /// Reads `1,2,4`, or `auto` for 1, 2, 4 and so on up to all the CPUs that we may use.
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut counts = Vec::new();
        for word in text.split(',').map(str::trim) {
            match word.parse() {
                Ok(count @ 1..=MAX_THREADS) => counts.push(count),
                _ if word == "auto" => counts.extend(doubling(system::usable_cpus())),
                _ => {
                    return Err(format!(
                        "`{word}` is not a thread count; use numbers from 1 to {MAX_THREADS}, or auto"
                    ));
                }
            }
        }
        counts.sort_unstable();
        counts.dedup();
        Ok(Self(counts))
    }

    /// The counts, and 1, which speed-ups are taken against.
    pub(super) fn and_one(self) -> Vec<usize> {
        let several = self.0.into_iter().filter(|&count| count > 1);
        [1].into_iter().chain(several).collect()
    }

    pub(super) fn read(value: &Value) -> Result<Self, String> {
        match value.as_array() {
            Some(counts) => Self::parse(&Vec::from_iter(counts.iter().map(plain)).join(",")),
            None => Self::parse(&plain(value)),
        }
    }
}

fn doubling(cpus: usize) -> impl Iterator<Item = usize> {
    let all = cpus.min(MAX_THREADS);
    let powers = (0..).map(|power| 1 << power);
    powers.take_while(move |&count| count < all).chain([all])
}

/// Reads a number of rounds.
pub fn parse_rounds(text: &str) -> Result<u32, String> {
    let count = text.trim().parse().ok();
    count
        .filter(|count| (1..=MAX_ROUNDS).contains(count))
        .ok_or_else(|| format!("cannot run {text} rounds; use 1 to {MAX_ROUNDS}"))
}

pub(super) fn rounds(count: &i64) -> Result<u32, String> {
    parse_rounds(&count.to_string())
}

/// The integers of `12..16`, both ends included.
pub(super) fn range(text: &str) -> Option<RangeInclusive<i64>> {
    let (low, high) = text.split_once("..")?;
    let high = high.strip_prefix('=').unwrap_or(high);
    Some(low.trim().parse().ok()?..=high.trim().parse().ok()?)
}

/// Checks and tidies a name, so that it survives being written to CSV and read back.
pub(super) fn name(text: &str) -> Result<String, String> {
    let name = text.trim();
    let length = name.chars().count();
    if (1..=MAX_NAME).contains(&length) && !name.contains(char::is_control) {
        return Ok(escape::plain(name));
    }
    Err(format!(
        "a name needs 1 to {MAX_NAME} characters on one line, with no control character"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn auto_doubles_up_to_all_cpus() {
        let counts = |cpus| Vec::from_iter(doubling(cpus));
        assert_eq!(counts(1), [1]);
        assert_eq!(counts(8), [1, 2, 4, 8]);
        assert_eq!(counts(12), [1, 2, 4, 8, 12]);
    }

    #[test]
    fn quantities_need_a_unit() {
        assert_eq!(parse_time("1.5 s"), Ok(Duration::from_millis(1500)));
        assert_eq!(parse_time("1m 30s"), Ok(Duration::from_secs(90)));
        assert_eq!(parse_time("10M"), Ok(Duration::from_secs(600)));
        assert_eq!(parse_time(".5e3μs"), Ok(Duration::from_micros(500)));
        assert_eq!(memory(&"10MB".into()), Ok(10_000_000));
        assert_eq!(memory(&"1 kib".into()), Ok(1024));
        for bad in ["10", "0s", "-1s", "1e400s", "fast", ""] {
            assert!(parse_time(bad).is_err(), "{bad}");
        }
    }
}
