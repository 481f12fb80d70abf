//! A row for each benchmark.

use crate::report::document::Align::{Left, Right};
use crate::report::document::Table;
use crate::report::glance::{Glance, Remarked};

/// The page's summary without its small charts.
pub(in crate::report) fn overview(glances: &[Glance]) -> Table {
    let columns = [
        ("Benchmark", Left),
        ("Winner", Left),
        ("Time", Right),
        ("Margin", Left),
        ("Scaling is limited by", Left),
    ];
    let rows = glances.iter().map(|glance| {
        let winner = glance.winner.as_ref();
        let margin = winner.and_then(|winner| winner.margin.as_ref());
        let limit = |limit: &Remarked| format!("{} ({})", limit.text, limit.remark);
        [
            format!("{} ({})", glance.benchmark, glance.scope),
            winner.map_or("none".to_owned(), |winner| winner.name.clone()),
            winner.map(|winner| winner.time.clone()).unwrap_or_default(),
            margin
                .map(|it| format!("{} {}", it.text, it.remark))
                .unwrap_or_default(),
            glance.limit.as_ref().map(limit).unwrap_or_default(),
        ]
    });
    Table::new("summary", "Summary".to_owned(), columns, rows)
}
