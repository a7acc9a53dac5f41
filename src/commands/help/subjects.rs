//! Everything that `/help` has a page on, for one member in one place.

use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Either;
use strum::VariantArray;

use super::reference::families;
use crate::commands::frame::context::Context;
use crate::commands::frame::failure::Result;
use crate::commands::frame::rules_cache::Rulebook;
use crate::commands::registry::{about_family, all};
use crate::dice::{GameRoll, game_rolls};
use crate::rules::procedure::Token;
use crate::rules::{Body, Game, Role, SYSTEMS, Shelf, Topic, Weapon};
use crate::store::access::Viewer;
use crate::text;
use crate::views::guides::{self, GUIDES, Guide};
use crate::views::help::Link;

/// The rules that a look-up searches: this campaign's, or else every game's.
pub struct Library<'a> {
    pub viewer: Option<&'a Viewer>,
    books: Vec<Book>,
}

pub struct Book {
    pub title: &'static str,
    pub rules: Arc<Rulebook>,
    /// Its subjects needn't say which game they are of.
    is_alone: bool,
}

/// The topics of one kind.
pub struct List<'a> {
    pub name: String,
    other_names: &'static [&'static str],
    pub members: Vec<&'a Topic>,
}

pub enum Subject<'a> {
    /// A command's whole path, or the first word of several.
    Commands(&'static str),
    NextSteps,
    HowToPlay(&'a Book),
    Guide(&'static Guide),
    List(&'a Book, List<'a>),
    Topic(&'a Book, &'a Topic),
    GameRoll(&'static GameRoll),
    /// The list of them all.
    GameRolls,
}

impl<'a> Library<'a> {
    pub fn open(ctx: &Context, viewer: Option<&'a Viewer>) -> Result<Self> {
        let book = |title, rules| Book { title, rules, is_alone: viewer.is_some() };
        let books = match viewer.map(|viewer| &viewer.campaign) {
            Some(campaign) => vec![book(campaign.system.title, ctx.rulebook(campaign)?)],
            None => SYSTEMS
                .iter()
                .map(|system| Ok(book(system.title, ctx.built_in(system)?)))
                .collect::<Result<_>>()?,
        };
        Ok(Self { viewer, books })
    }

    pub fn is_at_table(&self) -> bool {
        self.viewer.is_some()
    }

    /// Of two that fit a search equally, the earlier comes first.
    pub fn subjects(&self) -> Vec<Subject<'_>> {
        let mut subjects = vec![Subject::NextSteps];
        subjects.extend(self.books.iter().map(Subject::HowToPlay));
        subjects.extend(GUIDES.iter().map(Subject::Guide));
        // Stat blocks are for a campaign's GMs, whose foes they are.
        let sees_foes = self.viewer.is_some_and(Viewer::is_gm);
        for book in &self.books {
            let topics = book.rules.topics().iter().filter(|topic| sees_foes || topic.role != Role::Foe);
            let list = |list| Subject::List(book, list);
            subjects.extend(shelves(&*book.rules.game, topics.clone()).map(list));
            subjects.extend(topics.clone().map(|topic| Subject::Topic(book, topic)));
            subjects.extend(kinds(topics).map(list));
        }
        let paths = all().map(|command| command.path).filter(|path| path.contains(' '));
        subjects.extend(families().into_iter().chain(paths).map(Subject::Commands));
        subjects.extend([Subject::GameRolls].into_iter().chain(game_rolls().iter().map(Subject::GameRoll)));
        subjects
    }
}

fn shelves<'a>(game: &dyn Game, topics: impl Iterator<Item = &'a Topic>) -> impl Iterator<Item = List<'a>> {
    let goods: Vec<_> = topics.filter(|topic| topic.listing.is_some()).collect();
    let on = |&shelf: &Shelf| {
        let other_names: &[_] = match shelf {
            Shelf::Weapons => &["arms"],
            Shelf::Ammunition => &["ammo", "bullets"],
            Shelf::Armour => &["armor"],
            Shelf::Bionics => &["cybernetics", "implants"],
            Shelf::Gear => &["tools", "supplies"],
        };
        let members =
            goods.iter().copied().filter(|topic| topic.listing.is_some_and(|listing| listing.shelf == shelf));
        List { name: shelf.title().into(), other_names, members: members.collect() }
    };
    let shelves: Vec<_> = Shelf::VARIANTS.iter().map(on).collect();
    let is_ranged = |topic: &&Topic| {
        game.feature(&topic.name).and_then(|feature| feature.rule.weapon()).is_some_and(Weapon::is_ranged)
    };
    let members = goods.iter().copied().filter(is_ranged).collect();
    let ranged = List { name: "Ranged weapons".into(), other_names: &["guns", "firearms"], members };
    let other_names = &["prices", "equipment", "goods", "items", "for sale"];
    let whole = List { name: "Price list".into(), other_names, members: goods };
    shelves.into_iter().chain([ranged, whole]).filter(|list| !list.members.is_empty())
}

