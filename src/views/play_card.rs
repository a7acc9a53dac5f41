//! A character on a card that fits a phone: the one to play from, and the one that ends a creation.

use indexmap::IndexMap;
use itertools::{Itertools, join};

use super::action::{Action, AtTable, option};
use super::sheet::{TableView, standing};
use super::{figures, track};
use crate::chat::{Card, Menu};
use crate::limits::discord as most;
use crate::rules::procedure::Token;
use crate::rules::{Actor, Armed, Balances, Body, Reading, Section, Terms, TrackId};
use crate::text::{self, Markdown, md};

/// The letters in a line of a phone.
const COLUMNS: usize = 40;
const PLAY_LINES: usize = 24;
const CREATED_LINES: usize = 22;
/// The most letters of one label's value. The full sheet has the rest.
const VALUE: usize = 110;
/// The places in the Check menu that features keep, however many stats there are.
const FEATURE_CHECKS: usize = 10;

/// Lines about one thing, the most useful first.
type Block = Vec<Markdown>;

pub(super) fn card(view: &TableView, balances: &Balances) -> Card {
    let TableView { actor, character, terms, .. } = view;
    let readings = actor.readings(&character.counters, balances);
    let is_quiet = |one: &&Reading| {
        let rule = actor
            .common()
            .tracks
            .get(&one.counter.name)
            .filter(|_| matches!(one.counter.id, TrackId::Declared(..)));
        one.value == one.counter.start && rule.is_some_and(|rule| rule.quiet)
    };
    let tracks = readings
        .iter()
        .filter(|one| !is_quiet(one))
        .filter_map(|one| labelled(&one.counter.name, &track::show(terms, one)));
    let groups = [
        vec![scores(actor), words(actor)],
        vec![weapons(actor), armour(actor)],
        vec![health(view), tracks.collect(), figured(view.accounts(balances))],
    ];
    let card = Card::new(title(terms, &character.name), standing(character)).footer(view.provenance());
    filled(card, groups, PLAY_LINES)
}

/// `lead` follows the character's summary.
pub(super) fn created(actor: &Actor, name: &str, lead: &Markdown) -> Card {
    let life = actor.vitality().and_then(|life| labelled(&life.name, &life.most.to_string()));
    let features = actor.own_features().iter().map(|one| one.name.as_str()).unique();
    let groups = [
        vec![scores(actor), life.into_iter().collect(), words(actor)],
        vec![weapons(actor), armour(actor)],
        vec![abreast(features.map(Markdown::of))],
    ];
    let body = md!("{} · {}", text::shorten(&actor.sheet().summary(), VALUE), lead);
    filled(Card::new(title(actor.game().terms(), name), body), groups, CREATED_LINES)
}

/// A name after the game's emblem.
pub(super) fn title(terms: &Terms, name: &str) -> Markdown {
    md!("{}{}", terms.emblem.map(|emblem| format!("{emblem} ")), name)
}

fn labelled(label: &str, value: &str) -> Option<Markdown> {
    (!value.is_empty()).then(|| md!("**{}** {}", label, text::shorten(&text::one_line(value), VALUE)))
}

fn scores(actor: &Actor) -> Block {
    figured(actor.sheet().glance())
}

fn words(actor: &Actor) -> Block {
    actor.sheet().words().iter().filter_map(|(label, words)| labelled(label, words)).collect()
}

fn figured(figures: Vec<(String, String)>) -> Block {
    abreast(figures.into_iter().map(|(label, figure)| md!("{} **{}**", label, figure)))
}

/// The one in hand leads, and is marked.
fn weapons(actor: &Actor) -> Block {
    let held = actor.in_hand().map(Armed::name);
    let weapons = actor.weapons().sorted_by_key(|armed| Some(armed.name()) != held);
    let lines = weapons.map(|armed| {
        let mark = if Some(armed.name()) == held { "▸" } else { "▹" };
        md!("{} **{}** {}", mark, armed.name(), figures::weapon(actor, armed))
    });
    lines.collect()
}

fn armour(actor: &Actor) -> Block {
    labelled("Armour", &figures::armour(actor)).into_iter().collect()
}

fn health(TableView { actor, character, terms, .. }: &TableView) -> Block {
    let life = actor.vitality().map(|life| {
        let state = life.reached().map(|threshold| format!(", {}", threshold.name));
        md!("**{}** {}{}", life.name, track::gauge(terms, life.left(), Some(life.most)), state)
    });
    let wounds = join(figures::wounds(actor), ", ");
    let has_locations = actor.common().locations.names().next().is_some();
    let wounds = labelled("Wounds", if wounds.is_empty() && has_locations { "none" } else { &wounds });
    let conditions = labelled("Conditions", &figures::conditions(actor, &character.profile.conditions));
    [life, wounds, conditions, labelled("Injuries", &character.profile.injuries)]
        .into_iter()
        .flatten()
        .collect()
}

