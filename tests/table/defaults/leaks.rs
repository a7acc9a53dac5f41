//! Nothing reaches a member who was not meant to have it.

use fatekeeper::chat::Arg;
use fatekeeper::commands::{self, Stream};

use super::{back_room, confirmed, posted_in};
use crate::harness::{HOME, Table, file_arg, member, text_arg};

#[test]
fn a_roll_shows_only_where_it_was_made_unless_that_was_the_table() {
    let table = Table::playing("imperium", "secret");
    let [gm, ann, bob] = table.seats(["gm", "ann", "bob"]);
    let (hidden, whisperer) = (back_room(&table), bob.in_private_thread(32));
    ann.run("/roll 1d6 # first").says("roll 1\n");
    hidden.run("/roll 1d100 # Anya dies, fate saves her").public();
    whisperer.run("/roll 1d100 # picks her pocket").public();
    let revealed = hidden.run("/roll 1d8 # the ambush visibility:me");
    hidden.press(revealed.message(), "Reveal").public();

    ann.run("/history").says("first").omits("fate saves").omits("pocket").omits("ambush");
    ann.in_thread(31).run("/roll 1d6 # second").says("roll 2\n");
    ann.run("/luck member:@gm").says("no dice");
    ann.run("/luck member:@bob").says("no dice");
    gm.run("/history").says("second").omits("pocket");
    assert!(!gm.run("/campaign export").file_text().contains("pocket"));
    hidden.run("/history").says("`#1 here`").says("fate saves").says("second").omits("pocket");
    whisperer.run("/luck").says("1 die");

    let moved = [gm, ann].map(|seat| seat.in_server(21));
    moved[0].upload("campaign import", "file", hidden.run("/campaign export").file()).done();
    moved[0].run("/history hidden:true").says("fate saves");
    moved[1].run("/history").says("second").omits("fate saves");
}

#[test]
fn a_reason_goes_only_as_far_as_it_was_told() {
    let table = Table::playing("imperium", "open");
    let [gm, ann, bob] = table.seats(["gm", "ann", "bob"]);
    let receipt = gm.run("/gm money character:Anya amount:-1 reason:Boris picked her pocket tell:nobody");
    gm.run("/gm fate award character:Anya reason:Marked by the cult tell:nobody");
    gm.run("/gm fate award character:Anya reason:Kept her oath");
    gm.run("/gm fate award character:Anya reason:Held the door tell:table");
    ann.in_private_thread(32).run("/fate spend reason:Lies to Boris").done();

    ann.run("/ledger").says("−1 sestertius").says("oath").says("Lies").omits("pocket").omits("cult");
    bob.run("/ledger character:Anya").says("door").omits("cult").omits("oath").omits("Lies");
    gm.run("/ledger character:Anya").says("pocket").says("cult");
    for line in ["/character export", "/character export format:markdown", "/mydata export"] {
        let file = ann.run(line).file_text();
        assert!(file.contains("oath") && !file.contains("pocket") && !file.contains("cult"), "{line}");
    }
    receipt.says("Nobody is told. The amount shows");
}

#[test]
fn a_reason_that_is_published_says_so() {
    for path in ["gm status", "gm set", "gm request"] {
        let reason = commands::find(path).unwrap().params().find(|param| param.name == "reason").unwrap();
        assert!(reason.about.contains("posted to the table"), "/{path}: {}", reason.about);
    }
}

#[test]
fn a_player_cannot_catch_the_gms_commands_in_a_campaign_of_her_own() {
    let table = Table::playing("imperium", "secret");
    let (gm, ann) = (table.seat("gm"), table.seat("ann").in_channel(50));
    ann.run("/campaign create name:Hive. system:imperium").done();
    confirmed(ann, "/campaign add-gm member:@gm", "Make them a GM");
    ann.link(41, false, false).refused("see and write");
    gm.in_channel(41).run("/gm npc name:Malus").refused("no campaign in this channel");

    gm.in_channel(50).run("/gm npc name:Malus").says("-# In Hive.");
    for line in [
        "/gm xp character:Anya amount:1",
        "/gm undo",
        "/gm request stat:WS",
        "/gm session",
        "/gm npc count:2",
    ] {
        gm.run(line).says("-# In Hive Tertius");
    }
}

