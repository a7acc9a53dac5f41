//! The settings that every game has.

use crate::commands::frame::rules_cache::Rulebook;
use crate::rules::{Setting, SettingKind};

pub const APPROVAL: Setting = Setting::new(
    "approval",
    "Approve new characters",
    "A new character waits in the inbox for a GM.",
    SettingKind::Toggle,
);

pub const LOCK: Setting = Setting::new(
    "lock",
    "Lock advances",
    "Only a GM can take an advance, as during an adventure.",
    SettingKind::Toggle,
);

pub const FREE_PAYMENTS: Setting = Setting::new(
    "free_payments",
    "Free payments",
    "Characters pay and lend to each other without a GM's approval.",
    SettingKind::Toggle,
);

pub const FREE_SALES: Setting = Setting::new(
    "free_sales",
    "Free sales",
    "Characters sell listed gear at the usual price without a GM's approval.",
    SettingKind::Toggle,
);
pub const REMINDER: Setting = Setting::new(
    "reminder",
    "Reminder hours",
    "After so many hours, whoever a turn or a request waits for is pinged once more. 0 is never.",
    SettingKind::Number { least: 0, most: 720, default: 0 },
);

pub fn all(rulebook: &Rulebook) -> Vec<Setting> {
    [&[APPROVAL, LOCK, FREE_PAYMENTS, FREE_SALES, REMINDER], rulebook.game.settings()].concat()
}
