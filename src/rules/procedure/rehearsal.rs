//! Drives a procedure in tests as a member would: one answer a run, with the steps saved in between.

use std::any::Any;
use std::sync::Arc;

use itertools::join;

use super::{
    Controller, LogLine, Progress, Question, Seat, Shape, Step, StepAnswer, Steps, Stop, Token, Transcript,
    Turn, any_of, run,
};
use crate::dice::{Dice, Fair, Glossary, Scripted};
use crate::refusal::Refusal;
use crate::rules::fight::{Blow, BlowKind};
use crate::rules::file::RulesFile;
use crate::rules::{
    Actor, Balances, Created, FateMode, Game, Gear, Health, Initiative, Method, Options, SavedSheet, Sheet,
    SheetContext, Stance, Start, System, TestResult,
};
use crate::views;

/// A script's word for the default button.
pub const DEFAULT: &str = "<default>";
/// A script's word for the Done button.
pub const DONE: &str = "<done>";

/// A game under house rules that must be accepted.
pub fn amended(system: &System, patch: &str) -> Arc<dyn Game> {
    system.amend("", patch).unwrap_or_else(|problems| panic!("{problems:#?}")).game
}

/// A game's built-in rules as their own type, for a test that works from the bare figures.
pub fn as_written<R: RulesFile>(system: &System) -> Arc<R> {
    let rules: Arc<dyn Any + Send + Sync> = system.built_in_rules().unwrap();
    rules.downcast().unwrap()
}

/// The procedure that makes a character where fate is open.
pub fn creation(
    game: &dyn Game,
    options: &Options,
    method: Method,
) -> impl Fn(&mut Transcript) -> Step<Created> {
    move |t| game.create(t, &Start { method, options, fate: FateMode::Open })
}

fn turn(answer: Option<StepAnswer>) -> Turn {
    Turn { answer, seat: Seat::Gm, controller: Controller::Player }
}

fn stored(steps: &Steps) -> Steps {
    serde_json::from_str(&serde_json::to_string(steps).unwrap()).unwrap()
}

/// How many cases a bulk test tries: `many` with the feature `thorough`, and otherwise `few`.
pub fn trials<N>(few: N, many: N) -> N {
    if cfg!(feature = "thorough") { many } else { few }
}

pub fn text(log: &[LogLine]) -> String {
    join(log, "\n")
}

/// Gives each answer in turn, as typed text with `|` between a form's boxes, and stops when they run out.
pub fn script<T>(
    answers: &[&str],
    dice: &mut dyn Dice,
    procedure: impl Fn(&mut Transcript) -> Step<T>,
) -> Progress<T> {
    let mut progress = run(Steps::default(), turn(None), dice, &procedure);
    for &typed in answers {
        let waiting = matches!(progress.outcome, Err(Stop::Waiting(_)));
        assert!(waiting, "nothing asks for {typed}: {:?}\n{}", progress.outcome.err(), text(&progress.log));
        let answer = match typed {
            DEFAULT => StepAnswer::Suggested,
            DONE => StepAnswer::Done,
            typed => StepAnswer::Typed(typed.split('|').map(String::from).collect()),
        };
        progress = run(stored(&progress.steps), turn(Some(answer)), dice, &procedure);
    }
    progress
}

/// A script that must finish, using every answer and exactly these faces. Returns the result and the log.
pub fn play<T>(
    answers: &[&str],
    faces: &[u32],
    procedure: impl Fn(&mut Transcript) -> Step<T>,
) -> (T, String) {
    let mut dice = Scripted::new(faces.to_vec());
    let progress = script(answers, &mut dice, procedure);
    let log = text(&progress.log);
    let result = progress.outcome.unwrap_or_else(|stop| panic!("stopped at {stop:#?} after\n{log}"));
    assert!(dice.is_spent(), "the faces don't match the dice rolled:\n{log}");
    (result, log)
}

/// Leaves every choice to seeded dice. It must finish in one run.
pub fn quick<T>(seed: u64, procedure: impl FnOnce(&mut Transcript) -> Step<T>) -> (T, Vec<LogLine>) {
    let progress = run(Steps::automatic(), Turn::default(), &mut Fair::seeded(seed, 0), procedure);
    (progress.outcome.unwrap_or_else(|stop| panic!("seed {seed} stopped at {stop:#?}")), progress.log)
}

