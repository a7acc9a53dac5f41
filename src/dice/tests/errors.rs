//! Rolls that are refused, and what the member is told.

use super::parse;
use crate::dice::{ErrorKind, Limit, NoNames, Scripted, Throw};

#[test]
fn a_mistake_is_named_with_its_fix() {
    let mistakes = [
        ("1d6 1d20", "Nothing joins 1d20 to the roll. Write 1d6 + 1d20 to add, 1d6; 1d20 to roll apart"),
        ("1d20 5", "Nothing joins 5 to the roll. Write 1d20 + 5 to add"),
        ("1d20+2 d6", "Nothing joins d6 to the roll."),
        ("1d20, 2d6", "Nothing joins 2d6 to the roll."),
        ("1d6 d20", "That leaves no dice. Keep at least one or, to add another die, put + before it."),
        ("4d6kk3", "kk3 isn't a modifier. Did you mean k3?"),
        ("4d6 kk3", "kk3 isn't a modifier. Did you mean k3?"),
        ("8d6fire", "fire isn't a modifier. To start a label, put # before it."),
        ("1d20adv", "adv is a word of its own. Put a space before it."),
        ("4d6+2 k3", "k3 has no dice to act on. Put it straight after them"),
        ("(4d6)kh3", "kh3 has no dice to act on."),
        ("{4d6+2}kh3", "Braces around one roll take its dice one by one"),
        ("5d10cs>=(1d6)", "That modifier needs a fixed whole number"),
        ("{1d6,1d8}sf1", "That modifier is for dice, and not for a group."),
        ("(1d4)d6 adv1", "adv and dis with a number need a plain number of dice"),
        ("3d6!!cap2", "cap follows one explosion that adds dice"),
        ("3d6!rx", "Extra dice can be rerolled only with one reroll"),
        ("1d6aro", "aro needs two dice or more"),
        ("5d10t7ds5", "ds follows a count of successes"),
        ("5d10cs>5df<7", "df follows a count of successes"),
        ("5d10t7sf1", "sf changes a sum"),
        ("save+1", "The macro save has a repeat, a test or several rolls"),
        ("5d10cs", "cs needs a number straight after it, as in cs3."),
        ("1d1e1", "Every face would be rolled again, for ever."),
        ("1d1!", "Every face would be rolled again, for ever."),
        ("1d6rr<7", "Every face would be rolled again, for ever."),
        ("1d6r<1", "No face of this die is <1. Did you mean <=1?"),
        ("3d6!>6", "No face of this die is >6. Did you mean >=6?"),
        ("1d6!e5", "These dice explode already."),
        ("{1d6,1d8}!", "A group can't be rerolled or exploded."),
        ("2d6 adv", "adv and dis need a single plain die"),
        ("", "A number, dice or a name is missing."),
        ("1d20+", "A number, dice or a name is missing."),
        ("3d", "A die needs one side or more"),
        ("1d0", "A die needs one side or more"),
        ("(1d20", "This bracket is never closed. Add ) where it ends."),
        ("1d6[fire", "This bracket is never closed. Add ] where it ends."),
        ("1d20 )", ") doesn't belong here."),
        ("1d20>5>3", "A roll has one test"),
        ("floor(1,2)", "floor takes one value."),
        ("1d20+DEZ", "DEZ isn't dice, a sheet value or a macro. Did you mean DEX?"),
        ("ping", "The macro ping uses itself."),
        ("stats+1", "The macro stats has a repeat, a test or several rolls"),
        ("slip", "In the macro slip: kk3 isn't a modifier."),
        ("1d1000001", "That is past a limit. A die can have at most 1,000,000 sides."),
    ];
    for (typed, start) in mistakes {
        let message = parse(typed).unwrap_err().to_string();
        assert!(message.starts_with(start), "{typed}: {message}");
    }
}

#[test]
fn a_refusal_suggests_nothing_with_another_meaning() {
    let refusals = [
        ("3d6t7", "No face of this die is >=7."),
        ("4d6hk3", "hk3 isn't a modifier. Did you mean kh3? To start a label, put # before it."),
        ("10d20cx10", "cx10 isn't a modifier. To start a label, put # before it."),
        ("1d20+5 t6", "t6 counts dice, and follows none. To test the total, write 1d20+5>=6"),
        ("1d20+5tl6", "tl6 counts dice, and follows none. To test the total, write 1d20+5<=6"),
        ("1d20+5t6", "t6 counts dice, and follows none. To test the total, write 1d20+5>=6"),
        ("2k6", "k keeps dice, so they come first, as in 5d10k3. If k is your letter for a die, write 2d6"),
    ];
    for (typed, message) in refusals {
        assert_eq!(parse(typed).unwrap_err().to_string(), message);
    }
    assert!(!parse("5d10+2 t7").unwrap_err().to_string().contains(">="));
}

