//! The games, and what they share. Nothing here does I/O, and every die is passed in.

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
mod systems;

pub use game::{Created, Game, LoadedSheet, Method, SavedSheet, Sheet, SheetContext, Start};
use layout::marked;
pub use layout::{Body, Role, Section, Topic};
pub use model::advance::{Offer, SheetChange};
pub use model::currency::{Coin, Currency};
pub use model::item::{Gear, Item};
pub use model::modifier::{Modifier, When};
pub use model::property::{
    Editor, Properties, Property, PropertyKind, PropertySource, PropertyTable, Row, Usage,
};
pub use model::sum::{DiceRoll, Sum, Term, TermValue};
pub use model::terms::Terms;
pub use model::test::{
    Against, Attack, Attempt, Check, Decider, Initiative, Opponent, RollUnder, TestOutcome, TestResult,
    TieRule, Tiebreak,
};
pub use model::text_edit::amend_text;
pub use model::track::{
    Audience, Balances, FateMode, ForcedSave, Harm, Health, OwnerBalances, Posting, Threshold, Track, TrackId,
};
use model::typed::{amend_list, amend_with_repeats};
pub use names::invent_name;
pub use options::{Options, Setting, SettingKind};
pub use systems::{SYSTEMS, System};
