//! Evenings of two games that a GM has written.

use super::{Evening, MARKED};
use crate::harness::LANTERN_ROAD;

#[test]
fn an_evening_of_salt_and_sail() {
    let evening = Evening::begin("custom", "secret");
    evening.adopt(include_str!("../../fixtures/rules/salt-and-sail.toml"));
    evening.gather(&[("Attributes", &["14 12 9 16 10"]), ("People", &["Islander"]), ("Berth", &["Pilot"])]);

    evening.start_editing();
    evening.edits(&[("Damage taken", "+2"), ("Damage taken", "0")]);
    evening.refused("ann", "/character edit field:Muscle value:20");
    evening.sets(&[
        ("Muscle", "15"),
        ("Muscle", "-1"),
        ("Grit", "+2"),
        ("Grit", "10"),
        ("Guard", "+1"),
        ("Values", "Rowing 3, Luck 2"),
        ("Values", "-Luck"),
        ("Abilities", "+gills, +Sea *legs*_`x`"),
        ("Abilities", "-Gills"),
        ("People", "gillfolk"),
        ("Berth", "Fence"),
        ("Knacks", "+Juggling"),
        ("Debt", MARKED),
    ]);
    evening.refused_sets(&[
        ("Muscle", "2000000"),
        ("Muscle", "mighty"),
        ("Damage taken", "-1"),
        ("Values", "Sailing"),
        ("Knacks", "-Singing"),
    ]);
    evening.finish_editing();

    evening.scene("Rolls and tests");
    evening.rolls(&["1d20+Muscle", "1d20+Guard", "1d6+rowing"]);
    evening.check("Muscle", &[12]).says("2 Muscle = 14 against 12").says("Success by 2");
    evening.check("Muscle difficulty:30", &[20]).says("Critical success");
    evening.check("Muscle difficulty:2", &[1]).says("Fumble");
    evening.gm("/gm fate award character:Anya pool:open");
    evening.checks(&[
        ("Muscle modifier:-3 difficulty:15", &[12]),
        ("Muscle fate:true", &[6]),
        ("Rowing", &[9]),
        ("Muscle against:Kes against_stat:Grace", &[19, 2]),
        ("Muscle against:Kes", &[19, 20]),
    ]);
    evening.refused_checks(&["Muscle off_hand:true", "Muscle difficulty:10 against:Kes"]);
    evening.checks_all_round("Grace", &[11]);

    evening.scene("Wounds");
    evening.ann("/damage amount:4").says("Grit 10 → 6 of 10");
    evening.ann("/damage amount:6").says("Grit 6 → 0 of 10");
    evening.ann("/damage amount:5").says("Grit 0 → -5 of 10");
    evening.ann("/sheet show:true");
    evening.gm("/gm party");
    evening.undo();
    evening.ann("/heal amount:99").says("Grit 0 → 10 of 10");
    evening.ann("/damage amount:3").says("Grit 10 → 7 of 10");
    evening.stray_blows();

    evening.rewards(100, None);
    evening.scene("Advances, while wounded");
    evening.advance("Grit");
    evening.ann("/heal amount:1").says("Grit 8 → 9 of 11");
    evening.advance("Appraisal");

    evening.scene("House rules");
    let in_force = evening.adopt("[derived.Guard]\nformula = \"10 + Grace\"\n\n[combat]\ndead_at = -3\n");
    evening.ann("/damage amount:12").says("Grit 9 → -2 of 11").says("at death's door");
    evening.refused("ann", "/condition remove name:At death's door");
    evening.ann("/sheet view:full");
    evening.gm("/gm party");
    evening.undo();
    evening.seat("gm").press(in_force.message(), "Roll back").done();

    evening.close();
    evening.end("custom-salt-and-sail");
}

/// A game that starts with no rules file and with open fate, and takes up a roll-under game halfway.
#[test]
fn an_evening_from_a_blank_sheet_to_lantern_road() {
    let evening = Evening::begin("custom", "open");
    let ann = evening.seat("ann");
    evening.scene("With no rules file");
    let form = ann.press(evening.ann("/character create name:Anya").message(), "Type it");
    ann.submit(form.form(), &["Brawn 40, Luck 3"]);
    evening.complete_all("ann", "character edit", "field");
    evening.edits(&[("Values", "Nerve 35, Riding 4, -Luck"), ("Brawn", "+5"), ("Abilities", "+Whist*ling*")]);
    evening.rolls(&["2+1d6+Riding"]);
    evening.checks(&[("Riding", &[9]), ("Riding difficulty:15", &[9])]);
    evening.refused_checks(&["Riding fate:true"]);
    evening.refused("ann", "/damage amount:1");
    evening.ann(&format!("/fate spend reason:{MARKED}")).public();
    evening.gm(&format!("/gm fate award character:Anya amount:2 reason:{MARKED}"));
    evening.ann("/advance");
    evening.ann("/sheet view:full");

    evening.scene("Lantern Road");
    evening.adopt(LANTERN_ROAD);
    evening.bob("/character create name:Boris method:quick");
    evening.complete_all("gm", "gm set", "field");
    evening.sets(&[("Stride", "50"), ("Lore", "30"), ("Route", "night clerk")]);
    evening.check("Brawn", &[30]).says("Success by 15");
    evening.checks(&[
        ("Brawn modifier:-20", &[30]),
        ("Brawn modifier:-44", &[5]),
        ("Brawn modifier:60", &[96]),
        ("Nerve fate:true", &[50]),
        ("Stride against:Boris", &[10, 90]),
    ]);
    evening.refused_checks(&["Brawn difficulty:10"]);
    evening.ann("/damage amount:3").says("Vigour 8 → 5 of 8");
    evening.gm("/gm xp character:party amount:300");
    evening.gm("/gm money character:Anya amount:3");
    evening.advance("Nerve");
    evening.ann("/sheet view:full");
    evening.ann("/ledger");
    evening.end("custom-lantern-road");
}
