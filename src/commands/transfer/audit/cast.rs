//! Characters as they are, and as undoing each of their edits would leave them.

use std::collections::{BTreeSet, HashMap, HashSet};

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::value::RawValue;

use super::within;
use crate::commands::cast::legal_name;
use crate::commands::transfer::guard::{self, typed};
use crate::ids::{CharacterId, MemberId};
use crate::limits::{self, import as most};
use crate::refusal::{Refusal, refusal, refuse};
use crate::rules::{Context, Game, Gear, Item, Options, SavedSheet};
use crate::store::archive::{Change, Character, Edit};
use crate::store::characters::Status;
use crate::text;

/// Returns everyone whom an undo could make an owner.
pub fn audit(
    game: &dyn Game,
    characters: &mut [Character],
    changes: &mut [Change],
) -> Result<BTreeSet<MemberId>, Refusal> {
    let mut names = HashSet::new();
    for character in characters.iter_mut() {
        self::character(game, character).map_err(within(&character.name))?;
        if character.status != Status::Erased
            && !names.insert((text::fold(&character.name), character.owner.is_none()))
        {
            refuse!("That file has two characters called {}.", character.name);
        }
    }
    for (npc, kind) in [(false, "characters"), (true, "NPCs")] {
        let placed = characters.iter().filter(|one| matches!(one.status, Status::Alive | Status::Dead));
        guard::count(kind, placed.filter(|one| one.owner.is_none() == npc).count(), limits::CHARACTERS)?;
    }
    let mut owners = BTreeSet::new();
    for change in changes.iter_mut() {
        let mut edits = change.edits.iter_mut();
        edits
            .try_for_each(|one| edit(one, &mut owners))
            .map_err(within(format_args!("Change #{}", change.number)))?;
    }
    rewind(game, characters, changes)?;
    Ok(owners)
}

/// Whether a sheet opens depends on neither the settings nor the gear.
pub fn opens(game: &dyn Game, sheet: &SavedSheet) -> Result<(), Refusal> {
    game.open(sheet, Context { options: &Options::default(), gear: &Gear::default() }).map(drop)
}

fn character(game: &dyn Game, character: &mut Character) -> Result<(), Refusal> {
    character.name = legal_name(&character.name)?;
    guard::record(&mut character.summary, most::SUMMARY);
    guard::figure("their attempt", character.attempt)?;
    guard::figure("their count of awards", character.awards)?;
    character.sheet = guard::sheet(&character.sheet)?;
    character.gear = guard::gear(&character.gear)?;
    guard::profile(&mut character.profile)?;
    character.portrait.iter().try_for_each(|jpeg| guard::portrait(&jpeg.0))?;
    if character.status == Status::Erased { Ok(()) } else { opens(game, &character.sheet) }
}

/// Checks both sides as the part itself is checked, and spells them as the database does: undo compares text.
fn edit(edit: &mut Edit, owners: &mut BTreeSet<MemberId>) -> Result<(), Refusal> {
    let Edit { part, before, after, .. } = edit;
    guard::text("the name of a part", part, most::SUMMARY)?;
    let optional = part.starts_with("sheet.") || part.starts_with("gear.");
    if !optional && (before.is_none() || after.is_none()) {
        refuse!("Its edit of {part} needs a value before and after.");
    }
    for side in [before, after].into_iter().flatten() {
        *side = match part.split_once('.').unwrap_or((part, "")) {
            ("name", "") => raw(&legal_name(&typed::<String>(side)?)?),
            ("status", "") => raw(&typed::<Status>(side)?),
            ("owner", "") => {
                let owner: Option<MemberId> = typed(side)?;
                owners.extend(owner);
                raw(&owner)
            }
            ("summary", "") => {
                let mut summary = typed(side)?;
                guard::record(&mut summary, most::SUMMARY);
                raw(&summary)
            }
            ("profile", _) => raw(&guard::prose(&typed::<String>(side)?)?),
            ("gear", name) => match guard::item(typed::<Item>(side)?)? {
                item if item.name == name && item.quantity > 0 => raw(&item),
                _ => Err(refusal!("Its edit of {part} holds some other item, or none.")),
            },
            ("sheet", _) => guard::json(side.get(), limits::rules::ENTRIES),
            _ => Err(refusal!("It edits {part}, which is no part of a character.")),
        }?;
    }
    Ok(())
}

fn raw(value: &impl Serialize) -> Result<Box<RawValue>, Refusal> {
    serde_json::value::to_raw_value(value).map_err(|error| refusal!("A value can't be saved: {error}."))
}

/// The parts of a character that are checked together.
struct Past<'a> {
    sheet: IndexMap<String, Box<RawValue>>,
    gear: HashSet<&'a str>,
}

/// Takes back every edit, newest first, and opens each sheet that this brings back.
fn rewind(game: &dyn Game, characters: &[Character], changes: &[Change]) -> Result<(), Refusal> {
    let mut pasts = HashMap::<CharacterId, Past>::new();
    for character in characters.iter().filter(|character| character.status != Status::Erased) {
        let gear = character.gear.items().iter().map(|item| item.name.as_str()).collect();
        pasts.insert(character.id, Past { sheet: character.sheet.read()?, gear });
    }
    let mut opened = 0;
    for change in changes.iter().rev() {
        let mut rewound = HashMap::<CharacterId, bool>::new();
        for edit in &change.edits {
            if let Some(past) = pasts.get_mut(&edit.character) {
                *rewound.entry(edit.character).or_default() |= past.take_back(edit);
            }
        }
        for (past, sheet_changed) in
            rewound.iter().filter_map(|(id, changed)| Some((pasts.get(id)?, *changed)))
        {
            let mut check = || {
                guard::count("kinds of item on a character", past.gear.len(), limits::ITEMS)?;
                let Some(sheet) = sheet_changed.then(|| SavedSheet::of(&past.sheet)).transpose()? else {
                    return Ok(());
                };
                opened += sheet.json().len();
                guard::count("MiB of earlier sheets", opened >> 20, most::PAST_SHEETS >> 20)?;
                guard::count("KiB in one sheet", sheet.json().len() >> 10, most::SHEET >> 10)?;
                opens(game, &sheet)
            };
            check().map_err(within(format_args!("Undoing change #{}", change.number)))?;
        }
    }
    Ok(())
}

impl<'a> Past<'a> {
    /// Says whether the edit was to the sheet.
    fn take_back(&mut self, edit: &'a Edit) -> bool {
        match (edit.part.split_once('.'), &edit.before) {
            (Some(("sheet", key)), Some(before)) => drop(self.sheet.insert(key.into(), before.clone())),
            (Some(("sheet", key)), None) => drop(self.sheet.swap_remove(key)),
            (Some(("gear", name)), Some(_)) => drop(self.gear.insert(name)),
            (Some(("gear", name)), None) => drop(self.gear.remove(name)),
            _ => {}
        }
        edit.part.starts_with("sheet.")
    }
}
