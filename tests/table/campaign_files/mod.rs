//! Characters and campaigns as files: round trips, files that are damaged or forged, and files of older releases.

mod characters;
mod damaged;
mod forged;
mod format_1;
mod format_2;
mod in_play;
mod meanwhile;
mod play;
mod quotas;
mod removal;
mod round_trip;
mod under_way;

use std::sync::LazyLock;

use serde_json::Value;

use crate::harness::{Seat, Seen, Table, file_arg, png, text_arg};

const SYSTEMS: [&str; 5] = ["imperium", "avatar", "d20-40k", "aif", "custom"];

const RAT_CATCHER: &str = r#"system = "imperium"

[careers."Rat Catcher"]
text = "Keeps the underhive's vermin down, and knows every drain."
class = "Citizen"
share = 10
scheme = { WS = 1, BS = 1, T = 2, Nv = 2 }
abilities = ["Set Traps", "Silent Move", "Animal Care"]
equipment = ["Knife", "Rope"]
exits = ["Bounty Hunter"]
"#;

fn export(gm: Seat) -> Value {
    gm.run("/campaign export").private().json()
}

fn import(gm: Seat, file: &Value) -> Seen {
    gm.upload("campaign import", "file", file.to_string())
}

/// Whole files are too long to print, so this shows where they first differ.
#[track_caller]
fn assert_same(ours: &str, theirs: &str, case: &str) {
    let same = ours.chars().zip(theirs.chars()).take_while(|(one, other)| one == other).count();
    let [ours, theirs] =
        [ours, theirs].map(|file| file.chars().skip(same.saturating_sub(150)).take(300).collect::<String>());
    assert_eq!(ours, theirs, "{case}");
}

/// An import under another name.
fn import_as(member: Seat, path: &str, bytes: &[u8], name: &str) -> Seen {
    member.run_with(path, [("file", file_arg(bytes)), ("name", text_arg(name))])
}

/// A campaign with one of everything that a file holds. The tests refer to its changes by number.
fn evening(table: &Table) {
    evening_with(table, Some(RAT_CATCHER));
}

/// The same without its house rules, which take longer to load than all the rest takes to play.
fn plain_evening(table: &Table) {
    evening_with(table, None);
}

fn evening_with(table: &Table, house_rules: Option<&str>) {
    let [gm, ann, bob, cat] = table.seats(["gm", "ann", "bob", "cat"]);
    gm.run("/campaign create name:Hive Tertius system:imperium fate:secret").done();
    ann.run("/character create name:Anya method:quick").done(); // 1
    bob.run("/character create name:Boris method:quick").done(); // 2
    gm.run("/gm npc name:Guard").done(); // 3
    gm.run("/gm xp character:party amount:100 reason:Cleared the hab-block").done(); // 4
    gm.run("/gm fate award character:Anya amount:2 reason:Saved the hive").done(); // 5
    gm.run("/gm set character:Anya field:WS value:77").done(); // 6
    gm.run("/gm money character:Boris amount:12.50").done(); // 7
    gm.run("/gm undo").done(); // 8
    ann.run("/gear add item:Lucky tooth weight:0.1").done(); // 9
    gm.run("/gm money character:Anya amount:5").done(); // 10
    ann.upload("character edit", "portrait", png(64, 2)).done();
    if let Some(rules) = house_rules {
        gm.adopt(rules);
    }
    cat.run("/character create name:Cato").done();
    ann.run("/roll dice:4d6kh3 # in the open").done();
    table.wait_days(1);
    bob.run("/check stat:WS against:Anya visibility:blind").done();
    ann.run("/pay amount:1 to:Boris reason:A round").done();
    ann.run("/fate spend reason:Grabs the branch").done();
    table.seat("manager").run("/campaign takeover");
}

/// The export of [`evening`].
fn sample() -> Value {
    static FILE: LazyLock<Value> = LazyLock::new(|| exported(evening));
    FILE.clone()
}

/// The export of [`plain_evening`].
fn plain_sample() -> Value {
    static FILE: LazyLock<Value> = LazyLock::new(|| exported(plain_evening));
    FILE.clone()
}

fn exported(play: fn(&Table)) -> Value {
    let table = Table::new();
    play(&table);
    export(table.seat("gm"))
}
