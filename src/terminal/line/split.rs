//! Cutting the text after a command into its options' values.

use std::ops::Range;

use itertools::join;

use crate::commands::{Command, Param, ParamKind};
use crate::refusal::{Refusal, refuse};
use crate::{limits, text};

const QUOTES: [(char, char); 4] = [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’')];

/// An option, and the text typed for it.
#[derive(Clone, Copy)]
pub struct Given<'a> {
    pub param: &'static Param,
    pub value: &'a str,
}

/// A command's options as they were typed.
pub struct Options<'a> {
    command: &'static Command,
    text: &'a str,
    /// The words and quotations before the first option's name.
    bare: Vec<Range<usize>>,
    /// Each value runs to the next option's name.
    named: Vec<(&'static Param, Range<usize>)>,
    /// The first word that looks like an option's name and isn't one.
    stray: Option<&'a str>,
}

impl<'a> Options<'a> {
    pub fn read(command: &'static Command, text: &'a str) -> Self {
        let mut options = Self { command, text, bare: Vec::new(), named: Vec::new(), stray: None };
        let mut rest = text.trim_start();
        while !rest.is_empty() {
            let start = text.len() - rest.len();
            let label = rest.split_once(':').filter(|(name, _)| is_label(name));
            let param =
                label.and_then(|(name, _)| command.params().find(|p| p.name.eq_ignore_ascii_case(name)));
            if let Some((param, (_, value))) = param.zip(label) {
                if let Some((_, open)) = options.named.last_mut() {
                    open.end = start;
                }
                options.named.push((param, text.len() - value.len()..text.len()));
                // What touches the colon is the value, whatever it looks like.
                rest = after_word(value).trim_start();
                continue;
            }
            let stray = label.filter(|&(name, value)| options.is_stray(name, value));
            options.stray = options.stray.or(stray.map(|(name, _)| name));
            rest = after_word(rest);
            if options.named.is_empty() {
                options.bare.push(start..text.len() - rest.len());
            }
            rest = rest.trim_start();
        }
        options
    }

    /// Whether `name:`, which is no option, is a mistake. Values may hold colons, so it is one only if it opens the
    /// text or is close to an option's name.
    fn is_stray(&self, name: &str, value: &str) -> bool {
        let opens = self.bare.is_empty() && self.named.is_empty() && !value.starts_with([' ', '/', '\\']);
        opens || self.meant(name).is_some()
    }

