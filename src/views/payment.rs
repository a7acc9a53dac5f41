//! Money that a character spends, or pays to another.

use super::Private;
use super::markdown::{because, bold};
use crate::rules::Currency;
use crate::store::characters::CharacterSummary;
use crate::text::{Markdown, md};

pub struct Payment<'a> {
    pub coins: &'a Currency,
    pub from: &'a CharacterSummary,
    pub amount: i64,
    pub reason: &'a str,
}

impl Payment<'_> {
    /// `12 crowns: a room`.
    fn sum(&self) -> Markdown {
        md!("{}{}", self.coins.show(self.amount), because(self.reason))
    }

    pub fn spent(&self, left: i64) -> Private {
        Private::text(md!("**{}** pays {}\n-# {} left.", self.from.name, self.sum(), self.coins.show(left)))
    }

    /// For the GMs.
    pub fn request(&self, to: &CharacterSummary) -> Markdown {
        md!("**{}** would pay **{}** {}", self.from.name, to.name, self.sum())
    }

    pub fn requested(&self, to: &CharacterSummary) -> Private {
        Private::text(md!(
            "You have asked for **{}** to pay **{}** {}\n-# No money moves until a GM approves.",
            self.from.name,
            to.name,
            self.sum()
        ))
    }

    /// For the two characters' players, who don't know of NPCs.
    pub fn news(&self, to: &CharacterSummary) -> Markdown {
        let known = |one: &CharacterSummary| if one.is_npc() { "someone".into() } else { bold(&one.name) };
        md!("{} pays {} {}", known(self.from), known(to), self.sum())
    }

    pub fn made(&self, to: &CharacterSummary) -> Private {
        Private::text(md!("**{}** pays **{}** {}", self.from.name, to.name, self.sum()))
    }
}
