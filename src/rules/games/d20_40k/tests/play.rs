//! Derived numbers, checks, damage, purchases and levels.

use super::*;
use crate::rules::procedure::rehearsal::{play, script};
use crate::rules::{Check, Health, Opponent, OwnerBalances, SheetChange, TestResult};

const PLAIN: &str = "10 10 10 10 10 10";

/// Fortitude +3, Melee +4, Ranged +3, Defense 13 and 18 hit points.
fn soldier(table: &Table, gear: &str) -> Created {
    let training = "Climb 4|Personal Firearms Proficiency, Armour Proficiency (light)||18";
    table.paper(["Human", "14 12 12 10 10 10", "Strong 2", training, gear])
}

fn roll(sheet: &dyn Sheet, check: &Check, faces: &[u32]) -> TestResult {
    let mut dice = Scripted::new(faces.to_vec());
    let tested = sheet.check(check, &mut dice).unwrap();
    assert!(dice.is_spent());
    tested
}

fn of(stat: &str) -> Check<'_> {
    Check { stat, ..Check::default() }
}

#[test]
fn a_modifier_rounds_down_and_a_hit_die_gives_at_least_1() {
    let table = Table::new();
    let weakling = table.paper(["Human", "9 11 1 7 18 19", "Smart 2", "", ""]);
    let expected = [("STR", -1), ("DEX", 0), ("CON", -5), ("INT", -2), ("WIS", 4), ("CHA", 4), ("HP", 2)];
    assert_values(&*table.open(&weakling), &expected);
    assert_values(&*table.open(&weakling), &[("dex_score", 11)]);
}

#[test]
fn a_gretchin_is_small_and_a_poor_fighter() {
    let table = Table::new();
    let gretchin = table.paper(["Gretchin", PLAIN, "Strong 1", "", ""]);
    let sheet = table.open(&gretchin);
    assert_values(&*sheet, &[("BAB", -1), ("Melee", 0), ("Ranged", 0), ("Grapple", -5), ("Defense", 12)]);
    assert_values(&*sheet, &[("Hide", 4), ("Climb", 2), ("Move Silently", 2)]);
}

#[test]
fn armour_reduces_damage_and_hampers_but_never_adds_to_defense() {
    let table = Table::new();
    let all = "|Armour Proficiency (light), Armour Proficiency (medium), Armour Proficiency (heavy)";
    for (race, training, gear, [defense, reduction, speed, hide]) in [
        ("Human", all, "", [16, 0, 30, 5]),
        ("Human", all, "Full Flak, Flak Shirt", [16, 8, 30, 5]),
        ("Human", all, "Advanced Carapace", [15, 14, 25, 1]),
        ("Human", "", "Advanced Carapace", [15, 4, 25, 1]),
        ("Human", all, "Terminator", [15, 0, 20, 1]),
        ("Human", "||Damage Reduction 1, Damage Reduction 2", "Leather Jacket", [16, 3, 30, 5]),
        ("Ork", "", "Studded", [16, 5, 30, 5]),
        ("Eldar", all, "Eldar Mesh", [16, 10, 40, 5]),
        ("Eldar", all, "Scout Power", [16, 12, 30, 5]),
    ] {
        let created = table.paper([race, "10 20 10 10 10 10", "Tough 1", training, gear]);
        let expected =
            [("Defense", defense), ("DR", reduction), ("Speed", speed), ("Hide", hide), ("Drive", 5)];
        assert_values(&*table.open(&created), &expected);
    }
}

#[test]
fn weapons_count_feats_and_further_attacks() {
    let table = Table::new();
    let duellist = table.paper([
        "Human",
        "12 16 10 10 10 10",
        "Strong 6",
        "|Weapon Finesse: Knife",
        "Knife, Club, Lasgun",
    ]);
    assert_shows(&*table.open(&duellist), &["Base attack: +6/+1"]);
    let actor = duellist.actor(&*table.game, &table.options).unwrap();
    let figures = |name| {
        let wielding = &actor.weapons().find(|armed| armed.name() == name).unwrap().wielding;
        (wielding.skill.total(), wielding.might)
    };
    assert_eq!(
        (["Knife", "Club", "Lasgun"].map(figures), actor.prowess().attacks),
        ([(9, 1), (7, 1), (5, 0)], 2)
    );
}

