//! How modifiers are spelt, across the bots that members come from.

use super::cursor::Cursor;
use crate::dice::modifier::Comparison::{AtLeast, AtMost};
use crate::dice::modifier::{Comparison, Condition, Explosion, Selection};
use crate::dice::tree::Order;

/// What a modifier's name means.
#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    Select(Selection),
    /// `k` and `d`: by rank with a number, and by value with a condition.
    Choose {
        keep: bool,
    },
    Explode(Explosion),
    Reroll {
        once: bool,
    },
    Raise,
    Lower,
    /// `bare` is the comparison that a number alone implies.
    Count {
        success: bool,
        bare: Comparison,
    },
    /// Changes the display at most.
    Show(Option<Order>),
}

#[derive(Clone, Copy)]
pub enum Argument {
    None,
    Bare(i64),
    Explicit(Condition),
}

/// What the name `spelling`, in lower case, means.
fn meaning(spelling: &[u8]) -> Option<Meaning> {
    Some(match spelling {
        b"k" => Meaning::Choose { keep: true },
        b"d" => Meaning::Choose { keep: false },
        b"kh" => Meaning::Select(Selection::KeepHighest),
        b"kl" => Meaning::Select(Selection::KeepLowest),
        b"km" => Meaning::Select(Selection::KeepMiddle),
        b"dh" | b"ph" => Meaning::Select(Selection::DropHighest),
        b"dl" | b"pl" => Meaning::Select(Selection::DropLowest),
        b"!" | b"e" | b"x" | b"ie" => Meaning::Explode(Explosion::Repeating),
        b"eo" | b"xo" => Meaning::Explode(Explosion::Once),
        b"!!" => Meaning::Explode(Explosion::Compounding),
        b"!p" => Meaning::Explode(Explosion::Penetrating),
        b"r" | b"ro" => Meaning::Reroll { once: true },
        b"rr" | b"ir" => Meaning::Reroll { once: false },
        b"mi" | b"min" => Meaning::Raise,
        b"ma" | b"max" => Meaning::Lower,
        b"t" | b"cs" | b">>" => Meaning::Count { success: true, bare: AtLeast },
        b"tl" | b"<<" => Meaning::Count { success: true, bare: AtMost },
        b"f" => Meaning::Count { success: false, bare: AtMost },
        b"s" => Meaning::Show(Some(Order::Ascending)),
        b"sd" => Meaning::Show(Some(Order::Descending)),
        b"ul" | b"ns" => Meaning::Show(None),
        _ => return None,
    })
}

const LONGEST: usize = 3;

pub fn is_modifier_name(word: &str) -> bool {
    meaning(word.to_ascii_lowercase().as_bytes()).is_some()
}

/// Reads one modifier. Moves only if there is one.
pub fn modifier(cursor: &mut Cursor) -> Option<(Meaning, Argument)> {
    if !matches!(cursor.byte(), b'a'..=b'z' | b'!' | b'<' | b'>') {
        return None;
    }
    let spelling: [u8; LONGEST] = std::array::from_fn(|offset| cursor.ahead(offset).byte());
    let (meaning, mut ahead) = (1..=LONGEST).rev().find_map(|length| {
        let name = spelling.get(..length)?;
        Some((meaning(name)?, cursor.ahead(length))).filter(|(_, after)| can_end(name, *after))
    })?;
    let argument = argument(meaning, &mut ahead)?;
    *cursor = ahead;
    Some((meaning, argument))
}

/// Whether the modifier's name `name` can end at `after`. Two names run together only as in `xkh3`: `dex` and
/// `fire` are words, though modifiers could spell them, and `kk3` is a slip.
fn can_end(name: &[u8], mut after: Cursor) -> bool {
    let first = after.byte();
    if !first.is_ascii_alphabetic() || !name.last().is_some_and(u8::is_ascii_alphabetic) {
        return true;
    }
    let second = after.take_while(|letter| letter.is_ascii_alphabetic());
    let numbered = after.number().is_some() || after.condition().is_some();
    numbered && name.first() != Some(&first) && is_modifier_name(second)
}

/// `None` when the modifier needs a number and has none.
fn argument(meaning: Meaning, cursor: &mut Cursor) -> Option<Argument> {
    // `1d6! >= 4` tests the total, but a spaced condition after `r` or `cs` can only be theirs.
    let symbol = matches!(cursor.text.as_bytes().get(cursor.at - 1), Some(b'<' | b'>'));
    let mut ahead = if symbol { cursor.after_space() } else { *cursor };
    let condition = match meaning {
        Meaning::Show(_) => return Some(Argument::None),
        Meaning::Select(_) | Meaning::Raise | Meaning::Lower => None,
        Meaning::Choose { .. } | Meaning::Explode(_) => ahead.condition(),
        Meaning::Reroll { .. } | Meaning::Count { .. } => {
            let mut spaced = ahead.after_space();
            spaced.condition().inspect(|_| ahead = spaced)
        }
    };
    let bare = || ahead.number().map(Argument::Bare);
    match condition.map(Argument::Explicit).or_else(bare) {
        Some(argument) => {
            *cursor = ahead;
            Some(argument)
        }
        None if matches!(meaning, Meaning::Raise | Meaning::Lower | Meaning::Count { .. }) => None,
        None => Some(Argument::None),
    }
}

/// Whether the word that starts here is nothing but modifiers.
pub fn is_modifier_word(mut cursor: Cursor) -> bool {
    let start = cursor.at;
    while modifier(&mut cursor).is_some() {}
    // After a number, even `-STR` goes on with the roll.
    let numbered = cursor.since(start).ends_with(|last: char| last.is_ascii_digit());
    cursor.at > start && (cursor.at_word_end() || (numbered && cursor.byte() == b'-'))
}

impl Argument {
    /// The condition written, where a number alone implies `bare`.
    pub fn condition(self, bare: Comparison) -> Option<Condition> {
        match self {
            Self::None => None,
            Self::Bare(number) => Some(bare.to(number)),
            Self::Explicit(condition) => Some(condition),
        }
    }

    /// The number written, or 1.
    pub fn number(self) -> i64 {
        if let Self::Bare(number) = self { number } else { 1 }
    }
}
