//! Text to tree, by recursive descent. This file reads a whole throw: flags, repeats, rolls, tests and label.

mod agreement;
mod builder;
mod compare;
mod cursor;
mod doubt;
mod expression;
mod flags;
mod game_roll;
mod inputs;
mod label;
mod lexicon;
mod logic;
mod lookup;
mod pasted;
mod pool;
mod reckoning;
mod secrecy;
mod short_forms;
mod shorthand;
mod stray;
mod typed_text;
mod words;

use cursor::Cursor;
use doubt::{Doubt, DoubtKind};
use flags::Flags;
pub use flags::is_private;
use itertools::join;
pub use lookup::is_macro_name;
use pasted::Pasted;
use secrecy::HidingWords;
use typed_text::TypedText;

use super::condition::Comparison;
use super::style::Habit;
use super::tree::{Expr, Roll, Test};
use super::{Error, ErrorKind, Limit, Macro, Names, Style, Throw};
use crate::{limits, text};

struct Parser<'a> {
    source: &'a TypedText<'a>,
    cursor: Cursor<'a>,
    style: Style,
    /// How much the reading so far owes to the style.
    styled: Styled,
    /// `None` in a formula, whose names wait until it is rolled.
    names: Option<&'a dyn Names>,
    /// Brackets open in this text.
    brackets: usize,
    /// Brackets, powers and macros open around this text.
    depth: usize,
    /// The macros that led to this text.
    callers: Vec<&'a Macro>,
    /// Characters in the throw, with the macros met so far written out.
    length: usize,
    /// What is left of [`limits::dice::READING_WORK`].
    work: usize,
    current: Current,
    /// Whether any dice were written with `d`.
    wrote_d: bool,
    /// Whether any plain words have become a tag. If so, the words that end the throw are a tag too, and not its label.
    tagging: bool,
    /// The plain words that end the throw.
    unmarked: String,
    private: bool,
    hiding_words: HidingWords,
    doubts: Vec<Doubt>,
}

/// What is known of the roll being read.
#[derive(Default)]
struct Current {
    /// Where it starts, after its repeat.
    start: usize,
    flags: Flags,
    /// The comparison of its test, while the target is read.
    tested: Option<Comparison>,
    /// In `shoot-10`, where the macro stands for its target, the macro's own dice and label.
    macro_dice: Option<(Expr, String)>,
    /// The most dice in one of its sets.
    most_dice: i64,
    /// Whether it has more than whole numbers added or subtracted, so that styles may reckon it differently.
    scaled: bool,
}

/// How far a reading depends on the member's style.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Styled {
    /// Every style reads it alike.
    Not,
    /// Only by habits that aren't worth asking about.
    Slightly,
    Plainly,
}

/// Reads a throw. For a member with no style it is read in ours, and then in the others only if it has a spelling
/// that they disagree on.
pub fn throw(text: &str, style: Option<Style>, names: &dyn Names) -> Result<Throw, Error> {
    let (length, source) = (measure(text)?, TypedText::new(text));
    let mut parser = Parser::new(&source, style.unwrap_or_default(), Some(names));
    parser.length = length;
    let throw = parser.throw();
    if style.is_some() || parser.styled < Styled::Plainly {
        return throw;
    }
    agreement::poll(throw, |style| {
        parser = Parser { length, work: parser.work, ..Parser::new(&source, style, Some(names)) };
        parser.throw()
    })
}

pub fn formula(text: &str) -> Result<Expr, Error> {
    let source = measure(text).map(|_| TypedText::new(text))?;
    let mut parser = Parser::new(&source, Style::Fatekeeper, None);
    let expr = parser.condition_or_sum()?;
    if !parser.cursor.after_space().is_done() {
        return Err(parser.stray());
    }
    doubt::settle(&source, &parser.doubts)?;
    let mut roll = Roll { times: 1, expr, test: None, order: parser.current.flags.order };
    parser.give_edge(&mut roll)?;
    Ok(roll.expr)
}

