//! Maps task numbers to the engine's indices, in strides of the golden ratio.
//!
//! Neighbouring indices cost about the same. Spreading them evenly makes any range of numbers a
//! fair sample, so that shards are balanced and the time left can be estimated.

/// The golden ratio's fractional part, in 64 binary places.
const GOLDEN: u128 = 0x9E37_79B9_7F4A_7C15;

pub(super) struct Shuffle {
    tasks: u64,
    stride: u64,
    /// The stride's inverse, modulo `tasks`.
    inverse: u64,
}

impl Shuffle {
    pub(super) fn new(tasks: u64) -> Self {
        let tasks = tasks.max(1);
        let mut stride = ((u128::from(tasks) * GOLDEN) >> 64) as u64;
        loop {
            if let Some(inverse) = inverse(stride, tasks) {
                return Self {
                    tasks,
                    stride,
                    inverse,
                };
            }
            stride += 1;
        }
    }

    pub(super) fn index(&self, task: u64) -> u64 {
        self.times(task, self.stride)
    }

    /// The task that has this `index`.
    pub(super) fn task(&self, index: u64) -> u64 {
        self.times(index, self.inverse)
    }

    /// The product, modulo the tasks. A division of 128 bits would show in the time of a tiny task.
    fn times(&self, a: u64, b: u64) -> u64 {
        match a.checked_mul(b) {
            Some(product) => product % self.tasks,
            None => (u128::from(a) * u128::from(b) % u128::from(self.tasks)) as u64,
        }
    }
}

/// By Euclid's extended algorithm. There is none if the two have a common factor.
fn inverse(number: u64, modulus: u64) -> Option<u64> {
    let (mut rests, mut factors) = ((modulus, number), (0, 1));
    while rests.1 != 0 {
        let quotient = rests.0 / rests.1;
        rests = (rests.1, rests.0 - quotient * rests.1);
        factors = (factors.1, factors.0 - i128::from(quotient) * factors.1);
    }
    (rests.0 == 1).then(|| factors.0.rem_euclid(modulus.into()) as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_index_has_exactly_one_task() {
        for tasks in 0..200 {
            let shuffle = Shuffle::new(tasks);
            for task in 0..tasks {
                let index = shuffle.index(task);
                assert!(
                    index < tasks && shuffle.task(index) == task,
                    "{tasks} tasks"
                );
            }
        }
    }

    #[test]
    fn products_beyond_a_word_do_not_wrap() {
        let (shuffle, task) = (Shuffle::new(1 << 50), (1 << 50) - 3);
        assert_eq!(shuffle.task(shuffle.index(task)), task);
    }

    #[test]
    fn saved_counts_keep_their_numbering() {
        let shuffle = Shuffle::new(10);
        let indices = Vec::from_iter((0..10).map(|task| shuffle.index(task)));
        assert_eq!(indices, [0, 7, 4, 1, 8, 5, 2, 9, 6, 3]);
    }
}
