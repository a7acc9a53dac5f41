//! Parsing a roll and working out its whole distribution. `odds_peers.py` sets icepool and dyce beside this.

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use fatekeeper::dice::{Glossary, NoNames, Throw};

fn distributions(criterion: &mut Criterion) {
    let odds = |text| Throw::parse(text, &NoNames)?.odds();
    let mut group = criterion.benchmark_group("odds");
    for text in ["100d6", "20d10kh10", "50d20kh25", "10d6!", "100d100"] {
        assert!(odds(text).is_ok());
        group.bench_function(text, |bench| bench.iter(|| odds(black_box(text))));
    }
}

fn outcomes(criterion: &mut Criterion) {
    let odds = |text| Throw::parse(text, &Glossary::default())?.odds();
    let mut group = criterion.benchmark_group("outcomes");
    for text in ["blades 3", "cthulhu 55 bonus", "vampire 12 hunger 3", "savage 8"] {
        assert!(odds(text).is_ok_and(|odds| odds.game().is_some_and(|game| game.sampled.is_none())));
        group.bench_function(text, |bench| bench.iter(|| odds(black_box(text))));
    }
}

criterion_group!(benches, distributions, outcomes);
criterion_main!(benches);