/// The whole of `typed` as a test's inputs. Members type these only in game rolls, but tests of their own need them.
#[cfg(test)]
pub fn inputs(typed: &str, test: &super::NamedTest, names: &dyn Names) -> Result<super::Given, Error> {
    let (source, mut given) = (TypedText::new(typed), Vec::new());
    let mut parser = Parser::new(&source, Style::Fatekeeper, Some(names));
    parser.inputs(test, &mut given, None)?;
    if parser.cursor.after_space().is_done() { Ok(given) } else { Err(inputs::unknown(test, parser.cursor)) }
}

/// The characters in `text`, unless they are too many.
fn measure(text: &str) -> Result<usize, Error> {
    let length = if text.is_ascii() { text.len() } else { text.chars().count() };
    if length > limits::dice::LENGTH { Err(ErrorKind::Limit(Limit::Length).into()) } else { Ok(length) }
}

impl<'a> Parser<'a> {
    #[inline]
    fn new(source: &'a TypedText<'a>, style: Style, names: Option<&'a dyn Names>) -> Self {
        Self {
            source,
            cursor: Cursor::new(source.text()),
            style,
            styled: Styled::Not,
            names,
            brackets: 0,
            depth: 0,
            callers: Vec::new(),
            length: 0,
            work: limits::dice::READING_WORK,
            current: Current::default(),
            wrote_d: false,
            tagging: false,
            unmarked: String::new(),
            private: false,
            hiding_words: HidingWords::default(),
            doubts: Vec::new(),
        }
    }

    /// Whether the style has `habit`. Ask only where the answer matters, since asking makes the throw depend on it.
    fn has(&mut self, habit: Habit) -> bool {
        self.styled =
            self.styled.max(if habit.is_worth_asking() { Styled::Plainly } else { Styled::Slightly });
        self.style.habits().contains(&habit)
    }

    fn spend(&mut self, work: usize) -> Result<(), Error> {
        self.work = self.work.checked_sub(work).ok_or_else(Error::overworked)?;
        Ok(())
    }

    fn throw(&mut self) -> Result<Throw, Error> {
        self.spend(self.cursor.text.len())?;
        let mut throw = Throw::default();
        // Dice Maiden's and Foundry's labels, which stand beside any other.
        let mut headings = Vec::new();
        loop {
            if !self.cursor.byte().is_ascii_digit() {
                self.preamble(&mut headings)?;
            }
            self.roll(&mut throw)?;
            let mut ahead = self.cursor.after_space();
            if !ahead.eat(";") {
                break;
            }
            self.cursor = ahead;
            if ahead.after_space().is_done() || matches!(ahead.after_space().byte(), b'#' | b'!') {
                break;
            }
            self.current = Current::default();
        }
        if let Some(label) = self.label()? {
            throw.label = Some(label);
        }
        if !headings.is_empty() {
            throw.label = Some(join(headings.iter().chain(&throw.label), "; "));
        }
        (throw.private, throw.depends_on_style) = (self.private, self.styled > Styled::Not);
        check_size(&throw)?;
        self.hiding_words.settle(self.source)?;
        doubt::settle(self.source, &self.doubts)?;
        Ok(throw)
    }

    /// Reads what can come before a roll: what was pasted with the first, flags, and a label.
    #[inline(never)]
    fn preamble(&mut self, headings: &mut Vec<String>) -> Result<(), Error> {
        if self.cursor.at == 0 {
            headings.extend(self.unpaste()?);
        }
        self.private |= self.current.flags.read_leading(&mut self.cursor);
        if let Some(heading) = self.leading_label()? {
            headings.push(heading);
            self.private |= self.current.flags.read_leading(&mut self.cursor);
        }
        Ok(())
    }

    /// Moves past what was pasted with the roll, and returns any label that it gives.
    fn unpaste(&mut self) -> Result<Option<String>, Error> {
        let pasted = Pasted::of(self.cursor.text);
        for (command, audience) in pasted.hiding {
            self.hiding_words.add(self.source.typed(command.clone()), audience);
            self.hiding_words.removals.push((command, String::new()));
        }
        self.hiding_words.settle(self.source)?;
        self.cursor = pasted.roll;
        Ok(pasted
            .label
            .map(|label| text::one_line(self.source.typed(label)))
            .filter(|label| !label.is_empty()))
    }

