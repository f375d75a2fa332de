//! Draws a spinner's spins in groups. A group is a number whose digits are its spins.

use crate::random::{AliasTable, Digits, MixedRadix, Stream};

pub trait GroupSource {
    fn draw(&mut self) -> u64;
}

/// Draws equally likely groups, several from each word.
pub struct EvenGroups {
    stream: Stream,
    kinds: u64,
    per_word: u32,
    radix: MixedRadix,
    digits: Digits,
    left: u32,
}

impl EvenGroups {
    pub fn new(stream: Stream, kinds: u64) -> Self {
        let per_word = MixedRadix::draws_per_word(kinds);
        Self {
            stream,
            kinds,
            per_word,
            radix: MixedRadix::new(kinds.pow(per_word)),
            digits: Digits::default(),
            left: 0,
        }
    }
}

impl GroupSource for EvenGroups {
    #[inline]
    fn draw(&mut self) -> u64 {
        if self.left == 0 {
            self.digits = self.radix.digits(self.stream.word(), &mut self.stream);
            self.left = self.per_word;
        }
        self.left -= 1;
        self.digits.take(self.kinds)
    }
}

/// Groups drawn at a time.
const PAGE: usize = 256;

/// Draws groups from an alias table.
pub struct WeightedGroups<'a> {
    stream: Stream,
    aliases: &'a AliasTable,
    page: [u32; PAGE],
    used: usize,
}

impl<'a> WeightedGroups<'a> {
    pub fn new(stream: Stream, aliases: &'a AliasTable) -> Self {
        Self {
            stream,
            aliases,
            page: [0; PAGE],
            used: PAGE,
        }
    }

    #[inline(never)]
    fn fill(&mut self) {
        let mut bytes = [0; 4 * PAGE];
        self.stream.fill(&mut bytes);
        for (group, &bits) in self.page.iter_mut().zip(bytes.as_chunks().0) {
            *group = self
                .aliases
                .pick(u32::from_le_bytes(bits), &mut self.stream);
        }
        self.used = 0;
    }
}

impl GroupSource for WeightedGroups<'_> {
    #[inline]
    fn draw(&mut self) -> u64 {
        if self.used >= PAGE {
            self.fill();
        }
        self.used += 1;
        self.page[(self.used - 1) % PAGE].into()
    }
}