#[test]
fn natural_1_and_20_decide_attacks_and_saves_but_not_checks() {
    let table = Table::new();
    let created = soldier(&table, "Lasgun");
    let sheet = table.open(&created);
    for (stat, difficulty, face, verdict, passed) in [
        ("Climb", Some(15), 9, "Success, exactly", Some(true)),
        ("Climb", Some(15), 8, "Failure by 1", Some(false)),
        ("Climb", Some(30), 20, "Failure by 4", Some(false)),
        ("STR", Some(2), 1, "Success by 1", Some(true)),
        ("Climb", None, 20, "26", None),
        ("Fortitude", Some(30), 20, "Success: a natural 20", Some(true)),
        ("Fortitude", Some(2), 1, "Failure: a natural 1", Some(false)),
        ("Melee", Some(40), 20, "Hit: a natural 20, which threatens a critical", Some(true)),
        ("Lasgun", Some(2), 1, "Miss: a natural 1", Some(false)),
        ("Lasgun", Some(13), 12, "Hit by 2. Damage 2d6", Some(true)),
    ] {
        let tested = roll(&*sheet, &Check { difficulty, ..of(stat) }, &[face]);
        assert_eq!((tested.verdict().as_str(), tested.passed()), (verdict, passed), "{stat}");
    }
    let check = Check { modifier: 2, off_hand: true, difficulty: Some(13), ..of("Melee") };
    let working = "d20 (10) + 4 Melee − 4 off hand + 2 = 12 against Defense 13";
    assert_eq!(roll(&*sheet, &check, &[10]).working(), working);
}

#[test]
fn what_cannot_be_rolled_is_refused() {
    let table = Table::new();
    let refusal = |created: &Created, check| table.open(created).check(&check, &mut Scripted::new([9])).err();
    let soldier = soldier(&table, "");
    assert!(refusal(&soldier, of("Pilot")).unwrap().0.contains("needs at least one rank"));
    assert!(refusal(&soldier, Check { off_hand: true, ..of("Will") }).unwrap().0.contains("only on attacks"));
    assert_eq!(refusal(&table.paper(["Human", PLAIN, "Fast", "|Jack of all Trades", ""]), of("Pilot")), None);
}

#[test]
fn an_action_point_adds_the_best_of_its_dice() {
    let table = Table::new();
    let check = Check { spend_fate: true, ..of("STR") };
    let total = |classes, talents, faces: &[u32]| {
        let created = table.paper(["Human", "10 10 10 10 14 10", classes, talents, ""]);
        roll(&*table.open(&created), &check, faces).verdict()
    };
    assert_eq!(total("Fast 7", "", &[10, 4]), "14");
    assert_eq!(total("Fast 4, Smart 4", "", &[10, 2, 5]), "15");
    assert_eq!(total("Dedicated 3", "||Faith", &[10, 4]), "16");
}

#[test]
fn an_opposed_tie_goes_to_the_higher_modifier() {
    let table = Table::new();
    let created = soldier(&table, "");
    let sheet = table.open(&created);
    let against = |mine, stat, score, faces: &[u32]| {
        roll(&*sheet, &Check { against: Some(Opponent::new("Grot", stat, score)), ..of(mine) }, faces)
            .verdict()
    };
    assert_eq!(against("Hide", "Spot", 3, &[15, 10]), "Wins by 3");
    assert_eq!(against("Hide", "Spot", 3, &[12, 10]), "Loses the tie, on modifiers");
    assert_eq!(against("Hide", "Spot", 1, &[10, 10]), "A tie: roll again");
    assert_eq!(against("Melee", "Defense", 14, &[10]), "Hit, exactly");
}

