//! What a handler works with: the request, its transaction, its dice, and the outbox.

use std::cell::Cell;
use std::sync::Arc;

use super::args::Args;
use super::dice_source::{BoxedDice, Stream};
use super::failure::Result;
use super::latest::Latest;
use super::rules_cache::{HeldRules, Rulebook};
use super::shared::Shared;
use crate::chat::{Address, Input, Message, OutboxMessage, Place, Request};
use crate::ids::{CampaignId, ChangeNumber, ChannelId, MemberId, MessageId, OutboxId, RequestId, RulesId};
use crate::rules::System;
use crate::store::access::Viewer;
use crate::store::campaigns::Campaign;
use crate::store::outbox::{OnFailure, Sender};
use crate::store::panels::Panel;
use crate::store::{Db, access, campaigns, outbox};
use crate::time::Time;
use crate::views::campaign::permission_warning;
use crate::views::markdown::mention;
use crate::views::{Private, Public};

/// What a request has done so far, carried from one transaction to the next.
#[derive(Clone, Default)]
pub struct RequestState {
    pub changed: bool,
    pub outbox: Vec<OutboxMessage>,
    pub held_rules: HeldRules,
    /// Added to the reply, if that is private.
    notes: Vec<String>,
    /// The campaign that a GM's reply is about.
    campaign: Option<String>,
    /// The change that the member's request before this one made as a GM.
    previous: Option<Latest>,
    /// The same of this request.
    pub made: Cell<Option<Latest>>,
}

impl RequestState {
    pub fn after(previous: Option<Latest>) -> Self {
        Self { previous, ..Self::default() }
    }

    pub fn annotate(&self, reply: Private) -> Private {
        let reply = self.campaign.iter().fold(reply, |reply, name| reply.naming(name));
        self.notes.iter().fold(reply, |reply, note| reply.noting(note))
    }
}

pub struct Context<'a> {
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
    state: &'a mut RequestState,
}

impl<'a> Context<'a> {
    pub fn new(db: &'a Db, request: &'a Request, shared: &'a Shared, state: &'a mut RequestState) -> Self {
        let values = if let Input::Control { values, .. } = &request.input { &values[..] } else { &[] };
        let (me, place, now) = (request.member.id, request.place, shared.clock.now());
        Self { db, request, shared, me, place, now, args: Args::of(request), values, state }
    }

    /// This request's generator for one stream. Take it once: seeded, a second would repeat the first.
    pub fn dice(&self, stream: Stream) -> BoxedDice {
        self.shared.chance.dice(self.request.id, stream)
    }

    pub fn rulebook(&self, campaign: &Campaign) -> Result<Arc<Rulebook>> {
        self.rulebook_of(campaign, campaign.rules)
    }

    /// A campaign's rules as one upload left them, or with `None` as they were before any.
    pub fn rulebook_of(&self, campaign: &Campaign, rules: Option<RulesId>) -> Result<Arc<Rulebook>> {
        self.state.held_rules.get(
            &self.shared.rules_cache,
            self.db,
            campaign.system,
            rules.map(|id| (campaign.id, id)),
        )
    }

    pub fn built_in(&self, system: &'static System) -> Result<Arc<Rulebook>> {
        self.state.held_rules.get(&self.shared.rules_cache, self.db, system, None)
    }

    /// A form's first input, or a menu's first pick.
    pub fn value(&self) -> &'a str {
        self.values.first().map_or("", String::as_str)
    }

    /// Does `work` as if the member had sent `input`.
    pub fn rerun<T>(&mut self, input: Input, work: impl FnOnce(&mut Context) -> T) -> T {
        let request = Request { input, ..self.request.clone() };
        work(&mut Context::new(self.db, &request, self.shared, self.state))
    }

    /// Adds a line to the reply, if that is private.
    pub fn note(&mut self, line: &str) {
        self.state.notes.push(line.into());
    }

    pub fn name_campaign(&mut self, campaign: &Campaign) {
        self.state.campaign = Some(campaign.name.clone());
    }

    /// A line for the reply if the bot can't post its own messages here, and otherwise nothing.
    pub fn permission_warning(&self) -> String {
        permission_warning(&self.request.bot_lacks).unwrap_or_default()
    }

    pub fn note_change(&self, campaign: CampaignId, number: ChangeNumber) {
        self.state.made.set(Some(Latest { campaign, number, at: self.now }));
    }

    /// The change that the member's very last command made here, if that was just now.
    pub fn just_made(&self, campaign: CampaignId) -> Option<ChangeNumber> {
        let previous = self.state.previous?;
        (previous.campaign == campaign && previous.is_recent(self.now)).then_some(previous.number)
    }

    /// A new panel of the caller's, in this channel.
    pub fn panel<S>(&self, campaign: Option<CampaignId>, state: S) -> Panel<S> {
        let (id, author, channel) = (self.request.id, Some(self.me), self.place.channel);
        Panel { id, campaign, author, channel, message: None, revision: 0, state }
    }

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

    pub fn announce(&mut self, viewer: &Viewer, news: Public) -> Result<()> {
        if let Some(channel) = self.table_channel(viewer)? {
            return self.post(viewer, channel, news);
        }
        self.note("The table was not told, as the campaign has no home channel. `/campaign link home:true` sets one.");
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
        if viewer.is_gm() && self.state.notes.len() < 10 {
            self.state
                .notes
                .push(format!("{} hasn't played here yet, and so got no message.", mention(member)));
        }
        Ok(())
    }

    /// Sends a direct message to each GM but the caller.
    pub fn tell_gms(&mut self, campaign: CampaignId, news: &Private) -> Result<()> {
        let from =
            Sender { campaign: Some(campaign), author: self.me, watch: OnFailure::Nobody, panel: None };
        let mut others = access::gms(self.db, campaign)?.into_iter().filter(|&gm| gm != from.author);
        others.try_for_each(|gm| self.send(Address::Member(gm), news.clone().into_message(), from))
    }

    pub fn sender(&self, viewer: &Viewer) -> Sender {
        let watch = if viewer.is_gm() { OnFailure::Sender } else { OnFailure::Nobody };
        Sender { campaign: Some(viewer.campaign.id), author: self.me, watch, panel: None }
    }

    pub fn send(&mut self, to: Address, message: Message, from: Sender) -> Result<()> {
        let letter =
            OutboxMessage { id: OutboxId(self.request.id.derive(self.state.outbox.len())), to, message };
        outbox::insert(self.db, &letter, from)?;
        self.state.outbox.push(letter);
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
    pub watch: OnFailure,
}

impl<S> From<&Panel<S>> for Placement {
    fn from(panel: &Panel<S>) -> Self {
        Self {
            id: panel.id,
            campaign: panel.campaign,
            channel: panel.channel,
            message: panel.message,
            watch: OnFailure::Redraw,
        }
    }
}
