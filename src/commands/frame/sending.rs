//! Messages besides the reply. They go in the outbox, and so are committed with the change that they tell of.

use super::context::Context;
use super::failure::Result;
use crate::chat::{Address, Message, OutboxMessage};
use crate::ids::{CampaignId, ChannelId, MemberId, MessageId, OutboxId, RequestId};
use crate::refusal::refusal;
use crate::store::access::{Gm, Viewer};
use crate::store::campaigns::Campaign;
use crate::store::outbox::{OnFailure, Sender};
use crate::store::panels::Panel;
use crate::store::{access, campaigns, outbox, waits};
use crate::text::Markdown;
use crate::views;
use crate::views::{DirectMessage, Private, Public};

impl Context<'_> {
    /// Where the table is told: here if this is the home channel, a public thread of it or a post of a linked
    /// forum. Any other channel may be private, so news from there goes home.
    pub fn table_channel(&self, viewer: &Viewer) -> Result<Option<ChannelId>> {
        let (campaign, place) = (&viewer.campaign, self.place);
        let forum =
            place.parent.map(|parent| campaigns::has_forum(self.db, campaign.id, parent)).transpose()?;
        let homeless = campaign.home.is_none() && !viewer.is_gm() && place.server.is_some();
        // A thread can have a campaign of its own, whose table is another.
        let is_ours =
            || campaigns::at(self.db, place).map(|here| here.is_some_and(|here| here.id == campaign.id));
        let here =
            (campaign.is_at_home(place) || forum == Some(true)) && (place.parent.is_none() || is_ours()?);
        Ok(if here || homeless { Some(place.channel) } else { campaign.home })
    }

    /// The same, for what can't go ahead without the table.
    pub fn require_table_channel(&self, viewer: &Viewer) -> Result<ChannelId> {
        let homeless =
            || refusal!("The campaign has no home channel to post in. Run /campaign link home:true in one.");
        Ok(self.table_channel(viewer)?.ok_or_else(homeless)?)
    }

    /// Tells the table.
    pub fn announce(&mut self, viewer: &Viewer, news: Public) -> Result<()> {
        if let Some(channel) = self.table_channel(viewer)? {
            return self.post(viewer, channel, news);
        }
        self.note(views::campaign::no_home());
        Ok(())
    }

    /// Tells the table, and returns the same news as the caller's reply.
    pub fn announced(&mut self, viewer: &Viewer, news: Public) -> Result<Private> {
        self.announce(viewer, news.clone())?;
        Ok(news.into())
    }

    pub fn post(&mut self, viewer: &Viewer, channel: ChannelId, news: Public) -> Result<()> {
        self.post_in(Some(viewer), channel, news)
    }

    /// The same, also where no campaign is played.
    pub fn post_in(&mut self, viewer: Option<&Viewer>, channel: ChannelId, news: Public) -> Result<()> {
        let nobody = Sender { campaign: None, author: self.me, on_failure: OnFailure::Nobody, panel: None };
        self.send(
            Address::Channel(channel),
            news.into_message(),
            viewer.map_or(nobody, |viewer| self.sender(viewer)),
        )
    }

    /// Rewrites a panel's message, or posts it if it has none.
    pub fn redraw(&mut self, at: Placement, panel: Public) -> Result<()> {
        let to =
            at.message.map_or(Address::Channel(at.channel), |message| Address::Message(at.channel, message));
        let from =
            Sender { campaign: at.campaign, author: self.me, on_failure: at.on_failure, panel: Some(at.id) };
        self.send(to, panel.into_message(), from)
    }

    /// Sends a direct message to a member of the campaign.
    pub fn tell(&mut self, viewer: &Viewer, member: MemberId, news: impl Into<DirectMessage>) -> Result<()> {
        if access::is_present(self.db, viewer.campaign.id, member)? {
            return self.send(Address::Member(member), news.into().into_message(), self.sender(viewer));
        }
        if viewer.is_gm() && self.state.notes.len() < 10 {
            self.note(views::campaign::not_here_yet(member));
        }
        Ok(())
    }

    /// Sends a direct message to each GM but the caller.
    pub fn tell_gms(&mut self, campaign: CampaignId, news: &DirectMessage) -> Result<()> {
        let me = self.me;
        let mut others = access::gms(self.db, campaign)?.into_iter().filter(|&gm| gm != me);
        others.try_for_each(|gm| self.write_to(gm, news.clone(), Some(campaign), me))
    }

    /// Tells the GMs that something waits in their inbox.
    pub fn alert_gms(&mut self, campaign: &Campaign, from: MemberId, what: &Markdown) -> Result<()> {
        self.tell_gms(campaign.id, &views::inbox::notice(campaign, from, what))
    }

    /// Sends a direct message that is dropped if it can't be delivered.
    pub fn write_to(
        &mut self,
        member: MemberId,
        news: DirectMessage,
        campaign: Option<CampaignId>,
        author: MemberId,
    ) -> Result<()> {
        let from = Sender { campaign, author, on_failure: OnFailure::Nobody, panel: None };
        self.send(Address::Member(member), news.into_message(), from)
    }

    /// Tries an undelivered message again. An announcement goes to wherever the home channel now is.
    pub fn resend(&mut self, gm: Gm, OutboxMessage { to, message, .. }: OutboxMessage) -> Result<()> {
        let to = if let Address::Member(_) = to { to } else { gm.campaign.home.map_or(to, Address::Channel) };
        self.send(to, message, self.sender(&gm))
    }

    fn sender(&self, viewer: &Viewer) -> Sender {
        let on_failure = if viewer.is_gm() { OnFailure::Sender } else { OnFailure::Nobody };
        Sender { campaign: Some(viewer.campaign.id), author: self.me, on_failure, panel: None }
    }

    fn send(&mut self, to: Address, mut message: Message, from: Sender) -> Result<()> {
        message.notify = waits::listening(self.db, &message.notify)?;
        let sent =
            OutboxMessage { id: OutboxId(self.request.id.derive(self.state.outbox.len())), to, message };
        outbox::insert(self.db, &sent, from)?;
        self.state.outbox.push(sent);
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
    pub on_failure: OnFailure,
}

impl<S> From<&Panel<S>> for Placement {
    fn from(&Panel { id, campaign, channel, message, .. }: &Panel<S>) -> Self {
        Self { id, campaign, channel, message, on_failure: OnFailure::Redraw }
    }
}
