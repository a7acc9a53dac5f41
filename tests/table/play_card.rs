//! The card that `/sheet` opens on, its other pages, and the card that ends a creation.

use fatekeeper::chat::{Reply, Tone};
use fatekeeper::commands::DiceSource;
use fatekeeper::rules::SYSTEMS;
use fatekeeper::store::Location;

use crate::harness::{Seen, Table, menus, phone_lines};

const VIEWS: [&str; 5] = ["card", "abilities", "gear", "story", "full"];

#[track_caller]
fn within(lines: usize, seen: Seen) -> Seen {
    assert!(phone_lines(seen.message()) <= lines, "over {lines} lines:\n{}", seen.text());
    seen
}

fn armed() -> Table {
    let table = Table::playing("imperium", "secret");
    for item in ["Autogun", "Flak vest"] {
        table.seat("gm").run(&format!("/gear add item:{item} character:Anya")).done();
    }
    table
}

/// A game in which making a character takes 50 long lines to tell.
fn long_winded() -> Table {
    let table = Table::playing("custom", "open");
    let attribute = |number| format!("[attributes.\"{} {number}\"]\ndice = \"12d6\"\n", "Long".repeat(15));
    table.seat("gm").adopt(&(0..50).map(attribute).collect::<String>());
    table
}

#[test]
fn both_cards_fit_a_phone_in_every_game() {
    for system in SYSTEMS {
        let table = Table::open(Location::Memory, DiceSource::seeded(11));
        let [gm, ann] = table.seats(["gm", "ann"]);
        gm.run(&format!("/campaign create name:Hive system:{} fate:secret", system.id));
        for number in 1..=12 {
            let made = ann.run(&format!("/character create name:Anya {number} method:quick")).public();
            within(22, made).says("[How it was rolled]").omits("→");
            within(24, gm.run(&format!("/sheet character:Anya {number}")));
            let card = within(24, ann.run("/sheet")).private();
            assert!(matches!(card.message().card.as_ref().unwrap().tone, Tone::Game(_)));
            // The built-in custom game has no stats to check.
            assert_eq!(menus(card.message()).any(|menu| menu.placeholder == "Check"), system.id != "custom");
        }
    }
}

#[test]
fn a_crowded_card_is_cut_and_the_full_sheet_has_the_rest() {
    let table = armed();
    let [gm, ann] = table.seats(["gm", "ann"]);
    for number in 1..=10 {
        gm.run(&format!("/gm track add name:A long and winding debt {number} character:Anya most:10")).done();
    }
    ann.run(&format!("/character edit field:Injuries value:{}", "A bad knee. ".repeat(15))).done();
    let card = within(24, ann.run("/sheet")).says("The full sheet has more").says("Autogun").says("Money");
    ann.press(card.omits("debt 10").message(), "Full sheet").says("debt 10");
}

#[test]
fn each_page_opens_in_place_and_leads_back_to_the_card() {
    let table = armed();
    let ann = table.seat("ann");
    ann.run("/character edit field:Background value:Born in the sump");
    let card = ann.run("/sheet").says("**Autogun** BS ").says("**Armour**").says("**Wounds** none");
    let card = card.says("<WS | BS | S | T | I | Wp | Sg | Nv | Ld | ").omits("Weapon Skill |");
    for (label, view, words) in [
        ("Abilities", "abilities", "-- Ability"),
        ("Gear", "gear", "stops "),
        ("Story", "story", "Born in the sump"),
        ("Full sheet", "full", "Characteristics"),
    ] {
        let page = ann.press(card.message(), label).says(words);
        assert!(matches!(page.response.reply, Reply::Update(_)));
        assert_eq!(page.text(), ann.run(&format!("/sheet view:{view}")).text());
        assert_eq!(ann.press(page.message(), "Play card").text(), card.text());
    }
    ann.press(card.message(), "Advances").says("Advances for Anya");
}

