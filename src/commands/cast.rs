//! Which character a command means. What the viewer can't see is never found, suggested or clashed with.

use super::answer::Result;
use super::scene::Scene;
use crate::ids::CharacterId;
use crate::limits;
use crate::refusal::{Refusal, refusal, refuse};
use crate::store::Db;
use crate::store::access::{Gm, Owned, Viewer};
use crate::store::characters::{self, Character, Listed, Status};
use crate::text;

pub const PARTY: &str = "party";
const NPC_MARK: &str = "(NPC)";

/// The text that finds this character and no other.
pub fn label(character: &Listed) -> String {
    if character.is_npc() { format!("{} {NPC_MARK}", character.name) } else { character.name.clone() }
}

pub fn find(db: &Db, viewer: &Viewer, typed: &str) -> Result<Listed> {
    let marked = typed.strip_suffix(NPC_MARK);
    if marked.is_none()
        && let Some(player) = characters::named(db, viewer, typed, false)?
    {
        return Ok(player);
    }
    if let Some(npc) = characters::named(db, viewer, marked.unwrap_or(typed), true)? {
        return Ok(npc);
    }
    let found =
        text::named("character here", typed, characters::list(db, viewer)?, |character| &character.name);
    Ok(found.map_err(|cause| refusal!("{cause} /character list shows them all."))?)
}

/// The viewer's own character: the one they chose while it lives, or else their only living one.
pub fn active(db: &Db, viewer: &Viewer) -> Result<Option<Listed>> {
    let chosen = viewer.active.map(|id| characters::listed(db, viewer, id)).transpose()?.flatten();
    let chosen = chosen.filter(|character| character.owner == Some(viewer.member()));
    if chosen.as_ref().is_some_and(|character| character.status == Status::Alive) {
        return Ok(chosen);
    }
    let mut living = characters::owned_by(db, viewer.campaign.id, viewer.member())?;
    living.retain(|character| character.status == Status::Alive);
    Ok(living.pop().filter(|_| living.is_empty()).or(chosen))
}

/// The one in the `character` option, or the viewer's own.
pub fn chosen(scene: &Scene, viewer: &Viewer) -> Result<Listed> {
    match scene.args.text("character") {
        Some(typed) => find(scene.db, viewer, &typed),
        None => Ok(active(scene.db, viewer)?.ok_or_else(|| {
            refusal!(
                "You have no character in play here. Roll one with /character create, finish one with \
                 /character resume, or pick one with /character use."
            )
        })?),
    }
}

/// The one in a GM's `character` option.
pub fn target(scene: &Scene, gm: Gm) -> Result<Listed> {
    find(scene.db, &gm, &scene.args.required("character")?)
}

/// The same, or for `party` every living player character.
pub fn targets(scene: &Scene, gm: Gm) -> Result<Vec<Listed>> {
    if text::same(&scene.args.required("character")?, PARTY) {
        party(scene, gm)
    } else {
        Ok(vec![target(scene, gm)?])
    }
}

pub fn party(scene: &Scene, gm: Gm) -> Result<Vec<Listed>> {
    let party = characters::party(scene.db, gm.campaign.id)?;
    if party.is_empty() {
        refuse!("The party has no living characters yet. Players roll theirs with /character create.");
    }
    Ok(party)
}

fn gone() -> Refusal {
    refusal!("That character is not here any more. /character list shows who is.")
}

pub fn listed(db: &Db, viewer: &Viewer, id: CharacterId) -> Result<Listed> {
    Ok(characters::listed(db, viewer, id)?.ok_or_else(gone)?)
}

pub fn load(db: &Db, viewer: &Viewer, id: CharacterId) -> Result<Character> {
    Ok(characters::get(db, viewer, id)?.ok_or_else(gone)?)
}

pub fn load_chosen(scene: &Scene, viewer: &Viewer) -> Result<Character> {
    load(scene.db, viewer, chosen(scene, viewer)?.id)
}

pub fn owned<'a>(viewer: &Viewer, character: &'a Listed) -> Result<Owned<'a>, Refusal> {
    let name = &character.name;
    viewer
        .owned(character)
        .ok_or_else(|| refusal!("{name} is not yours. Only their player or a GM can do that."))
}

/// For what a character does in play. A GM may act for the dead and the retired too.
pub fn playing<'a>(viewer: &Viewer, character: &'a Listed) -> Result<Owned<'a>, Refusal> {
    let owned = owned(viewer, character)?;
    if character.status != Status::Alive && !viewer.is_gm() {
        refuse!("{} is {}. A GM can change that with /gm status.", character.name, character.status);
    }
    Ok(owned)
}

/// A name tidied, unless no character may have it.
pub fn legal_name(typed: &str) -> Result<String, Refusal> {
    let name = text::one_line(typed);
    let key = text::fold(&name);
    if !key.chars().any(|letter| letter.is_alphanumeric() || u32::from(letter) > 0x2100)
        || name.chars().count() > limits::NAME
    {
        refuse!("A name needs a letter, and can have up to {} characters.", limits::NAME);
    }
    if key == PARTY || key.ends_with(&text::fold(NPC_MARK)) {
        refuse!("Commands use \"{PARTY}\" and \"{NPC_MARK}\" for themselves. Pick another name.");
    }
    Ok(name)
}

/// Whether another player character, or another NPC, has the name.
pub fn is_taken(
    db: &Db,
    viewer: &Viewer,
    name: &str,
    npc: bool,
    except: Option<CharacterId>,
) -> Result<bool> {
    Ok(characters::named(db, viewer, name, npc)?.is_some_and(|other| Some(other.id) != except))
}

pub fn taken(name: &str) -> Refusal {
    refusal!("There is already a character called {name} here. One of the two needs another name.")
}

pub fn ensure_free(db: &Db, viewer: &Viewer, character: &Listed) -> Result<()> {
    let clash = is_taken(db, viewer, &character.name, character.is_npc(), Some(character.id))?;
    if clash { Err(taken(&character.name).into()) } else { Ok(()) }
}

pub fn ensure_room(db: &Db, viewer: &Viewer, npc: bool, more: usize) -> Result<()> {
    if characters::count(db, viewer.campaign.id, npc)? + more > limits::CHARACTERS {
        let kind = if npc { "NPCs" } else { "characters" };
        refuse!(
            "A campaign holds at most {} {kind}. A GM can retire some with /gm status.",
            limits::CHARACTERS
        );
    }
    Ok(())
}
