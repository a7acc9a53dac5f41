use super::*;
use crate::dice::{Fair, Scripted};
use crate::rules::procedure::rehearsal::{DEFAULT, play, quick, script};
use crate::rules::procedure::{Controller, Question, Seat, Shape, Steps, Stop, Turn, run};

const FINISH: &str = "Finish shopping";
/// A human with 3 in everything, and hand to hand 1.
const AVERAGE: [u32; 7] = [3; 7];

fn made(campaign: &Campaign, answers: &[&str], faces: &[u32]) -> Character {
    play(answers, faces, campaign.creating(Method::Rolled)).0.sheet.read().unwrap()
}

fn asked(campaign: &Campaign, answers: &[&str], faces: &[u32]) -> Question {
    let progress = script(answers, &mut Scripted::new(faces.to_vec()), campaign.creating(Method::Rolled));
    let Err(Stop::Waiting(question)) = progress.outcome else { panic!("nothing is asked after {answers:?}") };
    *question
}

fn lists(question: &Question, name: &str) -> bool {
    matches!(&question.shape, Shape::Pick { options, .. } if options.iter().any(|option| option.name == name))
}

fn unskilled(more: &[(Setting, &str)]) -> Campaign {
    Campaign::with(&[&[(STARTING_SKILL, "9")], more].concat())
}

#[test]
fn a_reglactin_of_strength_4_exerts_1200_newtons_and_carries_60_kg() {
    let answers = [
        "Reglactin",
        "95 kg|2.1 m|Green",
        "Striker",
        "Defender",
        "Pain",
        "Parry",
        "Laser rifle",
        "Grenade",
        "grenade",
        FINISH,
    ];
    let faces = [&[2, 1, 3, 6, 2, 6][..], &[5, 1, 2, 3], &[3, 6, 1, 2, 3, 4, 5]].concat();
    let (created, log) = play(&answers, &faces, Campaign::with(&[]).creating(Method::Rolled));
    let reglactin: Character = created.sheet.read().unwrap();
    assert!(log.contains("Force: 1200 N, carries 60 kg freely"), "{log}");
    // Hand to hand: 2 rolled, 1 for the species and 3 as a Striker.
    assert_eq!(scores(&reglactin), [4, 4, 6, 1, 6 + 2, 2 + 2 + 3, 6]);
    assert_eq!(["Duck", "Parry", "Pain"].map(|name| reglactin.bonus(name)), [1, 3, 1]);
    assert_eq!((reglactin.stamina, reglactin.mass), (5 + 8 + 15, 95));
    assert_eq!(reglactin.abilities, ["Complex attacks"]);
    assert_eq!(
        ledger(&created),
        [(TrackId::Xp, 20), (TrackId::Money, 1000), (TrackId::Money, -650), (TrackId::Money, -80)]
    );
    assert!(log.contains("Gear: Laser rifle, Grenade ×2\nLoad: 4.5 kg of 60 kg"), "{log}");
}

#[test]
fn hand_to_hand_is_0_on_a_1_and_2_on_a_6() {
    let rolled = [1, 2, 3, 4, 5, 6].map(|face| {
        let faces = [&AVERAGE[..6], &[face]].concat();
        made(&unskilled(&[]), &["Human", DEFAULT, FINISH], &faces).attribute(Attribute::HandToHand)
    });
    assert_eq!(rolled, [0, 1, 1, 1, 1, 2]);
}

#[test]
fn ranges_reach_0_and_7_and_modifiers_pass_the_usual_limits() {
    for (species, faces, expected) in [
        ("Takolee", &[1, 2, 2, 5, 1, 1, 1][..], [0, 6, 7, 5, 1, 1, 0]),
        ("Hylosus", &[1, 1, 1, 1, 6, 6, 6], [3, 1, 1, 3, 7, 6, 2]),
        ("Felinid", &[1, 1, 4, 1, 1, 6, 1], [2, 3, 5, 1, 1, 7, 0]),
        ("Vimren", &[5, 1, 1, 1, 1, 1], [4, 4, 1, 1, -1, 1, 0]),
    ] {
        assert_eq!(scores(&made(&unskilled(&[]), &[species, DEFAULT, FINISH], faces)), expected, "{species}");
    }
}

