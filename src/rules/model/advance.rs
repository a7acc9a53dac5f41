//! What a character can gain in play, and what gaining it changes.

use std::borrow::Cow;

use crate::rules::{Item, OwnerBalances, Posting, Terms};

/// One line of `/advance`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Offer {
    /// Passed back to [`crate::rules::Sheet::advance`].
    pub id: String,
    /// The heading that it is listed under.
    pub group: Cow<'static, str>,
    pub title: String,
    /// Its price in XP, where that is known before any question is asked.
    pub price: Option<i64>,
    /// Why it is out of reach. Shown only to the owner and the GMs.
    pub blocked: Option<String>,
    /// Only a GM sees and takes it.
    pub gm_only: bool,
}

impl Offer {
    pub fn new(group: impl Into<Cow<'static, str>>, id: impl Into<String>, title: impl Into<String>) -> Self {
        Self {
            id: id.into(),
            group: group.into(),
            title: title.into(),
            price: None,
            blocked: None,
            gm_only: false,
        }
    }

    /// Prices the offer, and blocks it if the XP falls short.
    pub fn costing(self, price: i64, balances: &OwnerBalances, terms: &Terms) -> Self {
        let short = (balances.xp < price).then(|| format!("needs {} more {}", price - balances.xp, terms.xp));
        Self { price: Some(price), ..self }.blocked_by(short)
    }

    /// The first reason given is the one shown.
    pub fn blocked_by(self, reason: Option<String>) -> Self {
        Self { blocked: self.blocked.or(reason), ..self }
    }

    pub fn for_gm(self) -> Self {
        Self { gm_only: true, ..self }
    }
}

/// What an advance or a purchase does, besides changing the sheet.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SheetChange {
    /// Announced to the table, so it names no balance, nor any figure that bounds one: `WS 52 → 58`.
    pub summary: String,
    pub postings: Vec<Posting>,
    /// Added to the character's gear.
    pub gear: Vec<Item>,
    /// The listed name of what a purchase rolled for and failed to get.
    pub missed: Option<String>,
}

impl SheetChange {
    pub fn new(summary: impl Into<String>) -> Self {
        Self { summary: summary.into(), ..Self::default() }
    }

    pub fn with(mut self, posting: Posting) -> Self {
        self.postings.push(posting);
        self
    }
}
