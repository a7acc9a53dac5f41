//! Formulas, as rules files use them.

use crate::dice::{Fair, Formula, NoNames, Scripted};

fn formula(text: &str) -> Formula {
    text.parse().unwrap()
}

#[test]
fn a_formula_shows_its_working() {
    let rolled = formula("2d10+39").roll(&mut Scripted::new([6, 7]), &NoNames).unwrap();
    assert_eq!((rolled.total(), rolled.drawn(), rolled.plain().as_str()), (52, 2, "2d10 (6, 7) + 39"));
    assert_eq!(Formula::dice(2, 10, 39), formula("2d10+39"));
    assert_eq!(Formula::dice(1, 6, -1), formula("1d6-1"));
}

#[test]
fn names_are_looked_up_at_each_roll() {
    let bonus = formula("(STR-10)//2 + move_silently");
    assert_eq!((bonus.names(), bonus.has_dice()), (vec!["STR", "move_silently"], false));
    let rolled = bonus.roll(&mut Scripted::new([]), &vec![("Str", 7), ("Move Silently", 1)]).unwrap();
    assert_eq!((rolled.total(), rolled.plain().as_str()), (-1, "(STR (7) - 10) // 2 + move_silently (1)"));
    assert!(bonus.roll(&mut Scripted::new([]), &NoNames).unwrap_err().is_unknown_name());
}

#[test]
fn a_name_matches_however_its_accents_are_typed() {
    let rolled = formula("AGILITE\u{301}").roll(&mut Scripted::new([]), &vec![("Agilité", 3)]).unwrap();
    assert_eq!(rolled.total(), 3);
}

#[test]
fn a_range_is_exact_or_absent() {
    let ranges = [
        ("5", Some(5..=5)),
        ("d3+1", Some(2..=4)),
        ("4d6kh3", Some(3..=18)),
        ("10-2d6*4dF", Some(-38..=58)),
        ("(3d6-10)//2", Some(-4..=4)),
        ("max(1, 1d4-2)", Some(1..=2)),
        ("abs(1d6*2-7)", Some(1..=5)),
        ("(1d6*2)%4", Some(0..=2)),
        ("12/(1d2*4-6)", Some(-6..=6)),
        ("1000d1000000", Some(1_000..=1_000_000_000)),
        ("1d6xo", Some(1..=12)),
        ("1d6!", None),
        ("1d6+STR", None),
        ("6/(1d3-2)", None),
    ];
    for (text, range) in ranges {
        assert_eq!(formula(text).range(), range, "{text}");
    }
}

#[test]
fn a_formula_is_only_an_expression() {
    for text in ["", "2d6 damage", "6#3d6", "1d6; 1d6", "1d10x10"] {
        assert!(text.parse::<Formula>().is_err(), "{text}");
    }
    for (count, sides) in [(1, 0), (u32::MAX, 6), (1, u32::MAX)] {
        assert!(Formula::dice(count, sides, 0).roll(&mut Fair::seeded(1, 0), &NoNames).is_err());
    }
}

#[test]
fn a_formula_is_never_asked_about_a_players_shorthand() {
    let ranges = ["d66", "2d6--1", "-d4", "+d4"].map(|text| formula(text).range());
    assert_eq!(ranges, [1..=66, 3..=13, -4..=-1, 1..=4].map(Some));
}

#[test]
fn a_formula_is_stored_as_it_was_written() {
    let read: Vec<Formula> = serde_json::from_str(r#"["D3 + 1", -5]"#).unwrap();
    assert_eq!(serde_json::to_string(&read).unwrap(), r#"["D3 + 1","-5"]"#);
    let error = serde_json::from_str::<Formula>(r#""2d""#).unwrap_err();
    assert!(error.to_string().starts_with("A die needs one side or more"));
}

#[test]
fn the_lowest_number_is_refused_without_overflowing() {
    let settled = formula("1d6 - Huge").settled(&vec![("Huge", i64::MIN)]).unwrap();
    assert!(settled.roll(&mut Scripted::new([1]), &NoNames).is_err());
}
