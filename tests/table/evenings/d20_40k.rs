//! An evening of d20 40k: saves, hit points, Credit and a new level.

use super::{Evening, MARKED};

const HOUSE_RULES: &str = r#"
[armour."Flak Shirt"]
reduction = 3

[weapons.Lasgun]
damage = "3d6"

[feats."Hive *Run_ner*"]
bonus = { Speed = 5 }
"#;

#[test]
fn an_evening_of_d20_40k() {
    let evening = Evening::begin("d20-40k", "secret");
    evening.gather(&[
        ("Race", &["Human"]),
        ("Ability scores", &["15 14 12 13 10 8"]),
        ("Class and background", &["Strong 2", "Military", "Hide"]),
        (
            "Skills and feats",
            &[
                "Climb 4, Hide 3, Spot 2",
                "Simple Weapons Proficiency, Personal Firearms Proficiency, Armour Proficiency (light)",
                "Melee Smash",
                "20",
            ],
        ),
        ("What the character has", &["1000", "8", "6", "Lasgun, Knife, Flak Shirt, Leather Jacket"]),
    ]);

    evening.start_editing();
    evening.edits(&[
        ("Armour worn", "none"),
        ("Armour worn", "leather jacket"),
        ("Armour worn", "best"),
        ("Age", "27"),
        ("Looks", MARKED),
        ("Allegiances", "The *Emperor*"),
        ("Beliefs", "Duty"),
        ("Past", "Ran_away"),
        ("Languages", "+Hive cant"),
    ]);
    evening.refused("ann", "/character edit field:Armour worn value:Terminator");
    evening.refused("ann", "/character edit field:STR value:18");
    evening.sets(&[
        ("Race", "ogryn"),
        ("Race", "Human"),
        ("Classes", "Strong 2, Fast 1"),
        ("Classes", "Strong 2"),
        ("Starting background", "Criminal"),
        ("Background skills", "+Move Silently, -Hide"),
        ("Talents", "+Evasion"),
        ("Feats", "+Toughness x2, +Weapon Focus: Lasgun"),
        ("Feats", "-Toughness ×2"),
        ("Skill bonuses", "Spot 2, Climb -1"),
        ("STR", "+1"),
        ("Defense", "+1"),
        ("Will", "=-1"),
        ("Hide ranks", "5"),
        ("Hit points", "22"),
        ("Hit points left", "-4"),
        ("Hit points left", "22"),
    ]);
    evening.refused_sets(&[
        ("Race", "Elder"),
        ("Classes", "Strong 11"),
        ("Classes", "Wizard 1"),
        ("Starting background", "Crimnal"),
        ("Background skills", "+Hyde"),
        ("Talents", "-Charm"),
        ("Feats", "+Weapon Focus"),
        ("Skill bonuses", "Spot"),
        ("STR", "-20"),
        ("STR", "mighty"),
        ("Hit points", "0"),
        ("Hit points left", "23"),
        ("Hide ranks", "-6"),
        ("Age", "0"),
    ]);
    evening.finish_editing();

    evening.scene("Rolls, checks, saves and attacks");
    evening.rolls(&["1d20+DEX", "1d20+DEX_score", "1d20+BAB+Level", "1d20+move_silently", "1d20+Will"]);
    evening.check("Lasgun difficulty:15", &[12]).says("Hit by 2. Damage 2d6");
    evening
        .check("Lasgun difficulty:40", &[20])
        .says("Hit: a natural 20, which threatens a critical. Damage 2d6");
    evening.check("Knife difficulty:2", &[1]).says("Miss: a natural 1").omits("Damage");
    evening.checks(&[
        ("Lasgun difficulty:15", &[10]),
        ("Lasgun difficulty:15 modifier:-2", &[10]),
        ("Lasgun against:Kes", &[15]),
        ("Knife off_hand:true", &[10]),
        ("Melee against:Kes", &[2]),
        ("Ranged", &[9]),
        ("Grapple against:Kes", &[15, 3]),
        ("STR difficulty:10", &[7]),
        ("Climb difficulty:40", &[20]),
        ("Climb difficulty:5", &[1]),
        ("Hide against:Kes", &[2, 19]),
        ("Fortitude difficulty:15 fate:true", &[9, 5]),
        ("Reflex difficulty:40", &[20]),
        ("Will difficulty:1 modifier:5", &[1]),
        ("Leadership", &[10]),
    ]);
    evening.refused_checks(&["Climb off_hand:true", "Melee difficulty:10 against:Kes", "Disable Device"]);
    evening.checks_all_round("Spot", &[11]);

    evening.scene("Wounds");
    evening.ann("/damage amount:5").says("Armour stops 5. No harm done");
    evening.ann("/damage amount:10").says("Armour stops 7. Hit points 22 → 19");

    evening.ann("/damage amount:13 ignore_armour:true").says("→ 6").says("Massive damage");
    evening.ann("/damage amount:6 ignore_armour:true").says("→ 0 of 22, disabled.");
    evening.ann("/damage amount:9 ignore_armour:true").says("→ -9 of 22, dying.");
    evening.ann("/sheet show:true");
    evening.gm("/gm party");
    evening.ann("/damage amount:1 ignore_armour:true").says("at death's door");
    evening.refused("ann", "/condition remove name:At death's door");
    evening.undo();
    evening.ann("/heal amount:12").says("→ 3 of 22");
    evening.ann("/heal amount:99").says("→ 22 of 22");
    evening.ann("/heal amount:1").says("Nothing to mend");
    evening.ann("/damage amount:12 ignore_armour:true").says("→ 10").omits("Massive");
    evening.stray_blows();

    evening.rewards(2000, Some("Knife"));
    evening.load(&[1]);
    evening.ann("/gear buy item:Advanced Carapace").omits("Bought");
    evening.load(&[1]);
    evening.ann("/gear buy item:Heavy Carapace").says("Paid 2 Credit");
    evening.refused("ann", "/gear buy item:Terminator");
    evening.scene("A level, while wounded");
    evening.advance("Level 3");
    evening.ann("/sheet view:full").says("**Hit points:** 17 of 29");
    evening.refused("gm", "/gm xp character:Anya amount:-2000");
    evening.sets(&[("CON", "+2")]);
    evening.ann("/heal amount:1").says("→ 21 of 32.");

    evening.scene("House rules");
    let in_force = evening.adopt(HOUSE_RULES);
    evening.sets(&[("Feats", "+Hive *Run_ner*")]);
    evening.check("Lasgun", &[10]).says("Damage 3d6");
    evening.ann("/damage amount:4").says("Armour stops 3");
    evening.ann("/sheet view:full");
    evening.seat("gm").press(in_force.message(), "Roll back").done();
    evening.check("Lasgun", &[10]).says("Damage 2d6");

    evening.close();
    evening.end("d20-40k");
}