#[test]
fn harm_shows_on_the_card_and_the_full_sheet() {
    let table = Table::playing("d20-40k", "open");
    let [gm, ann] = table.seats(["gm", "ann"]);
    let card = ann.run("/sheet").text();
    let hit_points = card.lines().find_map(|line| line.split_once("**Hit points** ")).unwrap().1;
    let most: i64 = hit_points.split_once(" of ").unwrap().1.parse().unwrap();
    ann.run("/damage amount:1 ignore_armour:true").done();
    gm.run("/condition add name:Prone character:Anya").done();
    for view in ["card", "full"] {
        ann.run(&format!("/sheet view:{view}")).says(&format!("{} of {most}", most - 1)).says("Prone");
    }
}

#[test]
fn a_posted_card_is_never_rewritten_and_each_reader_gets_their_own_page() {
    let table = armed();
    let [ann, bob] = table.seats(["ann", "bob"]);
    let posted = ann.run("/sheet show:true").public().omits("[Advances]").omits("Money");
    ann.press(posted.message(), "Gear").private().says("Money");
    bob.press(posted.message(), "Gear").private().says("Autogun").omits("Money");
    assert_eq!(menus(bob.run("/sheet character:Anya").omits("[Advances]").message()).count(), 0);
}

#[test]
fn a_hidden_track_leaves_no_trace_for_a_player() {
    let table = armed();
    let [gm, ann, bob] = table.seats(["gm", "ann", "bob"]);
    let seen = || {
        let pages = VIEWS.into_iter().flat_map(|view| {
            let sheet = format!("/sheet character:Anya view:{view}");
            [ann.run(&sheet), bob.run(&sheet), gm.run(&format!("{sheet} show:true"))]
        });
        let files = ["markdown", "pdf"].map(|format| ann.run(&format!("/character export format:{format}")));
        pages.chain(files).map(|seen| seen.message().clone()).collect::<Vec<_>>()
    };
    let before = seen();
    gm.run("/gm track add name:Taint character:Anya start:2 most:4 seen_by:gm").done();
    assert!(before == seen());
    gm.run("/sheet character:Anya").says("**Taint**").says("2 of 4 (hidden)");

    gm.run("/gm track add name:Debt character:Anya start:1 most:3 seen_by:owner").done();
    ann.run("/sheet").says("1 of 3 (private)");
    ann.run("/sheet show:true").omits("Debt");
    bob.run("/sheet character:Anya view:full").omits("Debt");
}

#[test]
fn the_file_has_the_figures_of_the_card() {
    let table = armed();
    let ann = table.seat("ann");
    ann.run("/track add name:Rations start:2 most:3").done();
    let card = ann.run("/sheet").text();
    let figures = card.lines().find_map(|line| line.split_once("**Autogun** ")).unwrap().1;
    let file = ann.run("/character export format:markdown").file_text();
    for words in [
        &format!("**Autogun:** {figures}"),
        "**Armour:**",
        "**Blood:**",
        "## Effects",
        "**Rations:**",
        "2 of 3",
    ] {
        assert!(file.contains(words), "no {words} in\n{file}");
    }
}

#[test]
fn anyone_can_read_how_it_was_rolled_until_its_player_erases_their_data() {
    let table = Table::playing("imperium", "secret");
    let [bob, cat] = table.seats(["bob", "cat"]);
    let made = cat.run("/character create name:Kes method:quick");
    bob.press(made.message(), "How it was rolled").private().says("How Kes was rolled").says("2d10");
    cat.erase();
    bob.press(made.message(), "How it was rolled").private().says("no longer kept");
}

#[test]
fn a_long_log_is_paged_and_loses_nothing() {
    let table = long_winded();
    let [gm, cat] = table.seats(["gm", "cat"]);
    let made = within(22, cat.run("/character create name:Kes method:quick"));
    let first = gm.press(made.message(), "How it was rolled").private();
    let second = gm.press(first.message(), "Next").omits("Next");
    assert_eq!((first.text() + &second.text()).matches("12d6").count(), 50);
    assert!(matches!(gm.press(second.message(), "Previous").response.reply, Reply::Update(_)));
}

#[test]
fn a_log_too_long_for_its_card_keeps_the_question_and_comes_as_a_file() {
    let table = long_winded();
    let cat = table.seat("cat");
    let draft = cat.run("/character create").says("earlier lines are in the attached file").says("▶ Name");
    assert_eq!(draft.file_text().matches("12d6").count(), 50);
}
