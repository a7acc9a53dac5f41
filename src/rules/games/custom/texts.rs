//! Named texts: aspects, bonds and the like, which are asked for in creation and edited in play.

use itertools::join;

use super::rules::{Choice, Text};
use super::sheet::CustomSheet;
use crate::limits;
use crate::refusal::{Refusal, refuse};
use crate::rules::file::Named;
use crate::rules::procedure::{Ask, Step, TextBox, Transcript, any_of};
use crate::rules::reading;

/// The most letters in one text.
pub const LONGEST: usize = limits::LONG_TEXT / 4;

pub fn entries(words: &str) -> impl Iterator<Item = &str> {
    words.split(';').map(str::trim).filter(|entry| !entry.is_empty())
}

impl<'r> CustomSheet<'r> {
    /// How many entries a text has room for, if the rules say.
    fn room(&self, rule: &Text) -> Option<usize> {
        Some(self.scope().number(rule.most.as_ref()?).ok()?.try_into().unwrap_or(0))
    }

    /// The texts that this sheet has, each with its words.
    pub fn texts(&self) -> impl Iterator<Item = (Named<'r, Text>, &str)> {
        let words =
            |rule: Named<'r, Text>| (rule, self.sheet.texts.get(rule.name).map_or("", String::as_str));
        self.rules
            .texts
            .iter()
            .map(words)
            .filter(|(rule, words)| !words.is_empty() || self.room(rule) != Some(0))
    }

    pub fn read_text(&self, rule: Named<Text>, typed: &str) -> Result<String, Refusal> {
        let words = reading::words(rule.name, &join(typed.trim().lines(), "; "), LONGEST)?;
        let held = self.sheet.texts.get(rule.name).map_or(0, |held| entries(held).count());
        match self.room(&rule) {
            Some(room) if entries(&words).count() > room.max(held.saturating_sub(1)) => refuse!(
                "{} has room for {room}, and a semicolon starts a new entry. Replace one, or write none to clear it.",
                rule.name
            ),
            _ => Ok(words),
        }
    }

    /// Asks for a choice's texts. The dice take an example of each.
    pub fn write(&mut self, t: &mut Transcript, ask: Ask, choice: &Choice) -> Step<()> {
        let all = choice.write.iter().filter_map(|name| self.rules.texts.get(name));
        let asked: Vec<_> = all.filter(|rule| self.room(rule) != Some(0)).collect();
        if asked.is_empty() {
            return Ok(());
        }
        let mut input = |rule: &Named<Text>| {
            let held = self.sheet.texts.get(rule.name);
            let chance = || any_of(t.is_automatic().then(|| t.chance())?, &rule.examples);
            let example = rule.examples.first().unwrap_or(&rule.text);
            TextBox::line(rule.name, example).filled(held.or_else(chance).cloned().unwrap_or_default())
        };
        let inputs = asked.iter().map(&mut input).collect();
        let hints = asked.iter().filter(|rule| !rule.text.is_empty());
        let hints = hints.map(|rule| format!("{}: {}", rule.name, rule.text));
        let help = join([choice.text.clone()].into_iter().filter(|text| !text.is_empty()).chain(hints), "\n");
        let written: Vec<_> = t.write_all(&ask.help(help), inputs, |typed| {
            asked.iter().zip(typed).map(|(rule, typed)| self.read_text(*rule, typed)).collect()
        })?;
        for (rule, words) in asked.into_iter().zip(written) {
            if !words.is_empty() && self.sheet.texts.get(rule.name) != Some(&words) {
                t.note(rule.name, &words);
            }
            self.change().write(rule.name, words);
        }
        Ok(())
    }
}
