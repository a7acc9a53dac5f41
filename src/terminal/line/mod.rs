//! From a line typed as in Discord to an [`Input`], by the commands' own definitions.

mod split;
#[cfg(test)]
mod tests;

use itertools::join;
pub(super) use split::{Given, Options, unquoted};

use super::files;
use crate::chat::{Arg, Input, Member, NamedChannel};
use crate::commands::{self, Command, Param, ParamKind};
use crate::dice::{NoNames, Throw};
use crate::ids::ChannelId;
use crate::refusal::{Refusal, refusal, refuse};
use crate::{limits, text};

/// Who and where the names in a line are.
pub trait Directory {
    fn member(&mut self, name: &str) -> Result<Member, Refusal>;
    fn channel(&mut self, name: &str) -> Result<ChannelId, Refusal>;
}

/// Reads a command such as `/gm xp character:Ann Vey amount:100`. A file option's path is read here.
pub fn parse(line: &str, directory: &mut dyn Directory) -> Result<Input, Refusal> {
    let (command, rest) = match Opening::of(line) {
        Opening::Command(command, rest) => (command, rest),
        Opening::Family(family, rest) => return Err(unknown(&family, first_word(rest).0)),
    };
    let named = |given: &Given| Ok((given.param.name.into(), arg(given, directory)?));
    match Options::read(command, rest).settle().and_then(|given| given.iter().map(named).collect()) {
        Ok(args) => Ok(Input::Command { path: command.path.into(), args }),
        Err(Refusal(text)) => refuse!("{text}\nFor example: {}", command.example),
    }
}

/// How far a line's first words go towards a command, and the text after them.
pub(super) enum Opening<'a> {
    Command(&'static Command, &'a str),
    /// Words such as `gm fate`, or none.
    Family(String, &'a str),
}

impl<'a> Opening<'a> {
    pub fn of(line: &'a str) -> Self {
        let line = line.trim_start();
        let (mut family, mut rest) = (String::new(), line.strip_prefix('/').unwrap_or(line));
        loop {
            let (typed, after) = first_word(rest);
            let Some(word) = words_after(&family).into_iter().find(|word| word.eq_ignore_ascii_case(typed))
            else {
                return Self::Family(family, rest);
            };
            (family, rest) = (joined(&family, word), after);
            if let Some(command) = commands::find(&family) {
                return Self::Command(command, rest);
            }
        }
    }

    /// Whether the line starts with any command's first word.
    pub fn is_known(&self) -> bool {
        !matches!(self, Self::Family(family, _) if family.is_empty())
    }
}

/// A text's first word, and all that follows it.
pub(super) fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    text.split_at(text.find(char::is_whitespace).unwrap_or(text.len()))
}

fn joined(family: &str, word: &str) -> String {
    format!("{family} {word}").trim_start().into()
}

/// The words that can follow `family` in a command's path.
pub(super) fn words_after(family: &str) -> Vec<&'static str> {
    let start = joined(family, "");
    let words = commands::all().filter_map(|command| command.path.strip_prefix(&start)?.split(' ').next());
    words.collect::<indexmap::IndexSet<_>>().into_iter().collect()
}

fn unknown(family: &str, typed: &str) -> Refusal {
    let words = words_after(family);
    let all = match family {
        "" => "/help lists the commands.".into(),
        _ => format!("After /{family} comes one of: {}.", join(&words, ", ")),
    };
    if typed.is_empty() {
        return Refusal(all);
    }
    let elsewhere = || commands::all().find(|command| command.path.ends_with(&format!(" {typed}")));
    let near = text::nearest(typed, words).map(|word| joined(family, word));
    let dice =
        Throw::parse(typed, &NoNames).ok().filter(|_| family.is_empty()).map(|_| format!("roll {typed}"));
    let hint = match elsewhere().map(|command| command.path.to_owned()).or(dice).or(near) {
        Some(path) => format!("Did you mean /{path}?"),
        None => all,
    };
    refusal!("There is no command /{}. {hint}", joined(family, &text::shorten(typed, limits::NAME)))
}

pub(super) fn arg(given: &Given, directory: &mut dyn Directory) -> Result<Arg, Refusal> {
    let (name, value) = (given.param.name, given.value);
    let shown = text::shorten(value, limits::NAME);
    Ok(match given.param.kind {
        ParamKind::Text { .. } | ParamKind::Suggested { .. } => Arg::Text(value.into()),
        ParamKind::OneOf(..) => Arg::Text(choice(given.param, value)?.into()),
        ParamKind::Integer { least, most } => match value.replace('\u{2212}', "-").parse() {
            Ok(number) => Arg::Integer(number),
            Err(_) => {
                refuse!("{name} takes a whole number from {least} to {most}, in digits alone, not {shown}.")
            }
        },
        ParamKind::Flag => match value.to_lowercase().as_str() {
            "true" | "yes" | "y" | "on" | "1" => Arg::Flag(true),
            "false" | "no" | "n" | "off" | "0" => Arg::Flag(false),
            _ => refuse!("{name} takes true or false, not {shown}."),
        },
        ParamKind::Member => Arg::Member(directory.member(value)?),
        ParamKind::Channel => {
            Arg::Channel(NamedChannel { id: directory.channel(value)?, is_forum: false, is_writable: true })
        }
        ParamKind::File { most } => Arg::File(files::upload(value, most)?),
    })
}

fn choice(param: &Param, typed: &str) -> Result<&'static str, Refusal> {
    let choices = param.choices();
    let found = choices.iter().find(|(label, value)| text::same(typed, value) || text::same(typed, label));
    found.map(|&(_, value)| value).ok_or_else(|| {
        let values = || choices.iter().map(|&(_, value)| value);
        let (all, hint) = (join(values(), ", "), text::did_you_mean(typed, values()));
        refusal!("{} can't be {}.{hint} It is one of: {all}.", param.name, text::shorten(typed, limits::NAME))
    })
}
