//! Plain words among a roll's parts. They become a tag or the label, but must never swallow any notation.

use std::ops::Range;

use super::cursor::{Cursor, is_among};
use super::doubt::{Doubt, DoubtKind};
use super::flags::Flags;
use super::secrecy::HidingWords;
use super::typed_text::{Rewrite, tag_text};
use super::words::{WordEnd, after_symbol};
use super::{Parser, short_forms, stray};
use crate::dice::condition::Comparison;
use crate::dice::error::quote;
use crate::dice::tree::Expr;
use crate::dice::{Error, ErrorKind};
use crate::text;

/// Words that can come before `advantage`, as in `with advantage`, and are then no part of the label.
const LEADS: [&str; 4] = ["with", "at", "w/", "w"];
/// Words that make it uncertain whether advantage is asked for.
const NEGATIONS: [&str; 10] =
    ["no", "not", "non", "without", "w/o", "lost", "lose", "cancel", "cancels", "ignore"];

/// Plain words, with any advantage that was asked for among them.
pub struct WordRun<'a> {
    start: usize,
    end: Cursor<'a>,
    /// As they were typed.
    words: String,
    /// The flags among them, as notation with a space before each.
    flags: String,
    pub stop: WordEnd,
}

impl WordRun<'_> {
    fn place(&self) -> Range<usize> {
        self.start..self.end.at
    }

    fn tag(&self) -> String {
        tag_text(&self.words).trim_end_matches([',', ':', ' ']).into()
    }

    /// The edit that marks the words as a tag.
    fn as_tag(&self) -> Rewrite {
        (self.place(), format!("[{}]{}", self.tag(), self.flags))
    }

    /// The edit that marks the words, and all that follows them, as a label.
    fn as_label(&self) -> Rewrite {
        (self.start..self.start, "# ".into())
    }
}

