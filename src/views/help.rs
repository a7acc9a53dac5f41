//! Look-ups in a game's rules.

use super::Private;
use super::action::{Action, Anywhere, pager};
use super::markdown::page_of;
use crate::chat::Card;
use crate::rules::Topic;
use crate::rules::file::Source;
use crate::rules::procedure::Token;
use crate::text::{self, Plain};

/// `Trooper (Career)`, which tells apart topics that share a name.
pub fn label(topic: &Topic) -> String {
    format!("{} ({})", topic.name, topic.kind)
}

pub fn topic(game: &str, topic: &Topic, page: usize) -> Private {
    let source = match topic.source {
        Source::Book => "figures from the book, unless marked house",
        Source::Srd => "figures from the SRD, unless marked house",
        Source::House => "a house rule",
    };
    let card =
        Card::new(Plain(&topic.name).to_string(), text::shorten(&Plain(&topic.text).to_string(), 1_200));
    let (card, more) =
        page_of(card.footer(format!("{game} · {} · {source}", topic.kind)), &topic.sections, page);
    Private::new(card)
        .buttons(pager(page, more, |page| Action::from(Anywhere::Help(Token::of(&label(topic)), page))))
}
