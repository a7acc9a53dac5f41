//! Named tests: reading inputs, rolling, odds and mistakes.

use itertools::join;

use crate::dice::{Given, Glossary, NamedTest, NoNames, Scripted, TestRoll, parse};
use crate::limits::dice::{ODDS_MEMORY, ODDS_WORK};

const PERCENTILE: &str = r#"
inputs.skill = { least = 1, most = 200 }
inputs.luck = 0
inputs.bonus = { default = 0, alone = 1, most = 2, also = ["b"] }
inputs.need = { default = 1, words = { hard = 2, extreme = 5 } }
inputs.pushed = false
refusals = [{ when = "pushed and luck", says = "A pushed roll can't take {luck} point(s)." }]
steps.units = "1d10"
steps.tens = "(1 + bonus)d10kl1"
total = "(tens - 1) * 10 + units - luck"
outcomes = [
  { name = "Success", when = "total <= skill / need", success = true, says = "{1 + tens(skill - total)} degree(s)" },
  { name = "Failure" },
]
notes = [{ name = "Doubles", when = "double_digits(total)" }]
"#;

const POOL: &str = r#"
inputs.score = {}
steps.pool = "if score > 0 then (score)d6 else 2d6kl1"
total = "highest(pool)"
outcomes = [
  { name = "Critical", when = "count(pool = 6) >= 2", success = true },
  { name = "Success", when = "total >= 4", success = true },
  { name = "Failure" },
]
notes = [{ name = "Doubles", when = "doubles(pool)" }]
"#;

fn test(toml: &str) -> NamedTest {
    toml::from_str(toml).unwrap()
}

fn given(test: &NamedTest, typed: &str) -> Given {
    parse::inputs(typed, test, &Glossary::default()).unwrap()
}

fn told(roll: &TestRoll) -> String {
    let outcome = roll.outcome.iter().flat_map(|outcome| [&outcome.name].into_iter().chain(&outcome.says));
    let dice = join(roll.rolled().map(|(_, dice)| dice.plain()), " and ");
    format!("{dice} = {}: {}", roll.total, join(outcome.chain(&roll.notes), ", "))
}

#[test]
fn inputs_are_read_as_members_type_them() {
    let test = test(PERCENTILE);
    let sheet = Glossary::new([("Spot Hidden".into(), 55), ("Luck".into(), 40)], []);
    for (typed, read) in [
        ("55", "55 0 0 1 0"),
        ("55 bonus, HARD", "55 0 1 2 0"),
        ("55 2 bonus pushed", "55 0 2 1 1"),
        ("b2 skill=30+5 7", "35 7 2 1 0"),
        ("spot hidden - 10 luck 3", "45 3 0 1 0"),
        ("Luck*2", "80 0 0 1 0"),
        (
            "",
            "This roll needs a number for skill. It takes: skill [luck N] [bonus [N]] [hard|extreme] [pushed].",
        ),
        ("0", "skill can't be 0. Use 1 to 200."),
        ("55 luck", "luck needs a number"),
        ("55 hard extreme", "need is given twice"),
        ("55 bonsu", "bonsu is nothing that this roll takes. Did you mean bonus?"),
        ("55 + 1d4", "This roll has its own dice"),
        ("5.5", "This roll takes only whole numbers"),
        ("55 pushed luck 1", "A pushed roll can't take 1 point."),
    ] {
        let inputs = parse::inputs(typed, &test, &sheet).and_then(|given| test.complete(&given, &sheet));
        let got = inputs.map_or_else(|error| error.to_string(), |all| join(all.iter().map(|one| one.1), " "));
        assert!(got.starts_with(read), "{typed}: {got}");
    }
}

#[test]
fn a_roll_is_judged_and_told_in_words() {
    let test = test(PERCENTILE);
    let rolled = |typed, faces: &[u32]| {
        told(&test.roll(&given(&test, typed), &NoNames, &mut Scripted::new(faces.to_vec())).unwrap())
    };
    assert_eq!(rolled("50", &[5, 6]), "1d10 (5) and 1d10kl1 (6) = 55: Failure, Doubles");
    assert_eq!(rolled("50 luck 5", &[5, 6]), "1d10 (5) and 1d10kl1 (6) = 50: Success, 1 degree");
    assert_eq!(rolled("50 bonus", &[5, 6, 2]), "1d10 (5) and 2d10kl1 (~6~, 2) = 15: Success, 4 degrees");
}

