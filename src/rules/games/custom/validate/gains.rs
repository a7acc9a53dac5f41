//! The checks on choices, traits, abilities, levels and advances.

use std::collections::HashSet;

use super::check_list;
use super::formulas::ROLLS;
use crate::dice::Formula;
use crate::limits;
use crate::limits::discord::FORM_INPUTS;
use crate::limits::rules::{ADDITIONS, CHOICES, POINTS};
use crate::rules::file::{Entries, NameList, Report, RollTable, Source};
use crate::rules::games::custom::index::{Among, Kind, LEVEL, Target};
use crate::rules::games::custom::rules::{Choice, Rules, Stage, Trait};
use crate::rules::games::custom::texts;
use crate::rules::search;
use crate::text::Key;

/// Things that one creation can give, counted as often as they are given.
const GIFTS: usize = 1_000;
/// The work of finding one name of a list, and of each thing that the list comes to.
const LIST_WORK: [usize; 2] = [10, 1];

/// How many picks or rolls a choice takes. One that depends on the character counts as 1.
fn count(pick: Option<&Formula>) -> i64 {
    pick.and_then(Formula::as_number).unwrap_or(1)
}

impl Rules {
    /// Spells out each list, and spells names as their entries do.
    pub(super) fn prepare_gains(&mut self, report: &mut Report) {
        let (mut choices, mut traits) = (std::mem::take(&mut self.choices), std::mem::take(&mut self.traits));
        for (name, choice) in choices.iter_mut() {
            choice.targets = self.list(report, &["choices", name, "among"], &choice.among);
            self.texts.respell(&mut choice.write);
            choice.dearer =
                choice.dearer.drain(..).map(|(name, times)| (self.index.spelt(name), times)).collect();
            prepare_table(name, choice, report);
        }
        for (name, gift) in traits.iter_mut() {
            self.abilities.respell(&mut gift.abilities);
            gift.targets = self.list(report, &["traits", name, "among"], &gift.among);
            gift.favoured = self.list(report, &["traits", name, "favours"], &gift.favours);
        }
        (self.choices, self.traits) = (choices, traits);
        self.advances.iter_mut().for_each(|(_, advance)| self.abilities.respell(&mut advance.abilities));
    }

    pub(super) fn list(&self, report: &mut Report, path: &[&str], names: &NameList) -> Among {
        if report.is_full() || names.is_empty() {
            return Among::default();
        }
        let (among, unknown) = self.index.among(self, names);
        let letters: usize = names.iter().map(str::len).sum();
        report.spend(path, letters + names.len() * LIST_WORK[0] + among.listed.len() * LIST_WORK[1]);
        for name in unknown.into_iter().take(limits::rules::EFFECTS) {
            let hint = search::hint(name, self.listable());
            report.add_about(
                path,
                name,
                format_args!("There is no stat, ability, item or group called \"{name}\".{hint}"),
            );
        }
        report.exceeds(path, among.listed.len(), limits::ITEMS, "things in one list");
        among
    }

    pub(super) fn check_gains(&self, report: &mut Report) {
        self.choices.iter().for_each(|choice| self.check_choice(report, choice.name, &choice));
        self.check_traits(report);
        for ability in self.abilities.iter() {
            let at = |key| ["abilities", ability.name, key];
            self.check_additions(report, &at("add")[..2], &ability.add);
            check_price(report, &at("price"), ability.price.as_ref());
            report.within(&at("times"), ability.times.unwrap_or(1), 1..=limits::STACKS.into());
        }
        for advance in self.advances.iter() {
            let at = |key| ["advances", advance.name, key];
            self.check_additions(report, &at("add")[..2], &advance.add);
            check_price(report, &at("price"), advance.price.as_ref());
            self.check_costs(report, &at("costs"), &advance.costs, true);
            self.check_steps(report, &at("choices"), &advance.choices);
            advance
                .abilities
                .iter()
                .for_each(|name| report.refers(&at("abilities"), "ability", name, &self.abilities));
            check_list(report, &at("abilities"), &advance.abilities);
            check_list(report, &at("gear"), &advance.gear);
        }
        for text in self.texts.iter() {
            if text
                .examples
                .iter()
                .any(|example| example.chars().count() > texts::LONGEST || example.contains(';'))
            {
                let fix =
                    format_args!("An example has at most {} characters, and no semicolon.", texts::LONGEST);
                report.add(&["texts", text.name, "examples"], fix);
            }
        }
        self.check_levels(report);
        self.check_start(report);
    }

