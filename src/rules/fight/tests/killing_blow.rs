//! Fate at the killing blow.

use super::*;
use crate::rules::Health;
use crate::rules::fight::{Grave, HeldWound, Settlement};

/// A foe's 3 hits the body, with 2D10+4. Sixteen points are fatal.
fn under_fire(rulings: &[Ruling]) -> Fight {
    let fight = duel(fighter(game("imperium"), "", ""), fighter(game("imperium"), "", "Boltgun"));
    Fight { rulings: Some(rulings.into()), ..fight }
}

/// All that a player could learn.
fn public(fight: &mut Fight) -> String {
    let (seen, clock, victim) = (fight.seen(true), fight.clock, fight.actor(A).clone());
    format!("{seen:?} {clock:?} {:?} {:?}", victim.stance(), victim.tracks())
}

fn settle(settlement: Settlement) -> Play {
    Play::Settle { who: A, settlement }
}

#[test]
fn the_gm_is_asked_about_a_death_or_a_maiming_and_nothing_less() {
    let fight = under_fire(&[]);
    assert_eq!(
        fight.trying(&strike(B, A), &[], &[3, 6, 6]),
        "asked: 3/50 hit Body; damage 16; A: a mortal wound Death"
    );
    let maiming = "asked: 1/50 hit Right leg; damage 16; A: a maiming Maiming(\"Maimed right leg\")";
    assert_eq!(fight.trying(&strike(B, A), &[], &[1, 6, 6]), maiming);
    assert_eq!(
        fight.trying(&strike(B, A), &[], &[3, 3, 3]),
        "3/50 hit Body; damage 10; A: an injury; A badly hurt"
    );
}

#[test]
fn a_blow_that_stands_kills() {
    let told = under_fire(&[Ruling::Stand]).play(&strike(B, A), &[], &[3, 6, 6]);
    assert_eq!(told, "3/50 hit Body; damage 16; A: a mortal wound Death; A dead");
}

#[test]
fn a_softened_blow_is_rolled_again_unseen_and_looks_like_an_honest_one() {
    // The game, the victim, what they have lost, the foe's weapon, the open dice, the hit, and two rolls of damage.
    type Case = (&'static str, &'static str, i64, &'static str, [&'static [u32]; 4]);
    let cases: [Case; 4] = [
        ("imperium", "", 0, "Boltgun", [&[], &[3], &[9, 9], &[3, 3]]),
        ("d20-40k", "'Hit points' = 5", 0, "Boltgun", [&[], &[19], &[9, 9], &[1, 2]]),
        ("aif", "'Most stamina' = 20", 15, "Laser rifle", [&[1, 1], &[4, 4, 2], &[6, 6, 6], &[1, 1, 1]]),
        ("avatar", "END = 14", 0, "Bow", [&[1], &[20, 20], &[6, 6], &[3, 3]]),
    ];
    for (id, victim, lost, weapon, [open, hit, fatal, lesser]) in cases {
        let mut fight = duel(fighter(game(id), victim, ""), fighter(game(id), "", weapon)).having(
            A,
            TrackId::Damage,
            lost,
        );
        fight.actor(B).take_in_hand(weapon);
        let mut softened = Fight { rulings: Some(vec![Ruling::Soften]), ..fight.clone() };
        let mut honest = Fight { rulings: Some(Vec::new()), ..fight };
        assert!(honest.trying(&strike(B, A), open, &[hit, fatal].concat()).starts_with("asked"), "{id}");
        let told = softened.play(&strike(B, A), open, &[hit, fatal, fatal, lesser].concat());
        assert_eq!(told, honest.play(&strike(B, A), open, &[hit, lesser].concat()), "{id}");
        assert!(!told.contains("other dice") && honest.actor(A).health() == Health::Able, "{id}: {told}");
        assert_eq!(public(&mut softened), public(&mut honest), "{id}");
    }
}

#[test]
fn where_no_roll_could_be_survived_the_wound_is_the_worst_that_can() {
    let frail = fighter(game("imperium"), "T = 10", "");
    let seats = duel(frail, fighter(game("imperium"), "", "Boltgun")).seats;
    let (mut open, mut hidden) = (Scripted::new([]), Scripted::new([3]));
    let mut battle = Battle::new(seats, Clock::default(), Streams { open: &mut open, hidden: &mut hidden });
    battle.rulings = Some([Ruling::Soften].into());
    battle.play(&strike(B, A)).unwrap();
    let outcome = battle.finish();
    assert!(notation::of(&outcome.events).ends_with("A: a crippling wound; A +Bleeding; A down"));
    assert!(
        outcome.seats.iter().flat_map(|seat| &seat.actor).all(|one| one.stance().held_wounds().count() == 0)
            && open.is_spent()
    );
}

