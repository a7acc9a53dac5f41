#[test]
fn loads() {
    let game = super::SYSTEM.built_in().unwrap_or_else(|p| panic!("{}", crate::text::list(p, "\n")));
    let options = crate::rules::Options::default();
    let start = crate::rules::Start {
        method: crate::rules::Method::Rolled,
        options: &options,
        fate: crate::rules::FateMode::Open,
    };
    for seed in 0..3000 {
        let (_, log) = crate::rules::engine::rehearsal::quick(seed, |t| game.create(t, &start));
        if seed < 5 {
            println!("{}\n", crate::rules::engine::rehearsal::text(&log));
        }
    }
}
