//! Splits a row into cells, with the csv crate.

use std::io::{Cursor, SeekFrom};

use csv::StringRecord;

/// The marks that may part cells, in the order in which they are tried.
pub const DELIMITERS: [char; 4] = ['\t', ';', ',', '|'];

type Csv = csv::Reader<Cursor<Vec<u8>>>;

/// Keeps a CSV reader for each delimiter, since making one costs far more than reading a row.
#[derive(Debug, Default)]
pub struct Splitter {
    readers: Vec<(char, Csv)>,
    record: StringRecord,
}

/// The cells of a row, without the spaces and quotes round them.
#[derive(Clone, Copy, Debug)]
pub struct Cells<'a>(&'a StringRecord);

impl<'a> Cells<'a> {
    /// How many there are, with the empty ones.
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// The cell at `place`, from 0. Those past the row's end are empty.
    pub fn get(&self, place: usize) -> &'a str {
        self.0.get(place).map_or("", trim)
    }

    /// The cells from left to right.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &'a str> + Clone + use<'a> {
        self.0.iter().map(trim)
    }

    /// Whether the row is empty, or a rule such as Markdown puts under a header.
    pub fn is_blank(&self) -> bool {
        let is_rule = |cell: &str| cell.contains("--") && cell.trim_matches(['-', ':']).is_empty();
        self.iter().all(|cell| cell.is_empty() || is_rule(cell))
    }

    /// A copy that outlives the next row.
    pub fn to_vec(&self) -> Vec<String> {
        self.iter().map(str::to_owned).collect()
    }
}

/// Files that were joined have a byte order mark or DOS's end of file in the middle.
fn trim(cell: &str) -> &str {
    cell.trim_matches(|letter: char| {
        letter.is_whitespace() || matches!(letter, '\u{FEFF}' | '\x1A')
    })
}

impl Splitter {
    /// The cells of `row`. The `delimiter` is an ASCII character, such as one of the [`DELIMITERS`].
    pub fn cells(&mut self, row: &str, delimiter: char) -> Cells<'_> {
        let index = self.load(row, delimiter);
        let read = self.readers[index].1.read_record(&mut self.record);
        read.expect("text in memory can be read");
        self.latest()
    }

    /// What [`cells`](Self::cells) last returned.
    pub(crate) fn latest(&self) -> Cells<'_> {
        Cells(&self.record)
    }

    /// Whether `line` ends inside a quoted cell, so that its row goes on below.
    pub fn ends_in_quotes(&mut self, line: &str, delimiter: char) -> bool {
        let index = self.load(&format!("{line}\nx"), delimiter);
        !line.is_empty() && self.readers[index].1.byte_records().count() == 1
    }

    /// Sets the delimiter's reader to `text`, and returns its index.
    fn load(&mut self, text: &str, delimiter: char) -> usize {
        let known = self.readers.iter().position(|&(mark, _)| mark == delimiter);
        let index = known.unwrap_or_else(|| {
            let reader = csv::ReaderBuilder::new()
                .delimiter(delimiter as u8)
                .has_headers(false)
                .flexible(true)
                .from_reader(Cursor::default());
            self.readers.push((delimiter, reader));
            self.readers.len() - 1
        });
        let reader = &mut self.readers[index].1;
        let bytes = reader.get_mut().get_mut();
        bytes.clear();
        for (count, piece) in text.split_inclusive('"').enumerate() {
            // People type spaces before an opening quote, which CSV would take for the cell's start.
            let before = piece.strip_suffix('"').map(|it| it.trim_end_matches(' '));
            let opens_cell = |before: &&str| match count {
                0 if before.is_empty() => true,
                _ => count % 2 == 0 && before.ends_with(delimiter),
            };
            match before.filter(opens_cell) {
                Some(before) => bytes.extend(before.bytes().chain(*b"\"")),
                None => bytes.extend_from_slice(piece.as_bytes()),
            }
        }
        reader
            .seek_raw(SeekFrom::Start(0), csv::Position::new())
            .expect("bytes in memory can be rewound");
        index
    }
}

/// A column's name as programs spell it: `Peak RSS bytes` is `peak_rss_bytes`.
pub fn column_name(cell: &str) -> String {
    let name = crate::visible(cell).to_lowercase();
    let words = name.split(|letter: char| letter.is_whitespace() || "_-\"#*`".contains(letter));
    Vec::from_iter(words.filter(|word| !word.is_empty())).join("_")
}
