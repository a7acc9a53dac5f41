//! One attack, as a game's rules are shown it and as they answer.

use enumset::EnumSet;
use smol_str::SmolStr;

use crate::dice::{Dice, Formula, Middling};
use crate::limits;
use crate::limits::rules::EFFECT_DICE;
use crate::refusal::Refusal;
use crate::rules::{
    Actor, Armed, Attempt, DiceRoll, Figure, Manoeuvre, Occasion, RangeBand, Scene, Special, Sum, Term,
    TermValue,
};

pub struct Clash<'c, 'a> {
    pub attacker: &'c Actor<'a>,
    pub target: &'c Actor<'a>,
    pub armed: &'c Armed<'a>,
    pub way: Option<&'a Manoeuvre>,
    pub band: Option<&'a RangeBand>,
    /// The weapon's range, in this attacker's hands.
    pub range: Option<i64>,
    /// For the attacker's modifiers.
    pub scene: Scene<'c>,
    /// The modifier that was typed.
    pub modifier: i64,
    /// How many of the turn's plain attacks came before it.
    pub nth: i64,
}

/// What came of a roll to hit.
#[derive(Clone, Debug)]
pub struct Landing {
    /// The attacker's roll. It holds none of a foe's hidden figures.
    pub attempt: Attempt,
    /// The number that it had to reach, in a game that has one.
    pub needed: Option<i64>,
    pub defence: Option<Defended>,
    /// How many shots or blows land. It is 0 for a miss.
    pub hits: i64,
    pub margin: i64,
    pub is_critical: bool,
    /// It does half damage.
    pub is_glancing: bool,
    /// A second roll, which decided whether it is critical.
    pub confirmation: Option<Attempt>,
    /// A place in the rules' list. Without one it is rolled.
    pub location: Option<usize>,
    /// Set for a miss that fate could turn.
    pub short: Option<Shortfall>,
    pub broken: Option<Breakage>,
    /// It is an assassination, which leaves its victim with this much.
    pub leaves: Option<i64>,
    /// What the outcome of a named test makes of the damage.
    pub damage: Option<Formula>,
    pub is_past_armour: bool,
    /// A condition that a wound from it gives, besides the weapon's own.
    pub inflicts: Option<SmolStr>,
}

/// How near a miss came.
#[derive(Clone, Copy, Debug)]
pub struct Shortfall {
    /// What the die showed.
    pub face: i64,
    /// How much more the roll needed.
    pub short_by: i64,
}

/// A weapon that a parry destroyed.
#[derive(Clone, Debug)]
pub struct Breakage {
    pub weapon: SmolStr,
    pub is_attackers: bool,
}

/// A target's try at a parry or a dodge.
#[derive(Clone, Debug)]
pub struct Defended {
    /// `parries`, `dodges`.
    pub verb: &'static str,
    pub attempt: Option<Attempt>,
    /// The attack failed because of it.
    pub worked: bool,
    /// It counts against the defences of the round.
    pub is_effort: bool,
    /// Its total stands until the defender's next turn.
    pub stands: Option<i64>,
}

#[derive(Clone, Debug)]
pub struct Damage {
    pub sum: Sum,
    pub times: i64,
    pub is_halved: bool,
}

impl Damage {
    pub fn of(sum: Sum) -> Self {
        Self { sum, times: 1, is_halved: false }
    }

    /// Half rounds up.
    pub fn total(&self) -> i64 {
        let whole = self.sum.total().max(0).saturating_mul(self.times).min(limits::FIGURE);
        if self.is_halved { (whole + 1) / 2 } else { whole }
    }
}

impl Landing {
    pub fn new(attempt: Attempt, is_hit: bool, margin: i64) -> Self {
        Self {
            attempt,
            needed: None,
            defence: None,
            hits: is_hit.into(),
            margin,
            is_critical: false,
            is_glancing: false,
            confirmation: None,
            location: None,
            short: None,
            broken: None,
            leaves: None,
            damage: None,
            is_past_armour: false,
            inflicts: None,
        }
    }
}

impl Defended {
    pub fn new(verb: &'static str, attempt: Option<Attempt>, worked: bool) -> Self {
        Self { verb, attempt, worked, is_effort: true, stands: None }
    }
}

impl Clash<'_, '_> {
    pub fn is_melee(&self) -> bool {
        !self.armed.weapon.is_ranged()
    }

    pub fn is(&self, special: Special) -> bool {
        self.way.is_some_and(|way| way.is(special))
    }

