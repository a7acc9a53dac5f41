//! Starting a fight, looking before one, and powers.

use fatekeeper::commands::Stream;

use super::scene::{MISS, Scene, imperium};
use crate::harness::render;

#[test]
fn one_command_seats_everyone_and_a_second_sends_in_more() {
    let table = imperium("secret");
    let (gm, mut scene) = (table.seat("gm"), Scene::begin(&table, "2 Cultist, Cult Magus"));
    assert!(scene.heading().starts_with("**Round 1** · **Anya**"));
    assert_eq!(scene.card.notify, [table.seat("ann").id()]);
    assert_eq!(scene.targets(), ["Cult Magus", "Cultist 1", "Cultist 2"]);
    scene.note(gm.run("/gm fight foes:Cultist").says("joined the fight"));
    assert_eq!(scene.targets(), ["Cult Magus", "Cultist 1", "Cultist 2", "Cultist 3"]);
    table.seat("ann").press(&scene.board, "GM view").refused("GM");
}

#[test]
fn an_unknown_foe_starts_nothing() {
    let table = imperium("secret");
    let gm = table.seat("gm");
    gm.run("/gm fight foes:2 Cultist, Cultsit").refused("Cultist");
    gm.run("/gm fight foes:5000 Cultist").refused("Name from 1 to");
    table.seat("ann").run("/gm fight foes:Cultist").refused("GM");
    gm.run("/initiative next").refused("There is no fight");
}

#[test]
fn a_preview_starts_nothing() {
    let table = imperium("secret");
    let gm = table.seat("gm");
    let log = gm.run("/gm log").text();
    gm.run("/gm fight foes:Genestealer preview:true").private().silent().says("2 against 1").says("The party wins");
    assert_eq!(gm.run("/gm log").text(), log);
    gm.run("/initiative next").refused("There is no fight");
}

#[test]
fn a_power_is_tested_and_applied() {
    let table = imperium("secret");
    let [gm, ann] = table.seats(["gm", "ann"]);
    ann.run("/cast power:Fire Bolt").refused("doesn't have Fire Bolt");
    gm.run("/gm set character:Anya field:Abilities value:+Psyker – Pyromancy").done();
    gm.run("/gm set character:Anya field:Psychic powers value:+Fire Bolt").done();
    table.load(Stream::Public, &[MISS]);
    ann.run("/cast power:Fire Bolt target:Boris").public().says("❌").omits("↳");

    let mut scene = Scene::begin(&table, "Cultist");
    table.load(Stream::Public, &[12, 30, 6]);
    scene.note(ann.run("/cast power:Fire Bolt target:Cultist").public().says("✅").says("Fire Bolt"));
    assert!(render(&scene.board).contains("hurt"), "{}", render(&scene.board));
}
