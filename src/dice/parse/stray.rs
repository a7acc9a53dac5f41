//! Text that follows a complete roll: telling a label from a mistake, and naming the mistake.

use super::cursor::{Cursor, is_among};
use super::flags::Flags;
use super::lexicon::{self, Argument, Lexeme};
use super::words::after_symbol;
use super::{Parser, short_forms};
use crate::dice::error::quote;
use crate::dice::modifier::Score;
use crate::dice::{Error, ErrorKind, FormulaFault};

impl Parser<'_> {
    /// The error for the text after the cursor, where the notation stopped making sense.
    pub(super) fn stray(&self) -> Error {
        let (start, word) = word(self.cursor);
        let attached =
            start.at == self.cursor.at && word.starts_with(|first: char| first.is_ascii_alphabetic());
        let whole = self.cursor.since(0).trim_end_matches(|last: char| last.is_ascii_alphanumeric()).len();
        let joined = attached || (start.at == self.cursor.at && start.byte().is_ascii_digit());
        if let Some(error) = joined
            .then(|| {
                self.misplaced_game(whole)
                    .or_else(|| self.misplaced_game(start.at).filter(|_| short_forms::is_game(word)))
            })
            .flatten()
        {
            return error;
        }
        let kind = self.evident_fix(start, whole).or_else(|| mistake(self.cursor)).unwrap_or_else(|| {
            match self.names {
                _ if attached => bad_modifier(word),
                Some(_) => ErrorKind::Unexpected(quote(word)),
                None => FormulaFault::Stray(quote(word)).into(),
            }
        });
        start.ahead(word.len()).error(start.at, kind)
    }

    /// For `1d20+5 t6` and `2k6`, whose modifier is at `at`. What it is attached to began at `whole`.
    fn evident_fix(&self, at: Cursor, whole: usize) -> Option<ErrorKind> {
        let mut end = at;
        let modifier = lexicon::modifier(&mut end)?;
        let Argument::Bare(number) = modifier.argument else { return None };
        let mut count = self.cursor.back_to(whole);
        if modifier.is_named(&["k"]) && count.number().is_some() && count.at == at.at && !self.wrote_d {
            return Some(ErrorKind::KeepOrDie(quote(&format!("{}d{number}", count.since(whole)))));
        }
        let Lexeme::Count(Score::Success, comparison) = modifier.meaning else { return None };
        // With several dice the count is more likely what was meant.
        let roll = self.cursor.since(self.current.start);
        let is_single = self.current.most_dice == 1
            && self.brackets == 0
            && self.current.tested.is_none()
            && end.at_word_end();
        is_single.then(|| ErrorKind::CountOfTotal {
            typed: quote(end.since(at.at)),
            fix: quote(&format!("{roll}{}", comparison.to(number))),
        })
    }
}

/// What is wrong, if the word after `end` looks like notation and so mustn't become a label.
pub fn mistake(end: Cursor) -> Option<ErrorKind> {
    let (start, word) = word(end);
    let mut inside = start;
    inside.take_while(|letter| "({[,".contains(letter) || letter.is_whitespace());
    if inside.at_dice()
        || word.trim_matches(['(', ')']).bytes().all(|byte| byte.is_ascii_digit())
            && inside.byte().is_ascii_digit()
    {
        let next = self::word(if start.byte() == b',' { start.ahead(1) } else { start }).1;
        return Some(ErrorKind::Unjoined { before: quote(end.since(0)), next: quote(next) });
    }
    if lexicon::modifier_word(start).is_some_and(|(_, end)| !is_a_word(start, end)) {
        return Some(ErrorKind::MisplacedModifier(quote(word)));
    }
    if { start }.comparison().is_some() && after_symbol(start).at == start.at + 1 {
        return Some(ErrorKind::MisplacedTest);
    }
    if matches!(start.byte(), b')' | b'}' | b']') {
        return Some(ErrorKind::Unexpected(quote(word)));
    }
    let mut after = start;
    let letters = after.take_while(|letter| letter.is_ascii_alphabetic()).to_ascii_lowercase();
    let numbered = after.number().is_some() || after.comparison().is_some();
    let slip = matches!(letters.as_bytes(), [b'k', _] | [b'k', _, _])
        || lexicon::is_modifier_name(&single(&letters));
    (numbered && slip).then(|| bad_modifier(word))
}

/// Whether the modifier from `start` to `end` is as much a word of English, as in `odd job` or `I attack`.
fn is_a_word(start: Cursor, end: Cursor) -> bool {
    let typed = end.since(start.at);
    (matches!(typed, "I" | "B") || is_among(typed, &["sa", "even", "odd"])) && end.after_space().at_name()
}

/// Where the word after `end` starts, and the word.
fn word(end: Cursor<'_>) -> (Cursor<'_>, &str) {
    let start = end.after_space();
    let mut cursor = start.ahead(start.peek().map_or(0, char::len_utf8));
    cursor.take_while(|letter| !letter.is_whitespace() && letter != ';');
    (start, cursor.since(start.at))
}

/// `letters` without any that are doubled.
fn single(letters: &str) -> String {
    let mut letters: Vec<char> = letters.chars().collect();
    letters.dedup();
    letters.into_iter().collect()
}

fn bad_modifier(word: &str) -> ErrorKind {
    let mut cursor = Cursor::new(word);
    let letters = cursor.take_while(|letter| letter.is_ascii_alphabetic()).to_ascii_lowercase();
    let number = cursor.take_while(|letter| letter.is_ascii_digit());
    if Flags::default().set(word) {
        return ErrorKind::AttachedFlag(word.into());
    }
    if lexicon::is_modifier_name(&letters) && number.is_empty() {
        return ErrorKind::MissingNumber(letters);
    }
    // Only a doubled letter, or `hk` for `kh`, is surely a slip. A name that is merely near means something else.
    let turned = matches!(letters.as_str(), "hk" | "lk").then(|| letters.chars().rev().collect());
    let nearest = turned.or_else(|| {
        Some(single(&letters)).filter(|name| *name != letters && lexicon::is_modifier_name(name))
    });
    let nearest = nearest.map(|name: String| quote(&(name + number)));
    ErrorKind::UnknownModifier { typed: quote(word), nearest }
}