    fn check_choice(&self, report: &mut Report, name: &str, choice: &Choice) {
        let at = |key| ["choices", name, key];
        let is_table = choice.dice.is_some() && !choice.rows.is_empty();
        let kinds = [!choice.from.is_empty(), is_table, !choice.among.is_empty(), !choice.write.is_empty()];
        if kinds.iter().filter(|is| **is).count() != 1 || choice.dice.is_some() == choice.rows.is_empty() {
            return report
                .add(&["choices", name], "A choice has one of these: from, dice and rows, among, or write.");
        }
        check_list(report, &at("from"), &choice.from);
        if choice.outcomes().count() > limits::ITEMS {
            report.add(&["choices", name], format_args!("A choice has at most {} outcomes.", limits::ITEMS));
        }
        let most = if choice.from.is_empty() { CHOICES } else { choice.from.len().min(CHOICES) };
        if !usize::try_from(count(choice.pick.as_ref())).is_ok_and(|count| (1..=most).contains(&count)) {
            report.add(&at("pick"), format_args!("This must be from 1 to {most}."));
        }
        choice.write.iter().for_each(|text| report.refers(&at("write"), "text", text, &self.texts));
        check_list(report, &at("write"), &choice.write);
        if choice.write.len() > FORM_INPUTS {
            report.add(
                &at("write"),
                format_args!("A form has {FORM_INPUTS} boxes. Ask for the rest in another choice."),
            );
        }
        self.check_among(report, name, choice);
    }

    /// The keys that go with `among`.
    fn check_among(&self, report: &mut Report, name: &str, choice: &Choice) {
        let at = |key| ["choices", name, key];
        let ways = [
            ("points", choice.points.is_some()),
            ("array", !choice.array.is_empty()),
            ("each", choice.each.is_some()),
            ("swap", choice.swap),
            ("drop", choice.drop),
        ];
        let mut ways = ways.into_iter().filter(|(_, is_given)| *is_given).map(|(key, _)| key);
        match (ways.next(), ways.next()) {
            (Some(key), _) if choice.among.is_empty() => {
                report.add(&at(key), "Say what this is for, as in among = \"Skills\".");
            }
            (Some(one), Some(other)) => report
                .add(&at(other), format_args!("This can't go with {one}. Give each a choice of its own.")),
            (Some(key @ ("points" | "array" | "swap")), _) if !choice.targets.favoured => {
                let stats = choice.targets.listed.iter().filter_map(|target| target.stat());
                let stats = stats.filter(|&place| self.index.stats[place].kind != Kind::Derived).count();
                if stats < choice.targets.listed.len() {
                    report.add(&at("among"), format_args!("With {key}, list only attributes and skills."));
                } else if stats < choice.array.len() {
                    report.add(
                        &at("array"),
                        format_args!("There are more scores here than the {stats} that can take one."),
                    );
                }
            }
            _ => {}
        }
        let of_points = [
            ("start", choice.start.is_some()),
            ("least", choice.least.is_some()),
            ("cost", choice.cost.is_some()),
            ("dearer", !choice.dearer.is_empty()),
        ];
        if let Some((key, _)) =
            of_points.into_iter().find(|(_, is_given)| *is_given && choice.points.is_none())
        {
            report.add(&at(key), "This is for sharing out points. Give points too, or delete it.");
        }
        for (stat, &times) in &choice.dearer {
            self.check_value(report, &at("dearer"), stat);
            report.within(&at("dearer"), times, 1..=100);
        }
        report.within(&at("points"), count(choice.points.as_ref()), 0..=POINTS);
        report.exceeds(&at("array"), choice.array.len(), limits::rules::KINDS, "scores");
    }

    fn check_traits(&self, report: &mut Report) {
        let outcomes: Vec<_> = self.choices.iter().flat_map(|choice| choice.entry.outcomes()).collect();
        let given: HashSet<_> = outcomes.iter().map(|name| Key::of(name)).collect();
        for gift in self.traits.iter() {
            let at = |key| ["traits", gift.name, key];
            // An outcome with no trait is plain description, so a slip shows as a trait that nothing gives.
            if !report.is_full() && !given.contains(&Key::of(gift.name)) {
                let hint = search::hint(gift.name, outcomes.iter().copied());
                report
                    .add(&["traits", gift.name], format_args!("No choice or table gives this trait.{hint}"));
            }
            self.check_additions(report, &["traits", gift.name], &gift.add);
            for ability in &gift.abilities {
                report.refers(&at("abilities"), "ability", ability, &self.abilities);
            }
            check_list(report, &at("gear"), &gift.gear);
            report.within(&at("pick"), count(gift.pick.as_ref()), 1..=CHOICES.try_into().unwrap_or(1));
            if gift.among.is_empty() && (gift.pick.is_some() || gift.each.is_some()) {
                report
                    .add(&["traits", gift.name], "Say what is picked, as in among = [\"Climb\", \"Swim\"].");
            }
        }
    }

    fn check_additions(&self, report: &mut Report, entry: &[&str], additions: &Entries<Formula>) {
        if additions.len() > ADDITIONS {
            report.add(
                &[entry, &["add"]].concat(),
                format_args!("One entry adds to at most {ADDITIONS} values."),
            );
        }
        for name in additions.names().take(ADDITIONS) {
            self.check_value(report, &[entry, &["add", name]].concat(), name);
        }
    }