#[test]
fn a_name_that_fits_an_npc_and_a_players_character_is_asked_about() {
    for npc in ["Malus", "Malus Vex", "Málus"] {
        let table = Table::playing("imperium", "secret");
        let [gm, ann] = table.seats(["gm", "ann"]);
        gm.run(&format!("/gm npc name:{npc}")).done();
        ann.run("/character edit field:Name value:Malus").done();
        let set =
            |who: &str| gm.run(&format!("/gm set character:{who} field:Background value:He is the Magus"));
        set("Malus").refused(&format!("Malus (player), {npc} (NPC)"));

        let rows = gm.complete("gm set", &[("character", "mal")]);
        assert_eq!(rows, ["Malus (player)".into(), format!("{npc} (NPC)")]);
        set(&rows[1]).done().silent();
        ann.run("/sheet character:Malus").omits("Magus");
        assert!(set(&rows[0]).done().posted().is_some());
    }
}

#[test]
fn a_gms_import_is_an_npc_unless_it_names_a_player() {
    let table = Table::playing("imperium", "secret");
    let [gm, ann, bob] = table.seats(["gm", "ann", "bob"]);
    gm.run("/gm npc name:Malus");
    let export = gm.run("/character export character:Malus");
    let file = || ("file", file_arg(export.file()));
    let as_gift = || [file(), ("name", text_arg("Gift")), ("player", Arg::Member(member("ann")))];
    gm.run_with("character import", [file(), ("name", text_arg("Magus"))]).done().silent().says("NPC");
    ann.run("/sheet character:Magus").refused("no character here");

    bob.run_with("character import", as_gift()).refused("Only a GM");
    let gift = gm.run_with("character import", as_gift());
    assert!(posted_in(&gift, HOME.0).contains("Gift"));
    ann.run("/sheet").says(" Gift\n");
}

#[test]
fn a_printed_sheet_is_the_players_copy_unless_the_gm_asks_for_their_own() {
    let table = Table::playing("imperium", "secret");
    let [gm, ann] = table.seats(["gm", "ann"]);
    gm.run("/gm fate award character:Anya reason:Spared the witch");
    gm.run("/gm xp character:Anya amount:5 reason:Untold tell:nobody");
    for format in ["markdown", "pdf"] {
        let line = format!("/character export character:Anya format:{format}");
        assert!(gm.run(&line).file() == ann.run(&line).file(), "{format}");
    }
    assert!(
        gm.run("/character export character:Anya format:markdown secrets:true")
            .file_text()
            .contains("the witch")
    );
    assert!(gm.run("/character export character:Anya").file_text().contains("the witch"));
}

#[test]
fn an_npc_is_previewed_before_it_is_given_and_its_past_stays_the_gms() {
    let table = Table::playing("imperium", "secret");
    let [gm, cat] = table.seats(["gm", "cat"]);
    gm.run("/gm npc name:Malus");
    gm.run("/gm money character:Malus amount:50 reason:Bribe from the cult");
    gm.run("/pay character:Malus to:Boris amount:5 reason:For the names").done();
    gm.run("/gm set character:Malus field:Background value:Once a clerk");
    let preview =
        gm.run("/gm give character:Malus member:@cat").silent().says("Once a clerk").omits("ecret fate");
    cat.run("/sheet character:Malus").refused("no character here");

    gm.press(preview.message(), "Give").done();
    gm.press(preview.message(), "Give").refused("out of date");
    gm.run("/gm money character:Malus amount:1 reason:Wages");
    cat.run("/ledger").says("+50 sestertii").says("Wages").omits("cult").omits("names").omits("Boris");
    gm.run("/ledger character:Malus").says("cult").says("to Boris");

    let taken_back = gm.run("/gm undo entry:7").done();
    gm.press(taken_back.message(), "Put it back").refused("Use /gm give");
    gm.run("/gm undo entry:8").silent().says("Nobody is told");
}

