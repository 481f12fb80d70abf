//! `summary.csv`: a row for each case, in base units.

use std::io::Write;

use anyhow::Result;
use searchbench_results::escape::csv_cell;
use searchbench_results::stats::Estimate;
use searchbench_results::summary::{
    Benchmark, CaseSummary, Metric, Scaling, Sharing, Summary, parameters_of,
};

pub(super) fn write(summary: &Summary, file: impl Write) -> Result<()> {
    let mut writer = csv::Writer::from_writer(file);
    let swept = &summary.swept_parameters();
    let rows = summary.benchmarks.iter().flat_map(|benchmark| {
        let baseline = benchmark.has_baseline().then_some(benchmark.baseline);
        benchmark.by_instance().flat_map(move |cases| {
            let name = baseline.map_or("", |baseline| &benchmark.engine(baseline).name);
            let baseline = cases.iter().find(|case| Some(case.entrant()) == baseline);
            (cases.iter()).map(move |case| {
                row(benchmark, case, name, baseline).parameters(swept, &case.engine)
            })
        })
    });
    for (index, Row(cells)) in rows.enumerate() {
        if index == 0 {
            writer.write_record(
                cells
                    .iter()
                    .map(|(name, suffix, _)| [*name, suffix].concat()),
            )?;
        }
        writer.write_record(cells.iter().map(|(.., cell)| cell))?;
    }
    Ok(writer.flush()?)
}

/// Every column, once. New ones go at the end, since scripts may count.
fn row(
    benchmark: &Benchmark,
    case: &CaseSummary,
    relative_to: &str,
    baseline: Option<&CaseSummary>,
) -> Row<'static> {
    let scaling = |figure: fn(&Scaling) -> Option<Estimate>| figure(case.scaling.as_deref()?);
    let family = benchmark
        .instance_of(case)
        .family
        .as_deref()
        .unwrap_or_default();
    let rank_is = |sharing| case.rank.map(|rank| rank.sharing == sharing);
    let node_ratio = baseline.and_then(|baseline| benchmark.node_ratio(case, baseline));
    let lost = |cause: usize| Some(case.scaling.as_ref()?.losses()?.by_cause()[cause].1);
    Row::default()
        .text("benchmark", &case.benchmark)
        .text("problem", &benchmark.info.problem)
        .text("instance", &case.instance)
        .text("engine", &case.engine)
        .exact("threads", Some(case.threads))
        .exact("status", Some(case.status))
        .exact("rank", case.rank.map(|rank| rank.place))
        .exact("tied", rank_is(Sharing::Tied))
        .exact("samples", Some(case.samples))
        .exact("answer", case.answer)
        .exact("answer_error", case.answer_error)
        .exact("checked", Some(case.checked))
        .exact("timing", case.timing)
        .with_bounds("median_seconds", case.seconds)
        .text("relative_to", relative_to)
        .with_bounds("speed_ratio", case.speed)
        .exact("nodes", case.nodes)
        .exact("nodes_repeat", case.nodes.map(|_| case.nodes_repeat()))
        .middle("node_ratio", node_ratio)
        .middle("nodes_per_second", case.nodes_per_second())
        .metric(case, Metric::Setup)
        .metric(case, Metric::Memory)
        .metric(case, Metric::Heap)
        .metric(case, Metric::CpuUse)
        .with_bounds("speedup", scaling(|it| it.speedup))
        .with_bounds(
            "speedup_over_best_serial",
            scaling(|it| it.over_best_serial),
        )
        .middle("efficiency", scaling(Scaling::efficiency))
        .middle("serial_fraction", scaling(Scaling::serial_fraction))
        .middle("search_overhead", scaling(|it| it.overhead))
        .middle("ceiling", scaling(|it| it.ceiling))
        .middle("share_of_ceiling", scaling(Scaling::of_ceiling))
        .text("error", &case.error)
        .bounds("share_of_ceiling", scaling(Scaling::of_ceiling))
        .exact("undecided", rank_is(Sharing::Undecided))
        .exact("disqualified", Some(case.disqualified))
        .metric(case, Metric::Process)
        .metric(case, Metric::OwnMemory)
        .exact("precision_met", case.meets_precision)
        .number("lost_to_idle", lost(0))
        .number("lost_to_extra_nodes", lost(1))
        .number("lost_to_slower_nodes", lost(2))
        .metric(case, Metric::Instructions)
        .text("family", family)
        .exact("best", case.best)
        .number("gap", case.gap)
        .exact(
            "paired",
            baseline
                .filter(|_| case.speed.is_some())
                .map(|it| case.ran_beside(it)),
        )
        .other_metrics(case)
}

/// Cells, each after its column's name and that name's suffix.
#[derive(Default)]
struct Row<'a>(Vec<(&'static str, &'a str, String)>);

impl<'a> Row<'a> {
    /// A column `param_NAME` for each of the `swept` parameters.
    fn parameters(self, swept: &[&'a str], engine: &str) -> Self {
        swept.iter().fold(self, |row, &name| {
            let given = parameters_of(engine).find(|&(key, _)| key == name);
            let value = given.unwrap_or_default().1;
            // A negative number is no formula, and must stay a number.
            let is_number = value.parse::<f64>().is_ok_and(f64::is_finite);
            row.cell(
                "param_",
                name,
                if is_number {
                    value.to_owned()
                } else {
                    csv_cell(value)
                },
            )
        })
    }

    fn cell(mut self, name: &'static str, suffix: &'a str, cell: String) -> Self {
        self.0.push((name, suffix, cell));
        self
    }

    fn text(self, name: &'static str, text: &str) -> Self {
        self.cell(name, "", csv_cell(text))
    }

    fn exact(self, name: &'static str, value: Option<impl ToString>) -> Self {
        self.cell(name, "", value.map(|it| it.to_string()).unwrap_or_default())
    }

    fn number(self, name: &'static str, value: Option<f64>) -> Self {
        self.cell(name, "", rounded(value))
    }

    fn metric(self, case: &CaseSummary, metric: Metric) -> Self {
        self.number(metric.key(), case.figure(metric))
    }

    fn other_metrics(self, case: &CaseSummary) -> Self {
        Metric::ALL.iter().fold(self, |row, &metric| {
            match row.0.iter().any(|(name, ..)| *name == metric.key()) {
                true => row,
                false => row.metric(case, metric),
            }
        })
    }

    fn middle(self, name: &'static str, estimate: Option<Estimate>) -> Self {
        self.number(name, estimate.map(|estimate| estimate.value))
    }

    fn bounds(self, name: &'static str, estimate: Option<Estimate>) -> Self {
        let interval = estimate.and_then(|estimate| estimate.interval);
        self.cell(name, "_low", rounded(interval.map(|bounds| bounds.low)))
            .cell(name, "_high", rounded(interval.map(|bounds| bounds.high)))
    }

    fn with_bounds(self, name: &'static str, estimate: Option<Estimate>) -> Self {
        self.middle(name, estimate).bounds(name, estimate)
    }
}

/// To nine significant digits, which is more than any clock gives and hides rounding errors.
pub(super) fn rounded(value: Option<f64>) -> String {
    value.map_or_else(String::new, |value| {
        let scale = 10f64.powi(8 - value.abs().max(1e-14).log10().floor().min(8.0) as i32);
        ((value * scale).round() / scale + 0.0).to_string()
    })
}
