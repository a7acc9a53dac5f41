//! What waits for a GM.

use super::action::{Action, ForGm, Ruling, Waiting, option};
use super::markdown::{channel, mention};
use super::paging::pager;
use super::{DirectMessage, Private, handover};
use crate::chat::{Address, Button, ButtonStyle, Card, Message, OutboxMessage, Tone};
use crate::ids::MemberId;
use crate::rules::{Terms, TrackId};
use crate::store::access::Gm;
use crate::store::campaigns::Campaign;
use crate::store::inbox::InboxPage;
use crate::store::inbox_items::InboxItem;
use crate::store::takeovers::Takeover;
use crate::text;
use crate::text::{Markdown, md};

pub const PAGE: usize = 12;

pub struct InboxLine {
    pub waiting: Waiting,
    pub kind: &'static str,
    pub from: Option<MemberId>,
    pub about: String,
}

pub fn list(gm: Gm, page: &InboxPage, items: &[InboxLine]) -> Private {
    let numbered = || (page.number * PAGE + 1..).zip(items);
    let line = |(number, item): (usize, &InboxLine)| {
        let from = item.from.map(|member| md!(" · {}", mention(member)));
        md!("`{}` **{}** · {}{}", number, item.kind, text::shorten(&item.about, 130), from)
    };
    let body = if items.is_empty() {
        "Nothing is waiting.".into()
    } else {
        Markdown::lines_of(numbered().map(line))
    };
    let card = Card::new(md!("{}: inbox", gm.campaign.name), body).tone(Tone::Secret);
    let action = |action| Action::Gm(gm.campaign.id, action);
    let options = numbered()
        .map(|(number, item)| option(&item.waiting, format!("{number}. {}", item.kind), &item.about));
    let clear = page.has_rolls.then(|| action(ForGm::ClearRolls).plain("Clear the rolls"));
    let pages = pager(page.number, page.has_more, |page| action(ForGm::Inbox(page, true)));
    Private::new(
        Message::from(card)
            .menu(action(ForGm::Open).menu("Open one", options))
            .buttons(pages.into_iter().chain(clear)),
    )
}

pub fn back(gm: Gm) -> Button {
    Action::Gm(gm.campaign.id, ForGm::Inbox(0, true)).plain("Back to the inbox")
}

pub fn ruling(gm: Gm, item: &InboxItem, ruling: Ruling, label: &str, style: ButtonStyle) -> Button {
    Action::Gm(gm.campaign.id, ForGm::Item(item.id, ruling)).button(label, style)
}

pub fn dismiss(gm: Gm, item: &InboxItem) -> Button {
    ruling(gm, item, Ruling::Dismiss, "Dismiss", ButtonStyle::Plain)
}

/// A member's request, opened.
pub struct OpenItem<'a> {
    pub gm: Gm<'a>,
    pub item: &'a InboxItem,
    pub about: String,
}

impl OpenItem<'_> {
    fn heading(&self) -> Markdown {
        md!("{} · {}", self.about, mention(self.item.member))
    }

    /// `shown` is whatever the GM needs to see in order to decide.
    pub fn for_approval(&self, shown: Option<Private>) -> Private {
        let Self { gm, item, .. } = *self;
        let approve = ruling(gm, item, Ruling::Approve, "Approve", ButtonStyle::Main);
        let decline = ruling(gm, item, Ruling::Dismiss, "Decline", ButtonStyle::Danger);
        shown.unwrap_or_else(|| Private::text("")).noting([self.heading()]).buttons([
            approve,
            decline,
            back(gm),
        ])
    }

    pub fn to_dismiss(&self, shown: Option<Private>) -> Private {
        shown
            .unwrap_or_else(|| Private::text(self.heading()))
            .buttons([dismiss(self.gm, self.item), back(self.gm)])
    }

    pub fn call_on_fate(&self, terms: &Terms, held: i64) -> Private {
        let Self { gm, item, .. } = *self;
        let spend =
            (held > 0).then(|| ruling(gm, item, Ruling::Spend, "Spend a secret point", ButtonStyle::Main));
        let text = md!(
            "{}\nThey have {}.\n-# Whichever you press, the player sees nothing.",
            self.heading(),
            terms.amount(TrackId::SecretFate, held)
        );
        Private::text(text).buttons(spend.into_iter().chain([dismiss(gm, item), back(gm)]))
    }
}

pub fn takeover(gm: Gm, claim: Takeover) -> Private {
    Private::text(handover::claim(claim)).buttons([handover::refuse_button(&gm.campaign), back(gm)])
}

pub fn undelivered(gm: Gm, OutboxMessage { id, to, message }: OutboxMessage) -> Private {
    let action = |again| Action::Gm(gm.campaign.id, ForGm::Undelivered(id, again));
    let text = md!("This did not reach {}:\n{}", address(to), message.text);
    Private::new(Message { text, ..message }).without_controls().buttons([
        action(true).main("Try again"),
        action(false).plain("Dismiss"),
        back(gm),
    ])
}

pub fn asked_for(reason: &str) -> Option<Markdown> {
    (!reason.is_empty()).then(|| md!("-# Asked for: {}", reason))
}

pub fn declined(about: &str) -> DirectMessage {
    DirectMessage::text(md!("A GM declined this: {}", about))
}

pub fn answered(title: &str) -> Markdown {
    md!("Answered: **{}**.", title)
}

pub fn rolls_cleared() -> Markdown {
    "The rolls are still in `/history hidden:true`.".into()
}

/// Tells a GM that something has arrived.
pub fn notice(campaign: &Campaign, from: MemberId, what: &Markdown) -> DirectMessage {
    direct(campaign, from, what)
        .buttons([Action::Gm(campaign.id, ForGm::Inbox(0, false)).main("Open the inbox")])
}

/// A direct message about a campaign. The member comes last, since a client may show only their id.
pub(super) fn direct(campaign: &Campaign, from: MemberId, what: &Markdown) -> DirectMessage {
    DirectMessage::text(md!("{}\n-# {}, from {}", what, campaign.name, mention(from)))
}

fn address(to: Address) -> Markdown {
    match to {
        Address::Member(member) => mention(member),
        Address::Channel(place) | Address::Message(place, _) => channel(place),
    }
}

/// Tells a GM whom their last command could not reach.
pub fn unreached(addresses: &[Address]) -> DirectMessage {
    let hint = if addresses.iter().all(|to| matches!(to, Address::Member(_))) {
        "Their direct messages may be closed; they can still read `/ledger`."
    } else {
        "I may lack View Channel, Send Messages or Embed Links there. A GM can move announcements with \
         `/campaign link home:true`."
    };
    let names = Markdown::join(addresses.iter().take(50).copied().map(address), ", ");
    DirectMessage::text(md!(
        "⚠️ That stands, but I could not reach {}. {} A GM's own message waits in `/gm inbox`.",
        names,
        Markdown::from(hint)
    ))
}
