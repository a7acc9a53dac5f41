//! The characters in a file, and both sides of each edit to them.
//!
//! An edit is checked on its own. Whether the whole sheet would still open without it is checked when a GM undoes it.

use std::collections::HashSet;

use serde::Serialize;
use serde_json::value::RawValue;

use super::members::Members;
use super::within;
use crate::ids::MemberId;
use crate::limits;
use crate::limits::import as most;
use crate::refusal::{Refusal, refusal, refuse};
use crate::rules::names::legal_name;
use crate::rules::{
    Condition, Counter, Defence, Game, Gear, Item, Options, SavedSheet, SheetContext, Stance,
};
use crate::store::archive::{CharacterRecord, EditRecord};
use crate::store::changes::{CONDITION, DEFENCE, TRACK, WEAPON};
use crate::store::characters::Status;
use crate::text::Key;
use crate::transfer::guard;
use crate::transfer::guard::typed;

/// The characters that have been admitted so far.
#[derive(Default)]
pub struct Cast {
    /// Each name, with whether it is an NPC's. An NPC may share a name with a player's character.
    names: HashSet<(Key, bool)>,
    players_in_play: usize,
    npcs_in_play: usize,
    /// Whether the holder of the campaign's own tracks has been met.
    has_clocks: bool,
}

impl Cast {
    /// Retires a character who would be one too many in play, and says whether it did.
    pub fn retire_if_full(&self, character: &mut CharacterRecord) -> bool {
        let in_play = if character.owner.is_none() { self.npcs_in_play } else { self.players_in_play };
        let is_too_many = character.status.takes_a_place() && in_play >= most::IN_PLAY;
        if is_too_many {
            character.status = Status::Retired;
        }
        is_too_many
    }

    pub fn admit(&mut self, game: &dyn Game, character: &mut CharacterRecord) -> Result<(), Refusal> {
        check(game, character).map_err(within(&character.name))?;
        if character.status == Status::Campaign {
            if std::mem::replace(&mut self.has_clocks, true) || character.owner.is_some() {
                refuse!("That file's campaign has its own tracks twice, or gives them to a member.");
            }
            return Ok(());
        }
        let npc = character.owner.is_none();
        if character.status != Status::Erased && !self.names.insert((Key::of(&character.name), npc)) {
            refuse!("That file has two characters called {}.", character.name);
        }
        let (kind, in_play) =
            if npc { ("NPCs", &mut self.npcs_in_play) } else { ("characters", &mut self.players_in_play) };
        *in_play += usize::from(character.status.takes_a_place());
        guard::count(kind, *in_play, most::IN_PLAY)
    }
}

/// Refuses a sheet that its game can't load. Neither the settings nor the gear affect that, so both are left empty.
pub fn opens(game: &dyn Game, sheet: &SavedSheet) -> Result<(), Refusal> {
    game.load(sheet, SheetContext::new(&Options::default(), &Gear::default())).map(drop)
}

fn check(game: &dyn Game, character: &mut CharacterRecord) -> Result<(), Refusal> {
    character.name = legal_name(&character.name)?;
    guard::fit_line(&mut character.summary, most::SUMMARY);
    guard::figure("their attempt", character.attempt)?;
    guard::figure("their count of awards", character.awards)?;
    character.sheet = guard::sheet(&character.sheet)?;
    character.gear = guard::gear(&character.gear)?;
    guard::profile(&mut character.profile)?;
    character.stance.check()?;
    character.counters = std::mem::take(&mut character.counters).checked()?;
    character
        .portrait
        .iter()
        .try_for_each(|jpeg| guard::picture("a portrait", &jpeg.0, limits::PORTRAIT_PIXELS))?;
    if matches!(character.status, Status::Erased | Status::Campaign) {
        Ok(())
    } else {
        opens(game, &character.sheet)
    }
}

/// Checks the values before and after an edit, as the edited part itself is checked. Each is then serialised as the
/// database has it, because an undo compares them as text.
pub fn edit(edit: &mut EditRecord, members: &mut Members) -> Result<(), Refusal> {
    let EditRecord { part, before, after, .. } = edit;
    guard::text("the name of a part", part, most::SUMMARY)?;
    let optional = ["sheet.", "gear.", CONDITION, TRACK].iter().any(|start| part.starts_with(start));
    if !optional && (before.is_none() || after.is_none()) {
        refuse!("Its edit of {part} needs a value before and after.");
    }
    for side in [before, after].into_iter().flatten() {
        *side = match part.split_once('.').unwrap_or((part, "")) {
            ("name", "") => raw(&legal_name(&typed::<String>(side)?)?),
            ("status", "") => match typed::<Status>(side)? {
                Status::Campaign => Err(refusal!("It makes a character into the campaign.")),
                status => raw(&status),
            },
            _ if part == WEAPON => {
                let stance = Stance { weapon: typed(side)?, ..Stance::default() };
                stance.check().and_then(|()| raw(&stance.weapon))
            }
            _ if part == DEFENCE => raw(&typed::<Defence>(side)?),
            _ if part.starts_with(CONDITION) => {
                typed(side).and_then(|one: Condition| one.check().and_then(|()| raw(&one)))
            }
            ("track", _) => typed(side).and_then(|one: Counter| one.check().and_then(|()| raw(&one))),
            ("owner", "") => {
                let owner: Option<MemberId> = typed(side)?;
                // An undo could give the character back to this member.
                owner.into_iter().try_for_each(|owner| members.name(owner))?;
                raw(&owner)
            }
            ("summary", "") => {
                let mut summary = typed(side)?;
                guard::fit_line(&mut summary, most::SUMMARY);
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
