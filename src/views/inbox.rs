//! What waits for a GM.

use itertools::join;

use super::Private;
use super::action::{Action, ForGm, Waiting, option, pager};
use super::markdown::{channel, mention};
use crate::chat::{Address, Button, Card, Message, Tone};
use crate::ids::MemberId;
use crate::store::access::Gm;
use crate::store::campaigns::Campaign;
use crate::store::inbox::InboxPage;
use crate::text::{self, Plain};

pub const PAGE: usize = 12;

pub struct InboxLine {
    pub waiting: Waiting,
    pub kind: &'static str,
    pub from: Option<MemberId>,
    /// Plain text.
    pub about: String,
}

pub fn list(gm: Gm, page: &InboxPage, items: &[InboxLine]) -> Private {
    let numbered = || (page.number * PAGE + 1..).zip(items);
    let line = |(number, item): (usize, &InboxLine)| {
        let from = item.from.map(|member| format!(" · {}", mention(member))).unwrap_or_default();
        format!("`{number}` **{}** · {}{from}", item.kind, Plain(&text::shorten(&item.about, 130)))
    };
    let body = if items.is_empty() { "Nothing is waiting.".into() } else { join(numbered().map(line), "\n") };
    let card = Card::new(format!("{}: inbox", Plain(&gm.campaign.name)), body).tone(Tone::Secret);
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

/// Tells a GM that something has arrived. The member comes last, since a client may show only their id.
pub fn notice(campaign: &Campaign, from: MemberId, what: &str) -> Private {
    let open = Action::Gm(campaign.id, ForGm::Inbox(0, false)).main("Open the inbox");
    letter(campaign, from, what).buttons([open])
}

/// A direct message about a campaign.
pub fn letter(campaign: &Campaign, from: MemberId, what: &str) -> Private {
    Private::text(format!("{what}\n-# {}, from {}", Plain(&campaign.name), mention(from)))
}

pub fn address(to: Address) -> String {
    match to {
        Address::Member(member) => mention(member),
        Address::Channel(place) | Address::Message(place, _) => channel(place),
    }
}

/// Tells a GM whom their last command could not reach.
pub fn unreached(addresses: &[Address]) -> Private {
    let hint = if addresses.iter().all(|to| matches!(to, Address::Member(_))) {
        "Their direct messages may be closed; they can still read `/ledger`."
    } else {
        "I may lack View Channel, Send Messages or Embed Links there. A GM can move announcements with `/campaign link home:true`."
    };
    let names = join(addresses.iter().take(50).copied().map(address), ", ");
    Private::text(format!(
        "⚠️ That stands, but I could not reach {names}. {hint} A GM's own message waits in `/gm inbox`."
    ))
}
