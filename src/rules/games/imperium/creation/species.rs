//! Species, sex, characteristics and mutations.

use itertools::join;

use super::Recruit;
use crate::rules::Method;
use crate::rules::file::Named;
use crate::rules::games::imperium::character::holds;
use crate::rules::games::imperium::rules::{
    Grant, MUTATIONS, Mutation, REROLLS, Rules, SECOND_ROLL, Species,
};
use crate::rules::games::imperium::stats::Stat;
use crate::rules::procedure::{Allotment, Ask, Offered, Slot, Step, Transcript};

const ROLL: &str = "Roll for it";

pub fn choose<'r>(t: &mut Transcript, rules: &'r Rules, method: Method) -> Step<Named<'r, Species>> {
    let ask = Ask::new("species", "Species").help(format!(
        "Your species sets your base characteristics, your {} and the careers open to you.",
        rules.terms.fate_plural()
    ));
    if let Some(tables) = rules.species_tables.as_ref().filter(|_| method != Method::Entered) {
        let named = rules
            .species
            .iter()
            .map(|one| Offered::new(Some(one), one.name).explained(one.source.flag(&one.text)));
        let rolled = Offered::new(None, ROLL).explained("The dice decide, and most often say Human.");
        if let Some(species) = t.choose(&ask.clone().suggest(ROLL).unlogged(), named.chain([rolled]))?.value {
            t.note("Species", species.name);
            return Ok(species);
        }
        for _ in 0..REROLLS {
            let mut result = t.roll_on("species roll", "Species", &tables.first)?;
            if result == SECOND_ROLL {
                result = t.roll_on("sub-species roll", SECOND_ROLL, &tables.second)?;
            }
            if let Some(species) = rules.species.get(result) {
                return Ok(species);
            }
        }
    }
    t.choose(&ask, rules.species.iter())
}

impl<'r> Recruit<'r> {
    pub(super) fn sex(&mut self, t: &mut Transcript) -> Step<()> {
        let ask = Ask::new("sex", "Sex")
            .help("It changes no rule, and you can reword it later with /character edit.");
        let unsaid = Offered::new("", "Leave blank").never_at_random();
        let sexes = [Offered::new("Female", "Female"), Offered::new("Male", "Male"), unsaid];
        self.sheet.sex = t.choose(&ask, sexes)?.value.into();
        Ok(())
    }

    pub(super) fn characteristics(&mut self, t: &mut Transcript) -> Step<()> {
        t.heading("Characteristics");
        if self.by_points() {
            return self.shuffle_characteristics(t);
        }
        for stat in Stat::ALL {
            if let Some(roll) = self.species.rolls.get(&stat) {
                self.sheet.characteristics[stat] = t.roll(stat.short(), stat.short(), roll)?.max(1);
                t.mark(self.rules.creation.characteristic_source);
            }
        }
        Ok(())
    }

    fn shuffle_characteristics(&mut self, t: &mut Transcript) -> Step<()> {
        let base = &self.species.statline;
        let slots: Vec<_> =
            base.iter().map(|(stat, base)| Slot::new(stat.short(), (base + 1) / 2..=base * 3 / 2)).collect();
        let classes = self.rules.classes.iter().filter(|class| !class.requirement().is_empty());
        let needs = classes.map(|class| format!(" {} needs {}.", class.name, class.requirement()));
        let help = format!(
            "Raise some characteristics by lowering others, keeping the total. Each stays between half and \
             one and a half times its base.{}",
            join(needs, "")
        );
        let allotment = Allotment {
            slots: &slots,
            unit: "point",
            budget: base.total(),
            cost: &|_, score| score,
            exact: true,
            start: base.numbers(),
            suggested: base.numbers(),
            shuffles: 40,
            stride: 5,
        };
        self.sheet.characteristics =
            t.allot(&Ask::new("shuffle", "Characteristics").help(help), &allotment)?.into();
        Ok(())
    }

    /// Rolls any mutations, and returns the abilities that the character is born with.
    pub(super) fn mutations(&mut self, t: &mut Transcript) -> Step<Vec<&'r Grant>> {
        let species = self.species.entry;
        let mut inborn: Vec<_> = species.abilities.iter().collect();
        let Some(usual) = species.mutations.names().next() else { return Ok(inborn) };
        t.heading("Mutations");
        let degrees = species.mutations.iter().map(|degree| {
            Offered::new(degree.entry, degree.name).explained(format!("{} mutations", degree.entry))
        });
        let ask = Ask::new("degree", "Degree of mutation")
            .help("Mutations are rolled. Some are gifts and some cripple, and all are hated.");
        let degree = t.choose(&ask.suggest(usual), degrees)?.value;
        for _ in 0..t.roll("mutations", "How many", degree)? {
            let Some(mutation) = self.roll_mutation(t)? else { continue };
            for (stat, by) in mutation.modifiers.iter() {
                self.sheet.shift(stat, by);
            }
            t.remark(mutation.modifiers.show_signed());
            inborn.extend(&mutation.entry.abilities);
            self.sheet.mutations.push(mutation.name.into());
        }
        Ok(inborn)
    }

    fn roll_mutation(&self, t: &mut Transcript) -> Step<Option<Named<'r, Mutation>>> {
        let Rules { tables, mutations, .. } = self.rules;
        let first = tables.find("table", MUTATIONS)?.entry;
        for _ in 0..REROLLS {
            let mut result = t.roll_on("mutation", "Mutation", first)?;
            if let Some(table) = tables.get(result) {
                result = t.roll_on(format!("mutation: {}", table.name), table.name, table.entry)?;
            }
            let mutation = mutations.find("mutation", result)?;
            let clashes = |held: Named<Mutation>| {
                held.name == mutation.name
                    || holds(&held.clashes, mutation.name)
                    || holds(&mutation.clashes, held.name)
            };
            let mut held = self.sheet.mutations.iter().filter_map(|held| mutations.get(held));
            let Some(rival) = held.find(|&held| clashes(held)) else { return Ok(Some(mutation)) };
            t.remark(if rival.name == mutation.name {
                "a repeat, so roll again".into()
            } else {
                format!("clashes with {}, so roll again", rival.name)
            });
        }
        Ok(None)
    }
}
