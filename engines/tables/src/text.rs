//! From bytes to text.

use std::borrow::Cow;
use std::io::Read;

use encoding_rs::{Encoding, WINDOWS_1252};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

pub(crate) type Utf8<R> = DecodeReaderBytes<R, Vec<u8>>;

/// The `input` without its byte order mark, and with UTF-16 turned into UTF-8. Other bytes pass unchanged.
pub fn utf8<R: Read>(input: R) -> DecodeReaderBytes<R, Vec<u8>> {
    let mut builder = DecodeReaderBytesBuilder::new();
    builder.utf8_passthru(true).strip_bom(true).build(input)
}

/// Whether a file that begins with `head` says that it is text.
pub fn has_byte_order_mark(head: &[u8]) -> bool {
    Encoding::for_bom(head).is_some()
}

/// Bytes that are not UTF-8 are taken for Windows-1252, in which Excel saves CSV without a mark.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let windows = |_| WINDOWS_1252.decode_without_bom_handling(bytes).0;
    str::from_utf8(bytes).map_or_else(windows, Cow::from)
}

/// Whether this is a byte order mark, a zero-width or direction mark, a variation selector or DOS's
/// end of file.
#[inline]
pub fn is_invisible(letter: char) -> bool {
    matches!(
        letter,
        '\u{FEFF}' | '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FE0E}' | '\u{FE0F}' | '\x1A'
    )
}

/// The `text` without what [is invisible](is_invisible).
pub fn visible(text: &str) -> String {
    text.replace(is_invisible, "")
}
