//! Reads lines of text, however they were saved.

use std::io::{self, BufRead, BufReader, Read};
use std::sync::mpsc::{self, Receiver};
use std::thread;

/// No command or reply comes near this.
const MAX_LINE_BYTES: u64 = 64 << 10;

/// The lines of `source`, read ahead on a thread so that they can be awaited with a time limit.
pub(crate) fn spawn(source: impl Read + Send + 'static) -> Receiver<io::Result<String>> {
    let (sender, lines) = mpsc::sync_channel(0);
    thread::spawn(move || {
        let mut reader = BufReader::new(source);
        while let Some(line) = read_line(&mut reader).transpose() {
            let failed = line.is_err();
            if sender.send(line).is_err() || failed {
                return;
            }
        }
    });
    lines
}

fn read_line(reader: &mut impl BufRead) -> io::Result<Option<String>> {
    let mut bytes = Vec::new();
    match reader.take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes)? as u64 {
        0 => Ok(None),
        MAX_LINE_BYTES => Err(io::Error::other("a line of input is over 64 KiB long")),
        _ => Ok(Some(decode(&bytes))),
    }
}

/// Commands are ASCII, so UTF-16 needs only its mark and its zeros dropped.
fn decode(line: &[u8]) -> String {
    let marks: [&[u8]; 3] = [b"\xEF\xBB\xBF", b"\xFF\xFE", b"\xFE\xFF"];
    let unmarked = marks.iter().find_map(|mark| line.strip_prefix(*mark));
    let text = String::from_utf8_lossy(unmarked.unwrap_or(line));
    text.replace('\0', "").trim().to_owned()
}
