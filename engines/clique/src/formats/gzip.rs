//! Unpacks gzip as it is read.

use std::io::{self, BufRead, Read};

use flate2::bufread::MultiGzDecoder;

/// A graph's text shrinks some 3 to 20 times. A file that unpacks to more than this many times its
/// size is refused, before it fills the memory.
const MOST_GROWTH: u64 = 100;
/// A small file may grow to so many bytes in any case.
const FREE_BYTES: u64 = 16_000_000;

/// The content of `file`, whether it is gzipped or not.
pub(super) fn unpacked(mut file: Box<dyn BufRead>) -> io::Result<Box<dyn Read>> {
    if !file.fill_buf()?.starts_with(b"\x1F\x8B") {
        return Ok(file);
    }
    // The limit of a `Take` counts down, and so tells how much has been read.
    let decoder = MultiGzDecoder::new(file.take(u64::MAX));
    Ok(Box::new(Unpacker { decoder, bytes: 0 }))
}

struct Unpacker {
    decoder: MultiGzDecoder<io::Take<Box<dyn BufRead>>>,
    bytes: u64,
}

impl Read for Unpacker {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let damaged = |error| io::Error::other(format!("its gzip is cut off or damaged: {error}"));
        let count = self.decoder.read(buffer).map_err(damaged)?;
        self.bytes += count as u64;
        let packed = u64::MAX - self.decoder.get_ref().limit();
        if self.bytes > FREE_BYTES + MOST_GROWTH * packed {
            return Err(io::Error::other(format!(
                "its gzip unpacks past the limit of {MOST_GROWTH} times its size; \
                 if it is a graph, unpack it first"
            )));
        }
        Ok(count)
    }
}
