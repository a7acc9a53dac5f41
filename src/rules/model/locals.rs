//! Names that only one formula has, over those of a sheet.

use crate::dice::{Formula, Names};
use crate::text;

#[derive(Clone, Copy)]
pub struct Locals<'a> {
    pub numbers: &'a [(&'a str, i64)],
    /// Names that stand for dice.
    pub rolls: &'a [(&'a str, &'a Formula)],
    /// The names for which `has` is true. For any other it asks the sheet, and is false if the sheet doesn't know.
    pub facts: &'a [&'a str],
    pub outer: &'a dyn Names,
}

impl<'a> Locals<'a> {
    pub fn numbers(numbers: &'a [(&'a str, i64)], outer: &'a dyn Names) -> Self {
        Self { numbers, rolls: &[], facts: &[], outer }
    }
}

pub fn local<T: Copy>(locals: &[(&str, T)], name: &str) -> Option<T> {
    locals.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|&(_, value)| value)
}

impl Names for Locals<'_> {
    fn value(&self, name: &str) -> Option<i64> {
        local(self.numbers, name)
            .or_else(|| self.outer.value(name).filter(|_| local(self.rolls, name).is_none()))
    }

    fn formula(&self, name: &str) -> Option<Formula> {
        local(self.rolls, name).cloned().or_else(|| self.outer.formula(name))
    }

    fn has(&self, name: &str) -> Option<i64> {
        Some(if self.facts.iter().any(|fact| text::same(fact, name)) {
            1
        } else {
            self.outer.has(name).unwrap_or(0)
        })
    }

    fn look_up(&self, table: &str, key: i64) -> Option<Formula> {
        self.outer.look_up(table, key)
    }

    fn known(&self) -> Vec<&str> {
        self.numbers.iter().map(|(name, _)| *name).chain(self.outer.known()).collect()
    }
}