#[test]
fn initiative_is_dexterity_and_feats() {
    let table = Table::new();
    let created = table.paper(["Human", "10 14 10 10 10 10", "Fast", "|Improved Initiative", ""]);
    let initiative = table.open(&created).roll_for_order(&mut Scripted::new([11])).unwrap();
    assert_eq!((initiative.total(), initiative.tiebreak()), (17, 6));
}

#[test]
fn damage_passes_through_reduction_down_to_death() {
    let table = Table::new();
    let created = soldier(&table, "Flak Shirt");
    let blows = [
        (5, false),
        (19, false),
        (-50, false),
        (13, true),
        (5, true),
        (9, true),
        (1, true),
        (-1, false),
        (-10, false),
    ];
    let (told, health): (Vec<_>, Vec<_>) =
        rehearsal::blows(&*table.game, &created.sheet, &created.gear, &blows).into_iter().unzip();
    assert_eq!(
        told[..7],
        [
            "5 stopped: 18 of 18",
            "7 stopped: 6 of 18",
            "0 stopped: 18 of 18",
            "0 stopped: 5 of 18",
            "0 stopped: 0 of 18, disabled",
            "0 stopped: -9 of 18, dying",
            "0 stopped: -10 of 18, dead",
        ]
    );
    assert_eq!(health[4..], [Health::Able, Health::Down, Health::Dead, Health::Down, Health::Able]);
    let mut sheet = table.open(&created);
    sheet.set("CON", "0").unwrap();
    assert_eq!(sheet.damage_track().unwrap().health(), Health::Dead);
}

#[test]
fn gear_beyond_a_bare_d20_is_restricted() {
    let game = Table::new().game;
    assert_eq!(["Flamer", "void suit", "Banjo"].map(|item| game.is_restricted(item)), [false, true, false]);
}

#[test]
fn a_purchase_is_a_credit_check_that_wears_credit_down() {
    let table = Table::new();
    let created = soldier(&table, "");
    let sheet = table.open(&created);
    for (item, quantity, money, faces, bought, lost) in [
        ("leather jacket", 1, 10, &[1][..], true, 0),
        ("Leather Jacket", 1, 9, &[1], true, 1),
        ("Leather Jacket", 4, 10, &[3], false, 0),
        ("Leather Jacket", 3, 10, &[4], true, 1),
        ("Full Flak", 1, 20, &[1], true, 1),
        ("Full Flak", 1, 8, &[9], false, 0),
        ("Full Flak", 1, 8, &[10], true, 2),
        ("Full Flak", 1, 7, &[11, 4], true, 5),
        ("Eldar Mesh", 1, 11, &[15, 2], true, 3),
        ("Eldar Mesh", 1, 10, &[16, 2, 3], true, 6),
        ("Eldar Mesh", 1, 10, &[20, 6, 6], true, 10),
        ("Knife", 1, 0, &[5], true, 0),
    ] {
        let balances = OwnerBalances { money, ..OwnerBalances::default() };
        let (change, _) = play(&[], faces, |t| sheet.buy(t, item, quantity, &balances));
        let spent: i64 = change.postings.iter().map(|posting| -posting.amount).sum();
        assert_eq!((change.gear.len() == 1, spent), (bought, lost), "{item} with {money}");
        assert_eq!(change.missed.is_some(), !bought);
    }
}

