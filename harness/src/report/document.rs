//! A report as a list of blocks, before it is written in any markup. All text is plain.

use super::glance::Glance;
use crate::chart::{Chart, Saved};

/// The most rows that a table shows; `summary.csv` has the rest.
pub(super) const MOST_ROWS: usize = 500;

/// The most benchmarks that get a section.
pub(super) const MOST_SECTIONS: usize = 40;

/// A report before its charts are drawn.
pub(super) struct Report {
    pub(super) title: String,
    pub(super) opening: Vec<Block>,
    pub(super) sections: Vec<Section>,
    pub(super) closing: Vec<Block>,
}

/// Charts and tables that also get files of their own, named after the section.
#[derive(Default)]
pub(super) struct Section {
    pub(super) name: String,
    /// What it showed, in a sentence or two each.
    pub(super) findings: Vec<String>,
    /// What failed in it, for the captions of figures that may be seen without the report.
    pub(super) caveat: Option<String>,
    pub(super) charts: Vec<Chart>,
    /// How many of the first charts answer its question. The page folds the others away.
    pub(super) leading: usize,
    pub(super) tables: Vec<Table>,
}

impl Section {
    /// Its findings and its leading charts, and the rest in folds. `drawn` are its charts.
    pub(super) fn into_blocks(self, mut drawn: Vec<Illustration>) -> Vec<Block> {
        let others = drawn.split_off(self.leading.min(drawn.len()));
        let kinds = |kinds: Vec<&str>| kinds.join(", ").replace('-', " ");
        let more_charts = (!others.is_empty()).then(|| Fold {
            label: format!(
                "More charts: {}",
                kinds(
                    self.charts[drawn.len()..]
                        .iter()
                        .map(|it| it.kind)
                        .collect()
                )
            ),
            is_printed: false,
            blocks: vec![Block::Charts(others)],
        });
        let label = format!(
            "Tables: {}",
            kinds(self.tables.iter().map(|it| it.kind).collect())
        );
        let tables: Vec<Block> = self.tables.into_iter().map(Block::Table).collect();
        let mut blocks = vec![Block::Heading(2, self.name)];
        blocks.push(Block::List(self.findings));
        if drawn.is_empty() {
            blocks.extend(tables);
            return blocks;
        }
        let tables = (!tables.is_empty()).then_some(Fold {
            label,
            is_printed: true,
            blocks: tables,
        });
        blocks.push(Block::Charts(drawn));
        blocks.extend(more_charts.into_iter().chain(tables).map(Block::Fold));
        blocks
    }
}

/// A part of a report.
#[derive(Clone)]
pub(super) enum Block {
    /// Level 1 is the title.
    Heading(usize, String),
    Paragraph(String),
    List(Vec<String>),
    /// What was wrong or failed.
    Failures(Vec<String>),
    /// The suite's targets that right answers did not reach.
    Missed(Vec<String>),
    Warnings(Vec<String>),
    Terms(Vec<&'static Term>),
    Command(String),
    Table(Table),
    Overview(Vec<Glance>),
    Charts(Vec<Illustration>),
    Fold(Fold),
}

/// A term, the phrases that show it to be in use, and what it means.
pub(super) struct Term {
    pub(super) name: &'static str,
    pub(super) signs: &'static [&'static str],
    pub(super) meaning: &'static str,
}

/// Blocks that the page shows on demand.
#[derive(Clone)]
pub(super) struct Fold {
    pub(super) label: String,
    /// Whether it is opened for printing.
    pub(super) is_printed: bool,
    pub(super) blocks: Vec<Block>,
}

/// A chart as a report shows it.
#[derive(Clone)]
pub(super) struct Illustration {
    /// Says what it shows to those who cannot see it.
    pub(super) description: String,
    /// The name of its files, without an extension.
    pub(super) name: String,
    /// Relative to the report.
    pub(super) file: String,
    pub(super) svg: String,
    /// Laid out for a phone.
    pub(super) narrow_svg: String,
    pub(super) saved: Saved,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Align {
    Left,
    Right,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Table {
    /// The end of the names of its exports.
    pub(super) kind: &'static str,
    pub(super) caption: String,
    pub(super) columns: Vec<(&'static str, Align)>,
    pub(super) rows: Vec<Vec<String>>,
    /// How many of the first rows have their last cell in bold, in Markdown.
    pub(super) stressed_rows: usize,
    /// Sentences that go below it.
    pub(super) notes: Vec<String>,
}

impl Table {
    /// A table of at most [`MOST_ROWS`], without the columns that no row fills.
    pub(super) fn new<const N: usize>(
        kind: &'static str,
        caption: String,
        columns: [(&'static str, Align); N],
        rows: impl IntoIterator<Item = [String; N]>,
    ) -> Self {
        let mut rest = rows.into_iter();
        let rows: Vec<[String; N]> = rest.by_ref().take(MOST_ROWS).collect();
        let cut = rest.next().map(|_| {
            format!("Only the first {MOST_ROWS} rows are shown; summary.csv has every case.")
        });
        Self::whole(kind, caption, columns, rows).with_notes(cut)
    }

    /// The same with every row.
    pub(super) fn whole<const N: usize>(
        kind: &'static str,
        caption: String,
        columns: [(&'static str, Align); N],
        rows: Vec<[String; N]>,
    ) -> Self {
        let used: Vec<usize> = (0..N)
            .filter(|&column| rows.iter().any(|row| !row[column].is_empty()))
            .collect();
        Self {
            kind,
            caption,
            columns: used.iter().map(|&column| columns[column]).collect(),
            rows: rows
                .iter()
                .map(|row| used.iter().map(|&column| row[column].clone()).collect())
                .collect(),
            ..Self::default()
        }
    }

    pub(super) fn titles(&self) -> impl Iterator<Item = &'static str> {
        self.columns.iter().map(|&(title, _)| title)
    }

    /// All its words but the notes.
    pub(super) fn text(&self) -> String {
        let cells = self.rows.iter().flatten().map(String::as_str);
        let mut words = vec![self.caption.as_str()];
        words.extend(self.columns.iter().map(|column| column.0).chain(cells));
        words.join("\n")
    }

    pub(super) fn with_notes(mut self, notes: impl IntoIterator<Item = String>) -> Self {
        self.notes.extend(notes);
        self
    }

    /// Drops the named columns, if it has them.
    pub(super) fn without(mut self, titles: &[&str]) -> Self {
        while let Some(place) = self
            .columns
            .iter()
            .position(|(title, _)| titles.contains(title))
        {
            self.columns.remove(place);
            for row in &mut self.rows {
                row.remove(place);
            }
        }
        self
    }
}

/// The first `most` items, and then a line that counts the others.
pub(super) fn at_most(most: usize, mut items: impl Iterator<Item = String>) -> Vec<String> {
    let mut shown: Vec<String> = items.by_ref().take(most).collect();
    match items.count() {
        0 => {}
        more => shown.push(format!("And {more} more.")),
    }
    shown
}
