//! The sentences of reports. `summary` computes the figures, this module puts them into words, and
//! `report` and `chart` arrange both. This file has the phrases that all of them share.

pub mod changes;
pub mod facts;
pub mod failures;
mod findings;
mod glance;
mod speaker;
pub mod study;
#[rustfmt::skip]
pub mod terms;
mod warnings;
mod workers;

use crate::record::Status;
use crate::summary::{Benchmark, Cause, Entrant, Focus, Summary};
use crate::units::{Unit, counted, grouped, listed};
pub use findings::{findings, headline, simulated_finding};
pub use glance::{Glance, Remarked};
pub use terms::Term;
pub use warnings::{about_programs, warnings};

/// What a reader must know beside any simulated figure of `benchmark`.
pub fn about_simulation(benchmark: &Benchmark) -> String {
    let machines = benchmark.info.network.map(|network| {
        let workers = counted(network.workers_per_machine, "worker");
        let latency = Unit::Seconds.tick(network.latency_seconds);
        format!(
            "A simulated machine has up to {workers}, and a message between two takes {latency}."
        )
    });
    let left_out = "A simulation leaves out caches, memory bandwidth and clock speed, and takes \
        every node to cost the same, so expect less of real cores.";
    joined([machines, Some(left_out.to_owned())], " ")
}

/// The note on a case whose threads had to share CPUs.
pub const OVERSUBSCRIBED: &str = "more threads than CPUs";

/// The first `most` items, and then a line that counts the others.
pub fn at_most(most: usize, mut items: impl Iterator<Item = String>) -> Vec<String> {
    let mut shown: Vec<String> = items.by_ref().take(most).collect();
    match items.count() {
        0 => {}
        more => shown.push(format!("And {more} more.")),
    }
    shown
}

/// Those of the `parts` that are there and not empty, with the `separator` between them.
pub fn joined<T: AsRef<str>>(
    parts: impl IntoIterator<Item = Option<T>>,
    separator: &str,
) -> String {
    let parts = Vec::from_iter(parts.into_iter().flatten());
    Vec::from_iter(parts.iter().map(T::as_ref).filter(|it| !it.is_empty())).join(separator)
}

/// A name, with any `remarks` after it in brackets.
pub fn with_remarks(name: &str, remarks: &str) -> String {
    match remarks {
        "" => name.to_owned(),
        _ => format!("{name} ({remarks})"),
    }
}

/// A cause of lost speed-up, in words.
pub fn cause(cause: Cause) -> &'static str {
    match cause {
        Cause::Idle => "idle time",
        Cause::ExtraNodes => "extra nodes",
        Cause::SlowerNodes => "slower nodes",
    }
}

/// How a case ended, in words.
pub fn outcome(status: Status) -> &'static str {
    match status {
        Status::Ok => "ok",
        Status::Unsolved => "unsolved",
        Status::Wrong => "wrong answer",
        Status::Timeout => "timed out",
        Status::Crashed => "crashed",
        Status::Oom => "out of memory",
        Status::Skipped => "skipped",
    }
}

/// How a case ended and why. A stored `error` may open with the outcome, which is then not repeated.
pub fn mishap(status: Status, error: &str) -> String {
    let (outcome, error) = (outcome(status), curly_quoted(error));
    if error.is_empty() {
        outcome.to_owned()
    } else if error.starts_with(outcome) {
        error
    } else {
        format!("{outcome}: {error}")
    }
}

/// A message or a description that was written for a terminal, with its pairs of backticks as quotes.
pub fn curly_quoted(text: &str) -> String {
    let mut quoted = text.to_owned();
    for _ in 0..text.matches('`').count() / 2 {
        quoted = quoted.replacen('`', "“", 1).replacen('`', "”", 1);
    }
    quoted
}

/// A warning if another run has reserved these CPUs too.
pub fn shared_cpus(cpus: &[usize]) -> Option<String> {
    (!cpus.is_empty()).then(|| {
        format!(
            "Another searchbench had reserved CPU {} as well, so the two may have slowed each other. Run one at a time, or on fewer threads.",
            listed(cpus)
        )
    })
}

impl Benchmark {
    /// The engine's name, with its threads if it has several.
    pub fn name(&self, entrant: Entrant) -> String {
        let name = &self.engine(entrant).name;
        match entrant.threads {
            1 => name.clone(),
            threads => format!("{name} on {}", counted(threads, "thread")),
        }
    }

    /// What an instance's size measures.
    pub fn size_title(&self) -> &str {
        match self.info.size_title.as_str() {
            "" => "size",
            title => title,
        }
    }

    /// What a mean on the focus covers, such as `N = 14` or `geometric mean of 19 instances`.
    pub fn caption(&self, focus: &Focus) -> String {
        self.describe(focus, "geometric mean of ")
    }

    /// The same for figures that are not means, such as `19 instances`.
    pub fn scope(&self, focus: &Focus) -> String {
        self.describe(focus, "")
    }

    /// The same for sums, such as `the total of 19 instances`.
    pub fn total(&self, focus: &Focus) -> String {
        self.describe(focus, "the total of ")
    }

