//! Numbers as spreadsheets write them: `0,0015`, `1.5E-03`, `856.189`, `1 234,5`.

use std::borrow::Cow;

/// Why a cell cannot be read. The text follows the cell's value in a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum BadNumber {
    #[error("is not a number; write one without a unit, or leave the cell empty")]
    NotANumber,
    #[error("is not a whole number that fits the column")]
    NotWhole,
    #[error(
        "is ambiguous, as its mark may set off decimals or thousands; save the file without thousands separators"
    )]
    Ambiguous,
    #[error(
        "has lost digits; give the column a number format that shows them all, or use the original file"
    )]
    LostDigits,
}

const MARKS: [char; 2] = ['.', ','];

/// The decimal mark of a cell in a column of fractions, if the cell can be read in only one way.
pub(super) fn decimal_mark(cell: &str) -> Option<char> {
    let mark = cell.chars().rfind(|character| MARKS.contains(character))?;
    let single = cell.matches(mark).count() == 1;
    (single && !is_grouped_by(mark, cell) && fraction(cell, None).is_ok()).then_some(mark)
}

/// Whether `digits` has the shape of `1,234` or `12,345,678`.
fn is_grouped_by(mark: char, digits: &str) -> bool {
    let mut groups = digits.trim_start_matches(['-', '+']).split(mark);
    let all_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let first = groups.next().unwrap_or_default();
    digits.contains(mark)
        && matches!(first.len(), 1..=3)
        && !first.starts_with('0')
        && all_digits(first)
        && groups.all(|group| group.len() == 3 && all_digits(group))
}

/// Drops spaces and apostrophes between thousands, and spells a minus sign in ASCII.
fn tidy(cell: &str) -> Cow<'_, str> {
    if cell.is_ascii() && !cell.contains([' ', '\'']) {
        return cell.into();
    }
    let spaced = cell
        .trim_start_matches('\'')
        .replace(['\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'], " ");
    let signed = spaced.replace(['−', '–'], "-");
    let whole = signed.split(MARKS).next().unwrap_or_default();
    if is_grouped_by(' ', whole) {
        signed.replace(' ', "").into()
    } else {
        signed.into()
    }
}

/// The number with a point for its decimal mark, and without thousands separators. The cell must
/// have a decimal mark if it has any mark.
fn with_point(cell: &str) -> Result<Cow<'_, str>, BadNumber> {
    let Some(place) = cell.rfind(MARKS).filter(|_| cell.contains(',')) else {
        return Ok(cell.into());
    };
    let (whole, rest) = (&cell[..place], &cell[place + 1..]);
    let separator = if cell[place..].starts_with(',') {
        '.'
    } else {
        ','
    };
    if whole.contains(MARKS) && !is_grouped_by(separator, whole) {
        return Err(BadNumber::NotANumber);
    }
    Ok(format!("{}.{rest}", whole.replace(separator, "")).into())
}

/// Reads a cell of a column of fractions, in a file whose decimal mark may be known.
pub(super) fn fraction(cell: &str, decimal: Option<char>) -> Result<f64, BadNumber> {
    let is_finite = |number: &f64| number.is_finite();
    if let (Some('.'), Some(plain)) = (decimal, cell.parse().ok().filter(is_finite)) {
        return Ok(plain);
    }
    let cell = tidy(cell);
    // A spreadsheet that expects decimal commas turns 1.234567 into 1.234.567, so thousands
    // without decimals cannot be trusted here.
    if MARKS.iter().any(|&mark| {
        is_grouped_by(mark, &cell) && (decimal != Some(mark) || cell.matches(mark).count() > 1)
    }) {
        return Err(BadNumber::Ambiguous);
    }
    let number = with_point(&cell)?.parse().ok();
    number.filter(is_finite).ok_or(BadNumber::NotANumber)
}

