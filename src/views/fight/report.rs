//! What came of one action, as a message.

use super::FightView;
use crate::chat::{Button, Card, Message};
use crate::dice::Rolled;
use crate::ids::RequestId;
use crate::rules::fight::{Event, Play, Seat, Side, State};
use crate::rules::{AWAITING_FATE, FateMode, SeatId, TrackId};
use crate::store::access::Gm;
use crate::text::{self, Markdown, md};
use crate::views::action::{Action, AtTable, ForGm};
use crate::views::markdown::clipped;
use crate::views::{Private, Public, figures, milestone};

/// Leaves room for a line of dice, and a line that names the campaign.
const TEXT: usize = 1_700;

pub struct Report<'r, 'v, 'a> {
    pub view: FightView<'v, 'a>,
    pub step: RequestId,
    pub play: &'r Play,
    pub can_undo: bool,
    /// A fate point could still turn a miss.
    pub can_turn: bool,
    pub mode: FateMode,
}

impl Report<'_, '_, '_> {
    fn undo(&self) -> Option<Button> {
        let campaign = self.view.panel.campaign.filter(|_| self.can_undo)?;
        Some(Action::Gm(campaign, ForGm::TakeBack(self.step)).plain("Undo"))
    }

    /// `events` hold nothing that the table may not see. `None` if there is nothing to tell.
    pub fn for_the_table(&self, events: &[Event]) -> Option<Public> {
        let view = self.view;
        if *self.play == Play::EndFight {
            return Some(self.summary());
        }
        let rest = if let Play::Rest { days } = self.play {
            Some(md!("A rest of {}.", text::plural(*days, "night")))
        } else {
            None
        };
        let death = events.iter().enumerate().find_map(|(nth, event)| match *event {
            Event::Became { who, state: State::Dead }
                if view.actor(who).is_some_and(|actor| !actor.is_npc) =>
            {
                Some((nth, who))
            }
            _ => None,
        });
        // The card tells of the death.
        let mut told = events.to_vec();
        let fallen = death.map(|(nth, who)| {
            told.remove(nth);
            who
        });
        let lines: Vec<_> = rest.into_iter().chain(view.narrate(&told)).collect();
        if lines.is_empty() && fallen.is_none() {
            return None;
        }
        let mut message = Message::text(clipped(lines, TEXT));
        message.card = fallen.map(|who| self.epitaph(who).into());
        let Some(campaign) = view.panel.campaign else { return Some(Public::new(message)) };

        let fate = view.terms().map_or("", |terms| &terms.fate);
        let spend = format!("Spend {}", text::with_article(fate));
        let turn = self.can_turn.then(|| Action::Table(campaign, AtTable::TurnMiss(self.step)).main(&spend));
        let held = events.iter().filter_map(|event| match event {
            Event::Gained { who, condition, .. } if condition == AWAITING_FATE => {
                Some((*who, view.panel.state.combatant(*who)?.character?))
            }
            _ => None,
        });
        let held: Vec<_> = held.collect();
        let decisions = held.iter().flat_map(|&(who, character)| {
            let whose = if held.len() > 1 { format!(": {}", view.name(who)) } else { String::new() };
            let can_cheat = self.mode == FateMode::Open
                && view.actor(who).is_some_and(|actor| actor.lost(TrackId::Fate) > 0);
            let cheat = can_cheat
                .then(|| Action::Table(campaign, AtTable::Cheat(character)).main(format!("{spend}{whose}")));
            cheat.into_iter().chain([
                Action::Gm(campaign, ForGm::Wound(character, None)).plain(format!("GM decides{whose}"))
            ])
        });
        Some(Public::new(message.buttons(turn.into_iter().chain(decisions.take(8)).chain(self.undo()))))
    }

    fn epitaph(&self, who: SeatId) -> Card {
        let (view, round) = (self.view, self.view.panel.state.round);
        let summary = view.actor(who).map(|actor| actor.sheet().summary()).unwrap_or_default();
        let fell = (round > 0).then(|| md!("Fell in round {}.", round));
        milestone::epitaph(view.name(who), &summary, fell)
    }

    fn summary(&self) -> Public {
        let view = self.view;
        let of = |side| view.seats.iter().filter(move |seat: &&Seat| seat.side == side);
        let fallen = of(Side::Foes).filter(|seat| !seat.is_standing()).count();
        let foes = of(Side::Foes)
            .any(|seat| seat.actor.is_some())
            .then(|| md!("Foes down: {} of {}.", fallen, of(Side::Foes).count()));
        let hurt = of(Side::Party).filter(|seat| seat.state() != State::Unhurt).map(|seat| {
            let harm = seat.actor.as_ref().filter(|_| seat.state() != State::Dead).map(figures::harm);
            md!("**{}** · {}", view.name(seat.id), harm.unwrap_or_else(|| "dead".into()))
        });
        let round = view.panel.state.round;
        let rounds = (round > 0).then(|| md!(", after {}", text::plural(round, "round")));
        let text =
            clipped([md!("**The fight is over**{}.", rounds)].into_iter().chain(foes).chain(hurt), TEXT);
        let has_loot = view
            .panel
            .state
            .order
            .iter()
            .zip(view.seats)
            .any(|(one, seat)| one.block.is_some() && !seat.is_standing());
        let loot = view
            .panel
            .campaign
            .filter(|_| has_loot)
            .map(|campaign| Action::Gm(campaign, ForGm::Loot(self.step)).main("Offer the loot"));
        Public::text(text).buttons(loot.into_iter().chain(self.undo()))
    }

    /// With every die and every foe's figure.
    pub fn for_gm(&self, _: Gm, events: &[Event]) -> Private {
        let lines = Some(clipped(self.view.narrate(events), TEXT)).filter(|lines| !lines.is_empty());
        Private::text(lines.unwrap_or_else(|| "Done.".into())).buttons(self.undo())
    }
}

pub fn dice_line(rolled: &Rolled) -> Markdown {
    md!("-# {} = {}", text::shorten(&rolled.plain(), 200), rolled.total())
}

/// The same words whatever the action came to, since part of that may be secret.
pub fn taken_back(summary: &str) -> Public {
    Public::text(md!("↩ The GM has undone this: {}.", summary))
}

pub fn done() -> Private {
    Private::text("Done.")
}
