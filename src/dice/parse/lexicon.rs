//! How modifiers are spelt, across the bots that members come from.

use super::cursor::{Cursor, is_among};
use crate::dice::condition::Comparison::{AtLeast, AtMost, Exactly};
use crate::dice::condition::{Comparison, Condition, FaceSet};
use crate::dice::modifier::{Explosion, Score, Selection};
use crate::dice::tree::Order;

/// What a modifier's name means in our own style. A `Comparison` is the one that a number alone implies.
#[derive(Clone, Copy, PartialEq)]
pub enum Lexeme {
    Select(Selection),
    /// `k` and `d`: by rank with a number, and by face with a condition.
    Choose {
        keep: bool,
    },
    /// Avrae's `p`, which drops by face.
    Purge,
    Explode(Explosion),
    /// Avrae's `ra`: one die at most explodes, once.
    ExplodeOne,
    Cap,
    RerollExtras,
    Implode,
    RollOver,
    Reroll {
        once: bool,
        bare: Comparison,
    },
    RerollRanks(Selection),
    /// So many more dice, and as many dropped.
    Edge {
        advantage: bool,
    },
    Raise,
    Lower,
    Shift,
    Negate,
    /// The total less a target.
    Margin,
    Count(Score, Comparison),
    Parity(Condition),
    /// Successes that count twice.
    Double,
    /// Foundry's `df`, whose failures can't also be successes.
    Deduct,
    Highlight {
        critical: bool,
    },
    /// Changes the display at most.
    Show(Option<Order>),
}

#[derive(Clone, Copy)]
pub enum Argument {
    None,
    Bare(i64),
    Explicit(Condition),
    /// A comparison with a name or a bracket, which is still to be read.
    Computed(Comparison),
}

#[derive(Clone, Copy)]
pub struct Modifier<'a> {
    pub name: &'a str,
    pub meaning: Lexeme,
    pub argument: Argument,
}

/// What the name `spelling`, in lower case, means.
fn meaning(spelling: &[u8]) -> Option<Lexeme> {
    Some(match spelling {
        b"k" => Lexeme::Choose { keep: true },
        b"d" => Lexeme::Choose { keep: false },
        b"p" => Lexeme::Purge,
        b"kh" => Lexeme::Select(Selection::KeepHighest),
        b"kl" => Lexeme::Select(Selection::KeepLowest),
        b"km" => Lexeme::Select(Selection::KeepMiddle),
        b"dh" | b"ph" => Lexeme::Select(Selection::DropHighest),
        b"dl" | b"pl" => Lexeme::Select(Selection::DropLowest),
        b"!" | b"e" | b"x" | b"ie" => Lexeme::Explode(Explosion::Repeating),
        b"eo" | b"xo" => Lexeme::Explode(Explosion::Once),
        b"!!" => Lexeme::Explode(Explosion::Compounding),
        b"!p" => Lexeme::Explode(Explosion::Penetrating),
        b"ra" => Lexeme::ExplodeOne,
        b"cap" => Lexeme::Cap,
        b"rx" => Lexeme::RerollExtras,
        b"i" => Lexeme::Implode,
        b"aro" | b"daro" | b"taro" => Lexeme::RollOver,
        b"r" | b"ro" => Lexeme::Reroll { once: true, bare: AtMost },
        b"rr" | b"ir" => Lexeme::Reroll { once: false, bare: AtMost },
        b"rg" => Lexeme::Reroll { once: true, bare: AtLeast },
        b"irg" => Lexeme::Reroll { once: false, bare: AtLeast },
        b"rol" => Lexeme::RerollRanks(Selection::DropLowest),
        b"roh" => Lexeme::RerollRanks(Selection::DropHighest),
        b"adv" => Lexeme::Edge { advantage: true },
        b"dis" => Lexeme::Edge { advantage: false },
        b"mi" | b"min" => Lexeme::Raise,
        b"ma" | b"max" => Lexeme::Lower,
        b"each" => Lexeme::Shift,
        b"sf" => Lexeme::Negate,
        b"ms" => Lexeme::Margin,
        b"t" | b"cs" | b">>" => Lexeme::Count(Score::Success, AtLeast),
        b"tl" | b"<<" => Lexeme::Count(Score::Success, AtMost),
        b"f" => Lexeme::Count(Score::Deduction, AtMost),
        b"cf" => Lexeme::Count(Score::Failure, Exactly),
        b"even" => Lexeme::Parity(Condition::Even),
        b"odd" => Lexeme::Parity(Condition::Odd),
        b"ds" => Lexeme::Double,
        b"df" => Lexeme::Deduct,
        b"c" => Lexeme::Highlight { critical: true },
        b"b" => Lexeme::Highlight { critical: false },
        b"s" | b"sa" => Lexeme::Show(Some(Order::Ascending)),
        b"sd" => Lexeme::Show(Some(Order::Descending)),
        b"ul" | b"ns" => Lexeme::Show(None),
        _ => return None,
    })
}

