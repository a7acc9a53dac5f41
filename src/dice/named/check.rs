//! Finding the mistakes in a named test before it is rolled.

use itertools::Itertools;

use super::{NamedTest, TOTAL, Wording};
use crate::dice::error::{quote, unknown_name};
use crate::dice::{ErrorKind, Formula, FormulaFault, NameKey, Names, is_name};
use crate::{limits, text};

/// Something that is wrong with a test as it is written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mistake {
    /// The keys that lead to it from the test. A list's items count from 0.
    pub path: Vec<String>,
    /// The cause and the fix.
    pub message: String,
}

struct Checker<'a> {
    test: &'a NamedTest,
    outer: &'a dyn Names,
    /// The inputs and steps so far, each with whether it may roll dice.
    declared: Vec<(&'a str, bool)>,
    mistakes: Vec<Mistake>,
}

impl NamedTest {
    /// What is wrong with it, given everything that its caller will let it use.
    pub fn check(&self, names: &dyn Names) -> Vec<Mistake> {
        let mut checker = Checker { test: self, outer: names, declared: Vec::new(), mistakes: Vec::new() };
        checker.sizes();
        if checker.mistakes.is_empty() {
            checker.inputs();
            checker.steps();
            checker.outcomes();
        }
        checker.mistakes
    }
}

impl<'a> Checker<'a> {
    fn add(&mut self, path: &[&str], message: impl Into<String>) {
        self.mistakes
            .push(Mistake { path: path.iter().map(|&key| key.into()).collect(), message: message.into() });
    }

    fn sizes(&mut self) {
        let NamedTest { inputs, refusals, steps, outcomes, notes, .. } = self.test;
        let most = limits::dice::TEST_PARTS;
        // An input may have about three words, its other names included.
        let words = self.test.words().count().div_ceil(3).max(inputs.len());
        for (key, count) in [
            ("inputs", words),
            ("refusals", refusals.len()),
            ("steps", steps.len()),
            ("outcomes", outcomes.len()),
            ("notes", notes.len()),
        ] {
            if count > most {
                self.add(&[key], format!("A test can have at most {most} {key}. Remove some."));
            }
        }
    }

    fn inputs(&mut self) {
        for (name, input) in &self.test.inputs {
            self.number(&["inputs", name], input.default.as_ref());
            if input.least.zip(input.most).is_some_and(|(least, most)| least > most) {
                self.add(&["inputs", name], "Its least is above its most. Swap them.");
            }
            self.declare("inputs", name, false);
        }
        for word in self.test.words().duplicates_by(|word| NameKey::of(word)) {
            self.add(&["inputs"], format!("{} has two meanings here. Rename one.", quote(word)));
        }
        for (index, objection) in self.test.refusals.iter().enumerate() {
            self.told(["refusals", &index.to_string()], Some(&objection.when), Some(&objection.says));
        }
    }

    fn steps(&mut self) {
        let mut rolls = false;
        for (name, formula) in &self.test.steps {
            self.formula(&["steps", name], formula);
            rolls = self.may_roll(formula);
            self.declare("steps", name, rolls);
        }
        match &self.test.total {
            Some(total) => {
                self.formula(&[TOTAL], total);
                rolls = self.may_roll(total);
            }
            None if self.test.steps.is_empty() => {
                self.add(&[], "This test rolls nothing. Give it a total, such as total = \"2d6\".");
            }
            None => {}
        }
        self.declared.push((TOTAL, rolls));
    }

    fn outcomes(&mut self) {
        self.number(&["judged_when"], self.test.judged_when.as_ref());
        for (index, band) in self.test.outcomes.iter().enumerate() {
            let path = ["outcomes", &index.to_string()];
            self.title(&path, "An outcome", &band.name);
            self.told(path, band.when.as_ref(), band.says.as_ref());
            match (&band.when, index + 1 == self.test.outcomes.len()) {
                (None, false) => self.add(
                    &path,
                    "This outcome has no when, so those after it can never happen. Give it one, or put it last.",
                ),
                (Some(_), true) => self.add(
                    &path,
                    "The last outcome takes every roll that the others don't. Remove its when, or add one more \
                     outcome without any.",
                ),
                _ => {}
            }
        }
        for (index, note) in self.test.notes.iter().enumerate() {
            let path = ["notes", &index.to_string()];
            self.title(&path, "A note", &note.name);
            self.told(path, note.when.as_ref(), note.says.as_ref());
        }
    }

