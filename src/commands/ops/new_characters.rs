//! Storing a new character with its first ledger entries.

use super::changes::{ChangeWriter, header};
use super::lookup;
use crate::commands::frame::context::Context;
use crate::commands::frame::failure::Result;
use crate::commands::frame::rules_cache::Rulebook;
use crate::dice::{Dice, NoNames};
use crate::ids::{CharacterId, MemberId};
use crate::limits;
use crate::refusal::Refusal;
use crate::rules::{
    Audience, Balances, Created, FateMode, Game, Options, SheetContext, TrackId, invent_name,
};
use crate::secret::Secret;
use crate::store::access::Viewer;
use crate::store::changes::{ChangeKind, NewEntry, Told};
use crate::store::characters::{Character, CharacterSummary, Origin, Status};
use crate::store::{access, characters};

/// An invented name that nobody has, or a blank if none turns up.
pub fn free_name(dice: &mut dyn Dice, is_free: &dyn Fn(&str) -> bool) -> String {
    std::iter::repeat_with(|| invent_name(dice)).take(50).find(|name| is_free(name)).unwrap_or_default()
}

/// What a new character has besides what the rules made.
pub struct Identity {
    pub id: CharacterId,
    pub owner: Option<MemberId>,
    pub name: String,
    pub origin: Origin,
    pub attempt: u32,
}

impl Identity {
    pub fn into_character(
        self,
        game: &dyn Game,
        options: &Options,
        created: &Created,
    ) -> Result<Character, Refusal> {
        let Self { id, owner, name, origin, attempt } = self;
        let summary = game.load(&created.sheet, SheetContext::new(options, &created.gear))?.summary();
        let listed = CharacterSummary { id, owner, name, status: Status::Alive, summary };
        let (sheet, gear) = (created.sheet.clone(), created.gear.clone());
        let tracks = Balances::after(&created.postings, Audience::Table);
        Ok(Character { attempt, tracks, ..Character::new(listed, origin, sheet, gear) })
    }
}

/// Begins the change that holds new characters' first entries. It is their player's, whoever approved it.
pub fn begin_creation<'a>(
    ctx: &Context<'a>,
    viewer: &Viewer,
    owner: Option<MemberId>,
) -> Result<ChangeWriter<'a>> {
    let header = header(ctx, ChangeKind::Creation, Told::Nobody, "created");
    ChangeWriter::under(ctx, viewer, &header.asked_by(owner.unwrap_or(ctx.me)))
}

/// Stores one with no entries at all, such as a foe from a stat block.
pub fn store_bare(
    ctx: &Context,
    viewer: &Viewer,
    writer: &ChangeWriter,
    character: &Character,
) -> Result<()> {
    characters::insert(ctx.db, viewer.campaign.id, character)?;
    Ok(writer.recording.introduce(character.id)?)
}

/// Stores a new character with its first entries. Secret points are rolled here, where no log sees them.
pub fn store_new(
    ctx: &Context,
    viewer: &Viewer,
    writer: &ChangeWriter,
    rulebook: &Rulebook,
    (character, created): (&Character, &Created),
    secret_dice: &mut dyn Dice,
) -> Result<()> {
    let campaign = &viewer.campaign;
    store_bare(ctx, viewer, writer, character)?;
    // Only a GM's own import has hidden tracks.
    let (hidden, seen): (Vec<_>, Vec<_>) =
        created.postings.iter().cloned().partition(|one| one.track.audience() == Audience::Gm);
    writer.post_all(rulebook.terms(), lookup::owned(viewer, character)?, &seen)?;
    hidden.iter().try_for_each(|one| {
        writer.recording.post(&NewEntry::new(character, one.track, one.amount, &one.reason))
    })?;
    if campaign.fate == FateMode::Secret {
        secret_points(rulebook, viewer, character, secret_dice)?.try_map(|points| {
            writer.recording.post(&NewEntry::new(character, TrackId::SecretFate, points, "Starting fate"))
        })?;
    }
    Ok(character
        .owner
        .map_or(Ok(()), |owner| access::set_active(ctx.db, campaign.id, owner, character.id))?)
}

/// A roll that fails counts as none, because an error would tell the player something about it.
pub fn secret_points(
    rulebook: &Rulebook,
    viewer: &Viewer,
    character: &Character,
    dice: &mut dyn Dice,
) -> Result<Secret<i64>> {
    let formula = rulebook.sheet(&viewer.campaign, character)?.secret_fate();
    Ok(Secret::new(formula.roll(dice, &NoNames).map_or(0, |rolled| rolled.total().clamp(0, limits::FIGURE))))
}
