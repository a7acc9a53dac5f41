//! Writing what an action did to its characters, as one change.

use super::{Arena, Cast};
use crate::commands::frame::context::Context;
use crate::commands::frame::failure::Result;
use crate::commands::ops::changes::{ChangeWriter, stays_dead};
use crate::commands::ops::{tracks, wounds};
use crate::ids::RequestId;
use crate::rules::fight::{Outcome, Play, Side, winner};
use crate::rules::{Actor, Health, TrackId};
use crate::secret::Secret;
use crate::store::changes::{ChangeKind, NewEntry, Told};
use crate::store::characters::{Character, Status};
use crate::store::fights::Pending;
use crate::store::journal::{self, FightRecord, Foes, Matter};
use crate::store::panels::Panel;
use crate::views;

impl Arena<'_> {
    /// Puts what the table saw of a finished fight in the journal, under the id of the step that ended it.
    pub(super) fn record(&self, ctx: &Context, outcome: &Outcome, step: RequestId) -> Result<()> {
        let fight = &self.panel.state;
        let Some(campaign) = self.panel.campaign.filter(|_| fight.is_at_table && fight.round > 0) else {
            return Ok(());
        };
        let (mut foes, mut fallen) = (Vec::<Foes>::new(), Vec::new());
        for (combatant, seat) in fight.order.iter().zip(&outcome.seats) {
            let name = combatant.block.as_deref().unwrap_or(&combatant.name);
            match foes.iter_mut().find(|foes| foes.name == name).and_then(|foes| foes.count.as_mut()) {
                _ if seat.side == Side::Party => {
                    fallen.extend(combatant.character.filter(|_| !seat.is_standing()));
                }
                Some(count) => *count += 1,
                None => foes.push(Foes { name: name.into(), count: combatant.block.as_ref().map(|_| 1) }),
            }
        }
        let is_won = winner(&outcome.seats).map(|side| side == Side::Party);
        let record = Matter::Fight(FightRecord { foes, rounds: fight.round, is_won, fallen });
        Ok(journal::add(ctx.db, campaign, step, ctx.now, &record)?)
    }
    /// Says whether anything that the table sees has changed.
    pub(super) fn save_characters(
        &self,
        ctx: &mut Context,
        cast: &Cast,
        outcome: &Outcome,
        pending: &Panel<Pending>,
    ) -> Result<bool> {
        let Some((viewer, rulebook)) = self.viewer.zip(cast.rulebook.as_ref()) else { return Ok(false) };
        let Pending { play, spenders, .. } = &pending.state;
        let mut changed = Vec::new();
        for (seat, actor) in outcome.seats.iter().filter_map(|seat| Some((seat.id, seat.actor.as_ref()?))) {
            let Some(before) = cast.character(seat) else { continue };
            let is_gone = *play == Play::EndFight
                && before.is_npc()
                && self.panel.state.combatant(seat).is_some_and(|one| one.block.is_some());
            let is_same = (actor.stance(), actor.tracks()) == (&before.stance, &before.tracks);

            if !is_same || is_gone || !actor.used_up.is_empty() || !actor.unseen.is_empty() {
                let was_dead =
                    || rulebook.actor(&viewer.campaign, before).map(|actor| actor.health() == Health::Dead);
                let mut after = after(before, actor)?;
                if is_gone {
                    after.status = Status::Erased;
                } else if !before.is_npc() && before.status == Status::Alive && actor.health() == Health::Dead
                {
                    after.status = Status::Dead;
                } else if !viewer.is_gm()
                    && actor.health() != Health::Dead
                    && matches!(play, Play::Heal { .. })
                    && was_dead()?
                {
                    return Err(stays_dead(before).into());
                }
                changed.push((tracks::opened(ctx, viewer, actor, before, &after)?, after, actor));
            }
        }

        if !changed.is_empty() || !spenders.is_empty() {
            let is_tables = cast.characters.iter().any(|(_, one)| !one.is_npc()) || self.is_fight;
            let told = if is_tables { Told::Table } else { Told::Nobody };
            let writer = ChangeWriter::begin(ctx, viewer, ChangeKind::Action, told, &play.summary())?;
            writer.recording.finishes(pending.id)?;
            for (before, after, actor) in &changed {
                writer.recording.edit(before, after)?;
                tracks::add_unseen(&writer, actor, after)?;
                if wounds::follow(ctx, viewer, before, after)? {
                    ctx.alert_gms(
                        &viewer.campaign,
                        ctx.me,
                        &views::fight::awaits_ruling(after, after.stance.worst_held()),
                    )?;
                }
            }
            let spenders =
                spenders.iter().filter_map(|&id| cast.characters.iter().find(|(_, one)| one.id == id));
            for (gm, (_, spender)) in viewer.gm().into_iter().cycle().zip(spenders) {
                let entry =
                    Secret::new(NewEntry::new(spender, TrackId::SecretFate, -1, "Turned a grave wound"));
                writer.post_as_gm(rulebook.terms(), gm, spender, entry)?;
            }
        }

        Ok(!changed.is_empty())
    }
}

fn after(before: &Character, actor: &Actor) -> Result<Character> {
    let mut after =
        Character { stance: actor.stance().clone(), tracks: actor.tracks().clone(), ..before.clone() };
    for item in actor.used_up.iter().filter(|item| before.gear.find(item).is_some()) {
        if after.gear.find(item).is_some() {
            after.gear.remove(item, 1)?;
        }
    }
    Ok(after)
}
