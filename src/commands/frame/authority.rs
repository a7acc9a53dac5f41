//! Which campaign a request is about, and what its member is there.

use itertools::join;

use super::context::Context;
use super::failure::Result;
use super::labels;
use super::options::CAMPAIGN;
use crate::ids::{CampaignId, ServerId};
use crate::refusal::{Refusal, refusal, refuse};
use crate::store::access::{Gm, Viewer};
use crate::store::campaigns::{Campaign, CampaignState};
use crate::store::{campaigns, takeovers};
use crate::{text, views};

pub fn no_campaign() -> Refusal {
    refusal!(
        "There is no campaign in this channel. A GM starts one with /campaign create, or adds this channel \
         to theirs with /campaign link."
    )
}

pub fn require_gm(viewer: &Viewer) -> Result<Gm<'_>, Refusal> {
    let name = &viewer.campaign.name;
    viewer.gm().ok_or_else(|| refusal!("Only a GM of {name} can do that. /campaign info lists them."))
}

impl Context<'_> {
    pub fn server(&self) -> Result<ServerId, Refusal> {
        self.place.server.ok_or_else(|| refusal!("That works only in a server that the bot has joined."))
    }

    pub fn viewer_here(&self) -> Result<Option<Viewer>> {
        let campaign = campaigns::at(self.db, self.place)?;
        Ok(campaign.map(|campaign| Viewer::arrive(self.db, campaign, self.me)).transpose()?)
    }

    /// The campaign being played here. An archived one isn't.
    pub fn live_viewer(&self) -> Result<Option<Viewer>> {
        Ok(self.viewer_here()?.filter(|viewer| viewer.campaign.state == CampaignState::Active))
    }

    /// The campaign that a control names, if it can be reached from here: in its server, or by a GM in private.
    pub fn viewer_of(&self, id: CampaignId) -> Result<Viewer> {
        let gone = || refusal!("That belongs to a campaign that isn't here, or that you are not a GM of.");
        let campaign =
            campaigns::get(self.db, id)?.filter(|campaign| campaign.state != CampaignState::Incomplete);
        let viewer = Viewer::arrive(self.db, campaign.ok_or_else(gone)?, self.me)?;
        let reached = self.place.server.map_or(viewer.is_gm(), |server| server == viewer.campaign.server);
        let open = viewer.is_gm()
            || matches!(viewer.campaign.state, CampaignState::Active | CampaignState::Archived);
        if reached && open { Ok(viewer) } else { Err(gone().into()) }
    }

    /// The campaign that a GM's command means: the one it names, this channel's, or the only one that they run.
    ///
    /// With `any_state` it can be a deleted one, and needn't be played in this channel.
    pub fn gm_campaign(&self, any_state: bool) -> Result<Viewer> {
        let named = self.args.get(&CAMPAIGN);
        if named.is_none() {
            match self.viewer_here()? {
                Some(viewer) => return Ok(viewer),
                None if self.place.server.is_some() && !any_state => return Err(no_campaign().into()),
                None => {}
            }
        }
        let mut run = campaigns::run_by(self.db, self.me, self.place.server)?;
        run.retain(|campaign| any_state || campaign.state != CampaignState::Deleted);
        let yours = join(run.iter().take(10).map(|campaign| &campaign.name), ", ");
        let campaign = match (named, run.len()) {
            (_, 0) => refuse!("You are not a GM of any campaign here. /campaign create starts one."),
            (None, 1) => run.pop(),
            (None, _) => None,
            (Some(typed), _) => {
                let labelled = labels::campaign_labels(run);
                Some(text::named("campaign of yours", &typed, labelled, |(label, _)| label)?.1)
            }
        };
        let campaign =
            campaign.ok_or_else(|| refusal!("Pick one of yours with the campaign option: {yours}."))?;
        Ok(Viewer::arrive(self.db, campaign, self.me)?)
    }

    /// Runs a request's handler, and has its reply warn a GM of whatever is about to take the campaign from them.
    pub fn warning<T>(&mut self, viewer: &Viewer, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let done = work(self);
        let campaign = &viewer.campaign;
        let warning = match campaign.state {
            _ if !viewer.is_gm() => None,
            CampaignState::Deleted => campaigns::get(self.db, campaign.id)?
                .and_then(|now| now.clearing_due(self.now))
                .map(views::closing::clearing_warning),
            _ => takeovers::pending(self.db, campaign.id, self.now)?.map(views::handover::claim_warning),
        };
        let Some(warning) = warning else { return done };
        self.note(warning.clone());
        done.map_err(|failure| failure.noting(warning))
    }

    /// The same for what only a GM may do. The reply names its campaign, since a channel may be linked to any.
    pub fn as_gm<T>(&mut self, viewer: &Viewer, work: impl FnOnce(&mut Self, Gm) -> Result<T>) -> Result<T> {
        let gm = require_gm(viewer)?;
        self.name_campaign(&gm.campaign);
        self.warning(viewer, |ctx| work(ctx, gm))
    }

    pub fn in_campaign<T>(
        &mut self,
        id: CampaignId,
        work: impl FnOnce(&mut Self, &Viewer) -> Result<T>,
    ) -> Result<T> {
        let viewer = self.viewer_of(id)?;
        self.unless_closed(&viewer.campaign, |ctx| work(ctx, &viewer))
    }

    /// Work for a GM of the campaign that a control, or an earlier transaction of the request, names.
    pub fn as_gm_of<T>(
        &mut self,
        id: CampaignId,
        work: impl FnOnce(&mut Self, Gm) -> Result<T>,
    ) -> Result<T> {
        self.in_campaign(id, |ctx, viewer| work(ctx, require_gm(viewer)?))
    }

    /// Lets `work` read a closed campaign, but takes back anything that it writes.
    pub fn unless_closed<T>(
        &mut self,
        campaign: &Campaign,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let clean = self.db.writes();
        let done = work(self)?;
        if campaign.state != CampaignState::Active && self.db.writes() != clean {
            refuse!(
                "{} is {}, so nothing changed. A GM reopens it with /campaign restore.",
                campaign.name,
                campaign.state
            );
        }
        Ok(done)
    }
}
