//! Blocks as one HTML page that loads nothing and runs nothing.

use super::document::{Align, Block, Illustration, Table};
use crate::escape::{html_advice, xml};

const STYLE: &str = include_str!("report.css");

pub(super) fn render(blocks: &[Block]) -> String {
    let title = headings(blocks, 1).next().map_or("", |(_, title)| title);
    let mut page = format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <title>{}</title>\n<style>\n{STYLE}</style>\n</head>\n<body>\n<main>\n",
        xml(title)
    );
    for (index, block) in blocks.iter().enumerate() {
        page += &match block {
            Block::Heading(1, text) => format!("<h1>{}</h1>\n{}", xml(text), contents(blocks)),
            Block::Heading(level, text) => {
                format!("<h{level} id=\"part-{index}\">{}</h{level}>\n", xml(text))
            }
            Block::Paragraph(text) => format!("<p>{}</p>\n", xml(text)),
            Block::List(items) => list("list", items),
            Block::Warnings(warnings) => list("warnings", warnings),
            Block::Command(command) => format!("<pre><code>{}</code></pre>\n", xml(command)),
            Block::Table(content) => table(content),
            Block::Chart(chart) => figure(chart),
        };
    }
    page + "</main>\n</body>\n</html>\n"
}

fn headings(blocks: &[Block], wanted: usize) -> impl Iterator<Item = (usize, &str)> {
    blocks
        .iter()
        .enumerate()
        .filter_map(move |(index, block)| match block {
            Block::Heading(level, text) if *level == wanted => Some((index, text.as_str())),
            _ => None,
        })
}

fn contents(blocks: &[Block]) -> String {
    let links = headings(blocks, 2)
        .map(|(index, text)| format!("<a href=\"#part-{index}\">{}</a>\n", xml(text)));
    format!(
        "<nav aria-label=\"Contents\">\n{}</nav>\n",
        links.collect::<String>()
    )
}

fn list(class: &str, items: &[String]) -> String {
    if items.is_empty() {
        return String::new();
    }
    let items: String = items
        .iter()
        .map(|item| format!("<li>{}</li>\n", html_advice(item)))
        .collect();
    format!("<ul class=\"{class}\">\n{items}</ul>\n")
}

fn table(table: &Table) -> String {
    let row = |tag: &str, cells: Vec<&str>| {
        let cells = cells
            .into_iter()
            .zip(&table.columns)
            .map(|(cell, &(_, align))| {
                let class = if align == Align::Right {
                    " class=\"number\""
                } else {
                    ""
                };
                format!("<{tag}{class}>{}</{tag}>", xml(cell))
            });
        format!("<tr>{}</tr>\n", cells.collect::<String>())
    };
    let head = row(
        "th",
        table.columns.iter().map(|&(title, _)| title).collect(),
    );
    let body: String = table
        .rows
        .iter()
        .map(|cells| row("td", cells.iter().map(String::as_str).collect()))
        .collect();
    let caption = xml(&table.caption);
    format!(
        "<h3>{caption}</h3>\n<div class=\"table {}\" role=\"region\" aria-label=\"{caption}\" tabindex=\"0\"><table>\n\
         <thead>{head}</thead>\n<tbody>\n{body}</tbody>\n</table></div>\n{}",
        table.kind,
        list("notes", &table.notes)
    )
}

fn figure(chart: &Illustration) -> String {
    format!(
        "<figure role=\"img\" aria-label=\"{}\">\n<div class=\"wide\">{}</div>\n<div class=\"narrow\">{}</div>\n</figure>\n",
        xml(&chart.description),
        chart.svg,
        chart.narrow_svg
    )
}
