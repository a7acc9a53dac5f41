//! What a handler works with: the request, its transaction, its dice, and the outbox.

use std::sync::Arc;

use super::answer::Result;
use super::args::Args;
use super::chance::{OwnDice, Stream};
use super::keeper::Shared;
use super::library::Rulebook;
use crate::chat::{Address, Input, Letter, Message, Place, Request};
use crate::ids::{CampaignId, ChannelId, LetterId, MemberId, MessageId, RequestId};
use crate::store::Db;
use crate::store::access::{self, Viewer};
use crate::store::campaigns::Campaign;
use crate::store::outbox::{self, Sender, Watch};
use crate::store::panels::Panel;
use crate::time::Time;
use crate::views::markdown::mention;
use crate::views::{Private, Public};

/// What a request has done so far, carried from one transaction to the next.
#[derive(Default)]
pub struct Errand {
    pub changed: bool,
    pub letters: Vec<Letter>,
    /// Added to the reply, if that is private.
    pub notes: Vec<String>,
}

pub struct Scene<'a> {
    pub db: &'a Db,
    pub request: &'a Request,
    pub shared: &'a Shared,
    pub me: MemberId,
    pub place: Place,
    pub now: Time,
    /// A command's options.
    pub args: Args<'a>,
    /// What was picked from a menu or typed into a form.
    pub values: &'a [String],
    errand: &'a mut Errand,
}

impl<'a> Scene<'a> {
    pub fn new(db: &'a Db, request: &'a Request, shared: &'a Shared, errand: &'a mut Errand) -> Self {
        let (args, values): (&[_], &[_]) = match &request.input {
            Input::Command { args, .. } | Input::Complete { args, .. } => (args, &[]),
            Input::Control { values, .. } => (&[], values),
        };
        let (me, place, now) = (request.member.id, request.place, shared.clock.now());
        Self { db, request, shared, me, place, now, args: Args(args), values, errand }
    }

    /// This request's generator for one stream. Take it once: seeded, a second would repeat the first.
    pub fn dice(&self, stream: Stream) -> OwnDice {
        self.shared.chance.dice(self.request.id, stream)
    }

    pub fn rulebook(&self, campaign: &Campaign) -> Result<Arc<Rulebook>> {
        self.shared.library.get(self.db, campaign, campaign.rules)
    }

    /// A form's first input, or a menu's first pick.
    pub fn value(&self) -> &'a str {
        self.values.first().map_or("", String::as_str)
    }

    /// A new panel of the caller's, in this channel.
    pub fn panel<S>(&self, campaign: Option<CampaignId>, state: S) -> Panel<S> {
        let (id, author, channel) = (self.request.id, Some(self.me), self.place.channel);
        Panel { id, campaign, author, channel, message: None, revision: 0, state }
    }

    /// Tells the table. What a GM does goes to the home channel, since they may be somewhere private.
    pub fn announce(&mut self, viewer: &Viewer, news: Public) -> Result<()> {
        let here = !viewer.is_gm() && self.place.server.is_some();
        if let Some(channel) = if here { Some(self.place.channel) } else { viewer.campaign.home } {
            return self.post(viewer, channel, news);
        }
        let note = "The table was not told, as the campaign has no home channel. `/campaign link \
                    home:true` sets one.";
        self.errand.notes.push(note.into());
        Ok(())
    }

    pub fn post(&mut self, viewer: &Viewer, channel: ChannelId, news: Public) -> Result<()> {
        self.send(Address::Channel(channel), news.into_message(), self.sender(viewer))
    }

    /// Rewrites a panel's message, or posts it if it has none.
    pub fn redraw(&mut self, at: Placement, panel: Public) -> Result<()> {
        let to =
            at.message.map_or(Address::Channel(at.channel), |message| Address::Message(at.channel, message));
        let from = Sender { campaign: at.campaign, author: self.me, watch: at.watch, panel: Some(at.id) };
        self.send(to, panel.into_message(), from)
    }

    /// Sends a direct message.
    pub fn tell(&mut self, viewer: &Viewer, member: MemberId, news: Private) -> Result<()> {
        if access::is_present(self.db, viewer.campaign.id, member)? {
            return self.send(Address::Member(member), news.into_message(), self.sender(viewer));
        }
        if viewer.is_gm() && self.errand.notes.len() < 10 {
            self.errand
                .notes
                .push(format!("{} hasn't played here yet, and so got no message.", mention(member)));
        }
        Ok(())
    }

    /// Sends a direct message to each GM but the caller.
    pub fn tell_gms(&mut self, campaign: CampaignId, news: &Private) -> Result<()> {
        let from = Sender { campaign: Some(campaign), author: self.me, watch: Watch::Nobody, panel: None };
        let mut others = access::gms(self.db, campaign)?.into_iter().filter(|&gm| gm != from.author);
        others.try_for_each(|gm| self.send(Address::Member(gm), news.clone().into_message(), from))
    }

    pub fn sender(&self, viewer: &Viewer) -> Sender {
        let watch = if viewer.is_gm() { Watch::Sender } else { Watch::Nobody };
        Sender { campaign: Some(viewer.campaign.id), author: self.me, watch, panel: None }
    }

    pub fn send(&mut self, to: Address, message: Message, from: Sender) -> Result<()> {
        let letter = Letter { id: LetterId(self.request.id.derive(self.errand.letters.len())), to, message };
        outbox::insert(self.db, &letter, from)?;
        self.errand.letters.push(letter);
        Ok(())
    }
}

/// Where a panel or a draft is shown.
#[derive(Clone, Copy)]
pub struct Placement {
    pub id: RequestId,
    pub campaign: Option<CampaignId>,
    pub channel: ChannelId,
    pub message: Option<MessageId>,
    pub watch: Watch,
}

impl<S> From<&Panel<S>> for Placement {
    fn from(panel: &Panel<S>) -> Self {
        Self {
            id: panel.id,
            campaign: panel.campaign,
            channel: panel.channel,
            message: panel.message,
            watch: Watch::Nobody,
        }
    }
}
