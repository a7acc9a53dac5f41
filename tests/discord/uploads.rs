//! Files that members attach: where they come from, how large they are, and many at once.

use serde_json::{Value, json};
use serenity::futures::future::join_all;

use crate::campaign::{self};
use crate::standin::{Fault, MEMORY_CAP, Pending, Route, Table, World};

/// Has an upload's payload claim something of its file that isn't so.
fn claiming(upload: Pending, key: &str, value: Value) -> Pending {
    upload.tamper(|it| it["data"]["resolved"]["attachments"]["1"][key] = value)
}

#[tokio::test]
async fn an_upload_is_fetched_behind_a_private_placeholder() {
    let (table, _, ann) = campaign::ready().await;

    let import = table.member("bob").attach("/character import file:twin.json", &campaign::twin(&ann).await);
    let answer = import.dispatch().answer().await.says("Twin");
    assert!(answer.deferred && answer.messages[0].only_for.is_some());
}

#[tokio::test]
async fn a_bad_upload_is_refused_with_the_cause() {
    let (table, _, ann) = campaign::ready().await;
    let import = |bytes: &[u8]| ann.attach("/character import file:vel.json", bytes);
    let refused = async |import: Pending, words| drop(import.dispatch().answer().await.private().says(words));
    let huge = vec![b' '; 11 << 20];

    refused(import(&huge), "too large").await;
    let elsewhere = Table::without_bot().await;
    let url = json!(format!("http://{}/cdn/0", elsewhere.address));
    refused(claiming(import(b"{}"), "url", url), "not stored by Discord").await;
    assert_eq!(
        table.read(|world| world.calls(Route::Download)) + elsewhere.read(|world| world.calls.len()),
        0
    );

    refused(claiming(import(&huge), "size", json!(2)), "too large").await;
    for fault in [Fault::Refuse(404, 0), Fault::Redirect] {
        table.change(|world| world.fail(Route::Download, [fault]));
        refused(import(b"{}"), "couldn't fetch").await;
    }
}

#[tokio::test]
async fn a_file_that_is_larger_than_declared_is_taken_if_it_is_within_the_limit() {
    let (table, _, ann) = campaign::ready().await;

    let import = table.member("bob").attach("/character import file:a.json", &campaign::twin(&ann).await);
    claiming(import, "size", json!(2)).dispatch().answer().await.says("Twin");
}

#[tokio::test]
async fn thirty_large_uploads_at_once_take_turns_within_256_mib() {
    let mut table = Table::without_bot().await;
    table.start_bot_after(MEMORY_CAP).await;
    table.change(|world| world.fail(Route::Download, [Fault::Stall; 30]));
    let file = vec![b'x'; 10 << 20];
    let upload = |nth: u64| {
        let member = table.member(&format!("member{nth}")).at(1_000 + nth, 2_000 + nth).managing();
        member.attach("/campaign import file:campaign.json", &file).dispatch()
    };
    let uploads: Vec<_> = (0..30).map(upload).collect();
    join_all(uploads.iter().map(Pending::deferral)).await;
    table.until("the first downloads", |world| world.calls(Route::Download) >= 3).await;
    table.member("ann").run("/roll dice:1d6").await.public();
    assert_eq!(table.read(|world| world.calls(Route::Download)), 3);

    table.change(World::release);
    for answer in join_all(uploads.iter().map(Pending::answer)).await {
        assert!(!answer.private().text().contains("couldn't fetch"));
    }
    assert_eq!(table.read(|world| world.calls(Route::Download)), 30);
}

#[tokio::test]
async fn one_members_uploads_take_one_share_of_the_room() {
    let (table, _, ann) = campaign::ready().await;
    table.change(|world| world.fail(Route::Download, [Fault::Stall]));
    let (hoarder, file) = (table.member("hoarder"), vec![b'x'; 10 << 20]);
    let hoard: Vec<_> =
        (0..8).map(|_| hoarder.attach("/campaign import file:a.json", &file).dispatch()).collect();
    join_all(hoard.iter().map(Pending::deferral)).await;
    table.until("the first download", |world| world.calls(Route::Download) == 1).await;
    ann.attach("/campaign import file:b.json", &file).dispatch().answer().await.private();
    assert_eq!(table.read(|world| world.calls(Route::Download)), 2);
}
