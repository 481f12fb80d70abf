//! Picks the figures out of what an outside program printed.

use regex::RegexBuilder;
use searchbench_engines::Answer;
use serde_json::{Map, Value};

use crate::suite::Patterns;

/// Results are stored to the picosecond, so anything shorter is 0.
const SHORTEST_SECONDS: f64 = 1e-12;

/// What a program reported. A time of 0 says only that its clock is coarse, and counts as none.
#[derive(Debug, PartialEq)]
pub(super) struct Reading {
    pub answer: Answer,
    pub nodes: Option<u64>,
    pub iterations: Option<u64>,
    pub seconds: Option<f64>,
    pub cpu_seconds: Option<f64>,
    pub setup_seconds: Option<f64>,
}

impl Reading {
    /// Takes each figure from its pattern, or without one from the last JSON line with an answer.
    pub(super) fn of(stdout: &str, stderr: &str, patterns: &Patterns) -> Result<Self, String> {
        let line = match patterns.answer {
            Some(_) => Map::new(),
            None => json_line(stdout).ok_or("printed no JSON line with an `answer`")?,
        };
        let text = |name: &str, pattern: &Option<String>| match pattern {
            Some(pattern) => last_match(pattern, [stdout, stderr])
                .map(Some)
                .ok_or_else(|| format!("printed nothing that matches the `{name}` pattern")),
            None => Ok(field(&line, name)),
        };
        let count = |name, pattern| figure(name, text(name, pattern)?, count);
        let time = |name, pattern| {
            let time = figure(name, text(name, pattern)?, seconds)?;
            Ok::<_, String>(time.filter(|&time| time >= SHORTEST_SECONDS))
        };
        let answer = figure("answer", text("answer", &patterns.answer)?, integer)?;
        Ok(Self {
            answer: answer.ok_or("printed null for `answer`")?,
            nodes: count("nodes", &patterns.nodes)?,
            iterations: count("iterations", &None)?.filter(|&count| count > 0),
            seconds: time("seconds", &patterns.seconds)?,
            cpu_seconds: time("cpu_seconds", &None)?,
            setup_seconds: time("setup_seconds", &None)?,
        })
    }
}

fn json_line(output: &str) -> Option<Map<String, Value>> {
    let lines = output.trim_start_matches('\u{feff}').lines().rev();
    lines
        .filter(|line| line.contains("\"answer\""))
        .filter_map(|line| serde_json::from_str::<Map<String, Value>>(line).ok())
        .find(|object| object.contains_key("answer"))
}

fn field(object: &Map<String, Value>, name: &str) -> Option<String> {
    match object.get(name)? {
        Value::Null => None,
        Value::String(text) => Some(text.clone()),
        other => Some(other.to_string()),
    }
}

/// The first group of the last match, in the first stream that has one. Programs that print their
/// progress print their result last.
fn last_match(pattern: &str, streams: [&str; 2]) -> Option<String> {
    let mut builder = RegexBuilder::new(pattern);
    let pattern = builder.multi_line(true).crlf(true).build().ok()?;
    streams.into_iter().find_map(|stream| {
        let groups = pattern.captures_iter(stream).last()?;
        let group = groups.iter().skip(1).flatten().next()?;
        Some(group.as_str().to_owned())
    })
}

fn figure<T>(
    name: &str,
    text: Option<String>,
    parse: fn(&str) -> Option<T>,
) -> Result<Option<T>, String> {
    let read = |text: String| {
        parse(text.trim())
            .ok_or_else(|| format!("printed `{text:.40}` for `{name}`, which is no valid figure"))
    };
    text.map(read).transpose()
}

/// Reads `-18`, `+4`, `92.0` and `14,772,512`, but not `9,2`.
fn integer(text: &str) -> Option<Answer> {
    let whole = text.strip_suffix(".0").unwrap_or(text);
    let groups: Vec<&str> = whole.split([',', '_', '\'', ' ']).collect();
    let in_threes = groups.iter().skip(1).all(|group| group.len() == 3);
    groups.concat().parse().ok().filter(|_| in_threes)
}

fn count(text: &str) -> Option<u64> {
    integer(text)?.try_into().ok()
}

/// Reads `0.25`, `2.5e-1`, `250 ms` and `1:02:03.25`.
fn seconds(text: &str) -> Option<f64> {
    let number = text.trim_end_matches(char::is_alphabetic);
    let per_second = match &text[number.len()..] {
        "" | "s" => 1.0,
        "ms" => 1e3,
        "us" | "µs" => 1e6,
        "ns" => 1e9,
        _ => return None,
    };
    let mut parts = number.split(':');
    let total = parts.try_fold(0.0, |total: f64, part| {
        let part: f64 = part.trim().parse().ok()?;
        (0.0..1e15).contains(&part).then_some(60.0 * total + part)
    });
    Some(total? / per_second)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn json(stdout: &str) -> Result<Reading, String> {
        Reading::of(stdout, "", &Patterns::default())
    }

    #[test]
    fn the_last_json_line_counts_whatever_surrounds_it() {
        let output = "hello\r\n{\"answer\": 1}\r\n{\"answer\": 92, \"seconds\": 1e-3}\r\nbye";
        let reading = json(output).unwrap();
        assert_eq!((reading.answer, reading.nodes), (92, None));
        assert_eq!(reading.seconds, Some(0.001));
    }

    #[test]
    fn nonsense_is_named() {
        for (output, cause) in [
            ("92", "no JSON line"),
            (r#"{"answer": 9.5}"#, "`9.5` for `answer`"),
            (r#"{"answer": null}"#, "null for `answer`"),
            (r#"{"answer": 1, "nodes": -1}"#, "`-1` for `nodes`"),
            (r#"{"answer": 1, "seconds": -1}"#, "`-1` for `seconds`"),
            (r#"{"answer": 1, "seconds": "NaN"}"#, "`NaN` for `seconds`"),
        ] {
            assert!(json(output).unwrap_err().contains(cause), "{output}");
        }
    }

    #[test]
    fn a_time_of_zero_is_no_time() {
        assert_eq!(json(r#"{"answer":1,"seconds":0}"#).unwrap().seconds, None);
    }

    #[test]
    fn patterns_take_the_last_match_from_either_stream() {
        let patterns = Patterns {
            answer: Some(r"^score (\S+)$".into()),
            nodes: Some(r"([\d,]+) nodes".into()),
            seconds: Some(r"in (\S+)".into()),
        };
        let stdout = "score -2\r\nscore +04\r\n1,234,567 nodes\r\n";
        let reading = Reading::of(stdout, "done in 1:02.5", &patterns).unwrap();
        assert_eq!((reading.answer, reading.nodes), (4, Some(1_234_567)));
        assert_eq!(reading.seconds, Some(62.5));
        let error = Reading::of(stdout, "", &patterns).unwrap_err();
        assert!(error.contains("`seconds` pattern"));
    }

    #[test]
    fn numbers_may_carry_units_and_separators() {
        assert_eq!(seconds("250 ms"), Some(0.25));
        assert_eq!(seconds("3 weeks"), None);
        assert_eq!(integer("92.0"), Some(92));
        assert_eq!(integer("9,2"), None);
    }
}
