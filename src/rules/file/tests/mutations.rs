//! Spoils one value of a built-in file at a time. Whatever still passes must be stored as it is, and play without a panic.

use std::panic::{AssertUnwindSafe, catch_unwind};

use toml::Value;

use super::playing::play;
use super::*;
use crate::dice::{Dice, Fair};
use crate::rules::procedure::any_of;
use crate::rules::procedure::rehearsal::trials;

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

#[test]
fn whatever_passes_validation_can_be_played() {
    let (mutations, mut played, mut panics) = (trials(3, 200), 0, Vec::new());
    for (system, file) in files() {
        let clean = Value::Table(download(system, file).parse().unwrap());

        for seed in 0..mutations {
            let (mut spoilt, dice) = (clean.clone(), &mut Fair::seeded(seed, 0));
            let what = spoil(&mut spoilt, dice);
            let trial = AssertUnwindSafe(|| {
                let Ok(whole) = system.amend("", &toml::to_string(&spoilt).unwrap()) else { return false };
                let stored = read(system, &whole.house_rules);
                assert!(stored.topics() == whole.game.topics());
                play(&*stored, dice);
                true
            });
            match catch_unwind(trial) {
                Ok(passed) => played += usize::from(passed),
                Err(_) => panics.push(format!("{system:?}, seed {seed}: {what}")),
            }
        }
    }
    assert_eq!(panics, [""; 0]);
    let tried = files().count() * usize::try_from(mutations).unwrap();
    assert!((tried / 10..tried).contains(&played), "{played} of {tried} were accepted");
}
