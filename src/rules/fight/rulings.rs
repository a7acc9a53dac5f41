//! A GM's ruling on a wound that would kill or maim.

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::battle::{Battle, Flow};
use super::events::Event;
use super::wounds::{Blow, BlowKind, Wound};
use crate::refusal::{Refusal, refuse};
use crate::rules::{AWAITING_FATE, SeatId, TrackId};
use crate::{limits, text};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Grave {
    Death,
    /// With the condition that it leaves.
    Maiming(SmolStr),
}

/// What becomes of a wound that would kill or maim a player character.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ruling {
    Stand,
    /// It is rolled again until it is a lesser one, and nothing shows that it was.
    Soften,
    /// They take the worst that can be survived, and are down until a GM decides.
    Hold,
}

/// How a wound that was held is decided.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Settlement {
    Stands,
    /// By a GM's word. Nothing here knows whether a secret point paid for it.
    Spared,
    /// Spared for one of the victim's open fate points.
    Cheated,
}

/// A grave wound that the GM has yet to rule on.
#[derive(Clone, Debug)]
pub struct Question {
    pub victim: SeatId,
    pub grave: Grave,
    /// All that has happened up to it, and it last.
    pub events: Vec<Event>,
}

/// The part of a wound that waits for a GM's decision.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HeldWound {
    pub track: TrackId,
    pub more: i64,
    pub grave: Grave,
}

impl HeldWound {
    /// Checks one that has come from a file.
    pub fn check(&self) -> Result<(), Refusal> {
        if !matches!(self.track, TrackId::Damage | TrackId::Wound(_))
            || !(0..=limits::FIGURE).contains(&self.more)
        {
            refuse!("A wound that waits for a GM is no wound.");
        }
        if let Grave::Maiming(condition) = &self.grave {
            text::check_name("A condition", condition)
        } else {
            Ok(())
        }
    }
}

impl Battle<'_, '_> {
    /// Carries out the decision on all of someone's wounds that were held.
    pub fn settle(&mut self, who: SeatId, settlement: Settlement) -> Flow {
        self.watching(who, |battle| {
            let (victim, by_open_fate) = (battle.actor_mut(who)?, settlement == Settlement::Cheated);
            let (held, worst): (Vec<_>, _) =
                (victim.stance().held_wounds().cloned().collect(), victim.stance().worst_held().clone());
            if victim.shed(|condition| condition.name == AWAITING_FATE).is_empty() {
                refuse!("That has been decided already, so nothing changed.");
            }
            if by_open_fate {
                victim.spend_fate()?;
            }
            let stands = settlement == Settlement::Stands;
            let amounts: Vec<_> = held
                .iter()
                .map(|held| if stands { victim.shift(held.track, held.more) } else { 0 })
                .collect();
            if stands && worst == Grave::Death {
                victim.die();
                return Ok(());
            }
            if !stands {
                battle.events.push(Event::Spared { who, by_open_fate });
                battle.stabilise(who)?;
            }
            for (held, amount) in held.iter().zip(amounts) {
                if let (Grave::Maiming(condition), true) = (&held.grave, stands) {
                    battle.give(who, condition, None)?;
                }
                // Bleeding and the test to stay awake have waited for the decision. The shock of the blow has passed.
                let blow = Blow { kind: BlowKind::Drain, ..Blow::of(held.more.max(1)) };
                let wound = Wound { track: held.track, amount, ..Wound::of(&blow, 0) };
                battle.actor(who)?.combat().aftermath(battle, who, &blow, &wound)?;
            }
            Ok(())
        })
    }
}
