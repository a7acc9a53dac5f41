//! A rules file as text: its syntax, the keys that head it, and the line that each problem is on.

use std::borrow::Cow;

use toml::de::{DeTable, DeValue};
use toml::{Spanned, Table, Value};

use super::keys;
use super::{Problem, Report};
use crate::limits;
use crate::limits::rules::{PROBLEMS, VALUES};
use crate::text;

/// The newest format that this release reads. New optional keys don't change it.
pub const FORMAT: i64 = 1;
pub const HEADER: [&str; 3] = ["system", "format", "whole"];

pub struct File<'t> {
    pub text: Cow<'t, str>,
    pub system: Option<String>,
    /// It replaces all the rules, rather than amending them.
    pub whole: bool,
    /// Everything but the header.
    pub sections: Table,
}

impl<'t> File<'t> {
    pub fn parse(text: &'t str) -> Result<Self, Vec<Problem>> {
        let refused = |text: String| vec![Problem::new(Vec::new(), text)];
        if text.len() > limits::SMALL_FILE {
            return Err(refused(format!("A rules file can be at most {} MiB.", limits::SMALL_FILE >> 20)));
        }
        let text = text.trim_start_matches('\u{feff}');
        let text = if text.contains('\r') { text.replace("\r\n", "\n").into() } else { Cow::from(text) };
        let sections: Table = text.parse().map_err(|error| syntax(&text, &error))?;
        if sections.is_empty() {
            return Err(refused(
                "The file has no rules in it. /campaign rules gives you one to edit.".into(),
            ));
        }
        if sections.values().map(size).sum::<usize>() > VALUES {
            return Err(refused(format!("A rules file can hold at most {VALUES} values.")));
        }
        let mut file = Self { text, system: None, whole: false, sections };
        file.take_header().map_err(|problems| locate(&file.text, problems))?;
        Ok(file)
    }

    /// Parses a file that may name no other game than `system`.
    pub fn parse_for(system: &str, text: &'t str) -> Result<Self, Vec<Problem>> {
        let file = Self::parse(text)?;
        let Some(other) = file.system.as_ref().filter(|named| !text::same(named, system)) else {
            return Ok(file);
        };
        let text = format!("These rules are for {}, and the game here is \"{system}\".", keys::quoted(other));
        Err(locate(&file.text, vec![Problem::new(vec!["system".into()], text)]))
    }

    fn take_header(&mut self) -> Result<(), Vec<Problem>> {
        let mut report = Report::default();
        self.sections.retain(|key, value| {
            let Some(key) = keys::among(key, HEADER.into_iter()) else { return true };
            match (key, &*value) {
                ("system", Value::String(system)) => self.system = Some(system.clone()),
                ("whole", Value::Boolean(whole)) => self.whole = *whole,
                ("format", Value::Integer(FORMAT)) => {}
                ("format", Value::Integer(newer)) if *newer > FORMAT => report.add(
                    &[key],
                    format_args!(
                        "Format {newer} is from a newer Fatekeeper. This one reads format {FORMAT}."
                    ),
                ),
                ("format", _) => report.add(&[key], format_args!("This must be the number {FORMAT}.")),
                ("whole", _) => report.add(&[key], "This must be true or false."),
                _ => report.add(&[key], "This must be a game's name in quotes, such as \"custom\"."),
            }
            false
        });
        report.finish()
    }
}

fn size(value: &Value) -> usize {
    1 + match value {
        Value::Array(items) => items.iter().map(size).sum(),
        Value::Table(table) => table.values().map(size).sum(),
        _ => 0,
    }
}

/// The line, from 1, that holds the byte at `offset`.
fn line_at(text: &str, offset: usize) -> usize {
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
    // Within straight quotes or a comment, any character is welcome.
    let mut bare = line.split('"').step_by(2).flat_map(str::chars).take_while(|&letter| letter != '#');
    let cause = bare.find_map(|letter| match letter {
        '“' | '”' | '„' | '‘' | '’' => {
            Some("This line has curly quotes. Type straight ones (\") instead.")
        }
        '\u{a0}' => Some("This line has a non-breaking space. Type an ordinary one instead."),
        _ => None,
    });
    let advice = if let Some(cause) = cause {
        cause
    } else if message.contains("duplicate key") {
        "This name is given twice. Keep one of them."
    } else if message.contains("must be quoted") {
        "Text and dice go in quotes, as in \"2d10+3\"."
    } else if message.contains("unquoted key") || message.contains("unclosed table") {
        "A heading ends with ], and a name with spaces or dashes goes in quotes: [careers.\"Void Pilot\"]."
    } else {
        return format!("This is not valid TOML: {}.", text::shorten(message, limits::REASON));
    };
    advice.into()
}

/// Gives each problem its line in `text`, where it has one, and puts them in that order.
pub fn locate(text: &str, mut problems: Vec<Problem>) -> Vec<Problem> {
    let Ok(root) = DeTable::parse(text) else { return problems };
    let root = DeValue::Table(root.into_inner());
    for problem in &mut problems {
        problem.line = offset(&root, problem).map(|offset| line_at(text, offset));
    }
    problems.sort_by_key(|problem| problem.line.unwrap_or(usize::MAX));
    problems
}

fn offset(root: &DeValue, problem: &Problem) -> Option<usize> {
    let (mut node, mut start) = (root, None);
    for (depth, key) in problem.path.iter().enumerate() {
        let found = match node {
            DeValue::Table(table) => {
                let key = keys::among(
                    key,
                    table.keys().map(|key| &**key.get_ref()).collect::<Vec<_>>().into_iter(),
                );
                key.and_then(|key| table.get_key_value(key)).map(|(key, value)| (key.span().start, value))
            }
            DeValue::Array(items) => {
                keys::place(key).and_then(|index| items.get(index)).map(|item| (item.span().start, item))
            }
            _ => None,
        };
        match found {
            Some((at, value)) => (node, start) = (value.get_ref(), Some(at)),
            // The file doesn't mention this entry.
            None if depth < 2 && problem.path.len() > 2 => return None,
            None => break,
        }
    }
    start.map(|start| problem.text.split('"').nth(1).and_then(|name| mention(node, name)).unwrap_or(start))
}

/// Where a name that a problem quotes is written within `node`.
fn mention(node: &DeValue, name: &str) -> Option<usize> {
    let within = |value: &Spanned<DeValue>| {
        let named = value.get_ref().as_str() == Some(name);
        named.then(|| value.span().start).or_else(|| mention(value.get_ref(), name))
    };
    match node {
        DeValue::Array(items) => items.iter().find_map(within),
        DeValue::Table(table) => table
            .get_key_value(name)
            .map(|(key, _)| key.span().start)
            .or_else(|| table.values().find_map(within)),
        _ => None,
    }
}
