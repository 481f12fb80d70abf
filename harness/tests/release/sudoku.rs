//! A new problem with two engines. The harness needs no change to check, time and chart them.
//!
//!     cargo run --release --example sudoku -- run harness/examples/sudoku.toml

use searchbench::{
    Answer, BadInstance, Cancel, Cancelled, Case, Context, Description, Engine, Files, Outcome,
    Parameters, Problem, Refusal, Registry, Spec,
};

/// 81 digits, row by row, with 0 for a blank.
type Grid = Vec<u8>;

struct Sudoku;

impl Problem for Sudoku {
    const NAME: &'static str = "sudoku";
    const ABOUT: &'static str = "count the ways to complete a Sudoku grid";
    const NODE: &'static str = "partly filled grids";
    const SIZE: &'static str = "blank cells";

    type Instance = Grid;
    /// The first solution found.
    type Witness = Option<Grid>;

    fn read(spec: &Spec, _: &dyn Files) -> Result<Vec<Case<Grid>>, BadInstance> {
        Ok(vec![parse(&spec.parse::<String>()?)?])
    }

    fn size(grid: &Grid) -> Option<u64> {
        Some(blanks(grid).count() as u64)
    }

    fn check(grid: &Grid, answer: Answer, solution: &Option<Grid>) -> Result<(), String> {
        let completes = |solution: &Grid| {
            let keeps = |(&given, &digit)| digit != 0 && (given == 0 || given == digit);
            grid.iter().zip(solution).all(keeps) && is_consistent(solution)
        };
        match solution {
            Some(solution) if answer > 0 && completes(solution) => Ok(()),
            None if answer == 0 => Ok(()),
            _ => Err("its solution does not bear that out".to_owned()),
        }
    }

    fn awkward_cases() -> Vec<Case<Grid>> {
        let full =
            "365897241784132596129456873571943682846521739293678415617289354432715968958364127";
        // Nothing to do, one way to finish, and two digits that may swap.
        let grids = [
            full,
            &full.replace('1', "."),
            &full.replace(['1', '2'], "."),
        ];
        grids.into_iter().flat_map(parse).collect()
    }
}

fn parse(text: &str) -> Result<Case<Grid>, BadInstance> {
    let cell = |cell: char| cell.to_digit(10).or((cell == '.').then_some(0));
    let cells = text.split_whitespace().flat_map(str::chars);
    let grid: Option<Grid> = cells.map(|it| Some(cell(it)? as u8)).collect();
    match grid {
        Some(grid) if grid.len() == 81 && is_consistent(&grid) => {
            Ok(Case::new(format!("{}-blanks", blanks(&grid).count()), grid))
        }
        _ => Err(BadInstance::new(
            "a grid has 81 digits or dots, and no digit twice in a row, column or box",
        )),
    }
}

fn blanks(grid: &[u8]) -> impl Iterator<Item = usize> {
    (0..81).filter(|&cell| grid[cell] == 0)
}

/// Bit d is set if no other cell of the same row, column or box holds the digit d.
fn candidates(grid: &[u8], cell: usize) -> u16 {
    let (row, column) = (cell / 9, cell % 9);
    let corner = row / 3 * 27 + column / 3 * 3;
    let peers = (0..9).flat_map(|i| [row * 9 + i, i * 9 + column, corner + i / 3 * 9 + i % 3]);
    let others = peers.filter(|&peer| peer != cell);
    others.fold(0b11_1111_1110, |open, peer| open & !(1 << grid[peer]))
}

fn is_consistent(grid: &[u8]) -> bool {
    (0..81).all(|cell| grid[cell] == 0 || candidates(grid, cell) & (1 << grid[cell]) != 0)
}

/// Backtracking, which differs only in how it chooses the next blank.
struct Backtracking<F> {
    description: Description,
    choose: F,
}

impl<F: Fn(&[u8]) -> Option<usize>> Backtracking<F> {
    fn search(
        &self,
        grid: &mut Grid,
        found: &mut Outcome<Option<Grid>>,
        cancel: &Cancel,
    ) -> Result<(), Cancelled> {
        cancel.check()?;
        found.nodes += 1;
        let Some(cell) = (self.choose)(grid) else {
            found.answer += 1;
            found.witness.get_or_insert_with(|| grid.clone());
            return Ok(());
        };
        let open = candidates(grid, cell);
        for digit in (1..=9).filter(|digit| open & (1 << digit) != 0) {
            grid[cell] = digit;
            self.search(grid, found, cancel)?;
        }
        grid[cell] = 0;
        Ok(())
    }
}

impl<F: Fn(&[u8]) -> Option<usize> + Send + Sync + 'static> Engine<Sudoku> for Backtracking<F> {
    type Prepared = Grid;

    fn describe(&self) -> Description {
        self.description.clone()
    }

    fn prepare(&self, grid: &Grid, _: &Parameters, _: &Context) -> Result<Grid, Refusal> {
        Ok(grid.clone())
    }

    fn solve(
        &self,
        grid: &mut Grid,
        context: &Context,
    ) -> Result<Outcome<Option<Grid>>, Cancelled> {
        let mut found = Outcome::new(0, 0, None);
        self.search(grid, &mut found, context.cancel())?;
        Ok(found)
    }
}

#[global_allocator]
static HEAP: searchbench::CountingAllocator = searchbench::CountingAllocator;

fn main() -> std::process::ExitCode {
    let plain = Backtracking {
        description: Description::new("plain", "fills the blanks in reading order"),
        choose: |grid: &[u8]| blanks(grid).next(),
    };
    let fewest = Backtracking {
        description: Description::new("fewest", "fills the blank with the fewest candidates first")
            .builds_on("plain"),
        choose: |grid: &[u8]| blanks(grid).min_by_key(|&cell| candidates(grid, cell).count_ones()),
    };
    searchbench::main(Registry::default().with(plain).with(fewest))
}
