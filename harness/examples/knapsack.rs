//! The 0/1 knapsack, by branch and bound. The sack holds half the weight of all items.

use searchbench::tree::{self, Maximise, Tree};
use searchbench::{Answer, BadInstance, Case, Files, Problem, Registry, Spec};

/// Each item's profit and weight, the most profit for its weight first.
type Items = Vec<(i64, i64)>;

struct Knapsack(Items);

impl Problem for Knapsack {
    const NAME: &'static str = "knapsack";
    const ABOUT: &'static str = "the most profit that fits in a sack";
    const NODE: &'static str = "sets of items that fit";
    type Instance = Items;
    type Witness = Vec<usize>; // The items that are taken.

    fn read(spec: &Spec, _: &dyn Files) -> Result<Vec<Case<Items>>, BadInstance> {
        let count = spec.as_integer().filter(|count| (0..=128).contains(count));
        let count = count.ok_or(BadInstance::new("give a number of items, up to 128"))?;
        // A profit that follows the weight closely makes the problem hard.
        let weights = (1..=count).map(|i| 1 + i * i * 7919 % 9973);
        let mut items: Items = weights.map(|weight| (weight + 1000, weight)).collect();
        items.sort_by(|a, b| (b.0 * a.1).cmp(&(a.0 * b.1)));
        Ok(vec![Case::new(count.to_string(), items)])
    }

    fn check(items: &Items, answer: Answer, taken: &Vec<usize>) -> Result<(), String> {
        let profit: i64 = taken.iter().map(|&i| items[i].0).sum();
        let weight: i64 = taken.iter().map(|&i| items[i].1).sum();
        let holds = answer == profit.into() && weight <= capacity(items);
        holds.then_some(()).ok_or("the items differ".into())
    }
}

fn capacity(items: &Items) -> i64 {
    items.iter().map(|item| item.1).sum::<i64>() / 2
}

/// The first item still on offer, the room left, the profit so far, and a bit for each item taken.
type Sack = (usize, i64, i64, u128);

impl Tree for Knapsack {
    type Node = Sack;
    fn root(&self) -> Sack {
        (0, capacity(&self.0), 0, 0)
    }
    fn children(&self, (next, room, profit, taken): Sack) -> impl Iterator<Item = Sack> + Send {
        let later = (next..).zip(&self.0[next..]);
        let fitting = later.filter(move |(_, item)| item.1 <= room);
        fitting.map(move |(i, item)| (i + 1, room - item.1, profit + item.0, taken | 1 << i))
    }
}

impl Maximise for Knapsack {
    type Witness = Vec<usize>;
    fn value(&self, &(_, _, profit, _): &Sack) -> Option<i64> {
        Some(profit)
    }
    /// Dantzig's bound: fill the room in order, and cut the first item that does not fit.
    fn bound(&self, &(next, mut room, mut total, _): &Sack) -> i64 {
        for &(profit, weight) in &self.0[next..] {
            if weight > room {
                return total + profit * room / weight;
            }
            (room, total) = (room - weight, total + profit);
        }
        total
    }
    fn witness(&self, &(_, _, _, taken): &Sack) -> Vec<usize> {
        (0..128).filter(|i| taken >> i & 1 == 1).collect()
    }
}

fn main() -> std::process::ExitCode {
    let engines = tree::maximise::<Knapsack, _>(|items| Knapsack(items.clone()));
    searchbench::main(Registry::default().with_all(engines))
}
