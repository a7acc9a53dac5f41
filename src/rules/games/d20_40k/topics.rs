//! What `/help` can look up.

use std::fmt::Display;

use itertools::join;

use super::layout::LEVELS_A_TITLE;
use super::rules::{Armour, Background, Class, Perk, Race, Rules, Skill, USUAL_SPEED};
use super::skills::in_brief;
use super::stats::signed;
use crate::rules::file::{Describe, Entries, House, Named, Source, inverted};
use crate::rules::{Listing, Price, Role, Section, Shelf, Topic};

/// The parts that aren't empty, as sentences.
pub(super) fn sentences<const N: usize>(parts: [String; N]) -> String {
    let parts = parts.into_iter().filter(|part| !part.is_empty());
    join(parts.map(|part| format!("{}.", part.trim_end_matches('.'))), " ")
}

pub(super) fn when(condition: bool, words: impl Display) -> String {
    if condition { words.to_string() } else { String::new() }
}

pub fn all(rules: &Rules) -> Vec<Topic> {
    let mut topics = main_rules(rules);
    topics.extend(rules.races.iter().map(race));
    topics.extend(rules.classes.iter().map(|entry| class(rules, entry)));
    topics.extend(rules.backgrounds.iter().map(|entry| background(rules, entry)));
    let taught_by = inverted(&rules.classes, |class| &class.skills);
    topics.extend(rules.skills.iter().map(|entry| skill(entry, &taught_by(entry.name).join(", "))));
    topics.extend(perks(rules, "Talent", &rules.talents).chain(perks(rules, "Feat", &rules.feats)));
    topics.extend(rules.sizes.iter().map(|size| {
        let bonus = if size.bonus.is_empty() { "No modifiers".into() } else { size.bonus.to_string() };
        Topic::new("Size", size.name, size.source, sentences([bonus]))
    }));
    let price = |house: &House, dc: i64, weight: f64| {
        let weight = format!("{weight} {}", rules.terms.weight);
        house.facts("Buying", [("dc", "Purchase DC", dc.to_string()), ("weight", "Weight", weight)])
    };
    topics.extend(
        rules.armour.iter().map(|entry| armour(entry).with(price(&entry.house, entry.dc, entry.weight))),
    );
    topics.extend(rules.weapons.iter().map(|weapon| {
        let needs = when(!weapon.feats.is_empty(), format_args!("Needs {}", weapon.feats.join(" or ")));
        let topic = Topic::new("Weapon", weapon.name, weapon.source, sentences([weapon.detail(), needs]));
        topic.listed(listing(Shelf::Weapons, weapon.dc)).with(price(
            &House::default(),
            weapon.dc,
            weapon.weight,
        ))
    }));
    topics.extend(rules.goods.iter().map(|goods| {
        let topic = Topic::new("Gear", goods.name, goods.source, "Bought with a Credit check.");
        topic.listed(listing(Shelf::Gear, goods.dc)).with(price(&House::default(), goods.dc, goods.weight))
    }));
    topics
}

fn listing(shelf: Shelf, dc: i64) -> Listing {
    Listing { shelf, price: Price::Difficulty(dc) }
}

fn race(race: Named<Race>) -> Topic {
    let titles = (1..)
        .step_by(LEVELS_A_TITLE)
        .zip(&race.titles)
        .map(|(level, title): (i64, _)| format!("{title} at {level}"));
    let facts = [
        ("scores", "Scores", signed(&race.scores)),
        ("size", "Size", race.size.clone()),
        ("speed", "Speed", format!("{} ft", race.speed)),
        ("heavy_speed", "In heavy armour", join(race.heavy_speed.map(|feet| format!("{feet} ft")), "")),
        ("feats", "Starting feats", race.feats.to_string()),
        ("first_feat", "One of them", race.first_feat.join(" or ")),
        (
            "skill_points",
            "Skill points",
            when(race.skill_points != 0, format_args!("{:+} a level", race.skill_points)),
        ),
        (
            "level_adjustment",
            "Level adjustment",
            when(race.level_adjustment != 0, format_args!("{:+}", race.level_adjustment)),
        ),
        ("hit_dice", "Extra hit dice", join(race.hit_dice.iter().map(|sides| format!("d{sides}")), ", ")),
        ("bonus", "Bonuses", race.bonus.to_string()),
        ("class_skills", "Class skills", race.class_skills.join(", ")),
        ("talents", "Talents", race.talents.join(", ")),
        ("proficient", "Proficient with", race.proficient.join(", ")),
        ("never_psychic", "Barred from", when(race.never_psychic, "psychic feats and talents")),
        ("traits", "Traits", race.traits.join("; ")),
        ("titles", "Ranks by level", join(titles, ", ")),
        ("backgrounds", "Usual backgrounds", race.backgrounds.join(", ")),
    ];
    Topic::new("Race", race.name, race.source, &race.text)
        .role(Role::Species)
        .with(race.house.facts("Figures", facts))
}

