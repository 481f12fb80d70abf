//! The ratios that are not yet as precise as a run asked.

use std::collections::HashSet;

use super::case::best_serial;
use super::{Benchmark, CaseSummary};
use crate::stats;

/// A figure whose interval is too wide.
pub struct Imprecise<'a> {
    pub case: &'a CaseSummary,
    /// What its ratio is against; `None` for the time of a case that has no rival.
    pub against: Option<&'a CaseSummary>,
    /// The share by which the figure may be off; infinite if its samples are too few to tell.
    pub margin: f64,
}

impl Benchmark {
    /// Of each case's ratios to the baseline, to itself on one thread and to the best serial engine,
    /// those that are not known to within `precision`.
    pub fn imprecise_figures(&self, precision: f64) -> Vec<Imprecise<'_>> {
        let mut figures = Vec::new();
        for cases in self.by_instance() {
            let competing = || cases.iter().filter(|case| case.competes());
            let find = |entrant| {
                let case = self.case(cases[0].instance_index as usize, entrant);
                case.filter(|case| case.competes())
            };
            let reference = find(self.baseline).or_else(|| competing().next());
            let best = best_serial(&self.info, cases.iter());
            let is_alone = competing().count() == 1;
            for case in competing() {
                let serial = [find(self.alone(case.entrant())), best];
                let serial = serial.into_iter().flatten().filter(|_| case.threads > 1);
                let mut rivals: Vec<&CaseSummary> = reference.into_iter().chain(serial).collect();
                rivals.retain(|rival| rival.entrant() != case.entrant());
                rivals.sort_by_key(|rival| rival.entrant());
                rivals.dedup_by_key(|rival| rival.entrant());
                let rivals = rivals.into_iter().map(Some).chain(is_alone.then_some(None));
                figures.extend(rivals.map(|against| Imprecise {
                    case,
                    against,
                    margin: match against {
                        Some(rival) => {
                            stats::margin(stats::paired_ratios(&rival.times, &case.times))
                        }
                        None => stats::margin(case.times.iter().map(|time| time.1)),
                    },
                }));
            }
        }
        figures.retain(|figure| figure.margin > precision);
        figures
    }

    pub(super) fn mark_precise_cases(&mut self, precision: f64) {
        let key = |case: &CaseSummary| (case.instance_index, case.entrant());
        let figures = self.imprecise_figures(precision);
        let imprecise: HashSet<_> = figures.iter().map(|figure| key(figure.case)).collect();
        for case in self.cases.iter_mut().filter(|case| case.competes()) {
            case.meets_precision = Some(!imprecise.contains(&key(case)));
        }
    }
}
