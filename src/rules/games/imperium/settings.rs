//! The optional rules that a campaign can turn on.

use crate::rules::Setting;
use crate::rules::SettingKind::{Number, Toggle};

pub const RANDOM_AGE: Setting =
    Setting::new("random_age", "Random age", "Players may roll their age on D6s or D10s.", Toggle);

pub const EXTREMES_OF_AGE: Setting = Setting::new(
    "extremes_of_age",
    "Extremes of age",
    "The very young and the old lose characteristics and abilities. A GM agrees to each such age.",
    Toggle,
);

pub const OLD_AGE: Setting = Setting::new(
    "old_age",
    "Old age starts at",
    "With extremes of age on, each full ten years past this age takes its toll.",
    Number { least: 20, most: 900, default: 50 },
);

pub const POINTS: Setting = Setting::new(
    "points_based",
    "Points-based creation",
    "Players may design a character with method:points. A GM approves each one.",
    Toggle,
);

pub const PSYCHIC_VETO: Setting = Setting::new(
    "psychic_veto",
    "Psychic veto",
    "A new psyker's powers wait for a GM, who may strike any of them out.",
    Toggle,
);

pub const APPROVE_BREAKS: Setting = Setting::new(
    "approve_breaks",
    "Approve broken careers",
    "Leaving for another basic career of the same class needs a GM's approval.",
    Toggle,
);

pub const ALL: [Setting; 6] = [RANDOM_AGE, EXTREMES_OF_AGE, OLD_AGE, POINTS, PSYCHIC_VETO, APPROVE_BREAKS];
