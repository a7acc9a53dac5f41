//! Damage is a track in the ledger, so each blow has a history and an undo of its own.

use fatekeeper::commands::Stream;

use crate::fights::scene::imperium;
use crate::harness::{Table, render};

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
    ann.erase();
    table.seat("gm").run("/gm log").omits("of 20").omits("Anya");
}

#[test]
fn an_amount_can_be_dice_and_the_table_sees_them() {
    let table = wounded();
    let ann = table.seat("ann");
    table.load(Stream::Public, &[2, 3]);
    ann.run("/damage amount:2d6+1").public().says("= 6").says("13 → 7 of 20");
    table.load(Stream::Public, &[4]);
    ann.run("/heal amount:1d4").public().says("7 → 11 of 20");
}

#[test]
fn a_bad_amount_or_location_changes_nothing() {
    let table = imperium("secret");
    let ann = table.seat("ann");
    ann.run("/damage amount:0").refused("from 1 to");
    ann.run("/heal amount:-3").refused("from 1 to");
    ann.run("/damage amount:3 location:Tail").refused("location");
    table.seat("bob").run("/damage amount:3 character:Anya").refused("Anya");
}

#[test]
fn armour_counts_where_it_is_worn_and_a_wound_is_healed_by_levels() {
    let table = imperium("secret");
    let ann = table.seat("ann");
    ann.run("/gear add item:Carapace armour").done();
    ann.run("/damage amount:3 location:Body").says("Armour stops 3").says("No harm done");
    ann.run("/damage amount:3 location:Body ignore_armour:true").says("An injury to the body");
    ann.run("/heal amount:1 location:Head").says("Nothing to mend");
    ann.run("/heal amount:5").says("2 levels mended");
}

#[test]
fn where_fate_is_secret_the_table_never_sees_a_gms_damage_dice() {
    let table = imperium("secret");
    let seen = table.seat("gm").run("/damage amount:1d2 location:Head ignore_armour:true character:Anya");
    let told = render(seen.in_channel()[0]);
    assert!(told.contains("A graze to the head") && !told.contains("1d2"), "{told}");
}
