//! The sources of dice, and the tally of luck.

use crate::dice::{Dice, Fair, Luck, Scripted, Tally};

fn chi_square(cells: u32, mut draw: impl FnMut() -> u32) -> f64 {
    const EXPECTED: u32 = 1_000;
    let mut seen = vec![0.0; cells as usize];
    for _ in 0..cells * EXPECTED {
        seen[draw() as usize] += 1.0;
    }
    seen.iter().map(|seen| (seen - f64::from(EXPECTED)).powi(2) / f64::from(EXPECTED)).sum()
}

#[test]
fn every_face_is_as_likely_as_any_other() {
    let mut dice = Fair::seeded(2_026, 0);
    // Each bound is passed by fair dice 999 times in 1,000.
    for (sides, bound) in [(2, 10.83), (6, 20.52), (20, 43.82), (100, 148.23)] {
        let statistic = chi_square(sides, || dice.roll(sides) - 1);
        assert!(statistic < bound, "d{sides}: {statistic}");
    }
    assert!(
        chi_square(36, || (dice.roll(6) - 1) * 6 + dice.roll(6) - 1) < 66.62,
        "one die predicts the next"
    );
}

#[test]
fn scaling_a_random_word_leaves_no_bias() {
    // Without rejection, every third face of this die would come up twice as often as the others.
    let mut dice = Fair::seeded(2_026, 0);
    assert!(chi_square(3, || dice.roll(3 << 30) % 3) < 13.82);
}

#[test]
fn only_the_same_seed_and_stream_repeat() {
    let faces = |mut dice: Fair| [(); 8].map(|()| dice.roll(1_000_000));
    assert_eq!(faces(Fair::seeded(1, 0)), faces(Fair::seeded(1, 0)));
    assert_ne!(faces(Fair::seeded(1, 0)), faces(Fair::seeded(1, 1)));
    assert_ne!(faces(Fair::seeded(1, 0)), faces(Fair::seeded(2, 0)));
    assert_ne!(faces(Fair::from_os()), faces(Fair::from_os()));
}

#[test]
fn a_script_is_spent_only_by_exactly_its_faces() {
    let spent = |sides: &[u32]| {
        let mut dice = Scripted::new([6, 2]);
        for sides in sides {
            dice.roll(*sides);
        }
        dice.is_spent()
    };
    assert_eq!([spent(&[6, 6]), spent(&[6]), spent(&[6, 6, 6]), spent(&[4, 6])], [true, false, false, false]);
}

#[test]
fn a_tally_measures_each_die_against_its_own_size() {
    let mut tally = Tally::new(Scripted::new([2, 2, 1, 1]));
    assert_eq!([2, 2, 1, 7].map(|sides| tally.roll(sides)), [2, 2, 1, 1]);
    // A d2 has a standard deviation of 0.5, and a d7 of 2.
    assert_eq!(
        tally.luck(),
        Luck { dice: 3, deviation: 0.5, highest: 2, lowest: 1, expected: 1.0 + 1.0 / 7.0 }
    );
    assert!((tally.luck().score() - 0.5 / 3_f64.sqrt()).abs() < 1e-12);
}
