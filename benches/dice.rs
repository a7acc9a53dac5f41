//! Parse, roll and describe, beside the crates tyche and caith, each with its own default generator.
//! Then game rolls, and a seeded search for the slowest roll that a member can make, given any macros and a large sheet.

use std::cell::LazyCell;
use std::hint::black_box;
use std::time::{Duration, Instant};

use criterion::{Criterion, criterion_group, criterion_main};
use fatekeeper::dice::{Dice, Fair, Formula, Glossary, Macro, NoNames, Style, Throw, game_rolls};
use fatekeeper::limits;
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

/// The last is the slowest of the examples.
const GAME_ROLLS: [&str; 5] =
    ["blades 3", "4cod", "cthulhu 55 bonus", "vampire 7 hunger 2", "genesys green 2 yellow 1 purple 2"];

fn ours(text: &str, dice: &mut Fair) -> Option<String> {
    Some(Throw::parse(text, &NoNames).ok()?.roll(dice).ok()?.markdown(CONTENT).into())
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

/// Parsing, rolling and describing some game rolls, and then every game roll's example in turn.
fn games(criterion: &mut Criterion) {
    let (mut dice, names) = (Fair::from_os(), Glossary::default());
    let mut roll =
        |text: &str| Some(Throw::parse_in(text, None, &names).ok()?.roll(&mut dice).ok()?.markdown(CONTENT));
    let mut group = criterion.benchmark_group("game roll");
    for text in GAME_ROLLS {
        assert!(roll(text).is_some());
        group.bench_function(text, |bench| bench.iter(|| roll(black_box(text))));
    }
    let mut examples = game_rolls().iter().map(|game| game.example.as_str()).cycle();
    group.bench_function("each in turn", |bench| bench.iter(|| examples.next().and_then(&mut roll)));
}

fn formula(criterion: &mut Criterion) {
    let (mut dice, formula) = (Fair::from_os(), Formula::dice(2, 10, 39));
    criterion.bench_function("formula 2d10+39", |bench| {
        bench.iter(|| black_box(&formula).roll(&mut dice, &NoNames).map(|rolled| rolled.plain()));
    });
}

/// What the search builds rolls and macros from. `@` stands for the name of a macro or of a sheet value.
const STARTS: &str = "||100#|50#|(aim) |/r |1d6r2+|{|(((((((((((((((";
const PIECES: &str = "@|@|@+|@;|@ |@-|+@|q+|1+|1d6+|d6r2+|1d6;|100d6+|10000d6|5000d1000000|100d1000000|1d1000000!>200|\
    999999937/999999929*|1/7+|2^|d6%|kh5000|dl1|rol9|r2|ro<999999|!|!!|mi6ma1|each+1|t3|c2|sf1|i5|rr{1,2}| sd|[é]|{50d6+50d8}kh9+|\
    {9d99kh5,9d99!}>7+|20d20kh9,|}>5|)|)))))))))))))))|>(S)| a| é| a adv| a - b| 🎲| secret|-|５|é-| x|; ";
const SEARCHES: usize = 40;
const TRIES: usize = 400;

/// A roll with no style, by a member with 200 macros and a sheet of 9,000 values.
struct Search {
    dice: Fair,
    names: Glossary,
}

impl Search {
    fn new() -> Self {
        let values = (0..9_000).map(|number| (format!("é{number}"), number));
        let mut search = Self { dice: Fair::seeded(1, 0), names: Glossary::new(values, []) };
        for number in 0..limits::MACROS {
            // The first thirty are a chain, which adds nothing to the length of a roll.
            let dice = if number < 29 { macro_name(number + 1) } else { search.text() };
            let style = Style::ALL[number % Style::ALL.len()];
            search.names.save(Macro { name: macro_name(number), dice, style });
        }
        search.names.save(Macro { name: macro_name(29), dice: "1".into(), style: Style::Fatekeeper });
        search
    }

    fn below(&mut self, count: usize) -> usize {
        self.dice.roll(u32::try_from(count).unwrap_or(1)) as usize - 1
    }

    fn pick(&mut self, choices: &'static str) -> &'static str {
        let choices: Vec<_> = choices.split('|').collect();
        choices[self.below(choices.len())]
    }

    /// One piece, up to some hundreds of times over.
    fn run(&mut self) -> String {
        let name = match self.below(4) {
            0 => format!("é{}", self.below(10_000)),
            1 => "я".repeat(self.below(limits::NAME)),
            _ => macro_name(self.below(limits::MACROS)),
        };
        self.pick(PIECES).replace('@', &name).repeat([1, 1, 1, 3, 9, 19, 60, 300][self.below(8)])
    }

    fn text(&mut self) -> String {
        let text = self.pick(STARTS).to_owned() + &self.run() + &self.run() + "1";
        text.chars().take(limits::dice::LENGTH).collect()
    }

    fn changed(&mut self, text: &str) -> String {
        let letters: Vec<_> = text.chars().collect();
        let from = [0, letters.len(), self.below(letters.len() + 1)][self.below(3)];
        let to = letters.len().min(from + [0, 0, 1, 5, 100][self.below(5)]);
        let new = if from == 0 && self.below(2) == 0 { self.pick(STARTS).into() } else { self.run() };
        let changed = letters[..from].iter().copied().chain(new.chars()).chain(letters[to..].iter().copied());
        changed.take(limits::dice::LENGTH).collect()
    }

    fn answer(&self, text: &str) -> String {
        let throw = Throw::parse_in(text, None, &self.names);
        let shown = throw.and_then(|throw| Ok(throw.roll(&mut Fair::seeded(1, 0))?.markdown(CONTENT)));
        shown.unwrap_or_else(|error| error.markdown()).into()
    }

    /// The least of a few timings, which leaves out the machine's other work.
    fn time(&self, text: &str, timings: usize) -> Duration {
        let once = |_| {
            let start = Instant::now();
            black_box(self.answer(text));
            start.elapsed()
        };
        (0..timings).map(once).min().unwrap_or_default()
    }

    /// Changes a random roll again and again, and keeps each change that makes it slower.
    fn climb(&mut self) -> (Duration, String) {
        let mut slowest = (Duration::ZERO, self.text());
        for _ in 0..TRIES {
            let text = self.changed(&slowest.1);
            if self.time(&text, 1) > slowest.0 {
                slowest = slowest.max((self.time(&text, 3), text));
            }
        }
        (self.time(&slowest.1, 20), slowest.1)
    }
}

fn macro_name(number: usize) -> String {
    if number == 0 { "q".into() } else { format!("{}{number}", "я".repeat(limits::NAME - 3)) }
}

fn slowest(criterion: &mut Criterion) {
    let found = LazyCell::new(|| {
        let mut search = Search::new();
        let (_, text) = (0..SEARCHES).map(|_| search.climb()).max().unwrap_or_default();
        println!("\nThe slowest roll found: {text}");
        (search, text)
    });
    criterion.bench_function("slowest roll", |bench| {
        let (search, text) = &*found;
        bench.iter(|| search.answer(black_box(text)));
    });
}

criterion_group!(benches, rolls, games, formula, slowest);
criterion_main!(benches);
