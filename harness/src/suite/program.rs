//! An `[engine.NAME]` table: any program as an engine.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use regex::Regex;
use serde::{Deserialize, Serialize};
use toml::Value;

use super::file::EngineTable;
use super::placeholders::{Placeholders, mentions};
use super::source::Source;
use super::values;
use crate::record::{EngineInfo, NamedFile};

/// An outside program. Its commands still hold their placeholders.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Program {
    pub command: Vec<String>,
    pub old_command: Option<Vec<String>>,
    pub build: Option<Vec<String>>,
    pub patterns: Patterns,
    /// The most rounds that it takes part in.
    pub rounds: Option<u32>,
    /// Where it runs.
    #[serde(skip)]
    pub directory: PathBuf,
}

/// Regular expressions whose first group is a figure.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Patterns {
    pub answer: Option<String>,
    pub nodes: Option<String>,
    pub seconds: Option<String>,
}

impl Program {
    pub(super) fn read(table: &EngineTable, source: &Source) -> Result<Self> {
        let build_step = |value| {
            let step = arguments(value)?;
            let checked = Placeholders::for_build(Path::new("")).check(&step);
            checked.map(|()| step)
        };
        Ok(Self {
            command: source.read(&table.command, arguments)?,
            old_command: source.read_key(&table.old_command, arguments)?,
            build: source.read_key(&table.build, build_step)?,
            patterns: Patterns {
                answer: source.read_key(&table.answer, |text| pattern(text))?,
                nodes: source.read_key(&table.nodes, |text| pattern(text))?,
                seconds: source.read_key(&table.seconds, |text| pattern(text))?,
            },
            rounds: source.read_key(&table.rounds, values::rounds)?,
            directory: source.directory.clone(),
        })
    }

    /// `node` is what the problem's engines count unless they say otherwise.
    pub(super) fn describe(&self, name: &str, table: &EngineTable, node: &str) -> EngineInfo {
        let takes_threads = mentions(&self.command, "threads");
        EngineInfo {
            name: name.to_owned(),
            idea: (table.idea.clone()).unwrap_or_else(|| "an outside program".to_owned()),
            builds_on: None,
            parallel: table.parallel.unwrap_or(takes_threads),
            deterministic: table.deterministic.unwrap_or(!takes_threads),
            exact: table.exact.unwrap_or(true),
            node: table.counts.as_deref().unwrap_or(node).to_owned(),
            command: Some(self.command.clone()),
            rounds: self.rounds,
        }
    }

    /// Every file that its command or its build step names: as a word, after `--flag=`, or inside a
    /// line for a shell.
    pub(super) fn named_files(&self, engine: &str) -> Vec<NamedFile> {
        let words = self.command.iter().chain(self.build.iter().flatten());
        let values = Placeholders::for_build(Path::new("{build}"));
        let words = words.filter_map(|word| values.fill(std::slice::from_ref(word)).ok());
        let words: Vec<String> = words.flatten().collect();
        let is_separator = |it: char| it.is_whitespace() || "=;&|<>()'\"`".contains(it);
        let names = words
            .iter()
            .flat_map(|word| word.split(is_separator).chain([&**word]));
        let file = |name| NamedFile::at(self.directory.join(name), name, engine);
        BTreeSet::from_iter(names)
            .into_iter()
            .filter_map(file)
            .collect()
    }

    /// The program and its script, where the command names them as files and nothing rebuilds them.
    pub(super) fn own_files(&self) -> impl Iterator<Item = PathBuf> {
        let words = self.command.iter().take(2).filter(|_| self.build.is_none());
        let paths = words.map(|word| self.directory.join(word));
        paths.filter(|path| path.is_file())
    }
}

pub(super) fn arguments(value: &Value) -> Result<Vec<String>, String> {
    match value.as_array() {
        Some(words) if !words.is_empty() => Ok(words.iter().map(values::plain).collect()),
        _ => Err(
            "a command is a list of the program and its arguments, such as [\"python3\", \"mine.py\"]; no shell splits it"
                .to_owned(),
        ),
    }
}

fn pattern(text: &str) -> Result<String, String> {
    let regex = Regex::new(text).map_err(|error| {
        let error = error.to_string();
        let cause = error.lines().last().unwrap_or_default();
        let cause = cause.trim_start_matches("error: ");
        format!("'{text}' is not a regular expression: {cause}")
    })?;
    match regex.captures_len() {
        1 => Err(format!(
            "'{text}' has no group; put the figure in brackets, as in 'nodes: (\\d+)'"
        )),
        _ => Ok(text.to_owned()),
    }
}
