//! Answers that come too late for Discord's 3 seconds keep their audience.

use crate::campaign;
use crate::standin::{Fault, Route, Table, World};

#[tokio::test]
async fn late_answers_are_seen_by_exactly_who_would_have_seen_prompt_ones() {
    let (table, gm, ann) = campaign::ready().await;
    let [bob, cat, dan, eve] = ["bob", "cat", "dan", "eve"].map(|name| table.member(name));
    let bobs = bob.run("/character create name:Brom").await.public().message().clone();
    let seen = eve.seen().len();

    for member in [&gm, &ann, &bob, &cat, &dan] {
        campaign::hold_up(&table, member).await;
    }
    let secret = gm.send("/gm fate spend character:Vel reason:the poisoned cup");
    let public = cat.send("/character create name:Cass method:quick");
    let update = bob.press_first(&bobs);
    let meddling = dan.press_first(&bobs);
    let hidden_roll = ann.send("/roll dice:1d20 # a private doubt visibility:me");
    for pending in [&secret, &public, &update, &meddling, &hidden_roll] {
        pending.deferral().await;
    }
    assert_eq!(eve.seen().len(), seen, "a deferral shows the table nothing");
    table.change(World::release);

    secret.answer().await.private().says("the poisoned cup");
    hidden_roll.answer().await.private();
    meddling.answer().await.private();
    let public = public.answer().await.public().says("Cass").says(&format!("<@{}>", cat.id));
    assert_eq!(
        public.messages.iter().map(|message| message.only_for).collect::<Vec<_>>(),
        [Some(cat.id), None]
    );
    let update = update.answer().await;
    assert_eq!(update.message().id, bobs.id);
    assert_ne!(update.message().body, bobs.body);

    for message in eve.seen() {
        let everything = message.everything();
        assert!(!everything.contains("poisoned") && !everything.contains("doubt"), "{everything}");
    }
}

#[tokio::test]
async fn a_form_that_comes_too_late_asks_for_another_press() {
    let table = Table::start().await;
    let ann = table.member("ann");
    let panel = ann.run("/initiative start").await.public().message().clone();
    campaign::hold_up(&table, &ann).await;
    let join = ann.press(&panel, "Join");
    join.deferral().await;
    table.change(World::release);
    join.answer().await.private().says("again");
    assert_eq!(table.read(|world| world.message(panel.id).unwrap().body.clone()), panel.body);
}

#[tokio::test]
async fn a_large_file_is_sent_behind_a_deferral() {
    let (_table, gm, _) = campaign::ready().await;
    let award = format!("/gm xp character:Vel amount:1 tell:nobody reason:{}", "𝔵".repeat(90));
    for _ in 0..550 {
        gm.run(&award).await;
    }
    let export = gm.run("/character export character:Vel").await.private();
    assert!(export.message().files[0].1.len() > 256 << 10 && export.deferred);
}

#[tokio::test]
async fn a_late_public_answer_that_may_be_lost_is_not_sent_twice_and_its_member_is_told() {
    let table = Table::start().await;
    let ann = table.member("ann");
    campaign::hold_up(&table, &ann).await;
    let roll = ann.send("/roll dice:1d6");
    roll.deferral().await;
    table.change(|world| {
        world.fail(Route::FollowUp, [Fault::Refuse(500, 0)]);
        world.release();
    });
    roll.answer().await.private().says("may have lost");
    assert_eq!(table.read(|world| world.calls(Route::FollowUp)), 1);
}
