//! The games that are a rules file and nothing else.

use fatekeeper::commands::Stream;

use super::Evening;
use crate::harness::Seen;

impl Evening {
    /// Ann presses a button on a result, with these further dice.
    fn follow(&self, result: &Seen, button: &str, faces: &[u32]) -> Seen {
        self.load(faces);
        self.seat("ann").press(result.message(), button)
    }

    fn end_session(&self) {
        let gm = self.seat("gm");
        let mut seen = self.gm("/gm session");
        for button in ["Preview", "Confirm", "Award"] {
            if seen.text().contains(&format!("[{button}")) {
                seen = gm.press(seen.message(), button);
            }
        }
    }
}

#[test]
fn an_evening_of_fate_core() {
    let evening = Evening::begin("fate-core", "open");
    evening.gather(&[
        ("Aspects", &["Disgraced cartographer", "I owe the wrong people", "Raised on the barges; One more try"]),
        ("Skills", &["Fight 4, Athletics 3, Physique 3, Notice 2, Lore 2, Will 2, Drive 1, Rapport 1, Shoot 1, Stealth 1"]),
    ]);

    evening.scene("Actions, and invoking afterwards");
    let first = evening.check("Fight difficulty:4", &[1, 1, 2, 2]).says("Failure");
    let second = evening.follow(&first, "Invoke", &[]).says("Tie").says("−1");
    evening.follow(&first, "Invoke", &[]).refused("changed already");
    let third = evening.follow(&second, "Invoke to reroll", &[3, 2, 2, 2]).says("Success with style");
    evening.follow(&third, "Invoke", &[]).omits("[Invoke").says("[Free invoke");
    evening.check("Fight against:Kes against_stat:Athletics", &[2, 2, 2, 2, 3, 3, 2, 2]);
    evening.check("Lore", &[3, 2, 2, 1]);
    let asked = evening.gm("/gm request stat:Notice difficulty:3");
    evening.load(&[2, 2, 2, 2]);
    let rolled = evening.seat("ann").press(asked.posted().unwrap(), "Roll").says("Failure");
    evening.follow(&rolled, "Free invoke", &[]).says("Success");

    evening.scene("Taking hits");
    evening.ann("/track change name:Physical stress amount:2").says("box 2");
    evening.ann("/track change name:Physical stress amount:2").says("box 3");
    evening.refused("ann", "/track change name:Mental stress amount:4");
    evening.edits(&[("Mild consequence", "Winded"), ("Trouble", "The harbour master knows")]);
    evening.ann("/sheet show:true").says("Winded");
    evening.ann("/rest");

    evening.scene("Milestones");
    evening.end_session();
    assert_eq!(evening.seat("ann").balance("Anya", "fate"), 3);
    evening.ann("/advance");
    evening.advance("Take a stunt");
    evening.advance("Write a stunt");
    evening.edits(&[("Written stunts", "Old Charts: +2 to Lore about coasts")]);
    evening.gm("/gm track change character:Anya name:Skill points amount:1");
    evening.ann("/advance");
    evening.advance("Empathy");
    evening.ann("/sheet view:full");

    evening.scene("House rules");
    evening.adopt("[skills.Sail]\ntext = \"Ships.\"\n\n[skills.Drive]\nremove = true\n");
    evening.ann("/help topic:Taking a hit");
    evening.check("Sail difficulty:0", &[3, 2, 2, 2]).says("Success");
    evening.end("fate-core");
}

#[test]
fn an_evening_of_blades() {
    let evening = Evening::begin("blades", "open");
    evening.gather(&[("Skills", &["Prowl 2, Finesse 2, Survey 1, Sway 1, Tinker 1"])]);

    evening.scene("The score");
    evening.gm("/gm track add character:campaign name:Alarm most:6");
    evening.check("Engagement modifier:1", &[2, 5]).says("Risky");
    evening.check("Prowl", &[6, 6]).says("Critical");
    evening.check("Wreck", &[6, 2]).says("Bad outcome");
    evening.complete("ann", "check", "using", "");
    evening
        .check("Finesse using:Push, Desperate", &[1, 3, 5])
        .says("Partial")
        .says("Stress +2")
        .says("Prowess xp +1");
    evening.check("Prowess", &[1, 2]).says("Stress +4");
    evening.undo();
    evening.check("Prowess visibility:gm", &[1, 2]).says("not applied");
    evening.check("Resolve", &[1]).says("Stress +5");
    evening.check("Insight", &[2, 1]).says("take a trauma");
    evening.advance("Take a trauma");
    evening.edits(&[("Moderate harm", "Cracked rib")]);
    evening.ann("/sheet show:true").says("Cracked rib");

    evening.scene("Downtime");
    evening.load(&[4, 2]);
    evening.gm("/roll dice:Low heat 2").says("Rivals");
    evening.ann("/track change name:Stress amount:3");
    evening.check("Indulge vice", &[5]).says("Overindulged");
    evening.check("Recover modifier:2", &[4, 1]).says("Healing +2");
    evening.check("Fortune modifier:1", &[6]).says("Good");
    evening.end_session();
    evening.gm("/gm xp character:Anya amount:3");
    evening.ann("/advance");
    evening.advance("Prowl");
    evening.ann("/sheet view:full");
    evening.end("blades");
}

#[test]
fn an_evening_of_brp() {
    let evening = Evening::begin("brp", "open");
    evening.gather(&[
        ("Attributes", &["14 12 13 13 11 19 10"]),
        ("What the character has", &["", "Broadsword, Hard leather", "0", "40"]),
        ("Skills", &["Spot 55, Sword 60, Dodge 45, Climb 60"]),
    ]);

    evening.scene("Tests");
    evening.check("Spot", &[11]).says("Special success").says("experience check");
    evening.check("Spot using:Difficult", &[29]).says("Failure");
    evening.check("Climb", &[99]).says("Fumble");
    evening.check("Luck", &[55]).says("Success").omits("experience check");
    evening.check("STR difficulty:16", &[40]).says("Success");
    evening.check("POW against:Kes", &[50]);
    evening.check("Spot against:Kes against_stat:Hide", &[90, 30]).says("Wins");
    evening.load(&[5, 3]);
    evening.ann("/roll dice:1d8+Damage_modifier");
    evening.load(&[45]);
    evening.ann("/roll dice:melee fumble").says("drop your weapon");

    evening.scene("Sanity");
    evening.load(&[70, 4]);
    evening.ann("/track change name:Sanity amount:1/1d6").says("51 of 100");
    evening.check("Sanity", &[51]).says("Success");
    evening.sets(&[("Blasphemous Lore", "5")]);
    evening.ann("/sheet show:true").says("of 95");

    evening.scene("A fight");
    evening.gm("/gm fight foes:Thug");
    evening.table.load(Stream::Secret, &[90]);
    evening.load(&[10, 2, 3]);
    evening.ann("/attack target:Thug").says("Bleeding");
    evening.ann("/damage amount:11");
    evening.undo();

    evening.scene("Experience");
    evening.end_session();
    evening.advance("Experience rolls");
    evening.ann("/sheet view:full");

    evening.scene("Hidden Sanity");
    evening.adopt("[tracks.Sanity]\nseen_by = \"gm\"\n");
    evening.gm("/gm track change character:Anya name:Sanity amount:0/1d6").private();
    evening.ann("/sheet").omits("Sanity");
    evening.refused("ann", "/check stat:Sanity");
    evening.end("brp");
}
