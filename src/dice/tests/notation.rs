//! The notation as tables: what is typed, the dice scripted, and exactly what is shown.

use super::parse;
use crate::dice::{Fair, Scripted, Total, Verdict, is_macro_name, is_private};
use crate::text;

/// Each of the spellings between `|` shows `markdown`, and draws exactly `faces`.
#[track_caller]
fn shows(spellings: &str, faces: &[u32], markdown: &str) {
    for typed in spellings.split('|') {
        let throw = parse(typed).unwrap_or_else(|error| panic!("{typed}: {error}"));
        let mut dice = Scripted::new(faces.iter().copied());
        assert_eq!(throw.roll(&mut dice).unwrap().markdown(2_000), markdown, "{typed}");
        assert!(dice.is_spent(), "{typed}");
        let again = parse(&throw.to_string()).unwrap();
        assert_eq!((again.rolls, again.label), (throw.rolls, throw.label), "{typed}");
    }
}

#[test]
fn dice() {
    shows("d20|1d20|1D20| d20\u{A0}", &[13], "1d20 (13) = **13**");
    shows("1d20+4|1D20+4|1d20 + 4", &[20], "1d20 (**20**) + 4 = **24**");
    shows("3D6", &[4, 1, 6], "3d6 (4, 1, 6) = **11**");
    shows("d%|1d100", &[100], "1d100 (100) = **100**");
    shows("4dF|4df", &[1, 2, 3, 3], "4dF (-1, 0, 1, 1) = **1**");
    shows("(2)dFkh", &[1, 3], "(2)dFkh1 (~~-1~~, 1) = **1**\n*(2)dF, keep highest 1*");
    shows("3dC|3dc", &[1, 2, 2], "3dC (0, 1, 1) = **2**");
    shows("(2+1)d6", &[1, 2, 3], "(2 + 1)d6 (1, 2, 3) = **6**");
    shows("(1d4)d(S*2)", &[2, 8, 1], "(1d4 (2))d(S (4) × 2) (8, 1) = **9**");
}

#[test]
fn arithmetic() {
    shows("1d1+4*10|1d1+4×10|1d1+4x10", &[1], "1d1 (1) + 4 × 10 = **41**");
    shows("1d20 -5|1d20−5|1d20 – 5", &[1], "1d20 (**1**) - 5 = **-4**");
    shows("1d20 -5", &[20], "1d20 (**20**) - 5 = **15**");
    shows("1d6/2+1d6/2", &[3, 5], "1d6 (3) / 2 + 1d6 (5) / 2 = **4**");
    shows("1d6//2+1d6//2", &[3, 5], "1d6 (3) // 2 + 1d6 (5) // 2 = **3**");
    shows("1d6x10|1d6 x 10", &[3], "1d6 (3) × 10 = **30**");
    let sums = [
        ("10-2-3", 5),
        ("(1+2)*3", 9),
        ("1/3*3", 1),
        ("-7/2", -4),
        ("7%3", 1),
        ("-7%3", 2),
        ("2--3", 5),
        ("0.1*30", 3),
        ("floor(7/2)*2", 6),
        ("ceil(7/2)", 4),
        ("round(5/2)", 3),
        ("round(-5/2)", -2),
        ("ROUND(7/3)", 2),
        ("trunc(-7/2)", -3),
        ("2**3^2", 512),
        ("-2^2+4*2^-1", -2),
        ("abs(2-5)", 3),
        ("min(4,2,3)+max(4, 9, 3)", 11),
    ];
    for (typed, total) in sums {
        assert_eq!(parse(typed).unwrap().roll(&mut Scripted::new([])).unwrap().totals(), [total], "{typed}");
    }
}

#[test]
fn keeping_and_dropping() {
    let faces = &[4, 1, 6, 3];
    shows("4d6k3|4d6kh3|4d6 K3|4d6 kh3", faces, "4d6kh3 (4, ~~1~~, 6, 3) = **13**\n*4d6, keep highest 3*");
    shows("4d6kl1|4d6kl", faces, "4d6kl1 (~~4~~, 1, ~~6~~, ~~3~~) = **1**\n*4d6, keep lowest 1*");
    shows("4d6km2", faces, "4d6km2 (4, ~~1~~, ~~6~~, 3) = **7**\n*4d6, keep middle 2*");
    shows("4d6d1|4d6 d1|4d6dl1|4d6pl1|4d6d", faces, "4d6dl1 (4, ~~1~~, 6, 3) = **13**\n*4d6, drop lowest 1*");
    shows("4d6dh1|4d6ph1", faces, "4d6dh1 (4, 1, ~~6~~, 3) = **8**\n*4d6, drop highest 1*");
    shows("4d6k>3", faces, "4d6k>3 (4, ~~1~~, 6, ~~3~~) = **10**\n*4d6, keep only 4s, 5s and 6s*");
    shows("4d6d=6", faces, "4d6d=6 (4, 1, ~~6~~, 3) = **8**\n*4d6, drop 6s*");
}

