//! Checks: abilities and what is used in them, fate spent afterwards, and what a GM asks of the party.

use fatekeeper::chat::{Input, Tone};
use fatekeeper::commands::Stream;
use fatekeeper::ids::{CampaignId, CharacterId, RequestId};
use fatekeeper::views::action::{Action, AtTable};
use fatekeeper::views::request::RequestMove;

use crate::harness::{Table, menus, render};

fn set(table: &Table, character: &str, fields: &[(&str, &str)]) {
    for (field, value) in fields {
        table
            .seat("gm")
            .run(&format!("/gm set character:{character} field:{field} value:{value}"))
            .omits("⚠️");
    }
}

fn imperium() -> Table {
    let table = Table::playing("imperium", "open");
    let abilities = "Acute Hearing, Concealment, First Aid, Blather, Catfall, Blademaster";
    set(&table, "Anya", &[("Abilities", abilities), ("I", "50"), ("Sg", "40"), ("Ld", "60")]);
    set(&table, "Boris", &[("Abilities", "none"), ("I", "30"), ("Sg", "35")]);
    table
}

/// Both have a Strength bonus of 2, and five action points.
fn d20() -> Table {
    let table = Table::playing("d20-40k", "none");
    for character in ["Anya", "Boris"] {
        set(&table, character, &[("STR", "14")]);
    }
    table
}

#[test]
fn an_ability_knows_its_stat_and_its_bonus() {
    let table = imperium();
    let ann = table.seat("ann");
    table.load(Stream::Public, &[52]);
    let check = ann.run("/check stat:first aid for:the *guard*").public();
    assert_eq!(
        check.text(),
        "**Anya** · roll 1\n✅ **Success by 8** · First Aid (the \\*guard\\*)\n\
         Sg 40 + 20 First Aid = 60, rolled d100 (52)\n[Roll again]"
    );
    table.load(Stream::Public, &[61]);
    ann.press(check.message(), "Roll again").says("❌ **Failure by 1** · First Aid (the");
    ann.run("/history").says("First Aid: Success by 8 (the");
}

#[test]
fn what_is_used_is_named_and_is_kept_for_the_next_roll() {
    let table = imperium();
    let ann = table.seat("ann");
    table.load(Stream::Public, &[70]);
    ann.run("/check stat:I").says("Failure by 20").omits("Hearing");
    table.load(Stream::Public, &[70]);
    let working = "I 50 + 10 Acute Hearing + 20 Concealment − 5 = 75";
    let check = ann.run("/check stat:I using:hearing, concealment, Concealment modifier:-5");
    ann.press(check.says("Success by 5").says(working).message(), "Roll again").says(working);
}

#[test]
fn a_success_brings_its_dice_and_a_rule_without_a_number_is_quoted() {
    let table = imperium();
    let ann = table.seat("ann");
    table.load(Stream::Public, &[10, 4]);
    ann.run("/check stat:Blather").says("Success by 50").says("\n4 rounds of their attention, on ");
    table.load(Stream::Public, &[90]);
    ann.run("/check stat:Blather").says("Failure by 30").omits("rounds");
    ann.run("/check stat:Catfall").says("\n*Catfall:* Any fall counts as half its height");
}

#[test]
fn a_check_that_cannot_be_made_says_why() {
    let table = imperium();
    let [gm, ann, bob] = table.seats(["gm", "ann", "bob"]);
    bob.run("/check stat:Blather").refused("doesn't have Blather. Test Ld without it.");
    ann.run("/check stat:Blademaster").refused("has no test of its own");
    ann.run("/check stat:Sg using:Acute Hearing").refused("Acute Hearing adds nothing to a test of Sg");
    ann.run("/check stat:I using:Silent Move").refused("doesn't have Silent Move");
    ann.run("/check stat:I using:Concealmint").refused("Did you mean Concealment?");
    ann.run("/check stat:I against_stat:I").refused("Name the other character");
    ann.run("/check stat:I character:party").refused("Only a GM");
    gm.run("/check stat:I character:party visibility:everyone").refused("/gm request");
    gm.run("/check stat:I character:party using:Concealment").refused("for one character");
    gm.run("/check stat:I character:party difficulty:15").refused("difficulty");
    gm.run("/gm request stat:I who:Anya, Nobody").refused("no character here called \"Nobody\"");
    ann.run("/history").says("None yet");
}

#[test]
fn a_gm_checks_the_party_in_one_private_table() {
    let table = imperium();
    let [gm, ann] = table.seats(["gm", "ann"]);
    gm.appoint("other_gm");
    table.load(Stream::Public, &[52, 36]);
    gm.run("/check stat:First Aid character:party")
        .private()
        .silent()
        .says("**Anya** ✅ Success by 8 · Sg 40 + 20 First Aid = 60, rolled d100 (52)")
        .says("**Boris** ❌ Failure by 1 · Sg 35, rolled d100 (36)");
    gm.run("/history hidden:true").says("First Aid: Success by 8").says("Sg: Failure by 1");
    ann.run("/history hidden:true").says("None yet");
    ann.run("/history").says("None yet");
}

