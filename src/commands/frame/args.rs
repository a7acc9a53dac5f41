//! A command's options as they were given: checked against its definition, then read as their own types.

use std::marker::PhantomData;
use std::str::FromStr;

use super::param::{Choices, Param, ParamKind, Suggestions};
use crate::chat::{Arg, Input, Member, NamedChannel, Request, Upload};
use crate::refusal::{Refusal, refusal};
use crate::{limits, text};

#[derive(Clone, Copy)]
pub struct Args<'a>(pub &'a [(String, Arg)]);

/// An option that can be left out, and that is read as a `T`.
pub struct Optional<T> {
    pub param: Param,
    value: PhantomData<T>,
}

/// An option that must be given.
pub struct Required<T> {
    pub param: Param,
    value: PhantomData<T>,
}

/// What an option can be read as.
pub trait OptionValue {
    type Read<'a>;

    fn read(arg: &Arg) -> Option<Self::Read<'_>>;
}

/// Text exactly as it was typed. A `String` is tidied onto one line, and counts as left out if it is blank.
pub struct Verbatim;

/// One of a few words.
pub struct OneOf<T>(PhantomData<T>);

macro_rules! option_value {
    ($kind:ty => $read:ty, $arg:pat => $value:expr) => {
        impl OptionValue for $kind {
            type Read<'a> = $read;

            fn read(arg: &Arg) -> Option<Self::Read<'_>> {
                if let $arg = arg { $value } else { None }
            }
        }
    };
}

option_value!(String => String, Arg::Text(typed) => Some(text::one_line(typed)).filter(|line| !text::is_blank(line)));
option_value!(Verbatim => &'a str, Arg::Text(typed) => Some(typed));
option_value!(i64 => i64, Arg::Integer(number) => Some(*number));
option_value!(u32 => u32, Arg::Integer(number) => (*number).try_into().ok());
option_value!(bool => bool, Arg::Flag(flag) => Some(*flag));
option_value!(Member => &'a Member, Arg::Member(member) => Some(member));
option_value!(NamedChannel => NamedChannel, Arg::Channel(channel) => Some(*channel));
option_value!(Upload => &'a Upload, Arg::File(upload) => Some(upload));

impl<T: FromStr> OptionValue for OneOf<T> {
    type Read<'a> = T;

    fn read(arg: &Arg) -> Option<T> {
        Verbatim::read(arg)?.parse().ok()
    }
}

impl<T> Optional<T> {
    const fn new(name: &'static str, about: &'static str, kind: ParamKind) -> Self {
        Self { param: Param { name, about, kind, required: false }, value: PhantomData }
    }

    pub const fn required(self) -> Required<T> {
        Required { param: Param { required: true, ..self.param }, value: PhantomData }
    }

    /// The same option, as another command describes it.
    pub const fn about(self, about: &'static str) -> Self {
        Self { param: Param { about, ..self.param }, ..self }
    }
}

impl Optional<String> {
    pub const fn text(name: &'static str, about: &'static str, most: usize) -> Self {
        Self::new(name, about, ParamKind::Text { most })
    }

    /// Takes as much text as one of Discord's suggestions can hold.
    pub const fn suggested(name: &'static str, about: &'static str, source: Suggestions) -> Self {
        Self::new(name, about, ParamKind::Suggested { most: limits::discord::CHOICE_TEXT, source })
    }

    /// A list, whose last item is what is suggested.
    pub const fn listed(name: &'static str, about: &'static str, source: Suggestions) -> Self {
        Self::new(name, about, ParamKind::Suggested { most: limits::REASON, source })
    }
}

impl Optional<Verbatim> {
    pub const fn verbatim(name: &'static str, about: &'static str, kind: ParamKind) -> Self {
        Self::new(name, about, kind)
    }
}

impl<T> Optional<OneOf<T>> {
    pub const fn one_of(name: &'static str, about: &'static str, words: &'static [&'static str]) -> Self {
        Self::choice(name, about, Choices::Words(words))
    }

    pub const fn choice(name: &'static str, about: &'static str, choices: Choices) -> Self {
        Self::new(name, about, ParamKind::OneOf(choices))
    }
}

impl Optional<i64> {
    pub const fn integer(name: &'static str, about: &'static str, least: i64, most: i64) -> Self {
        Self::new(name, about, ParamKind::Integer { least, most })
    }
}

impl Optional<u32> {
    pub const fn count(name: &'static str, about: &'static str, most: i64) -> Self {
        Self::new(name, about, ParamKind::Integer { least: 1, most })
    }
}

impl Optional<bool> {
    pub const fn flag(name: &'static str, about: &'static str) -> Self {
        Self::new(name, about, ParamKind::Flag)
    }
}

impl Optional<Member> {
    pub const fn member(name: &'static str, about: &'static str) -> Self {
        Self::new(name, about, ParamKind::Member)
    }
}

impl Optional<NamedChannel> {
    pub const fn channel(name: &'static str, about: &'static str) -> Self {
        Self::new(name, about, ParamKind::Channel)
    }
}

impl Optional<Upload> {
    /// Of at most `most` bytes.
    pub const fn file(name: &'static str, about: &'static str, most: usize) -> Self {
        Self::new(name, about, ParamKind::File { most })
    }
}

impl<'a> Args<'a> {
    /// A control has none.
    pub fn of(request: &'a Request) -> Self {
        match &request.input {
            Input::Command { args, .. } | Input::Complete { args, .. } => Self(args),
            Input::Control { .. } => Self(&[]),
        }
    }

    pub fn get<T: OptionValue>(self, option: &Optional<T>) -> Option<T::Read<'a>> {
        self.named::<T>(option.param.name)
    }

    pub fn require<T: OptionValue>(self, option: &Required<T>) -> Result<T::Read<'a>, Refusal> {
        let name = option.param.name;
        self.named::<T>(name).ok_or_else(|| refusal!("The option {name} is blank. Fill it in and try again."))
    }

    pub fn is_set(self, flag: &Optional<bool>) -> bool {
        self.get(flag) == Some(true)
    }

    /// For code that serves any option of any command.
    pub fn named<T: OptionValue>(self, name: &str) -> Option<T::Read<'a>> {
        T::read(self.arg(name)?)
    }

    pub fn arg(self, name: &str) -> Option<&'a Arg> {
        self.0.iter().find(|(given, _)| given == name).map(|(_, arg)| arg)
    }
}
