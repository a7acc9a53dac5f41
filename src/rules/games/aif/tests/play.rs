use super::super::character::Stage;
use super::*;
use crate::dice::{Fair, Names, Scripted};
use crate::rules::procedure::rehearsal::{play, wander};
use crate::rules::{Check, Editor, Health, Opponent, OwnerBalances};

fn reglactin() -> Character {
    Character {
        species: "Reglactin".into(),
        average_mass: 80,
        skill_adjustment: -2,
        mass: 80,
        attributes: Attribute::all().zip([4, 6, 5, 1, 7, 4, 5]).collect(),
        bonuses: [("Duck".to_owned(), 2), ("Hide".to_owned(), 3), ("Heal".to_owned(), 2)].into(),
        stages: vec![Stage { occupation: "Scout".into(), ..Stage::default() }; 2],
        stamina: 20,
        ..Character::default()
    }
}

fn skill(xp: i64) -> OwnerBalances {
    OwnerBalances { xp, ..OwnerBalances::default() }
}

fn verdict(character: &Character, check: &Check, faces: &[u32]) -> (String, Option<bool>) {
    let mut dice = Scripted::new(faces.to_vec());
    let tested = Campaign::with(&[]).open(character).check(check, &mut dice).unwrap();
    assert!(dice.is_spent(), "{tested:?}");
    (tested.verdict(), tested.passed())
}

#[test]
fn force_parry_and_duck_follow_the_tables() {
    let campaign = Campaign::with(&[]);
    let row = |score| {
        let attributes = Attribute::PHYSICAL.map(|attribute| (attribute, score)).into();
        let values =
            campaign.open(&Character { average_mass: 100, attributes, ..Character::default() }).values();
        ["Force", "parry_bonus", "duck_bonus"].map(|name| values.value(name).unwrap())
    };
    let printed = [[250, -1], [500, 0], [750, 0], [1000, 0], [1500, 1], [2000, 1], [3000, 2], [5000, 2]];
    for (score, [force, bonus]) in (0..).zip(printed) {
        assert_eq!(row(score), [force, bonus, bonus]);
    }
}

#[test]
fn each_full_tenth_over_the_capacity_costs_a_point() {
    let physical = |setting, load, character: &Character| {
        let values = Campaign::with(&[(OVERLOAD, setting)]).carrying(load).open(character).values();
        assert_eq!(values.value("Capacity"), Some(60));
        Attribute::PHYSICAL.map(|attribute| values.value(attribute.name()).unwrap())
    };
    for (load, expected) in [
        (60.0, [4, 6, 5]),
        (65.999, [4, 6, 5]),
        (66.0, [4, 5, 5]),
        (78.0, [4, 4, 4]),
        (120.0, [2, 2, 1]),
        (9e5, [2, 2, 1]),
    ] {
        assert_eq!(physical("on", load, &reglactin()), expected, "{load} kg");
    }
    assert_eq!(physical("off", 120.0, &reglactin()), [4, 6, 5]);
    assert_eq!(
        physical("on", 90.0, &Character { burdened: Some(Attribute::Strength), ..reglactin() }),
        [0, 5, 5]
    );
}

#[test]
fn a_stage_opens_as_skill_is_awarded_and_costs_none() {
    let campaign = Campaign::with(&[]);
    let sheet = campaign.open(&reglactin());
    let [short, enough] = [29, 30].map(|xp| sheet.offers(&skill(xp)).remove(0));
    assert_eq!(
        (short.blocked.as_deref(), &enough.blocked, enough.price),
        (Some("needs 1 more skill"), &None, None)
    );

    let ((change, in_use, values), _) = play(&["Defender", "Duck"], &[5, 1, 2, 2, 2, 2, 2], |t| {
        let mut sheet = campaign.open(&reglactin());
        Ok((sheet.advance(t, &enough.id, &skill(30))?, sheet.xp_in_use(), sheet.values()))
    });
    assert_eq!(
        (&*change.summary, change.postings.len(), in_use),
        ("Stage 3: Defender, stamina 20 → 30", 0, 30)
    );
    assert_eq!(["Will power", "Awareness", "Duck"].map(|name| values.value(name).unwrap()), [8, 6, 7]);

    let adjusted = Campaign::with(&[(SKILL_ADJUSTMENT, "on")]);
    let sheet = adjusted.open(&reglactin());
    assert_eq!((sheet.xp_in_use(), sheet.offers(&skill(24)).remove(0).blocked), (16, None));
}

#[test]
fn a_gm_can_dictate_the_next_stage() {
    let campaign = Campaign::with(&[]);
    let refusal = campaign.open(&reglactin()).enforce_career("Medic").unwrap_err();
    assert_eq!(refusal.0, "Medic needs intelligence 3. Dictate another.");
    let (saved, _) = play(&["Physicist"], &[], |t| {
        let mut sheet = campaign.open(&reglactin());
        sheet.enforce_career("scientist")?;
        sheet.advance(t, "stage:3", &skill(30))?;
        Ok(sheet.save()?)
    });
    let after: Character = saved.read().unwrap();
    assert_eq!(
        (after.career(), after.bonus("Physicist"), after.next_occupation),
        ("Scout 2, Scientist".into(), 1, None)
    );
}

