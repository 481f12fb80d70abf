//! Gives each name a place, in the order in which names first come.
//!
//! With millions of names, every look-up misses the cache. So a slot holds a number or a short name
//! in itself, and names wait in a queue so that their slots can be fetched ahead.

use std::hash::BuildHasher;
use std::io::Write;

use foldhash::fast::RandomState;
use searchbench_kit::pages::prefetch;

use crate::edge_list::{check_size, zeroed};
use crate::formats::swar::first_eight;
use crate::names;

/// The longest name that a slot holds.
const SHORT_BYTES: usize = 11;
/// A load from memory takes about as long as looking up so many names.
const NAMES_AHEAD: usize = 16;
/// Ends each name in a text of many. UTF-8 has no such byte.
const END: u8 = 0xFF;

/// What a file calls a vertex.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Name<'a> {
    /// Up to 19 digits, without a leading zero.
    Number(u64),
    /// Any other name, in UTF-8. It is not empty.
    Text(&'a [u8]),
}

impl<'a> Name<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let number = names::number(text).filter(|_| text.len() <= 19);
        number.map_or(Self::Text(text.as_bytes()), Self::Number)
    }
}

/// A name and its place. The `tag` tells what kind of name it is.
///
/// | Name | `tag` | `content` |
/// |---|---|---|
/// | None | 0 | |
/// | A number | [`NUMBER`] | Its value |
/// | Short | Its last three bytes, and its length above them | Its first eight bytes |
/// | Long | [`LONG`], and its hash below that | Where it begins in the text |
#[derive(Clone, Copy, Default)]
struct Slot {
    content: u64,
    tag: u32,
    place: u32,
}

/// The slots in one line of the cache.
#[derive(Clone, Default)]
#[repr(align(64))]
struct Bucket([Slot; 4]);

const NUMBER: u32 = 1;
const LONG: u32 = 1 << 31;

/// A name in the queue. If it is long, `content` is its length.
#[derive(Clone, Copy)]
struct Waiting {
    content: u64,
    tag: u32,
    hash: u32,
}

pub(super) struct Dictionary {
    /// Their number is a power of two, and at most half their slots are in use.
    buckets: Vec<Bucket>,
    hasher: RandomState,
    /// All names in the order of their places, each with an [`END`].
    text: Vec<u8>,
    count: usize,
    queue: Vec<Waiting>,
    /// The long names of the queue, each with an [`END`].
    queued_text: Vec<u8>,
}

impl Dictionary {
    pub(super) fn new() -> Self {
        Self {
            buckets: Vec::new(),
            hasher: RandomState::default(),
            text: Vec::new(),
            count: 0,
            queue: Vec::new(),
            queued_text: Vec::new(),
        }
    }

    /// Adds `name` to the queue, and returns how many are waiting.
    #[inline(always)]
    pub(super) fn enqueue(&mut self, name: Name) -> usize {
        let (content, tag) = match name {
            Name::Number(number) => (number, NUMBER),
            Name::Text(text) if text.len() <= SHORT_BYTES => {
                let last = first_eight(text.get(8..).unwrap_or_default()) as u32;
                (first_eight(text), last | (text.len() as u32) << 24)
            }
            Name::Text(text) => {
                self.queued_text.extend_from_slice(text);
                self.queued_text.push(END);
                (
                    text.len() as u64 + 1,
                    LONG | self.hasher.hash_one(text) as u32,
                )
            }
        };
        let hash = self.hash(content, tag);
        self.queue.push(Waiting { content, tag, hash });
        self.queue.len()
    }

    #[inline(always)]
    fn hash(&self, content: u64, tag: u32) -> u32 {
        match tag {
            LONG.. => tag,
            _ => self.hasher.hash_one((content, tag)) as u32,
        }
    }

