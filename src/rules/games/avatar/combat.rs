//! Fighting: opposed d20s, the wound table, and wound states.

use super::check::DIE;
use super::rules::Rules;
use crate::dice::Dice;
use crate::refusal::Refusal;
use crate::rules::fight::{
    Blow, BlowKind, Clash, Combat, Defended, Grave, Landing, Shortfall, Streams, Wound, losing_life,
};
use crate::rules::{Actor, Armed, Attempt, BodyPart, Defence, DiceRoll, Figure, Health, Sum, TrackId};

/// What a major wound counts for. A serious one is half that, and a light one half again.
const MAJOR: i64 = 4;
const DAYS_A_POINT: i64 = 3;

/// What a code such as `S` or `MM` counts for.
pub fn points(code: &str) -> i64 {
    let letter = |letter| match letter {
        'M' => MAJOR,
        'S' => 2,
        'L' => 1,
        _ => 0,
    };
    code.chars().map(letter).sum()
}

impl Combat for Rules {
    fn reorders_each_round(&self) -> bool {
        true
    }

    fn has_defences(&self) -> bool {
        true
    }

    fn wounds_by_location(&self) -> bool {
        true
    }

    fn location_die(&self) -> u32 {
        DIE
    }

    fn worth(&self, armed: &Armed, damage: i64) -> i64 {
        (armed.wielding.skill.total() + 10).max(1) * (damage - 2).max(1) * 12
            / (armed.weapon.actions + armed.weapon.magazine.map_or(0, |_| armed.weapon.reload)).max(1)
    }

    fn aim(&self, clash: &Clash, dice: &mut Streams) -> Result<Landing, Refusal> {
        let (skill, unseen) = clash.skill(dice.of(clash.attacker));
        let roll = DiceRoll::all(1, DIE, dice.of(clash.attacker));
        let (face, own) = (roll.total(), skill.plus_dice(roll, ""));
        let defence = self.defence(clash, dice.of(clash.target));
        // A tie goes to the defender.
        let needed = defence.as_ref().map_or(self.combat.undefended, |(_, theirs)| theirs.total() + 1);
        let margin = own.total() + unseen - needed;
        Ok(Landing {
            needed: defence.is_none().then_some(needed),
            defence: defence
                .map(|(verb, theirs)| Defended::new(verb, Some(Attempt::Over(theirs)), margin < 0)),
            short: (margin < 0 && face < DIE.into()).then_some(Shortfall { face, short_by: -margin }),
            ..Landing::new(Attempt::Over(own), margin >= 0, margin)
        })
    }

    /// The better of two dice.
    fn fate(&self, _: &Actor, face: i64, dice: &mut dyn Dice) -> Option<Sum> {
        let again = DiceRoll::all(1, DIE, dice);
        let kept = face.min(again.total());
        Some(Sum::of_dice(again).plus(-kept, "replaced"))
    }

    fn wound(&self, victim: &Actor, blow: &Blow) -> Result<Wound, Refusal> {
        let plain = Wound::of(blow, self.stopped(victim, blow));
        if blow.kind == BlowKind::Drain {
            return losing_life(victim, plain);
        }
        let (amount, location) = (self.wound_points(plain.taken), victim.common().location(blow.location));
        let grade = Some(match amount {
            0 => "a flesh wound",
            1 => "a light wound",
            2..MAJOR => "a serious wound",
            _ => "a major wound",
        });
        // The head takes one major wound fewer than the torso to kill outright.
        let (to_the_head, part) =
            (victim.prowess().hardiness, location.map_or(BodyPart::Trunk, |location| location.part));
        let wound = Wound { amount, grade: grade.filter(|_| plain.taken > 0), ..plain };
        match part {
            BodyPart::Limb if amount >= 2 * MAJOR => {
                let lost = losing_life(victim, Wound { amount: MAJOR, ..wound })?;
                let maimed =
                    location.and_then(|location| location.entry.maimed.as_deref()).unwrap_or("Maimed");
                Ok(Wound { grave: lost.grave.clone().or(Some(Grave::Maiming(maimed.into()))), ..lost })
            }
            BodyPart::Vital | BodyPart::Trunk
                if amount >= to_the_head + if part == BodyPart::Trunk { MAJOR } else { 0 } =>
            {
                losing_life(victim, Wound { amount: amount.max(victim.life_left().unwrap_or(0)), ..wound })
            }
            _ => losing_life(victim, wound),
        }
    }

    fn implied(&self, actor: &Actor, found: &mut dyn FnMut(&str)) {
        if actor.lost(TrackId::Damage) > 0
            && actor.threshold().is_some_and(|threshold| threshold.health != Health::Dead)
        {
            found("Wounded");
        }
    }

    /// A point for the first night, and one more for every three days.
    fn rest(&self, actor: &mut Actor, days: i64) -> i64 {
        self.heal(actor, 1 + days / DAYS_A_POINT, None)
    }
}

impl Rules {
    /// Table 26. Past its last row, each further 4 is one more M.
    fn wound_points(&self, total: i64) -> i64 {
        let (_, last) = self.wounds.ends();
        points(self.wounds.at(total)) + MAJOR * ((total - last).max(0) / 4)
    }

    /// The defender's roll: a parry with what they hold, or a dodge. Each defence makes the next one harder.
    fn defence(&self, clash: &Clash, dice: &mut dyn Dice) -> Option<(&'static str, Sum)> {
        let (target, choice) = (clash.target, clash.target.stance().defence);
        if !target.is_ready() || choice == Defence::None {
            return None;
        }
        let mut with = |figure: Figure, sum: Sum| {
            let stat = sum.terms.first().map(|term| term.source.clone()).unwrap_or_default();
            sum.and(&clash.defence(figure | Figure::Defence | Figure::Tests, &[&stat], dice))
        };
        let held = target.in_hand().filter(|_| clash.is_melee() && choice != Defence::Dodge);
        let parry = held.and_then(|held| {
            Some(with(Figure::Parry, held.wielding.skill.clone().plus_any(held.weapon.parry?, held.name())))
        });
        let dodge = with(Figure::Dodge, Sum::of(&self.combat.dodge, target.prowess().evasion));
        let (verb, sum) = match parry {
            Some(parry) if choice == Defence::Parry || parry.total() >= dodge.total() => ("parries", parry),
            _ => ("dodges", dodge),
        };
        let pressed = sum.plus_any(self.combat.further_defence * target.exertion.defences, "pressed");
        Some((verb, pressed.plus_dice(DiceRoll::all(1, DIE, dice), "")))
    }
}