/// Takes every default, and returns how many presses that took.
pub fn presses_by_default<T>(seed: u64, procedure: impl Fn(&mut Transcript) -> Step<T>) -> usize {
    let dice = &mut Fair::seeded(seed, 0);
    let mut progress = run(Steps::default(), turn(None), dice, &procedure);
    for presses in 0..200 {
        match progress.outcome {
            Ok(_) => return presses,
            Err(Stop::Waiting(_)) => {
                progress = run(progress.steps, turn(Some(StepAnswer::Suggested)), dice, &procedure);
            }
            Err(stop) => panic!("seed {seed} stopped at {stop:?}"),
        }
    }
    panic!("seed {seed}: the defaults never finish");
}

/// Presses at random, Back and nonsense included, and must reach an end. `None` when someone declined.
pub fn wander<T>(seed: u64, procedure: impl Fn(&mut Transcript) -> Step<T>) -> Option<T> {
    let (dice, whim) = (&mut Fair::seeded(seed, 0), &mut Fair::seeded(seed, 1));
    let mut progress = run(Steps::default(), turn(None), dice, &procedure);
    for _ in 0..3_000 {
        let question = match progress.outcome {
            Ok(result) => return Some(result),
            Err(Stop::Declined(_)) => return None,
            Err(Stop::Refused(refusal)) => panic!("seed {seed}: {refusal}\n{}", text(&progress.log)),
            Err(Stop::Waiting(question)) => question,
        };
        let mut steps = stored(&progress.steps);
        let answer = match whim.roll(40) {
            1..=3 => {
                steps.go_back();
                None
            }
            4 => Some(StepAnswer::Rest),
            5 | 6 => Some(StepAnswer::Typed(vec!["99999999999999999999 ☃, -1".into(); 5])),
            7..=14 => Some(StepAnswer::Suggested),
            _ => Some(any_answer(&question, whim)),
        };
        progress = run(steps, turn(answer), dice, &procedure);
    }
    panic!("seed {seed} is stuck at {:#?}\n{}", progress.outcome.err(), text(&progress.log));
}

fn any_answer(question: &Question, whim: &mut dyn Dice) -> StepAnswer {
    match &question.shape {
        Shape::Pick { may_stop: true, .. } if whim.roll(3) == 1 => StepAnswer::Done,
        Shape::Pick { options, .. } => {
            StepAnswer::Pick(vec![Token::of(&any_of(whim, options).unwrap().name)])
        }
        Shape::Write { inputs, .. } => {
            StepAnswer::Typed(inputs.iter().map(|input| input.example.clone()).collect())
        }
        Shape::Allot(spread) => {
            let focus = StepAnswer::Focus(whim.roll(u32::try_from(spread.slots.len()).unwrap()) as usize - 1);
            let typed = StepAnswer::Typed(vec![spread.input.example.clone()]);
            let answers =
                [focus, typed, StepAnswer::Nudge(spread.stride), StepAnswer::Nudge(-1), StepAnswer::Done];
            any_of(whim, &answers).unwrap().clone()
        }
    }
}

impl dyn Sheet + '_ {
    /// Initiative by the sheet alone, with no feature's effects.
    pub fn roll_for_order(&self, dice: &mut dyn Dice) -> Result<Initiative, Refusal> {
        self.initiative(dice, &Glossary::new(self.values(), []))
    }

    /// Edits the property with this label, as a member does.
    pub fn set(&mut self, label: &str, typed: &str) -> Result<(), Refusal> {
        let property = self.properties().into_iter().find(|property| property.label == label);
        self.edit(&property.map_or_else(|| label.into(), |property| property.key), typed)
    }
}

/// A result in the words that the table reads.
impl TestResult {
    pub fn working(&self) -> String {
        views::check::working(self)
    }

    pub fn verdict(&self) -> String {
        views::check::verdict(self)
    }
}

impl Initiative {
    pub fn working(&self) -> String {
        views::check::initiative(self)
    }
}

/// Deals one blow after another, each with whether it ignores armour. A negative one heals.
///
/// Returns what armour stopped of each, with the hit points that it left.
pub fn blows(
    game: &dyn Game,
    saved: &SavedSheet,
    gear: &Gear,
    blows: &[(i64, bool)],
) -> Vec<(String, Health)> {
    let options = Options::default();
    let sheet = game.load(saved, SheetContext::new(&options, gear)).unwrap();
    let mut actor = Actor::new(game, sheet, gear, Stance::default(), Balances::default());
    let deal = |&(points, past_armour): &(i64, bool)| {
        let kind = if past_armour { BlowKind::PastArmour } else { BlowKind::Plain };
        let wound = game.combat().wound(&actor, &Blow { kind, ..Blow::of(points.max(0)) }).unwrap();
        actor.shift(wound.track, wound.amount);
        game.combat().heal(&mut actor, (-points).max(0), None);
        (format!("{} stopped: {}", wound.stopped, actor.vitality().unwrap().show()), actor.health())
    };
    blows.iter().map(deal).collect()
}
