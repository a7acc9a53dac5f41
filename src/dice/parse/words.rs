//! Telling plain words from notation, in text that no `#` has marked as a label.

use icu_properties::props::GeneralCategory;

use super::cursor::{Cursor, is_among};
use super::flags::Flags;
use super::lexicon::{self, Lexeme};
use super::typed_text::category;
use super::{Parser, short_forms};
use crate::dice::Error;

/// What a run of plain words stops at.
#[derive(Clone, Copy, PartialEq)]
pub enum WordEnd {
    /// The end of the text, or a marked label.
    End,
    /// A semicolon before another roll or, inside brackets, the end of a member.
    Break,
    Operator,
    Comparison,
    /// A word for advantage or disadvantage.
    Edge,
    Game,
    /// Notation that can't be read where it is.
    Stray,
}

/// What must follow a word for it to change a roll.
#[derive(Clone, Copy)]
enum Before {
    Anything,
    Number,
    /// A number, or one of these words. An empty one stands for the end of the words.
    NumberOr(&'static [&'static str]),
}

const CHANGING: [(&[&str], Before); 6] = [
    (&["highest", "lowest", "twice", "thrice", "halved", "doubled", "plus", "minus"], Before::Anything),
    // The second x is Cyrillic.
    (&["times", "x", "х", "add", "subtract", "each", "top"], Before::Number),
    (&["keep", "drop", "take"], Before::NumberOr(&["high", "low", "best", "worst", "one", "two", "three"])),
    (&["best", "worst", "divided", "multiplied"], Before::NumberOr(&["of", "by"])),
    (&["reroll", "rerolling"], Before::NumberOr(&["ones", "on", "once", "all", "any"])),
    (&["explode", "explodes", "exploding"], Before::NumberOr(&["", "on", "dice", "sixes", "tens"])),
];

/// How far past a sign its value is looked for, through more signs and brackets.
const OPENERS: usize = 8;

impl<'a> Parser<'a> {
    /// Moves `cursor` past plain words, and says what comes after the space that follows them.
    pub(super) fn skip_words(&mut self, cursor: &mut Cursor<'a>) -> Result<WordEnd, Error> {
        let start = cursor.at;
        // After a sign that joins nothing, a value may still be its own: `hard - penalty 20`.
        let mut loose_sign = false;
        loop {
            let at = cursor.after_space();
            let mut end = at;
            let word = end.word();
            self.spend(1)?;
            let stop = if word.is_empty() {
                end = after_symbol(at);
                let is_apart = at.at > cursor.at && end.at == at.at + 1;
                loose_sign |= at.byte() == b';' || (is_apart && b"+-*/%<>=".contains(&at.byte()));
                self.stop_at_symbol(at, end)?
            } else if loose_sign && (is_number(word) || (at.at_name() && self.is_name_at(at)?)) {
                Some(WordEnd::Stray)
            } else {
                stop_at_word(at, end, cursor.since(start))
            };
            match stop {
                Some(stop) => return Ok(stop),
                None => *cursor = end,
            }
        }
    }

    /// `end` is after the symbol at `at`.
    fn stop_at_symbol(&mut self, at: Cursor<'a>, end: Cursor<'a>) -> Result<Option<WordEnd>, Error> {
        let spaced = at.since(0).ends_with(char::is_whitespace);
        let mut after = at;
        let stop = match at.peek() {
            None | Some('#' | '\\') => return Ok(Some(WordEnd::End)),
            Some(')' | '}' | ']' | ',') if self.brackets > 0 => return Ok(Some(WordEnd::Break)),
            Some('<') if end.at > at.at + 1 => return Ok(None),
            Some(';') => WordEnd::Break,
            // `>>` counts, and is never read apart from its dice.
            _ if after.eat("<<") || after.eat(">>") => WordEnd::Stray,
            _ if after.comparison().is_some() => WordEnd::Comparison,
            Some('!') => return Ok(spaced.then_some(WordEnd::End)),
            _ if after.sign().or_else(|| after.scaling()).is_some() => WordEnd::Operator,
            Some(symbol)
                if symbol == '^'
                    || (!symbol.is_ascii() && category(symbol) == GeneralCategory::MathSymbol) =>
            {
                WordEnd::Stray
            }
            Some(_) => return Ok(None),
        };
        let mut value = if after.at > at.at { after } else { end };
        for _ in 0..OPENERS {
            value.skip_space();
            if !(value.eat("(") || value.eat("{") || value.eat("[") || value.sign().is_some()) {
                break;
            }
        }
        let is_value = if value.at_name() {
            // A word that is added must be a name. Any other may be a label's, as in `off-hand` or `hit/miss`.
            at.byte() == b'+'
                || (stop != WordEnd::Stray
                    && (spaced || stop != WordEnd::Operator)
                    && self.is_name_at(value)?)
        } else {
            value.at_dice()
                || value.at_fraction()
                || (value.peek().is_some_and(char::is_numeric) && !is_ordinal(value))
        };
        Ok(is_value.then_some(stop))
    }
}

