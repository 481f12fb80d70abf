//! A benchmark as its charts see it: which engines appear, in which style, under which words.

use crate::chart::draw::{Body, Dash, Failure, Key, Mark, Row, Style};
use crate::chart::{Chart, Palette};
use crate::summary::{Benchmark, Entrant, Focus, Summary};
use crate::units::counted;
use crate::wording::outcome;

/// The most panels for different kinds of node.
const MOST_NODE_KINDS: usize = 6;

pub(super) struct Subject<'a> {
    pub(super) summary: &'a Summary,
    pub(super) benchmark: &'a Benchmark,
    pub(super) focus: Focus,
    /// For each engine that appears, its entrants by rising threads.
    pub(super) engines: Vec<Vec<Entrant>>,
    left_out: usize,
    palette: &'a Palette,
}

impl<'a> Subject<'a> {
    /// The most engines in one chart.
    pub(super) const MOST_ENGINES: usize = 24;

    pub(super) fn new(
        summary: &'a Summary,
        benchmark: &'a Benchmark,
        palette: &'a Palette,
    ) -> Self {
        let entrants: Vec<Entrant> = benchmark.entrants().collect();
        let mut engines: Vec<Vec<Entrant>> = entrants
            .chunk_by(|a, b| a.engine == b.engine)
            .map(Vec::from)
            .collect();
        let left_out = engines.len().saturating_sub(Self::MOST_ENGINES);
        engines.truncate(Self::MOST_ENGINES);
        Self {
            summary,
            benchmark,
            focus: benchmark.focus(),
            engines,
            left_out,
            palette,
        }
    }

    /// The same for a chart that leaves no engine out.
    pub(super) fn whole(&self) -> Self {
        Self {
            left_out: 0,
            ..Self::new(self.summary, self.benchmark, self.palette)
        }
    }

    /// What a mean on the focus covers, to open a subtitle.
    pub(super) fn caption(&self) -> String {
        capitalised(&self.benchmark.caption(&self.focus))
    }

    /// The same for figures that are not means.
    pub(super) fn scope(&self) -> String {
        capitalised(&self.benchmark.scope(&self.focus))
    }

    /// Each engine on its fewest threads.
    pub(super) fn plain_entrants(&self) -> Vec<Entrant> {
        self.engines.iter().map(|entrants| entrants[0]).collect()
    }

    /// Each engine on its fewest threads, and on the most that had a CPU each.
    pub(super) fn entrants(&self) -> Vec<Entrant> {
        let ends = self.engines.iter().flat_map(|entrants| {
            let fitting = entrants[1..]
                .iter()
                .rfind(|entrant| !self.summary.oversubscribes(entrant.threads));
            [entrants.first(), fitting.or(entrants[1..].last())]
        });
        ends.flatten().copied().collect()
    }

    /// The `entrants` by what they count as nodes, without those who count none.
    pub(super) fn by_node_kind(&self, entrants: Vec<Entrant>) -> Vec<(&str, Vec<Entrant>)> {
        let mut kinds: Vec<(&str, Vec<Entrant>)> = Vec::new();
        for entrant in entrants {
            let node = self.benchmark.engine(entrant).node.as_str();
            match kinds.iter_mut().find(|(kind, _)| *kind == node) {
                Some((_, entrants)) => entrants.push(entrant),
                None => kinds.push((node, vec![entrant])),
            }
        }
        let counts = |&entrant: &Entrant| {
            self.benchmark
                .cases_of(entrant)
                .any(|case| case.nodes.is_some_and(|nodes| nodes > 0))
        };
        kinds.retain(|(_, entrants)| entrants.iter().any(counts));
        kinds.truncate(MOST_NODE_KINDS);
        kinds
    }

    pub(super) fn style(&self, entrant: Entrant) -> Style {
        self.palette.style(&self.benchmark.engine(entrant).name)
    }

