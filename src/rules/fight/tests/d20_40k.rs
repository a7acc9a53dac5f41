//! d20 Warhammer 40,000. Unless a test says otherwise everyone has 20 hit points, Defense 10 and no bonuses.

use super::*;
use crate::rules::Health;
use crate::rules::fight::Blow;

fn one(stats: &str, gear: &str) -> Actor<'static> {
    let comma = if stats.is_empty() { "" } else { "," };
    fighter(game("d20-40k"), &format!("{stats}{comma} 'Hit points' = 20"), gear)
}

fn armed(stats: &str, gear: &str) -> Fight {
    duel(one(stats, gear), one("", ""))
}

fn gunner(feats: &str) -> Actor<'static> {
    one(&format!("Feats = ['Personal Firearms Proficiency', {feats}]"), "Autogun")
}

#[test]
fn a_total_must_reach_the_defense_but_a_1_misses_and_a_20_hits() {
    let fight = armed("", "Club");
    assert_eq!(fight.trying(&strike(A, B), &[9], &[]), "9 v 10 miss");
    assert_eq!(fight.trying(&strike(A, B), &[10, 3], &[]), "10 v 10 hit; damage 3; B: 20 to 17; B hurt");
    assert_eq!(armed("'Base attack' = 15", "Club").play(&strike(A, B), &[1], &[]), "16 v 10 miss");
    let hard = duel(one("", "Club"), one("Defense = 25", ""));
    assert_eq!(
        hard.trying(&strike(A, B), &[20, 19, 3], &[]),
        "20 v 25 then 19 hit; damage 3; B: 20 to 17; B hurt"
    );
}

#[test]
fn a_threat_that_is_confirmed_rolls_the_damage_and_its_bonus_twice() {
    let fight = armed("STR = 12", "Knife");
    assert_eq!(
        fight.trying(&strike(A, B), &[19, 9, 2, 3], &[]),
        "20 v 10 then 10 critical; damage 7; B: 20 to 13; B hurt"
    );
    assert_eq!(
        fight.trying(&strike(A, B), &[19, 8, 2], &[]),
        "20 v 10 then 9 hit; damage 3; B: 20 to 17; B hurt"
    );
    assert_eq!(fight.trying(&strike(A, B), &[18, 2], &[]), "19 v 10 hit; damage 3; B: 20 to 17; B hurt");
    assert_eq!(
        duel(one("", "Knife"), one("Defense = 25", "")).play(&strike(A, B), &[19], &[]),
        "19 v 25 miss"
    );
}

#[test]
fn a_hit_does_at_least_1() {
    assert_eq!(
        armed("STR = 6", "Club").play(&strike(A, B), &[15, 1], &[]),
        "13 v 10 hit; damage 1; B: 20 to 19; B hurt"
    );
}

#[test]
fn further_attacks_are_each_5_lower_and_take_the_whole_turn() {
    let mut fight = armed("'Base attack' = 6", "Club");
    assert_eq!(fight.trying(&attack(A, B), &[2, 2], &[]), "8 v 10 miss; 3 v 10 miss");
    fight.play(&act(A, "Take cover", None), &[], &[]);
    assert_eq!(fight.play(&attack(A, B), &[2], &[]), "8 v 10 miss");
}

#[test]
fn each_full_increment_is_2_off_and_ten_are_the_most() {
    let fight = duel(gunner(""), one("", ""));
    let at = |distance| fight.trying(&strike(A, B).over(distance), &[9], &[]);
    assert_eq!([59, 60, 130, 600].map(at), ["9 v 10 miss", "7 v 10 miss", "5 v 10 miss", "-11 v 10 miss"]);
    assert!(fight.trying(&strike(A, B).over(601), &[], &[]).starts_with("refused: The Autogun reaches 600 "));
    let band = |name| fight.trying(&strike(A, B).at(name), &[9], &[]);
    assert_eq!(["Medium", "Long"].map(band), ["9 v 10 miss", "5 v 10 miss"]);
    assert_eq!(
        duel(gunner("'Far Shot'"), one("", "")).play(&strike(A, B).over(89), &[9], &[]),
        "9 v 10 miss"
    );
}

