//! Giving a character what a trait, an ability, a level or an advance brings.

use super::index::{ABILITIES, Defaults, Kind, Sale, Target};
use super::rules::{Ability, Rules, Stage, Trait};
use super::sheet::CustomSheet;
use crate::dice::Formula;
use crate::refusal::{Refusal, refuse};
use crate::rules::file::{Entries, Named};
use crate::rules::procedure::{Step, Transcript};
use crate::rules::{Game, Item};
use crate::{limits, text};

/// A sheet on its way through a creation or an advance.
pub struct Growth<'g, 'r> {
    pub open: &'g mut CustomSheet<'r>,
    pub rules: &'r Rules,
    pub stage: Stage,
    /// What has been given so far.
    pub gear: Vec<Item>,
    /// The places of the attributes that a later step assigns. Until then each holds only what is added to it.
    pub unassigned: Vec<usize>,
}

impl Rules {
    pub fn sale(&self, ability: &Ability) -> Sale {
        Defaults::of(self, ability.group.as_deref(), ABILITIES)
            .sale(ability.price.as_ref(), ability.needs.as_ref())
    }
}

impl CustomSheet<'_> {
    /// The first of these needs that isn't met.
    pub fn unmet<'n>(&self, target: Target, needs: &'n [Formula]) -> Option<&'n Formula> {
        needs.iter().find(|needs| !self.about(target, |scope| scope.meets(Some(needs))))
    }

    pub fn has_room_for(&self, ability: Named<Ability>) -> bool {
        self.sheet.times(ability.name) < ability.times.unwrap_or(1)
    }
}

impl<'g, 'r> Growth<'g, 'r> {
    pub fn new(open: &'g mut CustomSheet<'r>, stage: Stage) -> Self {
        Self { rules: open.rules, open, stage, gear: Vec::new(), unassigned: Vec::new() }
    }

    /// Stops a procedure whose formulas would keep others waiting.
    pub fn keep_to_budget(&self) -> Result<(), Refusal> {
        if self.open.spent.get() > limits::rules::GROWTH_WORK {
            refuse!(
                "These rules take too much working out for one character. Use fewer or shorter formulas."
            );
        }
        Ok(())
    }

    pub fn roll(&self, t: &mut Transcript, key: String, label: &str, formula: &Formula) -> Step<i64> {
        self.keep_to_budget()?;
        let scope = self.open.scope();
        if !self.rules.index.rolls(formula) {
            return Ok(scope.number(formula)?);
        }
        self.open.spent.add(self.rules.index.size(formula));
        let has_rules = !formula.things().is_empty() || !formula.look_ups().is_empty() || !formula.has_dice();
        if has_rules {
            t.roll(key, label, &formula.settled(&scope)?)
        } else {
            t.roll_with(key, label, formula, &scope)
        }
    }

    pub fn carry(&mut self, names: &[String]) {
        self.gear
            .extend(names.iter().map(|name| self.rules.item(name).unwrap_or_else(|| Item::new(name, 0.0))));
    }

    /// Moves a stat as far as its bounds allow, and returns that in words.
    pub fn raise(&mut self, place: usize, by: i64) -> String {
        let stat = self.open.stat(place);
        let is_bounded = stat.kind == Kind::Attribute || stat.most.is_some() || stat.least.is_some();
        if stat.kind == Kind::Derived || !is_bounded || self.unassigned.contains(&place) {
            self.open.change().shift(stat, by);
            return format!("{by:+}");
        }
        let before = self.open.rating(place).unwrap_or(0);
        let after = self.open.within(place, before + by);
        let after = if self.stage == Stage::Advances && by > 0 { after.max(before) } else { after };
        self.open.change().shift(stat, after - before);
        format!("{before} → {after}")
    }

    /// Makes these additions. A paper character's attributes and skills include them already, and it rolls no dice.
    pub fn add(&mut self, t: &mut Transcript, source: &str, additions: &Entries<Formula>) -> Step<()> {
        let mut changes = Vec::new();
        for added in additions.iter() {
            let Some(place) = self.rules.index.place(added.name) else { continue };
            let kind = self.open.stat(place).kind;
            if self.stage == Stage::Entered && (kind != Kind::Derived || self.rules.index.rolls(&added)) {
                continue;
            }
            let amount = if let Some(amount) = added.as_number() {
                amount
            } else {
                let key = text::fold(&format!("trait {source} {}", added.name));
                self.roll(t, key, &format!("{source}, {}", added.name), &added)?
            };
            let change = self.raise(place, amount);
            if kind == Kind::Skill {
                changes.push(format!("{} {change}", added.name));
            } else {
                t.note(format!("{} ({source})", added.name), change);
            }
        }
        if !changes.is_empty() {
            t.note(source, changes.join(", "));
        }
        Ok(self.keep_to_budget()?)
    }

    /// `name` is spelt as the rules spell it, if they list it. One that can't be taken again is passed over.
    pub fn learn(&mut self, t: &mut Transcript, name: &str) -> Step<()> {
        let listed = self.rules.abilities.get_exactly(name);
        if !listed.map_or_else(|| self.open.sheet.times(name) == 0, |listed| self.open.has_room_for(listed)) {
            return Ok(());
        }
        if self.open.sheet.abilities.len() >= limits::ITEMS {
            refuse!("A sheet holds at most {} abilities.", limits::ITEMS);
        }
        self.open.change().abilities.push(name.into());
        listed.map_or(Ok(()), |listed| self.add(t, name, &listed.add))
    }

    /// `is_change` says that the trait replaces another. It then brings only abilities, or swapping would pile up gifts.
    pub fn take_trait(&mut self, t: &mut Transcript, gift: Named<'r, Trait>, is_change: bool) -> Step<()> {
        gift.abilities.iter().try_for_each(|name| self.learn(t, name))?;
        if is_change {
            return Ok(());
        }
        self.add(t, gift.name, &gift.add)?;
        self.carry(&gift.gear);
        self.follow_up(t, gift)
    }

    /// Gives each automatic ability whose needs are now met, in the file's order.
    pub fn catch_up(&mut self, t: &mut Transcript) -> Step<()> {
        for (place, ability) in self.rules.abilities.iter().enumerate().filter(|(_, one)| one.automatic) {
            self.keep_to_budget()?;
            if self.open.sheet.times(ability.name) == 0
                && self.open.unmet(Target::Ability(place), &self.rules.sale(&ability).needs).is_none()
            {
                t.note("Gains", ability.name);
                self.learn(t, ability.name)?;
            }
        }
        Ok(())
    }
}
