//! Things changing hands: the shop, giving, selling and loot.

use fatekeeper::chat::Input;
use fatekeeper::commands::Stream;

use crate::fights::scene::imperium;
use crate::harness::{Seat, Table, buttons, phone_lines, render};

fn carried(seat: Seat, character: &str, item: &str) -> i64 {
    let gear = seat.export(character)["gear"].clone();
    gear.as_array()
        .unwrap()
        .iter()
        .find(|one| one["name"] == item)
        .map_or(0, |one| one["quantity"].as_i64().unwrap())
}

#[test]
fn the_shop_shows_prices_and_figures_and_a_second_press_buys_nothing() {
    let table = Table::playing("imperium", "open");
    let [gm, ann, bob, cat] = table.seats(["gm", "ann", "bob", "cat"]);
    gm.run("/gm money character:Anya amount:500");
    let (money, axes) = (ann.balance("Anya", "money"), carried(ann, "Anya", "Axe"));
    let shelf = ann.run("/shop").private().says("Shop: Weapons").says("damage").says("Anya has");
    let axe = ann.press(shelf.message(), "Axe").says("As a weapon");
    bob.press(axe.message(), "Buy").refused("not yours");
    let receipt = ann.press(axe.message(), "Buy").done();
    assert!(!render(receipt.posted().unwrap()).contains("sesterti"));
    ann.press(axe.message(), "Buy").refused("nothing more was bought");
    ann.press(receipt.message(), "Buy another").done();
    assert_eq!(carried(ann, "Anya", "Axe"), axes + 2);
    assert!(ann.balance("Anya", "money") < money);
    cat.press(cat.run("/shop").omits(" has ").message(), "Axe").omits("[Buy");
}

#[test]
fn every_shelf_of_every_game_fits_a_phone_and_has_nothing_that_is_not_sold() {
    for system in ["imperium", "avatar", "d20-40k", "aif"] {
        let table = Table::playing(system, "open");
        let ann = table.seat("ann");
        for kind in ["weapons", "armour", "gear"] {
            let mut page = ann.run(&format!("/shop kind:{kind}")).omits("Nothing of this kind");
            loop {
                assert!(
                    phone_lines(page.message()) <= 26 && !page.text().contains("Power sword"),
                    "{}",
                    page.text()
                );
                if !buttons(page.message()).any(|button| button.label.starts_with("Next")) {
                    break;
                }
                page = ann.press(page.message(), "Next ▶");
            }
        }
    }
    Table::playing("custom", "open").seat("ann").run("/shop").says("no price list");
}

#[test]
fn one_command_passes_an_item_and_one_undo_brings_it_back() {
    let table = imperium("open");
    let [gm, ann, bob] = table.seats(["gm", "ann", "bob"]);
    ann.run("/gear add item:Idol quantity:3 weight:2");
    ann.run("/gear give item:Idol to:Boris quantity:4").refused("only Idol ×3");
    ann.run("/gear give item:Idol to:Anya").refused("already");
    bob.run("/gear give item:Idol to:Boris character:Anya").refused("not yours");
    ann.run("/gear give item:idol to:Boris quantity:2").public().says("**Anya** gives Idol ×2 to **Boris**");
    assert_eq!(["Anya", "Boris"].map(|name| carried(gm, name, "Idol")), [1, 2]);
    gm.undo_latest();
    assert_eq!(["Anya", "Boris"].map(|name| carried(gm, name, "Idol")), [3, 0]);

    let idol = ann.press(ann.run("/sheet view:gear").message(), "Idol").omits("Sell");
    ann.press(idol.message(), "Boris").public().done();
    ann.press(idol.message(), "Boris").refused("out of date");

    gm.run("/gm npc name:Lurker");
    ann.run("/gear give item:Idol to:Lurker").refused("no character");
    for line in
        ["/gear give item:Idol to:Lurker character:Anya", "/gear give item:Idol to:Boris character:Lurker"]
    {
        assert!(!render(gm.run(line).private().posted().unwrap()).contains("Lurker"));
    }
}

#[test]
fn a_gun_is_handed_over_as_empty_as_it_was() {
    let table = imperium("open");
    let [ann, bob] = table.seats(["ann", "bob"]);
    table.load(Stream::Public, &[98]);
    ann.run("/attack target:Boris weapon:Stubber").done();
    ann.run("/sheet").says("14/15");
    ann.run("/gear give item:Stubber to:Boris").done();
    bob.run("/sheet").says("14/15");
}

