//! Finds a request's campaign, checks the member's authority, and calls the handler. It is the only place
//! that does, for commands, controls and autocomplete alike.

use super::answer::{Answer, Discreet, Outcome, Result};
use super::definition::Handler;
use super::scene::Scene;
use super::{
    Command, advance, campaign, character, check, drafts, edit, fate, find, handover, help, history,
    house_rules, inbox, initiative, macros, mydata, roll, session, settings, sheet, suggest, undo,
};
use crate::chat::Input;
use crate::ids::{CampaignId, ServerId};
use crate::refusal::{Refusal, refusal, refuse};
use crate::store::access::{Gm, Viewer};
use crate::store::campaigns::{self, Campaign, State};
use crate::text;
use crate::views::Private;
use crate::views::action::{self, Action, Anywhere, AtTable, ForGm};

pub fn request(scene: &mut Scene) -> Outcome {
    let command =
        |path: &str| find(path).ok_or_else(|| refusal!("There is no such command now. /help lists them."));
    match &scene.request.input {
        Input::Command { path, .. } => run(scene, command(path)?),
        Input::Complete { path, focused, .. } => suggest::complete(scene, command(path)?, focused),
        Input::Control { id, .. } => match action::decode(id).ok_or_else(stale)? {
            Action::Anywhere(action) => anywhere(scene, action),
            Action::Table(campaign, action) => {
                scene.at_table(campaign, |scene, viewer| at_table(scene, viewer, action))
            }
            Action::Gm(campaign, action) => {
                let custody = matches!(
                    action,
                    ForGm::Delete
                        | ForGm::Purge
                        | ForGm::RefuseTakeover
                        | ForGm::Appoint(_)
                        | ForGm::StepDown
                );
                let viewer = scene.viewer_of(campaign)?;
                scene.as_gm(&viewer, custody, |scene, gm| for_gm(scene, gm, action)).map(Answer::from)
            }
        },
    }
}

/// For a control whose message has been overtaken.
pub fn stale() -> Refusal {
    refusal!(
        "That control is out of date, so nothing changed. Use the latest message, or run the command again."
    )
}

fn run(scene: &mut Scene, command: &Command) -> Outcome {
    scene.args.check(command)?;
    match command.handler {
        Handler::Anywhere(handler) | Handler::Personal(handler) => handler(scene),
        Handler::Server(handler) => handler(scene, scene.server()?),
        Handler::Table(handler) => {
            let viewer = scene.viewer_here()?.ok_or_else(no_campaign)?;
            scene.unless_closed(&viewer.campaign, |scene| handler(scene, &viewer))
        }
        Handler::Gm(handler) | Handler::Custody(handler) => {
            let custody = matches!(command.handler, Handler::Custody(_));
            let viewer = scene.desk(custody)?;
            scene.as_gm(&viewer, custody, handler).map(Answer::from)
        }
    }
}

pub fn no_campaign() -> Refusal {
    refusal!(
        "There is no campaign in this channel. A GM starts one with /campaign create, or adds this channel to theirs with /campaign link."
    )
}

impl Scene<'_> {
    pub fn server(&self) -> Result<ServerId, Refusal> {
        self.place.server.ok_or_else(|| refusal!("That works only in a server that the bot has joined."))
    }

    pub fn viewer_here(&self) -> Result<Option<Viewer>> {
        let campaign = campaigns::at(self.db, self.place)?;
        Ok(campaign.map(|campaign| Viewer::arrive(self.db, campaign, self.me)).transpose()?)
    }

    /// The campaign being played here. An archived one isn't.
    pub fn live_viewer(&self) -> Result<Option<Viewer>> {
        Ok(self.viewer_here()?.filter(|viewer| viewer.campaign.state == State::Active))
    }

    /// The campaign that a control names, if it can be reached from here: in its server, or by a GM in private.
    pub fn viewer_of(&self, id: CampaignId) -> Result<Viewer> {
        let gone = || refusal!("That belongs to a campaign that isn't here, or that you are not a GM of.");
        let viewer = Viewer::arrive(self.db, campaigns::get(self.db, id)?.ok_or_else(gone)?, self.me)?;
        let reached = self.place.server.map_or(viewer.is_gm(), |server| server == viewer.campaign.server);
        let open = viewer.is_gm() || matches!(viewer.campaign.state, State::Active | State::Archived);
        if reached && open { Ok(viewer) } else { Err(gone().into()) }
    }

    /// The campaign that a GM's command means: the one it names, this channel's, or the only one that they run.
    pub fn desk(&self, custody: bool) -> Result<Viewer> {
        let named = self.args.text("campaign");
        if named.is_none() {
            match self.viewer_here()? {
                Some(viewer) => return Ok(viewer),
                None if self.place.server.is_some() && !custody => return Err(no_campaign().into()),
                None => {}
            }
        }
        let mut run = campaigns::run_by(self.db, self.me, self.place.server)?;
        run.retain(|campaign| custody || campaign.state != State::Deleted);
        let yours = text::list(run.iter().take(10).map(|campaign| &campaign.name), ", ");
        let campaign = match (named, run.len()) {
            (_, 0) => refuse!("You are not a GM of any campaign here. /campaign create starts one."),
            (None, 1) => run.pop(),
            (None, _) => None,
            (Some(typed), _) => {
                let labelled = suggest::campaign_labels(run);
                Some(text::named("campaign of yours", &typed, labelled, |(label, _)| label)?.1)
            }
        };
        let campaign =
            campaign.ok_or_else(|| refusal!("Pick one of yours with the campaign option: {yours}."))?;
        Ok(Viewer::arrive(self.db, campaign, self.me)?)
    }

    pub fn at_table<T>(
        &mut self,
        id: CampaignId,
        work: impl FnOnce(&mut Self, &Viewer) -> Result<T>,
    ) -> Result<T> {
        let viewer = self.viewer_of(id)?;
        self.unless_closed(&viewer.campaign, |scene| work(scene, &viewer))
    }

    /// With `custody`, the work may also change a campaign that is archived or deleted.
    pub fn as_gm<T>(
        &mut self,
        viewer: &Viewer,
        custody: bool,
        work: impl FnOnce(&mut Self, Gm) -> Result<T>,
    ) -> Result<T> {
        let gm = gm(viewer)?;
        if custody { work(self, gm) } else { self.unless_closed(&viewer.campaign, |scene| work(scene, gm)) }
    }

    /// Lets `work` read a closed campaign, but takes back anything that it writes.
    fn unless_closed<T>(
        &mut self,
        campaign: &Campaign,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let clean = self.db.writes();
        let done = work(self)?;
        if campaign.state != State::Active && self.db.writes() != clean {
            refuse!(
                "{} is {}, so nothing changed. A GM reopens it with /campaign restore.",
                campaign.name,
                campaign.state
            );
        }
        Ok(done)
    }
}

