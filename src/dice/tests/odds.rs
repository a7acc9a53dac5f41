//! Odds against the roller itself, tried with every sequence of faces, and against closed forms.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::sample::select;

use super::{one_of, parse, seeded};
use crate::dice::{Dice, ErrorKind, Fair, Limit, Odds, Throw, percent};

fn odds(typed: &str) -> Odds {
    parse(typed).unwrap().odds().unwrap()
}

/// Dice that show every sequence of faces in turn, and give up on those that become too unlikely.
struct Odometer {
    /// Each face with its die's sides.
    path: Vec<(u32, u32)>,
    drawn: usize,
    chance: f64,
    /// Finishes a roll that has been given up on.
    spare: Fair,
}

const TOO_UNLIKELY: f64 = 1e-4;

impl Dice for Odometer {
    fn roll(&mut self, sides: u32) -> u32 {
        self.drawn += 1;
        if self.chance < TOO_UNLIKELY {
            return self.spare.roll(sides);
        }
        if self.drawn > self.path.len() {
            self.path.push((1, sides));
        }
        self.chance /= f64::from(sides);
        self.path[self.drawn - 1].0
    }
}

/// Each total's chance and the part of it that passes, and the chance that was given up on.
fn enumerate(throw: &Throw) -> (BTreeMap<i64, (f64, f64)>, f64) {
    let mut dice = Odometer { path: Vec::new(), drawn: 0, chance: 1.0, spare: Fair::seeded(1, 0) };
    let (mut totals, mut lost) = (BTreeMap::<i64, (f64, f64)>::new(), 0.0);
    loop {
        (dice.drawn, dice.chance) = (0, 1.0);
        let result = throw.roll(&mut dice).unwrap().results()[0];
        if dice.drawn > dice.path.len() {
            lost += dice.chance;
        } else {
            let (chance, passing) = totals.entry(result.total).or_default();
            *chance += dice.chance;
            *passing += if result.test.is_some_and(|test| test.passed) { dice.chance } else { 0.0 };
        }
        while dice.path.pop_if(|(face, sides)| face == sides).is_some() {}
        let Some((face, _)) = dice.path.last_mut() else { return (totals, lost) };
        *face += 1;
    }
}

/// The odds must hold everything that enumeration found, and nothing more than it gave up on.
fn check_against_the_roller(typed: &str, throw: &Throw, odds: &Odds) {
    let (mut totals, lost) = enumerate(throw);
    let ends = (totals.keys().next().copied(), totals.keys().last().copied());
    if lost == 0.0 {
        assert_eq!(
            (odds.least(), odds.greatest(), odds.rows().len()),
            (ends.0, ends.1, totals.len()),
            "{typed}"
        );
    }
    for row in odds.rows() {
        let (chance, passing) = totals.remove(&row.total).unwrap_or_default();
        for excess in [row.chance - chance, row.passing - passing] {
            assert!(
                (-1e-12..=lost + 1e-12).contains(&excess),
                "{typed}: {row:?} against {chance}, {passing}"
            );
        }
    }
    assert!(totals.is_empty(), "{typed}: {totals:?} are missing");
}

fn small_roll() -> impl Strategy<Value = String> {
    let change = one_of(
        "||||| r| ro>2| rr=2| mi2| ma2| e| e=1| xo| xo2| e3|!!|!p| k>1| d=2| i| rol1| ra2| e cap2| each+1| sf1| rr{1,3}| ro1!rx",
    );
    let choice = one_of("|| kh1| kh2| kl1| kl2| km1| km2| dl1| dh1| dl1 dh1");
    let members = one_of("1d6|2d4|3d3|4d2|3dF|(1d3)d3|2d(1d2+2)|{1d4,1d3,1d3}|{2d2,1d4/2,2}");
    let pool = (members, change.clone(), choice, change, one_of("|||| t2| tl1| t3 f1"));
    let rest = one_of("||||+1d2|-1d3|*1d2|/2+1d2/2|//1d2|%3|*1.5|*100+1d2");
    let around = select(vec![
        ("(", ")"),
        ("(", ")"),
        ("-(", ")"),
        ("abs(2-", ")"),
        ("max(1d3,", ")"),
        ("round(", ")"),
    ]);
    (around, pool, rest, one_of("||>=3|<3|=2|>1d3|<=1d2")).prop_map(|((open, close), pool, rest, test)| {
        format!("{open}{}{rest}{close}{test}", <[&str; 5]>::from(pool).concat())
    })
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn odds_match_the_roller_on_small_rolls(typed in small_roll()) {
        let throw = parse(&typed);
        prop_assume!(throw.is_ok());
        let throw = throw.unwrap();
        match throw.odds() {
            Ok(odds) => check_against_the_roller(&typed, &throw, &odds),
            Err(error) => prop_assert!(
                matches!(error.kind(), ErrorKind::TangledOdds | ErrorKind::NoSuchFace { .. } | ErrorKind::Endless),
                "{typed}: {error}"
            ),
        }
    }
}

