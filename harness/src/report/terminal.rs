//! Blocks as text for a terminal.

use comfy_table::{CellAlignment, TableComponent, presets};

use super::document::{Align, Block, Table};
use crate::escape::plain;

/// Charts are left out.
pub(super) fn render(blocks: &[Block]) -> String {
    let lines = |prefix: &str, items: &[String]| {
        items
            .iter()
            .map(|item| format!("{prefix}{}\n", plain(item)))
            .collect::<String>()
    };
    let parts = blocks.iter().map(|block| match block {
        Block::Heading(_, text) | Block::Paragraph(text) | Block::Command(text) => {
            plain(text) + "\n"
        }
        Block::List(items) => lines("", items),
        Block::Warnings(warnings) => lines("warning: ", warnings),
        Block::Table(table) => format!(
            "{}\n{}\n{}",
            plain(&table.caption),
            grid(table),
            lines("  ", &table.notes)
        ),
        Block::Chart(_) => String::new(),
    });
    parts
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join("\n")
}

fn grid(table: &Table) -> String {
    let mut grid = comfy_table::Table::new();
    grid.load_preset(presets::NOTHING)
        .set_style(TableComponent::HeaderLines, '─')
        .remove_style(TableComponent::VerticalLines)
        .remove_style(TableComponent::MiddleHeaderIntersections)
        .set_header(table.columns.iter().map(|(title, _)| title))
        .add_rows(
            table
                .rows
                .iter()
                .map(|row| row.iter().map(|cell| plain(cell))),
        );
    for (column, (_, align)) in grid.column_iter_mut().zip(&table.columns) {
        if *align == Align::Right {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    grid.trim_fmt()
}
