//! Spoils one value of a built-in file at a time. Whatever still passes must play without a panic.

use std::panic::{AssertUnwindSafe, catch_unwind};

use toml::Value;

use super::*;
use crate::dice::{Dice, Fair};
use crate::rules::engine::{Pilot, Steps, Transcript, Turn, any_of, run};
use crate::rules::{Check, Context, FateMode, Game, Method, Options, Purse, SettingKind, Start};

const MUTATIONS: u64 = 80;

/// Goes down to some value and spoils it. Each section is as likely as another, however long it is.
fn spoil(value: &mut Value, dice: &mut Fair) -> String {
    let mut index = |length: usize| dice.roll(u32::try_from(length).unwrap()) as usize - 1;
    match value {
        Value::Table(table) if !table.is_empty() => {
            let key = table.keys().nth(index(table.len())).unwrap().clone();
            let what = if index(12) == 0 { table.remove(&key).map(|_| "deleted".into()) } else { None };
            format!("{key} {}", what.unwrap_or_else(|| spoil(&mut table[&key], dice)))
        }
        Value::Array(items) if !items.is_empty() => match (index(items.len()), index(4)) {
            (at, 0) => format!("{} deleted", items.remove(at)),
            (_, 1) => format!("{} items deleted", std::mem::take(items).len()),
            (at, _) => format!("{at} {}", spoil(&mut items[at], dice)),
        },
        _ => {
            let others: Vec<Value> = match *value {
                Value::Integer(was) => {
                    [0, 0, -1, 1, was + 1, -was, 1_000_000, -1_000_000].map(Value::from).into()
                }
                Value::Float(_) => [0.0, -1.0, 1e6].map(Value::from).into(),
                Value::Boolean(was) => vec![(!was).into()],
                _ => ["", "0", "-5", "1000000", "d1", "100d1000", "1//0", "Nonesuch"].map(Value::from).into(),
            };
            *value = any_of(dice, &others).unwrap().clone();
            format!("= {value}")
        }
    }
}

/// Refusals are allowed: only a panic or an endless loop fails.
fn play(game: &dyn Game, dice: &mut Fair) {
    let mut options = Options::default();
    for setting in game.settings().iter().filter(|setting| matches!(setting.kind, SettingKind::Toggle)) {
        options.set(setting, any_of(dice, &["on", "off"]).unwrap()).unwrap();
    }
    let unattended = || Turn { pilot: Pilot::Npc { wishes: Vec::new() }, ..Turn::default() };
    let purse = Purse { xp: 100_000, money: 100_000, fate: 3, awards: 1 };
    for method in [Method::Rolled, Method::Points, Method::Entered] {
        let create =
            |t: &mut Transcript| game.create(t, &Start { method, options: &options, fate: FateMode::Open });
        run(Steps::default(), Turn::default(), dice, create);
        let Ok(created) = run(Steps::automatic(), unattended(), dice, create).outcome else { continue };
        let open = |saved: &_| game.open(saved, Context { options: &options, gear: &created.gear }).unwrap();
        let mut saved = created.sheet.clone();
        for _ in 0..4 {
            let mut sheet = open(&saved);
            let _ =
                (sheet.summary(), sheet.layout(), sheet.fields(), sheet.initiative(dice), sheet.xp_in_use());
            if let Some(stat) = any_of(dice, &sheet.stats()) {
                let _ = sheet.check(&Check { stat, ..Check::default() }, dice);
            }
            let offers: Vec<_> =
                sheet.offers(&purse).into_iter().filter(|offer| offer.blocked.is_none()).collect();
            let Some(offer) = any_of(dice, &offers) else { break };
            if run(Steps::automatic(), unattended(), dice, |t| sheet.advance(t, &offer.id, &purse))
                .outcome
                .is_ok()
            {
                saved = sheet.save().unwrap();
            }
        }
        let _ = open(&saved).harm(7, false);
    }
    assert!(!game.topics().is_empty());
}

#[test]
fn whatever_passes_validation_can_be_played() {
    let mut panics = Vec::new();
    for (system, file) in files() {
        let clean = Value::Table(file.parse().unwrap());
        let mut played = 0;
        for seed in 0..MUTATIONS {
            let (mut spoilt, dice) = (clean.clone(), &mut Fair::seeded(seed, 0));
            let what = spoil(&mut spoilt, dice);
            let trial = AssertUnwindSafe(|| {
                system.read(&toml::to_string(&spoilt).unwrap()).map(|game| play(&*game, dice)).is_ok()
            });
            match catch_unwind(trial) {
                Ok(passed) => played += u64::from(passed),
                Err(_) => panics.push(format!("{system:?}, seed {seed}: {what}")),
            }
        }
        assert!((1..MUTATIONS).contains(&played), "{system:?} accepted {played}");
    }
    assert_eq!(panics, [""; 0]);
}
