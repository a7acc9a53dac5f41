//! The GM's desk: awards, fate, sessions, corrections, NPCs and undoing any of them.

use fatekeeper::commands::Stream;

use crate::harness::{Seat, Table, render};

#[test]
fn an_evening_of_private_xp_and_secret_fate() {
    let table = Table::playing("imperium", "secret");
    let [gm, ann, bob] = table.seats(["gm", "ann", "bob"]);
    table.load(Stream::Secret, &[2, 2]);
    gm.run("/gm fate roll character:party").silent();
    table.clear_transcript();

    let award = gm.run("/gm xp character:Anya amount:120 reason:Held the door");
    assert!(award.dm(ann).is_some() && award.dm(bob).is_none() && award.posted().is_none());
    let (sheet, ledger) = (ann.run("/fate show").text(), ann.run("/ledger").text());
    let request = ann.run("/fate spend reason:The ravine");
    let item = gm.press(gm.press(request.dm(gm).unwrap(), "Open the inbox").message(), "Fate request");
    gm.press(item.message(), "Spend a secret point").silent();
    gm.run("/gm fate spend character:Anya amount:9").refused("No balance goes below zero");
    gm.run("/gm party");
    assert_eq!((ann.run("/fate show").text(), ann.run("/ledger").text()), (sheet, ledger));
    gm.undo_when_asked().silent();
    gm.undo_when_asked();
    insta::assert_snapshot!(table.transcript());
}

#[test]
fn with_dms_closed_the_award_stands_and_the_gm_is_told() {
    let table = Table::playing("imperium", "open");
    let [gm, ann, bob] = table.seats(["gm", "ann", "bob"]);
    table.closed_dms.borrow_mut().insert(ann.id());
    let told = gm.run("/gm xp character:party amount:100").follow_up.unwrap().text;
    assert!(
        told.contains(&format!("<@{}>", ann.id())) && !told.contains(&format!("<@{}>", bob.id())),
        "{told}"
    );
    assert_eq!(ann.balance("Anya", "xp"), 100);

    table.closed_dms.borrow_mut().clear();
    let letter = gm.inbox_item("Not delivered").says("100 XP");
    assert!(gm.press(letter.message(), "Try again").says("Nothing is waiting").dm(ann).is_some());
}

#[test]
fn telling_of_secret_fate_never_gives_the_balance() {
    let table = Table::playing("imperium", "open");
    let [gm, ann] = table.seats(["gm", "ann"]);
    gm.run("/gm fate award character:Anya amount:77 pool:secret").silent();
    let told = gm.run("/gm fate spend character:Anya pool:secret tell:player reason:A near thing").says("76");
    assert_eq!(
        told.dm(ann).unwrap().text,
        "**Anya** spends 1 secret fate point: A near thing\n-# Hive Tertius, from <@101>"
    );
    let shown = gm.run("/gm fate spend character:Anya pool:secret tell:table");
    assert_eq!(shown.posted().unwrap().text, "**Anya** spends 1 secret fate point");
    assert!(gm.run("/gm undo").posted().unwrap().text.ends_with("−1 secret fate point"));
    ann.run("/ledger").omits("secret");
}

#[test]
fn open_fate_is_spent_in_public_and_never_overdrawn() {
    let table = Table::playing("imperium", "open");
    let [gm, ann] = table.seats(["gm", "ann"]);
    for _ in 0..ann.balance("Anya", "fate") {
        ann.run("/fate spend reason:Luck").public();
    }
    ann.run("/fate spend").refused("has 0 fate points");
    gm.run("/gm fate award character:Anya").done();
    table.seat("bob").run("/fate show character:Anya").says("has 1 fate point.");
}

#[test]
fn a_fresh_starting_roll_keeps_what_was_won_and_spent() {
    let table = Table::playing("aif", "secret");
    let gm = table.seat("gm");
    let roll = |face| {
        table.load(Stream::Secret, &[face]);
        gm.run("/gm fate roll character:Anya");
        gm.balance("Anya", "secret_fate")
    };
    assert_eq!(roll(3), 3);
    gm.run("/gm fate award character:Anya amount:10");
    assert_eq!([roll(1), roll(2)], [11, 12]);
}

