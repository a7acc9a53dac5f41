//! Copying a character from paper. Names must be the rules', but no budget or prerequisite is enforced.

use itertools::join;

use super::character::{Character, Held};
use super::creation::{choose_race, details};
use super::levels::average;
use super::rules::{Perk, Rules};
use super::settings::{BACKGROUNDS, allowed};
use super::stats::Stat;
use super::validate::LARGEST;
use super::{scores, typed};
use crate::limits;
use crate::refusal::{Refusal, refuse};
use crate::rules::file::Entries;
use crate::rules::paper::{Holdings, Unlisted, fill, note_list};
use crate::rules::procedure::{Ask, Step, TextBox, Transcript};
use crate::rules::{Created, Gear, Options, Posting, SavedSheet, reading};

pub fn copy(t: &mut Transcript, rules: &Rules, options: &Options) -> Step<Created> {
    let race = choose_race(t, rules, options)?;
    let mut character = Character::born(rules, race);
    character.race.hit_rolls = race.hit_dice.iter().map(|&sides| average(sides)).collect();

    let ask = Ask::new("entered scores", "Ability scores").help("As on the sheet, with the race's changes.");
    let slots = scores::slots(&(1..=LARGEST));
    character.scores = scores::in_order(t.copy_scores(&ask, &slots, &[15, 14, 13, 12, 10, 8])?);

    let character = career(t, rules, options, &character)?;
    let mut character = training(t, rules, &character)?;
    t.note("Classes", character.class_levels());
    note_list(t, "Skill ranks", character.ranks.iter().map(|(skill, ranks)| format!("{skill} {ranks}")));
    note_list(t, "Talents", Held::tally(&character.talents));
    note_list(t, "Feats", Held::tally(&character.feats));
    t.note("Hit points", character.hit_points().to_string());
    let (gear, postings) = holdings(t, rules, &character)?;
    character.details = details(t, 0)?;
    Ok(Created { sheet: SavedSheet::of(&character)?, gear, postings, needs_approval: false })
}

fn first<T>(entries: &Entries<T>) -> &str {
    entries.names().next().unwrap_or_default()
}

fn career(t: &mut Transcript, rules: &Rules, options: &Options, character: &Character) -> Step<Character> {
    let backgrounds = allowed(t, options, &BACKGROUNDS, &rules.backgrounds, |_| true)?;
    let backgrounds: Vec<_> = backgrounds.iter().map(|background| background.name).collect();
    let inputs = [
        TextBox::line("Classes and levels, the first class first", format!("{} 1", first(&rules.classes))),
        TextBox::line("Background", backgrounds.first().copied().unwrap_or_default()),
        TextBox::line("Skills picked from the background", first(&rules.skills)),
    ];
    let help =
        "Write several classes as \"Strong 3, Fast 2\". The background and its skills can be left empty.";
    t.write(
        &Ask::new("entered career", "Class and background").help(help),
        inputs,
        |[classes, background, skills]| {
            let mut character = fill(
                rules,
                character,
                [("classes", classes), ("background", background), ("background_skills", skills)],
            )?;
            character.refresh(rules);
            if !(character.background.name.is_empty()
                || backgrounds.contains(&character.background.name.as_str()))
            {
                refuse!("The backgrounds in this campaign are {}.", backgrounds.join(", "));
            }

            Ok(character)
        },
    )
}

fn training(t: &mut Transcript, rules: &Rules, character: &Character) -> Step<Character> {
    let plain = |perks: &Entries<Perk>| {
        join(perks.iter().filter(|perk| perk.choose.is_none()).map(|perk| perk.name).take(1), "")
    };
    let inputs = [
        TextBox::paragraph("Skills, each with its ranks", format!("{} 4", first(&rules.skills))),
        TextBox::paragraph("Feats", plain(&rules.feats)),
        TextBox::paragraph("Talents", plain(&rules.talents)),
        TextBox::line("Most hit points (empty for the average)", "12"),
    ];
    let help = "Put commas between them, and give ranks, not totals. Write \"Weapon Focus: Lasgun\" or \
                \"Toughness x2\" where needed. Every other number is worked out for you.";
    t.write(
        &Ask::new("entered training", "Skills and feats").help(help),
        inputs,
        |[ranks, feats, talents, most]| {
            let mut character =
                Character { ranks: typed::by_skill(rules, ranks, &(0..=LARGEST))?, ..character.clone() };
            add_perks(rules, "feat", &rules.feats, feats, &mut character.feats)?;
            add_perks(rules, "talent", &rules.talents, talents, &mut character.talents)?;
            character.refresh(rules);
            if !most.is_empty() {
                let most = reading::number("Hit points", most, 1..=limits::FIGURE)?;
                character.adjustments.add(Stat::HitPoints.name(), most - character.hit_points());
            }
            Ok(character)
        },
    )
}

fn add_perks(
    rules: &Rules,
    kind: &str,
    perks: &Entries<Perk>,
    typed: &str,
    held: &mut Vec<Held>,
) -> Result<(), Refusal> {
    for item in typed::items(typed)? {
        for perk in typed::perk(rules, kind, perks, item)? {
            let stacks =
                perk.subjects.is_empty() && perks.get(&perk.name).is_some_and(|perk| perk.repeatable);
            if stacks || !held.contains(&perk) {
                held.push(perk);
            }
        }
    }
    typed::short_enough(held)
}

fn holdings(t: &mut Transcript, rules: &Rules, character: &Character) -> Step<(Gear, Vec<Posting>)> {
    let holdings = Holdings {
        game: rules,
        xp_in_use: character.xp_for(rules, character.level()),
        fate: Some(rules.action_points.gained_at(character.level())),
        unlisted: Unlisted::Weightless,
    };
    let (gear, postings) = holdings.copy(t)?;
    let unlisted = gear.items().iter().filter(|item| rules.ware(&item.name).is_none());
    note_list(t, "Gear with no figures in the rules", unlisted.map(|item| &item.name));
    Ok((gear, postings))
}