    /// One of the attacker's figures, in this attack.
    pub fn figure(&self, figure: Figure) -> i64 {
        self.attacker.figure(self.scene.about(figure))
    }

    /// The target's modifiers against this attack. `stats` are the names of what they test.
    pub fn defence(&self, figures: impl Into<EnumSet<Figure>>, stats: &[&str], dice: &mut dyn Dice) -> Sum {
        let occasion = Occasion { figures: figures.into(), stats, using: &[], ..self.scene.occasion };
        self.target.modifiers(&Scene { occasion, opponent: self.attacker.features(), passing: &[] }, dice)
    }

    /// All that is added to the roll to hit: what the table may see, and then the total of what it may not.
    pub fn skill(&self, dice: &mut dyn Dice) -> (Sum, i64) {
        let wielding = &self.armed.wielding;
        let occasion = Occasion {
            stats: &[&wielding.stat],
            ..self.scene.occasion.about(Figure::Tests | Figure::Attack)
        };
        let own = self.attacker.modifiers(&Scene { occasion, ..self.scene }, dice);
        let (mut sum, mut unseen) = (wielding.skill.clone().and(&own), 0);
        for term in self.defence(Figure::Exposure, &[], &mut Middling).terms {
            if self.target.is_npc && !self.target.is(&term.source) {
                unseen += term.total();
            } else {
                sum.terms.push(term);
            }
        }
        (sum.plus_any(self.modifier, ""), unseen)
    }

    /// The weapon's dice and every fixed bonus, `times` over, and any bonus dice once.
    pub fn roll_damage(&self, times: i64, dice: &mut dyn Dice) -> Result<Sum, Refusal> {
        let formula = self.way.and_then(|way| way.damage.as_ref()).unwrap_or(&self.armed.weapon.damage);
        let (wielding, most) = (&self.armed.wielding, i64::try_from(EFFECT_DICE).unwrap_or(1));
        let mut sum = Sum::default();
        match formula.as_plain() {
            Some(plain) if plain.count > 0 => {
                let count = (i64::from(plain.count) + self.figure(Figure::DamageDice)).clamp(1, most) * times;
                let roll = DiceRoll::all(count.try_into().unwrap_or(1), plain.sides, dice);
                sum = sum.plus_dice(roll, "").plus_any(plain.plus * times, "");
            }
            Some(plain) => sum = sum.plus_any(plain.plus * times, ""),
            None => {
                for _ in 0..times {
                    sum = sum.plus_dice(DiceRoll::of(formula, dice, self.attacker)?, "");
                }
            }
        }
        if wielding.might_dice > 0 {
            sum = sum.plus_dice(DiceRoll::all(wielding.might_dice, 6, dice), "");
        }
        if let Some(bonus) = &wielding.might_roll {
            sum = sum.plus_dice(DiceRoll::of(bonus, dice, self.attacker)?, "");
        }
        sum = sum.plus_any(wielding.might * times, self.attacker.combat().might_label());
        let repeated = |term: Term| match term.value {
            TermValue::Number(amount) => Term::new(amount * times, &term.source),
            _ => term,
        };
        sum.terms.extend(
            self.attacker.modifiers(&self.scene.about(Figure::Damage), dice).terms.into_iter().map(repeated),
        );
        Ok(sum)
    }

    /// The damage of a hit, multiplied if it is critical.
    pub fn usual_damage(&self, landing: &Landing, dice: &mut dyn Dice) -> Result<Damage, Refusal> {
        let times = if landing.is_critical { self.armed.weapon.critical } else { 1 };
        Ok(Damage { sum: self.roll_damage(1, dice)?, times, is_halved: landing.is_glancing })
    }

    /// How many it catches besides its target.
    pub(super) fn area(&self) -> i64 {
        let area = self.armed.weapon.area + self.way.map_or(0, |way| way.area);
        if area > 0 { area + self.figure(Figure::Area) } else { 0 }
    }

    /// How many of a burst's shots land, at this margin.
    pub fn hits(&self, margin: i64) -> i64 {
        let further = |way: &Manoeuvre| Some((margin / way.hits_every?.max(1)).min(way.shots? - 1).max(0));
        1 + self.way.and_then(further).unwrap_or(0)
    }

    /// The place in the rules' list of the location that has this number.
    pub fn location(&self, number: i64) -> Option<usize> {
        self.target.common().location_rolled(number)
    }
}
