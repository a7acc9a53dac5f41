//! Finding the subjects that a word or a question is about, and none that it merely resembles.
//!
//! A subject is found if the question holds one of its names, or if each word of the question is somewhere on its
//! page. Words are compared by their stems. One that is on no page at all may be a slip for a word in a name.

use rust_stemmers::{Algorithm, Stemmer};

use super::subjects::Subject;
use crate::{limits, text};

/// The words that questions are made of, which say nothing of their subject.
const FILLER: &str = "a about am an and any are as at be can could do does for from get has have how i if in is it its \
    many me mean means much my of on or our please s see should show so some someone something stand tell that the their there this \
    to up use we what when where which who why will with work works would you your";

// What a word of the question is worth, by where it was found.
const SAME: u32 = 100;
const SAME_STEM: u32 = 90;
const SLIP: u32 = 70;
const KIND: u32 = 60;
const START: u32 = 50;
const MENTION: u32 = 25;
/// For holding a whole name, and for being nothing else.
const WHOLE_NAME: u32 = 100;
const EXACT: u32 = 10_000;
/// Someone who asks how to do a thing wants a guide, even if an ability has the same name.
const ASKED_HOW: u32 = 30;

pub struct Hit<'s, 'a> {
    pub subject: &'s Subject<'a>,
    /// The question holds one of its names.
    pub is_named: bool,
    score: u32,
}

impl Hit<'_, '_> {
    pub fn is_far_ahead_of(&self, other: &Self) -> bool {
        self.score >= 3 * other.score
    }
}

/// Best first.
pub fn search<'s, 'a>(typed: &str, subjects: &'s [Subject<'a>]) -> Vec<Hit<'s, 'a>> {
    let question = Question::read(typed);
    let mut readings: Vec<_> = subjects.iter().map(|subject| Reading::of(subject, &question)).collect();
    let is_known = |nth: usize| readings.iter().any(|reading| reading.knows(&question.words[nth], nth));
    let unknown: Vec<_> = (0..question.words.len()).map(|nth| !is_known(nth)).collect();
    let mut hits: Vec<_> =
        readings.drain(..).filter_map(|reading| reading.hit(&question, &unknown)).collect();
    hits.sort_by_key(|hit| std::cmp::Reverse(hit.score));
    hits
}

struct Question<'a> {
    typed: &'a str,
    /// Its letters without spaces, so that `las gun` finds `Lasgun`.
    joined: String,
    asks_how: bool,
    words: Vec<Word>,
}

impl<'a> Question<'a> {
    fn read(typed: &'a str) -> Self {
        let all = text::words(typed);
        let (joined, asks_how) =
            (all.concat(), all.iter().any(|word| ["how", "where", "can"].contains(&word.as_str())));
        let words = telling(all).into_iter().take(limits::SEARCH_WORDS).map(Word::new).collect();
        Self { typed, joined, asks_how, words }
    }
}

/// The words that aren't filler or, if none is left, the last. `I` is a characteristic.
fn telling(mut words: Vec<String>) -> Vec<String> {
    let is_filler =
        |word: &String| word.len() <= "something".len() && FILLER.split(' ').any(|filler| filler == word);
    if words.iter().all(is_filler) {
        return words.pop().into_iter().collect();
    }
    words.retain(|word| !is_filler(word));
    words
}

fn stem(word: &str) -> String {
    Stemmer::create(Algorithm::English).stem(word).into()
}

struct Word {
    text: String,
    stem: String,
}

impl Word {
    fn new(text: String) -> Self {
        Self { stem: stem(&text), text }
    }

    /// `other` may be in any case.
    fn shares_stem(&self, other: &str) -> bool {
        // Stemming is slow, and leaves the first letters alone.
        let start = |word: &str| {
            word.as_bytes().first_chunk().map(|letters: &[u8; 2]| letters.map(|one| one.to_ascii_lowercase()))
        };
        start(other).is_some()
            && start(other) == start(&self.text)
            && stem(&other.to_lowercase()) == self.stem
    }