#[test]
fn only_the_best_cover_counts() {
    let fight = duel(gunner(""), one("", ""));
    for (cover, defense) in
        [("Quarter cover", 12), ("Half cover", 14), ("Three-quarters cover", 17), ("Nine-tenths cover", 20)]
    {
        let covered = fight.clone().with(B, "Quarter cover").with(B, cover);
        assert_eq!(covered.trying(&strike(A, B), &[2], &[]), format!("2 v {defense} miss"));
    }
}

#[test]
fn concealment_can_spoil_a_hit() {
    let fight = armed("", "Club").with(B, "Half concealed");
    assert_eq!(fight.trying(&strike(A, B), &[15], &[20]), "15 v 10 miss");
    assert_eq!(fight.trying(&strike(A, B), &[15, 1], &[21]), "15 v 10 hit; damage 1; B: 20 to 19; B hurt");
}

#[test]
fn autofire_sweeps_an_area_with_ten_shots_and_is_the_turns_one_attack() {
    let mut fight = Fight::of([gunner("")], [one("Defense = 25", ""), one("", "")]);
    let told = "10 v 10 hit; Resisting Autofire 15 passed; Resisting Autofire 14 failed; damage 5; C: 20 to 15; C hurt";
    assert_eq!(fight.play(&attack(A, B).by("Autofire"), &[14, 2, 3], &[15, 14]), told);
    assert_eq!(fight.actor(A).lost(TrackId::fired("Autogun")), 10);
    let trained = duel(gunner("'Advanced Firearms Proficiency'"), one("", ""));
    assert_eq!(trained.trying(&attack(A, B).by("Autofire"), &[9], &[]), "9 v 10 miss");
}

#[test]
fn a_burst_and_a_double_tap_trade_aim_for_dice() {
    for (way, open, told, shots) in [
        ("Burst Fire", &[14, 1, 1, 1, 1][..], "10 v 10 hit; damage 4; B: 20 to 16; B hurt", 5),
        ("Double Tap", &[12, 1, 1, 1], "10 v 10 hit; damage 3; B: 20 to 17; B hurt", 2),
    ] {
        let mut fight = duel(gunner(&format!("'{way}'")), one("", ""));
        assert_eq!(fight.play(&attack(A, B).by(way), open, &[]), told);
        assert_eq!(fight.actor(A).lost(TrackId::fired("Autogun")), shots);
    }
}

#[test]
fn piercing_goes_by_the_books_chart() {
    let trained = "Feats = ['Armour Proficiency (light)', 'Armour Proficiency (medium)', 'Armour Proficiency (heavy)', 'Armour Proficiency (super heavy)']";
    for (stats, armour, chart) in [
        (trained, "Full Flak", [8, 4, 0, 0, 0, 0]),
        (trained, "Advanced Carapace", [14, 10, 5, 0, 0, 0]),
        (trained, "Artificer", [25, 19, 13, 7, 0, 0]),
        (trained, "Terminator", [30, 24, 18, 12, 6, 0]),
        ("", "Flak Shirt", [1, 0, 0, 0, 0, 0]),
    ] {
        let wearer = one(stats, armour);
        let stopped = |piercing| wearer.combat().stopped(&wearer, &Blow { piercing, ..Blow::of(40) });
        assert_eq!([0, 1, 2, 3, 4, 5].map(stopped), chart, "{armour}");
    }
    let fight = duel(one("Feats = ['Personal Firearms Proficiency']", "Lasgun"), one(trained, "Full Flak"));
    assert_eq!(
        fight.trying(&strike(A, B), &[10, 3, 3], &[]),
        "10 v 10 hit; damage 6; B: stops 4 20 to 18; B hurt"
    );
    assert_eq!(fight.trying(&strike(A, B), &[10, 1, 1], &[]), "10 v 10 hit; damage 2; B: stops 2 20 to 20");
}