#[test]
fn a_ledger_does_not_follow_a_character_who_has_become_an_npc() {
    let table = Table::playing("imperium", "secret");
    let [gm, ann] = table.seats(["gm", "ann"]);
    gm.run("/gm npc name:Stranger");
    confirmed(gm, "/gm give character:Stranger member:@cat", "Give");
    gm.run("/pay character:Anya to:Stranger amount:1").done();
    ann.run("/ledger").says("to Stranger");
    gm.run("/gm undo entry:4").done();
    gm.run("/gm set character:Stranger field:Name value:The Magus").done();
    ann.run("/ledger").omits("Magus");
}

#[test]
fn an_npcs_figures_and_the_gms_count_of_rolls_are_never_posted() {
    let table = Table::playing("imperium", "secret");
    let [gm, ann] = table.seats(["gm", "ann"]);
    gm.run("/gm npc name:Cultist");
    gm.run("/gm set character:Cultist field:WS value:777");
    gm.run("/gm set character:Cultist field:I value:888");
    table.load(Stream::Public, &[50, 11]);
    let check = gm.run("/check stat:WS character:Anya against:Cultist").private().says("777");
    gm.press(check.message(), "Reveal")
        .public()
        .omits("777")
        .omits("hidden roll")
        .says("WS against Cultist: ❌ Loses\n");
    table.load(Stream::Public, &[11]);
    gm.run("/check stat:WS character:Cultist visibility:everyone")
        .public()
        .omits("777")
        .omits("766")
        .says("Success");
    table.load(Stream::Public, &[11]);
    gm.run("/roll d100<=WS character:Cultist visibility:everyone").public().omits("777").says("11 ✅");
    gm.run("/odds d100<=WS-700 character:Cultist show:true").private();
    ann.run("/history").omits("777").omits(" by ");
    gm.run("/history").says("Success by 766");

    gm.run("/initiative start");
    gm.run("/initiative add name:Cultist").says("888");
    ann.run("/initiative start").says("Cultist").omits("888");
}

#[test]
fn only_the_buyer_sees_a_purchases_check() {
    let table = Table::playing("d20-40k", "open");
    let [gm, ann] = table.seats(["gm", "ann"]);
    gm.run("/gm money character:Anya amount:10");
    table.load(Stream::Public, &[19, 1, 1]);
    let bought = ann.run("/gear buy item:Bolt Pistol").private().says("DC 22").says("19");
    assert_eq!(posted_in(&bought, HOME.0), "**Anya**: Bought Bolt Pistol");
}

#[test]
fn a_word_that_may_mean_a_hidden_roll_is_asked_about() {
    let table = Table::playing("imperium", "secret");
    let [gm, ann] = table.seats(["gm", "ann"]);
    for word in ["blind", "secret", "private", "hidden", "gm"] {
        ann.run(&format!("/roll 1d100 {word}")).private().silent().says("[Only me]");
        ann.in_channel(99).run(&format!("/roll 1d100 {word}")).private().omits("GMs]");
    }
    ann.run("/history").says("None yet");

    let question = ann.run("/roll 1d1+4000 blind");
    let rolled = ann.press(question.message(), "Blind: only the GMs").private().omits("4001");
    assert!(rolled.dm(gm).unwrap().text.contains("4001"));
    ann.press(question.message(), "In the open").refused("out of date");
    ann.press(ann.run("/roll 1d20 secret door").message(), "In the open").public().says("secret door");
    ann.run("/roll 1d20 # secret door").public();
    ann.run("/roll 1d20 secret door visibility:me").private().says("Only you");
}
