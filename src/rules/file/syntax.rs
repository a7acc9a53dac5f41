//! A rules file as text: parsing it, the limits on its shape, and the keys that head it.

use std::borrow::Cow;

use serde::Deserialize;
use toml::de::{DeTable, DeValue};
use toml::{Spanned, Table, Value};
use toml_edit::{DocumentMut, Item, TableLike};

use super::locate::locate;
use super::{Problem, Report, keys, patch};
use crate::limits::rules::{ENTRIES, PROBLEMS, VALUES};
use crate::rules::reading;
use crate::{limits, text};

/// The newest format that this release reads. New optional keys don't change it.
pub const FORMAT: i64 = 2;
/// Levels of keys and lists. No game needs half as many.
const DEPTH: usize = 16;
pub const WHOLE: &str = "whole";
pub const HEADER: [&str; 3] = ["system", "format", WHOLE];

pub struct File<'t> {
    pub text: Cow<'t, str>,
    pub system: Option<String>,
    pub format: Option<i64>,
    /// It replaces all the rules, rather than amending them.
    pub whole: bool,
    /// Everything but the header.
    pub sections: Table,
}

impl<'t> File<'t> {
    pub fn parse(text: &'t str) -> Result<Self, Vec<Problem>> {
        Self::parse_within(text, Shape { entries: ENTRIES, values: VALUES })
    }

    /// Parses house rules as they are stored, where removals and marks come on top of what the rules may hold.
    pub fn parse_stored(system: &str, text: &'t str) -> Result<Self, Vec<Problem>> {
        Self::parse_within(text, Shape { entries: 2 * ENTRIES, values: 3 * VALUES })?.ensure_for(system)
    }

    fn parse_within(text: &'t str, most: Shape) -> Result<Self, Vec<Problem>> {
        if text.len() > limits::SMALL_FILE {
            return Err(too_large());
        }
        let text = text.trim_start_matches('\u{feff}');
        let text = if text.contains('\r') {
            text.replace("\r\n", "\n").replace('\r', "\n").into()
        } else {
            Cow::from(text)
        };
        let sections = tree(&text, most)?;
        if sections.is_empty() {
            let problem = "The file has no rules in it. /campaign rules gives you one to edit.";
            return Err(vec![Problem::new(Vec::new(), problem)]);
        }
        let mut file = Self { text, system: None, format: None, whole: false, sections };
        file.take_header().map_err(|problems| locate(&file.text, problems))?;
        Ok(file)
    }

    /// Parses a file that may name no other game than `system`.
    pub fn parse_for(system: &str, text: &'t str) -> Result<Self, Vec<Problem>> {
        Self::parse(text)?.ensure_for(system)
    }

    fn ensure_for(self, system: &str) -> Result<Self, Vec<Problem>> {
        let Some(other) = self.system.as_ref().filter(|named| !text::same(named, system)) else {
            return Ok(self);
        };
        let text = format!("These rules are for {}, and the game here is \"{system}\".", keys::quoted(other));
        Err(locate(&self.text, vec![Problem::new(vec!["system".into()], text)]))
    }

    fn take_header(&mut self) -> Result<(), Vec<Problem>> {
        let mut report = Report::default();
        self.sections.retain(|key, value| {
            let Some(key) = keys::among(key, HEADER.into_iter()) else { return true };
            match (key, &*value) {
                ("system", Value::String(system)) => self.system = Some(system.clone()),
                (WHOLE, Value::Boolean(whole)) => self.whole = *whole,
                ("format", Value::Integer(format @ 1..=FORMAT)) => self.format = Some(*format),
                ("format", Value::Integer(newer)) if *newer > FORMAT => report.add(
                    &[key],
                    format_args!(
                        "Format {newer} is from a newer Fatekeeper. This one reads format {FORMAT}."
                    ),
                ),
                ("format", _) => report.add(&[key], format_args!("This must be the number {FORMAT}.")),
                (WHOLE, _) => report.add(&[key], "This must be true or false."),
                _ => report.add(&[key], "This must be a game's name in quotes, such as \"custom\"."),
            }
            false
        });
        report.finish()
    }
}

/// A file in the form that keeps its comments.
pub fn editable(text: &str) -> Result<DocumentMut, Vec<Problem>> {
    text.parse().map_err(|error: toml_edit::TomlError| vec![Problem::new(Vec::new(), error.message())])
}

/// The values of all but its header.
pub fn sections(mut rules: DocumentMut) -> Result<Table, Vec<Problem>> {
    rules.retain(|key, _| keys::among(key, HEADER.into_iter()).is_none());
    toml_edit::de::from_document(rules).map_err(|error| vec![Problem::new(Vec::new(), error.message())])
}

/// Gives `rules` the header that makes them replace all of a campaign's.
pub fn write_header(rules: &mut DocumentMut, system: &str) {
    let whole = toml_edit::Value::from(true)
        .decorated(" ", " # This file replaces all the rules. Without this line it would only amend them.");
    for (key, value) in [("system", system.into()), ("format", FORMAT.into()), (WHOLE, whole)] {
        match field(rules.as_item_mut(), key) {
            Some(held) => patch::replace(held, Item::Value(value), false),
            None => drop(rules.insert(key, Item::Value(value))),
        }
    }
}

