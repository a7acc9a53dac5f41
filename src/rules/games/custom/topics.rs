//! What `/help` can look up in a custom game.

use std::collections::HashSet;

use itertools::join;

use super::rules::{Direction, Rules, SCORE, Trait};
use crate::dice::Formula;
use crate::rules::file::Source;
use crate::rules::{Role, Section, Topic, TrackId};

pub fn all(rules: &Rules) -> Vec<Topic> {
    let topic = |kind, name: &str, text: &str| Topic::new(kind, name, Source::House, text);
    let facts = |facts: Vec<(&str, Option<String>)>| {
        Section::facts("Figures", facts.into_iter().filter_map(|(label, value)| Some((label, value?))))
    };
    let mut topics = vec![topic("Rule", "Tests", &test(rules))];
    topics.push(topic(
        "Rule",
        "Initiative",
        &format!("Roll {}. The highest acts first.", rules.combat.initiative),
    ));
    topics.extend(rules.attributes.iter().map(|one| {
        let price = one.price.as_ref().or(rules.advancement.price.as_ref());
        topic("Attribute", one.name, &one.text).with(facts(vec![
            ("Starts at", Some(one.dice.to_string())),
            ("Least", one.least.map(|least| least.to_string())),
            ("Most", one.most.map(|most| most.to_string())),
            ("Price of a raise", price.map(Formula::to_string)),
        ]))
    }));
    topics.extend(rules.derived.iter().map(|one| {
        topic("Derived value", one.name, &one.text)
            .with(facts(vec![("Formula", Some(one.formula.to_string()))]))
    }));
    let mut described = HashSet::new();
    for choice in rules.choices.iter() {
        let listed = || Section::list(&format!("Pick {}", choice.count()), &choice.from);
        let options = choice.table.as_ref().map_or_else(listed, |table| table.section(choice.name));
        topics.push(topic("Choice", choice.name, &choice.text).with(options));
        topics.extend(
            choice.entry.outcomes().filter(|name| described.insert((*name, choice.role))).filter_map(
                |name| {
                    let (gift, role) = (rules.traits.get(name), choice.role.map_or(Role::Other, Role::from));
                    let text = gift.map(|gift| effects(&gift)).or(choice.role.map(|_| choice.name.into()))?;
                    Some(topic("Trait", name, &text).role(role))
                },
            ),
        );
    }
    topics.extend(rules.abilities.iter().map(|one| {
        let price = one.price.map(|price| rules.terms.amount(TrackId::Xp, price));
        topic("Ability", one.name, &one.text).with(facts(vec![("Price", price)]))
    }));
    topics.extend(rules.goods.iter().map(|ware| ware.topic(&rules.terms)));
    topics
}

/// `Might +2, Tracker, Rope. Raised on the high pastures.`
pub fn effects(gift: &Trait) -> String {
    let added = gift.add.iter().map(|added| {
        let amount = added.to_string();
        format!("{} {}{amount}", added.name, if amount.starts_with(['-', '+']) { "" } else { "+" })
    });
    let gains = join(added.chain(gift.abilities.iter().chain(&gift.gear).cloned()), ", ");
    join([&gains, &gift.text].into_iter().filter(|part| !part.is_empty()), ". ")
}

fn test(rules: &Rules) -> String {
    let test = &rules.test;
    let value = test.value.as_ref().map_or_else(|| format!("the {SCORE}"), Formula::to_string);
    let rule = match test.roll {
        Direction::Over => format!("Roll {} and add {value}, to reach the difficulty.", test.dice),
        Direction::Under => format!("Roll {}, to come to {value} or less.", test.dice),
    };
    let details = [
        test.value_for
            .as_ref()
            .map(|names| format!("That is for {}; any other score counts as it stands.", names.join(", "))),
        test.difficulty.map(|usual| format!("The usual difficulty is {usual}.")),
        test.critical.map(|span| format!("A roll of {span} always succeeds.")),
        test.fumble.map(|span| format!("A roll of {span} always fails.")),
        test.fate.map(|worth| format!("One {} is worth {worth:+}.", rules.terms.fate)),
        Some("A GM can choose another test in /campaign settings.".into()),
    ];
    join([rule].into_iter().chain(details.into_iter().flatten()), " ")
}
