//! What only a formula can say: conditions, choices, look-ups, and questions about dice.

use super::Parser;
use super::cursor::{Cursor, is_among};
use super::flags::Flags;
use crate::dice::logic::{Asks, Choice, Deferred, DiceQuestion, Query};
use crate::dice::tree::{Expr, Function, Members, Operator};
use crate::dice::{Error, ErrorKind, FormulaFault, is_name};

const KEYWORDS: [&str; 6] = ["and", "or", "not", "if", "then", "else"];

/// Moves past `word` if it comes next.
fn keyword(cursor: &mut Cursor, word: &str) -> bool {
    let mut ahead = cursor.after_space();
    ahead.name().eq_ignore_ascii_case(word).then(|| *cursor = ahead).is_some()
}

/// The same for a word that is a keyword only before a value. In `not + 1` it is a name.
fn leading_keyword(cursor: &mut Cursor, word: &str) -> bool {
    let mut ahead = *cursor;
    let found = keyword(&mut ahead, word) && {
        let next = ahead.after_space();
        next.peek().is_some_and(|next| next.is_alphanumeric() || next == '(') && !next.at_scaling()
    };
    found.then(|| *cursor = ahead).is_some()
}

/// A name of one word or several.
fn name<'a>(cursor: &mut Cursor<'a>) -> &'a str {
    let start = cursor.at;
    cursor.name();
    loop {
        let next = cursor.after_space();
        let mut end = next;
        let word = end.name();
        let is_notation =
            is_among(word, &KEYWORDS) || Flags::default().set(word) || next.at_dice() || next.at_scaling();
        if word.is_empty() || is_notation {
            return cursor.since(start);
        }
        *cursor = end;
    }
}

