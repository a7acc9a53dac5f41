//! New stages, which open as skill is awarded and cost none of it.

use super::character::Character;
use super::properties::MOST_STAGES;
use super::rules::Rules;
use super::sheet::AifSheet;
use super::stage;
use crate::refusal::{Refusal, refusal, refuse};
use crate::rules::procedure::{Ask, NOT_NOW, Seat, Step, Stop, Transcript};
use crate::rules::{Offer, OwnerBalances, SheetChange};

impl AifSheet<'_> {
    pub(super) fn next_stage(&self, balances: &OwnerBalances) -> Offer {
        let Self { rules, sheet, options, .. } = self;
        let number = sheet.stages.len() + 1;
        let short = sheet.skill_in_use(rules, options).saturating_add(sheet.skill_per_stage(rules, options))
            - balances.xp;
        Offer::new("Stages", format!("stage:{number}"), format!("Stage {number}"))
            .blocked_by((number > MOST_STAGES).then(|| format!("the limit is {MOST_STAGES} stages")))
            .blocked_by((short > 0).then(|| format!("needs {short} more {}", rules.terms.xp)))
    }

    pub(super) fn damage_swap(&self) -> Option<Offer> {
        let (cost, (dice, points)) = (self.rules.force.damage_per_die, self.damage(&self.sheet));
        let title = format!("Swap {cost} points of hand-to-hand damage for 1D");
        (points >= cost).then(|| Offer::new("Hand to hand", format!("damage:{}", dice + 1), title))
    }

    pub(super) fn take(
        &mut self,
        t: &mut Transcript,
        id: &str,
        balances: &OwnerBalances,
    ) -> Step<SheetChange> {
        if self.damage_swap().is_some_and(|offer| offer.id == id) {
            return self.swap_damage(t);
        }
        let offer = Some(self.next_stage(balances)).filter(|offer| offer.id == id);
        let offer = offer.ok_or_else(|| refusal!("That is no longer on offer. See /advance."))?;
        if let Some(reason) = offer.blocked {
            refuse!("{} is not open yet: {reason}.", offer.title);
        }
        let (rules, held) = (self.rules, self.sheet.occupations());
        let ordered = self.sheet.next_occupation.as_deref().and_then(|name| rules.occupations.get(name));
        let occupation = match ordered.filter(|&ordered| stage::bar(ordered, &self.sheet, &held).is_none()) {
            Some(ordered) => {
                t.note(&offer.title, ordered.name);
                t.remark("as the referee dictated");
                ordered
            }
            None => stage::pick(rules, t, self.options, &self.sheet, &held)?,
        };
        let before = self.sheet.stamina;
        self.sheet.next_occupation = None;
        stage::serve(rules, t, &mut self.sheet, occupation)?;
        Ok(SheetChange::new(format!(
            "{}: {}, stamina {before} → {}",
            offer.title, occupation.name, self.sheet.stamina
        )))
    }

    fn swap_damage(&mut self, t: &mut Transcript) -> Step<SheetChange> {
        let before = self.damage_in_words(&self.sheet);
        self.sheet.damage_dice += 1;
        let summary = format!("Hand-to-hand damage {before} → {}", self.damage_in_words(&self.sheet));
        let ask = Ask::new("swap", "Swap for good?").help(format!("{summary}. It can't be swapped back."));
        match t.choose(&ask.suggest("Swap").unlogged(), ["Swap", NOT_NOW])? {
            "Swap" => Ok(SheetChange::new(summary)),
            _ => Err(Stop::Declined(Seat::Player)),
        }
    }
}

/// The referee names the occupation of the character's next stage.
pub fn dictate(rules: &Rules, character: &mut Character, name: &str) -> Result<SheetChange, Refusal> {
    let occupation = rules.occupations.find("occupation", name)?;
    if let Some(reason) = stage::bar(occupation, character, &character.occupations()) {
        refuse!("{reason} Dictate another.");
    }
    character.next_occupation = Some(occupation.name.into());
    Ok(SheetChange::new(format!("The next stage will be as {}", occupation.name)))
}
