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

use fatekeeper::chat::{Arg, Input, Upload};
use serde_json::Value;

use crate::harness::{Seat, Seen, Table};

const SYSTEMS: [&str; 5] = ["imperium", "avatar", "d20-40k", "aif", "custom"];

/// One of the files that were kept of a format.
fn fixture(format: u32, name: &str) -> std::path::PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests/fixtures", &format!("format-{format}"), name].iter().collect()
}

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
    serde_json::from_slice(gm.run("/campaign export").private().file()).unwrap()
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
    let file = Arg::File(Upload { name: "upload".into(), bytes: bytes.into() });
    let args = vec![("file".into(), file), ("name".into(), Arg::Text(name.into()))];
    member.send(path, Input::Command { path: path.into(), args })
}

fn adopt(gm: Seat, rules: &str) {
    let proposal = gm.upload("campaign rules", "file", rules);
    gm.press(proposal.message(), "Use these rules").done();
}

fn picture() -> Vec<u8> {
    let shade = |x, y| image::Rgb([u8::try_from(x).unwrap(), u8::try_from(y).unwrap(), 90]);
    let mut png = std::io::Cursor::new(Vec::new());
    image::RgbImage::from_fn(64, 2, shade).write_to(&mut png, image::ImageFormat::Png).unwrap();
    png.into_inner()
}

/// A campaign with one of everything that a file holds. The tests refer to its changes by number.
fn evening(table: &Table) {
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
    ann.upload("character edit", "portrait", picture()).done();
    adopt(gm, RAT_CATCHER);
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
    let table = Table::new();
    evening(&table);
    export(table.seat("gm"))
}
