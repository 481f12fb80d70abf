//! The settings of a suite that flags override.

use std::time::Duration;

use searchbench_results::names::without_parameters;

use super::Threads;

/// What the command line changes in a suite.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    pub filter: Option<String>,
    /// Under a filter, also keep the cases that a kept `faster_than` target compares with.
    pub keep_rivals: bool,
    /// Leave out engines and problems that this binary lacks, to list what an old build has.
    pub skip_unknown_engines: bool,
    /// Problems and engines that only an old build has. A suite may list them; they are left out.
    pub retired_engines: Vec<(String, String)>,
    pub threads: Option<Threads>,
    pub simulate: Option<Threads>,
    pub rounds: Option<u32>,
    pub timeout: Option<Duration>,
    pub limit: Option<Duration>,
    pub memory: Option<u64>,
    pub precision: Option<f64>,
    pub budget: Option<Duration>,
    pub seed: Option<u64>,
    pub relative_to: Option<String>,
    pub trace: bool,
}

impl Overrides {
    /// Whether an engine that this binary lacks is left out, and not a mistake.
    pub(super) fn may_lack(&self, problem: &str, choice: &str) -> bool {
        let name = without_parameters(choice);
        let mut retired = self.retired_engines.iter();
        self.skip_unknown_engines || retired.any(|old| old.0 == problem && old.1 == name)
    }
}
