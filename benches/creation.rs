//! How long one quick character takes in each game, with its log and its saved sheet.

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use fatekeeper::dice::Fair;
use fatekeeper::rules::procedure::{Steps, Turn, run};
use fatekeeper::rules::{FateMode, Method, Options, SYSTEMS, Start};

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

criterion_group!(benches, quick_character);
criterion_main!(benches);
