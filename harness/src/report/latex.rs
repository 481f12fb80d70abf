//! A table as LaTeX that needs no package.

use super::document::{Align, Table};
use crate::escape::latex;

/// A bare `tabular`, to be `\input` into whatever float the paper uses. The caption and the notes
/// are comments.
pub(super) fn table(table: &Table) -> String {
    let line = |cells: Vec<String>| cells.join(" & ") + " \\\\\n";
    let alignments: String = table
        .columns
        .iter()
        .map(|&(_, align)| if align == Align::Right { 'r' } else { 'l' })
        .collect();
    let mut text = format!(
        "% {}\n\\begin{{tabular}}{{{alignments}}}\n\\hline\n",
        latex(&table.caption)
    );
    text += &line(
        table
            .columns
            .iter()
            .map(|(title, _)| latex(title))
            .collect(),
    );
    text += "\\hline\n";
    for row in &table.rows {
        text += &line(row.iter().map(|cell| latex(cell)).collect());
    }
    text += "\\hline\n\\end{tabular}\n";
    for note in &table.notes {
        text += &format!("% {}\n", latex(note));
    }
    text
}
