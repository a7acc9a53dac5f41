//! Tests, encumbrance, buying, editing and the layout.

use super::*;
use crate::dice::Fair;
use crate::rules::{Body, Check, Editor, Item, Opponent};

fn tested(hero: &Hero, check: &Check, faces: &[u32]) -> (String, String, Option<bool>) {
    let mut dice = Scripted::new(faces.to_vec());
    let tested = hero.open().check(check, &mut dice).unwrap();
    assert!(dice.is_spent());
    (tested.working(), tested.verdict(), tested.passed())
}

fn of(stat: &str) -> Check<'_> {
    Check { stat, ..Check::default() }
}

fn fact(hero: &Hero, label: &str) -> String {
    let facts = hero.open().layout().into_iter().filter_map(|section| match section.body {
        Body::Facts(facts) => Some(facts),
        _ => None,
    });
    facts.flatten().find(|(name, _)| name == label).map(|(_, value)| value).unwrap_or_default()
}

#[test]
fn a_test_is_at_or_under_with_its_margin_and_doubles_matched() {
    let hero = velspere().0;
    let verdicts = [52, 53, 11, 66, 100, 1].map(|face| tested(&hero, &of("Weapon Skill"), &[face]).1);
    assert_eq!(
        verdicts,
        [
            "Success, exactly",
            "Failure by 1",
            "Success by 41, matched (doubles)",
            "Failure by 14, matched (doubles)",
            "Failure by 48, matched (doubles)",
            "Success by 51"
        ]
    );
}

#[test]
fn the_off_hand_is_at_minus_20_unless_ambidextrous() {
    let (hero, check) = (velspere().0, Check { off_hand: true, modifier: 10, ..of("WS") });
    let (working, _, passed) = tested(&hero, &check, &[43]);
    assert_eq!((&*working, passed), ("WS 52 − 20 off hand + 10 = 42, rolled d100 (43)", Some(false)));
    assert_eq!(tested(&hero.set("Abilities", "+ambidextrous"), &check, &[43]).1, "Success by 19");
}

#[test]
fn an_opposed_test_goes_to_the_better_margin() {
    let check = Check { against: Some(Opponent::new("Grul", "S", 80)), ..of("S") };
    let outcomes = [[10, 50], [60, 85], [12, 40]].map(|faces| tested(&velspere().0, &check, &faces));
    assert_has(&outcomes[0].0, "Success by 42. Grul's S 80, rolled d100 (50): Success by 30");
    assert_eq!(
        outcomes.map(|(_, verdict, passed)| (verdict, passed)),
        [("Wins by 12".into(), Some(true)), ("Loses by 3".into(), Some(false)), ("A tie".into(), None)]
    );
}

#[test]
fn options_from_other_games_are_refused() {
    for check in [Check { difficulty: Some(10), ..of("S") }, Check { spend_fate: true, ..of("S") }] {
        assert!(velspere().0.open().check(&check, &mut Scripted::new([])).is_err());
    }
}

#[test]
fn each_load_past_the_first_costs_ten_initiative() {
    let laden = |species: &str, weight: f64| {
        let mut hero = campaign().novice("Farmer").set("Species", species);
        hero.gear.add(Item::new("Rocks", weight)).unwrap();
        let initiative = hero.open().roll_for_order(&mut Scripted::new([4])).unwrap();
        assert_eq!(initiative.tiebreak(), 4);
        assert!(hero.open().values().contains(&("I".into(), initiative.total())));
        (initiative.total(), fact(&hero, "Encumbrance"))
    };
    assert_eq!(laden("Human", 100.0), (50, "100 of 100 Enc".into()));
    assert_eq!(laden("Human", 100.5), (40, "100.5 of 100 Enc: Initiative -10, movement -25%".into()));
    assert_eq!(laden("Human", 300.0), (30, "300 of 100 Enc: Initiative -20, movement -50%".into()));
    assert_eq!(laden("Human", 400.0), (20, "400 of 100 Enc: Initiative -30, movement -75%".into()));
    assert_eq!(laden("Human", 401.0), (20, "401 of 100 Enc: Initiative -30, can't move".into()));
    assert_eq!([laden("Squat", 200.0).0, laden("Ogryn", 200.0).0], [50, 50]);
}

#[test]
fn goods_are_bought_in_play_unless_rare_or_too_dear() {
    let hero = velspere().0;
    let buy = |name, quantity| {
        script(&[], &mut Scripted::new([]), |t| hero.open().buy(t, name, quantity, &hero.balances())).outcome
    };
    let bought = buy("SWORD", 2).unwrap();
    assert_eq!(bought.postings, [Posting::new(TrackId::Money, -3000, "Bought Sword ×2")]);
    assert_eq!(bought.gear, [Item::new("Sword", 20.0).times(2)]);
    for (name, quantity, why) in [
        ("Sword", 5, "/pay"),
        ("Power Sword", 1, "Rare"),
        ("Swrod", 1, "Did you mean Sword?"),
        ("Sword", u32::MAX, "at most"),
    ] {
        let Err(Stop::Refused(refusal)) = buy(name, quantity) else { panic!("{name} was sold") };
        assert_has(&refusal.0, why);
    }
}

