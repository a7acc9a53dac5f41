//! Mistakes in a fight get a private answer, and nothing is applied twice.

use fatekeeper::commands::Stream;

use super::scene::{HEAD, KNOWN_FIGURES, MISS, Scene, imperium};
use crate::harness::Database;

#[test]
fn nobody_acts_out_of_turn_but_a_gm_can_act_for_anyone() {
    let table = imperium("secret");
    let ([gm, bob], mut scene) = (table.seats(["gm", "bob"]), Scene::begin(&table, "2 Cultist"));
    scene.press(bob, "Cultist 1").refused("It is Anya's turn");
    scene.press(bob, "End turn").refused("It is Anya's turn");
    bob.run("/attack target:Cultist 1").refused("It is Anya's turn");
    bob.run("/attack target:Anya character:Cultist 1").refused("not yours");
    scene.press(gm, "End turn").done();
    scene.press(bob, "End turn").done();
    scene.press(bob, "Anya").refused("It is Cultist's turn");
    scene.press(bob, "Other actions").refused("It is Cultist's turn");
}

#[test]
fn a_card_is_good_for_one_action() {
    let table = imperium("secret");
    let (ann, mut scene) = (table.seat("ann"), Scene::begin(&table, "2 Cultist"));
    let card = scene.card.clone();
    table.load(Stream::Public, &[MISS, MISS]);
    scene.press(ann, "Cultist 1").public().says("misses");
    let after = ann.export("Anya");
    for label in ["Cultist 1", "Cultist 2", "End turn"] {
        ann.press(&card, label).refused("That turn is over");
        table.seat("gm").press(&card, label).refused("That turn is over");
    }
    assert_eq!(ann.export("Anya"), after);

    table.seat("gm").run("/initiative end").done();
    table.seat("bob").press(&scene.card, "End turn").refused("That turn is over");
}

#[test]
fn an_empty_gun_has_to_be_reloaded_from_the_gear() {
    let table = imperium("secret");
    let ann = table.seat("ann");
    let empty = || {
        for _ in 0..15 {
            table.load(Stream::Public, &[MISS]);
            ann.run("/attack target:Boris").says("misses");
        }
        ann.run("/attack target:Boris").refused("0 shots left")
    };
    ann.run("/act action:Reload").refused("full already");
    empty().says("Reload it first");
    ann.run("/act action:Reload").public().says("reloads the Stubber");
    empty().says("no more ammunition");
    ann.run("/act action:Reload").refused("no Clip of 15 Limax bullets left");
}

#[test]
fn a_target_that_is_down_is_refused_and_leaves_the_menu() {
    let table = imperium("secret");
    let ([gm, ann], mut scene) = (table.seats(["gm", "ann"]), Scene::begin(&table, "2 Cultist"));
    scene.note(gm.run("/damage amount:40 location:Head character:Cultist 1").private().done());
    scene.press(ann, "Cultist 1").refused("down already");
    ann.run("/attack target:Cultist 1").refused("down already");
    ann.run("/attack target:Anya").refused("themselves");
    scene.press(ann, "End turn");
    assert_eq!(scene.targets(), ["Cultist 2"]);
}

#[test]
fn an_npc_who_is_not_on_the_board_is_no_different_from_none() {
    let table = imperium("secret");
    let [gm, ann] = table.seats(["gm", "ann"]);
    Scene::begin(&table, "2 Cultist");
    let tries = || {
        ["/attack target:Lurker", "/attack target:Lurker (NPC)", "/damage amount:3 character:Lurker"]
            .map(|line| ann.run(line).refused("There is no character").text())
    };
    let before = tries();
    gm.run("/gm npc name:Lurker").done();
    assert_eq!(tries(), before);
    assert_eq!(ann.complete("attack", &[("target", "Lurk")]), [""; 0]);
    ann.run("/sheet character:Cultist 1").refused("no character here");
}

#[test]
fn a_fight_and_its_open_question_survive_a_restart_and_a_week() {
    let database = Database::new();
    let table = database.open().with_campaign("imperium", "secret");
    for line in KNOWN_FIGURES {
        table.seat("gm").run(line);
    }
    let mut scene = Scene::begin(&table, "Cultist");
    scene.skip_to_the_foes(&table);
    table.load(Stream::Secret, &[HEAD, 6, 6]);
    let asked = scene.press(table.seat("gm"), "Anya").says("This would kill Anya");
    table.close();

    let table = database.open();
    table.wait_days(8);
    table.load(Stream::Secret, &[1, 1, MISS]);
    scene.note(table.seat("gm").press(asked.message(), "Spend a fate point").done());
    assert!(scene.heading().starts_with("**Round 2** · **Anya**"), "{}", scene.heading());
    scene.press(table.seat("ann"), "Cultist").public().done();
}
