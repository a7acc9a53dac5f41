//! `fatekeeper doctor`, and the same findings in the log of a bot that starts.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use serde_json::json;

use crate::campaign;
use crate::standin::{Exit, Fault, Route, Table, World};

async fn doctor(table: &Table) -> Exit {
    table.spawn(&["doctor"]).exit().await
}

/// Asserts that the line about a subject has this verdict and these words.
#[track_caller]
fn finds(exit: &Exit, verdict: &str, subject: &str, words: &str) {
    let start = format!("{verdict:<6}{subject} ");
    let found = exit.output.lines().any(|line| line.starts_with(&start) && line.contains(words));
    assert!(found, "expected {start:?} with {words:?} in:\n{}", exit.output);
    assert_eq!(exit.success, !exit.output.contains("FAULT"), "{}", exit.output);
}

fn misconfigure(world: &mut World) {
    let settings = &mut world.application.settings;
    settings["interactions_endpoint_url"] = json!("https://example.org/hook-secret");
    settings["bot_require_code_grant"] = json!(true);
    settings["integration_types_config"] =
        json!({"0": {"oauth2_install_params": {"scopes": ["applications.commands"], "permissions": "0"}}});
}

#[tokio::test]
async fn a_running_bot_has_no_faults() {
    let (table, ..) = campaign::ready().await;
    let exit = doctor(&table).await;
    for subject in ["Token", "Endpoint", "Server install", "Add App", "User install", "Servers", "Commands"] {
        finds(&exit, "ok", subject, "");
    }
    finds(&exit, "ok", "Database", "1 campaign");
    finds(&exit, "ok", "Disk", "free");
}

#[tokio::test]
async fn a_first_host_gets_each_fix_and_nothing_is_changed() {
    let table = Table::without_bot().await;
    table.change(|world| {
        misconfigure(world);
        world.application.servers.clear();
    });
    let exit = doctor(&table).await;
    finds(&exit, "FAULT", "Endpoint", "General Information");
    finds(&exit, "FAULT", "Server install", "Code Grant");
    finds(&exit, "FAULT", "Add App", "Default Install Settings");
    finds(&exit, "note", "User install", "tick User Install");
    finds(&exit, "note", "Servers", "oauth2/authorize");
    finds(&exit, "FAULT", "Commands", "None are registered");
    finds(&exit, "ok", "Database", "doesn't exist yet");
    assert!(!exit.output.contains("hook-secret"));
    assert_eq!(fs::read_dir(table.folder.path()).unwrap().count(), 0);
    assert_eq!(table.read(|world| (world.calls(Route::Register), world.gateway.identifies)), (0, 0));
}

#[tokio::test]
async fn the_bot_logs_the_same_findings_and_starts_in_spite_of_them() {
    let mut table = Table::without_bot().await;
    table.change(|world| {
        misconfigure(world);
        world.fail(Route::Commands, [Fault::Stall]);
    });
    table.start_bot().await;
    table.member("ann").run("/roll dice:1d6").await.public();
    table.change(World::release);
    for words in ["Endpoint: An Inter", "Add App: The button adds", "Commands: All", "Database: ", "Disk: "] {
        table.logs(words).await;
    }
}

#[tokio::test]
async fn what_cannot_be_read_stops_nothing() {
    let mut table = Table::without_bot().await;
    table.change(|world| world.application.settings["bot_public"] = json!("perhaps"));
    table.change(|world| world.fail(Route::Servers, [Fault::Refuse(404, 0); 2]));
    table.start_bot().await;
    let exit = doctor(&table).await;
    finds(&exit, "note", "Token", "can't read");
    finds(&exit, "note", "Servers", "did not list");
    finds(&exit, "ok", "Commands", "globally");
}

#[tokio::test]
async fn commands_that_are_outdated_doubled_or_meant_for_another_server_are_faults() {
    let mut table = Table::start().await;
    table.logs("Commands: All").await;
    let ours = table.read(|world| world.commands().to_vec());
    table.change(|world| world.application.commands.insert(Some(200), ours));
    finds(&doctor(&table).await, "FAULT", "Commands", "copies in server 200");
    table.change(|world| {
        world.application.commands.get_mut(&None).unwrap()[0]["options"] = json!([{"name": "old"}]);
    });
    finds(&doctor(&table).await, "FAULT", "Commands", "another version");
    table.env.push(("DISCORD_GUILD_ID", "777".into()));
    finds(&doctor(&table).await, "FAULT", "Servers", "not in 777");
}

#[tokio::test]
async fn the_machine_is_checked_whatever_is_wrong_with_the_token() {
    let mut table = Table::without_bot().await;
    let notes = b"These are my campaign notes, and not a database at all.".repeat(20);
    fs::write(table.database(), &notes).unwrap();
    for (token, words) in [("mistyped", "Reset Token"), ("", "not set")] {
        table.env.push(("DISCORD_TOKEN", token.into()));
        let exit = doctor(&table).await;
        finds(&exit, "FAULT", "Token", words);
        finds(&exit, "FAULT", "Database", "restore a backup");
    }
    assert_eq!(fs::read(table.database()).unwrap(), notes);
    fs::write(table.database(), "").unwrap();
    finds(&doctor(&table).await, "ok", "Database", "will be brought up to date");
    assert_eq!(fs::read(table.database()).unwrap(), b"");
    table.env.push(("FATEKEEPER_DB", table.database().join("inside.db").display().to_string()));
    finds(&doctor(&table).await, "FAULT", "Database", "No file can be made");
}

#[tokio::test]
async fn the_files_of_a_bot_that_crashed_or_stopped_are_left_byte_for_byte() {
    let (mut table, ..) = campaign::ready().await;
    let log = PathBuf::from(format!("{}-wal", table.database().display()));
    for crashed in [true, false] {
        if crashed {
            table.bot().kill().await;
        } else {
            table.start_bot().await;
            table.stop_bot().await;
        }
        let files = || -> BTreeMap<_, _> {
            let paths = fs::read_dir(table.folder.path()).unwrap().map(|file| file.unwrap().path());
            paths.map(|path| (path.clone(), fs::read(path).unwrap())).collect()
        };
        let before = files();
        assert_eq!(before.get(&log).is_some_and(|log| !log.is_empty()), crashed);
        finds(&doctor(&table).await, "ok", "Database", "1 campaign");
        assert!(files() == before, "crashed: {crashed}");
    }
}
