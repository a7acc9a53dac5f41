//! A run of small choices, which one press can leave to the dice.

use std::ops::RangeInclusive;

use crate::rules::file::{RollTable, Source};
use crate::rules::procedure::{Ask, Choice, Offered, Step, Transcript};
use crate::text;

const BY_DICE: &str = "Let the dice pick";

#[derive(Clone, Copy)]
pub struct Chooser {
    key: &'static str,
    by_dice: bool,
}

impl Chooser {
    /// Asks who makes the choices named in `open`, if there are several.
    pub fn new(t: &mut Transcript, key: &'static str, title: &str, open: &[&str]) -> Step<Self> {
        if open.len() < 2 {
            return Ok(Self { key, by_dice: false });
        }
        let help = format!("There are {} things to pick: {}.", open.len(), open.join("; "));
        let ask = Ask::new(format!("{key} by"), title).help(help).suggest(BY_DICE).unlogged();
        let ways = [Offered::new(true, BY_DICE), Offered::new(false, "Pick each myself")];
        Ok(Self { key, by_dice: t.choose(&ask, ways)?.value })
    }

    pub fn pick<T: Choice>(
        self,
        t: &mut Transcript,
        (title, help): (&str, &str),
        mut options: Vec<T>,
        count: RangeInclusive<usize>,
    ) -> Step<Vec<T>> {
        // The title is part of the key, so that a choice added by house rules takes no other's answer.
        let key = || format!("{}: {}", self.key, text::shorten(title, 40));
        if !self.by_dice || options.len() < 2 {
            return t.choose_many(&Ask::new(key(), title).help(help), options, count);
        }
        let mut picks = Vec::new();
        while picks.len() < *count.end() && !options.is_empty() {
            let table = evenly(&options);
            let rolled = t.roll_on(format!("{} roll", key()), title, &table)?;
            picks.extend(
                options.iter().position(|option| option.name() == rolled).map(|at| options.remove(at)),
            );
        }
        Ok(picks)
    }
}

/// One face of a die for each option that may be left to chance.
fn evenly<T: Choice>(options: &[T]) -> RollTable {
    let any_allowed = options.iter().any(Choice::at_random);
    let allowed = options.iter().filter(|option| option.at_random() || !any_allowed);
    RollTable::even(Source::Book, allowed.map(Choice::name))
}
