//! What a game must provide. The rest of the bot knows a game only through [`Game`] and [`Sheet`].

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;
use smol_str::SmolStr;

use super::fight::{Combat, StatBlock};
use super::file::Named;
use super::procedure::{Step, Transcript};
use super::{Actor, Audience, Stance, TrackId};
use super::{
    Balances, Catalog, Check, Common, FateMode, Feature, Gear, Initiative, Item, Offer, Options,
    OwnerBalances, Posting, Properties, Prowess, Section, Setting, SheetChange, Terms, TestResult, Topic,
    Track, Weapon, Wielding, reading,
};
use crate::dice::{Dice, Formula, Names};
use crate::limits::import::SHEET;
use crate::limits::rules::SHEET_LIST;
use crate::refusal::{Refusal, refusal, refuse};
use crate::rules::{Situational, TableCall, TableRoll};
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

    /// The same, also for its plural or with a stray stop after it.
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
    /// The stat block that was typed, also in the plural. Words that fit several are refused.
    pub fn stat_block(&self, typed: &str) -> Result<Option<Named<'_, StatBlock>>, Refusal> {
        let foes = self.common().foes;
        let singular = |ending: &str| foes.get(typed.strip_suffix(ending)?);
        if let Some(block) = foes.get(typed).or_else(|| singular("s")).or_else(|| singular("es")) {
            return Ok(Some(block));
        }
        if text::fitting(typed, foes.iter(), |block| block.name).0.is_empty() {
            return Ok(None);
        }
        text::named("stat block", typed, foes.iter(), |block| block.name).map(Some)
    }

    /// Reads items such as `Knife x2`. What the rules don't list weighs nothing.
    pub fn read_gear<'t>(&self, items: impl Iterator<Item = &'t str>) -> Result<Gear, Refusal> {
        let mut gear = Gear::default();
        for (name, count) in items.map(reading::counted) {
            gear.add(
                self.item_like(name).unwrap_or_else(|| Item::new(text::one_line(name), 0.0)).times(count),
            )?;
        }
        Ok(gear)
    }

    /// The feature of this name, whoever has it.
    pub fn feature(&self, name: &str) -> Option<Feature<'_>> {
        self.catalogs().into_iter().find_map(|catalog| catalog.get(name))
    }
}

/// One character under a game's rules. After an error it is dropped unsaved, so a method needn't tidy up.
pub trait Sheet: Properties {
    fn save(&self) -> Result<SavedSheet, Refusal>;

    /// A few words, such as `Human Inquisition – Explicator`.
    fn summary(&self) -> String;

    /// The sheet as the whole table may see it, without the name, gear list and accounts.
    fn layout(&self) -> Vec<Section>;

    /// The few scores that a play card shows, under short labels.
    fn glance(&self) -> Vec<(String, String)>;

    /// The player's own words that a play card shows, such as aspects.
    fn words(&self) -> Vec<(String, String)> {
        Vec::new()
    }

    /// The titles of further sections that say who the character is.
    fn story(&self) -> Vec<&str> {
        Vec::new()
    }

    /// All that a formula can name, where that is more than [`Properties::values`].
    fn names(&self) -> Option<&dyn Names> {
        None
    }

    /// The values that are dice, such as a damage bonus.
    fn rolls(&self) -> Vec<(String, Formula)> {
        Vec::new()
    }

    /// What the game's test of this stat, or without one any test, lets a player be `using`.
    fn options(&self, _stat: Option<&str>) -> Vec<Situational> {
        Vec::new()
    }

    /// Those of them that cost nothing. Only a check pays a price, so an attack or a manoeuvre can use no others.
    fn free_options(&self, _stat: &str) -> Vec<Situational> {
        Vec::new()
    }

    /// Notes that a stat is due an improvement roll.
    fn mark(&mut self, _stat: &str) {}

    /// What open fate is raised to after each session.
    fn refresh(&self) -> Option<i64> {
        None
    }

