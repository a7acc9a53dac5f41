//! Searching and recapping a campaign of 10,000 notes and 200 sessions.

use fatekeeper::dice::{Dice, Fair};

use crate::bot::Bot;
use crate::databases;
use crate::figures::{Figures, table};
use crate::seat::Seat;

const SESSIONS: usize = 200;
const NOTES_IN_A_SESSION: usize = 50;
const WORDS_IN_A_NOTE: usize = 40;
const SAMPLES: usize = 200;
/// The notes' words are drawn from the manual, so that they are as common as in real prose.
const PROSE: &str = concat!(include_str!("../../docs/gm.md"), include_str!("../../docs/games/imperium.md"));

/// Each is asked by a player, who sees about a third of the notes.
const LINES: [&str; 11] = [
    "/note find words:the",
    "/note find words:secret fate",
    "/note find words:con",
    "/note find words:the a and of to is in for",
    "/note find words:zebra",
    "/note find words:confession",
    "/note list",
    "/recap",
    "/recap session:1",
    "/recap session:100 show:true",
    "/note add text:The hatch was warm to the touch",
];

pub async fn times() {
    let (_folder, database) = databases::one_campaign().await;
    let bot = Bot::on(&database).await;
    let seat = |player| Seat::player(&bot.discord, 0, player);
    let words: Vec<_> =
        PROSE.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty()).collect();
    let mut dice = Fair::seeded(1, 0);
    for _ in 0..SESSIONS {
        for (nth, seen_by) in (0..NOTES_IN_A_SESSION as u64).zip(["table", "me", "gm"].into_iter().cycle()) {
            let word = |_| words[dice.roll(words.len().try_into().unwrap()) as usize - 1];
            // Only those whom the first player doesn't see have this word, so a search for it visits them all.
            let (writer, hidden) = (1 + nth % 10, seen_by != "table" && nth % 10 != 0);
            let text =
                itertools::join((0..WORDS_IN_A_NOTE).map(word).chain(hidden.then_some("confession")), " ");
            seat(writer).run(&format!("/note add seen_by:{seen_by} text:{text}")).await;
        }
        seat(0).run("/gm fight foes:4 Cultist").await;
        seat(0).run("/initiative end").await;
        seat(0).press(&seat(0).run("/gm session").await, "Confirm").await;
    }
    table(&["10,000 notes and 200 sessions", "Median ms", "p99 ms", "CPU µs"]);
    for line in LINES {
        let (mut figures, before) = (Figures::default(), bot.cpu().await);
        for _ in 0..SAMPLES {
            figures.waits.push(seat(1).run(line).await.took);
        }
        figures.cpu = bot.cpu().await.saturating_sub(before);
        println!("| {line} | {figures} |");
    }
    bot.stop().await;
}
