//! Arithmetic: sums, products, signs, brackets, functions, numbers and tags.

use super::Parser;
use super::cursor::Cursor;
use super::typed_text::tag_text;
use crate::dice::ratio::Ratio;
use crate::dice::style::Habit;
use crate::dice::tree::{Expr, Function, Members, Operator, Pool};
use crate::dice::{Error, ErrorKind, Limit, Misfit};
use crate::limits;

impl<'a> Parser<'a> {
    pub(super) fn sum(&mut self) -> Result<Expr, Error> {
        self.chain(Cursor::sign, |parser| parser.chain(Cursor::scaling, Self::operand))
    }

    /// Reads operands for as long as an operator joins them.
    pub(super) fn chain(
        &mut self,
        operator: impl Fn(&mut Cursor<'a>) -> Option<Operator>,
        operand: impl Fn(&mut Self) -> Result<Expr, Error>,
    ) -> Result<Expr, Error> {
        let next_operator = |parser: &mut Self| {
            let mut ahead = parser.cursor.after_space();
            let operator = operator(&mut ahead)?;
            parser.cursor = ahead;
            parser.current.scaled |= !operator.is_sign();
            Some(operator)
        };
        let first = operand(self)?;
        let Some(second) = next_operator(self) else { return Ok(first) };
        let mut terms = vec![(Operator::Add, first), (second, operand(self)?)];
        while let Some(operator) = next_operator(self) {
            terms.push((operator, operand(self)?));
        }
        Ok(Expr::Chain(terms))
    }

    /// A value with any signs before it, and any power, tags, flags and words after it.
    fn operand(&mut self) -> Result<Expr, Error> {
        let mut negative = false;
        self.cursor.skip_space();
        let mut start = self.cursor.at;
        if matches!(self.cursor.byte(), b'+' | b'-') {
            if start == self.current.start
                && let Some(dice) = self.signed_die()?
            {
                return self.trailed(dice, start);
            }
            let doubled = self.cursor.since(0).ends_with(char::from(self.cursor.byte()));
            if doubled && self.has(Habit::PerDieOperators) {
                return Err(self.cursor.ahead(1).error(start - 1, Misfit::PerDie.into()));
            }
            while let Some(sign) = self.cursor.sign() {
                negative ^= sign == Operator::Subtract;
                self.cursor.skip_space();
            }
            start = self.cursor.at;
        }
        let mut value = self.value()?;
        if !self.cursor.is_done() {
            value = self.powered(value)?;
            value = self.trailed(value, start)?;
        }
        Ok(if negative { Expr::Negative(value.into()) } else { value })
    }

    fn powered(&mut self, base: Expr) -> Result<Expr, Error> {
        let mut ahead = self.cursor.after_space();
        if !matches!(ahead.byte(), b'*' | b'^') || !(ahead.eat("**") || ahead.eat("^")) {
            return Ok(base);
        }
        self.depth += 1;
        self.check_depth()?;
        self.cursor = ahead;
        let power = self.operand()?;
        self.depth -= 1;
        Ok(Expr::of_two(base, Operator::Power, power))
    }

    /// Reads the tags, flags and words after `value`, which began at `start`.
    pub(super) fn trailed(&mut self, mut value: Expr, start: usize) -> Result<Expr, Error> {
        while !matches!(self.cursor.after_space().byte(), 0 | b'+' | b'-') {
            if let Some(tag) = self.tag()? {
                value = tagged(value, &tag);
            } else if self.brackets > 0 || !self.current.flags.read(&mut self.cursor) {
                return Ok(match self.words(&value, start)? {
                    Some(tag) => tagged(value, &tag),
                    None => value,
                });
            }
        }
        Ok(value)
    }

    pub(super) fn value(&mut self) -> Result<Expr, Error> {
        let start = self.cursor.at;
        match self.cursor.byte() {
            b'0'..=b'9' | b'.' => self.number(),
            b'd' if self.cursor.at_dice() => self.dice(Expr::Number(1), start),
            b'(' if self.cursor.ahead(1).after_space().byte() == b')' && self.has(Habit::EmptySets) => {
                self.cursor = self.cursor.ahead(1).after_space().ahead(1);
                Ok(Expr::Number(0))
            }
            byte if byte == b'{' || self.cursor.at_bracket() => {
                let mut members = self.list()?;
                let has_comma = self
                    .cursor
                    .since(start)
                    .strip_suffix([')', '}'])
                    .is_some_and(|inside| inside.trim_end().ends_with(','));
                if members.len() > 1 || has_comma {
                    return self.pool(Pool::of(Members::Group(members)).into(), start);
                }
                let inner = members.pop().ok_or(ErrorKind::MissingValue)?;
                match byte {
                    _ if self.cursor.at_sides() => self.dice(inner.bracketed(), start),
                    b'{' => self.braced(inner, start),
                    _ => Ok(inner.bracketed()),
                }
            }
            _ if self.cursor.peek().is_some_and(char::is_alphabetic) => match self.function() {
                Some(function) => self.call(function, start),
                None => self.name(),
            },
            _ => Err(self.cursor.error(start, ErrorKind::MissingValue)),
        }
    }

    /// A number, or the dice that it counts.
    fn number(&mut self) -> Result<Expr, Error> {
        let start = self.cursor.at;
        let whole = self.cursor.number();
        let too_large = |cursor: Cursor| cursor.error(start, ErrorKind::Limit(Limit::Total));
        if self.cursor.at_fraction() {
            self.cursor.at += 1;
            self.current.scaled = true;
            let places = self.cursor.take_while(|digit| digit.is_ascii_digit());
            let written = self.cursor.since(start);
            let top = written.replace('.', "").parse::<i64>().ok();
            let bottom = u32::try_from(places.len()).ok().and_then(|places| 10_i64.checked_pow(places));
            let (top, bottom) = top.zip(bottom).ok_or_else(|| too_large(self.cursor))?;
            return Ok(Expr::Decimal(Ratio::new(top.into(), bottom.into())?, written.into()));
        }
        match whole {
            None => Err(self.cursor.error(start, ErrorKind::MissingValue)),
            Some(count) if self.cursor.byte() == b'd' => self.dice(Expr::Number(count), start),
            // Among dice written with `d`, the `t` of `1d20+5t6` is a target.
            Some(count) if self.cursor.at_foreign_die() && !(self.wrote_d && self.cursor.byte() == b't') => {
                self.dice(Expr::Number(count), start)
            }
            Some(number) if number > limits::dice::TOTAL => Err(too_large(self.cursor)),
            Some(number) => Ok(Expr::Number(number)),
        }
    }

    /// A function's name, if a bracket follows it.
    fn function(&mut self) -> Option<Function> {
        let mut ahead = self.cursor;
        let name = ahead.name();
        let function =
            Function::EVERYWHERE.into_iter().find(|function| name.eq_ignore_ascii_case(function.name()))?;
        ahead.skip_space();
        (ahead.byte() == b'(').then_some(function).inspect(|_| self.cursor = ahead)
    }

    pub(super) fn call(&mut self, function: Function, start: usize) -> Result<Expr, Error> {
        let arguments = self.list()?;
        if arguments.len() > 1 && !function.takes_several() {
            return Err(self.cursor.error(start, ErrorKind::OneArgument(function.name())));
        }
        Ok(Expr::Call(function, arguments))
    }

    pub(super) fn check_depth(&self) -> Result<(), Error> {
        if self.depth + self.brackets > limits::dice::DEPTH {
            return Err(self.cursor.error(self.cursor.at, ErrorKind::Limit(Limit::Depth)));
        }
        Ok(())
    }

    /// One or more sums between the bracket that comes next and its partner.
    pub(super) fn list(&mut self) -> Result<Vec<Expr>, Error> {
        let open = self.cursor;
        let close = match open.byte() {
            b'{' => "}",
            b'[' => "]]",
            _ => ")",
        };
        self.brackets += 1;
        self.check_depth()?;
        self.cursor.at += close.len();
        let mut members = Vec::new();
        loop {
            members.push(self.member()?);
            let mut next = self.cursor.after_space();
            let goes_on = next.eat(",");
            next.skip_space();
            if next.eat(close) {
                self.cursor = next;
                self.brackets -= 1;
                return Ok(members);
            }
            match next.byte() {
                _ if goes_on => self.cursor = next,
                0 | b';' | b')' | b'}' | b']' | b'#' => {
                    return Err(open.error(open.at, ErrorKind::Unclosed(close)));
                }
                _ => return Err(self.stray()),
            }
        }
    }

    /// `[fire]`
    pub(super) fn tag(&mut self) -> Result<Option<Box<str>>, Error> {
        let open = self.cursor.after_space();
        if open.byte() != b'[' || open.at_bracket() {
            return Ok(None);
        }
        self.cursor = open.ahead(1);
        self.cursor.take_while(|letter| letter != ']');
        let tag = self.source.typed(open.at..self.cursor.at);
        if !self.cursor.eat("]") {
            return Err(open.error(open.at, ErrorKind::Unclosed("]")));
        }
        Ok(Some(tag_text(tag).into()))
    }
}

/// `value` with `tag`, after any that it has.
fn tagged(value: Expr, tag: &str) -> Expr {
    match value {
        Expr::Tagged(inner, first) => Expr::Tagged(inner, format!("{first}, {tag}").trim().into()),
        value => Expr::Tagged(value.into(), tag.into()),
    }
}
