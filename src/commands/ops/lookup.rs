//! Which character a command means. What the viewer can't see is never found, suggested or clashed with.

use std::collections::HashSet;

use itertools::join;

use crate::commands::frame::context::Context;
use crate::commands::frame::failure::Result;
use crate::commands::frame::labels::{DETAIL, value_of};
use crate::commands::frame::options::{CHARACTER, TARGET, TARGETS};
use crate::ids::CharacterId;
use crate::refusal::{Refusal, refusal, refuse};
use crate::rules::names::{NPC_MARK, PARTY};
use crate::rules::{Role, Topic};
use crate::store::access::{Gm, Owned, Viewer};
use crate::store::characters::{Character, CharacterSummary, Status};
use crate::store::{Db, characters};
use crate::{limits, text};

const PLAYER_MARK: &str = "(player)";

/// For each character, the text that finds it and no other.
pub fn labels(characters: &[CharacterSummary]) -> Vec<String> {
    let npcs = characters.iter().filter(|character| character.is_npc());
    let npcs: Vec<_> = npcs.map(|npc| text::unaccented(&npc.name)).collect();
    let npc_words: HashSet<_> = npcs.iter().flat_map(|name| name.split(' ')).collect();
    let may_clash = |name: &str| {
        !npcs.is_empty() && text::unaccented(name).split(' ').all(|word| npc_words.contains(word))
    };
    let label = |character: &CharacterSummary| {
        let name = &character.name;
        if character.is_npc() || may_clash(name) { marked(character) } else { name.clone() }
    };
    characters.iter().map(label).collect()
}

fn marked(character: &CharacterSummary) -> String {
    format!("{} {}", character.name, if character.is_npc() { NPC_MARK } else { PLAYER_MARK })
}

/// A name as a suggestion spells it, and whether that says it is an NPC's.
pub fn unmarked(typed: &str) -> (&str, Option<bool>) {
    let is_status = |(_, detail): &(_, &str)| detail.parse::<Status>().is_ok();
    let typed = typed.rsplit_once(DETAIL).filter(is_status).map_or(typed, |(name, _)| name);
    let without = |mark: &str| {
        let (name, ending) = typed.split_at_checked(typed.len().checked_sub(mark.len())?)?;
        ending.eq_ignore_ascii_case(mark).then(|| name.trim_end())
    };
    let mut marks = [(NPC_MARK, true), (PLAYER_MARK, false)].into_iter();
    marks.find_map(|(mark, npc)| Some((without(mark)?, Some(npc)))).unwrap_or((typed, None))
}

/// The characters that `typed` could mean. A player can take any name, so one that fits both a player's character
/// and an NPC is never settled in favour of either.
fn candidates(db: &Db, viewer: &Viewer, typed: &str) -> Result<Vec<CharacterSummary>> {
    let (name, npc) = unmarked(typed);
    let fitting = |among: Vec<CharacterSummary>| text::fitting(name, among, |character| &character.name);
    if let Some(exact) = characters::named(db, viewer, name, npc.unwrap_or(false))? {
        let first_word = text::unaccented(name).split(' ').next().unwrap_or_default().to_owned();
        let rivals =
            viewer.gm().filter(|_| npc.is_none()).map(|gm| characters::npcs_with(db, gm, &first_word));
        return Ok(std::iter::once(exact).chain(fitting(rivals.transpose()?.unwrap_or_default())).collect());
    }
    let mut all = characters::list(db, viewer)?;
    // The mark can also be part of a name.
    if let Some(literal) = all.iter().find(|character| npc.is_some() && text::same(&character.name, typed)) {
        return Ok(vec![literal.clone()]);
    }
    all.retain(|character| npc.is_none_or(|npc| npc == character.is_npc()));
    let (npcs, players) = all.into_iter().partition(CharacterSummary::is_npc);
    Ok([fitting(players), fitting(npcs)].concat())
}

/// `None` if the name is nobody's.
pub fn search(db: &Db, viewer: &Viewer, typed: &str) -> Result<Option<CharacterSummary>> {
    let mut found = candidates(db, viewer, typed)?;
    if found.len() > 1 {
        let both_kinds =
            found.iter().any(CharacterSummary::is_npc) && !found.iter().all(CharacterSummary::is_npc);
        let name = |one: &CharacterSummary| if both_kinds { marked(one) } else { one.name.clone() };
        let (typed, names) = (text::shorten(typed, limits::NAME), join(found.iter().take(8).map(name), ", "));
        refuse!(
            "More than one character here fits \"{typed}\": {names}. Which one? Type it as it stands here."
        );
    }
    Ok(found.pop())
}

