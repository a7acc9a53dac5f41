//! The moments that get a card of their own: a death, a promotion and a level.

use itertools::{Itertools, join};

use super::Public;
use super::draft::log_lines;
use super::markdown::clipped;
use crate::chat::{Attachment, Card, Message, Tone};
use crate::rules::procedure::LogLine;
use crate::rules::{Offer, Terms};
use crate::store::characters::CharacterSummary;
use crate::text::{self, Markdown, md};

/// The letters of one group of what a promotion opens.
const OPENED: usize = 150;

/// `how` they died, if that is known.
pub(super) fn epitaph(name: &str, summary: &str, how: Option<Markdown>) -> Card {
    let lines = Markdown::lines_of([Markdown::of(summary)].into_iter().chain(how));
    Card::new(md!("🕯️ {} is dead", name), lines)
        .tone(Tone::Failed)
        .footer("Their sheet and their story are kept.")
}

pub fn death(character: &CharacterSummary, reason: &str, portrait: Option<Vec<u8>>) -> Public {
    let how = (!reason.is_empty()).then(|| md!("*{}*", reason));
    pictured(epitaph(&character.name, &character.summary, how), portrait)
}

/// A new career or a new level.
pub struct Promotion<'a> {
    pub terms: &'a Terms,
    /// As they now are.
    pub character: &'a CharacterSummary,
    pub summary: &'a str,
    pub log: &'a [LogLine],
    /// What can be bought now, or worked towards, that couldn't before.
    pub opened: Vec<Offer>,
    pub portrait: Option<Vec<u8>>,
}

impl Promotion<'_> {
    pub fn public(self) -> Public {
        // The log opens with the choice of a level's class, which the summary has too.
        let level = self.summary.split_once(": ").map(|(level, _)| format!("{level}: "));
        let is_news = |line: &Markdown| level.as_ref().is_none_or(|level| !line.starts_with(level));
        let gains = [md!("**{}**", self.summary)].into_iter().chain(log_lines(self.log).filter(is_news));
        // A gist that is no name, such as `roll on the Citizen table`, means little out of its place.
        let groups = self
            .opened
            .iter()
            .filter(|offer| !gist(&offer.title).starts_with(char::is_lowercase))
            .chunk_by(|offer| &*offer.group);
        let opens = groups.into_iter().map(|(group, offers)| {
            md!(
                "**{}:** {}",
                group,
                text::shorten(&join(offers.map(|offer| gist(&offer.title)), ", "), OPENED)
            )
        });
        let title = md!("{} {} rises", self.terms.emblem.unwrap_or('★').to_string(), self.character.name);
        let card = Card::new(title, clipped(gains, 1_500))
            .field("This opens", clipped(opens, 1_000))
            .footer(&self.character.summary);
        pictured(card.tone(Tone::Game(self.terms.colour.0)), self.portrait)
    }
}

/// What an offer is for, without its figures and remarks: `Interrogator` of `Career exit: Interrogator`.
fn gist(title: &str) -> &str {
    let named = title.split_once(": ").map_or(title, |(_, name)| name);
    let end = named.find(|letter: char| letter.is_ascii_digit() || matches!(letter, '(' | ','));
    Some(named.split_at(end.unwrap_or(named.len())).0.trim()).filter(|gist| !gist.is_empty()).unwrap_or(named)
}

fn pictured(card: Card, portrait: Option<Vec<u8>>) -> Public {
    Public::new(Message { file: portrait.map(Attachment::portrait), ..card.into() })
}
