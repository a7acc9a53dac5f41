//! What follows an action that stands: the fight moves on, and each audience gets its account.

use super::{Arena, Cast, Played};
use crate::commands::frame::context::Context;
use crate::commands::frame::failure::Result;
use crate::commands::ops::{rolls, waiting};
use crate::dice::Luck;
use crate::ids::RequestId;
use crate::rules::fight::{AttackOrder, Doer, Event, NearMiss, Outcome, Play};
use crate::rules::{FateMode, SeatId, TrackId};
use crate::secret::Secret;
use crate::store::fights::{self, Fight, Pending, Step};
use crate::store::panels::{self, Panel};
use crate::store::{access, ledger};
use crate::views::action::TurnPage;
use crate::views::fight::{FightView, Report, spent};
use crate::views::{Private, Public};

/// An action that has been played to its end.
pub(super) struct Finished<'a> {
    pub pending: Panel<Pending>,
    pub outcome: Outcome<'a>,
    /// The turn has gone to someone else.
    pub has_passed: bool,
    /// The turn's card no longer shows how things stand.
    pub outdates_card: bool,
    pub luck: Luck,
}

impl Arena<'_> {
    pub(super) fn conclude(&mut self, ctx: &mut Context, cast: &Cast, action: &Finished) -> Result<Played> {
        let Finished { pending, outcome, has_passed, luck, .. } = action;
        let (step, play, is_end) = (pending.id, &pending.state.play, pending.state.play == Play::EndFight);
        if pending.state.victim.is_some() {
            panels::remove(ctx.db, pending)?;
        }
        let (before, miss) = (self.panel.state.clone(), payable_miss(outcome));
        let has_changed = self.save_characters(ctx, cast, outcome, pending)?;
        let is_new_card = action.outdates_card && self.is_fight && !is_end;
        if self.is_fight {
            self.panel.revision += u32::from(is_new_card);
            self.move_on(ctx, action)?;
        }
        if self.viewer.is_some() && (self.is_fight || miss.is_some()) {
            let (fight, revision) = (self.is_fight.then_some(self.panel.id), self.panel.revision);
            let state =
                Step { fight, before: before.clone(), revision, ended_the_fight: is_end, miss: miss.clone() };
            let panel =
                Panel { id: step, channel: self.panel.channel, ..ctx.panel(self.panel.campaign, state) };
            panels::save(ctx.db, &panel)?;
        }

        let view = FightView { panel: &self.panel, seats: &outcome.seats };
        let mode = self.viewer.map_or(FateMode::None, |viewer| viewer.campaign.fate);
        // Whether a foe's sheet changed follows from its figures, so the button can't depend on it.
        let can_undo = self.viewer.is_some()
            && (self.is_fight || has_changed || before.order.iter().any(|one| one.member.is_none()));
        let report = Report { view, step, play, can_undo, can_turn: miss.is_some(), mode };
        let news = self.news(&report, &before, &outcome.events);
        let gm = self.viewer.and_then(access::Viewer::gm);
        let details = gm.map(|gm| details(ctx, gm, cast, &report, action)).transpose()?;

        let doer = doer_of(play, &before);
        let is_a_roll =
            luck.dice > 0 && matches!(play, Play::Attack { .. } | Play::Perform(..) | Play::Fate(_));
        if let Some((viewer, doer)) = self.viewer.zip(doer)
            && is_a_roll
            && news.is_some()
            && !is_gms(&before, doer)
        {
            rolls::record_action(
                ctx,
                viewer,
                cast.character(doer).map(|one| &one.listed),
                &play.summary(),
                *luck,
            )?;
        }
        Ok(Played {
            news,
            details,
            is_backstage: doer.is_some_and(|doer| is_gms(&before, doer))
                && self.viewer.is_some()
                && *play != Play::EndTurn,
            board: self.is_fight.then(|| view.board(is_end)),
            turn: is_new_card.then(|| view.turn(TurnPage::Main, *has_passed)),
        })
    }

    /// Stores the fight as the action left it or, if that was its end, puts it in the journal.
    fn move_on(
        &mut self,
        ctx: &Context,
        Finished { pending, outcome, has_passed, .. }: &Finished,
    ) -> Result<()> {
        self.follow(outcome, *has_passed, pending.id);
        if pending.state.play == Play::EndFight {
            self.record(ctx, outcome, pending.id)?;
            fights::forget_steps(ctx.db, &self.panel)?;
            return Ok(panels::remove(ctx.db, &self.panel)?);
        }
        panels::save(ctx.db, &self.panel)?;
        let at_table = self.viewer.filter(|_| *has_passed);
        at_table.map_or(Ok(()), |viewer| waiting::begin(ctx, &viewer.campaign, self.panel.id))
    }

    /// Copies the order, the clock and what each has done from the battle into the fight.
    fn follow(&mut self, outcome: &Outcome, has_passed: bool, step: RequestId) {
        let fight = &mut self.panel.state;
        (fight.round, fight.turn, fight.last) = (outcome.clock.round, outcome.clock.turn, Some(step));
        fight.order.sort_by_key(|combatant| outcome.seats.iter().position(|seat| seat.id == combatant.seat));
        for (combatant, seat) in fight.order.iter_mut().zip(&outcome.seats) {
            (combatant.total, combatant.thousandths, combatant.tiebreak) = seat.rank;
            combatant.exertion = seat.actor.as_ref().map(|actor| actor.exertion.clone()).unwrap_or_default();
        }
        if has_passed {
            fight.picked = AttackOrder::default();
        }
    }

    /// What the table is told. Outside a fight, that is nothing of what concerns only the GMs' characters.
    fn news(&self, report: &Report, before: &Fight, events: &[Event]) -> Option<Public> {
        if !self.is_fight && before.order.iter().all(|one| one.member.is_none()) {
            return None;
        }
        let is_secret = report.mode == FateMode::Secret;
        let is_typed_harm = matches!(report.play, Play::Harm { .. })
            && !(is_secret && self.viewer.is_some_and(access::Viewer::is_gm));
        let seen = events.iter().cloned().filter_map(|event| match event {
            Event::Wounded { who, .. } if is_typed_harm && !is_gms(before, who) => Some(event),
            event => event.for_the_table(|seat| is_gms(before, seat), is_secret),
        });
        report.for_the_table(&seen.collect::<Vec<_>>())
    }
}

