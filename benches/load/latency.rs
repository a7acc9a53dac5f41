//! One request at a time: how long it waits, and what it costs.
//!
//! The bots that are compared take short turns, so that whatever else the machine does falls on them alike.

use crate::bot::Bot;
use crate::cases::{self, GROUPS, Sitting, Step};
use crate::databases::{Databases, LONG, ordinary};
use crate::figures::{Figures, table};

const STARTS: usize = 11;
const ROLLS: [&str; 5] = [
    "/roll dice:1d20+5",
    "/roll dice:4d6kh3",
    "/roll dice:6d10+20",
    "/roll dice:1d100",
    "/roll dice:2d20kh1+7",
];
const ROLL_TURNS: usize = 100;
/// Samples in a turn, where nothing has to be done between them.
const TURN: usize = 20;
const EVERYDAY_SAMPLES: usize = 200;
const OTHER_SAMPLES: usize = 20;

/// A bot, and which of its campaigns each visit goes to.
struct Subject<'a> {
    bot: &'a Bot,
    campaign: fn(u64) -> u64,
    visits: u64,
}

impl<'a> Subject<'a> {
    fn new(bot: &'a Bot, campaign: fn(u64) -> u64) -> Self {
        Self { bot, campaign, visits: 0 }
    }

    fn sit(&mut self) -> Sitting<'a> {
        self.visits += 1;
        Sitting::at(&self.bot.discord, (self.campaign)(self.visits))
    }

    /// Times a step at several tables, one straight after the other.
    async fn repeat(&mut self, step: &Step, figures: &mut Figures) {
        let before = self.bot.cpu().await;
        for _ in 0..TURN {
            figures.waits.push(self.sit().take(step).await.took);
        }
        figures.cpu += self.bot.cpu().await.saturating_sub(before);
    }

    /// Goes through a case once.
    async fn follow(&mut self, steps: &[Step], figures: &mut Figures) {
        let mut sitting = self.sit();
        for step in steps {
            if step.timed {
                let before = self.bot.cpu().await;
                figures.waits.push(sitting.take(step).await.took);
                figures.cpu += self.bot.cpu().await.saturating_sub(before);
            } else {
                sitting.take(step).await;
            }
        }
    }
}

pub async fn ready(databases: &Databases) {
    table(&["Ready, on the database", "Median ms", "Slowest ms", "Resident MB"]);
    for (name, database) in [("small", &databases.small()), ("large", &databases.large)] {
        let (mut starts, mut resident) = (Figures::default(), 0.0);
        for _ in 0..STARTS {
            let bot = Bot::on(database).await;
            starts.waits.push(bot.ready_after);
            resident = bot.resident_mb();
            bot.stop().await;
        }
        println!("| {name} | {:.0} | {:.0} | {resident:.1} |", starts.median_ms(), starts.percentile_ms(100));
    }
}

pub async fn rolls(databases: &Databases) {
    let (bare, outside) = (Bot::bare().await, Bot::on(&databases.small()).await);
    let (small, large) = (Bot::on(&databases.small()).await, Bot::on(&databases.large).await);
    let mut rows = [
        ("the bare bot", "host", Subject::new(&bare, |_| 0)),
        ("outside a campaign", "host", Subject::new(&outside, |_| 0)),
        ("stored, small database", "ann", Subject::new(&small, |_| 0)),
        ("stored, large database", "ann", Subject::new(&large, ordinary)),
    ]
    .map(|(name, who, subject)| (name, who, subject, Figures::default()));
    for (turn, what) in (0..=ROLL_TURNS * ROLLS.len()).zip(ROLLS.into_iter().cycle()) {
        for (_, who, subject, figures) in &mut rows {
            let mut warming = Figures::default();
            subject
                .repeat(&Step { timed: true, who, what }, if turn == 0 { &mut warming } else { figures })
                .await;
        }
    }

    table(&["/roll", "Median ms", "p99 ms", "CPU µs", "Resident MB", "Each as a ratio to the bare bot"]);
    let four = |figures: &Figures, bot: &Bot| {
        [figures.median_ms(), figures.p99_ms(), figures.cpu_us(), bot.resident_mb()]
    };
    let yardstick = four(&rows[0].3, &bare);
    for (name, _, Subject { bot, .. }, figures) in &rows {
        let ratios: Vec<_> = four(figures, bot).iter().zip(yardstick).map(|(own, bare)| own / bare).collect();
        println!("| {name} | {figures} | {:.1} | {ratios:.2?} |", bot.resident_mb());
    }
    large.stop().await;
}

pub async fn commands(databases: &Databases) {
    cases::ensure_complete();
    let (small, large) = (Bot::on(&databases.small()).await, Bot::on(&databases.large).await);
    let mut subjects = [
        Subject::new(&small, |_| 0),
        Subject::new(&large, ordinary),
        Subject::new(&large, |visit| visit % LONG),
    ];
    for (group, everyday) in GROUPS {
        let kind = if everyday { "Everyday" } else { "Occasional" };
        let each = "median ms | p99 ms | CPU µs";
        let columns = format!(
            "{kind} | Small: {each} | Large: {each} | Ratio | Long ledger: {each} | Ratio | Resident MB"
        );
        table(&columns.split(" | ").collect::<Vec<_>>());
        for case in group {
            let steps = cases::steps(case);
            let [one, many, long] = compare(&mut subjects, &steps, everyday).await;
            let what = steps.iter().find(|step| step.timed).unwrap().what;
            let [to_many, to_long] = [&many, &long].map(|figures| figures.median_ms() / one.median_ms());
            let resident = large.resident_mb();
            println!(
                "| {what:<50} | {one} | {many} | {to_many:.2} | {long} | {to_long:.2} | {resident:.1} |"
            );
        }
    }
    large.stop().await;
}

async fn compare(subjects: &mut [Subject<'_>; 3], steps: &[Step], everyday: bool) -> [Figures; 3] {
    for subject in subjects.iter_mut() {
        subject.follow(steps, &mut Figures::default()).await;
    }
    let samples = if everyday && steps.len() == 1 { EVERYDAY_SAMPLES } else { OTHER_SAMPLES };
    let mut all: [Figures; 3] = Default::default();
    while all[0].waits.len() < samples {
        for (subject, figures) in subjects.iter_mut().zip(&mut all) {
            match steps {
                [step] if everyday => subject.repeat(step, figures).await,
                _ => subject.follow(steps, figures).await,
            }
        }
    }
    all
}
