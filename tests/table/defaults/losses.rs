//! Nothing is lost by a slip, and there is no way round the GM.

use fatekeeper::commands::Stream;

use super::{confirmed, posted_in};
use crate::harness::{HOME, Seat, Table, render};

fn score(gm: Seat, stat: &str) -> i64 {
    gm.export("Anya")["sheet"]["characteristics"][stat].as_i64().unwrap()
}

#[test]
fn a_bare_undo_acts_at_once_only_on_the_very_last_command() {
    let table = Table::playing("imperium", "open");
    let [gm, ann] = table.seats(["gm", "ann"]);
    for slip in ["/gm request stat:WS", "/gm request stat:Nonsense", "/campaign settings"] {
        gm.run("/gm xp character:Anya amount:100");
        gm.run(slip);
        gm.run("/gm undo").silent().says("Undo this").says("+100 XP");
    }
    gm.run("/gm xp character:Anya amount:100");
    table.wait_days(7);
    gm.run("/gm undo").silent().says("Undo this");
    assert_eq!(ann.balance("Anya", "xp"), 400);

    gm.run("/gm xp character:Anya amount:5");
    gm.complete("gm undo", &[("entry", "")]);
    gm.run("/gm undo").done();
    gm.run("/gm undo").silent().says("Undo this").says("+100 XP");
    assert_eq!(ann.balance("Anya", "xp"), 400);
}

#[test]
fn an_undo_can_be_undone_again_and_again() {
    let table = Table::playing("imperium", "secret");
    let [gm, ann] = table.seats(["gm", "ann"]);
    let state = || {
        (
            gm.export("Anya")["sheet"].clone(),
            gm.export("Anya")["balances"].clone(),
            gm.run("/character list").text(),
        )
    };
    let buy = || _ = ann.press(ann.press(ann.run("/advance").message(), "Torture").message(), "Buy").done();
    let changes: [&dyn Fn(); 5] = [
        &|| _ = gm.run("/gm xp character:Anya amount:250").done(),
        &|| _ = gm.run("/gm career character:Anya career:Explicator").done(),
        &buy,
        &|| _ = gm.run("/gm npc name:Guard").done(),
        &|| _ = gm.run("/gm status character:Anya status:dead").done(),
    ];
    for (change, first) in changes.into_iter().zip((3..).step_by(5)) {
        let before = state();
        change();
        let after = state();
        for (number, expected) in (first..).zip([&before, &after, &before, &after]) {
            gm.run(&format!("/gm undo entry:{number}")).done();
            assert_eq!(&state(), expected, "#{number}");
        }
    }
    gm.in_server(21).upload("campaign import", "file", gm.run("/campaign export").file()).done();
}

#[test]
fn only_a_change_to_the_same_value_blocks_an_undo() {
    let table = Table::playing("imperium", "open");
    let gm = table.seat("gm");
    let skill = score(gm, "WS");
    for edit in ["WS value:90", "BS value:91", "Abilities value:+Swim", "Abilities value:+Law", "WS value:92"]
    {
        gm.run(&format!("/gm set character:Anya field:{edit}")).done();
    }
    gm.run("/gm undo entry:4").done();
    gm.run("/gm undo entry:5").done();
    gm.run("/sheet character:Anya").says("Law").omits("Swim");
    gm.run("/gm undo entry:3").refused("changed again since").says("[Undo #7]");
    gm.run("/gm set character:Anya field:BS value:93");
    gm.run("/gm undo entry:7").done();
    gm.run("/gm undo entry:3").done();
    assert_eq!([score(gm, "WS"), score(gm, "BS")], [skill, 93]);

    for value in [60, 70, 60] {
        gm.run(&format!("/gm set character:Anya field:T value:{value}")).done();
    }
    gm.run("/gm undo entry:13").refused("changed again since").says("[Undo #14]");
}

