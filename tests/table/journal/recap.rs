//! Sessions and their recaps, and the cards of a death and a promotion.

use fatekeeper::commands::Stream;

use crate::fights::scene::{HEAD, Scene, imperium};
use crate::harness::{Seat, Seen, Table, has_button, phone_lines, render};

fn end_session(gm: Seat, options: &str) -> Seen {
    gm.press(gm.run(&format!("/gm session {options}")).message(), "Confirm").done()
}

fn story(seen: &Seen) -> String {
    seen.message().card.as_ref().unwrap().body.to_string()
}

/// An evening with one of everything.
pub fn play(table: &Table) {
    let [gm, ann, bob] = table.seats(["gm", "ann", "bob"]);
    gm.run("/gm handout title:A scorched letter text:Meet me below the pumps").done();
    ann.run("/note add text:I don't trust Boris seen_by:me").done();
    let mut scene = Scene::begin(table, "2 Cultist, Cult Magus");
    gm.run("/damage amount:500 location:Head character:Boris");
    gm.run("/gm status character:Boris status:dead");
    for foe in ["Cultist 1", "Cultist 2", "Cult Magus"] {
        gm.run(&format!("/damage amount:500 location:Head character:{foe}")).done();
    }
    scene.note(gm.run("/initiative end").done());
    let pile = gm.run("/gm loot items:2 Knife, Lasgun money:40");
    let pile = pile.posted().unwrap();
    for label in ["Knife", "Knife", "Lasgun", "Split"] {
        ann.press(pile, label).done();
    }
    bob.run("/character create name:Cass method:quick").done();
    gm.run("/gm career character:Anya career:Imperial Navy – Rating").done();
    end_session(gm, "title:The pump room reason:For bravery");
}

#[test]
fn a_recap_tells_the_evening_as_a_story() {
    let table = imperium("open");
    play(&table);
    let [ann, bob] = table.seats(["ann", "bob"]);
    let own = ann.run("/recap").private().says("Session 1: The pump room").omits("bravery");
    assert!(phone_lines(own.message()) <= 24);
    insta::assert_snapshot!([own, bob.run("/recap show:true")].map(|seen| seen.text()).join("\n\n"));
}

#[test]
fn what_is_undone_leaves_the_recap() {
    let table = imperium("open");
    let [gm, ann] = table.seats(["gm", "ann"]);
    let before = story(&ann.run("/recap"));
    ann.press(gm.run("/gm loot items:Rope").posted().unwrap(), "Take").done();
    ann.run("/recap").says("the Rope");
    gm.undo_latest();
    gm.press(gm.run("/gm status character:Boris status:dead").message(), "Undo").done();
    Scene::begin(&table, "Cultist");
    let end = gm.run("/initiative end");
    ann.run("/recap").says("fought a Cultist for one round");
    gm.press(end.message(), "Undo").done();
    assert_eq!(story(&ann.run("/recap")), before);
}

#[test]
fn sessions_are_numbered_and_only_the_last_can_be_reopened() {
    let table = Table::playing("imperium", "open");
    let [gm, ann] = table.seats(["gm", "ann"]);
    ann.run("/recap session:2").refused("in session 1");
    gm.press(gm.run("/gm session amount:5").message(), "Award, and play on").done();
    ann.run("/recap").says("Session 1, so far").says("**Anya** 5 XP").omits("**Boris** 5");
    let first = end_session(gm, "");
    assert!(!render(first.posted().unwrap()).contains("XP"));
    ann.run("/note add text:A second evening");
    let nobody =
        gm.press(gm.press(gm.run("/gm session").says("ends session 2").message(), "Anya").message(), "Boris");
    let second = gm.press(nobody.message(), "Confirm").done();
    assert_eq!(ann.balance("Anya", "xp"), 105);
    gm.press(first.message(), "Reopen the session").refused("another has ended since");
    ann.press(ann.run("/recap").says("second evening").message(), "◀ Session 1")
        .says("joined")
        .omits("second evening");
    gm.press(second.message(), "Reopen the session").done();
    gm.press(second.message(), "Reopen the session").refused("open already");
    ann.press(ann.run("/recap").message(), "Since then").says("Session 2, so far").says("second evening");
}

#[test]
fn a_recap_is_the_same_whatever_secret_fate_or_hidden_tracks_did() {
    let evening = |has_secrets: bool| {
        let table = imperium("secret");
        let [gm, ann] = table.seats(["gm", "ann"]);
        gm.run("/gm npc name:Brute like:Cultist");
        if has_secrets {
            gm.run("/gm track add name:Taint character:party seen_by:gm reset:session").done();
            gm.run("/gm track change name:Taint character:Anya amount:3").done();
            gm.run("/gm fate spend character:Anya").done();
            gm.run("/gm status character:Brute status:retired").done();
            gm.run("/gm status character:Brute status:alive").done();
            gm.run("/gm career character:Brute career:Imperial Navy – Rating").done();
            table.load(Stream::Secret, &[[HEAD, 6].as_slice(), &[1; 20]].concat());
            let blow = gm.run("/attack target:Anya character:Brute modifier:100");
            if has_button(blow.message(), "Spend a fate point") {
                gm.press(blow.message(), "Spend a fate point").done();
            }
        }
        table.next_request.set(5_000);
        play(&table);
        [gm, ann].map(|reader| reader.run("/recap").response.reply)
    };
    assert_eq!(evening(true), evening(false));
}

#[test]
fn a_long_evening_is_told_a_page_at_a_time() {
    let table = Table::playing("imperium", "open");
    let [gm, ann] = table.seats(["gm", "ann"]);
    for nth in 1..=130 {
        gm.run(&format!("/gm handout title:Clue {nth} text:{}", "*word* ".repeat(40)));
    }
    let (mut page, mut pages) = (ann.run("/recap"), 1);
    while has_button(page.message(), "Read on ▶") {
        assert!(phone_lines(page.message()) <= 26, "{}", page.text());
        (page, pages) = (ann.press(page.message(), "Read on"), pages + 1);
    }
    page.says("Clue 120").says("More happened");
    assert!(pages > 10);
}

#[test]
fn a_death_a_promotion_and_a_level_each_get_a_card() {
    let table = Table::playing("imperium", "open");
    let gm = table.seat("gm");
    let promoted = gm.run("/gm career character:Anya career:Inquisition – Explicator");
    let died = gm.run("/gm status character:Boris status:dead reason:Fell into the ravine");
    let mut cards = vec![promoted.posted().unwrap().clone(), died.posted().unwrap().clone()];
    assert!(render(&cards[0]).contains("This opens"));
    for (system, offer) in [("d20-40k", "Level 2"), ("aif", "Stage")] {
        let table = Table::playing(system, "open");
        let [gm, ann] = table.seats(["gm", "ann"]);
        gm.run("/gm xp character:Anya amount:54321");
        let (taken, _) = ann.accept_defaults(ann.press(ann.run("/advance").message(), offer));
        cards.push(taken.posted().unwrap().clone());
    }
    assert!(
        cards
            .iter()
            .all(|card| card.card.is_some() && phone_lines(card) <= 22 && !render(card).contains("XP"))
    );
    insta::assert_snapshot!(itertools::join(cards.iter().map(render), "\n\n"));
}
