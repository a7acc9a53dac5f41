//! What one member, and one server, may store.

use fatekeeper::commands::{DiceSource, Quota};
use fatekeeper::store::Location;

use super::meanwhile::long;
use super::removal::purge;
use super::{export, import, plain_evening};
use crate::harness::{Seat, Table};

fn table(member: usize, server: usize) -> Table {
    Table::with_quota(Location::Memory, DiceSource::seeded(7), Quota { member, server })
}

/// A campaign that takes a little over a MiB.
fn large() -> serde_json::Value {
    long(4, 1_000, &"long ".repeat(35))
}

/// Rolls until a roll is refused with these words, and returns how many were stored.
fn fill(seat: Seat, words: &str) -> usize {
    let roll = format!("/roll dice:300d6 # {}", "x".repeat(900));
    let stored = (0..5_000).take_while(|_| seat.run(&roll).response.changed).count();
    seat.run(&roll).refused(words);
    stored
}

#[test]
fn a_member_at_their_limit_can_still_read_export_purge_and_erase() {
    let table = table(1, 100);
    plain_evening(&table);
    let [gm, ann, bob] = table.seats(["gm", "ann", "bob"]);
    import(gm.in_server(21), &large()).refused("limit of 1 MiB stored by one member");
    gm.in_server(21).run("/campaign info").refused("no campaign in this channel");

    assert!(fill(ann, "limit of 1 MiB stored by one member") > 200);
    bob.run("/roll dice:d6").done();
    ann.run("/sheet").says("Anya");
    assert!(!ann.run("/mydata export").file().is_empty());
    ann.erase().says("Your data is erased");

    fill(gm, "stored by one member");
    assert_eq!(export(gm)["name"], "Hive Tertius");
    purge(gm).says("gone for good");
    plain_evening(&table);
}

#[test]
fn one_member_cannot_use_up_a_server_and_several_can() {
    let table = table(100, 3);
    let [gm, ann, bob, cat] = table.seats(["gm", "ann", "bob", "cat"]);
    import(gm, &large()).done();
    import(gm.in_channel(31), &large()).refused("limit of 2 MiB stored by one member in one server");
    import(gm.in_server(21), &large()).done();
    import(ann.in_channel(32), &large()).done();
    import(bob.in_channel(33), &large()).done();
    import(cat.in_channel(34), &large()).refused("this server past its limit of 3 MiB");
    purge(bob.in_channel(33));
    import(cat.in_channel(34), &large()).done();
}

#[test]
fn how_much_a_player_can_store_says_nothing_of_the_gms_secrets() {
    let room = |secrets: usize| {
        let table = table(1, 2);
        plain_evening(&table);
        let [gm, ann] = table.seats(["gm", "ann"]);
        for _ in 0..secrets {
            gm.run("/gm npc count:10").done();
            gm.run("/gm fate award character:Anya reason:Nobody knows").done();
            gm.inbox_item("Clear the rolls").done();
        }
        table.next_request.set(5_000);
        let large = fill(ann, "stored by one member");
        (large, (0..100).take_while(|_| ann.run("/roll dice:1").response.changed).count())
    };
    assert_eq!(room(0), room(1));
}

#[test]
fn handing_a_campaign_over_and_erasing_gives_no_new_share_of_a_server() {
    let table = table(100, 3);
    let [gm, heir, bob] = table.seats(["gm", "other_gm", "bob"]);
    import(gm, &large()).done();
    gm.appoint("other_gm");
    gm.erase().says("Your data is erased");

    import(gm.in_channel(31), &large()).refused("stored by one member in one server");
    import(gm.in_server(21), &large()).done();
    import(bob.in_channel(32), &large()).done();
    purge(heir).says("gone for good");
    import(gm.in_channel(31), &large()).done();
}
