//! Dice at the table: who sees a roll, macros, odds, requested checks and fights.

use fatekeeper::chat::{Address, Reply};
use fatekeeper::commands::Stream;

use crate::harness::{Table, buttons, render};

#[test]
fn a_roll_outside_a_campaign_is_not_stored() {
    let table = Table::new();
    let [ann, bob] = table.seats(["ann", "bob"]);
    for ann in [ann, ann.in_dm()] {
        table.load(Stream::Public, &[14]);
        let roll = ann.run("/roll 1d20+6 dex save").public().says("= **20**").says("dex save");
        assert!(!roll.response.changed);
        table.load(Stream::Public, &[2]);
        ann.press(roll.message(), "Roll again").public().says("= **8**");
        bob.press(roll.message(), "Roll again").refused("someone else's roll");
    }
    ann.run("/roll d20 visibility:gm").refused("no GM to see");
    ann.run("/roll d20 visibility:blind").refused("no GM to see");
    ann.run("/roll p 4d6kk3").refused("^");
    ann.press(ann.run("/roll p d20").private().message(), "Reveal").public().says("1 hidden roll that day");
}

#[test]
fn an_ambiguous_roll_asks_in_private_and_keeps_its_visibility() {
    let table = Table::playing("imperium", "open");
    let ann = table.seat("ann");
    for (visibility, public) in [("everyone", true), ("me", false)] {
        let question =
            ann.run(&format!("/roll 1d10x10 visibility:{visibility}")).private().says("more than one way");
        let label = buttons(question.message()).next().unwrap().label.clone();
        let rolled = ann.press(question.message(), &label).done();
        assert_eq!(matches!(rolled.response.reply, Reply::Public(_)), public);
    }
}

#[test]
fn each_visibility_reaches_its_own_audience() {
    let table = Table::playing("imperium", "open");
    let [gm, ann, bob] = table.seats(["gm", "ann", "bob"]);
    ann.run("/roll 1d1+100").public().says("roll 1");
    let mine = ann.run("/roll 1d1+200 visibility:me").private().silent().says("201");
    let shared = ann.run("/roll 1d1+300 visibility:gm").private().says("301");
    let blind = ann.run("/roll 1d1+400 visibility:blind").private().omits("401").omits("Reveal");
    assert!(shared.dm(gm).unwrap().text.contains("301") && blind.dm(gm).unwrap().text.contains("401"));
    bob.run("/roll d6").says("roll 2");

    gm.run("/gm inbox").says("301").says("401").omits("201");
    gm.run("/history hidden:true").says("301").says("401").omits("201");
    ann.run("/history hidden:true").says("201").says("301").omits("401");
    bob.run("/history hidden:true").says("None yet");

    assert!(ann.press(shared.message(), "Roll again").private().dm(gm).is_some());
    ann.press(blind.message(), "Roll again").private().omits("401");
    ann.press(blind.dm(gm).unwrap(), "Reveal").refused("Only a GM");
    gm.press(mine.message(), "Reveal").refused("out of date");

    ann.press(mine.message(), "Reveal").public().says("201").says("roll 3").says("5 hidden rolls that day");
    ann.press(mine.message(), "Reveal").refused("public already");
    assert!(gm.in_dm().press(blind.dm(gm).unwrap(), "Reveal").posted().unwrap().text.contains("401"));
    bob.run("/history").says("`#4`").says("(revealed)").omits("301");
}

#[test]
fn rolls_use_the_sheet_and_the_members_macros() {
    let table = Table::playing("imperium", "open");
    let [gm, ann, bob] = table.seats(["gm", "ann", "bob"]);
    gm.run("/gm set character:Anya field:WS value:45");
    ann.run("/macro save name:swing dice:1d100<=WS").done().omits("⚠️");
    table.load(Stream::Public, &[40]);
    ann.run("/roll swing").public().says("40").says("45");
    bob.run("/roll swing").refused("isn't dice");
    assert_eq!(ann.complete("roll", &[("dice", "sw")]), ["sw", "swing", "savage d8 +1 # Savage Worlds"]);
    assert_eq!(ann.complete("roll", &[("dice", "d100<=weap")]), ["d100<=weap", "d100<=Weapon_Skill"]);

    let odds = ann.run("/odds dice:1d100<=WS").private().says("**45%**");
    assert!(odds.file().starts_with(b"\x89PNG"));
    ann.run("/odds dice:2d6 show:true").public().says("Mean **7.00**");

    ann.run("/macro save name:d6 dice:1").refused("read as dice");
    ann.run("/macro save name:loop dice:loop+1").refused("uses itself");
    ann.in_dm().run("/macro save name:Swing dice:d100<=BS").says("It was").says("won't roll here");
    ann.run("/macro delete name:SWING").done();
    ann.run("/macro list").says("no macros");
}

