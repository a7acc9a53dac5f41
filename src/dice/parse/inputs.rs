//! A named test's inputs as a member types them: `55 bonus`, `7 hunger 2`, `Fight+1 dn3`.

use super::Parser;
use super::cursor::Cursor;
use crate::dice::error::quote;
use crate::dice::roll::Roller;
use crate::dice::tree::{Expr, Operator};
use crate::dice::{Error, ErrorKind, Given, Input, InputFault, Limit, NamedTest, NoNames};
use crate::{limits, text};

/// The refusal of the word after `cursor`.
pub fn unknown(test: &NamedTest, cursor: Cursor) -> Error {
    let start = cursor.after_space();
    let mut end = start;
    let typed = end.take_while(|letter| !letter.is_whitespace());
    let mut unsigned = start;
    unsigned.sign();
    let fault = if at_dice(unsigned.after_space()) {
        InputFault::Dice(quote(typed))
    } else {
        let nearest = text::nearest(letters(&mut { start }), test.words()).map(String::from);
        InputFault::Unknown { typed: quote(typed), nearest, usage: test.usage() }
    };
    end.error(start.at, fault.into())
}

/// A word without any number that is attached to it.
pub fn letters<'a>(cursor: &mut Cursor<'a>) -> &'a str {
    let start = cursor.at;
    while !cursor.take_while(char::is_alphabetic).is_empty()
        && matches!(cursor.byte(), b'-' | b'_')
        && cursor.ahead(1).peek().is_some_and(char::is_alphabetic)
    {
        cursor.at += 1;
    }
    cursor.since(start)
}

/// Dice written with `d`. The `t` of `8t6` may be an input's name.
fn at_dice(mut cursor: Cursor) -> bool {
    cursor.at_dice() && {
        cursor.number();
        cursor.byte() == b'd'
    }
}

/// Whether a number or a bracket comes next.
fn at_figure(cursor: Cursor) -> bool {
    matches!(cursor.byte(), b'0'..=b'9' | b'(') && !at_dice(cursor)
}

fn is_given(given: &Given, name: &str) -> bool {
    given.iter().any(|(known, _)| known == name)
}

impl<'a> Parser<'a> {
    /// Adds to `given` all the inputs that come next, and stops before anything else. In a test that has no
    /// signed input, a signed number goes to `extra`.
    pub(super) fn inputs(
        &mut self,
        test: &NamedTest,
        given: &mut Given,
        extra: Option<&str>,
    ) -> Result<(), Error> {
        let signed =
            test.inputs.iter().find(|(_, input)| input.signed).map(|(name, _)| name.as_str()).or(extra);
        let first = test.inputs.keys().next();
        // No name among inputs is the start of a roll.
        self.current.start = usize::MAX;
        loop {
            let before = self.cursor;
            self.cursor.take_while(|letter| letter == ',' || letter.is_whitespace());
            let start = self.cursor;
            self.spend(test.inputs.len())?;
            let due = test.inputs.iter().find(|(name, input)| input.is_number() && !is_given(given, name));
            let is_needed = due.is_some_and(|(_, input)| input.default.is_none());
            // Further on, a word is a label and a sign is a slip.
            let takes_any = is_needed || due.map(|(name, _)| name) == first;
            let mut end = start;
            let is_marked = end.eat("!");
            let known = test
                .input_called(letters(&mut end))
                .filter(|(_, input, _)| !is_marked || input.also.iter().any(|name| name.starts_with('!')));
            // In `cthulhu Luck`, a sheet value is due and has an input's name.
            let is_value =
                is_needed && !end.after_space().byte().is_ascii_digit() && self.at_amount(start)?;
            let (name, value) = if let Some((name, input, word)) = known.filter(|_| !is_value) {
                self.cursor = end;
                (
                    name,
                    word.map_or_else(|| self.after_name(name, input, signed.is_none() || input.signed), Ok)?,
                )
            } else if let Some(name) = signed.filter(|_| start.at_sign()) {
                let amount = self.amount(true)?;
                if let Some((_, so_far)) = given.iter_mut().find(|(known, _)| known == name) {
                    *so_far += amount;
                    continue;
                }
                (name, amount)
            } else if let Some(counted) = self.number_before_name(test, is_needed) {
                counted
            } else if let Some((name, _)) = due
                && (at_figure(start) || (takes_any && (self.at_amount(start)? || start.at_sign())))
            {
                (name.as_str(), self.amount(signed.is_none())?)
            } else {
                self.cursor = before;
                return Ok(());
            };
            if is_given(given, name) {
                return Err(self.cursor.error(start.at, InputFault::Twice(name.into()).into()));
            }
            given.push((name.into(), value));
        }
    }

