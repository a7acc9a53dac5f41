//! A new player who has read nothing gets through a whole evening on buttons.

use fatekeeper::chat::{ButtonStyle, Message};

use crate::fights::scene::Scene;
use crate::harness::{Seat, Seen, Table, buttons, has_button, menus};

/// The first option of the menu whose placeholder starts so, and whose own detail does.
fn pick(seat: Seat, message: &Message, placeholder: &str, detail: &str) -> Seen {
    let menu = menus(message).find(|menu| menu.placeholder.starts_with(placeholder)).unwrap();
    seat.press(message, &menu.options.iter().find(|option| option.detail.starts_with(detail)).unwrap().label)
}

#[test]
fn a_newcomer_types_nothing() {
    let table = Table::new();
    let [gm, ann] = table.seats(["gm", "ann"]);
    let welcome = gm.run("/campaign create name:Hive Tertius system:imperium fate:secret").public();
    ann.press(welcome.message(), "How to play").private().says("D100");
    let begun = ann.press(welcome.message(), "Make a character").public();
    let made = ann.press(begun.message(), "Roll the rest for me").done();
    table.seat("bob").run("/character create name:Boris method:quick").public();

    let next = ann.press(made.message(), "What now?").private();
    let sheet = ann.press(next.message(), "My sheet").private();
    pick(ann, sheet.message(), "Check", "Tests ").public().done();

    gm.run("/gm handout text:Meet me below the pumps title:A scorched letter").done();
    let mut scene = Scene::begin(&table, "Cultist");
    while let Some(seat) = scene.awaited(&table) {
        let target = scene.targets().into_iter().next().unwrap();
        let mut seen = scene.press(seat, &target);
        while has_button(seen.message(), "Let it stand") {
            seen = scene.note(gm.press(seen.message(), "Spare them"));
        }
        assert!(scene.round() < 20, "it never ends");
    }
    scene.press(gm, "End the fight");
    scene.note(gm.press(&scene.news, "Offer the loot"));
    pick(ann, &scene.news, "Take", "").done();

    let ended = gm.press(gm.run("/gm session title:The pump room").message(), "Confirm");
    let recap = ended.posted().unwrap();
    let offers = ann.press(recap, "Advances").private().says("100 XP");
    let asked = pick(ann, offers.message(), "Take an advance", "100 XP");
    let pay = buttons(asked.message()).find(|button| button.style == ButtonStyle::Main).unwrap();
    ann.press(asked.message(), &pay.label).done().says("0 XP now");
    let own = ann
        .press(recap, "My recap")
        .private()
        .says("The pump room")
        .says("fought a Cultist")
        .says("came away with");
    ann.press(own.says("100 XP").message(), "Since then").says("grew more able");

    let transcript = table.transcript();
    assert_eq!(transcript.lines().filter(|line| line.starts_with("ann> /")).count(), 0);
    insta::assert_snapshot!(transcript);
}
