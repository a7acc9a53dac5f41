//! A seeded search for the rules file, and the sheet under it, that take longest to deal with.
//!
//! Run it with `cargo bench --bench slowest_rules -- [ROUNDS] [GAME]`. Each round takes the sizes in a random
//! order, and makes each as large as the limits then allow. The slowest of each kind of work is printed, with the
//! sizes that led to it.

mod games;
mod plan;

use std::collections::BTreeMap;
use std::hint::black_box;
use std::time::{Duration, Instant};

use fatekeeper::dice::{Dice, Fair};
use fatekeeper::limits;
use fatekeeper::rules::fight::{AttackOrder, Battle, Blow, Clock, Effort, Seat, Streams};
use fatekeeper::rules::procedure::{Steps, Turn, any_of, run};
use fatekeeper::rules::{
    Actor, Check, Created, FateMode, Game, Gear, Item, Method, Options, OwnerBalances, SavedSheet, SeatId,
    Sheet, SheetContext, Start, System,
};
use games::{BUILDERS, Builder, GOODS};
use plan::Plan;
use serde_json::{Map, Value};

const ROUNDS: u64 = 3;
/// These are drawn at random. Every other size is made as large as the limits allow.
const STYLES: [&str; 9] = [
    "alphabet",
    "name length",
    "other spelling",
    "held but unlisted",
    "intricate dice",
    "either",
    "psychic",
    "whole family",
    "split",
];
/// Ways to spoil a file, which are tried last.
const SLIPS: [&str; 2] = ["misspelt", "mistyped"];

/// For each kind of work, how long it took and what exactly it was.
type Timings = BTreeMap<&'static str, (Duration, &'static str)>;

fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let rounds = arguments.first().and_then(|rounds| rounds.parse().ok()).unwrap_or(ROUNDS);
    for builder in
        BUILDERS.iter().filter(|builder| arguments.get(1).is_none_or(|game| game == builder.system))
    {
        for (work, plan) in search(builder, rounds) {
            let (time, what) = steady(builder, &plan, work, 5);
            println!(
                "{:<9} {work:<16} {:>7.1} ms  {what}\n          {plan}",
                builder.system,
                time.as_secs_f64() * 1e3
            );
        }
    }
}

fn search(builder: &Builder, rounds: u64) -> BTreeMap<&'static str, Plan> {
    let mut slowest = BTreeMap::<_, (Duration, Plan)>::new();
    let mut is_legal = |plan: &Plan| {
        let timings = measure(builder, plan);
        for (&work, &(time, _)) in &timings {
            // A second timing keeps a busy moment from setting a record.
            let record = slowest.get(work).map(|(time, _)| *time).unwrap_or_default();
            let time = if time > record { time.min(steady(builder, plan, work, 1).0) } else { time };
            if time > record {
                slowest.insert(work, (time, plan.clone()));
            }
        }
        timings.contains_key("sheet")
    };
    for seed in 0..rounds {
        let (dice, mut plan) = (&mut Fair::seeded(seed, 0), Plan::default());
        is_legal(&plan);
        let mut choices = plan.choices();
        choices.retain(|(name, _)| !SLIPS.contains(name));
        choices.sort_by_cached_key(|(name, _)| (!STYLES.contains(name), dice.roll(1_000)));
        for (name, mut sizes) in choices {
            if STYLES.contains(&name) {
                sizes = any_of(dice, &sizes).copied().into_iter().collect();
            }
            let fits = |size: &usize| is_legal(&plan.with(name, *size));
            plan = largest(&sizes, fits).map_or(plan.clone(), |size| plan.with(name, size));
        }
        for slip in SLIPS {
            is_legal(&plan.with(slip, 2));
        }
    }
    slowest.into_iter().map(|(work, (_, plan))| (work, plan)).collect()
}

/// The largest of these rising sizes that `fits`, which is most often the last.
fn largest(sizes: &[usize], mut fits: impl FnMut(&usize) -> bool) -> Option<usize> {
    let (last, smaller) = sizes.split_last()?;
    if fits(last) { Some(*last) } else { smaller.get(smaller.partition_point(fits).checked_sub(1)?).copied() }
}

/// The best of several timings.
fn steady(builder: &Builder, plan: &Plan, work: &str, times: usize) -> (Duration, &'static str) {
    (0..times).filter_map(|_| measure(builder, plan).remove(work)).min().unwrap_or_default()
}

fn timed<T>(work: impl FnOnce() -> T) -> (Duration, T) {
    let start = Instant::now();
    let result = black_box(work());
    (start.elapsed(), result)
}