#[test]
fn formulas_after_the_roll_can_ask_about_its_dice() {
    let test = test(POOL);
    let roll = test.roll(&given(&test, "3"), &NoNames, &mut Scripted::new([2, 5, 2])).unwrap();
    assert_eq!(told(&roll), "3d6 (2, 5, 2) = 5: Success, Doubles");
    let after: crate::dice::Formula = "10 * total + lowest(pool) + matches(pool) + grit".parse().unwrap();
    assert_eq!(after.work_out(&roll.names(&vec![("grit", 100)])), Ok(154));
    let none = test.roll(&given(&test, "0"), &NoNames, &mut Scripted::new([6, 6])).unwrap();
    assert_eq!(told(&none), "2d6kl1 (6, ~6~) = 6: Success");
}

#[test]
fn odds_are_exact() {
    let pool = test(POOL);
    let opposed = test(
        r#"steps = { mine = "3d6", theirs = "1d6" }
           outcomes = [{ name = "Above", when = "count(mine > theirs) = 3" }, { name = "Not" }]"#,
    );
    for (test, typed, expected) in [
        (&pool, "2", vec![1.0 / 36.0, 26.0 / 36.0, 9.0 / 36.0, 1.0 / 6.0]),
        (&pool, "0", vec![0.0, 0.25, 0.75, 0.0]),
        (&test(PERCENTILE), "50 bonus", vec![0.75, 0.25, 0.082]),
        (&opposed, "", vec![225.0 / 1296.0, 1071.0 / 1296.0]),
    ] {
        let odds = test.odds_within(&given(test, typed), &NoNames, ODDS_WORK, ODDS_MEMORY).unwrap();
        let chances: Vec<_> = odds.outcomes.iter().chain(&odds.notes).map(|one| one.chance).collect();
        let agrees = chances.iter().zip(&expected).all(|(one, other)| (one - other).abs() < 1e-12);
        assert!(agrees && odds.sampled.is_none(), "{typed}: {chances:?}");
    }
}

#[test]
fn odds_past_the_budget_are_estimated_and_say_so() {
    let test = test(
        r#"total = "6d20"
           outcomes = [{ name = "Doubles", when = "doubles(total)", success = true }, { name = "None" }]"#,
    );
    let odds = test.odds_within(&Given::new(), &NoNames, 30_000_000, usize::MAX).unwrap();
    assert!(odds.sampled.is_some() && (odds.outcomes[0].chance - 0.564).abs() < 0.02, "{:?}", odds.outcomes);
}

#[test]
fn mistakes_are_found_with_their_place() {
    assert_eq!([PERCENTILE, POOL].map(|toml| test(toml).check(&NoNames)), [[], []]);
    let test = test(
        r#"inputs = { d6 = 0, edge = { least = 3, most = 1 } }
           steps = { early = "pool + 1", pool = "(egde)d6", flat = "3", Edge = "has(Wings)" }
           outcomes = [{ name = "A" }, { name = "B", when = "1d6 > 3" }, { name = "C", when = "highest(flat)" }]"#,
    );
    let found =
        test.check(&NoNames).into_iter().map(|one| format!("{}: {}", one.path.join("."), one.message));
    let expected = [
        "inputs.d6: A formula couldn't use this name.",
        "inputs.edge: Its least is above its most.",
        "steps.early: pool isn't known yet",
        "steps.pool: egde is not an input, a step or a value that this test can use. Did you mean edge?",
        "steps.Edge: There is nothing called Wings",
        "steps.Edge: The test already has something called Edge.",
        "outcomes.0: This outcome has no when",
        "outcomes.1.when: Dice can't be rolled here.",
        "outcomes.2.when: flat rolls no dice",
        "outcomes.2: The last outcome takes every roll",
    ];
    for (found, expected) in itertools::zip_eq(found, expected) {
        assert!(found.starts_with(expected), "{found}");
    }
}

#[test]
fn an_outcome_or_a_note_without_a_name_is_called_what_it_is() {
    let test = test("total = 1\noutcomes = [{ name = '' }]\nnotes = [{ name = ' ' }]");
    let found = test.check(&NoNames);
    assert!(found[0].message.starts_with("An outcome needs a name"), "{found:?}");
    assert!(found[1].message.starts_with("A note needs a name"), "{found:?}");
}
