//! The text of a suite, the folder that its paths start from, and errors that name a line of it.

use std::cell::RefCell;
use std::fmt::Display;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Error, Result, anyhow, bail};
use searchbench_kit::unknown_word;
use searchbench_results::record::read::text;
use toml::Spanned;

use super::file::{Key, SuiteFile};
use super::{Builtin, values};

const MAX_FILE_MB: u64 = 4;

pub(super) struct Source {
    /// The suite's name in results.
    pub name: String,
    /// Absolute.
    pub directory: PathBuf,
    /// What the problems said about the files that they read.
    pub remarks: RefCell<Vec<String>>,
    /// How errors refer to the suite, and its text. A suite made of flags has neither.
    document: Option<(String, String)>,
    /// Where each line of the text ends.
    line_ends: Vec<usize>,
}

impl Source {
    /// A built-in suite, or else a file.
    pub(super) fn find(name: &str) -> Result<Self> {
        if let Some(&Builtin { text, .. }) = Builtin::named(name) {
            return Self::new(name, Path::new("."), Some((name.into(), text.into())));
        }
        let path = Path::new(name);
        let is_bare_word = !name.contains(['.', '/', '\\']);
        if is_bare_word && !path.is_file() {
            let names = Vec::from_iter(Builtin::all().iter().map(|it| it.name));
            let unknown = unknown_word("suite", name, &names);
            bail!("{unknown}, or give the path of a TOML file");
        }
        let text = text::read(path, MAX_FILE_MB)
            .with_context(|| format!("cannot read the suite {name}"))?;
        // TOML knows neither the spaces of text that was copied from a web page, nor a lone `\r`.
        let text = text
            .replace('\u{a0}', " ")
            .replace("\r\n", "\n")
            .replace('\r', "\n");
        // A suite that was copied with its Markdown fence keeps its line numbers.
        let text = match text.trim_start().starts_with("```") {
            true => text
                .replacen("```", "#", 1)
                .trim_end()
                .trim_end_matches('`')
                .to_owned(),
            false => text,
        };
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let directory = Path::new(".").join(path.parent().unwrap_or(path));
        Self::new(&stem, &directory, Some((name.to_owned(), text)))
    }

    pub(super) fn of_flags(name: &str) -> Result<Self> {
        Self::new(name, Path::new("."), None)
    }

    fn new(name: &str, directory: &Path, document: Option<(String, String)>) -> Result<Self> {
        let text = document.as_ref().map_or("", |(_, text)| text);
        Ok(Self {
            line_ends: text.match_indices('\n').map(|(place, _)| place).collect(),
            name: name.to_owned(),
            directory: std::path::absolute(directory)?,
            remarks: RefCell::default(),
            document,
        })
    }

    pub(super) fn parse(&self) -> Result<SuiteFile> {
        let text = self.document.as_ref().map_or("", |(_, text)| text);
        toml::from_str(text).map_err(|error: toml::de::Error| {
            let span = error.span().unwrap_or(0..0);
            let is_escape = ["escape", "unicode value"]
                .iter()
                .any(|it| error.message().contains(it));
            let line = text.lines().nth(self.line_of(span.start) - 1);
            match is_escape && line.is_some_and(|line| line.contains('\\')) {
                true => self.error(span, values::BACKSLASH),
                false => self.error(span, reword(error.message())),
            }
        })
    }

    /// Keeps a remark for the user.
    pub(super) fn note(&self, remark: &str) {
        self.remarks.borrow_mut().push(remark.to_owned());
    }

    /// Whether it is one of the suites that come with searchbench.
    pub(super) fn is_builtin(&self) -> bool {
        (self.document.as_ref()).is_some_and(|(name, _)| Builtin::named(name).is_some())
    }

    fn line_of(&self, place: usize) -> usize {
        1 + self.line_ends.partition_point(|&end| end < place)
    }

    /// An error about the text at `span`.
    pub(super) fn error(&self, span: Range<usize>, cause: impl Display) -> Error {
        let Some((name, _)) = &self.document else {
            return anyhow!("{cause}");
        };
        anyhow!("{name}, line {}: {cause}", self.line_of(span.start))
    }

    /// Converts a value, and blames its line for a failure.
    pub(super) fn read<'a, T, U, E: Display>(
        &self,
        value: &'a Spanned<T>,
        convert: impl FnOnce(&'a T) -> Result<U, E>,
    ) -> Result<U> {
        convert(value.get_ref()).map_err(|cause| self.error(value.span(), cause))
    }

    /// [`read`](Self::read) for a key that may be absent.
    pub(super) fn read_key<'a, T, U, E: Display>(
        &self,
        key: &'a Key<T>,
        convert: impl FnOnce(&'a T) -> Result<U, E>,
    ) -> Result<Option<U>> {
        let value = key.as_ref();
        value.map(|value| self.read(value, convert)).transpose()
    }

    /// The benchmark's `own` key, or else the one that is `common` to the suite. Both are checked.
    pub(super) fn read_inherited<T, U, E: Display>(
        &self,
        [own, common]: [&Key<T>; 2],
        convert: impl Fn(&T) -> Result<U, E>,
    ) -> Result<Option<U>> {
        Ok((self.read_key(own, &convert)?).or(self.read_key(common, &convert)?))
    }
}

/// Puts serde's messages in a suite's terms, with the nearest valid key.
pub(super) fn reword(message: &str) -> String {
    for (opening, kind) in [("unknown field `", "key"), ("unknown variant `", "value")] {
        if message.starts_with(opening) {
            let quoted: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
            return unknown_word(kind, quoted[0], &quoted[1..]);
        }
    }
    message
        .replace("missing field", "missing key")
        .replace("map, expected a sequence", "table, expected a [[table]]")
        .replace("a sequence", "a list in [ ]")
        .replace("expected i64", "expected a whole number")
        .replace("expected u64", "expected a whole number")
        .replace("expected usize", "expected a whole number")
        .replace("expected f64", "expected a number")
}
