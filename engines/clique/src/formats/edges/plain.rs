//! The quick way to read an ordinary line, which allocates nothing.
//!
//! It declines every line that needs a closer look. Where it does give an edge, that is the one
//! which [the general way](super::row) gives.

use searchbench_tables::is_invisible;

use super::cells::whole_number;
use super::dictionary::Name;
use super::layout::Layout;
use crate::formats::swar::{common_run, digits};

// What a byte may be. Each byte has a set of these bits.
/// It may begin a cell.
const START: u8 = 1;
/// It may stand in a cell without quotes.
const BARE: u8 = 2;
/// It may stand in a cell with quotes.
const QUOTED: u8 = 4;
/// It ends a cell.
const DELIMITER: u8 = 8;
/// It is passed over before a cell.
const PADDING: u8 = 16;

pub(super) struct Plain<'a> {
    layout: &'a Layout,
    kinds: [u8; 256],
    /// What the header calls the first vertex. A line that has this there may be the header again.
    heading: &'a [u8],
    /// Whether a weight stands before one of the vertices.
    has_early_weight: bool,
}

impl<'a> Plain<'a> {
    pub(super) fn new(layout: &'a Layout) -> Self {
        let kind = |byte: u8| match (byte, layout.delimiter) {
            (b' ' | b'\t', None) => DELIMITER | PADDING,
            (b' ', _) => BARE | QUOTED | PADDING,
            (_, Some(delimiter)) if char::from(byte) == delimiter => DELIMITER | QUOTED,
            (b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'@' | 128.., _) => {
                START | BARE | QUOTED
            }
            (b'(' | b')', _) => QUOTED,
            (b'"' | b'#' | ..b' ' | 127, _) => 0,
            _ => BARE | QUOTED,
        };
        let [first, second] = layout.columns;
        Self {
            layout,
            kinds: std::array::from_fn(|byte| kind(byte as u8)),
            heading: layout.header.get(first).map_or(&[], String::as_bytes),
            has_early_weight: layout.has_weight_among(first.max(second)),
        }
    }

    /// The two vertices of a line, and whether it has a weight.
    #[inline(always)]
    pub(super) fn edge<'b>(&self, line: &'b [u8]) -> Option<([Name<'b>; 2], bool)> {
        let [first, second] = self.layout.columns;
        let (mut rest, mut is_ascii) = (line, true);
        let (earlier, later) = (first.min(second), first.max(second));
        self.skip_cells(earlier, &mut rest, &mut is_ascii)?;
        let u = self.vertex(&mut rest, &mut is_ascii)?;
        self.skip_cells(later - earlier - 1, &mut rest, &mut is_ascii)?;
        let v = self.vertex(&mut rest, &mut is_ascii)?;
        let has_weight = self.is_weight(rest)? || self.has_early_weight;
        let names = if first < second { [u, v] } else { [v, u] };
        (is_ascii || has_no_odd_spaces(line)).then_some((names, has_weight))
    }

    #[inline(always)]
    fn skip_cells(&self, count: usize, rest: &mut &[u8], is_ascii: &mut bool) -> Option<()> {
        for _ in 0..count {
            self.cell(rest, is_ascii)?;
        }
        Some(())
    }

    #[inline(always)]
    fn vertex<'b>(&self, rest: &mut &'b [u8], is_ascii: &mut bool) -> Option<Name<'b>> {
        let (text, (count, value)) = self.cell(rest, is_ascii)?;
        let first = *text.first().filter(|_| text != self.heading)?;
        if count == text.len() {
            let is_number = count <= 19 && (count == 1 || first != b'0');
            return Some(if is_number {
                Name::Number(value)
            } else {
                Name::Text(text)
            });
        }
        if count > 0
            && let Some(number) = str::from_utf8(text).ok().and_then(whole_number)
        {
            return Some(Name::Number(number));
        }
        (!self.layout.is_numeric).then_some(Name::Text(text))
    }

    /// Takes a cell and its delimiter from `rest`. Returns its text, and the [`digits`] that this begins with.
    #[inline(always)]
    fn cell<'b>(
        &self,
        rest: &mut &'b [u8],
        is_ascii: &mut bool,
    ) -> Option<(&'b [u8], (usize, u64))> {
        let bytes = self.after(PADDING, rest);
        let (bytes, kind) = match bytes {
            [b'"', inside @ ..] if self.layout.delimiter.is_some() => (inside, QUOTED),
            _ => (bytes, BARE),
        };
        let number = match bytes {
            [b'0'..=b'9', ..] => digits(bytes),
            _ => (0, 0),
        };
        let mut after = &bytes[number.0..];
        while let [byte, ref next @ ..] = *after
            && self.is(kind, byte)
        {
            *is_ascii &= byte.is_ascii();
            after = &next[common_run(next)..];
        }
        let text = &bytes[..bytes.len() - after.len()];
        if kind == QUOTED {
            after = after.strip_prefix(b"\"")?;
        }
        *rest = match *after {
            [] => after,
            [byte, ref next @ ..] if self.is(DELIMITER, byte) => next,
            _ => return None,
        };
        let begins_well = text.first().is_none_or(|&byte| self.is(START, byte));
        begins_well.then(|| (text.trim_ascii_end(), number))
    }

    /// Whether the `rest` of a line after its vertices is a weight, if that is plain to see.
    #[inline(always)]
    fn is_weight(&self, rest: &[u8]) -> Option<bool> {
        match self.after(DELIMITER | PADDING, rest) {
            // networkx writes an edge's attributes as a dictionary.
            [] | b"{}" => Some(false),
            [b'{', b'\'', ..] => Some(true),
            [b'-' | b'"', byte, ..] | [byte, ..] if byte.is_ascii_alphanumeric() => Some(true),
            _ => None,
        }
    }

    #[inline(always)]
    fn is(&self, kinds: u8, byte: u8) -> bool {
        self.kinds[usize::from(byte)] & kinds != 0
    }

    /// What follows the first bytes that are of one of these `kinds`.
    #[inline(always)]
    fn after<'b>(&self, kinds: u8, bytes: &'b [u8]) -> &'b [u8] {
        let end = bytes.iter().position(|&byte| !self.is(kinds, byte));
        &bytes[end.unwrap_or(bytes.len())..]
    }
}

