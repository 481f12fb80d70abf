//! Counts and times, in the many ways in which programs print them.

use std::sync::LazyLock;

use regex::Regex;
use searchbench_engines::Answer;

/// What may stand between groups of three digits, other than a dot.
const GROUPERS: [char; 8] = [',', '_', '\'', '’', ' ', '\u{a0}', '\u{2009}', '\u{202f}'];

/// Each unit's spellings, and how many of it make how many seconds.
const UNITS: [(&str, f64, f64); 6] = [
    ("s sec secs second seconds", 1.0, 1.0),
    (
        "ms msec msecs millis millisec millisecs millisecond milliseconds",
        1e3,
        1.0,
    ),
    // The micro sign and the Greek letter look alike, but are different characters.
    (
        "us \u{b5}s \u{3bc}s usec usecs \u{b5}sec \u{3bc}sec micros microsec microsecs microsecond microseconds",
        1e6,
        1.0,
    ),
    (
        "ns nsec nsecs nanos nanosec nanosecs nanosecond nanoseconds",
        1e9,
        1.0,
    ),
    ("m min mins minute minutes", 1.0, 60.0),
    ("h hr hrs hour hours", 1.0, 3600.0),
];

/// A number, and the word after it.
static AMOUNT: LazyLock<Regex> = LazyLock::new(|| {
    let number =
        r"\+?(?:[0-9]+(?:[.,_'’\u{a0}\u{2009}\u{202f}][0-9]+)*\.?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?";
    Regex::new(&format!(
        r"^[ \t]*({number})[ \t\u{{a0}}\u{{202f}}]*(\p{{L}}*)"
    ))
    .expect("it is valid")
});

/// Reads `-18`, `+4`, `92.0`, `14,772,512` and `14.772.512`, but not `9,2` or `14.200`.
pub(super) fn integer(text: &str) -> Option<Answer> {
    let text = text.replace('−', "-");
    let whole = match text.rsplit_once('.') {
        Some((whole, zeros)) if zeros.len() != 3 && zeros.bytes().all(|it| it == b'0') => whole,
        _ => &text,
    };
    let groups: Vec<&str> = match whole.matches('.').count() {
        2.. => whole.split('.').collect(),
        _ => whole.split(GROUPERS).collect(),
    };
    let in_threes = groups.iter().skip(1).all(|group| group.len() == 3);
    groups.concat().parse().ok().filter(|_| in_threes)
}

pub(super) fn count(text: &str) -> Option<u64> {
    integer(text)?.try_into().ok()
}

/// Whether `text`, like `14.200`, is a whole number in some countries and a fraction in others.
pub(super) fn has_ambiguous_dot(text: &str) -> bool {
    text.contains('.') && integer(&text.replace('.', ",")).is_some()
}

/// Reads `0.25`, `2.5e-1`, `0,25 s`, `250 ms`, `0m0.250s` and `1:02:03.25`, as printed by a process
/// that `lived` so many seconds.
pub(super) fn seconds(text: &str, lived: f64) -> Option<f64> {
    let (seconds, length) = leading_seconds(text, lived)?;
    // A full stop may end the sentence.
    matches!(text[length..].trim(), "" | ".").then_some(seconds)
}

/// The time that `text` begins with, and its length with any units.
pub(super) fn leading_seconds(text: &str, lived: f64) -> Option<(f64, usize)> {
    let (mut total, mut length) = (0.0, 0);
    // The hours and minutes of `1:02:03.25`.
    while let Some((part, rest)) = text[length..].split_once(':')
        && let Ok(amount) = part.trim_start().parse::<u32>()
        && rest.starts_with(|it: char| it.is_ascii_digit())
    {
        (total, length) = (60.0 * (total + f64::from(amount)), length + part.len() + 1);
    }
    let (start, mut last_size) = (length, f64::INFINITY);
    while let Some(found) = AMOUNT.captures(&text[length..]) {
        let unit = unit(&found[2]).filter(|(count, size)| size / count < last_size);
        if unit.is_none() && length > start {
            break;
        }
        let (count, size) = unit.unwrap_or((1.0, 1.0));
        total += decimal(&found[1], lived * count / size)? * size / count;
        length += found.get(if unit.is_some() { 2 } else { 1 })?.end();
        last_size = size / count;
        // Only hours and minutes have smaller units after them, as in `1m 30s`.
        if size == 1.0 {
            break;
        }
    }
    (length > start && total < 1e15).then_some((total, length))
}

fn unit(word: &str) -> Option<(f64, f64)> {
    let is_spelled = |spellings: &str| spellings.split(' ').any(|it| it.eq_ignore_ascii_case(word));
    // A capital M after a figure means millions.
    let found = UNITS.iter().find(|unit| word != "M" && is_spelled(unit.0));
    found.map(|&(_, count, size)| (count, size))
}

/// Reads a number with a decimal point or a decimal comma. `1,234` could have either a comma for
/// thousands or a decimal one, and has the first unless that would exceed `most`.
fn decimal(text: &str, most: f64) -> Option<f64> {
    let text = text.trim_end_matches('.');
    let grouped = integer(text).map(|whole| whole as f64);
    let mark = match text.rfind(['.', ',']) {
        Some(mark) if text.matches(&text[mark..=mark]).count() == 1 => mark,
        _ => return grouped.or(text.parse().ok()),
    };
    let has_thousands = &text[mark..=mark] == "," && !text.starts_with('0');
    grouped
        .filter(|&it| has_thousands && it <= most)
        .or_else(|| {
            let whole = text[..mark].replace(|it| it == '.' || GROUPERS.contains(&it), "");
            format!("{whole}.{}", &text[mark + 1..]).parse().ok()
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_read_as_programs_print_them() {
        for (text, expected) in [
            ("0.25", 0.25),
            (".25", 0.25),
            ("2.5e-1", 0.25),
            ("250 ms", 0.25),
            ("0.001 seconds.", 0.001),
            ("850 \u{3bc}s", 0.00085),
            ("850\u{b5}s", 0.00085),
            ("0m0.001s", 0.001),
            ("0m1,234s", 1.234),
            ("1h 2min 3s", 3723.0),
            ("1:02:03.25", 3723.25),
            ("0,001 s", 0.001),
            ("1,5", 1.5),
            ("1,234 ms", 1.234),
            ("9,500 ms", 0.0095),
            ("1,234.5 ms", 1.2345),
            ("1.234,5 ms", 1.2345),
            ("1,234,567 ns", 0.001_234_567),
        ] {
            let read = seconds(text, 2.0).unwrap_or(f64::NAN);
            assert!((read - expected).abs() < 1e-12, "{text} read as {read}");
        }
        for text in ["3 weeks", "-1", "NaN", "", "1:", "1.2.3"] {
            assert_eq!(seconds(text, 2.0), None, "{text}");
        }
    }

    #[test]
    fn whole_numbers_may_have_separators() {
        for text in [
            "14772512",
            "14,772,512",
            "14.772.512",
            "14 772 512",
            "14772512.00",
        ] {
            assert_eq!(integer(text), Some(14_772_512), "{text}");
        }
        assert_eq!(integer("9,2"), None);
        assert_eq!(integer("92.000"), None);
        assert!(has_ambiguous_dot("14.200") && !has_ambiguous_dot("14.2"));
    }
}
