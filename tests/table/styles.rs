//! Each member's dice are read as they mean them.

use fatekeeper::commands::Stream;

use crate::harness::{Database, Seat, Seen, Table};

/// Rerolls a 2 in Roll20, and only a 1 elsewhere.
const REROLL: &str = "1d6ro<2";

fn on_a_two(table: &Table, act: impl FnOnce() -> Seen) -> Seen {
    table.load(Stream::Public, &[2, 6]);
    act()
}

fn set_style(member: Seat, style: &str) {
    member.run(&format!("/macro style style:{style}")).private().done();
}

#[test]
fn a_member_is_asked_once_when_styles_would_differ_and_the_answer_is_kept() {
    let table = Table::playing("imperium", "open");
    let [ann, bob] = table.seats(["ann", "bob"]);
    ann.run("/roll 4d6kh3").public();
    ann.run("/macro style").says("no style yet");
    let question = ann.run(&format!("/roll {REROLL}")).private().silent().says("Your answer is kept");
    bob.press(question.message(), "1s and 2s").refused("out of date");
    on_a_two(&table, || ann.press(question.message(), "1s and 2s"))
        .public()
        .says("= **6**")
        .says("reroll 1s and 2s once");
    ann.press(question.message(), "1s and 2s").refused("out of date");

    ann.run("/macro style").says("Roll20");
    for ann in [ann, ann.in_dm(), ann.in_server(77)] {
        on_a_two(&table, || ann.run(&format!("/roll {REROLL}"))).public().says("= **6**");
    }
    bob.in_dm().run(&format!("/roll {REROLL}")).private().says("❓");
}

#[test]
fn a_reading_that_several_styles_share_is_no_guess_at_the_style() {
    let table = Table::new();
    let ann = table.seat("ann");
    let question = ann.run("/roll 3d6>4").says("[Avrae: Test the total").says("[Rollem: Test the total");
    ann.press(question.message(), "Avrae").public();
    ann.run("/macro style").says("Avrae");
}

#[test]
fn every_command_that_takes_dice_asks_and_then_carries_on() {
    for (line, done) in [
        ("/odds dice:DICE show:true", "Mean **4.17**"),
        ("/macro save name:sword dice:DICE", "Saved"),
        ("/initiative join dice:DICE", "joins the fight at **6**"),
        ("/roll dice:DICE character:Anya visibility:gm", "Only you and the GMs"),
    ] {
        let table = Table::playing("imperium", "open");
        let ann = table.seat("ann");
        ann.run("/initiative start");
        let question = ann.run(&line.replace("DICE", REROLL)).private().says("❓");
        table.load(Stream::Public, &[2, 6, 1]);
        ann.press(question.message(), "1s and 2s").says(done);
    }
}

#[test]
fn a_macro_and_a_posted_roll_keep_the_reading_that_they_had() {
    let table = Table::playing("imperium", "open");
    let ann = table.seat("ann");
    set_style(ann, "roll20");
    ann.run(&format!("/macro save name:sword dice:{REROLL}")).done();
    let posted = [ann, ann.in_dm()].map(|ann| (ann, ann.run(&format!("/roll {REROLL}"))));
    set_style(ann, "avrae");

    on_a_two(&table, || ann.run(&format!("/roll {REROLL}"))).says("= **2**");
    on_a_two(&table, || ann.run("/roll sword")).says("= **6**");
    ann.run("/macro list").says("as Roll20 reads it");
    for (ann, roll) in posted {
        on_a_two(&table, || ann.press(roll.message(), "Roll again")).says("= **6**");
    }
    let gm = table.seat("gm");
    gm.in_server(21).upload("campaign import", "file", gm.run("/campaign export").file()).done();
}

#[test]
fn a_long_roll_can_be_asked_about_too() {
    let table = Table::new();
    let ann = table.seat("ann");
    set_style(ann, "fatekeeper");
    let question = ann.run(&format!("/roll 5d10>7 # {}", "a long label ".repeat(20))).private();
    table.load(Stream::Public, &[8, 9, 10, 1, 2]);
    ann.press(question.message(), "Count").public().says("**3**");
}

#[test]
fn aif_writes_six_sided_dice_as_its_book_does() {
    let table = Table::playing("aif", "open");
    let ann = table.seat("ann");
    table.load(Stream::Public, &[6, 5]);
    ann.run("/roll 2D+2").public().says("2d6").says("= **13**");
    ann.in_dm().run("/roll 2D+2").refused("needs one side");
}

#[test]
fn a_macro_of_the_first_release_rolls_as_it_did_or_says_how_to_mend_it() {
    let database = Database::new();
    let table = database.open();
    let ann = table.seat("ann");

    for (name, dice) in [("sword", REROLL), ("search", "1d6 secret door")] {
        let sql = "INSERT INTO macros (member, key, name, dice) VALUES (?1, ?2, ?2, ?3)";
        database.connect().execute(sql, (ann.id().0.cast_signed(), name, dice)).unwrap();
    }
    on_a_two(&table, || ann.run("/roll sword")).public().says("= **2**");
    ann.run("/roll search").refused("write 1d6 # secret door");
}
