//! Places that other bots read in different ways, and the rewritten rolls that settle them.

use std::ops::Range;

use itertools::join;

use super::typed_text::{Rewrite, TypedText};
use crate::dice::{Error, ErrorKind, Reading};

#[derive(Clone, Copy, PartialEq)]
pub enum DoubtKind {
    /// `5d10>7`
    CountOrTotal,
    /// `1d10x10`
    ExplodeOrMultiply,
    /// `2 d6`
    SumOrRepeat,
    /// `4d6--2`
    EachOrTotal,
    /// `d66`
    DigitsOrSides,
    /// `+d20`
    AdvantageOrPlus,
    /// `-d20`
    DisadvantageOrMinus,
    /// `1d20+5 longsword +1`
    RollOrLabel,
}

pub struct Doubt {
    pub question: DoubtKind,
    pub place: Range<usize>,
    /// The edits that give each answer.
    pub answers: [Vec<Rewrite>; 2],
}

/// Four readings fill a row of buttons. A third question is asked after the first two are answered.
const QUESTIONS_AT_ONCE: usize = 2;

impl DoubtKind {
    fn answers(self) -> [&'static str; 2] {
        match self {
            Self::CountOrTotal => ["Count successes", "Test the total"],
            Self::ExplodeOrMultiply => ["Explode", "Multiply"],
            Self::SumOrRepeat => ["Add the dice up", "Roll each apart"],
            Self::EachOrTotal => ["Change each die", "Add to the total"],
            Self::DigitsOrSides => ["A d6 for each digit", "One die with that many sides"],
            Self::AdvantageOrPlus => ["Advantage", "One die"],
            Self::DisadvantageOrMinus => ["Disadvantage", "One die, below zero"],
            Self::RollOrLabel => ["Part of the roll", "Only a label"],
        }
    }
}

/// Refuses a roll that has doubts. One answer settles every doubt that asks the same question.
pub fn settle(source: &TypedText, doubts: &[Doubt]) -> Result<(), Error> {
    let Some(first) = doubts.first() else { return Ok(()) };
    let mut questions = Vec::new();
    for doubt in doubts {
        if !questions.contains(&doubt.question) && questions.len() < QUESTIONS_AT_ONCE {
            questions.push(doubt.question);
        }
    }
    let reading = |choices: usize| {
        let (mut labels, mut edits) = (Vec::new(), Vec::new());
        for (bit, question) in questions.iter().enumerate() {
            let choice = choices >> bit & 1;
            labels.push(question.answers()[choice]);
            let asking = doubts.iter().filter(|doubt| doubt.question == *question);
            edits.extend(asking.flat_map(|doubt| &doubt.answers[choice]));
        }
        Reading { label: join(labels, " / "), text: source.rewritten(edits) }
    };
    let readings = (0..1 << questions.len()).map(reading).collect();
    Err(Error::at(ErrorKind::Ambiguous(readings), source.text(), first.place.clone()))
}
