//! A table as LaTeX that stays within a width, and needs no package.
//!
//! Names and prose wrap, and figures do not. Columns that still do not fit go on in a second
//! `tabular`, and so do rows that would not fit on a page. Lengths are in points.

use super::columns::KEYS;
use crate::chart::Width;
use crate::escape::latex;
use crate::report::document::{Align, Table};

const FONT_SIZE: f64 = 8.0;
const GAP: f64 = 6.0;
/// The share of the width that is planned with. The rest is for a wider font or a narrower column.
const PLANNED: f64 = 0.91;
/// No column of names is squeezed to less.
const NARROWEST_NAME: f64 = 52.0;
/// The lines of one `tabular`, which LaTeX cannot break.
const MOST_LINES: usize = 44;

/// About the width of the text in Computer Modern, which is wider than Times.
fn measure(text: &str) -> f64 {
    let ems = |character: char| match character {
        'i' | 'j' | 'l' | '.' | ',' | ':' | ';' | '\'' | '!' => 0.31,
        'f' | 'r' | 's' | 't' | '(' | ')' | '-' | ' ' | '\u{a0}' => 0.41,
        '0'..='9' | 'a' | 'c' | 'e' | 'g' | 'o' | 'z' | '–' | '/' => 0.53,
        'm' | 'w' | '×' | '−' | '%' | '=' | '+' | '<' | '>' | '&' | '#' | '@' => 0.89,
        'a'..='z' => 0.59,
        'M' | 'W' => 1.09,
        'A'..='Z' | 'µ' | '_' | '~' => 0.8,
        _ => 1.0,
    };
    text.chars().map(ems).sum::<f64>() * FONT_SIZE
}

/// Escaped text that may break after the punctuation in a name, and anywhere in a piece that is
/// wider than `width`.
pub(super) fn breakable(text: &str, width: f64) -> String {
    let piece = |piece: &str| match measure(piece) > width {
        true => {
            Vec::from_iter(piece.chars().map(|it| latex(&it.to_string()))).join("\\allowbreak{}")
        }
        false => latex(piece),
    };
    let word = |word: &str| {
        let pieces = word.split_inclusive([':', '/', '_', '=', '-']).map(piece);
        pieces.collect::<Vec<_>>().join("\\allowbreak{}")
    };
    text.split(' ').map(word).collect::<Vec<_>>().join(" ")
}

#[derive(Clone, Copy)]
struct Column {
    place: usize,
    is_key: bool,
    least: f64,
    width: f64,
}

impl Column {
    /// As wide as it would like to be. A title wraps between its words.
    fn new(table: &Table, place: usize) -> Self {
        let (title, align) = table.columns[place];
        let cells = || table.rows.iter().map(|row| row[place].as_str());
        let title_width = title.split(' ').map(measure).fold(0.0, f64::max);
        let width = cells().map(measure).fold(title_width, f64::max);
        let is_figure = align == Align::Right || title == "95% interval";
        Self {
            place,
            is_key: KEYS.contains(&title),
            least: if is_figure {
                width
            } else {
                width.min(NARROWEST_NAME.max(title_width))
            },
            width,
        }
    }
}

fn total(columns: &[Column], width: impl Fn(&Column) -> f64) -> f64 {
    columns
        .iter()
        .map(|column| width(column) + GAP)
        .sum::<f64>()
        - GAP
}

/// Groups of columns that fit in `room`. Each repeats the keys, if that leaves room for a figure.
fn groups(all: &[Column], room: f64) -> Vec<Vec<Column>> {
    let fits = |columns: &[Column]| total(columns, |it| it.least) <= room;
    let mut groups = vec![Vec::new()];
    for (place, &column) in all.iter().enumerate() {
        let last = groups.last_mut().expect("there is always one");
        last.push(column);
        if last.len() > 1 && !fits(last) {
            last.pop();
            let keys = all[..place].iter().copied().filter(|it| it.is_key);
            let mut next: Vec<Column> = keys.chain([column]).collect();
            while next.len() > 1 && !fits(&next) {
                next.remove(0);
            }
            groups.push(next);
        }
    }
    groups
}

/// Narrows the widest of the columns that can wrap, until all fit.
fn squeeze(columns: &mut [Column], room: f64) {
    let capped = |column: &Column, cap: f64| column.width.min(cap).max(column.least).min(room);
    let mut cap = room;
    while cap > 0.0 && total(columns, |it| capped(it, cap)) > room {
        cap -= 1.0;
    }
    columns.iter_mut().for_each(|it| it.width = capped(it, cap));
}

/// A row, and about how many lines it takes. `edge` is the line by which its cells align.
fn row(table: &Table, columns: &[Column], cells: &[&str], edge: char) -> (String, usize) {
    let mut lines = 1;
    let cell = |column: &Column| {
        let (text, width) = (cells[column.place], column.width);
        if measure(text) <= width {
            return latex(text);
        }
        lines = lines.max((1.2 * measure(text) / width).ceil() as usize);
        let side = match table.columns[column.place].1 {
            Align::Left => "raggedright",
            Align::Right => "raggedleft",
        };
        format!(
            "\\parbox[{edge}]{{{width:.1}pt}}{{\\{side}\\strut {}\\strut}}",
            breakable(text, width)
        )
    };
    let text = columns.iter().map(cell).collect::<Vec<_>>().join(" & ") + " \\\\\n";
    (text, lines)
}

fn tabulars(table: &Table, columns: &[Column]) -> String {
    let letter = |it: &Column| {
        if table.columns[it.place].1 == Align::Right {
            'r'
        } else {
            'l'
        }
    };
    let start = format!(
        "\\noindent\\begin{{tabular}}{{@{{}}{}@{{}}}}\n\\hline\n{}\\hline\n",
        columns.iter().map(letter).collect::<String>(),
        row(table, columns, &table.titles().collect::<Vec<_>>(), 'b').0,
    );
    let end = "\\hline\n\\end{tabular}\\par\\vskip3pt\n";
    let (mut text, mut used) = (start.clone(), 0);
    for cells in &table.rows {
        let cells: Vec<&str> = cells.iter().map(String::as_str).collect();
        let (row, lines) = row(table, columns, &cells, 't');
        if used > 0 && used + lines > MOST_LINES {
            text.extend([end, &start]);
            used = 0;
        }
        text += &row;
        used += lines;
    }
    text + end
}

/// No float, so that it goes into whichever the paper uses. The notes are printed below it.
pub(super) fn fitted(table: &Table, width: Width) -> String {
    let room = PLANNED * width.points();
    let all: Vec<Column> = (0..table.columns.len())
        .map(|it| Column::new(table, it))
        .collect();
    let mut text = format!(
        "\\begingroup\\fontsize{{{FONT_SIZE}}}{{10}}\\selectfont\\parskip0pt\\setlength{{\\tabcolsep}}{{{}pt}}\n",
        GAP / 2.0
    );
    for mut columns in groups(&all, room) {
        squeeze(&mut columns, room);
        text += &tabulars(table, &columns);
    }
    // The caption says what the figures cover and what they are taken against.
    for note in [&format!("{}.", table.caption)]
        .into_iter()
        .chain(&table.notes)
    {
        let note = breakable(note, room);
        text += &format!(
            "\\noindent\\parbox[t]{{{room:.1}pt}}{{\\raggedright\\strut {note}\\strut}}\\par\n"
        );
    }
    text + "\\endgroup\n"
}
