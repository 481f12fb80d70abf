//! Explains each of a report's terms below the block in which it first appears.

use super::document::{Block, Term};

const fn term(name: &'static str, signs: &'static [&'static str], meaning: &'static str) -> Term {
    Term {
        name,
        signs,
        meaning,
    }
}

#[rustfmt::skip]
static TERMS: [Term; 19] = [
    term("Time", &["time", "median"], "the median of a case's samples, each from a fresh process. A case is one engine on one instance and one number of threads."),
    term("Margin", &["margin"], "the winner's speed against the next best engine, so 2× takes half the time."),
    term("Brackets", &["× (", "95% interval"], "hold a 95% interval, as whiskers do: the range that the samples leave open for the true figure."),
    term("Geometric mean", &["geometric mean"], "the average that suits ratios: half and double give 1."),
    term("Tied", &["tied", "ties with"], "the speeds are close, and neither is clearly ahead."),
    term("Undecided", &["undecided"], "the samples are too few or too scattered to tell which is faster."),
    term("Idle time", &["idle"], "the share of the workers' time in which they had nothing to do."),
    term("Extra nodes", &["extra nodes"], "the share spent on positions that one worker would have cut off."),
    term("Slower nodes", &["slower nodes"], "the share lost because each position took longer, through the cost of sharing or of caches and memory."),
    term("Simulated workers", &["simulated"], "take turns on one CPU under a clock that counts nodes. Their figures are no measurement."),
    term("Whole process", &["whole process"], "the figure includes the program's start-up."),
    term("Inexact", &["inexact"], "the engine is selective on purpose, so its answer may be off."),
    term("Baseline", &["baseline"], "the engine that speeds are taken against. Above 1× is faster than it."),
    term("Paired", &["paired round"], "every case runs once in each round, and a speed is the median of the rounds' ratios, so that drift cancels."),
    term("Speed-up", &["speed-up"], "an engine's speed against itself on one thread."),
    term("Ceiling", &["ceiling"], "what as many independent processes gained on this machine, which threads can hardly beat."),
    term("Efficiency", &["efficiency"], "the speed-up divided by the number of threads."),
    term("Best serial", &["best serial"], "the fastest exact engine on one thread."),
    term("Own memory", &["own memory"], "the part of the peak resident memory that the engine added."),
];

/// The blocks with their explanations.
pub(super) fn explained(blocks: Vec<Block>) -> Vec<Block> {
    // A reader may never open a fold, so what is explained in one is explained again outside.
    let (mut in_the_open, mut anywhere) = ([false; TERMS.len()], [false; TERMS.len()]);
    let mut result = Vec::new();
    for block in blocks {
        if let Block::Fold(mut fold) = block {
            let inner = std::mem::take(&mut fold.blocks).into_iter();
            fold.blocks = inner
                .flat_map(|block| with_terms(block, &mut anywhere))
                .collect();
            result.push(Block::Fold(fold));
        } else {
            result.extend(with_terms(block, &mut in_the_open));
            (anywhere.iter_mut().zip(in_the_open)).for_each(|(any, open)| *any |= open);
        }
    }
    result
}

/// The block, and the terms in it that are not `known` yet.
fn with_terms(block: Block, known: &mut [bool]) -> impl Iterator<Item = Block> + use<> {
    let text = words(&block).to_lowercase();
    let mut new = Vec::new();
    for (term, is_known) in TERMS.iter().zip(known) {
        if !*is_known && term.signs.iter().any(|sign| text.contains(sign)) {
            *is_known = true;
            new.push(term);
        }
    }
    std::iter::once(block).chain((!new.is_empty()).then_some(Block::Terms(new)))
}

fn words(block: &Block) -> String {
    match block {
        Block::Paragraph(text) => text.clone(),
        Block::List(items) => items.join("\n"),
        Block::Table(table) => table.text(),
        Block::Overview(glances) => super::tables::overview(glances).text(),
        Block::Charts(charts) => charts.iter().map(|chart| chart.svg.as_str()).collect(),
        _ => String::new(),
    }
}
