//! Making a character, and what its player does with it.

use fatekeeper::chat::{ButtonStyle, Reply};
use fatekeeper::commands::{DiceSource, Stream};
use fatekeeper::store::Location;

use crate::harness::{Database, Seat, Table, buttons, parse, png, render};

#[test]
fn a_new_player_is_done_in_under_fifteen_presses() {
    let table = Table::playing("imperium", "secret");
    let cat = table.seat("cat");
    for _ in 0..40 {
        let (end, presses) = cat.accept_defaults(cat.run("/character create").public());
        assert!(presses < 15, "{presses}");
        cat.press(end.says("[Sheet]").message(), "How it was rolled").says("the GM keeps them secret");
    }
    cat.run("/sheet").says("no. 40 of 40");
}

#[test]
fn a_step_is_answered_once_and_only_by_its_owner_or_a_gm() {
    let table = Table::playing("imperium", "open");
    let [gm, bob, cat] = table.seats(["gm", "bob", "cat"]);
    let species = cat.run("/character create");
    bob.press(species.message(), "Squat").refused("someone else's");
    let sex = cat.press(species.message(), "Human");
    cat.press(species.message(), "Ogryn").refused("answered already");

    let again = cat.press(sex.message(), "Back").says("▶ Species");
    let sex = gm.press(again.message(), "Ratling");
    let rolled = cat.press(sex.message(), "Male").says("Ratling").omits("[Back]");
    assert_eq!(cat.run("/character resume").public().text(), rolled.text());
}

#[test]
fn the_same_buttons_work_after_a_restart() {
    let database = Database::new();
    let open = || database.open_with(DiceSource::os());
    let table = open();
    table.seat("gm").run("/campaign create name:Hive system:imperium");
    let ann = table.seat("ann");
    let sex = ann.press(ann.run("/character create name:Anya").message(), "Human");
    let halfway = ann.press(sex.message(), "Female");
    table.close();

    let table = open();
    let end = table.seat("ann").press(halfway.message(), "Roll the rest for me").says("[Sheet]");
    let characteristics =
        halfway.text().lines().filter(|line| line.contains("2d10")).map(String::from).collect::<Vec<_>>();
    assert_eq!(characteristics.len(), 9);
    table.seat("ann").press(end.message(), "How it was rolled").says(&characteristics.join("\n"));
}

#[test]
fn a_request_that_is_delivered_twice_takes_effect_once() {
    let table = Table::playing("imperium", "open");
    let ann = table.seat("ann");
    let before = ann.balance("Anya", "fate");
    let request = ann.request(parse("/fate spend"));
    table.send(request.clone()).public();
    assert_eq!(table.send(request).response.reply, Reply::Repeated);
    assert_eq!(ann.balance("Anya", "fate"), before - 1);
}

#[test]
fn a_discarded_character_still_counts() {
    let table = Table::playing("imperium", "open");
    let cat = table.seat("cat");
    let draft = cat.run("/character create");
    let gone = cat.press(cat.press(draft.message(), "Discard").private().message(), "Discard");
    assert!(gone.posted().unwrap().text.contains("discarded"));
    cat.run("/character resume").refused("no unfinished character");
    cat.run("/character create method:quick");
    cat.run("/sheet").says("no. 2 of 2");
}

#[test]
fn a_name_that_is_taken_is_asked_for_again() {
    let table = Table::playing("imperium", "open");
    let [cat, dan] = table.seats(["cat", "dan"]);
    cat.run("/character create name:ANYA").refused("already a character");
    cat.run("/character create name:Party").refused("for themselves");
    let mut seen = cat.run("/character create name:Kes");
    dan.run("/character create name:Kes method:quick");
    while !seen.text().contains("▶ Name") {
        let main = buttons(seen.message()).find(|button| button.style == ButtonStyle::Main);
        seen = cat.press(seen.message(), &main.unwrap().label.clone());
    }
    let refused =
        cat.submit(cat.press(seen.message(), "Type it").form(), &["boris"]).says("already a character");
    let form = cat.press(refused.message(), "Type it").says("Name: boris");
    cat.submit(form.form(), &["  Kes   the **Second** "]).says("Kes the \\*\\*Second\\*\\*");
}

#[test]
fn a_campaign_can_have_its_gm_approve_each_character() {
    let table = Table::playing("imperium", "secret");
    let [gm, cat] = table.seats(["gm", "cat"]);
    gm.press(gm.run("/campaign settings").message(), "Approve new characters: set to on");
    let waiting = cat.run("/character create name:Kes method:quick").public().says("For a GM");
    cat.press(waiting.message(), "Approve").refused("for a GM to answer");
    cat.run("/sheet").refused("no character in play");

    let inbox = gm.in_dm().press(waiting.dm(gm).unwrap(), "Open the inbox");
    let approved = gm
        .in_dm()
        .press(gm.in_dm().press(inbox.message(), "Approval").message(), "Approve")
        .says("Nothing is waiting");
    assert!(render(approved.posted().unwrap()).contains("[Sheet]") && approved.dm(cat).is_some());
    cat.run("/sheet").says("Kes");
    assert!(gm.balance("Kes", "secret_fate") > 0);
}

