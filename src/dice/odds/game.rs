//! A game roll's odds, arranged for reading.

use super::{Chance, Odds, Row, TAIL, moments, trim_tails};
use crate::dice::games::GameCall;
use crate::dice::{Error, NoNames};

/// What a game roll's odds have besides its totals.
#[derive(Clone, Debug)]
pub struct GameOdds {
    pub title: &'static str,
    /// Those that can happen, from the best to the worst. They add up to less than 1 where some rolls have none.
    pub outcomes: Vec<Chance>,
    /// Those that are possible but not certain.
    pub notes: Vec<Chance>,
    /// The number of rolls that the chances were estimated from, unless they are exact.
    pub sampled: Option<u32>,
}

impl GameOdds {
    /// Whether every roll has an outcome. If not, the totals say more.
    pub fn is_judged(&self) -> bool {
        self.outcomes.iter().map(|outcome| outcome.chance).sum::<f64>() > 1.0 - 1e-9
    }

    /// The chance of success, if every roll is judged and some succeed.
    pub fn success(&self) -> Option<f64> {
        let successes = self.outcomes.iter().filter(|outcome| outcome.success).map(|outcome| outcome.chance);
        (self.is_judged() && successes.clone().count() > 0).then(|| successes.sum::<f64>().min(1.0))
    }
}

impl Odds {
    pub(in crate::dice) fn of_game(
        call: &GameCall,
        label: Option<&str>,
        work: usize,
        memory: usize,
    ) -> Result<Self, Error> {
        let odds = call.roll.test.odds_within(&call.inputs, &NoNames, work, memory)?;
        let row = |&(total, chance): &(i64, f64)| Row { total, chance, passing: 0.0 };
        let mut rows: Vec<_> = odds.totals.iter().map(row).collect();
        let (mean, deviation) = moments(&rows);
        // Where dice explode without end, a last row that is all but impossible only shows where they were cut.
        let is_end = |row: &&Row| !odds.is_endless || row.chance > TAIL;
        let least = rows.first().filter(|row| row.total >= 0 || is_end(row)).map(|row| row.total);
        let greatest = rows.last().filter(is_end).map(|row| row.total);
        trim_tails(&mut rows, least.is_none(), greatest.is_none());
        // A test lists its successes from the best, but its failures from the worst.
        let (mut outcomes, failures): (Vec<_>, Vec<_>) = odds
            .outcomes
            .into_iter()
            .filter(|outcome| outcome.chance > 0.0)
            .partition(|outcome| outcome.success);
        outcomes.extend(failures.into_iter().rev());
        let notes =
            odds.notes.into_iter().filter(|note| note.chance > 0.0 && note.chance < 1.0 - TAIL).collect();
        let title = call.roll.title.as_str();
        Ok(Self {
            notation: call.to_string(),
            label: label.filter(|label| *label != title).map(String::from),
            rows,
            least,
            greatest,
            mean,
            deviation,
            tested: false,
            game: Some(GameOdds { title, outcomes, notes, sampled: odds.sampled }),
        })
    }

    /// How the chances were found, as a sentence.
    pub fn method(&self) -> String {
        match self.game().and_then(|game| game.sampled) {
            Some(rolls) => format!("Estimated from {rolls} rolls, as there are too many cases to work out."),
            None => "Worked out exactly, not simulated.".into(),
        }
    }

    /// `None` for plain dice.
    pub fn game(&self) -> Option<&GameOdds> {
        self.game.as_ref()
    }
}