#[test]
fn the_play_card_makes_a_check() {
    let table = imperium();
    let [ann, bob] = table.seats(["ann", "bob"]);
    let card = ann.run("/sheet");
    table.load(Stream::Public, &[52]);
    ann.press(card.message(), "First Aid").public().says("Sg 40 + 20 First Aid = 60, rolled d100 (52)");
    bob.press(card.message(), "First Aid").refused("not yours");
    set(&table, "Anya", &[("Abilities", "none")]);
    ann.press(card.message(), "First Aid").refused("out of date");
}

#[test]
fn fate_is_spent_once_on_the_same_dice() {
    let table = d20();
    let [ann, bob] = table.seats(["ann", "bob"]);
    table.load(Stream::Public, &[9]);
    let check =
        ann.run("/check stat:STR difficulty:15 modifier:1 for:the door").public().says("Failure by 3");
    bob.press(check.message(), "Spend 1 action point").refused("not yours");
    table.load(Stream::Public, &[4]);
    let spent = ann.press(check.message(), "Spend 1 action point").public();
    assert_eq!(
        spent.text(),
        "**Anya** · roll 2\n✅ **Success by 1** · STR (the door)\n\
         d20 (9) + 2 STR + 1 + d6 (4) action point = 16 against DC 15\n1 action point spent on roll 1."
    );
    ann.press(check.message(), "Spend").refused("has had its action point");
    assert_eq!(ann.balance("Anya", "fate"), 4);
    ann.run("/luck").says("2 dice");
}

#[test]
fn fate_is_refused_once_the_sheet_has_changed_or_the_points_are_gone() {
    let table = d20();
    let ann = table.seat("ann");
    let check = ann.run("/check stat:STR difficulty:15");
    set(&table, "Anya", &[("STR", "18")]);
    ann.press(check.message(), "Spend").refused("has changed since that roll");
    assert_eq!(ann.balance("Anya", "fate"), 5);

    let check = ann.run("/check stat:STR difficulty:15");
    for _ in 0..5 {
        ann.run("/check stat:STR fate:true").public().omits("[Spend");
    }
    ann.press(check.message(), "Spend").refused("action point");
    ann.run("/check stat:STR").omits("[Spend");
    assert_eq!(ann.balance("Anya", "fate"), 0);
}

#[test]
fn fate_is_offered_only_where_it_could_count() {
    let table = d20();
    let ann = table.seat("ann");
    table.load(Stream::Public, &[1]);
    ann.run("/check stat:Will difficulty:5").says("a natural 1").omits("[Spend");
    ann.run("/check stat:STR visibility:blind").private().omits("[Spend");
    imperium().seat("ann").run("/check stat:I").omits("[Spend");
}

#[test]
fn fate_keeps_a_hidden_roll_hidden_and_an_opponents_dice() {
    let table = d20();
    let [gm, ann, bob] = table.seats(["gm", "ann", "bob"]);
    table.load(Stream::Public, &[9, 12]);
    let check = ann.run("/check stat:STR against:Boris against_stat:STR visibility:me").private();
    let check = check.says("d20 (9)").says("Boris's d20 (12)");
    for other in [gm, bob] {
        other.press(check.message(), "Spend").refused("out of date");
    }
    table.load(Stream::Public, &[6]);
    let spent = ann.press(check.message(), "Spend").private().silent();
    spent.says("d20 (9) + 2 STR + d6 (6) action point = 17 against Boris's d20 (12)");
}

#[test]
fn faces_stay_out_of_a_members_files() {
    let table = d20();
    let [gm, ann] = table.seats(["gm", "ann"]);
    gm.run("/check stat:STR character:Anya visibility:gm").says("[Spend");
    ann.run("/check stat:STR").says("[Spend");
    let own = ann.run("/mydata export").file_text();
    assert!(own.contains("STR") && !own.contains("faces"), "{own}");
    assert!(!ann.export("Anya").to_string().contains("faces"));
}

#[test]
fn a_second_die_by_fate_stands_beside_the_first() {
    let table = Table::playing("avatar", "open");
    let ann = table.seat("ann");
    set(&table, "Anya", &[("STR", "12")]);
    table.load(Stream::Public, &[3]);
    let check = ann.run("/check stat:STR difficulty:20").says("Failure by 5");
    table.load(Stream::Public, &[11]);
    ann.press(check.message(), "Spend 1 fate point").says("Success by 3").says("best of 2d20 (3, 11)");
}

#[test]
fn a_request_notifies_only_those_asked_and_only_once() {
    let table = imperium();
    let [gm, ann, bob] = table.seats(["gm", "ann", "bob"]);
    let request = gm.run("/gm request stat:Sg who:boris");
    let panel = request.posted().unwrap();
    assert_eq!((&panel.notify[..], &*panel.text), (&[bob.id()][..], "<@103>"));
    ann.press(panel, "Roll").refused("no character left");

    let request = gm.run("/gm request stat:Sg who:Boris, Anya");
    assert_eq!(request.posted().unwrap().notify, [ann.id(), bob.id()]);
    assert!(ann.press(request.posted().unwrap(), "Roll").omits("<@102>").message().notify.is_empty());

    gm.run("/gm npc name:Cultist").done();
    gm.run("/gm request stat:Sg who:Cultist").refused("not one of the living party");
}