#[test]
fn a_sale_waits_for_a_gm_unless_the_campaign_says_otherwise() {
    let table = Table::playing("aif", "open");
    let [gm, ann] = table.seats(["gm", "ann"]);
    let rules = "[goods.Gem]\nprice = 25\nweight = 0";
    gm.adopt(rules);
    ann.run("/gear add item:Gem quantity:6");
    ann.run("/gear add item:Old boot");
    let money = ann.balance("Anya", "money");
    let approve = || gm.press(gm.inbox_item("Sale").message(), "Approve");

    ann.run("/gear sell item:Old boot").refused("not on the price list");
    ann.run("/gear sell item:Gem quantity:3").private().says("for 37 credits. It waits");
    assert_eq!((ann.balance("Anya", "money"), carried(ann, "Anya", "Gem")), (money, 6));
    let sold = approve().done();
    assert!(
        render(sold.dm(ann).unwrap()).contains("37 credits")
            && !render(sold.posted().unwrap()).contains("37")
    );
    assert_eq!((ann.balance("Anya", "money"), carried(ann, "Anya", "Gem")), (money + 37, 3));
    gm.press(sold.message(), "Undo").done();
    assert_eq!((ann.balance("Anya", "money"), carried(ann, "Anya", "Gem")), (money, 6));

    gm.press(gm.run("/campaign settings").message(), "Free sales").done();
    ann.press(ann.press(ann.run("/gear list").message(), "Gem").message(), "Sell one for 12 credits")
        .says("sells Gem");
    ann.run("/gear sell item:Old boot price:900").says("It waits");
    ann.run("/gear remove item:Old boot");
    approve().refused("no Old boot");
    assert_eq!(ann.balance("Anya", "money"), money + 12);
}

#[test]
fn selling_for_credit_gains_what_buying_would_lose() {
    let table = Table::playing("d20-40k", "open");
    let gm = table.seat("gm");
    gm.adopt("[goods.Relic]\ndc = 23");
    gm.run("/gear add item:Relic quantity:2 character:Anya");
    gm.run(&format!("/gm money character:Anya amount:{}", 8 - gm.balance("Anya", "money")));
    // The sale value is 20. That is 12 above the seller's Credit, which earns 1d6, and its high price earns 1 more.
    table.load(Stream::Public, &[4]);
    gm.run("/gear sell item:Relic character:Anya").says("for 5 Credit");
    gm.run("/gear sell item:Relic character:Anya").says("for 2 Credit");
}

#[test]
fn two_players_who_press_take_at_once_get_one_item_between_them() {
    let table = Table::playing("imperium", "open");
    let [gm, ann, bob] = table.seats(["gm", "ann", "bob"]);
    let pile = gm.run("/gm loot items:Idol money:0.03");

    let purses = || ["Anya", "Boris"].map(|name| gm.balance(name, "money")).iter().sum::<i64>();
    let before = purses();
    for button in buttons(pile.posted().unwrap()).take(2) {
        let [one, other] =
            [ann, bob].map(|seat| seat.request(Input::Control { id: button.id.clone(), values: Vec::new() }));
        let (one, other) =
            table.block_on(async { tokio::join!(table.app.handle(one), table.app.handle(other)) });
        assert_ne!(one.changed, other.changed, "{}", button.label);
    }
    assert_eq!((carried(gm, "Anya", "Idol") + carried(gm, "Boris", "Idol"), purses()), (1, before + 3));
}

#[test]
fn loot_that_is_undone_goes_back_on_the_pile() {
    let table = Table::playing("imperium", "open");
    let [gm, ann, bob] = table.seats(["gm", "ann", "bob"]);

    let (offer, money) = (gm.run("/gm loot items:Idol money:10"), ann.balance("Anya", "money"));
    let pile = offer.posted().unwrap();
    ann.press(pile, "Split").done();
    gm.undo_latest();
    assert_eq!(ann.balance("Anya", "money"), money);
    ann.press(pile, "Split").says("**Split**: 10 sestertii");

    ann.press(pile, "Take").says("Nothing is left");
    let undone = gm.undo_latest();
    let restored = gm.press(undone.message(), "Put it back").done();
    bob.press(pile, "Take").refused("the last");
    let undone = gm.press(restored.message(), "Undo").done();
    bob.press(pile, "Take").says("**Boris**: Idol").omits("**Anya**");
    gm.press(undone.message(), "Put it back").refused("taken or withdrawn");
    assert_eq!(["Anya", "Boris"].map(|name| carried(gm, name, "Idol")), [0, 1]);
}

#[test]
fn loot_is_read_as_it_is_typed_and_can_be_withdrawn() {
    let table = Table::playing("imperium", "open");
    let [gm, ann] = table.seats(["gm", "ann"]);
    gm.run("/gm loot items:Rope, 0 Knife").refused("0 Knife");
    gm.run("/gm loot items:Rope, 1,200 sestertii").refused("Put money in money:");
    gm.run("/gm loot items:Rope money:-5").refused("from 0 to");
    let offer = gm
        .run("/gm loot items:Sword and 2 Knife, Flint and steel, Lasgn, and 50 sestertii")
        .says("Did you mean Lasgun?");
    let pile = offer.posted().unwrap();
    assert!(
        render(pile).contains("Sword\nKnife ×2\nFlint and steel\nLasgn\n50 sestertii"),
        "{}",
        render(pile)
    );
    gm.press(pile, "GM: withdraw").says("Nothing is left").omits("[");
    ann.press(pile, "Split").refused("already");
}

#[test]
fn a_second_offer_of_the_same_thing_replaces_the_first() {
    let table = Table::playing("imperium", "open");
    let [gm, ann] = table.seats(["gm", "ann"]);
    ann.run("/gear add item:Idol");
    ann.run("/gear sell item:Idol price:9").omits("earlier offer");
    ann.run("/gear sell item:Idol price:7").says("earlier offer");
    gm.run("/gm inbox").says("for 7").omits("for 9");
}
