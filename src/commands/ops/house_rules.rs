//! Proposing a change to a campaign's rules.

use itertools::join;

use crate::commands::frame::context::Context;
use crate::commands::frame::failure::{Failure, Result};
use crate::ids::RulesId;
use crate::refusal::refuse;
use crate::rules::file::Amended;
use crate::store::access::Gm;
use crate::store::campaigns::Campaign;
use crate::store::house_rules::{self, Revision};
use crate::views::Private;
use crate::{limits, text, views};

/// The house rules in force.
pub fn stored(ctx: &Context, campaign: &Campaign) -> Result<String> {
    let own = campaign.rules.map(|id| house_rules::text(ctx.db, campaign.id, id)).transpose()?;
    Ok(own.unwrap_or_default())
}

/// It can be slow, so it is not for the database's thread.
pub fn amend(campaign: &Campaign, stored: &str, file: &str) -> Result<Amended> {
    let amended = campaign
        .system
        .amend(stored, file)
        .map_err(|problems| Failure::refused(views::house_rules::rejected(&problems)))?;
    if amended.changes.is_empty() {
        refuse!("That file is good, but it changes nothing in the rules in force.");
    }
    Ok(amended)
}

pub fn propose(ctx: &Context, gm: Gm, previous: Option<RulesId>, amended: &Amended) -> Result<Private> {
    if house_rules::count(ctx.db, gm.campaign.id)? >= limits::RULES_UPLOADS {
        refuse!(
            "This campaign has had {} uploads of rules, which is the limit. Roll some back, then carry on in an \
             export of it.",
            limits::RULES_UPLOADS
        );
    }
    let summary = join(amended.changes.iter().map(|change| text::one_line(&change.to_string())), "\n");
    // Four bytes a letter still fit what an import accepts.
    let summary = text::shorten(&summary, limits::SMALL_FILE / 4).into();
    let revision = Revision { id: RulesId(ctx.request.id.derive(0)), previous, summary };
    house_rules::propose(ctx.db, gm.campaign.id, &revision, &amended.house_rules)?;
    Ok(views::house_rules::proposed(gm, &revision))
}
