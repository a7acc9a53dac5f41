mod recipes;
mod starters;

use std::sync::Arc;

use itertools::join;

use super::SYSTEM;
use super::values::{self, Values};
use crate::dice::{Fair, Scripted};
use crate::rules::procedure::rehearsal::{DEFAULT, amended, blows, play, quick, script, wander};
use crate::rules::procedure::{Seat, Stop};
use crate::rules::*;

const LANTERN: &str = include_str!("../../../../../tests/fixtures/rules/lantern-road.toml");
const SALT: &str = include_str!("../../../../../tests/fixtures/rules/salt-and-sail.toml");

/// A campaign's rules and settings.
struct Table {
    game: Arc<dyn Game>,
    options: Options,
    gear: Gear,
}

impl Table {
    fn new(upload: &str) -> Self {
        let game = amended(&SYSTEM, upload);
        Self { game, options: Options::default(), gear: Gear::default() }
    }

    fn start(&self, method: Method) -> Start<'_> {
        Start { method, options: &self.options, fate: FateMode::Open }
    }

    fn create(&self, method: Method, answers: &[&str], faces: &[u32]) -> (Created, String) {
        play(answers, faces, |t| self.game.create(t, &self.start(method)))
    }

    fn open(&self, json: &str) -> Box<dyn Sheet + '_> {
        let context = SheetContext::new(&self.options, &self.gear);
        self.game.load(&serde_json::from_str(json).unwrap(), context).unwrap()
    }

    fn check(&self, json: &str, check: &Check, faces: &[u32]) -> String {
        let tested = self.open(json).check(check, &mut Scripted::new(faces.to_vec()));
        tested
            .map_or_else(|refusal| refusal.0, |tested| format!("{}: {}", tested.working(), tested.verdict()))
    }

    /// The summary, the XP posted and the values afterwards.
    fn advance(&self, json: &str, offer: &str, answers: &[&str], faces: &[u32]) -> (String, i64, String) {
        let advanced = play(answers, faces, |t| {
            let mut sheet = self.open(json);
            let change = sheet.advance(t, offer, &RICH)?;
            Ok((change.summary, change.postings.iter().map(|posting| posting.amount).sum(), shown(&*sheet)))
        });
        advanced.0
    }
}

const RICH: OwnerBalances = OwnerBalances { xp: 200, money: 0, fate: 0, awards: 0 };
const COURIER: &str = r#"{"values": {"Brawn": 40, "Stride": 88, "Nerve": 35, "Lore": 90}}"#;

fn shown(sheet: &dyn Sheet) -> String {
    sheet.values().into_iter().collect::<Values>().to_string()
}

fn amounts(created: &Created) -> Vec<(TrackId, i64)> {
    created.postings.iter().map(|posting| (posting.track, posting.amount)).collect()
}

fn problems(upload: &str) -> String {
    join(SYSTEM.amend("", upload).err().unwrap(), "\n")
}

#[test]
fn with_no_file_a_player_names_their_own_values() {
    let mut table = Table::new(SYSTEM.text);
    let (created, _) = table.create(Method::Rolled, &["Strength 12, Luck 3"], &[2]);
    assert_eq!(amounts(&created), [(TrackId::Fate, 2)]);
    let (json, luck) = (created.sheet.json(), Check { stat: "Luck", ..Check::default() });
    assert_eq!(table.check(json, &luck, &[9]), "1d20 (9) + 3 Luck = 12: 12");
    table.options.set(&super::check::TEST, "d100 under").unwrap();
    assert_eq!(table.check(json, &luck, &[9]), "Luck 3, rolled 1d100 (9): Failure by 6");

    let mut sheet = table.open(json);
    assert!(sheet.properties().iter().all(|field| field.editor == Editor::Owner));
    sheet.set("Luck", "+2").unwrap();
    sheet.set("Values", "-strength, Move Silently 40").unwrap();
    assert_eq!(shown(&*sheet), "Luck 5, Move Silently 40");
    assert_eq!(
        table.open(table.create(Method::Rolled, &[DEFAULT], &[1]).0.sheet.json()).summary(),
        "Free-form character"
    );
}