#[test]
fn six_points_of_damage_become_a_die_and_two() {
    let campaign = Campaign::with(&[]);
    let id = campaign.open(&reglactin()).offers(&skill(20)).remove(1).id;
    let (change, _) = play(&["Swap"], &[], |t| campaign.open(&reglactin()).advance(t, &id, &skill(20)));
    assert_eq!(change.summary, "Hand-to-hand damage 6 → 1D+2");
}

#[test]
fn every_offer_can_be_taken_by_random_presses() {
    let clever =
        Character { attributes: Attribute::all().map(|attribute| (attribute, 6)).collect(), ..reglactin() };
    for seed in 0..150 {
        let campaign = Campaign::with(&[(DICTATED, if seed % 2 == 0 { "all" } else { "none" })]);
        for offer in campaign.open(&clever).offers(&skill(30)) {
            let change = wander(seed, |t| campaign.open(&clever).advance(t, &offer.id, &skill(30)));
            assert!(change.is_none_or(|change| change.postings.is_empty()));
        }
    }
}

#[test]
fn tests_follow_their_styles() {
    let plain = |stat| Check { stat, ..Check::default() };
    let hard = |stat, total| Check { difficulty: Some(total), ..plain(stat) };
    let versus =
        |stat, theirs, score| Check { against: Some(Opponent::new("Xoid", theirs, score)), ..plain(stat) };
    for (check, faces, words, passed) in [
        (plain("Agility"), &[5][..], "Success, exactly", Some(true)),
        (Check { modifier: -1, ..plain("Agility") }, &[5], "Failure by 1", Some(false)),
        (hard("Agility", 8), &[3], "Success, exactly", Some(true)),
        (hard("Intelligence", 4), &[3], "Failure: the total had to be beaten", Some(false)),
        (hard("Will power", 15), &[3, 4], "Failure by 1", Some(false)),
        (versus("Hide", "Locate", 6), &[3, 3, 3, 3], "Wins by 1", Some(true)),
        (versus("Hide", "Locate", 7), &[3, 3, 3, 3], "A tie: uncertain", None),
        (versus("Hide", "Locate", 30), &[6, 6, 1, 1], "Wins on a double 6", Some(true)),
        (versus("Hide", "Locate", -9), &[1, 2, 6, 6], "Loses against a double 6", Some(false)),
        (versus("Ranged attack 3D", "Duck 1D", 3), &[1, 2, 3, 3], "A tie: half damage", None),
        (versus("Melee attack", "Parry 0D", 6), &[1, 1], "Wins by 1", Some(true)),
        (plain("Parry"), &[1, 1], "9", None),
        (plain("Duck 4D"), &[1, 1, 1, 1], "7", None),
        (plain("Heal"), &[1, 2, 3], "6", None),
    ] {
        assert_eq!(verdict(&reglactin(), &check, faces), (words.into(), passed), "{check:?}");
    }
    let campaign = Campaign::with(&[]);
    let sheet = campaign.open(&reglactin());
    assert!(sheet.check(&Check { spend_fate: true, ..plain("Hide") }, &mut Scripted::new([])).is_err());
    assert_eq!(sheet.roll_for_order(&mut Scripted::new([2, 3])).unwrap().total(), 11);
}

#[test]
fn staying_awake_gets_harder_below_zero() {
    let check = Check { stat: "Consciousness", ..Check::default() };
    let passed = |stamina_lost, faces: [u32; 2]| {
        verdict(&Character { stamina_lost, ..reglactin() }, &check, &faces).1.unwrap()
    };
    assert_eq!(
        [passed(20, [3, 3]), passed(20, [3, 4]), passed(22, [2, 2]), passed(22, [2, 3])],
        [true, false, true, false]
    );
    assert!(passed(29, [1, 1]));
}

#[test]
fn harm_tracks_stamina() {
    let (campaign, saved) =
        (Campaign::with(&[]), SavedSheet::of(&Character { armour: 2, ..reglactin() }).unwrap());
    let blows = [(7, false), (25, true), (1, true), (-99, false), (19, true), (1, true)];
    let (told, health): (Vec<_>, Vec<_>) =
        rehearsal::blows(&*campaign.game, &saved, &campaign.gear, &blows).into_iter().unzip();
    assert_eq!(
        told[..4],
        [
            "2 stopped: 15 of 20",
            "0 stopped: -10 of 20, must test Consciousness to stay awake",
            "0 stopped: -11 of 20, dead",
            "0 stopped: 20 of 20",
        ]
    );
    assert_eq!(health, [Health::Able, Health::Able, Health::Dead, Health::Able, Health::Able, Health::Able]);
}

