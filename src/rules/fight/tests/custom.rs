//! Games that a GM has written.

use super::*;

fn fight(test: &str, combat: &str) -> Fight {
    let rules = format!(
        "[attributes]\nSkill = {{ dice = 'd6' }}\nHealth = {{ dice = 'd6' }}\n\
         [goods]\nAxe = {{ price = 1, weapon = {{ damage = 'd6', skills = 'Skill' }} }}\n\
         Jerkin = {{ price = 1, armour = {{ stops = 1 }} }}\n\
         [test]\n{test}\n[combat]\nhealth = 'Health'\n{combat}"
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
