//! What a benchmark's charts share: the engines that appear, their styles and labels, and the footer.

use std::collections::BTreeSet;

use searchbench_results::summary::{Benchmark, Entrant, Focus, Summary};
use searchbench_results::units::counted;
use searchbench_results::wording::{OVERSUBSCRIBED, joined, outcome, terms, with_remarks};

use crate::chart::draw::{Body, Dash, Failure, Key, Mark, Row, Style};
use crate::chart::{Chart, Palette};

/// The footer's note for charts with intervals.
pub(super) const WHISKERS: &str = "Medians, with whiskers for 95% intervals.";
/// The legend's entry for the line of perfect scaling.
pub(super) const IDEAL: (Key, &str) = (Key::Line(Dash::Dashed), "ideal");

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
        let engines = entrants.chunk_by(|a, b| a.engine == b.engine);
        let mut engines = Vec::from_iter(engines.map(Vec::from));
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

    /// The same for a chart that shows every engine, such as that of a sweep.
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
        let fits = |it: &&Entrant| !self.is_crowded(**it);
        let ends = self.engines.iter().flat_map(|entrants| {
            let fitting = entrants[1..].iter().rfind(fits);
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
        let counts = |&it: &Entrant| self.benchmark.cases_of(it).any(|case| case.nodes > Some(0));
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
        let remarks = joined([Some(self.benchmark.caveats(entrant, ", ")), remark], ", ");
        let label = with_remarks(&self.benchmark.engine(entrant).name, &remarks);
        (Key::Series(self.style(entrant), dash), label)
    }

    /// Whether the entrant had more threads than CPUs. Each of its ranks may have had a machine.
    fn is_crowded(&self, entrant: Entrant) -> bool {
        (self.summary).oversubscribes(self.benchmark.threads_per_rank(entrant))
    }

    /// Whether any entrant with so many `threads` in all had more than it had CPUs.
    pub(super) fn is_crowded_at(&self, threads: usize) -> bool {
        (self.benchmark.entrants()).any(|it| it.threads == threads && self.is_crowded(it))
    }

    /// Where a plot against threads is shaded, since they outnumber the CPUs.
    pub(super) fn shade_from(&self) -> Option<f64> {
        let is_crowded = self.engines.iter().flatten().any(|&it| self.is_crowded(it));
        is_crowded.then_some(self.summary.run.machine.usable_cpus as f64)
    }

    pub(super) fn shade_key(&self) -> Option<(Key, &'static str)> {
        self.shade_from().map(|_| (Key::Shade, OVERSUBSCRIBED))
    }

    /// Why the entrant has no figure on the focus.
    pub(super) fn shortfall(&self, entrant: Entrant) -> Option<String> {
        self.benchmark.shortfall(entrant, &self.focus.instances)
    }

    /// A row without figures. Without a `mark`, it says why the entrant has none.
    pub(super) fn row(&self, entrant: Entrant, mark: Option<Mark>) -> Row {
        let cpus = (self.is_crowded(entrant))
            .then(|| counted(self.summary.run.machine.usable_cpus, "CPU"));
        let threads = (entrant.threads > 1).then(|| counted(entrant.threads, "thread"));
        let detail = [
            joined([threads, cpus], " on "),
            self.benchmark.caveats(entrant, ", "),
        ];
        let why = || self.shortfall(entrant).unwrap_or("not measured".to_owned());
        Row {
            style: self.style(entrant),
            label: self.benchmark.engine(entrant).name.clone(),
            detail: joined(detail.map(Some), ", "),
            mark: mark.unwrap_or_else(|| Mark::Missing(why())),
            figures: Vec::new(),
            remark: String::new(),
        }
    }

    /// Marks at `x` each way in which the entrant failed on the `instances`.
    pub(super) fn failures(&self, entrant: Entrant, instances: &[usize], x: f64) -> Vec<Failure> {
        let failed = (self.benchmark.cases_on(instances, entrant)).filter(|it| !it.is_ok());
        let kinds = BTreeSet::from_iter(failed.map(|case| outcome(case.status)));
        let style = self.style(entrant);
        Vec::from_iter(kinds.into_iter().map(|what| Failure { what, x, style }))
    }

    pub(super) fn has_intervals(&self) -> bool {
        self.benchmark.cases.iter().any(|it| it.times.len() > 1)
    }

    /// A chart whose footer explains its whiskers.
    pub(super) fn chart(&self, kind: &'static str, title: &str, body: Body) -> Chart {
        let (note, term) = match self.has_intervals() {
            true => (WHISKERS, Some(terms::BRACKETS)),
            false => ("Too few for intervals.", None),
        };
        Chart::new(kind, format!("{}: {title}", self.benchmark.info.name), body)
            .footer(self.footer(note))
            .naming(self.benchmark.terms(&self.focus, self.entrants()))
            .naming(term)
    }

    /// The machine, the number of samples, the `note`, and what else a reader must know.
    pub(super) fn footer(&self, note: &str) -> String {
        let (setting, samples) = (self.summary.setting(), self.benchmark.sample_count());
        let mut footer = format!("{setting}. {samples}. {note}");
        if (self.engines.iter()).any(|it| self.benchmark.times_whole_process(it[0])) {
            footer += " “Whole process” includes the program's start-up.";
        }
        footer + &left_out(self.left_out)
    }
}

/// A sentence, after a space, if so many engines are not shown.
pub(super) fn left_out(count: usize) -> String {
    let engines = counted(count, "more engine");
    match count {
        0 => String::new(),
        _ => format!(" {engines} left out; --engines chooses."),
    }
}

/// The text with a capital first letter.
pub(super) fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    let first = characters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(characters).collect()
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