/// Reads a cell of a column of whole numbers, with every digit.
pub(super) fn whole(cell: &str, decimal: Option<char>) -> Result<i128, BadNumber> {
    if let Ok(number) = cell.parse() {
        return Ok(number);
    }
    let cell = tidy(cell);
    if let Some(mark) = MARKS.into_iter().find(|&mark| is_grouped_by(mark, &cell)) {
        let is_alone = cell.matches(mark).count() == 1;
        let is_round = cell.ends_with("000");
        match decimal {
            // `92.000` in a file with decimal points is 92, shown with three decimals.
            Some(own) if is_alone && own == mark && is_round => {}
            // `2.055` in such a file is either a fraction or another locale's 2,055.
            Some(own) if is_alone && own == mark => return Err(BadNumber::Ambiguous),
            // `92.000` in a file whose mark is unknown may be 92 or 92,000.
            None if is_alone && is_round => return Err(BadNumber::Ambiguous),
            // In `1,234,567`, or in `856.189` among decimal commas, the mark sets off thousands.
            _ => return (cell.replace(mark, "").parse()).map_err(|_| BadNumber::NotWhole),
        }
    }
    from_scientific(&with_point(&cell)?)
}

/// Reads `92.00` and `2.057E+03` without passing through a float.
fn from_scientific(text: &str) -> Result<i128, BadNumber> {
    /// No spreadsheet rounds to fewer digits than this.
    const ALWAYS_SHOWN: i64 = 3;

    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, decimals) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let exponent: i16 = exponent.parse().map_err(|_| BadNumber::NotANumber)?;
    let digits: i128 = format!("{whole}{decimals}")
        .parse()
        .map_err(|_| BadNumber::NotANumber)?;
    let shift = i64::from(exponent) - decimals.len() as i64;
    if shift > 0 && i64::from(exponent) >= ALWAYS_SHOWN {
        return Err(BadNumber::LostDigits);
    }
    let scale = 10i128
        .checked_pow(shift.unsigned_abs() as u32)
        .ok_or(BadNumber::NotWhole)?;
    match shift {
        0.. => digits.checked_mul(scale).ok_or(BadNumber::NotWhole),
        _ if digits % scale == 0 => Ok(digits / scale),
        _ => Err(BadNumber::NotWhole),
    }
}

#[cfg(test)]
mod tests {
    use super::BadNumber::*;
    use super::*;

    #[test]
    fn fractions_are_read_in_any_locale_or_refused() {
        for (cell, decimal, expected) in [
            ("0,0015", None, Ok(0.0015)),
            ("1,5E-03", Some(','), Ok(0.0015)),
            ("1.5E-03", Some(','), Ok(0.0015)),
            ("1.234", Some('.'), Ok(1.234)),
            ("1,234", Some(','), Ok(1.234)),
            ("1.234,5", None, Ok(1234.5)),
            ("1,234.5", None, Ok(1234.5)),
            ("1\u{a0}234,5", None, Ok(1234.5)),
            ("1.234", None, Err(Ambiguous)),
            ("1.234", Some(','), Err(Ambiguous)),
            ("1.234.567", Some('.'), Err(Ambiguous)),
            ("1,2,3", None, Err(NotANumber)),
            ("1 2", None, Err(NotANumber)),
            ("inf", None, Err(NotANumber)),
            ("5 ms", None, Err(NotANumber)),
        ] {
            assert_eq!(fraction(cell, decimal), expected, "{cell}");
        }
    }

    #[test]
    fn whole_numbers_keep_every_digit_or_are_refused() {
        for (cell, decimal, expected) in [
            ("234907967154122528", None, Ok(234_907_967_154_122_528)),
            ("856.189", Some(','), Ok(856_189)),
            ("856,189", Some('.'), Ok(856_189)),
            ("1'234'567", None, Ok(1_234_567)),
            ("92,00", Some(','), Ok(92)),
            ("92.000", Some('.'), Ok(92)),
            ("92.000", Some(','), Ok(92_000)),
            ("−10", None, Ok(-10)),
            ("2.057E+03", None, Ok(2057)),
            ("1E+01", None, Ok(10)),
            ("92.000", None, Err(Ambiguous)),
            ("2.055", Some('.'), Err(Ambiguous)),
            ("1.23457E+11", None, Err(LostDigits)),
            ("2.5", None, Err(NotWhole)),
            ("####", None, Err(NotANumber)),
        ] {
            assert_eq!(whole(cell, decimal), expected, "{cell}");
        }
    }
}
