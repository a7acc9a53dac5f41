//! Arithmetic: sums, products, signs, brackets, functions, numbers and tags.

use super::cursor::Cursor;
use super::{Parser, stray};
use crate::dice::ratio::Ratio;
use crate::dice::tree::{Expr, Function, Members, Operator};
use crate::dice::{Error, ErrorKind, Limit};
use crate::{limits, text};

/// `+` or `-`, as any keyboard writes them.
pub fn sign(cursor: &mut Cursor) -> Option<Operator> {
    let symbol = cursor.peek()?;
    let operator = match symbol {
        '+' => Operator::Add,
        '-' | '−' | '–' | '—' => Operator::Subtract,
        _ => return None,
    };
    cursor.at += symbol.len_utf8();
    Some(operator)
}

/// An operator that binds tighter than a sign.
pub fn scaling(cursor: &mut Cursor) -> Option<Operator> {
    let symbol = cursor.peek()?;
    let operator = match symbol {
        '*' | '×' => Operator::Multiply,
        'x' | 'X' if matches!(cursor.ahead(1).after_space().byte(), b'0'..=b'9' | b'(') => Operator::Multiply,
        '/' if cursor.eat("//") => return Some(Operator::DivideDown),
        '/' | '÷' => Operator::Divide,
        '%' => Operator::Remainder,
        _ => return None,
    };
    cursor.at += symbol.len_utf8();
    Some(operator)
}

impl Parser<'_> {
    pub(super) fn sum(&mut self) -> Result<Expr, Error> {
        self.chain(sign, |parser| parser.chain(scaling, Self::operand))
    }

    fn chain(
        &mut self,
        operator: impl Fn(&mut Cursor) -> Option<Operator>,
        operand: impl Fn(&mut Self) -> Result<Expr, Error>,
    ) -> Result<Expr, Error> {
        let next_operator = |parser: &mut Self| {
            let mut ahead = parser.cursor.after_space();
            operator(&mut ahead).inspect(|_| parser.cursor = ahead)
        };
        let first = operand(self)?;
        let Some(second) = next_operator(self) else { return Ok(first) };
        let mut terms = vec![(Operator::Add, first), (second, operand(self)?)];
        while let Some(operator) = next_operator(self) {
            terms.push((operator, operand(self)?));
        }
        Ok(Expr::Chain(terms))
    }

    /// A value with any signs before it, and any tag and flags after it.
    fn operand(&mut self) -> Result<Expr, Error> {
        let mut negative = false;
        self.cursor.skip_space();
        while let Some(sign) = sign(&mut self.cursor) {
            negative ^= sign == Operator::Subtract;
            self.cursor.skip_space();
        }
        let mut value = self.value()?;
        while !self.cursor.is_done() {
            if !matches!(value, Expr::Tagged(..))
                && let Some(tag) = self.tag()?
            {
                value = Expr::Tagged(value.into(), tag);
            } else if self.brackets > 0 || !self.flags.read(&mut self.cursor) {
                break;
            }
        }
        Ok(if negative { Expr::Negative(value.into()) } else { value })
    }

    fn value(&mut self) -> Result<Expr, Error> {
        let start = self.cursor.at;
        match self.cursor.byte() {
            b'0'..=b'9' | b'.' => self.number(),
            b'd' if self.cursor.at_dice() => self.dice(Expr::Number(1), start),
            b'(' | b'{' => {
                let mut members = self.list()?;
                if members.len() > 1 {
                    return self.pool(Members::Group(members), start);
                }
                let value = Expr::Bracket(members.pop().ok_or(ErrorKind::MissingValue)?.into());
                if self.cursor.at_sides() { self.dice(value, start) } else { Ok(value) }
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
            Some(number) if number > limits::dice::TOTAL => Err(too_large(self.cursor)),
            Some(number) => Ok(Expr::Number(number)),
        }
    }

    /// A function's name, if a bracket follows it.
    fn function(&mut self) -> Option<Function> {
        let mut ahead = self.cursor;
        let name = ahead.name();
        let function =
            Function::ALL.into_iter().find(|function| name.eq_ignore_ascii_case(function.name()))?;
        ahead.skip_space();
        (ahead.byte() == b'(').then(|| self.cursor = ahead).and(Some(function))
    }

    fn call(&mut self, function: Function, start: usize) -> Result<Expr, Error> {
        let arguments = self.list()?;
        if arguments.len() > 1 && !function.takes_several() {
            return Err(self.cursor.error(start, ErrorKind::OneArgument(function.name())));
        }
        Ok(Expr::Call(function, arguments))
    }

    /// One or more sums between the bracket that comes next and its partner.
    pub(super) fn list(&mut self) -> Result<Vec<Expr>, Error> {
        let open = self.cursor;
        let close = if open.byte() == b'{' { b'}' } else { b')' };
        self.brackets += 1;
        if self.depth + self.brackets > limits::dice::DEPTH {
            return Err(open.error(open.at, ErrorKind::Limit(Limit::Depth)));
        }
        self.cursor.at += 1;
        let mut members = Vec::new();
        loop {
            members.push(self.sum()?);
            let next = self.cursor.after_space();
            match next.byte() {
                b',' => self.cursor = next.ahead(1),
                byte if byte == close => {
                    self.cursor = next.ahead(1);
                    self.brackets -= 1;
                    return Ok(members);
                }
                0 | b';' | b')' | b'}' | b'#' => {
                    return Err(open.error(open.at, ErrorKind::Unclosed(close.into())));
                }
                _ => return Err(stray::error(self.cursor)),
            }
        }
    }

    /// `[fire]`
    pub(super) fn tag(&mut self) -> Result<Option<Box<str>>, Error> {
        let open = self.cursor.after_space();
        if open.byte() != b'[' {
            return Ok(None);
        }
        self.cursor = open.ahead(1);
        let tag = self.cursor.take_while(|letter| letter != ']');
        if !self.cursor.eat("]") {
            return Err(open.error(open.at, ErrorKind::Unclosed(']')));
        }
        Ok(Some(text::one_line(tag).into()))
    }
}
