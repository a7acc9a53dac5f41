//! Forecasts.

use super::*;
use crate::rules::fight::simulate::{simulate, simulate_within};

fn seats(party: (u32, &str, &str), foes: (u32, &str, &str)) -> Vec<Seat<'static>> {
    let hero = Seat::new(A, fighter(game("imperium"), party.1, party.2));
    let foes = Seat::group("Thug", foes.0, fighter(game("imperium"), foes.1, foes.2));
    (0..party.0).map(|_| hero.clone()).chain(foes).collect()
}

#[test]
fn a_sure_fight_is_forecast_as_sure_for_either_side() {
    let (strong, weak) = ((2, "I = 90, BS = 100", "Boltgun"), (1, "T = 10, I = 10", ""));
    let chances = |seats| simulate(seats, &AttackOrder::default(), 20, 1).unwrap().chances();
    let (won, lost) = (chances(seats(strong, weak)), chances(seats(weak, strong)));
    assert_eq!(
        [won.party_wins, won.any_death, won.rounds, lost.party_wins].map(|one| one.to_string()),
        ["1", "0", "1", "0"]
    );
    assert!(lost.any_death > 0.0);
}

#[test]
fn a_seed_decides_the_forecast() {
    let even = seats((2, "", "Sword"), (2, "", "Sword"));
    let [first, again, other] =
        [1, 1, 2].map(|seed| simulate(even.clone(), &AttackOrder::default(), 50, seed).unwrap());
    assert_eq!((first, first.fights), (again, 50));
    assert_ne!(first, other);
}

#[test]
fn a_fight_that_takes_too_much_work_is_played_fewer_times() {
    let harmless = (2, "WS = 1", "Carapace armour, Helmet");
    let forecast = simulate_within(500, seats(harmless, harmless), &AttackOrder::default(), 100, 1);
    assert_eq!(forecast.unwrap().fights, 3);
}
