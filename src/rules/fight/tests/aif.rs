//! AIF. Everyone has 20 stamina, Will power 5 and no bonus to shoot or duck. The pistol does 1D+2.

use super::*;
use crate::rules::Health;

const CHEST: Option<usize> = Some(1);

fn one(stats: &str, gear: &str) -> Actor<'static> {
    fighter(
        game("aif"),
        format!("'Most stamina' = 20, 'Will power' = 5, {stats}").trim_end_matches([',', ' ']),
        gear,
    )
}

fn shoot_out(gear: &str) -> Fight {
    duel(one("", "Slug pistol"), one("", &format!("Slug pistol, {gear}")))
}

#[test]
fn the_higher_total_wins_and_a_tie_is_a_nick_for_half() {
    let fight = shoot_out("");
    assert_eq!(fight.trying(&strike(A, B), &[3, 3], &[3, 4]), "6 ducks 7 miss");
    assert_eq!(
        fight.trying(&strike(A, B), &[4, 4, 2, 3], &[3, 4]),
        "8 ducks 7 hit Chest; damage 5; B: 20 to 15; B hurt"
    );
    assert_eq!(
        fight.trying(&strike(A, B), &[3, 4, 2, 3], &[3, 4]),
        "7 ducks 7 nick Chest; damage 3; B: 20 to 17; B hurt"
    );
}

#[test]
fn dice_that_an_attack_takes_are_missing_from_the_defence_after_it() {
    for (way, own, left) in [("All out", 4, 0), ("Press", 3, 1), ("Hold back", 1, 3)] {
        let mut fight = shoot_out("");
        assert_eq!(fight.play(&attack(A, B).by(way), &vec![1; own], &[6, 6]), format!("{own} ducks 12 miss"));
        let told = fight.play(&strike(B, A).ordered(|order| order.modifier = -3), &vec![1; left], &[1, 1]);
        assert_eq!(told, format!("-1 ducks {left} miss"));
        fight.play(&Play::EndTurn, &[], &[]);
        assert_eq!(
            fight.play(&strike(B, A), &[6, 6], &[1, 1]),
            "2 ducks 12 miss",
            "a new turn starts with 2D"
        );
    }
    let mut fight = shoot_out("");
    fight.play(&act(A, "Guard", None), &[], &[]);
    assert_eq!(fight.play(&strike(B, A), &[2; 4], &[1, 1]), "2 ducks 8 miss");
}

#[test]
fn one_duck_roll_lasts_the_turn_but_each_blow_is_parried_afresh() {
    let mut fight = shoot_out("");
    assert_eq!(fight.play(&strike(A, B), &[1, 1], &[5, 4]), "2 ducks 9 miss");
    assert_eq!(fight.play(&attack(A, B), &[2, 2], &[]), "4 ducks 9 miss");
    assert_eq!(fight.play(&strike(A, B), &[1, 1], &[3, 3]), "2 ducks 6 miss");

    let mut brawl = duel(one("", ""), one("Speed = 6", ""));
    assert_eq!(brawl.play(&strike(A, B), &[1, 1], &[5, 4]), "3 parries 12 miss");
    assert_eq!(brawl.play(&strike(A, B), &[1, 1], &[3, 3]), "3 parries 9 miss");
}

#[test]
fn a_die_places_each_hit_and_the_vitals_double_it() {
    let fight = shoot_out("");
    for (face, place) in [(2, "Chest"), (3, "Belly"), (4, "Arm"), (5, "Leg")] {
        assert_eq!(
            fight.trying(&strike(A, B), &[4, 4, face, 1], &[1, 1]),
            format!("8 ducks 2 hit {place}; damage 3; B: 20 to 17; B hurt")
        );
    }
    let vitals = "ducks 2 hit Vitals; damage 6; B: 20 to 14; Stun 7 passed; B hurt";
    for face in [1, 6] {
        assert_eq!(fight.trying(&strike(A, B), &[4, 4, face, 1], &[1; 4]), format!("8 {vitals}"));
    }
    assert_eq!(
        fight.trying(&strike(A, B), &[6, 6, 4, 1], &[1; 4]),
        format!("12 {vitals}"),
        "winning by 10 picks the place"
    );
}

