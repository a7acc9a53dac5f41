//! Making a character: attributes, each choice in turn, then fate and money.

use itertools::join;

use super::growth::Growth;
use super::index::{Kind, Target};
use super::properties::spelt;
use super::rules::{OnCard, Rules, Stage};
use super::sheet::{Character, CustomSheet};
use super::values::{self, Values};
use crate::dice::Names;
use crate::limits::{AMOUNT, FIGURE};
use crate::refusal::refuse;
use crate::rules::model::typed::amend_with_repeats;
use crate::rules::paper::{Unlisted, note_list, read_gear};
use crate::rules::procedure::{Ask, Slot, Step, TextBox, Transcript};
use crate::rules::{
    Balances, Created, FateMode, Gear, Method, OwnerBalances, Posting, Reset, Sheet, SheetContext, Start,
    TrackId, search,
};
use crate::text;

pub fn create(rules: &Rules, t: &mut Transcript, start: &Start) -> Step<Created> {
    let stage = match start.method {
        Method::Rolled => Stage::Rolled,
        Method::Entered => Stage::Entered,
        Method::Points if rules.has_points_method() => Stage::Points,
        Method::Points => {
            refuse!("This game has no points method. Use guided or quick, or enter for a paper character.")
        }
    };
    let (empty, with_fate) = (Gear::default(), start.fate == FateMode::Open);
    let mut open = CustomSheet::new(rules, Character::default(), SheetContext::new(start.options, &empty));
    let mut growth = Growth::new(&mut open, stage);
    growth.name_values(t)?;
    let OwnerBalances { xp, money, fate, .. } =
        if stage == Stage::Entered { growth.enter(t, with_fate)? } else { growth.make(t, with_fate)? };
    let mut gear = Gear::default();
    growth.gear.into_iter().try_for_each(|item| gear.add(item))?;
    let balances = Balances::from_iter([(TrackId::Xp, xp), (TrackId::Money, money), (TrackId::Fate, fate)]);
    let mut postings = balances.opening("At creation");
    // A track that starts from a value keeps that start, whatever becomes of the value.
    let kept = rules.tracks.iter().filter(|track| track.reset == Reset::Never);
    let kept = kept.filter(|track| track.start.as_ref().is_some_and(|start| start.as_number().is_none()));
    let starts = kept.map(|track| track.read(&open, Balances::NONE)).filter(|track| track.is_unopened);
    postings.extend(starts.map(|track| Posting::new(track.counter.id, track.value, "Started")));
    Ok(Created { sheet: open.save()?, gear, postings, needs_approval: false })
}

impl Rules {
    /// Where no attribute is rolled, the usual way is one of points already.
    fn has_points_method(&self) -> bool {
        self.choices.iter().any(|choice| choice.only.contains(&Stage::Points))
            || self.attributes.iter().all(|one| one.dice.as_ref().is_none_or(|dice| !dice.has_dice()))
    }
}

impl Growth<'_, '_> {
    fn attributes(&self) -> Vec<usize> {
        let stats = self.rules.index.stats.values().enumerate();
        stats.filter(|(_, stat)| stat.kind == Kind::Attribute).map(|(place, _)| place).collect()
    }

    fn take_choices(&mut self, t: &mut Transcript) -> Step<()> {
        let (rules, stage) = (self.rules, self.stage);
        rules
            .choices
            .iter()
            .filter(|choice| choice.is_taken_in(stage))
            .try_for_each(|choice| self.take(t, choice))
    }

