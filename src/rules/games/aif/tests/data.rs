use itertools::join;

use super::*;
use crate::rules::Body;
use crate::rules::procedure::rehearsal::{DEFAULT, play};

/// Every value of the topic's sections, with a bar between them.
fn looked_up(name: &str) -> String {
    let topic = Campaign::with(&[]).game.topics().into_iter().find(|topic| topic.name == name).unwrap();
    let lines = topic.sections.into_iter().flat_map(|section| match section.body {
        Body::Facts(facts) => facts.into_iter().map(|(_, value)| value).collect(),
        Body::List(items) => items,
        Body::Grid(rows) => rows.concat(),
    });
    join(lines, " | ")
}

#[test]
fn occupations_have_their_published_figures() {
    for (name, figures) in [
        (
            "Defender",
            "0 | 5d6 | Duck or Parry, by 1d6: +2 on 1–2, +3 on 3–4, +4 on 5–6 | Awareness, by 1d6: +1 on 1–2, +2 on 3–4, +3 on 5–6",
        ),
        (
            "Assassin",
            "2 | 5 | 2d6+2 | Assassinate, by 1d6: +3 on 1–3, +4 on 4–6 | Duck, by 1d6: +1 on 1–3, +2 on 4–6 | Hide +2",
        ),
        ("Medic", "3 | 5 | 1d6 | Stops mortal wounds | Heal +1D | Biological tamper +1D | Duck +1 | Hide +1"),
        ("Technician", "3 | 5 | 1d6 | Fix +1D | Tamper +1D | Weapon fitting +1"),
        ("Scientist", "1 | none | Biologist or Physicist or Mathematician +1 | Tamper points +1"),
    ] {
        assert_eq!(looked_up(name), figures);
    }
}

#[test]
fn a_gm_adds_an_occupation_in_a_few_lines() {
    let campaign = Campaign::amended(
        "[occupations.Pilot]\nstamina = \"2d6\"\ngains = [{ to = [\"SPEED\"], plus = 1 }, { to = [\"duck\"], roll = { \"1–3\" = 1, \"4-6\" = 2 } }]",
    );
    let faces = [&[3; 7][..], &[1, 2, 2], &[6, 2, 2]].concat();
    let (created, _) = play(
        &["Human", DEFAULT, "Pilot", "Pilot", "Finish shopping"],
        &faces,
        campaign.creating(Method::Rolled),
    );
    let controller: Character = created.sheet.read().unwrap();
    assert_eq!(
        (controller.attribute(Attribute::Speed), controller.bonuses["Duck"], controller.stamina),
        (5, 3, 12)
    );
}

#[test]
fn rules_that_would_break_creation_are_reported() {
    let gain = |gain| format!("occupations.Scout.gains = [{{ {gain} }}]");
    let always_open = ["Defender", "Striker", "Guerrilla", "Infantry"]
        .map(|name| format!("occupations.{name}.most_stages = 3"));
    for (patch, expected) in [
        (gain("to = [\"Duk\"], plus = 1"), "Did you mean Duck?"),
        (gain("to = [\"Awarness\"], plus = 1"), "Did you mean Awareness?"),
        (gain("to = [\"Duck\"]"), "either `plus` or `roll`"),
        (gain("to = [\"Duck\"], roll = { \"1-2\" = 1, \"4-6\" = 2 }"), "no row has 3"),
        (gain("to = [\"Duck\", \"Hide\"], plus = -1, split = true"), "is -1, and it must be from 0"),
        ("occupations.Scout.stamina = \"9999d6\"".into(), "occupations.Scout.stamina: Use plain dice"),
        (always_open.join("\n"), "must always be open"),
        ("stages.skill = 0".into(), "stages.skill: This is 0"),
        ("species.Human.skill_adjustment = -10".into(), "species.Human.skill_adjustment"),
        ("force.overload_step = 0".into(), "force.overload_step"),
        ("play.kit = [\"Torsh\"]".into(), "Did you mean Torch?"),
        ("goods.Tent.weight = -1.0".into(), "goods.Tent.weight"),
        ("bonuses.Stamina.text = \"Clash\"".into(), "already has"),
    ] {
        let Err(problems) = SYSTEM.amend("", &patch) else { panic!("{patch} passed") };
        assert!(join(&problems, "\n").contains(expected), "{patch}: {problems:?}");
    }
}
