//! Discord is down, busy or has banned the machine, and no message is lost or holds up another.

use serenity::futures::future::join_all;

use crate::campaign::{self, CREATE, balance};
use crate::standin::{Fault, Member, Route, World};

const PUT_OFF: &str = "will be tried again";
const STILL: &str = "still can't be sent";

async fn award(gm: &Member, reason: &str) {
    gm.run(&format!("/gm xp character:Vel amount:1 reason:{reason}")).await.private();
}

#[tokio::test]
async fn letters_outlast_an_outage_and_a_restart_and_arrive_once_in_order() {
    let (mut table, gm, ann) = campaign::ready().await;
    // The first one arrives, though the bot never hears so.
    table.change(|world| {
        world.fail(Route::Post, [Fault::FailAfterwards]);
        world.fail(Route::Post, vec![Fault::Refuse(503, 0); 10_000]);
    });
    let reasons: Vec<_> = (0..40).map(|nth| format!("deed {nth:02}")).collect();
    for (nth, reason) in reasons.iter().enumerate() {
        award(&gm, reason).await;
        if nth == 5 {
            table.logs(STILL).await;
            table.stop_bot().await;
            table.start_bot().await;
        }
    }
    table.change(|world| world.recover(Route::Post));
    let letters = ann.direct_messages_through("deed 39").await;
    assert_eq!(letters.len(), reasons.len(), "{letters:?}");
    assert!(letters.iter().zip(&reasons).all(|(letter, reason)| letter.contains(reason)), "{letters:?}");
    assert!(gm.seen().iter().all(|message| !message.text().contains("could not reach")));
    assert!(!gm.run("/gm inbox").await.text().contains("deed"));
}

#[tokio::test]
async fn a_secret_that_waits_out_an_outage_is_not_sent_to_a_gm_who_has_been_removed() {
    let (mut table, gm, ann) = campaign::ready().await;
    let deputy = table.member("deputy");
    gm.appoint("deputy").await;
    table.change(|world| world.fail(Route::Post, vec![Fault::Refuse(502, 0); 10_000]));
    ann.run("/roll dice:1d20 # the ambush visibility:blind").await.private();
    table.logs_times(PUT_OFF, 2).await;
    gm.run("/campaign remove-gm member:deputy").await;
    // Any attempt that was under way ends before the third that fails from now on.
    table.logs_times(STILL, table.log().matches(STILL).count() + 3).await;
    table.change(|world| world.recover(Route::Post));

    gm.direct_messages_through("the ambush").await;
    table.stop_bot().await;
    assert!(deputy.seen().iter().all(|message| !message.text().contains("ambush")));
}

#[tokio::test]
async fn word_of_a_lost_reply_outlasts_an_outage() {
    let (table, gm, _) = campaign::ready().await;
    table.change(|world| {
        world.fail(Route::Callback, [Fault::Refuse(404, 10_062)]);
        world.fail(Route::OpenDirect, vec![Fault::Refuse(503, 0); 10_000]);
    });
    gm.send("/gm fate award character:Vel reason:unheard");
    table.logs(PUT_OFF).await;
    table.change(|world| world.recover(Route::OpenDirect));
    assert!(gm.direct_messages_through("unheard").await[0].contains("went through"));
}

#[tokio::test]
async fn rate_limited_channels_hold_up_no_other() {
    let (table, gm, ann) = campaign::ready().await;
    let crowd = (1..=20).map(async |nth| {
        let gm = table.member(&format!("gm{nth}")).at(1_000 + nth, 2_000 + nth);
        gm.run(CREATE).await;
        gm.run("/character create name:Vel method:quick").await;
        table.change(|world| world.rate_limited.insert(2_000 + nth));
        gm.run("/gm xp character:Vel amount:1 tell:table").await;
    });
    join_all(crowd).await;
    table.logs_times("rate limited for 500 s", 20).await;
    award(&gm, "meanwhile").await;
    ann.direct_messages_through("meanwhile").await;
    assert_eq!(table.read(|world| world.calls(Route::Post)), 21, "a rate limit is waited out");
}

#[tokio::test]
async fn a_direct_channel_that_is_opened_too_fast_is_tried_again_and_then_kept() {
    let (table, gm, ann) = campaign::ready().await;
    table.change(|world| world.fail(Route::OpenDirect, [Fault::Refuse(400, 40_003)]));
    for reason in ["first", "second", "third"] {
        award(&gm, reason).await;
    }
    assert_eq!(ann.direct_messages_through("third").await.len(), 3);
    assert_eq!(table.read(|world| world.calls(Route::OpenDirect)), 2);
    assert!(gm.seen().iter().all(|message| !message.text().contains("closed")));
}

#[tokio::test]
async fn a_ban_on_the_machine_pauses_everything_and_loses_nothing() {
    let (mut table, gm, ann) = campaign::ready().await;
    let before = balance(&gm, "Vel", "xp").await;
    table.change(|world| world.fail(Route::Post, [Fault::Ban { seconds: 3_000 }]));
    award(&gm, "before the ban").await;
    table.logs("banned this machine").await;
    let calls = table.read(|world| (world.calls(Route::Callback), world.calls(Route::Post)));
    gm.send("/gm xp character:Vel amount:100");
    table.logs("skipped a request").await;
    table.stop_bot().await;
    assert_eq!(table.read(|world| (world.calls(Route::Callback), world.calls(Route::Post))), calls);

    table.start_bot().await;
    ann.direct_messages_through("before the ban").await;
    assert_eq!(balance(&gm, "Vel", "xp").await, before + 1);
}

#[tokio::test]
async fn a_handout_keeps_its_picture_through_an_outage_and_a_restart() {
    let (mut table, gm, ann) = campaign::ready().await;
    let mut png = std::io::Cursor::new(Vec::new());
    image::RgbImage::new(40, 30).write_to(&mut png, image::ImageFormat::Png).unwrap();
    table.change(|world| world.fail(Route::Post, vec![Fault::Refuse(503, 0); 10_000]));
    for place in ["first", "second"] {
        let line = format!("/gm handout text:The {place} map to:Vel picture:map.png");
        gm.attach(&line, png.get_ref()).dispatch().answer_saying("map").await;
    }
    table.logs(PUT_OFF).await;
    table.stop_bot().await;
    table.change(|world| world.recover(Route::Post));
    table.start_bot().await;
    assert_eq!(ann.direct_messages_through("second map").await.len(), 2);
    for letter in ann.seen().iter().filter(|message| message.is_direct()) {
        assert_eq!(image::load_from_memory(&letter.files[0].1).unwrap().width(), 40);
    }
}

#[tokio::test]
async fn a_reminder_that_came_due_while_the_bot_was_down_goes_out_at_its_start() {
    let (mut table, gm, ann) = campaign::ready().await;
    gm.run("/gm request stat:WS").await.private();
    table.stop_bot().await;
    rusqlite::Connection::open(table.database())
        .unwrap()
        .execute("UPDATE waits SET remind_at = since", [])
        .unwrap();
    table.start_bot().await;
    let reminder =
        |world: &World| world.messages.iter().find(|message| message.text().contains("A reminder")).cloned();
    assert_eq!(table.expect("a reminder", reminder).await.notified, [ann.id]);
}