fn measure(builder: &Builder, plan: &Plan) -> Timings {
    let mut timings = Timings::new();
    let Ok(system) = System::find(builder.system) else { return timings };
    plan.afresh();
    let mut upload = toml::to_string(&(builder.rules)(plan)).unwrap_or_default();
    if plan.is_on("misspelt") {
        upload = upload.replace("q\",", "z\",").replace("q\"]", "z\"]");
    }
    if plan.is_on("mistyped") {
        upload = upload.replace("price = ", "prize = ").replace("dc = 1", "dc = 'one'");
    }
    let (time, amended) = timed(|| system.amend("", &upload));
    timings.insert(if amended.is_ok() { "upload" } else { "refused upload" }, (time, ""));
    let Ok(amended) = amended else { return timings };
    let game = &*amended.game;
    timings.insert("stored rules", (timed(|| system.read(&amended.house_rules)).0, ""));
    timings.insert("help topics", (timed(|| game.topics()).0, ""));

    let options = Options::default();
    let start = Start { method: Method::Rolled, options: &options, fate: FateMode::Open };
    let quick = |seed| {
        timed(|| {
            run(Steps::automatic(), Turn::default(), &mut Fair::seeded(seed, 0), |t| game.create(t, &start))
        })
    };
    let Some((time, created)) = (0..4).map(quick).max_by_key(|(time, _)| *time) else { return timings };
    timings.insert("quick character", (time, ""));
    if let Some(saved) = created.outcome.ok().and_then(|created| grown(builder, plan, &created.sheet)) {
        timings.extend(slowest_use(game, &saved, plan).map(|slowest| ("sheet", slowest)));
    }
    timings
}

fn grown(builder: &Builder, plan: &Plan, sheet: &SavedSheet) -> Option<SavedSheet> {
    plan.afresh();
    let mut keys: Map<String, Value> = serde_json::from_str(sheet.json()).ok()?;
    keys.extend((builder.sheet)(plan).as_object()?.clone());
    SavedSheet::of(&keys).ok().filter(|sheet| sheet.json().len() <= limits::import::SHEET)
}

/// Opens the sheet afresh for each use, as a command does.
fn slowest_use(game: &dyn Game, saved: &SavedSheet, plan: &Plan) -> Option<(Duration, &'static str)> {
    type Use<'a> = &'a dyn Fn(&mut dyn Sheet);
    type InPlay<'a> = &'a dyn Fn(Actor);
    let items: Vec<_> = plan
        .mentions(GOODS, plan.size("gear held", limits::ITEMS))
        .iter()
        .map(|name| Item::new(name, 1.0))
        .collect();
    let (options, stored) = (Options::default(), serde_json::to_string(&items).ok()?);
    let balances = OwnerBalances { xp: 1_000, money: 1_000, ..OwnerBalances::default() };
    let check = |sheet: &mut dyn Sheet| {
        let stats = sheet.stats();
        let stat = stats.last().map_or("", String::as_str);
        drop(sheet.check(&Check { stat, ..Check::default() }, &mut Fair::seeded(0, 0)));
    };
    let edit = |sheet: &mut dyn Sheet| {
        if let Some(longest) = sheet.properties().into_iter().max_by_key(|field| field.value.len()) {
            let typed = fatekeeper::text::shorten(&longest.value, limits::LONG_TEXT);
            drop((sheet.edit(&longest.key, &typed), sheet.save()));
        }
    };
    let uses: [(_, Use); 5] = [
        ("layout", &|sheet| drop((sheet.summary(), sheet.layout()))),
        ("values", &|sheet| drop(sheet.values())),
        ("offers", &|sheet| drop(sheet.offers(&balances))),
        ("check", &check),
        ("edit", &edit),
    ];
    let time = |(name, act): (_, Use)| {
        let (time, opened) = timed(|| {
            let gear: Gear = serde_json::from_str(&stored).ok()?;
            game.load(saved, SheetContext::new(&options, &gear)).ok().map(|mut sheet| act(&mut *sheet))
        });
        opened.map(|()| (time, name))
    };
    let plays: [(_, InPlay); 3] = [
        ("initiative", &|actor| drop(actor.initiative(&mut Fair::seeded(0, 0)))),
        ("damage", &|actor| fight(actor, |battle| drop(battle.suffer(SeatId(0), Blow::of(1))))),
        ("attack", &|actor| {
            fight(actor, |battle| {
                drop(battle.attack(SeatId(0), SeatId(1), &AttackOrder::default(), Effort::Turn));
            });
        }),
    ];
    let time_in_play = |(name, act): (_, InPlay)| {
        let (time, opened) = timed(|| {
            let gear = serde_json::from_str(&stored).ok()?;
            let created = Created { sheet: saved.clone(), gear, postings: Vec::new(), needs_approval: false };
            created.actor(game, &options).ok().map(act)
        });
        opened.map(|()| (time, name))
    };
    uses.into_iter().filter_map(time).chain(plays.into_iter().filter_map(time_in_play)).max()
}

/// Sets a character against a copy of itself.
fn fight(actor: Actor, act: impl FnOnce(&mut Battle)) {
    let (mut open, mut hidden) = (Fair::seeded(0, 0), Fair::seeded(0, 1));
    let seats = vec![Seat::new(SeatId(0), actor.clone()), Seat::new(SeatId(1), actor.as_npc(true))];
    act(&mut Battle::new(seats, Clock::default(), Streams { open: &mut open, hidden: &mut hidden }));
}