#[test]
fn an_insectizoids_stamina_follows_its_mass() {
    let stamina = ["10||", "450||", "9000||"]
        .map(|body| made(&unskilled(&[]), &["Insectizoid", body, FINISH], &AVERAGE).stamina);
    assert_eq!(stamina, [2, 9, 16]);
}

#[test]
fn each_ten_skill_is_a_stage_unless_the_species_adjusts_it() {
    for (species, skill, adjusted, stages) in [
        ("Human", "29", "on", 2),
        ("Human", "30", "off", 3),
        ("Reglactin", "24", "off", 2),
        ("Reglactin", "24", "on", 3),
        ("Vimren", "25", "on", 1),
    ] {
        let campaign = Campaign::with(&[(STARTING_SKILL, skill), (SKILL_ADJUSTMENT, adjusted)]);
        let turn = Turn {
            controller: Controller::Npc { wishes: vec![species.into(), "Scout".into()] },
            ..Turn::default()
        };
        let progress =
            run(Steps::automatic(), turn, &mut Fair::seeded(2, 0), campaign.creating(Method::Rolled));
        let npc: Character = progress.outcome.unwrap().sheet.read().unwrap();
        assert_eq!((npc.stages.len(), npc.occupations()[0]), (stages, "Scout"), "{species} with {skill}");
    }
}

#[test]
fn an_occupation_needs_its_intelligence_and_stops_at_its_cap() {
    let campaign = Campaign::with(&[(STARTING_SKILL, "60")]);
    let dim = asked(&campaign, &["Human", DEFAULT], &[3, 3, 3, 2, 3, 3, 3]);
    assert!(lists(&dim, "Assassin") && !lists(&dim, "Medic"));
    let medic =
        |stages| asked(&campaign, &[vec!["Human", DEFAULT], vec!["Medic"; stages]].concat(), &AVERAGE);
    assert!(lists(&medic(4), "Medic") && !lists(&medic(5), "Medic"));
}

#[test]
fn the_referee_can_dictate_the_first_stage_or_all() {
    for (setting, seats) in
        [("none", [Seat::Player; 2]), ("first", [Seat::Gm, Seat::Player]), ("all", [Seat::Gm; 2])]
    {
        let campaign = Campaign::with(&[(DICTATED, setting)]);
        let answers = ["Human", DEFAULT, "Medic"];
        assert_eq!([2, 3].map(|given| asked(&campaign, &answers[..given], &AVERAGE).seat), seats);
    }
}

#[test]
fn a_leader_makes_an_earlier_stage_its_best() {
    let answers = ["Human", DEFAULT, "Scout", "Leader", "Hide 4, Locate 1", FINISH];
    let faces = [&AVERAGE[..], &[1, 3, 1, 1], &[6, 1, 6, 6, 2]].concat();
    let leader = made(&Campaign::with(&[]), &answers, &faces);
    assert_eq!(["Duck", "Hide", "Locate", "Mental abilities"].map(|name| leader.bonus(name)), [3, 4, 1, 1]);
    assert_eq!(scores(&leader)[4..6], [3 + 2 + 3, 3 + 2 + 4 + 1]);
    assert_eq!(leader.stamina, 4 + 14 + 3);
    assert!(leader.stages[0].shortfall.is_empty());
}

#[test]
fn the_shop_offers_only_what_can_be_paid_for_and_lifted() {
    let weak = asked(&unskilled(&[]), &["Takolee", DEFAULT], &[1; 7]);
    assert!(lists(&weak, "Slug rifle") && !lists(&weak, "Space suit"));
    let poor = asked(&unskilled(&[(CREDITS, "50")]), &["Human", DEFAULT, "Torch"], &AVERAGE);
    assert!(lists(&poor, "Grenade") && !lists(&poor, "Breathing mask"));
}

