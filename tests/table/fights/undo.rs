//! Undoing every action of a random fight restores every sheet, track and turn.

use serde_json::Value;

use super::scene::{Scene, imperium};
use crate::harness::{Picker, Seen, Table, Widget, has_button, render, scaled};

const ACTS: usize = 24;
const TYPED: [&str; 4] =
    ["damage amount:1d6", "heal amount:2", "condition add name:Prone rounds:1", "damage amount:30"];

/// The sheets without their histories or the order of their gear, the board, and whose turn it is.
fn state(table: &Table, scene: &Scene, cast: &[String]) -> (Vec<Value>, String, String) {
    let sheet = |name: &String| {
        let mut sheet = table.seat("gm").export(name);
        sheet.as_object_mut().unwrap().remove("ledger");
        sheet["gear"].as_array_mut().unwrap().sort_by_key(Value::to_string);
        sheet["balances"].as_object_mut().unwrap().retain(|_, balance| *balance != 0);
        sheet
    };
    (cast.iter().map(sheet).collect(), render(&scene.board), scene.heading().into())
}

/// Mostly an attack, or else any control of the card or a typed command. Each is followed to its end.
fn act(table: &Table, scene: &mut Scene, picker: &mut Picker, cast: &[String]) -> Seen {
    let (gm, target) = (table.seat("gm"), picker.any(&scene.targets()));
    let mut seen = match (picker.below(6), target) {
        (0, _) => gm.run(&format!("/{} character:{}", picker.pick(&TYPED), picker.pick(cast))),
        (1..=3, Some(target)) => gm.press(&scene.card, &target),
        _ => gm.send("…", picker.pick(&Widget::on(&scene.card)).input()),
    };
    for _ in 0..8 {
        let is_question = has_button(seen.message(), "Let it stand");
        let is_card = seen.message().text.starts_with("**Round")
            && seen.response.outbox.is_empty()
            && !has_button(seen.message(), "End the fight");
        let Some(widget) = picker.any(&Widget::on(seen.message())).filter(|_| is_question || is_card) else {
            break;
        };
        seen = gm.send(&widget.label, widget.input());
    }
    scene.note(seen)
}

fn play_and_take_back(system: &str, fate: &str, foe: &str, seed: u64) -> usize {
    let table = Table::playing(system, fate);
    table.next_request.set(10_000 * (seed + 1));
    let (mut scene, mut picker) = (Scene::begin(&table, &format!("2 {foe}")), Picker::seeded(seed));
    let cast = ["Anya".into(), "Boris".into(), format!("{foe} 1"), format!("{foe} 2")];
    let mut earlier = Vec::new();
    for _ in 0..ACTS {
        if scene.awaited(&table).is_none() || has_button(&scene.card, "End the fight") {
            break;
        }
        let before = state(&table, &scene, &cast);
        if act(&table, &mut scene, &mut picker, &cast).response.outbox.is_empty() {
            assert_eq!(
                state(&table, &scene, &cast),
                before,
                "{system}, seed {seed}:\n{}",
                table.transcript()
            );
        } else {
            earlier.push(before);
        }
    }
    for before in earlier.iter().rev() {
        scene.note(table.seat("gm").press(&scene.board, "Back").omits("⚠️"));
        assert_eq!(&state(&table, &scene, &cast), before, "{system}, seed {seed}:\n{}", table.transcript());
    }
    earlier.len()
}

#[test]
fn going_back_through_a_random_fight_passes_through_every_earlier_state() {
    for (system, foe) in
        [("imperium", "Cultist"), ("d20-40k", "Ganger"), ("aif", "Pirate"), ("avatar", "Bandit")]
    {
        let fights = ["secret", "open", "secret"].into_iter().zip(0..scaled(2, 3));
        let undone: usize = fights.map(|(fate, seed)| play_and_take_back(system, fate, foe, seed)).sum();
        assert!(undone >= scaled(10, 15), "only {undone} actions in {system}");
    }
}

#[test]
fn undoing_the_end_brings_back_the_foes_and_the_turn() {
    let table = imperium("secret");
    let (gm, mut scene) = (table.seat("gm"), Scene::begin(&table, "2 Cultist"));
    let cast = ["Anya", "Cultist 1", "Cultist 2"].map(String::from);
    scene.note(gm.run("/damage amount:9 location:Body character:Cultist 1"));
    scene.note(gm.run("/condition add name:Prone rounds:3 character:Anya"));
    let (before, old_card) = (state(&table, &scene, &cast), scene.card.clone());
    scene.note(gm.run("/initiative end"));
    scene.note(gm.press(&scene.news, "Undo").done());
    assert_eq!(state(&table, &scene, &cast), before);
    gm.press(&old_card, "End turn").refused("That turn is over");
    scene.press(table.seat("ann"), "Cultist 2").public().done();
}

#[test]
fn typed_damage_that_fells_the_last_foe_offers_the_end_and_its_undo_brings_the_turn_back() {
    let table = imperium("secret");
    let (gm, mut scene) = (table.seat("gm"), Scene::begin(&table, "Cultist"));
    scene.note(gm.run("/damage amount:500 location:Head character:Cultist"));
    assert_eq!(scene.heading(), "**Round 1** · The foes are all down.");
    scene.note(gm.press(&scene.news, "Undo").done());
    assert_eq!(scene.targets(), ["Cultist"]);
}
