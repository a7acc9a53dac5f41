use super::*;
use crate::dice::{NoNames, Scripted};
use crate::rules::Role;
use crate::rules::file::Source;

#[test]
fn table_1_has_its_printed_ranges() {
    let ranges: Vec<_> = as_written().attributes.ranks.iter().map(|dice| dice.range().unwrap()).collect();
    assert_eq!(ranges, [1..=6, 1..=6, 1..=11, 1..=16, 1..=20, 5..=20, 10..=20, 15..=20, 18..=20, 20..=20]);
}

#[test]
fn halves_round_up() {
    let ranks = as_written().attributes.ranks.clone();
    let roll = |rank: usize, faces: &[u32]| {
        ranks[rank].roll(&mut Scripted::new(faces.to_vec()), &NoNames).unwrap().total()
    };
    assert_eq!([1, 2, 3, 4, 5, 6].map(|face| roll(8, &[face])), [18, 18, 19, 19, 20, 20]);
    assert_eq!([roll(1, &[1, 2]), roll(4, &[10, 11])], [2, 11]);
}

#[test]
fn the_five_races_have_the_books_modifiers() {
    let rules = as_written();
    let races: Vec<_> = rules.races.iter().map(|race| (race.name, figures(&race.ranks))).collect();
    let printed = [
        ("Aerloon", [-2, -2, 2, 0, 1, 3]),
        ("Gobrach", [0, 2, 0, 0, 1, -1]),
        ("Helios", [0, 2, 0, 1, 1, -2]),
        ("Orphis", [-1, -1, 2, 2, 0, 0]),
        ("Trok", [1, 0, 1, 2, 0, -2]),
    ];
    assert_eq!(races, printed);
}

#[test]
fn there_are_30_pairs_and_six_lists() {
    let rules = as_written();
    assert_eq!(rules.demeanours.len(), 60);
    for one in rules.demeanours.iter() {
        assert_eq!(rules.demeanours.get(&one.opposes[0]).unwrap().opposes, [one.name]);
    }
    let lists = ["General", "Places", "Time", "Flora and Fauna", "Weather", "Elements"];
    let sizes = lists.map(|list| rules.concepts.iter().filter(|concept| concept.list == list).count());
    assert_eq!(sizes, [33, 15, 9, 8, 7, 4]);
}

#[test]
fn topics_offer_every_ancestry_with_its_source() {
    let topics = built_in().topics();
    let sources: Vec<_> =
        topics.iter().filter(|topic| topic.role == Role::Species).map(|topic| topic.source).collect();
    assert_eq!(sources, [&[Source::Book; 6][..], &[Source::House; 4]].concat());
}

#[test]
fn rules_that_would_break_creation_are_reported() {
    for (patch, place, words) in [
        ("races.Odd.ranks = { STR = 10 }", "races.Odd.ranks", "highest rank"),
        ("races.Odd.ranks = { STR = -30 }", "races.Odd.ranks", "can't be shared out"),
        ("races.Odd.ranks = { LUCK = 1 }", "races.Odd.ranks", "not an attribute"),
        ("races.Odd.species = \"Elv\"", "races.Odd.species", "Did you mean Elf?"),
        ("races.Elf.text = \"Twice\"", "races.Elf", "A species has this name"),
        ("species.Elf.lifespan = 0", "species.Elf.lifespan", "from 1 to"),
        ("age.block = 0", "age.block", "from 1 to"),
        ("attributes.ranks = []", "attributes.ranks", "List the dice"),
        ("concepts.Day.opposes = [\"Nite\"]", "concepts.Day.opposes", "Nite"),
        ("skills.Swim.concepts = [\"Watr\"]", "skills.Swim.concepts", "Did you mean Water?"),
        ("skills.Age.text = \"Clash\"", "skills.Age", "already has"),
        ("training.rows = { 1 = \"10/(points-7)\" }", "training.rows", "For 7 points"),
        ("actions.rows = {}", "actions.rows", "at least one row"),
        ("traits.demeanours = 9", "traits.demeanours", "from 0 to 8"),
        (
            "species.Human.price = 4\nspecies.Goblin.price = 4\nfate.creation = 0",
            "species",
            "At least one species",
        ),
    ] {
        let problems = SYSTEM.amend("", patch).err().unwrap_or_else(|| panic!("{patch} passed"));
        let fits = |problem: &String| problem.contains(place) && problem.contains(words);
        assert!(
            problems.iter().map(ToString::to_string).any(|problem| fits(&problem)),
            "{patch}: {problems:?}"
        );
    }
}