const LONGEST: usize = 4;

pub fn is_modifier_name(word: &str) -> bool {
    word.len() <= LONGEST && meaning(word.to_ascii_lowercase().as_bytes()).is_some()
}

/// Reads one modifier. Moves only if there is one.
pub fn modifier<'a>(cursor: &mut Cursor<'a>) -> Option<Modifier<'a>> {
    let spelling: [u8; LONGEST] = std::array::from_fn(|offset| cursor.ahead(offset).byte());
    let longest = spelling.iter().take_while(|byte| matches!(byte, b'a'..=b'z' | b'!' | b'<' | b'>')).count();
    let (meaning, mut ahead) = (1..=longest).rev().find_map(|length| {
        let name = spelling.get(..length)?;
        Some((meaning(name)?, cursor.ahead(length))).filter(|(_, after)| can_end(name, *after))
    })?;
    let (name, argument) = (ahead.since(cursor.at), argument(meaning, &mut ahead)?);
    *cursor = ahead;
    Some(Modifier { name, meaning, argument })
}

/// Whether a modifier called `name` can end at `after`.
///
/// Two names may run together only if the second has a number, as in `xkh3`. Modifiers could spell `dex`, `DC15` and
/// `fire`, but those are words, and `kk3` is a slip.
fn can_end(name: &[u8], mut after: Cursor) -> bool {
    let first = after.byte();
    if !first.is_ascii_alphabetic() || !name.last().is_some_and(u8::is_ascii_alphabetic) {
        return true;
    }
    let second = after.take_while(|letter| letter.is_ascii_alphabetic());
    let numbered = after.number().is_some() || after.condition().is_some();
    let joins = matches!(name, [b'e' | b'x' | b'r' | b'k' | b's', ..] | [b'd' | b'p' | b'i', _, ..])
        && !is_among(second, &["b", "c", "i", "p"]);
    numbered && joins && name.first() != Some(&first) && is_modifier_name(second)
}

/// `None` when the modifier needs a number and has none.
fn argument(meaning: Lexeme, cursor: &mut Cursor) -> Option<Argument> {
    use Lexeme::{
        Choose, Count, Deduct, Explode, ExplodeOne, Highlight, Implode, Margin, Negate, Purge, Reroll,
    };
    let mut ahead = match meaning {
        Lexeme::Show(_) | Lexeme::Parity(_) | Lexeme::RollOver | Lexeme::RerollExtras => {
            return Some(Argument::None);
        }
        Lexeme::Shift => {
            return matches!(cursor.byte(), b'+' | b'-').then(|| cursor.signed())?.map(Argument::Bare);
        }
        _ if cursor.since(0).ends_with(['<', '>']) => cursor.after_space(),
        _ => *cursor,
    };
    let condition = match meaning {
        // `1d6! >= 4` tests the total, but a spaced condition after `r` or `cs` can only be theirs.
        Reroll { .. } | Count(..) => {
            let mut spaced = ahead.after_space();
            condition(&mut spaced, matches!(meaning, Count(..))).inspect(|_| ahead = spaced)
        }
        Choose { .. } | Explode(_) | ExplodeOne | Implode | Purge => condition(&mut ahead, false),
        Deduct | Highlight { .. } | Margin | Negate => condition(&mut ahead, true),
        _ => None,
    };
    if let Some(argument) = condition.or_else(|| ahead.number().map(Argument::Bare)) {
        *cursor = ahead;
        return Some(argument);
    }
    let has_default = matches!(
        meaning,
        Lexeme::Select(_)
            | Lexeme::Double
            | Choose { .. }
            | Explode(_)
            | Implode
            | Reroll { bare: AtMost, .. }
            | Highlight { critical: false }
    );
    has_default.then_some(Argument::None)
}

