//! Buttons that were posted in each format, with the drafts, fights, requests and inbox behind them. In every later
//! release, each must do what it did when it was posted.

use std::collections::BTreeMap;
use std::fs;

use fatekeeper::chat::{Input, Reply};
use fatekeeper::commands::{DiceSource, Stream};
use fatekeeper::dice::Style;
use fatekeeper::rules::procedure::Token;
use fatekeeper::store::backup;
use fatekeeper::views::action::{Action, Anywhere, decode};
use serde::{Deserialize, Serialize};

use crate::harness::{
    Database, HOME, NAMES, Seat, Seen, Table, Widget, all_variants, fixture, is_refusal, variant,
};

const LATEST: u32 = 2;
const DATABASE: &str = "under-way.sqlite";
const CONTROLS: &str = "controls.json";

/// One use of a control, and what came of it.
#[derive(Clone, Serialize, Deserialize)]
struct Posted {
    label: String,
    member: String,
    channel: u64,
    id: String,
    values: Vec<String>,
    came_of_it: String,
}

/// Uses a control again, and returns what came of it in the words of [`Posted::came_of_it`].
fn press(table: &Table, control: &Posted) -> (String, Seen) {
    let member = NAMES.into_iter().find(|name| *name == control.member).unwrap();
    let input = Input::Control { id: control.id.clone(), values: control.values.clone() };
    let seen = table.seat(member).in_channel(control.channel).send(&control.label, input);
    let reply = match seen.response.reply {
        _ if is_refusal(&seen.response) => "a refusal",
        Reply::Public(_) => "a public reply",
        Reply::Private(_) => "a private reply",
        Reply::Update(_) => "a rewrite",
        Reply::Form(_) => "a form",
        Reply::Suggest(_) | Reply::Repeated => "nothing",
    };
    (format!("{reply}{}", if seen.response.changed { " and a change" } else { "" }), seen)
}

fn posted(format: u32) -> Vec<Posted> {
    serde_json::from_slice(&fs::read(fixture(format, CONTROLS)).unwrap()).unwrap()
}

#[test]
fn every_kind_of_posted_control_does_what_it_did() {
    for format in 1..=LATEST {
        // Migrated once, as a host's would be.
        let migrated = Database::copy_of(&fixture(format, DATABASE));
        migrated.open().close();
        let mut controls = posted(format).into_iter().peekable();
        while controls.peek().is_some() {
            // One copy serves until a control changes it.
            let copy = Database::copy_of(&migrated.path());
            let table = copy.open();
            for control in controls.by_ref() {
                let (came_of_it, seen) = press(&table, &control);
                assert_eq!(
                    came_of_it,
                    control.came_of_it,
                    "[{}] {}: {}",
                    control.label,
                    control.id,
                    seen.text()
                );
                if seen.response.changed {
                    break;
                }
            }
            table.close();
        }
    }
}

#[test]
fn what_was_under_way_in_format_1_can_be_finished() {
    let database = Database::copy_of(&fixture(1, DATABASE));
    let table = database.open();
    let [gm, ann, bob, cat] = table.seats(["gm", "ann", "bob", "cat"]);
    let controls = posted(1);

    let cato = cat.press(cat.run("/character resume draft:Cato").message(), "Roll the rest for me");
    gm.press(cato.message(), "Approve").done().says("Cato");
    let cat_next_door = cat.in_channel(50);
    cat_next_door.accept_defaults(cat_next_door.run("/character resume")).0.done();
    assert_eq!(cat_next_door.complete("character use", &[("character", "")]), ["Kes"]);

    gm.run("/initiative start").says("round 1").says("▶ **Cultist**").says("Anya").omits("Boris");
    ann.run("/initiative join").refused("in the fight already");
    gm.run("/initiative next").says("Round 1").says("Anya");
    ann.run("/initiative next").says("Round 2").says("Cultist");

    let roll = controls.iter().find(|control| control.id.contains("Answer")).unwrap();
    let input = || Input::Control { id: roll.id.clone(), values: Vec::new() };
    bob.send("[Roll]", input()).refused("no character left");
    ann.send("[Roll]", input()).done().says("Anya").says("Boris").omits("has yet to roll");

    let before = gm.balance("Boris", "money");
    let payment = gm.inbox_item("Payment");
    gm.press(payment.message(), "Approve").done();
    assert_eq!(gm.balance("Boris", "money"), before + 100);
    for (kind, name) in [("Import", "Twin"), ("Approval", "Dano")] {
        let item = gm.inbox_item(kind);
        gm.press(item.message(), "Approve").done();
        bob.run(&format!("/sheet character:{name}")).says(&format!(" {name}\n"));
    }
}