#[test]
fn a_gm_gives_gear_within_what_can_be_carried() {
    let campaign = unskilled(&[(GEAR, "given")]);
    assert_eq!(asked(&campaign, &["Human", DEFAULT], &AVERAGE).seat, Seat::Gm);
    let problem = |typed| asked(&campaign, &["Human", DEFAULT, typed], &AVERAGE).problem.unwrap();
    assert_eq!(
        problem("Anvil 75.1 kg"),
        "That makes a load of 75.1 kg, and this character can carry 75 kg at most."
    );
    assert!(problem("Shotgn").contains("Did you mean Shotgun?"));

    let typed = "shotgun; 3 grenades, Grenade x2\nBanjo ×2 (1.5kg), Box 0.25 KG, 2 x Torch";
    let (created, _) = play(&["Human", DEFAULT, typed], &AVERAGE, campaign.creating(Method::Rolled));
    let expected =
        [("Shotgun", 1, 3.5), ("Grenade", 5, 0.5), ("Banjo", 2, 1.5), ("Box", 1, 0.25), ("Torch", 2, 0.2)];
    assert_eq!(
        created.gear.items(),
        expected.map(|(name, count, weight)| Item::new(name, weight).times(count))
    );
    assert_eq!(ledger(&created), [(TrackId::Xp, 9)]);
}

#[test]
fn a_declined_list_comes_back_to_be_changed() {
    let campaign = unskilled(&[(GEAR, "listed")]);
    let answers = ["Human", DEFAULT, "Heavy cannon, Banjo 2 kg", "Decline", "Banjo 2 kg", "Approve"];
    assert_eq!(asked(&campaign, &answers[..3], &AVERAGE).seat, Seat::Gm);
    let Shape::Write { inputs, .. } = asked(&campaign, &answers[..4], &AVERAGE).shape else { panic!() };
    assert_eq!(inputs[0].value, answers[2]);
    assert_eq!(
        play(&answers, &AVERAGE, campaign.creating(Method::Rolled)).0.gear.items(),
        [Item::new("Banjo", 2.0)]
    );
}

#[test]
fn a_quick_character_has_the_standard_kit() {
    let (created, _) = quick(1, Campaign::with(&[]).creating(Method::Rolled));
    assert!(created.gear.find("Slug pistol").is_some());
}

#[test]
fn a_paper_character_keeps_its_figures() {
    let campaign = Campaign::with(&[]);
    let start = ["Groten", "7 2 3 1 5 9 4", DEFAULT, "scout 2, Striker|41|Duck +3, heal: 2D, Hit -1"];
    let answers = [&start[..], &["34|1,200|Tent"]].concat();
    let (created, _) = play(&answers, &[], campaign.creating(Method::Entered));
    let groten: Character = created.sheet.read().unwrap();
    assert_eq!(
        (scores(&groten), groten.career(), groten.stamina),
        (vec![7, 2, 3, 1, 5, 9, 4], "Scout 2, Striker".into(), 41)
    );
    assert_eq!(["Duck", "Heal", "Hit"].map(|name| groten.bonus(name)), [3, 2, -1]);
    assert_eq!(ledger(&created), [(TrackId::Xp, 34), (TrackId::Money, 1200)]);

    let short =
        script(&[&start[..], &["29||"]].concat(), &mut Scripted::new([]), campaign.creating(Method::Entered));
    assert!(
        matches!(short.outcome, Err(Stop::Waiting(asked)) if asked.problem.as_deref() == Some("A character this far on has at least 30 skill."))
    );
}

#[test]
fn there_is_no_points_method() {
    let progress = script(&[], &mut Scripted::new([]), Campaign::with(&[]).creating(Method::Points));
    assert!(matches!(progress.outcome, Err(Stop::Refused(_))));
}

#[test]
fn an_insectizoids_force_goes_by_its_own_mass_within_the_species_range() {
    for (species, mass, force) in [
        ("Insectizoid", "10", "Force: 200 N, carries 10 kg freely"),
        ("Insectizoid", "5000", "Force: 16000 N, carries 800 kg freely"),
        ("Xoid", "200", "Force: 8000 N, carries 400 kg freely"),
    ] {
        let (_, log) = play(&[species, mass, FINISH], &AVERAGE, unskilled(&[]).creating(Method::Rolled));
        assert!(log.contains(force), "{log}");
    }
}