#[test]
fn the_rarer_modifiers_match_the_roller() {
    let rolls = "3d4rol1|3d4roh2t3|3d3r1rol5mi2|2d3eo rol1|3d4ra4|3d3ra3kh2|3d3!cap2|2d3!>=2cap3t2|2d4!p cap2dl1|\
                 2d2!>=1cap2|2d3eo cap1d=1|2d3eo<2!3|2d4i1|2d4i2eo|3d3kh2i1|2d3aro|3d2aro|2dFaro|2d4rr1!rx|\
                 2d4ro1!!rx kh1|1d4rr2!p rx|3d4 each-2kh2|3d4sf<3|3d4sf1kh2|3d4even|{1d4/2,1d3}odd|3d4rr{1,3}|\
                 3d4t2ds4|3d4cf<3|3d4t3df1|3dc|3dcc0|3d4ms<5|2d3 adv2|{2d3+1d4}kh2|{2d4+1}t4f2|1d3^1d3|\
                 trunc((1d6-4)/2)|2d4 != 1d6";
    for typed in rolls.split('|') {
        let throw = parse(typed).unwrap_or_else(|error| panic!("{typed}: {error}"));
        check_against_the_roller(
            typed,
            &throw,
            &throw.odds().unwrap_or_else(|error| panic!("{typed}: {error}")),
        );
    }
}

#[test]
fn means_match_their_closed_forms() {
    let means = [
        ("100d6", 350.0),
        ("4d6kh3", 15_869.0 / 1_296.0),
        ("1d20 adv", 13.825),
        ("10d6!", 42.0),
        ("10d6!!", 42.0),
        ("10d6!kh1000", 42.0),
        ("1d6!p", 4.0),
        ("8d10!t8", 8.0 / 3.0),
        ("3d6rr2", 13.5),
        ("2d6aro", 8.4),
        ("10d6ra6", 35.0 + 3.5 * (1.0 - (5.0_f64 / 6.0).powi(10))),
        ("1d6rr1!rx", 5.0),
        ("999999999000+1d3", 999_999_999_002.0),
    ];
    for (typed, mean) in means {
        assert!((odds(typed).mean() - mean).abs() < 1e-10, "{typed}: {}", odds(typed).mean());
    }
    assert!((odds("50d20kh25").mean() + odds("50d20kl25").mean() - 525.0).abs() < 1e-10);
}

#[test]
fn a_large_sum_keeps_its_shape_and_its_gaps() {
    let large = odds("40d1000");
    assert_eq!((large.range().as_str(), large.rows().len()), ("40 to 40000", 39_961));
    assert!((large.deviation() - (40.0 * 999_999.0_f64 / 12.0).sqrt()).abs() < 1e-6);
    let even = odds("1d6000*2+1d6000*2");
    assert_eq!(even.rows().len(), 11_999);
    assert!(
        even.rows()
            .iter()
            .all(|row| (row.chance - (6_000.0 - (row.value() / 2.0 - 6_001.0).abs()) / 36e6).abs() < 1e-15)
    );
}

#[test]
fn a_range_is_open_only_where_explosions_have_no_end() {
    let ranges = [
        ("7", "always 7"),
        ("1d20 -5", "-4 to 15"),
        ("500d6", "500 to 3000"),
        ("100d6!", "100 or more"),
        ("10-1d6!", "9 or less"),
        ("1d6!-1d6!", "any total"),
        ("4d6!kh3", "3 to 18"),
        ("4d6!dl1", "3 or more"),
        ("min(1d6!, 20)", "1 to 20"),
    ];
    for (typed, range) in ranges {
        assert_eq!(odds(typed).range(), range, "{typed}");
    }
}

#[test]
fn tests_and_percentiles_read_as_people_expect() {
    let chance = |typed| percent(odds(typed).chance().unwrap());
    let chances = ["1d100<=WS", "2d6=7", "1d20>1d20", "(3d6)>=3", "1d6>9", "10d6=60", "10d6<60"];

    assert_eq!(chances.map(chance), ["45%", "16.67%", "47.5%", "100%", "0%", "under 0.01%", "over 99.99%"]);
    assert_eq!([0.0, 0.25, 0.5, 1.0].map(|share| odds("6#1d20").percentile(share)), [1, 5, 10, 20]);
    assert_eq!(odds("1d20").chance(), None);
}

#[test]
fn what_cannot_be_worked_out_is_refused() {
    let refusals = [
        ("10000d1000000", ErrorKind::Limit(Limit::Odds)),
        ("1000d100kh500", ErrorKind::Limit(Limit::Odds)),
        ("1d10000*1d10000", ErrorKind::Limit(Limit::Odds)),
        ("2d1000000", ErrorKind::Limit(Limit::OddsMemory)),
        ("{d1000000,d1000000,d1000000}kh1", ErrorKind::Limit(Limit::OddsMemory)),
        ("6/(1d6-1)", ErrorKind::DivisionByZero),
        ("4d6kh3r1kh2", ErrorKind::TangledOdds),
        ("4d6i1kh3", ErrorKind::TangledOdds),
        ("4d6kh3ra6", ErrorKind::TangledOdds),
        ("1d6; 1d8", ErrorKind::SeveralOdds),
    ];
    for (typed, kind) in refusals {
        assert_eq!(parse(typed).unwrap().odds().unwrap_err().kind(), &kind, "{typed}");
    }
}