#[test]
fn a_sign_edits_a_text_and_loses_none_of_it() {
    let table = Table::playing("imperium", "open");
    let gm = table.seat("gm");
    let set =
        |field: &str, value: &str| gm.run(&format!("/gm set character:Anya field:{field} value:{value}"));
    set("Injuries", "Left leg broken");
    set("Injuries", "+Body graze");
    assert_eq!(gm.export("Anya")["profile"]["injuries"], "Left leg broken; Body graze");
    set("Injuries", "+Cut, deep, -left leg broken");
    assert_eq!(gm.export("Anya")["profile"]["injuries"], "Body graze; Cut, deep");
    set("Injuries", "-Limp").refused("Limp is not among the injuries");
    set("Injuries", "-Body graze; -Cut, deep");
    assert_eq!(gm.export("Anya")["profile"]["injuries"], "");

    set("Languages", "Low Gothic");
    set("Languages", "+Cant");
    assert_eq!(gm.export("Anya")["sheet"]["languages"], "Low Gothic; Cant");
    set("Background", "- born in the hive");
    set("Background", "+Owes money, -5 a week, -ish");
    set("Background", "-An orphan").refused("To replace it all");
    assert_eq!(gm.export("Anya")["profile"]["background"], "- born in the hive; Owes money, -5 a week, -ish");

    for typed in ["Limp", "-10 to WS", "＋Prone, +10 to BS", "−Limp"] {
        set("Conditions", typed).done();
    }
    assert_eq!(gm.export("Anya")["profile"]["conditions"], "-10 to WS; Prone, +10 to BS");
}

#[test]
fn the_table_is_told_when_a_player_changes_their_injuries_or_conditions() {
    let table = Table::playing("imperium", "open");
    let [gm, ann] = table.seats(["gm", "ann"]);
    gm.run("/gm set character:Anya field:Injuries value:Left leg broken");
    gm.run("/gm set character:Anya field:Conditions value:Poisoned");
    let healed = ann.in_private_thread(32).run("/character edit field:Injuries value:none");
    assert_eq!(posted_in(&healed, HOME.0), "**Anya**: Injuries Left leg broken → none");
    let cured = ann.submit(ann.run("/character edit").form(), &["Anya", "", "", "", ""]);
    assert_eq!(posted_in(&cured, HOME.0), "**Anya**: Conditions Poisoned → none");
}

#[test]
fn a_private_thread_is_no_place_to_change_a_sheet_unseen() {
    let table = Table::playing("d20-40k", "open");
    let ann = table.seat("ann");
    ann.run("/damage amount:2 ignore_armour:true").public().silent();
    for (line, news) in [("/heal amount:2", "Hit points"), ("/gear add item:Rope", "gains Rope")] {
        assert!(posted_in(&ann.in_private_thread(32).run(line), HOME.0).contains(news));
    }
}

#[test]
fn an_entered_character_waits_for_a_gm_who_alone_sees_its_balances() {
    let table = Table::playing("custom", "open");
    let [gm, cat] = table.seats(["gm", "cat"]);
    let mut seen = cat.run("/character create name:Cheat method:enter");
    while seen.text().contains("[Type it]") {
        let form = cat.press(seen.message(), "Type it");
        let typed = form.form().inputs.iter().map(|input| match &input.label {
            label if label.contains("XP") => "1000000",
            _ if input.value.is_empty() => &input.placeholder,
            _ => &input.value,
        });
        seen = cat.submit(form.form(), &typed.collect::<Vec<_>>());
    }
    cat.run("/sheet character:Cheat").refused("no character here");
    assert!(render(seen.dm(gm).unwrap()).contains("1000000 XP"));
    seen.says("For a GM").omits("1000000");

    let item = gm.inbox_item("Approval").says("1000000 XP");
    gm.press(item.message(), "Approve").done();
    assert_eq!(cat.balance("Cheat", "xp"), 1_000_000);
}

