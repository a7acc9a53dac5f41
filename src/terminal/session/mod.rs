//! The practice table itself: a line goes in, and text comes out.

mod exchange;
#[cfg(test)]
mod tests;

use std::io;
use std::path::PathBuf;

use itertools::join;
use strum::IntoEnumIterator;
use tokio::runtime::{self, Runtime};

use super::board::{Board, Post};
use super::choices::Choices;
use super::complete::{self, Completion};
use super::form::{self, Filling};
use super::line::{self, Opening, first_word};
use super::markdown::Ink;
use super::roster::DIRECT;
use super::screen::Showing;
use super::{Directory, Roster, Screen};
use crate::chat::{Input, Place, Reply};
use crate::commands::App;
use crate::ids::{ChannelId, MemberId, MessageId};
use crate::refusal::{Refusal, refuse};
use crate::text;

const WELCOME: &str = "\
**A practice table.** You play every member, and each message says who sees it.
Commands are typed as in Discord. Try these, in order:

  `/campaign create name:Practice system:imperium fate:secret`
  `/as ann`
  `/character create`

Type a choice's number to press it.
Tab completes, `/help` lists the commands and `/quit` leaves.";

const LOCAL_COMMANDS: &str = "\
**At this practice table**
`/as NAME`  Be another member. Any name will do
`/in NAME`  Go to a channel, to a thread (`table/cellar`) or to your DMs (`dm`)
`/earlier`  Go back to an older message's buttons
`/quit`     Leave";

/// The commands of the practice table itself, which the bot never sees.
#[derive(Clone, Copy, PartialEq, Eq, strum::EnumIter, strum::EnumString, strum::IntoStaticStr)]
#[strum(ascii_case_insensitive, serialize_all = "lowercase")]
pub(super) enum LocalCommand {
    As,
    In,
    Earlier,
    Cancel,
    #[strum(to_string = "quit", serialize = "exit")]
    Quit,
}

impl LocalCommand {
    pub fn of(line: &str) -> Option<(Self, &str)> {
        let (word, rest) = first_word(line);
        Some((word.strip_prefix('/').unwrap_or(word).parse().ok()?, rest))
    }

    pub fn words() -> impl Iterator<Item = &'static str> {
        Self::iter().map(Into::into)
    }
}

/// What the next line is asked for with.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Prompt {
    pub text: String,
    /// In a form, the value that the input holds.
    pub prefill: Option<String>,
}

pub struct Session {
    pub screen: Screen,
    app: App,
    runtime: Runtime,
    /// Where the bot's files are saved.
    folder: PathBuf,
    roster: Roster,
    board: Board,
    member: MemberId,
    /// `None` in the member's direct messages.
    channel: Option<ChannelId>,
    /// The message whose choices the member can type.
    focus: Option<MessageId>,
    filling: Option<Filling>,
    last_request: u64,
    is_over: bool,
}

impl Session {
    pub fn new(app: App, screen: Screen, folder: PathBuf) -> io::Result<Self> {
        let runtime = runtime::Builder::new_current_thread().enable_time().build()?;
        let last_request = runtime.block_on(app.last_request()).map_or(0, |request| request.0);
        Ok(Self {
            screen,
            app,
            runtime,
            folder,
            roster: Roster::default(),
            // A kept database remembers its panels' message ids, so each run starts its own far above an earlier run's.
            board: Board::new(last_request << 20),
            member: Roster::first_member(),
            channel: Some(Roster::first_channel()),
            focus: None,
            filling: None,
            last_request,
            is_over: false,
        })
    }

    /// What to type first.
    pub fn welcome(&self) -> String {
        self.screen.markdown(WELCOME, &self.roster)
    }

    /// `None` once the member has quit.
    pub fn prompt(&self) -> Option<Prompt> {
        let prompt = if let Some(input) = self.filling.as_ref().and_then(Filling::due) {
            Prompt {
                text: format!("{}: ", text::one_line(&input.label)),
                prefill: Some(form::prefill(input)),
            }
        } else {
            let place = self.channel.map_or("(DM)".into(), |id| format!("#{}", self.roster.channel_name(id)));
            Prompt { text: format!("{} {place}> ", self.roster.member_name(self.member)), prefill: None }
        };
        (!self.is_over).then_some(prompt)
    }