    fn make(&mut self, t: &mut Transcript, with_fate: bool) -> Step<OwnerBalances> {
        let rules = self.rules;
        self.carry(&rules.start.gear);
        self.roll_attributes(t)?;
        self.take_choices(t)?;
        for place in std::mem::take(&mut self.unassigned) {
            self.raise(place, 0);
        }
        self.catch_up(t)?;
        let mut balances = OwnerBalances { xp: rules.start.xp, ..OwnerBalances::default() };
        if let Some(fate) = rules.start.fate.as_ref().filter(|_| with_fate) {
            balances.fate = self.roll(t, "fate".into(), "Fate", fate)?;
        }
        if let Some(money) = &rules.start.money {
            let coins = self.roll(t, "money".into(), "Money", money)?;
            balances.money = coins.saturating_mul(rules.terms.coins.unit()).min(AMOUNT);
        }
        Ok(balances)
    }

    fn roll_attributes(&mut self, t: &mut Transcript) -> Step<()> {
        let assigning = self.rules.choices.iter().filter(|one| one.assigns() && one.is_taken_in(self.stage));
        let assigning: Vec<_> = assigning.collect();
        for place in self.attributes() {
            let stat = self.open.stat(place);
            let is_assigned = assigning.iter().any(|choice| {
                choice.targets.listed.contains(&Target::Stat(place))
                    && (choice.needs.is_none() || stat.base.is_none())
            });
            let score = match &stat.base {
                _ if is_assigned => {
                    self.unassigned.push(place);
                    0
                }
                Some(dice) => {
                    let rolled =
                        self.roll(t, format!("attribute {}", text::fold(&stat.name)), &stat.name, dice)?;
                    if !self.rules.index.rolls(dice) && stat.card != OnCard::None {
                        t.note(&stat.name, rolled.to_string());
                    }
                    let score = self.open.within(place, rolled);
                    if score != rolled {
                        t.remark(format!("counts as {score}"));
                    }
                    score
                }
                None => self.open.within(place, 0),
            };
            self.open.change().values.set_at(stat.key.clone(), &stat.name, score);
        }
        Ok(())
    }

    fn enter(&mut self, t: &mut Transcript, with_fate: bool) -> Step<OwnerBalances> {
        let (open, places) = (&*self.open, self.attributes());
        let is_fixed =
            |&place: &usize| open.stat(place).base.as_ref().is_some_and(|dice| dice.as_number().is_some());
        let has_skills = !self.rules.skills.is_empty();
        if has_skills && places.iter().all(is_fixed) {
            self.roll_attributes(t)?;
        } else if !places.is_empty() {
            let range = |place| open.within(place, -FIGURE)..=open.most(place);
            let slots: Vec<_> =
                places.iter().map(|&place| Slot::new(&*open.stat(place).name, range(place))).collect();
            let example: Vec<_> =
                places.iter().map(|&place| open.within(place, open.stat(place).middling)).collect();
            let names = join(slots.iter().map(|slot| &slot.name), ", ");
            let help = format!("As on the paper, in order or by name: {names}.");
            let scores = t.copy_scores(&Ask::new("attributes", "Attributes").help(help), &slots, &example)?;
            self.open.change().values = slots.iter().map(|slot| &slot.name).zip(scores).collect();
        }
        self.take_choices(t)?;
        self.catch_up(t)?;
        let mut balances = self.enter_holdings(t)?;
        self.enter_skills(t)?;
        if with_fate && (self.rules.start.fate.is_some() || !has_skills) {
            let help = format!("Each {} that the character has left.", self.rules.terms.fate);
            let usual = self.open.refresh().unwrap_or(0).max(0);
            balances.fate = t.number(&Ask::new("fate held", "Fate").help(help), 0..=FIGURE, Some(usual))?;
        }
        Ok(balances)
    }