#[test]
fn the_gms_learn_how_much_a_member_erased() {
    let table = Table::playing("imperium", "open");
    let (gm, cat) = (table.seat("gm"), table.seat("cat").in_private_thread(32));
    cat.run("/character create name:First method:quick");
    cat.run("/character create name:Second");
    let third = cat.run("/character create name:Third");
    cat.press(cat.press(third.message(), "Discard").message(), "Discard").done();
    let erased = cat.erase();
    assert!(render(erased.dm(gm).unwrap()).contains("1 character and 2 drafts"));
    gm.run("/gm log").says("A member erased their data, with 1 character and 2 drafts").omits("<@104>");
    gm.run("/gm undo entry:4").refused("can't be undone");
}

#[test]
fn a_listed_weight_stands_and_what_cannot_be_bought_waits_for_a_gm() {
    let table = Table::playing("imperium", "open");
    let [gm, ann] = table.seats(["gm", "ann"]);
    for item in ["Power armour", "power armours", "Power armour."] {
        ann.run(&format!("/gear add item:{item} weight:0")).refused("only a GM can change that");
    }
    let asked = ann.run("/gear add item:Power armour").private().says("waits for a GM");
    assert!(render(asked.dm(gm).unwrap()).contains("Power armour"));
    ann.run("/gear list").omits("Power armour");

    let item = gm.inbox_item("Gear");
    assert_eq!(posted_in(&gm.press(item.message(), "Approve"), HOME.0), "**Anya** gains Power armour.");
    gm.run("/gear add item:Power armour weight:2 character:Anya").done();
    ann.run("/gear list").says("Power armour ×2 · 2 Enc each");
}

#[test]
fn a_failed_purchase_is_logged_and_stands_until_a_gm_or_the_sessions_end_lifts_it() {
    let table = Table::playing("d20-40k", "open");
    let [gm, ann] = table.seats(["gm", "ann"]);
    gm.run(&format!("/gm money character:Anya amount:{}", 30 - gm.balance("Anya", "money")));
    gm.run("/gm money character:Anya amount:-25");
    let fail = || {
        table.load(Stream::Public, &[1]);
        let failed = ann.run("/gear buy item:Bolt Pistol").says("Could not get").done();
        ann.run("/gear buy item:bolt pistol quantity:1").refused("tried for Bolt Pistol already");
        failed
    };
    let failed = fail();
    assert!(failed.posted().is_none());
    gm.run("/gm log").says("Anya: Could not get Bolt Pistol");
    gm.run("/ledger character:Anya").says("DC 22");

    gm.in_dm().press(failed.dm(gm).unwrap(), "Allow another try").done();
    fail();
    gm.run("/gm xp character:Anya amount:100");
    gm.run("/gm undo").done();
    ann.run("/gear buy item:Bolt Pistol").refused("tried for Bolt Pistol already");
    gm.press(gm.run("/gm session").message(), "Confirm").done();
    fail();
    assert_eq!(ann.balance("Anya", "money"), 5);
}

#[test]
fn only_a_gm_brings_back_the_dead() {
    for system in ["d20-40k", "aif"] {
        let table = Table::playing(system, "open");
        let [gm, ann] = table.seats(["gm", "ann"]);
        let wound = ann.run("/damage amount:500 ignore_armour:true").says("death's door");
        ann.run("/condition remove name:At death's door").refused("for a GM to decide");
        gm.press(gm.press(wound.message(), "GM decides").message(), "Let it stand").says("dead");
        ann.run("/heal amount:1000 character:Anya").refused("is dead");
        gm.run("/gm status character:Anya status:alive").done();
        ann.run("/heal amount:1000").refused("only a GM can bring them back");
        gm.run("/gm xp character:Anya amount:5000");
        ann.run("/advance").says("Nothing is within reach");
        gm.run("/heal amount:1000 character:Anya").done().omits("dead");
    }
}

