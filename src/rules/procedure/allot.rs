//! Sharing out points, ranks or skills: by buttons, by a typed line, or as suggested.

use itertools::join;

use super::steps::{Value, Working};
use super::transcript::Response;
use super::write::{in_range, names_in_order, read_spread, show_spread};
use super::{Ask, Shape, Slot, Spread, Step, StepAnswer, Stop, TextBox, Transcript, any_of};
use crate::dice::Dice;
use crate::refusal::{Refusal, refuse};
use crate::text;

/// With up to this many slots, all are shown and can be typed in order. With more, only the changed ones are shown.
pub const FEW_SLOTS: usize = 12;

pub struct Allotment<'a> {
    pub slots: &'a [Slot<'a>],
    /// What is spent, in the singular: `point`, `rank`.
    pub unit: &'a str,
    /// What the slots' costs may add up to.
    pub budget: i64,
    /// The whole cost of a slot, by its index, at a value within its range.
    pub cost: &'a dyn Fn(usize, i64) -> i64,
    /// None of the budget may be left.
    pub exact: bool,
    /// Where the buttons start from, and the value of a slot that a typed line doesn't name.
    pub start: &'a [i64],
    /// A legal spread.
    pub suggested: &'a [i64],
    /// How many random one-step trades a quick character tries on the suggested spread.
    pub shuffles: usize,
    /// The larger step of the plus and minus buttons.
    pub stride: i64,
}

impl Transcript<'_> {
    pub fn allot(&mut self, ask: &Ask, allotment: &Allotment) -> Step<Vec<i64>> {
        let (place, saved) = self.recall(&ask.key)?;
        let mut working = match saved {
            Some(Value::Allotted(working)) if working.values.len() == allotment.slots.len() => working,
            _ => Working { values: allotment.start.into(), ..Working::default() },
        };
        let settled = |working: &Working| working.done && allotment.check(&working.values).is_ok();
        if !settled(&working) {
            match self.response(ask)? {
                Response::Given(answer) => allotment.apply(&mut working, answer),
                Response::Automatic => working = Working::finished(allotment.shuffled(self.dice)),
                Response::Awaited => return Err(allotment.wait(ask, working)),
            }
            self.record(place, ask.key.clone(), Value::Allotted(working.clone()));
        }
        if !settled(&working) {
            return Err(allotment.wait(ask, working));
        }
        if ask.logged {
            self.note(&*ask.title, allotment.show(&working.values));
        }
        Ok(working.values)
    }
}

impl Allotment<'_> {
    fn left(&self, values: &[i64]) -> i64 {
        let costs = self.slots.iter().zip(values).enumerate();
        costs.fold(self.budget, |left, (index, (slot, &value))| {
            left.saturating_sub((self.cost)(index, slot.nearest(value)))
        })
    }

    fn check(&self, values: &[i64]) -> Result<(), Refusal> {
        in_range(self.slots, values)?;
        match self.left(values) {
            left @ ..=-1 => refuse!("That is {} too many.", text::plural(left.unsigned_abs(), self.unit)),
            left @ 1.. if self.exact => refuse!("That leaves {} to use.", text::plural(left, self.unit)),
            _ => Ok(()),
        }
    }

    fn apply(&self, working: &mut Working, answer: StepAnswer) {
        working.typed = None;
        working.done = false;
        match answer {
            StepAnswer::Suggested => *working = Working::finished(self.suggested.into()),
            StepAnswer::Done => working.done = true,
            StepAnswer::Focus(index) if index < self.slots.len() => working.focus = index,
            StepAnswer::Nudge(step) => {
                let focus = working.values.get_mut(working.focus).zip(self.slots.get(working.focus));
                if let Some((value, slot)) = focus {
                    *value = slot.nearest(value.saturating_add(step));
                }
            }
            StepAnswer::Typed(lines) => {
                let line = lines.join(" ");
                match read_spread(&line, self.slots) {
                    Ok(given) => {
                        let values =
                            given.into_iter().zip(self.start).map(|(given, &start)| given.unwrap_or(start));
                        working.values = values.collect();
                        // Points left over may be a slip, so the player confirms them with Done.
                        working.done =
                            self.check(&working.values).is_err() || self.left(&working.values) == 0;
                    }
                    Err(_) => working.typed = Some(line),
                }
            }
            StepAnswer::Focus(_) | StepAnswer::Pick(_) | StepAnswer::Rest => {}
        }
    }

    fn shuffled(&self, dice: &mut dyn Dice) -> Vec<i64> {
        let mut values = self.suggested.to_vec();
        let indices: Vec<_> = (0..values.len()).collect();
        for _ in 0..self.shuffles {
            let mut traded = values.clone();
            for step in [-1, 1] {
                if let Some(value) = any_of(dice, &indices).and_then(|&index| traded.get_mut(index)) {
                    *value += step;
                }
            }
            let fits = self.slots.iter().zip(&traded).all(|(slot, value)| slot.range.contains(value));
            if fits && self.left(&traded) == self.left(&values) {
                values = traded;
            }
        }
        values
    }

    fn show(&self, values: &[i64]) -> String {
        show_spread(self.slots, values, |index| {
            self.slots.len() <= FEW_SLOTS || values.get(index) != self.start.get(index)
        })
    }

    /// The box in which the whole spread can be typed.
    fn input(&self, values: &[i64]) -> TextBox {
        match names_in_order(self.slots).filter(|_| self.slots.len() <= FEW_SLOTS) {
            Some(names) => TextBox::line(names, join(self.suggested, " ")).filled(join(values, " ")),
            None => TextBox::paragraph("Each name, then its number", self.show(self.suggested))
                .filled(self.show(values)),
        }
    }

    fn wait(&self, ask: &Ask, working: Working) -> Stop {
        let Working { values, focus, typed, done } = working;
        let unreadable = typed.as_deref().and_then(|line| read_spread(line, self.slots).err());
        let illegal = self.check(&values).err();
        let legal = illegal.is_none();
        let problem = unreadable.or(illegal.filter(|_| done)).map(|refusal| refusal.0);
        let left = match self.left(&values) {
            left @ ..=-1 => format!("{} too many", text::plural(left.unsigned_abs(), self.unit)),
            left => format!("{} left", text::plural(left, self.unit)),
        };
        let input = self.input(&values);
        let input = if let Some(line) = typed { input.filled(line) } else { input };
        let slots =
            self.slots.iter().zip(values).map(|(slot, value)| (slot.name.to_string(), value, slot.bounds()));
        let spread = Spread {
            slots: slots.collect(),
            start: self.start.into(),
            focus,
            stride: self.stride,
            left,
            legal,
            suggested: self.show(self.suggested),
            input,
        };
        ask.wait(problem, Shape::Allot(spread))
    }
}
