//! The games and patterns that the manual offers for copying.

use super::*;

fn examples(page: &'static str) -> impl Iterator<Item = &'static str> {
    page.split("```").filter_map(|block| block.strip_prefix("toml"))
}

fn recipe(place: usize) -> Table {
    Table::new(examples(include_str!("../../../../../docs/games/recipes.md")).nth(place).unwrap())
}

fn offers(table: &Table, json: &str, xp: i64) -> Vec<Offer> {
    table.open(json).offers(&OwnerBalances { xp, ..RICH })
}

#[test]
fn every_example_loads_and_survives_any_answers() {
    let pages = [
        include_str!("../../../../../docs/games/recipes.md"),
        include_str!("../../../../../docs/games/custom.md"),
    ];
    for table in pages.into_iter().flat_map(examples).map(Table::new) {
        for (seed, method) in (0..).zip([Method::Rolled, Method::Entered].repeat(3)) {
            wander(seed, |t| table.game.create(t, &table.start(method)));
        }
    }
}

#[test]
fn a_starter_can_be_copied_as_a_custom_game() {
    for system in ["fate-core", "blades", "brp"] {
        let text = System::find(system).unwrap().text;
        Table::new(&text.replace(&format!("\nsystem = \"{system}\""), "\nsystem = \"custom\"\nwhole = true"));
    }
}

#[test]
fn levels_rest_on_xp_and_bring_features() {
    let table = recipe(0);
    let (created, _) = table.create(
        Method::Points,
        &["14 12 10", procedure::rehearsal::DONE, "Fighter", "Athletics, Stealth"],
        &[1, 1],
    );
    let mut json = created.sheet.json().to_owned();
    assert!(shown(&*table.open(&json)).contains("Hit points 12"), "{}", shown(&*table.open(&json)));
    assert_eq!(offers(&table, &json, 200)[0].blocked.as_deref(), Some("needs 100 more XP"));
    for answers in [&[][..], &[], &["Strength, Dexterity"], &[]] {
        json = play(answers, &[5], |t| {
            let mut sheet = table.open(&json);
            let change = sheet.advance(t, "level", &OwnerBalances { xp: 6_500, ..RICH })?;
            assert!(change.postings.is_empty());
            Ok(sheet.save()?.json().to_owned())
        })
        .0;
    }
    let values = shown(&*table.open(&json));
    for part in ["Level 5", "Strength 15", "Proficiency 3", "Hit points 40", "Athletics 5", "Perception 0"] {
        assert!(values.contains(part), "{part} in {values}");
    }
    assert!(json.contains("Extra Attack"));
}

#[test]
fn prices_follow_the_career_and_talents_have_needs() {
    let table = recipe(1);
    let (created, _) = table.create(Method::Rolled, &["Guard"], &[4, 4, 8, 8, 5, 5, 9]);
    assert!(amounts(&created).contains(&(TrackId::Fate, 3)));
    let json = created.sheet.json();
    let values = shown(&*table.open(json));
    assert!(values.contains("Dodge 20") && values.contains("Carouse 35"), "{values}");
    let all = offers(&table, json, 1_000);
    let offer = |id: &str| all.iter().find(|offer| offer.id == id).unwrap();
    let prices = ["raise Weapons", "raise Agility", "raise Dodge", "raise Carouse"].map(|id| offer(id).price);
    assert_eq!(prices, [100, 250, 200, 200].map(Some));
    assert!(offer("learn Swift Attack").blocked.as_ref().is_some_and(|why| why.contains("Weapons")));
    assert!(table.advance(json, "learn Hardy", &[DEFAULT], &[]).2.contains("Wounds 12"));

    let using = ["Bonus die".into()];
    let failed =
        table.tested(json, &Check { stat: "Weapons", using: &using, ..Check::default() }, &[9, 5, 4]);
    assert_eq!(failed.verdict(), "Failure: 2 degrees");
    let aftermath = failed.aftermath.unwrap();
    assert_eq!(aftermath.notes, ["Doubles"]);
    assert_eq!(aftermath.sequels[0].prices, [("Luck".into(), -11)]);
}

#[test]
fn a_mistake_is_reported_with_its_line_and_its_fix() {
    let base = "[attributes]\nMight = { dice = '3d6' }\n[tracks]\nDread = { seen_by = 'gm' }\n";
    let mistakes = [
        "[skills]\nClimb = { base = 'Mihgt * 2' }",
        "[skills]\nClimb = { base = 'Dread' }",
        "[abilities]\nCleave = { needs = 'has(Fihgter)' }",
        "[choices]\nSkills = { among = 'Skils', points = 5 }",
        "[choices]\nMuddle = { from = ['A'], points = 5 }",
        "[tests.Roll]\ntotal = '2d6 + skore'",
        "[tests.Roll]\ntotal = '2d6'\noutcomes = [{ name = 'Hit', when = 'total > 6' }]",
        "[tests.Roll]\ntotal = '2d6'\ncosts = { Dread = '1d6' }",
        "[tests.Roll]\ntotal = '2d6'\ncosts = { Dred = 1 }",
        "[tables.Omen]\ndice = 'd6'\nrows = { 1-2 = 'A', 4-6 = 'B' }",
        "[lookups]\nBonus = { 1 = 2, '1-4' = 3 }",
    ];
    let reports = mistakes.map(|mistake| format!("{mistake}\n→ {}", problems(&format!("{base}{mistake}"))));
    insta::assert_snapshot!(reports.join("\n\n"));
}
