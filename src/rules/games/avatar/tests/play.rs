use super::*;
use crate::dice::{Fair, Scripted};
use crate::refusal::Refusal;
use crate::rules::procedure::rehearsal::{play, wander};
use crate::rules::{Body, Check, Editor, Opponent, OwnerBalances, Posting, TestResult};

fn fairn() -> SavedSheet {
    let fairn = Character {
        species: "Human".into(),
        race: "Trok".into(),
        age: 20,
        attributes: Scores::in_order([7, 14, 19, 8, 14, 8]),
        demeanours: vec!["Sedate".into(), "Bold".into()],
        affinities: vec!["Night".into()],
        training: [("Archer".to_owned(), 10)].into(),
        ..Character::default()
    };
    SavedSheet::of(&fairn).unwrap()
}

fn value(sheet: &dyn Sheet, name: &str) -> i64 {
    sheet.values().into_iter().find(|(held, _)| held == name).unwrap().1
}

fn tested(check: &Check, faces: &[u32]) -> Result<TestResult, Refusal> {
    let mut dice = Scripted::new(faces.to_vec());
    let tested = opened(&built_in(), &fairn(), |sheet| sheet.check(check, &mut dice));
    assert!(dice.is_spent());
    tested
}

#[test]
fn a_passive_test_must_reach_its_difficulty() {
    let check = Check { stat: "END", difficulty: Some(20), ..Check::default() };
    let result = tested(&check, &[6]).unwrap();
    let (working, verdict, passed) = (result.working(), result.verdict(), result.passed());
    assert_eq!((&*working, &*verdict), ("END 14 + d20 (6) = 20 against 20 (Average)", "Success, exactly"));
    assert_eq!((passed, tested(&check, &[5]).unwrap().passed()), (Some(true), Some(false)));
    let open = Check { stat: "Archer", modifier: -2, ..Check::default() };
    assert_eq!(tested(&open, &[10]).unwrap().verdict(), "27, enough for Above Average");
}

#[test]
fn only_a_score_above_the_difficulty_needs_no_roll() {
    let check = |difficulty| Check { stat: "AWA", difficulty: Some(difficulty), ..Check::default() };
    assert_eq!(tested(&check(13), &[]).unwrap().verdict(), "Automatic success");
    assert_eq!(tested(&check(14), &[1]).unwrap().verdict(), "Success by 1");
    assert!(tested(&Check { spend_fate: true, ..check(13) }, &[]).is_err());
    assert_eq!(
        tested(&check(61), &[]).unwrap_err().0,
        "A difficulty is from 5 (Trivial) to 60 (Formidable)."
    );
}

#[test]
fn the_higher_total_wins_an_opposed_test() {
    let against = Some(Opponent::new("Guard", "AWA", 10));
    let check = Check { stat: "AGL", against, ..Check::default() };
    let results = [[13, 10], [12, 10], [11, 10]].map(|faces| tested(&check, &faces).unwrap().passed());
    assert_eq!(results, [Some(true), None, Some(false)]);
    assert!(tested(&Check { difficulty: Some(20), ..check }, &[]).is_err());
}

#[test]
fn the_off_hand_hinders_and_fate_helps() {
    let check = Check { stat: "STR", off_hand: true, spend_fate: true, ..Check::default() };
    let working = tested(&check, &[4, 15]).unwrap().working();
    assert_eq!(working, "STR 7 − 5 off hand + best of 2d20 (4, 15) by fate = 17");
    opened(&built_in(), &fairn(), |sheet| {
        sheet.set("Advantages", "+ambidexterity").unwrap();
        assert!(sheet.check(&check, &mut Scripted::new([4, 15])).unwrap().working().ends_with("= 22"));
    });
}

#[test]
fn derived_figures_follow_the_attributes() {
    opened(&built_in(), &fairn(), |sheet| {
        assert_eq!(sheet.roll_for_order(&mut Scripted::new([1, 2, 6])).unwrap().total(), 9 + 3);
        assert_eq!(sheet.secret_fate().range(), Some(1..=3));
        let combat = sheet.layout().into_iter().find(|section| section.title == "Combat (house)").unwrap();
        let Body::Facts(facts) = combat.body else { panic!() };
        assert!(facts.contains(&("Wound states".into(), "M S S".into())));
    });
}

#[test]
fn governing_values_follow_the_owners_edits() {
    opened(&built_in(), &fairn(), |sheet| {
        let own: Vec<_> = sheet
            .properties()
            .into_iter()
            .filter(|field| field.editor == Editor::Owner)
            .map(|f| f.label)
            .collect();
        assert_eq!(own, ["Demeanour", "Affinities", "Aversions"]);
        assert_eq!(value(sheet, "Archer"), 10 + 4 + 1 + 4);
        for (field, edit, archer) in [
            ("Demeanour", "+angry, -sedate", 13),
            ("Affinities", "+Wood", 15),
            ("Aversions", "winds, day", 13),
            ("DEX", "+1", 14),
        ] {
            sheet.set(field, edit).unwrap();
            assert_eq!(value(sheet, "Archer"), archer, "{edit}");
        }
    });
}

#[test]
fn an_edit_cannot_join_opposites() {
    for (field, edit, reason) in [
        ("Demeanour", "+Fearful", "Bold and Fearful are opposites"),
        ("Affinities", "+day", "Night and Day are opposites"),
        ("Aversions", "Night", "Night can't be both"),
        ("Demeanour", "+Loyl", "Did you mean Loyal?"),
        ("Affinities", "Art, Law, Fog, Ice, Sun, Air, Rope, Wood, Food", "at most 8"),
    ] {
        let refusal = opened(&built_in(), &fairn(), |sheet| sheet.set(field, edit)).unwrap_err();
        assert!(refusal.0.contains(reason), "{refusal}");
    }
}