#[test]
fn damage_over_constitution_calls_for_a_save_or_a_drop_to_minus_1() {
    let mut fight = armed("", "");
    assert_eq!(fight.trying(&harm(B, 10, None), &[], &[]), "B: 20 to 10; B badly hurt");
    assert_eq!(
        fight.trying(&harm(B, 11, None), &[], &[15]),
        "B: 20 to 9; Massive damage 15 passed; B badly hurt"
    );
    assert_eq!(fight.trying(&harm(B, 20, None), &[], &[]), "B: 20 to 0; B badly hurt");
    assert_eq!(fight.play(&harm(B, 11, None), &[], &[14]), "B: 20 to 9; Massive damage 14 failed; B down");
    assert_eq!((fight.actor(B).life_left(), fight.conditions(B)), (Some(-1), "Dying".into()));
}

#[test]
fn nonlethal_damage_at_the_threshold_dazes_or_knocks_out() {
    let fight = duel(one("", ""), one("CON = 3, Fortitude = 0", ""));
    assert_eq!(fight.trying(&strike(A, B), &[10, 2], &[]), "10 v 10 hit; damage 2; B: nonlethal 20 to 20");
    assert!(fight.trying(&strike(A, B), &[10, 3], &[15]).ends_with("Knockout 15 passed; B +Dazed for 1"));
    assert!(
        fight
            .trying(&strike(A, B), &[10, 3, 2], &[14])
            .ends_with("Knockout 14 failed; B +Unconscious for 3; B down")
    );
}

#[test]
fn the_disabled_have_one_action_and_an_attack_costs_them_a_hit_point() {
    let mut fight = armed("'Base attack' = 6", "Club").having(A, TrackId::Damage, 20);
    assert_eq!(fight.actor(A).actions(), 1);
    assert_eq!(fight.play(&attack(A, B), &[2], &[]), "8 v 10 miss; A: 0 to -1; A down");
}

#[test]
fn the_dying_save_in_each_round_or_lose_a_hit_point_and_die_at_minus_10() {
    let mut fight = armed("", "").having(B, TrackId::Damage, 28);
    assert_eq!(fight.play(&Play::EndTurn, &[], &[19]), "Dying 19 failed; B: -8 to -9");
    assert_eq!(fight.trying(&Play::EndTurn, &[], &[19]), "Dying 19 failed; B: -9 to -10 Death; B dead");
    assert_eq!(fight.play(&Play::EndTurn, &[], &[20]), "Dying 20 passed; B +Stable");
    assert_eq!(fight.play(&Play::EndTurn, &[], &[]), "");
    assert_eq!(fight.actor(B).health(), Health::Down);
}

#[test]
fn first_aid_and_healing_stabilise_and_a_new_wound_undoes_it() {
    let mut fight = armed("", "").having(B, TrackId::Damage, 25);
    assert_eq!(fight.trying(&heal(B, 1), &[], &[]), "B heals 1 -5 to -4; B +Stable");
    assert_eq!(fight.play(&act(A, "First aid", Some(B)), &[15], &[]), "First aid; 15 passed; B +Stable");
    assert_eq!(fight.play(&Play::Rest { days: 1 }, &[], &[]), "A heals 0; B heals 1 -5 to -4");
    assert_eq!(fight.conditions(B), "Stable");
    assert_eq!(fight.trying(&heal(B, 5), &[], &[]), "B heals 5 -4 to 1; B -Stable; B badly hurt");
    fight.play(&harm(B, 1, None), &[], &[]);
    assert_eq!(fight.conditions(B), "Dying");
}