#[test]
fn of_equal_dice_the_earlier_ranks_lower_in_a_pool_of_any_size() {
    for count in [5, 40] {
        let throw = parse(&format!("{count}d6dl1dh2")).unwrap();
        let shown = throw.roll(&mut Scripted::new(vec![3; count])).unwrap().plain();
        assert!(shown.contains(&format!("(~3~, {}~3~, ~3~)", "3, ".repeat(count - 3))), "{shown}");
    }
}

#[test]
fn exploding() {
    shows("2d6!|2d6e|2d6x|2d6 ie|2d6 E", &[6, 6, 2, 5], "2d6! (6!, 6!, 2, 5) = **19**\n*2d6, explode on 6*");
    shows("2d6eo|2d6xo", &[6, 6, 5], "2d6eo (6!, 6, 5) = **17**\n*2d6, explode once on 6*");
    shows("1d6!p", &[6, 6, 1], "1d6!p (6!, 5!, 0) = **11**\n*1d6, explode at -1 a die on 6*");
    shows("1d6e5|1d6!5|1d6x>=5", &[5, 6, 4], "1d6!>=5 (5!, 6!, 4) = **15**\n*1d6, explode on 5 or more*");
    shows("1d6!=5", &[5, 6], "1d6!=5 (5!, 6) = **11**\n*1d6, explode on 5*");
    shows(
        "10d10 e10",
        &[10, 1, 2, 10, 3, 4, 5, 10, 6, 7, 8, 9, 1],
        "10d10!>=10 (10!, 1, 2, 10!, 3, 4, 5, 10!, 6, 7, 8, 9, 1) = **76**\n*10d10, explode on 10*",
    );
    shows(
        "2d6!!kh1",
        &[6, 4, 5],
        "2d6!!kh1 (6!+4=10, ~~5~~) = **10**\n*2d6, explode and compound on 6, keep highest 1*",
    );
    shows(
        "2d6!kh1|2d6xkh1",
        &[6, 4, 5],
        "2d6!kh1 (6!, ~~4~~, ~~5~~) = **6**\n*2d6, explode on 6, keep highest 1*",
    );
    shows("2d6kh1!", &[6, 4, 5], "2d6kh1! (6!, 5, ~~4~~) = **11**\n*2d6, keep highest 1, explode on 6*");
}

#[test]
fn rerolling_and_clamping() {
    shows("2d6r|2d6ro|2d6 r1", &[1, 1, 2], "2d6ro1 (~~1~~→1, 2) = **3**\n*2d6, reroll 1s once*");
    shows("1d6rr2|1d6ir2", &[2, 1, 3], "1d6rr2 (~~2~~→~~1~~→3) = **3**\n*1d6, keep rerolling 1s and 2s*");
    shows("1d6r>4", &[5, 6], "1d6ro>4 (~~5~~→6) = **6**\n*1d6, reroll 5s and 6s once*");
    shows("1dFr=+1", &[3, 2], "1dFro=1 (~~1~~→0) = **0**\n*1dF, reroll 1s once*");
    shows("1dFr", &[1, 3], "1dFro<=-1 (~~-1~~→1) = **1**\n*1dF, reroll -1s once*");
    shows(
        "10d6ro<3",
        &[1, 2, 2, 1, 3, 4, 5, 6, 3, 4, 5, 6],
        "10d6ro<3 (~~1~~→2, ~~2~~→1, 3, 4, 5, 6, 3, 4, 5, 6) = **39**\n*10d6, reroll 1s and 2s once*",
    );
    shows(
        "3d6mi2ma5|3d6 min2 max5",
        &[1, 3, 6],
        "3d6min2max5 (1↑2, 3, 6↓5) = **10**\n*3d6, each at least 2, each at most 5*",
    );
}

