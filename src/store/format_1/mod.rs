//! What the first release stored, brought up to date: once in a database, and in each file as it is imported.

pub mod damage;
pub mod rules;

use std::collections::{BTreeMap, HashMap, HashSet};

use rusqlite::Transaction;
use rusqlite_migration::HookResult;
use serde_json::value::RawValue;

use super::archive::{ChangeRecord, CharacterRecord, EditRecord, RollRecord};
use super::characters::Status;
use super::db::{Json, json};
use super::fights::Fight;
use super::rolls::{CheckRequest, Recipe};
use crate::ids::{CampaignId, ChangeNumber, CharacterId, RequestId};
use crate::limits;
use crate::rules::TrackId;
use crate::text::{self, Key};

/// The names in use, among players' characters and among NPCs.
#[derive(Default)]
struct Names(HashSet<(Key, bool)>);

impl Names {
    /// Format 1 let invisible letters make a name, or tell two apart. Such a name gets visible ones.
    fn claim(&mut self, name: &str, npc: bool) -> String {
        let name = visible(name);
        text::numbered(name, limits::NAME)
            .find(|name| self.0.insert((Key::of(name), npc)))
            .unwrap_or_default()
    }
}

pub fn visible(name: &str) -> &str {
    if text::is_blank(name) { "Unnamed" } else { name }
}

/// What the table may learn of a roll that used an NPC's figures, read back from how format 1 showed it.
fn brief(recipe: &Recipe, summary: &str, shown: &str) -> String {
    match recipe {
        Recipe::Dice(_) | Recipe::Styled(..) | Recipe::Action(_) => {
            summary.split_once(" on ").map_or("", |(totals, _)| totals).into()
        }
        Recipe::Check(request) => {
            let (stat, verdict) = summary.split_once(": ").unwrap_or_default();
            let outcome = match (shown.contains("\n✅"), shown.contains("\n❌"), request.against.is_some())
            {
                (true, _, true) => "✅ Wins",
                (true, _, false) => "✅ Success",
                (_, true, true) => "❌ Loses",
                (_, true, false) => "❌ Failure",
                (.., true) => "A tie",
                // With nothing to beat, a verdict starts with the total.
                _ => verdict.split([' ', ',', '.', ':']).next().unwrap_or_default(),
            };
            format!("{stat}: {outcome}")
        }
    }
}

pub(super) fn upgrade_database(db: &Transaction) -> HookResult {
    rename_characters(db)?;
    let sql = "SELECT id, recipe, summary, text FROM rolls WHERE EXISTS (
                   SELECT 1 FROM characters WHERE id IN (character, recipe ->> '$.check.against[0]')
                   AND owner IS NULL AND sheet <> '{}')";
    let read = |row: &rusqlite::Row| {
        let (summary, shown): (String, String) = (row.get(2)?, row.get(3)?);
        Ok((brief(&json(row, 1)?, &summary, &shown), row.get::<_, RequestId>(0)?))
    };
    for roll in db.prepare(sql)?.query_map([], read)?.collect::<Result<Vec<_>, _>>()? {
        db.prepare_cached("UPDATE rolls SET brief = ? WHERE id = ?")?.execute(roll)?;
    }
    link_combatants(db)
}

fn rename_characters(db: &Transaction) -> HookResult {
    type Row = (CampaignId, CharacterId, String, bool);
    let sql = "SELECT campaign, id, name, owner IS NULL FROM characters WHERE status <> 'erased' ORDER BY length(name), id";
    let all = db.prepare(sql)?.query_map([], |row| Row::try_from(row))?.collect::<Result<Vec<_>, _>>()?;
    // Out of the way first, since a new key can be another character's old one.
    db.execute("UPDATE characters SET key = char(10) || id WHERE status <> 'erased'", [])?;
    let mut campaigns = HashMap::<_, Names>::new();
    for (campaign, id, name, npc) in all {
        let name = campaigns.entry(campaign).or_default().claim(&name, npc);
        db.prepare_cached("UPDATE characters SET name = ?, key = ?, words = ? WHERE id = ?")?.execute((
            &name,
            text::fold(&name),
            text::unaccented(&name),
            id,
        ))?;
    }
    Ok(())
}

