//! The solutions and bounds that an outside program prints on its way, each with its time.

use regex::Regex;
use searchbench_kit::{Goal, Improvement, Value};

use super::matching::{Kind, compile, matches};
use super::numbers;
use super::reading::{field, invalid, json_object};
use crate::measure::capture::as_shown;
use crate::measure::protocol::Values;
use crate::suite::Patterns;

/// The most improvements that a sample keeps. Beyond them, every other one goes.
const MOST_KEPT: usize = 1000;

#[derive(Debug, Default)]
pub(super) struct Solutions {
    pub improvements: Vec<Improvement>,
    /// The value that was printed last.
    pub last: Option<Value>,
}

impl Solutions {
    /// Reads `lines` in the order of their times. A figure without a pattern is looked for in JSON.
    pub(super) fn of(
        lines: &[(f64, String)],
        patterns: &Patterns,
        values: Values,
    ) -> Result<Self, String> {
        let [best, bound] =
            [&patterns.best, &patterns.bound].map(|it| it.as_deref().and_then(compile));
        let mut solutions = Self::default();
        for (seconds, line) in lines {
            let line = as_shown(line);
            for value in printed("best", best.as_ref(), &line, values)? {
                solutions.last = Some(value);
                solutions.note(*seconds, Some(value), None, values.goal);
            }
            // Solvers print `inf` or `-` for as long as they have no bound.
            for value in printed("bound", bound.as_ref(), &line, values).unwrap_or_default() {
                solutions.note(*seconds, None, Some(value), values.goal);
            }
        }
        Ok(solutions)
    }

    /// Records a solution or a bound, if it improves on those before.
    pub(super) fn note(
        &mut self,
        seconds: f64,
        best: Option<Value>,
        bound: Option<Value>,
        goal: Option<Goal>,
    ) {
        let before = self.latest();
        let is_worse = |new, old| goal.is_some_and(|goal| goal.prefers(old, new));
        let best = best
            .filter(|&new| !before.0.is_some_and(|old| is_worse(new, old)))
            .or(before.0);
        let bound = bound
            .filter(|&new| !before.1.is_some_and(|old| is_worse(old, new)))
            .or(before.1);
        if (best, bound) == before {
            return;
        }
        if self.improvements.len() == MOST_KEPT {
            self.improvements = self.improvements.iter().step_by(2).cloned().collect();
        }
        self.improvements.push(Improvement {
            seconds,
            best,
            bound,
        });
    }

    /// The best value and the tightest bound.
    pub(super) fn latest(&self) -> (Option<Value>, Option<Value>) {
        (self.improvements.last()).map_or((None, None), |it| (it.best, it.bound))
    }

    /// A warning if several came at once, at the end of a run that `lived` much longer.
    pub(super) fn buffering(&self, lived: f64) -> Option<String> {
        let (first, last) = (
            self.improvements.first()?,
            self.improvements.get(2..)?.last()?,
        );
        (lived > 0.2 && first.seconds > 0.9 * lived && last.seconds - first.seconds < 0.002).then(|| {
            "all its solutions arrived at once, so their times may be those of its exit; have it flush each line".to_owned()
        })
    }
}

fn printed(
    name: &str,
    pattern: Option<&Regex>,
    line: &str,
    values: Values,
) -> Result<Vec<Value>, String> {
    let texts = match pattern {
        Some(regex) => {
            Vec::from_iter(matches(regex, line, Kind::Value).map(|it| it.text.to_owned()))
        }
        None => Vec::from_iter(json_object(line, name).and_then(|it| field(&it, name))),
    };
    let read = |text: &String| {
        numbers::value(text.trim(), values.are_real).map_err(|_| invalid(name, text, Kind::Value))
    };
    match pattern {
        Some(_) => texts.iter().map(read).collect(),
        // A program's JSON may use the word for something else, such as its best move.
        None => Ok(texts
            .iter()
            .flat_map(read)
            .filter(|_| values.goal.is_some())
            .collect()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_improvements_are_kept_each_with_its_time() {
        let lines = [
            "o 58",
            "{\"bound\": 30}",
            "o 60",
            "{\"bound\": 20}",
            "o 4.15e1\r",
            "c o 1",
        ];
        let lines = Vec::from_iter((1..).map(f64::from).zip(lines.map(String::from)));
        let patterns = Patterns {
            best: Some(r"^o (\S+)".into()),
            ..Patterns::default()
        };
        let values = Values {
            goal: Some(Goal::Minimise),
            are_real: false,
        };
        let found = Solutions::of(&lines, &patterns, values).unwrap();
        let times = Vec::from_iter(found.improvements.iter().map(|it| it.seconds));
        assert_eq!(times, [1.0, 2.0, 5.0]);
        assert_eq!(found.latest(), (Some(41.5.into()), Some(30.into())));
    }
}
