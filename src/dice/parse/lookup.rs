//! Names in a roll: sheet values are looked up, and macros are parsed in their place.

use super::cursor::{Cursor, is_in_name};
use super::flags::Flags;
use super::game_roll::sole_game;
use super::typed_text::TypedText;
use super::words::WordEnd;
use super::{Parser, measure};
use crate::dice::error::{quote, unknown_name};
use crate::dice::tree::{Expr, Function, Order, Roll};
use crate::dice::{Error, ErrorKind, Limit, Macro, Names, Throw};
use crate::{limits, text};

/// The most words in a name that is typed with its spaces.
const WORDS: usize = 6;
/// The work of expanding a macro, besides reading its text.
const EXPANSION: usize = 16;

/// Whether a macro called `name` could be rolled by typing that: it is words, and not notation.
pub fn is_macro_name(name: &str) -> bool {
    let source = TypedText::new(name);
    let start = Cursor::new(source.text().trim());
    let mut cursor = start;
    let first = cursor.name();
    let reserved = first.eq_ignore_ascii_case("p")
        || Flags::default().set(first)
        || Function::EVERYWHERE.iter().any(|function| first.eq_ignore_ascii_case(function.name()));
    !first.is_empty() && !reserved && !start.at_dice() && word_ends(cursor).last().unwrap_or(cursor).is_done()
}

/// The end of each further word after `cursor`.
fn word_ends(cursor: Cursor<'_>) -> impl Iterator<Item = Cursor<'_>> {
    let next = |end: &Cursor<'_>| {
        let mut ahead = *end;
        ahead.take_while(|letter| " -'’".contains(letter));
        (!ahead.take_while(is_in_name).is_empty()).then_some(ahead.at)
    };
    std::iter::successors(Some(cursor), move |end| Some(Cursor { at: next(end)?, ..cursor }))
        .skip(1)
        .take(WORDS - 1)
}

