//! The instances that stand for a benchmark where one figure has to do.

use super::{Benchmark, Entrant};

/// Some of a benchmark's instances, and how to speak of them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Focus {
    pub(crate) instances: Vec<usize>,
    /// Such as `N = 14`, or `geometric mean of 19 instances`.
    pub(crate) caption: String,
    /// The same for figures that are not means, such as `19 instances`.
    pub(crate) scope: String,
}

impl Benchmark {
    /// The focus among the instances that the baseline finished.
    pub(crate) fn focus(&self) -> Focus {
        self.focus_among(self.finished_by(self.baseline))
    }

    /// The entrants that have more than one thread.
    pub(crate) fn parallel_entrants(&self) -> impl Iterator<Item = Entrant> + '_ {
        self.entrants().filter(|entrant| entrant.threads > 1)
    }

    /// The focus among the instances on which any engine has a speed-up.
    pub(crate) fn parallel_focus(&self) -> Focus {
        let has_speedup = |&instance: &usize| {
            let mut cases = self
                .parallel_entrants()
                .filter_map(|entrant| self.case(instance, entrant));
            cases.any(|case| {
                case.scaling
                    .as_ref()
                    .is_some_and(|scaling| scaling.speedup.is_some())
            })
        };
        self.focus_among(self.instances().into_iter().filter(has_speedup).collect())
    }

    /// Where the same number of instances recurs at several sizes, the largest size, since small
    /// work mostly measures overheads. Otherwise they are a set of equals, and all count.
    pub(crate) fn focus_among(&self, mut instances: Vec<usize>) -> Focus {
        if instances.is_empty() {
            instances = self.instances();
        }
        let mut sizes = self.by_size(&instances);
        let is_series = sizes
            .values()
            .all(|group| group.len() * sizes.len() == instances.len());
        let largest = sizes.pop_last().filter(|_| is_series);
        let size = largest
            .as_ref()
            .map(|(size, _)| format!("{} = {size}", self.size_title()));
        let instances = largest.map_or(instances, |(_, group)| group);
        let describe = |how: &str| match (&size, instances.as_slice()) {
            (Some(size), [_]) => size.clone(),
            (None, &[only]) => format!("instance {}", self.info.instances[only].label),
            (Some(size), all) => format!("{size}, {how}{} instances", all.len()),
            (None, all) => format!("{how}{} instances", all.len()),
        };
        Focus {
            caption: describe("geometric mean of "),
            scope: describe(""),
            instances,
        }
    }

    /// What an instance's size measures.
    pub(crate) fn size_title(&self) -> &str {
        match self.info.size_title.as_str() {
            "" => "size",
            title => title,
        }
    }
}
