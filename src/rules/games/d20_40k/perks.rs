//! Choosing talents and feats.

use std::collections::HashSet;

use indexmap::IndexSet;

use super::character::{Character, Held};
use super::rules::{Class, Perk, Rules, Special, Subjects};
use crate::rules::file::{Eligible, Entries, Named};
use crate::rules::procedure::{Ask, Offered, Step, Transcript};
use crate::text;

/// Why a talent or feat is being gained, which decides what is on offer.
#[derive(Clone, Copy)]
pub enum Gain<'r> {
    Talent,
    Feat,
    BonusFeat,
    Racial(&'r [String]),
    Background(&'r [String]),
}

impl<'r> Gain<'r> {
    fn ask(self) -> Ask<'r> {
        let (key, title, help) = match self {
            Self::Talent => ("talent", "Talent", "Pick a talent of your class. Some lead on to others."),
            Self::Feat => ("feat", "Feat", "Pick a feat. These are the ones that you qualify for."),
            Self::BonusFeat => {
                ("bonus feat", "Bonus feat", "This level gives a feat from your class's list.")
            }
            Self::Racial(_) => ("racial feat", "Racial feat", "Your race's first feat must be one of these."),
            Self::Background(_) => {
                ("background feat", "Background feat", "Your background gives one of these.")
            }
        };
        Ask::new(key, title).help(help).unlogged()
    }

    fn label(self) -> &'static str {
        if matches!(self, Self::Talent) { "Talent" } else { "Feat" }
    }

    fn offered(self, rules: &'r Rules, class: &Class) -> Vec<Named<'r, Perk>> {
        let listed = |names: &[String], perks: &'r Entries<Perk>| {
            names.iter().filter_map(|name| perks.get(name)).collect()
        };
        match self {
            Self::Talent => listed(&class.talents, &rules.talents),
            Self::Feat => rules.feats.iter().collect(),
            Self::BonusFeat => listed(&class.bonus_feats, &rules.feats),
            Self::Racial(names) | Self::Background(names) => listed(names, &rules.feats),
        }
    }
}

/// Gains one in a level of `class`, or nothing if the character qualifies for none.
pub fn gain(
    t: &mut Transcript,
    rules: &Rules,
    character: &mut Character,
    class: &Class,
    gain: Gain,
) -> Step<()> {
    let mut open = gain.offered(rules, class);
    open.retain(|&perk| is_open(rules, character, perk));
    let names: IndexSet<_> = open.iter().map(|perk| perk.name).collect();
    let first_open = |listed: &[String]| listed.iter().find_map(|name| names.get(name.as_str()).copied());
    let staples = rules.staples(&character.race.name);
    let ask = match first_open(staples.feats) {
        Some(staple) => gain.ask().suggest(staple),
        None => gain
            .ask()
            .prefer(first_open(&class.suggested_picks).or(names.first().copied()).unwrap_or_default()),
    };
    let suited = class.suggested_picks.iter().chain(&class.bonus_feats).chain(&class.talents);
    let suited: HashSet<_> = suited.map(String::as_str).collect();
    let open = open.into_iter().map(|perk| Eligible { entry: perk, suits: suited.contains(perk.name) });
    let Some(Eligible { entry: perk, .. }) = t.choose_many(&ask, open, 1..=1)?.pop() else {
        t.note(gain.label(), "none is open");
        return Ok(());
    };
    let mut held = Held::new(perk.name);
    if let Some(choose) = &perk.choose {
        let what = if choose.weapon { "weapon" } else { "skill" };
        let question = format!("Pick {} for {}.", text::plural(choose.count, what), perk.name);
        let options = subjects(rules, character, perk, choose).map(|name| {
            let useful = character.ranks.to(name) > 0 || staples.weapons.iter().any(|kit| kit == name);
            let option = Offered::new(name, name);
            if useful { option } else { option.never_at_random() }
        });
        let ask = Ask::new("subject", perk.name).help(question).unlogged();
        let chosen = t.choose_many(&ask, options, choose.count..=choose.count)?;
        held.subjects = chosen.into_iter().map(|subject| subject.value.into()).collect();
    }
    t.note(gain.label(), held.to_string());
    t.mark(perk.source);
    if matches!(gain, Gain::Talent) { &mut character.talents } else { &mut character.feats }.push(held);
    character.refresh(rules);
    Ok(())
}

fn is_open(rules: &Rules, character: &Character, perk: Named<Perk>) -> bool {
    let enough = |choose: &Subjects| {
        subjects(rules, character, perk, choose).take(choose.count).count() == choose.count
    };
    (perk.repeatable || !character.has(perk.name))
        && !(perk.psychic && character.race.never_psychic)
        && perk.needs.met_by(character)
        && perk.choose.as_ref().is_none_or(enough)
}

impl Subjects {
    /// Every skill or weapon that anyone could name.
    pub fn candidates<'r>(&'r self, rules: &'r Rules) -> Box<dyn Iterator<Item = &'r str> + 'r> {
        match (self.from.is_empty(), self.weapon) {
            (false, _) => Box::new(self.from.iter().map(String::as_str)),
            (true, true) => Box::new(rules.weapons.names()),
            (true, false) => {
                Box::new(rules.skills.iter().filter(|skill| skill.ability.is_some()).map(|skill| skill.name))
            }
        }
    }
}

/// What this character could take the perk for. It is never taken twice for the same thing.
fn subjects<'r>(
    rules: &'r Rules,
    character: &Character,
    perk: Named<Perk>,
    choose: &'r Subjects,
) -> impl Iterator<Item = &'r str> {
    choose.candidates(rules).filter(move |&name| {
        let fits = if choose.weapon {
            rules.weapons.get(name).is_some_and(|weapon| {
                let suits = perk.special != Some(Special::Finesse) || weapon.range.is_none();
                suits && character.proficient(name, &weapon.feats)
            })
        } else {
            !choose.usable || rules.skills.get(name).is_some_and(|skill| character.can_try(skill))
        };
        let mut taken =
            character.perks().filter(|held| held.name == perk.name).flat_map(|held| &held.subjects);
        fits && !taken.any(|subject| subject == name)
    })
}