impl<'a> Parser<'a> {
    /// Reads a word, or as many words as make a known name.
    pub(super) fn longest_name(
        &mut self,
        cursor: &mut Cursor<'a>,
        names: &dyn Names,
    ) -> Result<&'a str, Error> {
        let start = cursor.at;
        cursor.name();
        for end in word_ends(*cursor) {
            let typed = end.since(start);
            self.spend(look_up_work(typed))?;
            if names.spelling(typed).is_some_and(|name| text::same(typed, name)) {
                *cursor = end;
            }
        }
        // It is about to be looked up as a macro, and as a value.
        self.spend(2 * look_up_work(cursor.since(start)))?;
        Ok(cursor.since(start))
    }

    /// Whether the word at `at` is a macro or a value. That can't be told while some names are still to be fetched.
    pub(super) fn is_name_at(&mut self, mut at: Cursor<'a>) -> Result<bool, Error> {
        let (start, Some(names)) = (at.at, self.names) else { return Ok(false) };
        let name = self.longest_name(&mut at, names)?;
        let known = names.saved(name).is_some() || names.value(name).is_some();
        if known || names.is_complete() { Ok(known) } else { Err(at.error(start, unknown_name(name, names))) }
    }

    /// A name where a value is due.
    pub(super) fn name(&mut self) -> Result<Expr, Error> {
        let Some(names) = self.names else { return self.formula_word() };
        let (start, mut end) = (self.cursor.at, self.cursor);
        let name = self.longest_name(&mut end, names)?;
        self.cursor = end;
        if let Some(saved) = names.saved(name) {
            return self.macro_value(start, saved);
        }
        if let Some(value) = names.value(name) {
            // The 3 of `3 dex + 1d6` was taken for a repeat, and is as likely a bonus.
            let before = end.back_to(start).since(0).trim_end();
            if start == self.current.start && before.ends_with(|last: char| last.is_ascii_digit()) {
                return Err(
                    end.error(start, ErrorKind::Unjoined { before: quote(before), next: quote(name) })
                );
            }
            return Ok(Expr::Name(name.into(), Some(value)));
        }
        if names.is_complete()
            && let Some(dice) = self.unnamed_dice(start)?
        {
            return Ok(dice);
        }
        if start == self.current.start && names.is_complete() {
            // It may start a game roll. The empty name tells `game_or_sum` to word the refusal if it doesn't.
            return Err(ErrorKind::UnknownName { name: String::new(), nearest: None }.into());
        }
        Err(self.misplaced_game(start).unwrap_or_else(|| end.error(start, unknown_name(name, names))))
    }

    /// A macro in a sum. If it starts the roll and rolls under a target, it stands for that target, as in `shoot-10`.
    fn macro_value(&mut self, start: usize, saved: &'a Macro) -> Result<Expr, Error> {
        let Throw { rolls, label, .. } = self.expand(start, saved)?;
        let name = self.cursor.since(start);
        match rolls.into_inner() {
            Ok([Roll { expr: Expr::Game(_), .. }]) => {
                Err(self.cursor.error(start, ErrorKind::GameInSum(quote(name))))
            }
            Ok([Roll { times: 1, expr, test: None, .. }]) => Ok(expr.bracketed()),
            Ok([Roll { times: 1, expr, test: Some(test), .. }])
                if start == self.current.start && test.comparison.wants_low() =>
            {
                self.current.tested = Some(test.comparison);
                self.current.macro_dice = Some((expr, label.unwrap_or_else(|| name.into())));
                Ok(if matches!(test.target, Expr::Chain(_)) { test.target.bracketed() } else { test.target })
            }
            _ => Err(self.cursor.error(start, ErrorKind::MacroNotAValue(quote(name)))),
        }
    }

    /// A macro that is a roll by itself, and so may hold anything that a throw can.
    pub(super) fn whole_macro(&mut self) -> Result<Option<Throw>, Error> {
        let (start, mut ahead) = (self.cursor.at, self.cursor);
        let Some(names) = self.names.filter(|_| ahead.at_name()) else { return Ok(None) };
        let name = self.longest_name(&mut ahead, names)?;
        let Some(saved) = names.saved(name) else { return Ok(None) };
        let (end, mut flags) = (ahead, self.current.flags);
        while flags.read(&mut ahead) {}
        let mut next = ahead.after_space();
        let goes_on = next.at_sign()
            || next.at_scaling()
            || next.comparison().is_some()
            || matches!(next.byte(), b'[' | b'^')
            || end.byte() == b'('
            || self
                .word_run(ahead)?
                .is_some_and(|run| matches!(run.stop, WordEnd::Operator | WordEnd::Comparison));
        if goes_on {
            return Ok(None);
        }
        self.cursor = end;
        let mut throw = self.expand(start, saved)?;
        // What follows a game roll may be more of its inputs.
        if sole_game(&throw).is_some() && !matches!(end.after_space().byte(), 0 | b'#' | b';') {
            self.cursor.at = start;
            return Ok(None);
        }
        (self.cursor, self.current.flags) = (ahead, flags);
        throw.label = self.words(&Expr::Number(0), start)?.or(throw.label).or_else(|| Some(name.into()));
        Ok(Some(throw))
    }

    /// Adds a whole macro's rolls to `throw`, `times` over. Advantage goes to its first roll.
    pub(super) fn splice(&mut self, mut saved: Throw, times: usize, throw: &mut Throw) -> Result<(), Error> {
        if let Some(first) = saved.rolls.first_mut() {
            self.give_edge(first)?;
        }
        if self.current.flags.order != Order::AsRolled {
            saved.rolls.iter_mut().for_each(|roll| roll.order = self.current.flags.order);
        }
        if throw.rolls.len() + saved.rolls.len() * times > limits::dice::REPEATS {
            return Err(ErrorKind::Limit(Limit::Repeats).into());
        }
        if let [roll] = saved.rolls.as_mut_slice() {
            roll.times *= times;
            throw.rolls.extend(saved.rolls);
        } else {
            let mut size = 0;
            saved.rolls.iter().for_each(|roll| roll.walk(&mut |_| size += 2));
            self.spend(times * size)?;
            (0..times).for_each(|_| throw.rolls.extend(saved.rolls.iter().cloned()));
        }
        throw.add_label(saved.label);
        Ok(())
    }

    /// Parses, in its own style, the macro whose name runs from `start` to the cursor.
    pub(super) fn expand(&mut self, start: usize, saved: &'a Macro) -> Result<Throw, Error> {
        let (cursor, name) = (self.cursor, self.cursor.since(start));
        let refuse = |kind| cursor.error(start, kind);
        if self.callers.iter().any(|caller| std::ptr::eq(*caller, saved)) {
            return Err(refuse(ErrorKind::MacroLoop(quote(name))));
        }
        let length = (self.length + measure(&saved.dice)?).saturating_sub(name.chars().count());
        let depth = self.depth + self.brackets + 1;
        if length > limits::dice::LENGTH {
            return Err(refuse(ErrorKind::Limit(Limit::Length)));
        }
        if depth > limits::dice::DEPTH {
            return Err(refuse(ErrorKind::Limit(Limit::Depth)));
        }
        self.spend(EXPANSION)?;
        let source = TypedText::new(&saved.dice);
        let callers = [self.callers.as_slice(), &[saved]].concat();
        let mut inner = Parser {
            depth,
            callers,
            length,
            work: self.work,
            ..Parser::new(&source, saved.style, self.names)
        };
        let throw = inner.throw();
        (self.length, self.work) = (inner.length, inner.work);
        let throw = throw.map_err(|error| match error.kind().clone() {
            kind @ (ErrorKind::InMacro { .. } | ErrorKind::MacroLoop(_) | ErrorKind::Limit(_)) => {
                refuse(kind)
            }
            cause => refuse(ErrorKind::InMacro { name: quote(name), cause: cause.into() }),
        })?;
        self.private |= throw.private;
        self.current.scaled |= inner.current.scaled;
        Ok(throw)
    }
}

/// The work of looking `name` up. Letters beyond ASCII have to be normalised.
fn look_up_work(name: &str) -> usize {
    if name.is_ascii() { 2 + name.len() / 8 } else { 2 + name.len() }
}
