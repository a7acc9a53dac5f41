//! Typed answers. One that is not legal gets its reason, and is kept to be corrected.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use itertools::join;

use super::steps::Value;
use super::transcript::Response;
use super::{Ask, Shape, Step, StepAnswer, TextBox, Transcript};
use crate::refusal::{Refusal, refusal, refuse};
use crate::rules::search::{Search, hint};
use crate::{limits, text};

/// A number to be given, such as a characteristic.
#[derive(Clone, Debug)]
pub struct Slot<'a> {
    pub name: Cow<'a, str>,
    pub range: RangeInclusive<i64>,
}

impl<'a> Slot<'a> {
    pub fn new(name: impl Into<Cow<'a, str>>, range: RangeInclusive<i64>) -> Self {
        Self { name: name.into(), range }
    }

    /// The value in its range that is nearest to this one.
    pub(super) fn nearest(&self, value: i64) -> i64 {
        value.max(*self.range.start()).min(*self.range.end())
    }

    pub(super) fn bounds(&self) -> String {
        format!("{} to {}", self.range.start(), self.range.end())
    }
}

impl Transcript<'_> {
    /// A form of up to five boxes, which `read` turns into a value or refuses. Nothing is logged.
    ///
    /// When `read` accepts the boxes as they start, they are the default.
    pub fn write<T, const N: usize>(
        &mut self,
        ask: &Ask,
        inputs: [TextBox; N],
        read: impl Fn([&str; N]) -> Result<T, Refusal>,
    ) -> Step<T> {
        const { assert!(N <= limits::discord::FORM_INPUTS) };
        self.write_all(ask, inputs.into(), |typed| read(std::array::from_fn(|index| typed[index])))
    }

    /// Like [`Transcript::write`], where the rules decide the number of boxes. `read` is given one text for each.
    pub fn write_all<T>(
        &mut self,
        ask: &Ask,
        inputs: Vec<TextBox>,
        read: impl Fn(&[&str]) -> Result<T, Refusal>,
    ) -> Step<T> {
        let mut value = None;
        self.fill_in(ask, inputs, &mut |typed| read(typed).map(|read| value = Some(read)))?;
        Ok(value.ok_or_else(|| refusal!("{} has no answer.", ask.title))?)
    }

    /// Goes on only once `read` has accepted the boxes. It is compiled once, and not for each form.
    fn fill_in(
        &mut self,
        ask: &Ask,
        inputs: Vec<TextBox>,
        read: &mut dyn FnMut(&[&str]) -> Result<(), Refusal>,
    ) -> Step<()> {
        let boxes = inputs.len();
        let mut read = |typed: &[String]| {
            read(&(0..boxes).map(|index| typed.get(index).map_or("", |text| text.trim())).collect::<Vec<_>>())
        };
        let (place, saved) = self.recall(&ask.key)?;
        let mut typed = if let Some(Value::Wrote(typed)) = saved { Some(typed) } else { None };
        if typed.as_deref().is_some_and(|typed| read(typed).is_ok()) {
            return Ok(());
        }
        let defaults: Vec<_> = inputs.iter().map(|input| input.value.clone()).collect();
        match self.response(ask)? {
            Response::Given(StepAnswer::Typed(given)) => {
                self.record(place, ask.key.clone(), Value::Wrote(given.clone()));
                typed = Some(given);
            }
            Response::Given(StepAnswer::Suggested) | Response::Automatic if read(&defaults).is_ok() => {
                self.record(place, ask.key.clone(), Value::Wrote(defaults));
                return Ok(());
            }
            _ => {}
        }
        let problem = match typed.as_deref().map(&mut read) {
            Some(Ok(())) => return Ok(()),
            Some(Err(refusal)) => Some(refusal.0),
            None => None,
        };
        let acceptable = typed.is_none() && read(&defaults).is_ok();
        let values = typed.unwrap_or(defaults).into_iter().chain(std::iter::repeat(String::new()));
        let inputs = inputs.into_iter().zip(values).map(|(input, value)| input.filled(value)).collect();
        Err(ask.wait(problem, Shape::Write { inputs, acceptable }))
    }

    /// One whole number.
    pub fn number(&mut self, ask: &Ask, range: RangeInclusive<i64>, default: Option<i64>) -> Step<i64> {
        let slot = Slot::new(&*ask.title, range);
        let example = default.unwrap_or(*slot.range.start()).to_string();
        let input = TextBox::line(format!("{} ({})", ask.title, slot.bounds()), example);
        let input = input.filled(default.map(|number| number.to_string()).unwrap_or_default());
        let number = self.write(ask, [input], |[typed]| {
            let number = whole_number(typed).filter(|number| slot.range.contains(number));
            number.ok_or_else(|| refusal!("{} is a whole number from {}.", slot.name, slot.bounds()))
        })?;
        if ask.logged {
            self.note(&*ask.title, number.to_string());
        }
        Ok(number)
    }

    /// Scores from a paper sheet, which have no default and no rule but their ranges.
    pub fn copy_scores(&mut self, ask: &Ask, slots: &[Slot], example: &[i64]) -> Step<Vec<i64>> {
        self.scores(ask, slots, (example, false), |_| Ok(()))
    }

    /// A number for each slot on one line, in order or by name, that also passes `rule`.
    ///
    /// `example` is a legal answer, and the default too when `suggest` is set.
    pub fn scores(
        &mut self,
        ask: &Ask,
        slots: &[Slot],
        (example, suggest): (&[i64], bool),
        rule: impl Fn(&[i64]) -> Result<(), Refusal>,
    ) -> Step<Vec<i64>> {
        let line = join(example, " ");
        let label =
            names_in_order(slots).unwrap_or_else(|| format!("{} numbers, in order or by name", slots.len()));
        let input = TextBox::line(label, line.clone());
        let scores =
            self.write(ask, [input.filled(if suggest { line } else { String::new() })], |[typed]| {
                let scores = read_spread(typed, slots)?.into_iter().zip(slots);
                let given = |(score, slot): (Option<_>, &Slot)| {
                    score.ok_or_else(|| refusal!("{} is missing.", slot.name))
                };
                let scores = scores.map(given).collect::<Result<Vec<_>, _>>()?;
                in_range(slots, &scores)?;
                rule(&scores).map(|()| scores)
            })?;
        if ask.logged {
            self.note(&*ask.title, show_spread(slots, &scores, |_| true));
        }
        Ok(scores)
    }
}

