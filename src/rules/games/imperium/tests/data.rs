//! The built-in rules file.

use std::collections::HashSet;

use super::*;
use crate::rules::file::Source;

#[test]
fn each_of_the_21_ability_columns_covers_01_to_00_exactly_once() {
    let columns: Vec<_> = RULES.ability_tables.iter().flat_map(|chart| chart.entry.filled()).collect();
    assert_eq!(columns.len(), 21);
    for (species, table) in columns {
        let mut faces: Vec<_> = table.rows.iter().flat_map(|row| row.span.low..=row.span.high).collect();
        faces.sort_unstable();
        assert_eq!(faces, (1..=100).collect::<Vec<_>>(), "{species}");
    }
}

#[test]
fn the_three_empty_columns_bar_their_species() {
    let pairs =
        RULES.classes.names().flat_map(|class| RULES.species.names().map(move |species| (class, species)));
    let barred: Vec<_> = pairs.filter(|(class, species)| RULES.class_bars(class, species)).collect();
    assert_eq!(barred, [("Military", "Mutant"), ("Scholar", "Ogryn"), ("Scholar", "Beastman")]);
}

#[test]
fn the_ability_tables_keep_their_rows_and_odd_cells() {
    let result = |class, species, face| &*RULES.column(class, species).unwrap().1.row(face).unwrap().result;
    assert_eq!(result("Military", "Squat", 93), "Very Strong");
    assert_eq!(result("Military", "Human", 90), "Swim");
    assert_eq!(result("Freelancer", "Ogryn", 100), "Untouchable");
    assert_eq!(result("Scholar", "Mutant", 64), "Cartography – Planetary");
    assert_eq!(result("Citizen", "Ratling", 94), "Wit");
    assert_eq!([result("Military", "Human", 40), result("Citizen", "Human", 59)], ["Musician"; 2]);
}

#[test]
fn every_class_table_covers_its_die_and_lists_every_basic_career() {
    for class in RULES.classes.iter() {
        let table = class.table.as_ref().unwrap();
        assert!((1..=100).all(|face| table.rows.iter().filter(|row| row.span.contains(face)).count() == 1));
        let basic: Vec<_> = RULES.basic_careers(class.name).collect();
        assert!(basic.len() >= 10, "{}", class.name);
        assert!(basic.iter().all(|career| class.results().any(|result| result == career.name)));
    }
}

#[test]
fn starting_money_is_the_books() {
    let money: Vec<_> = RULES.classes.iter().map(|class| format!("{} {}", class.name, class.money)).collect();
    assert_eq!(money, ["Military 20 + 4d10", "Freelancer 6d10", "Scholar 20 + 6d10", "Citizen 10 + 2d10"]);
}

#[test]
fn a_mutation_starts_on_the_books_table_and_a_mutant_has_the_books_number() {
    let rows = &RULES.tables.get("Mutations").unwrap().entry.rows;
    assert_eq!(rows.iter().map(|row| row.span.high).collect::<Vec<_>>(), [15, 30, 50, 75, 100]);
    let degrees = RULES.species.get("Mutant").unwrap().entry.mutations.iter();
    assert_eq!(degrees.map(|degree| degree.range().unwrap()).collect::<Vec<_>>(), [1..=6, 1..=3, 4..=6]);
}

#[test]
fn every_career_is_reached_by_some_species_and_leads_on_for_each() {
    let mut reached = HashSet::new();
    for species in RULES.species.names() {
        let takes = |name: &&str| {
            RULES
                .careers
                .get(name)
                .is_some_and(|career| !career.bars(species) && !RULES.class_bars(&career.class, species))
        };
        let mut frontier: Vec<_> =
            RULES.classes.iter().flat_map(|class| class.entry.results()).filter(takes).collect();
        let mut seen = HashSet::new();
        while let Some(name) = frontier.pop() {
            if seen.insert(name) {
                let exits = RULES.careers.get(name).unwrap().entry.exits.iter().map(String::as_str);
                let open: Vec<_> = exits.filter(takes).collect();
                assert!(!open.is_empty(), "{name} has no exit for a {species}");
                frontier.extend(open);
            }
        }
        reached.extend(seen);
    }
    assert_eq!(reached, RULES.careers.names().collect());
    assert!(RULES.careers.iter().filter(|career| career.advanced).count() >= 16);
}

#[test]
fn every_career_is_complete_and_can_be_carried() {
    for career in RULES.careers.iter() {
        assert!(career.scheme.total() > 0 && !career.abilities.is_empty(), "{}", career.name);
        let standard = career.equipment.iter().map(|name| RULES.goods_in(name)[0]);
        let weight: f64 = standard
            .flat_map(|goods| RULES.issue(goods))
            .map(|item| item.weight * f64::from(item.quantity))
            .sum();
        assert!(
            !career.equipment.is_empty() && (career.advanced || weight <= 100.0),
            "{}: {weight}",
            career.name
        );
    }
}

#[test]
fn each_discipline_has_four_powers_and_each_mutation_a_row() {
    assert_eq!(RULES.disciplines.len(), 5);
    for discipline in RULES.disciplines.names() {
        assert!(RULES.powers.iter().filter(|power| power.discipline == discipline).count() >= 4);
    }
    let rolled: HashSet<_> =
        RULES.tables.iter().flat_map(|table| &table.entry.rows).map(|row| &*row.result).collect();
    assert!(RULES.mutations.names().all(|mutation| rolled.contains(mutation)));
}

#[test]
fn every_entry_says_where_it_is_from() {
    let file: toml::Table = SYSTEM.text.parse().unwrap();
    let figures = ["system", "terms", "creation", "age", "costs", "play"];
    for (section, entries) in file.iter().filter(|(section, _)| !figures.contains(&section.as_str())) {
        for (name, entry) in entries.as_table().unwrap() {
            assert!(entry.get("source").is_some(), "{section}.{name}");
        }
    }
    let from_the_book = RULES.careers.iter().filter(|career| career.source == Source::Book);
    assert_eq!(
        from_the_book.map(|career| career.name).collect::<Vec<_>>(),
        ["Academic – Student", "Noble – Knight / Lady"]
    );
}

#[test]
fn every_topic_has_its_own_name_and_some_words() {
    let topics = campaign().game.topics();
    let mut names = HashSet::new();
    for topic in &topics {
        let is_weapon = RULES.goods.get(&topic.name).is_some_and(|goods| goods.weapon.is_some());
        assert!(
            (is_weapon || !topic.text.is_empty()) && names.insert(text::fold(&topic.name)),
            "{}",
            topic.name
        );
    }
    let entries = RULES
        .careers
        .names()
        .chain(RULES.abilities.names())
        .chain(RULES.goods.names())
        .chain(RULES.powers.names());
    assert!(entries.chain(RULES.mutations.names()).all(|name| names.contains(&text::fold(name))));
}