#[test]
fn table_3_gives_each_attributes_modifier() {
    let game = amended("[skills.Lifting]\nattributes = [\"STR\"]");
    let printed = [-4, -4, -3, -3, -2, -2, -1, -1, 0, 0, 0, 0, 1, 1, 2, 2, 3, 3, 4, 5];
    opened(&game, &fairn(), |sheet| {
        for (strength, modifier) in (1..).zip(printed) {
            sheet.set("STR", &format!("{strength}")).unwrap();
            assert_eq!(value(sheet, "Lifting"), modifier, "STR {strength}");
        }
    });
}

#[test]
fn a_governing_value_stays_from_minus_10_to_20() {
    let game = amended("[skills.Everything]\nattributes = [\"STR\", \"END\", \"DEX\", \"AGL\", \"AWA\"]");
    opened(&game, &fairn(), |sheet| {
        for (score, governing) in [("20", 20), ("1", -10)] {
            for attribute in Attribute::ALL {
                sheet.set(attribute.short(), score).unwrap();
            }
            assert_eq!(value(sheet, "Everything"), governing);
        }
    });
}

#[test]
fn xp_raises_a_skill_or_an_attribute_by_one() {
    let (game, balances) = (built_in(), OwnerBalances { xp: 200, ..OwnerBalances::default() });
    let offers = opened(&game, &fairn(), |sheet| sheet.offers(&balances));
    let offer = |title: &str| offers.iter().find(|offer| offer.title == title).unwrap();
    assert_eq!(offer("DEX 19 → 20").blocked.as_deref(), Some("needs 200 more XP"));
    for (title, price, name, after) in
        [("Archer 19 → 20", 110, "Archer", 20), ("STR 7 → 8", 160, "STR", 8), ("Swim 4 → 5", 10, "Swim", 5)]
    {
        let id = &offer(title).id;
        let ((change, now, stale), _) = play(&["Buy"], &[], |t| {
            opened(&game, &fairn(), |sheet| {
                Ok((
                    sheet.advance(t, id, &balances)?,
                    value(sheet, name),
                    sheet.advance(t, id, &balances).is_err(),
                ))
            })
        });
        assert_eq!(
            (change.postings, now, stale),
            (vec![Posting::new(TrackId::Xp, -price, title)], after, true)
        );
    }
}

#[test]
fn every_open_offer_can_be_taken() {
    let (game, balances) = (built_in(), OwnerBalances { xp: 1_000, ..OwnerBalances::default() });
    let offers = opened(&game, &fairn(), |sheet| sheet.offers(&balances));
    for (seed, offer) in (0..).zip(offers) {
        if let Some(change) =
            wander(seed, |t| opened(&game, &fairn(), |sheet| sheet.advance(t, &offer.id, &balances)))
        {
            assert_eq!(Some(-change.postings[0].amount), offer.price);
        }
    }
}

#[test]
fn goods_are_bought_with_money() {
    let buy = |money, quantity| {
        let balances = OwnerBalances { money, ..OwnerBalances::default() };
        play(&[], &[], |t| {
            Ok(opened(&built_in(), &fairn(), |sheet| sheet.buy(t, "dagger", quantity, &balances)))
        })
        .0
    };
    assert_eq!(buy(40, 2).unwrap().postings, [Posting::new(TrackId::Money, -40, "Bought Dagger ×2")]);
    assert!(buy(39, 2).is_err());
}

#[test]
fn a_sheet_outlives_its_rules() {
    let game =
        amended("races.Trok.remove = true\nskills.Archer.remove = true\ndemeanours.Bold.remove = true");
    opened(&game, &fairn(), |sheet| {
        assert_eq!((sheet.summary().as_str(), value(sheet, "Archer")), ("Trok Human, aged 20", 10));
        sheet.set("Demeanour", "+Fearful, -Bold").unwrap();
        sheet.set("Archer", "+1").unwrap();
        assert_eq!(value(sheet, "Archer"), 11);
    });
}

#[test]
fn traits_govern_however_a_sheet_or_a_rules_file_spells_them() {
    let game =
        amended("[skills.Stargazing]\ndemeanours = [\"MYSTICAL\", \"bold\"]\nconcepts = [\"full-moon\"]");
    let json = r#"{"species":"Human","age":20,"attributes":{},"demeanours":["mystical","FEARFUL"],"affinities":["Full moon"]}"#;
    assert_eq!(
        opened(&game, &serde_json::from_str(json).unwrap(), |sheet| value(sheet, "Stargazing")),
        4 - 2 + 2
    );
}

#[test]
fn every_field_accepts_what_it_shows() {
    opened(&built_in(), &fairn(), |sheet| {
        let before = sheet.values();
        for field in sheet.properties() {
            sheet.set(&field.label, &field.value).unwrap();
        }
        assert!(before.iter().all(|(name, figure)| value(sheet, name) == *figure));
    });
}

#[test]
fn an_odd_imported_sheet_still_works() {
    let json = r#"{"species":"","age":-5,"attributes":{"STR":-1000000,"DEX":1000000},"training":{"?":1000000,"Swim":-1000000}}"#;
    opened(&built_in(), &serde_json::from_str(json).unwrap(), |sheet| {
        let dice = &mut Fair::seeded(0, 0);
        assert!(!sheet.layout().is_empty() && sheet.roll_for_order(dice).is_ok());
        assert!(sheet.offers(&OwnerBalances::default()).iter().all(|offer| offer.price > Some(0)));
        for stat in sheet.stats() {
            assert!(
                sheet.check(&Check { stat: &stat, modifier: i64::MAX, ..Check::default() }, dice).is_ok()
            );
        }
    });
}
