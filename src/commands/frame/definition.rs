//! The one definition of each command. Discord's registration, the terminal's parser, `/help` and the docs'
//! command reference are all made from it.

use super::answer::{Answer, PrivateAnswer};
use super::args::Args;
use super::context::Context;
use super::failure::Result;
use super::options::CAMPAIGN;
use super::param::Param;
use crate::ids::ServerId;
use crate::refusal::{Refusal, refusal, refuse};
use crate::store::access::{Gm, Viewer};

pub struct Command {
    /// Its words, such as `gm fate spend`.
    pub path: &'static str,
    pub about: &'static str,
    /// A whole line, as a member would type it.
    pub example: &'static str,
    /// Required ones come first.
    pub(in crate::commands) options: &'static [Param],
    pub(in crate::commands) handler: Handler,
}

pub type GmHandler = fn(&mut Context, Gm) -> Result<PrivateAnswer>;

/// What runs a command. Its arguments are the proof of who may.
#[derive(Clone, Copy)]
pub enum Handler {
    /// Anyone, anywhere, also as a user-installed app.
    Anywhere(fn(&mut Context) -> Result<Answer>),
    /// Anyone, in a server or a direct message with the bot.
    Personal(fn(&mut Context) -> Result<Answer>),
    /// Anyone in a server, with or without a campaign.
    Server(fn(&mut Context, ServerId) -> Result<Answer>),
    /// Anyone where a campaign is played.
    Table(fn(&mut Context, &Viewer) -> Result<Answer>),
    /// A GM, who can be answered only in private.
    Gm(GmHandler),
    /// The same, also for a campaign that is archived, deleted or without a channel.
    GmAnyState(GmHandler),
}

/// Who gets as far as a command's handler.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Authority {
    Anyone,
    /// Anyone in one of a campaign's channels.
    Table,
    Gm,
}

impl Command {
    /// Its options, and for a GM's command the one that names the campaign.
    pub fn params(&self) -> impl Iterator<Item = &'static Param> + use<> {
        self.options.iter().chain((self.authority() == Authority::Gm).then_some(&CAMPAIGN.param))
    }

    pub fn authority(&self) -> Authority {
        match self.handler {
            Handler::Anywhere(_) | Handler::Personal(_) | Handler::Server(_) => Authority::Anyone,
            Handler::Table(_) => Authority::Table,
            Handler::Gm(_) | Handler::GmAnyState(_) => Authority::Gm,
        }
    }

    /// The first of its words.
    pub fn family(&self) -> &'static str {
        self.path.split_once(' ').map_or(self.path, |(first, _)| first)
    }

    pub fn needs_server(&self) -> bool {
        !matches!(self.handler, Handler::Anywhere(_) | Handler::Personal(_)) && self.family() != "gm"
    }

    pub fn is_user_installable(&self) -> bool {
        matches!(self.handler, Handler::Anywhere(_))
    }

    /// Discord checks most of this too, but the terminal and an outdated client don't.
    pub(in crate::commands) fn check(&self, args: Args) -> Result<(), Refusal> {
        for (name, arg) in args.0 {
            let param = self.params().find(|param| param.name == name);
            param.ok_or_else(|| refusal!("/{} has no option called {name}.", self.path))?.check(arg)?;
        }
        match self.params().find(|param| param.required && args.arg(param.name).is_none()) {
            Some(param) => refuse!("/{} needs {}. For example: {}", self.path, param.name, self.example),
            None => Ok(()),
        }
    }
}
