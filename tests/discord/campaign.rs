//! A campaign that is ready to play, for tests that are about something else.

use serde_json::Value;

use crate::standin::{Fault, Member, Route, Table};

pub const CREATE: &str = "/campaign create name:Hive Tertius system:imperium fate:secret";

/// The bot runs, and `ann` plays Vel in the campaign of `gm`. Returns those two members.
pub async fn ready() -> (Table, Member, Member) {
    let table = Table::start().await;
    let (gm, ann) = (table.member("gm"), table.member("ann"));
    gm.run(CREATE).await;
    ann.run("/character create name:Vel method:quick").await.public();
    (table, gm, ann)
}

/// A character's JSON export, as this member may see it.
pub async fn export(member: &Member, character: &str) -> Value {
    let answer = member.run(&format!("/character export character:{character}")).await.private();
    let (_, bytes) = answer.message().files.first().unwrap_or_else(|| panic!("no file: {}", answer.text()));
    serde_json::from_slice(bytes).unwrap()
}

/// Vel's export under the name Twin, to be imported.
pub async fn twin(member: &Member) -> Vec<u8> {
    let mut character = export(member, "Vel").await;
    character["name"] = "Twin".into();
    character.to_string().into()
}

pub async fn balance(member: &Member, character: &str, account: &str) -> i64 {
    export(member, character).await["balances"][account].as_i64().unwrap()
}

/// How many of an export's ledger entries give this reason.
pub fn entries(export: &Value, reason: &str) -> usize {
    export["ledger"].as_array().unwrap().iter().filter(|entry| entry["reason"] == reason).count()
}

/// Makes the member's next requests wait, behind an upload that stalls until the world releases it.
pub async fn hold_up(table: &Table, member: &Member) {
    let downloads = table.change(|world| {
        world.fail(Route::Download, [Fault::Stall]);
        world.calls(Route::Download)
    });
    member.attach("/character import file:slow.json", b"{}").dispatch();
    table.until("the download to start", |world| world.calls(Route::Download) > downloads).await;
}
