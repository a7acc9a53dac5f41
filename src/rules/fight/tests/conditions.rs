//! Turns, and what time does to conditions.

use super::*;
use crate::limits;

/// One player character and two foes.
fn three() -> Fight {
    let one = || fighter(game("imperium"), "", "Knife");
    Fight::of([one()], [one(), one()])
}

/// Ends so many turns, and gives the round and place that each led to, with whatever happened.
fn turns(fight: &mut Fight, count: usize) -> Vec<String> {
    let end = |_| {
        let told = fight.play(&Play::EndTurn, &[], &[]);
        format!("{}.{} {told}", fight.clock.round, fight.clock.turn).trim_end().to_owned()
    };
    (0..count).map(end).collect()
}

#[test]
fn rounds_end_just_before_the_turn_in_which_they_began() {
    let mut fight = three();
    turns(&mut fight, 1);
    fight.play(&give(C, "Prone", Some(2)), &[], &[]);
    assert_eq!(turns(&mut fight, 6), ["1.2", "2.0", "2.1", "2.2", "3.0", "3.1 C -Prone"]);
}

#[test]
fn a_condition_ends_although_whoever_timed_it_has_left() {
    let mut fight = three();
    fight.play(&give(C, "Prone", Some(1)), &[], &[]);
    fight.seats.remove(0);
    assert_eq!(turns(&mut fight, 4), ["1.1", "2.0", "2.1", "3.0 C -Prone"]);
}

#[test]
fn rounds_given_before_a_fight_start_to_run_with_it() {
    let mut fight = Fight { clock: Clock::default(), ..three() };
    fight.play(&give(B, "Prone", Some(1)), &[], &[]);
    assert_eq!(turns(&mut fight, 3), ["1.0", "1.1", "1.2 B -Prone"]);
}

#[test]
fn a_condition_given_again_starts_its_time_afresh() {
    let mut fight = three();
    fight.play(&give(C, "Prone", Some(1)), &[], &[]);
    turns(&mut fight, 1);
    fight.play(&give(C, "prone", Some(1)), &[], &[]);
    assert_eq!(turns(&mut fight, 3), ["1.2", "2.0", "2.1 C -Prone"]);
}

#[test]
fn the_stunned_lose_one_turn_and_the_downed_every_one() {
    let mut fight = three().having(C, TrackId::wound("Body"), 3);
    assert_eq!(fight.play(&give(B, "Stunned", None), &[], &[]), "B +Stunned for 1");
    assert_eq!(turns(&mut fight, 3), ["2.0 B -Stunned", "2.1", "3.0"]);
    assert_eq!(fight.play(&strike(A, C), &[], &[]), "refused: That target is down already.");
    assert_eq!(fight.play(&strike(C, A), &[], &[]), "refused: That character is in no state to act.");
}

#[test]
fn a_group_takes_one_turn() {
    let mut fight = three();
    for seat in &mut fight.seats[1..] {
        seat.group = Some("Thug".into());
    }
    turns(&mut fight, 1);
    let together = Play::Together { target: None, order: AttackOrder::default() };
    assert_eq!(fight.play(&together, &[], &[98; 4]), ["98/50 miss"; 4].join("; "));
    assert_eq!(fight.clock, Clock { round: 2, turn: 0 });
}

#[test]
fn an_implied_condition_goes_only_with_its_wound() {
    let mut fight = three().having(A, TrackId::wound("Head"), 2);
    assert_eq!((fight.conditions(A), fight.actor(A).stance().is_plain()), ("Concussed".into(), true));
    let told = fight.play(&Play::Remove { who: A, condition: "Concussed".into() }, &[], &[]);
    assert_eq!(told, "refused: Concussed follows from how they stand, and goes when that changes.");
    fight.play(&heal(A, 1), &[], &[]);
    assert_eq!(fight.conditions(A), "");
}

#[test]
fn the_end_of_a_fight_and_then_a_rest_each_end_their_own() {
    let mut fight = three().with(A, "Prone").with(A, "Aiming").with(A, "Bleeding").with(A, "Maimed left leg");
    fight.play(&give(A, "Soaked", None), &[], &[]);
    fight.play(&Play::EndFight, &[], &[]);
    assert_eq!(fight.conditions(A), "Bleeding, Maimed left leg, Soaked");
    fight.play(&Play::Rest { days: 1 }, &[], &[]);
    assert_eq!(fight.conditions(A), "Maimed left leg");
}

#[test]
fn a_full_list_of_conditions_takes_no_more() {
    let mut fight = three();
    for nth in 0..limits::CONDITIONS {
        fight.play(&give(A, &format!("Mark {nth}"), None), &[], &[]);
    }
    assert!(
        fight.play(&give(A, "Prone", None), &[], &[]).starts_with("refused: A character can have at most")
    );
}

#[test]
fn first_aid_is_refused_only_for_someone_with_nothing_to_treat() {
    let aid = act(A, "First aid", Some(B));
    let party = |id| Fight::of([fighter(game(id), "", ""), fighter(game(id), "", "")], []);
    for id in ["imperium", "avatar", "d20-40k"] {
        let refusal = "refused: That character is unhurt, so First aid has nothing to mend.";
        assert_eq!(party(id).play(&aid, &[], &[]), refusal, "{id}");
        assert!(
            party(id).having(B, TrackId::Damage, 1).play(&aid, &[1], &[]).starts_with("First aid; "),
            "{id}"
        );
    }
    assert_eq!(
        party("imperium").with(B, "Stunned").play(&aid, &[1], &[]),
        "First aid; 1/50 passed; B -Stunned"
    );
}
