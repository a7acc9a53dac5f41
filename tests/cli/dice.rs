//! `roll` and `odds`.

use std::fs;

use serde_json::json;

use crate::host::Host;

#[test]
fn roll_takes_loose_words_and_a_leading_minus() {
    let host = Host::new();
    let rolls = host.run("roll -2d1 + 10 -3 --times 2 --json").json();
    assert_eq!(rolls.iter().map(|roll| &roll["totals"]).collect::<Vec<_>>(), [&json!([5]); 2]);
    assert_eq!(host.run("roll 1d1+4*10").output(), "1d1 (1) + 4 × 10 = 41\n");
}

#[test]
fn roll_and_odds_take_a_style() {
    let host = Host::new();
    for (line, notation) in [
        ("roll 2d6ro<2", "2d6ro<2"),
        ("roll 2d6ro<2 --style roll20", "2d6ro2"),
        ("odds --style dice-maiden -d20", "2d20kl1"),
        ("roll W20 secret door", "1d20"),
    ] {
        assert_eq!(host.run(&format!("{line} --json")).json()[0]["notation"], notation, "{line}");
    }
}

#[test]
fn odds_come_as_json_a_histogram_or_a_chart() {
    let host = Host::new();
    let odds = &host.run("odds 2d2 --json").json()[0];
    assert_eq!(odds["mean"], 3.0);
    assert_eq!(odds["distribution"], json!([[2, 0.25], [3, 0.5], [4, 0.25]]));

    let histogram = host.run("odds 2d2>=3 --chart odds.png").output();
    let bars = [format!("2 25% 100% {}", "░".repeat(20)), format!("3 50% 75% {}", "█".repeat(40))];
    let squeezed = histogram.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(squeezed.contains("success: 75%") && squeezed.contains(&bars.join(" ")), "{histogram}");
    assert!(fs::read(host.folder().join("odds.png")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn a_long_histogram_fits_a_screen() {
    let host = Host::new();
    for (dice, words) in
        [("d100", "96 to 100"), ("100d100", " to "), ("d6!", " or more"), ("-d6!", " or less")]
    {
        let histogram = host.run(&format!("odds {dice}")).output();
        assert!(histogram.lines().count() < 50 && histogram.contains(words), "{histogram}");
    }
}
