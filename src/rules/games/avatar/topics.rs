//! What `/help` can look up.

use indexmap::IndexMap;
use itertools::join;

use super::ancestry::Ancestry;
use super::attribute::Attribute;
use super::fate::price_in_words;
use super::rules::{Rules, Skill, Trait};
use crate::rules::file::{Describe, Named, Source, inverted};
use crate::rules::procedure::Choice;
use crate::rules::{Role, Section, Topic, marked};

pub fn all(rules: &Rules) -> Vec<Topic> {
    let attributes = Attribute::ALL.map(|attribute| {
        Topic::new(
            "Attribute",
            attribute.full(),
            Source::Book,
            format!("{attribute}: {}.", attribute.meaning()),
        )
        .also_called([attribute.short()])
    });
    let purchases = rules.purchases.iter().map(|purchase| {
        let text = format!("{}. {}", price_in_words(&rules.terms, purchase.price), purchase.text);
        Topic::new("Fate purchase", purchase.name, purchase.source, text)
    });
    let by_demeanour = inverted(&rules.skills, |skill| &skill.demeanours);
    let by_concept = inverted(&rules.skills, |skill| &skill.concepts);
    (creation(rules).into_iter().chain(play(rules)).chain(fighting(rules)).chain(attributes))
        .chain(rules.ancestries().map(|one| ancestry(rules, one)))
        .chain(purchases)
        .chain(rules.skills.iter().map(skill))
        .chain(
            rules
                .demeanours
                .iter()
                .map(|one| governor(rules, "Demeanour trait", one, &by_demeanour(one.name))),
        )
        .chain(rules.concepts.iter().map(|one| governor(rules, "Concept", one, &by_concept(one.name))))
        .chain(rules.goods.iter().map(|ware| ware.topic(&rules.terms)))
        .collect()
}

fn rule(name: &str, source: Source, text: impl Into<String>) -> Topic {
    Topic::new("Rule", name, source, text)
}

fn creation(rules: &Rules) -> [Topic; 7] {
    let Rules { fate, attributes, age, traits, governing, .. } = rules;
    let ranks = attributes
        .rows()
        .enumerate()
        .map(|(rank, (dice, reach))| [rank.to_string(), dice.to_string(), reach.clone()]);
    let mut lists = IndexMap::<&str, Vec<&str>>::new();
    for concept in rules.concepts.iter() {
        let list = if concept.list.is_empty() { "Other" } else { &concept.entry.list };
        lists.entry(list).or_default().push(concept.name);
    }
    let points = format!(
        "A new character has {}. One rerolls any roll, and either result can stand; they also buy advantages. \
         What is left joins {} more for play (house), where one adds a second d20 to a test (house).",
        fate.creation, fate.play
    );
    let trading = format!(
        "Each attribute starts at rank {}, plus the race's modifier, and ranks trade one for one. Going below a \
         positive modifier needs the GM. Halves round up (a house reading).",
        attributes.base_rank
    );
    let ageing = format!(
        "Each whole {} years past {} costs a rank and adds 1 to the starting skills. Both figures scale with a \
         species' lifespan, against {}.",
        age.block, age.prime, age.lifespan
    );
    let demeanour =
        format!("{} traits (house), never both of a pair. They can change in play.", traits.demeanours);
    let concepts = format!(
        "{} affinities and up to {} aversions (house), never with both of two opposites. They can change in play.",
        traits.affinities, traits.aversions
    );
    let factors = format!(
        "For each factor that a skill lists: {:+} for the trait, {:+} for its opposite, {:+} for an affinity, {:+} \
         for an aversion, and each attribute's modifier. A total outside {} to {} goes to the nearer end (house).",
        governing.demeanour,
        governing.opposite,
        governing.affinity,
        governing.aversion,
        governing.least,
        governing.most
    );
    let skills = format!(
        "{} points buy training, to which age adds. A skill's value is its training plus its governing value.",
        rules.start.skill_points
    );
    [
        rule(&rules.terms.fate_label(), fate.source, points),
        rule("Ranks", attributes.source, trading).with(Section::grid(
            "Table 1",
            ["Rank", "Dice", "Range"],
            ranks,
        )),
        rule("Age", age.source, ageing),
        rule("Demeanour", Source::Book, demeanour).with(Section::list("Traits", rules.demeanours.names())),
        rule("Affinities and aversions", Source::Book, concepts).with(Section::facts(
            "Concepts",
            lists.into_iter().map(|(list, names)| (list, names.join(", "))),
        )),
        rule("Governing values", governing.source, factors)
            .with(rules.governing_attribute.section("By attribute")),
        rule("Skills", rules.training.source, skills)
            .with(rules.training.section("Training, by points"))
            .with(Section::list("Skills", rules.skills.names())),
    ]
}