    fn describe(&self, focus: &Focus, how: &str) -> String {
        let size = (focus.size).map(|size| format!("{} = {size}", self.size_title()));
        match (size, focus.instances.as_slice()) {
            (Some(size), [_]) => size,
            (None, &[only]) => format!("instance {}", self.info.instances[only].label),
            (Some(size), all) => format!("{size}, {how}{} instances", all.len()),
            (None, all) if all.len() == self.by_instance().count() => {
                format!("{how}{} instances", all.len())
            }
            (None, some) => format!(
                "{how}{} instances, without {}",
                some.len(),
                self.other_instances(some)
            ),
        }
    }

    /// The labels of the instances beyond `these`, or their number if they are many.
    fn other_instances(&self, these: &[usize]) -> String {
        let mut others = self.instances();
        others.retain(|it| !these.contains(it));
        let labels = others.iter().map(|&it| &*self.info.instances[it].label);
        match others.len() {
            ..=3 => Vec::from_iter(labels).join(" and "),
            many => format!("{many} others"),
        }
    }

    /// A sentence if the baseline did not finish the focus, so that another stands in for it.
    pub fn stand_in(&self, focus: &Focus) -> Option<String> {
        let why = self.shortfall(self.baseline, &focus.instances);
        let why = why.filter(|_| focus.reference != self.baseline && !self.is_weak())?;
        Some(format!(
            "The baseline has no figure there ({} {why}), so {} stands in.",
            self.name(self.baseline),
            self.name(focus.reference),
        ))
    }

    /// Why the entrant has no figure for all the `instances`, as in `timed out on 2 of 5`. A wrong
    /// answer counts wherever it was given.
    pub fn shortfall(&self, entrant: Entrant, instances: &[usize]) -> Option<String> {
        use Status::{Crashed, Oom, Skipped, Timeout, Unsolved};
        if self.was_wrong(entrant) {
            return Some(outcome(Status::Wrong).to_owned());
        }
        let cases = self.cases_on(instances, entrant);
        if cases.clone().filter(|case| case.is_ok()).count() == instances.len() {
            return None;
        }
        let count = |status| cases.clone().filter(|it| it.status == status).count();
        let failures =
            [Crashed, Oom, Timeout, Unsolved, Skipped].map(|it| (outcome(it), count(it)));
        let absent = ("not run", instances.len() - cases.clone().count());
        let phrase = |(what, count): (&str, usize)| match count {
            0 => None,
            all if all == instances.len() => Some(what.to_owned()),
            some => Some(format!("{what} on {some} of {}", instances.len())),
        };
        let phrases = failures.into_iter().chain([absent]).map(phrase);
        Some(joined(phrases, ", "))
    }

    /// What a reader must know to compare the entrant's figures with others.
    pub fn caveats(&self, entrant: Entrant, separator: &str) -> String {
        let process = self.times_whole_process(entrant).then_some("whole process");
        let inexact = (!self.engine(entrant).exact).then_some("inexact");
        let language = self.is_rust_among_programs(entrant).then_some("Rust");
        joined([language, process, inexact], separator)
    }

    /// The terms in the caveats of the `entrants`, and in the caption of the `focus`.
    pub fn terms(&self, focus: &Focus, entrants: impl IntoIterator<Item = Entrant>) -> Vec<Term> {
        let mut used = Vec::from_iter((focus.instances.len() > 1).then_some(terms::GEOMETRIC_MEAN));
        for entrant in entrants {
            let is_whole = self.times_whole_process(entrant);
            used.extend(is_whole.then_some(terms::WHOLE_PROCESS));
            used.extend((!self.engine(entrant).exact).then_some(terms::INEXACT));
        }
        used
    }

    /// Whether it is a built-in engine among outside programs, whose names tend to be their languages.
    /// An engine that `run.json` does not describe could be anything.
    pub fn is_rust_among_programs(&self, entrant: Entrant) -> bool {
        let (own, all) = (self.engine(entrant), &self.info.engines);
        own.command.is_none() && !own.idea.is_empty() && all.iter().any(|it| it.command.is_some())
    }

    /// The entrant's name with its caveats.
    pub fn qualified_name(&self, entrant: Entrant) -> String {
        with_remarks(&self.name(entrant), &self.caveats(entrant, ", "))
    }

    /// How many good samples a case has, as in `7 samples a case`.
    pub fn sample_count(&self) -> String {
        let good = self.cases.iter().filter(|it| it.is_ok());
        let counts = good.map(|it| it.times.len());
        match counts.clone().min().zip(counts.max()) {
            None => "No good samples".to_owned(),
            Some((fewest, most)) if fewest == most => format!("{} a case", counted(most, "sample")),
            Some((fewest, most)) => {
                format!("{} to {} samples a case", grouped(fewest), grouped(most))
            }
        }
    }
}

impl Summary {
    /// The machine in a few words, with a warning if the build was not optimised.
    pub fn setting(&self) -> String {
        let machine = &self.run.machine;
        let parts = [
            Some(machine.cpu.clone()),
            (machine.usable_cpus > 0).then(|| counted(machine.usable_cpus, "CPU")),
            Some(machine.instruction_sets()),
            (self.run.build.profile == "debug").then(|| "debug build".to_owned()),
        ];
        match joined(parts, ", ") {
            nothing if nothing.is_empty() => "Unknown machine".to_owned(),
            setting => setting,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mishap_is_told_once_and_without_backticks() {
        assert_eq!(
            mishap(Status::Timeout, "timed out after 2s"),
            "timed out after 2s"
        );
        assert_eq!(
            mishap(Status::Crashed, "`a` left `b"),
            "crashed: “a” left `b"
        );
    }
}
