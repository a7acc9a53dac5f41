//! A game roll in a throw. One is looked for only where a roll isn't dice, so plain rolls never pay for it.

use super::cursor::{Cursor, is_in_name};
use super::flags::Flags;
use super::inputs::{letters, unknown};
use super::{Parser, repeat_count};
use crate::dice::error::{nearest, quote};
use crate::dice::games::{EXTRA, Form, GameCall, GameRoll, Piece, game_rolls};
use crate::dice::tree::{Expr, Roll};
use crate::dice::{Error, ErrorKind, Given, InputFault, NamedTest, Names, NoNames, Throw};

/// The work of trying every form.
const MATCHING: usize = 40;

/// How a game roll starts.
struct Opening {
    roll: &'static GameRoll,
    given: Given,
    is_short: bool,
    times: usize,
    /// The label of the macro that it came from.
    label: Option<String>,
}

/// Where `form` ends if it starts at `cursor`. Each of its numbers is passed to `found`.
fn fit<'a>(form: &Form, mut cursor: Cursor<'a>, mut found: impl FnMut(&str, i64)) -> Option<Cursor<'a>> {
    for piece in &form.pieces {
        match piece {
            Piece::Text(text) => cursor.eat(text).then_some(())?,
            Piece::Gap if matches!(cursor.byte(), b'-' | b'_') && cursor.ahead(1).at_name() => cursor.at += 1,
            Piece::Gap => _ = cursor.skip_space(),
            Piece::Number(input) => found(input, cursor.number()?),
        }
    }
    let last = cursor.since(0).chars().next_back()?;
    let runs_on = |next: char| {
        (last.is_alphabetic() && is_in_name(next) && !next.is_ascii_digit())
            || (next.is_ascii_digit() && !last.is_alphabetic())
    };
    (!cursor.peek().is_some_and(runs_on)).then_some(cursor)
}

/// The game roll whose form takes the most of the text at `cursor`. Of equals, the first stands.
fn longest(cursor: Cursor<'_>) -> Option<(Opening, Cursor<'_>)> {
    let forms = game_rolls().iter().flat_map(|roll| roll.forms.iter().map(move |form| (roll, form)));
    let fitting = forms.filter_map(|(roll, form)| Some((roll, form, fit(form, cursor, |_, _| {})?)));
    let (roll, form, end) = fitting.reduce(|best, next| if next.2.at > best.2.at { next } else { best })?;
    let mut given = Given::new();
    fit(form, cursor, |input, number| given.push((input.into(), number)));
    given.extend(form.flags.iter().map(|flag| (flag.clone(), 1)));
    Some((Opening { roll, given, is_short: form.is_short, times: roll.times.unwrap_or(1), label: None }, end))
}

/// The one game roll that `throw` is, if it is.
pub fn sole_game(throw: &Throw) -> Option<(&GameCall, usize)> {
    match throw.rolls.as_slice() {
        [Roll { expr: Expr::Game(call), times, .. }] => Some((call, *times)),
        _ => None,
    }
}

impl<'a> Parser<'a> {
    /// Adds the roll in hand to `throw` if it is a game roll. Otherwise returns `read`, which is what it gave as a sum.
    ///
    /// `flags` are as they were before it was read as a sum, since that takes the `s` of `d6s4` for a flag.
    #[cold]
    pub(super) fn game_or_sum(
        &mut self,
        read: Result<Expr, Error>,
        flags: Flags,
        times: usize,
        throw: &mut Throw,
    ) -> Result<Option<Expr>, Error> {
        let as_dice = std::mem::replace(&mut self.current.flags, flags);
        if self.as_game_roll(times, read.as_ref().err(), throw)? {
            return Ok(None);
        }
        self.current.flags = as_dice;
        read.map(Some).map_err(|error| match (error.kind(), self.names) {
            (ErrorKind::UnknownName { name, .. }, Some(names)) if name.is_empty() => {
                self.unknown_first_word(names)
            }
            _ => error,
        })
    }

    /// The refusal of the name that starts the roll and ends at the cursor.
    fn unknown_first_word(&self, names: &dyn Names) -> Error {
        let (start, name) = (self.current.start, self.cursor.since(self.current.start));
        self.misplaced_game(start).unwrap_or_else(|| {
            let nearest = nearest(name, names).or_else(|| nearest_game(name)).map(quote);
            self.cursor.error(start, ErrorKind::UnknownName { name: quote(name), nearest })
        })
    }

    /// Whether the sum that was just read may be only the start of a game roll, as in `4cod` and `3 4cod`.
    #[inline]
    pub(super) fn stopped_short(&self, sum: &Expr) -> bool {
        self.cursor.byte().is_ascii_alphanumeric()
            || (matches!(sum, Expr::Number(_)) && self.cursor.after_space().byte().is_ascii_digit())
    }

    /// Reads the roll in hand as a game roll, if it is one. `refusal` is what it gave as dice.
    fn as_game_roll(
        &mut self,
        times: usize,
        refusal: Option<&Error>,
        throw: &mut Throw,
    ) -> Result<bool, Error> {
        let Some(names) = self.names.filter(|names| names.is_complete()) else { return Ok(false) };
        let start = self.cursor.back_to(self.current.start);
        let is_macro = refusal.is_some_and(|error| matches!(error.kind(), ErrorKind::GameInSum(_)));
        let found =
            if is_macro { self.saved_game(start, names)? } else { self.opening_of_game(start, times)? };
        let Some((mut opening, end)) = found else { return Ok(false) };
        (self.cursor, self.brackets) = (end, 0);
        let roll = opening.roll;
        let inputs =
            self.game_inputs(&mut opening, names).map_err(|error| error.in_game_roll(&roll.example))?;
        let label = self.words(&Expr::Number(0), start.at)?;
        throw.add_label(label.or(opening.label));
        let expr = Expr::Game(GameCall { roll, inputs }.into());
        let mut roll =
            Roll { times: times * opening.times, expr, test: None, order: self.current.flags.order };
        self.give_edge(&mut roll)?;
        throw.rolls.push(roll);
        Ok(true)
    }

