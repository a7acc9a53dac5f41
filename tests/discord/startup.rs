//! Starting: the token, the invite link and the commands.

use serde_json::{Value, json};

use crate::standin::{APPLICATION, Fault, Order, Route, SERVER, Table};

/// A registered command's contexts and integration types.
fn scope(table: &Table, name: &str) -> Value {
    table.read(|world| {
        let command = world.commands().iter().find(|command| command["name"] == name).unwrap();
        json!([command["contexts"], command["integration_types"]])
    })
}

#[tokio::test]
async fn commands_are_registered_once_with_their_reach() {
    let table = Table::start().await;
    table.logs(&format!("https://discord.com/oauth2/authorize?client_id={APPLICATION}&")).await;
    assert_eq!(scope(&table, "roll"), json!([[0, 1, 2], [0, 1]]));
    assert_eq!(scope(&table, "gm"), json!([[0, 1], [0]]));
    assert_eq!(scope(&table, "sheet"), json!([[0], [0]]));

    table.change(|world| world.gateway.order(&Order::reconnect()));
    table.member("ann").run("/roll dice:1d6").await.public();
    assert_eq!(table.read(|world| world.calls(Route::Register)), 1);
}

#[tokio::test]
async fn one_server_gets_the_commands_when_it_is_named() {
    let mut table = Table::without_bot().await;
    table.env.push(("DISCORD_GUILD_ID", SERVER.to_string()));
    table.start_bot().await;
    assert_eq!(table.read(|world| world.registrations[0].0), Some(SERVER));
    assert_eq!(scope(&table, "roll"), json!([null, null]));
}

#[tokio::test]
async fn an_application_without_user_install_still_gets_its_commands() {
    let mut table = Table::without_bot().await;
    table.change(|world| world.refuses_user_install = true);
    table.start_bot().await;
    assert_eq!(scope(&table, "roll"), json!([[0, 1], [0]]));
    table.logs("tick User Install").await;
}

#[tokio::test]
async fn a_bad_token_ends_it_with_the_fix() {
    let mut table = Table::without_bot().await;
    table.env.push(("DISCORD_TOKEN", "mistyped".into()));
    table.spawn(&[]).exit().await.failed_saying("Reset Token");
    assert!(!table.log().contains("mistyped"));
    assert_eq!(table.read(|world| world.gateway.identifies), 0);
}

#[tokio::test]
async fn a_stumble_at_the_start_is_waited_out() {
    let mut table = Table::without_bot().await;
    for route in [Route::Application, Route::Gateway, Route::Register] {
        table.change(|world| world.fail(route, [Fault::Refuse(503, 0), Fault::Limited { global: true }]));
    }
    table.start_bot().await;
    table.member("ann").run("/roll dice:1d6").await.public();
}

#[tokio::test]
async fn without_the_gateways_address_it_stops_and_looks_nowhere_else() {
    for fault in [Fault::Refuse(404, 0), Fault::Redirect] {
        let table = Table::without_bot().await;
        table.change(|world| world.fail(Route::Gateway, [fault]));
        table.spawn(&[]).exit().await.failed_saying("could not reach Discord");
    }
}
