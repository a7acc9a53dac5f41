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

pub use game::{Created, Game, Health, LoadedSheet, Method, SavedSheet, Sheet, SheetContext, Start};
use layout::marked;
pub use layout::{Body, Role, Section, Topic};
pub use model::advance::{Offer, SheetChange};
pub use model::item::{Gear, Item};
use model::property::amend_with_repeats;
pub use model::property::{Editor, Field, adjust, amend_list};
pub use model::test::{Check, Initiative, Opponent, Tested};
use model::test::{by_margin, outscored, term};
pub use model::track::{Account, Coin, Currency, FateMode, OwnerBalances, Posting, Terms};
pub use names::invent_name;
pub use options::{Options, Setting, SettingKind};
pub use systems::{SYSTEMS, System};