fn class(rules: &Rules, class: Named<Class>) -> Topic {
    let facts = [
        ("skills", "Class skills", in_brief(rules, class.skills.iter().map(String::as_str))),
        ("talents", "Talents, at odd levels", class.talents.join(", ")),
        ("bonus_feats", "Bonus feats, at even levels", class.bonus_feats.join(", ")),
    ];
    let rows = (1..=rules.levels.top).map(|level| {
        let bonus = class.bonus_at(level);
        let [attack, fortitude, reflex, will, defense, leadership] =
            class.columns().map(|(_, stat, _)| bonus.to(stat.name()).to_string());
        [level.to_string(), attack, fortitude, reflex, will, defense, leadership]
    });
    Topic::new("Class", class.name, class.source, class.detail())
        .role(Role::Class)
        .with(class.house.facts("Choices", facts))
        .with(Section::grid("Levels", ["Lv", "BAB", "For", "Ref", "Wil", "Def", "Ld"], rows))
        .with(Section::list("Columns", class.columns().map(|(key, stat, _)| class.house.mark(key, stat))))
}

fn background(rules: &Rules, background: Named<Background>) -> Topic {
    let facts = [
        ("age", "Age", when(background.age > 0, format_args!("{} or more", background.age))),
        ("needs", "Needs", background.needs.to_string()),
        ("skills", "Skills to pick from", in_brief(rules, background.skills.iter().map(String::as_str))),
        ("feats", "One feat of", background.feats.join(", ")),
    ];
    let topic = Topic::new("Background", background.name, background.source, background.detail());
    topic.role(Role::Career).with(background.house.facts("Figures", facts))
}

fn skill(skill: Named<Skill>, classes: &str) -> Topic {
    let words = sentences([
        skill.text.clone(),
        skill.house.mark("ability", join(skill.ability.map(|ability| format!("Rolled with {ability}")), "")),
        skill.house.mark("trained", when(skill.trained, "Needs at least one rank")),
        skill.house.mark("hampered", when(skill.hampered, "Armour's check penalty applies")),
        skill.house.mark("ability", when(!classes.is_empty(), format_args!("A class skill for {classes}"))),
    ]);
    Topic::new("Skill", skill.name, skill.source, words)
}

fn perks<'r>(rules: &'r Rules, kind: &'static str, perks: &'r Entries<Perk>) -> impl Iterator<Item = Topic> {
    perks.iter().map(move |perk| {
        let from = perk.choose.iter().flat_map(|choose| &choose.from).map(String::as_str);
        let (needs, from) = (perk.needs.to_string(), in_brief(rules, from));
        let words = sentences([
            perk.detail(),
            perk.house.mark("choose", when(!from.is_empty(), format_args!("Choose from {from}"))),
            perk.house.mark("needs", when(!needs.is_empty(), format_args!("Needs {needs}"))),
            perk.house.mark("repeatable", when(perk.repeatable, "Can be taken again")),
            perk.house.mark("psychic", when(perk.psychic, "Psychic")),
        ]);
        Topic::new(kind, perk.name, perk.source, words)
    })
}

