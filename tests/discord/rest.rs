//! REST refuses, fails and hangs, and members still learn what happened, once.

use crate::campaign::{self, balance};
use crate::standin::{CHANNEL, Fault, Route, Table, World};

const TRANSIENT: [Fault; 6] = [
    Fault::Ban { seconds: 0 },
    Fault::Limited { global: false },
    Fault::Limited { global: true },
    Fault::Refuse(500, 0),
    Fault::Refuse(503, 0),
    Fault::FailAfterwards,
];

#[tokio::test]
async fn a_reply_is_sent_again_and_shows_once() {
    let table = Table::start().await;
    let ann = table.member("ann");
    for fault in TRANSIENT.into_iter().chain([Fault::Hang, Fault::HangAfterwards]) {
        let (calls, messages) = table.change(|world| {
            world.fail(Route::Callback, [fault]);
            (world.calls(Route::Callback), world.messages.len())
        });
        ann.run("/roll dice:1d6").await.public();
        table.until("a second attempt", |world| world.calls(Route::Callback) >= calls + 2).await;
        assert_eq!(table.read(|world| world.messages.len()), messages + 1, "{fault:?}");
    }
    assert!(!table.log().contains("did not take an answer"));
}

#[tokio::test]
async fn letters_arrive_once_and_in_order_through_failures() {
    let (table, gm, ann) = campaign::ready().await;
    table.change(|world| {
        world.fail(Route::OpenDirect, [Fault::Refuse(502, 0)]);
        world.fail(Route::Post, TRANSIENT);
    });
    let reasons = ["first", "second", "third"];
    for reason in reasons {
        gm.run(&format!("/gm xp character:Vel amount:10 reason:{reason}")).await.private();
    }
    let letters = ann.direct_messages_through("third").await;
    assert_eq!(letters.len(), 3, "{letters:?}");
    assert!(letters.iter().zip(reasons).all(|(letter, reason)| letter.contains(reason)), "{letters:?}");
}

#[tokio::test]
async fn a_letter_cut_off_by_a_crash_arrives_once_after_the_restart() {
    let (mut table, gm, ann) = campaign::ready().await;
    for (earlier, fault) in [Fault::Hang, Fault::HangAfterwards].into_iter().enumerate() {
        let posts = table.change(|world| {
            world.fail(Route::Post, [fault]);
            world.calls(Route::Post)
        });
        gm.run("/gm xp character:Vel amount:10 reason:before").await;
        table.until("the letter to leave", |world| world.calls(Route::Post) > posts).await;
        table.crash_and_restart().await;
        gm.run(&format!("/gm xp character:Vel amount:10 reason:after{earlier}")).await;
        let letters = ann.direct_messages_through(&format!("after{earlier}")).await;
        assert_eq!(letters.len(), 2 * (earlier + 1), "{letters:?}");
    }
}

#[tokio::test]
async fn a_change_whose_reply_is_lost_is_confirmed_by_direct_message_alone() {
    let (table, gm, ann) = campaign::ready().await;
    let (before, seen) = (balance(&gm, "Vel", "secret_fate").await, ann.seen().len());
    for (reason, fault) in [("late", Fault::Refuse(404, 10_062)), ("taken", Fault::Refuse(400, 40_060))] {
        table.change(|world| world.fail(Route::Callback, [fault]));
        let award = gm.send(&format!("/gm fate award character:Vel reason:{reason}"));
        let letters = gm.direct_messages_through(reason).await;
        assert!(letters.last().unwrap().contains("went through"), "{letters:?}");
        assert!(award.answered().is_none());
    }
    assert_eq!(balance(&gm, "Vel", "secret_fate").await, before + 2);
    assert_eq!(ann.seen().len(), seen);
}

#[tokio::test]
async fn a_lost_reply_that_changed_nothing_is_let_go() {
    let mut table = Table::start().await;
    table.change(|world| world.fail(Route::Callback, [Fault::Refuse(404, 10_062)]));
    table.member("ann").send("/help");
    table.logs("code 10062").await;
    table.stop_bot().await;
    assert_eq!(table.read(|world| (world.calls(Route::Callback), world.messages.len())), (1, 0));
}

#[tokio::test]
async fn a_reply_that_automod_blocks_gets_a_private_word() {
    let table = Table::start().await;
    table.change(|world| world.fail(Route::Callback, [Fault::Refuse(400, 200_000)]));
    table.member("ann").run("/roll dice:1d6").await.private().says("AutoMod");
}

#[tokio::test]
async fn an_award_stands_when_its_letter_cannot_be_sent_and_the_gm_is_told() {
    let (table, gm, _) = campaign::ready().await;
    let before = balance(&gm, "Vel", "xp").await;
    for (route, code) in [(Route::OpenDirect, 50_278), (Route::Post, 50_007), (Route::Post, 50_278)] {
        table.change(|world| world.fail(route, [Fault::Refuse(403, code)]));
        let award = gm.send("/gm xp character:Vel amount:10");
        award.answer_when("a follow-up", |answer| answer.messages.len() == 2).await.private().says("closed");
    }
    assert_eq!(table.read(|world| world.calls(Route::Post)), 2, "a refusal is final");

    // A follow-up can't be sent twice safely, so the GM hears by direct message.
    table.change(|world| {
        world.fail(Route::Post, [Fault::Refuse(403, 50_007)]);
        world.fail(Route::FollowUp, [Fault::Refuse(500, 0)]);
    });
    gm.run("/gm xp character:Vel amount:10").await;
    assert_eq!(gm.direct_messages_through("").await.len(), 1);
    assert_eq!(balance(&gm, "Vel", "xp").await, before + 40);
}

#[tokio::test]
async fn a_direct_message_that_is_refused_for_its_body_is_not_blamed_on_the_member() {
    let (table, gm, _) = campaign::ready().await;
    table.change(|world| world.fail(Route::Post, [Fault::Invalid("embeds.0.description")]));
    let award = gm.send("/gm xp character:Vel amount:10 reason:the cipher");
    assert!(!award.answer_saying("/gm inbox").await.private().text().contains("closed"));
    table.logs("code 50035: refused; body.embeds.0.description BASE_TYPE_INVALID").await;
    assert!(!table.log().contains("cipher"));
}

#[tokio::test]
async fn an_announcement_is_a_message_of_its_own_that_hides_the_command() {
    let (table, gm, _) = campaign::ready().await;
    gm.run("/gm xp character:Vel amount:10 reason:valour @everyone tell:table").await.private();
    let announced = |world: &World| {
        world
            .messages
            .iter()
            .find(|message| message.only_for.is_none() && message.text().contains("valour"))
            .cloned()
    };
    let message = table.expect("the announcement", announced).await;
    assert_eq!((message.channel, message.invocation.as_str()), (CHANNEL, ""));
}
