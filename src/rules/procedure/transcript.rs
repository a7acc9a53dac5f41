//! One run of a procedure.

use std::borrow::Cow;

use super::steps::{Taken, Value};
use super::{Ask, Choice, LogLine, Question, Seat, Shape, StepAnswer, Steps};
use crate::dice::{Dice, Error};
use crate::limits;
use crate::refusal::{Refusal, refuse};

pub type Step<T> = Result<T, Stop>;

/// Why a run ended before its procedure did.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    Waiting(Box<Question>),
    /// The answer or the whole procedure is not allowed. Nothing from this run is kept.
    Refused(Refusal),
    /// The player or a GM said no, which ends the procedure.
    Declined(Seat),
}

impl From<Refusal> for Stop {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Refused(error.into())
    }
}

/// Whose character it is.
#[derive(Clone, Debug, Default)]
pub enum Controller {
    #[default]
    Player,
    /// Nobody is asked anything. A choice or table row that has one of these names, as the rules spell it, is taken outright.
    Npc { wishes: Vec<String> },
}

/// What a member brings to a run.
#[derive(Clone, Debug, Default)]
pub struct Turn {
    pub answer: Option<StepAnswer>,
    pub seat: Seat,
    pub controller: Controller,
}

#[derive(Debug)]
pub struct Progress<T> {
    pub steps: Steps,
    pub log: Vec<LogLine>,
    pub outcome: Step<T>,
    /// An NPC's wishes that never came up.
    pub unmet: Vec<String>,
}

/// Runs `procedure` as far as `steps` and `turn` take it.
pub fn run<T>(
    steps: Steps,
    turn: Turn,
    dice: &mut dyn Dice,
    procedure: impl FnOnce(&mut Transcript) -> Step<T>,
) -> Progress<T> {
    let unplayed = (0..steps.taken.len()).collect();
    let mut t = Transcript {
        steps,
        unplayed,
        turn,
        dice,
        log: Vec::with_capacity(48),
        spurned: Vec::new(),
        asked: 0,
        drawn: 0,
    };
    let outcome = procedure(&mut t);
    let unmet = match t.turn.controller {
        Controller::Npc { wishes } => [wishes, t.spurned].concat(),
        Controller::Player => Vec::new(),
    };
    Progress { steps: t.steps, log: t.log, outcome, unmet }
}

/// What a procedure asks its questions of and rolls its dice through.
pub struct Transcript<'d> {
    steps: Steps,
    /// The saved steps that this run has not reached yet.
    unplayed: Vec<usize>,
    turn: Turn,
    /// An NPC's wishes that came up and could not be granted.
    spurned: Vec<String>,
    asked: usize,
    pub(super) drawn: usize,
    pub(super) dice: &'d mut dyn Dice,
    pub(super) log: Vec<LogLine>,
}

/// Where a step is saved, once it is.
#[derive(Clone, Copy)]
pub(super) struct StepPlace(Option<usize>);

/// How an open question gets its answer.
pub(super) enum Response {
    Given(StepAnswer),
    Automatic,
    Awaited,
}

impl Transcript<'_> {
    /// Dice for a suggestion, such as a name. They are not saved or shown, so no rule may rest on them.
    pub fn chance(&mut self) -> &mut dyn Dice {
        self.dice
    }

    /// Whether the dice will answer the player's next question, so that nobody will see it.
    pub fn is_automatic(&self) -> bool {
        self.steps.automatic
            || self.turn.answer == Some(StepAnswer::Rest)
            || matches!(self.turn.controller, Controller::Npc { .. })
    }

    /// The option that an NPC was wished to have, if it `fits`; if not, that wish stays unmet. Asks nothing.
    pub fn wish<T: Choice>(
        &mut self,
        options: impl IntoIterator<Item = T>,
        fits: impl Fn(&T) -> bool,
    ) -> Option<T> {
        if matches!(self.turn.controller, Controller::Player) {
            return None;
        }
        let mut options: Vec<_> = options.into_iter().collect();
        let option = options.swap_remove(self.wished(&options, Choice::name)?);
        if !fits(&option) {
            self.spurned.push(option.name().into());
            return None;
        }
        Some(option)
    }

    /// The next saved step under `key`, if there is one.
    pub(super) fn recall(&mut self, key: &str) -> Step<(StepPlace, Option<Value>)> {
        self.asked += 1;
        if self.asked > limits::STEPS {
            refuse!("This takes more than {} steps, which is the limit. Start it again.", limits::STEPS);
        }
        let taken = &self.steps.taken;
        let found =
            self.unplayed.iter().position(|&index| taken.get(index).is_some_and(|step| step.key == key));
        let index = found.map(|position| self.unplayed.remove(position));
        Ok((StepPlace(index), index.and_then(|index| taken.get(index)).map(|step| step.value.clone())))
    }

    pub(super) fn record(&mut self, place: StepPlace, key: Cow<'static, str>, value: Value) {
        match place.0.and_then(|index| self.steps.taken.get_mut(index)) {
            Some(step) => step.value = value,
            None => self.steps.taken.push(Taken { key, value }),
        }
    }

    pub(super) fn response(&mut self, ask: &Ask) -> Step<Response> {
        if matches!(self.turn.controller, Controller::Npc { .. }) {
            return Ok(Response::Automatic);
        }
        match (self.turn.answer.take(), ask.seat) {
            (Some(_), Seat::Gm) if self.turn.seat != Seat::Gm => {
                refuse!("That one is for a GM to answer. It is waiting in their inbox.")
            }
            (Some(StepAnswer::Rest), _) => self.steps.automatic = true,
            (Some(answer), _) => return Ok(Response::Given(answer)),
            (None, _) => {}
        }
        Ok(if self.steps.automatic && ask.seat == Seat::Player {
            Response::Automatic
        } else {
            Response::Awaited
        })
    }

    /// The first of `items` that an NPC was wished to have. That wish is then met.
    pub(super) fn wished<T>(&mut self, items: &[T], name: impl Fn(&T) -> &str) -> Option<usize> {
        let Controller::Npc { wishes } = &mut self.turn.controller else { return None };
        let (wish, item) = wishes.iter().enumerate().find_map(|(index, wish)| {
            items.iter().position(|item| name(item).eq_ignore_ascii_case(wish)).map(|item| (index, item))
        })?;
        wishes.remove(wish);
        Some(item)
    }
}

impl Ask<'_> {
    pub(super) fn wait(&self, problem: Option<String>, shape: Shape) -> Stop {
        let (title, help) = (self.title.to_string(), self.help.to_string());
        Stop::Waiting(Box::new(Question { title, help, seat: self.seat, problem, shape }))
    }
}
