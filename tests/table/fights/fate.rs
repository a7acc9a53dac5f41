//! Fate at the killing blow.

use fatekeeper::commands::Stream;

use super::scene::{HEAD, MISS, Scene, imperium};
use crate::harness::{Seen, Table, has_button, render};

const FATAL: &str = "/damage amount:40 location:Head ignore_armour:true";

/// A Cultist shoots Anya through the head, and the GM is asked.
fn killing_blow(table: &Table) -> (Scene, Seen) {
    let mut scene = Scene::begin(table, "Cultist");
    scene.skip_to_the_foes(table);
    table.load(Stream::Secret, &[HEAD, 6, 5]);
    let asked = scene.press(table.seat("gm"), "Anya").private().silent().says("This would kill Anya");
    (scene, asked)
}

fn status(table: &Table) -> String {
    table.seat("gm").export("Anya")["status"].as_str().unwrap().into()
}

fn secret_fate(table: &Table) -> i64 {
    table.seat("gm").balance("Anya", "secret_fate")
}

#[test]
fn nothing_changes_until_the_gm_answers() {
    let table = imperium("secret");
    let before = table.seat("ann").export("Anya");
    let (_, asked) = killing_blow(&table);
    assert_eq!(table.seat("ann").export("Anya"), before);
    table.seat("ann").press(asked.message(), "Spend a fate point").refused("GM");
}

#[test]
fn a_blow_that_stands_kills_and_one_press_undoes_it() {
    let table = imperium("secret");
    let (gm, points, (mut scene, asked)) = (table.seat("gm"), secret_fate(&table), killing_blow(&table));
    table.load(Stream::Secret, &[MISS]);
    scene.note(gm.press(asked.message(), "Let it stand").done());
    assert!(render(&scene.news).contains("Anya is dead"), "{}", render(&scene.news));
    assert_eq!((status(&table), secret_fate(&table)), ("dead".into(), points));
    assert!(scene.heading().contains("Boris"), "the dead are skipped");

    scene.note(gm.press(&scene.news, "Undo").done());
    assert_eq!(status(&table), "alive");
    assert!(scene.heading().starts_with("**Round 1** · **Cultist**"));
}

#[test]
fn a_point_is_spent_once_and_an_undo_gives_it_back() {
    let table = imperium("secret");
    let (gm, points, (mut scene, asked)) = (table.seat("gm"), secret_fate(&table), killing_blow(&table));
    table.load(Stream::Secret, &[6, 6, 1, 2, MISS]);
    scene.note(gm.press(asked.message(), "Spend a fate point").done());
    assert!(scene.news.text.contains("An injury to the head."), "{}", scene.news.text);
    gm.press(asked.message(), "Spend a fate point").refused("answered already");
    gm.press(asked.message(), "Let it stand").refused("answered already");
    assert_eq!((status(&table), secret_fate(&table)), ("alive".into(), points - 1));

    let undone = gm.press(&scene.news, "Undo").done();
    assert_eq!(secret_fate(&table), points);
    assert!(undone.in_channel().into_iter().all(|message| !render(message).contains("fate")));
}

#[test]
fn backing_out_of_the_question_gives_the_same_dice() {
    let table = imperium("secret");
    let (mut scene, asked) = killing_blow(&table);
    table.load(Stream::Secret, &[MISS, MISS]);
    assert_eq!(scene.press(table.seat("gm"), "Anya").silent().message(), asked.message());
}

#[test]
fn a_fatal_wound_by_hand_waits_for_a_gm() {
    let table = imperium("secret");
    let ([gm, ann], points) = (table.seats(["gm", "ann"]), secret_fate(&table));
    let held = ann.run(FATAL).public().says("death's door").omits("[Spend");
    assert_eq!(status(&table), "alive");
    ann.press(held.message(), "GM decides").refused("GM");
    ann.run("/condition remove name:death's door").refused("GM");
    ann.run("/rest").refused("GM decides");
    gm.run("/gm inbox").says("Anya");

    let asked = gm.press(held.message(), "GM decides").private().says("This would kill Anya");
    let spared = gm.press(asked.message(), "Spend a fate point").done();
    let news = render(spared.posted().unwrap());
    assert!(news.contains("pulls through") && !news.contains("fate"), "{news}");
    gm.press(asked.message(), "Let it stand").refused("decided already");
    assert_eq!((status(&table), secret_fate(&table)), ("alive".into(), points - 1));
}

#[test]
fn a_held_wound_that_stands_kills() {
    let table = imperium("secret");
    let gm = table.seat("gm");
    let asked = gm.press(table.seat("ann").run(FATAL).message(), "GM decides");
    assert!(render(gm.press(asked.message(), "Let it stand").posted().unwrap()).contains("is dead"));
    assert_eq!(status(&table), "dead");
}

#[test]
fn where_fate_is_open_the_player_has_the_button() {
    let table = imperium("open");
    let [gm, ann, bob] = table.seats(["gm", "ann", "bob"]);
    let (points, mut scene) = (ann.balance("Anya", "fate"), Scene::begin(&table, "Cultist"));
    scene.skip_to_the_foes(&table);
    table.load(Stream::Secret, &[HEAD, 6, 5, MISS]);
    scene.press(gm, "Anya").omits("This would kill");
    let held = scene.news.clone();
    assert!(has_button(&held, "Spend a fate point"), "{}", render(&held));

    bob.press(&held, "Spend a fate point").refused("Anya");
    ann.press(&held, "Spend a fate point").public().says("pulls through");
    ann.press(&held, "Spend a fate point").refused("decided already");
    assert_eq!((status(&table), ann.balance("Anya", "fate")), ("alive".into(), points - 1));
}

#[test]
fn an_action_point_turns_a_miss_once() {
    let table = Table::playing("d20-40k", "open");
    let [gm, ann, bob] = table.seats(["gm", "ann", "bob"]);
    let mut scene = Scene::begin(&table, "Ganger");
    while let Some(other) = scene.awaited(&table).filter(|seat| seat.name != "ann") {
        scene.press(other, "End turn");
    }
    let points = ann.balance("Anya", "fate");
    table.load(Stream::Public, &[2]);
    let miss = scene.press(ann, "Ganger").says("misses");
    bob.press(miss.message(), "Spend an action point").refused("Anya");
    let spent = ann.press(miss.message(), "Spend an action point").public().says("spends 1 action point");
    ann.press(miss.message(), "Spend an action point").refused("already");
    assert_eq!(ann.balance("Anya", "fate"), points - 1);
    gm.press(spent.message(), "Undo").done();
    assert_eq!(ann.balance("Anya", "fate"), points);
}
