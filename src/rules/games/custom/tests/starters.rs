//! Worked examples from the three games that are files alone, and their quick characters.

use itertools::Itertools;

use super::*;
use crate::dice::NameKey;
use crate::rules::procedure::rehearsal::trials;

impl Table {
    fn playing(system: &str) -> Self {
        let game = System::find(system).unwrap().built_in().unwrap();
        Self { game, options: Options::default(), gear: Gear::default() }
    }

    /// A blank sheet with these edits.
    pub(super) fn with(&self, edits: &[(&str, &str)]) -> String {
        let mut sheet = self.open("{}");
        for (label, typed) in edits {
            sheet.set(label, typed).unwrap();
        }
        sheet.save().unwrap().json().into()
    }

    pub(super) fn tested(&self, json: &str, check: &Check, faces: &[u32]) -> TestResult {
        let mut dice = Scripted::new(faces.to_vec());
        self.open(json).check(check, &mut dice).unwrap()
    }

    fn each_quick_character(&self, check: impl Fn(&Created, &Values)) {
        for seed in 0..trials(100, 10_000) {
            let (created, _) = quick(seed, |t| self.game.create(t, &self.start(Method::Rolled)));
            check(&created, &self.open(created.sheet.json()).values().into_iter().collect());
        }
    }
}

fn of(stat: &str) -> Check<'_> {
    Check { stat, ..Check::default() }
}

#[test]
fn fate_core_counts_shifts() {
    let table = Table::playing("fate-core");
    let json = table.with(&[("Fight", "3")]);
    let against = |difficulty, faces: [u32; 4]| {
        table.tested(&json, &Check { difficulty: Some(difficulty), ..of("Fight") }, &faces).verdict()
    };
    assert_eq!(against(2, [3, 3, 2, 2]), "Success with style: 3 shifts");
    assert_eq!(against(2, [3, 1, 2, 2]), "Success: 1 shift");
    assert_eq!(against(2, [1, 2, 2, 2]), "Tie: a minor cost, or a boost");
    assert_eq!(against(2, [1, 1, 1, 2]), "Failure: short by 2");
    assert_eq!(table.tested(&json, &of("Fight"), &[3, 3, 3, 3]).verdict(), "7");
}

#[test]
fn fate_cores_quick_characters_have_a_pyramid_and_three_refresh() {
    Table::playing("fate-core").each_quick_character(|created, values| {
        let skills = values.iter().filter(|(name, _)| !name.contains(' ') && *name != "Refresh");
        let ratings: Vec<_> = skills.map(|(_, rating)| rating).sorted().rev().collect();
        assert_eq!(ratings, [4, 3, 3, 2, 2, 2, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0]);
        assert_eq!(amounts(created), [(TrackId::Fate, 3)]);
    });
}

#[test]
fn blades_keeps_the_highest_die_and_charges_stress() {
    let table = Table::playing("blades");
    let json = table.with(&[("Prowl", "2"), ("Wreck", "1")]);
    let verdict = |stat, faces: &[u32]| table.tested(&json, &of(stat), faces).verdict();
    assert_eq!(verdict("Prowl", &[6, 6]), "Critical: you do it, with more effect");
    assert_eq!(verdict("Prowl", &[2, 6]), "Success: you do it");
    assert_eq!(verdict("Prowl", &[5, 1]), "Partial success: you do it, with a consequence");
    assert_eq!(verdict("Sway", &[6, 3]), "Bad outcome: things go wrong");
    assert_eq!(verdict("Sway", &[6, 6]), "Success: you do it");

    let stress = |faces: &[u32]| table.tested(&json, &of("Prowess"), faces).aftermath.unwrap().costs;
    assert_eq!(stress(&[4, 2]), [("Stress".into(), 2)]);
    assert_eq!(stress(&[6, 6]), [("Stress".into(), -1)]);

    let using = ["Push".into(), "Desperate".into()];
    let pushed = table.tested(&json, &Check { using: &using, ..of("Wreck") }, &[1, 6]);
    assert_eq!(pushed.passed(), Some(true));
    let prices: Vec<_> =
        pushed.aftermath.unwrap().prices.into_iter().filter(|(_, amount)| *amount != 0).collect();
    assert_eq!(prices, [("Stress".into(), 2), ("Prowess xp".into(), 1)]);
}

