//! What a game must say about fighting. The defaults are those of a plain game with hit points.

use super::battle::{Battle, Flow, Streams};
use super::clash::{Clash, Damage, Landing};
use super::events::State;
use super::rulings::Grave;
use super::wounds::{Blow, BlowKind, Wound};
use crate::dice::Dice;
use crate::refusal::{Refusal, refuse};
use crate::rules::{Actor, Armed, Figure, Health, Location, Occasion, SeatId, Special, Sum, TrackId};

pub trait Combat: Sync {
    /// The stats whose modifiers also move a place in the order.
    fn initiative_stats(&self) -> &'static [&'static str] {
        &[]
    }

    /// Whether initiative is rolled again in each round.
    fn reorders_each_round(&self) -> bool {
        false
    }

    /// Whether a character can spend only one fate point on their rolls in a round.
    fn rations_fate(&self) -> bool {
        false
    }

    /// Whether a defender can choose between parrying and dodging.
    fn has_defences(&self) -> bool {
        false
    }

    /// The actions that a change of weapon takes.
    fn draw_time(&self) -> i64 {
        1
    }

    /// The fewest actions that reloading can take.
    fn least_reload(&self) -> i64 {
        0
    }

    /// For ranking one character's weapons.
    fn worth(&self, armed: &Armed, damage: i64) -> i64 {
        (armed.wielding.skill.total() + 10).max(1) * damage
    }

    /// How many plain attacks so many actions give.
    fn strikes(&self, _attacker: &Actor, armed: &Armed, actions: i64) -> i64 {
        actions / armed.weapon.actions.max(1)
    }

    /// Whether the actions that are left after a manoeuvre's own strikes can go on plain attacks.
    fn attacks_with_each_action(&self) -> bool {
        true
    }

    /// Rolls to hit, with any defence.
    fn aim(&self, clash: &Clash, dice: &mut Streams) -> Result<Landing, Refusal>;

    /// What a fate point adds to a roll to hit whose die showed `face`.
    fn fate(&self, _actor: &Actor, _face: i64, _dice: &mut dyn Dice) -> Option<Sum> {
        None
    }

    /// Whether damage has to land somewhere to mean anything.
    fn wounds_by_location(&self) -> bool {
        false
    }

    /// The sides of the die that finds a location.
    fn location_die(&self) -> u32 {
        100
    }

    fn damage(&self, clash: &Clash, landing: &Landing, dice: &mut dyn Dice) -> Result<Damage, Refusal> {
        clash.usual_damage(landing, dice)
    }

    /// What a damage roll calls the attacker's own bonus.
    #[expect(clippy::unnecessary_literal_bound, reason = "a game from a file borrows its own")]
    fn might_label(&self) -> &str {
        "might"
    }

    /// What armour takes off a blow.
    fn protection(&self, victim: &Actor, blow: &Blow) -> i64 {
        (victim.armour_at(blow.location) - blow.piercing).max(0) + victim.prowess().hide
    }

    /// What a blow would do. It changes nothing, and a smaller blow never does more.
    fn wound(&self, victim: &Actor, blow: &Blow) -> Result<Wound, Refusal> {
        let stopped = self.stopped(victim, blow);
        losing_life(victim, Wound::of(blow, stopped))
    }

    /// [`Combat::protection`] with the victim's modifiers, up to the whole blow.
    fn stopped(&self, victim: &Actor, blow: &Blow) -> i64 {
        let more = victim.figure(Occasion { facts: blow.facts, ..Occasion::of(Figure::Armour) });
        match blow.kind {
            BlowKind::Plain => (self.protection(victim, blow) + more).min(blow.points).max(0),
            BlowKind::PastArmour | BlowKind::Drain => 0,
        }
    }

    /// The tests and conditions that follow a wound, once it is on the sheet.
    fn aftermath(&self, _battle: &mut Battle, _victim: SeatId, _blow: &Blow, _wound: &Wound) -> Flow {
        Ok(())
    }

    /// Gives `found` the name of each condition that follows from wounds.
    fn implied(&self, _actor: &Actor, _found: &mut dyn FnMut(&str)) {}

    fn health(&self, actor: &Actor) -> Health {
        actor.threshold().map_or(Health::Able, |threshold| threshold.health)
    }

    /// How badly off someone is who is still standing.
    fn hurt(&self, actor: &Actor) -> State {
        match actor.lost(TrackId::Damage) {
            0 => State::Unhurt,
            lost if actor.unhurt().is_some_and(|track| 2 * lost >= track.most) => State::BadlyHurt,
            _ => State::Hurt,
        }
    }

    /// The word for what a location's track holds, in a game that keeps one.
    fn injury(&self, _location: &Location, _amount: i64) -> Option<String> {
        None
    }

    /// Takes so much off whatever is hurt, and returns how much that was.
    fn heal(&self, actor: &mut Actor, amount: i64, _location: Option<usize>) -> i64 {
        -actor.shift(TrackId::Damage, -amount)
    }

    /// Mends what so many days of rest do, and returns how much that was.
    fn rest(&self, actor: &mut Actor, days: i64) -> i64 {
        self.heal(actor, days, None)
    }

    /// The condition that keeps the dying from getting worse.
    fn stable(&self) -> Option<&'static str> {
        None
    }

    /// What a manoeuvre's [`Special`] does, once its test has been passed with this margin.
    fn special(&self, _battle: &mut Battle, _special: Special, _who: [SeatId; 2], _margin: i64) -> Flow {
        Ok(())
    }
}

/// The wound, with the death that it would be if it took the last of the victim's hit points.
pub fn losing_life(victim: &Actor, mut wound: Wound) -> Result<Wound, Refusal> {
    let Some((track, left)) = victim.unhurt().zip(victim.life_left()) else {
        refuse!(
            "This sheet has no hit points. Count the harm with /track, or name a value as combat.health in the rules."
        );
    };
    let kills = wound.amount > 0
        && track.reached_with(left - wound.amount).is_some_and(|at| at.health == Health::Dead);
    wound.grave = kills.then_some(Grave::Death);
    Ok(wound)
}
