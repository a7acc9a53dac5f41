//! The pages of a session's recap.

use super::action::{Action, AtTable, Shortcut};
use super::markdown::{day, pack};
use super::paging::paged;
use super::story::Story;
use super::{Private, Public};
use crate::chat::{Button, Card, Tone};
use crate::ids::{CampaignId, MemberId};
use crate::rules::Terms;
use crate::store::journal::recap::Recap;
use crate::store::journal::sessions::Session;
use crate::text::md;

/// The letters on one page, which is about what a phone shows.
pub(super) const PAGE: usize = 850;

pub struct RecapView<'a> {
    pub campaign: CampaignId,
    pub terms: &'a Terms,
    pub session: &'a Session,
}

impl RecapView<'_> {
    /// The table's own, which it is also given when the session ends.
    pub fn public(&self, recap: &Recap) -> Public {
        let (card, _, more) = self.card(recap, None, 0);
        let own = self.to(self.session.number, 0, false).plain(if more { "Read on" } else { "My recap" });
        Public::new(card).buttons([own, Shortcut::Advance.button(), Shortcut::Journal.button()])
    }

    pub fn private(&self, recap: &Recap, reader: MemberId, page: usize) -> Private {
        let ((card, page, more), Session { number, ended, .. }) =
            (self.card(recap, Some(reader), page), self.session);
        let turn = |number, page, label: String| -> Button { self.to(number, page, true).plain(label) };
        let before = match page {
            0 => (*number > 1).then(|| turn(number - 1, 0, format!("◀ Session {}", number - 1))),
            _ => Some(turn(*number, page - 1, "◀ Previous".into())),
        };
        let after = match number.cmp(ended) {
            _ if more => Some(turn(*number, page + 1, "Read on ▶".into())),
            std::cmp::Ordering::Less => Some(turn(number + 1, 0, format!("Session {} ▶", number + 1))),
            std::cmp::Ordering::Equal => Some(turn(number + 1, 0, "Since then ▶".into())),
            std::cmp::Ordering::Greater => None,
        };
        Private::new(card).buttons(before.into_iter().chain(after).chain([Shortcut::Journal.button()]))
    }

    fn to(&self, session: usize, page: usize, in_place: bool) -> Action {
        Action::Table(self.campaign, AtTable::Recap(session, page, in_place))
    }

    /// One page, the page that it turned out to be, and whether another follows.
    fn card(&self, recap: &Recap, reader: Option<MemberId>, page: usize) -> (Card, usize, bool) {
        let Session { number, end, .. } = self.session;
        let pages = pack(Story { terms: self.terms, reader }.paragraphs(recap), "\n\n", PAGE);
        let (shown, page, more) = paged(&pages, page, 1);
        let (title, ended) = match end {
            Some(end) => {
                let title = (!end.title.is_empty()).then(|| md!(": {}", end.title));
                (md!("Session {}{}", number, title), Some(md!("\n-# Ended {}", day(end.at))))
            }
            None => (md!("Session {}, so far", number), None),
        };
        let nothing =
            "The record has nothing to tell. Notes, handouts, fights, loot and advances would be here.";
        let body = md!("{}{}", shown.first().cloned().unwrap_or_else(|| nothing.into()), ended);
        let card = Card::new(md!("📖 {}", title), body).tone(Tone::Game(self.terms.colour.0));
        (
            card.footer(if recap.is_cut && !more { "More happened than a recap has room for." } else { "" }),
            page,
            more,
        )
    }
}
