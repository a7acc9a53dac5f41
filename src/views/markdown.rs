//! Small pieces of Discord's Markdown, and fitting lines to its limits.

use itertools::join;

use crate::chat::Card;
use crate::ids::{ChannelId, MemberId};
use crate::limits::discord as most;
use crate::rules::{Body, Section};
use crate::text::{self, Inline, Markdown, md};
use crate::time::Time;

/// What a card's fields can hold, leaving room for a title, a short body and a footer.
const PAGE: usize = 4_400;

pub fn bold(words: impl Inline) -> Markdown {
    md!("**{}**", words)
}

/// Shows the member's name. It pings only those whom the message lists to be notified.
pub fn mention(member: MemberId) -> Markdown {
    md!("<@{}>", member.0)
}

/// An author, who may have erased their data.
pub fn author(member: Option<MemberId>) -> Markdown {
    member.map_or_else(|| "a former member".into(), mention)
}

pub fn channel(channel: ChannelId) -> Markdown {
    md!("<#{}>", channel.0)
}

/// The date, in each reader's own zone.
pub fn day(time: Time) -> Markdown {
    md!("<t:{}:d>", time.0)
}

pub fn moment(time: Time) -> Markdown {
    md!("<t:{}:f>", time.0)
}

/// `3 hours ago`.
pub fn ago(time: Time) -> Markdown {
    md!("<t:{}:R>", time.0)
}

/// `: held the door`, or nothing.
pub fn because(reason: &str) -> Option<Markdown> {
    (!reason.is_empty()).then(|| md!(": {}", reason))
}

/// Joins pieces into as few texts of at most `width` as keep each piece whole.
pub fn pack(
    pieces: impl IntoIterator<Item = Markdown>,
    separator: &'static str,
    width: usize,
) -> Vec<Markdown> {
    let mut packed: Vec<Markdown> = Vec::new();
    for piece in pieces {
        match packed.last_mut() {
            Some(last) if text::width(last) + separator.len() + text::width(&piece) <= width => {
                last.push(separator, piece);
            }
            _ => packed.push(piece),
        }
    }
    packed
}

/// As many lines as fit, then a count of the rest.
pub fn clipped(lines: impl IntoIterator<Item = Markdown>, width: usize) -> Markdown {
    clipped_from(lines, 0, width)
}

/// The same for the first lines of a list that has `unread` more.
pub fn clipped_from(lines: impl IntoIterator<Item = Markdown>, unread: usize, width: usize) -> Markdown {
    let mut packed = pack(lines, "\n", width.saturating_sub(20)).into_iter();
    let shown = packed.next().unwrap_or_default();
    match unread + packed.map(|rest| rest.lines().count()).sum::<usize>() {
        0 => shown,
        more => md!("{}\n…and {} more", shown, more),
    }
}

/// A section as one field of a card, or several if it is long.
fn fields(section: &Section) -> Vec<(Markdown, Markdown)> {
    let values = match &section.body {
        Body::List(items) => pack(items.iter().map(Markdown::of), ", ", most::FIELD_VALUE),
        Body::Facts(facts) => {
            pack(facts.iter().flat_map(|(name, value)| fact(name, value)), "\n", most::FIELD_VALUE)
        }
        Body::Grid(rows) => {
            let lines = grid(rows);
            let width = lines.iter().map(|line| text::width(line) + 1).max().unwrap_or(1);
            let blocks = lines.chunks(((most::FIELD_VALUE - 8) / width).max(1));
            blocks.map(|block| Markdown::block(&block.join("\n"))).collect()
        }
    };
    let title = |index| md!("{}{}", section.title, (index > 0).then_some(" (continued)"));
    values.into_iter().enumerate().map(|(index, value)| (title(index), value)).collect()
}

/// A fact in pieces that each fit a field.
fn fact(name: &str, value: &str) -> Vec<Markdown> {
    let label = (!name.is_empty()).then(|| md!("**{}:**", name));
    let letters: Vec<char> = value.chars().collect();
    // Escaping can double a word, so a very long one is split first.
    let words = letters.split(|&letter| letter == ' ').flat_map(|word| word.chunks(most::FIELD_VALUE / 4));
    let words = words.map(|word| Markdown::of(String::from_iter(word)));
    pack(label.into_iter().chain(words), " ", most::FIELD_VALUE)
}

/// Aligned rows for a block of code.
fn grid(rows: &[Vec<String>]) -> Vec<String> {
    let width =
        |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max();
    let widths: Vec<_> = (0..).map_while(width).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, &width))| {
            if column == 0 { format!("{cell:<width$}") } else { format!("{cell:>width$}") }
        });
        join(cells, "  ").trim_end().into()
    };
    rows.iter().map(line).collect()
}

/// Adds one page of `sections` to a card, and says whether another page follows.
pub fn page_of(mut card: Card, sections: &[Section], page: usize) -> (Card, bool) {
    let (mut current, mut used, mut count) = (0, 0, 0);
    for (name, value) in sections.iter().filter(|section| !section.is_empty()).flat_map(fields) {
        let size = text::width(&name) + text::width(&value);
        if used + size > PAGE || count == most::FIELDS {
            (current, used, count) = (current + 1, 0, 0);
        }
        (used, count) = (used + size, count + 1);
        if current == page {
            card = card.field(name, value);
        }
    }
    (card, current > page)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_fact_is_paged_and_loses_nothing() {
        let sections = [Section::facts("Story", [("", "*".repeat(4_000))])];
        let pages = [0, 1, 2].map(|page| page_of(Card::default(), &sections, page));
        let values = || pages.iter().flat_map(|(card, _)| &card.fields).map(|(_, value)| value);
        assert_eq!(values().map(|value| value.matches("\\*").count()).sum::<usize>(), 4_000);
        assert!(values().all(|value| value.len() <= most::FIELD_VALUE));
        assert!(pages[0].1 && !pages[2].1);
    }

    #[test]
    fn clipped_lines_are_counted() {
        assert_eq!(
            clipped(["aaaa", "bbbb", "cccc", "dddd"].map(Markdown::from), 29),
            "aaaa\nbbbb\n…and 2 more"
        );
    }
}
