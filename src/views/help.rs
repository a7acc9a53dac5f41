//! The pages of `/help` on commands and on a game's rules, and what a search finds.

use super::action::{Action, Anywhere, Shortcut, option};
use super::markdown::page_of;
use super::paging::{paged, pager};
use super::{Private, guides};
use crate::chat::{Card, Control, Menu, Message};
use crate::dice::GameRoll;
use crate::rules::Topic;
use crate::rules::file::Source;
use crate::rules::procedure::Token;
use crate::text::{self, Markdown, md};

/// The lines of a list that fit a phone.
const LIST_PAGE: usize = 15;

/// The way to a subject's page.
#[derive(Clone)]
pub struct Link {
    pub token: Token,
    pub label: String,
}

pub(super) fn menu(placeholder: &str, links: impl IntoIterator<Item = Link>) -> Menu {
    let options = itertools::Itertools::unique_by(links.into_iter(), |link| link.token.0);
    Action::from(Anywhere::Subjects)
        .menu(placeholder, options.map(|link| option(&link.token, link.label, "")))
}

/// One page of a topic, and whether another follows.
pub(super) fn topic_card(topic: &Topic, page: usize) -> (Card, bool) {
    page_of(
        Card::new(Markdown::of(&topic.name), Markdown::of(&topic.text).shortened(1_200)),
        &topic.sections,
        page,
    )
}

pub fn topic(game: &str, topic: &Topic, (token, page): (Token, usize), is_at_table: bool) -> Private {
    let source = match topic.source {
        Source::Book => "figures from the book, unless marked house",
        Source::Srd => "figures from the SRD, unless marked house",
        Source::House => "a house rule",
    };
    let (card, more) = topic_card(topic, page);
    let shop = (is_at_table && topic.listing.is_some()).then(|| Shortcut::Shop.button());
    Private::new(card.footer(format!("{game} · {} · {source}", topic.kind)))
        .buttons(pager(page, more, |page| Anywhere::Help(token, page).into()).into_iter().chain(shop))
}

pub fn game_roll(roll: &GameRoll) -> Private {
    let names = roll.also.iter().cloned().chain(roll.short_forms()).map(|name| Markdown::code(&name));
    let card = Card::new(Markdown::of(&roll.title), Markdown::of(&roll.about))
        .field(
            "Type",
            md!(
                "{}\nFor example, {}",
                Markdown::code(&roll.usage()),
                Markdown::code(&format!("/roll dice:{}", roll.example))
            ),
        )
        .field("Also called", Markdown::join(names, " "))
        .footer("What is in square brackets can be left out. /odds takes it too.");
    Private::new(card)
}

/// One line of a list.
pub struct Listed<'a> {
    pub name: &'a str,
    pub price: Option<String>,
    pub token: Token,
}

/// All the subjects of one kind.
pub fn list(name: &str, members: &[Listed], (token, page): (Token, usize), is_at_table: bool) -> Private {
    let (shown, page, more) = paged(members, page, LIST_PAGE);
    let line = |one: &Listed| md!("{}{}", one.name, one.price.as_ref().map(|price| md!(" · {}", price)));
    let first = page * LIST_PAGE;
    let card = Card::new(Markdown::of(name), Markdown::lines_of(shown.iter().map(line))).footer(format!(
        "{} to {} of {}",
        first + 1,
        first + shown.len(),
        members.len()
    ));
    let links = shown.iter().map(|one| Link { label: one.name.into(), token: one.token });
    let shop = (is_at_table && shown.iter().any(|one| one.price.is_some())).then(|| Shortcut::Shop.button());
    Private::new(Message::from(card).menu(menu("Read about…", links)))
        .buttons(pager(page, more, |page| Anywhere::Help(token, page).into()).into_iter().chain(shop))
}

/// Offers a search's other results under its best, unless that has a menu of its own.
pub fn see_also(Private(page): Private, others: Vec<Link>) -> Private {
    let has_menu = page.controls.iter().any(|row| matches!(row, Control::Menu(_)));
    Private(if has_menu { page } else { page.menu(menu("See also…", others)) })
}

/// The first of `count` pages that have the words, though none is called that.
pub fn mentions(typed: &str, links: Vec<Link>, count: usize) -> Private {
    let names = Markdown::lines_of(links.iter().take(LIST_PAGE).map(|link| Markdown::of(&link.label)));
    let footer = if count > LIST_PAGE {
        format!("{count} in all. Another word narrows it down.")
    } else {
        String::new()
    };
    let card = Card::new(md!("Pages with \"{}\"", text::shorten(typed, 60)), names).footer(footer);
    Private::new(Message::from(card).menu(menu("Read about…", links)))
}

pub fn nothing(typed: &str, is_at_table: bool) -> Private {
    let hint = if is_at_table { "Try another word, or ask your GM." } else { "Try another word." };
    let text = md!("⚠️ I have nothing on \"{}\". {}", text::shorten(typed, 100), hint);
    Private::new(Message::text(text).menu(guides::menu(false)))
}

/// Each option comes as it is typed, with what it is for.
pub fn command(
    path: &str,
    about: &str,
    example: &str,
    options: impl Iterator<Item = (String, &'static str)>,
) -> Private {
    let options =
        Markdown::lines_of(options.map(|(usage, about)| md!("{} {}", Markdown::code(&usage), about)));
    Private::new(Card::new(
        md!("/{}", path),
        md!("{}.\n{}\n\n{}", about, Markdown::code(example), options).trimmed(),
    ))
}

/// The commands that start with `words`: each one's path, and what it does.
pub fn family(words: &str, commands: impl Iterator<Item = (&'static str, &'static str)>) -> Private {
    let lines = Markdown::lines_of(commands.map(|(path, about)| md!("`/{}` {}", path, about)));
    Private::new(Card::new(md!("/{}", words), lines).footer("/help with a whole command shows its options."))
}
