//! The optional rules.

use std::collections::HashSet;

use crate::refusal::refuse;
use crate::rules::file::{Describe, Entries, Named};
use crate::rules::procedure::{Step, Transcript};
use crate::rules::{Options, Setting, SettingKind, search};
use crate::{limits, text};

pub const BOUGHT: &str = "point buy";
pub const ROLLED: &str = "rolled";

pub const SCORES: Setting = Setting::new(
    "scores",
    "Ability scores",
    "Bought with 25 points, rolled on 4d6 dropping the lowest, or whichever each player prefers.",
    SettingKind::OneOf(&["player's choice", BOUGHT, ROLLED]),
);
pub const AVERAGE_HIT_POINTS: Setting = Setting::new(
    "average_hit_points",
    "Average hit points",
    "A new level gives half its hit die + 1, instead of a roll.",
    SettingKind::Toggle,
);
pub const STARTING_LEVEL: Setting = Setting::new(
    "starting_level",
    "Starting level",
    "New characters start here, with this level's XP and only its action points.",
    SettingKind::Number { least: 1, most: 10, default: 1 },
);
pub const RACES: Setting = Setting::new(
    "races",
    "Allowed races",
    "The races that new characters can be, with commas between them. Empty allows all.",
    SettingKind::Names,
);
pub const BACKGROUNDS: Setting = Setting::new(
    "backgrounds",
    "Allowed backgrounds",
    "The backgrounds that new characters can have, with commas between them. Empty allows all.",
    SettingKind::Names,
);

pub const ALL: &[Setting] = &[SCORES, AVERAGE_HIT_POINTS, STARTING_LEVEL, RACES, BACKGROUNDS];

/// The entries that a GM's list allows and that fit the character. A name that is not in the rules is pointed
/// out, so that a slip in the list doesn't bar something unnoticed.
pub fn allowed<'r, T: Describe>(
    t: &mut Transcript,
    options: &Options,
    setting: &Setting,
    entries: &'r Entries<T>,
    fits: impl Fn(&Named<T>) -> bool,
) -> Step<Vec<Named<'r, T>>> {
    // The list binds players, not a GM's NPCs.
    if let Some(wished) = t.wish(entries.iter(), &fits) {
        return Ok(vec![wished]);
    }
    let names = options.names(setting);
    let known: HashSet<_> = names.iter().filter_map(|name| Some(entries.get(name)?.name)).collect();
    let listed = |entry: &Named<T>| names.is_empty() || known.contains(entry.name);
    let allowed: Vec<_> = entries.iter().filter(listed).collect();
    if let Some(name) = names.iter().find(|name| entries.get(name).is_none()) {
        let hint = search::hint(name, entries.names());
        let slip = format!("\"{}\" is not in the rules.{hint}", text::shorten(name, limits::NAME));
        if allowed.is_empty() {
            refuse!("{}: {slip} A GM can correct the list in /campaign settings.", setting.title);
        }
        t.note(setting.title, slip);
    }
    Ok(allowed.into_iter().filter(fits).collect())
}
