//! What a GM is told about a faulty file.

use itertools::join;

use super::*;
use crate::limits::rules::PROBLEMS;

fn refused(upload: &str) -> Vec<String> {
    problems(&CUSTOM, LANTERN, upload)
}

#[test]
fn every_problem_is_listed_with_its_line() {
    let upload = r#"[attributes.Luck]
dise = "d6"
most = "high"
[attributes.Wits]
least = 2000000
[derived.Pace]
formula = "Strde * 2"
[choices.Omen]
rows = { "01-50" = "None yet", "50-80" = "Fog-touched" }
[traits."fen runner"]
abilities = [
  "Ciphers",
  "Sure Foting",
]
[test]
roll = "undr"
fate = 1.5
[combta]
"#;
    let expected = [
        "Line 2, attributes.Luck.dise: There is no key called \"dise\" here. Did you mean dice?",
        "Line 3, attributes.Luck.most: This formula can't use high here.",
        "Line 5, attributes.Wits.least: 2000000 is too large. The limit is 1000000 either way.",
        "Line 7, derived.Pace.formula: Strde * 2 can't use Strde here. Did you mean Stride?",
        "Line 9, choices.Omen.rows: Two rows overlap on 50.",
        "Line 9, choices.Omen.rows: There is a gap: no row has 81–100.",
        "Line 13, traits.\"Fen Runner\".abilities: There is no ability called \"Sure Foting\". Did you mean Sure Footing?",
        "Line 16, test.roll: \"undr\" is not allowed here. Did you mean under?",
        "Line 17, test.fate: This must be a whole number, not the decimal 1.5.",
        "Line 18, combta: There is no key called \"combta\" here. Did you mean combat?",
    ];
    assert_eq!(refused(upload), expected);
}

#[test]
fn one_slip_is_one_problem() {
    for (upload, start) in [
        ("attributes.Brawn.dice = '2d10 +'", "Line 1, attributes.Brawn.dice: "),
        ("attributes.Brawn = 3", "Line 1, attributes.Brawn: This must be a set of keys"),
        ("attributes = 3", "Line 1, attributes: This must be a set of keys"),
        ("choices.Omen.dice = true", "Line 1, choices.Omen.dice: A whole number, or dice"),
        (
            "[choices.Omen.rows]\n1-50 = 'Fog-touched'\n51-x = 'b'",
            "Line 3, choices.Omen.rows.51-x: \"51-x\" is not a range",
        ),
        ("start.gear = [\n'Rope',\n7]", "Line 3, start.gear.2: This must be text in quotes"),
        ("start.xp = nan", "Line 1, start.xp: This must be an ordinary number"),
        ("start.xp = 2027-01-02", "Line 1, start.xp: This must be a whole number, not a date"),
        (
            &format!("abilities.Ciphers.text = '{}'", "é".repeat(4001)),
            "Line 1, abilities.Ciphers.text: This text is too long",
        ),
        (&format!("abilities.{} = {{}}", "x".repeat(81)), "Line 1, abilities.\"xxx"),
        (
            "abilities.Cyphers.remove = true",
            "Line 1, abilities.Cyphers: There is nothing of this name to remove. Did you mean Ciphers?",
        ),
        ("abilities.Swim = {}\nabilities.swim = {}", "Line 2, abilities.swim: This name is given twice"),
        (
            "whole = true\nabilities.Swim = {}\nabilities.swim = {}",
            "Line 3, abilities.swim: \"swim\" is listed twice",
        ),
        (
            "whole = true\nabilities.Swim.remove = true",
            "Line 2, abilities.Swim.remove: Only a file without whole",
        ),
    ] {
        let found = refused(upload);
        assert!(found.len() == 1 && found[0].starts_with(start), "{upload}: {found:#?}");
    }
}

#[test]
fn a_file_that_is_not_these_rules_names_the_cause() {
    for (upload, cause) in [
        ("", "no rules in it"),
        ("# Nothing yet\n", "no rules in it"),
        (r#"{"format": 1, "name": "Ann"}"#, "This is JSON"),
        ("\nsystem = 'imperium'", "Line 2, system: These rules are for \"imperium\""),
        ("format = 3\n[novelty]", "Format 3 is from a newer Fatekeeper"),
        ("whole = 'yes'", "true or false"),
        ("[terms]\nxp = “Glory”", "Line 2: This line has curly quotes"),
        ("[terms]\nxp = \"Glory”", "Line 2: This line has curly quotes"),
        ("[start]\nfate\u{a0}= 2", "Line 2: This line has a non-breaking space"),
        ("[start]\nfate = 2d6", "Line 2: Text and dice go in quotes"),
        ("[start]\nfate = 2d6 + 1", "Line 2: Text and dice go in quotes"),
        ("[traits.Fen Runner]", "Line 1: A name with spaces"),
        ("[traits]\nFen Runner = {}", "Line 2: A name with spaces"),
        ("start.xp = 1,000", "Line 1: Write a number without commas"),
        ("[start]\nxp = 1\nxp = 2", "Line 3: This name is given twice"),
        ("[start]\ngear = [\"Rope\", \"Lan", "Line 2: A quote or bracket"),
    ] {
        let found = refused(upload);
        assert!(found.len() == 1 && found[0].contains(cause), "{upload}: {found:#?}");
    }
    assert_eq!(refused("a = \n[start]\nxp = 1\nb = ‘x’").len(), 2);
}

#[test]
fn a_file_says_which_game_it_is_for() {
    assert_eq!(System::named_in("System = 'Custom'").unwrap().id, "custom");
    assert!(System::named_in("[start]").unwrap_err()[0].text.contains("doesn't name its game"));
    assert_eq!(System::named_in("\nsystem = 'chess'").unwrap_err()[0].line, Some(2));
}

#[test]
fn rules_that_only_fail_when_rolled_are_caught_by_the_trial() {
    let found = refused("attributes.Luck.dice = '10 // (Brawn - 36)'");
    assert!(found[0].starts_with("A trial character could not be made"), "{found:?}");
}

#[test]
fn a_huge_file_is_refused_with_a_short_list() {
    let many = |count, line: &dyn Fn(usize) -> String| join((0..count).map(line), "\n");
    for (upload, count, cause) in [
        ("#".repeat((1 << 20) + 1), 1, "at most 1 MiB"),
        (many(1001, &|n| format!("abilities.a{n} = {{}}")), 1, "at most 1000 entries"),
        (many(31, &|n| format!("a{n} = [{}]", "1,".repeat(1000))), 1, "at most 30000 values"),
        (format!("a = {}", "[".repeat(100_000)), 1, "Line 1"),
        (
            format!("a = {}1{}", format!("{{{}b = ", "a.".repeat(78)).repeat(78), "}".repeat(78)),
            1,
            "16 levels deep",
        ),
        (many(900, &|n| format!("abilities.a{n}.times = 'x'")), PROBLEMS, "a whole number"),
        ("?\n".repeat(100_000), PROBLEMS, "Line 1"),
    ] {
        let found = refused(&upload);
        assert!(found.len() == count && found[0].contains(cause), "{cause}: {found:#?}");
    }
}