    /// Gives `found` each of the sheet's own features: its [`Catalog::kind`], and its name.
    fn features(&self, found: &mut dyn FnMut(&'static str, &str));

    /// Every name by which an effect can be to a test of this stat.
    fn names_of(&self, stat: &str) -> Vec<SmolStr> {
        vec![stat.into()]
    }

    /// Whether skill with a weapon is a bonus to the roll, and so is shown with a sign.
    fn is_added_as_it_is(&self) -> bool {
        false
    }

    /// Whether a test can have a number to reach.
    fn takes_difficulty(&self) -> bool {
        true
    }

    /// Whether an open fate point can be spent on a test. Any dice that it brings must be the last to be drawn.
    fn takes_fate(&self) -> bool {
        false
    }

    /// Which of an opponent's [`Properties::values`] meets one of [`Properties::stats`], where it is not the same one.
    fn opposed_by(&self, _stat: &str) -> Option<&str> {
        None
    }

    /// The game's own test. An option that the game has no use for is refused.
    fn check(&self, check: &Check, dice: &mut dyn Dice) -> Result<TestResult, Refusal>;

    /// `values` are this sheet's own, already worked out.
    fn initiative(&self, dice: &mut dyn Dice, values: &dyn Names) -> Result<Initiative, Refusal>;

    /// The roll for the secret pool's starting points.
    fn secret_fate(&self) -> Formula;

    /// What could be bought or gained, with the reason for whatever is out of reach.
    fn offers(&self, balances: &OwnerBalances) -> Vec<Offer>;

    /// Takes the offer with this id, which [`Sheet::offers`] has just listed as open.
    ///
    /// Ask first and roll last: once a die is rolled the player can't walk away.
    fn advance(&mut self, t: &mut Transcript, offer: &str, balances: &OwnerBalances) -> Step<SheetChange>;

    /// In a game whose XP is never spent, how much of it this sheet rests on.
    fn xp_in_use(&self) -> i64 {
        0
    }

    /// The character has come from a file, so [`OwnerBalances::awards`] starts again from none.
    fn begin_new_ledger(&mut self) {}

    /// Buys goods in play, asking no questions. The transcript's lines are for the buyer and the GMs alone.
    fn buy(
        &self,
        t: &mut Transcript,
        item: &str,
        quantity: u32,
        balances: &OwnerBalances,
    ) -> Step<SheetChange>;

    /// What goods with a [`super::Price::Difficulty`] fetch for a seller who has so much `money`.
    fn sell(&self, _difficulty: i64, _quantity: u32, _money: i64, _: &mut dyn Dice) -> Result<i64, Refusal> {
        Ok(0)
    }

    /// A change of career that a GM imposes.
    fn enforce_career(&mut self, _career: &str) -> Result<SheetChange, Refusal> {
        refuse!("This game has no careers to enforce. /gm set corrects a sheet.")
    }

    /// Hit points or stamina, in a game that has them.
    fn damage_track(&self) -> Option<Track> {
        None
    }

    fn wield(&self, name: &str, weapon: &Weapon) -> Wielding;

    fn prowess(&self) -> Prowess;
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

/// What a sheet's numbers can depend on besides itself. All of it is public.
#[derive(Clone, Copy)]
pub struct SheetContext<'a> {
    pub options: &'a Options,
    pub gear: &'a Gear,
    /// The tracks that the table sees.
    pub tracks: &'a Balances,
}

impl<'a> SheetContext<'a> {
    /// For a character with nothing on any track.
    pub fn new(options: &'a Options, gear: &'a Gear) -> Self {
        Self { options, gear, tracks: Balances::NONE }
    }
}

/// A game's sheet together with its rules: the type that each game implements [`Sheet`] for.
pub struct LoadedSheet<'a, R, S> {
    pub rules: &'a R,
    pub sheet: S,
    pub options: &'a Options,
    pub gear: &'a Gear,
    /// The balance of the damage track.
    pub damage: i64,
}

impl<'a, R, S: DeserializeOwned> LoadedSheet<'a, R, S> {
    pub fn load(rules: &'a R, saved: &SavedSheet, context: SheetContext<'a>) -> Result<Self, Refusal> {
        saved.check_lists()?;
        Ok(Self {
            rules,
            sheet: saved.read()?,
            options: context.options,
            gear: context.gear,
            damage: context.tracks.of(TrackId::Damage),
        })
    }
}

/// A sheet as it is stored and exported: a JSON object whose shape belongs to its game.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SavedSheet(Box<RawValue>);

impl SavedSheet {
    pub fn of(sheet: &impl Serialize) -> Result<Self, Refusal> {
        let json = serde_json::value::to_raw_value(sheet);
        let saved = json.map(Self).map_err(|error| refusal!("The sheet can't be saved: {error}."))?;
        if saved.json().len() > SHEET || !reading::unfolds_within(saved.json(), SHEET) {
            refuse!("A sheet can take at most {} KiB. Shorten something on it.", SHEET >> 10);
        }
        saved.check_lists().map(|()| saved)
    }

    /// What a game does with a sheet takes time by the length of its lists, so none longer is saved or opened.
    fn check_lists(&self) -> Result<(), Refusal> {
        fn longest(value: &Value) -> usize {
            match value {
                Value::Array(items) => items.iter().map(longest).fold(items.len(), usize::max),
                Value::Object(fields) => fields.values().map(longest).fold(fields.len(), usize::max),
                _ => 0,
            }
        }
        // Nearly every sheet has too few commas to need a closer look.
        if self.json().matches(',').nth(SHEET_LIST - 1).is_some() && longest(&self.read()?) > SHEET_LIST {
            refuse!("A sheet holds at most {SHEET_LIST} values, or names in one list.");
        }
        Ok(())
    }

    pub fn read<S: DeserializeOwned>(&self) -> Result<S, Refusal> {
        serde_json::from_str(self.json())
            .map_err(|error| refusal!("The sheet doesn't fit this game: {error}."))
    }

    /// The sheet without the keys that start with `private_`, which a game keeps for what hints at XP.
    pub fn public(&self) -> Result<Self, Refusal> {
        let mut keys: indexmap::IndexMap<String, Box<RawValue>> = self.read()?;
        keys.retain(|key, _| !key.starts_with("private_"));
        Self::of(&keys)
    }

    /// Removes a key, and returns its value as JSON.
    pub fn take(&mut self, key: &str) -> Option<String> {
        let mut keys: indexmap::IndexMap<String, Box<RawValue>> = self.read().ok()?;
        let value = keys.shift_remove(key)?;
        self.0 = serde_json::value::to_raw_value(&keys).ok()?;
        Some(value.get().into())
    }

    pub fn json(&self) -> &str {
        self.0.get()
    }
}

impl PartialEq for SavedSheet {
    fn eq(&self, other: &Self) -> bool {
        self.json() == other.json()
    }
}
