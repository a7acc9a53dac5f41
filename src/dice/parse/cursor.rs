//! A place in the text being parsed, and the smallest pieces that can be read from it.

use crate::dice::modifier::{Comparison, Condition};
use crate::dice::{Error, ErrorKind};
use crate::limits;

/// Looking ahead is done on a copy.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub text: &'a str,
    pub at: usize,
}

/// Longer spellings come before their prefixes.
const COMPARISONS: [(&str, Comparison); 10] = [
    ("<=", Comparison::AtMost),
    ("=<", Comparison::AtMost),
    ("≤", Comparison::AtMost),
    (">=", Comparison::AtLeast),
    ("=>", Comparison::AtLeast),
    ("≥", Comparison::AtLeast),
    ("==", Comparison::Exactly),
    ("=", Comparison::Exactly),
    ("<", Comparison::Under),
    (">", Comparison::Over),
];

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

    pub fn after_space(mut self) -> Self {
        self.skip_space();
        self
    }

    /// Whether there was any.
    pub fn skip_space(&mut self) -> bool {
        let start = self.at;
        self.skip_while(char::is_whitespace);
        self.at > start
    }

    fn skip_while(&mut self, wanted: impl Fn(char) -> bool) {
        while let Some(letter) = self.peek().filter(|letter| wanted(*letter)) {
            self.at += letter.len_utf8();
        }
    }

    pub fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let start = self.at;
        self.skip_while(wanted);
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
        // Some keyboards send an accent as a mark after its letter.
        self.take_while(|letter| letter.is_alphanumeric() || matches!(letter, '_' | '\u{300}'..='\u{36F}'))
    }

    pub fn comparison(&mut self) -> Option<Comparison> {
        if !matches!(self.peek()?, '<' | '>' | '=' | '≤' | '≥') {
            return None;
        }
        COMPARISONS.into_iter().find(|(symbol, _)| self.eat(symbol)).map(|(_, comparison)| comparison)
    }

    /// A comparison with a whole number, such as `>= 5`. Moves only if there is one.
    pub fn condition(&mut self) -> Option<Condition> {
        let mut ahead = *self;
        let comparison = ahead.comparison()?;
        ahead.skip_space();
        let sign = if !ahead.eat("+") && (ahead.eat("-") || ahead.eat("−")) { -1 } else { 1 };
        let number = ahead.number().filter(|_| !ahead.at_fraction())?;
        *self = ahead;
        Some(comparison.to(sign * number))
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
        self.at_sides() && !is_name
    }

    /// Whether a `d` and a die's sides come next.
    pub fn at_sides(self) -> bool {
        self.byte() == b'd' && matches!(self.ahead(1).byte(), b'0'..=b'9' | b'%' | b'(' | b'f')
    }

    /// Whether a word of notation can end here. The `x` of `x-ray` doesn't.
    pub fn at_word_end(self) -> bool {
        match self.peek() {
            None => true,
            Some('-') => !self.ahead(1).peek().is_some_and(char::is_alphabetic) || self.ahead(1).at_dice(),
            Some(letter) => letter.is_whitespace() || ";,)}[#+−–—*×/÷%<>=≤≥".contains(letter),
        }
    }

    /// An error that points at the text from `start` up to here.
    pub fn error(self, start: usize, kind: ErrorKind) -> Error {
        Error::at(kind, self.text, start..self.at)
    }
}