    /// How well it fits one word of a name.
    fn worth(&self, other: &str, may_be_slip: bool) -> u32 {
        let letters = self.text.chars().count();
        let is_slip = || {
            letters >= 5
                && self.text.chars().next() == other.chars().next()
                && strsim::damerau_levenshtein(&self.text, other) <= if letters >= 9 { 2 } else { 1 }
        };
        match () {
            () if self.text == other => SAME,
            () if self.shares_stem(other) => SAME_STEM,
            () if may_be_slip && is_slip() => SLIP,
            () if letters >= 3 && other.starts_with(&self.text) => START,
            () => 0,
        }
    }
}

/// One subject, read once for a question.
struct Reading<'s, 'a> {
    subject: &'s Subject<'a>,
    /// The telling words of each of its names.
    names: Vec<Vec<String>>,
    /// What each word of the question is worth for being in its kind or its text.
    elsewhere: Vec<u32>,
    exactness: u32,
}

impl<'s, 'a> Reading<'s, 'a> {
    fn of(subject: &'s Subject<'a>, question: &Question) -> Self {
        let names: Vec<_> =
            std::iter::once(subject.name()).chain(subject.other_names()).map(text::words).collect();
        let exactness = match names.iter().position(|name| name.concat() == question.joined) {
            Some(0) if matches!(subject, Subject::Commands(_)) => 3 * EXACT,
            Some(0) => 2 * EXACT,
            // The game's own abbreviation comes before a guide that happens to answer to it.
            Some(_) => EXACT + u32::from(matches!(subject, Subject::Topic(..))),
            None if question.typed.ends_with(')') && text::same(&subject.label(), question.typed) => {
                3 * EXACT
            }
            None if subject.typed_names().any(|name| text::words(name).concat() == question.joined) => {
                EXACT - 1
            }
            None => 0,
        };
        let texts = subject.texts();
        let holds = |text: &str, word: &Word| {
            text.split(|letter: char| !letter.is_alphanumeric()).any(|other| word.shares_stem(other))
        };
        let worth = |word| match () {
            () if subject.kinds().any(|kind| holds(kind, word)) => KIND,
            () if texts.iter().any(|text| holds(text, word)) => MENTION,
            () => 0,
        };
        let elsewhere = question.words.iter().map(worth).collect();
        Self { subject, names: names.into_iter().map(telling).collect(), elsewhere, exactness }
    }

    fn knows(&self, word: &Word, nth: usize) -> bool {
        self.elsewhere[nth] > 0
            || self.names.iter().flatten().any(|other| word.worth(other, false) >= SAME_STEM)
    }

    /// `unknown` says which words of the question are on no page.
    fn hit(self, question: &Question, unknown: &[bool]) -> Option<Hit<'s, 'a>> {
        let words = || question.words.iter().zip(unknown);
        // "How do I heal a broken arm" is about healing, whatever else it mentions.
        let is_wanted_guide = question.asks_how && matches!(self.subject, Subject::Guide(_));
        let words_for_each = if is_wanted_guide { 4 } else { 2 };
        let by_name = |name: &Vec<String>| {
            let in_name = |(word, &is_unknown): (&Word, _)| {
                name.iter().map(|other| word.worth(other, is_unknown)).max()
            };
            let worths =
                words().map(in_name).zip(&self.elsewhere).map(|(own, &other)| own.unwrap_or(0).max(other));
            let (score, found) =
                worths.fold((0, 0), |(sum, found), worth| (sum + worth, found + usize::from(worth > 0)));
            let is_held =
                |other: &&String| words().any(|(word, &is_unknown)| word.worth(other, is_unknown) >= SLIP);
            let held = name.iter().filter(is_held).count();
            let is_named = held == name.len() && held > 0 && words_for_each * found >= unknown.len();
            let share = u32::try_from(WHOLE_NAME as usize * held / name.len().max(1)).unwrap_or(0);
            (is_named || (found > 0 && found == unknown.len()))
                .then_some((score + if is_named { WHOLE_NAME } else { share / 2 }, is_named))
        };
        let exact = (self.exactness > 0).then_some((self.exactness, true));
        let (score, is_named) = exact.or_else(|| self.names.iter().filter_map(by_name).max())?;

        Some(Hit {
            subject: self.subject,
            is_named,
            score: score + if is_wanted_guide && is_named { ASKED_HOW } else { 0 },
        })
    }
}
