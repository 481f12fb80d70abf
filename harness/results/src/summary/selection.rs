//! The engines that a report is narrowed to.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use searchbench_kit::unknown_word;

use super::{Benchmark, Summary};
use crate::names::without_parameters;
use crate::record::{Limit, Target};

/// Which engines to summarise, and against which.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// Empty for all. A name without parameters stands for the engine with any.
    pub engines: Vec<String>,
    /// Replaces the suite's baseline in each benchmark that has this engine.
    pub relative_to: Option<String>,
}

fn stands_for(name: &str, engine: &str) -> bool {
    name == engine || name == without_parameters(engine)
}

impl Selection {
    pub(super) fn includes(&self, engine: &str) -> bool {
        self.engines.is_empty()
            || self.engines.iter().any(|name| stands_for(name, engine))
            || self.relative_to.as_deref() == Some(engine)
    }

    /// Whether a target can still be judged once the other engines are left out.
    pub(super) fn covers(&self, target: &Target, benchmarks: &[Benchmark]) -> bool {
        let rival = match &target.limit {
            Limit::FasterThan { engine, .. } => Some(engine),
            _ => None,
        };
        let has_cases = benchmarks.iter().any(|it| it.info.name == target.benchmark);
        let mut engines = target.engine.iter().chain(rival);
        self.engines.is_empty() || has_cases && engines.all(|engine| self.includes(engine))
    }

    /// Refuses a name that no engine of the `runs` has.
    pub fn check<'a>(&self, runs: impl IntoIterator<Item = &'a Summary>) -> Result<()> {
        let engines = runs.into_iter().flat_map(|run| run.fields.iter().flatten());
        let known = &Vec::from_iter(engines.map(String::as_str).collect::<BTreeSet<_>>());
        for name in &self.engines {
            let found = known.iter().any(|engine| stands_for(name, engine));
            ensure!(found, unknown_word("engine", name, known));
        }
        if let Some(name) = &self.relative_to {
            let found = known.contains(&name.as_str());
            ensure!(found, unknown_word("baseline", name, known));
        }
        Ok(())
    }
}