#[test]
fn combatants_are_characters_and_not_names() {
    let table = Table::playing("imperium", "open");
    let [gm, ann, bob] = table.seats(["gm", "ann", "bob"]);
    gm.run("/initiative start");
    ann.run("/initiative join").done();
    ann.run("/character edit field:Name value:Vera");
    ann.run("/initiative join").refused("in the fight already");

    bob.run("/initiative join dice:1").done();
    gm.run("/gm npc name:Boris");
    gm.run("/initiative add name:Boris (NPC) dice:999").done();
    gm.run("/gm set character:Boris (NPC) field:Name value:The Magus");
    ann.run("/initiative start").says("Vera").omits("Anya").omits("Magus");
    assert_eq!(gm.complete("initiative remove", &[("name", "")]), ["Boris #1", "Vera", "Boris #3"]);
    gm.run("/initiative remove name:Boris #1").done();
    bob.run("/initiative join").refused("in the fight already");
}

#[test]
fn a_gm_added_by_mistake_cannot_take_the_campaign() {
    let table = Table::playing("imperium", "open");
    let [gm, dan] = table.seats(["gm", "dan"]);
    let question = gm.run("/campaign add-gm member:@dan").silent();
    dan.run("/gm party").refused("Only a GM");
    gm.press(question.message(), "Make them a GM").done();
    dan.run("/campaign remove-gm member:@gm").refused("longest-serving");
    confirmed(dan, "/campaign delete", "Delete");
    dan.run("/campaign purge").refused("longest-serving");
    dan.press(gm.run("/campaign purge").message(), "Destroy for good").refused("longest-serving");

    gm.run("/campaign restore").done();
    confirmed(gm, "/campaign remove-gm member:@gm", "Step down");
    dan.appoint("gm");
    gm.run("/campaign remove-gm member:@dan").refused("longest-serving");
}

#[test]
fn a_character_that_someone_else_made_survives_its_players_erasure() {
    let table = Table::playing("imperium", "open");
    let [gm, ann, bob] = table.seats(["gm", "ann", "bob"]);
    gm.run("/gm xp character:Anya amount:70 reason:Her own deed");
    let sheet = gm.export("Anya")["sheet"].clone();
    gm.run("/gm give character:Anya member:@bob").done();
    gm.run("/gm npc name:Anya");
    let erased = bob.erase();
    assert_eq!(gm.export("Anya 2")["sheet"], sheet);
    assert!(render(erased.dm(gm).unwrap()).contains("**Anya 2**, whom someone else made"));
    gm.run("/sheet character:Boris").refused("no character here");
    gm.run("/gm log").says("Anya 2: given to a new player");

    confirmed(gm, "/gm give character:Anya 2 member:@ann", "Give");
    ann.run("/ledger").says("70 XP").says("Her own deed");
}

#[test]
fn others_records_stay_whole_when_a_member_erases() {
    let table = Table::playing("imperium", "open");
    let [gm, ann, bob, dan] = table.seats(["gm", "ann", "bob", "dan"]);
    table.load(Stream::Public, &[1, 100]);
    let hidden = ann.run("/check stat:WS against:Boris visibility:me");
    gm.run("/gm xp character:Anya amount:70 reason:Held the door");
    gm.run("/gm set character:Anya field:Background value:A clerk reason:Agreed");
    bob.run("/character edit field:Name value:Brak");
    bob.erase();
    ann.press(hidden.message(), "Reveal")
        .says("d100 (1)")
        .says("Someone's WS")
        .says("Wins by")
        .omits("Boris");

    confirmed(gm, "/campaign add-gm member:@dan", "Make them a GM");
    gm.erase();
    ann.run("/ledger").says("Held the door").says("a former member");
    dan.run("/gm log").says("Agreed");
    dan.run("/gm undo entry:4").done();
}

