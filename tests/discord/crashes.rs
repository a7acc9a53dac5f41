//! The bot is stopped in the middle of things, politely and otherwise.

use std::time::Duration;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use serde_json::Value;

use crate::campaign::{self, balance, entries, export};
use crate::standin::{Member, Pending, SERVER, Table, World};

/// The environment variable that says how many times the bot is killed. The full trial has 200.
const ROUNDS: &str = "FATEKEEPER_KILL_ROUNDS";
const PLAYERS: [(&str, &str); 3] = [("ann", "Vel"), ("bob", "Brom"), ("cat", "Cass")];
const BURST: usize = 5;

fn rounds() -> usize {
    std::env::var(ROUNDS).map_or(5, |rounds| rounds.parse().unwrap())
}

/// A GM for each player, so that the awards really are concurrent.
async fn full_table() -> (Table, Vec<(Member, Member, &'static str)>) {
    let (table, gm, _) = campaign::ready().await;
    let mut pairs = Vec::new();
    for (name, character) in PLAYERS {
        let player = table.member(name);
        if character != "Vel" {
            player.run(&format!("/character create name:{character} method:quick")).await.public();
        }
        gm.appoint(&format!("gm-{name}")).await;
        gm.run(&format!("/gm money character:{character} amount:1000000 tell:nobody")).await.private();
        pairs.push((table.member(&format!("gm-{name}")), player, character));
    }
    (table, pairs)
}

fn lances(export: &Value) -> usize {
    let lances = export["gear"].as_array().unwrap().iter().find(|item| item["name"] == "Lance");
    lances.map_or(0, |lances| lances["quantity"].as_u64().unwrap().try_into().unwrap())
}

#[tokio::test]
async fn every_acknowledged_change_survives_kill_9_exactly_once() {
    let rounds = rounds();
    let mut random = ChaCha8Rng::seed_from_u64(8);
    let (mut table, pairs) = full_table().await;
    let mut started_with = Vec::new();
    for (gm, _, character) in &pairs {
        started_with.push(lances(&export(gm, character).await));
    }
    let (mut awards, mut purchases) = (Vec::new(), Vec::new());
    for round in 0..rounds {
        let first = awards.len();
        for nth in 0..BURST {
            for (gm, player, character) in &pairs {
                let reason = format!("round {round} award {nth}.");
                let award = gm.send(&format!("/gm xp character:{character} amount:1 reason:{reason}"));
                awards.push((*character, reason, award));
                purchases.push((*character, player.send("/gear buy item:Lance")));
            }
        }
        // The kill comes after a random answer, so that the moment falls within the burst on a machine of any speed.
        awards[first + random.random_range(0..PLAYERS.len() * (BURST - 1))].2.answer().await;
        tokio::time::sleep(Duration::from_micros(random.random_range(0..2_000))).await;
        table.crash_and_restart().await;
    }

    for ((gm, player, character), had) in pairs.iter().zip(started_with) {
        gm.run(&format!("/gm xp character:{character} amount:1 reason:the last")).await;
        let (export, letters) =
            (export(gm, character).await, player.direct_messages_through("the last").await);
        for (_, reason, award) in awards.iter().filter(|(whose, ..)| whose == character) {
            let stored = entries(&export, reason);
            assert!(
                stored == 1 || (stored == 0 && award.answered().is_none()),
                "{reason} is there {stored} times"
            );
            let told = letters.iter().filter(|letter| letter.contains(reason.trim_end_matches('.'))).count();
            assert_eq!(told, stored, "letters about {reason}");
        }
        let tried = purchases.iter().filter(|(whose, _)| whose == character).map(|(_, purchase)| purchase);
        let acknowledged = tried.clone().filter_map(Pending::answered).count();
        let paid = entries(&export, "Bought Lance");
        assert_eq!(lances(&export), had + paid, "a purchase was half applied");
        assert!(
            (acknowledged..=tried.count()).contains(&paid),
            "{acknowledged} acknowledged, {paid} paid for"
        );
    }
    table.verify().await;
    let cut_off = awards.iter().filter(|(.., award)| award.answered().is_none()).count();
    println!("{rounds} kills cut off {cut_off} of {} awards", awards.len());
}

#[tokio::test]
async fn a_fight_goes_on_through_kill_9_with_no_blow_lost_or_doubled() {
    let mut random = ChaCha8Rng::seed_from_u64(9);
    let (mut table, gm, ann) = campaign::ready().await;
    for line in ["/gm npc name:Ox like:Cultist stats:T 100", "/gm fight foes:Ox, 2 Cultist"] {
        gm.run(line).await.private();
    }
    let (mut tried, mut acknowledged) = (0, 0);
    for _ in 0..rounds() {
        let mut blows = Vec::new();
        for _ in 0..BURST {
            // A GM can have anyone act at any time.
            blows.push(gm.send("/attack target:Ox weapon:Unarmed character:Vel"));
            gm.send("/heal amount:100 character:Ox");
            gm.send("/initiative next");
        }
        blows[random.random_range(0..BURST - 1)].answer().await;
        tokio::time::sleep(Duration::from_micros(random.random_range(0..2_000))).await;
        table.crash_and_restart().await;
        tried += blows.len();
        acknowledged += blows
            .iter()
            .filter_map(Pending::answered)
            .filter(|answer| !answer.text().starts_with('⚠'))
            .count();

        gm.run("/gm status character:Ox status:alive").await;
        let board = ann.run("/initiative start").await;
        assert!(
            ["Vel", "Ox", "Cultist 1", "Cultist 2"].iter().all(|name| board.text().contains(name)),
            "{}",
            board.text()
        );
    }
    let file = gm.run("/campaign export").await;
    let file: Value = serde_json::from_slice(&file.message().files[0].1).unwrap();
    let stored =
        file["rolls"].as_array().unwrap().iter().filter(|roll| !roll["recipe"]["action"].is_null()).count();
    assert!(
        acknowledged >= rounds() && (acknowledged..=tried).contains(&stored),
        "{acknowledged} of {tried} seen, {stored} stored"
    );
    table.verify().await;
}

#[tokio::test]
async fn sigterm_in_mid_write_answers_what_is_in_flight_first() {
    for signal in ["TERM", "INT"] {
        let (mut table, gm, ann) = campaign::ready().await;
        let before = balance(&gm, "Vel", "xp").await;
        campaign::hold_up(&table, &gm).await;
        let awards: Vec<_> =
            (0..5).map(|_| gm.send("/gm xp character:Vel amount:1 reason:in flight")).collect();
        // Events are taken in order, so once this is answered the awards are under way.
        ann.at(SERVER, 999).run("/roll dice:1d6").await;
        table.bot().signal(signal).await;
        table.change(World::release);
        assert!(table.bot().exit().await.success);

        let done =
            awards.iter().filter(|award| award.answered().unwrap().text().contains("in flight")).count();
        assert_eq!((done, ann.direct_messages_through("in flight").await.len()), (5, 5));
        assert!(!table.folder.path().join("bot.db-wal").exists(), "the database was not closed");
        table.start_bot().await;
        assert_eq!(balance(&gm, "Vel", "xp").await, before + 5);
    }
}
