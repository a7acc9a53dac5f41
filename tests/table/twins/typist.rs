//! Fills in any command from its definition alone, and any form.

use fatekeeper::chat::{Arg, Args, Form, Input, NamedChannel, Upload};
use fatekeeper::commands::{Command, Param, ParamKind};
use fatekeeper::ids::ChannelId;

use crate::harness::{Picker, Seen, member};

/// Players and NPCs are both named from here, so that their names clash.
pub const NAMES: [&str; 6] = ["Anya", "Boris", "Guard", "Guard 1", "Kes", "Velspere Colsen"];
/// What someone who suspects an NPC might try.
const PROBES: [&str; 7] = ["Guard", "Guard (NPC)", "Anya (NPC)", "Gaurd", "Kes", "Velspere", "(NPC)"];
const DICE: [&str; 8] = ["1d20", "2d6+3 # sword", "4d6kh3", "d100<=45", "3d6!", "p 1d20", "sword", "1d6 2d8"];
const WORDS: [&str; 5] = ["1", "3", "+1", "Held the *door*", "none"];
const NUMBERS: [i64; 7] = [1, 1, 2, 3, 100, 250, -10];
pub const SIDE_ROOM: ChannelId = ChannelId(40);

pub struct Typist<'a> {
    pub picker: &'a mut Picker,
    /// Sends an autocomplete request, and returns the rows that may be picked.
    pub suggest: &'a dyn Fn(&Input) -> Vec<String>,
    /// Whether to type names that autocomplete didn't offer.
    pub probes: bool,
    /// A character to aim at wherever an option offers them.
    pub quarry: Option<&'a str>,
    pub members: &'a [&'static str],
    /// Discord offers only the channels of the member's own server.
    pub channels: [ChannelId; 2],
    pub files: &'a [Upload],
}

impl Typist<'_> {
    /// The command with the `fixed` options, its other required ones, and some of those not `barred`.
    pub fn command(&mut self, command: &Command, fixed: &[(&str, &str)], barred: &[&str]) -> Input {
        let mut args: Args =
            fixed.iter().map(|&(name, text)| (name.into(), Arg::Text(text.into()))).collect();
        for param in command.params() {
            let aimed = self.quarry.is_some()
                && matches!(param.kind, ParamKind::Suggested { .. } | ParamKind::Member);
            let odds = if aimed {
                1
            } else if example(command, param).is_some() {
                2
            } else {
                4
            };
            let wanted = param.required || (!barred.contains(&param.name) && self.picker.one_in(odds));
            if wanted && args.iter().all(|(name, _)| name != param.name) {
                let arg = self.arg(command, param, &args);
                args.extend(arg.map(|arg| (param.name.into(), arg)));
            }
        }
        Input::Command { path: command.path.into(), args }
    }

    fn arg(&mut self, command: &Command, param: &Param, earlier: &Args) -> Option<Arg> {
        let (example, picker) = (example(command, param), &mut *self.picker);
        Some(match param.kind {
            ParamKind::Text { .. } => Arg::Text(match example {
                Some(example) if !picker.one_in(3) => example.into(),
                _ if param.name == "name" => picker.pick(&NAMES).into(),
                _ => picker.pick(&WORDS).into(),
            }),
            ParamKind::Suggested { .. } => {
                let probe =
                    (self.probes && self.quarry.is_none() && picker.one_in(6)).then(|| picker.pick(&PROBES));
                let typed = (param.name.to_owned(), Arg::Text(probe.unwrap_or_default().into()));
                let args = earlier.iter().cloned().chain([typed]).collect();
                let rows = (self.suggest)(&Input::Complete {
                    path: command.path.into(),
                    args,
                    focused: param.name.into(),
                });
                let dice = (param.name == "dice").then(|| picker.pick(&DICE));
                let quarry = self.quarry.filter(|quarry| rows.iter().any(|row| row == quarry));
                let known = probe.or(dice).or(quarry).map(String::from).or_else(|| picker.any(&rows));
                Arg::Text(known.or(example.filter(|_| self.probes).map(String::from))?)
            }
            ParamKind::OneOf(_) => Arg::Text(picker.pick(&param.choices()).1.into()),
            ParamKind::Integer { least, most } => {
                let fitting: Vec<_> =
                    NUMBERS.into_iter().filter(|number| (least..=most).contains(number)).collect();
                Arg::Integer(picker.any(&fitting).unwrap_or(least))
            }
            ParamKind::Flag => Arg::Flag(!picker.one_in(3)),
            ParamKind::Member if self.quarry.is_some() => Arg::Member(member("ann")),
            ParamKind::Member => Arg::Member(member(picker.pick(self.members))),
            ParamKind::Channel => Arg::Channel(NamedChannel {
                id: picker.pick(&self.channels),
                is_forum: false,
                is_writable: true,
            }),
            ParamKind::File { .. } => {
                // A file is named after the command that it came from, and suits that command's family best.
                let mut suited = self.files.to_vec();
                suited.retain(|file| file.name.starts_with(command.family()));
                Arg::File(picker.any(&suited).or_else(|| picker.any(self.files))?)
            }
        })
    }
}

/// The option's value in the command's own example.
fn example(command: &Command, param: &Param) -> Option<&'static str> {
    let (_, rest) = command.example.split_once(&format!(" {}:", param.name))?;
    let ends = command.params().filter_map(|next| rest.find(&format!(" {}:", next.name)));
    Some(&rest[..ends.min().unwrap_or(rest.len())])
}

pub fn fill(picker: &mut Picker, form: &Form) -> Vec<String> {
    let typed = form.inputs.iter().map(|input| match picker.below(6) {
        0 => picker.pick(&NAMES).into(),
        1 => picker.pick(&WORDS).into(),
        _ if input.value.is_empty() => input.placeholder.clone(),
        _ => input.value.clone(),
    });
    typed.collect()
}

/// The values that autocomplete offered.
pub fn values(seen: Seen) -> Vec<String> {
    seen.suggestions().into_iter().map(|row| row.value).collect()
}
