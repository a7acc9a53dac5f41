//! Making a character in a custom game: attributes, each choice in turn, then fate and money.

use itertools::join;

use super::properties::spelt;
use super::rules::{Choice, Rules, Trait};
use super::sheet::{Character, Scope};
use super::topics::effects;
use super::values::{self, Values};
use crate::dice::Names;
use crate::limits::{AMOUNT, FIGURE};
use crate::refusal::{Refusal, refuse};
use crate::rules::file::{Named, Source};
use crate::rules::paper::{Unlisted, read_gear};
use crate::rules::procedure::{Ask, Shelved, Slot, Step, TextBox, Transcript};
use crate::rules::{
    Balances, Created, FateMode, Gear, Item, Method, OwnerBalances, SavedSheet, Start, TrackId, amend_list,
};
use crate::text;

pub fn create(rules: &Rules, t: &mut Transcript, start: &Start) -> Step<Created> {
    let mut draft = Draft { rules, sheet: Character::default(), gear: Gear::default() };
    let with_fate = start.fate == FateMode::Open;
    let balances = match start.method {
        Method::Entered => draft.enter(t, with_fate)?,
        Method::Points if !rules.is_free_form() => {
            refuse!("This game has no points method. Use guided or quick, or enter for a paper character.")
        }
        Method::Rolled | Method::Points => draft.roll(t, with_fate)?,
    };
    let Draft { sheet, gear, .. } = draft;
    let OwnerBalances { xp, money, fate, .. } = balances;
    let postings = Balances::from_iter([(TrackId::Xp, xp), (TrackId::Money, money), (TrackId::Fate, fate)])
        .opening("At creation");
    Ok(Created { sheet: SavedSheet::of(&sheet)?, gear, postings, needs_approval: false })
}

struct Draft<'r> {
    rules: &'r Rules,
    sheet: Character,
    gear: Gear,
}

impl<'r> Draft<'r> {
    fn roll(&mut self, t: &mut Transcript, with_fate: bool) -> Step<OwnerBalances> {
        let rules = self.rules;
        self.carry(&rules.start.gear)?;
        self.name_values(t)?;
        for attribute in rules.attributes.iter() {
            let key = format!("attribute {}", text::fold(attribute.name));
            let earlier = Scope { rules, values: &self.sheet.values, missing: None };
            let rolled = t.roll_with(key, attribute.name, &attribute.dice, &earlier)?;
            if !attribute.dice.has_dice() {
                t.note(attribute.name, rolled.to_string());
            }
            if attribute.within(rolled) != rolled {
                t.remark(format!("counts as {}", attribute.within(rolled)));
            }
            self.sheet.values.set(attribute.name, attribute.within(rolled));
        }
        for choice in rules.choices.iter() {
            let outcomes =
                if choice.table.is_some() { roll_on(t, choice)? } else { self.pick(t, choice, false)? };
            for gift in self.record(choice, &outcomes) {
                self.add(t, gift, false)?;
                self.carry(&gift.gear)?;
            }
        }
        let mut balances = OwnerBalances { xp: rules.start.xp, ..OwnerBalances::default() };
        if let Some(fate) = rules.start.fate.as_ref().filter(|_| with_fate) {
            balances.fate = t.roll("fate", "Fate", fate)?;
        }
        if let Some(money) = &rules.start.money {
            let coins = t.roll_with("money", "Money", money, &self.sheet.all_values(rules))?;
            balances.money = coins.saturating_mul(rules.terms.coins.unit()).min(AMOUNT);
        }
        Ok(balances)
    }

    fn carry(&mut self, names: &[String]) -> Result<(), Refusal> {
        names.iter().try_for_each(|name| self.gear.add(Item::new(name, 0.0)))
    }

    fn enter(&mut self, t: &mut Transcript, with_fate: bool) -> Step<OwnerBalances> {
        let rules = self.rules;
        self.name_values(t)?;
        if !rules.is_free_form() {
            let slots: Vec<_> = rules.attributes.iter().map(|one| Slot::new(one.name, one.range())).collect();
            let example: Vec<_> = rules.attributes.iter().map(|one| one.within(one.middling)).collect();
            let names = join(rules.attributes.names(), ", ");
            let ask = Ask::new("attributes", "Attributes")
                .help(format!("As on the paper, in order or by name: {names}."));
            let scores = t.copy_scores(&ask, &slots, &example)?;
            self.sheet.values = rules.attributes.names().zip(scores).collect();
        }
        for choice in rules.choices.iter() {
            let outcomes = self.pick(t, choice, true)?;
            self.record(choice, &outcomes).into_iter().try_for_each(|gift| self.add(t, gift, true))?;
        }
        let mut balances = self.enter_holdings(t)?;
        if with_fate {
            let ask = Ask::new("fate held", "Fate")
                .help(format!("Each {} that the character has left.", rules.terms.fate));
            balances.fate = t.number(&ask, 0..=FIGURE, Some(0))?;
        }
        Ok(balances)
    }