pub fn gm(viewer: &Viewer) -> Result<Gm<'_>, Refusal> {
    let name = &viewer.campaign.name;
    viewer.gm().ok_or_else(|| refusal!("Only a GM of {name} can do that. /campaign info lists them."))
}

fn anywhere(scene: &mut Scene, action: Anywhere) -> Outcome {
    match action {
        Anywhere::Roll(member, visibility, dice) => roll::pressed(scene, member, visibility, &dice),
        Anywhere::Again(campaign, id) => roll::again(scene, campaign, id),
        Anywhere::Reveal(campaign, id) => roll::reveal(scene, campaign, id),
        Anywhere::Fight(id, step) => initiative::pressed(scene, id, step),
        Anywhere::Found(system, fate) => campaign::found_by_steps(scene, system.as_deref(), fate),
        Anywhere::Help(topic, page) => help::turn(scene, topic, page),
        Anywhere::Macros(page) => macros::page(scene, page).map(Answer::Refresh),
        Anywhere::Erase => mydata::erase(scene),
        Anywhere::Dismiss => Ok(Answer::Refresh(Private::text("Cancelled. Nothing changed."))),
    }
}

fn at_table(scene: &mut Scene, viewer: &Viewer, action: AtTable) -> Outcome {
    match action {
        AtTable::Draft(id, revision, step) => drafts::pressed(scene, viewer, id, revision, step),
        AtTable::Discard(id) => drafts::discard(scene, viewer, id),
        AtTable::Resume(id) => drafts::resume(scene, viewer, id),
        AtTable::Sheet(id, page, in_place) => sheet::turn(scene, viewer, id, page, in_place),
        AtTable::Ledger(id, only, page) => sheet::turn_ledger(scene, viewer, id, only, page),
        AtTable::Characters(page) => character::page(scene, viewer, page).map(Answer::Refresh),
        AtTable::Offers(id, page) => advance::page(scene, viewer, id, page).map(Answer::Refresh),
        AtTable::Advance(id, _) => advance::begin(scene, viewer, id),
        AtTable::Profile(id) => edit::submit_profile(scene, viewer, id),
        AtTable::Field(id, field) => edit::submit_field(scene, viewer, id, field),
        AtTable::Retire(id) => character::retire(scene, viewer, id),
        AtTable::History(hidden, page) => history::page(scene, viewer, hidden, page).map(Answer::Refresh),
        AtTable::Answer(id) => check::answer_call(scene, viewer, id),
    }
}

fn for_gm(scene: &mut Scene, gm: Gm, action: ForGm) -> Result<Discreet> {
    let refreshed = match action {
        ForGm::Settings => return settings::pick(scene, gm),
        ForGm::Session(id, revision, step) => return session::pressed(scene, gm, id, revision, step),
        ForGm::Decide(id, revision, step) => return inbox::decide(scene, gm, id, revision, step),
        ForGm::Inbox(page, false) => return inbox::page(scene, gm, page).map(Discreet::from),
        ForGm::Inbox(page, true) => inbox::page(scene, gm, page),
        ForGm::Open => inbox::open(scene, gm),
        ForGm::Petition(id, ruling) => inbox::rule(scene, gm, id, ruling),
        ForGm::ClearRolls => inbox::clear_rolls(scene, gm),
        ForGm::Letter(id, again) => inbox::letter(scene, gm, id, again),
        ForGm::Setting(key) => settings::change(scene, gm, &key, scene.value()),
        ForGm::Party(npcs, page) => sheet::party_page(scene, gm, npcs, page),
        ForGm::Log(page) => undo::log_page(scene, gm, page),
        ForGm::Undo(number) => undo::numbered(scene, gm, number),
        ForGm::RefuseTakeover => handover::refuse_takeover(scene, gm),
        ForGm::Appoint(member) => handover::appoint(scene, gm, member),
        ForGm::StepDown => handover::dismiss(scene, gm, gm.member()),
        ForGm::Epitaph(id, preview, length) => fate::publish_epitaph(scene, gm, id, preview, length),
        ForGm::Adopt(id) => house_rules::adopt(scene, gm, id),
        ForGm::RollBack(id) => house_rules::roll_back(scene, gm, id),
        ForGm::Delete => campaign::delete(scene, gm),
        ForGm::Purge => campaign::purge(scene, gm),
    };
    refreshed.map(Discreet::refresh)
}