#[test]
fn counting() {
    let faces = &[7, 1, 3, 10];
    shows(
        "4d10t7|4d10 cs>=7|4d10>>7|4d10 >> 7|4d10cs7",
        faces,
        "4d10cs>=7 (7✓, 1, 3, 10✓) = **2**\n*4d10, count a success for 7 or more*",
    );
    shows(
        "4d10tl3|4d10<<3",
        faces,
        "4d10cs<=3 (7, 1✓, 3✓, 10) = **2**\n*4d10, count a success for 3 or less*",
    );
    shows(
        "4d10>6f1|4d10 cs>6 f1",
        faces,
        "4d10cs>6f1 (7✓, 1✗, 3, 10✓) = **1**\n*4d10, count a success for 7 or more, take one away for 1*",
    );
    shows(
        "1d10 t7 e10",
        &[10, 8],
        "1d10!>=10cs>=7 (10!✓, 8✓) = **2**\n*1d10, explode on 10, count a success for 7 or more*",
    );
}

#[test]
fn rarer_ways_to_roll_again() {
    shows("2d6rg5|2d6 rg5", &[5, 6, 2], "2d6ro>=5 (~~5~~→6, 2) = **8**\n*2d6, reroll 5s and 6s once*");
    shows(
        "1d8rr{1,3,7}",
        &[3, 7, 2],
        "1d8rr{1,3,7} (~~3~~→~~7~~→2) = **2**\n*1d8, keep rerolling 1s, 3s and 7s*",
    );
    shows("1d20r9", &[9, 4], "1d20ro9 (~~9~~→4) = **4**\n*1d20, reroll 9 or less once*");
    shows("3d6rol1", &[4, 2, 3, 1], "3d6rol1 (4, ~~2~~→1, 3) = **8**\n*3d6, reroll the lowest 1 once*");
    shows(
        "3d6roh2",
        &[4, 2, 3, 1, 6],
        "3d6roh2 (~~4~~→1, 2, ~~3~~→6) = **9**\n*3d6, reroll the highest 2 once*",
    );
    shows(
        "2d6ra6|2d6eo=6cap1",
        &[6, 6, 6],
        "2d6eo=6cap1 (6!, 6, 6) = **18**\n*2d6, explode once on 6, at most 1 extra die*",
    );
    shows("1d6!cap2", &[6, 6, 6], "1d6!cap2 (6!, 6!, 6) = **18**\n*1d6, explode on 6, at most 2 extra dice*");
    shows(
        "1d6rr1!!rx",
        &[6, 1, 6, 2],
        "1d6rr1!!rx (6!+~~1~~→6!+2=14) = **14**\n*1d6, keep rerolling 1s, explode and compound on 6, reroll the extra dice too*",
    );
    shows(
        "2d6 i eo|2d6 eo i1",
        &[1, 6, 6, 1],
        "2d6i1eo (1, -6, 6!, 1) = **2**\n*2d6, subtract a new die on 1, explode once on 6*",
    );
    shows(
        "2d6aro|2d6daro",
        &[3, 3, 2, 5],
        "2d6aro (3!, 3!, 2, 5) = **13**\n*2d6, roll again and add while all match*",
    );
    shows(
        "1d6 ie adv1|1d6 dis1 adv2 ie",
        &[2, 6, 1],
        "2d6dl1! (~~2~~, 6!, 1) = **7**\n*2d6, drop lowest 1, explode on 6*",
    );
}

#[test]
fn changing_and_judging_each_die() {
    let faces = &[1, 6, 4];
    shows("3d6 each-2|3d6each-2", faces, "3d6 each-2 (1→-1, 6→4, 4→2) = **5**\n*3d6, -2 on each die*");
    shows("3d6sf<3", faces, "3d6sf<3 (1→-1, 6, 4) = **9**\n*3d6, subtract 1s and 2s*");
    shows("3d6ms10|3d6ms>=10", faces, "(3d6 (1, 6, 4) - 10) = **1**");
    shows("3d6ms<10", faces, "(10 - 3d6 (1, 6, 4)) = **-1**");
    shows("3d6even", faces, "3d6cs{even} (1, 6✓, 4✓) = **2**\n*3d6, count a success for even numbers*");
    shows("3d6cf<3", faces, "3d6cf<3 (1✗, 6, 4) = **1**\n*3d6, count a failure for 2 or less*");
    shows(
        "3d6t4ds6|3d6cs>=S ds6|3d6cs>=(S) cs>=[[2*3]]",
        faces,
        "3d6cs>=4cs>=6 (1, 6✓✓, 4✓) = **3**\n*3d6, count a success for 4 or more, count another for 6*",
    );
    shows(
        "3d6c4 b",
        faces,
        "3d6c4b1 (**1**, **6**, **4**; 2 criticals; 1 botch) = **11**\n*3d6, show a critical on 4 or more, show a botch on 1*",
    );
}

