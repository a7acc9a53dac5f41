//! A character's sheet, as its game reads it and as it is stored.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;
use smol_str::SmolStr;

use super::procedure::{Step, Transcript};
use super::{
    Balances, Check, Gear, Initiative, Offer, Options, OwnerBalances, Properties, Prowess, Section,
    SheetChange, TestResult, Track, TrackId, Weapon, Wielding, reading,
};
use crate::dice::{Dice, Formula, Names};
use crate::limits::import::SHEET;
use crate::limits::rules::SHEET_LIST;
use crate::refusal::{Refusal, refusal, refuse};
use crate::rules::Situational;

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

    /// What a player can give as `using` in the game's test of this stat. With no stat, it covers every test.
    fn options(&self, _stat: Option<&str>) -> Vec<Situational> {
        Vec::new()
    }

    /// The options that cost nothing. An attack or a manoeuvre can use only these, since only a check pays for one.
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

    /// Every name by which an effect can refer to a test of this stat.
    fn names_of(&self, stat: &str) -> Vec<SmolStr> {
        vec![stat.into()]
    }

    /// Whether skill with a weapon is shown as a bonus, such as `+3`, and not as a score, such as `WS 52`.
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

    /// Called when the character is imported, since [`OwnerBalances::awards`] then starts again from 0.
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

    /// Refuses a sheet with too long a list, since a game's work on a sheet grows with its lists.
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