#[test]
fn mortal_wounds_take_the_place_of_double_damage_and_add_up() {
    let (mut fight, shot) = (shoot_out("Healing patch"), strike(A, B).by("Wound mortally"));
    let told = "8 ducks 2 hit Vitals; damage 3; B: 20 to 17; B +Mortal wound; Stun 7 passed; B hurt";
    assert_eq!(fight.play(&shot, &[4, 4, 1, 1], &[1; 4]), told);
    fight.play(&shot, &[4, 4, 1, 1], &[1; 2]);
    assert_eq!(fight.play(&Play::EndTurn, &[], &[]), "B: 14 to 12");
    assert_eq!(
        fight.play(&act(B, "Healing patch", None), &[], &[3]),
        "Healing patch; B heals 3 12 to 15; B -Mortal wound"
    );
    assert_eq!(fight.actor(B).carried("Healing patch"), 0);
}

#[test]
fn the_stunned_duck_at_minus_10_and_lose_turns_until_they_recover() {
    let mut fight = shoot_out("");
    let told = "8 ducks 2 hit Vitals; damage 8; B: 20 to 12; Stun 7 failed; B +Stunned; B hurt";
    assert_eq!(fight.play(&strike(A, B), &[4, 4, 1, 2], &[1; 4]), told);
    assert_eq!(
        fight.trying(&strike(A, B).ordered(|order| order.modifier = -11), &[1, 1], &[]),
        "-9 ducks -8 miss"
    );
    assert_eq!(
        (fight.play(&Play::EndTurn, &[], &[3, 3]), fight.clock.turn),
        ("Stunned 6/5 failed".into(), 0)
    );
    assert_eq!(
        (fight.play(&Play::EndTurn, &[], &[3, 2]), fight.clock.turn),
        ("Stunned 5/5 passed; B -Stunned".into(), 1)
    );
}

#[test]
fn a_stun_weapon_takes_no_stamina_but_counts_towards_consciousness() {
    let mut fight = duel(one("", "Shock baton"), one("", "")).having(B, TrackId::Damage, 10);
    fight.actor(A).take_in_hand("Shock baton");
    let told = "9 parries 3 hit Chest; damage 11; B: a shock 10 to 10; Staying awake 4/4 failed; B +Unconscious; B down";
    assert_eq!(fight.play(&strike(A, B), &[4, 4, 2, 5, 5], &[1, 1, 2, 2]), told);
}

#[test]
fn at_no_stamina_one_must_roll_under_will_power_and_below_minus_10_dies() {
    let fight = shoot_out("");
    assert_eq!(
        fight.trying(&harm(B, 20, None), &[], &[2, 2]),
        "B: 20 to 0; Staying awake 4/5 passed; B badly hurt"
    );
    assert_eq!(
        fight.trying(&harm(B, 21, None), &[], &[2, 2]),
        "B: 20 to -1; Staying awake 4/4 failed; B +Unconscious; B down"
    );
    assert_eq!(
        fight.trying(&harm(B, 30, None), &[], &[1, 1]),
        "B: 20 to -10; Staying awake 2/-5 passed; B badly hurt"
    );
    assert_eq!(fight.trying(&harm(B, 31, None), &[], &[]), "B: 20 to -11 Death; B dead");
}

