//! Conditions, choices and look-ups in formulas.

use crate::dice::{Formula, Names, Scripted, is_name};

/// A character with a damage bonus, a talent, and two names that lead to each other.
struct Sheet;

impl Names for Sheet {
    fn value(&self, name: &str) -> Option<i64> {
        vec![("STR", 14), ("SIZ", 12), ("Spot Hidden", 55), ("zero", 0), ("not", 3), ("if", 4), ("count", 5)]
            .value(name)
    }

    fn formula(&self, name: &str) -> Option<Formula> {
        let all = [("DB", "bonus(STR + SIZ)"), ("hen", "egg + egg"), ("egg", "hen + hen")];
        all.iter().find(|(known, _)| is_name(name, known))?.1.parse().ok()
    }

    fn look_up(&self, table: &str, key: i64) -> Option<Formula> {
        (table == "bonus").then(|| if key > 24 { "1d4" } else { "-1d4" }.parse().unwrap())
    }

    fn has(&self, name: &str) -> Option<i64> {
        vec![("Iron Jaw", 2), ("Weapon (Las)", 0)].value(name)
    }
}

fn formula(text: &str) -> Formula {
    text.parse().unwrap_or_else(|error| panic!("{text}: {error}"))
}

#[test]
fn formulas_without_dice_are_worked_out() {
    for (text, value) in [
        ("STR >= 14", 1),
        ("STR > 14", 0),
        ("STR == 14 and SIZ != 14", 1),
        ("7 < 15 / 2", 1),
        ("1 or 1 and 0", 1),
        ("not STR = 3 and not (zero or zero)", 1),
        ("2 + (STR > SIZ) * 10", 12),
        ("Spot Hidden / 5", 11),
        ("if zero then 1 / zero else 7", 7),
        ("IF STR < 10 THEN 1 ELSE IF STR < 15 THEN 2 ELSE 3", 2),
        ("if (STR > 1) and zero then 1 else 2 + 3", 5),
        ("if(STR > 1, 1, 2) + 10", 11),
        ("if zero then 1 else if(STR, 2, 3) + 10", 12),
        ("lookup(STR, -3: 9, 13: 1, 14: 2, 3)", 2),
        ("lookup(STR, 13: 1, 3)", 3),
        ("has(Iron Jaw) + has('Weapon (Las)')", 2),
        ("tens(47) * 100 + units(47)", 407),
        ("double_digits(44) + double digits(100) + double_digits(45) + double_digits(5)", 2),
        ("not - 1 + if + count", 11),
        ("not x 2 + STR x2", 34),
    ] {
        assert_eq!(formula(text).work_out(&Sheet), Ok(value), "{text}");
    }
    assert_eq!(formula("1 / 2").holds(&Sheet), Ok(true));
}

#[test]
fn settling_leaves_only_the_dice() {
    for (text, settled) in [
        ("1d8 + DB", "1d8+1d4"),
        ("1d8 + bonus(3) + zero", "1d8-1d4"),
        ("zero - 1d6 - (SIZ - STR)", "-1d6+2"),
        ("2 * if STR then 1d6 + 1 else 0", "2*(1d6+1)"),
        ("(STR // 4)d(SIZ)kh(STR - SIZ)", "3d12kh2"),
        ("(count)d10!>=(SIZ - 3)cs>=(count + 3)f1 + 1", "5d10!>=9cs>=8f1+1"),
        ("(zero)d6 + (zero)d6kh(STR) + 3", "3"),
        ("1d6x(STR) + STR / 4", "1d6*14+(7/2)"),
        ("1d20 + 1 >= STR or zero", "1d20+1 >= 14 or 0"),
        ("lookup(SIZ, 8: -1d6, 12: 1d4, 1d6)", "1d4"),
    ] {
        assert_eq!(formula(text).settled(&Sheet).unwrap().to_string(), settled, "{text}");
    }
}

#[test]
fn a_look_up_is_rolled_and_shown() {
    let rolled = formula("1d8 + DB").roll(&mut Scripted::new([5, 3]), &Sheet).unwrap();
    assert_eq!((rolled.total(), rolled.plain().as_str()), (8, "1d8 (5) + 1d4 (3)"));
    assert_eq!(formula("if 2 > 1 then 2d6 else 0").range(), Some(2..=12));
    assert_eq!(formula("1d20 >= 15").range(), Some(0..=1));
}

#[test]
fn a_comparison_in_brackets_still_counts_each_die() {
    let rolled = formula("(3d6>=5) + 3d6cs>=(2+3)").roll(&mut Scripted::new([5, 6, 1, 1, 1, 5]), &Sheet);
    assert_eq!(rolled.unwrap().total(), 3);
}

#[test]
fn a_mistake_names_its_cause() {
    for (text, start) in [
        ("if STR then 1", "An if needs then and else"),
        ("if(STR, 1)", "An if needs then and else"),
        ("1 < STR < 5", "Compare two values at a time"),
        ("if 1d6 > 3 then 1 else 0", "Dice can't be rolled here"),
        ("lookup(STR, 5: 1, 4: 2, 3)", "A lookup is"),
        ("lookup(STR, 5: 1)", "A lookup is"),
        ("highest(3d6)", "highest takes the name of a step"),
        ("STR & SIZ", "& doesn't belong here. Join values"),
        ("has()", "has takes a name"),
        ("has(Wings)", "There is nothing called Wings"),
        ("STR(2)", "STR is neither a function nor a look-up"),
        ("count(pool > 3)", "pool is not a step"),
        ("DB", "Dice can't be rolled here"),
        ("hen", "hen depends on itself"),
    ] {
        let error = text.parse().and_then(|formula: Formula| formula.work_out(&Sheet)).unwrap_err();
        assert!(error.to_string().starts_with(start), "{text}: {error}");
    }
    assert!(format!("{}1", "not ".repeat(200)).parse::<Formula>().is_err());
}