#[test]
fn values_read_as_people_type_them() {
    let read = |typed| {
        let mut values = Values::default();
        values::amend(&mut values, typed).map(|()| values.to_string())
    };
    for typed in ["Str 12, Dex -1", "Str: 12%; Dex = −1.", "Str12 Dex -1", "- Str +12\n- Dex -1\n"] {
        assert_eq!(read(typed).unwrap(), "Str 12, Dex -1", "{typed}");
    }
    for typed in [
        "Str",
        "12",
        "Str 3.5",
        "Str 1,200",
        "HP 10/12",
        "Str d8",
        "Str 2d6",
        "Str - 12",
        "Str-12",
        "Str 1, STR 2",
        "Str 1000001",
        "Values 1",
        "-Luck",
    ] {
        assert!(read(typed).is_err(), "{typed}");
    }
}

#[test]
fn a_player_asks_the_gm_for_anything_at_a_price() {
    let (table, json) = (Table::new(SYSTEM.text), r#"{"values": {"Luck": 3}}"#);
    let bought = table.advance(json, "request", &["Luckier|201|", "Luckier|150 xp|luck 4", "Approve"], &[]);
    assert_eq!(bought, ("Luckier (Luck 3 → 4)".into(), -150, "Luck 4".into()));
    assert_eq!(table.advance(json, "request", &["Riding|0|", "Approve"], &[]).0, "Gains Riding");
    let asked = |t: &mut procedure::Transcript| table.open(json).advance(t, "request", &RICH);
    assert_eq!(
        script(&["Riding|5|", "Decline"], &mut Scripted::new([]), asked).outcome,
        Err(Stop::Declined(Seat::Gm))
    );
}

#[test]
fn the_d100_example_makes_a_courier() {
    let table = Table::new(LANTERN);
    let (created, log) =
        table.create(Method::Rolled, &["night clerk"], &[1, 2, 3, 4, 5, 6, 7, 8, 100, 9, 3, 2, 5]);
    let sheet = table.open(created.sheet.json());
    assert_eq!(shown(&*sheet), "Brawn 23, Stride 32, Nerve 45, Lore 50, Vigour 6", "{log}");
    assert_eq!(
        sheet.layout()[0],
        Section::facts(
            "Character",
            [("Route", "Night Clerk".into()), ("Omen", "Fog-touched".into()), ("Vigour", "6 of 6".into())]
        )
    );
    assert!(created.sheet.json().contains(r#"["Ciphers","Fog Sight"]"#));
    assert_eq!(amounts(&created), [(TrackId::Money, 84), (TrackId::Fate, 4)]);
    assert_eq!(join(created.gear.items(), ", "), "Lantern, Satchel");
}

#[test]
fn secret_fate_is_not_rolled_in_the_open() {
    let table = Table::new(LANTERN);
    let (created, log) =
        quick(1, |t| table.game.create(t, &Start { fate: FateMode::Secret, ..table.start(Method::Rolled) }));
    assert!(!join(log, "\n").contains("Fate") && amounts(&created).len() == 1);
    assert_eq!(table.open("{}").secret_fate().range(), Some(2..=4));
}

#[test]
fn a_paper_character_rolls_nothing_and_adds_no_trait_twice() {
    let table = Table::new(LANTERN);
    let answers = ["50 40 30 20", "Pass Rider", "Fog-touched", "ciphers|Rope|1,200|2 marks 3 pence", "2"];
    let (created, _) = table.create(Method::Entered, &answers, &[]);
    assert_eq!(shown(&*table.open(created.sheet.json())), "Brawn 50, Stride 40, Nerve 30, Lore 20, Vigour 9");
    assert_eq!(amounts(&created), [(TrackId::Xp, 1200), (TrackId::Money, 27), (TrackId::Fate, 2)]);
}

#[test]
fn the_d100_example_rolls_under() {
    let table = Table::new(LANTERN);
    let brawn = Check { stat: "Brawn", ..Check::default() };
    for (face, verdict) in [
        (5, "Critical success"),
        (6, "Success by 34"),
        (40, "Success, exactly"),
        (41, "Failure by 1"),
        (96, "Fumble"),
    ] {
        assert_eq!(
            table.check(COURIER, &brawn, &[face]),
            format!("Brawn 40, rolled 1d100 ({face}): {verdict}")
        );
    }
    let helped = Check { modifier: -10, spend_fate: true, ..brawn.clone() };
    assert_eq!(
        table.check(COURIER, &helped, &[48]),
        "Brawn 40 + 20 fate − 10 = 50, rolled 1d100 (48): Success by 2"
    );
    let opposed = Check { against: Some(Opponent::new("Bo", "Nerve", 60)), ..brawn.clone() };
    for (faces, verdict) in [([20, 50], "Wins by 10"), ([30, 50], "A tie"), ([5, 6], "Wins outright")] {
        assert!(table.check(COURIER, &opposed, &faces).ends_with(verdict));
    }
    assert!(table.check(COURIER, &Check { difficulty: Some(3), ..brawn }, &[]).contains("no difficulty"));
}

#[test]
fn the_d20_example_rolls_over() {
    let table = Table::new(SALT);
    let faces = [6, 6, 6, 2, 2, 1, 3, 3, 3, 1, 1, 1, 4, 2, 6, 5];
    let (created, _) = table.create(Method::Rolled, &["Gillfolk", "Diver", "Knots, Cards"], &faces);
    let json = created.sheet.json();
    let sheet = table.open(json);
    assert_eq!(shown(&*sheet), "Muscle 18, Grace 7, Cunning 9, Charm 3, Grit 15, Guard 8");
    assert_eq!(
        (sheet.summary(), amounts(&created)),
        ("Gillfolk Diver".into(), vec![(TrackId::Money, 15), (TrackId::Fate, 2)])
    );
    let grace = Check { stat: "Grace", ..Check::default() };
    assert_eq!(table.check(json, &grace, &[13]), "1d20 (13) − 2 Grace = 11 against 12: Failure by 1");
    assert_eq!(sheet.roll_for_order(&mut Scripted::new([10])).unwrap().total(), 8);
    let blows = blows(&*table.game, &created.sheet, &table.gear, &[(4, false), (11, false), (-99, false)]);
    let told: Vec<_> = blows.into_iter().map(|(told, _)| told).collect();
    assert_eq!(told, ["0 stopped: 11 of 15", "0 stopped: 0 of 15, down", "0 stopped: 15 of 15"]);
    assert_eq!(table.advance(json, "raise Muscle", &["Buy"], &[]).1, -36);
}

#[test]
fn a_raise_is_rolled_and_stops_at_the_most() {
    let table = Table::new(LANTERN);
    assert_eq!(table.advance(COURIER, "raise Stride", &["Buy"], &[5]).0, "Stride 88 → 90");
    assert_eq!(table.advance(COURIER, "learn Ciphers", &["Buy"], &[]).1, -150);
    let offers = table.open(COURIER).offers(&OwnerBalances { xp: 100, ..RICH });
    let open = offers.iter().filter(|offer| offer.blocked.is_none()).map(|offer| &offer.id);
    assert_eq!(join(open, ", "), "raise Brawn, raise Stride, raise Nerve, request");
}

#[test]
fn a_gm_corrects_a_derived_value_and_it_still_follows_its_attributes() {
    let table = Table::new(LANTERN);
    let mut sheet = table.open(COURIER);
    sheet.set("Vigour", "10").unwrap();
    sheet.set("Brawn", "+10").unwrap();
    sheet.set("Route", "fen runner").unwrap();
    assert_eq!((sheet.values().pop(), sheet.summary()), (Some(("Vigour".into(), 11)), "Fen Runner".into()));
}

#[test]
fn a_sheet_outlives_its_whole_game() {
    let table = Table::new(SALT);
    let sheet = table.open(COURIER);
    assert_eq!(shown(&*sheet), "Brawn 40, Stride 88, Nerve 35, Lore 90");
    assert!(sheet.roll_for_order(&mut Fair::seeded(0, 0)).is_ok());
    assert_eq!(table.advance(COURIER, "learn Appraisal", &["Buy"], &[]).0, "Gains Appraisal");
}

#[test]
fn every_method_and_offer_survives_random_presses() {
    for (table, seed) in [SYSTEM.text, LANTERN, SALT]
        .map(Table::new)
        .iter()
        .flat_map(|table| (0..20).map(move |seed| (table, seed)))
    {
        for method in [Method::Rolled, Method::Entered] {
            let created = wander(seed, |t| table.game.create(t, &table.start(method))).unwrap();
            let open = || table.open(created.sheet.json());
            for offer in open().offers(&RICH).iter().filter(|offer| offer.blocked.is_none()) {
                wander(seed, |t| open().advance(t, &offer.id, &RICH));
            }
        }
    }
}

#[test]
fn the_built_in_files_suggestions_make_a_game() {
    let uncommented = SYSTEM
        .text
        .lines()
        .map(|line| line.strip_prefix("# ").filter(|rest| rest.contains(" = ")).unwrap_or(line));
    let topics = Table::new(&join(uncommented, "\n")).game.topics();
    assert!(topics.iter().any(|topic| topic.name == "Scout" && topic.text == "Wits +1, Tracking, Bow"));
}

#[test]
fn the_tutorial_makes_a_game() {
    let page = include_str!("../../../../../docs/games/custom.md");
    let table = Table::new(page.split("```").nth(1).unwrap().trim_start_matches("toml"));
    let (created, _) = table.create(Method::Rolled, &["Ferryman"], &[6, 6, 5, 1, 2, 3, 5, 1, 1, 1]);
    assert_eq!(shown(&*table.open(created.sheet.json())), "Might 18, Wits 6, Health 23");
}

#[test]
fn no_file_can_loop_or_pass_the_dice_budget() {
    assert!(
        problems("[derived]\nA.formula = 'B'\nB.formula = 'A'")
            .starts_with("Line 2, derived.A.formula: B can't use B")
    );
    assert!(problems("attributes.Might.dice = '101d6'").contains("at most 100 dice"));
    assert!(problems("attributes.Might.dice = '1 // 0'").starts_with("Line 1, attributes.Might.dice"));
    let tables =
        (0..6).map(|n| format!("choices.T{n} = {{ pick = 20, dice = 'd2', rows = {{ 1-2 = 'x' }} }}"));
    assert!(problems(&join(tables, "\n")).contains("could take 121 rolls"));
    assert!(problems("choices.A = { from = ['x'], pick = 2 }").contains("from 1 to 1"));
    assert!(problems("choices.A.from = ['Scout']\ntraits.Scuot = {}").contains("Did you mean Scout?"));
}

#[test]
fn damage_kills_only_where_the_file_says_so() {
    let hurt = |file: &str| {
        let saved = serde_json::from_str(r#"{"values": {"HP": 5}}"#).unwrap();
        let dealt =
            blows(&*Table::new(file).game, &saved, &Gear::default(), &[(4, false), (1, false), (3, false)]);
        dealt.into_iter().map(|(_, health)| health).collect::<Vec<_>>()
    };
    assert_eq!(hurt("combat.health = 'HP'"), [Health::Able, Health::Down, Health::Down]);
    assert_eq!(hurt("combat = { health = 'HP', dead_at = -3 }"), [Health::Able, Health::Down, Health::Dead]);
}

#[test]
fn a_score_that_the_tests_value_is_not_for_is_its_own_bonus() {
    let file = "attributes.Dex.dice = '3d6'\nderived.Stealth.formula = '(Dex - 10) // 2'\ntest.value = '(score - 10) // 2'";
    let rolled = |file: &str, stat| {
        let against = Some(Opponent::new("Bo", "Riding", 3));
        Table::new(file).check(
            r#"{"values": {"Dex": 14}}"#,
            &Check { stat, against, ..Check::default() },
            &[10, 10],
        )
    };
    assert_eq!(
        rolled(file, "Stealth"),
        "1d20 (10) − 4 Stealth = 6 against Bo's 1d20 (10) − 4 Riding = 6: A tie"
    );
    let file = format!("{file}\ntest.value_for = ['dex']");
    for stat in ["Stealth", "Dex"] {
        assert_eq!(
            rolled(&file, stat),
            format!("1d20 (10) + 2 {stat} = 12 against Bo's 1d20 (10) + 3 Riding = 13: Loses by 1")
        );
    }
    assert!(problems(&file.replace("'dex'", "'Dax'")).contains("Did you mean Dex?"));
}

#[test]
fn the_schema_is_current() {
    file::schema::assert_current::<super::rules::Rules>("custom", &["custom", "fate-core", "blades", "brp"]);
}
