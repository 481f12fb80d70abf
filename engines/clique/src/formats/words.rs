//! The words of a line in a format that has only numbers and keywords.

use searchbench_tables::{Line, decode, quoted};

use super::swar::digits;

/// The words of a line, up to a comment that begins with `#` or `%`.
#[derive(Clone)]
pub(super) struct Words<'a>(pub &'a [u8]);

#[derive(Clone, Copy)]
pub(super) struct Word<'a> {
    pub bytes: &'a [u8],
    /// Set if it is digits alone.
    pub value: Option<u64>,
}

/// Spaces, and whatever a spreadsheet puts between cells. Bytes beyond ASCII can only be odd spaces,
/// or part of a title.
#[inline]
fn is_gap(byte: u8) -> bool {
    !byte.is_ascii_graphic() || matches!(byte, b',' | b';' | b'|' | b'"')
}

#[inline]
fn is_comment_mark(byte: u8) -> bool {
    matches!(byte, b'#' | b'%')
}

impl<'a> Iterator for Words<'a> {
    type Item = Word<'a>;

    fn next(&mut self) -> Option<Word<'a>> {
        self.next_inlined()
    }
}

impl<'a> Words<'a> {
    /// The next word, for the loops that read nearly all of a file.
    #[inline(always)]
    pub(super) fn next_inlined(&mut self) -> Option<Word<'a>> {
        let start = (self.0.iter()).position(|&byte| byte.is_ascii_digit() || !is_gap(byte))?;
        let rest = &self.0[start..];
        let (count, value) = digits(rest);
        let is_inside = |&&byte: &&u8| !is_gap(byte) && !is_comment_mark(byte);
        let length = count + rest[count..].iter().take_while(is_inside).count();
        let bytes;
        (bytes, self.0) = rest.split_at(length);
        let value = (count == length && count < 20).then_some(value);
        (length > 0).then_some(Word { bytes, value })
    }

    /// The next two words as [vertices](Word::vertex).
    #[inline(always)]
    pub(super) fn edge(&mut self, vertices: usize) -> Result<[u32; 2], String> {
        let lacking = "the edge lacks a vertex; the file may be cut off";
        let u = self.next_inlined().ok_or(lacking)?.vertex(vertices)?;
        Ok([u, self.next_inlined().ok_or(lacking)?.vertex(vertices)?])
    }

    /// The words as numbers, if they all are.
    pub(super) fn numbers(self) -> Option<Vec<u64>> {
        self.map(|word| word.value).collect()
    }
}

impl Word<'_> {
    pub(super) fn is_one_of(&self, keywords: &[&str]) -> bool {
        (keywords.iter()).any(|it| self.bytes.eq_ignore_ascii_case(it.as_bytes()))
    }

    pub(super) fn is_real(&self) -> bool {
        self.value.is_some() || decode(self.bytes).parse::<f64>().is_ok()
    }

    pub(super) fn quoted(&self) -> String {
        quoted(&decode(self.bytes))
    }

    #[inline]
    pub(super) fn number(&self) -> Result<u64, String> {
        self.value.ok_or_else(|| self.not_a_number())
    }

    #[cold]
    fn not_a_number(&self) -> String {
        match self.bytes.iter().all(u8::is_ascii_digit) {
            true => format!("{} is past every limit", self.quoted()),
            false => format!("{} is not a whole number from 0 up", self.quoted()),
        }
    }

    /// The vertex, from 0, of a file that numbers so many `vertices` from 1.
    #[inline]
    pub(super) fn vertex(&self, vertices: usize) -> Result<u32, String> {
        match self.number()? {
            vertex if (1..=vertices as u64).contains(&vertex) => Ok(vertex as u32 - 1),
            vertex => Err(format!(
                "vertex {vertex} is out of range; the header allows 1 to {vertices}"
            )),
        }
    }
}

/// Whether the file ends without a line end, in a `last` number that one more digit would turn into
/// another of its `vertices`.
#[inline]
pub(super) fn may_be_cut(line: &Line, last: u64, vertices: usize) -> bool {
    !line.is_ended
        && line.bytes.last().is_some_and(u8::is_ascii_digit)
        && (1..=vertices as u64 / 10).contains(&last)
}
