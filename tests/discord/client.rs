//! What Discord's client does with the bot's messages and controls.

use crate::campaign::{self, balance};
use crate::standin::{CHANNEL, SERVER, Table, permission, render};

#[tokio::test]
async fn links_in_members_text_work_and_the_rest_stays_text() {
    let (_table, gm, ann) = campaign::ready().await;
    for (typed, shown) in [
        ("see https://example.com/my_hero_v2.png.", "see ⟦link https://example.com/my_hero_v2.png⟧."),
        (":skull: <@400000000> <#300>", ":skull: <@400000000> <#300>"),
        ("[map](https://example.com/a_b)", "[map](⟦link https://example.com/a_b⟧)"),
        ("https://example.com/c<#300>", "⟦link https://example.com/c⟧<#300>"),
    ] {
        let receipt = gm.run(&format!("/gm xp character:Vel amount:1 tell:nobody reason:{typed}")).await;
        assert!(render(&receipt.text()).contains(shown), "{}", render(&receipt.text()));
    }
    ann.run("/character create name:3. Legion method:quick").await;
    let sheet = render(&ann.run("/sheet character:3. Legion").await.text());
    assert!(sheet.lines().any(|line| line.ends_with(" 3. Legion")), "{sheet}");
}

#[tokio::test]
async fn a_mention_notifies_nobody_since_none_is_listed_as_allowed() {
    let table = Table::start().await;
    let ann = table.member("ann");
    let creation = table.member("gm").run(campaign::CREATE).await.public().says("<@");
    let roll = ann.run(&format!("/roll dice:1d6 # @everyone <@{}>", ann.id)).await.public();
    assert!(creation.message().notified.is_empty() && roll.message().notified.is_empty());
}

#[tokio::test]
async fn a_menu_row_can_be_picked_again_only_once_its_message_is_rewritten() {
    let (table, _, ann) = campaign::ready().await;
    let (creation, meddler) =
        (ann.run("/character create name:Brom").await.message().clone(), table.member("bob"));
    meddler.press_first(&creation).answer().await.private();
    assert!(!meddler.press_first(&creation).was_sent);
    ann.press_first(&creation).answer().await.public();
    meddler.press_first(&creation).answer().await.private();
}

#[tokio::test]
async fn a_suggestions_label_works_as_its_value() {
    let (_table, gm, ann) = campaign::ready().await;
    for (typed, row) in [("ve", "Vel"), ("par", "party")] {
        let before = balance(&gm, "Vel", "xp").await;
        gm.pick(&format!("/gm xp amount:5 tell:nobody character:{typed}"), row, "").await;
        assert_eq!(balance(&gm, "Vel", "xp").await, before + 5, "{row}");
    }
    ann.pick("/check stat:WS", "WS", "").await.public().says("WS");
}

#[tokio::test]
async fn what_is_typed_after_a_suggested_roll_counts() {
    let (_table, gm, ann) = campaign::ready().await;
    gm.run("/gm set character:Vel field:WS value:63").await;
    ann.pick("/roll dice:1d1+W", "WS", "+1000").await.public().says("1064");
}

#[tokio::test]
async fn a_cancelled_form_can_be_opened_again() {
    let (_table, gm, _) = campaign::ready().await;
    let settings = gm.run("/campaign settings").await.private().message().clone();
    gm.open_form(&settings, "Rename").await;
    let form = gm.open_form(&settings, "Rename").await;
    gm.submit(&form, &["Hive Quartus"]).answer().await.says("Hive Quartus");
}

#[tokio::test]
async fn a_channel_that_is_shut_to_the_bot_gets_a_warning_that_names_the_permission() {
    let table = Table::start().await;
    let gm = table.member("gm");
    table.change(|world| {
        world.denied.extend([(CHANNEL, permission::VIEW_CHANNEL), (302, permission::EMBED_LINKS)]);
        world.denied.insert(303, permission::SEND_IN_THREADS);
    });
    gm.run(campaign::CREATE).await.says("I lack **View Channel** in");
    gm.at(SERVER, 302).run("/campaign link campaign:Hive Tertius").await.says("I lack **Embed Links** in");
    gm.in_thread(303).run("/initiative start").await.says("I lack **Send Messages in Threads** in");
    assert!(!gm.at(SERVER, 304).run("/initiative start").await.public().text().contains("I lack"));
}
