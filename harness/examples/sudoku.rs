//! A new problem with two trees. The harness needs no change to check, time and chart their engines.
//!
//!     cargo run --release --example sudoku -- run harness/examples/sudoku.toml

use searchbench::tree::{self, Count, Strategy, Tree};
use searchbench::{BadInstance, Case, Files, Problem, Registry, Spec};

/// 81 digits, row by row, with 0 for a blank.
type Grid = Vec<u8>;

struct Sudoku;

impl Problem for Sudoku {
    const NAME: &'static str = "sudoku";
    const ABOUT: &'static str = "count the ways to complete a Sudoku grid";
    const NODE: &'static str = "partly filled grids";
    const SIZE: &'static str = "blank cells";

    type Instance = Grid;
    type Witness = ();

    fn read(spec: &Spec, _: &dyn Files) -> Result<Vec<Case<Grid>>, BadInstance> {
        Ok(vec![parse(&spec.parse::<String>()?)?])
    }

    fn size(grid: &Grid) -> Option<u64> {
        Some(blanks(grid).count() as u64)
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

/// The grids that come of filling blanks, one at a time, in the order that `choose` picks them.
struct Fillings<F> {
    start: [u8; 81],
    choose: F,
}

impl<F: Fn(&[u8]) -> Option<usize> + Sync> Tree for Fillings<F> {
    type Node = [u8; 81];

    fn root(&self) -> [u8; 81] {
        self.start
    }

    fn children(&self, mut grid: [u8; 81]) -> impl Iterator<Item = [u8; 81]> + Send {
        let blank = (self.choose)(&grid);
        let (cell, open) = blank.map_or((0, 0), |cell| (cell, candidates(&grid, cell)));
        let digits = (1..=9).filter(move |digit| open & (1 << digit) != 0);
        digits.map(move |digit| {
            grid[cell] = digit;
            grid
        })
    }
}

impl<F: Fn(&[u8]) -> Option<usize> + Sync> Count for Fillings<F> {
    fn count(&self, grid: &[u8; 81]) -> u64 {
        u64::from(!grid.contains(&0))
    }
}

#[global_allocator]
static HEAP: searchbench::CountingAllocator = searchbench::CountingAllocator;

fn main() -> std::process::ExitCode {
    let in_order = tree::count::<Sudoku, _>(|grid| Fillings {
        start: std::array::from_fn(|cell| grid[cell]),
        choose: |grid: &[u8]| blanks(grid).next(),
    });
    let fewest = tree::count::<Sudoku, _>(|grid| Fillings {
        start: std::array::from_fn(|cell| grid[cell]),
        choose: |grid: &[u8]| blanks(grid).min_by_key(|&cell| candidates(grid, cell).count_ones()),
    });
    let idea = "fills the blank with the fewest candidates first";
    let fewest = fewest.one(Strategy::Serial).named("fewest", idea);
    let registry = Registry::default().with_all(in_order);
    searchbench::main(registry.with(fewest.builds_on("serial")))
}
