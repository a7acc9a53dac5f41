//! A command's options: checked against its definition, then read by name.

use std::str::FromStr;

use itertools::join;

use super::definition::Command;
use super::param::{Param, ParamKind};
use crate::chat::{Arg, Input, Member, NamedChannel, Request, Upload};
use crate::refusal::{Refusal, refusal, refuse};
use crate::text;

#[derive(Clone, Copy)]
pub struct Args<'a>(pub &'a [(String, Arg)]);

impl<'a> Args<'a> {
    /// A control has none.
    pub fn of(request: &'a Request) -> Self {
        match &request.input {
            Input::Command { args, .. } | Input::Complete { args, .. } => Self(args),
            Input::Control { .. } => Self(&[]),
        }
    }

    /// Discord checks most of this too, but the terminal and an outdated client don't.
    pub fn check(self, command: &Command) -> Result<(), Refusal> {
        for (name, arg) in self.0 {
            let param = command.params().find(|param| param.name == name);
            fits(param.ok_or_else(|| refusal!("/{} has no option called {name}.", command.path))?, arg)?;
        }
        match command.params().find(|param| param.required && self.get(param.name).is_none()) {
            Some(param) => {
                refuse!("/{} needs {}. For example: {}", command.path, param.name, command.example)
            }
            None => Ok(()),
        }
    }

    fn get(self, name: &str) -> Option<&'a Arg> {
        self.0.iter().find(|(given, _)| given == name).map(|(_, arg)| arg)
    }

    /// Exactly as typed.
    pub fn raw(self, name: &str) -> Option<&'a str> {
        if let Arg::Text(text) = self.get(name)? { Some(text) } else { None }
    }

    /// Tidied onto one line. Blank text counts as none.
    pub fn text(self, name: &str) -> Option<String> {
        self.raw(name).map(text::one_line).filter(|text| !text::is_blank(text))
    }

    pub fn required(self, name: &str) -> Result<String, Refusal> {
        self.text(name).ok_or_else(|| refusal!("The option {name} is blank. Fill it in and try again."))
    }

    pub fn reason(self) -> String {
        self.text("reason").unwrap_or_default()
    }

    pub fn choice<T: FromStr>(self, name: &str) -> Option<T> {
        self.raw(name)?.parse().ok()
    }

    pub fn integer(self, name: &str) -> Option<i64> {
        if let Arg::Integer(number) = self.get(name)? { Some(*number) } else { None }
    }

    pub fn flag(self, name: &str) -> Option<bool> {
        if let Arg::Flag(flag) = self.get(name)? { Some(*flag) } else { None }
    }

    pub fn is_set(self, name: &str) -> bool {
        self.flag(name) == Some(true)
    }

    pub fn member(self, name: &str) -> Option<&'a Member> {
        if let Arg::Member(member) = self.get(name)? { Some(member) } else { None }
    }

    /// A member who can play.
    pub fn person(self, name: &str) -> Result<&'a Member, Refusal> {
        self.member(name)
            .filter(|member| !member.is_bot)
            .ok_or_else(|| refusal!("That is a bot. Name a person."))
    }

    pub fn channel(self, name: &str) -> Option<NamedChannel> {
        if let Arg::Channel(channel) = self.get(name)? { Some(*channel) } else { None }
    }

    pub fn upload(self, name: &str) -> Result<&'a Upload, Refusal> {
        self.file(name).ok_or_else(|| refusal!("Attach the file in the option {name}."))
    }

    pub fn file(self, name: &str) -> Option<&'a Upload> {
        if let Arg::File(upload) = self.get(name)? { Some(upload) } else { None }
    }
}

fn fits(param: &Param, arg: &Arg) -> Result<(), Refusal> {
    let name = param.name;
    match (param.kind, arg) {
        (ParamKind::Text { most } | ParamKind::Suggested { most, .. }, Arg::Text(text))
            if text.chars().count() > most =>
        {
            refuse!("The option {name} takes at most {most} characters. Shorten it.")
        }
        (ParamKind::OneOf(_), Arg::Text(text)) if !param.choices().iter().any(|(_, value)| value == text) => {
            refuse!(
                "The option {name} is one of: {}.",
                join(param.choices().iter().map(|(_, value)| value), ", ")
            )
        }
        (ParamKind::Integer { least, most }, Arg::Integer(number)) if !(least..=most).contains(number) => {
            refuse!("The option {name} is a whole number from {least} to {most}.")
        }
        (ParamKind::File { most }, Arg::File(upload)) if upload.bytes.len() > most => {
            refuse!("That file is over the limit of {} MiB.", most >> 20)
        }
        (ParamKind::Text { .. } | ParamKind::Suggested { .. } | ParamKind::OneOf(_), Arg::Text(_))
        | (ParamKind::Integer { .. }, Arg::Integer(_))
        | (ParamKind::Flag, Arg::Flag(_))
        | (ParamKind::Member, Arg::Member(_))
        | (ParamKind::Channel, Arg::Channel(_))
        | (ParamKind::File { .. }, Arg::File(_)) => Ok(()),
        _ => {
            refuse!("The option {name} has the wrong kind of value. Restart Discord to refresh its commands.")
        }
    }
}