/// A list for each of the game's own kinds, and for what they are all called in other games.
fn kinds<'a>(topics: impl Iterator<Item = &'a Topic>) -> impl Iterator<Item = List<'a>> {
    let mut by_kind = IndexMap::<_, Vec<_>>::new();
    for topic in topics.filter(|topic| topic.listing.is_none()) {
        // `Basic career` and `Advanced career` are one list.
        let kind = if topic.role == Role::Career { topic.kind.rsplit(' ').next() } else { None };
        by_kind.entry(kind.unwrap_or(topic.kind)).or_default().push(topic);
    }
    by_kind.into_iter().map(|(kind, members)| {
        let other_names: &[_] = match members.first().map(|topic| topic.role) {
            Some(Role::Species) => &["species", "races", "ancestries"],
            Some(Role::Class) => &["classes"],
            Some(Role::Career) => &["careers", "jobs", "professions"],
            Some(Role::Foe) => &["foes", "enemies", "monsters", "bestiary"],
            _ if ["Characteristic", "Attribute"].contains(&kind) => {
                &["stats", "attributes", "characteristics", "scores"]
            }
            _ => &[],
        };
        let name = if kind == "Species" { kind.into() } else { text::capitalised(&text::pluralised(kind)) };
        List { name, other_names, members }
    })
}

impl Subject<'_> {
    pub fn name(&self) -> &str {
        match self {
            Self::Commands(words) => words,
            Self::NextSteps => "What now?",
            Self::HowToPlay(_) => guides::HOW_TO_PLAY,
            Self::Guide(guide) => guide.title,
            Self::List(_, list) => &list.name,
            Self::Topic(_, topic) => &topic.name,
            Self::GameRoll(roll) => &roll.title,
            Self::GameRolls => "Game rolls",
        }
    }

    /// Names that find it only when they are all that was typed. Many are common words, such as `save`.
    pub fn typed_names(&self) -> impl Iterator<Item = &str> {
        let roll = if let Self::GameRoll(roll) = self { Some(roll) } else { None };
        roll.into_iter().flat_map(|roll| [&roll.name].into_iter().chain(&roll.also)).map(String::as_str)
    }

    pub fn other_names(&self) -> impl Iterator<Item = &str> {
        let fixed: &[_] = match self {
            Self::Topic(_, topic) => return Either::Left(topic.other_names.iter().map(String::as_str)),
            Self::Commands(_) | Self::GameRoll(_) => &[],
            Self::GameRolls => &["other games", "systems", "dice systems"],
            Self::NextSteps => &["what can I do", "what do I do", "what next", "commands", "stuck"],
            Self::HowToPlay(_) => {
                &["how do I play", "basics", "beginner", "new player", "getting started", "start", "tutorial"]
            }
            Self::Guide(guide) => guide.other_names,
            Self::List(_, list) => list.other_names,
        };
        Either::Right(fixed.iter().copied())
    }

    /// What sort of thing it is, and in which game if there are several.
    pub fn kinds(&self) -> impl Iterator<Item = &'static str> {
        let (kind, book) = match self {
            Self::Commands(_) => (Some("Command"), None),
            Self::GameRoll(_) => (Some("Game roll"), None),
            Self::NextSteps | Self::Guide(_) | Self::GameRolls => (None, None),
            Self::HowToPlay(book) => (None, Some(book)),
            Self::List(book, _) => (Some("List"), Some(book)),
            Self::Topic(book, topic) => (Some(topic.kind), Some(book)),
        };
        kind.into_iter().chain(book.filter(|book| !book.is_alone).map(|book| book.title))
    }

    /// All that its page says.
    pub fn texts(&self) -> Vec<&str> {
        match self {
            Self::Commands(words) => vec![about_family(words)],
            // Other games' words would crowd out this game's.
            Self::NextSteps | Self::List(..) | Self::GameRoll(_) | Self::GameRolls => Vec::new(),
            Self::HowToPlay(book) => vec![&book.rules.terms().how_to_play],
            Self::Guide(guide) => vec![guide.text],
            Self::Topic(_, topic) => {
                let facts = topic.sections.iter().flat_map(|section| match &section.body {
                    Body::Facts(facts) => &facts[..],
                    Body::List(_) | Body::Grid(_) => &[],
                });
                facts.map(|(_, words)| words.as_str()).chain([topic.text.as_str()]).collect()
            }
        }
    }

    /// `Trooper (Career)`, which tells apart subjects that share a name.
    pub fn label(&self) -> String {
        match (self, itertools::join(self.kinds(), ", ")) {
            (Self::Commands(words), _) => format!("/{words}"),
            (_, kinds) if kinds.is_empty() => self.name().into(),
            (_, kinds) => format!("{} ({kinds})", self.name()),
        }
    }

    pub fn link(&self) -> Link {
        let label = self.label();
        Link { token: Token::of(&label), label }
    }

    /// A button of format 1 never names the game.
    pub fn answers_to(&self, token: Token) -> bool {
        self.link().token == token
            || matches!(self, Self::Topic(_, topic) if Token::of(&format!("{} ({})", topic.name, topic.kind)) == token)
    }
}
