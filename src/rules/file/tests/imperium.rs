//! House rules on a game with a full rules file.

use std::sync::LazyLock;

use super::*;
use crate::dice::Fair;
use crate::rules::games::imperium::SYSTEM;
use crate::rules::procedure::rehearsal::quick;
use crate::rules::{Check, Created, FateMode, Method, Options, OwnerBalances, SheetContext, Start};

/// The manual's example.
static NEW_CAREER: LazyLock<Amended> = LazyLock::new(|| {
    let page = include_str!("../../../../docs/house-rules.md");
    let upload = page.split("```").nth(1).unwrap().trim_start_matches("toml\n");
    assert_eq!(upload.lines().count(), 10);
    amended(&SYSTEM, "", upload)
});

/// The first quick character whose dice land on the new career.
fn rat_catcher(game: &dyn Game) -> Created {
    let start = Start { method: Method::Rolled, options: &Options::default(), fate: FateMode::Open };
    let mut rolled = (0..2_000).map(|seed| quick(seed, |t| game.create(t, &start)).0);
    rolled.find(|created| created.sheet.json().contains(r#""career":"Rat Catcher""#)).unwrap()
}

#[test]
fn a_career_added_in_ten_lines_can_be_rolled() {
    let added = &*NEW_CAREER;
    assert_eq!(changes(added), ["Added careers › Rat Catcher"]);
    let created = rat_catcher(&*read(&SYSTEM, &added.house_rules));
    assert!(created.sheet.json().contains("Set Traps") && created.gear.find("Rope").is_some());
}

#[test]
fn a_character_outlives_the_removal_of_its_career() {
    let added = &*NEW_CAREER;
    let created = rat_catcher(&*added.game);
    let removed = amended(&SYSTEM, &added.house_rules, "[careers.'rat catcher']\nremove = true");
    assert_eq!(
        (changes(&removed), removed.house_rules.as_str()),
        (vec!["Removed careers › Rat Catcher".into()], "format = 2\n")
    );

    let options = Options::default();
    let context = SheetContext::new(&options, &created.gear);
    let [before, after] =
        [&added.game, &removed.game].map(|game| game.load(&created.sheet, context).unwrap());
    assert_eq!(before.values(), after.values());
    assert!(format!("{:?}", after.layout()).contains("Rat Catcher"));
    assert!(after.check(&Check { stat: "WS", ..Check::default() }, &mut Fair::seeded(0, 0)).is_ok());
    assert!(
        after
            .offers(&OwnerBalances { xp: 1_000, ..OwnerBalances::default() })
            .iter()
            .any(|offer| offer.blocked.is_none())
    );
}

#[test]
fn a_removed_career_is_nobodys_exit_and_leaves_the_sections_comments() {
    let upload = "careers.'Bounty Hunter'.remove = true\ncareers.'Imperial Guard - Trooper'.remove = true";
    let removed = amended(&SYSTEM, "", upload);
    assert!(
        changes(&removed)
            .contains(&"Took Bounty Hunter out of careers › Imperial Guard – Scout › exits".into())
    );
    let file = download(&SYSTEM, &removed.house_rules);
    assert!(!file.replace("[foes.\"Bounty Hunter\"]", "").contains("\"Bounty Hunter\""));
    assert!(file.contains("# Military: basic careers\n\n[careers."));
}

#[test]
fn changed_figures_stop_being_the_books() {
    let source = |in_force: &str, upload: &str| {
        let topics = amended(&SYSTEM, in_force, upload).game.topics();
        topics.iter().find(|topic| topic.name == "Rat Catcher").unwrap().source
    };
    let book = amended(&SYSTEM, &NEW_CAREER.house_rules, "careers.'Rat Catcher'.source = 'book'").house_rules;
    for (fields, expected) in [
        ("share = 5", Source::House),
        ("share = 5\nsource = 'book'", Source::Book),
        ("text = 'Other words.'\nequipment = ['knife', 'ROPE']", Source::Book),
    ] {
        assert_eq!(source(&book, &format!("[careers.'Rat Catcher']\n{fields}")), expected, "{fields}");
    }
    let edited = download(&SYSTEM, &book).replace("[\"Knife\", \"Rope\"]", "[\"Knife\"]");
    assert_eq!(
        [source(&book, &edited), source(&NEW_CAREER.house_rules, &edited)],
        [Source::House, Source::Book]
    );
}
