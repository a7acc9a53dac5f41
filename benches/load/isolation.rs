//! What bystanders wait for while one member does their worst, and how much memory that takes.
//!
//! The bot runs under `prlimit --data=256M` throughout, so the part fails if it needs more.

use std::cell::Cell;
use std::io::Cursor;
use std::path::Path;
use std::time::{Duration, Instant};

use bytes::Bytes;
use fatekeeper::rules::System;
use rusqlite::Connection;
use serenity::futures::future::join_all;
use tokio::time::sleep;

use crate::bot::Bot;
use crate::databases::{CAMPAIGNS, many_new, play};
use crate::figures::{Figures, table};
use crate::giants::Giant;
use crate::seat::Seat;
use crate::standin::Reply;

const IMPORT: &str = "/campaign import file:campaign.json";
const EXPORT: &str = "/campaign export";
const PURGE: &str = "/campaign delete; Delete; /campaign purge; Destroy";
/// A campaign's only GM can't erase their data.
const ERASE: &str = "/campaign add-gm member:7; Make them a GM; /mydata erase; Erase";
const UPLOADS: usize = 30;

/// What a member imports, and what they then do, row by row. A step without a slash presses a button.
const ORDEALS: [(&str, Giant, &[&str]); 7] = [
    ("Nothing", Giant::Nothing, &["/odds dice:1000d1000; /odds dice:100d1000kh50; /gm npc count:20"]),
    (
        "500,000 entries",
        Giant::Ledger(500_000),
        &[
            IMPORT,
            EXPORT,
            "/mydata export; /character export character:Anya",
            "/gm fate reveal character:Anya; Reveal; /gm fate roll character:Anya; /gm undo entry:11",
            ERASE,
        ],
    ),
    ("500,000 entries", Giant::Ledger(500_000), &[IMPORT, PURGE]),
    ("1,500,000 edits", Giant::Edits, &[IMPORT, "/gm log; /gm undo; Undo #", EXPORT, PURGE]),
    (
        "500,000 rolls",
        Giant::Rolls,
        &[IMPORT, EXPORT, "/history; /history hidden:true; /luck; /mydata export", ERASE],
    ),
    (
        "200 sets of rules",
        Giant::Rules,
        &[IMPORT, "/sheet; /campaign rules; Roll back; /sheet", EXPORT, PURGE],
    ),
    (
        "1,000 players, 20,000 requests",
        Giant::Crowd,
        &[
            IMPORT,
            "/gm inbox; Next; /gm party; /character list",
            "/gm xp character:party amount:5; /gm undo; /gm money character:party amount:5 tell:table",
            "/gm fate roll character:party; /gm xp character:party amount:5; /gm xp character:party amount:-5",
            PURGE,
        ],
    ),
];

/// What campaigns change, in turn. Each has its own number in place of [`NUMBER`].
const HOUSE_RULES: [&str; 5] = [
    "costs.career_exit = 987654",
    "goods.Knife.price = 987654",
    "abilities.'Knack 987654'.text = 'You are good at it.'",
    "careers.Pirate.remove = true\nterms.weight = 'stone 987654'",
    "[careers.'Rat Catcher 987654']\nclass = 'Citizen'\nscheme = { WS = 1, T = 2 }\n\
     abilities = ['Set Traps', 'Animal Care']\nequipment = ['Knife', 'Rope']\nexits = ['Bounty Hunter']",
];
const NUMBER: &str = "987654";
/// Campaigns that one bot serves before the other has its turn.
const TURN: u64 = 100;

/// Returns how many steps were refused, which is one way of not holding anyone up.
async fn take_steps(member: Seat<'_>, steps: &str) -> usize {
    let (mut last, mut refused) = (Reply::default(), 0);
    for step in steps.split("; ") {
        let member = if step == IMPORT { member } else { member.refusable() };
        last = if step.starts_with('/') { member.run(step).await } else { member.press(&last, step).await };
        refused += usize::from(last.is_refusal());
    }
    refused
}

/// Prints a row on how two bystanders fare during `work`, which returns how many refusals it met.
async fn watch(bot: &Bot, [holding, doing]: [&str; 2], work: impl Future<Output = usize>) {
    let (started, done) = (Instant::now(), Cell::new(false));
    let repeat = async |player, lines: &[&str], pause| {
        let mut figures = Figures::default();
        for line in lines.iter().cycle() {
            let seat = Seat::player(&bot.discord, 0, player);
            figures.waits.push(seat.run(line).await.took);
            if done.get() {
                break;
            }
            sleep(Duration::from_millis(pause)).await;
        }
        figures
    };
    let work = async {
        let refused = work.await;
        done.set(true);
        (refused, started.elapsed().as_secs_f64())
    };
    let ((refused, took), rolls, slow) = tokio::join!(
        work,
        repeat(1, &["/roll dice:1d20+5"], 2),
        repeat(2, &["/odds dice:2d6", "/character export"], 50)
    );
    let (p99, slowest, slow) = (rolls.p99_ms(), rolls.percentile_ms(100), slow.percentile_ms(100));
    println!(
        "| {holding} | {doing} | {took:.1} | {refused} | {p99:.1} | {slowest:.0} | {slow:.0} | {:.0} |",
        bot.peak_mb()
    );
}

