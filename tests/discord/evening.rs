//! A whole evening, from an empty channel to a fate point that nobody knows was spent.

use crate::campaign::{CREATE, balance, entries, export};
use crate::standin::{Member, Message, Table};

fn is_open(creation: &Message) -> bool {
    creation.controls().any(|control| control["label"] == "Discard")
}

/// Makes up to `most` choices, each the first on offer, and returns the creation's message as it then stands.
async fn choose(player: &Member, mut message: Message, most: usize) -> Message {
    for _ in 0..most {
        if !is_open(&message) {
            break;
        }
        let choice = if message.text().contains("▶ Name") {
            player.submit(&player.open_form(&message, "Type it").await, &["Cass"])
        } else {
            player.press_first(&message)
        };
        let answer = choice.answer().await.public();
        assert_eq!(answer.message().id, message.id, "a creation stays in one message");
        message = answer.message().clone();
    }
    message
}

#[tokio::test]
async fn an_evening() {
    let mut table = Table::start().await;
    let [gm, ann, bob, cat, dan] = ["gm", "ann", "bob", "cat", "dan"].map(|name| table.member(name));

    ann.run("/sheet").await.private().says("campaign");
    gm.run(CREATE).await.public().says("Hive Tertius");

    // Three players start at once, the last without a name, and the bot is killed half way.
    let start = async |player: &Member, line| {
        choose(player, player.run(line).await.public().message().clone(), 1).await
    };
    let (anns, bobs, _) = tokio::join!(
        start(&ann, "/character create name:Vel"),
        start(&bob, "/character create name:Brom"),
        start(&cat, "/character create"),
    );
    dan.press_first(&anns).answer().await.private();
    table.crash_and_restart().await;
    let cats = cat.run("/character resume").await.public().message().clone();
    let finished =
        tokio::join!(choose(&ann, anns.clone(), 60), choose(&bob, bobs, 60), choose(&cat, cats, 60));
    for (message, name) in [(finished.0, "Vel"), (finished.1, "Brom"), (finished.2, "Cass")] {
        assert!(message.text().contains(name) && !is_open(&message), "{}", message.body);
    }
    let sheet = export(&ann, "Vel").await;
    ann.press_first(&anns).answer().await.private();
    assert_eq!(export(&ann, "Vel").await, sheet, "a stale button changes nothing");
    dan.run("/character create name:Dorn method:quick").await.public().says("Dorn");

    for ann in [ann.clone(), ann.in_thread(301)] {
        play(&ann).await;
    }
    awards(&table, &gm, &ann, &bob).await;
    secret_fate(&gm, &ann, &bob).await;

    table.verify().await;
    let log = table.log();
    for secret in ["7,654,321", "7654321", "the cipher", "the poisoned cup", "a patron"] {
        assert!(!log.contains(secret), "the log holds {secret:?}");
    }
}

async fn play(ann: &Member) {
    ann.run("/character list").await.says("Vel");
    ann.run("/character use character:vel").await.says("Vel");
    ann.run("/sheet").await.private().says("Vel");
    ann.run("/sheet show:true").await.public().says("Vel");
    ann.run("/ledger").await.private();
    ann.run("/fate show").await.private();
    ann.run("/check stat:WS").await.public().says("WS");
    ann.run("/roll dice:4d1kh3+39").await.public().says("42");
    ann.run("/roll dice:4d").await.private();
    ann.run("/sheet character:Nobody").await.private().says("Nobody");
    ann.run("/gm xp character:Vel amount:100").await.private().says("GM");
}

async fn awards(table: &Table, gm: &Member, ann: &Member, bob: &Member) {
    let before = balance(ann, "Vel", "xp").await;
    gm.run("/gm xp character:Vel amount:150 reason:the cipher").await.private().says("150");
    assert!(ann.direct_messages_through("the cipher").await[0].contains("150"));
    ann.run("/ledger").await.private().says("the cipher");
    gm.run("/gm xp character:Vel amount:-100000").await.private();
    assert_eq!(balance(ann, "Vel", "xp").await, before + 150, "an overdraft changes nothing");
    assert!(bob.seen().iter().all(|message| !message.everything().contains("cipher")));

    let question = gm.run("/gm undo").await.private().says("the cipher");
    gm.press(question.message(), "Undo #").answer().await.says("the cipher");
    assert_eq!(balance(ann, "Vel", "xp").await, before);

    table.change(|world| world.closed_direct_messages.insert(bob.id));
    let award = gm.send("/gm xp character:Brom amount:75 reason:the bridge");
    award.answer_saying(&format!("<@{}>", bob.id)).await.private();
    assert_eq!(entries(&export(bob, "Brom").await, "the bridge"), 1);
}

async fn secret_fate(gm: &Member, ann: &Member, bob: &Member) {
    let view = async || {
        let mut answers = Vec::new();
        for line in ["/sheet", "/ledger", "/fate show", "/character export", "/fate spend reason:a fall"] {
            answers.push(ann.run(line).await.message().everything());
        }
        answers
    };
    let (before, points) = (view().await, balance(gm, "Vel", "secret_fate").await);
    let seen = bob.seen().len();
    gm.run("/gm fate award character:Vel amount:7654321 reason:a patron").await.private();
    gm.in_thread(301).run("/gm fate spend character:Vel reason:the poisoned cup").await.private();
    gm.run("/gm party").await.private().says("Vel").says("Brom").says("the poisoned cup");
    assert_eq!(balance(gm, "Vel", "secret_fate").await, points + 7_654_320);
    assert_eq!(bob.seen().len(), seen);
    assert_eq!(view().await, before, "nothing that the player can get has changed");
    for message in ann.seen() {
        let everything = message.everything();
        assert!(
            ["secret_fate", "patron", "poisoned"].iter().all(|word| !everything.contains(word)),
            "{everything}"
        );
    }
}
