//! A ruling decides the wound that the GM was asked about, and no other.

use fatekeeper::commands::Stream;

use crate::harness::{Seat, Seen, Table};

fn wound(seat: Seat, location: &str) -> Seen {
    seat.run(&format!("/damage amount:90 location:{location} ignore_armour:true character:Anya")).done()
}

fn question(gm: Seat) -> Seen {
    gm.inbox_item("Grave wound")
}

#[test]
fn undoing_a_ruling_brings_back_the_same_question() {
    let table = Table::playing("imperium", "secret");
    let gm = table.seat("gm");
    wound(gm, "Left arm");
    let spared = gm.press(question(gm).says("would maim").message(), "Spare them").done();
    gm.run("/gm inbox").says("Nothing is waiting");
    gm.press(spared.message(), "Undo").done();
    gm.press(question(gm).says("would maim").message(), "Let it stand").says("Maimed left arm").omits("dead");
}

#[test]
fn a_fatal_wound_overtakes_a_maiming_that_waits() {
    let table = Table::playing("imperium", "secret");
    let [gm, ann] = table.seats(["gm", "ann"]);
    wound(ann, "Left arm");
    let first = question(gm).says("would maim");
    assert!(wound(ann, "Head").dm(gm).unwrap().text.contains("would kill"));
    assert!(!ann.export("Anya").to_string().contains("\"grave\""));
    let stale = gm.press(first.message(), "Let it stand");
    stale.refused("wounds have changed");
    gm.press(question(gm).says("would kill").message(), "Let it stand").says("is dead");
}

#[test]
fn no_point_is_spent_on_a_blow_that_is_no_longer_fatal() {
    let table = Table::playing("d20-40k", "secret");
    let gm = table.seat("gm");
    gm.run("/gm npc name:Boss like:Ganger").done();
    gm.run("/gear add item:Lascannon character:Boss").done();
    gm.run("/gm fate award character:Anya amount:2 pool:secret").done();
    let held = gm.balance("Anya", "secret_fate");
    table.load(Stream::Secret, &[&[15][..], &[6; 30]].concat());
    let asked =
        gm.run("/attack target:Anya character:Boss weapon:Lascannon modifier:60").says("would kill Anya");

    gm.run("/gm set character:Anya field:Hit points value:500").done();
    gm.press(asked.message(), "Spend a fate point").done().omits("secret fate");
    assert_eq!(gm.balance("Anya", "secret_fate"), held);
    assert!(gm.balance("Anya", "damage") > 20);
}

#[test]
fn a_spent_point_is_confirmed_to_the_gm_alone() {
    let table = Table::playing("imperium", "secret");
    let gm = table.seat("gm");
    gm.run("/gm fate award character:Anya amount:2 pool:secret").done();
    let left = gm.balance("Anya", "secret_fate") - 1;
    wound(gm, "Head");
    let spent = gm.press(question(gm).message(), "Spend a fate point").says(&format!("and has {left} left"));
    assert!(!spent.posted().unwrap().text.contains("fate"));
}
