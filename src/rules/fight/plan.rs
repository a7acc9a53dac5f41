//! What an order to attack comes to with one weapon: its range, its modifiers and its number of strikes.

use smallvec::SmallVec;

use super::attack::{AttackOrder, Range};
use super::clash::Clash;
use crate::refusal::{Refusal, refuse};
use crate::rules::file::Named;
use crate::rules::{
    Actor, Armed, CHOSEN_FOE, FIRST_ATTACK, Figure, Manoeuvre, Modifier, Occasion, RangeBand, Scene, SeatId,
    Special,
};
use crate::text;

/// An order, as it stands with one weapon.
#[derive(Clone)]
pub(super) struct Plan<'p, 'a> {
    pub armed: &'p Armed<'a>,
    pub order: &'p AttackOrder,
    pub way: Option<(&'p str, &'a Manoeuvre)>,
    band: Option<Named<'a, RangeBand>>,
    range: Option<i64>,
    distance: Option<i64>,
    facts: SmallVec<[&'p str; 8]>,
    passing: SmallVec<[(&'p str, &'p [Modifier]); 3]>,
}

impl<'p, 'a> Plan<'p, 'a> {
    pub fn new(
        actor: &'p Actor<'a>,
        armed: &'p Armed<'a>,
        order: &'p AttackOrder,
        way: Option<&str>,
    ) -> Result<Self, Refusal> {
        let way = way.map(|name| actor.manoeuvre(name, Some(armed))).transpose()?;
        if let Some((name, _)) = way.filter(|(_, way)| !way.is_attack()) {
            refuse!("{name} is not a way of attacking. Do it with /act.");
        }
        let extended = |range: i64| (range * (100 + actor.figure_with(armed, Figure::Range)) / 100).max(1);
        let range = armed.weapon.range.map(extended);
        let (band, distance) = reach(actor, armed, range, order.range.as_ref())?;
        let names = way.map(|(name, _)| name).into_iter().chain(band.map(|band| band.name));
        let passing = [(armed.name(), armed.feature.effects)].into_iter();
        let passing = passing
            .chain(way.map(|(name, way)| (name, &way.effects[..])))
            .chain(band.map(|band| (band.name, &band.entry.effects[..])));
        let passing = passing.filter(|(_, effects)| !effects.is_empty()).collect();
        Ok(Self {
            armed,
            order,
            way,
            band,
            range,
            distance,
            facts: armed.facts().chain(names).collect(),
            passing,
        })
    }

    pub fn scene(&self) -> Scene<'_> {
        let occasion = Occasion {
            facts: &self.facts,
            using: &self.order.using,
            distance: self.distance,
            ..Occasion::default()
        };
        Scene { occasion, opponent: &[], passing: &self.passing }
    }

    pub fn clash<'c>(&'c self, attacker: &'c Actor<'a>, target: &'c Actor<'a>, nth: i64) -> Clash<'c, 'a> {
        let Self { armed, range, .. } = *self;
        let (way, band) = (self.manoeuvre(), self.band.map(|band| band.entry));
        let scene = Scene { opponent: target.features(), ..self.scene() };
        Clash { attacker, target, armed, way, band, range, scene, modifier: self.order.modifier, nth }
    }

    pub fn facts(&self) -> &[&str] {
        &self.facts
    }

    pub fn shots(&self) -> i64 {
        self.manoeuvre().and_then(|way| way.shots).unwrap_or(1)
    }

    pub fn is_loaded(&self, actor: &Actor) -> bool {
        actor.shots_left(self.armed).is_none_or(|left| left >= self.shots())
    }

    pub fn manoeuvre(&self) -> Option<&'a Manoeuvre> {
        self.way.map(|(_, way)| way)
    }

    /// Refuses a weapon with too few shots left, and a charge at someone who is engaged already.
    pub fn ensure_possible(&self, actor: &Actor, target: SeatId) -> Result<(), Refusal> {
        let armed = self.armed;
        if !self.is_loaded(actor) {
            let (name, left) = (armed.name(), text::plural(actor.shots_left(armed).unwrap_or(0), "shot"));
            let fix = if actor.can_reload(armed) {
                "Reload it first"
            } else {
                "There is no more ammunition, so change weapon"
            };
            refuse!("The {name} has {left} left, and that takes {}. {fix}.", self.shots());
        }
        if self.manoeuvre().is_some_and(|way| way.is(Special::Charge))
            && actor.exertion.is_engaged_with(target)
        {
            refuse!("They are toe to toe already, with no room for a charge.");
        }
        Ok(())
    }

    /// The plan for one strike, with what is true of that strike alone.
    pub fn for_strike(&self, is_first: bool, is_chosen_foe: bool) -> Self {
        let mut plan = self.clone();
        plan.facts.extend(is_first.then_some(FIRST_ATTACK));
        plan.facts.extend(is_chosen_foe.then_some(CHOSEN_FOE));
        plan
    }
}

/// The band that a shot is in, and how far it goes.
fn reach<'a>(
    actor: &Actor<'a>,
    armed: &Armed,
    range: Option<i64>,
    wanted: Option<&Range>,
) -> Result<(Option<Named<'a, RangeBand>>, Option<i64>), Refusal> {
    let (bands, Some((listed, range))) = (actor.common().ranges, armed.weapon.range.zip(range)) else {
        return Ok((None, None));
    };
    let band = match wanted {
        Some(&Range::Distance(distance)) => {
            let band = bands
                .iter()
                .filter(|band| distance * 100 <= range * band.reach)
                .min_by_key(|band| band.reach);
            let furthest = bands.iter().map(|band| range * band.reach / 100).max().unwrap_or(range);
            if distance > furthest {
                refuse!("The {} reaches {furthest} {} at most.", armed.name(), actor.game().terms().distance);
            }
            return Ok((band, Some(distance)));
        }
        Some(Range::Band(name)) => bands.get(name),
        None => None,
    };
    let band = band.or_else(|| bands.iter().next());
    // A shot that is only said to be in a band is just inside it.
    Ok((band, band.map(|band| (listed * band.reach / 100 - 1).max(1))))
}

/// The strikes that the rest of a turn gives.
#[derive(Default)]
pub(super) struct Strikes {
    /// The strikes that are made with the plan's manoeuvre. That is all of them, unless it sets their number.
    pub own: i64,
    /// The plain strikes that follow.
    pub plain: i64,
    /// The actions that a slow weapon takes from the next turn.
    pub owed: i64,
}

pub(super) fn strikes(actor: &Actor, plan: &Plan) -> Result<Strikes, Refusal> {
    let (left, cost, combat) =
        (actor.actions_left(), plan.manoeuvre().map_or(0, Manoeuvre::cost), actor.combat());
    if left == 0 {
        refuse!("There are no actions left in this turn.");
    }
    if let Some((name, _)) = plan.way.filter(|_| cost > left) {
        refuse!("{name} takes {}, and this turn has {left} left.", text::plural(cost, "action"));
    }
    let usual = combat.strikes(actor, plan.armed, left - cost);
    Ok(match plan.manoeuvre().and_then(|way| way.strikes) {
        Some(own) => {
            Strikes { own, plain: if combat.attacks_with_each_action() { usual } else { 0 }, owed: 0 }
        }
        None if usual > 0 => Strikes { own: usual, ..Strikes::default() },
        None => Strikes { own: 1, plain: 0, owed: (cost + plan.armed.weapon.actions - left).max(0) },
    })
}
