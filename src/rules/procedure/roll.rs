//! Dice in a procedure. Each is rolled once, saved as it was shown, and logged.

use std::borrow::Cow;

use super::steps::{SavedRoll, Value};
use super::{Step, Transcript};
use crate::dice::{Formula, Names, NoNames};
use crate::limits;
use crate::refusal::{refusal, refuse};
use crate::rules::file::RollTable;

impl Transcript<'_> {
    /// Rolls and logs `label: 2d10 (6, 7) + 39 → 52`. A formula without dice leaves no step and no line.
    pub fn roll(&mut self, key: impl Into<Cow<'static, str>>, label: &str, formula: &Formula) -> Step<i64> {
        self.roll_with(key, label, formula, &NoNames)
    }

    /// Like [`Transcript::roll`], for a formula that names values.
    pub fn roll_with(
        &mut self,
        key: impl Into<Cow<'static, str>>,
        label: &str,
        formula: &Formula,
        names: &dyn Names,
    ) -> Step<i64> {
        if !formula.has_dice() {
            return Ok(self.throw(formula, names)?.total);
        }
        let key = key.into();
        let roll = match self.recall(&key)? {
            (_, Some(Value::Rolled(roll))) => roll,
            (place, _) => {
                let roll = self.throw(formula, names)?;
                self.record(place, key, Value::Rolled(roll.clone()));
                roll
            }
        };
        self.entry(label.into(), roll.working, roll.total.to_string());
        Ok(roll.total)
    }

    /// Rolls on a table and returns the row's result, which stands even if the table's ranges change.
    pub fn roll_on<'r>(
        &mut self,
        key: impl Into<Cow<'static, str>>,
        label: &str,
        table: &'r RollTable,
    ) -> Step<&'r str> {
        if let Some(row) = self.wished(&table.rows, |row| &row.result).and_then(|index| table.rows.get(index))
        {
            self.note(label, &row.result);
            return Ok(&row.result);
        }
        let key = key.into();
        let (place, saved) = self.recall(&key)?;
        let standing = |roll: SavedRoll| {
            let row = table.rows.iter().find(|row| roll.row.as_ref() == Some(&row.result))?;
            Some((roll.working, row))
        };
        let replayed = if let Some(Value::Rolled(roll)) = saved { standing(roll) } else { None };
        let (working, row) = if let Some(replayed) = replayed {
            replayed
        } else {
            let SavedRoll { total, mut working, .. } = self.throw(&table.dice, &NoNames)?;
            let row =
                table.row(total).ok_or_else(|| refusal!("The table for {label} has no row for {total}."))?;
            if row.span.low != row.span.high {
                working = format!("{working} in {}", row.span);
            }
            let roll = SavedRoll { total, working: working.clone(), row: Some(row.result.clone()) };
            self.record(place, key, Value::Rolled(roll));
            (working, row)
        };
        self.entry(label.into(), working, row.result.clone());
        self.mark(table.source);
        Ok(&row.result)
    }

    fn throw(&mut self, formula: &Formula, names: &dyn Names) -> Step<SavedRoll> {
        let rolled = formula.roll(self.dice, names)?;
        self.drawn += rolled.drawn();
        if self.drawn > limits::dice::DRAWN {
            refuse!("These rules roll more than {} dice at once, which is the limit.", limits::dice::DRAWN);
        }
        if !(-limits::FIGURE..=limits::FIGURE).contains(&rolled.total()) {
            refuse!("{formula} came to {}, and the limit is {} either way.", rolled.total(), limits::FIGURE);
        }
        Ok(SavedRoll { total: rolled.total(), working: rolled.plain(), row: None })
    }
}