#[test]
fn testing_the_total() {
    shows("d100<=45|d% ≤ 45", &[32], "1d100 (32) = **32**, needing at most 45: **success** by 13");
    shows("2d6+1>=8", &[2, 3], "2d6 (2, 3) + 1 = **6**, needing at least 8: **failure** by 2");
    shows("2d6>7", &[3, 4], "2d6 (3, 4) = **7**, needing over 7: **failure** by 0");
    shows("(2d6)=5", &[2, 3], "(2d6 (2, 3)) = **5**, needing exactly 5: **success** by 0");
    shows("1d8<1d6+1", &[2, 3], "1d8 (2) = **2**, needing under 1d6 (3) + 1 = 4: **success** by 2");
    shows("1d6 != 3|1d6≠3", &[5], "1d6 (5) = **5**, needing anything but 3: **success** by 2");
    shows("1d6! >= 4", &[4], "1d6! (4) = **4**, needing at least 4: **success** by 0\n*1d6, explode on 6*");
    let throw = parse("1d100<=WS").unwrap();
    let test = Some(Verdict { target: 45, passed: false, margin: -5 });
    assert_eq!(throw.roll(&mut Scripted::new([50])).unwrap().results(), [Total { total: 50, test }]);
}

#[test]
fn groups() {
    shows(
        "{1d6,1d8}kh1|(1d6, 1d8)kh1",
        &[3, 7],
        "{1d6 (3), 1d8 (7)}kh1 (~~3~~, 7) = **7**\n*{1d6,1d8}, keep highest 1*",
    );
    shows("{1d6+1d8}kh1", &[3, 7], "{1d6 (3), 1d8 (7)}kh1 (~~3~~, 7) = **7**\n*{1d6,1d8}, keep highest 1*");
    shows("{2d6}cs>7", &[3, 5], "{2d6 (3, 5),}cs>7 (8✓) = **1**\n*{2d6,}, count a success for over 7*");
    shows("{1d6/2,1d6/2}", &[3, 5], "{1d6 (3) / 2, 1d6 (5) / 2} (3/2, 5/2) = **4**");
}

#[test]
fn advantage() {
    shows(
        "1d20+5 adv|1d20 ADV + 5|d20+5 advantage",
        &[4, 17],
        "2d20kh1 (~~4~~, 17) + 5 = **22**\n*2d20, keep highest 1*",
    );
    shows("1d4+1d20 dis", &[2, 4, 17], "1d4 (2) + 2d20kl1 (4, ~~17~~) = **6**\n*2d20, keep lowest 1*");
    shows("1d20 adv dis", &[4], "1d20 (4) = **4**");
    shows("1d20 disarm", &[4], "**disarm**\n1d20 (4) = **4**");
    assert_eq!(parse("1d100<=45 adv").unwrap().notation(), "2d100kl1 <= 45");
}

#[test]
fn repeats_and_several_rolls() {
    shows("2#2d6|2 2d6|2x2d6|2 x 2d6", &[1, 2, 3, 4], "2d6 (1, 2) = **3**\n2d6 (3, 4) = **7**");
    shows("1d20; 2d6|1d20;2d6;", &[9, 3, 4], "1d20 (9) = **9**\n2d6 (3, 4) = **7**");
}

#[test]
fn tags_and_labels() {
    shows("2d6[fire]+1 [c*ld]", &[3, 4], "2d6 (3, 4) [fire] + 1 [c\\*ld] = **8**");
    shows("1d20+6 dex save|1d20+6 # dex save|1d20+6#dex  save", &[9], "**dex save**\n1d20 (9) + 6 = **15**");
    shows("2d10+3 ! midnight watch", &[10, 1], "**midnight watch**\n2d10 (10, 1) + 3 = **14**");
    shows("d20 # @everyone", &[9], "**\\@everyone**\n1d20 (9) = **9**");
    shows("9 ! lives", &[], "**lives**\n9 = **9**");
    let labels = ["fire", "red", "rest", "DC15", "max damage", "x-ray", "2nd try", "(aim)", "🎲"];
    for label in labels {
        let throw = parse(&format!("8d6 {label}")).unwrap();
        assert_eq!((throw.notation().as_str(), throw.label()), ("8d6", Some(label)));
    }
}