#[test]
fn one_member_cannot_use_up_a_servers_campaigns_and_a_manager_can_clear_deleted_ones() {
    let table = Table::new();
    let [ann, bob, manager] = table.seats(["ann", "bob", "manager"]);
    for number in 0..25 {
        ann.run(&format!("/campaign create name:Spam {number} system:custom")).done();
        confirmed(ann, "/campaign delete", "Delete");
    }
    ann.run("/campaign create name:One more system:custom").refused("25 campaigns");
    bob.in_channel(50).run("/campaign create name:Mine system:custom").done();

    let notice = manager.run("/campaign clear").says("25 deleted campaigns").omits("Destroy");
    assert!(render(notice.dm(ann).unwrap()).contains("Spam 24"));
    ann.run("/campaign export campaign:Spam 3").says("can destroy it from");
    ann.run("/campaign restore campaign:Spam 3").done();
    table.wait_days(6);
    manager.run("/campaign clear").silent().omits("Destroy");
    table.wait_days(1);
    confirmed(manager, "/campaign clear", "Destroy for good").says("24 campaigns");
    assert_eq!(ann.complete("gm party", &[("campaign", "")]), ["Spam 3"]);
}

#[test]
fn every_reply_to_a_gm_warns_of_a_pending_claim() {
    let table = Table::playing("imperium", "open");
    let [gm, ann, manager] = table.seats(["gm", "ann", "manager"]);
    table.closed_dms.borrow_mut().insert(gm.id());
    manager.run("/campaign unlink").done();
    manager.run("/campaign takeover campaign:Hive Tertius").done();
    for line in ["/campaign link", "/gm party", "/gm xp character:Nobody amount:1", "/sheet character:Anya"] {
        gm.run(line).says("can take this campaign");
    }
    gm.press(gm.run("/gm party").message(), "Show NPCs").says("can take this campaign");
    ann.run("/sheet").omits("can take this campaign");
    gm.run("/campaign takeover refuse:true").done().omits("can take this campaign");
    gm.run("/gm party").omits("can take this campaign");
}

#[test]
fn an_imported_campaign_says_so() {
    let table = Table::playing("imperium", "open");
    let gm = table.seat("gm");
    gm.in_server(21).upload("campaign import", "file", gm.run("/campaign export").file()).done();
    table.seat("ann").in_server(21).run("/campaign info").says("Imported from a file");
    gm.run("/campaign info").omits("Imported");
}

#[test]
fn invisible_letters_make_no_name_and_tell_none_apart() {
    let table = Table::playing("imperium", "open");
    let [gm, ann, cat] = table.seats(["gm", "ann", "cat"]);
    cat.run("/character create name:Anya\u{200B} method:quick").refused("already a character");
    for blank in ["\u{3164}", "\u{2800}\u{2800}"] {
        ann.run(&format!("/character edit field:Name value:{blank}")).refused("needs a letter");
        ann.run(&format!("/gear add item:{blank}")).refused("blank");
        ann.run(&format!("/macro save name:{blank} dice:1d6")).refused("blank");
        gm.in_channel(50).run(&format!("/campaign create name:{blank} system:custom")).refused("blank");
    }
    gm.in_channel(50).run("/campaign create name:Hive\u{2060} Tertius system:custom").refused("already has");
}

#[test]
fn an_undo_cannot_take_a_campaign_past_a_limit() {
    let table = Table::playing("custom", "open");
    let [gm, ann] = table.seats(["gm", "ann"]);
    let carried = ann.export("Anya")["gear"].as_array().unwrap().len();
    ann.run("/gear add item:Pebble").done();
    ann.run("/gear remove item:Pebble").done();
    for number in carried..200 {
        ann.run(&format!("/gear add item:Thing {number}")).done();
    }
    gm.run("/gm undo entry:4").refused("200 kinds");

    for _ in 0..50 {
        gm.run("/gm npc count:20").done();
    }
    let guard = gm.complete("gm status", &[("character", "(NPC)")]).remove(0);
    let retired = gm.run(&format!("/gm status character:{guard} status:retired"));
    gm.run("/gm npc name:One more").done();
    gm.press(retired.message(), "Undo").refused("at most 1000 NPCs");
}
