//! Which modifiers apply, and how they stack.

use super::*;
use crate::dice::Middling;
use crate::rules::{Figure, Occasion};

const RULES: &str = r#"
[attributes]
Skill = { dice = "d6" }
[conditions]
Blessed = { effects = [{ to = "attack", add = 2, kind = "luck" }] }
Charmed = { effects = [{ to = "attack", add = 3, kind = "Luck" }] }
Jinxed = { effects = [{ to = "attack", add = -1, kind = "luck" }] }
Cursed = { effects = [{ to = "attack", add = -4, kind = "luck" }] }
Bold = { effects = [{ to = "attack", add = 1 }] }
Tired = { effects = [{ to = "attack", add = -1 }], stacks = true }
Keen = { effects = [{ to = "attack", add = "Skill // 2", needs = { Skill = 4 } }] }
Sly = { effects = [{ to = "attack", add = 5, when = "unseen" }] }
Close = { effects = [{ to = "attack", add = 1, only = "ranged", unless = "Tired", within = 30 }] }
"#;

fn terms(skill: i64, conditions: &[&str], occasion: Occasion) -> String {
    let mut actor = fighter(house_ruled("custom", RULES), &format!("Skill = {skill}"), "");
    for condition in conditions {
        actor.gain(condition, None);
    }
    let sum = actor.modifiers(&occasion.about(Figure::Attack).into(), &mut Middling);
    join(sum.terms.iter().map(|term| format!("{:+} {}", term.total(), term.source)), " ")
}

#[test]
fn of_one_kind_only_the_best_bonus_and_the_worst_penalty_count() {
    for conditions in [
        ["Blessed", "Jinxed", "Charmed", "Cursed", "Bold"],
        ["Charmed", "Cursed", "Blessed", "Jinxed", "Bold"],
    ] {
        assert_eq!(terms(1, &conditions, Occasion::default()), "+3 Charmed -4 Cursed +1 Bold");
    }
}

#[test]
fn a_condition_counts_twice_only_if_it_stacks() {
    assert_eq!(
        terms(1, &["Bold", "Bold", "Tired", "Tired"], Occasion::default()),
        "+1 Bold -1 Tired -1 Tired"
    );
}

#[test]
fn a_formula_and_its_needs_go_by_the_sheet() {
    assert_eq!([3, 4].map(|skill| terms(skill, &["Keen"], Occasion::default())), ["", "+2 Keen"]);
}

#[test]
fn a_situational_modifier_counts_only_when_it_is_used() {
    assert_eq!(terms(1, &["Sly"], Occasion::default()), "");
    assert_eq!(terms(1, &["Sly"], Occasion { using: &["sly".into()], ..Occasion::default() }), "+5 Sly");
}

#[test]
fn every_limit_on_a_modifier_must_be_met() {
    let shot = Occasion { facts: &["ranged"], distance: Some(30), ..Occasion::default() };
    assert_eq!(terms(1, &["Close"], shot), "+1 Close");
    assert_eq!(terms(1, &["Close"], Occasion { distance: Some(31), ..shot }), "");
    assert_eq!(terms(1, &["Close"], Occasion { facts: &["melee"], ..shot }), "");
    assert_eq!(terms(1, &["Close", "Tired"], shot), "-1 Tired");
}

#[test]
fn a_modifier_against_a_feature_counts_only_against_its_holder() {
    let warded =
        |foe| duel(fighter(game("imperium"), "", ""), fighter(game("imperium"), foe, "")).with(A, "Warded");
    assert_eq!(warded("").play(&strike(B, A), &[], &[98]), "98/50 miss");
    assert_eq!(warded("Abilities = ['Daemon']").play(&strike(B, A), &[], &[98]), "98/20 miss");
}

#[test]
fn a_modifier_to_range_or_reloading_can_be_for_one_kind_of_weapon() {
    let rules = "[goods]\n\
        Sling = { price = 1, weapon = { range = 10, magazine = 1, traits = 'thrown' } }\n\
        Bow = { price = 1, weapon = { range = 10, magazine = 1 } }\n\
        [conditions.Limber]\n\
        effects = [{ to = 'range', add = 100, only = 'thrown' }, { to = 'reload', add = -1, only = 'thrown' }]";
    let game = house_ruled("custom", rules);
    let figures = ["Sling", "Bow"].map(|weapon| {
        let mut fight = duel(fighter(game, "", weapon), fighter(game, "", "")).with(A, "Limber");
        let too_far = fight.play(&strike(A, B).over(99), &[], &[]);
        let actor = &*fight.actor(A);
        format!("{too_far} {}", actor.reload_time(actor.in_hand().unwrap()))
    });
    assert_eq!(
        figures,
        ["refused: The Sling reaches 20 m at most. 0", "refused: The Bow reaches 10 m at most. 1"]
    );
}