    fn enter_holdings(&mut self, t: &mut Transcript) -> Step<OwnerBalances> {
        let (rules, terms) = (self.rules, &self.rules.terms);
        let granted = self.sheet.abilities.clone();
        let inputs = [
            TextBox::paragraph(
                "Other abilities, with commas between",
                rules.abilities.names().next().unwrap_or("Riding"),
            ),
            TextBox::paragraph("Gear, with commas between", "Rope x2, Lantern"),
            TextBox::line(format!("Unspent {}", terms.xp), "0").filled("0"),
            TextBox::line("Money", "0").filled("0"),
        ];
        let ask = Ask::new("holdings", "What the character has").help("Any box may be left empty.");
        let (abilities, gear, balances) = t.write(&ask, inputs, |[abilities, gear, xp, money]| {
            let mut known = Vec::new();
            amend_list(&mut known, abilities, |name| Ok(spelt(name, &rules.abilities)))?;
            let (xp, money) = (terms.read(TrackId::Xp, xp)?, terms.read(TrackId::Money, money)?);
            Ok((
                known,
                read_gear(rules, gear, Unlisted::Weightless)?,
                OwnerBalances { xp, money, ..OwnerBalances::default() },
            ))
        })?;
        for ability in &abilities {
            self.sheet.learn(ability);
        }
        if self.sheet.abilities != granted {
            t.note("Abilities", self.sheet.abilities.join(", "));
        }
        self.gear = gear;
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
        self.sheet.values = t.write(&Ask::new("values", "Values").help(help), [input], |[typed]| {
            let mut values = Values::default();
            values::amend(&mut values, typed).map(|()| values)
        })?;
        let shown = self.sheet.values.to_string();
        t.note("Values", if shown.is_empty() { "none yet".into() } else { shown });
        Ok(())
    }

    /// A paper character may have fewer picks than the rules give.
    fn pick(&self, t: &mut Transcript, choice: Named<'r, Choice>, entered: bool) -> Step<Vec<&'r str>> {
        let detail = |name: &&str| self.rules.traits.get(name).map(|gift| effects(&gift)).unwrap_or_default();
        let offered = choice.entry.outcomes().map(|name| Shelved { value: name, name, detail: &detail });
        let ask = Ask::new(key(choice), choice.name).help(&choice.entry.text);
        let picks =
            t.choose_many(&ask, offered, (if entered { 1 } else { choice.count() })..=choice.count())?;
        Ok(picks.into_iter().map(|pick| pick.value).collect())
    }

    /// Writes the outcomes and their abilities on the sheet, and returns their traits.
    fn record(&mut self, choice: Named<Choice>, outcomes: &[&str]) -> Vec<Named<'r, Trait>> {
        let rules = self.rules;
        let gifts: Vec<_> = outcomes.iter().filter_map(|name| rules.traits.get(name)).collect();
        let abilities =
            gifts.iter().flat_map(|gift| &gift.abilities).filter_map(|name| rules.abilities.get(name));
        abilities.for_each(|ability| self.sheet.learn(ability.name));
        self.sheet.choices.insert(choice.name.into(), outcomes.iter().map(|&name| name.into()).collect());
        gifts
    }

    /// A paper character's attributes include its traits already, and it rolls nothing.
    fn add(&mut self, t: &mut Transcript, gift: Named<Trait>, entered: bool) -> Step<()> {
        for added in gift.add.iter() {
            let attribute = self.rules.attributes.get(added.name);
            if entered && (attribute.is_some() || added.has_dice()) {
                continue;
            }
            let key = text::fold(&format!("trait {} {}", gift.name, added.name));
            let amount = t.roll(key, &format!("{}, {}", gift.name, added.name), &added)?;
            let held = if attribute.is_some() { &mut self.sheet.values } else { &mut self.sheet.bonuses };
            let before = held.value(added.name).unwrap_or(0);
            let after = attribute.map_or(before + amount, |attribute| attribute.within(before + amount));
            held.set(added.name, after);
            let change = attribute.map_or_else(|| format!("{amount:+}"), |_| format!("{before} → {after}"));
            t.note(format!("{} ({})", added.name, gift.name), change);
        }
        Ok(())
    }
}

fn key(choice: Named<Choice>) -> String {
    format!("choice {}", text::fold(choice.name))
}

/// A row that comes up twice counts once.
fn roll_on<'r>(t: &mut Transcript, choice: Named<'r, Choice>) -> Step<Vec<&'r str>> {
    let mut outcomes = Vec::new();
    for table in choice.entry.table.iter().cycle().take(choice.count()) {
        let outcome = t.roll_on(key(choice), choice.name, table)?;
        // The file is this game's book, so nothing in it is marked as a house rule.
        t.mark(Source::Book);
        if outcomes.contains(&outcome) {
            t.remark("already held");
        } else {
            outcomes.push(outcome);
        }
    }
    Ok(outcomes)
}
