//! What a starting career teaches and hands out, and the abilities that are the character's own.

use itertools::join;

use super::Recruit;
use super::chooser::Chooser;
use crate::dice::Formula;
use crate::refusal::refusal;
use crate::rules::Item;
use crate::rules::file::Named;
use crate::rules::games::imperium::rules::{Career, Grant, Training};
use crate::rules::procedure::{Ask, Offered, Step, Transcript};

const ABILITY_HELP: &str = "You have this ability, and it comes in kinds. Pick yours.";

impl<'r> Recruit<'r> {
    /// Gives the abilities of birth and career, and the career's equipment. Returns the career's abilities.
    pub(super) fn training(
        &mut self,
        t: &mut Transcript,
        career: Named<'r, Career>,
        inborn: Vec<&'r Grant>,
    ) -> Step<Vec<String>> {
        let career = career.entry;
        let inborn = self.learn_outright(t, "Born with", inborn);
        let born_with = self.sheet.abilities.len();
        let route = self.route(t, career)?;
        let by_route = route.iter().flat_map(|route| &route.abilities);
        let mut open = self.learn_outright(t, "Abilities", career.abilities.iter().chain(by_route));
        let d100 = Formula::dice(1, 100, 0);
        for (percent, grants) in career.chances.iter().chain(route.iter().flat_map(|route| &route.chances)) {
            for grant in grants {
                let label = format!("{}% {}", percent.0, grant.label);
                if t.roll(format!("chance of {}", grant.label), &label, &d100)? > percent.0 {
                    t.remark("no");
                } else {
                    open.extend(self.learn_rolled(t, grant, "yes"));
                }
            }
        }

        let electives = route.filter(|route| route.pick > 0);
        let kits = career.equipment.iter().filter_map(|name| self.rules.kit(name));
        let titles = inborn.iter().chain(&open).map(|grant| grant.label.as_str());
        let titles = titles.chain(electives.map(|_| "Electives"));
        let titles: Vec<_> =
            titles.chain(kits.flat_map(|kit| std::iter::repeat_n(kit.name, kit.picks))).collect();
        let chooser = Chooser::new(t, "career choice", "Career choices", &titles)?;
        self.learn_kinds(t, chooser, &open)?;
        if let Some(route) = electives {
            self.learn_electives(t, chooser, route)?;
        }
        let taught = self.sheet.abilities.iter().skip(born_with).cloned().collect();
        self.learn_kinds(t, chooser, &inborn)?;
        self.equip(t, chooser, career)?;
        Ok(taught)
    }

    /// The D6 random abilities, or the D3 chosen ones, less those `forgone` through age.
    pub(super) fn further_abilities(
        &mut self,
        t: &mut Transcript,
        forgone: i64,
        taught: &[String],
    ) -> Step<()> {
        t.heading("Further abilities");
        let creation = &self.rules.creation;
        let dice = if self.by_points() { &creation.chosen_abilities } else { &creation.random_abilities };
        let number = t.roll("further abilities", "How many", dice)? - forgone;
        if forgone > 0 {
            t.note("Fewer for age", forgone.to_string());
        }
        let count = usize::try_from(number.unsigned_abs()).unwrap_or(usize::MAX);
        if number < 0 {
            self.forget(t, taught, count)
        } else if self.by_points() {
            let open = self.rules.catalogue.all().filter(|ability| ability.is_open_to(&self.sheet.abilities));
            let help = format!("Pick up to {count} of any abilities. The GM may turn down what doesn't fit.");
            let chosen =
                t.choose_many(&Ask::new("chosen abilities", "Chosen").help(help), open, 0..=count)?;
            self.sheet.abilities.extend(chosen.into_iter().map(|ability| ability.name.clone()));
            Ok(())
        } else {
            self.roll_abilities(t, count)
        }
    }

    fn roll_abilities(&mut self, t: &mut Transcript, count: usize) -> Step<()> {
        let (class, species) = (&self.sheet.class, self.species.name);
        let column = self.rules.column(class, species);
        let (chart, column) = column.ok_or_else(|| refusal!("The {class} table has no {species} column."))?;
        let mut open = Vec::new();
        for _ in 0..count {
            if let Some(grant) = chart.grant(t.roll_on("ability", "Ability", column)?) {
                open.extend(self.learn_rolled(t, grant, ""));
            }
        }
        let titles: Vec<_> = open.iter().map(|grant| grant.label.as_str()).collect();
        let chooser = Chooser::new(t, "ability choice", "Player's choice", &titles)?;
        self.learn_kinds(t, chooser, &open)
    }