#[test]
fn each_player_picks_what_they_are_using() {
    let table = imperium();
    let [gm, ann, bob] = table.seats(["gm", "ann", "bob"]);
    let request = gm.run("/gm request stat:I modifier:-10");
    let panel = request.posted().unwrap();
    let offer = ann.press(panel, "Roll, using…").private().says("Acute Hearing +10").omits("First Aid");
    let menu = menus(offer.message()).next().unwrap();
    let both = Input::Control {
        id: menu.id.clone(),
        values: menu.options.iter().take(2).map(|one| one.value.clone()).collect(),
    };
    bob.send("[both]", both.clone()).refused("no character left");
    table.load(Stream::Public, &[65]);
    let rolled = ann.send("[both]", both.clone()).says("Success by 5");
    let line = "**Anya** ✅ Success by 5 · I 50 + 10 Acute Hearing + 20 Concealment − 10 = 70";
    assert!(render(rolled.posted().unwrap()).contains(line), "{}", render(rolled.posted().unwrap()));
    ann.send("[both]", both).refused("no character left");
    bob.press(panel, "Roll, using…").refused("nothing to pick");
}

#[test]
fn a_gm_rolls_for_the_rest_and_whoever_lacks_the_ability_tests_its_stat() {
    let table = imperium();
    let [gm, ann] = table.seats(["gm", "ann"]);
    let request = gm.run("/gm request stat:first aid");
    let panel = request.posted().unwrap();
    ann.press(panel, "Roll for the rest").refused("Only a GM");
    table.load(Stream::Public, &[52, 36]);
    gm.press(panel, "Roll for the rest")
        .says("a test of First Aid")
        .says("**Anya** ✅ Success by 8 · Sg 40 + 20 First Aid = 60")
        .says("**Boris** ❌ Failure by 1 · Sg 35, rolled d100 (36)")
        .omits("[Roll");
    gm.press(panel, "Roll for the rest").refused("has rolled");
    ann.run("/history").says("`#1` **Anya**").says("`#2` **Boris**");

    // Neither of them has this one.
    let request = gm.run("/gm request stat:Chemistry");
    ann.press(request.posted().unwrap(), "Roll").says("Sg 40, rolled");
}

#[test]
fn hidden_results_for_the_rest_reach_only_their_audience() {
    let table = d20();
    let [gm, ann, bob] = table.seats(["gm", "ann", "bob"]);
    let request = gm.run("/gm request stat:STR difficulty:15 visibility:blind");
    table.load(Stream::Secret, &[9, 17]);
    let blind =
        gm.press(request.posted().unwrap(), "Roll for the rest").private().says("d20 (9)").says("d20 (17)");
    let panel = render(blind.posted().unwrap());
    assert!(blind.dm(ann).is_none() && !panel.contains("d20") && !panel.contains('['), "{panel}");

    let request = gm.run("/gm request stat:STR difficulty:15 visibility:gm");
    table.load(Stream::Public, &[9, 17]);
    let shared = gm.press(request.posted().unwrap(), "Roll for the rest").private();
    let letter = shared.dm(ann).unwrap();
    assert!(letter.text.contains("d20 (9)") && shared.dm(bob).unwrap().text.contains("d20 (17)"));
    assert!(!render(shared.posted().unwrap()).contains("d20"));

    let request = gm.run("/gm request stat:STR difficulty:15 visibility:gm");
    table.load(Stream::Public, &[9]);
    let own = ann.press(request.posted().unwrap(), "Roll").private();
    assert!(!render(own.posted().unwrap()).contains("Spend"));
    bob.press(own.message(), "Spend").refused("out of date");
    table.load(Stream::Public, &[4]);
    let spent = ann.press(own.message(), "Spend").private().says("Success, exactly");
    assert!(spent.dm(gm).unwrap().text.contains("d6 (4)"));
}

#[test]
fn fate_changes_a_result_on_the_request() {
    let table = d20();
    let [gm, ann, bob] = table.seats(["gm", "ann", "bob"]);
    let request = gm.run("/gm request stat:STR difficulty:15 who:Anya");
    table.load(Stream::Public, &[9]);
    let failed = ann.press(request.posted().unwrap(), "Roll").says("❌ Failure by 4");
    bob.press(failed.message(), "Spend").refused("no roll here");
    table.load(Stream::Public, &[5]);
    let passed = ann
        .press(failed.message(), "Spend 1 action point")
        .says("✅ Success by 1")
        .omits("❌")
        .omits("[Spend");
    assert_eq!(passed.message().card.as_ref().unwrap().tone, Tone::Done);
    ann.press(failed.message(), "Spend").refused("no roll here");
    assert_eq!(ann.balance("Anya", "fate"), 4);
}

#[test]
fn the_longest_control_fits_discord() {
    let id = u64::MAX >> 1;
    let action =
        Action::Table(CampaignId(id), AtTable::Request(RequestId(id), RequestMove::Using(CharacterId(id))));
    assert!(action.id().len() <= 100, "{}", action.id());
}
