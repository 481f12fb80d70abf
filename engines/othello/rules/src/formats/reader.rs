//! The one reader for every format.

use std::io::{BufRead, Chain, Cursor, Read};

use searchbench_tables::{Lines, has_byte_order_mark, visible};

use super::text::Text;
use super::wthor::{HEADER_BYTES, Wthor};
use super::{Malformed, ReadError, Record};
use crate::Position;

/// Streams the positions and games of a file, in constant memory.
///
/// After a [`ReadError::Record`] it goes on with the next record; any other error is its last item.
/// A file without a record is an error too.
pub struct Reader<R> {
    state: State<R>,
    text: Box<Text>,
    found_any: bool,
}

enum State<R> {
    Unopened(R),
    /// The bytes that told the format are put back in front of the rest.
    Text(Box<Lines<Chain<Cursor<Vec<u8>>, R>>>),
    /// The text has ended, and its last records wait to be taken.
    Draining,
    Wthor(Wthor, R),
    Ended,
}

impl<R: BufRead> Reader<R> {
    /// A reader whose transcripts are games on the standard board.
    pub fn new(input: R) -> Self {
        Self::with_start(input, Position::default())
    }

    /// A reader whose transcripts begin at `start`. Every other format names its own start.
    pub fn with_start(input: R, start: Position) -> Self {
        Self {
            state: State::Unopened(input),
            text: Box::new(Text::new(start)),
            found_any: false,
        }
    }

    /// How many lines so far were a game or a position behind a comment mark, and so left out.
    pub fn commented_out(&self) -> u64 {
        self.text.remarks.commented_out
    }

    /// Sentences for the user on the other lines so far that were left out, but could be records.
    pub fn remarks(&self) -> Vec<String> {
        self.text.remarks.sentences()
    }

    fn open(&mut self) -> Result<(), ReadError> {
        let State::Unopened(mut input) = std::mem::replace(&mut self.state, State::Ended) else {
            return Ok(());
        };
        let mut head = Vec::new();
        input
            .by_ref()
            .take(HEADER_BYTES as u64)
            .read_to_end(&mut head)?;
        // A WTHOR header has zero bytes. So has UTF-16, but that begins with its byte order mark.
        self.state = match head.contains(&0) && !has_byte_order_mark(&head) {
            true => State::Wthor(Wthor::new(&head).map_err(ReadError::File)?, input),
            false => State::Text(Box::new(Lines::new(Cursor::new(head).chain(input)))),
        };
        Ok(())
    }

    fn read(&mut self) -> Result<Option<Record>, ReadError> {
        loop {
            let text = &mut self.text;
            match &mut self.state {
                State::Unopened(_) => self.open()?,
                State::Text(_) | State::Draining if !text.ready.is_empty() => {
                    return text.ready.pop_front().transpose();
                }
                State::Text(lines) => match lines.next_line() {
                    Ok(Some(line)) => text.push(line.number, &visible(&line.text())),
                    Ok(None) => {
                        text.close();
                        self.state = State::Draining;
                    }
                    Err(error) => {
                        text.close();
                        text.ready.push_back(Err(ReadError::of(error)));
                    }
                },
                State::Draining if !self.found_any => {
                    return text.title.take().map(Err).transpose();
                }
                State::Wthor(games, input) => return games.next(input).transpose(),
                State::Draining | State::Ended => return Ok(None),
            }
        }
    }
}

impl<R: BufRead> Iterator for Reader<R> {
    type Item = Result<Record, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let empty = || {
            Err(ReadError::File(Malformed::new(
                "there is no position or game in it",
            )))
        };
        let item = self
            .read()
            .transpose()
            .or_else(|| (!self.found_any).then(empty));
        self.found_any = true;
        if !matches!(item, Some(Ok(_) | Err(ReadError::Record { .. }))) {
            self.state = State::Ended;
        }
        item
    }
}
