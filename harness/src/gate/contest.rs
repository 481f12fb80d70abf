//! What the pairs of one case show so far: the median time or count, the slow tail and the memory.

use super::counts::CountPairs;
use super::judgement::{Change, Verdict};
use super::sequence::{RISK, Sequence};
use super::tail::Tail;
use crate::measure::Measure;
use crate::record::{Sample, Timing};
use crate::stats;
use crate::units::{Unit, counted};

/// The parts of a case's risk of a false alarm. The median has what the others leave.
const TAIL_SHARE: f64 = 0.2;
const MEMORY_SHARE: f64 = 0.2;
/// Growth below this is within what pages and allocators vary by.
const MEMORY_NOISE_BYTES: f64 = 250e3;
/// The same for a whole process of ours, which the way that its file is cached moves by 2 MB.
const PROCESS_NOISE_BYTES: f64 = 2.5e6;

/// How much more the new build may take, as shares: 0.05 allows 5% more.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Thresholds {
    pub(crate) measure: Measure,
    /// Of the `measure`.
    pub(crate) cost: f64,
    /// Without it, memory is shown and not judged.
    pub(crate) memory: Option<f64>,
}

pub(super) struct Contest {
    thresholds: Thresholds,
    /// By the clocks that the samples came with, until one side gives no time of its own.
    /// Or by their counts.
    reported: Option<Costs>,
    /// By the harness's clock, which then takes over for all pairs.
    whole_process: Costs,
    /// Empty unless instructions are measured.
    counts: CountPairs,
    memory: Sequence,
    /// The old and the new build's memory in each pair.
    bytes: Vec<[f64; 2]>,
}

/// The new build's times or counts over the old one's.
#[derive(Clone)]
struct Costs {
    median: Sequence,
    tail: Tail,
    /// The old and the new build's.
    pairs: Vec<[f64; 2]>,
}

impl Costs {
    fn push(&mut self, [old, new]: [f64; 2]) {
        self.median.push(new / old);
        self.tail.push(new / old);
        self.pairs.push([old, new]);
    }
}

impl Contest {
    /// For one of `cases` cases in a check.
    pub(super) fn among(cases: usize, thresholds: Thresholds) -> Self {
        let risk = RISK / cases as f64;
        let memory_share = thresholds.memory.map_or(0.0, |_| MEMORY_SHARE);
        let costs = Costs {
            pairs: Vec::new(),
            median: Sequence::new(risk * (1.0 - TAIL_SHARE - memory_share)),
            tail: Tail::new(1.0 + thresholds.cost, risk * TAIL_SHARE),
        };
        Self {
            thresholds,
            reported: Some(costs.clone()),
            whole_process: costs,
            counts: CountPairs::default(),
            memory: Sequence::new(risk * memory_share),
            bytes: Vec::new(),
        }
    }

    /// Takes in two samples that went well, or says why they cannot be compared.
    pub(super) fn add(&mut self, old: &Sample, new: &Sample) -> Result<(), &'static str> {
        let both = |figure: fn(&Sample) -> Option<f64>| Some([figure(old)?, figure(new)?]);
        let reported = match self.thresholds.measure {
            Measure::Time => both(|it| it.seconds),
            Measure::Instructions => Some(self.counts.add(old, new)?),
        };
        if self.counts.is_empty() && [old.timing, new.timing].contains(&Some(Timing::Process)) {
            self.reported = None;
        }
        let whole = both(|it| it.process_seconds);
        match &mut self.reported {
            Some(costs) => costs.push(reported.ok_or("no time was measured")?),
            None if whole.is_none() => return Err("no time was measured"),
            None => {}
        }
        whole.into_iter().for_each(|it| self.whole_process.push(it));