#[test]
fn blades_quick_characters_have_seven_dots() {
    Table::playing("blades").each_quick_character(|_, values| {
        let mut dots = 0;
        for (attribute, actions) in [
            ("Insight", ["Hunt", "Study", "Survey", "Tinker"]),
            ("Prowess", ["Finesse", "Prowl", "Skirmish", "Wreck"]),
            ("Resolve", ["Attune", "Command", "Consort", "Sway"]),
        ] {
            let ratings = actions.map(|action| values.get(&NameKey::of(action)).unwrap());
            assert!(ratings.iter().all(|rating| (0..=2).contains(rating)));
            assert_eq!(
                values.get(&NameKey::of(attribute)),
                Some(ratings.iter().map(|rating| rating.signum()).sum())
            );
            dots += ratings.iter().sum::<i64>();
        }
        assert_eq!(dots, 7);
    });
}

#[test]
fn brp_has_five_degrees_of_success() {
    let table = Table::playing("brp");
    let rolled = |chance: i64, roll| {
        let json = table.with(&[("Spot", &chance.to_string())]);
        table.tested(&json, &of("Spot"), &[roll]).verdict()
    };
    for (chance, roll, degree) in [
        (60, 3, "Critical success"),
        (60, 4, "Special success"),
        (60, 12, "Special success"),
        (60, 13, "Success"),
        (60, 60, "Success"),
        (60, 61, "Failure"),
        (60, 97, "Failure"),
        (60, 98, "Fumble"),
        (20, 96, "Fumble"),
        (120, 96, "Failure"),
        (120, 100, "Fumble"),
    ] {
        assert_eq!(rolled(chance, roll), degree, "{roll} against {chance}");
    }
    let (json, using) = (table.with(&[("Spot", "55"), ("STR", "13")]), ["Difficult".into()]);
    let halved = Check { using: &using, modifier: 10, ..of("Spot") };
    assert_eq!(
        [38, 39].map(|roll| table.tested(&json, &halved, &[roll]).passed()),
        [Some(true), Some(false)]
    );
    let resisted = Check { difficulty: Some(10), ..of("STR") };
    assert_eq!(
        [65, 66].map(|roll| table.tested(&json, &resisted, &[roll]).passed()),
        [Some(true), Some(false)]
    );
}

#[test]
fn brp_rolls_for_experience() {
    let table = Table::playing("brp");
    let mut sheet = table.open(&table.with(&[("INT", "13"), ("Spot", "55"), ("Climb", "70")]));
    sheet.mark("Spot");
    sheet.mark("Climb");
    let json = sheet.save().unwrap();
    let (_, paid, values) = table.advance(json.json(), "take Experience rolls", &[DEFAULT], &[49, 4, 63]);
    assert!(paid == -1 && values.contains("Spot 59") && values.contains("Climb 70"), "{values}");
}

#[test]
fn brps_quick_characters_keep_to_their_points() {
    let table = Table::playing("brp");
    let rules = procedure::rehearsal::as_written::<super::super::rules::Rules>(System::find("brp").unwrap());
    table.each_quick_character(|_, values| {
        let value = |name| values.get(&NameKey::of(name)).unwrap();
        assert!(["STR", "CON", "POW", "DEX", "CHA"].iter().all(|name| (3..=18).contains(&value(name))));
        assert!(["SIZ", "INT"].iter().all(|name| (8..=18).contains(&value(name))));
        assert_eq!(value("Hit points"), (value("CON") + value("SIZ") + 1) / 2);
        let names =
            crate::dice::Glossary::new(["DEX", "INT", "POW"].map(|name| (name.into(), value(name))), []);
        let mut gained = 0;
        for skill in rules.skills.iter() {
            let (base, score) = (skill.base.as_ref().unwrap().work_out(&names).unwrap(), value(skill.name));
            assert!((base..=75.max(base + 20)).contains(&score), "{} {score}", skill.name);
            gained += score - base;
        }
        assert_eq!(gained, 13 * 20 + 250 + value("INT") * 10);
    });
}
