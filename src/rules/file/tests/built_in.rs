//! What the built-in rules say about play.

use toml::{Table, Value};

use super::*;
use crate::rules::fight::{Rank, quick_forecast};
use crate::rules::file::{File, FileOrigin, Loading};
use crate::rules::games::{aif, avatar, d20_40k, imperium};
use crate::rules::procedure::rehearsal::trials;
use crate::rules::{Catalog, Manoeuvre, Options};

/// Each game with the fewest stat blocks that it may have, and a mook that it must have.
static GAMES: [(&System, usize, &str); 4] = [
    (&imperium::SYSTEM, 20, "Cultist"),
    (&avatar::SYSTEM, 10, "Bandit"),
    (&d20_40k::SYSTEM, 10, "Cultist"),
    (&aif::SYSTEM, 10, "Pirate"),
];

/// The Eldar's figures are for other people's rolls and for the story. Acquire's is a rule that AIF has in code.
const BEYOND_DATA: [&str; 2] = ["Eldar", "Acquire"];

#[test]
fn the_built_in_files_pass_the_checks_of_an_upload() {
    let unsound = |system: &System| {
        let mut loading =
            Loading { bytes: system.text.len(), sound: &Table::new(), origin: FileOrigin::Member, work: 0 };
        let loaded = File::parse(system.text).and_then(|file| system.load(file.sections, &mut loading));
        loaded.err().map(|problems| format!("{system:?}:\n{}", join(problems, "\n")))
    };
    let problems = join(SYSTEMS.into_iter().filter_map(unsound), "\n");
    assert!(problems.is_empty(), "{problems}");
}

/// The numbers and dice that are written in digits, each with any sign: `+10`, `3`, `d6`, `2d10`.
fn figures(words: &str) -> Vec<String> {
    let words = words.to_lowercase().replace('+', " +").replace('-', " -");
    let tokens = words.split(|letter: char| !letter.is_ascii_alphanumeric() && !"+-".contains(letter));
    let is_figure = |token: &&str| token.contains(|letter: char| letter.is_ascii_digit());
    // AIF writes `3D` for three of its dice.
    let plain = |token: &str| {
        token
            .strip_prefix("1d")
            .filter(|sides| !sides.is_empty())
            .map_or_else(|| token.trim_end_matches('d').into(), |sides| format!("d{sides}"))
    };
    tokens.filter(is_figure).map(plain).collect()
}

/// Every figure that the bot plays an entry by, with those of the conditions that it gives.
fn data(key: &str, value: &Value, file: &Table) -> Vec<String> {
    match (key, value) {
        ("text" | "when" | "traits" | "price" | "weight" | "dc", _) | ("needs", Value::Array(_)) => {
            Vec::new()
        }
        ("gives" | "takes" | "inflicts", Value::String(name)) => data("", &file["conditions"][name], file),
        // A game that rolls under takes a difficulty off the score.
        ("difficulty", Value::Integer(number)) => vec![number.to_string(), (-number).to_string()],
        // AIF's defence has what the attack leaves of their four dice.
        ("pool", Value::Integer(dice)) => vec![dice.to_string(), (4 - dice).to_string()],
        (_, Value::Integer(number)) => vec![number.to_string()],
        (_, Value::String(formula)) => figures(formula),
        (_, Value::Array(items)) => items.iter().flat_map(|item| data(key, item, file)).collect(),
        (_, Value::Table(fields)) => fields.iter().flat_map(|(key, value)| data(key, value, file)).collect(),
        _ => Vec::new(),
    }
}

/// The figures in an entry's words that are not in its data. One without a sign can be there with either.
fn only_in_words(entry: &Value, file: &Table) -> Vec<String> {
    let traits = entry.get("traits").and_then(Value::as_array).into_iter().flatten();
    let stated = entry.get("text").into_iter().chain(traits).filter_map(Value::as_str).flat_map(figures);
    let held = data("", entry, file);
    let is_held = |figure: &String| {
        held.iter().any(|own| {
            own.trim_start_matches('+') == figure.trim_start_matches('+')
                || own.strip_prefix('-') == Some(figure)
        })
    };
    stated.filter(|figure| !is_held(figure)).collect()
}