        // An older binary reports only its whole process.
        let own = old.own_memory_bytes.zip(new.own_memory_bytes);
        let noise = own.map_or(PROCESS_NOISE_BYTES, |_| MEMORY_NOISE_BYTES);
        let Some((old, new)) = own.or(old.peak_rss_bytes.zip(new.peak_rss_bytes)) else {
            return (self.thresholds.memory).map_or(Ok(()), |_| Err("no memory was measured"));
        };
        let (old, new) = (old as f64, new as f64);
        self.memory.push(if new - old > noise {
            new / old.max(1.0)
        } else {
            1.0
        });
        self.bytes.push([old, new]);
        Ok(())
    }

    /// A failure once any test has failed, and a pass once all have passed.
    pub(super) fn verdict(&self) -> Option<Verdict> {
        let (Costs { median, tail, .. }, limit) = (self.costs(), 1.0 + self.thresholds.cost);
        let tests = match self.counts.exceed(limit) {
            Some(is_over) => [Some(is_over), Some(false), self.has_grown()],
            None => [median.exceeds(limit), tail.is_slower(), self.has_grown()],
        };
        match tests.contains(&Some(true)) {
            true => Some(Verdict::Fail),
            false => (!tests.contains(&None)).then_some(Verdict::Pass),
        }
    }

    fn costs(&self) -> &Costs {
        self.reported.as_ref().unwrap_or(&self.whole_process)
    }

    fn has_grown(&self) -> Option<bool> {
        (self.thresholds.memory).map_or(Some(false), |most| self.memory.exceeds(1.0 + most))
    }

    pub(super) fn change(&self) -> Option<Change> {
        let Costs { median, pairs, .. } = self.costs();
        let [old, new] = [0, 1].map(|side| stats::median(pairs.iter().map(|pair| pair[side])));
        Some(Change {
            medians: [old?, new?],
            ratio: self.counts.steady_ratio().or(median.estimate())?,
            pairs: pairs.len(),
        })
    }

    /// As in `+10.2% (+7.1% to +13.0%), 9 pairs`.
    pub(super) fn figure(&self) -> String {
        if let Some(figure) = self.counts.steady_figure() {
            return figure;
        }
        let Costs { median, tail, .. } = self.costs();
        let pairs = counted(median.pairs(), "pair");
        let Some(ratio) = median.estimate() else {
            return pairs;
        };
        let bounds = match (ratio.low() > 0.0, ratio.high().is_finite()) {
            (true, _) => format!(" ({} to {})", percent(ratio.low()), percent(ratio.high())),
            (false, true) => format!(" (up to {})", percent(ratio.high())),
            (false, false) => String::new(),
        };
        let clock = match (self.counts.is_empty(), &self.reported) {
            (false, _) => ", counts vary",
            (true, None) => ", whole process",
            (true, Some(_)) => "",
        };
        let is_explained = median.exceeds(1.0 + self.thresholds.cost) == Some(true);
        let spikes = tail.suspect().filter(|_| !is_explained).map(|it| {
            format!(
                "; slow tail: {} over {}",
                it.spikes,
                Unit::Ratio.tick(it.factor)
            )
        });
        format!(
            "{}{bounds}, {pairs}{clock}{}",
            percent(ratio.value),
            spikes.unwrap_or_default()
        )
    }

    /// The medians, as in `10.0 MB → 30.0 MB (+200.0%)`. A change within the noise gets no percentage.
    pub(super) fn memory_figure(&self) -> Option<String> {
        let [old, new] = [0, 1].map(|side| stats::median(self.bytes.iter().map(|pair| pair[side])));
        let (old, new) = old.zip(new)?;
        let change = ((new - old).abs() > MEMORY_NOISE_BYTES && old > 0.0)
            .then(|| format!(" ({})", percent(new / old)));
        let blame = if self.has_grown() == Some(true) {
            ", too much"
        } else {
            ""
        };
        let [old, new] = [old, new].map(|bytes| Unit::Bytes.show(bytes));
        Some(format!(
            "{old} → {new}{}{blame}",
            change.unwrap_or_default()
        ))
    }
}

impl Thresholds {
    pub(super) fn describe(self) -> String {
        let memory = self
            .memory
            .map(|most| format!(", memory {}", percent(1.0 + most)));
        format!(
            "at most {}{}",
            percent(1.0 + self.cost),
            memory.unwrap_or_default()
        )
    }
}

fn percent(ratio: f64) -> String {
    format!("{:+.1}%", 100.0 * (ratio - 1.0))
}
