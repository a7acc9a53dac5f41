//! Starting a fight, looking before one, and powers.

use fatekeeper::commands::Stream;

use super::scene::{MISS, Scene, imperium};
use crate::harness::{Table, render};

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
    gm.run("/gm fight foes:Genestealer preview:true")
        .private()
        .silent()
        .says("2 against 1")
        .says("The party wins");
    assert_eq!(gm.run("/gm log").text(), log);
    gm.run("/initiative next").refused("There is no fight");
}

#[test]
fn there_is_no_preview_where_the_table_applies_the_hits() {
    let table = Table::playing("fate-core", "open");
    table.seat("gm").run("/gm fight foes:Bruiser preview:true").refused("can't play a fight out");
}

#[test]
fn only_a_gm_can_oppose_a_foe_on_the_board() {
    let table = imperium("secret");
    let [gm, ann] = table.seats(["gm", "ann"]);
    Scene::begin(&table, "2 Cultist");
    ann.run("/check stat:S against:Cultist 2").refused("Only a GM can roll against Cultist 2");
    gm.run("/check stat:S character:Anya against:Cultist 2").private().says("Cultist 2's");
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

#[test]
fn a_named_npc_fights_and_is_kept() {
    let table = imperium("secret");
    let gm = table.seat("gm");
    gm.run("/gm npc name:Varn like:Cultist").done();
    let mut scene = Scene::begin(&table, "Varn");
    assert_eq!(scene.targets(), ["Varn"]);
    scene.note(gm.run("/damage amount:9 location:Body character:Varn"));
    gm.run("/initiative end").omits("Offer the loot");
    gm.run("/sheet character:Varn").private().says("body: injury");
}

#[test]
fn the_gm_changes_the_order_and_the_usual_range_from_the_board() {
    let table = imperium("secret");
    let (gm, mut scene) = (table.seat("gm"), Scene::begin(&table, "Cultist"));
    let view = gm.press(&scene.board, "GM view").private().says("` 42` Cultist");
    scene.note(gm.submit(gm.press(view.message(), "Cultist").form(), &["85"]).done());
    scene.note(gm.press(view.message(), "Long").done());
    table.load(Stream::Public, &[MISS, MISS]);
    scene.press(table.seat("ann"), "Cultist").says("− 20 Long");
    assert!(scene.heading().starts_with("**Round 1** · **Cultist**"), "{}", scene.heading());
}

#[test]
fn loot_is_taken_once_and_split_to_the_last_coin() {
    let table = imperium("secret");
    let [gm, ann, bob, cat] = table.seats(["gm", "ann", "bob", "cat"]);
    let purses = || gm.balance("Anya", "money") + gm.balance("Boris", "money");
    let before = purses();
    gm.run("/gm money character:Anya amount:7").done();
    let worth = purses() - before;

    let posted = gm.run("/gm loot items:Lasgun money:7").private();
    let pile = posted.posted().unwrap();
    cat.press(pile, "Split").refused("Only a player");
    ann.press(pile, "Take").done();
    bob.press(pile, "Take").refused("the last of those");
    bob.press(pile, "Split").done().says("Nothing is left");
    ann.press(pile, "Split").refused("split already");
    assert_eq!(purses(), before + 2 * worth);
}
