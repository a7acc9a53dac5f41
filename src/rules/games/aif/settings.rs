//! What the book leaves to the referee, and its optional rules.

use crate::limits;
use crate::rules::{Options, Setting, SettingKind};

pub const STARTING_SKILL: Setting = Setting::new(
    "starting_skill",
    "Starting skill",
    "The skill of a new character, usually 10 to 30. Each ten is a stage.",
    SettingKind::Number { least: 1, most: 100, default: 20 },
);

pub const SKILL_ADJUSTMENT: Setting = Setting::new(
    "skill_adjustment",
    "Species' skill adjustment",
    "A stage takes ten skill plus the species' adjustment, so that some species learn faster.",
    SettingKind::Toggle,
);

pub const DICTATED: Setting = Setting::new(
    "dictated_occupations",
    "Dictated occupations",
    "The stages whose occupation a GM picks, in place of the player.",
    SettingKind::OneOf(&["none", "first", "all"]),
);

pub const GEAR: Setting = Setting::new(
    "starting_gear",
    "Starting gear",
    "Bought with credits, given by a GM, or listed by the player for a GM to approve.",
    SettingKind::OneOf(&["bought", "given", "listed"]),
);

pub const CREDITS: Setting = Setting::new(
    "starting_credits",
    "Starting credits",
    "What a new character has to spend, where gear is bought.",
    SettingKind::Number { least: 0, most: limits::FIGURE, default: 1_000 },
);

pub const OVERLOAD: Setting = Setting::new(
    "overload_penalty",
    "Overload penalty",
    "Each full 10% over the carrying capacity costs a point of strength, speed or agility.",
    SettingKind::Toggle,
);

pub const ALL: [Setting; 6] = [STARTING_SKILL, SKILL_ADJUSTMENT, DICTATED, GEAR, CREDITS, OVERLOAD];

/// Whether a GM picks the occupation of this stage, counted from 1.
pub fn is_dictated(options: &Options, stage: usize) -> bool {
    match options.get(&DICTATED).as_str() {
        "all" => true,
        "first" => stage == 1,
        _ => false,
    }
}