#[test]
fn a_game_roll_among_other_dice_is_refused_as_one() {
    let games = "1d6 + sw8|1d6 + 4cod|2d10 cpr + 5|4d10 t8 c|1d100 ms45|2d6 punch hsn|1d100 wfrp60";
    for typed in games.split('|') {
        assert!(matches!(parse(typed).unwrap_err().kind(), ErrorKind::GameRoll(_)), "{typed}");
    }
}

#[test]
fn some_mistakes_show_only_when_rolled() {
    let mistakes = [
        ("6/(1d2-1)", ErrorKind::DivisionByZero),
        ("(1d2-2)d6", ErrorKind::NegativeDice),
        ("1d(1d2)!", ErrorKind::Endless),
        ("4^(1d2/2)", ErrorKind::FractionalPower),
        ("1d6rr1", ErrorKind::Limit(Limit::Drawn)),
        ("999999999999*999999999999", ErrorKind::Limit(Limit::Total)),
    ];
    for (typed, kind) in mistakes {
        let always_one = &mut Scripted::new([]);
        assert_eq!(parse(typed).unwrap().roll(always_one).unwrap_err().kind(), &kind, "{typed}");
    }
}

#[test]
fn an_ambiguous_roll_offers_each_reading_in_full() {
    let questions: [(&str, &[&str]); 13] = [
        ("5d10>7", &["Count successes: 5d10cs>7", "Test the total: (5d10)>7"]),
        (
            "p 2#5d6 > 6 # aim",
            &["Count successes: p 2#5d6cs>=6 # aim", "Test the total: p 2#(5d6) > 6 # aim"],
        ),
        ("4dF>=1; 2d6<3", &["Count successes: 4dF cs>=1; 2d6cs<3", "Test the total: (4dF)>=1; (2d6)<3"]),
        ("{1d6,1d8}>7", &["Count successes: {1d6,1d8}cs>7", "Test the total: ({1d6,1d8})>7"]),
        ("1d10x10+S", &["Explode: 1d10!>=10+S", "Multiply: 1d10*10+S"]),
        ("4d6--2", &["Change each die: 4d6 each-2", "Add to the total: 4d6+2"]),
        ("+d20+5", &["Advantage: 2d20kh1+5", "One die: +1d20+5"]),
        ("-d%", &["Disadvantage: (2d10kh1*10+1d10-10)", "One die, below zero: -1d%"]),
        ("{3d20+5}>21", &["Count successes: {3d20+5}t>21", "Test the total: ({3d20+5})>21"]),
        ("d66", &["A d6 for each digit: (1d6*10+1d6)", "One die with that many sides: d(66)"]),
        (
            "2W66kh1",
            &["A d6 for each digit: {1d6*10+1d6,1d6*10+1d6}kh1", "One die with that many sides: 2d(66)kh1"],
        ),
        ("2 d6", &["Add the dice up: 2d6", "Roll each apart: 2#d6"]),
        (
            "2d6>3; d6x5",
            &[
                "Count successes / Explode: 2d6cs>3; d6!>=5",
                "Test the total / Explode: (2d6)>3; d6!>=5",
                "Count successes / Multiply: 2d6cs>3; d6*5",
                "Test the total / Multiply: (2d6)>3; d6*5",
            ],
        ),
    ];
    for (typed, expected) in questions {
        let error = parse(typed).unwrap_err();
        assert_eq!(error.readings().iter().map(ToString::to_string).collect::<Vec<_>>(), expected);
        assert!(error.readings().iter().all(|reading| parse(&reading.text).is_ok()), "{typed}");
    }
    for clear in ["2d6>=7", "1d10>7", "2d20kh1>=15", "3d6<=DEX", "2d6>1d6", "5d10t7>=3", "4d6x6kh3", "1d6x10"]
    {
        assert!(parse(clear).is_ok(), "{clear}");
    }
}

#[test]
fn a_missing_name_is_told_from_other_mistakes() {
    let wants_names = |typed| Throw::parse(typed, &NoNames).unwrap_err().is_unknown_name();
    assert!(
        ["1d100<=WS", "attack", "3 attack", "2D", "W20", "1d20 hard - S", "5d10>7; attack"]
            .into_iter()
            .all(wants_names)
    );
    assert!(!["4d6kk3", "5d10>7"].into_iter().any(wants_names));
}

#[test]
fn an_error_points_at_the_place() {
    let error = parse("1d8 + 1d8 + 1d8 + 4d6kk3 + 1d8 + 1d8 + 1d8").unwrap_err();
    assert_eq!(
        error.plain().split_once('\n').unwrap().1,
        "… 1d8 + 1d8 + 4d6kk3 + 1d8 + 1d8…\n                 ^^^"
    );
    assert_eq!(
        parse("1d6```\n@here").unwrap_err().markdown(),
        "\\`\\`\\` doesn't belong here. Remove it or, if it starts a label, put # before it.\n\
         ```\n1d6ˋˋˋ ＠here\n   ^^^\n```"
    );
}
