//! An evening of AIF: dice pools, stamina, and a new stage.

use super::{Evening, MARKED};

#[test]
fn an_evening_of_aif() {
    let evening = Evening::begin("aif", "secret");
    evening.gather(&[
        ("Species", &["Human"]),
        ("Attributes", &["4 3 5 3 6 7 1"]),
        ("Stages", &["Scout, Medic", "24", "Hide +3, Hit +2, Heal +2D"]),
        ("What the character has", &["20", "500", "Slug pistol, Lucky *coin* x2 0.1 kg"]),
    ]);

    evening.start_editing();
    evening.edits(&[
        ("Mass", "70 kg"),
        ("Height", "172 cm"),
        ("Looks", MARKED),
        ("Overload falls on", "speed"),
        ("Overload falls on", "highest"),
    ]);
    evening.refused("ann", "/character edit field:Strength value:7");
    evening.sets(&[
        ("Species", "xoid"),
        ("Species", "Human"),
        ("Average mass", "80"),
        ("Skill adjustment", "=-1"),
        ("Occupations", "+Defender"),
        ("Occupations", "-Defender"),
        ("Next occupation", "Infantry"),
        ("Next occupation", "none"),
        ("Abilities", "+Night *eyes*_`x`, +Whistling"),
        ("Abilities", "-Whistling"),
        ("Most stamina", "20"),
        ("Stamina", "-4"),
        ("Stamina", "20"),
        ("Armour", "2"),
        ("Damage dice", "+1"),
        ("Strength", "+1"),
        ("Duck", "2"),
        ("Fix", "+1D"),
    ]);
    evening.refused_sets(&[
        ("Mass", "heavy"),
        ("Overload falls on", "Awareness"),
        ("Species", "Zoid"),
        ("Occupations", "+Poet"),
        ("Occupations", "-Leader"),
        ("Next occupation", "Scoot"),
        ("Most stamina", "0"),
        ("Stamina", "21"),
        ("Armour", "-3"),
        ("Strength", "1000"),
        ("Duck", "lots"),
    ]);
    evening.finish_editing();

    evening.scene("Rolls and tests");
    evening.rolls(&["1d6+Strength", "1d6+hide", "1d6+hide_bonus", "1d6+stamina+stage", "1d6+force+capacity"]);
    evening
        .check("Ranged attack difficulty:9", &[4, 5])
        .says("Ranged attack 2 + 2d6 (4, 5) = 11 against 9")
        .says("Success by 2");
    evening.check("Melee attack difficulty:9", &[3, 3]).says("A tie: half damage");
    evening.checks(&[
        ("Strength", &[5]),
        ("Speed modifier:-1", &[4]),
        ("Agility difficulty:8", &[3]),
        ("Intelligence difficulty:6", &[3]),
        ("Will power", &[2, 3]),
        ("Hide difficulty:30", &[6, 6]),
        ("Hide difficulty:15", &[2, 3]),
        ("Sneak against:Kes", &[5, 5, 6, 6]),
        ("Ranged attack against:Kes", &[6, 5, 1, 1]),
        ("Melee attack 3D against:Kes", &[1, 1, 1, 6, 6]),
        ("Duck 0D", &[]),
        ("Parry 4D", &[1, 2, 3, 4]),
        ("Assassinate", &[4, 4]),
        ("Heal", &[1, 2, 3]),
        ("Persuade", &[3, 4]),
    ]);
    evening.refused_checks(&[
        "Strength fate:true",
        "Parry off_hand:true",
        "Consciousness difficulty:5",
        "Hide difficulty:9 against:Kes",
        "Fix against:Kes",
    ]);
    evening.checks_all_round("Awareness", &[3, 4]);

    evening.scene("Wounds");
    evening.ann("/damage amount:1").says("Armour stops 1. No harm done");
    evening.ann("/damage amount:7").says("Armour stops 2. Stamina 20 → 15");
    evening.ann("/damage amount:15 ignore_armour:true").says("Stamina 15 → 0");
    evening.check("Consciousness", &[2, 3]).says("Success");
    evening.ann("/damage amount:10 ignore_armour:true").says("Stamina 0 → -10");
    evening.check("Consciousness", &[1, 2]).says("Failure");
    evening.check("Consciousness", &[1, 1]).says("Success on a double 1");
    evening.ann("/sheet show:true");
    evening.gm("/gm party");
    evening.ann("/damage amount:1 ignore_armour:true").says("at death's door");
    evening.refused("ann", "/condition remove name:At death's door");
    evening.undo();
    evening.ann("/heal amount:13").says("Stamina -10 → 3");
    evening.ann("/heal amount:99").says("Stamina 3 → 20");
    evening.ann("/damage amount:8").says("Stamina 20 → 14");
    evening.stray_blows();

    evening.rewards(10, Some("Torch"));
    evening.scene("A stage, while wounded");
    evening.gm("/gm career character:Anya career:Defender");
    evening.advance("Stage 3");
    evening.ann("/sheet view:full").says("**Stamina:** 35 of 41");
    evening.sets(&[("Hand to hand", "8")]);
    evening.advance("Swap");

    evening.scene("House rules");
    let in_force = evening.adopt("[goods.Torch]\nprice = 25\nweight = 3.0\n");
    evening.ann("/gear buy item:Torch");
    evening.ann("/gear list");
    evening.seat("gm").press(in_force.message(), "Roll back").done();

    evening.close();
    evening.end("aif");
}
