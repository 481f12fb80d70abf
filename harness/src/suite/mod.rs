//! Suites: from TOML or flags to a checked list of cases.

mod benchmark;
mod builtin;
mod expanded;
mod file;
mod filter;
mod flags;
mod instances;
mod load;
mod placeholders;
mod program;
mod source;
mod targets;
mod values;

use std::time::Duration;

pub(crate) use builtin::builtin_suites;
pub(crate) use expanded::{Case, Suite};
pub(crate) use flags::choices;
pub(crate) use load::{load, one_off};
pub(crate) use placeholders::{Placeholders, mentions};
pub(crate) use program::{Patterns, Program};
pub(crate) use values::{Threads, parse_rounds, parse_time};

/// The most cases that a suite may expand to.
const MAX_CASES: usize = 100_000;

/// What the command line changes in a suite.
#[derive(Clone, Debug, Default)]
pub(crate) struct Overrides {
    pub filter: Option<String>,
    /// Under a filter, also keep the cases that a kept `faster_than` target compares with.
    pub keep_rivals: bool,
    /// Leave out engines and problems that this binary lacks, to list what an old build has.
    pub skip_unknown_engines: bool,
    /// Problems and engines that only an old build has. A suite may list them; they are left out.
    pub retired_engines: Vec<(String, String)>,
    pub threads: Option<Threads>,
    pub rounds: Option<u32>,
    pub timeout: Option<Duration>,
    pub seed: Option<u64>,
    pub relative_to: Option<String>,
    pub trace: bool,
}

impl Overrides {
    /// Whether an engine that this binary lacks is left out, and not a mistake.
    fn may_lack(&self, problem: &str, choice: &str) -> bool {
        let name = choice.split(':').next().unwrap_or_default().trim();
        let mut retired = self.retired_engines.iter();
        self.skip_unknown_engines || retired.any(|old| old.0 == problem && old.1 == name)
    }
}
