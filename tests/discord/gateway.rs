//! The gateway goes wrong in every way that it can.

use serenity::futures::future::join_all;

use crate::campaign::{self, balance};
use crate::standin::{CHANNEL, Greeting, Order, Route, Table, World};

async fn rolls(table: &Table) {
    table.member("ann").run("/roll dice:1d1+41").await.public().says("42");
}

/// Does something to a running bot, and checks that it comes back with one new session.
async fn starts_afresh_after(harm: impl FnOnce(&mut World)) {
    let table = Table::start().await;
    rolls(&table).await;
    table.change(harm);
    table.until("a new session", |world| world.gateway.identifies >= 2).await;
    rolls(&table).await;
    assert_eq!(table.read(|world| (world.gateway.identifies, world.calls(Route::Register))), (2, 1));
}

#[tokio::test]
async fn it_resumes_and_misses_nothing() {
    let table = Table::start().await;
    let harms = [Order::Drop, Order::reconnect(), Order::invalid_session(true), Order::Close(Some(4000))];
    for (earlier, harm) in harms.iter().enumerate() {
        rolls(&table).await;
        table.change(|world| world.gateway.order(harm));
        rolls(&table).await;
        table.until("a resume", |world| world.gateway.resumes == earlier + 1).await;
    }
    assert_eq!(table.read(|world| world.gateway.identifies), 1);
}

#[tokio::test]
async fn it_resumes_from_the_last_event_when_heartbeats_go_unacknowledged() {
    let mut table = Table::without_bot().await;
    table.change(|world| world.gateway.heartbeat_ms = 1_500);
    table.start_bot().await;
    // Each round adds two events: READY or RESUMED, and a roll.
    for seen in [2, 4] {
        rolls(&table).await;
        table.change(|world| world.gateway.go_deaf());
        table.until("a resume", |world| world.gateway.resumed_from >= seen).await;
    }
    rolls(&table).await;
    table.until("a close frame", |world| world.gateway.goodbyes.contains(&4000)).await;
    assert_eq!(table.read(|world| world.gateway.identifies), 1);
}

#[tokio::test]
async fn a_command_that_expired_while_the_connection_was_down_takes_no_effect() {
    let (table, gm, _) = campaign::ready().await;
    let before = balance(&gm, "Vel", "xp").await;
    let a_minute_old = |amount| {
        let award = gm.prepare(&format!("/gm xp character:Vel amount:{amount} tell:nobody"));
        let id = award.id - (60_000 << 22);
        award.tamper(|it| it["id"] = id.to_string().into())
    };
    // On a live connection an old id means only that the bot's clock is wrong, so the command is carried out.
    a_minute_old(1).dispatch().answer().await;
    table.change(|world| world.gateway.order(&Order::Drop));
    a_minute_old(100).dispatch();
    table.logs("skipped a request").await;
    assert_eq!(balance(&gm, "Vel", "xp").await, before + 1);
}

#[tokio::test]
async fn it_closes_its_session_when_it_stops() {
    let mut table = Table::start().await;
    rolls(&table).await;
    table.stop_bot().await;
    table.until("a close frame", |world| world.gateway.goodbyes == [1000]).await;
}

/// These wait on the bot's own timers, so they share one test and wait together.
#[tokio::test]
async fn it_starts_a_new_session_when_the_old_one_is_beyond_saving() {
    let closing = |code| starts_afresh_after(move |world| world.gateway.order(&Order::Close(code)));
    let resuming_into = |greetings: Vec<Greeting>| {
        starts_afresh_after(|world| {
            world.gateway.greetings.extend(greetings);
            world.gateway.order(&Order::reconnect());
        })
    };
    let only_an_ack = Greeting::Answer(Order::Send(r#"{"op":11}"#.into()));
    tokio::join!(
        starts_afresh_after(|world| world.gateway.order(&Order::invalid_session(false))),
        closing(Some(4009)),
        closing(None),
        resuming_into(vec![Greeting::Hang]),
        resuming_into(vec![only_an_ack]),
    );
}

#[tokio::test]
async fn resumes_that_keep_failing_are_given_up() {
    let table = Table::start().await;
    rolls(&table).await;
    table.change(|world| {
        world.gateway.greetings.extend(vec![Greeting::Answer(Order::Close(Some(4000))); 100_000]);
        world.gateway.order(&Order::Drop);
    });
    table.logs("keeps closing the connection").await;
    let identifies = table.change(|world| {
        world.gateway.greetings.clear();
        world.gateway.identifies
    });
    table.until("a new session", |world| world.gateway.identifies > identifies).await;
    rolls(&table).await;
}

#[tokio::test]
async fn a_fatal_close_code_ends_it_with_a_plain_message() {
    let cases =
        [(4004, "Reset Token"), (4010, "shards"), (4011, "shards"), (4012, "Upgrade"), (4014, "Upgrade")];
    join_all(cases.map(|(code, words)| async move {
        let mut table = Table::without_bot().await;
        table.change(|world| world.gateway.greetings.push_back(Greeting::Answer(Order::Close(Some(code)))));
        table.spawn(&[]).exit().await.failed_saying(words);

        table.start_bot().await;
        rolls(&table).await;
        table.change(|world| world.gateway.order(&Order::Close(Some(code))));
        table.bot().exit().await.failed_saying(words);
        assert_eq!(table.read(|world| world.gateway.identifies), 2);
    }))
    .await;
}

#[tokio::test]
async fn it_waits_when_the_days_identifies_are_spent() {
    let table = Table::without_bot().await;
    table.change(|world| (world.gateway.remaining, world.gateway.reset_after_ms) = (3, 0));
    let _bot = table.spawn(&[]);
    table.until("a second look at the limit", |world| world.calls(Route::Gateway) >= 2).await;
    assert_eq!(table.read(|world| world.gateway.identifies), 0);

    table.change(|world| world.gateway.remaining = 1_000);
    table.until("a session", |world| world.gateway.identifies == 1 && !world.commands().is_empty()).await;
    rolls(&table).await;
}

#[tokio::test]
async fn it_runs_as_many_shards_as_discord_asks_for() {
    let mut table = Table::without_bot().await;
    table.change(|world| world.gateway.shards = 2);
    table.start_bot().await;
    for server in [2 << 22, 3 << 22] {
        table.member("ann").at(server, CHANNEL).run("/roll dice:1d6").await.public();
    }
}

#[tokio::test]
async fn a_replayed_event_takes_effect_once_even_after_a_restart() {
    let (mut table, gm, ann) = campaign::ready().await;
    let before = balance(&gm, "Vel", "xp").await;
    let award = gm.send("/gm xp character:Vel amount:100 tell:nobody").dispatch();
    let roll = ann.send("/roll dice:1d6").dispatch();
    award.answer().await;
    roll.answer().await;
    assert_eq!(balance(&gm, "Vel", "xp").await, before + 100);
    assert!(!table.log().contains("code 40060"), "something was answered twice");

    table.crash_and_restart().await;
    award.dispatch();
    assert_eq!(balance(&gm, "Vel", "xp").await, before + 100);
}