#[test]
fn nothing_is_bought_that_cannot_be_carried() {
    let (campaign, balances) =
        (Campaign::with(&[]).carrying(30.0), OwnerBalances { money: 9_000, ..OwnerBalances::default() });
    let buy = |count| {
        play(&[], &[], |t| Ok(campaign.open(&reglactin()).buy(t, "heavy cannon", count, &balances))).0
    };
    assert_eq!(buy(2).unwrap().postings[0].amount, -1_800);
    assert!(buy(3).is_err());
}

#[test]
fn a_gm_can_correct_a_sheet_whose_rules_are_gone() {
    let campaign = Campaign::amended(
        "species.Reglactin.remove = true\noccupations.Scout.remove = true\noccupations.Striker.remove = true\n\
         bonuses.Pain.remove = true\ntests.Pain.remove = true",
    );
    let mut hurtful = reglactin();
    hurtful.gain("Pain", 2);
    let mut sheet = campaign.open(&hurtful);
    for field in sheet.properties() {
        sheet.set(&field.label, &field.value).unwrap();
    }
    assert_eq!(sheet.save().unwrap().read::<Character>().unwrap(), hurtful);
    for (field, edit) in
        [("Occupations", "+medic, -Scout"), ("Strength", "+1"), ("Pain", "1D"), ("Stamina", "-3")]
    {
        sheet.set(field, edit).unwrap();
    }
    assert_eq!(sheet.summary(), "Reglactin Scout, Medic");
    assert_eq!(
        ["Force", "pain_bonus", "Stamina"].map(|name| sheet.values().value(name).unwrap()),
        [1600, 1, 17]
    );
}

#[test]
fn an_odd_imported_sheet_still_works() {
    let campaign = Campaign::with(&[(OVERLOAD, "on"), (SKILL_ADJUSTMENT, "on")]).carrying(1e6);
    for odd in [-1_000_000, 0, 1_000_000] {
        let character = Character {
            average_mass: odd,
            skill_adjustment: odd,
            attributes: Attribute::all().map(|attribute| (attribute, odd)).collect(),
            bonuses: [("Heal".to_owned(), odd)].into(),
            stamina_lost: odd,
            damage_dice: odd,
            ..Character::default()
        };
        let (sheet, dice) = (campaign.open(&character), &mut Fair::seeded(0, 0));
        assert!(!sheet.layout().is_empty() && sheet.roll_for_order(dice).is_ok());
        assert!(
            sheet.stats().iter().all(|stat| sheet
                .check(&Check { stat, modifier: i64::MIN, ..Check::default() }, dice)
                .is_ok())
        );
        assert!(wander(1, |t| campaign.open(&character).advance(t, "stage:1", &skill(2_000_000))).is_some());
    }
}

#[test]
fn an_attack_is_met_by_its_defence_and_stealth_by_a_search() {
    let campaign = Campaign::with(&[]);
    let sheet = campaign.open(&Character::default());
    let met = ["Ranged attack", "Melee attack 4D", "Sneak", "Strength"].map(|stat| sheet.opposed_by(stat));
    assert_eq!(met, [Some("Duck"), Some("Parry"), Some("Locate"), None]);
}

#[test]
fn an_opponent_is_never_rolled_without_their_bonus_dice() {
    let against = Some(crate::rules::Opponent::new("Bo", "Fix", 0));
    let check = Check { stat: "Tamper", against, ..Check::default() };
    let refused = Campaign::with(&[]).open(&Character::default()).check(&check, &mut Scripted::new([]));
    assert!(refused.unwrap_err().0.contains("give that total as the difficulty"));
}

#[test]
fn a_scout_shares_out_stealth_before_any_die() {
    let campaign = Campaign::with(&[]);
    let mut clever = Character::default();
    clever.gain("Intelligence", 3);
    let balances = OwnerBalances { xp: 10, ..OwnerBalances::default() };
    let progress = crate::rules::procedure::rehearsal::script(&["Scout"], &mut Scripted::new([]), |t| {
        campaign.open(&clever).advance(t, "stage:1", &balances)
    });
    assert!(progress.outcome.is_err() && progress.steps.can_go_back() && !progress.steps.has_rolled());
}

#[test]
fn an_insectizoid_stored_with_the_average_mass_goes_by_its_own_which_only_a_gm_changes() {
    let campaign = Campaign::with(&[]);
    let mut sheet = campaign.open(&Character {
        species: "Insectizoid".into(),
        average_mass: 405,
        mass: 10,
        ..reglactin()
    });
    assert_eq!(sheet.values().value("Force"), Some(150));
    assert_eq!(sheet.properties().iter().find(|field| field.label == "Mass").unwrap().editor, Editor::Gm);
    sheet.set("Mass", "100").unwrap();
    assert_eq!(sheet.values().value("Force"), Some(1500));
}