    /// Reads up to the next semicolon or the label, and adds what it finds to `throw`.
    fn roll(&mut self, throw: &mut Throw) -> Result<(), Error> {
        let times = self.repeat()?;
        self.current.start = self.cursor.at;
        if let Some(saved) = self.whole_macro()? {
            return self.splice(saved, times, throw);
        }

        let flags = self.current.flags;
        let mut expr = match self.sum() {
            Ok(expr) if !self.stopped_short(&expr) => expr,
            read => match self.game_or_sum(read, flags, times, throw)? {
                Some(expr) => expr,
                None => return Ok(()),
            },
        };
        if self.current.scaled {
            expr = self.reckoned(expr)?;
        }
        let test = if let Some(comparison) = self.current.tested
            && let Some((dice, label)) = self.current.macro_dice.take()
        {
            throw.add_label(Some(label));
            Some(Box::new(Test { comparison, target: std::mem::replace(&mut expr, dice) }))
        } else {
            self.test(&mut expr, self.current.start)?
        };
        let mut roll = Roll { times, expr, test, order: self.current.flags.order };
        self.give_edge(&mut roll)?;
        throw.rolls.push(roll);
        Ok(())
    }

    /// `6#`, `6x` or `6 ` before a roll.
    fn repeat(&mut self) -> Result<usize, Error> {
        let (start, mut ahead) = (self.cursor.at, self.cursor);
        let Some(times) = ahead.number() else { return Ok(1) };
        let number = ahead;
        let spaced = ahead.skip_space();
        let opens = |next: Cursor| next.at_dice() || matches!(next.byte(), b'(' | b'{');
        let names = |next: Cursor| next.peek().is_some_and(char::is_alphabetic);
        let beyond = ahead.ahead(1);
        if ahead.byte() == b'#' {
            ahead = beyond;
        } else if ahead.byte() == b'x' && (opens(beyond) || !names(beyond)) {
            if !opens(beyond.after_space()) && !names(beyond.after_space()) {
                return Ok(1);
            }
            ahead = beyond;
        } else if !spaced {
            return Ok(1);
        } else if !(opens(ahead) || names(ahead)) {
            if !(ahead.at_signed_die() && self.has(Habit::SignedAdvantage)) {
                return Ok(1);
            }
        } else if times > 1 && ahead.byte() == b'd' && ahead.at_dice() && !self.has(Habit::SpacedRepeats) {
            let answers = ["", "#"].map(|joint| vec![(number.at..ahead.at, joint.into())]);
            self.doubts.push(Doubt { question: DoubtKind::SumOrRepeat, place: start..ahead.at + 1, answers });
            self.cursor = ahead;
            return Ok(1);
        }
        self.cursor = ahead.after_space();
        repeat_count(times).map_err(|kind| number.error(start, kind))
    }
}

/// `times` as the number of a repeat.
fn repeat_count(times: i64) -> Result<usize, ErrorKind> {
    let times = usize::try_from(times).ok().filter(|times| (1..=limits::dice::REPEATS).contains(times));
    times.ok_or(ErrorKind::Limit(Limit::Repeats))
}

/// Refuses too many rolls, or too many dice, before any is drawn.
fn check_size(throw: &Throw) -> Result<(), ErrorKind> {
    let (mut rolls, mut dice) = (0, 0);
    for roll in &throw.rolls {
        rolls += roll.times;
        roll.each_pool(|pool| dice += roll.times * pool.size().filter(|_| !pool.is_group()).unwrap_or(0));
    }
    if rolls > limits::dice::REPEATS {
        return Err(ErrorKind::Limit(Limit::Repeats));
    }
    if dice > limits::dice::DRAWN { Err(ErrorKind::Limit(Limit::Drawn)) } else { Ok(()) }
}
