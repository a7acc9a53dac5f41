//! Stat blocks outside a fight: making NPCs of them, saving new ones, and keeping them from players.

use fatekeeper::commands::Stream;

use crate::harness::{LANTERN_ROAD, Seat, Table, render};

#[test]
fn an_npc_is_made_like_a_block_or_another_npc_with_typed_figures() {
    let table = Table::playing("imperium", "open");
    let gm = table.seat("gm");
    gm.run("/gm npc like:cultist name:Brother Orl stats:WS 61, T 57").done().silent();
    gm.run("/gm npc like:Brother Orl name:Twin count:2 stats:T 12").done();
    gm.run("/check stat:WS character:Brother Orl").says("WS 61");
    gm.run("/check stat:WS character:Twin 2").says("WS 61");
    gm.run("/check stat:T character:Twin 2").says("T 12");
    assert_eq!(gm.export("Twin 1")["gear"], gm.export("Brother Orl")["gear"]);

    gm.run("/gm npc like:Cultist stats:Charm 40").refused("Charm");
    gm.run("/gm npc like:Cultist stats:WS").refused("needs a number");
    gm.run("/gm npc like:Cultist species:Human").refused("A copy keeps");
    gm.run("/gm npc like:Cultist save:elite").refused("needs a name");
}

#[test]
fn a_saved_block_can_fight_and_no_player_hears_of_it() {
    let table = Table::playing("imperium", "open");
    let [gm, ann] = table.seats(["gm", "ann"]);
    let proposal = gm.run("/gm npc like:Cultist name:Pale Deacon stats:WS 73 save:elite").says("Pale Deacon");
    gm.press(proposal.message(), "Use these rules").done().silent();

    gm.run("/help topic:Pale Deacon").says("73").says("elite");
    ann.run("/help topic:Pale Deacon").refused("nothing on");
    ann.run("/help topic:Cult Magus").omits("Stat block");
    assert!(ann.complete("help", &[("topic", "Pale")]).iter().all(|row| !row.contains("Deacon")));
    let download = |seat: Seat| seat.run("/campaign rules").file_text();
    assert!(download(gm).contains("Pale Deacon") && !download(ann).contains("Pale Deacon"));

    assert_eq!(gm.complete("gm fight", &[("foes", "4 Cultist, 2 pale d")]), ["4 Cultist, 2 Pale Deacon"]);
    let board = render(gm.run("/gm fight foes:2 Pale Deacon").done().posted().unwrap());
    assert!(board.contains("Pale Deacon 2"), "{board}");
    assert_eq!(ann.complete("attack", &[("target", "pale")]), ["Pale Deacon 1", "Pale Deacon 2"]);
}

#[test]
fn every_game_saves_a_rolled_npc_as_a_block() {
    for system in ["imperium", "avatar", "d20-40k", "aif", "custom"] {
        let table = Table::playing(system, "open");
        let gm = table.seat("gm");
        gm.press(gm.run("/gm npc name:Rival save:boss").message(), "Use these rules").done();
        gm.run("/gm npc like:Rival").done().says("Rival");
    }
}

#[test]
fn a_fight_that_is_set_up_in_a_back_room_makes_no_difference_at_the_table() {
    let table = Table::playing("imperium", "open");
    let [gm, ann] = table.seats(["gm", "ann"]);
    gm.link(31, false, true).done();
    gm.in_channel(31).run("/initiative start").done();
    gm.in_channel(31).run("/initiative add name:Anya").done();
    ann.run("/damage amount:7").public().silent();
    ann.run("/rest").public().silent();
}

#[test]
fn a_custom_game_fights_by_its_file() {
    let table = Table::playing("custom", "open");
    let [gm, cat] = table.seats(["gm", "cat"]);
    gm.run("/gm fight foes:Footpad").refused("These rules have none");
    gm.adopt(LANTERN_ROAD);
    cat.run("/character create name:Kes method:quick").done();
    gm.run("/gm npc like:Footpad").done();
    table.load(Stream::Secret, &[30, 3]);
    gm.run("/attack target:Kes character:Footpad").says("hits **Kes** (Pole)");
    assert_eq!(gm.balance("Kes", "damage"), 3);
}
