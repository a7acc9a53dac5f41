//! Parsing a roll and working out its whole distribution. `odds_peers.py` sets icepool and dyce beside this.

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use fatekeeper::dice::{NoNames, Throw};

fn distributions(criterion: &mut Criterion) {
    let odds = |text| Throw::parse(text, &NoNames)?.odds();
    let mut group = criterion.benchmark_group("odds");
    for text in ["100d6", "20d10kh10", "50d20kh25", "10d6!", "100d100"] {
        assert!(odds(text).is_ok());
        group.bench_function(text, |bench| bench.iter(|| odds(black_box(text))));
    }
}

criterion_group!(benches, distributions);
criterion_main!(benches);
