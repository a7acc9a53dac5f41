//! Damage is a track in the ledger, so each blow has a history and an undo of its own.

use crate::harness::Table;

/// Anya has 20 stamina, and has taken 3 as change 4 and then 4 as change 5.
fn wounded() -> Table {
    let table = Table::playing("aif", "open");
    table.seat("gm").run("/gm set character:Anya field:Most stamina value:20").says("#3");
    table.seat("ann").run("/damage amount:3").says("20 → 17 of 20");
    table.seat("ann").run("/damage amount:4").says("17 → 13 of 20");
    table
}

#[test]
fn an_earlier_blow_is_undone_after_a_later_one() {
    let table = wounded();
    let undone = table.seat("gm").run("/gm undo entry:4").done().says("16 of 20");
    assert!(undone.posted().unwrap().text.contains("has undone this"));
    table.seat("bob").run("/sheet character:Anya").says("16 of 20");
}

#[test]
fn a_blow_that_has_been_healed_waits_for_the_healing_to_be_undone() {
    let table = wounded();
    let gm = table.seat("gm");
    table.seat("ann").run("/heal amount:50").says("13 → 20 of 20");
    let blocked = gm.run("/gm undo entry:4").refused("has been healed of it since");
    gm.press(blocked.message(), "Undo #6").says("13 of 20");
    gm.run("/gm undo entry:4").says("16 of 20");
}

#[test]
fn the_table_reads_the_blows_in_the_ledger_when_it_asks_for_them() {
    let table = wounded();
    let bob = table.seat("bob");
    bob.run("/ledger character:Anya").omits("damage");
    bob.run("/ledger character:Anya account:damage").says("**+4 damage**\n↳ 7 damage").says("**+3 damage**");
}

#[test]
fn an_erasure_leaves_no_word_of_a_characters_wounds() {
    let table = wounded();
    let ann = table.seat("ann");
    ann.press(ann.run("/mydata erase").message(), "Erase everything").done();
    table.seat("gm").run("/gm log").omits("of 20").omits("Anya");
}
