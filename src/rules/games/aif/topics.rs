//! What `/help` can look up.

use itertools::join;

use super::character::STAMINA;
use super::gain::Gain;
use super::rules::{Bonus, Occupation, Rules, Species, Style, Test, as_modifiers};
use crate::rules::file::{Named, Source};
use crate::rules::{Role, Section, Topic, marked};

pub fn all(rules: &Rules) -> Vec<Topic> {
    // A bonus that shares its name with a test is shown in the test's topic.
    let bonuses = rules.bonuses.iter().filter(|bonus| rules.tests.get(bonus.name).is_none());
    let bonuses = bonuses
        .map(|bonus| with_table(Topic::new("Bonus", bonus.name, bonus.source, meaning(&bonus)), &bonus));
    (main_rules(rules).into_iter().chain(fighting(rules)))
        .chain(rules.species.iter().map(species))
        .chain(rules.occupations.iter().map(|one| occupation(rules, one)))
        .chain(rules.tests.iter().map(|one| test(rules, one)))
        .chain(bonuses)
        .chain(
            rules
                .abilities
                .iter()
                .map(|one| Topic::new(super::rules::ABILITY, one.name, one.source, &one.text)),
        )
        .chain(rules.goods.iter().map(|ware| ware.topic(&rules.terms)))
        .collect()
}

fn by_score(title: &str, figures: impl Iterator<Item = String>, heading: &str) -> Section {
    Section::grid(
        title,
        ["Score", heading],
        figures.enumerate().map(|(score, figure)| [score.to_string(), figure]),
    )
}

fn meaning(bonus: &Bonus) -> String {
    if bonus.text.is_empty() {
        String::new()
    } else {
        bonus.house.mark("text", bonus.text.trim_end_matches('.')) + "."
    }
}

fn with_table(topic: Topic, bonus: &Bonus) -> Topic {
    let Some(attribute) = bonus.attribute else { return topic };
    topic.with(by_score(
        &bonus.house.mark("by_score", attribute),
        bonus.by_score.iter().map(|figure| format!("{figure:+}")),
        "Bonus",
    ))
}

fn main_rules(rules: &Rules) -> [Topic; 7] {
    let Rules { attributes, stages, force, play, .. } = rules;
    let rule = |name: &str, source, text: String| Topic::new("Rule", name, source, text);
    let rolls = format!(
        "Strength, speed, agility and intelligence are rolled evenly over the species' ranges. Will power is {}, \
         and awareness {}. A species' modifiers can pass the usual limits.",
        attributes.will_power, attributes.awareness
    );
    let damage = format!(
        "Damage is hand to hand, plus 1 for each {} N of force. /advance swaps {} points of it for 1D, for good.",
        force.per_damage, force.damage_per_die
    );
    let stage = format!(
        "Each {} {xp} is a stage, which gives {} and an occupation. Take it with /advance: {xp} is never spent.",
        stages.skill,
        as_modifiers(&stages.gains),
        xp = rules.terms.xp
    );
    let newtons = "In newtons: this share of ten times the species' average mass. Where a species' masses span more \
                   than 3 to 1, it is the character's own mass (house).";
    let carrying = format!(
        "The capacity in kg is force / 20, and twice that is the most. With the overload penalty on, each full \
         {}% over the capacity costs a point of strength, speed or agility.",
        force.overload_step
    );
    let stamina = format!(
        "The species' own, plus each stage's roll. At 0 or less, test Consciousness. Below {} is dead. \
         Rest heals 1 a day, or 1 a week without nano-robots.",
        play.dying_below
    );
    [
        rule("Attributes", attributes.source, rolls),
        rule("Hand to hand", attributes.source, damage)
            .with(rules.hand_to_hand.table().section("At creation")),
        rule("Stages", stages.source, stage),
        rule("Force", force.source, newtons.into()).with(by_score(
            "By strength",
            force.percent.iter().map(|percent| format!("{percent}%")),
            "Force",
        )),
        rule("Carrying capacity", force.source, carrying),
        rule(STAMINA, play.source, stamina),
        rule("Initiative", Source::House, format!("{}. The highest acts first.", play.initiative)),
    ]
}

fn fighting(rules: &Rules) -> [Topic; 3] {
    let rule = |name: &str, text: &str| Topic::new("Rule", name, Source::Book, text);
    let pooling = format!(
        "An attack and the defence after it start with {}D each. Whatever an attack takes or leaves comes off, or \
         goes to, that defence. In a fight, pick the way of attacking that has the dice you want.",
        rules.play.combat_dice
    );
    let ways =
        rules.manoeuvres.iter().filter(|way| way.action.as_ref().is_some_and(|action| action.pool.is_some()));
    let placement = "The attacker's roll meets a parry, or a duck against a shot. A tie is a nick, for half damage. \
                     Each hit lands by 1D. On a 6, or on winning by 10, the attacker picks, and the bot picks the \
                     vitals, where damage is doubled and can stun.";
    let places = rules.locations.iter().map(|place| (place.roll.to_string(), place.name.into()));
    let armour = "Worn armour takes the damage at its place until it is worn away, and is patched up overnight. \
                  A species' own armour comes off every hit.";
    [
        rule("Dice pooling", &pooling)
            .with(Section::facts("Ways", ways.map(|way| (way.name, way.text.clone())))),
        rule("Placement", placement).with(Section::facts("Where it lands", places)),
        Topic::new("Rule", "Worn armour", Source::House, armour),
    ]
}

