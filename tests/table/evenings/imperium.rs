//! An evening of Imperium: percentile tests, careers, and a career that the GM adds.

use super::{BORIS, Evening, MARKED};

const HOUSE_RULES: &str = r#"
[costs]
characteristic = 50

[goods.Knife]
price = 7
weight = 9

[careers."Sump *Har_pooner*"]
class = "Citizen"
text = "Hunts what `swims` under the hive, @everyone."
scheme = { BS = 2, S = 1, Nv = 1 }
abilities = ["Fish", "Swim"]
equipment = ["Knife"]
exits = ["Mercenary"]
"#;

#[test]
fn an_evening_of_imperium() {
    let evening = Evening::begin("imperium", "secret");
    evening.gather(&[
        ("Species", &["Human"]),
        ("Characteristics", &["52 48 45 50 55 60 41 47 39"]),
        ("Career", &["Imperial Guard – Trooper"]),
        ("Abilities and equipment", &["Dodge Blow, Swim", "Lasgun, Knife, Lucky *coin* x2", "", "", ""]),
        ("Age and balances", &["23", "Right", "40", "61"]),
    ]);

    evening.start_editing();
    evening.edits(&[
        ("Sex", "Female"),
        ("Height", "5'9"),
        ("Languages", "+Hive_cant"),
        ("Alignment", MARKED),
    ]);
    evening.refused("ann", "/character edit field:WS value:99");
    evening.sets(&[
        ("WS", "57"),
        ("WS", "-5"),
        ("BS", "+2"),
        ("T advances taken", "1"),
        ("Ld scheme", "+2"),
        ("Abilities", "+quickload, +Strike to Injure, -Swim"),
        ("Psychic powers", "+Sense Minds"),
        ("Powers being studied", "+Terrify"),
        ("Mutations", "Hooves, Atrophied Leg"),
        ("Mutations", "-Atrophied Leg"),
        ("Disorders", "+Fear of *rats*_`x`"),
        ("Earlier careers", "+Beggar"),
        ("Species", "ogryn"),
        ("Species", "Human"),
        ("Career", "Mercenary"),
        ("Career", "Imperial Guard – Trooper"),
        ("Exits", "+Spy, -Storm Trooper"),
        ("Age", "+1"),
        ("Old age starts at", "120"),
        ("Handedness", "left"),
    ]);
    evening.refused_sets(&[
        ("WS", "100000"),
        ("WS", "-60"),
        ("WS", "high"),
        ("T advances taken", "-5"),
        ("Abilities", "+Dodge Blo"),
        ("Abilities", "-Fish"),
        ("Psychic powers", "+Terify"),
        ("Mutations", "+Hoves"),
        ("Species", "Orgyn"),
        ("Career", "Poet *laureate*"),
        ("Exits", "+Spi"),
        ("Handedness", "Neither"),
    ]);
    evening.finish_editing();

    evening.scene("Rolls and tests");
    evening.rolls(&["d100<=WS", "1d10+S", "1d10+Toughness//10"]);
    evening.check("WS", &[30]).says("Success by 22");
    evening.check("WS modifier:-10 off_hand:true", &[44]).says("Failure by 22, matched (doubles)");
    evening.checks(&[
        ("Ballistic Skill", &[50]),
        ("Wp modifier:20", &[11]),
        ("Nv", &[100]),
        ("I", &[1]),
        ("S against:Kes against_stat:T", &[5, 95]),
        ("S against:Kes", &[95, 5]),
    ]);
    evening.refused_checks(&["WS difficulty:10", "WS fate:true"]);
    evening.gm("/gear add item:Anvil weight:200 character:Anya");
    evening.check("I", &[50]).says("encumbered");
    evening.ann("/gear remove item:Anvil");
    evening.ann("/damage amount:3").says("A graze");
    evening.ann("/heal amount:3").says("1 level mended");
    evening.checks_all_round("I", &[42]);

    evening.rewards(1000, Some("Knife"));
    evening.scene("Advances");
    evening.advance("Weapon Skill");
    evening.undo();
    evening.advance("Secret Language – Battle");
    evening.advance("Career exit: Mercenary");
    evening.settle("Approval", "Approve");
    evening.gm(&format!("/gm career character:{BORIS} career:Explicator"));

    evening.scene("House rules");
    let in_force = evening.adopt(HOUSE_RULES);
    evening.ann("/gear buy item:Knife").says("Paid 7 sestertii");
    evening.gm("/gm career character:Anya career:Sump *Har_pooner*");
    evening.ann("/help topic:Sump *Har_pooner*");
    evening.advance("Ballistic Skill");
    evening.ann("/sheet view:full");
    evening.seat("gm").press(in_force.message(), "Roll back").done();
    evening.ann("/gear buy item:Knife").says("Paid 2 sestertii");

    evening.close();
    evening.end("imperium");
}