pub async fn isolation() {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let database = folder.path().join("isolation.db");
    play(&database).await;
    let bot = Bot::capped(&database).await;
    let export = Seat::gm(&bot.discord, 0).run(EXPORT).await.file;
    let offer = |file: Bytes| *bot.discord.upload.lock().unwrap() = file;
    table(&[
        "A member with",
        "Does",
        "Seconds",
        "Refused",
        "Roll p99 ms",
        "Slowest roll ms",
        "Slowest odds or export ms",
        "Peak MB",
    ]);
    for (holding, giant, rows) in ORDEALS {
        let member = Seat::stranger(&bot.discord);
        offer(giant.file(&export, member.id()));
        if !rows.contains(&IMPORT) {
            member.run(IMPORT).await;
        }
        for steps in rows {
            watch(&bot, [holding, steps], take_steps(member, steps)).await;
        }
    }

    let crowd = || (0..UPLOADS).map(|_| Seat::stranger(&bot.discord));
    let at_once = async |members: &[Seat], line| {
        let replies = join_all(members.iter().map(|member| member.run(line))).await;
        replies.iter().filter(|reply| reply.is_refusal()).count()
    };
    let members: Vec<_> = crowd().collect();
    offer(Giant::Ledger(50_000).file(&export, 1));
    watch(&bot, ["30 members with 50,000 entries", IMPORT], at_once(&members, IMPORT)).await;
    watch(&bot, ["The same", EXPORT], at_once(&members, EXPORT)).await;
    offer(largest_png());
    let portrait = "/character edit character:Anya portrait:face.png";
    watch(&bot, ["30 members with a 10-megapixel PNG", portrait], at_once(&members, portrait)).await;
    bot.stop().await;
}

/// `/sheet` in every campaign, twice over, where none has house rules and where each has its own.
pub async fn house_rules() {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let [plain, house] = ["plain.db", "house.db"].map(|name| folder.path().join(name));
    many_new(&plain).await;
    std::fs::copy(&plain, &house).unwrap();
    give_house_rules(&house).unwrap();
    let bots = [("Built in", Bot::on(&plain).await), ("Its own", Bot::capped(&house).await)];
    table(&["Pass", "Each campaign's rules", "Median ms", "p99 ms", "CPU µs", "Peak MB"]);
    for pass in ["First", "Second"] {
        let mut figures = [Figures::default(), Figures::default()];
        for turn in 0..CAMPAIGNS / TURN {
            for ((_, bot), figures) in bots.iter().zip(&mut figures) {
                let before = bot.cpu().await;
                for campaign in turn * TURN..(turn + 1) * TURN {
                    figures.waits.push(Seat::player(&bot.discord, campaign, 1).run("/sheet").await.took);
                }
                figures.cpu += bot.cpu().await.saturating_sub(before);
            }
        }
        for ((rules, bot), figures) in bots.iter().zip(figures) {
            println!("| {pass} | {rules} | {figures} | {:.0} |", bot.peak_mb());
        }
    }
    // The rules were in force.
    Seat::player(&bots[1].1.discord, CAMPAIGNS - 1, 1)
        .run(&format!("/help topic:Rat Catcher {CAMPAIGNS}"))
        .await;
    for (_, bot) in bots {
        bot.stop().await;
    }
}

fn give_house_rules(database: &Path) -> rusqlite::Result<()> {
    let imperium = System::find("imperium").unwrap();
    let stored = HOUSE_RULES.map(|upload| imperium.amend("", upload).unwrap().house_rules);
    let mut db = Connection::open(database)?;
    let db = db.transaction()?;
    let sql = "SELECT id FROM campaigns ORDER BY id";
    let ids: Vec<i64> = db.prepare(sql)?.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
    for ((id, stored), number) in ids.into_iter().zip(stored.iter().cycle()).zip(1..) {
        let sql = "INSERT INTO rules (id, campaign, adopted, summary, text) VALUES (?1, ?1, 1, '', ?2)";
        db.execute(sql, (id, stored.replace(NUMBER, &format!("{number}"))))?;
    }
    db.execute("UPDATE campaigns SET rules = id", [])?;
    db.commit()
}

/// As many pixels as are allowed, in as many bytes as are allowed.
fn largest_png() -> Bytes {
    let mut png = Cursor::new(Vec::new());
    image::RgbaImage::new(4_000, 2_500).write_to(&mut png, image::ImageFormat::Png).unwrap();
    let mut png = png.into_inner();
    png.resize(fatekeeper::limits::PICTURE_FILE, 0);
    png.into()
}
