//! What `/help` can look up in a game that a file defines, and the few words that a menu has for each thing.

use std::collections::HashSet;
use std::fmt::Display;

use itertools::join;

use super::index::{Kind, Sale, Stat, Target};
use super::rules::{Choice, Costs, Direction, Rules, SCORE, TestRule, Trait};
use super::sheet::CustomSheet;
use crate::dice::Formula;
use crate::rules::describe::in_words;
use crate::rules::file::{Entries, Named};
use crate::rules::{Audience, Role, Section, Topic, TrackId};

type Fact = (&'static str, String);

fn shown(value: Option<impl Display>) -> String {
    join(value, "")
}

fn signed<'a>(amounts: impl Iterator<Item = (&'a str, &'a Formula)>) -> impl Iterator<Item = String> {
    amounts.map(|(name, amount)| {
        let amount = in_words(amount);
        format!("{name} {}{amount}", if amount.starts_with(['-', '+']) { "" } else { "+" })
    })
}

fn additions(add: &Entries<Formula>) -> impl Iterator<Item = String> {
    signed(add.iter().map(|added| (added.name, added.entry)))
}

fn sentences(parts: impl IntoIterator<Item = String>) -> String {
    join(parts.into_iter().filter(|part| !part.is_empty()), ". ")
}

/// `Might +2, Tracker, Rope. Raised on the high pastures. Favours Climb`.
pub fn gifts(gift: &Trait) -> String {
    let gains = join(additions(&gift.add).chain(gift.abilities.iter().chain(&gift.gear).cloned()), ", ");
    let favours = (!gift.favours.is_empty()).then(|| format!("Favours {}", join(gift.favours.iter(), ", ")));
    let (text, favours) = (gift.text.trim_end_matches('.').to_owned(), favours.unwrap_or_default());
    sentences(if gift.add.len() > 4 { [text, gains, favours] } else { [gains, text, favours] })
}

/// What a menu says under a stat, an ability or an item.
pub fn detail(open: &CustomSheet, target: Target) -> String {
    let (rules, name) = (open.rules, open.rules.index.name(target));
    match target {
        Target::Stat(place) => {
            let now = open.score(place).filter(|score| *score != 0).map(|score| format!("Now {score}"));
            sentences(now.into_iter().chain([rules.text_of(open.stat(place)).into()]))
        }
        Target::Ability(_) => shown(rules.abilities.get_exactly(name).map(|one| &one.entry.text)),
        Target::Ware(_) => shown(rules.goods.get_exactly(name).map(|one| &one.entry.text)),
    }
}

pub fn all(rules: &Rules) -> Vec<Topic> {
    let mut topics = Vec::new();
    topics.extend(rules.tests.is_empty().then(|| rules.topic("Rule", "Tests", &plain_test(rules))));
    let initiative = format!("Roll {}. The highest acts first.", rules.combat.initiative);
    topics.push(rules.topic("Rule", "Initiative", &initiative));
    topics.extend(rules.help.iter().map(|page| rules.topic("Rule", page.name, &page)));
    topics
        .extend((!rules.about.credit.is_empty()).then(|| rules.topic("Rule", "Credit", &rules.about.credit)));
    topics.extend(rules.tests.iter().map(|test| rules.test_topic(test)));
    topics.extend(rules.index.stats.values().map(|stat| rules.stat_topic(stat)));
    topics.extend(
        rules
            .groups
            .iter()
            .filter(|one| !one.text.is_empty())
            .map(|one| rules.topic("Group", one.name, &one.text)),
    );
    topics.extend(
        rules.texts.iter().map(|one| {
            rules.topic("Text", one.name, &one.text).with(Section::list("Examples", &one.examples))
        }),
    );
    let mut described = HashSet::new();
    for choice in rules.choices.iter().filter(|choice| choice.outcomes().next().is_some()) {
        topics.push(rules.choice_topic(choice));
        let fresh = choice.entry.outcomes().filter(|name| described.insert((*name, choice.role)));
        topics.extend(fresh.filter_map(|name| rules.outcome_topic(choice, name)));
    }
    topics.extend(rules.abilities.iter().map(|one| {
        let more = [
            ("Gives", join(additions(&one.add), ", ")),
            ("Can be taken", shown(one.times.map(|times| format!("{times} times")))),
        ];
        rules.figured(
            "Ability",
            one.name,
            &one.text,
            rules.sale_facts("Price", &rules.sale(&one)).into_iter().chain(more),
        )
    }));
    topics.extend(rules.advances.iter().map(|one| {
        let sale = Sale::from(one.entry);
        let gives = join(additions(&one.add).chain(one.abilities.iter().chain(&one.gear).cloned()), ", ");
        rules.figured(
            "Advance",
            one.name,
            &one.text,
            rules.sale_facts("Price", &sale).into_iter().chain([("Gives", gives)]),
        )
    }));
    topics.extend((!rules.levels.xp.is_empty()).then(|| {
        let levels = (2..)
            .zip(&rules.levels.xp)
            .map(|(level, &xp)| (format!("Level {level}"), rules.terms.amount(TrackId::Xp, xp)));
        rules
            .topic("Rule", "Levels", &join(additions(&rules.levels.add), ", "))
            .with(Section::facts("Needs", levels))
    }));
    topics.extend(rules.tables.iter().map(|table| {
        let rows = table.rows.iter().map(|row| (row.span.to_string(), row.result.clone()));
        let text = format!("{} Roll on it with /roll {}.", table.text, table.name);
        rules.topic("Table", table.name, text.trim_start()).with(Section::facts(&in_words(&table.dice), rows))
    }));
    topics.extend(rules.lookups.iter().map(|table| {
        let rows = table.rows().map(|(from, row)| (format!("From {from}"), row.to_string()));
        rules.topic("Look-up", table.name, "").with(Section::facts("Rows", rows))
    }));
    topics.extend(rules.goods.iter().map(|ware| ware.topic(&rules.terms)));
    topics
}