#[test]
fn a_session_is_previewed_then_awarded_whole_and_once() {
    let table = Table::playing("imperium", "open");
    let [gm, ann, bob, cat] = table.seats(["gm", "ann", "bob", "cat"]);
    cat.run("/character create name:Kes Orlan method:quick");
    let xp = || ["Anya", "Boris", "Kes"].map(|name| gm.balance(name, "xp"));
    let first = gm.run("/gm session reason:Session 4");
    let second = gm.press(first.message(), "Boris").says("-- Left out\nBoris");
    gm.press(first.message(), "Confirm").refused("out of date");

    let slip = gm
        .submit(gm.press(second.message(), "Change amounts").form(), &["Anya: 110\nKess 90"])
        .says("Did you mean");
    let form = gm.press(slip.message(), "Change amounts").says("Kess 90");
    let last = gm.submit(form.form(), &["anya: 110\r\n\r\nKes 90 XP"]);
    assert_eq!(xp(), [0, 0, 0]);

    let done = gm.press(last.message(), "Confirm");
    gm.press(last.message(), "Confirm").refused("out of date");
    assert_eq!(xp(), [110, 0, 90]);
    assert!(
        !done.dm(ann).unwrap().text.contains("90")
            && !done.dm(cat).unwrap().text.contains("110")
            && done.dm(bob).is_none()
    );
    gm.undo_when_asked();
    assert_eq!(xp(), [0, 0, 0]);
}

fn buy(seat: Seat, offer: &str) {
    seat.press(seat.press(seat.run("/advance").message(), offer).message(), "Buy").done();
}

#[test]
fn an_undo_restores_sheet_and_xp_together_and_explains_what_blocks_it() {
    let table = Table::playing("imperium", "open");
    let [gm, ann] = table.seats(["gm", "ann"]);
    gm.run("/gm career character:Anya career:Explicator");
    gm.run("/gm xp character:Anya amount:250");
    let state = || (ann.export("Anya")["sheet"].clone(), ann.balance("Anya", "xp"));
    let start = state();
    buy(ann, "Torture");
    let after_first = state();
    buy(ann, "Cryptography");
    ann.run("/gear add item:Rope");

    gm.run("/gm undo entry:5").refused("later advance");
    let blocked = gm.undo_when_asked().refused("only 50 XP left of the 250 XP").says("Cryptography");
    let undone = gm.press(blocked.message(), "Undo #6").says("Cryptography");
    assert!(
        undone.posted().is_some_and(|news| news.text.contains("Cryptography") && !news.text.contains("XP"))
    );
    assert_eq!(state(), after_first);
    gm.run("/gm undo entry:6").refused("undone already");

    gm.run("/gm undo entry:#5").done();
    assert_eq!(state(), start);
    ann.run("/sheet view:gear").says("Rope");
    assert_eq!(
        ann.export("Anya")["ledger"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|entry| entry["account"] == "xp")
            .count(),
        5
    );
    gm.run("/gm undo entry:1").refused("made a player's character");
}

#[test]
fn a_party_award_that_one_cannot_bear_moves_nothing() {
    let table = Table::playing("imperium", "open");
    let gm = table.seat("gm");
    gm.run("/gm xp character:Anya amount:50");
    gm.run("/gm xp character:party amount:-10").refused("Boris has 0 XP");
    gm.run("/gm xp character:party amount:0").refused("changes nothing");
    assert_eq!(gm.balance("Anya", "xp"), 50);
}