/// `STR DEX CON`, if that fits a box's label.
pub(super) fn names_in_order(slots: &[Slot]) -> Option<String> {
    let names = join(slots.iter().map(|slot| &slot.name), " ");
    (text::width(&names) <= limits::discord::FORM_LABEL).then_some(names)
}

fn whole_number(typed: &str) -> Option<i64> {
    typed.trim().trim_end_matches(['%', '.']).replace('−', "-").parse().ok()
}

pub(super) fn in_range(slots: &[Slot], values: &[i64]) -> Result<(), Refusal> {
    match slots.iter().zip(values).find(|(slot, value)| !slot.range.contains(value)) {
        Some((slot, value)) => refuse!("{} is {value}, and it must be from {}.", slot.name, slot.bounds()),
        None => Ok(()),
    }
}

/// `STR 15, DEX 14`, for the slots whose index is `shown`.
pub(super) fn show_spread(slots: &[Slot], values: &[i64], shown: impl Fn(usize) -> bool) -> String {
    let pairs = slots.iter().zip(values).enumerate().filter(|(index, _)| shown(*index));
    join(pairs.map(|(_, (slot, value))| format!("{} {value}", slot.name)), ", ")
}

/// Reads `15 14 13`, `15/14/13` or `Hide 4, Spot: 2`. A slot that was not named is `None`.
pub(super) fn read_spread(typed: &str, slots: &[Slot]) -> Result<Vec<Option<i64>>, Refusal> {
    let words =
        || typed.split(|c: char| c.is_whitespace() || ",;:=/|".contains(c)).filter(|word| !word.is_empty());
    if let Some(numbers) = words().map(whole_number).collect::<Option<Vec<_>>>() {
        if numbers.len() != slots.len() {
            let first = slots.first().map_or("", |slot| &slot.name);
            refuse!(
                "That is {}, and {} are needed. Give them all in order, or by name, as in \"{first} 4\".",
                text::plural(numbers.len(), "number"),
                slots.len()
            );
        }
        return Ok(numbers.into_iter().map(Some).collect());
    }
    // A slash parts words, so it is never typed within a name.
    let names: Vec<_> = slots.iter().map(|slot| slot.name.replace('/', " ")).collect();
    let search = Search::new(names.iter().map(String::as_str).zip(slots.iter().enumerate()));
    let mut values = vec![None; slots.len()];
    let mut name = Vec::new();
    for word in words() {
        // "STR15" is a name and its number.
        let (letters, digits) = word.split_at(word.trim_end_matches(|c: char| c.is_ascii_digit()).len());
        let (letters, number) = whole_number(word).map_or((letters, whole_number(digits)), |n| ("", Some(n)));
        name.extend((!letters.is_empty()).then_some(letters));
        let Some(number) = number else { continue };
        let (index, slot) = slot_named(&std::mem::take(&mut name).join(" "), slots, &search)?;
        if values.get_mut(index).and_then(|value| value.replace(number)).is_some() {
            refuse!("{} is given twice.", slot.name);
        }
    }
    if !name.is_empty() {
        refuse!("\"{}\" needs a whole number after it.", text::shorten(&name.join(" "), limits::NAME));
    }
    Ok(values)
}

type Placed<'s> = (usize, &'s Slot<'s>);

fn slot_named<'s>(
    typed: &str,
    slots: &'s [Slot],
    search: &Search<Placed<'s>>,
) -> Result<Placed<'s>, Refusal> {
    if typed.is_empty() {
        refuse!("Put a name before each number, or give only the numbers.");
    }
    let found = search.find(typed);
    let spelt_out = || slots.iter().enumerate().filter(|(_, slot)| abbreviates(&slot.name, typed)).collect();
    let found = if found.is_empty() { spelt_out() } else { found };
    let [only] = found[..] else {
        let hint = hint(typed, slots.iter().map(|slot| &*slot.name));
        refuse!("\"{}\" doesn't name one thing here.{hint}", text::shorten(typed, limits::NAME));
    };
    Ok(only)
}

/// Whether `short` is three capitals that stand for `word`, as AGL does for Agility.
fn abbreviates(short: &str, word: &str) -> bool {
    let mut letters = word.chars().map(|letter| letter.to_ascii_uppercase());
    short.len() == 3
        && short.chars().next() == letters.clone().next()
        && short
            .chars()
            .all(|capital| capital.is_ascii_uppercase() && letters.any(|letter| letter == capital))
}