#[test]
fn each_audience_gets_its_own_sheet() {
    let table = Table::playing("imperium", "secret");
    let [gm, ann, bob] = table.seats(["gm", "ann", "bob"]);
    gm.run("/gm xp character:Anya amount:777");
    gm.run("/sheet character:anya").private().says("777").says("Secret fate");
    ann.run("/sheet").private().says("777").says("Money").omits("Secret fate");
    for table_view in [
        bob.run("/sheet character:Anya"),
        ann.run("/sheet show:true").public(),
        gm.run("/sheet character:Anya show:true").public(),
    ] {
        table_view.says("WS **").omits("777").omits("Money").omits("Secret fate");
    }
    bob.run("/ledger character:Anya").omits("777");
    let accounts = |seat: Seat| {
        seat.export("Anya")["balances"].as_object().unwrap().keys().cloned().collect::<Vec<_>>().join(" ")
    };
    assert_eq!(
        [bob, ann, gm].map(accounts),
        ["fate damage", "xp money fate damage", "xp money fate secret_fate damage"]
    );
}

#[test]
fn a_member_plays_several_characters() {
    let table = Table::playing("imperium", "open");
    let ann = table.seat("ann");
    ann.run("/character create name:Ada Vey method:quick");
    ann.run("/character list").says("★ **Ada Vey**");
    ann.run("/character use character:Boris").refused("not yours");
    ann.run("/character use character:anya").done();
    ann.press(ann.run("/character retire").message(), "Retire").done();
    ann.run("/roll d6").says("Ada Vey");
    ann.run("/advance character:Anya").refused("retired");
    ann.run("/sheet character:Ayna").refused("Did you mean Anya?");
}

#[test]
fn a_player_edits_what_is_theirs_and_no_more() {
    let table = Table::playing("imperium", "open");
    let [ann, bob] = table.seats(["ann", "bob"]);
    ann.run("/character edit field:injuries value:Broken arm").private().done();
    ann.run("/character edit field:Description value:Tall").private().silent().done();
    assert!(ann.run("/character edit field:Height value:6'").posted().is_some());
    ann.run("/character edit field:WS value:99").refused("that you can change");
    bob.run("/character edit field:Injuries value:none character:Anya").refused("not yours");

    let (form, story) = (ann.run("/character edit"), "Born. ".repeat(660));
    let clash = ann.submit(form.form(), &["Boris", "", &story, "", ""]).refused("already a character");
    assert!(clash.file_text().contains(&story), "what was typed comes back");
    assert!(ann.submit(form.form(), &["Anya Vey", &story, &story, "Broken arm", ""]).posted().is_some());
    let first = bob.run("/sheet character:Vey view:full").says("Broken arm").says("6'");
    bob.press(first.message(), "Next").says("Born.");
}

#[test]
fn a_portrait_is_kept_small_and_outlives_its_upload() {
    let table = Table::playing("imperium", "open");
    let ann = table.seat("ann");
    let picture = png(900, 600);
    ann.upload("character edit", "portrait", &picture[..60]).refused("can't be read as a picture");
    ann.upload("character edit", "portrait", picture).done();
    let shown = image::load_from_memory(ann.run("/sheet show:true").file()).unwrap();
    assert_eq!((shown.width(), shown.height()), (256, 171));
    ann.run("/character edit remove_portrait:true").done();
    assert!(ann.run("/sheet").message().file.is_none());
}

#[test]
fn gear_is_public_and_money_is_not() {
    let table = Table::playing("imperium", "open");
    let [gm, ann, bob] = table.seats(["gm", "ann", "bob"]);
    gm.run("/gm money character:Anya amount:1,000");
    let before = ann.balance("Anya", "money");
    ann.run("/pay amount:2.50 reason:A room").private().says("2 sestertii 50 denarii");
    ann.run("/pay amount:2,5").refused("comma");
    ann.run("/pay amount:99999").refused("No balance goes below zero");
    assert_eq!(ann.balance("Anya", "money"), before - 250);

    ann.run("/gear add item:Lucky skull quantity:3 weight:1.5").public().says("gains Lucky skull ×3");
    ann.run("/gear remove item:skull quantity:4").refused("only Lucky skull ×3");
    ann.run("/gear remove item:skull").public();
    bob.run("/gear list character:Anya").says("Lucky skull ×2").omits("Money");

    let gear = ann.export("Anya")["gear"].clone();
    let bought = ann.run("/gear buy item:respirator quantity:2").private().says("which leaves");
    assert!(!bought.posted().unwrap().text.contains("sestertii"));
    assert!(ann.balance("Anya", "money") < before - 250);
    gm.run("/gm undo entry:7").says("Respirator");
    assert_eq!((ann.balance("Anya", "money"), &ann.export("Anya")["gear"]), (before - 250, &gear));
}

