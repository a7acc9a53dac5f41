//! An evening of Avatar: skills, opposed tests, and XP spent on scores.

use super::Evening;

#[test]
fn an_evening_of_avatar() {
    let evening = Evening::begin("avatar", "secret");
    evening.gather(&[
        ("Age", &["24"]),
        ("Attributes", &["7 14 19 8 14 8"]),
        (
            "Traits and skills",
            &["Bold, Loyal", "Night, Wolves", "Fire", "Archer 12, Climb 9", "Minor nobility"],
        ),
        ("What the character has", &["0", "30", "4", "Bow, Dagger, Lucky *coin* x2 0.1 kg"]),
    ]);

    evening.start_editing();
    evening.edits(&[("Demeanour", "+Cautious, -Loyal"), ("Affinities", "+Height"), ("Aversions", "none")]);
    evening.refused("ann", "/character edit field:Demeanour value:+Fearful");
    evening.refused("ann", "/character edit field:STR value:20");
    evening.sets(&[
        ("STR", "12"),
        ("END", "-2"),
        ("Species", "elf"),
        ("Species", "Human"),
        ("Race", "Trok"),
        ("Race", "none"),
        ("Age", "+1"),
        ("Advantages", "+ambidexterity, +A *tame*_wolf"),
        ("Ambidextrous", "no"),
        ("Archer", "+3"),
        ("Climb", "10"),
        ("Swim", "=-2"),
        ("Ride", "6"),
        ("Ride", "none"),
    ]);
    evening.refused_sets(&[
        ("STR", "1000"),
        ("STR", "mighty"),
        ("Age", "0"),
        ("Species", "Elff"),
        ("Race", "Trock"),
        ("Ambidextrous", "perhaps"),
        ("Advantages", "-Wings"),
        ("Affinities", "+Day"),
        ("Aversions", "+Spiders"),
        ("Archer", "+1000"),
    ]);
    evening.finish_editing();

    evening.scene("Rolls and tests");
    evening.rolls(&["1d20+STR", "1d20+archer", "1d20+weapon_smith", "1d6+Actions"]);
    evening.check("Archer difficulty:25", &[12]).says("Archer 15 + d20 (12) = 27").says("Success by 2");
    evening.checks(&[
        ("STR", &[8]),
        ("STR difficulty:20", &[8]),
        ("Climb difficulty:30 modifier:-2", &[20]),
        ("Archer difficulty:20 off_hand:true", &[1]),
        ("Archer difficulty:30 fate:true", &[3, 17]),
        ("Lore", &[10]),
        ("Evade against:Kes against_stat:AWA", &[1, 20]),
        ("DEX against:Kes", &[20, 1]),
    ]);
    evening.ann("/check stat:DEX difficulty:10").says("Automatic success");
    evening.refused_checks(&[
        "DEX difficulty:10 fate:true",
        "STR difficulty:61",
        "STR difficulty:20 against:Kes",
    ]);
    evening.ann("/damage amount:3").says("A light wound");
    evening.checks_all_round("AWA", &[11]);

    evening.rewards(1000, Some("Dagger"));
    evening.scene("Advances");
    evening.advance("STR 12");
    evening.advance("Archer");
    evening.undo();

    evening.scene("House rules");
    let in_force = evening.adopt("[tests]\noff_hand = -8\n\n[goods.Dagger]\nprice = 35\n");
    evening.check("Archer off_hand:true", &[10]).says("8 off hand");
    evening.ann("/gear buy item:Dagger");
    evening.seat("gm").press(in_force.message(), "Roll back").done();
    evening.check("Archer off_hand:true", &[10]).says("5 off hand");

    evening.close();
    evening.end("avatar");
}