impl Rules {
    fn topic(&self, kind: &'static str, name: &str, text: &str) -> Topic {
        Topic::new(kind, name, self.about.figures, text)
    }

    fn figured(
        &self,
        kind: &'static str,
        name: &str,
        text: &str,
        facts: impl IntoIterator<Item = Fact>,
    ) -> Topic {
        self.topic(kind, name, text).with(Section::facts("Figures", facts))
    }

    fn text_of(&self, stat: &Stat) -> &str {
        let text = match stat.kind {
            Kind::Attribute => self.attributes.get_exactly(&stat.name).map(|one| &one.entry.text),
            Kind::Derived => self.derived.get_exactly(&stat.name).map(|one| &one.entry.text),
            Kind::Skill => self.skills.get_exactly(&stat.name).map(|one| &one.entry.text),
        };
        text.map_or("", String::as_str)
    }

    /// It names no track that only GMs see.
    fn costs_in_words(&self, costs: &Costs) -> String {
        let seen = costs
            .iter()
            .filter(|(track, _)| self.tracks.get(track).is_none_or(|rule| rule.seen_by != Audience::Gm));
        join(signed(seen.map(|(track, amount)| (track.as_str(), amount))), ", ")
    }

    fn sale_facts(&self, label: &'static str, sale: &Sale) -> [Fact; 3] {
        let price = |price: &Formula| {
            price.as_number().map_or_else(|| in_words(price), |xp| self.terms.amount(TrackId::Xp, xp))
        };
        [
            (label, shown(sale.price.as_ref().map(price))),
            ("Needs", join(sale.needs.iter().map(in_words), ", and ")),
            ("Tracks", self.costs_in_words(&sale.costs)),
        ]
    }

    fn stat_topic(&self, stat: &Stat) -> Topic {
        let (kind, origin) = match stat.kind {
            Kind::Attribute => ("Attribute", "Starts at"),
            Kind::Derived => ("Derived value", "Formula"),
            Kind::Skill => ("Skill", "Base"),
        };
        let facts = [
            (origin, shown(stat.base.as_ref().map(in_words))),
            ("Score", shown(stat.formula.as_ref().map(in_words))),
            ("Least", shown(stat.least)),
            ("Most", shown(stat.most.as_ref().map(in_words))),
            ("Test", shown(stat.test.as_ref())),
        ];
        self.figured(
            kind,
            &stat.name,
            self.text_of(stat),
            facts.into_iter().chain(self.sale_facts("Price of a raise", &stat.sale)),
        )
    }

    fn choice_topic(&self, choice: Named<Choice>) -> Topic {
        let count = choice.pick.as_ref().map_or_else(|| "1".into(), in_words);
        let listed = || Section::list(&format!("Pick {count}"), &choice.from);
        self.topic("Choice", choice.name, &choice.text)
            .with(choice.table.as_ref().map_or_else(listed, |table| table.section(choice.name)))
    }

    fn outcome_topic(&self, choice: Named<Choice>, name: &str) -> Option<Topic> {
        let role = choice.role.map_or(Role::Other, Role::from);
        let Some(gift) = self.traits.get(name) else {
            return choice.role.map(|_| self.topic("Trait", name, choice.name).role(role));
        };
        let count = gift.pick.as_ref().map_or_else(|| "1".into(), in_words);
        let picks = (!gift.among.is_empty()).then(|| format!("{count} of {}", join(gift.among.iter(), ", ")));
        let facts = [("Needs", shown(gift.needs.as_ref().map(in_words))), ("Picks", shown(picks))];
        Some(self.figured("Trait", name, &gifts(&gift), facts).role(role))
    }

    fn test_topic(&self, test: Named<TestRule>) -> Topic {
        let steps = test.steps.iter().map(|(name, step)| (name.as_str(), step));
        let steps = test
            .score
            .iter()
            .map(|score| (SCORE, score))
            .chain(steps)
            .chain(test.total.iter().map(|total| ("total", total)));
        let outcomes = test
            .outcomes
            .iter()
            .map(|one| (&one.name, one.when.as_ref().map_or_else(|| "otherwise".into(), in_words)));
        let costing = |text: &str, costs| {
            let words = sentences([text.trim_end_matches('.').into(), self.costs_in_words(costs)]);
            if words.is_empty() { "as the GM rules".into() } else { words }
        };
        self.topic("Test", test.name, &test.text)
            .also_called(test.options.names().chain(test.after.names()))
            .with(Section::facts("Rolls", steps.map(|(name, step)| (name, in_words(step)))))
            .with(Section::facts("Outcomes", outcomes))
            .with(Section::facts(
                "With using:",
                test.options.iter().map(|one| (one.name, costing(&one.text, &one.entry.costs))),
            ))
            .with(Section::facts(
                "After the roll",
                test.after.iter().map(|one| (one.name, costing(&one.text, &one.entry.costs))),
            ))
    }
}

fn plain_test(rules: &Rules) -> String {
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