#[test]
fn only_the_buyers_log_has_the_figures_of_a_credit_check() {
    let table = Table::new();
    let created = soldier(&table, "");
    let sheet = table.open(&created);
    let buy = |money, item| {
        let balances = OwnerBalances { money, ..OwnerBalances::default() };
        script(&[], &mut Scripted::new([12, 4]), |t| sheet.buy(t, item, 1, &balances))
    };
    let seen = |money| {
        let progress = buy(money, "full flak");
        let change = progress.outcome.unwrap();
        [change.summary, change.missed.unwrap_or_default(), rehearsal::text(&progress.log)]
    };
    let check = |credit| format!("Credit check: 1d20 (12) → 12, plus {credit} Credit, against DC 18");
    assert_eq!(seen(5), ["Could not get Full Flak", "Full Flak", &check(5)]);
    assert_eq!(seen(6), ["Bought Full Flak", "", &(check(6) + "\nCredit lost: 1d6 (4) → 4")]);
    for (money, item, cause) in [
        (0, "Leather Jacket", "at least 1 Credit"),
        (9, "Scout Power", "at least 10"),
        (9, "Lasgnu", "Lasgun?"),
    ] {
        assert!(matches!(buy(money, item).outcome, Err(Stop::Refused(refusal)) if refusal.0.contains(cause)));
    }
}

#[test]
fn a_level_opens_at_its_xp_and_costs_none() {
    let table = Table::new();
    let blocked = |race, classes, xp| {
        let created = table.paper([race, PLAIN, classes, "", ""]);
        let offer = table.open(&created).offers(&OwnerBalances { xp, ..OwnerBalances::default() }).remove(0);
        assert_eq!(offer.price, None);
        offer.blocked
    };
    for (level, xp) in (1..).zip([1_000, 3_000, 6_000, 10_000, 15_000, 21_000, 28_000, 36_000, 45_000]) {
        let created = table.paper(["Human", PLAIN, &format!("Fast {level}"), "", ""]);
        let open = |xp| {
            table.open(&created).offers(&OwnerBalances { xp, ..OwnerBalances::default() })[0]
                .blocked
                .is_none()
        };
        assert!(open(xp) && !open(xp - 1), "level {level}");
    }
    assert_eq!(blocked("Eldar", "Fast 1", 2_900).unwrap(), "opens at 3000 XP: needs 100 more");
    assert_eq!(blocked("Human", "Fast 5, Smart 5", 999_999).unwrap(), "level 10 is the highest");
}

#[test]
fn a_level_asks_everything_before_its_hit_die() {
    let table = Table::new();
    let created = soldier(&table, "");
    let level_up = |t: &mut Transcript| -> Step<(SheetChange, Vec<(String, i64)>)> {
        let mut sheet = table.open(&created);
        Ok((sheet.advance(t, "level", &OwnerBalances::default())?, sheet.values()))
    };
    let answers = ["Charismatic", "Bluff 6, Diplomacy 1", "Windfall", "Charm"];
    assert!(!script(&answers[..3], &mut Scripted::new([]), level_up).steps.has_rolled());
    let ((change, values), log) = play(&answers, &[4], level_up);
    assert_eq!(change.summary, "Level 3: Strong 2, Charismatic 1");
    let postings: Vec<_> = change.postings.iter().map(|posting| (posting.track, posting.amount)).collect();
    assert_eq!(postings, [(TrackId::Fate, 6), (TrackId::Money, 3)]);
    assert_eq!(["HP", "Leadership", "Fortitude"].map(|name| values.value(name).unwrap()), [23, 2, 4]);
    assert!(!log.contains("Credit"), "{log}");
}

#[test]
fn an_attack_is_made_on_defense_and_an_ability_has_its_full_name() {
    let table = Table::new();
    let created = table.paper(["Human", "14 10 10 10 10 10", "Strong", "", "Lasgun"]);
    let sheet = table.open(&created);
    let met = ["Melee", "Lasgun", "Hide", "Grapple"].map(|stat| sheet.opposed_by(stat));
    assert_eq!(met, [Some("Defense"), Some("Defense"), Some("Spot"), None]);
    let tested = sheet.check(&Check { stat: "Strength", ..Check::default() }, &mut Scripted::new([9]));
    assert_eq!(tested.unwrap().working(), "d20 (9) + 2 Strength = 11");
}
