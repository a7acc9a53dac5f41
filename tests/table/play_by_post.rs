//! Notifications, nudges and reminders.

use crate::fights::scene::{Scene, imperium};
use crate::harness::{Database, Seat, Table};

fn remind_after(gm: Seat, hours: &str) {
    gm.submit(gm.press(gm.run("/campaign settings").message(), "Reminder hours").form(), &[hours]).done();
}

#[test]
fn a_member_who_opts_out_is_named_and_never_pinged() {
    let table = imperium("open");
    let [gm, ann, bob] = table.seats(["gm", "ann", "bob"]);
    bob.in_dm().run("/notifications pings:off").private().says("**off**");
    assert_eq!(gm.run("/gm request stat:WS").posted().unwrap().notify, [ann.id()]);
    let mut scene = Scene::begin(&table, "Cultist");
    scene.press(ann, "End turn");
    assert!(scene.awaited(&table).unwrap().name == "bob" && scene.card.notify.is_empty());
    table.wait_minutes(10);
    assert!(ann.press(&scene.card, "Nudge").public().message().notify.is_empty());
    bob.run("/notifications pings:on");
    assert_eq!(gm.run("/gm request stat:WS").posted().unwrap().notify, [ann.id(), bob.id()]);
}

#[test]
fn nudges_cannot_be_used_to_pester() {
    let table = imperium("open");
    let [gm, ann, bob, cat] = table.seats(["gm", "ann", "bob", "cat"]);
    bob.run("/nudge").refused("Nothing in this channel");
    let mut scene = Scene::begin(&table, "Cultist");
    table.wait_minutes(9);
    bob.run("/nudge").refused("notified already");
    table.wait_minutes(1);
    cat.run("/nudge").refused("Only a player or a GM");
    ann.run("/nudge").refused("waiting for you");
    for refusal in ["notified already", "notified already", "3 times"] {
        assert_eq!(bob.press(&scene.card, "Nudge").public().says("Round 1").message().notify, [ann.id()]);
        table.wait_minutes(12 * 60 - 1);
        gm.run("/nudge").refused(refusal);
        table.wait_minutes(1);
    }
    gm.run("/nudge").refused("3 times");
    scene.press(ann, "End turn");
    ann.run("/nudge").refused("notified already");
    table.wait_minutes(10);
    let nudged = ann.run("/nudge").public();
    bob.press(nudged.message(), "End turn").done();
    gm.run("/initiative end");
    ann.press(nudged.message(), "Nudge").refused("no longer waiting");
}

#[test]
fn a_request_nudges_only_those_who_have_yet_to_roll() {
    let table = Table::playing("imperium", "open");
    let [gm, ann, bob] = table.seats(["gm", "ann", "bob"]);
    let request = gm.run(&format!("/gm request stat:WS reason:<@{}> @everyone", ann.id()));
    let request = request.posted().unwrap();
    assert!(ann.press(request, "Roll").message().notify.is_empty());
    table.wait_days(1);
    assert_eq!(gm.press(request, "Nudge").says("discord.com/channels/20/30/").message().notify, [bob.id()]);
    bob.press(request, "Roll").omits("[Nudge]");
    table.wait_days(1);
    gm.press(request, "Nudge").refused("no longer waiting");
}

#[test]
fn a_reminder_comes_once_and_outlives_a_restart_as_a_nudge_does() {
    let database = Database::new();
    let open = |minutes| {
        let table = database.open();
        table.wait_minutes(minutes);
        table
    };
    let table = open(0);
    let [gm, ann] = table.seats(["gm", "ann"]);
    gm.run("/campaign create name:Hive system:imperium");
    ann.run("/character create name:Anya method:quick");
    gm.run("/gm request stat:WS");
    remind_after(gm, "24");
    table.wait_minutes(13 * 60);
    gm.run("/nudge").public();
    assert!(table.reminders().is_empty());
    table.close();

    let table = open(24 * 60);
    table.seat("gm").run("/nudge").refused("notified already");
    let reminders = table.reminders();
    assert!(reminders.len() == 1 && reminders[0].notify == [table.seat("ann").id()], "{reminders:?}");
    table.close();

    let table = open(100 * 60);
    remind_after(table.seat("gm"), "200");
    table.wait_days(30);
    assert!(table.reminders().is_empty());
}

#[test]
fn nobody_is_reminded_of_what_no_longer_waits() {
    let table = imperium("open");
    let [gm, ann, bob] = table.seats(["gm", "ann", "bob"]);
    gm.run("/gm request stat:WS");
    table.wait_days(2);
    remind_after(gm, "24");
    ann.press(gm.run("/gm request stat:WS who:Anya").posted().unwrap(), "Roll");
    let mut scene = Scene::begin(&table, "Cultist");
    table.wait_minutes(23 * 60);
    scene.press(ann, "End turn");
    table.wait_minutes(2 * 60);
    assert!(table.reminders().is_empty());
    table.wait_days(1);
    let reminders = table.reminders();
    assert!(reminders.len() == 1 && reminders[0].notify == [bob.id()], "{reminders:?}");
    bob.press(&reminders[0], "End turn").done();
    gm.run("/campaign archive").done();
    table.wait_days(2);
    assert!(table.reminders().is_empty());
}