#[test]
fn sheet_values_and_macros() {
    shows("1d100<=WS", &[45], "1d100 (45) = **45**, needing at most WS (45): **success** by 0");
    shows("1d20+dex+S s", &[9], "1d20 (9) + dex (3) + S (4) = **16**");
    shows("1d20+Move Silently now", &[9], "**now**\n1d20 (9) + Move Silently (7) = **16**");
    let expansions = [
        ("attack", "1d20+5 # attack"),
        ("ATTACK adv at the orc", "2d20kh1+5 # at the orc"),
        ("2*attack+1", "2*(1d20+5)+1"),
        ("fire bolt", "2d10 # fire bolt"),
        ("FireBolt+1", "(2d10)+1"),
        ("3#stats", "6#3d6 # stats"),
        ("2 both", "1d20+5; 2d6; 1d20+5; 2d6 # sword"),
        ("shoot-10", "1d100 <= WS-10 # shoot"),
        ("2#shoot/2 adv", "2#2d100kl1 <= WS/2 # shoot"),
        ("shoot; attack", "1d100 <= WS; 1d20+5 # shoot; attack"),
    ];
    for (typed, canonical) in expansions {
        assert_eq!(parse(typed).unwrap().to_string(), canonical);
    }
    assert!(["attack", "Fire Bolt", "dagger", "épée2"].into_iter().all(is_macro_name));
    assert!(!["", "d20", "dF", "2nd", "adv", "p", "s", "max", "a+b"].into_iter().any(is_macro_name));
}

#[test]
fn private_rolls() {
    for typed in ["p 1d20", " P  1d20", "s#1d20", "S#2#1d20", "ul p 1d20", "sneak", "1+sneak", "1d6; sneak"] {
        assert!(parse(typed).unwrap().is_private(), "{typed}");
    }
    assert!(is_private("p 1d20+") && is_private("s#5d10>7"));
    assert!(!["1d20", "s 1d20", "S+1d6", "ping"].into_iter().any(is_private));
}

#[test]
fn sorting() {
    shows("3d6 s|3d6s|s 3d6", &[4, 1, 3], "3d6 (1, 3, 4) = **8**");
    shows("3d6r1 sd", &[4, 1, 5, 3], "3d6ro1 (~~1~~→5, 4, 3) = **12**\n*3d6, reroll 1s once*");
    shows("3d6 ul|ns 3d6|3d6 ns ul", &[4, 1, 3], "3d6 (4, 1, 3) = **8**");
}

#[test]
fn plain_text_has_no_markdown() {
    let throw = parse("3d6r1kh2>=9 # a*b").unwrap();
    assert_eq!(
        throw.roll(&mut Scripted::new([1, 5, 2, 6])).unwrap().plain(),
        "a*b\n3d6ro1kh2 (1→5, ~2~, 6) = 11, needing at least 9: success by 2\n3d6, reroll 1s once, keep highest 2"
    );
}

#[test]
fn shortening_loses_dice_before_totals() {
    let throw = parse("2#10d6>=15 # volley").unwrap();
    let outcome = throw.roll(&mut Scripted::new([[2; 10], [1; 10]].concat())).unwrap();
    assert_eq!(
        outcome.markdown(170),
        "**volley**\n10d6 (2, 2, 2, … 7 more) = **20**, needing at least 15: **success** by 5\n\
         10d6 (1, 1, 1, … 7 more) = **10**, needing at least 15: **failure** by 5"
    );
    assert_eq!(outcome.markdown(60), "**volley**\n2#10d6 >= 15 = **20✓, 10✗**");
    assert_eq!(outcome.markdown(23), "volley…\n20✓, 10✗");
    assert_eq!(outcome.markdown(0), "20✓, 10✗");
}

#[test]
fn the_largest_throws_show_every_total_in_one_message() {
    for (typed, rolls) in [("20 50d100", 20), ("100#100d1000000", 100), ("100#1d6-999999999999<=0", 100)] {
        let throw = parse(&format!("{typed} # {}", "*🎲".repeat(450))).unwrap();
        let outcome = throw.roll(&mut Fair::seeded(1, 0)).unwrap();
        let markdown = outcome.markdown(2_000);
        assert!(text::width(&markdown) <= 2_000);
        let mut rest = &*markdown;
        for total in outcome.totals() {
            rest = rest.split_once(&total.to_string()).unwrap().1;
        }
        assert_eq!(outcome.totals().len(), rolls);
    }
}