/// `key` as `table` spells it.
pub fn spelling(table: &dyn TableLike, key: &str) -> Option<String> {
    if table.contains_key(key) {
        return Some(key.into());
    }
    let key = keys::plain(key);
    table.iter().find(|(held, _)| keys::plain(held) == key).map(|(held, _)| held.into())
}

pub fn field<'i>(item: &'i mut Item, key: &str) -> Option<&'i mut Item> {
    let table = item.as_table_like_mut()?;
    let key = spelling(table, key)?;
    table.get_mut(&key)
}

/// Names are compared in their normalised form, so a file's size in that form is what its work depends on.
pub fn check_size(text: &str) -> Result<(), Vec<Problem>> {
    if reading::unfolds_within(text, limits::SMALL_FILE) { Ok(()) } else { Err(too_large()) }
}

fn too_large() -> Vec<Problem> {
    vec![Problem::new(Vec::new(), format!("Rules can take at most {} MiB in all.", limits::SMALL_FILE >> 20))]
}

/// The most that a file may hold: entries in one section or list, and values in all.
#[derive(Clone, Copy)]
struct Shape {
    entries: usize,
    values: usize,
}

fn tree(text: &str, most: Shape) -> Result<Table, Vec<Problem>> {
    let root = DeTable::parse(text).map_err(|error| syntax(text, &error))?;
    let mut values = 0;
    let sized = if root.get_ref().len() > ENTRIES {
        Err((0, format!("A rules file holds at most {ENTRIES} sections.")))
    } else {
        root.get_ref().values().try_for_each(|section| measure(section, most, DEPTH, &mut values))
    };
    sized.map_err(|(offset, excess)| {
        vec![Problem { line: Some(line_at(text, offset)), ..Problem::new(Vec::new(), excess) }]
    })?;
    Table::deserialize(toml::Deserializer::from(root)).map_err(|error| syntax(text, &error))
}

/// Finds where a file passes a limit on its shape. Later steps rely on these for their speed and their stack.
fn measure(
    value: &Spanned<DeValue>,
    most: Shape,
    levels_left: usize,
    values: &mut usize,
) -> Result<(), (usize, String)> {
    let within: Vec<_> = match value.get_ref() {
        DeValue::Array(items) => items.iter().collect(),
        DeValue::Table(table) => table.values().collect(),
        _ => Vec::new(),
    };
    *values += 1;
    let excess = if levels_left == 0 {
        format!("Keys and lists go at most {DEPTH} levels deep.")
    } else if within.len() > most.entries {
        format!("A section or list holds at most {ENTRIES} entries.")
    } else if *values > most.values {
        format!("A rules file holds at most {VALUES} values.")
    } else {
        return within.into_iter().try_for_each(|value| measure(value, most, levels_left - 1, values));
    };
    Err((value.span().start, excess))
}

/// The line, from 1, that holds the byte at `offset`.
pub(super) fn line_at(text: &str, offset: usize) -> usize {
    text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1
}

/// One problem for each line that isn't TOML.
fn syntax(text: &str, first: &toml::de::Error) -> Vec<Problem> {
    if serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok() {
        let text = "This is JSON, and rules are TOML. A character goes to /character import, and a campaign \
                    to /campaign import.";
        return vec![Problem::new(Vec::new(), text)];
    }
    let (_, errors) = DeTable::parse_recoverable(text);
    let mut problems: Vec<Problem> = Vec::new();
    for error in errors.iter().chain([first]).take(PROBLEMS * 4) {
        let line = error.span().map(|span| line_at(text, span.start.min(text.trim_end().len())));
        if problems.len() < PROBLEMS && problems.iter().all(|problem| problem.line != line) {
            let written = line.and_then(|line| text.lines().nth(line - 1)).unwrap_or_default();
            problems.push(Problem { line, ..Problem::new(Vec::new(), explain(error.message(), written)) });
        }
    }
    problems.sort_by_key(|problem| problem.line);
    problems
}

fn explain(message: &str, line: &str) -> String {
    // Any character is allowed inside straight quotes or a comment, so only the rest of the line is examined.
    let pieces: Vec<_> = line.split('"').collect();
    let outside = pieces.iter().step_by(2).chain(pieces.last().filter(|_| pieces.len() % 2 == 0));
    let bare: String = outside.flat_map(|piece| piece.chars()).take_while(|&letter| letter != '#').collect();
    let name = bare.split_once('=').map(|(key, _)| key).or(bare.trim().strip_prefix('[')).unwrap_or_default();
    let advice = if bare.contains(['“', '”', '„', '‘', '’']) {
        "This line has curly quotes. Type straight ones (\") instead."
    } else if bare.contains('\u{a0}') {
        "This line has a non-breaking space. Type an ordinary one instead."
    } else if message.contains("duplicate key") {
        "This name is given twice. Keep one of them."
    } else if name.trim().contains(' ') || !name.is_ascii() {
        "A name with spaces, accents or a long dash goes in quotes, as in [careers.\"Void Pilot\"]."
    } else if message.contains("leading zero") || message.contains("expected newline") && bare.contains(',') {
        "Write a number without commas or leading zeros, and a list in [square brackets]."
    } else if message.contains("must be quoted") {
        "Text and dice go in quotes, as in \"2d10+3\"."
    } else if message.contains("unclosed") || message.contains("invalid basic string") {
        "A quote or bracket is never closed. If this is the last line, the file may have been cut short."
    } else {
        return format!("This is not valid TOML: {}.", text::shorten(message, limits::REASON));
    };
    advice.into()
}