#[test]
fn a_check_shows_its_margin_and_knows_the_off_hand() {
    let table = Table::playing("imperium", "open");
    let [gm, ann] = table.seats(["gm", "ann"]);
    gm.run("/gm set character:Anya field:WS value:52");
    gm.run("/gm set character:Anya field:Abilities value:none");
    table.load(Stream::Public, &[44]);
    let check = ann.run("/check stat:weapon skill off_hand:true").public().says("Failure by 12, matched");
    table.load(Stream::Public, &[30]);
    ann.press(check.message(), "Roll again").says("Success by 2");
    ann.run("/check stat:WS against:Boris against_stat:I").says("Boris");
    ann.run("/check stat:Wepon Skill").refused("Did you mean Weapon Skill?");
    ann.run("/check stat:WS character:Boris").refused("not yours");
}

#[test]
fn luck_weighs_only_rolls_that_were_public_from_the_start() {
    let table = Table::playing("imperium", "open");
    let ann = table.seat("ann");
    table.load(Stream::Public, &[6; 12]);
    ann.run("/roll 12d6");
    ann.press(ann.run("/roll 50d6 visibility:me").message(), "Reveal");
    table
        .seat("bob")
        .run("/luck member:ann")
        .says("12 dice")
        .says("remarkably high")
        .says("Top faces: **12**")
        .says("2.0 of each");
}

#[test]
fn a_requested_check_shows_who_has_yet_to_roll() {
    let table = Table::playing("imperium", "open");
    let [gm, ann, bob] = table.seats(["gm", "ann", "bob"]);
    gm.run("/gm request stat:I difficulty:15").refused("difficulty");
    let request = gm.run("/gm request stat:Nv reason:Something moves").private();
    let panel = request.posted().unwrap();
    ann.press(panel, "Roll").says("**Anya** ❌ Failure by").says("Boris has yet to roll");
    ann.press(panel, "Roll").refused("no character left");
    bob.press(panel, "Roll").omits("yet to roll").omits("[Roll]");

    let blind = gm.run("/gm request stat:I visibility:blind");
    let rolled = ann.press(blind.posted().unwrap(), "Roll").private().omits("d100");
    assert!(rolled.dm(gm).unwrap().text.contains("d100"));
    assert!(render(rolled.posted().unwrap()).contains("**Anya** has rolled"));
}

#[test]
fn a_fight_keeps_its_order_in_one_message() {
    let table = Table::playing("imperium", "open");
    let [gm, ann, bob] = table.seats(["gm", "ann", "bob"]);
    for name in ["Anya", "Boris"] {
        gm.run(&format!("/gm set character:{name} field:I value:60"));
        gm.run(&format!("/gm set character:{name} field:S value:200"));
    }
    let start = gm.run("/initiative start").public();
    table.load(Stream::Public, &[2]);
    ann.press(start.message(), "Join");
    ann.run("/initiative join").refused("that roll stands");
    table.load(Stream::Public, &[5]);
    let joined = bob.run("/initiative join");
    assert!(matches!(joined.response.outbox[0].to, Address::Message(..)));
    ann.run("/initiative add name:Cultist dice:99").refused("Only a GM");

    let first = gm.press(start.message(), "Begin").says("round 1").says("▶ **Boris**");
    gm.press(start.message(), "Begin").refused("out of date");
    ann.press(first.message(), "Next turn").refused("only they or the GM");
    bob.press(first.message(), "Next turn").says("▶ **Anya**");
    assert!(render(gm.run("/initiative add name:Cultist dice:99").posted().unwrap()).contains("▶ **Anya**"));
    ann.run("/initiative next").public().says("**Round 2** · **Cultist**");
    assert!(render(gm.run("/initiative remove name:cultist").posted().unwrap()).contains("▶ **Boris**"));
    gm.run("/initiative end").public();
    ann.press(first.message(), "Join").refused("no fight");
}

#[test]
fn a_fight_needs_no_campaign() {
    let table = Table::new();
    let [ann, bob] = table.seats(["ann", "bob"]);
    let start = ann.run("/initiative start");
    table.load(Stream::Public, &[11, 1]);
    bob.submit(bob.press(start.message(), "Join").form(), &["Kes", "1d20+2"]).says("` 13` Kes");
    bob.run("/initiative join name:Again").refused("that roll stands");
    bob.press(start.message(), "End").refused("who started");
    ann.press(start.message(), "End").says("over");
}
