//! Parse, roll and describe, beside the crates tyche and caith, each with its own default generator.

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use fatekeeper::dice::{Fair, Formula, NoNames, Throw};
use fatekeeper::limits::discord::CONTENT;
use tyche::dice::roller::FastRand;
use tyche::expr::Describe;

/// The same roll for Fatekeeper, tyche and caith.
const ROLLS: [[&str; 3]; 4] = [
    ["1d20+5", "1d20+5", "1d20+5"],
    ["4d6kh3", "4d6kh3", "4d6K3"],
    ["10d6!", "10d6x", "10d6!"],
    ["100d6", "100d6", "100d6"],
];

fn ours(text: &str, dice: &mut Fair) -> Option<String> {
    Some(Throw::parse(text, &NoNames).ok()?.roll(dice).ok()?.markdown(CONTENT))
}

fn tyche(text: &str, dice: &mut FastRand) -> Option<(i32, String)> {
    let expr: tyche::Expr = text.parse().ok()?;
    let rolled = expr.eval(dice).ok()?;
    Some((rolled.calc().ok()?, rolled.describe(None)))
}

fn caith(text: &str) -> Option<String> {
    Some(caith::Roller::new(text).ok()?.roll().ok()?.to_string())
}

fn rolls(criterion: &mut Criterion) {
    let (mut fair, mut fast) = (Fair::from_os(), FastRand::default());
    for [text, for_tyche, for_caith] in ROLLS {
        assert!(
            ours(text, &mut fair).is_some()
                && tyche(for_tyche, &mut fast).is_some()
                && caith(for_caith).is_some()
        );
        criterion
            .benchmark_group(text)
            .bench_function("fatekeeper", |bench| bench.iter(|| ours(black_box(text), &mut fair)))
            .bench_function("tyche", |bench| bench.iter(|| tyche(black_box(for_tyche), &mut fast)))
            .bench_function("caith", |bench| bench.iter(|| caith(black_box(for_caith))));
    }
}

fn formula(criterion: &mut Criterion) {
    let (mut dice, formula) = (Fair::from_os(), Formula::dice(2, 10, 39));
    criterion.bench_function("formula 2d10+39", |bench| {
        bench.iter(|| black_box(&formula).roll(&mut dice, &NoNames).map(|rolled| rolled.plain()));
    });
}

criterion_group!(benches, rolls, formula);
criterion_main!(benches);
