//! A check that the GM has asked of the party, or has made for it.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::action::{Action, AtTable, option};
use super::check::{Heading, on_one_line};
use super::markdown::{channel, clipped, clipped_from, mention};
use super::roll::fate_labels;
use super::{Private, Public};
use crate::chat::{Button, Card, Menu, Message, Tone};
use crate::ids::{CampaignId, ChannelId, CharacterId, MemberId, RequestId};
use crate::limits::{self, discord as most};
use crate::refusal::Refusal;
use crate::rules::procedure::Token;
use crate::rules::{Checked, Situational, Terms};
use crate::store::access::Gm;
use crate::store::characters::CharacterSummary;
use crate::store::panels::{Panel, RequestedCheck};
use crate::store::rolls::Visibility;
use crate::text::{self, Markdown, md};

/// A request's controls, besides Roll.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum RequestMove {
    /// Opens the menu of what the presser's character could use.
    Choose,
    /// That menu.
    Using(CharacterId),
    Rest,
    Fate(Option<Token>),
}

#[derive(Clone, Copy)]
pub struct RequestView<'a> {
    pub campaign: CampaignId,
    pub panel: &'a Panel<RequestedCheck>,
    pub party: &'a [CharacterSummary],
    pub terms: &'a Terms,
}

impl<'a> RequestView<'a> {
    /// As it is posted, which is the only time that it notifies.
    pub fn first(self) -> Public {
        Public::new(Message { notify: self.awaited(), ..self.message() })
    }

    pub fn redrawn(self) -> Public {
        Public::new(self.message())
    }

    fn asked(self) -> impl Iterator<Item = (&'a CharacterSummary, Option<&'a String>)> {
        let find = move |id| self.party.iter().find(|character| character.id == id);
        self.panel.state.asked.iter().filter_map(move |(id, result)| Some((find(*id)?, result.as_ref())))
    }

    /// The players who have yet to roll.
    pub fn awaited(self) -> Vec<MemberId> {
        let waiting = self.asked().filter(|(_, result)| result.is_none());
        waiting.filter_map(|(character, _)| character.owner).unique().take(limits::GROUP).collect()
    }

    fn title(self) -> Markdown {
        let RequestedCheck { stat, modifier, difficulty, visibility, title, .. } = &self.panel.state;
        let modifier = (*modifier != 0).then(|| {
            md!(", with a {} of {}", if *modifier > 0 { "bonus" } else { "penalty" }, modifier.unsigned_abs())
        });
        // Beside a hidden result, the number to reach is the GM's business.
        let against = difficulty
            .filter(|_| *visibility == Visibility::Everyone)
            .map(|target| md!(" against {}", target));
        md!("The GM asks for a test of {}{}{}", title.as_ref().unwrap_or(stat), against, modifier)
    }

    fn buttons(self, is_waiting: bool) -> impl Iterator<Item = Button> {
        let Panel { id, state, .. } = self.panel;
        let to = |step| Action::Table(self.campaign, AtTable::Request(*id, step));
        let buttons = [
            is_waiting.then(|| Action::Table(self.campaign, AtTable::Answer(*id)).main("Roll")),
            (is_waiting && state.has_choices).then(|| to(RequestMove::Choose).plain("Roll, using…")),
        ];
        let labels = state.unfated.iter().flat_map(|roll| fate_labels(self.terms, &roll.sequels));
        let labels = labels.unique_by(|(label, _)| label.clone());
        let fate: Vec<_> = labels.map(|(label, sequel)| to(RequestMove::Fate(sequel)).plain(label)).collect();
        let rest = is_waiting.then(|| to(RequestMove::Rest).plain("Roll for the rest"));
        let nudge = is_waiting.then(|| super::nudge::button(self.campaign, *id));
        buttons.into_iter().flatten().chain(fate).chain(rest).chain(nudge)
    }

    fn message(self) -> Message {
        let RequestedCheck { visibility, reason, passes, .. } = &self.panel.state;
        let lines = self.asked().map(|(character, result)| {
            let awaited = || md!("… {} has yet to roll", character.name);
            result.map_or_else(awaited, |result| md!("**{}** {}", character.name, result))
        });
        let reason = (!reason.is_empty()).then(|| md!("*{}*", reason));
        let is_waiting = self.asked().any(|(_, result)| result.is_none());
        let card = Card::new(self.title(), clipped(reason.into_iter().chain(lines), most::DESCRIPTION))
            .tone(match (passes.contains(&true), passes.contains(&false)) {
                _ if is_waiting => Tone::Waiting,
                (true, false) => Tone::Done,
                (false, true) => Tone::Failed,
                _ => Tone::Plain,
            })
            .footer(match visibility {
                Visibility::Everyone => "",
                Visibility::Blind => "Only the GMs see the results.",
                Visibility::Me | Visibility::Gm => "Each result goes to its player and the GMs.",
            });
        let text = Markdown::join(self.awaited().into_iter().map(mention), " ");
        Message { text, ..card.into() }.buttons(self.buttons(is_waiting))
    }
}

pub fn posted(place: ChannelId) -> Private {
    Private::text(md!("The request is posted in {}.", channel(place)))
}

/// The menu of what a character could use. Picking from it rolls.
pub fn choices(
    campaign: CampaignId,
    id: RequestId,
    character: &CharacterSummary,
    usable: &[Situational],
) -> Private {
    let options = usable.iter().map(|Situational { label, amount, when }| {
        let amount = amount.map(|amount| format!(" {amount:+}")).unwrap_or_default();
        option(&Token::of(label), format!("{label}{amount}"), when)
    });
    let menu = Action::Table(campaign, AtTable::Request(id, RequestMove::Using(character.id)))
        .menu("Using", options);
    let text = md!("What is **{}** using? Pick all that apply, and the dice are rolled.", character.name);
    Private::new(Message::text(text).menu(Menu { most: limits::USING, ..menu }))
}

/// In place of the result of someone whom the rules don't let try.
pub fn unable(cause: &Refusal) -> String {
    format!("can't try: {}", text::shorten(&cause.to_string(), limits::REASON))
}

/// The checks that a GM has made for a group of `size`.
pub fn party_table(
    _: Gm,
    heading: Heading,
    rows: &[(&CharacterSummary, Result<Checked, Refusal>)],
    size: usize,
) -> Private {
    let lines = rows.iter().map(|(character, row)| {
        md!("**{}** {}", character.name, row.as_ref().map_or_else(unable, on_one_line))
    });
    let body = clipped_from(lines, size.saturating_sub(rows.len()), most::DESCRIPTION);
    let card = Card::new(md!("A test of {}", heading.to_string()), body).tone(Tone::Secret);
    Private::new(card.footer("/history keeps these among the hidden rolls."))
}
