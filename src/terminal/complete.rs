//! What Tab offers: commands, options, their values, and the labels of choices.

use rustyline::completion::FilenameCompleter;

use super::Roster;
use super::choices::Choices;
use super::line::{self, Given, Opening, Options};
use super::roster::DIRECT;
use super::session::LocalCommand;
use crate::chat::{Arg, Input, Suggestion};
use crate::commands::{Command, ParamKind};
use crate::text;

#[derive(Debug, Default)]
pub struct Completion {
    /// Where in the line the text that a candidate replaces begins.
    pub start: usize,
    pub candidates: Vec<Candidate>,
}

#[derive(Debug)]
pub struct Candidate {
    pub label: String,
    pub text: String,
}

impl Completion {
    /// Candidates for `typed`, which ends `line`.
    fn new(line: &str, typed: &str, candidates: impl IntoIterator<Item = Candidate>) -> Self {
        Self { start: line.len().saturating_sub(typed.len()), candidates: candidates.into_iter().collect() }
    }
}

/// The bot's own autocomplete.
type Suggest<'a> = &'a dyn Fn(Input) -> Vec<Suggestion>;

pub(super) fn complete(line: &str, roster: &Roster, choices: &Choices, suggest: Suggest) -> Completion {
    if let Some((local, rest)) = LocalCommand::of(line).filter(|(_, rest)| !rest.is_empty()) {
        let typed = rest.trim_start();
        return match local {
            LocalCommand::As => Completion::new(line, typed, starting(typed, roster.members(), "")),
            LocalCommand::In => {
                Completion::new(line, typed, starting(typed, roster.channels().chain([DIRECT]), ""))
            }
            _ => Completion::default(),
        };
    }
    let word = line.rsplit(char::is_whitespace).next().unwrap_or_default();
    match Opening::of(line.strip_suffix(word).unwrap_or_default()) {
        Opening::Command(command, rest) => {
            let rest = line.get(line.len() - word.len() - rest.len()..).unwrap_or_default();
            options(line, word, (command, &Options::read(command, rest)), roster, suggest)
        }
        Opening::Family(family, rest)
            if !rest.trim().is_empty() || (family.is_empty() && !word.starts_with('/')) =>
        {
            let typed = line.trim_start();
            let mut candidates = starting(typed, choices.labels(), "");
            if candidates.is_empty() {
                candidates =
                    starting(typed, line::words_after("").into_iter().chain(LocalCommand::words()), " ");
            }
            Completion::new(line, typed, candidates)
        }
        Opening::Family(family, _) => {
            let typed = word.trim_start_matches('/');
            let words = line::words_after(&family)
                .into_iter()
                .chain(LocalCommand::words().filter(|_| family.is_empty()));
            Completion::new(line, typed, starting(typed, words, " "))
        }
    }
}

/// The word at the cursor either carries on a value or starts the next option's name.
fn options(
    line: &str,
    word: &str,
    (command, options): (&Command, &Options),
    roster: &Roster,
    suggest: Suggest,
) -> Completion {
    let names = Completion::new(line, word, starting(word, options.unnamed().map(|param| param.name), ":"));
    let Some(last) = options.last() else { return names };
    let typed = last.value.trim_start_matches('"');
    let candidates = match last.param.kind {
        ParamKind::Suggested { .. } => {
            suggested(command, options, Given { value: typed, ..last }, roster, suggest)
        }
        ParamKind::OneOf(..) => {
            starting(typed, last.param.choices().into_iter().map(|(_, value)| value), " ")
        }
        ParamKind::Flag => starting(typed, ["true", "false"], " "),
        ParamKind::Member => starting(typed, roster.members(), " "),
        ParamKind::Channel => starting(typed, roster.channels(), " "),
        ParamKind::File { .. } => paths(typed),
        ParamKind::Text { .. } | ParamKind::Integer { .. } => Vec::new(),
    };
    let carries_on =
        |candidate: &Candidate| candidate.text.len() > typed.len() && begins(&candidate.text, typed);
    if names.candidates.is_empty() || candidates.iter().any(carries_on) {
        Completion::new(line, last.value, candidates)
    } else {
        names
    }
}

fn suggested(
    command: &Command,
    options: &Options,
    last: Given,
    roster: &Roster,
    suggest: Suggest,
) -> Vec<Candidate> {
    let (focused, mut roster) = (last.param.name.to_owned(), roster.clone());
    let is_sent =
        |given: &&Given| given.param.name != focused && !matches!(given.param.kind, ParamKind::File { .. });
    let arg = |given: &Given| Some((given.param.name.to_owned(), line::arg(given, &mut roster).ok()?));
    let mut args: Vec<_> = options.given().iter().filter(is_sent).filter_map(arg).collect();
    args.push((focused.clone(), Arg::Text(last.value.into())));
    let candidate = |Suggestion { label, value }| {
        let value = text::one_line(&value);
        let text = if value.contains(':') { format!("\"{value}\" ") } else { value + " " };
        Candidate { label: text::one_line(&label), text }
    };
    suggest(Input::Complete { path: command.path.into(), args, focused }).into_iter().map(candidate).collect()
}

fn paths(typed: &str) -> Vec<Candidate> {
    // After a single quote the completer takes spaces as they are, and escapes nothing.
    let quoted = format!("'{typed}");
    let (_, paths) = FilenameCompleter::new().complete_path(&quoted, quoted.len()).unwrap_or_default();
    let candidate = |path: rustyline::completion::Pair| Candidate {
        label: text::one_line(&path.display),
        text: path.replacement.replace(char::is_control, "?"),
    };
    paths.into_iter().map(candidate).collect()
}

fn begins(name: &str, typed: &str) -> bool {
    name.to_lowercase().starts_with(&typed.to_lowercase())
}

fn starting<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>, ending: &str) -> Vec<Candidate> {
    let names = names.into_iter().filter(|name| begins(name, typed)).map(text::one_line);
    names.map(|label| Candidate { text: format!("{label}{ending}"), label }).collect()
}
