//! What a handler works with: the request, its transaction, its dice and its rules.

use std::cell::Cell;
use std::sync::Arc;

use serde::de::DeserializeOwned;

use super::args::Args;
use super::dice_source::{BoxedDice, Stream};
use super::failure::{Result, stale};
use super::latest::Latest;
use super::rules_cache::{HeldRules, Rulebook};
use super::shared::Shared;
use crate::chat::{Input, OutboxMessage, Place, Request};
use crate::ids::{CampaignId, ChangeNumber, MemberId, RulesId};
use crate::refusal::Refusal;
use crate::rules::System;
use crate::store::Db;
use crate::store::campaigns::Campaign;
use crate::store::panels::Panel;
use crate::text::Markdown;
use crate::time::Time;
use crate::views;
use crate::views::{Private, action};

/// What a request has done so far, carried from one transaction to the next.
#[derive(Clone, Default)]
pub struct RequestState {
    pub changed: bool,
    pub outbox: Vec<OutboxMessage>,
    pub held_rules: HeldRules,
    /// Added to the reply, if that is private.
    pub(super) notes: Vec<Markdown>,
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

    /// For the bot's own work. That is no interaction, and so must not be marked as one that was handled.
    pub fn unprompted() -> Self {
        Self { changed: true, ..Self::default() }
    }

    pub fn annotate(&self, reply: Private) -> Private {
        self.campaign.iter().fold(reply, |reply, name| reply.naming(name)).noting(self.notes.clone())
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
    pub(super) state: &'a mut RequestState,
}

impl<'a> Context<'a> {
    pub fn new(db: &'a Db, request: &'a Request, shared: &'a Shared, state: &'a mut RequestState) -> Self {
        let values = if let Input::Control { values, .. } = &request.input { &values[..] } else { &[] };
        let (me, place, now) = (request.member.id, request.place, shared.clock.now());
        Self { db, request, shared, me, place, now, args: Args::of(request), values, state }
    }

    /// This request's generator for one stream. Take it once: seeded, a second would repeat the first.
    pub fn dice(&self, stream: Stream) -> BoxedDice {
        self.shared.dice.dice(self.request.id, stream)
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

    /// A form's inputs, or a menu's picks, for the handler to name: `let [name, dice] = ctx.inputs()?`.
    pub fn inputs<const N: usize>(&self) -> Result<&'a [String; N], Refusal> {
        self.values.try_into().map_err(|_| stale())
    }

    /// The one option that was picked from a menu.
    pub fn picked<T: DeserializeOwned>(&self) -> Result<T, Refusal> {
        let [value] = self.inputs()?;
        action::decode(value).ok_or_else(stale)
    }

    /// Does `work` as if the member had sent `input`.
    pub fn rerun<T>(&mut self, input: Input, work: impl FnOnce(&mut Context) -> T) -> T {
        let request = Request { input, ..self.request.clone() };
        work(&mut Context::new(self.db, &request, self.shared, self.state))
    }

    /// Adds a line to the reply, if that is private.
    pub fn note(&mut self, line: Markdown) {
        self.state.notes.push(line);
    }

    pub fn name_campaign(&mut self, campaign: &Campaign) {
        self.state.campaign = Some(campaign.name.clone());
    }

    /// A line for the reply if the bot can't post its own messages here.
    pub fn permission_warning(&self) -> Option<Markdown> {
        views::campaign::permission_warning(&self.request.bot_lacks)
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
}