impl<'a> Parser<'a> {
    /// The words that follow `end` after a space, if it isn't notation that does.
    pub(super) fn word_run(&mut self, mut end: Cursor<'a>) -> Result<Option<WordRun<'a>>, Error> {
        let at = end.after_space();
        let is_sign = b"+-;,)}[]#!\\<>=^".contains(&at.byte()) || at.at_scaling();
        let is_mention = at.byte() == b'<' && after_symbol(at).at > at.at + 1;
        if at.at == end.at || at.is_done() || (is_sign && !is_mention) || self.names.is_none() {
            return Ok(None);
        }
        let mut run =
            WordRun { start: at.at, end, words: String::new(), flags: String::new(), stop: WordEnd::End };
        loop {
            let from = end.at;
            run.stop = self.skip_words(&mut end)?;
            run.words = text::one_line(&(run.words + " " + self.source.typed(from..end.at)));
            self.spend(run.words.len())?;
            run.end = end;
            if run.stop != WordEnd::Edge || self.brackets > 0 || !read_edge(&mut run) {
                return Ok(Some(run));
            }
            end = run.end;
        }
    }

    /// Reads the words after `value`, which began at `start`. They are returned if they are its tag.
    pub(super) fn words(&mut self, value: &Expr, start: usize) -> Result<Option<String>, Error> {
        let Some(run) = self.word_run(self.cursor)? else { return Ok(None) };
        let (first, next) = (self.cursor.after_space(), run.end.after_space());
        if (run.stop == WordEnd::Game && run.end.at == self.cursor.at) || follows_as_game(value, first) {
            return Err(refusal(first, ErrorKind::GameRoll));
        }
        if stray::mistake(self.cursor).is_some() || (self.brackets > 0 && run.stop == WordEnd::End) {
            return Ok(None);
        }
        match run.stop {
            WordEnd::Game => return Err(refusal(next, ErrorKind::GameRoll)),
            WordEnd::Stray | WordEnd::Edge => return self.ask_or_refuse(&run).map(|()| None),
            WordEnd::Operator
                if run.words.ends_with('(') || self.current.tested.is_some_and(|test| !test.wants_low()) =>
            {
                return self.ask_or_refuse(&run).map(|()| None);
            }
            WordEnd::Operator | WordEnd::Comparison if !self.plainly_goes_on(value, start, &run) => {
                let answers = [vec![run.as_tag()], vec![run.as_label()]];
                self.doubts.push(Doubt {
                    question: DoubtKind::RollOrLabel,
                    place: next.at..next.at + 1,
                    answers,
                });
            }
            _ => {}
        }
        for flag in run.flags.split_whitespace() {
            self.current.flags.set(flag);
        }
        self.cursor = run.end;
        let is_label = run.stop == WordEnd::End && !self.tagging;
        if let Some(others) = self.hiding_words.sift(&run.words) {
            self.hiding_words.removals.push((run.place(), format!("{others}{}", run.flags)));
            let labelled = (run.place(), format!("{} # {}", run.flags, run.words).trim().into());
            self.hiding_words.markings.push(if is_label { labelled } else { run.as_tag() });
        }
        if run.words.is_empty() || is_label {
            self.unmarked = run.words;
            return Ok(None);
        }
        self.tagging = true;
        Ok(Some(run.tag()))
    }

    /// Whether what follows the words can only be more of the roll. `longsword +1`, `goblin-2` and `attack 1/2` may
    /// well be labels, and so may a dash between spaces.
    fn plainly_goes_on(&self, value: &Expr, start: usize, run: &WordRun) -> bool {
        let mut next = run.end.after_space();
        let spaced = next.at > run.end.at;
        if self.brackets > 0 {
            return true;
        }
        if let Some(comparison) = next.comparison() {
            let could_count = matches!(value.untagged(), Expr::Pool(pool) if pool.keeps_several())
                || self.cursor.since(0).ends_with('}');
            return matches!(comparison, Comparison::AtMost | Comparison::AtLeast) && !could_count;
        }
        let after_bonus = matches!(value, Expr::Number(_))
            && self.cursor.back_to(start).since(0).trim_end().ends_with(['+', '-']);
        let after = next.ahead(1);
        let is_signed_number = after.byte().is_ascii_digit() && !after.at_dice();
        let is_sign =
            next.byte() == b'+' || (next.byte() == b'-' && spaced && (is_signed_number || after.at_dice()));
        let after_number = run.words.ends_with(char::is_numeric);
        !after_number && (self.tagging || (is_sign && !(after_bonus && is_signed_number)))
    }

    /// Words are followed by notation that can't be read as it stands. Asks, if there is an evident way to read it.
    fn ask_or_refuse(&mut self, run: &WordRun<'a>) -> Result<(), Error> {
        let next = run.end.after_space();
        let rest = Cursor { at: next.text.len(), ..next };
        // A reading that marked all this as a label would make public what may be meant as hidden.
        let is_open = self.brackets == 0 && HidingWords::default().sift(rest.since(run.start)).is_none();
        let Some(edits) = as_roll(run).filter(|_| is_open) else {
            return Err(refusal(next, ErrorKind::NotALabel));
        };
        let answers = [edits, vec![run.as_label()]];
        self.doubts.push(Doubt { question: DoubtKind::RollOrLabel, place: next.at..next.at + 1, answers });
        self.cursor = rest;
        Ok(())
    }

    /// `(Attack)` before a roll, as Dice Maiden labels one.
    pub(super) fn leading_label(&mut self) -> Result<Option<String>, Error> {
        let open = self.cursor;
        let inside = open.ahead(1).after_space();
        let Some(length) =
            (open.byte() == b'(' && inside.at_name()).then(|| inside.rest().find(')')).flatten()
        else {
            return Ok(None);
        };
        let close = inside.at + length;
        let roll = open.back_to(close + 1).after_space();
        let mut words = Cursor { text: open.text.get(..close).unwrap_or_default(), ..inside };
        let starts_word = roll.peek().is_some_and(char::is_alphanumeric) && !roll.at_scaling();
        if !(starts_word || roll.at_signed_die()) {
            return Ok(None);
        }
        // `(STR)d6` and `(STR) dex save` start with a value.
        let is_value = !roll.byte().is_ascii_digit() && (roll.at == close + 1 || self.is_name_at(inside)?);
        if is_value || self.skip_words(&mut words)? != WordEnd::End {
            return Ok(None);
        }
        let label = text::one_line(self.source.typed(inside.at..close));
        if self.hiding_words.sift(&label).is_some() {
            let end = open.text.len();
            self.hiding_words.removals.push((open.at..roll.at, String::new()));
            self.hiding_words
                .markings
                .extend([(open.at..roll.at, String::new()), (end..end, format!(" # {label}"))]);
        }
        self.cursor = roll;
        Ok(Some(label))
    }

    /// Whatever follows the last roll.
    pub(super) fn label(&mut self) -> Result<Option<String>, Error> {
        let mut ahead = self.cursor;
        let spaced = ahead.skip_space();
        if ahead.is_done() && self.unmarked.is_empty() {
            return Ok(None);
        }
        let mark = ahead.at;
        if !(ahead.is_done() || ahead.eat("#") || ahead.eat("\\") || (spaced && ahead.eat("!"))) {
            return Err(self.stray());
        }
        // After plain words a mark is one more of them, as in `attack #2`.
        let marked =
            self.source.typed(if self.unmarked.is_empty() { ahead.at } else { mark }..ahead.text.len());
        Ok(Some(text::one_line(&format!("{} {marked}", self.unmarked))).filter(|label| !label.is_empty()))
    }
}

/// The run has stopped at a word for advantage. Makes that one of its flags, unless it may be meant as a plain word.
fn read_edge(run: &mut WordRun) -> bool {
    let mut end = run.end.after_space();
    let word = end.word();
    let bracketed = run.words.ends_with('(') && end.eat(")");
    let before = run.words.trim_end_matches(['(', ' ']);
    let (others, last) = before.rsplit_once(' ').unwrap_or(("", before));
    let is_led = is_among(last.trim_start_matches('('), &LEADS);
    if is_led && last.starts_with('(') {
        end.eat(")");
    }
    end.take_while(|letter| matches!(letter, '.' | ',' | ':'));
    let is_short = is_among(word, &["adv", "dis"]) && !end.after_space().at_name();
    let is_denied = before.split(' ').any(|word| is_among(word, &NEGATIONS));
    if is_denied || !(bracketed || is_led || is_short) || !end.at_word_end() {
        return false;
    }
    run.words = if is_led { others } else { before }.trim_end_matches([',', ' ']).into();
    run.flags.push_str(edge_flag(word));
    run.end = end;
    true
}

fn edge_flag(word: &str) -> &'static str {
    if Flags::edge(word) == Some(true) { " adv" } else { " dis" }
}