fn play(rules: &Rules) -> [Topic; 7] {
    let costs = &rules.advancement;
    let tests = format!(
        "Roll 1d20 and add an attribute or skill. Reach the difficulty, or beat an opponent's total. A score above \
         the difficulty needs no roll. The off hand is {:+} (house).",
        rules.tests.off_hand
    );
    let advancement = format!(
        "One more point of training costs {} {xp} times the new training, up to {}. One more of an attribute costs \
         {} {xp} times the new value, up to {}.",
        costs.training,
        costs.most_training,
        costs.attribute,
        costs.most_attribute,
        xp = rules.terms.xp
    );
    let states =
        "The wounds that leave a character wounded, then unconscious, then killed: light, serious or major.";
    [
        rule("Tests", rules.difficulties.source, tests).with(rules.difficulties.section("Difficulties")),
        rule(
            "Initiative",
            rules.initiative.source,
            "Strike Rank is these dice plus Actions. The highest acts first.",
        )
        .with(rules.initiative.section("By DEX")),
        rule("Actions", rules.actions.source, "What a character can do in a round.")
            .with(rules.actions.section("By AGL")),
        rule("Wound states", rules.wound_states.source, states).with(rules.wound_states.section("By END")),
        rule("Instant death", rules.instant_death.source, "The one wound that kills outright.")
            .with(rules.instant_death.section("By END")),
        rule("Mental Code", rules.mental_code.source, "As wound states, for magical backlash.")
            .with(rules.mental_code.section("By PHS")),
        rule("Advancement", Source::House, advancement),
    ]
}

fn fighting(rules: &Rules) -> [Topic; 3] {
    let combat = format!(
        "Each attack takes its weapon's Actions. Roll 1d20 and add your best skill for the weapon. The defender \
         rolls to parry with what they hold, or to dodge with {}, and wins a tie. Each further defence before \
         their turn is at {:+}. A shot can't be parried. With no defence, {} hits. Initiative is rolled every round.",
        rules.combat.dodge, rules.combat.further_defence, rules.combat.undefended
    );
    let wounds = "Damage less armour gives a flesh, light, serious or major wound. House rules: these take 0, 1, 2 \
                  and 4 Life, which is the sum of your wound states. Two major wounds in one blow take off a limb. \
                  A night's rest restores 1 Life, and each three days 1 more.";
    let parts = rules.locations.iter().map(|part| (part.roll.to_string(), part.name.into()));
    [
        rule("Combat", Source::House, combat),
        rule("Wounds", rules.wounds.source, wounds).with(rules.wounds.section("By damage")),
        rule("Hit location", Source::House, "Roll 1d20 for each hit.")
            .with(Section::facts("Where it lands", parts)),
    ]
}

fn ancestry(rules: &Rules, ancestry: Ancestry) -> Topic {
    let (kind, text) =
        ancestry.race.map_or(("Species", &ancestry.species.entry.text), |race| ("Race", &race.entry.text));
    let facts = [
        ("Species", ancestry.race.map(|_| ancestry.species.name.into()).unwrap_or_default()),
        ("Price", price_in_words(&rules.terms, ancestry.species.price)),
        ("Rank modifiers", ancestry.modifiers().as_modifiers()),
        ("Ranks in all", ancestry.total_ranks().to_string()),
        ("Value modifiers", ancestry.species.values.as_modifiers()),
        ("Lifespan", ancestry.lifespan().to_string()),
    ];
    Topic::new(kind, ancestry.name(), ancestry.source(), text)
        .role(Role::Species)
        .with(Section::facts(kind, facts))
}

fn skill(skill: Named<Skill>) -> Topic {
    let factors = [
        ("Attributes", join(&skill.attributes, ", ")),
        ("Demeanour", skill.demeanours.join(", ")),
        ("Concepts", skill.concepts.join(", ")),
    ];
    Topic::new("Skill", skill.name, skill.source, &skill.text)
        .with(Section::facts("Governed by", factors))
        .with(Section::list("Starting kit (house)", &skill.kit))
}

fn governor(rules: &Rules, kind: &'static str, one: Named<Trait>, governed: &[&str]) -> Topic {
    let governed = governed.iter().filter_map(|name| rules.skills.get_exactly(name));
    let skills = Section::list("Governs", governed.map(|skill| marked(skill.name, Some(skill.source))));
    // Language is both a skill and a concept, and each topic needs a name of its own.
    let name = if rules.skills.get(one.name).is_some() {
        format!("{} ({})", one.name, kind.to_lowercase())
    } else {
        one.name.into()
    };
    Topic::new(kind, name, one.source, one.entry.detail()).with(skills)
}