    fn forget(&mut self, t: &mut Transcript, taught: &[String], count: usize) -> Step<()> {
        let help =
            format!("Your age costs you {count} of your career's abilities. XP can buy them back later.");
        let taught: indexmap::IndexSet<_> = taught.iter().map(String::as_str).collect();
        let lost =
            t.choose_many(&Ask::new("lost abilities", "Lost to age").help(help), taught, count..=count)?;
        self.sheet.abilities.retain(|ability| !lost.contains(&ability.as_str()));
        Ok(())
    }

    fn route(&self, t: &mut Transcript, career: &'r Career) -> Step<Option<&'r Training>> {
        let open = career.routes.iter().filter(|route| !route.bars(self.species.name));
        let ask =
            Ask::new("route", "Training").help("How you came to this career decides what it taught you.");
        Ok(t.choose_many(&ask, open, 1..=1)?.pop().map(|route| route.entry))
    }

    /// Learns the grants that leave nothing to choose, and returns the others.
    fn learn_outright(
        &mut self,
        t: &mut Transcript,
        label: &str,
        grants: impl IntoIterator<Item = &'r Grant>,
    ) -> Vec<&'r Grant> {
        let (open, outright): (Vec<_>, Vec<_>) = grants.into_iter().partition(|grant| grant.is_choice());
        if !outright.is_empty() {
            t.note(label, join(outright.iter().map(|grant| &grant.label), ", "));
        }
        for grant in outright {
            self.learn(grant);
        }
        open
    }

    /// Learns what the last die gave and remarks on it, or returns it if its kind is still to be chosen.
    fn learn_rolled(&mut self, t: &mut Transcript, grant: &'r Grant, gained: &str) -> Option<&'r Grant> {
        if grant.is_choice() {
            t.remark("player's choice");
            return Some(grant);
        }
        t.remark(if self.learn(grant) { gained } else { "a duplicate, so wasted" });
        None
    }

    fn learn(&mut self, grant: &Grant) -> bool {
        let ability = self.rules.catalogue.open_in(grant, &self.sheet.abilities).pop();
        self.sheet.abilities.extend(ability.map(|ability| ability.name.clone()));
        ability.is_some()
    }

    fn learn_kinds(&mut self, t: &mut Transcript, chooser: Chooser, grants: &[&Grant]) -> Step<()> {
        for grant in grants {
            let open = self.rules.catalogue.open_in(grant, &self.sheet.abilities);
            match chooser.pick(t, (&grant.label, ABILITY_HELP), open, 1..=1)?.pop() {
                Some(ability) => self.sheet.abilities.push(ability.name.clone()),
                None => t.note(&grant.label, "every kind is held, so wasted"),
            }
        }
        Ok(())
    }

    fn learn_electives(&mut self, t: &mut Transcript, chooser: Chooser, route: &Training) -> Step<()> {
        let open =
            route.from.iter().flat_map(|grant| self.rules.catalogue.open_in(grant, &self.sheet.abilities));
        let open: indexmap::IndexMap<_, _> = open.map(|ability| (&ability.name, ability)).collect();
        let help = format!("Pick the {} subjects that you studied.", route.pick);
        let picks =
            chooser.pick(t, ("Electives", &help), open.into_values().collect(), route.pick..=route.pick)?;
        self.sheet.abilities.extend(picks.into_iter().map(|ability| ability.name.clone()));
        Ok(())
    }

    fn equip(&mut self, t: &mut Transcript, chooser: Chooser, career: &Career) -> Step<()> {
        let rules = self.rules;
        for name in &career.equipment {
            let mut goods = rules.goods_in(name);
            if let Some(kit) = rules.kit(name) {
                let from = std::mem::take(&mut goods);
                for _ in 0..kit.picks {
                    let offered =
                        from.iter().map(|&one| Offered::new(one, one.name).explained(&*one.entry.text));
                    let words =
                        (kit.name, "Your career gives you your pick of these. A gun comes with ammunition.");
                    let count = usize::from(kit.picks == 1)..=1;
                    let Some(chosen) = chooser.pick(t, words, offered.collect(), count)?.pop() else { break };
                    goods.push(chosen.value);
                }
            }
            for item in goods.into_iter().flat_map(|goods| rules.issue(goods)) {
                self.gear.add(item)?;
            }
        }
        for trapping in career.trappings.iter() {
            let number =
                t.roll(format!("trapping: {}", trapping.name), &trapping.name.replace('#', "…"), &trapping)?;
            self.gear.add(if trapping.name.contains('#') {
                Item::new(trapping.name.replacen('#', &number.to_string(), 1), 0.0)
            } else {
                Item::new(trapping.name, 0.0).times(u32::try_from(number).unwrap_or_default())
            })?;
        }
        if !self.gear.items().is_empty() {
            t.note("Equipment", join(self.gear.items(), ", "));
        }
        Ok(())
    }
}