/// Leaves something of every kind under way, and returns each control that was posted on the way.
fn play(table: &Table) -> Vec<Posted> {
    let met = std::cell::RefCell::new(Vec::new());
    let note = |reader: Seat, seen: Seen| {
        let letters = seen.response.outbox.iter().flat_map(|letter| Widget::on(&letter.message));
        met.borrow_mut().extend(letters.chain(Widget::in_reply(&seen.response.reply)).map(|widget| Posted {
            label: widget.label,
            member: reader.name.into(),
            channel: reader.place.channel.0,
            id: widget.id,
            values: widget.values,
            came_of_it: String::new(),
        }));
        seen
    };
    let run = |seat: Seat, line: &str| note(seat, seat.run(line));
    let press = |seat: Seat, seen: &Seen, label: &str| note(seat, seat.press(seen.message(), label));
    let [gm, ann, bob, cat, dan] = table.seats(["gm", "ann", "bob", "cat", "dan"]);

    run(gm, "/campaign create name:Hive Tertius system:imperium fate:secret");
    run(ann, "/character create name:Anya method:quick");
    run(bob, "/character create name:Boris method:quick");
    run(gm, "/gm npc count:16 name:Guard");
    for _ in 0..11 {
        run(gm, "/gm xp character:party amount:100");
    }
    for number in 0..11 {
        run(ann, &format!("/macro save name:blade {} dice:1d8", char::from(b'a' + number)));
    }
    table.closed_dms.borrow_mut().insert(bob.id());
    run(gm, "/gm fate award character:Boris amount:2 tell:player");
    run(gm, "/gm fate award character:Anya");
    gm.adopt(super::RAT_CATCHER);
    note(gm, gm.upload("campaign rules", "file", "[terms]\nweight = \"stone\""));

    let mut cato = run(cat, "/character create name:Cato");
    for _ in 0..2 {
        cato = press(cat, &cato, &Widget::on(cato.message())[0].label);
    }
    press(cat, &cato, "Discard");
    press(cat, &run(cat, "/character create name:Paper method:enter"), "Human");
    press(gm, &run(gm, "/campaign settings"), "Approve new characters");
    run(dan, "/character create name:Dano method:quick");
    super::import_as(bob, "character import", bob.run("/character export").file(), "Twin").done();
    let outside = press(ann, &run(ann, "/advance"), "ability from outside");
    press(ann, &outside, "Search");
    met.borrow_mut().last_mut().unwrap().values = vec!["Swim".into()];

    let fight = run(gm, "/initiative start");
    press(ann, &fight, "Join");
    run(gm, "/initiative add name:Cultist dice:999");
    run(gm, "/initiative next");
    let fight = run(gm, "/initiative start");
    note(bob, bob.run("/initiative start"));
    press(dan, &fight, "Join");
    met.borrow_mut().last_mut().unwrap().values = vec!["Dan".into(), "1d20".into()];
    let request = note(ann, gm.run("/gm request stat:I modifier:-10 reason:Footsteps"));
    bob.press(request.posted().unwrap(), "Roll").done();

    for line in ["/roll dice:1d20", "/roll dice:1d6 visibility:gm", "/pay amount:1 to:Boris", "/fate spend"] {
        run(ann, line);
    }
    for line in
        ["/history", "/ledger", "/macro list", "/character retire", "/mydata erase", "/character edit"]
    {
        run(ann, line);
    }
    met.borrow_mut().last_mut().unwrap().values[1] = "Tall".into();
    run(ann, "/character edit field:Injuries");
    met.borrow_mut().last_mut().unwrap().values = vec!["A limp".into()];
    note(gm, table.seat("manager").run("/campaign takeover"));
    press(gm, &run(gm, "/campaign add-gm member:@other_gm"), "Make them a GM");
    for line in
        ["/gm log", "/gm party", "/character list", "/campaign rules", "/gm fate reveal character:Anya"]
    {
        run(gm, line);
    }
    for line in ["/campaign add-gm member:@ann", "/campaign remove-gm member:@gm", "/campaign delete"] {
        run(gm, line);
    }
    press(gm, &run(gm, "/gm session"), "Change amounts");
    press(gm, &run(gm, "/campaign settings"), "Rename the campaign");
    met.borrow_mut().last_mut().unwrap().values = vec!["Hive Quartus".into()];
    for kind in ["Takeover", "Approval", "Import", "Payment", "Fate request", "Not delivered", "Hidden roll"]
    {
        press(gm, &run(gm, "/gm inbox"), kind);
    }

    let [gm, cat] = [gm, cat].map(|seat| seat.in_channel(50));
    run(gm, "/campaign create name:Next Door system:d20-40k");
    let mut kes = run(cat, "/character create name:Kes method:points");
    while !kes.text().contains("Use the suggestion") {
        kes = press(cat, &kes, &Widget::on(kes.message())[0].label);
    }
    let gm = gm.in_channel(60);
    run(gm, "/roll dice:1d20");
    let mut step = run(gm, "/character create");
    for label in ["I am the GM", "AIF", "Fate: none"] {
        step = press(gm, &step, label);
    }
    gm.press(gm.run("/campaign delete").message(), "Delete").done();
    run(gm, "/campaign purge campaign:Our AIF campaign");

    let [gm, ann, bob] = ["gm", "ann", "bob"].map(|name| table.seat(name).in_channel(70));
    run(gm, "/campaign create name:Sump system:imperium fate:open");
    run(ann, "/character create name:Anya method:quick");
    run(bob, "/character create name:Boris method:quick");
    press(gm, &run(gm, "/gm session amount:5"), "Confirm");
    press(ann, &run(ann, "/shop"), "Axe");
    run(ann, "/gear add item:Lamp");
    press(ann, &run(ann, "/gear list"), "Lamp");
    for line in
        ["/help", "/sheet", "/recap", "/note add text:Mine seen_by:me", "/note list", "/roll dice:1d20 blind"]
    {
        run(ann, line);
    }
    note(ann, gm.run("/gm loot items:Rope, Idol money:4"));
    table.wait_days(-1);
    run(gm, "/gm request stat:WS who:Boris");
    table.wait_days(1);
    for line in [
        "/gm fate award character:party",
        "/gm npc name:Spy",
        "/gm give character:Spy member:@bob",
        "/gm fight foes:Cultist",
    ] {
        run(gm, line);
    }
    run(gm, "/damage amount:500 location:Head character:Cultist");
    run(gm, "/initiative end");
    run(gm, "/gm fight foes:2 Cultist");
    note(gm, note(bob, bob.run("/damage amount:500 location:Head")));

    let [gm, ann, bob] = [gm, ann, bob].map(|seat| seat.in_channel(80));
    run(gm, "/campaign create name:Spire system:d20-40k fate:secret");
    run(ann, "/character create name:Anya method:quick");
    run(bob, "/character create name:Boris method:quick");
    run(ann, "/check stat:Fortitude");
    table.load(Stream::Public, &[1]);
    note(gm, ann.run("/gear buy item:Bolt Pistol"));
    table.load(Stream::Public, &[2]);
    run(ann, "/attack target:Boris modifier:-50");

    let [gm, ann] = [gm, ann].map(|seat| seat.in_channel(90));
    run(gm, "/campaign create name:Hulk system:imperium fate:secret");
    run(ann, "/character create name:Anya method:quick");
    for line in ["/gm set character:Anya field:T value:=10", "/gm npc name:Brute like:Chaos Marine"] {
        run(gm, line);
    }
    let mut blows = (0..9).map(|_| run(gm, "/attack target:Anya modifier:100 character:Brute"));
    assert!(blows.any(|blow| blow.text().contains("Let it stand")));
    table.wait_days(-7);
    table.seat("manager").run("/campaign clear");
    table.wait_days(7);
    run(table.seat("manager"), "/campaign clear");

    // These are made by hand, because it would take long lists to have them posted.
    let topic = Token::of(&ann.complete("help", &[("topic", "(career")])[0]);
    let mut met = met.take();
    let anya = met.iter().find_map(|control| control.id.split_once("\"Retire\":")).unwrap().1;
    let cato = Widget::on(cato.message()).pop().unwrap().id;
    let (anya, cato) = (anya.trim_end_matches(['}', ']']), cato.split(['[', ',']).nth(3).unwrap());
    let distant = [
        ("ann", format!(r#"{{"a":{{"Help":[{},0]}}}}"#, serde_json::to_string(&topic).unwrap())),
        ("ann", format!(r#"{{"t":[1,{{"Sheet":[{anya},0,true]}}]}}"#)),
        ("ann", format!(r#"{{"t":[1,{{"Offers":[{anya},0]}}]}}"#)),
        ("cat", format!(r#"{{"t":[1,{{"Resume":{cato}}}]}}"#)),
        ("cat", Action::from(Anywhere::Styled(cat.id(), Style::Avrae, "1d6".into())).id()),
    ];
    met.extend(distant.map(|(member, id)| Posted {
        label: "Next".into(),
        member: member.into(),
        channel: HOME.0,
        id,
        values: Vec::new(),
        came_of_it: String::new(),
    }));
    met
}

/// To keep the controls of a new format, raise [`LATEST`] and run this with `--ignored`.
#[test]
#[ignore = "it writes the fixtures, and refuses to replace them"]
fn write_the_fixtures() {
    let database = Database::new();
    let table = database.open_with(DiceSource::seeded(1));
    let met = play(&table);
    table.close();
    let fixture = |name| fixture(LATEST, name);
    backup(&database.path(), &fixture(DATABASE)).unwrap();
    let mut kinds = BTreeMap::new();
    for control in met.into_iter().rev() {
        let value = control.values.first().filter(|value| value.contains('"')).map_or("", String::as_str);
        let kind = format!("{}{value}", control.id)
            .replace(|letter: char| letter.is_ascii_digit() || letter == '-', "");
        if !kinds.contains_key(&kind) {
            let copy = Database::copy_of(&fixture(DATABASE));
            let (came_of_it, seen) = press(&copy.open(), &control);
            kinds.extend((!is_refusal(&seen.response)).then_some((kind, Posted { came_of_it, ..control })));
        }
    }
    let met: Vec<_> = kinds.values().map(|control| variant(&decode(&control.id).unwrap())).collect();
    assert_eq!(all_variants().filter(|one| !met.contains(one)).collect::<Vec<_>>(), []);
    let lines = kinds.values().map(|control| serde_json::to_string(control).unwrap());
    fs::write(fixture(CONTROLS), format!("[\n{}\n]\n", itertools::join(lines, ",\n"))).unwrap();
}