    /// The value that an input's name is followed by, or stands for by itself.
    fn after_name(&mut self, name: &str, input: &Input, adds: bool) -> Result<i64, Error> {
        let mut next = self.cursor.after_space();
        let is_joined = next.eat("=") || next.eat(":") || next.at == self.cursor.at;
        next.skip_space();
        let mut end = next;
        let number = end.number();
        let is_own = match input.alone {
            None => next.at_sign() || self.at_amount(next)?,
            Some(_) if is_joined => self.at_amount(next)?,
            // The 3 of `e 3t` belongs to the word after it, and the 55 of `bonus 55` to another input.
            Some(_) => {
                !input.flag
                    && !end.at_name()
                    && number.is_some_and(|number| input.most.is_none_or(|most| number <= 2 * most))
            }
        };
        if is_own {
            self.cursor = next;
            return self.amount(adds);
        }
        input.alone.ok_or_else(|| next.error(next.at, InputFault::NoNumber(name.into()).into()))
    }

    /// `2e`, or the end of `55 2 bonus`.
    fn number_before_name<'t>(&mut self, test: &'t NamedTest, is_needed: bool) -> Option<(&'t str, i64)> {
        let mut end = self.cursor;
        let number = end.number()?;
        let is_apart = end.skip_space();
        let (name, input, word) = test.input_called(letters(&mut end))?;
        let next = if is_apart { end.after_space() } else { end };
        let has_its_own = next.peek().is_some_and(|next| next.is_ascii_digit() || "=:(".contains(next))
            || (is_apart && input.alone.is_none() && !matches!(next.byte(), 0 | b'#' | b'!' | b';' | b','));
        (word.is_none() && !input.flag && !has_its_own && !is_needed).then(|| self.cursor = end)?;
        Some((name, number))
    }

    fn at_amount(&mut self, at: Cursor<'a>) -> Result<bool, Error> {
        Ok(at_figure(at) || (at.at_name() && self.is_name_at(at)?))
    }

    /// A signed product of numbers and sheet values and, if it `adds`, any that follow with a sign.
    fn amount(&mut self, adds: bool) -> Result<i64, Error> {
        let (start, mut terms) = (self.cursor.at, Vec::new());
        loop {
            self.cursor.skip_space();
            let operator = self.cursor.sign().unwrap_or(Operator::Add);
            terms.push((operator, self.chain(Cursor::scaling, Self::factor)?));
            if !(adds && self.cursor.after_space().at_sign()) {
                break;
            }
        }
        let amount = Roller::without_dice(&NoNames).total(&Expr::Chain(terms));
        amount.map_err(|error| match error.kind() {
            ErrorKind::Formula(_) => {
                self.cursor.error(start, InputFault::Dice(quote(self.cursor.since(start))).into())
            }
            _ => error,
        })
    }

    fn factor(&mut self) -> Result<Expr, Error> {
        self.cursor.skip_space();
        let start = self.cursor;
        if at_dice(start) || !start.byte().is_ascii_digit() {
            return self.value();
        }
        match self.cursor.number() {
            Some(number @ ..=limits::dice::TOTAL) if !self.cursor.at_fraction() => Ok(Expr::Number(number)),
            Some(..=limits::dice::TOTAL) => {
                Err(self.cursor.ahead(2).error(start.at, InputFault::Fraction.into()))
            }
            _ => Err(self.cursor.error(start.at, ErrorKind::Limit(Limit::Total))),
        }
    }
}