/// After the symbol at `at`, or after the whole of a mention or a server's emoji, such as `<@123>`.
pub fn after_symbol(mut at: Cursor<'_>) -> Cursor<'_> {
    let mut end = at;
    if ["<@", "<#", "<:", "<a:"].iter().any(|opening| end.eat(opening)) {
        end.take_while(|letter| letter.is_ascii_alphanumeric() || "&!:_".contains(letter));
        if end.eat(">") {
            return end;
        }
    }
    at.skip_letter();
    at
}

fn is_number(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_ordinal(mut cursor: Cursor) -> bool {
    cursor.number();
    is_among(cursor.word(), &["st", "nd", "rd", "th"])
}

/// What the word from `at` to `end` is, if it isn't plain. `earlier` are the words before it.
fn stop_at_word(at: Cursor, end: Cursor, earlier: &str) -> Option<WordEnd> {
    let (word, next) = (end.since(at.at), end.after_space());
    if Flags::edge(word).is_some() {
        return Some(WordEnd::Edge);
    }
    if short_forms::is_game(word) {
        return Some(WordEnd::Game);
    }
    let before_number = next.byte().is_ascii_digit() && !is_ordinal(next);
    let changes = |(words, before): &(&[&str], Before)| {
        is_among(word, words)
            && match before {
                Before::Anything => true,
                Before::Number => before_number || (is_among(word, &["each"]) && next.at_sign()),
                Before::NumberOr(followers) => before_number || is_among({ next }.word(), followers),
            }
    };
    let repeats = is_number(word) && is_among({ next }.word(), &["times"]);
    let is_parted_modifier = before_number && next.at > end.at && lexicon::is_modifier_name(word);
    let stray = holds_dice(at, word)
        || repeats
        || is_parted_modifier
        || CHANGING.iter().any(changes)
        || is_modifier(at, earlier);
    stray.then_some(WordEnd::Stray)
}

/// Whether the word at `at` is dice, or has some inside it, as `dmg2d6` and `攻撃d20` do.
fn holds_dice(at: Cursor, word: &str) -> bool {
    let mut uncounted = at;
    let is_bare = uncounted.number().is_some() && uncounted.eat("d") && uncounted.at_word_end();
    let follows = |(offset, last): (usize, char)| {
        let next = at.ahead(offset + last.len_utf8());
        (last.is_ascii_digit() || !last.is_ascii())
            && next.byte() == b'd'
            && next.ahead(1).byte().is_ascii_digit()
    };
    at.at_dice() || is_bare || word.char_indices().any(follows)
}

/// Whether the word at `at` would change dice that it came straight after, and isn't more likely a word.
fn is_modifier(at: Cursor, earlier: &str) -> bool {
    let mut after = at;
    let Some(first) = lexicon::modifier(&mut after) else { return false };
    let typed = after.since(at.at);
    if typed.contains(|letter: char| !letter.is_ascii_alphabetic()) {
        return true;
    }
    // `Mister X`, `ataque e dano`, `odd job`
    let is_initial =
        typed.len() == 1 && typed != typed.to_ascii_lowercase() && earlier.contains(char::is_lowercase);
    let is_joining =
        (typed.len() == 1 || matches!(first.meaning, Lexeme::Parity(_))) && after.after_space().at_name();
    let is_harmless = matches!(first.meaning, Lexeme::Show(_) | Lexeme::Highlight { .. });
    lexicon::modifier_word(at).is_some() && !(is_initial || is_joining || is_harmless)
}
