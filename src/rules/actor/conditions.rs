//! A character's conditions, and how they stand.

use smol_str::SmolStr;

use super::Actor;
use crate::limits;
use crate::rules::fight::HeldWound;
use crate::rules::{Condition, ConditionRule, Defence, Duration, Ending, Health, Impairment, Modifier};

/// The condition of whoever has taken a wound that would kill or maim, until a GM decides. Every game has it.
pub const AWAITING_FATE: &str = "At death's door";

#[derive(Clone)]
pub struct ActiveCondition<'a> {
    pub name: SmolStr,
    pub count: u32,
    pub lasts: Option<Duration>,
    /// `None` for one that a member made up.
    pub rule: Option<&'a ConditionRule>,
    /// It follows from wounds, and goes only with them.
    pub is_implied: bool,
}

impl<'a> ActiveCondition<'a> {
    pub fn effects(&self) -> &'a [Modifier] {
        self.rule.map_or(&[], |rule| &rule.effects)
    }

    /// Whether it takes life in each turn.
    pub fn drains(&self) -> bool {
        self.rule.and_then(|rule| rule.each_turn.as_ref()).is_some_and(|upkeep| upkeep.drain.is_some())
    }

    fn leaves(&self) -> Option<Impairment> {
        if self.name == AWAITING_FATE { Some(Impairment::Down) } else { self.rule?.leaves }
    }
}

impl<'a> Actor<'a> {
    pub fn conditions(&self) -> &[ActiveCondition<'a>] {
        &self.conditions
    }

    pub fn is(&self, condition: &str) -> bool {
        self.conditions.iter().any(|held| held.name.eq_ignore_ascii_case(condition))
    }

    /// Works the conditions out again. Call it after any change that could imply one.
    pub fn refresh(&mut self) {
        let listed = self.common().conditions;
        let active = |name: &str, count, lasts, is_implied| {
            let rule = listed.get(name).map(|rule| rule.entry);
            ActiveCondition { name: name.into(), count, lasts, rule, is_implied }
        };
        self.conditions.clear();
        let given =
            self.stance.conditions.iter().map(|held| active(&held.name, held.count, held.lasts, false));
        self.conditions.extend(given);
        let mut implied = Vec::new();
        self.combat().implied(self, &mut |name| implied.push(active(name, 1, None, true)));
        for condition in implied {
            if !self.is(&condition.name) {
                self.conditions.push(condition);
            }
        }
        self.health.take();
    }

    /// Gives a condition, and says whether there was room for it. One that is held already starts its time afresh.
    pub fn gain(&mut self, name: &str, lasts: Option<Duration>) -> bool {
        let listed = self.common().conditions.get(name);
        let (name, stacks) = listed.map_or((name, false), |listed| (listed.name, listed.stacks));
        let held = &mut self.stance.conditions;
        match held.iter().position(|held| held.name.eq_ignore_ascii_case(name)) {
            Some(place) => {
                let count = (held[place].count + u32::from(stacks)).min(limits::STACKS);
                (held[place].count, held[place].lasts) = (count, lasts);
            }
            None if held.len() < limits::CONDITIONS || name == AWAITING_FATE => {
                held.truncate(limits::CONDITIONS - 1);
                held.push(Condition { name: name.into(), count: 1, lasts, held: Vec::new() });
            }
            None => return false,
        }
        self.refresh();
        true
    }

    /// Records a held wound of someone at death's door. It replaces any with the same track and the same outcome.
    pub fn hold(&mut self, wound: HeldWound) {
        if let Some(door) = self.stance.conditions.iter_mut().find(|held| held.name == AWAITING_FATE) {
            door.held.retain(|other| (other.track, &other.grave) != (wound.track, &wound.grave));
            door.held.truncate(limits::CONDITIONS - 1);
            door.held.push(wound);
        }
    }

    /// Ends each condition for which `is_over` holds, and returns their names. An implied one can't be ended.
    pub fn shed(&mut self, is_over: impl Fn(&ActiveCondition<'a>) -> bool) -> Vec<SmolStr> {
        let over = self.conditions.iter().filter(|held| !held.is_implied && is_over(held));
        let over: Vec<_> = over.map(|held| held.name.clone()).collect();
        if !over.is_empty() {
            self.stance.conditions.retain(|held| !over.contains(&held.name));
            self.refresh();
        }
        over
    }

    /// Ends those that last until one of these things happens.
    pub fn shed_at(&mut self, endings: &[Ending]) -> Vec<SmolStr> {
        self.shed(|held| held.rule.is_some_and(|rule| endings.contains(&rule.until)))
    }

    /// Changes how long each condition lasts.
    pub fn retime(&mut self, retime: impl Fn(Duration) -> Duration) {
        self.stance.conditions.iter_mut().for_each(|held| held.lasts = held.lasts.map(&retime));
        self.refresh();
    }

    pub fn set_defence(&mut self, defence: Defence) {
        self.stance.defence = defence;
    }

    fn is_left(&self, any: &[Impairment]) -> bool {
        self.conditions.iter().any(|held| held.leaves().is_some_and(|left| any.contains(&left)))
    }

    pub fn health(&self) -> Health {
        *self.health.get_or_init(|| match self.combat().health(self) {
            Health::Able if self.is_left(&[Impairment::Down]) => Health::Down,
            by_wounds => by_wounds,
        })
    }

    /// Whether they get a turn.
    pub fn can_act(&self) -> bool {
        !self.is_left(&[Impairment::Idle, Impairment::Helpless]) && self.health() == Health::Able
    }

    /// Whether they can dodge or parry.
    pub fn is_ready(&self) -> bool {
        !self.is_left(&[Impairment::Unready, Impairment::Helpless, Impairment::Down])
    }
}
