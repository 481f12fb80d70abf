//! The small values of suites and flags: times, sizes, counts and names.

use std::ops::RangeInclusive;
use std::time::Duration;

use searchbench_engines::{MAX_THREADS, unknown_word};
use toml::Value;

use crate::{escape, system};

pub(crate) const MAX_ROUNDS: u32 = 10_000;
const MAX_NAME: usize = 200;
/// A year. Longer times would overflow the clocks.
const MAX_SECONDS: f64 = 365.0 * 86_400.0;

/// The mend for a path or a pattern that TOML's escapes have spoilt.
pub(super) const BACKSLASH: &str =
    "a backslash in double quotes starts an escape; put the string in 'single quotes'";

const TIME_UNITS: &[(&str, f64)] = &[
    ("ns", 1e-9),
    ("us", 1e-6),
    ("µs", 1e-6),
    ("μs", 1e-6),
    ("ms", 1e-3),
    ("s", 1.0),
    ("m", 60.0),
    ("min", 60.0),
    ("h", 3600.0),
];

const MEMORY_UNITS: &[(&str, f64)] = &[
    ("B", 1.0),
    ("kB", 1e3),
    ("MB", 1e6),
    ("GB", 1e9),
    ("KiB", 1024.0),
    ("MiB", 1024.0 * 1024.0),
    ("GiB", 1024.0 * 1024.0 * 1024.0),
];

/// Reads a time such as `50ms`, `1.5s` or `1h 30m`.
pub(crate) fn parse_time(text: &str) -> Result<Duration, String> {
    let seconds = quantity(text, TIME_UNITS, "10s").or_else(|error| {
        let spelled_out = humantime::parse_duration(text).map_err(|_| error);
        spelled_out.map(|time| time.as_secs_f64())
    })?;
    match (1e-9..=MAX_SECONDS).contains(&seconds) {
        true => Ok(Duration::from_secs_f64(seconds)),
        false => Err(format!("`{text}` is not a time from 1ns to a year")),
    }
}

pub(super) fn time(value: &Value) -> Result<Duration, String> {
    parse_time(&plain(value))
}

/// Reads `5%` as 0.05. A bare number could mean either, so the sign is needed.
pub(crate) fn parse_share(text: &str) -> Result<f64, &'static str> {
    let percent = text
        .trim()
        .strip_suffix('%')
        .and_then(|number| number.trim().parse().ok());
    let percent = percent.filter(|percent: &f64| percent.is_finite() && *percent >= 0.0);
    Ok(percent.ok_or("give a percentage of 0 or more with its sign, such as 5%")? / 100.0)
}

/// Reads how sharp ratios are to be.
pub(crate) fn parse_precision(text: &str) -> Result<f64, String> {
    let share = parse_share(text).ok().filter(|&it| it > 0.0 && it <= 1.0);
    share.ok_or_else(|| {
        format!(
            "`{text}` is not a precision; give a percentage above 0 and up to 100, such as \"5%\""
        )
    })
}

/// Reads a size such as `2GB`.
pub(crate) fn parse_memory(text: &str) -> Result<u64, String> {
    quantity(text, MEMORY_UNITS, "10MB").map(|bytes| bytes.round() as u64)
}

pub(super) fn memory(value: &Value) -> Result<u64, String> {
    parse_memory(&plain(value))
}

fn quantity(text: &str, units: &[(&str, f64)], example: &str) -> Result<f64, String> {
    let text = text.trim();
    let number = text.trim_end_matches(char::is_alphabetic);
    let unit = &text[number.len()..];
    let amount = number.trim().parse::<f64>().ok();
    let Some(amount) = amount.filter(|amount| *amount > 0.0 && !unit.is_empty()) else {
        return Err(format!(
            "`{text}` is not a positive number with a unit, such as \"{example}\""
        ));
    };
    let known = units.iter().find(|(own, _)| own.eq_ignore_ascii_case(unit));
    known.map(|(_, scale)| amount * scale).ok_or_else(|| {
        let names: Vec<&str> = units.iter().map(|&(name, _)| name).collect();
        format!("`{text}` has an {}", unknown_word("unit", unit, &names))
    })
}

/// A value as one would type it in a flag: a string without its quotes.
pub(super) fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), Into::into)
}

/// Thread counts, rising, each once.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Threads(pub(super) Vec<usize>);

impl Threads {
    pub(crate) fn one() -> Self {
        Self(vec![1])
    }

    /// Reads `1,2,4`, or `auto` for 1, 2, 4 and so on up to all the CPUs that we may use.
    pub(crate) fn parse(text: &str) -> Result<Self, String> {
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
pub(crate) fn parse_rounds(text: &str) -> Result<u32, String> {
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

/// A name that reads the same from every file that it is written to.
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
        assert_eq!(memory(&"10MB".into()), Ok(10_000_000));
        assert_eq!(memory(&"1 kib".into()), Ok(1024));
        for bad in ["10", "0s", "-1s", "1e400s", "fast", ""] {
            assert!(parse_time(bad).is_err(), "{bad}");
        }
    }
}
