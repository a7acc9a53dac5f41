//! Archiving, deleting, restoring and destroying a campaign.

use super::action::{Action, Anywhere, ForGm};
use super::markdown::{bold, clipped, moment};
use super::{DirectMessage, Private, Public};
use crate::store::access::Gm;
use crate::store::campaigns::{Campaign, CampaignState};
use crate::text::{self, Markdown, md};
use crate::time::Time;

pub fn state_changed(campaign: &Campaign) -> Public {
    let name = bold(&campaign.name);
    Public::text(match campaign.state {
        CampaignState::Active => md!("{} is open again.", name),
        CampaignState::Archived => md!(
            "{} is archived: sheets and ledgers can be read, but nothing changes until a GM runs `/campaign restore`.",
            name
        ),
        CampaignState::Deleted | CampaignState::Incomplete => {
            md!("{} is deleted. A GM can bring it back with `/campaign restore`.", name)
        }
    })
}

pub fn restored(campaign: &Campaign) -> Public {
    Public::text(md!("**{}** is restored, in this channel.", campaign.name))
}

pub fn ask_to_delete(gm: Gm) -> Private {
    let question = md!(
        "Delete **{}**? Its channels are freed. `/campaign restore` brings it back until a GM purges it.",
        gm.campaign.name
    );
    Private::text(question).buttons(Action::Gm(gm.campaign.id, ForGm::Delete).confirm("Delete"))
}

pub fn ask_to_purge(gm: Gm) -> Private {
    let question = md!(
        "Destroy **{}**, with every sheet and ledger? **This can't be undone.** `/campaign export` keeps a copy.",
        gm.campaign.name
    );
    Private::text(question).buttons(Action::Gm(gm.campaign.id, ForGm::Purge).confirm("Destroy for good"))
}

pub fn purged(campaign: &Campaign) -> Private {
    Private::text(md!("**{}** is gone for good.", campaign.name))
}

pub fn cleared(count: usize) -> Private {
    Private::text(md!("Cleared away {}.", text::plural(count, "campaign")))
}

pub fn data_remains() -> Markdown {
    "A fault on my side has left some of its data on the host's disk. I'll remove that as soon as I can."
        .into()
}

pub fn clearing_warning(due: Time) -> Markdown {
    md!(
        "⚠️ A server manager can destroy it from {}. `/campaign restore` keeps it, and `/campaign export` a copy.",
        moment(due)
    )
}

pub fn notice(names: &[String], due: Time) -> DirectMessage {
    DirectMessage::text(md!("Deleted, and now under notice:\n{}", clipped(names.iter().map(bold), 1_500)))
        .noting([clearing_warning(due)])
}

/// What a server manager can destroy now, and when the rest will follow.
pub fn clearing(due: &[&Campaign], waiting: &[&Campaign], now: Time) -> Private {
    let last = waiting.iter().filter_map(|campaign| campaign.clearing_due(now)).max();
    let count = text::plural(waiting.len(), "deleted campaign");
    let reply = Private::text("").noting(last.map(|last| {
        md!("The GMs of {} have notice. Run this again in the week from {}.", count, moment(last))
    }));
    if due.is_empty() {
        return reply;
    }
    let names = clipped(due.iter().map(|campaign| bold(&campaign.name)), 1_400);
    reply
        .noting([md!("The notice has run for these. Destroy them? **This can't be undone.**\n{}", names)])
        .buttons(Action::from(Anywhere::Clear).confirm("Destroy for good"))
}
