//! A place in the text being parsed, and the smallest pieces that can be read from it.

use icu_properties::props::GeneralCategoryGroup;

use super::typed_text::category;
use crate::dice::condition::{Comparison, Condition};
use crate::dice::tree::Operator;
use crate::dice::{Error, ErrorKind};
use crate::limits;

/// Looking ahead is done on a copy.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub text: &'a str,
    pub at: usize,
}

/// Longer spellings come before their prefixes.
const COMPARISONS: [(&str, Comparison); 9] = [
    ("<=", Comparison::AtMost),
    ("=<", Comparison::AtMost),
    (">=", Comparison::AtLeast),
    ("=>", Comparison::AtLeast),
    ("!=", Comparison::Not),
    ("==", Comparison::Exactly),
    ("=", Comparison::Exactly),
    ("<", Comparison::Under),
    (">", Comparison::Over),
];

/// Other languages' letters for a die: Würfel, tärning, кубик, дайс.
const FOREIGN_DICE: [char; 8] = ['w', 'W', 't', 'T', 'к', 'К', 'д', 'Д'];

/// Whether `word` is one of `words`, in either case.
pub fn is_among(word: &str, words: &[&str]) -> bool {
    words.iter().any(|known| word.eq_ignore_ascii_case(known))
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0 }
    }

    pub fn rest(self) -> &'a str {
        self.text.get(self.at..).unwrap_or_default()
    }

    /// The text from `start` up to here.
    pub fn since(self, start: usize) -> &'a str {
        self.text.get(start..self.at).unwrap_or_default()
    }

    pub fn is_done(self) -> bool {
        self.at >= self.text.len()
    }

    /// The next byte in lower case, or 0 at the end.
    #[inline]
    pub fn byte(self) -> u8 {
        self.text.as_bytes().get(self.at).map_or(0, u8::to_ascii_lowercase)
    }

    pub fn peek(self) -> Option<char> {
        match self.text.as_bytes().get(self.at) {
            Some(byte) if byte.is_ascii() => Some(char::from(*byte)),
            Some(_) => self.rest().chars().next(),
            None => None,
        }
    }

    pub fn ahead(self, bytes: usize) -> Self {
        Self { at: self.at + bytes, ..self }
    }

    pub fn back_to(self, at: usize) -> Self {
        Self { at, ..self }
    }

    pub fn skip_letter(&mut self) {
        self.at += self.peek().map_or(0, char::len_utf8);
    }

    #[inline]
    pub fn after_space(mut self) -> Self {
        self.skip_space();
        self
    }

    /// Says whether there was any. A [`TypedText`](super::typed_text::TypedText) has no spaces but those of ASCII.
    #[inline]
    pub fn skip_space(&mut self) -> bool {
        let start = self.at;
        while matches!(self.text.as_bytes().get(self.at), Some(b' ' | b'\t'..=b'\r')) {
            self.at += 1;
        }
        self.at > start
    }

    pub fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let start = self.at;
        while let Some(letter) = self.peek().filter(|letter| wanted(*letter)) {
            self.at += letter.len_utf8();
        }
        self.since(start)
    }

    /// Moves past `token` if it comes next, in either case.
    pub fn eat(&mut self, token: &str) -> bool {
        let next = self.text.as_bytes().get(self.at..self.at + token.len());
        let found = next.is_some_and(|next| next.eq_ignore_ascii_case(token.as_bytes()));
        self.at += if found { token.len() } else { 0 };
        found
    }

    /// A run of digits. Anything past the limit on totals reads as just past it.
    pub fn number(&mut self) -> Option<i64> {
        let start = self.at;
        let mut number = 0_i64;
        while let digit @ b'0'..=b'9' = self.byte() {
            number = (number * 10 + i64::from(digit - b'0')).min(limits::dice::TOTAL + 1);
            self.at += 1;
        }
        (self.at > start).then_some(number)
    }

    /// A name, or nothing.
    pub fn name(&mut self) -> &'a str {
        if !self.peek().is_some_and(char::is_alphabetic) {
            return "";
        }
        self.take_while(is_in_name)
    }

    /// A run of letters and digits with any apostrophes among them, or nothing.
    pub fn word(&mut self) -> &'a str {
        if !self.peek().is_some_and(char::is_alphanumeric) {
            return "";
        }
        self.take_while(|letter| is_in_name(letter) || matches!(letter, '\'' | '’'))
    }

    /// A plus or a minus.
    pub fn sign(&mut self) -> Option<Operator> {
        let operator = match self.byte() {
            b'+' => Operator::Add,
            b'-' => Operator::Subtract,
            _ => return None,
        };
        self.at += 1;
        Some(operator)
    }

    /// An operator that binds tighter than a sign.
    pub fn scaling(&mut self) -> Option<Operator> {
        let operator = match self.byte() {
            b'*' => Operator::Multiply,
            b'x' if matches!(self.ahead(1).after_space().byte(), b'0'..=b'9' | b'(') => Operator::Multiply,
            b'/' if self.eat("//") => return Some(Operator::DivideDown),
            b'/' => Operator::Divide,
            b'%' => Operator::Remainder,
            _ => return None,
        };
        self.at += 1;
        Some(operator)
    }

    pub fn comparison(&mut self) -> Option<Comparison> {
        if !matches!(self.byte(), b'<' | b'>' | b'=' | b'!') {
            return None;
        }
        COMPARISONS.into_iter().find(|(symbol, _)| self.eat(symbol)).map(|(_, comparison)| comparison)
    }

    /// A comparison with a whole number, such as `>= 5`. Moves only if there is one.
    pub fn condition(&mut self) -> Option<Condition> {
        let mut ahead = *self;
        let comparison = ahead.comparison().filter(|comparison| *comparison != Comparison::Not)?;
        ahead.skip_space();
        let number = ahead.signed()?;
        *self = ahead;
        Some(comparison.to(number))
    }

    /// A whole number with any sign. Moves only if there is one.
    pub fn signed(&mut self) -> Option<i64> {
        let mut ahead = *self;
        let sign = if !ahead.eat("+") && ahead.eat("-") { -1 } else { 1 };
        let number = ahead.number().filter(|_| !ahead.at_fraction())?;
        *self = ahead;
        Some(sign * number)
    }

    pub fn at_sign(self) -> bool {
        matches!(self.byte(), b'+' | b'-')
    }

    pub fn at_scaling(mut self) -> bool {
        self.scaling().is_some()
    }

    /// Whether a word starts here that isn't dice.
    pub fn at_name(self) -> bool {
        self.peek().is_some_and(char::is_alphabetic) && !self.at_dice()
    }

    /// Whether a round bracket or an inline roll opens here.
    pub fn at_bracket(self) -> bool {
        self.byte() == b'(' || (self.byte() == b'[' && self.ahead(1).byte() == b'[')
    }

    pub fn at_fraction(self) -> bool {
        self.byte() == b'.' && self.ahead(1).byte().is_ascii_digit()
    }

    /// Whether dice start here, with or without a count.
    pub fn at_dice(mut self) -> bool {
        let counted = self.number().is_some();
        // With no count, `dfire` is a name.
        let is_name = !counted
            && self.ahead(1).byte() == b'f'
            && self.ahead(2).peek().is_some_and(char::is_alphanumeric);
        (self.at_sides() && !is_name) || (counted && (self.at_coin() || self.at_foreign_die()))
    }

    /// Whether another language's letter for a die comes next, and then its sides.
    pub fn at_foreign_die(mut self) -> bool {
        let is_letter = self.peek().is_some_and(|letter| FOREIGN_DICE.contains(&letter));
        self.skip_letter();
        is_letter && self.byte().is_ascii_digit()
    }

    /// Whether `dc` comes next. With a number after it, it is a difficulty class.
    pub fn at_coin(mut self) -> bool {
        self.eat("dc") && !self.byte().is_ascii_digit()
    }

    /// Whether a sign comes next, and then a die with no count, as in `+d20`.
    pub fn at_signed_die(mut self) -> bool {
        (self.eat("+d") || self.eat("-d")) && matches!(self.byte(), b'0'..=b'9' | b'%')
    }

    /// Whether a `d` and a die's sides come next.
    pub fn at_sides(self) -> bool {
        self.byte() == b'd'
            && (matches!(self.ahead(1).byte(), b'0'..=b'9' | b'%' | b'f') || self.ahead(1).at_bracket())
    }

    /// Whether a word of notation can end here. The `x` of `x-ray` doesn't.
    pub fn at_word_end(self) -> bool {
        match self.peek() {
            None => true,
            Some('-') => !self.ahead(1).peek().is_some_and(char::is_alphabetic) || self.ahead(1).at_dice(),
            Some(letter) => letter.is_whitespace() || ";,)}[]#+*/%^<>=".contains(letter),
        }
    }

    /// An error that points at the text from `start` up to here.
    pub fn error(self, start: usize, kind: ErrorKind) -> Error {
        Error::at(kind, self.text, start..self.at)
    }
}

/// Some keyboards send an accent as a mark after its letter.
pub fn is_in_name(letter: char) -> bool {
    const PARTS: GeneralCategoryGroup =
        GeneralCategoryGroup::Letter.union(GeneralCategoryGroup::Mark).union(GeneralCategoryGroup::Number);
    if letter.is_ascii() {
        letter.is_ascii_alphanumeric() || letter == '_'
    } else {
        PARTS.contains(category(letter))
    }
}
