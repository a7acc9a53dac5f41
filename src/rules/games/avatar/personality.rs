//! Demeanour traits, affinities and aversions (sections 3.8 to 3.10).

use super::character::Character;
use super::fate::{FatePoints, Rerollable};
use super::rules::{Rules, Trait};
use crate::refusal::{Refusal, refuse};
use crate::rules::file::{Entries, Named, RollTable, Source};
use crate::rules::procedure::{Ask, Offered, Step, Transcript};
use crate::rules::{Options, Setting, SettingKind, amend_list};
use crate::text;

pub const DEMEANOUR: Setting = Setting::new(
    "demeanour",
    "Demeanour traits",
    "Whether a new character's demeanour is chosen, rolled, or either as the player likes.",
    SettingKind::OneOf(&["either", "chosen", "rolled"]),
);

pub fn settle(
    rules: &Rules,
    t: &mut Transcript,
    options: &Options,
    fate: &mut FatePoints,
    character: &mut Character,
) -> Step<()> {
    let counts = &rules.traits;
    character.demeanours = if is_rolled(rules, t, options)? {
        roll_demeanour(rules, t, fate)?
    } else {
        let help = format!(
            "Pick {} traits, never both of an opposed pair. Each helps some skills and hinders others.",
            counts.demeanours
        );
        let ask = Ask::new("demeanours", "Demeanour").help(help);
        pick(t, &ask, rules.demeanours.iter(), counts.demeanours, counts.demeanours)?
    };

    let help = format!(
        "Pick {} things that your character has a bond with. Each helps related skills, and is a tie too: \
         a friend of wolves hates to kill one.",
        counts.affinities
    );
    let ask = Ask::new("affinities", "Affinities").help(help);
    character.affinities = pick(t, &ask, rules.concepts.iter(), counts.affinities, counts.affinities)?;

    let help = format!(
        "Pick up to {} things that your character can't abide, or none. Each hinders related skills.",
        counts.aversions
    );
    let others =
        rules.concepts.iter().filter(|concept| character.affinities.iter().all(|held| held != concept.name));
    character.aversions =
        pick(t, &Ask::new("aversions", "Aversions").help(help), others, 0, counts.aversions)?;
    Ok(())
}

fn pick<'r>(
    t: &mut Transcript,
    ask: &Ask,
    traits: impl Iterator<Item = Named<'r, Trait>>,
    least: usize,
    most: usize,
) -> Step<Vec<String>> {
    let picked =
        t.choose_compatible(ask, traits, least..=most, &|one, other| one.is_opposite_of(other.name))?;
    Ok(picked.into_iter().map(|picked| picked.name.into()).collect())
}

fn is_rolled(rules: &Rules, t: &mut Transcript, options: &Options) -> Step<bool> {
    let setting = options.get(&DEMEANOUR);
    if setting != "either" || rules.traits.demeanours == 0 {
        return Ok(setting == "rolled");
    }
    let help = format!(
        "Your character has {} of personality, such as Bold or Secretive.",
        text::plural(rules.traits.demeanours, "trait")
    );
    let ask = Ask::new("demeanour_method", "Demeanour").help(help).suggest("Roll them").unlogged();
    let ways = [
        Offered::new(false, "Choose them").explained("Pick each from the list"),
        Offered::new(true, "Roll them")
            .explained(format!("The dice decide, and {} can reroll them", rules.terms.fate_plural())),
    ];
    Ok(t.choose(&ask, ways)?.value)
}

fn roll_demeanour(rules: &Rules, t: &mut Transcript, fate: &mut FatePoints) -> Step<Vec<String>> {
    let mut rolls: Vec<Rerollable<String>> = Vec::new();
    for number in 1..=rules.traits.demeanours {
        let table = table_beside(rules, &rolls, None);
        if table.rows.is_empty() {
            break;
        }
        let label = format!("Trait {number}");
        let result = t.roll_on("demeanour", &label, &table)?.into();
        rolls.push(Rerollable { label, result, dice: Some("the list of traits".into()) });
    }
    let again = |t: &mut Transcript, rolls: &[Rerollable<String>], index, label: &str| {
        Ok(t.roll_on("demeanour_again", label, &table_beside(rules, rolls, Some(index)))?.into())
    };
    fate.offer_rerolls(t, &mut rolls, again, |_, _| true)?;
    Ok(rolls.into_iter().map(|roll| roll.result).collect())
}

/// A table of the traits that fit with those rolled so far, so that no roll is wasted. The `replaced` one doesn't count.
fn table_beside(rules: &Rules, rolls: &[Rerollable<String>], replaced: Option<usize>) -> RollTable {
    let held = || rolls.iter().enumerate().filter(|(index, _)| Some(*index) != replaced);
    let open = rules.demeanours.iter().filter(|demeanour| {
        held().all(|(_, held)| held.result != demeanour.name && !demeanour.is_opposite_of(&held.result))
    });
    // The traits are the book's, but rolling for them is not.
    RollTable::even(Source::House, open.map(|open| open.name))
}

/// One of a character's three lists of traits.
#[derive(Clone, Copy, PartialEq, Eq, strum::Display, strum::EnumString)]
pub enum TraitList {
    Demeanour,
    Affinities,
    Aversions,
}

impl TraitList {
    pub const ALL: [Self; 3] = [Self::Demeanour, Self::Affinities, Self::Aversions];

    pub fn of(self, character: &Character) -> &[String] {
        match self {
            Self::Demeanour => &character.demeanours,
            Self::Affinities => &character.affinities,
            Self::Aversions => &character.aversions,
        }
    }

    /// Edits the list as typed, keeping opposites apart.
    pub fn amend(self, rules: &Rules, character: &mut Character, typed: &str) -> Result<(), Refusal> {
        let (list, contrary, kind, known): (_, &[String], _, &Entries<Trait>) = match self {
            Self::Demeanour => (&mut character.demeanours, &[], "demeanour trait", &rules.demeanours),
            Self::Affinities => (&mut character.affinities, &character.aversions, "concept", &rules.concepts),
            Self::Aversions => (&mut character.aversions, &character.affinities, "concept", &rules.concepts),
        };
        let most = rules.traits.most_in_play.max(list.len());
        amend_list(list, typed, |name| Ok(known.find(kind, name)?.name.into()))?;
        if list.len() > most {
            refuse!("{self} can list at most {most}. Remove one as you add one, as in \"+New, -Old\".");
        }
        for name in list.iter() {
            if contrary.contains(name) {
                refuse!("{name} can't be both an affinity and an aversion. Take it off one list first.");
            }
            if let Some(opposite) =
                known.get(name).and_then(|one| list.iter().find(|n| one.is_opposite_of(n)))
            {
                refuse!("{name} and {opposite} are opposites. Keep one, as in \"+{opposite}, -{name}\".");
            }
        }
        Ok(())
    }
}