#[test]
fn conditions_move_attack_and_defense() {
    let mut fight = duel(one("", "Club"), one("DEX = 16", ""));
    for (who, condition, told) in
        [(B, "Stunned", "2 v 8"), (B, "Prone", "2 v 9"), (B, "Defending", "2 v 17"), (A, "Shaken", "0 v 13")]
    {
        assert_eq!(
            fight.clone().with(who, condition).play(&strike(A, B), &[2], &[]),
            format!("{told} miss"),
            "{condition}"
        );
    }
    fight.actor(B).enter_fight();
    assert_eq!(fight.play(&attack(A, B), &[2], &[]), "2 v 10 miss", "flat-footed until their first turn");
    assert_eq!(fight.play(&strike(A, B), &[2], &[]), "2 v 13 miss");
}

#[test]
fn a_charge_is_2_to_hit_and_2_off_defense_until_the_next_turn() {
    let mut fight = armed("", "Club");
    assert_eq!(fight.play(&attack(A, B).by("Charge"), &[2], &[]), "A +Charging for 1; 4 v 10 miss");
    assert_eq!(fight.play(&attack(B, A), &[], &[2]), "2 v 8 miss; A -Charging");
}

#[test]
fn feats_change_an_attack() {
    let close = duel(gunner("'Point Blank Shot'"), one("", ""));
    assert_eq!(
        close.trying(&strike(A, B).over(30), &[9, 1, 1], &[]),
        "10 v 10 hit; damage 3; B: 20 to 17; B hurt"
    );
    assert_eq!(close.trying(&strike(A, B).over(31), &[9], &[]), "9 v 10 miss");
    let power = armed("Feats = ['Power Attack'], 'Base attack' = 3", "Club");
    assert_eq!(
        power.trying(&strike(A, B).by("Power Attack"), &[10, 1], &[]),
        "10 v 10 hit; damage 4; B: 20 to 16; B hurt"
    );
    assert_eq!(armed("", "Autogun").play(&strike(A, B), &[9], &[]), "5 v 10 miss", "without the feat");
}

#[test]
fn cleave_gives_one_more_attack_at_the_same_bonus() {
    let fight = Fight::of([one("Feats = ['Cleave']", "Club")], [one("", ""), one("", ""), one("", "")]);
    let mut fight = fight.having(B, TrackId::Damage, 19).having(C, TrackId::Damage, 19);
    let told = "10 v 10 hit; damage 2; B: 1 to -1; B down; 10 v 10 hit; damage 2; C: 1 to -1; C down";
    assert_eq!(fight.play(&strike(A, B), &[10, 2, 10, 2], &[]), told);
}

#[test]
fn an_action_point_adds_a_die_to_a_miss_once_a_round() {
    let mut fight =
        armed("Talents = ['Second Wind']", "Club").having(A, TrackId::Fate, 3).having(A, TrackId::Damage, 1);
    fight.play(&strike(A, B), &[7], &[]);
    let fate = Play::Fate(fight.near_miss.clone().unwrap());
    assert_eq!(fight.trying(&fate, &[2], &[]), "fate +2 miss");
    assert_eq!(fight.play(&fate, &[3, 4], &[]), "fate +3 hit; damage 4; B: 20 to 16; B hurt");
    assert_eq!(fight.actor(A).lost(TrackId::Fate), 2);
    for again in [&fate, &act(A, "Second Wind", None)] {
        assert_eq!(fight.play(again, &[], &[]), "refused: Only one action point can be spent in a round.");
    }
    fight.clock.round += 1;
    assert_eq!(fight.play(&fate, &[1], &[]), "fate +1 miss");
    fight.play(&strike(A, B), &[1], &[]);
    assert_eq!(fight.near_miss, None, "a 1 always misses");
}

#[test]
fn the_table_learns_no_figure_of_a_foe() {
    let mut fight = duel(one("", "Club"), one("Defense = 12", "Club"));
    fight.play(&strike(A, B), &[15, 3], &[]);
    assert_eq!(notation::of(&fight.seen(false)), "15 hit; damage 3; B hurt");
    fight.play(&strike(B, A), &[], &[15, 3]);
    assert_eq!(notation::of(&fight.seen(false)), "v 10 hit; A: 20 to 17; A hurt");
}
