//! How each type of figure is spelled in a CSV cell, and read back from a spreadsheet's.

use anyhow::Result;

use super::read::sheet::SheetRow;
use super::{Checked, Status, Timing};
use crate::escape;

/// A type that a column can have. Numbers have no exponents, and no cell is a formula.
pub(super) trait Cell: Sized {
    fn spell(&self) -> String;

    /// `None` if the cell is blank.
    fn parse(row: &SheetRow, column: &str) -> Result<Option<Self>>;

    /// What a blank cell stands for, if it may be blank.
    fn blank() -> Option<Self> {
        None
    }

    fn read(row: &SheetRow, column: &str) -> Result<Self> {
        row.required(column, |row, column| {
            Ok(Self::parse(row, column)?.or_else(Self::blank))
        })
    }
}

impl<T: Cell> Cell for Option<T> {
    fn spell(&self) -> String {
        self.as_ref().map_or_else(String::new, T::spell)
    }

    fn parse(row: &SheetRow, column: &str) -> Result<Option<Self>> {
        T::parse(row, column).map(Some)
    }
}

impl Cell for String {
    fn spell(&self) -> String {
        escape::csv_cell(self)
    }

    fn parse(row: &SheetRow, column: &str) -> Result<Option<Self>> {
        Ok(Some(row.text(column)))
    }
}

/// Every fraction in these files is a time.
impl Cell for f64 {
    /// To the picosecond, which keeps the 15 digits of a spreadsheet enough for a quarter of an hour.
    fn spell(&self) -> String {
        ((self * 1e12).round() / 1e12).to_string()
    }

    fn parse(row: &SheetRow, column: &str) -> Result<Option<Self>> {
        row.seconds(column)
    }
}

macro_rules! whole_cells {
    ($($whole:ty),+) => {$(
        impl Cell for $whole {
            fn spell(&self) -> String {
                self.to_string()
            }

            fn parse(row: &SheetRow, column: &str) -> Result<Option<Self>> {
                row.whole(column)
            }
        }
    )+};
}

whole_cells!(u32, u64, usize, i128);

/// Each type comes with what a blank cell stands for.
macro_rules! keyword_cells {
    ($($keyword:ty: $blank:expr),+) => {$(
        impl Cell for $keyword {
            fn spell(&self) -> String {
                self.to_string()
            }

            fn parse(row: &SheetRow, column: &str) -> Result<Option<Self>> {
                row.keyword(column, Self::ALL, Self::as_str)
            }

            fn blank() -> Option<Self> {
                $blank
            }
        }
    )+};
}

keyword_cells!(Status: None, Timing: None, Checked: Some(Checked::None));