#[test]
fn a_figure_with_the_wrong_sign_or_the_wrong_dice_is_found() {
    let entry = "text = '+10 WS, -5 BS, 1D6 rounds and 2D6 damage.'\nprice = -5\neffects = [{ add = 10 }, { add = 5, rolls = 'd6' }]";
    assert_eq!(only_in_words(&Value::Table(entry.parse().unwrap()), &Table::new()), ["-5", "2d6"]);
}

#[test]
fn no_text_has_a_figure_that_its_data_lacks() {
    let (mut faults, mut entries) = (Vec::new(), 0);
    for (system, ..) in GAMES {
        let (game, file): (_, Table) = (system.built_in().unwrap(), system.text.parse().unwrap());
        for Catalog { section, .. } in game.catalogs().into_iter().chain(game.common().catalogs()) {
            for (name, entry) in file[section].as_table().unwrap() {
                if BEYOND_DATA.contains(&name.as_str()) {
                    continue;
                }
                entries += 1;
                faults.extend(
                    only_in_words(entry, &file)
                        .iter()
                        .map(|figure| format!("{system:?} {section}.{name}: {figure}")),
                );
            }
        }
    }
    assert!(faults.is_empty() && entries > 700, "{entries} entries\n{}", faults.join("\n"));
}

#[test]
fn every_stat_block_builds_a_foe_who_can_fight() {
    let options = Options::default();
    for (system, fewest, mook) in GAMES {
        let game = system.built_in().unwrap();
        let foes = game.common().foes;
        assert!(foes.len() >= fewest && foes.get(mook).unwrap().rank == Rank::Mook, "{system:?}");
        for block in foes.iter() {
            let (created, unfit) = block.build(&*game, &options).unwrap();
            let is_listed = created.gear.items().iter().all(|item| game.item(&item.name).is_some());
            let actor = created.actor(&*game, &options).unwrap();
            assert!(
                unfit.is_empty() && is_listed && actor.can_act() && actor.in_hand().is_some(),
                "{system:?} {}: {unfit:?}",
                block.name
            );
        }
    }
    assert_eq!(
        imperium::SYSTEM.built_in().unwrap().common().foes.get("Cult Magus").unwrap().rank,
        Rank::Boss
    );
}

#[test]
fn every_psychic_power_can_be_cast() {
    let game = imperium::SYSTEM.built_in().unwrap();
    let powers = game.catalogs().into_iter().find(|catalog| catalog.section == "powers").unwrap();
    let is_ready =
        |action: &Manoeuvre| action.is_power() && action.test.is_some() && action.difficulty.is_some();
    assert_eq!(
        powers.all().map(|power| power.rule.action().is_some_and(is_ready)).collect::<Vec<_>>(),
        [true; 25]
    );
}

#[test]
fn four_quick_characters_usually_beat_four_mooks_in_a_few_rounds() {
    for (system, _, usual) in GAMES {
        let game = system.built_in().unwrap();
        let mooks = game.common().foes.iter().filter(|block| block.rank == Rank::Mook);
        for mook in mooks.filter(|mook| trials(mook.name == usual, true)) {
            let foes = format!("4 {}", mook.name);
            let chances = quick_forecast(&*game, 4, &foes, trials(60, 300), 7).unwrap().chances();
            // Fewer fights leave more to chance.
            let wins = trials(0.6..=0.95, 0.7..=0.9);
            let is_fair = wins.contains(&chances.party_wins) && (3.0..=8.0).contains(&chances.rounds);
            assert!(is_fair, "{system:?} {}: {chances:?}", mook.name);
        }
    }
}