    /// Acts on a line, and returns all that it brought about.
    pub fn enter(&mut self, line: &str) -> String {
        let line = line.trim();
        let is_command =
            line.starts_with('/') && (LocalCommand::of(line).is_some() || Opening::of(line).is_known());
        let mut shown = match self.filling.take() {
            Some(mut filling) if !is_command => {
                filling.answer(line);
                return self.fill(filling);
            }
            Some(_) => self.screen.inked("The form was closed, and nothing was sent.", Ink::DIM),
            None => String::new(),
        };
        shown += &self.obey(line).unwrap_or_else(|Refusal(text)| self.screen.inked(&text, Ink::RED));
        shown
    }

    /// The ways in which a line that ends at the cursor could go on.
    pub fn complete(&self, line: &str) -> Completion {
        // The request's id is not used up, so that pressing Tab leaves seeded dice as they were.
        let suggest = |input| match self.ask(self.place(), input).reply {
            Reply::Suggest(suggestions) => suggestions,
            _ => Vec::new(),
        };
        match self.filling {
            Some(_) => Completion::default(),
            None => complete::complete(line, &self.roster, &self.choices(), &suggest),
        }
    }

    /// Finishes writing the database.
    pub fn close(&self) {
        self.runtime.block_on(self.app.close());
    }

    fn obey(&mut self, line: &str) -> Result<String, Refusal> {
        if line.is_empty() {
            return Ok(self.recall(Showing::Whole));
        }
        let is_label = !line.starts_with('/') && self.choices().has(line);
        if let Some((local, rest)) = LocalCommand::of(line).filter(|_| !is_label) {
            return self.obey_local(local, line::unquoted(rest));
        }
        if is_label || !(line.starts_with('/') || Opening::of(line).is_known()) {
            if let Some(input) = self.choices().pick(line)? {
                return Ok(self.send(input, self.focus));
            }
            if let Some(label) = text::nearest(line, self.choices().labels()) {
                refuse!("That is not one of the choices. Did you mean {label}?");
            }
        }
        let input = line::parse(line, &mut self.roster)?;
        let is_help = matches!(&input, Input::Command { path, args } if path == "help" && args.is_empty());
        let shown = self.send(input, None);
        Ok(if is_help { shown + "\n" + &self.screen.markdown(LOCAL_COMMANDS, &self.roster) } else { shown })
    }

    fn obey_local(&mut self, local: LocalCommand, name: &str) -> Result<String, Refusal> {
        match local {
            LocalCommand::As if name.is_empty() => {
                refuse!("Say who, as in /as ann. So far there are: {}.", join(self.roster.members(), ", "))
            }
            LocalCommand::In if name.is_empty() => {
                refuse!("Say where: a channel (/in table), a thread (/in table/cellar) or your DMs (/in dm).")
            }
            LocalCommand::As => {
                self.member = self.roster.member(name)?.id;
                self.focus = self.board.latest(self.member);
                if self.focus.is_some_and(|id| self.board.calls(id, self.member)) {
                    return Ok(self.recall(Showing::Reminder));
                }
            }
            LocalCommand::Earlier => {
                let Some(earlier) = self.board.earlier(self.member, self.focus) else {
                    refuse!("No message that you can see has buttons.")
                };
                self.focus = Some(earlier);
                return Ok(self.recall(Showing::Whole));
            }
            LocalCommand::In if text::same(name, DIRECT) => self.channel = None,
            LocalCommand::In => self.channel = Some(self.roster.channel(name)?),
            LocalCommand::Cancel => {}
            LocalCommand::Quit => self.is_over = true,
        }
        Ok(String::new())
    }

    /// Asks for a form's next input, or sends it when it is full.
    fn fill(&mut self, filling: Filling) -> String {
        let Some(input) = filling.due() else {
            let origin = filling.origin;
            return self.send(filling.submit(), origin);
        };
        let breaks = input.paragraph.then_some("\\n starts a new line");
        let hint = Some(input.placeholder.as_str()).filter(|&hint| !hint.is_empty() && hint != input.value);
        let shown = self.screen.inked(&join(hint.into_iter().chain(breaks), " · "), Ink::DIM);
        self.filling = Some(filling);
        shown
    }

    fn place(&self) -> Place {
        self.channel.map_or_else(|| Roster::direct(self.member), |channel| self.roster.place(channel))
    }

    fn focused(&self) -> Option<&Post> {
        self.board.get(self.focus?).filter(|post| !post.message.controls.is_empty())
    }

    fn choices(&self) -> Choices<'_> {
        Choices::of(self.focused().map_or(&[], |post| &post.message.controls))
    }

    fn recall(&self, showing: Showing) -> String {
        self.focused().map(|post| self.screen.post(post, showing, None, &self.roster)).unwrap_or_default()
    }
}
