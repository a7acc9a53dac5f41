//! A whole fight in each game: one command, then only presses.

use std::collections::BTreeMap;

use super::scene::Scene;
use crate::harness::{Seen, Table, has_button, render};

/// A foe is named only in a result, which has no working under it, and it has no track.
fn assert_no_figure_of(foe: &str, seen: &Seen) {
    for text in seen.in_channel().into_iter().map(render) {
        assert!(!text.contains("Armour stops") && !text.contains(&format!("↳ **{foe}")), "{text}");
        for (line, next) in text.lines().zip(text.lines().skip(1)) {
            let is_foes_attack = line.trim_start_matches(['🎯', ' ']).starts_with(&format!("**{foe}"))
                && (line.contains(" hits ") || line.contains(" misses "));
            let is_working = next.starts_with("-# ") && next.contains(|letter: char| letter.is_ascii_digit());
            assert!(!(is_foes_attack && is_working) || next.starts_with("-# Defence"), "{text}");
        }
        for line in text.lines().filter(|line| line.starts_with('`') && line.contains(foe)) {
            let state = line.split_once(" · ").map_or("", |(_, state)| state);
            assert!(line.starts_with("`  ?`") && !state.contains('/'), "{text}");
        }
    }
}

fn fight(system: &str, fate: &str, foe: &str) -> String {
    let table = Table::playing(system, fate);
    let [gm, ann] = table.seats(["gm", "ann"]);
    table.seat("cat").run("/character create name:Cass method:quick").public();
    table.seat("dan").run("/character create name:Dov method:quick").public();
    table.clear_transcript();

    let (mut scene, mut presses) = (Scene::default(), BTreeMap::<u32, u32>::new());
    assert_no_figure_of(foe, &scene.note(gm.run(&format!("/gm fight foes:3 {foe}")).private()));
    while let Some(seat) = scene.awaited(&table) {
        let (round, before) = (scene.round(), scene.heading().to_owned());
        assert!(round <= 15, "it never ends:\n{}", table.transcript());
        let target = scene.targets().into_iter().next().unwrap_or_else(|| "End turn".into());
        let mut seen = scene.press(seat, &target);
        if seen.text().contains("⚠️") {
            seen = scene.press(seat, if has_button(&scene.card, "Reload") { "Reload" } else { "End turn" });
        }
        *presses.entry(round).or_default() += 1;
        while seat.name == "gm" && has_button(seen.message(), "Let it stand") {
            seen = scene.note(gm.press(seen.silent().message(), "Spare them"));
        }
        assert_no_figure_of(foe, &seen);
        if let Some(next) = scene.awaited(&table).filter(|_| scene.heading() != before) {
            assert_eq!(scene.card.notify, [next.id()], "{}", scene.heading());
        }
    }
    assert!(presses.values().all(|&presses| presses <= 6), "{presses:?}");
    assert!(scene.heading().contains("The foes are all down"), "{}", table.transcript());

    assert_no_figure_of(foe, &scene.press(gm, "End the fight").says("Foes down: 3 of 3"));
    ann.press(&scene.news, "Offer the loot").refused("GM");
    let end = scene.news.clone();
    scene.note(gm.press(&end, "Offer the loot").private());
    let first = scene.news.card.as_ref().unwrap().body.lines().next().unwrap().to_owned();
    let take = if has_button(&scene.news, "Take") { "Take" } else { &first };
    ann.press(&scene.news, take).done().says("**Anya**: ");
    gm.press(&end, "Offer the loot").refused("offered already");
    assert!(gm.complete("sheet", &[("character", foe)]).is_empty(), "nameless foes leave the lists");
    table.transcript()
}

#[test]
fn imperium() {
    insta::assert_snapshot!(fight("imperium", "secret", "Cultist"));
}

#[test]
fn d20_40k() {
    insta::assert_snapshot!(fight("d20-40k", "open", "Ganger"));
}

#[test]
fn aif() {
    insta::assert_snapshot!(fight("aif", "open", "Pirate"));
}

#[test]
fn avatar() {
    insta::assert_snapshot!(fight("avatar", "secret", "Bandit"));
}