#[test]
fn each_grave_wound_of_one_action_is_ruled_on() {
    let told = under_fire(&[Ruling::Soften]).play(&attack(B, A), &[], &[3, 6, 6, 1, 1, 3, 6, 6]);
    let first = "3/50 hit Body; damage 6; A: an injury; A badly hurt";
    assert_eq!(told, format!("asked: {first}; 3/50 hit Body; damage 16; A: a mortal wound Death"));
}

#[test]
fn where_fate_is_secret_the_table_sees_no_damage_dice_against_a_player_character() {
    let one = || fighter(game("imperium"), "", "Knife, Flak vest");
    let mut fight = Fight::of([one(), one()], []);
    fight.play(&strike(A, B), &[3], &[4]);
    assert_eq!(notation::of(&fight.seen(true)), "3/50 hit Body; B: a graze; B hurt");
    assert_eq!(notation::of(&fight.seen(false)), "3/50 hit Body; damage 4; B: a graze; B hurt");
}

fn at_deaths_door(location: usize) -> Fight {
    let mut fight = Fight { clock: Clock::default(), ..under_fire(&[]) }.with(A, "Bleeding");
    assert_eq!(
        fight.play(&harm(A, 30, Some(location)), &[], &[]),
        "A: a crippling wound; A +At death's door; A down"
    );
    fight
}

#[test]
fn a_fatal_wound_from_elsewhere_waits_and_nothing_worsens_meanwhile() {
    let mut fight = at_deaths_door(2);
    assert_eq!(
        fight.actor(A).stance().held_wounds().cloned().collect::<Vec<_>>(),
        [HeldWound { track: TrackId::wound("Body"), more: 1, grave: Grave::Death }]
    );
    assert_eq!(fight.play(&Play::EndTurn, &[], &[]), "");
    fight.play(&Play::Rest { days: 7 }, &[], &[]);
    assert!(matches!(fight.events[..], [Event::Unaffected { who: A }, Event::Healed { who: B, .. }]));
    fight.play(&heal(A, 9), &[], &[]);
    fight.play(&Play::EndFight, &[], &[]);
    assert_eq!(fight.actor(A).health(), Health::Down);
}

#[test]
fn a_held_death_that_stands_kills_whatever_was_healed_since() {
    let mut fight = at_deaths_door(2);
    let stands = settle(Settlement::Stands);
    assert_eq!(fight.trying(&stands, &[], &[]), "A dead");
    fight.play(&heal(A, 3), &[], &[]);
    assert_eq!(fight.play(&stands, &[], &[]), "A dead");
    assert_eq!(fight.conditions(A), "");
}

#[test]
fn a_held_maiming_that_stands_maims() {
    let mut fight = at_deaths_door(0);
    assert_eq!(fight.play(&settle(Settlement::Stands), &[], &[]), "A +Maimed right leg");
    assert_eq!(fight.actor(A).lost(TrackId::wound("Right leg")), 4);
}

#[test]
fn the_spared_stop_bleeding_and_are_settled_only_once() {
    let mut fight = at_deaths_door(2);
    let spared = settle(Settlement::Spared);
    assert_eq!(fight.play(&spared, &[], &[]), "A spared; A -Bleeding");
    assert_eq!(fight.conditions(A), "Winded, Crippled");
    assert_eq!(fight.play(&spared, &[], &[]), "refused: That has been decided already, so nothing changed.");
}

#[test]
fn cheating_death_takes_an_open_fate_point() {
    let fight = at_deaths_door(2);
    let cheated = settle(Settlement::Cheated);
    assert_eq!(fight.trying(&cheated, &[], &[]), "refused: There is no fate point left to spend.");
    let mut fight = fight.having(A, TrackId::Fate, 2);
    assert_eq!(fight.play(&cheated, &[], &[]), "A spared by fate; A -Bleeding");
    assert_eq!(fight.actor(A).lost(TrackId::Fate), 1);
}

#[test]
fn the_dying_wait_at_their_last_hit_point_and_are_stable_once_spared() {
    let one = || fighter(game("d20-40k"), "'Hit points' = 5", "");
    let mut fight =
        Fight { clock: Clock { round: 1, turn: 1 }, ..duel(one(), one()) }.having(A, TrackId::Damage, 14);
    assert_eq!(fight.play(&Play::EndTurn, &[2], &[]), "Dying 2 failed; A: -9 to -9; A +At death's door");
    assert_eq!(fight.trying(&settle(Settlement::Stands), &[], &[]), "A dead");
    assert_eq!(fight.trying(&settle(Settlement::Spared), &[], &[]), "A spared; A +Stable");
}

#[test]
fn the_spared_still_have_to_stay_awake() {
    let one = || fighter(game("aif"), "'Most stamina' = 20, 'Will power' = 5", "");
    let mut fight = Fight { clock: Clock::default(), ..duel(one(), one()) };
    assert_eq!(fight.play(&harm(A, 50, None), &[], &[]), "A: 20 to -10; A +At death's door; A down");
    assert_eq!(
        fight.play(&settle(Settlement::Spared), &[3, 3], &[]),
        "A spared; Staying awake 6/-5 failed; A +Unconscious"
    );
}