impl Parser<'_> {
    pub(super) fn condition_or_sum(&mut self) -> Result<Expr, Error> {
        let or = |cursor: &mut Cursor| keyword(cursor, "or").then_some(Operator::Or);
        let and = |cursor: &mut Cursor| keyword(cursor, "and").then_some(Operator::And);
        self.chain(or, |parser| parser.chain(and, Self::comparison_or_sum))
    }

    /// A sum or a comparison of two, with any `not` before it.
    fn comparison_or_sum(&mut self) -> Result<Expr, Error> {
        if leading_keyword(&mut self.cursor, "not") {
            return Ok(Expr::Call(Function::Not, vec![self.deeper(Self::comparison_or_sum)?]));
        }
        let left = self.sum()?;
        let mut ahead = self.cursor.after_space();
        let Some(comparison) = ahead.comparison() else { return Ok(left) };
        self.cursor = ahead;
        let right = self.sum()?;
        if self.cursor.after_space().comparison().is_some() {
            return Err(self.fault(FormulaFault::ChainedComparison));
        }
        Ok(Expr::of_two(left, Operator::Compare(comparison), right))
    }

    fn deeper(&mut self, read: impl FnOnce(&mut Self) -> Result<Expr, Error>) -> Result<Expr, Error> {
        self.depth += 1;
        self.check_depth()?;
        let expr = read(self)?;
        self.depth -= 1;
        Ok(expr)
    }

    /// An error that points at what comes next.
    fn fault(&self, fault: FormulaFault) -> Error {
        let next = self.cursor.after_space();
        next.error(next.at, fault.into())
    }

    /// Moves past `token` if it comes next, after any space.
    fn take(&mut self, token: &str) -> bool {
        let mut ahead = self.cursor.after_space();
        ahead.eat(token).then(|| self.cursor = ahead).is_some()
    }

    fn close(&mut self, otherwise: FormulaFault) -> Result<(), Error> {
        if self.take(")") { Ok(()) } else { Err(self.fault(otherwise)) }
    }

    /// Refuses dice in `expr`, which began at `start`.
    fn diceless(&self, expr: Expr, start: usize) -> Result<Expr, Error> {
        if expr.has_dice() { Err(self.cursor.error(start, FormulaFault::DiceHere.into())) } else { Ok(expr) }
    }

    fn without_dice(&mut self, read: fn(&mut Self) -> Result<Expr, Error>) -> Result<Expr, Error> {
        let start = self.cursor.after_space().at;
        read(self).and_then(|expr| self.diceless(expr, start))
    }

    /// A word where a formula's value is due.
    pub(super) fn formula_word(&mut self) -> Result<Expr, Error> {
        let start = self.cursor.at;
        if leading_keyword(&mut self.cursor, "if") {
            return self.deeper(Self::choice);
        }
        let word = name(&mut self.cursor);
        if self.cursor.after_space().byte() != b'(' {
            return Ok(Expr::Name(word.into(), None));
        }
        self.cursor.skip_space();
        if let Some(function) = Function::IN_FORMULAS.into_iter().find(|known| is_name(word, known.name())) {
            return self.call(function, start);
        }
        let open = self.cursor;
        self.cursor.at += 1;
        self.deeper(|parser| {
            if let Some(question) = DiceQuestion::PLAIN.into_iter().find(|known| is_name(word, known.name()))
            {
                parser.question(question)
            } else if is_name(word, "has") {
                parser.thing()
            } else if is_name(word, "lookup") {
                parser.rows()
            } else {
                let key = parser.without_dice(Self::condition_or_sum)?;
                if parser.cursor.after_space().is_done() {
                    return Err(open.error(open.at, ErrorKind::Unclosed(")")));
                }
                parser.close(FormulaFault::UnknownLookUp(word.into()))?;
                Ok(query(word, Asks::LookUp(key)))
            }
        })
    }

    /// After `if`.
    fn choice(&mut self) -> Result<Expr, Error> {
        let mut rows = Vec::new();
        loop {
            let start = self.cursor.after_space().at;
            if self.has_commas() {
                self.cursor.skip_space();
                let [when, value, otherwise] = <[Expr; 3]>::try_from(self.list()?)
                    .map_err(|_| self.fault(FormulaFault::UnfinishedIf))?;
                rows.push((self.diceless(when, start)?, value));
                return Ok(Expr::Choice(Choice { key: None, rows, otherwise }.into()));
            }
            let when = self.without_dice(Self::condition_or_sum)?;
            rows.push((when, self.after("then").and_then(Self::condition_or_sum)?));
            self.after("else")?;
            let before = self.cursor;
            if !leading_keyword(&mut self.cursor, "if") || self.has_commas() {
                self.cursor = before;
                let otherwise = self.condition_or_sum()?;
                return Ok(Expr::Choice(Choice { key: None, rows, otherwise }.into()));
            }
        }
    }

    /// Moves past the `then` or the `else` that must come next.
    fn after(&mut self, word: &str) -> Result<&mut Self, Error> {
        if keyword(&mut self.cursor, word) { Ok(self) } else { Err(self.fault(FormulaFault::UnfinishedIf)) }
    }

    /// Whether brackets come next with a comma directly inside, as in a spreadsheet's `if(a, b, c)`.
    fn has_commas(&self) -> bool {
        let mut depth = 0;
        let mut inside = self.cursor.after_space().rest().bytes().map_while(|byte| {
            depth += i32::from(b"({[".contains(&byte)) - i32::from(b")}]".contains(&byte));
            (depth > 0).then_some((byte, depth))
        });
        inside.any(|place| place == (b',', 1))
    }

    /// After `lookup(`.
    fn rows(&mut self) -> Result<Expr, Error> {
        let key = Some(self.without_dice(Self::sum)?);
        let (mut rows, mut last) = (Vec::new(), None);
        while self.take(",") {
            let mut ahead = self.cursor.after_space();
            let most = ahead.signed().filter(|_| {
                ahead.skip_space();
                ahead.eat(":")
            });
            match most {
                Some(most) if last < Some(most) => {
                    (self.cursor, last) = (ahead, Some(most));
                    rows.push((Expr::Number(most), self.condition_or_sum()?));
                }
                None if !rows.is_empty() => {
                    let otherwise = self.condition_or_sum()?;
                    self.close(FormulaFault::BadLookup)?;
                    return Ok(Expr::Choice(Choice { key, rows, otherwise }.into()));
                }
                _ => break,
            }
        }
        Err(self.fault(FormulaFault::BadLookup))
    }

    /// After `has(`. The name may hold brackets of its own, and may be in quotes.
    fn thing(&mut self) -> Result<Expr, Error> {
        let (start, mut depth) = (self.cursor.at, 1);
        let length = self.cursor.rest().bytes().position(|byte| {
            depth += i32::from(byte == b'(') - i32::from(byte == b')');
            depth == 0
        });
        let end = start + length.ok_or_else(|| self.cursor.error(start - 1, ErrorKind::Unclosed(")")))?;
        let name = self.source.typed(start..end).trim().trim_matches(['"', '\'', '“', '”']);
        if name.is_empty() {
            return Err(self.fault(FormulaFault::NeedsThing));
        }
        self.cursor.at = end + 1;
        Ok(query(name, Asks::Has))
    }

    /// After `highest(` or another question's name.
    fn question(&mut self, mut question: DiceQuestion<Expr>) -> Result<Expr, Error> {
        let fault = FormulaFault::NeedsStep(question.name());
        self.cursor.skip_space();
        if !self.cursor.at_name() {
            return Err(self.fault(fault));
        }
        let step = name(&mut self.cursor);
        self.cursor.skip_space();
        if question == DiceQuestion::Size
            && let Some(comparison) = self.cursor.comparison()
        {
            question = DiceQuestion::Count(comparison, self.without_dice(Self::sum)?);
        }
        self.close(fault).map(|()| query(step, Asks::Dice(question)))
    }

    /// Reads the modifiers that are attached to `members`, if one of them takes its number from a bracket.
    pub(super) fn deferred(&mut self, members: &Members) -> Result<Option<Expr>, Error> {
        let mut gaps = Vec::new();
        loop {
            let mut ahead = self.cursor;
            let text = ahead.take_while(|letter| letter.is_ascii_alphanumeric() || "!<>=".contains(letter));
            // `1d6x(STR)` multiplies, `2d20kh1>=(DC)` compares the total, and `1d20ms>=(1d6)` is a margin.
            let modifier = text.trim_end_matches(['<', '>', '=']).to_ascii_lowercase();
            let takes_number = modifier.ends_with(|last: char| last.is_ascii_alphabetic() || last == '!')
                && !(text.ends_with(['x', 'X']) || modifier.ends_with("ms"));
            if ahead.byte() == b'(' && takes_number {
                self.cursor = ahead;
                let Ok([number]) = <[Expr; 1]>::try_from(self.list()?) else {
                    return Err(self.cursor.error(ahead.at, ErrorKind::MissingValue));
                };
                gaps.push((text.into(), self.diceless(number, ahead.at)?));
            } else if gaps.is_empty() {
                return Ok(None);
            } else {
                let is_modifier = text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '!');
                let rest = if is_modifier && ahead.byte() != b'(' { text } else { "" };
                self.cursor.at += rest.len();
                return Ok(Some(Expr::Deferred(
                    Deferred { members: members.clone(), gaps, rest: rest.into() }.into(),
                )));
            }
        }
    }
}

fn query(name: &str, asks: Asks) -> Expr {
    Expr::Query(Query { name: name.into(), asks }.into())
}