fn unless_zero(figure: i64, shown: String) -> String {
    if figure == 0 { String::new() } else { shown }
}

fn species(species: Named<Species>) -> Topic {
    let per_mass = species.stamina_per_100_kg;
    let house = &species.house;
    let ranges = species.ranges().map(|(attribute, range)| {
        (house.mark(&attribute.name().to_lowercase(), attribute), range.to_string())
    });
    let for_force = if species.comes_in_all_sizes() {
        ("Mass for force (house)".into(), "the character's own".into())
    } else {
        let average = format!("{} kg", species.average_mass());
        ("Average mass (house)".into(), unless_zero(species.mass.high - species.mass.low, average))
    };
    let stamina =
        format!("{}{}", species.stamina, unless_zero(per_mass, format!(", or {per_mass} for each 100 kg")));
    let adjustment = unless_zero(species.skill_adjustment, format!("{:+}", species.skill_adjustment));
    let facts = [
        (house.mark("modifiers", "Modifiers"), as_modifiers(&species.modifiers)),
        (house.mark("mass", "Mass"), format!("{} kg", species.mass)),
        for_force,
        (house.mark("height", "Height"), format!("{} cm", species.height)),
        (marked("Starting stamina", Some(species.stamina_source)), stamina),
        (house.mark("armour", "Armour"), unless_zero(species.armour, species.armour.to_string())),
        (house.mark("skill_adjustment", "Skill adjustment"), adjustment),
    ];
    Topic::new("Species", species.name, species.source, &species.text)
        .role(Role::Species)
        .with(Section::facts("Figures", ranges.into_iter().chain(facts)))
}

fn occupation(rules: &Rules, occupation: Named<Occupation>) -> Topic {
    let figures = |gain: &Gain| match gain.table(occupation.source) {
        Some(table) => {
            let rows = table.rows.iter().map(|row| format!("{} on {}", row.result, row.span));
            format!("{}, by {}: {}", gain.targets(), table.dice, join(rows, ", "))
        }
        None => rules.describe(gain),
    };
    let in_full = |gain: &Gain| marked(&figures(gain), gain.source);
    let facts = [
        ("Least intelligence", occupation.intelligence.to_string()),
        ("Most stages", occupation.most_stages.map(|most| most.to_string()).unwrap_or_default()),
        (STAMINA, occupation.stamina.as_ref().map_or_else(|| "none".into(), ToString::to_string)),
        ("One of", join(occupation.options.iter().map(in_full), "; ")),
        ("Abilities", occupation.abilities.join(", ")),
    ];
    let perfects = occupation
        .perfects_a_stage
        .then(|| "An earlier stage of another occupation gets its best rolls".into());
    Topic::new("Occupation", occupation.name, occupation.source, &occupation.text)
        .role(Role::Career)
        .with(Section::facts("Figures", facts))
        .with(Section::list("Each stage", occupation.gains.iter().map(in_full).chain(perfects)))
}

fn test(rules: &Rules, test: Named<Test>) -> Topic {
    let dice = match (test.style, &test.more_dice) {
        (Style::Combat | Style::Effort, _) => {
            format!("{}D", rules.play.combat_dice)
        }
        (_, Some(more)) => format!("{}D and the {more} dice", test.dice),
        (_, None) => format!("{}D", test.dice),
    };
    let score = join(&test.adds, " + ");
    let sum = if score.is_empty() { dice.clone() } else { format!("{dice} + {score}") };
    let how = match test.style {
        Style::Total | Style::Effort => format!("Roll {sum}."),
        Style::Under => format!("Roll {dice} at or under {score}, or {sum} to reach a difficulty."),
        Style::Beat => format!("Roll {dice} at or under {score}, or {sum} to beat a difficulty."),
        Style::Stealth => {
            format!("Roll {sum}. The higher wins, a tie is uncertain, and a double 6 always succeeds.")
        }
        Style::Combat => format!("Roll {sum}. The higher wins, and a tie does half damage."),
        Style::Awake => format!("Roll {dice} under {score} less the stamina below 0. A double 1 succeeds."),
    };
    let bonus = rules.bonuses.get(test.name);
    let pool = test.style.takes_combat_dice().then(|| {
        format!(
            "In a check, name 0D to {}D for other dice. In a fight they are pooled.",
            rules.play.most_combat_dice
        )
    });
    let parts = [
        bonus.map(|bonus| meaning(&bonus)).unwrap_or_default(),
        how,
        test.text.clone(),
        pool.unwrap_or_default(),
    ];
    let topic =
        Topic::new("Test", test.name, test.source, join(parts.iter().filter(|part| !part.is_empty()), " "));
    match bonus {
        Some(bonus) => with_table(topic, &bonus),
        None => topic,
    }
}