    fn title(&mut self, path: &[&str], what: &str, name: &str) {
        if let Err(refusal) = text::check_name(what, name) {
            self.add(path, refusal.0);
        }
    }

    /// Checks the condition and the wording of a refusal, an outcome or a note.
    fn told(&mut self, [list, index]: [&str; 2], when: Option<&Formula>, says: Option<&Wording>) {
        self.number(&[list, index, "when"], when);
        for formula in says.into_iter().flat_map(Wording::formulas) {
            self.number(&[list, index, "says"], Some(formula));
        }
    }

    fn declare(&mut self, section: &str, name: &'a str, rolls: bool) {
        if !name.parse::<Formula>().is_ok_and(|formula| formula.names() == [name]) {
            self.add(&[section, name], "A formula couldn't use this name. Use plain words that aren't dice.");
        } else if is_name(name, TOTAL) || self.find(name).is_some() {
            self.add(&[section, name], format!("The test already has something called {name}. Rename this."));
        }
        self.declared.push((name, rolls));
    }

    /// Whether the input or step called `name` may roll dice. `None` if there is none so far.
    fn find(&self, name: &str) -> Option<bool> {
        self.declared.iter().find(|(known, _)| is_name(name, known)).map(|(_, rolls)| *rolls)
    }

    fn may_roll(&self, formula: &Formula) -> bool {
        let is_formula = |name: &&str| self.outer.formula(name).is_some();
        formula.has_dice() || !formula.look_ups().is_empty() || formula.names().iter().any(is_formula)
    }

    /// Checks a formula that may roll no dice.
    fn number(&mut self, path: &[&str], formula: Option<&Formula>) {
        match formula {
            Some(formula) if formula.has_dice() => self.add(path, FormulaFault::DiceHere.to_string()),
            Some(formula) => self.formula(path, formula),
            None => {}
        }
    }

    /// Reports the first thing that `formula` uses and can't.
    fn formula(&mut self, path: &[&str], formula: &Formula) {
        let outer = self.outer;
        let is_value = |name: &str| {
            self.find(name).is_some() || outer.value(name).is_some() || outer.formula(name).is_some()
        };
        let value = formula.names().into_iter().find(|name| !is_value(name)).map(|name| self.unknown(name));
        let step = || {
            let name = formula.asked().into_iter().find(|name| self.find(name) != Some(true))?;
            Some(match self.find(name) {
                Some(_) => format!("{name} rolls no dice, so they can't be asked about. Use its name alone."),
                None => self.unknown(name),
            })
        };
        let thing = || {
            let name = formula.things().into_iter().find(|name| outer.has(name).is_none())?;
            Some(FormulaFault::UnknownThing(quote(name)).to_string())
        };
        let look_up = || {
            let name = formula.look_ups().into_iter().find(|name| outer.look_up(name, 0).is_none())?;
            Some(FormulaFault::UnknownLookUp(quote(name)).to_string())
        };
        if let Some(message) = value.or_else(step).or_else(thing).or_else(look_up) {
            self.add(path, message);
        }
    }

    fn unknown(&self, name: &str) -> String {
        let mut own =
            self.test.inputs.keys().chain(self.test.steps.keys()).map(String::as_str).chain([TOTAL]);
        if own.any(|own| is_name(name, own)) {
            return format!("{name} isn't known yet at this point. Use only what comes before it.");
        }
        let known: Vec<_> = self
            .declared
            .iter()
            .map(|(name, _)| *name)
            .chain(self.outer.known())
            .map(|name| (name, 0))
            .collect();
        let hint = match unknown_name(name, &known) {
            ErrorKind::UnknownName { nearest: Some(nearest), .. } => format!("Did you mean {nearest}?"),
            _ => "Add it to the inputs or the steps.".into(),
        };
        format!("{} is not an input, a step or a value that this test can use. {hint}", quote(name))
    }
}
