//! A game's look-ups, and rolling on its tables in play.

use super::rules::{Rules, SCORE};
use crate::dice::{Dice, Formula, Names, NoNames};
use crate::refusal::{Refusal, refusal};
use crate::rules::{Locals, TableCall, TableRoll};

impl Rules {
    pub fn look_up(&self, table: &str, number: i64) -> Option<Formula> {
        self.lookups.get_exactly(self.index.lookups.get(&*self.index.key(table))?)?.row(number).cloned()
    }

    pub fn roll_on(
        &self,
        call: &TableCall,
        names: Option<&dyn Names>,
        dice: &mut dyn Dice,
    ) -> Result<TableRoll, Refusal> {
        let table = self.tables.find("table", call.table)?;
        let outer = WithLookups(self, names.unwrap_or(&NoNames));
        let takes_score = table.dice.names().iter().any(|name| name.eq_ignore_ascii_case(SCORE));
        let numbers = [(SCORE, call.number)];
        let formula = table.dice.settled(&Locals::numbers(&numbers, &outer))?;
        let (rolled, added) = (formula.roll(dice, &NoNames)?, if takes_score { 0 } else { call.number });
        let row = table.row(rolled.total() + added).ok_or_else(|| refusal!("{} has no rows.", table.name))?;
        Ok(TableRoll { table: table.name.into(), result: row.result.clone(), rolled, added })
    }
}

/// A roller's values, and the rules' look-ups even for one who has no sheet.
struct WithLookups<'a>(&'a Rules, &'a dyn Names);

impl Names for WithLookups<'_> {
    fn value(&self, name: &str) -> Option<i64> {
        self.1.value(name)
    }

    fn has(&self, name: &str) -> Option<i64> {
        self.1.has(name).or(Some(0))
    }

    fn formula(&self, name: &str) -> Option<Formula> {
        self.1.formula(name)
    }

    fn look_up(&self, table: &str, key: i64) -> Option<Formula> {
        self.0.look_up(table, key)
    }
}