#[test]
fn a_correction_is_announced_recorded_and_can_be_undone() {
    let table = Table::playing("imperium", "open");
    let gm = table.seat("gm");
    let skill = || gm.export("Anya")["sheet"]["characteristics"]["WS"].as_i64().unwrap();
    let before = skill();
    let corrected = gm.run("/gm set character:Anya field:ws value:+5 reason:Misread");
    assert!(corrected.posted().unwrap().text.contains(&format!("{before} → {}", before + 5)));
    gm.run("/gm set character:Anya field:WS value:90");
    gm.run("/gm log").says("Misread");
    gm.run("/gm undo entry:3").refused("changed again since");
    gm.undo_when_asked();
    gm.undo_when_asked();
    assert_eq!(skill(), before);
}

#[test]
fn the_dead_miss_awards_get_an_epitaph_and_can_return() {
    let table = Table::playing("imperium", "secret");
    let [gm, ann] = table.seats(["gm", "ann"]);
    gm.run("/gm fate spend character:Anya reason:The falling beam");
    gm.run("/gm status character:Anya status:dead reason:The ravine").done();
    gm.run("/gm xp character:party amount:100").omits("Anya");
    ann.run("/fate spend").refused("is dead");

    let preview = gm.run("/gm fate reveal character:Anya").says("The falling beam").silent();
    assert!(render(gm.press(preview.message(), "Reveal").posted().unwrap()).contains("The falling beam"));
    gm.press(preview.message(), "Reveal").refused("out of date");
    ann.run("/ledger").omits("falling beam");
    gm.run("/gm status character:Anya status:alive");
    ann.run("/fate spend").done();
}

#[test]
fn a_departed_players_character_changes_hands() {
    let table = Table::playing("imperium", "open");
    let [gm, ann, cat] = table.seats(["gm", "ann", "cat"]);
    gm.run("/gm xp character:Anya amount:333");
    let old_ledger = ann.run("/advance");
    gm.run("/gm give character:Anya member:cat").done();
    cat.run("/sheet").says("333");
    ann.run("/sheet character:Anya").omits("333");
    ann.press(old_ledger.message(), "Break career").refused("not yours");
    gm.run("/gm undo");
    ann.run("/sheet").says("333");
}

#[test]
fn npcs_are_made_to_order_and_hidden_from_players() {
    let table = Table::playing("imperium", "secret");
    let [gm, ann, cat] = table.seats(["gm", "ann", "cat"]);
    gm.run("/gm npc count:3 name:Guard species:ogryn class:Military").private().silent().says("Guard 3");
    gm.run("/gm npc name:Kes career:Explicator").says("Explicator");
    gm.run("/gm npc species:Ogryn class:Scholar").refused("no new character that is Ogryn and Scholar");
    gm.run("/gm npc species:Orgyn").refused("Did you mean Ogryn?");
    assert_eq!(gm.export("Guard 2")["sheet"]["species"], "Ogryn");

    assert_eq!(ann.complete("sheet", &[("character", "")]), ["Anya", "Boris"]);
    ann.run("/sheet character:Guard 1").refused("no character here").omits("Did you mean");
    cat.run("/character create name:Kes method:quick").public();
    gm.run("/gm xp character:party amount:1").omits("Guard");
    assert_eq!((gm.balance("Kes (player)", "xp"), gm.balance("Kes (NPC)", "xp")), (1, 0));

    gm.run("/check stat:WS character:Guard 1").private();
    gm.run("/gm xp character:Guard 1 amount:5 tell:table").silent();
    gm.run("/gm npc count:2 name:Thug");
    gm.run("/gm undo").silent().done();
    gm.run("/character list").says("Guard 3").omits("Thug");
}

#[test]
fn a_long_ledger_is_paged_with_running_balances() {
    let table = Table::playing("imperium", "none");
    let [gm, ann] = table.seats(["gm", "ann"]);
    for award in 1..=12 {
        gm.run(&format!("/gm xp character:Anya amount:{award} tell:nobody reason:{}", "*".repeat(200)))
            .silent();
    }
    let first = ann.run("/ledger account:xp").says("↳ 78 XP").says("↳ 15 XP").omits("`#");
    ann.press(first.message(), "Next").says("↳ 10 XP").says("↳ 1 XP").omits("Next");
}
