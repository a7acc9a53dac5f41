//! What the table is shown is what happened.

use fatekeeper::chat::{Reply, Tone};
use fatekeeper::commands::Stream;

use super::{back_room, posted_in};
use crate::harness::{Database, HOME, Table, parse, render};

#[test]
fn a_requests_failures_look_like_failures() {
    let table = Table::playing("imperium", "open");
    let [gm, ann, bob] = table.seats(["gm", "ann", "bob"]);
    let request = gm.run("/gm request stat:I modifier:-45");
    let [_, last] = [ann, bob].map(|player| {
        table.load(Stream::Public, &[98]);
        player.press(request.posted().unwrap(), "Roll")
    });
    let card = last.message().card.clone().unwrap();
    assert_eq!((card.body.matches('❌').count(), card.body.contains(['✓', '✅'])), (2, false));
    assert_eq!(card.title, "The GM asks for a test of Initiative, with a penalty of 45");
    assert!(!matches!(card.tone, Tone::Done | Tone::Plain | Tone::Waiting));
}

#[test]
fn the_dead_are_skipped_and_shown_as_down() {
    let table = Table::playing("d20-40k", "open");
    let [gm, ann, bob] = table.seats(["gm", "ann", "bob"]);
    gm.run("/initiative start");
    ann.run("/initiative join dice:30");
    bob.run("/initiative join dice:20");
    gm.run("/initiative add name:Cultist dice:10");
    gm.run("/initiative next").says("Anya");
    bob.run("/damage amount:500");
    gm.run("/initiative next").says("**Round 1** · **Cultist**");
    gm.run("/gm status character:Anya status:dead");
    gm.run("/initiative next").says("**Round 2** · The party is down");
    gm.run("/initiative start")
        .says("▶ **Cultist**")
        .says("~~Anya~~ · dead")
        .says("~~Boris~~")
        .says("9/6, down");
    gm.run("/gm status character:Boris status:dead");

    gm.run("/initiative add name:Hound dice:25");
    gm.run("/initiative remove name:Cultist");
    gm.run("/initiative start").says("▶ **Hound**");
    gm.run("/initiative remove name:Hound");
    gm.run("/initiative next").refused("Everyone is down");
    gm.run("/gm status character:Anya status:alive");
    gm.run("/initiative next").says("Anya");
}

#[test]
fn decimals_break_ties_in_initiative() {
    for style in [None, Some("avrae"), Some("dice-maiden"), Some("foundry")] {
        let table = Table::playing("imperium", "open");
        let gm = table.seat("gm");
        style.map(|style| gm.run(&format!("/macro style style:{style}")));
        gm.run("/initiative start");
        for (name, dice, tiebreak) in [("Slow", "15.2", 6), ("Quick", "15.8", 1), ("Last", "1d1-1.5", 1)] {
            table.load(Stream::Public, &[tiebreak, tiebreak]);
            gm.run(&format!("/initiative add name:{name} dice:{dice}")).done();
        }
        // Avrae and Dice Maiden round a total towards zero.
        let last = if matches!(style, Some("avrae" | "dice-maiden")) { "  0" } else { "-0.5" };
        gm.run("/initiative start").says(&format!("`15.8` Quick\n`15.2` Slow\n`{last}` Last"));
    }
}

#[test]
fn names_match_in_a_fight_as_they_do_everywhere() {
    let table = Table::playing("imperium", "open");
    let [gm, ann, bob] = table.seats(["gm", "ann", "bob"]);
    ann.run("/character edit field:Name value:Ann Vey");
    bob.run("/character edit field:Name value:Éloïse Roux");
    gm.run("/gm npc name:Guard Captain Malus");
    gm.run("/initiative start");
    gm.run("/initiative add name:Roux").says("Éloïse Roux");
    gm.run("/initiative add name:Ann dice:12").says("Ann Vey");
    ann.run("/initiative join").refused("in the fight already");
    gm.run("/initiative add name:Guard dice:3").says("your NPC **Guard Captain Malus**");
    ann.run("/initiative start").says("Guard").omits("Malus");
}

