//! Making a character, in the book's six steps.

use itertools::join;

use super::attribute::Attribute;
use super::character::{Character, STAMINA};
use super::gain::roll_amount;
use super::properties::{MASS, read_mass};
use super::rules::{Rules, Species, as_modifiers};
use super::settings::STARTING_SKILL;
use super::{outfit, stage};
use crate::dice::Formula;
use crate::limits;
use crate::rules::file::{Named, Span};
use crate::rules::procedure::{Ask, Step, TextBox, Transcript};
use crate::rules::reading::words;
use crate::rules::{Created, Options, Posting, SavedSheet, TrackId};

pub fn create(rules: &Rules, t: &mut Transcript, options: &Options) -> Step<Created> {
    let (species, mut character) = choose_species(rules, t)?;
    roll_attributes(rules, t, species, &mut character)?;
    describe_body(t, species, &mut character)?;
    character.stamina = species.starting_stamina(character.mass);
    t.note("Starting stamina", character.stamina.to_string());
    t.mark(species.stamina_source);

    let skill = options.number(&STARTING_SKILL);
    let mut occupations = Vec::new();
    for _ in 0..skill / character.skill_per_stage(rules, options) {
        let held: Vec<_> = occupations.iter().map(|held: &Named<_>| held.name).collect();
        occupations.push(stage::pick(rules, t, options, &character, &held)?);
    }
    for (number, occupation) in (1..).zip(occupations) {
        t.heading(format!("Stage {number}: {}", occupation.name));
        stage::serve(rules, t, &mut character, occupation)?;
    }

    t.heading("Ready");
    t.note(STAMINA, character.stamina.to_string());
    let (gear, payments) = outfit::equip(rules, t, options, &character)?;
    let postings =
        std::iter::once(Posting::new(TrackId::Xp, skill, "Starting skill")).chain(payments).collect();
    Ok(Created { sheet: SavedSheet::of(&character)?, gear, postings, needs_approval: false })
}

pub fn choose_species<'r>(rules: &'r Rules, t: &mut Transcript) -> Step<(Named<'r, Species>, Character)> {
    let help = "A species sets the range of strength, speed, agility and intelligence. 3 is average, and 7 is \
                beyond any human. Heavier species exert more force and carry more.";
    let species =
        t.choose(&Ask::new("species", "Species").help(help).prefer("Human"), rules.species.iter())?;
    t.mark(species.source);
    let mut character = Character::default();
    character.become_one_of(species);
    Ok((species, character))
}

fn roll_attributes(
    rules: &Rules,
    t: &mut Transcript,
    species: Named<Species>,
    character: &mut Character,
) -> Step<()> {
    let common = &rules.attributes;
    let ranged = species.ranges().map(|(attribute, range)| (attribute, evenly(range)));
    let shared = [(Attribute::WillPower, &common.will_power), (Attribute::Awareness, &common.awareness)];
    for (attribute, dice) in ranged.iter().map(|(attribute, dice)| (*attribute, dice)).chain(shared) {
        let score = t.roll(attribute.name(), attribute.name(), dice)?;
        if !dice.has_dice() {
            t.note(attribute.name(), score.to_string());
        }
        character.attributes.insert(attribute, score);
    }
    let (name, table) = (Attribute::HandToHand.name(), rules.hand_to_hand.table());
    character.attributes.insert(Attribute::HandToHand, roll_amount(t, name, name, &table)?);

    for (attribute, &amount) in &species.modifiers {
        character.gain(attribute.name(), amount);
    }
    if !species.modifiers.is_empty() {
        t.note(species.name, as_modifiers(&species.modifiers));
        t.mark(species.source);
    }
    Ok(())
}

/// The book improvises with a D6 and rerolls. A die with one face for each score has the same odds.
fn evenly(range: Span) -> Formula {
    if range.low == range.high { Formula::number(range.low) } else { range.die() }
}

pub fn describe_body(t: &mut Transcript, species: Named<Species>, character: &mut Character) -> Step<()> {
    let mass = species.average_mass().clamp(*MASS.start(), *MASS.end()).to_string();
    let height = format!("{} cm", i64::midpoint(species.height.low, species.height.high));
    let inputs = [
        TextBox::line("Mass in kg", &mass).filled(mass),
        TextBox::line("Height", &height).filled(height),
        TextBox::line("Looks (optional)", "Grey fur and a torn ear"),
    ];
    let effect = match (species.comes_in_all_sizes(), species.stamina_per_100_kg > 0) {
        (true, true) => "A heavier one has more stamina, carries more and hits harder.",
        (true, false) => "A heavier one carries more and hits harder.",
        (false, true) => "A heavier one has more stamina.",
        (false, false) => "No rule rests on them.",
    };
    let help =
        format!("These are up to you. Most are {} kg and {} cm. {effect}", species.mass, species.height);
    (character.mass, character.height, character.looks) =
        t.write(&Ask::new("body", "Mass, height and looks").help(help), inputs, |[mass, height, looks]| {
            Ok((
                read_mass(0, mass)?,
                words("Height", height, limits::NAME)?,
                words("Looks", looks, limits::REASON)?,
            ))
        })?;
    character.average_mass = species.mass_for_force(character.mass);
    let body = [format!("{} kg", character.mass), character.height.clone(), character.looks.clone()];
    t.note("Body", join(body.iter().filter(|part| !part.is_empty()), ", "));
    Ok(())
}
