//! Writing to the terminal without panicking when it has gone.

use std::fmt::Display;
use std::io::{self, Write};

/// Like `println!`, but a closed pipe is an error to pass up.
macro_rules! say {
    ($($text:tt)*) => {
        std::io::Write::write_fmt(&mut std::io::stdout(), format_args!("{}\n", format_args!($($text)*)))
    };
}
pub(crate) use say;

/// One line on standard error.
pub(crate) fn warn(message: impl Display) {
    writeln!(io::stderr(), "othello: {}", printable(&message.to_string())).ok();
}

/// Text from a user or another program, with nothing left in it that a terminal would obey.
pub(crate) fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}