#[test]
fn accents_do_not_count_in_any_search() {
    let table = Table::playing("imperium", "open");
    let [gm, bob] = table.seats(["gm", "bob"]);
    bob.run("/character edit field:Name value:Éloïse Roux");
    bob.run("/gear add item:Épée");
    assert_eq!(gm.complete("sheet", &[("character", "elo")]), ["Éloïse Roux"]);
    assert_eq!(bob.complete("gear remove", &[("item", "epee")]), ["Épée"]);
    gm.run("/gm xp character:eloise amount:1").says("Éloïse Roux");
    bob.run("/gear remove item:epee").done();
}

#[test]
fn the_history_has_the_name_that_the_table_saw() {
    let table = Table::playing("imperium", "open");
    let [gm, ann] = table.seats(["gm", "ann"]);
    gm.run("/gm npc name:Stranger");
    gm.run("/check stat:WS character:Stranger visibility:everyone").public();
    gm.run("/gm set character:Stranger field:Name value:The Magus");
    ann.run("/history").says("**Stranger**").omits("Magus").omits("<@101>");
}

#[test]
fn news_stays_in_a_public_thread_or_a_forums_post_and_otherwise_goes_home() {
    let table = Table::playing("imperium", "open");
    let gm = table.seat("gm");
    gm.link(60, true, true).done();
    let places = [
        (gm.in_thread(31), 31),
        (gm.in_channel(60).in_thread(61), 61),
        (gm.in_private_thread(32), HOME.0),
        (back_room(&table).in_thread(42), HOME.0),
        (gm.in_dm(), HOME.0),
    ];
    for ((gm, channel), status) in places.into_iter().zip(["retired", "alive"].iter().cycle()) {
        let lines = [
            "set character:Anya field:WS value:+1".into(),
            format!("status character:Anya status:{status}"),
            "request stat:WS".into(),
        ];
        for line in lines {
            assert!(!posted_in(&gm.run(&format!("/gm {line}")), channel).is_empty());
        }
    }
}

#[test]
fn a_term_has_its_right_plural() {
    let table = Table::playing("custom", "open");
    let gm = table.seat("gm");
    gm.adopt("[terms]\nfate = \"Benny\"");
    gm.run("/gm fate award character:Anya amount:3").says("3 Bennies");
    gm.run("/sheet character:Anya").says("Bennies").omits("Bennys");
}

#[test]
fn a_second_press_says_what_the_first_did() {
    let table = Table::playing("imperium", "open");
    let [gm, ann, bob] = table.seats(["gm", "ann", "bob"]);
    gm.run("/gm career character:Anya career:Explicator");
    gm.run("/gm xp character:Anya amount:250");
    let question = ann.press(ann.run("/advance").message(), "Torture");
    ann.press(question.message(), "Buy").done();
    ann.press(question.message(), "Buy").refused("already bought").says("Torture").omits("/character create");
    bob.press(question.message(), "Buy").refused("someone else's").omits("Torture");

    let draft = ann.run("/character create name:Kes");
    ann.press(draft.message(), "Roll the rest for me").done();
    ann.press(draft.message(), "Roll the rest for me").refused("finished already");
}

#[test]
fn a_stored_sheet_that_cannot_be_read_is_our_fault() {
    let (database, log) = (Database::new(), tempfile::NamedTempFile::new().unwrap());
    let table = database.open();
    let ann = table.seat("ann");
    table.seat("gm").run("/campaign create name:Hive system:imperium");
    ann.run("/character create name:Anya method:quick");
    let damage = "UPDATE characters SET sheet = json_set(sheet, '$.age', 'Zq')";
    database.connect().execute(damage, []).unwrap();

    let logger = tracing_subscriber::fmt().with_ansi(false).with_writer(log.reopen().unwrap());
    let _logging = tracing::subscriber::set_default(logger.finish());
    let request = ann.request(parse("/sheet character:Anya"));
    let id = request.id;

    let Reply::Private(reply) = table.block_on(table.app.handle(request)).reply else {
        panic!("not private")
    };
    let (reply, log) = (render(&reply), std::fs::read_to_string(log).unwrap());
    assert!(reply.contains("went wrong on my side") && reply.contains(&format!("`{id}`")), "{reply}");
    assert!(log.contains("can't be read") && log.contains(&id.to_string()), "{log}");
    assert!(!reply.contains("Zq") && !log.contains("Zq"));
}