    /// The option that `name` is a slip or an abbreviation for.
    fn meant(&self, name: &str) -> Option<&'static Param> {
        let name = name.to_ascii_lowercase();
        self.unnamed().find(|param| {
            let slip = strsim::damerau_levenshtein(&name, param.name) <= param.name.len() / 4;
            slip || (name.len() > 2 && param.name.starts_with(&name))
        })
    }

    /// The options whose names have not been typed.
    pub fn unnamed(&self) -> impl Iterator<Item = &'static Param> {
        self.command.params().filter(|param| self.named.iter().all(|(named, _)| named.name != param.name))
    }

    /// The options that bare words fill: the required ones, or else the first.
    fn slots(&self) -> Vec<&'static Param> {
        let mut slots: Vec<_> = self.unnamed().filter(|param| param.required).collect();
        if slots.is_empty() {
            let first = self.command.params().next().map(|param| param.name);
            let first = self.unnamed().next().filter(|param| Some(param.name) == first);
            slots.extend(self.unnamed().find(|param| self.is_bare_choice(param)).or(first));
        }
        slots
    }

    /// `/character create quick` means the method, and not a character called Quick.
    fn is_bare_choice(&self, param: &Param) -> bool {
        let [word] = self.bare.as_slice() else { return false };
        let word = self.text.get(word.clone()).unwrap_or_default();
        param.choices().iter().any(|(_, value)| value.eq_ignore_ascii_case(word))
    }

    /// Each slot takes a word, and the last one that holds free text takes the words left over.
    fn placed(&self) -> Vec<(&'static Param, Range<usize>)> {
        let slots = self.slots();
        let is_free =
            |param: &&Param| matches!(param.kind, ParamKind::Text { .. } | ParamKind::Suggested { .. });
        let wide = slots.iter().rposition(is_free).unwrap_or(slots.len().saturating_sub(1));
        let spare = self.bare.len().saturating_sub(slots.len());
        let mut words = self.bare.iter();
        let place = |(index, param)| {
            let first = words.next()?;
            let last = words.by_ref().take(if index == wide { spare } else { 0 }).last().unwrap_or(first);
            Some((param, first.start..last.end))
        };
        slots.into_iter().enumerate().map_while(place).chain(self.named.iter().cloned()).collect()
    }

    /// The options that have a value.
    pub fn given(&self) -> Vec<Given<'a>> {
        let value = |span| unquoted(self.text.get(span).unwrap_or_default());
        let given = self.placed().into_iter().map(|(param, span)| Given { param, value: value(span) });
        given.filter(|given| !given.value.is_empty()).collect()
    }

    /// The option that the text ends in, with its value so far.
    pub fn last(&self) -> Option<Given<'a>> {
        let (param, span) = self.placed().pop()?;
        Some(Given { param, value: self.text.get(span.start..)?.trim_start() })
    }

    /// The options of a finished line.
    pub fn settle(&self) -> Result<Vec<Given<'a>>, Refusal> {
        let path = self.command.path;
        let known = match join(self.command.params().map(|param| param.name), ", ") {
            none if none.is_empty() => "It has no options.".into(),
            names => format!("Its options are: {names}."),
        };
        if let Some(stray) = self.stray {
            let hint = self.meant(stray).map_or(known, |param| format!("Did you mean {}?", param.name));
            refuse!(
                "/{path} has no option {stray}. {hint} If it is part of a value, put the value in quotes."
            );
        }
        if let Some(word) = self.bare.first().filter(|_| self.slots().is_empty()) {
            let word = text::shorten(self.text.get(word.clone()).unwrap_or_default(), limits::NAME);
            refuse!("/{path} has no place for {word}. {known}");
        }
        let given = self.given();
        for param in self.command.params() {
            match given.iter().filter(|given| given.param.name == param.name).count() {
                0 if param.required => {
                    refuse!("/{path} needs {}: {}.", param.name, param.about.trim_end_matches('.'));
                }
                0 | 1 => {}
                _ => refuse!(
                    "{} is given twice. If it is part of a value, put the value in quotes.",
                    param.name
                ),
            }
        }
        Ok(given)
    }
}

fn is_label(name: &str) -> bool {
    let spelled = name.bytes().all(|byte| byte.is_ascii_alphabetic() || matches!(byte, b'-' | b'_'));
    spelled && (1..=32).contains(&name.len())
}

/// The inside of the quotation that opens `text`, and what follows it. It must close at the end of a word.
fn quotation(text: &str) -> Option<(&str, &str)> {
    QUOTES.into_iter().find_map(|(open, close)| {
        let inside = text.strip_prefix(open)?;
        inside.match_indices(close).find_map(|(at, mark)| {
            let (quoted, after) = (inside.get(..at)?, inside.get(at + mark.len()..)?);
            after.chars().next().is_none_or(char::is_whitespace).then_some((quoted, after))
        })
    })
}

/// What follows the word or quotation that opens `text`.
fn after_word(text: &str) -> &str {
    quotation(text).map_or_else(|| text.trim_start_matches(|c: char| !c.is_whitespace()), |(_, after)| after)
}

/// A value without its spaces, and without quotes that hold all of it.
pub fn unquoted(value: &str) -> &str {
    let value = value.trim();
    quotation(value).filter(|(_, after)| after.is_empty()).map_or(value, |(inside, _)| inside)
}
