//! One entry of a suite's `instances`, and the boards that it stands for.

use std::io::Read;
use std::path::Path;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use searchbench_kit::{BadInstance, Case, Files, Spec};
use searchbench_tables::visible;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::board::Goal;
use super::reader::{self, MAX_BOARDS};
use super::{Board, Puzzle15};

const MAX_FILE_BYTES: u64 = 16_000_000;
const MAX_SCRAMBLE: u32 = 1000;

type Cases = Result<Vec<Case<Board>>, BadInstance>;

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
struct Entry {
    // These two have several shapes, so they are read from the entry's JSON.
    korf: Option<IgnoredAny>,
    tiles: Option<IgnoredAny>,
    file: Option<String>,
    generate: Option<usize>,
    seed: Option<u64>,
    scramble: Option<u32>,
    goal: Goal,
    label: Option<String>,
}

pub(super) fn read(spec: &Spec, files: &dyn Files) -> Cases {
    let entry: Entry = match spec.json().clone() {
        Value::Object(_) => spec.parse()?,
        number @ Value::Number(_) => return korf(&number),
        Value::String(range) if range.contains("..") && !is_path(&range, files) => {
            return korf(&range.into());
        }
        Value::String(path) if is_path(&path, files) => return file(&path, Goal::default(), files),
        tiles => return one_board(&tiles, Goal::default()),
    };
    if entry.generate.is_none() && (entry.seed.is_some() || entry.scramble.is_some()) {
        return Err(BadInstance::new(
            "`seed` and `scramble` need `generate`, the number of boards",
        ));
    }
    let mut cases = match (entry.korf, entry.tiles, &entry.file, entry.generate) {
        (Some(_), None, None, None) => korf(&spec.json()["korf"])?,
        (None, Some(_), None, None) => one_board(&spec.json()["tiles"], entry.goal)?,
        (None, None, Some(path), None) => file(path, entry.goal, files)?,
        (None, None, None, Some(count)) => {
            generate(count, entry.seed.unwrap_or(1), entry.scramble)?
        }
        _ => {
            return Err(BadInstance::new(
                "give one of `korf`, `tiles`, `file` and `generate`",
            ));
        }
    };
    for case in &mut cases {
        case.instance = case.instance.shown_for(entry.goal);
    }
    if let Some(label) = &entry.label {
        let count = cases.len();
        for (number, case) in (1..).zip(&mut cases) {
            case.label = numbered(label, number, count);
        }
    }
    Ok(cases)
}

/// Whether a string is meant as a path, and not as tiles or a range.
fn is_path(text: &str, files: &dyn Files) -> bool {
    text.contains(char::is_alphabetic) && !text.contains([' ', ',']) || files.open(text).is_ok()
}

fn numbered(label: &str, number: usize, count: usize) -> String {
    match count {
        1 => label.to_owned(),
        _ => format!("{label}-{number}"),
    }
}

/// A number, a range such as `"1..100"`, or a list of them.
fn korf(numbers: &Value) -> Cases {
    let entries = match numbers {
        Value::Array(entries) if !entries.is_empty() => entries.as_slice(),
        single => std::slice::from_ref(single),
    };
    let range = |entry: &Value| {
        let text = entry
            .as_str()
            .map_or_else(|| entry.to_string(), str::to_owned);
        let (first, last) = text.split_once("..").unwrap_or((&text, &text));
        let last = last.trim_start_matches('=');
        let range = first.trim().parse::<usize>().ok()?..=last.trim().parse().ok()?;
        Some(range).filter(|range| !range.is_empty())
    };
    let mut cases = Vec::new();
    for entry in entries {
        let numbers = range(entry).ok_or_else(|| {
            BadInstance::new(format!(
                "`korf = {entry}` does not fit; write a number from 1 to 100, a range such as \
                 \"1..100\", or a list of them"
            ))
        })?;
        for number in numbers {
            cases.push(Puzzle15::korf(number)?);
        }
    }
    Ok(cases)
}

/// Tiles as text, or as a list, which reads like text with commas and brackets.
fn one_board(tiles: &Value, goal: Goal) -> Cases {
    let tiles = reader::tiles(&tiles.as_str().map_or_else(|| tiles.to_string(), visible))?;
    let (board, label) = (
        Board::for_goal(tiles, goal)?,
        tiles.map(|tile| format!("{tile:x}")).concat(),
    );
    Ok(vec![Puzzle15::case(format!("board-{label}"), board)])
}

fn file(path: &str, goal: Goal, files: &dyn Files) -> Cases {
    let fault = |cause: String| BadInstance::new(format!("{path}: {cause}"));
    let mut bytes = Vec::new();
    (files.open(path))
        .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| fault(error.to_string()))?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(fault(format!(
            "the file has more than {MAX_FILE_BYTES} bytes; split it"
        )));
    }
    let boards = reader::boards(&bytes, goal, &|remark| {
        files.note(&format!("{path}: {remark}"))
    })
    .map_err(|error| fault(error.to_string()))?;
    let stem = Path::new(path)
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy();
    let case = |(number, &board)| Puzzle15::case(numbered(&stem, number, boards.len()), board);
    Ok((1..).zip(&boards).map(case).collect())
}

fn generate(count: usize, seed: u64, scramble: Option<u32>) -> Cases {
    if !(1..=MAX_BOARDS).contains(&count) {
        let cause = format!("`generate = {count}` does not fit; ask for 1 to {MAX_BOARDS} boards");
        return Err(BadInstance::new(cause));
    }
    if let Some(moves) = scramble.filter(|&moves| moves > MAX_SCRAMBLE) {
        let cause = format!("`scramble = {moves}` does not fit; use 0 to {MAX_SCRAMBLE} moves");
        return Err(BadInstance::new(cause));
    }
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let case = |number| match scramble {
        Some(moves) => {
            let board = Board::scrambled(moves, &mut random);
            Case::new(format!("seed{seed}-m{moves}-{number}"), board)
        }
        None => Case::new(format!("seed{seed}-{number}"), Board::random(&mut random)),
    };
    Ok((1..=count).map(case).collect())
}