fn armour(armour: Named<Armour>) -> Topic {
    let facts = [
        ("reduction", "DR/DRT", format!("{}/{:+}", armour.reduction, armour.grade)),
        ("pierced", "Effective DR, 1 to 4", join(armour.pierced, "/")),
        ("feats", "Needs", armour.feats.join(" or ")),
        ("unskilled", "DR without the feat", armour.unskilled.to_string()),
        ("max_dex", "Max Dex", join(armour.max_dex.map(|most| format!("{most:+}")), "")),
        ("speed", "Speed", format!("{} ft, from {USUAL_SPEED}", armour.speed.unwrap_or(USUAL_SPEED))),
    ];
    Topic::new("Armour", armour.name, armour.source, armour.detail())
        .listed(listing(Shelf::Armour, armour.dc))
        .with(armour.house.facts("Figures", facts))
}

fn main_rules(rules: &Rules) -> Vec<Topic> {
    let Rules { scores, levels, action_points: action, combat, credit, .. } = rules;
    let rule = |name: &str, source, words: String| Topic::new("Rule", name, source, words);
    let thresholds = (1..).zip(&levels.xp).map(|(level, xp): (i64, _)| [level.to_string(), xp.to_string()]);
    let losses = credit.losses.iter().map(|loss| [format!("{} or more", loss.above), loss.lose.to_string()]);
    vec![
        rule("Ability scores", scores.source, format!(
            "Buy them with {} points from a base of {} ({}), or roll {} six times. A modifier is (score - 10) / 2, \
             rounded down. In a roll, DEX is the modifier and DEX_score the score.",
            scores.budget, scores.base, scores.prices(), scores.dice,
        )),
        rule("Checks", combat.source, format!(
            "Roll d20 + the bonus, and reach the DC or the target's Defense. On attacks and saves a natural 20 \
             succeeds and a natural 1 fails. An attack takes {} without the weapon's feat, and {} in the off hand (house).",
            combat.unskilled, combat.off_hand,
        )),
        rule("Skills", Source::Srd, "Each level gives the class's points + INT modifier, at least 1, and four times \
             that at level 1. A class skill costs 1 a rank, up to level + 3. Any other costs 2, up to half that.".into()),
        rule("Defense", Source::Book, "10 + class bonus + DEX modifier (up to the armour's Max Dex) + size. Armour \
             never adds to it.".into()),
        rule("Damage reduction", Source::Book, "Comes off each hit. One suit of armour counts, and adds to any from \
             race or talents.".into()),
        rule("Hit points", combat.source, format!(
            "The whole hit die at level 1, then a roll at each level, each with the CON modifier. At 0 a character \
             is disabled, below that dying, and at {} dead. One hit for more than the CON score calls for a \
             Fortitude save against DC {}, or a drop to -1.",
            combat.dead_at, combat.massive_damage_dc,
        )),
        rule("Combat", Source::Srd, "A turn is two actions, and further attacks take both, each at -5. Each full range \
            increment is -2. Until your first turn you are flat-footed. A hit in the weapon's threat range is rolled \
            again, and a second hit makes it critical. A night's rest restores 1 hit point for each level.".into()),
        rule("Leadership", Source::House, "Replaces Reputation, and wins followers and contacts. It comes from \
             class, background and feats.".into()),
        rule(&rules.terms.fate_label(), action.source, format!(
            "Each level gives {} + half that level. Spend one with /check fate: to add a d{} to the roll. At higher \
             levels the best of several dice counts.",
            action.each_level, action.die,
        )),
        rule("Credit", credit.source, format!(
            "Starts at {} + background + feats, and 1 more with a profession. To buy, roll d20 + Credit against the \
             purchase DC. A DC above your Credit lowers it, and a DC of {} or more lowers it by another 1. With no \
             Credit, nothing of DC {} or more can be bought. Each doubling of the quantity adds {} to the DC (house). \
             Selling gains what buying at {} below the DC would lose.",
            credit.dice, credit.dear, credit.broke, credit.doubling, super::credit::SALE_DISCOUNT,
        ))
        .with(Section::grid("Credit lost", ["DC above Credit", "Loss"], losses)),
        rule("Levels", Source::House, format!(
            "XP is never spent: /advance offers each level, up to {}, once its XP is reached. A level adjustment \
             counts as levels. There is a feat every {} levels, and +1 to a score every {}.",
            levels.top, levels.feat_every, levels.score_every,
        ))
        .with(Section::grid("XP", ["Level", "XP"], thresholds)),
    ]
}