#[test]
fn the_layout_shows_scheme_advances_class_path_and_exits() {
    let mut hero = velspere().0;
    let Body::Grid(grid) = &hero.open().layout()[1].body else { panic!("no grid") };
    assert_eq!(
        [&grid[0], &grid[3], &grid[6]],
        [&["", "Score", "Scheme", "Taken"], &["S", "52", "-", "-"], &["Wp", "57", "2", "1"]]
    );
    hero.enforce("Beggar");
    assert_eq!(
        ["Class", "Career", "Path", "Exits", "Still to collect"].map(|label| fact(&hero, label)),
        [
            "Citizen",
            "Beggar (house)",
            "Inquisition – Explicator → Beggar",
            "Burglar, Pilgrim, Hive Ganger, Crime Lord",
            "Staff"
        ]
    );
}

#[test]
fn every_field_takes_its_own_value_back() {
    let hero = velspere()
        .0
        .set("Background – Faith", "Total.")
        .set("Abilities", "+Wyrd, +Wyrd")
        .set("Old age starts at", "50");
    assert_eq!(hero.sheet().abilities[15..], ["Wyrd", "Wyrd"]);
    for field in hero.open().properties() {
        assert_eq!(hero.clone().set(&field.label, &field.value).saved, hero.saved, "{}", field.label);
    }
}

#[test]
fn a_career_can_be_on_the_path_twice() {
    let hero = campaign().novice("Farmer").set("Earlier careers", "miner, Beggar, Miner");
    assert_eq!(fact(&hero, "Path"), "Miner → Beggar → Miner → Farmer");
    let hero = hero.set("Earlier careers", "+Beggar, -Miner");
    assert_eq!(hero.sheet().past_careers, ["Beggar", "Miner", "Beggar"]);
    assert!(hero.open().set("Earlier careers", &"Miner,".repeat(crate::limits::ITEMS + 1)).is_err());
}

#[test]
fn each_mutation_has_a_line_of_its_own() {
    let hero = campaign().novice("Farmer").set("Mutations", "Horns, Gills");
    assert_eq!(fact(&hero, "Horns"), "No helmet fits you.");
}

#[test]
fn an_owner_edits_nothing_that_changes_a_rule() {
    let fields = velspere().0.open().properties().into_iter().filter(|field| field.editor == Editor::Owner);
    let names: Vec<_> =
        fields.map(|field| field.label).filter(|name| !name.starts_with("Background")).collect();
    assert_eq!(names, ["Sex", "Height", "Languages", "Alignment"]);
}

#[test]
fn secret_fate_is_the_books_own_roll() {
    let range =
        |species| campaign().novice("Farmer").set("Species", species).open().secret_fate().range().unwrap();
    assert_eq!(["Human", "Mutant", "Squat"].map(range), [2..=4, 1..=3, 1..=3]);
}

#[test]
fn an_imported_sheet_of_nonsense_is_harmless() {
    for number in [-1_000_000, 0, 1_000_000] {
        let scores = format!(r#"{{"S":{number},"I":{number},"Wp":{number}}}"#);
        let json = format!(
            r#"{{"species":"","class":"?","career":"Gone","age":{number},"characteristics":{scores},
            "scheme":{scores},
            "advances":{scores},"abilities":["","Psyker – Biomancy"],"powers":["?"],
            "mutations":["?"],"old_age":{number},
            "private_studying":{{"?":0,"Knit Flesh":{number}}},"added_exits":["?","Spy"]}}"#
        );
        let campaign = campaign().with(&crate::rules::games::imperium::settings::EXTREMES_OF_AGE);
        let hero =
            Hero { saved: serde_json::from_str(&json).unwrap(), ..campaign.novice("Farmer").awarded(900) };
        let (sheet, dice) = (hero.open(), &mut Fair::seeded(1, 0));
        assert!(
            sheet.layout().len() > 3 && sheet.roll_for_order(dice).is_ok() && !sheet.properties().is_empty()
        );
        assert!(sheet.check(&Check { modifier: i64::MIN, ..of("I") }, dice).is_ok());
        assert!(super::bulk::wander_through_offers(&hero, 1) > 3);
    }
}

#[test]
fn only_rare_goods_are_restricted() {
    let game = campaign().game;
    assert_eq!(["power armour", "Knife", "Banjo"].map(|item| game.is_restricted(item)), [true, false, false]);
}