/// Whether the line is UTF-8, with nothing beyond ASCII that parts cells or is dropped from them.
fn has_no_odd_spaces(line: &[u8]) -> bool {
    let is_odd = |it: char| !it.is_ascii() && (it.is_whitespace() || is_invisible(it));
    str::from_utf8(line).is_ok_and(|text| !text.contains(is_odd))
}

#[cfg(test)]
mod tests {
    use rand::seq::IndexedRandom;
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;
    use searchbench_tables::{Splitter, decode};

    use super::super::row;
    use super::{Layout, Name, Plain};
    use crate::formats::head::Head;

    #[test]
    fn the_quick_way_gives_what_the_general_way_does() {
        let pieces = "0/7/007/12345678/12345678901234567890/7.0/1.5/1e+05/-3/a/c/to/total/Zoë/\u{a0}/\
                      \u{feff}/ /\t/,/;/\"/\"a, b\"/\"7\"/\"(a\"/#/%/(/)/[/]/{}/{'w': 1}/-/->/:/@x";
        let mut pieces = Vec::from_iter(pieces.split('/').map(str::as_bytes));
        pieces.push(b"\xE9");
        let (mut random, mut splitter) = (ChaCha8Rng::seed_from_u64(1), Splitter::default());
        for (start, delimiter) in [
            ("1 2\n", " "),
            ("a b\n", " "),
            ("1\t2\n", "\t"),
            ("from,to\na,b\n", ","),
            (",from,to\n0,1,2\n", ","),
            ("kind;to;day;from\nx;a;1;b\n", ";"),
        ] {
            let layout = Layout::new(&Head::new(start.as_bytes()).unwrap(), false).unwrap();
            let (plain, mut taken) = (Plain::new(&layout), 0);
            for _ in 0..40_000 {
                let mut line = Vec::new();
                for _ in 0..random.random_range(2..6) {
                    let count = *[0, 1, 1, 1, 1, 2, 3].choose(&mut random).unwrap();
                    let cell = pieces.choose_multiple(&mut random, count);
                    line.extend(cell.copied().chain([delimiter.as_bytes()]).flatten());
                }
                line.pop();
                let Some(quick) = plain.edge(&line) else {
                    continue;
                };
                let general = row::edge(&decode(&line), &layout, &mut splitter);
                let general = general.as_ref().ok().and_then(Option::as_ref);
                let general = general.map(|it| (it.0.each_ref().map(|it| Name::new(it)), it.1));
                assert_eq!(Some(quick), general, "{start}{}", line.escape_ascii());
                taken += 1;
            }
            assert!(taken > 100, "{start}: {taken}");
        }
    }
}
