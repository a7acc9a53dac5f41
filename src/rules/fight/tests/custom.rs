//! Games that a GM has written.

use super::*;
use crate::rules::Attempt;

const MANOEUVRES: &str = "[conditions.Prone]\n[manoeuvres]\n\
    Trip.action = { is = 'attack', gives = 'Prone' }\n\
    Leap.action.effects = [{ rolls = 'd6 + Skill', of = 'yards' }]\n";

fn fight(test: &str, combat: &str) -> Fight {
    let rules = format!(
        "[attributes]\nSkill = {{ dice = 'd6' }}\nHealth = {{ dice = 'd6' }}\n\
         [goods]\nAxe = {{ price = 1, weapon = {{ damage = 'd6', skills = 'Skill' }} }}\n\
         Jerkin = {{ price = 1, armour = {{ stops = 1 }} }}\n\
         {MANOEUVRES}[test]\n{test}\n[combat]\nhealth = 'Health'\n{combat}"
    );
    let game = house_ruled("custom", &rules);
    duel(fighter(game, "Skill = 4, Health = 9", "Axe"), fighter(game, "Skill = 3, Health = 9", "Jerkin"))
}

#[test]
fn a_game_that_rolls_over_attacks_against_its_defence() {
    let mut fight = fight("critical = '20'\nfate = 5", "defence = '10 + Skill'").having(A, TrackId::Fate, 1);
    assert_eq!(fight.trying(&strike(A, B), &[9, 3], &[]), "13 v 13 hit; damage 3; B: stops 1 9 to 7; B hurt");
    assert_eq!(
        fight.trying(&strike(A, B), &[20, 5], &[]),
        "24 v 13 critical; damage 10; B: stops 1 9 to 0; B down"
    );
    assert_eq!(fight.play(&strike(A, B), &[4], &[]), "8 v 13 miss");
    let fate = Play::Fate(fight.near_miss.clone().unwrap());
    assert_eq!(fight.play(&fate, &[3], &[]), "fate +5 hit; damage 3; B: stops 1 9 to 7; B hurt");
}

#[test]
fn a_game_that_rolls_under_can_let_the_target_dodge() {
    let fight = fight("dice = 'd10'\nroll = 'under'", "dodge = 'Skill'");
    assert_eq!(fight.trying(&strike(A, B), &[5], &[]), "5/4 miss");
    assert_eq!(fight.trying(&strike(A, B), &[4], &[3]), "4/4 dodges 3/3 miss");
    assert_eq!(
        fight.trying(&strike(A, B), &[4, 3], &[4]),
        "4/4 dodges 4/3 hit; damage 3; B: stops 1 9 to 7; B hurt"
    );
}

#[test]
fn a_critical_that_falls_short_of_the_defence_still_gives_the_condition() {
    let told = fight("critical = '20'", "defence = 30").play(&strike(A, B).by("Trip"), &[20, 1], &[]);
    assert!(told.starts_with("24 v 30 critical") && told.ends_with("B +Prone"), "{told}");
}

#[test]
fn a_foes_roll_that_names_their_values_is_kept_from_the_table() {
    let mut fight = fight("", "");
    assert_eq!(fight.trying(&act(A, "Leap", None), &[2], &[]), "Leap; ; 6 yards");
    assert_eq!(fight.play(&act(B, "Leap", None), &[], &[2]), "Leap; ; 5 yards");
    assert_eq!(notation::of(&fight.seen(false)), "Leap");
}

#[test]
fn terms_have_the_names_that_the_sheet_gives_them() {
    let terms = |combat: &str| {
        let mut fight = fight("", &format!("dodge = 'skill'\n{combat}"));
        fight.play(&strike(A, B), &[19, 1], &[1]);
        let last_terms = fight.events.iter().filter_map(|event| match event {
            Event::Strike(strike) => match strike.defence.as_ref()?.attempt.as_ref()? {
                Attempt::Over(dodge) => dodge.terms.last(),
                _ => None,
            },
            Event::Damage { damage, .. } => damage.sum.terms.last(),
            _ => None,
        });
        join(last_terms.map(|term| format!("{} {}", term.total(), term.source)), ", ")
    };
    assert_eq!(terms("damage_bonus = 'skill'"), "3 Skill, 4 Skill");
    assert_eq!(terms("damage_bonus = 'Skill // 2'"), "3 Skill, 2 damage bonus");
}