    /// Empties the queue, and returns the place of each name in it.
    pub(super) fn look_up(&mut self) -> Result<Vec<u32>, String> {
        if self.count + self.queue.len() > 2 * self.buckets.len() {
            self.grow()?;
        }
        let (mut places, mut rest) = (Vec::with_capacity(self.queue.len()), &*self.queued_text);
        for (turn, &Waiting { content, tag, hash }) in self.queue.iter().enumerate() {
            self.prefetch(&self.queue[turn..]);
            let name;
            (name, rest) = rest.split_at(if tag >= LONG { content as usize } else { 0 });
            let (bucket, index) = self.probe(hash, |slot| match tag {
                LONG.. => slot.tag == tag && self.text[slot.content as usize..].starts_with(name),
                _ => (slot.tag == tag) & (slot.content == content),
            });
            let slot = &mut self.buckets[bucket].0[index];
            if slot.tag == 0 {
                self.count = check_size(self.count as u64 + 1)?;
                let place = self.count as u32 - 1;
                *slot = Slot {
                    content,
                    tag,
                    place,
                };
                slot.spell(name, &mut self.text);
            }
            places.push(slot.place);
        }
        self.queued_text.clear();
        self.queue.clear();
        Ok(places)
    }

    /// Fetches the bucket of a name that is far down the `queue`. Halfway there that has arrived, and
    /// tells where the text is with which a long name must be compared.
    #[inline(always)]
    fn prefetch(&self, queue: &[Waiting]) {
        if let Some(far) = queue.get(2 * NAMES_AHEAD) {
            prefetch(&self.buckets[self.bucket_of(far.hash)]);
        }
        if let Some(near) = queue.get(NAMES_AHEAD).filter(|near| near.tag >= LONG) {
            let (bucket, index) = self.probe(near.hash, |slot| slot.tag == near.tag);
            let start = self.buckets[bucket].0[index].content;
            for place in [start, start + near.content - 1] {
                self.text.get(place as usize).map(prefetch);
            }
        }
    }

    #[inline(always)]
    fn bucket_of(&self, hash: u32) -> usize {
        (hash as usize / 4) & (self.buckets.len() - 1)
    }

    /// The bucket and the index of the first slot that is wanted or empty. The probes go round one
    /// bucket before they move to the next.
    #[inline(always)]
    fn probe(&self, mut hash: u32, is_wanted: impl Fn(&Slot) -> bool) -> (usize, usize) {
        loop {
            let bucket = self.bucket_of(hash);
            for index in (0..4).map(|step| (hash as usize % 4 + step) % 4) {
                let slot = &self.buckets[bucket].0[index];
                if is_wanted(slot) || slot.tag == 0 {
                    return (bucket, index);
                }
            }
            hash = hash.wrapping_add(4);
        }
    }

    fn grow(&mut self) -> Result<(), String> {
        let larger = zeroed(
            (self.count + self.queue.len())
                .div_ceil(2)
                .next_power_of_two(),
        )?;
        let old = std::mem::replace(&mut self.buckets, larger);
        for &slot in old.iter().flat_map(|it| &it.0).filter(|slot| slot.tag != 0) {
            let (bucket, index) = self.probe(self.hash(slot.content, slot.tag), |_| false);
            self.buckets[bucket].0[index] = slot;
        }
        Ok(())
    }

    /// The name at each place.
    pub(super) fn into_names(self) -> Vec<Box<str>> {
        drop(self.buckets);
        let names = self.text.split(|&byte| byte == END).take(self.count);
        (names.map(|name| str::from_utf8(name).expect("names are UTF-8").into())).collect()
    }
}

impl Slot {
    /// Adds a new slot's name to the `text`. The slot does not hold a `long` name, and gets its start.
    fn spell(&mut self, long: &[u8], text: &mut Vec<u8>) {
        match self.tag {
            NUMBER => write!(text, "{}", self.content).expect("a vector takes any bytes"),
            LONG.. => {
                self.content = text.len() as u64;
                text.extend_from_slice(&long[..long.len() - 1]);
            }
            tag => {
                let bytes = (u128::from(tag) << 64 | u128::from(self.content)).to_le_bytes();
                text.extend_from_slice(&bytes[..tag as usize >> 24]);
            }
        }
        text.push(END);
    }
}