/// Format 1 knew a combatant by name alone.
fn link_combatants(db: &Transaction) -> HookResult {
    type Row = (RequestId, CampaignId, Json<Fight>);
    let sql = "SELECT id, campaign, state FROM panels WHERE kind = 'fight' AND campaign IS NOT NULL";
    let fights = db.prepare(sql)?.query_map([], |row| Row::try_from(row))?.collect::<Result<Vec<_>, _>>()?;
    let mut find = db.prepare(
        "SELECT max(id) FROM characters WHERE campaign = ? AND key = ? AND owner IS ? AND status <> 'erased'",
    )?;
    for (id, campaign, Json(mut fight)) in fights {
        for combatant in &mut fight.order {
            combatant.character =
                find.query_row((campaign, text::fold(&combatant.name), combatant.member), |row| row.get(0))?;
        }
        db.execute("UPDATE panels SET state = ? WHERE id = ?", (Json(fight), id))?;
    }
    Ok(())
}

/// Upgrades a file's items one by one, under the file's own ids. Its characters come first, then a survey of its changes.
#[derive(Default)]
pub struct FileUpgrade {
    names: Names,
    /// The name of each character that no erasure has blanked, and whether it is an NPC.
    kept: HashMap<CharacterId, (String, bool)>,
    /// Whether a character was an NPC until a change gave it another owner.
    handovers: BTreeMap<(CharacterId, ChangeNumber), bool>,
    wounds: HashMap<CharacterId, damage::History>,
}

impl FileUpgrade {
    pub fn character(&mut self, character: &mut CharacterRecord) {
        character.name = match character.status {
            Status::Erased => visible(&character.name).into(),
            _ => self.names.claim(&character.name, character.owner.is_none()),
        };
        let lost = damage::take(&mut character.sheet);
        self.wounds.insert(character.id, damage::History::ending_at(lost));
        character.balances.iter_mut().for_each(|claimed| claimed.set(TrackId::Damage, lost));
        if character.sheet.json() != "{}" {
            let name = text::shorten(&character.name, limits::NAME).into();
            self.kept.insert(character.id, (name, character.owner.is_none()));
        }
    }

    /// The first pass over the changes. Returns how many handovers have been noted in all.
    pub fn survey(&mut self, change: &ChangeRecord) -> usize {
        for edit in change.edits.iter().filter(|edit| damage::is_part(&edit.part)) {
            self.wounds
                .entry(edit.character)
                .and_modify(|history| history.note(edit.before.as_deref().map(RawValue::get)));
        }
        for edit in change.edits.iter().filter(|edit| edit.part == "owner") {
            let was_npc = edit.before.as_ref().is_some_and(|before| before.get() == "null");
            self.handovers.insert((edit.character, change.number), was_npc);
        }
        self.handovers.len()
    }

    fn is_npc(&self, id: CharacterId) -> bool {
        self.kept.get(&id).is_some_and(|(_, npc)| *npc)
    }

    pub fn change(&mut self, change: &mut ChangeRecord) {
        for EditRecord { character, part, after, .. } in &change.edits {
            let Some(history) = self.wounds.get_mut(character) else { continue };
            let amounts = history.amounts(part, after.as_deref().map(RawValue::get));
            change.entries.extend(amounts.map(|amount| damage::entry(*character, amount)));
        }
        change.edits.retain(|edit| !damage::is_part(&edit.part));
        for entry in &mut change.entries {
            let id = entry.character;
            let mut later = self.handovers.range((id, change.number)..=(id, ChangeNumber(u64::MAX)));
            let next = later.find(|((_, number), _)| *number > change.number);
            entry.as_npc = next.map_or_else(|| self.is_npc(id), |(_, was_npc)| *was_npc);
        }
        for edit in change.edits.iter_mut().filter(|edit| edit.part == "name") {
            for side in [&mut edit.before, &mut edit.after].into_iter().flatten() {
                let name = serde_json::from_str::<String>(side.get());
                if let Ok(name) = name.and_then(|name| serde_json::value::to_raw_value(visible(&name))) {
                    *side = name;
                }
            }
        }
    }

    pub fn roll(&self, roll: &mut RollRecord) {
        roll.name = roll.character.and_then(|id| self.kept.get(&id)).map(|(name, _)| name.clone());
        let opponent = if let Recipe::Check(CheckRequest { against: Some((id, _)), .. }) = roll.recipe {
            Some(id)
        } else {
            None
        };
        if roll.character.into_iter().chain(opponent).any(|id| self.is_npc(id)) {
            roll.brief = Some(brief(&roll.recipe, &roll.summary, &roll.text));
        }
    }
}
