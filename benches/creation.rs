//! How long one quick character takes in each game, with its log and its saved sheet, and how long
//! 10,000 simulated fights between such characters and mooks take.

use std::hint::black_box;

use criterion::{Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use fatekeeper::dice::Fair;
use fatekeeper::rules::fight::quick_forecast;
use fatekeeper::rules::procedure::{Steps, Turn, run};
use fatekeeper::rules::{FateMode, Method, Options, SYSTEMS, Start};

const FIGHTS: u32 = 10_000;
const PARTY: u32 = 4;

fn quick_character(criterion: &mut Criterion) {
    let options = Options::default();
    let start = Start { method: Method::Rolled, options: &options, fate: FateMode::Open };
    let mut group = criterion.benchmark_group("quick character");
    for system in SYSTEMS {
        let Ok(game) = system.built_in() else { continue };
        let mut dice = Fair::seeded(1, 0);
        group.bench_function(system.id, |bencher| {
            bencher.iter(|| {
                let progress =
                    run(Steps::automatic(), Turn::default(), &mut dice, |t| game.create(t, &start));
                assert!(progress.outcome.is_ok(), "a quick {} character didn't finish", system.title);
                black_box(progress)
            });
        });
    }
    group.finish();
}

fn forecast(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("10,000 fights");
    group.sampling_mode(SamplingMode::Flat).sample_size(10).throughput(Throughput::Elements(FIGHTS.into()));
    for system in SYSTEMS {
        let Ok(game) = system.built_in() else { continue };
        // A game's first stat block is a mook. Some games have none, or no rules for a fight.
        let foes = game.common().foes.names().next().map(|mook| format!("{PARTY} {mook}"));
        let Some(foes) = foes.filter(|foes| quick_forecast(&*game, PARTY, foes, 1, 1).is_ok()) else {
            continue;
        };
        group.bench_function(system.id, |bencher| {
            bencher.iter(|| {
                let forecast = quick_forecast(&*game, PARTY, black_box(&foes), FIGHTS, 1);
                assert!(forecast.as_ref().is_ok_and(|done| done.fights == FIGHTS), "{forecast:?}");
                forecast
            });
        });
    }
    group.finish();
}

criterion_group!(benches, quick_character, forecast);
criterion_main!(benches);