    /// The engine's name for a legend, with its caveats and any further remark.
    pub(super) fn key(
        &self,
        entrant: Entrant,
        dash: Dash,
        remark: Option<String>,
    ) -> (Key, String) {
        let name = &self.benchmark.engine(entrant).name;
        let caveats = self
            .benchmark
            .caveats(entrant)
            .into_iter()
            .map(str::to_owned);
        let label = match caveats.chain(remark).collect::<Vec<_>>().join(", ") {
            remarks if remarks.is_empty() => name.clone(),
            remarks => format!("{name} ({remarks})"),
        };
        (Key::Series(self.style(entrant), dash), label)
    }

    /// A row without figures. Where there is no `mark`, it says why on the focus.
    pub(super) fn row(&self, entrant: Entrant, mark: Option<Mark>) -> Row {
        let threads = (entrant.threads > 1).then(|| {
            let crowded = self.summary.oversubscribes(entrant.threads);
            let cpus = crowded.then(|| {
                format!(
                    " on {}",
                    counted(self.summary.run.machine.usable_cpus, "CPU")
                )
            });
            counted(entrant.threads, "thread") + &cpus.unwrap_or_default()
        });
        let caveats = self
            .benchmark
            .caveats(entrant)
            .into_iter()
            .map(str::to_owned);
        let why = || {
            self.benchmark
                .shortfall(entrant, &self.focus.instances)
                .unwrap_or_else(|| "not measured".to_owned())
        };
        Row {
            style: self.style(entrant),
            label: self.benchmark.engine(entrant).name.clone(),
            detail: threads
                .into_iter()
                .chain(caveats)
                .collect::<Vec<_>>()
                .join(", "),
            mark: mark.unwrap_or_else(|| Mark::Missing(why())),
            figures: Vec::new(),
            remark: String::new(),
        }
    }

    /// Marks at `x` each way in which the entrant failed on the `instances`.
    pub(super) fn failures(&self, entrant: Entrant, instances: &[usize], x: f64) -> Vec<Failure> {
        let failed = self
            .benchmark
            .cases_on(instances, entrant)
            .filter(|case| !case.is_ok());
        let mut kinds: Vec<&'static str> = failed.map(|case| outcome(case.status)).collect();
        kinds.sort_unstable();
        kinds.dedup();
        kinds
            .into_iter()
            .map(|what| Failure {
                what,
                x,
                style: self.style(entrant),
            })
            .collect()
    }

    /// A chart whose footer ends in `note`.
    pub(super) fn chart(
        &self,
        kind: &'static str,
        title: &str,
        subtitle: String,
        body: Body,
        note: &str,
    ) -> Chart {
        let has_no_intervals = self.benchmark.cases.iter().all(|case| case.times.len() < 2);
        let note = if note == WHISKERS && has_no_intervals {
            "Too few for intervals."
        } else {
            note
        };
        let mut footer = format!(
            "{}. {}. {note}",
            self.summary.setting(),
            self.benchmark.sample_count()
        );
        if self
            .engines
            .iter()
            .any(|entrants| self.benchmark.times_whole_process(entrants[0]))
        {
            footer += " “Whole process” includes the program's start-up.";
        }
        if self.left_out > 0 {
            footer += &format!(
                " {} left out; --engines chooses.",
                counted(self.left_out, "more engine")
            );
        }
        let title = format!("{}: {title}", self.benchmark.info.name);
        Chart {
            kind,
            title,
            subtitle,
            legend: Vec::new(),
            body,
            footer,
        }
    }
}

/// The footer's note for charts with intervals.
pub(super) const WHISKERS: &str = "Medians, with whiskers for 95% intervals.";

/// The text with a capital first letter.
pub(super) fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    characters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(characters)
        .collect()
}

/// At most `most` of the items, evenly spaced, with the first and the last.
pub(super) fn thinned<T: Clone>(items: &[T], most: usize) -> Vec<T> {
    if items.len() <= most {
        return items.to_vec();
    }
    (0..most)
        .map(|step| items[step * (items.len() - 1) / (most - 1)].clone())
        .collect()
}
