//! What a benchmark sets out to learn, judged by what it runs.

use super::{Benchmark, Entrant, Focus, HeadToHead};
use crate::names::without_parameters;
use crate::record::BenchmarkInfo;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    /// Which engine is the fastest?
    Ranking,
    /// What do threads gain?
    Scaling,
    /// What is each of an engine's switches worth?
    Ablation,
}

/// Whether the engines are the baseline and variants of it, such as `solver:parity=off`.
pub(super) fn is_ablation(info: &BenchmarkInfo) -> bool {
    let mut plain_names = info.engines.iter().map(|it| without_parameters(&it.name));
    info.engines.len() > 1 && plain_names.all(|name| name == info.relative_to)
}

impl Benchmark {
    pub fn question(&self) -> Question {
        let has_serial_case = |it: Entrant| self.cases_of(self.alone(it)).next().is_some();
        let has_workers =
            self.parallel_entrants().any(has_serial_case) || self.simulated_focus().is_some();
        // One serial engine beside the parallel ones is only their yardstick.
        let serial = self.entrants().filter(|&it| !self.engine(it).parallel);
        if self.is_weak() {
            Question::Scaling
        } else if self.is_ablation {
            Question::Ablation
        } else if has_workers && serial.count() <= 1 {
            Question::Scaling
        } else {
            Question::Ranking
        }
    }

    /// Each variant against the reference on as many threads, the largest gain or loss first.
    pub fn effects(&self, focus: &Focus) -> Vec<(Entrant, HeadToHead)> {
        let variants = (self.entrants()).filter(|it| it.engine != focus.reference.engine);
        let effects = variants.filter_map(|entrant| {
            let plain = Entrant {
                threads: entrant.threads,
                ..focus.reference
            };
            let effect = self.versus(entrant, plain, &focus.instances)?;
            (effect.instances == focus.instances.len()).then_some((entrant, effect))
        });
        let mut effects: Vec<_> = effects.collect();
        let size = |effect: &HeadToHead| effect.speed.value.ln().abs();
        effects.sort_by(|a, b| size(&b.1).total_cmp(&size(&a.1)));
        effects
    }
}
