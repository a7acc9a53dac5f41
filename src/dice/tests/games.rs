//! The game rolls: their file, the cases in `game_rolls.txt`, how they are typed, and their odds.

use std::collections::BTreeMap;

use itertools::{Itertools, join};

use super::{invariants, reads};
use crate::dice::games::{FILE, Piece, read};
use crate::dice::tree::Expr;
use crate::dice::{
    Dice, Fair, GameRoll, Glossary, Macro, NoNames, Scripted, Style, TestRoll, Throw, game_rolls,
    game_suggestions,
};

fn throw(typed: &str) -> Throw {
    Throw::parse_in(typed, None, &Glossary::default()).unwrap_or_else(|error| panic!("{typed}: {error}"))
}

fn game(throw: &Throw) -> &'static GameRoll {
    let Expr::Game(call) = &throw.rolls[0].expr else { panic!("{throw} is no game roll") };
    call.roll
}

/// What is typed, the faces, the total, and the outcome with its notes.
fn cases() -> impl Iterator<Item = [&'static str; 4]> {
    let lines =
        include_str!("game_rolls.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    lines.map(|line| line.split('|').map(str::trim).collect_array().unwrap_or_else(|| panic!("{line}")))
}

fn told(roll: &TestRoll) -> String {
    let outcome =
        roll.outcome.iter().map(|outcome| join([&outcome.name].into_iter().chain(&outcome.says), ": "));
    join(outcome.chain(roll.notes.iter().cloned()), "; ")
}

#[test]
fn the_file_has_no_mistakes() {
    let rolls = read(FILE).unwrap_or_else(|error| panic!("{error}"));
    assert!(rolls.len() >= 50);
    for roll in &rolls {
        assert_eq!(roll.test.check(&NoNames), [], "{}", roll.name);
        for form in &roll.forms {
            let numbers = form.pieces.iter().filter_map(|piece| match piece {
                Piece::Number(input) => Some(input),
                _ => None,
            });
            assert!(numbers.chain(&form.flags).all(|input| roll.test.inputs.contains_key(input)), "{form}");
        }
        let example = throw(&roll.example);
        assert_eq!(throw(&example.to_string()), example);
        for name in &roll.also {
            let typed = format!("{name} {}", example.to_string().trim_start_matches(&roll.name));
            assert_eq!(throw(&typed), example, "{typed}");
        }
    }
}

#[test]
fn each_case_comes_out_as_its_game_says() {
    let mut wrong = Vec::new();
    for [typed, faces, total, words] in cases() {
        let (throw, mut dice) =
            (throw(typed), Scripted::new(faces.split(' ').map(|face| face.parse().unwrap())));
        let outcome = throw.roll(&mut dice).unwrap();
        let got = (join(outcome.totals(), " "), told(outcome.judged().next().unwrap().1.unwrap()));
        if got != (total.into(), words.into()) || !dice.is_spent() {
            wrong.push(format!("{typed} on {faces}: {got:?}\n{}", outcome.plain()));
        }
        assert_eq!(self::throw(&throw.to_string()), throw, "{typed}");
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    let counts = cases().map(|[typed, ..]| &game(&throw(typed)).name).counts();
    for roll in game_rolls() {
        assert!(counts.get(&roll.name) >= Some(&2), "{} needs two cases", roll.name);
    }
}

/// The share of `rolls` seeded rolls that have each outcome must be within five standard errors of its odds.
fn agrees_with_a_sample(typed: &str, rolls: u32) {
    let (throw, mut dice) = (throw(typed), Fair::seeded(7, 0));
    let (mut seen, mut sum) = (BTreeMap::<String, f64>::new(), 0.0);
    for _ in 0..rolls {
        let outcome = throw.roll(&mut dice).unwrap();
        let roll = outcome.judged().next().unwrap().1.unwrap();
        sum += f64::from(i32::try_from(roll.total).unwrap());
        roll.outcome.iter().for_each(|outcome| *seen.entry(outcome.name.clone()).or_default() += 1.0);
    }
    let (odds, rolls) = (throw.odds().unwrap(), f64::from(rolls));
    assert!((sum / rolls - odds.mean()).abs() <= 5.0 * odds.deviation() / rolls.sqrt() + 1e-9, "{typed}");
    let game = odds.game().unwrap();
    assert_eq!(game.sampled, None, "{typed}");
    for outcome in &game.outcomes {
        let (count, expected) = (seen.remove(&outcome.name).unwrap_or(0.0), outcome.chance * rolls);
        assert!((count - expected).abs() <= 5.0 * expected.sqrt() + 2.0, "{typed}: {outcome:?}, {count}");
    }
    assert!(seen.is_empty(), "{typed}: {seen:?}");
}

#[test]
fn each_examples_odds_agree_with_a_sample() {
    for roll in game_rolls() {
        agrees_with_a_sample(&roll.example, 500);
    }
}

#[test]
#[ignore = "it takes a minute in a release build"]
fn each_cases_odds_agree_with_a_large_sample() {
    let examples = game_rolls().iter().map(|roll| roll.example.as_str());
    examples
        .chain(cases().map(|[typed, ..]| typed))
        .unique()
        .for_each(|typed| agrees_with_a_sample(typed, 100_000));
}

/// Dice that read their faces from the digits of a number.
struct Digits(u32);

impl Dice for Digits {
    fn roll(&mut self, sides: u32) -> u32 {
        let face = self.0 % sides + 1;
        self.0 /= sides;
        face
    }
}

#[test]
fn odds_agree_with_every_way_that_the_dice_can_fall() {
    for (typed, ways) in [
        ("blades 4", 1_296),
        ("cthulhu 45 penalty hard", 1_000),
        ("vampire 3 hunger 1 difficulty 2", 1_000),
        ("ironsworn +1 momentum -3", 600),
        ("pathfinder +7 dc 18 fortune", 400),
        ("marvel target 14 edge", 1_296),
        ("wildsea 4 cut 1", 1_296),
        ("genesys green 1 yellow 1 red 1", 1_152),
        ("alien 2 stress 1", 1_296),
    ] {
        let (throw, mut counted) = (throw(typed), BTreeMap::<_, f64>::new());
        for way in 0..ways {
            let outcome = throw.roll(&mut Digits(way)).unwrap();
            let name = outcome.judged().find_map(|(_, roll)| Some(roll?.outcome.as_ref()?.name.clone()));
            *counted.entry(name.unwrap()).or_default() += 1.0 / f64::from(ways);
        }
        let odds = throw.odds().unwrap();
        let outcomes = &odds.game().unwrap().outcomes;
        assert_eq!(outcomes.len(), counted.len(), "{typed}");
        assert!(outcomes.iter().all(|one| (one.chance - counted[&one.name]).abs() < 1e-12), "{typed}");
    }
}

#[test]
fn a_game_roll_is_typed_like_any_other() {
    reads(
        None,
        &[
            ("3 4cod", "3#chronicles 4"),
            ("3 +ms45", "3#mothership 45 advantage"),
            ("2#Blades 3; 1d6", "2#blades 3; 1d6"),
            ("p fitd3 prowl past the guards", "p blades 3 # prowl past the guards"),
            ("(Action) fitd3 ! Sneaking 2", "blades 3 # Action; Sneaking 2"),
            ("call of cthulhu WS*2 bonus spot hidden", "cthulhu 90 bonus # spot hidden"),
            ("cthulhu bonus 55", "cthulhu 55 bonus"),
            ("blades move silently - S", "blades 3"),
            ("savage 8 dex", "savage 8 # dex"),
            ("sw8 - DEX + 1", "savage 8 -2"),
            ("chronicles 4+2", "chronicles 6"),
            ("4cod + 2", "chronicles 4 extra 2"),
            ("dnd +5 adv", "dnd +5 advantage"),
            ("2 dndstats", "2#dnd-stats"),
            ("attack +5", "(1d20+5)+5"),
            ("1d20 blades", "1d20 # blades"),
        ],
    );
}

#[test]
fn what_may_be_a_slip_is_refused_with_its_cause() {
    reads(
        None,
        &[
            ("blades", "refused: This roll needs a number for dice. It takes: dice. For example: blades 3"),
            ("blades 99", "refused: dice can't be 99. Use -10 to 20."),
            ("bladse 3", "refused: bladse isn't dice, a sheet value or a macro. Did you mean blades?"),
            ("pbta dexx", "refused: dexx is neither a number for stat nor a sheet value. Did you mean DEX?"),
            ("cthulhu 55 bonsu", "refused: bonsu is nothing that this roll takes. Did you mean bonus?"),
            ("cthulhu 55 pen", "refused: pen is nothing that this roll takes. Did you mean penalty?"),
            ("cthulhu 55 listen hard", "refused: hard comes after other words."),
            ("blades 3 prowl +1", "refused: +1 is nothing that this roll takes."),
            ("blades 3 adv", "refused: adv is nothing that this roll takes."),
            ("adv dnd +5", "refused: adv and dis aren't read there"),
            ("fitd3 >= 4", "refused: >= is nothing that this roll takes."),
            ("cpr + 1d6", "refused: This roll has its own dice"),
            ("vampire 7d10", "refused: This roll has its own dice"),
            ("sw7", "refused: A trait die is a d4"),
            ("blades 3 secret", "refused: secret doesn't hide a roll"),
            ("101#blades 3", "refused: That is past a limit."),
            ("20 dndstats", "refused: That is past a limit."),
        ],
    );
}

#[test]
fn a_members_own_names_win_and_a_macro_can_hold_a_game_roll() {
    let saved = [("blades", "1d6"), ("sw8", "1d8"), ("spot", "cthulhu Eyes")].map(|(name, dice)| Macro {
        name: name.into(),
        dice: dice.into(),
        style: Style::Fatekeeper,
    });
    let names = Glossary::new([("Fate".into(), 2), ("Eyes".into(), 55)], saved);
    let read =
        |typed| Throw::parse(typed, &names).map_or_else(|error| error.to_string(), |throw| throw.to_string());
    for (typed, reading) in [
        ("blades", "1d6 # blades"),
        ("fitd3", "blades 3"),
        ("sw8+1", "(1d8)+1"),
        ("fate +3", "fate+3"),
        ("spot", "cthulhu 55 # spot"),
        ("2#spot bonus -10", "2#cthulhu 55 -10 bonus # spot"),
        ("spot +10 the cellar", "cthulhu 55 +10 # the cellar"),
        ("1d6 + spot", "spot is a game's roll, so it can't be part of a sum. Roll it alone."),
    ] {
        assert_eq!(read(typed), reading);
    }
}

#[test]
fn a_reply_gives_the_outcome_and_then_the_dice() {
    let shown = |typed, faces: &[u32], width| {
        String::from(throw(typed).roll(&mut Scripted::new(faces.to_vec())).unwrap().markdown(width))
    };
    assert_eq!(
        shown("vampire 3 hunger 1 # bite", &[10, 2, 10], 2_000),
        "**bite**\n**Messy critical**\npool 2d10 (10✓, 2) · hunger dice 1d10 (10✓) → **4** successes\n\
         *Vampire: The Masquerade 5e: dice 3, hunger 1*"
    );
    assert_eq!(
        shown("2#pbta -1 # Powered by the Apocalypse", &[6, 5, 1, 2], 2_000),
        "**Strong hit** · 2d6 (6, 5) - 1 = **10**\n**Miss** · 2d6 (1, 2) - 1 = **2**\n\
         *Powered by the Apocalypse: stat -1*"
    );
    assert!(shown("2#pbta -1", &[6, 5, 1, 2], 90).contains("10 (Strong hit), 2 (Miss)"));
}

#[test]
fn every_case_keeps_the_invariants_of_any_roll() {
    for typed in
        ["100#warhammer 100 need 2", "blades 3; 1d20>=3 # x", "60#vtm30h5 s", "witcher -2", "dh 2d10"]
    {
        invariants::check(typed);
    }
}

#[test]
fn suggestions_teach_names_and_then_inputs() {
    let names = Glossary::default();
    let offers = |typed| game_suggestions(typed, &names);
    assert_eq!(offers("cth"), ["cthulhu 55 bonus # Call of Cthulhu"]);
    assert_eq!(offers("monster"), ["pbta +2 # Powered by the Apocalypse"]);
    assert_eq!(offers("cthulhu 55 bonus h"), ["cthulhu 55 bonus hard"]);
    assert_eq!(offers("vampire 7 "), ["vampire 7 hunger 1", "vampire 7 difficulty 1"]);
    assert_eq!((offers("").len(), offers("1d20 d").len()), (25, 0));
}

#[test]
fn the_manual_lists_every_game_roll() {
    let code = |texts: Vec<String>| join(texts.iter().map(|text| format!("`{text}`")), ", ");
    let row = |roll: &GameRoll| {
        let others = code(roll.also.iter().cloned().chain(roll.short_forms()).unique().collect());
        format!("| {} | `{}` | {others} | {} |\n", roll.title, roll.usage().replace('|', "\\|"), roll.about)
    };
    let table = join(
        game_rolls()
            .iter()
            .sorted_by_key(|roll| roll.title.trim_start_matches("The ").to_lowercase())
            .map(row),
        "",
    );
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/game-rolls.md");
    let page = std::fs::read_to_string(path).unwrap();
    let (before, rest) = page.split_once("| Rolls |\n|---|---|---|---|\n").unwrap();
    let updated =
        format!("{before}| Rolls |\n|---|---|---|---|\n{table}\n## {}", rest.split_once("## ").unwrap().1);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, &updated).unwrap();
    } else {
        assert!(page == updated, "docs/game-rolls.md is out of date. Run this test with UPDATE_DOCS=1.");
    }
}