#[test]
fn armour_is_a_pool_at_each_place_that_wears_away() {
    let mut fight = shoot_out("Armour vest, Helmet");
    assert_eq!(fight.trying(&harm(B, 3, None), &[], &[]), "B: 20 to 17; B hurt");
    assert_eq!(fight.play(&harm(B, 3, CHEST), &[], &[]), "B: stops 3 20 to 20");
    assert_eq!(fight.play(&harm(B, 3, CHEST), &[], &[]), "B: stops 2 20 to 19; B hurt");
    assert_eq!(fight.play(&harm(B, 3, CHEST), &[], &[]), "B: 19 to 16");
    assert_eq!(fight.play(&harm(B, 3, Some(2)), &[], &[]), "B: stops 3 16 to 16");
}

#[test]
fn a_hold_needs_a_win_by_10() {
    let (fight, seize) = (duel(one("Hit = 2", ""), one("", "")), strike(A, B).by("Seize"));
    assert!(fight.trying(&seize, &[5, 5, 2], &[1; 4]).ends_with("B +Held for 1"));
    assert_eq!(
        fight.trying(&seize, &[5, 4, 2], &[1; 2]),
        "12 parries 3 hit Chest; damage 1; B: 20 to 19; B hurt"
    );
}

#[test]
fn an_assassin_builds_up_20_and_must_then_place_the_hit() {
    let assassin = || one("Assassinate = 4", "Slug pistol");
    let mut fight = duel(assassin(), one("", ""));
    assert_eq!(
        fight.play(&act(A, "Acquire", None), &[4, 4], &[]),
        "Acquire; 12 passed; 12 of the 20 that it takes."
    );
    fight.play(&Play::EndTurn, &[], &[]);
    fight.play(&act(A, "Acquire", None), &[3, 3], &[]);
    assert_eq!(
        fight.trying(&strike(A, B), &[3, 3, 2, 1], &[1, 1]),
        "8 ducks 2 hit Chest; damage 3; B: 20 to 17; B hurt"
    );

    let mut armoured = duel(fight.actor(A).clone(), one("", "Armour suit"));
    assert_eq!(
        armoured.play(&strike(A, B), &[3, 3, 6, 1], &[1, 1]),
        "8 ducks 2 hit Vitals; damage 6; B: stops 6 20 to 20"
    );
    let told = "8 ducks 2 hit Vitals; damage 6; B: 20 to 0; B +Mortal wound; B +Unconscious; B down";
    assert_eq!(fight.play(&strike(A, B), &[3, 3, 6, 1], &[1, 1]), told);
    assert_eq!((fight.actor(A).exertion.acquired, fight.actor(B).health()), (0, Health::Down));
}

#[test]
fn the_open_dice_do_not_depend_on_a_foes_duck() {
    let [easy, hard] = [[1, 1], [5, 5]].map(|duck| {
        let mut fight = shoot_out("");
        fight.play(&strike(A, B), &[6, 6, 6, 1], &[duck, [1, 1]].concat());
        format!("{:?}", fight.seen(true))
    });
    assert_eq!(easy, hard);
}

#[test]
fn a_miss_cannot_be_turned_by_fate() {
    let mut fight = shoot_out("").having(A, TrackId::Fate, 1);
    fight.play(&strike(A, B), &[1, 1], &[1, 2]);
    assert_eq!(fight.near_miss, None);
}

#[test]
fn a_healing_roll_shows_numbers_in_place_of_the_healers_values() {
    let medic = one("Heal = 1, Biologist = 2", "Healing patch");
    let mut fight = duel(medic, one("", "")).having(A, TrackId::Damage, 10);
    fight.play(&act(A, "Healing patch", None), &[3, 4], &[]);
    let shown = fight.events.iter().find_map(|event| match event {
        Event::Healed { roll, .. } => roll.as_ref().map(crate::views::check::totalled),
        _ => None,
    });
    assert_eq!(shown.unwrap(), "2d6 (3, 4) + 2");
    let patch = game("aif").feature("Healing patch").unwrap();
    let (_, words) = &crate::rules::describe::figures(&patch, game("aif"))[0];
    assert!(words.contains("heals (1 + Heal bonus)d6 + Biologist bonus"), "{words}");
}
