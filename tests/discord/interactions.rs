//! What Discord sends: places, floods and things that can't be read.

use serde_json::json;

use crate::campaign::{self, export};
use crate::standin::{CHANNEL, Fault, Route, SERVER, Table, World};

#[tokio::test]
async fn a_campaign_reaches_its_threads_and_nowhere_else() {
    let (_table, gm, ann) = campaign::ready().await;
    ann.in_thread(301).run("/sheet").await.private().says("Vel");
    gm.in_direct_message().run("/gm party").await.private().says("Vel");

    // An ordinary channel's parent is a category, even if a campaign has the same id.
    let neighbour = ann.at(SERVER, 302).prepare("/sheet");
    let neighbour = neighbour.tamper(|it| it["channel"]["parent_id"] = json!(CHANNEL.to_string())).dispatch();
    assert!(!neighbour.answer().await.private().text().contains("Vel"));

    ann.travelling().run("/roll dice:1d6").await.public();
    assert!(!ann.travelling().run("/sheet").await.private().text().contains("Vel"));
}

#[tokio::test]
async fn only_a_server_manager_can_free_a_channel_that_is_not_theirs() {
    let (table, _, ann) = campaign::ready().await;
    let bob = table.member("bob");
    bob.run("/campaign unlink").await.private();
    ann.run("/sheet").await.says("Vel");
    bob.managing().run("/campaign unlink").await;
    assert!(!ann.run("/sheet").await.text().contains("Vel"));
}

#[tokio::test]
async fn names_are_suggested() {
    let (_table, gm, _) = campaign::ready().await;
    let answer = gm.complete("/gm xp amount:5 character:ve").await;
    assert!(answer.suggestions().iter().any(|row| row.contains("Vel")), "{answer:?}");
}

#[tokio::test]
async fn surprises_in_fields_that_the_bot_does_not_use_lock_nobody_out() {
    let table = Table::start().await;
    table.change(|world| world.surprises = true);
    let (gm, ann) = (table.member("gm"), table.member("ann"));
    gm.run(campaign::CREATE).await.public();
    ann.run("/character create name:Vel method:quick").await.public();
    ann.in_thread(301).run("/character list").await.says("Vel");
    assert!(!ann.travelling().run("/sheet").await.text().contains("Vel"));
    assert!(gm.complete("/gm xp amount:5 character:ve").await.suggestions()[0].contains("Vel"));
    gm.appoint("bob").await;
    table.member("bob").in_direct_message().run("/gm party").await.says("Vel");

    let import = ann.attach("/character import file:twin.json", &campaign::twin(&ann).await);
    import.dispatch().answer().await.says("Twin");

    let creation = table.member("cat").run("/character create name:Cass").await.message().clone();
    assert_eq!(table.member("cat").press_first(&creation).answer().await.public().message().id, creation.id);
    let outsider = table.member("dan").at(SERVER, 302);
    let panel = outsider.run("/initiative start").await.public().message().clone();
    let form = outsider.open_form(&panel, "Join").await;
    assert_eq!(outsider.submit(&form, &["Dorn", "12"]).answer().await.says("Dorn").message().id, panel.id);

    table.member("eve").managing().run("/campaign unlink").await;
    assert!(!ann.run("/sheet character:Vel").await.text().contains("WS"));
    assert!(!table.log().contains("could not read"));
}

#[tokio::test]
async fn an_unreadable_interaction_is_answered_and_logged_without_its_contents() {
    let mut table = Table::without_bot().await;
    table.env.push(("RUST_LOG", "trace".into()));
    table.start_bot().await;
    let broken =
        table.member("ann").prepare("/roll dice:1d6 # whisper").tamper(|it| it["data"]["name"] = json!(7));
    broken.dispatch().answer().await.private().says("couldn't read");
    table.member("ann").run("/roll dice:1d6").await.public();
    table.logs("could not read an interaction").await;
    assert!(!table.log().contains("whisper"));
}

#[tokio::test]
async fn a_flood_is_cut_short_keeps_its_order_and_holds_up_nobody_else() {
    let (table, gm, ann) = campaign::ready().await;
    campaign::hold_up(&table, &gm).await;
    let award = |nth| gm.send(&format!("/gm xp character:Vel amount:1 reason:flood {nth:02} tell:nobody"));
    let flood: Vec<_> = (0..60).map(award).collect();
    flood[59].answer().await.private().says("Slow down");
    ann.run("/sheet").await.says("Vel");
    assert!(flood[0].answered().is_none(), "the flood is still waiting");

    table.change(World::release);
    let mut turned_away = 0;
    for award in &flood {
        turned_away += usize::from(award.answer().await.private().text().contains("Slow down"));
    }
    let export = export(&gm, "Vel").await;
    let reasons = export["ledger"].as_array().unwrap().iter().filter_map(|entry| entry["reason"].as_str());
    let awarded: Vec<_> = reasons.filter(|reason| reason.starts_with("flood")).collect();
    assert!(awarded.len() >= 10 && awarded.is_sorted(), "{awarded:?}");
    assert_eq!(awarded.len() + turned_away, flood.len());
}

#[tokio::test]
async fn a_reply_that_hangs_does_not_hold_up_the_members_next_request() {
    let table = Table::start().await;
    let ann = table.member("ann");
    table.change(|world| world.fail(Route::EditOriginal, [Fault::Hang; 5]));
    let stuck = ann.attach("/character import file:vel.json", b"{}").dispatch();
    table.until("the edit that hangs", |world| world.calls(Route::EditOriginal) > 0).await;
    ann.run("/roll dice:1d6").await.public();
    assert!(stuck.answered().is_none());
}

#[tokio::test]
async fn a_chart_is_shown_in_its_card() {
    let table = Table::start().await;
    let answer = table.member("ann").run("/odds dice:3d6").await;
    let (name, bytes) = &answer.message().files[0];
    assert!(bytes.starts_with(b"\x89PNG"));
    assert_eq!(answer.message().body["embeds"][0]["image"]["url"], format!("attachment://{name}"));
}