/// `>=5`, `{1,3}`, or the start of `>=(WS)`, which needs no brackets if the modifier `takes_names`.
fn condition(cursor: &mut Cursor, takes_names: bool) -> Option<Argument> {
    if let Some(when) = cursor.condition().or_else(|| set(cursor)) {
        return Some(Argument::Explicit(when));
    }
    let mut ahead = *cursor;
    let comparison = ahead.comparison().filter(|comparison| *comparison != Comparison::Not)?;
    (ahead.at_bracket() || (takes_names && ahead.at_name())).then(|| {
        *cursor = ahead;
        Argument::Computed(comparison)
    })
}

/// `{1,3,5}`, `{even}` or `{odd}`.
fn set(cursor: &mut Cursor) -> Option<Condition> {
    if cursor.byte() != b'{' {
        return None;
    }
    for (spelling, parity) in [("{even}", Condition::Even), ("{odd}", Condition::Odd)] {
        if cursor.eat(spelling) {
            return Some(parity);
        }
    }
    let (mut ahead, mut faces) = (*cursor, FaceSet::default());
    loop {
        ahead = ahead.ahead(1).after_space();
        faces = faces.with(ahead.number()?)?;
        if ahead.byte() != b',' {
            return ahead.eat("}").then_some(Condition::Among(faces)).inspect(|_| *cursor = ahead);
        }
    }
}

/// `drop lowest`, `keep the highest 3`, `drop the two lowest dice`.
pub fn phrase<'a>(cursor: &mut Cursor<'a>) -> Option<Modifier<'a>> {
    fn word(cursor: &mut Cursor, words: &[&str]) -> Option<usize> {
        let mut ahead = cursor.after_space();
        let typed = ahead.name();
        words.iter().position(|word| typed.eq_ignore_ascii_case(word)).inspect(|_| *cursor = ahead)
    }
    fn number(cursor: &mut Cursor) -> Option<i64> {
        let mut ahead = cursor.after_space();
        let spelt =
            |ahead: &mut Cursor| i64::try_from(word(ahead, &["one", "two", "three", "four"])? + 1).ok();
        let number = ahead.number().or_else(|| spelt(&mut ahead))?;
        (ahead.at_word_end() && word(&mut { ahead }, &["times"]).is_none())
            .then_some(number)
            .inspect(|_| *cursor = ahead)
    }
    let mut ahead = *cursor;
    ahead.eat(",");
    let keep = word(&mut ahead, &["drop", "keep"])? == 1;
    word(&mut ahead, &["the"]);
    let before = number(&mut ahead);
    let selection = match (keep, word(&mut ahead, &["lowest", "highest"])? == 1) {
        (true, true) => Selection::KeepHighest,
        (true, false) => Selection::KeepLowest,
        (false, true) => Selection::DropHighest,
        (false, false) => Selection::DropLowest,
    };
    let argument = before.or_else(|| number(&mut ahead)).map_or(Argument::None, Argument::Bare);
    word(&mut ahead, &["die", "dice"]);
    *cursor = ahead;
    Some(Modifier { name: "", meaning: Lexeme::Select(selection), argument })
}

/// The first modifier of the word that starts here and the word's end, if it is nothing but modifiers.
pub fn modifier_word(mut cursor: Cursor<'_>) -> Option<(Modifier<'_>, Cursor<'_>)> {
    let first = modifier(&mut cursor)?;
    let mut last = first;
    while !matches!(last.argument, Argument::Computed(_)) {
        let Some(next) = modifier(&mut cursor) else {
            // After a number, even `-STR` goes on with the roll.
            let numbered = !matches!(last.argument, Argument::None);
            return (cursor.at_word_end() || (numbered && cursor.byte() == b'-')).then_some((first, cursor));
        };
        last = next;
    }
    Some((first, cursor))
}

impl Modifier<'_> {
    pub fn is_named(self, names: &[&str]) -> bool {
        is_among(self.name, names)
    }

    /// Whether it is read only straight after its dice. After a space, `odd` and `p1` are words, and `ms45` is a game.
    pub fn is_only_attached(self) -> bool {
        matches!(self.meaning, Lexeme::Purge | Lexeme::Parity(_) | Lexeme::RollOver | Lexeme::Margin)
            || self.is_named(&["sa"])
    }
}

impl Argument {
    /// The number written, or 1.
    pub fn number(self) -> i64 {
        if let Self::Bare(number) = self { number } else { 1 }
    }

    /// The same, as a number of dice.
    pub fn dice(self) -> usize {
        usize::try_from(self.number()).unwrap_or(usize::MAX)
    }
}
