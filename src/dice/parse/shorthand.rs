//! Short spellings that stand for longer rolls: `d66`, `+d20`, `B4`, `W20`, and Avrae's `d%`.

use itertools::join;

use super::doubt::{Doubt, DoubtKind};
use super::{Parser, formula, short_forms};
use crate::dice::error::quote;
use crate::dice::style::Habit;
use crate::dice::tree::Expr;
use crate::dice::{Error, ErrorKind};

/// Sizes that often mean a six-sided die for each digit, and the roll that is then meant.
const DIGIT_DICE: [(i64, &str); 2] = [(66, "1d6*10+1d6"), (666, "1d6*100+1d6*10+1d6")];
/// Burning Wheel's shades, and the face from which each succeeds.
const SHADES: [(char, u8); 3] = [('B', 4), ('G', 3), ('W', 2)];
/// A foreign letter with no count makes a die only of these sizes, since `w2` is more likely a name.
const USUAL_SIDES: [i64; 8] = [3, 4, 6, 8, 10, 12, 20, 100];

impl Parser<'_> {
    /// Notes the doubt over dice such as `d66`, which run from `start` to the cursor with their letter at `letter`.
    pub(super) fn doubt_digits(&mut self, count: &Expr, sides: i64, start: usize, letter: usize) {
        let Some((_, digits)) = DIGIT_DICE.iter().find(|(size, _)| *size == sides && self.names.is_some())
        else {
            return;
        };
        let by_digits = match count {
            Expr::Number(1) => format!("({digits})"),
            Expr::Number(count @ 2..=10) => format!("{{{}}}", join((0..*count).map(|_| digits), ",")),
            _ => return,
        };
        let end = self.cursor.at;
        let answers = [vec![(start..end, by_digits)], vec![(letter..end, format!("d({sides})"))]];
        self.doubts.push(Doubt { question: DoubtKind::DigitsOrSides, place: start..end, answers });
    }

    /// What `count` dice written `d%` are, if the member's style has them show only tens.
    pub(super) fn tens_dice(&mut self, count: &Expr) -> Result<Option<Expr>, Error> {
        match count {
            Expr::Number(count) if self.has(Habit::PercentIsTens) => {
                formula(&format!("(({count}d10-{count})*10)")).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// Reads `+d20` or `-d%` at the start of a roll, if the member's style gives it advantage or disadvantage.
    pub(super) fn signed_die(&mut self) -> Result<Option<Expr>, Error> {
        let (start, mut end) = (self.cursor, self.cursor.ahead(2));
        if !start.at_signed_die() || self.names.is_none() {
            return Ok(None);
        }
        let advantage = start.byte() == b'+';
        let written = match end.number() {
            Some(sides) => format!("2d{sides}{}", if advantage { "kh1" } else { "kl1" }),
            // Only the tens are rolled twice, and low is good.
            None if end.eat("%") => format!("(2d10{}*10+1d10-10)", if advantage { "kl1" } else { "kh1" }),
            None => return Ok(None),
        };
        if !end.at_word_end() {
            return Ok(None);
        }
        if self.has(Habit::SignedAdvantage) {
            self.cursor = end;
            return formula(&written).map(Some).map_err(|error| end.error(start.at, error.kind().clone()));
        }
        let answers = [vec![(start.at..end.at, written)], vec![(start.at + 1..start.at + 1, "1".into())]];
        let question = if advantage { DoubtKind::AdvantageOrPlus } else { DoubtKind::DisadvantageOrMinus };
        self.doubts.push(Doubt { question, place: start.at..end.at, answers });
        Ok(None)
    }

    /// The word at `start` is no name. Reads it as dice if it is short for some, as `B4` and `W20` are.
    pub(super) fn unnamed_dice(&mut self, start: usize) -> Result<Option<Expr>, Error> {
        let letter = self.cursor.back_to(start);
        let mut end = letter;
        end.skip_letter();
        let Some(number) = end.number() else { return Ok(None) };
        let shade =
            SHADES.iter().find(|(shade, _)| letter.peek() == Some(*shade) && start == self.current.start);
        if let Some((shade, least)) = shade.filter(|_| end.at == self.cursor.at)
            && (*shade != 'W' || self.has(Habit::WhiteShade))
        {
            let open = if self.cursor.eat("!") { "!" } else { "" };
            let dice = formula(&format!("{number}d6{open}cs>={least}"));
            return dice.map(Some).map_err(|error| end.error(start, error.kind().clone()));
        }
        if !(letter.at_foreign_die() && letter.byte() != b't' && USUAL_SIDES.contains(&number)) {
            return Ok(None);
        }
        self.cursor = letter;
        self.dice(Expr::Number(1), start).map(Some)
    }

    /// The refusal of the word at `start`, if it is one of Dice Maiden's game rolls.
    pub(super) fn misplaced_game(&self, start: usize) -> Option<Error> {
        let mut end = self.cursor.back_to(start);
        let word = end.take_while(char::is_alphanumeric);
        short_forms::is_game_alone(word).then(|| end.error(start, ErrorKind::GameRoll(quote(word))))
    }
}
