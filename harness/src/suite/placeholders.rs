//! The `{name}` placeholders in an outside program's arguments.

use std::path::Path;

use searchbench_engines::{Refusal, unknown_word};

use crate::record::InstanceInfo;
use crate::registry::AnyProblem;

/// The values of the placeholders.
pub(crate) struct Placeholders(Vec<(&'static str, String)>);

impl Placeholders {
    /// For a build step. `scratch` is the folder that `{build}` names.
    pub(crate) fn for_build(scratch: &Path) -> Self {
        Self(vec![("build", scratch.display().to_string())])
    }

    /// For one case. `{file}` holds the file's content until [`point_file_at`](Self::point_file_at).
    pub(crate) fn for_case(
        problem: &dyn AnyProblem,
        instance: &InstanceInfo,
        threads: usize,
        scratch: &Path,
    ) -> Result<Self, Refusal> {
        let mut values = Self(problem.placeholders(&instance.value)?);
        let json = &instance.value;
        let text = json.as_str().map_or_else(|| json.to_string(), Into::into);
        let text = values.get("instance").map_or(text, Into::into);
        for (name, value) in [
            ("instance", text.clone()),
            ("file", text),
            ("problem", problem.name().to_owned()),
            ("threads", threads.to_string()),
            ("build", scratch.display().to_string()),
        ] {
            if values.get(name).is_none() {
                values.0.push((name, value));
            }
        }
        Ok(values)
    }

    /// Makes `{file}` stand for `path`, and returns what to write there.
    pub(crate) fn point_file_at(&mut self, path: &Path) -> String {
        let file = self.0.iter_mut().find(|(name, _)| *name == "file");
        file.map(|(_, value)| std::mem::replace(value, path.display().to_string()))
            .unwrap_or_default()
    }

    /// The placeholders that are not empty.
    pub(crate) fn in_use(&self) -> Vec<&'static str> {
        let used = self.0.iter().filter(|(_, value)| !value.is_empty());
        used.map(|&(name, _)| name).collect()
    }

    /// Refuses an argument that is nothing but an unknown placeholder. Other braces may belong to
    /// the program, as in a script given on the command line.
    pub(super) fn check(&self, command: &[String]) -> Result<(), String> {
        let is_word = |name: &&str| name.chars().all(char::is_alphabetic) && !name.is_empty();
        let mut names = command.iter().filter_map(|it| braced(it).filter(is_word));
        match names.find(|name| self.get(name).is_none()) {
            Some(unknown) => {
                let valid: Vec<&str> = self.0.iter().map(|&(name, _)| name).collect();
                Err(unknown_word("placeholder", unknown, &valid))
            }
            None => Ok(()),
        }
    }

    /// Fills in `command`. Fails on an `{env:NAME}` that is not set.
    pub(crate) fn fill(&self, command: &[String]) -> Result<Vec<String>, String> {
        let mut filled = Vec::new();
        for argument in command {
            match braced(argument).and_then(|name| name.strip_suffix('?')) {
                Some(optional) => {
                    let value = self.get(optional).filter(|value| !value.is_empty());
                    filled.extend(value.map(str::to_owned));
                }
                None => filled.push(self.fill_argument(argument)?),
            }
        }
        Ok(filled)
    }

    fn fill_argument(&self, argument: &str) -> Result<String, String> {
        let mut pieces = argument.split('{');
        let mut filled = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let (name, rest) = piece.split_once('}').unwrap_or_default();
            match self.look_up(name)? {
                Some(value) => filled.extend([&value, rest]),
                None => filled.extend(["{", piece]),
            }
        }
        Ok(filled)
    }

    fn look_up(&self, name: &str) -> Result<Option<String>, String> {
        match name.strip_prefix("env:") {
            Some(variable) => std::env::var(variable)
                .map(Some)
                .map_err(|_| format!("the environment variable {variable} is not set")),
            None => Ok(self.get(name).map(str::to_owned)),
        }
    }

    fn get(&self, name: &str) -> Option<&str> {
        let found = self.0.iter().find(|(own, _)| *own == name);
        found.map(|(_, value)| value.as_str())
    }
}

/// Whether `command` has the placeholder `name`.
pub(crate) fn mentions(command: &[String], name: &str) -> bool {
    let spellings = [format!("{{{name}}}"), format!("{{{name}?}}")];
    let has = |word: &String| spellings.iter().any(|spelling| word.contains(spelling));
    command.iter().any(has)
}

fn braced(argument: &str) -> Option<&str> {
    argument.strip_prefix('{')?.strip_suffix('}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_known_names_are_replaced_and_only_once() {
        let values = Placeholders(vec![("n", "8".into()), ("odd", "{n}".into())]);
        let command = ["q{n}-{n}", "{odd}", "{n?}", "{depth?}", "{'a': {n}, {x}}"];
        let filled = values.fill(&command.map(String::from)).unwrap();
        assert_eq!(filled, ["q8-8", "{n}", "8", "{'a': 8, {x}}"]);
    }

    #[test]
    fn an_unset_variable_is_named() {
        let command = ["{env:SEARCHBENCH_NEVER_SET}/x".to_owned()];
        let error = Placeholders(Vec::new()).fill(&command).unwrap_err();
        assert!(error.contains("SEARCHBENCH_NEVER_SET"));
    }
}