    fn check_steps(&self, report: &mut Report, path: &[&str], choices: &[String]) {
        report.exceeds(path, choices.len(), CHOICES, "choices");
        for name in choices {
            report.refers(path, "choice", name, &self.choices);
        }
    }

    fn check_levels(&self, report: &mut Report) {
        let levels = &self.levels;
        self.check_additions(report, &["levels"], &levels.add);
        self.check_steps(report, &["levels", "choices"], &levels.choices);
        if levels.xp.is_empty() && !(levels.add.is_empty() && levels.choices.is_empty()) {
            report.add(&["levels"], "List the XP for each level from the second, as in xp = [300, 900].");
        }
        if !levels.xp.is_sorted() || levels.xp.first().is_some_and(|first| *first < 0) {
            report
                .add(&["levels", "xp"], "Each figure is all the XP that its level takes, so they must rise.");
        }
        let is_spent = |price: Option<&Formula>| price.is_some_and(|price| price.as_number() != Some(0));
        let sold = self.index.stats.values().filter(|stat| is_spent(stat.sale.price.as_ref()));
        let sold = sold.map(|stat| [stat.kind.section(), &stat.name]);
        let abilities = self.abilities.iter().filter(|one| is_spent(self.sale(one).price.as_ref()));
        let advances = self.advances.iter().filter(|one| is_spent(one.price.as_ref()));
        let mut sold = sold
            .chain(abilities.map(|one| ["abilities", one.name]))
            .chain(advances.map(|one| ["advances", one.name]));
        if let Some(path) = sold.next().filter(|_| !levels.xp.is_empty()) {
            report.add(&path, format_args!(
                "Levels rest on XP, so nothing can have a price in it. Give this at a level, or delete [levels] and \
                 work {LEVEL} out from what has been bought."
            ));
        }
        let taken: HashSet<_> = self
            .advances
            .iter()
            .flat_map(|one| &one.entry.choices)
            .chain(&levels.choices)
            .map(|name| Key::of(name))
            .collect();
        for choice in self
            .choices
            .iter()
            .filter(|one| one.only == [Stage::Advances] && !taken.contains(&Key::of(one.name)))
        {
            report.add(
                &["choices", choice.name],
                "Nothing takes this choice. Name it in the choices of [levels] or of an advance.",
            );
        }
    }

    fn check_start(&self, report: &mut Report) {
        let start = &self.start;
        if start.xp < 0 {
            report.add(&["start", "xp"], "This can't be negative.");
        }
        check_list(report, &["start", "gear"], &start.gear);
        let gear = self.traits.iter().flat_map(|gift| &gift.entry.gear).chain(&start.gear);
        let picked = self
            .choices
            .iter()
            .flat_map(|one| &one.entry.targets.listed)
            .filter(|one| matches!(one, Target::Ware(_)));
        let picked = picked.map(|&ware| self.index.name(ware));
        if gear.map(String::as_str).chain(picked).collect::<HashSet<_>>().len() > limits::ITEMS {
            report.add(
                &["traits"],
                format_args!("A game can give out at most {} kinds of gear.", limits::ITEMS),
            );
        }
        let (mut rolls, mut gifts) = (start.fate.iter().chain(&start.money).count(), 0);
        rolls +=
            self.attributes.iter().filter(|one| one.dice.as_ref().is_some_and(Formula::has_dice)).count();
        for choice in self.choices.iter() {
            let traits: Vec<_> = choice.outcomes().filter_map(|name| self.traits.get(name)).collect();
            let most = |count: fn(&Trait) -> usize| traits.iter().map(|gift| count(gift)).max().unwrap_or(0);
            let dice = most(|gift| gift.add.iter().filter(|added| added.has_dice()).count());
            let picks = usize::try_from(count(choice.pick.as_ref())).unwrap_or(0).min(CHOICES);
            rolls += picks * (dice + usize::from(choice.table.is_some()));
            gifts += picks * most(|gift| gift.add.len() + gift.abilities.len() + gift.gear.len());
        }
        report.exceeds(&["choices"], gifts, GIFTS, "things that one character's traits could give");
        if rolls > ROLLS {
            report.add(
                &["choices"],
                format_args!("A character could take {rolls} rolls. The limit is {ROLLS}."),
            );
        }
    }
}

fn prepare_table(name: &str, choice: &mut Choice, report: &mut Report) {
    let Some(dice) = choice.dice.as_ref().filter(|_| !choice.rows.is_empty()) else { return };
    let table = RollTable { source: Source::House, dice: dice.clone(), rows: choice.rows.clone() };
    report.table(&["choices", name, "rows"], &table);
    choice.outcomes().for_each(|result| check_list(report, &["choices", name, "rows"], &[result.into()]));
    choice.table = Some(table);
}

fn check_price(report: &mut Report, path: &[&str], price: Option<&Formula>) {
    if price.and_then(Formula::as_number).is_some_and(|price| price < 0) {
        report.add(path, "This can't be negative.");
    }
}
