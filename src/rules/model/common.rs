//! The sections that every game's rules file can have.

use super::condition::ConditionRule;
use super::counter::DeclaredTrack;
use super::feature::Catalog;
use super::field::{Location, RangeBand};
use super::manoeuvre::CommonManoeuvre;
use crate::rules::fight::StatBlock;
use crate::rules::file::{Entries, Named};

#[derive(Clone, Copy)]
pub struct Common<'a> {
    pub tracks: &'a Entries<DeclaredTrack>,
    pub conditions: &'a Entries<ConditionRule>,
    pub manoeuvres: &'a Entries<CommonManoeuvre>,
    pub ranges: &'a Entries<RangeBand>,
    pub locations: &'a Entries<Location>,
    pub foes: &'a Entries<StatBlock>,
}

/// The [`Common`] sections of rules that have a field for each.
macro_rules! common_sections {
    ($rules:expr) => {{
        let Self { tracks, conditions, manoeuvres, ranges, locations, foes, .. } = $rules;
        $crate::rules::Common { tracks, conditions, manoeuvres, ranges, locations, foes }
    }};
}
pub(crate) use common_sections;

pub const CONDITION: &str = "Condition";
pub const MANOEUVRE: &str = "Manoeuvre";
pub const RANGE: &str = "Range";

impl<'a> Common<'a> {
    /// The location in this place of the list, for a blow that has one.
    pub fn location(self, place: Option<usize>) -> Option<Named<'a, Location>> {
        self.locations.iter().nth(place?)
    }

    /// The place in the list of the location that has this number of the game's die.
    pub fn location_rolled(self, number: i64) -> Option<usize> {
        self.locations.iter().position(|location| location.roll.contains(number))
    }

    pub fn catalogs(self) -> [Catalog<'a>; 3] {
        [
            Catalog::new("manoeuvres", MANOEUVRE, self.manoeuvres),
            Catalog::new("conditions", CONDITION, self.conditions),
            Catalog::new("ranges", RANGE, self.ranges),
        ]
    }
}