#[test]
fn a_loan_moves_only_when_a_gm_approves() {
    let table = Table::playing("imperium", "open");
    let [gm, ann, bob] = table.seats(["gm", "ann", "bob"]);
    let purses = || (ann.balance("Anya", "money"), bob.balance("Boris", "money"));
    let (hers, his) = purses();
    assert!(ann.run("/pay amount:3 to:Boris reason:A loan").dm(gm).is_some());
    assert_eq!(purses(), (hers, his));
    let request = gm.inbox_item("Payment");
    assert!(gm.press(request.message(), "Approve").dm(bob).is_some());
    gm.press(request.message(), "Approve").refused("dealt with already");
    assert_eq!(purses(), (hers - 300, his + 300));
    bob.run("/ledger").says("from Anya: A loan");
    gm.undo_when_asked().says("A loan");
    assert_eq!(purses(), (hers, his));
}

#[test]
fn an_advance_is_paid_for_rolled_in_public_and_charged_once() {
    let table = Table::playing("imperium", "open");
    let [gm, ann] = table.seats(["gm", "ann"]);
    gm.run("/gm career character:Anya career:Explicator");
    gm.run("/gm set character:Anya field:Wp value:50");
    ann.run("/advance").private().says("needs 100 more XP").omits("**Willpower");
    gm.run("/gm xp character:Anya amount:250");

    let question = ann.press(ann.run("/advance").message(), "Willpower");
    table.load(Stream::Public, &[6]);
    let bought = ann.press(question.message(), "Buy").says("150 XP now");
    let news = render(bought.posted().unwrap());
    assert!(news.contains("Wp 50 → 56") && news.contains("1d10") && !news.contains("XP"), "{news}");
    ann.press(question.message(), "Buy").refused("already bought");
    assert_eq!(ann.balance("Anya", "xp"), 150);

    gm.press(gm.run("/campaign settings").message(), "Lock advances: set to on");
    ann.run("/advance").says("locked").says("Nothing is within reach");
}

#[test]
fn what_needs_the_gm_is_charged_only_when_approved() {
    let table = Table::playing("imperium", "open");
    let [gm, ann] = table.seats(["gm", "ann"]);
    gm.run("/gm xp character:Anya amount:200");
    let ask = || {
        let list = ann.press(ann.run("/advance").message(), "outside the career");
        let found = ann.submit(ann.press(list.message(), "Search").form(), &["ventriloquism"]);
        ann.press(found.message(), "Buy").says("For a GM").omits("[Approve]");
        gm.inbox_item("Approval").says("Ventriloquism")
    };
    assert!(gm.press(ask().message(), "Decline").dm(ann).unwrap().text.contains("Nothing was spent"));

    let request = ask();
    assert_eq!(ann.balance("Anya", "xp"), 200);
    gm.run("/gm xp character:Anya amount:-1");
    gm.press(request.message(), "Approve").refused("needs 1 more XP");
    gm.undo_when_asked();
    assert!(gm.press(request.message(), "Approve").posted().unwrap().text.contains("Ventriloquism"));
    assert_eq!(ann.balance("Anya", "xp"), 0);
    ann.run("/sheet view:abilities").says("Ventriloquism");
}

#[test]
fn a_crash_in_one_command_is_rolled_back_and_stops_nobody_else() {
    let faulty = DiceSource::new(|request, stream| {
        assert!(stream == Stream::Public, "a planted bug");
        DiceSource::seeded(1).dice(request, stream)
    });
    let table = Table::open(Location::Memory, faulty);
    let [gm, ann] = table.seats(["gm", "ann"]);
    gm.run("/campaign create name:Hive system:imperium fate:secret");
    let request = ann.request(parse("/character create method:quick"));
    let id = request.id;
    let response = table.block_on(table.app.handle(request));
    assert!(matches!(&response.reply, Reply::Private(apology) if apology.text.contains(&format!("`{id}`"))));
    ann.run("/character create").says("character no. 1 here");
}

#[test]
fn an_advance_that_can_no_longer_go_ahead_can_be_cleared_by_either_side() {
    let table = Table::playing("imperium", "open");
    let [gm, ann] = table.seats(["gm", "ann"]);
    for clearer in [ann, gm] {
        gm.run("/gm xp character:Anya amount:200");
        let list = ann.press(ann.run("/advance").message(), "outside the career");
        ann.press(ann.press(list.message(), "Pick for me").message(), "Buy").says("For a GM");
        gm.run("/gm xp character:Anya amount:-200");
        let stuck =
            clearer.press(clearer.run("/advance character:Anya").message(), "Go on").refused("out of reach");
        clearer.press(stuck.message(), "Discard it").done();
        ann.run("/advance").omits("Go on");
        gm.run("/gm inbox").says("Nothing is waiting");
    }
}
