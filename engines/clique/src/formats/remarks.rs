//! Remarks on what is unusual in a file, but not wrong.

/// Takes a remark for the user.
pub(super) type Note<'a> = &'a dyn Fn(&str);

pub(super) const WEIGHTS: &str = "its weights are ignored";

pub(super) const MAY_BE_CUT: &str =
    "its last line has no line end, so it may be cut off inside the last number";
