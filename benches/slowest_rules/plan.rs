//! The sizes and the alphabet that a rules file and a sheet are built to, which the search varies.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::fmt;

use fatekeeper::limits;
use serde_json::Value;

/// Round figures, so that the limits themselves are among them.
const SIZES: [usize; 16] = [1, 2, 3, 5, 10, 12, 20, 25, 30, 50, 100, 150, 200, 300, 500, 1_000];
/// Plain, Cyrillic, a letter that normalises to four, and one that normalises to eighteen.
const LETTERS: [char; 4] = ['x', 'ж', 'ﷲ', 'ﷺ'];
/// What is kept clear of a file's limits, for the built-in rules that it amends.
const BYTES: usize = limits::SMALL_FILE * 3 / 4;
const VALUES: usize = limits::rules::VALUES * 3 / 4;

#[derive(Clone, Default)]
pub struct Plan {
    /// Each size that a builder has asked for, and the most that it can be.
    sizes: RefCell<BTreeMap<&'static str, (usize, usize)>>,
    /// Bytes and values written so far.
    written: Cell<(usize, usize)>,
}

impl Plan {
    pub fn size(&self, name: &'static str, most: usize) -> usize {
        self.sizes.borrow_mut().entry(name).or_insert((1, most)).0
    }

    pub fn is_on(&self, name: &'static str) -> bool {
        self.size(name, 2) == 2
    }

    /// What the builders have asked for, each with the sizes that it can have.
    pub fn choices(&self) -> Vec<(&'static str, Vec<usize>)> {
        let sizes = |most| SIZES.into_iter().filter(|size| *size < most).chain([most]).collect();
        self.sizes.borrow().iter().map(|(&name, &(_, most))| (name, sizes(most))).collect()
    }

    pub fn with(&self, name: &'static str, size: usize) -> Self {
        let plan = self.clone();
        plan.sizes.borrow_mut().entry(name).or_insert((size, size)).0 = size;
        plan
    }

    /// Starts on another file.
    pub fn afresh(&self) {
        self.written.take();
    }

    /// Names differ only at their ends, which makes them slow to tell apart.
    pub fn name(&self, kind: char, index: usize) -> String {
        let letter = LETTERS.get(self.size("alphabet", LETTERS.len()) - 1).unwrap_or(&'x');
        let stem = letter.to_string().repeat(self.size("name length", limits::NAME - 10));
        format!("{stem}{kind}{index}q")
    }

    /// A name as a list may write it: the same to a reader, but not letter for letter.
    pub fn mention(&self, kind: char, index: usize) -> String {
        if self.is_on("other spelling") {
            self.name(kind, index).to_uppercase()
        } else {
            self.name(kind, index)
        }
    }

    /// Up to `count` mentions, as far as the file has room.
    pub fn mentions(&self, kind: char, count: usize) -> Vec<String> {
        (0..count).map(|index| self.mention(kind, index)).take_while(|name| self.fits(name.len())).collect()
    }

    /// A section of `count` entries.
    pub fn section(&self, kind: char, count: usize, entry: impl Fn(usize) -> Value) -> Value {
        (0..count)
            .map(|index| (self.name(kind, index), entry(index)))
            .inspect(|(name, _)| _ = self.fits(name.len()))
            .collect()
    }

    /// Dice that are quick to read, and slow to roll or to find the range of.
    pub fn dice(&self) -> String {
        let dice = if self.is_on("intricate dice") { "min(abs(10d40kh5 - 9d40kl4), 6)" } else { "1d6" };
        let dice = dice.to_owned() + &"+0".repeat(self.size("terms", 480));
        if self.fits(dice.len()) { dice } else { "1d6".into() }
    }

    pub fn text(&self) -> String {
        let text = "word ".repeat(self.size("words", limits::LONG_TEXT / 5));
        if self.fits(text.len()) { text } else { String::new() }
    }

    fn fits(&self, bytes: usize) -> bool {
        let (so_far, values) = self.written.get();
        self.written.set((so_far + bytes + 4, values + 1));
        so_far < BYTES && values < VALUES
    }
}

impl fmt::Display for Plan {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sizes = self.sizes.borrow();
        let grown = sizes.iter().filter(|(_, (size, _))| *size > 1);
        out.write_str(&itertools::join(grown.map(|(name, (size, _))| format!("{name} {size}")), ", "))
    }
}
