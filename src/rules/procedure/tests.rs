use super::rehearsal::{DEFAULT, DONE, play, quick, script, wander};
use super::*;
use crate::dice::{Fair, Formula, Scripted};
use crate::rules::file::RollTable;

fn table(rows: &str) -> RollTable {
    toml::from_str(&format!("dice = 'd6'\nrows = {{ {rows} }}")).unwrap()
}

fn question<T>(progress: Progress<T>) -> Question {
    match progress.outcome {
        Err(Stop::Waiting(question)) => *question,
        other => panic!("not waiting: {:?}", other.err()),
    }
}

fn sample(t: &mut Transcript) -> Step<String> {
    let folk = t.choose(&Ask::new("folk", "Folk"), ["Hill", "Marsh"])?;
    let might = t.roll("might", "Might", &Formula::dice(2, 6, 0))?;
    let hand = t.choose(&Ask::new("hand", "Hand").prefer("Right"), ["Left", "Right"])?;
    let age = t.number(&Ask::new("age", "Age"), 16..=90, Some(20))?;
    Ok(format!("{folk} {might} {hand} {age}"))
}

fn ranks(t: &mut Transcript) -> Step<Vec<i64>> {
    let slots = ["STR", "DEX", "Move Silently"].map(|name| Slot::new(name, 0..=6));
    let allotment = Allotment {
        slots: &slots,
        unit: "rank",
        budget: 9,
        cost: &|_, value| value,
        exact: true,
        start: &[0; 3],
        suggested: &[3; 3],
        shuffles: 10,
        stride: 1,
    };
    t.allot(&Ask::new("ranks", "Ranks"), &allotment)
}

#[test]
fn a_die_is_rolled_once_however_often_it_is_replayed() {
    assert_eq!(play(&["marsh", DEFAULT, "31"], &[2, 5], sample).0, "Marsh 7 Right 31");
}

#[test]
fn a_choice_goes_back_only_until_a_die_follows_it() {
    let mut steps = script(&["Hill", "Left"], &mut Scripted::new([2, 5]), sample).steps;
    steps.go_back();
    assert!(!steps.can_go_back());
    steps.go_back();
    assert_eq!(question(run(steps, Turn::default(), &mut Scripted::new([]), sample)).title, "Hand");
}

#[test]
fn a_rolled_row_stands_when_its_table_is_renumbered() {
    let (old, new) = (table("1-3 = 'Monk', 4-6 = 'Thief'"), table("1-5 = 'Thief', 6 = 'Monk'"));
    let first =
        run(Steps::default(), Turn::default(), &mut Scripted::new([2]), |t| t.roll_on("job", "Job", &old));
    let again = run(first.steps, Turn::default(), &mut Scripted::new([]), |t| t.roll_on("job", "Job", &new));
    assert_eq!((again.outcome, again.log), (Ok("Monk"), first.log));
}

#[test]
fn a_player_cannot_answer_for_a_gm_nor_leave_it_to_the_dice() {
    let press = |answer, seat| {
        let turn = Turn { answer, seat, ..Turn::default() };
        run(Steps::automatic(), turn, &mut Scripted::new([]), |t| t.gm_agrees("age", "Aged 12?"))
    };
    assert_eq!(question(press(None, Seat::Player)).seat, Seat::Gm);
    assert!(matches!(press(Some(StepAnswer::Suggested), Seat::Player).outcome, Err(Stop::Refused(_))));
    assert_eq!(press(Some(StepAnswer::Suggested), Seat::Gm).outcome, Ok(true));
}

#[test]
fn a_search_picks_one_match_and_narrows_several() {
    let weapons = |t: &mut Transcript| t.choose(&Ask::new("w", "Weapon"), ["Axe", "Chain Axe", "Chainsword"]);
    assert_eq!(play(&["axe"], &[], weapons).0, "Axe");
    assert_eq!(play(&["sword"], &[], weapons).0, "Chainsword");
    let narrowed = question(script(&["chain"], &mut Scripted::new([]), weapons));
    assert!(matches!(narrowed.shape, Shape::Pick { options, .. } if options.len() == 2));
}

#[test]
fn clashing_picks_are_refused_and_optional_ones_can_stop() {
    let times = |t: &mut Transcript| {
        let clash = |one: &&str, other: &&str| *one != "Fog" && *other != "Fog";
        t.choose_compatible(&Ask::new("c", "Concepts"), ["Day", "Night", "Fog"], 1..=2, &clash)
    };
    let refused = question(script(&["day, night"], &mut Scripted::new([]), times));
    assert_eq!(refused.problem.unwrap(), "Day and Night can't both be taken.");
    assert_eq!(play(&["night", DONE], &[], times).0, ["Night"]);
}

#[test]
fn a_spread_is_read_in_order_or_by_name() {
    for typed in ["1 2 6", "1/2/6", "1, 2, 6", "str 1 DEX: 2, move silently=6", "move 6; STR1 dex2"] {
        assert_eq!(play(&[typed], &[], ranks).0, [1, 2, 6], "{typed}");
    }
}

#[test]
fn an_illegal_spread_gets_its_reason_and_keeps_what_was_typed() {
    for (typed, reason) in [
        ("6 6 6", "That is 9 ranks too many."),
        ("1 1 6", "That leaves 1 rank to use."),
        ("7 1 1", "STR is 7, and it must be from 0 to 6."),
        ("DXE 4", "\"DXE\" doesn't name one thing here. Did you mean DEX?"),
    ] {
        let asked = question(script(&[typed], &mut Scripted::new([]), ranks));
        assert_eq!(asked.problem.as_deref(), Some(reason));
        assert!(matches!(asked.shape, Shape::Allot(spread) if spread.input.value == typed));
    }
}

#[test]
fn random_spreads_and_random_presses_end_legally() {
    for seed in 0..50 {
        assert_eq!(quick(seed, ranks).0.iter().sum::<i64>(), 9);
        assert_eq!(wander(seed, ranks).unwrap().iter().sum::<i64>(), 9);
        assert!(wander(seed, sample).is_some());
    }
}

#[test]
fn an_npc_gets_its_wishes_and_reports_the_rest() {
    let turn = Turn {
        controller: Controller::Npc { wishes: vec!["marsh".into(), "Ogre".into()] },
        ..Turn::default()
    };
    let progress = run(Steps::default(), turn, &mut Fair::seeded(1, 0), sample);
    assert!(progress.outcome.unwrap().starts_with("Marsh"));
    assert_eq!(progress.unmet, ["Ogre"]);
}

#[test]
fn a_procedure_cannot_loop_for_ever() {
    let endless = |t: &mut Transcript| -> Step<()> {
        loop {
            t.roll("again", "Again", &Formula::dice(1, 6, 0))?;
        }
    };
    let progress = run(Steps::default(), Turn::default(), &mut Fair::seeded(1, 0), endless);
    assert!(matches!(progress.outcome, Err(Stop::Refused(_))));
}