/// The edits that would turn what the run stopped at into a part of the roll.
fn as_roll(run: &WordRun) -> Option<Vec<Rewrite>> {
    let next = run.end.after_space();
    let mut end = next;
    if run.stop == WordEnd::Edge {
        let flag = format!("{} ", edge_flag(end.word()).trim_start());
        return Some(vec![(run.start..run.start, flag), (run.end.at.max(run.start)..end.at, String::new())]);
    }
    let last = run.end.at.checked_sub(1)?..run.end.at;
    // `1d20 for attack, 1d6 damage`
    if run.end.since(0).ends_with(',') && next.at_dice() {
        return Some(vec![(last, ";".into())]);
    }
    // `1d20 (+5)`
    end.sign().filter(|_| run.end.since(0).ends_with('('))?;
    end.take_while(|letter| letter != ')');
    end.eat(")").then(|| vec![(last, " ".into()), (end.at - 1..end.at, String::new())])
}

/// Whether the word at `first` turns the dice before it into a game roll, as `alien` does in `5d6 alien`.
fn follows_as_game(value: &Expr, mut first: Cursor) -> bool {
    let Expr::Pool(pool) = value else { return false };
    let word = first.word();
    pool.faces().is_some_and(|faces| short_forms::is_game_after(word, faces.sides))
        && !first.after_space().at_name()
}

/// The refusal of what stands at `at`, up to the next space.
fn refusal(at: Cursor, kind: fn(String) -> ErrorKind) -> Error {
    let mut end = at;
    let typed = end.take_while(|letter| !letter.is_whitespace());
    end.error(at.at, kind(quote(typed)))
}
