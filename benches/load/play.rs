//! What the rules cost in play: a check with ten modifiers beside a plain one, and an attack beside a stored roll.
//!
//! The two of a pair take turns on one bot, so that whatever else the machine does falls on them alike.

use crate::bot::Bot;
use crate::databases;
use crate::figures::{Figures, table};
use crate::seat::Seat;
use crate::standin::Reply;

const SAMPLES: usize = 1_000;
const MODIFIERS: usize = 10;
const CHECK: &str = "/check stat:WS";
const ROLL: &str = "/roll dice:1d100";
const ATTACK: &str = "/attack target:Brute weapon:Autogun";

pub async fn ratios() {
    let each = "median ms | p99 ms | CPU µs";
    let columns =
        format!("Timed | Beside | Its {each} | The other's {each} | Ratio of medians | Ratio of CPU");
    table(&columns.split(" | ").collect::<Vec<_>>());
    let (_folder, database) = databases::one_campaign().await;
    modifiers(Bot::on(&database).await).await;
    let (_folder, database) = databases::one_campaign().await;
    attack(Bot::on(&database).await).await;
}

/// Anya has ten conditions that each add to every test, and Bram has none.
async fn modifiers(bot: Bot) {
    let [gm, anya, bram] = seats(&bot);
    let boons: Vec<_> = ('A'..='Z').take(MODIFIERS).map(|letter| format!("Boon {letter}")).collect();
    let rules =
        boons.iter().map(|boon| format!("conditions.'{boon}'.effects = [{{ to = 'tests', add = 1 }}]"));
    *bot.discord.upload.lock().unwrap() = itertools::join(rules, "\n").into();
    gm.press(&gm.run("/campaign rules file:rules.toml").await, "Use these rules").await;
    for boon in &boons {
        anya.run(&format!("/condition add name:{boon}")).await;
    }
    let working = anya.run(CHECK).await.json;
    assert!(boons.iter().all(|boon| working.contains(boon)), "a modifier is missing from {working}");

    let (mut modified, mut plain) = (Figures::default(), Figures::default());
    for _ in 0..SAMPLES {
        time(&bot, anya, CHECK, &mut modified).await;
        time(&bot, bram, CHECK, &mut plain).await;
    }
    print("/check with ten modifiers", "a plain /check", &modified, &plain);
    bot.stop().await;
}

/// Anya's whole turn in a fight. The GM takes each attack back, so that every one finds the same foe and a full gun.
async fn attack(bot: Bot) {
    let [gm, anya, _] = seats(&bot);
    anya.run("/gear add item:Autogun").await;
    gm.run("/gm npc name:Brute like:Cultist").await;
    gm.run("/initiative start").await;
    anya.run("/initiative join dice:99").await;
    gm.run("/initiative add name:Brute dice:1").await;
    gm.run("/initiative next").await;

    let (mut attacks, mut rolls) = (Figures::default(), Figures::default());
    for _ in 0..SAMPLES {
        time(&bot, anya, ROLL, &mut rolls).await;
        gm.press(&time(&bot, anya, ATTACK, &mut attacks).await, "Undo").await;
    }
    print("/attack in a fight", "a stored /roll", &attacks, &rolls);
    bot.stop().await;
}

fn seats(bot: &Bot) -> [Seat<'_>; 3] {
    [Seat::gm(&bot.discord, 0), Seat::player(&bot.discord, 0, 1), Seat::player(&bot.discord, 0, 2)]
}

async fn time(bot: &Bot, seat: Seat<'_>, line: &str, figures: &mut Figures) -> Reply {
    let before = bot.cpu().await;
    let reply = seat.run(line).await;
    figures.waits.push(reply.took);
    figures.cpu += bot.cpu().await.saturating_sub(before);
    reply
}

fn print(timed: &str, beside: &str, own: &Figures, other: &Figures) {
    let (wait, cpu) = (own.median_ms() / other.median_ms(), own.cpu_us() / other.cpu_us());
    println!("| {timed} | {beside} | {own} | {other} | {wait:.2} | {cpu:.2} |");
}
