//! Limits on work. `benches/slowest_rules` times what they let through.

use itertools::join;

use super::*;
use crate::rules::games::{avatar, d20_40k, imperium};
use crate::rules::{Gear, Options, SavedSheet, SheetContext};

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    join((0..count).map(line), "\n")
}

fn opened(system: &System, file: &str, json: &str) -> Result<Vec<(String, i64)>, String> {
    let (game, saved) = (read(system, file), serde_json::from_str::<SavedSheet>(json).unwrap());
    let (options, gear) = (Options::default(), Gear::default());
    let context = SheetContext::new(&options, &gear);
    game.load(&saved, context).map(|sheet| sheet.values()).map_err(|refusal| refusal.0)
}

#[test]
fn rules_past_a_limit_on_work_are_refused_from_a_member_and_still_load_from_the_store() {
    let opposites = r#"["Art", "Law", "Rope", "Wood", "Food", "Sun"]"#;
    let kinds = join((0..40).map(|kind| format!("'K{kind}'")), ", ");
    for (system, section, more, limit) in [
        (
            &avatar::SYSTEM,
            "[concepts]",
            format!("Mud.opposes = {opposites}"),
            "6 opposites, and the limit is 5.",
        ),
        (
            &d20_40k::SYSTEM,
            "[skills]",
            lines(200, |n| format!("S{n} = {{}}")),
            "skills, and the limit is 250.",
        ),
        (
            &imperium::SYSTEM,
            "[abilities]",
            lines(80, |n| format!("A{n}.kinds = [{kinds}]")),
            "the limit is 3000.",
        ),
        (&CUSTOM, "[abilities]", intricate_traits(), "the limit on the work"),
    ] {
        let file = system.text.replacen(&format!("\n{section}\n"), &format!("\n{section}\n{more}\n"), 1);
        assert!(system.read(&file).unwrap().set_aside().is_empty(), "{system:?}");
        for problems in [system.admit(&file).err(), system.amend("", &file).err()] {
            assert!(join(problems.unwrap(), "\n").contains(limit), "{system:?}");
        }
    }
}

/// More different rolls than can be checked, each of which keeps some of its dice.
fn intricate_traits() -> String {
    let attribute = |n| format!("[attributes.A{n}]\ndice = '4d6kh3 + {n}'\nstep = '2d6kl1 + {n}'");
    let traits = |n| format!("[traits.T{n}]\nadd.A0 = '3d6kh2 + {n}'");
    let from = join((0..150).map(|n| format!("'T{n}'")), ", ");
    format!("{}\n{}\n[choices.C]\nfrom = [{from}]", lines(50, attribute), lines(150, traits))
}

#[test]
fn a_game_of_sixty_skills_and_fifty_long_formulas_is_accepted_and_worked_out() {
    let skills = lines(60, |n| format!("'навык{n}' = {{ dice = {n} }}"));
    let derived =
        lines(50, |n| format!("'итог{n}'.formula = '{}'", vec![format!("НАВЫК{n}"); 120].join("+")));
    let file = amended(&CUSTOM, "", &format!("[attributes]\n{skills}\n[derived]\n{derived}")).house_rules;
    let values = opened(&CUSTOM, &file, r#"{"values": {"Навык7": 3}, "bonuses": {"ИТОГ7": 1}}"#);
    assert_eq!(values.unwrap(), [("Навык7".into(), 3), ("итог7".into(), 361)]);
}

#[test]
fn a_sheet_with_too_long_a_list_is_neither_opened_nor_saved() {
    let sheet =
        |count| format!(r#"{{"values": {{{}}}}}"#, join((0..count).map(|n| format!(r#""é{n}": 1"#)), ","));
    assert_eq!(opened(&CUSTOM, "", &sheet(300)).unwrap().len(), 300);
    for count in [301, 9_000] {
        let refusal = opened(&CUSTOM, "", &sheet(count)).unwrap_err();
        assert_eq!(refusal, "A sheet holds at most 300 values, or names in one list.");
    }
    assert!(SavedSheet::of(&[vec!["Wyrd"; 301]]).is_err());
}

#[test]
fn size_is_measured_as_names_are_compared() {
    let ligatures = |count| "\u{FDFA}".repeat(count);
    assert!(SavedSheet::of(&ligatures(8_000)).unwrap_err().0.contains("at most 128 KiB"));
    let upload = format!("start.xp = 1 # {}", ligatures(60_000));
    assert_eq!(problems(&CUSTOM, "", &upload), ["Rules can take at most 1 MiB in all."]);
}

#[test]
fn a_sheet_matches_the_rules_in_whatever_spelling_it_was_stored() {
    let json = r#"{"species": "Human", "age": 20, "attributes": {"DEX": 10}, "training": {"WEAPON-SMITH": 9},
                   "affinities": ["metal"]}"#;
    let values = opened(&avatar::SYSTEM, "", json).unwrap();
    let smiths: Vec<_> = values.into_iter().filter(|(name, _)| text::same(name, "Weapon Smith")).collect();
    assert_eq!(smiths, [("Weapon Smith".into(), 9 - 4 + 2)]);
}
