//! What a game must provide. The rest of the bot knows a game only through [`Game`] and its [`Sheet`]s.

use serde::{Deserialize, Serialize};

use super::fight::{Combat, StatBlock};
use super::file::Named;
use super::procedure::{Step, Transcript};
use super::{
    Actor, Audience, Balances, Catalog, Common, FateMode, Feature, Gear, Item, Options, Posting, SavedSheet,
    Setting, Sheet, SheetContext, Stance, Terms, Topic,
};
use crate::dice::{Dice, Names};
use crate::refusal::{Refusal, refuse};
use crate::rules::{TableCall, TableRoll};
use crate::text;

/// One game's rules, as read from its rules file. All the text that it returns is plain, not Markdown.
pub trait Game: Send + Sync {
    /// What the game calls its accounts and coins.
    fn terms(&self) -> &Terms;

    /// Its optional rules.
    fn settings(&self) -> &'static [Setting] {
        &[]
    }

    /// Makes a character, all but the name and any secret fate.
    fn create(&self, t: &mut Transcript, start: &Start) -> Step<Created>;

    /// Loads a stored or imported sheet. It must load whatever has been removed from the rules since.
    fn load<'a>(
        &'a self,
        saved: &SavedSheet,
        context: SheetContext<'a>,
    ) -> Result<Box<dyn Sheet + 'a>, Refusal>;

    /// A sheet with nothing on it but middling scores, which a stat block then edits.
    fn blank(&self) -> Result<SavedSheet, Refusal>;

    fn common(&self) -> Common<'_>;

    /// Its own sections whose entries are features.
    fn catalogs(&self) -> Vec<Catalog<'_>>;

    fn combat(&self) -> &dyn Combat;

    /// Everything of its own that can be looked up. Called once for each set of rules.
    fn topics(&self) -> Vec<Topic>;

    /// One of the goods of that name, if the rules list it.
    fn item(&self, _name: &str) -> Option<Item> {
        None
    }

    /// Like [`Game::item`], but a plural or a stray full stop also finds it.
    fn item_like(&self, typed: &str) -> Option<Item> {
        let bare = typed.trim_matches(|letter: char| !letter.is_alphanumeric() && letter != ')');
        self.item(typed).or_else(|| self.item(bare)).or_else(|| self.item(bare.strip_suffix(['s', 'S'])?))
    }

    /// `Initiative` for `I`, where a sheet has only a stat's letters.
    fn stat_in_words(&self, _stat: &str) -> Option<&'static str> {
        None
    }

    /// The sides of the die that the game writes as `2D`.
    fn usual_sides(&self) -> Option<u32> {
        None
    }

    /// Whether its file has a named test of this name.
    fn has_test(&self, _name: &str) -> bool {
        false
    }

    /// The tables that `/roll` can roll on.
    fn tables(&self) -> Vec<&str> {
        Vec::new()
    }

    /// Rolls on one of them, for a character with these values if there is one.
    fn roll_table(
        &self,
        call: &TableCall,
        _: Option<&dyn Names>,
        _: &mut dyn Dice,
    ) -> Result<TableRoll, Refusal> {
        refuse!("There is no table called {}.", call.table)
    }

    /// Whether the rules list these goods, but they can't simply be bought.
    fn is_restricted(&self, _item: &str) -> bool {
        false
    }
}

impl dyn Game + '_ {
    /// The stat block whose name or plural was typed. Words that fit several stat blocks are refused.
    pub fn stat_block(&self, typed: &str) -> Result<Option<Named<'_, StatBlock>>, Refusal> {
        let foes = self.common().foes;
        let singular = |ending: &str| foes.get(typed.strip_suffix(ending)?);
        if let Some(block) = foes.get(typed).or_else(|| singular("s")).or_else(|| singular("es")) {
            return Ok(Some(block));
        }
        if text::fitting(typed, foes.iter(), |block| block.name).is_empty() {
            return Ok(None);
        }
        text::named("stat block", typed, foes.iter(), |block| block.name).map(Some)
    }

    /// The feature of this name, whoever has it.
    pub fn feature(&self, name: &str) -> Option<Feature<'_>> {
        self.catalogs().into_iter().find_map(|catalog| catalog.get(name))
    }
}

/// How a character is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// By the book's usual procedure, whether a player or the dice make the choices.
    Rolled,
    Points,
    /// Copied from paper.
    Entered,
}

/// What a creation starts from.
pub struct Start<'a> {
    pub method: Method,
    pub options: &'a Options,
    pub fate: FateMode,
}

/// A finished character.
#[derive(Debug)]
pub struct Created {
    pub sheet: SavedSheet,
    pub gear: Gear,
    /// The ledger's first entries, in order. No balance may pass below zero on the way.
    pub postings: Vec<Posting>,
    /// The rules want a GM's approval, whatever the campaign's setting.
    pub needs_approval: bool,
}

impl Created {
    /// The character as they start, unhurt.
    pub fn actor<'a>(&'a self, game: &'a dyn Game, options: &'a Options) -> Result<Actor<'a>, Refusal> {
        let sheet = game.load(&self.sheet, SheetContext::new(options, &self.gear))?;
        Ok(Actor::new(
            game,
            sheet,
            &self.gear,
            Stance::default(),
            Balances::after(&self.postings, Audience::Table),
        ))
    }
}