/// Short pieces side by side, so that a phone never parts one from its label.
fn abreast(pieces: impl Iterator<Item = Markdown>) -> Block {
    let mut lines = Block::new();
    for piece in pieces {
        match lines.last_mut() {
            Some(last) if height(&md!("{} · {}", *last, piece)) == 1 => last.push(" · ", piece),
            _ => lines.push(piece),
        }
    }
    lines
}

/// About how many lines a phone wraps one line of Markdown to.
fn height(line: &str) -> usize {
    let shown = |word: &str| {
        if word.starts_with("<@") {
            "@member".len()
        } else {
            word.chars().filter(|&c| c != '*' && c != '\\').count()
        }
    };
    let (mut lines, mut used) = (1, 0);
    for width in line.split_whitespace().map(shown) {
        if used > 0 && used + 1 + width > COLUMNS {
            (lines, used) = (lines + 1, 0);
        }
        used += usize::from(used > 0) + width;
        while used > COLUMNS {
            (lines, used) = (lines + 1, used - COLUMNS);
        }
    }
    lines
}

/// Adds groups of blocks to a card's body. Where they won't fit in `lines`, the tallest blocks lose their ends.
fn filled<const N: usize>(card: Card, mut groups: [Vec<Block>; N], lines: usize) -> Card {
    let frame = [&*card.title, &*card.body, card.footer.as_str()];
    let room = lines.saturating_sub(frame.into_iter().filter(|part| !part.is_empty()).map(height).sum());
    let tall = |block: &Block| block.iter().map(|line| height(line)).sum::<usize>();
    let used = |groups: &[Vec<Block>]| groups.iter().flatten().map(tall).sum::<usize>();
    let is_cut = used(&groups) > room;
    groups.iter_mut().flatten().for_each(|block| block.truncate(room));
    while used(&groups) > room.saturating_sub(is_cut.into()) {
        groups.iter_mut().flatten().max_by_key(|block| tall(block)).and_then(Vec::pop);
    }
    let gap = if !is_cut && used(&groups) + N <= room { "\n\n" } else { "\n" };
    let groups = groups.into_iter().map(|group| Markdown::lines_of(group.into_iter().flatten()));
    let more = is_cut.then(|| Markdown::from("-# The full sheet has more."));
    let parts = std::iter::once(card.body.clone()).chain(groups).chain(more);
    Card { body: Markdown::join(parts.filter(|part| !part.is_empty()), gap), ..card }
}

/// What the character is likeliest to test: the stats that their sheet shows, and their own features.
pub(super) fn checks(view: &TableView) -> Menu {
    let actor = &view.actor;
    let (glance, all) = (actor.sheet().glance(), actor.sheet().stats());
    // A sheet can list one stat twice, by its letters and in words.
    let spelt_out: Vec<_> = all
        .iter()
        .filter_map(|stat| actor.game().stat_in_words(stat).filter(|words| words != stat))
        .collect();
    let stats: Vec<_> = all.iter().filter(|stat| !spelt_out.contains(&stat.as_str())).collect();
    let score = |stat: &str| glance.iter().find(|(label, _)| text::same(label, stat)).map(|(_, score)| score);
    let features: IndexMap<_, _> = actor
        .testable()
        .filter(|(one, test)| {
            let is_stat = |name: &str| all.iter().any(|stat| text::same(stat, name));
            is_stat(test) && !is_stat(&one.name)
        })
        .map(|(one, test)| (one.name.as_str(), test))
        .collect();
    let features = features.into_iter().take(FEATURE_CHECKS.max(most::CHOICES.saturating_sub(stats.len())));
    let features: Vec<_> =
        features.map(|(name, test)| option(&Token::of(name), name, format!("Tests {test}"))).collect();
    let layout = actor.sheet().layout();
    let is_shown = |stat: &str| score(stat).is_some() || layout.iter().any(|section| lists(section, stat));
    let stats =
        stats.into_iter().sorted_by_cached_key(|stat| !is_shown(stat)).take(most::CHOICES - features.len());
    let stats = stats.map(|stat| {
        let detail = actor.game().stat_in_words(stat).into_iter().chain(score(stat).map(String::as_str));
        option(&Token::of(stat), stat, join(detail, " "))
    });
    Action::Table(view.campaign, AtTable::Check(view.character.id)).menu("Check", stats.chain(features))
}

fn lists(section: &Section, stat: &str) -> bool {
    match &section.body {
        Body::List(items) => items.iter().any(|item| item.starts_with(stat)),
        Body::Grid(rows) => rows.iter().filter_map(|row| row.first()).any(|cell| cell.starts_with(stat)),
        Body::Facts(_) => false,
    }
}