/// Every figure, and what is left of any secret fate that was spent.
fn details(
    ctx: &Context,
    gm: access::Gm,
    cast: &Cast,
    report: &Report,
    action: &Finished,
) -> Result<Private> {
    let spenders = cast.characters.iter().filter(|(_, one)| action.pending.state.spenders.contains(&one.id));
    let lines = spenders.map(|(_, one)| {
        Ok(ledger::balance(ctx.db, gm, one, TrackId::SecretFate)?.map(|left| spent(one, left)))
    });
    let lines = lines.collect::<Result<Secret<Vec<_>>>>()?;
    Ok(lines.map(|lines| report.for_gm(gm, &action.outcome.events).noting(lines)).into())
}

/// A near miss whose attacker has an open fate point to turn it with.
fn payable_miss(outcome: &Outcome) -> Option<NearMiss> {
    let miss = outcome.near_miss.as_ref()?;
    let attacker = outcome.seats.iter().find(|seat| seat.id == miss.attacker)?.actor.as_ref()?;
    (attacker.lost(TrackId::Fate) > 0).then(|| miss.clone())
}

fn is_gms(fight: &Fight, seat: SeatId) -> bool {
    fight.combatant(seat).is_some_and(|one| one.member.is_none())
}

/// Whose action it is, or whom it is done to if it is nobody's.
fn doer_of(play: &Play, fight: &Fight) -> Option<SeatId> {
    let acting = || fight.order.get(fight.turn).filter(|_| fight.round > 0).map(|one| one.seat);
    match play {
        Play::Attack { from: who, .. }
        | Play::Perform(Doer::One(who, _), _)
        | Play::Reload(Doer::One(who, _))
        | Play::Draw(Doer::One(who, _), _)
        | Play::Defend(Doer::One(who, _), _)
        | Play::Harm { who, .. }
        | Play::Heal { who, .. }
        | Play::Give { who, .. }
        | Play::Remove { who, .. }
        | Play::Settle { who, .. } => Some(*who),
        Play::Fate(miss) => Some(miss.attacker),
        Play::Together { .. }
        | Play::Perform(..)
        | Play::Reload(_)
        | Play::Draw(..)
        | Play::Defend(..)
        | Play::EndTurn => acting(),
        Play::TakeOverTurn | Play::Rest { .. } | Play::EndFight => None,
    }
}
