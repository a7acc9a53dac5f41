//! Everything that can be done in a [`Battle`], as data. So an action can wait for a GM's ruling and be played again.

use serde::{Deserialize, Serialize};

use super::attack::{AttackOrder, Effort};
use super::battle::{Battle, Flow};
use super::manoeuvres::Deed;
use super::rulings::Settlement;
use super::strike::NearMiss;
use super::wounds::{Blow, BlowKind};
use crate::refusal::refuse;
use crate::rules::{Defence, SeatId};
use crate::{limits, text};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Play {
    /// With another weapon than the one in hand, it starts with a change of weapon.
    Attack {
        from: SeatId,
        to: SeatId,
        weapon: Option<String>,
        order: AttackOrder,
        effort: Effort,
    },
    /// By a whole group. With no target they spread their attacks.
    Together {
        target: Option<SeatId>,
        order: AttackOrder,
    },
    Perform(Doer, Deed),
    Reload(Doer),
    Draw(Doer, String),
    Defend(Doer, Defence),
    EndTurn,
    /// Whoever had the turn has left the fight, and it has fallen to the next.
    TakeOverTurn,
    Fate(NearMiss),
    Harm {
        who: SeatId,
        points: i64,
        kind: BlowKind,
        piercing: i64,
        location: Option<usize>,
        words: Vec<String>,
    },
    Heal {
        who: SeatId,
        points: i64,
        location: Option<usize>,
    },
    Rest {
        days: i64,
    },
    Give {
        who: SeatId,
        condition: String,
        rounds: Option<u32>,
    },
    Remove {
        who: SeatId,
        condition: String,
    },
    Settle {
        who: SeatId,

        settlement: Settlement,
    },
    EndFight,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Doer {
    One(SeatId, Effort),
    /// Each of those who have the turn and are able to.
    Acting,
}

impl Play {
    /// What it is, in words that name nobody.
    pub fn summary(&self) -> String {
        match self {
            Self::Attack { .. } | Self::Together { .. } => "an attack".into(),
            Self::Perform(_, deed) => deed.name.to_string(),
            Self::Reload(_) => "reloading".into(),
            Self::Draw(..) => "a change of weapon".into(),
            Self::Defend(..) => "a change of defence".into(),
            Self::EndTurn | Self::TakeOverTurn => "the end of a turn".into(),
            Self::Fate(_) => "fate spent on a miss".into(),
            Self::Harm { .. } => "damage".into(),
            Self::Heal { .. } => "healing".into(),
            Self::Rest { .. } => "a rest".into(),
            Self::Give { condition, .. } => format!("gains {condition}"),
            Self::Remove { condition, .. } => format!("loses {condition}"),
            Self::Settle { .. } => "the ruling on a wound".into(),
            Self::EndFight => "the end of a fight".into(),
        }
    }

    /// Whether it is part of someone's turn, so that the turn's card is out of date after it.
    pub fn is_of_a_turn(&self) -> bool {
        match self {
            Self::Attack { effort, .. } => *effort == Effort::Turn,
            Self::Perform(doer, _) | Self::Reload(doer) | Self::Draw(doer, _) | Self::Defend(doer, _) => {
                !matches!(doer, Doer::One(_, Effort::Single))
            }
            Self::Together { .. } | Self::EndTurn | Self::TakeOverTurn => true,
            _ => false,
        }
    }
}

impl Battle<'_, '_> {
    /// Carries it out, and passes the turn if that leaves nothing more to do in it. Says whether the turn passed.
    pub fn play(&mut self, play: &Play) -> Flow<bool> {
        match play {
            Play::Attack { from, to, weapon, order, effort } => {
                weapon.iter().try_for_each(|weapon| self.draw(*from, weapon, *effort))?;
                self.attack(*from, *to, order, *effort)?;
            }
            Play::Together { target, order } => self.attack_together(*target, order)?,
            Play::Perform(doer, deed) => {
                self.each(*doer, |battle, who, effort| battle.perform(who, deed, effort))?;
            }
            Play::Reload(doer) => self.each(*doer, Self::reload)?,
            Play::Draw(doer, weapon) => {
                self.each(*doer, |battle, who, effort| battle.draw(who, weapon, effort))?;
            }
            Play::Defend(doer, defence) => self.each(*doer, |battle, who, _| {
                battle.actor_mut(who)?.set_defence(*defence);
                Ok(())
            })?,
            Play::EndTurn => {}
            Play::TakeOverTurn => self.begin_turn()?,
            Play::Fate(miss) => self.tempt_fate(miss)?,
            &Play::Harm { who, points, kind, piercing, location, ref words } => {
                let facts: Vec<_> = words.iter().map(String::as_str).collect();
                self.suffer(
                    who,
                    Blow { points, kind, piercing, location, facts: &facts, ..Blow::default() },
                )?;
            }
            &Play::Heal { who, points, location } => self.heal(who, points, location)?,
            &Play::Rest { days } => self.rest_all(days)?,
            Play::Give { who, condition, rounds } => self.watching(*who, |battle| {
                battle.give(*who, condition, *rounds)?;
                if !battle.actor(*who)?.is(condition) {
                    refuse!(
                        "A character can have at most {} conditions. Remove one first.",
                        limits::CONDITIONS
                    );
                }
                Ok(())
            })?,
            Play::Remove { who, condition } => {
                self.watching(*who, |battle| battle.remove(*who, condition))?;
            }
            &Play::Settle { who, settlement } => self.settle(who, settlement)?,
            Play::EndFight => {
                self.calm_down();
                return Ok(false);
            }
        }
        let passes = matches!(play, Play::EndTurn | Play::Together { .. })
            || (self.is_under_way() && self.is_turn_spent());
        if passes {
            self.pass_turn()?;
        }
        Ok(passes || *play == Play::TakeOverTurn)
    }

    /// Has one combatant, or each of a group, do `work`. A group is refused only if every one of them is.
    fn each(&mut self, doer: Doer, work: impl Fn(&mut Self, SeatId, Effort) -> Flow) -> Flow {
        let able = |battle: &Self| {
            battle.acting().iter().filter(|seat| seat.can_act()).map(|seat| seat.id).collect()
        };
        let (everyone, effort): (Vec<_>, _) = match doer {
            Doer::One(who, effort) => (vec![who], effort),
            Doer::Acting => (able(self), Effort::Turn),
        };
        let mut refusal = None;
        let before = self.events.len();
        for who in everyone {
            let so_far = self.events.len();
            match work(self, who, effort) {
                // A refusal that comes after some events has changed things already, so it stops the whole group.
                Err(super::Halt::Refused(why)) if self.events.len() == so_far => {
                    refusal = refusal.or(Some(why));
                }
                other => other?,
            }
        }
        refusal.filter(|_| self.events.len() == before).map_or(Ok(()), |why| Err(why.into()))
    }

    fn remove(&mut self, who: SeatId, typed: &str) -> Flow {
        let actor = self.actor_mut(who)?;
        let held = text::named("condition of theirs", typed, actor.conditions(), |held| &held.name)?.clone();
        if held.is_implied {
            refuse!("{} follows from how they stand, and goes when that changes.", held.name);
        }
        let over = actor.shed(|other| other.name == held.name);
        self.note_ended(who, over);
        Ok(())
    }
}