    /// Skills, and any derived value that levels have added to.
    fn enter_skills(&mut self, t: &mut Transcript) -> Step<()> {
        let (rules, index) = (self.rules, &self.rules.index);
        let Some(example) = rules.skills.names().chain(rules.levels.add.names()).next() else {
            return Ok(());
        };
        let by_ranks = index.stats.values().any(|stat| stat.formula.is_some());
        let help = format!(
            "Name only those that have been raised, each with its {}. Any other value can be corrected here too.",
            if by_ranks { "ranks" } else { "whole score" }
        );
        let input = TextBox::paragraph("Each name, then its number", format!("{example} 2"));
        let ratings = t.write(&Ask::new("skills", "Skills").help(help), [input], |[typed]| {
            let mut typed_in = Values::default();
            values::amend(&mut typed_in, typed)?;
            let found = |(name, rating): (&str, i64)| match index.place(name) {
                Some(place) if !index.stats[place].is_dice => {
                    self.open.allow_rating(place, rating).map(|()| (place, rating))
                }
                _ => refuse!("There is no skill called \"{name}\".{}", search::hint(name, self.open.known())),
            };
            typed_in.iter().map(found).collect::<Result<Vec<_>, _>>()
        })?;
        // One can follow from another, so each is set after all that it names.
        for place in self.attributes().iter().chain(&index.order) {
            if let Some(&(place, rating)) = ratings.iter().find(|(other, _)| other == place) {
                self.open.rate(place, rating)?;
                self.keep_to_budget()?;
            }
        }
        note_list(
            t,
            "Skills",
            ratings.iter().map(|&(place, rating)| format!("{} {rating}", index.stats[place].name)),
        );
        Ok(())
    }

    fn enter_holdings(&mut self, t: &mut Transcript) -> Step<OwnerBalances> {
        let (rules, terms, in_use) = (self.rules, &self.rules.terms, self.open.xp_in_use());
        let granted = self.open.sheet.abilities.clone();
        let xp_label =
            format!("{} {}", if rules.levels.xp.is_empty() { "Unspent" } else { "Present" }, terms.xp);
        let inputs = [
            TextBox::paragraph(
                "Other abilities, with commas between",
                rules.abilities.names().next().unwrap_or("Riding"),
            ),
            TextBox::paragraph("Gear, with commas between", "Rope x2, Lantern"),
            TextBox::line(xp_label, in_use.to_string()).filled(in_use.to_string()),
            TextBox::line("Money", "0").filled("0"),
        ];
        let ask = Ask::new("holdings", "What the character has").help("Any box may be left empty.");
        let (abilities, gear, balances) = t.write(&ask, inputs, |[abilities, gear, xp, money]| {
            let mut known = Vec::new();
            amend_with_repeats(&mut known, abilities, &|name| Ok(spelt(name, &rules.abilities)), &|_| true)?;
            let xp = if xp.is_empty() { in_use } else { terms.read(TrackId::Xp, xp)? };
            if xp < in_use {
                refuse!("A character of this level has at least {}.", terms.amount(TrackId::Xp, in_use));
            }
            let balances =
                OwnerBalances { xp, money: terms.read(TrackId::Money, money)?, ..OwnerBalances::default() };
            Ok((known, read_gear(rules, gear, Unlisted::Weightless)?, balances))
        })?;
        abilities.iter().try_for_each(|ability| self.learn(t, ability))?;
        if self.open.sheet.abilities != granted {
            t.note("Abilities", self.open.sheet.abilities.join(", "));
        }
        self.gear = gear.items().into();
        Ok(balances)
    }

    /// A free-form sheet's values, which the player may leave for later.
    fn name_values(&mut self, t: &mut Transcript) -> Step<()> {
        if !self.rules.is_free_form() {
            return Ok(());
        }
        let help = "Any numbers that you want to roll with, each after its name. You can leave this empty, and \
                    add them later with /character edit.";
        let input = TextBox::paragraph("Each name, then its number", values::EXAMPLE);
        self.open.change().values =
            t.write(&Ask::new("values", "Values").help(help), [input], |[typed]| {
                let mut values = Values::default();
                values::amend(&mut values, typed).map(|()| values)
            })?;
        let shown = self.open.sheet.values.to_string();
        t.note("Values", if shown.is_empty() { "none yet".into() } else { shown });
        Ok(())
    }
}
