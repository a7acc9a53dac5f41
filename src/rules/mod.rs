//! The games, and what they share. Nothing here does I/O, and every die is passed in.

mod actor;
pub mod describe;
pub mod fight;
pub mod file;
mod game;
pub mod games;
mod layout;
mod model;
pub mod names;
mod options;
mod paper;
pub mod procedure;
mod reading;
mod search;
mod sheet;
mod systems;

pub use actor::{AWAITING_FATE, ActiveCondition, Actor, Checked, FATE, Scene, Situational, Subject};
pub use game::{Created, Game, Method, Start};
use layout::marked;
pub use layout::{Body, Role, Section, Topic};
pub use model::advance::{Offer, SheetChange};
pub use model::balances::{Balances, FateMode, OwnerBalances, Posting};
pub use model::common::Common;
pub(crate) use model::common::common_sections;
pub use model::condition::{ConditionRule, Ending, Impairment, Upkeep};
pub use model::counter::{Counter, Counters, DeclaredTrack, Reading, Reset};
pub use model::currency::{Coin, Currency};
pub(crate) use model::feature::playable;
pub use model::feature::{Catalog, Feature, Playable};
pub use model::field::{BodyPart, Location, RangeBand};
pub use model::graded::{Aftermath, Amounts, Graded, NamedRoll, Sequel, TableCall, TableRoll};
pub use model::initiative::{Initiative, Tiebreak};
pub use model::item::{Gear, Item};
pub use model::locals::Locals;
pub use model::manoeuvre::{Aim, CommonManoeuvre, Manoeuvre, ManoeuvreKind, Special};
pub use model::modifier::{Figure, Modifier, Occasion};
pub use model::price::{Listing, Price, Shelf};
pub use model::property::{
    Editor, Properties, Property, PropertyKind, PropertySource, PropertyTable, Row, Usage,
};
pub use model::stance::{Condition, Defence, Duration, Edge, Moment, SeatId, Stance};
pub use model::sum::{DiceRoll, Sum, Term, TermValue};
pub use model::terms::{Colour, Terms};
pub use model::test::{
    Against, Attack, Attempt, Check, Decider, Opponent, RollUnder, TestOutcome, TestResult, TieRule,
};
pub use model::text_edit::amend_text;
pub use model::track::{Health, Threshold, Track};
pub use model::track_id::{Audience, TrackId};
use model::typed::{amend_list, amend_with_repeats};
pub use model::weapon::{
    Armed, Armour, CHOSEN_FOE, FIRST_ATTACK, MELEE, Prowess, RANGED, UNARMED, Weapon, Wielding,
};
pub use names::invent_name;
pub use options::{Options, Setting, SettingKind};
pub use paper::{Unlisted, read_gear};
pub use reading::{items as read_items, number as read_number};
pub use search::hint as spelling_hint;
pub use sheet::{LoadedSheet, SavedSheet, Sheet, SheetContext};
pub use systems::{SYSTEMS, System};
