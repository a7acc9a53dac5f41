//! Avatar. Everyone has 4 Actions, Bladesman 5, Evade 2, and the book's END 14, whose code M S S is 8 of life.

use super::*;
use crate::rules::fight::Blow;
use crate::rules::{Defence, Health};

const LEG: Option<usize> = Some(0);
const TORSO: Option<usize> = Some(2);
const HEAD: Option<usize> = Some(5);

fn one(attributes: &str, gear: &str) -> Actor<'static> {
    let attributes = if attributes.is_empty() { "END = 14" } else { attributes };
    fighter(
        game("avatar"),
        &format!("{attributes}, Bladesman = 5, Evade = 2, Archer = 5, Crossbowman = 5"),
        gear,
    )
}

fn armed(gear: &str) -> Fight {
    duel(one("", gear), one("", ""))
}

#[test]
fn strike_rank_is_rolled_again_in_each_round() {
    let mut fight = duel(one("", ""), one("DEX = 15, AGL = 13", ""));
    let ranks = |fight: &Fight| fight.seats.iter().map(|seat| (seat.id, seat.rank.0)).collect::<Vec<_>>();
    fight.play(&Play::EndTurn, &[], &[]);
    fight.play(&Play::EndTurn, &[3, 3], &[2, 2, 2]);
    assert_eq!((fight.clock, ranks(&fight)), (Clock { round: 2, turn: 0 }, vec![(B, 11), (A, 10)]));
    fight.play(&Play::EndTurn, &[], &[]);
    fight.play(&Play::EndTurn, &[6, 6], &[2, 2, 2]);
    assert_eq!(ranks(&fight), [(A, 16), (B, 11)]);
}

#[test]
fn actions_buy_attacks_by_the_weapons_cost() {
    assert_eq!(armed("Sword").play(&attack(A, B), &[1], &[20]), "6 dodges 22 miss");
    let quick = duel(one("AGL = 17", "Sword"), one("", ""));
    assert_eq!(quick.trying(&attack(A, B), &[1, 1], &[20, 20]), "6 dodges 22 miss; 6 dodges 17 miss");
}

#[test]
fn what_a_turn_lacks_comes_off_the_next() {
    let mut fight = armed("Sword");
    fight.play(&act(A, "Aim", None), &[], &[]);
    assert_eq!(fight.play(&attack(A, B), &[1], &[20]), "9 dodges 22 miss");
    fight.play(&Play::EndTurn, &[6, 6], &[1, 1]);
    assert_eq!(fight.actor(A).actions_left(), 3);
}

#[test]
fn a_tie_goes_to_the_defender() {
    let fight = armed("Sword");
    assert_eq!(fight.trying(&strike(A, B), &[7], &[10]), "12 dodges 12 miss");
    assert_eq!(
        fight.trying(&strike(A, B), &[8, 7, 1, 2], &[10]),
        "13 dodges 12 hit Torso; damage 3; B: a light wound 8 to 7; B hurt"
    );
}

#[test]
fn the_defence_is_the_better_of_parry_and_dodge_unless_one_is_chosen() {
    let defended = |weapon, gear, choice| {
        let mut fight = duel(one("", weapon), one("", gear));
        fight.actor(B).set_defence(choice);
        fight.play(&strike(A, B), &[1], if choice == Defence::None { &[] } else { &[10] })
    };
    assert_eq!(defended("Sword", "Sword", Defence::Best), "6 parries 18 miss");
    assert_eq!(defended("Sword", "Sword", Defence::Dodge), "6 dodges 12 miss");
    assert_eq!(defended("Sword", "Sword", Defence::None), "6 v 10 miss");
    assert_eq!(defended("Bow", "Sword", Defence::Parry), "6 dodges 12 miss");
    assert_eq!(defended("Sword", "Sword, Buckler", Defence::Best), "6 parries 23 miss");
    assert_eq!(defended("Sword", "Sword, Buckler, Medium shield", Defence::Best), "6 parries 28 miss");
}

#[test]
fn damage_is_read_on_the_wound_table() {
    let tough = one("END = 56", "");
    let points = |damage| {
        let blow = Blow { location: TORSO, ..Blow::of(damage) };
        tough.combat().wound(&tough, &blow).unwrap().amount
    };
    // A light wound counts for 1, a serious one for 2, and a major one for 4.
    assert_eq!([2, 3, 5, 6, 8, 9, 13, 14, 17, 18, 22].map(points), [0, 1, 1, 2, 2, 4, 4, 8, 8, 12, 16]);
}

#[test]
fn the_three_parts_of_the_code_are_used_up_in_turn() {
    let mut fight = armed("");
    assert_eq!(fight.play(&harm(B, 9, TORSO), &[], &[]), "B: a major wound 8 to 4; B badly hurt");
    assert_eq!(fight.conditions(B), "Wounded");
    assert_eq!(fight.play(&harm(B, 6, TORSO), &[], &[]), "B: a serious wound 4 to 2; B down");
    assert_eq!(fight.play(&harm(B, 6, TORSO), &[], &[]), "B: a serious wound 2 to 0 Death; B dead");
}

#[test]
fn the_wounded_attack_and_defend_worse() {
    let fight = armed("Sword").having(A, TrackId::Damage, 4).having(B, TrackId::Damage, 4);
    assert_eq!(fight.trying(&strike(A, B), &[1], &[20]), "3 dodges 19 miss");
}

#[test]
fn a_major_wound_to_the_head_or_two_to_the_torso_kill_outright() {
    let health = |end: i64, damage, location| {
        let mut fight = duel(one("", ""), one(&format!("END = {end}"), ""));
        fight.play(&harm(B, damage, location), &[], &[]);
        fight.actor(B).health() == Health::Dead
    };
    assert_eq!(
        [health(20, 8, HEAD), health(20, 9, HEAD), health(20, 13, TORSO), health(20, 14, TORSO)],
        [false, true, false, true]
    );
    assert_eq!(
        [health(32, 13, HEAD), health(32, 14, HEAD), health(32, 17, TORSO), health(32, 18, TORSO)],
        [false, true, false, true]
    );
}

#[test]
fn two_major_wounds_at_once_destroy_a_limb() {
    let told = "B: a major wound 8 to 4 Maiming(\"Lost right leg\"); B +Lost right leg; B badly hurt";
    assert_eq!(armed("").play(&harm(B, 14, LEG), &[], &[]), told);
}

#[test]
fn armour_comes_off_the_damage_where_it_is_worn() {
    let fight = duel(one("", ""), one("", "Mail shirt, Leather armour"));
    assert_eq!(fight.trying(&harm(B, 9, TORSO), &[], &[]), "B: stops 4 a light wound 8 to 7; B hurt");
    assert_eq!(fight.trying(&harm(B, 9, LEG), &[], &[]), "B: stops 2 a serious wound 8 to 6; B hurt");
}

#[test]
fn fate_rolls_a_miss_again_and_keeps_the_better_die() {
    let mut fight = armed("Sword").having(A, TrackId::Fate, 1);
    fight.play(&strike(A, B), &[4], &[10]);
    let fate = Play::Fate(fight.near_miss.clone().unwrap());
    assert_eq!(fight.trying(&fate, &[2], &[]), "fate +0 miss");
    assert_eq!(fight.trying(&fate, &[7], &[]), "fate +3 miss");
    assert_eq!(
        fight.play(&fate, &[8, 7, 3, 3], &[]),
        "fate +4 hit; damage 6; B: a serious wound 8 to 6; B hurt"
    );
    assert_eq!(fight.play(&fate, &[], &[]), "refused: There is no fate point left to spend.");
}