    /// A name or a short form at `start`, or after a repeat that wasn't seen to be one.
    fn opening_of_game(
        &mut self,
        start: Cursor<'a>,
        times: usize,
    ) -> Result<Option<(Opening, Cursor<'a>)>, Error> {
        let mut repeated = start;
        let again = repeated.number().filter(|_| times == 1 && repeated.skip_space());
        for (at, again) in [(start, 1)].into_iter().chain(again.map(|again| (repeated, again))) {
            self.spend(MATCHING)?;
            let word = at.ahead(usize::from(matches!(at.byte(), b'+' | b'-')));
            if word.at_name() && self.is_name_at(word)? {
                break;
            }
            if let Some((mut opening, end)) = longest(at) {
                opening.times *= repeat_count(again)?;
                return Ok(Some((opening, end)));
            }
        }
        Ok(None)
    }

    /// A macro at `start` that is a game roll, to which more inputs can be given.
    fn saved_game(
        &mut self,
        start: Cursor<'a>,
        names: &'a dyn Names,
    ) -> Result<Option<(Opening, Cursor<'a>)>, Error> {
        let mut end = start;
        let name = if start.at_name() { self.longest_name(&mut end, names)? } else { "" };
        let Some(saved) = names.saved(name) else { return Ok(None) };
        self.cursor = end;
        let throw = self.expand(start.at, saved)?;
        Ok(sole_game(&throw).map(|(call, times)| {
            let given = call.stated().map(|(name, _, value)| (name.into(), value)).collect();
            let label = throw.label.clone().or_else(|| Some(name.into()));
            (Opening { roll: call.roll, given, is_short: false, times, label }, end)
        }))
    }

    fn game_inputs(&mut self, opening: &mut Opening, names: &dyn Names) -> Result<Given, Error> {
        let (test, start) = (&opening.roll.test, self.current.start);
        let extra = test.inputs.get_key_value(EXTRA).filter(|_| opening.is_short);
        self.inputs(test, &mut opening.given, extra.map(|(name, _)| name.as_str()))?;
        self.current.start = start;
        let next = self.cursor.after_space();
        // A word where the first number is due is more likely a slip for a sheet value than a label.
        let due = test.inputs.iter().find(|(name, input)| {
            let is_first = opening.given.is_empty() && input.is_number();
            is_first || (input.default.is_none() && !opening.given.iter().any(|(given, _)| given == *name))
        });
        if let Some((input, _)) = due.filter(|_| next.at_name()) {
            let mut end = next;
            let typed = end.name();
            let nearest =
                test.words().find(|known| is_slip(typed, known)).or_else(|| nearest(typed, names)).map(quote);
            let fault = InputFault::NoSuchValue { typed: quote(typed), input: input.clone(), nearest };
            return Err(end.error(next.at, fault.into()));
        }
        self.check_label(test)?;
        test.complete(&opening.given, &NoNames)
    }

    /// Refuses words after the inputs that may have been meant as more of them.
    fn check_label(&mut self, test: &NamedTest) -> Result<(), Error> {
        let mut cursor = self.cursor;
        loop {
            let (before, is_apart) = (cursor, cursor.skip_space());
            if matches!(cursor.byte(), 0 | b'#' | b';' | b'\\') || (cursor.byte() == b'!' && is_apart) {
                return Ok(());
            }
            self.spend(test.inputs.len())?;
            let word = letters(&mut { cursor });
            let is_input = word.len() > 2 && test.input_called(word).is_some();
            if is_input {
                return Err(cursor
                    .ahead(word.len())
                    .error(cursor.at, InputFault::AfterLabel(quote(word)).into()));
            }
            let whole = cursor.take_while(|letter| !letter.is_whitespace() && letter != ';');
            let is_notation =
                whole.contains(|letter: char| letter.is_ascii_digit() || "+*<>=".contains(letter));
            let is_near = word.len() > 2 && test.words().any(|known| is_slip(word, known));
            if !is_apart || is_notation || is_near || Flags::edge(word).is_some() {
                return Err(unknown(test, before));
            }
        }
    }
}

/// Whether `typed` is `known` with a letter or two wrong, or cut short.
fn is_slip(typed: &str, known: &str) -> bool {
    let allowed = known.len() / 4;
    if allowed == 0 || typed.len() > known.len() + allowed {
        return false;
    }
    let typed = typed.to_lowercase();
    known.starts_with(&typed)
        || (known.len() <= typed.len() + allowed && strsim::damerau_levenshtein(&typed, known) <= allowed)
}

/// The game roll's name that `typed` is a slip for.
fn nearest_game(typed: &str) -> Option<&'static str> {
    let names = game_rolls().iter().flat_map(|roll| [&roll.name].into_iter().chain(&roll.also));
    names.map(String::as_str).find(|name| typed.len() > 3 && is_slip(typed, name))
}