pub fn find(db: &Db, viewer: &Viewer, typed: &str) -> Result<CharacterSummary> {
    if let Some(found) = search(db, viewer, typed)? {
        return Ok(found);
    }
    let (all, typed) = (characters::list(db, viewer)?, text::shorten(typed, limits::NAME));
    let hint = text::did_you_mean(unmarked(&typed).0, all.iter().map(|character| character.name.as_str()));
    refuse!("There is no character here called \"{typed}\".{hint} /character list shows them all.")
}

/// The viewer's own character: the one they chose while it lives, or else their only living one.
pub fn active(db: &Db, viewer: &Viewer) -> Result<Option<CharacterSummary>> {
    let chosen = viewer.active.map(|id| characters::summary(db, viewer, id)).transpose()?.flatten();
    let chosen = chosen.filter(|character| character.owner == Some(viewer.member()));
    if chosen.as_ref().is_some_and(|character| character.status == Status::Alive) {
        return Ok(chosen);
    }
    let mut living = characters::owned_by(db, viewer.campaign.id, viewer.member())?;
    living.retain(|character| character.status == Status::Alive);
    Ok(living.pop().filter(|_| living.is_empty()).or(chosen))
}

/// The one in the `character` option, or the viewer's own.
pub fn chosen(ctx: &Context, viewer: &Viewer) -> Result<CharacterSummary> {
    match ctx.args.get(&CHARACTER) {
        Some(typed) => find(ctx.db, viewer, &typed),
        None => Ok(active(ctx.db, viewer)?.ok_or_else(|| {
            refusal!(
                "You have no character in play here. Roll one with /character create, finish one with \
                 /character resume, or pick one with /character use."
            )
        })?),
    }
}

/// The one in a GM's `character` option.
pub fn target(ctx: &Context, gm: Gm) -> Result<CharacterSummary> {
    find(ctx.db, &gm, &ctx.args.require(&TARGET)?)
}

/// The same, or for `party` every living player character.
pub fn targets(ctx: &Context, gm: Gm) -> Result<Vec<CharacterSummary>> {
    if text::same(value_of(&ctx.args.require(&TARGETS)?), PARTY) {
        party(ctx, gm)
    } else {
        Ok(vec![target(ctx, gm)?])
    }
}

pub fn party(ctx: &Context, gm: Gm) -> Result<Vec<CharacterSummary>> {
    let party = characters::party(ctx.db, gm.campaign.id)?;
    if party.is_empty() {
        refuse!("The party has no living characters yet. Players roll theirs with /character create.");
    }
    Ok(party)
}

fn gone() -> Refusal {
    refusal!("That character is not here any more. /character list shows who is.")
}

pub fn summary(db: &Db, viewer: &Viewer, id: CharacterId) -> Result<CharacterSummary> {
    Ok(characters::summary(db, viewer, id)?.ok_or_else(gone)?)
}

pub fn load(db: &Db, viewer: &Viewer, id: CharacterId) -> Result<Character> {
    Ok(characters::get(db, viewer, id)?.ok_or_else(gone)?)
}

pub fn load_chosen(ctx: &Context, viewer: &Viewer) -> Result<Character> {
    load(ctx.db, viewer, chosen(ctx, viewer)?.id)
}

/// The same, once it is sure that the viewer may act for them.
pub fn load_played(ctx: &Context, viewer: &Viewer) -> Result<Character> {
    let character = load_chosen(ctx, viewer)?;
    playing(viewer, &character)?;
    Ok(character)
}

pub fn owned<'a>(viewer: &Viewer, character: &'a CharacterSummary) -> Result<Owned<'a>, Refusal> {
    let name = &character.name;
    viewer
        .owned(character)
        .ok_or_else(|| refusal!("{name} is not yours. Only their player or a GM can do that."))
}

/// For what a character does in play. A GM may act for the dead and the retired too.
pub fn playing<'a>(viewer: &Viewer, character: &'a CharacterSummary) -> Result<Owned<'a>, Refusal> {
    let owned = owned(viewer, character)?;
    if character.status != Status::Alive && !viewer.is_gm() {
        refuse!("{} is {}. A GM can change that with /gm status.", character.name, character.status);
    }
    Ok(owned)
}

/// The topic of this role that a member typed, in the rules' own spelling.
pub fn topic(topics: &[Topic], role: Role, kind: &str, typed: &str) -> Result<String, Refusal> {
    let topics = topics.iter().filter(|topic| topic.role == role);
    text::named(kind, typed, topics, |topic| &topic.name).map(|topic| topic.name.clone())
}
