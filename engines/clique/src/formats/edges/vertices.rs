//! Numbers the vertices of an edge list, whose names may be any numbers or words.

use super::dictionary::{Dictionary, Name};
use crate::edge_list::{Edges, check_size};
use crate::names::Names;
use crate::set::members;

/// The dictionary looks up so many names at a time.
const QUEUE: usize = 2048;

/// Collects edges. While all names are small numbers, the edges hold them as they are.
#[derive(Default)]
pub(super) struct ListBuilder {
    edges: Edges,
    /// Set from the first other name on. The edges then hold places in it.
    dictionary: Option<Dictionary>,
}

impl ListBuilder {
    #[inline(always)]
    pub(super) fn push(&mut self, [u, v]: [Name; 2]) -> Result<(), String> {
        let dictionary = match (&mut self.dictionary, u, v) {
            (Some(dictionary), ..) => dictionary,
            (None, Name::Number(u), Name::Number(v)) if u.max(v) <= u32::MAX.into() => {
                return Ok(self.edges.push(u as u32, v as u32)?);
            }
            (None, ..) => self.begin_dictionary()?,
        };
        dictionary.enqueue(u);
        if dictionary.enqueue(v) == QUEUE {
            self.flush()?;
        }
        Ok(())
    }

    pub(super) fn push_texts(&mut self, [u, v]: &[String; 2]) -> Result<(), String> {
        self.push([Name::new(u), Name::new(v)])
    }

    fn flush(&mut self) -> Result<(), String> {
        let places = self
            .dictionary
            .as_mut()
            .map(Dictionary::look_up)
            .transpose()?;
        for &[u, v] in places.unwrap_or_default().as_chunks().0 {
            self.edges.push(u, v)?;
        }
        Ok(())
    }

    #[cold]
    fn begin_dictionary(&mut self) -> Result<&mut Dictionary, String> {
        let dictionary = look_up_numbers(&mut self.edges)?;
        Ok(self.dictionary.insert(dictionary))
    }

    pub(super) fn finish(mut self) -> Result<List, String> {
        self.flush()?;
        Ok(List {
            edges: self.edges,
            words: self.dictionary.map(Dictionary::into_names),
        })
    }
}

/// Replaces the numbers in `edges` with their places in a new dictionary.
fn look_up_numbers(edges: &mut Edges) -> Result<Dictionary, String> {
    let mut dictionary = Dictionary::new();
    for ends in edges.0.as_flattened_mut().chunks_mut(QUEUE) {
        for &number in &*ends {
            dictionary.enqueue(Name::Number(number.into()));
        }
        ends.copy_from_slice(&dictionary.look_up()?);
    }
    Ok(dictionary)
}

/// All edges of a file. Their ends are places among the `words`, or without those the file's numbers.
pub(super) struct List {
    pub edges: Edges,
    pub words: Option<Vec<Box<str>>>,
}

impl List {
    /// Forgets the first edge, and its names unless they come again.
    pub(super) fn drop_first(&mut self) {
        self.edges.0.remove(0);
        let Some(words) = &mut self.words else {
            return;
        };
        let (mut places, mut kept) = (vec![None; words.len()], Vec::new());
        for end in self.edges.0.as_flattened_mut() {
            *end = *places[*end as usize].get_or_insert_with(|| {
                kept.push(std::mem::take(&mut words[*end as usize]));
                kept.len() as u32 - 1
            });
        }
        *words = kept;
    }

    /// Numbers the vertices from 0 without gaps, and returns how many there are. If a header has
    /// `counted` them and their numbers fit that count, those without edges are kept too.
    pub(super) fn numbered(self, counted: Option<usize>) -> Result<(usize, Edges, Names), String> {
        let Self { mut edges, words } = self;
        if let Some(words) = words {
            return Ok((words.len(), edges, Names::Words(words)));
        }
        let ends = edges.0.as_flattened_mut();
        let widen = |(least, greatest): (u32, u32), &end| (least.min(end), greatest.max(end));
        let (first, greatest) = ends.iter().fold((1, 0), widen);
        if let Some(vertices) = counted.filter(|n| (greatest as usize) < n + first as usize) {
            ends.iter_mut().for_each(|end| *end -= first);
            return Ok((vertices, edges, Names::From(first)));
        }
        // A bit for each number up to the greatest must not take much more room than the edges.
        if greatest as usize / 64 <= edges.0.len() + (1 << 16) {
            return close_gaps(edges, greatest as usize);
        }
        let words = look_up_numbers(&mut edges)?.into_names();
        Ok((words.len(), edges, Names::Words(words)))
    }
}

/// Gives each number its rank among those that occur.
fn close_gaps(mut edges: Edges, greatest: usize) -> Result<(usize, Edges, Names), String> {
    let ends = edges.0.as_flattened_mut();
    let mut occurs = vec![0_u64; greatest / 64 + 1];
    (ends.iter()).for_each(|&name| occurs[name as usize / 64] |= 1 << (name % 64));
    let vertices = check_size(occurs.iter().map(|it| u64::from(it.count_ones())).sum())?;
    let least = members(&occurs).next().unwrap_or(0);
    if least + vertices == greatest + 1 {
        ends.iter_mut().for_each(|name| *name -= least as u32);
        return Ok((vertices, edges, Names::From(least as u32)));
    }
    let count = |total: &mut u32, word: &u64| {
        Some((*word, std::mem::replace(total, *total + word.count_ones())))
    };
    let ranks = Vec::from_iter(occurs.iter().scan(0, count));
    for name in ends {
        let (word, before) = ranks[*name as usize / 64];
        *name = before + (word & ((1 << (*name % 64)) - 1)).count_ones();
    }
    let names = members(&occurs).map(|name| name as u32);
    Ok((vertices, edges, Names::Numbers(names.collect())))
}
