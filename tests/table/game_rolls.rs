//! Other games' rolls at the table.

use fatekeeper::commands::Stream;

use crate::harness::Table;

#[test]
fn a_game_roll_needs_no_campaign() {
    let table = Table::new();
    let ann = table.seat("ann");
    assert_eq!(
        ann.complete("roll", &[("dice", "blades-r")]),
        ["blades-r", "blades-resist 2 # Blades in the Dark resistance"]
    );
    table.load(Stream::Public, &[6, 2, 6]);
    let roll = ann.run("/roll blades 3 up the wall").public().says("Critical success");
    assert!(!roll.response.changed);
    table.load(Stream::Public, &[1, 2, 3]);
    ann.press(roll.message(), "Roll again").public().says("Bad outcome").says("up the wall");
    table.load(Stream::Public, &[8, 3, 5, 2, 1]);
    ann.run("/roll 2 sw8").says("Success with a raise").says("Failure");
    ann.run("/roll cthulhu").refused("For example: cthulhu 55 bonus");
    ann.run("/roll cthulhu 55 bonsu").refused("Did you mean bonus?");
    let odds = ann.run("/odds vampire 7 hunger 2 difficulty 4").private().says("Messy critical: **8.37%**");
    assert!(odds.file().starts_with(b"\x89PNG"));
    ann.run("/odds hsk").says("Mean **9.33**");
    ann.run("/macro save name:blades dice:1d1+40").done();
    ann.run("/roll blades").says("**41**");
    insta::assert_snapshot!(table.transcript());
}

#[test]
fn a_game_roll_uses_the_sheet_and_is_kept_like_any_roll() {
    let table = Table::playing("imperium", "open");
    let [gm, ann, bob] = table.seats(["gm", "ann", "bob"]);
    gm.run("/gm set character:Anya field:WS value:45");
    ann.run("/macro save name:swing dice:cthulhu WS").done().omits("⚠️");
    bob.run("/macro save name:sneak dice:blades Prowl").done().says("⚠️");
    table.load(Stream::Public, &[72, 2]);
    ann.run("/roll swing bonus").public().says("Hard success").says("skill 45, bonus");
    table.load(Stream::Secret, &[100]);
    let blind = ann.run("/roll coc WS visibility:blind").private().omits("Fumble");
    assert!(blind.dm(gm).unwrap().text.contains("Fumble"));
    bob.run("/history").says("22 (Hard success) on cthulhu 45 bonus").omits("Fumble");
    ann.run("/roll pbta +1 secret").private().says("Only me");
}

#[test]
fn a_game_roll_keeps_an_npcs_figures_from_the_table() {
    let table = Table::playing("imperium", "open");
    let gm = table.seat("gm");
    gm.run("/gm npc name:Vex").done();
    gm.run("/gm set character:Vex field:WS value:47").done();
    table.load(Stream::Public, &[90, 90]);
    gm.run("/roll cthulhu WS character:Vex visibility:everyone").public().says("Failure").omits("47");
    table.seat("ann").run("/history").says("Failure").omits("47");
    table.load(Stream::Public, &[90]);
    gm.run("/roll cthulhu 33 character:Vex visibility:everyone").public().says("skill 33");
}
