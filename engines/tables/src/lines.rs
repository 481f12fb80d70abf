//! The lines of a text.

use std::borrow::Cow;
use std::io::{self, Read};
use std::ops::Range;

use crate::text::{Utf8, decode, utf8};
use crate::{Fault, Splitter};

/// The longest line or row that is read, unless a reader sets its own limit.
pub const MAX_LINE_BYTES: usize = 1 << 20;

const CHUNK_BYTES: usize = 64 << 10;

/// Cuts a stream at LF, CRLF or CR, and holds little more than one line at a time.
pub struct Lines<R> {
    input: Utf8<R>,
    limit: usize,
    /// The bytes from `start` to `end` have been read from the input, but not handed out.
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    /// The latest line: its number, its place in the buffer, and whether it has its line end.
    number: u64,
    line: Range<usize>,
    is_ended: bool,
    is_after_cr: bool,
    /// The rest of a line that was refused is still to be passed over.
    is_overlong: bool,
    /// Whether the input has had a quote so far.
    has_quotes: bool,
    /// The latest row that had several lines.
    row: Vec<u8>,
}

/// A line without its line end, or a row with LF between its lines.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// Where it begins, counted from 1.
    pub number: u64,
    /// As the file has them, unless that is in UTF-16.
    pub bytes: &'a [u8],
    /// False if the file ends inside it.
    pub is_ended: bool,
}

impl<'a> Line<'a> {
    /// The line as text.
    pub fn text(&self) -> Cow<'a, str> {
        decode(self.bytes)
    }

    /// The fault of this line.
    pub fn fault(&self, cause: impl ToString) -> Fault {
        Fault::Line(self.number, cause.to_string())
    }
}

impl<R: Read> Lines<R> {
    /// The lines of `input`, each of at most [`MAX_LINE_BYTES`].
    pub fn new(input: R) -> Self {
        Self::with_limit(input, MAX_LINE_BYTES)
    }

    /// The lines of `input`, each of at most `limit` bytes.
    pub fn with_limit(input: R, limit: usize) -> Self {
        Self {
            input: utf8(input),
            limit,
            buffer: Vec::new(),
            start: 0,
            end: 0,
            number: 0,
            line: 0..0,
            is_ended: false,
            is_after_cr: false,
            is_overlong: false,
            has_quotes: false,
            row: Vec::new(),
        }
    }

    /// The next line.
    ///
    /// # Errors
    /// The input fails, or the line is too long. After such a line, reading may go on with the next.
    #[inline(always)]
    pub fn next_line(&mut self) -> Result<Option<Line<'_>>, Fault> {
        Ok(self.advance()?.then(|| self.latest()))
    }

    #[inline(always)]
    fn latest(&self) -> Line<'_> {
        Line {
            number: self.number,
            bytes: &self.buffer[self.line.clone()],
            is_ended: self.is_ended,
        }
    }

    /// Moves to the next line, and returns whether there is one.
    #[inline]
    fn advance(&mut self) -> Result<bool, Fault> {
        let mut searched = 0;
        loop {
            let unread = &self.buffer[self.start..self.end];
            let line_end = memchr::memchr2(b'\n', b'\r', &unread[searched..]);
            let length = line_end.map_or(unread.len(), |offset| searched + offset);
            let mark = unread.get(length).copied();
            if mark.is_none() && length <= self.limit && self.fill()? {
                searched = length;
                continue;
            }
            if mark.is_none() && length == 0 {
                return Ok(false);
            }
            let start = self.start;
            (self.start, searched) = (start + length + usize::from(mark.is_some()), 0);
            let completes_crlf = self.is_after_cr && length == 0 && mark == Some(b'\n');
            let is_passed_over = self.is_overlong || completes_crlf;
            self.is_after_cr = mark == Some(b'\r');
            self.is_overlong = mark.is_none() && length > self.limit;
            if is_passed_over {
                continue;
            }
            self.number += 1;
            if length > self.limit {
                return Err(self.too_long(self.number, "line", "put one record on a line"));
            }
            (self.line, self.is_ended) = (start..start + length, mark.is_some());
            return Ok(true);
        }
    }

    /// The next row of a table. It takes several lines where a quoted cell holds a line break.
    /// Without a `delimiter` there are no cells, and each line is a row.
    ///
    /// # Errors
    /// The input fails, the row is too long, or a quote is never closed.
    #[inline(always)]
    pub fn next_row(
        &mut self,
        splitter: &mut Splitter,
        delimiter: Option<char>,
    ) -> Result<Option<Line<'_>>, Fault> {
        if !self.advance()? {
            return Ok(None);
        }
        let number = self.number;
        if self.has_quotes
            && let Some(delimiter) = delimiter
            && may_end_in_quotes(self.latest().bytes, delimiter)
        {
            self.join_lines(splitter, delimiter)?;
        }
        let line = self.latest();
        let bytes = if number < line.number {
            &self.row
        } else {
            line.bytes
        };
        Ok(Some(Line {
            number,
            bytes,
            ..line
        }))
    }

    /// If the latest line ends inside quotes, makes a `row` of it and the lines up to their end.
    #[cold]
    fn join_lines(&mut self, splitter: &mut Splitter, delimiter: char) -> Result<(), Fault> {
        let number = self.number;
        let mut is_open = splitter.ends_in_quotes(&self.latest().text(), delimiter);
        self.row = self.latest().bytes.to_vec();
        while is_open {
            if self.row.len() > self.limit {
                return Err(self.too_long(number, "row", "close its quote"));
            }
            if !self.advance()? {
                return Err(Fault::Line(number, "a quote is never closed".to_owned()));
            }
            is_open = splitter.ends_in_quotes(&format!("\"{}", self.latest().text()), delimiter);
            self.row.push(b'\n');
            self.row.extend_from_slice(&self.buffer[self.line.clone()]);
        }
        Ok(())
    }

    #[cold]
    fn too_long(&self, number: u64, what: &str, advice: &str) -> Fault {
        let limit = self.limit;
        let cause = format!("the {what} is longer than the limit of {limit} bytes; {advice}");
        Fault::Line(number, cause)
    }

    /// Reads on behind the unread bytes, and returns whether there was more.
    #[cold]
    fn fill(&mut self) -> io::Result<bool> {
        if self.start > 0 {
            self.buffer.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, self.end - self.start);
        }
        let room = self.end + CHUNK_BYTES;
        self.buffer.resize(room.max(self.buffer.len()), 0);
        let count = loop {
            match self.input.read(&mut self.buffer[self.end..room]) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                count => break count?,
            }
        };
        let new = &self.buffer[self.end..][..count];
        self.has_quotes = self.has_quotes || memchr::memchr(b'"', new).is_some();
        self.end += count;
        Ok(count > 0)
    }
}

/// A quick test that spares nearly all rows a second reading. If a line's last quote stands right after
/// other text, it closes a cell or is an ordinary character.
#[inline]
fn may_end_in_quotes(line: &[u8], delimiter: char) -> bool {
    let may_open = |&before: &u8| [delimiter as u8, b' ', b'"'].contains(&before);
    memchr::memrchr(b'"', line).is_some_and(|place| line[..place].last().is_none_or(may_open))
}
