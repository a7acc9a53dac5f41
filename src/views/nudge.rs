//! Calling on whoever the table is waiting for.

use super::action::{Action, AtTable};
use super::markdown::{ago, mention};
use super::{Private, Public};
use crate::chat::{Button, Message};
use crate::ids::{CampaignId, MemberId, MessageId, RequestId};
use crate::store::waits::Wait;
use crate::text::{Markdown, md};
use crate::time::Time;

pub(super) fn button(campaign: CampaignId, panel: RequestId) -> Button {
    Action::Table(campaign, AtTable::Nudge(panel)).plain("Nudge")
}

/// `by` is `None` for the campaign's own reminder.
fn small_print(wait: Wait, by: Option<MemberId>) -> Markdown {
    let from = by.map_or_else(|| "A reminder".into(), |member| md!("A nudge from {}", mention(member)));
    md!("-# ⏰ {}. The wait began {}. `/notifications` turns pings off.", from, ago(wait.since))
}

/// The turn's card again, so that it can be played from where the notification leads.
pub fn for_turn(card: Public, wait: Wait, by: Option<MemberId>) -> Public {
    card.noting([small_print(wait, by)])
}

pub fn for_request(
    awaited: Vec<MemberId>,
    request: Option<MessageId>,
    wait: Wait,
    by: Option<MemberId>,
) -> Public {
    let members = Markdown::join(awaited.iter().copied().map(mention), " ");
    let text = md!(
        "{} The GM is waiting for {}.\n{}",
        members,
        link("your roll", wait, request),
        small_print(wait, by)
    );
    Public::new(Message { notify: awaited, ..Message::text(text) })
}

/// Words that lead to the message that is waited on.
pub(super) fn link(words: &str, wait: Wait, message: Option<MessageId>) -> Markdown {
    message.map_or_else(
        || Markdown::of(words),
        |message| {
            md!(
                "[{}](https://discord.com/channels/{}/{}/{})",
                words,
                wait.server.0,
                wait.channel.0,
                message.0
            )
        },
    )
}

pub fn too_soon(next: Time) -> Private {
    Private::text(md!("⚠️ They have been notified already. You can nudge them {}.", ago(next)))
}

pub fn setting(is_quiet: bool) -> Private {
    Private::text(if is_quiet {
        "Notifications are **off** in every server. Turns and requests still name you, but nothing pings you. \
         Awards and handouts still come by direct message."
    } else {
        "Notifications are **on**. You are pinged when it is your turn or the GM asks you to roll, and by a nudge or \
         a reminder."
    })
}
