//! A session's record, told in sentences.

use std::mem::discriminant;

use itertools::{Itertools, join};

use super::markdown::{bold, mention, pack};
use super::recap::PAGE;
use crate::ids::MemberId;
use crate::rules::{Terms, TrackId};
use crate::store::characters::Status;
use crate::store::journal::notes::{KeptNote, NoteKind, SeenBy};
use crate::store::journal::recap::{Happening, Hero, Recap};
use crate::store::journal::{FightRecord, Foes};
use crate::text::{self, Markdown, md};

/// The letters of a note that are quoted.
const QUOTE: usize = 110;

/// Notes in a row that are quoted. The rest are counted.
const QUOTED: usize = 3;

/// Names or things in one sentence. The rest are counted.
const LISTED: usize = 8;

/// What each fight after the first opens with, in turn.
const LATER: [&str; 3] = ["Later ", "Then ", "After that "];

#[derive(Clone, Copy)]
pub(super) struct Story<'a> {
    pub terms: &'a Terms,
    pub reader: Option<MemberId>,
}

impl Story<'_> {
    /// A fight with its aftermath is one paragraph, and so is a run of notes.
    pub fn paragraphs(self, recap: &Recap) -> Vec<Markdown> {
        let happenings = in_telling_order(&recap.happenings);
        let (mut paragraphs, mut fights, mut is_aftermath) = (vec![Vec::new()], 0, false);
        let (mut fallen, mut was_writing): (&[Hero], _) = (&[], false);
        for run in happenings.chunk_by(|one, next| are_told_together(one, next)) {
            let Some(&first) = run.first() else { continue };
            let belongs = matches!(first, Happening::Became(..) | Happening::Took(..) | Happening::Split(_));
            let is_fight = matches!(first, Happening::Fight(..));
            let is_writing = matches!(first, Happening::Note(_));
            if is_fight || is_writing || was_writing || (is_aftermath && !belongs) {
                paragraphs.push(Vec::new());
            }
            was_writing = is_writing;
            is_aftermath = is_fight || (is_aftermath && belongs);
            let sentences = match first {
                Happening::Fight(fight, down) => {
                    (fallen, fights) = (down, fights + 1);
                    vec![fought(fight, down, fights)]
                }
                Happening::Became(hero, status, reason) => {
                    vec![became(hero, *status, reason, is_aftermath && fallen.contains(hero))]
                }
                Happening::Note(_) => pack(self.notes(run), "\n", PAGE),
                Happening::Joined(_) => vec![joined(run)],
                Happening::Advanced(..) => advanced(run),
                Happening::Took(..) | Happening::Split(_) => self.looted(run),
            };
            paragraphs.last_mut().into_iter().for_each(|last| last.extend(sentences.iter().cloned()));
        }
        paragraphs.push(self.earned(&recap.earned).into_iter().collect());
        paragraphs.into_iter().flat_map(|sentences| pack(sentences, " ", PAGE)).collect()
    }

    /// A line for each clue and for the first few notes. The other notes are counted.
    fn notes(self, run: &[&Happening]) -> Vec<Markdown> {
        let (mut lines, mut notes, mut clues) = (Vec::new(), 0_usize, 0);
        for kept in
            run.iter().filter_map(|one| if let Happening::Note(kept) = one { Some(kept) } else { None })
        {
            let lead = if let (NoteKind::Note, Some(author)) = (kept.note.kind, kept.note.author) {
                notes += 1;
                (notes <= QUOTED).then(|| self.wrote(author, kept.note.seen_by))
            } else {
                clues += 1;
                Some(found(kept, clues > 1))
            };
            let title = (!kept.note.title.is_empty()).then(|| md!(", **{}**", kept.note.title));
            lines.extend(lead.map(|lead| {
                md!("{}{}{}", lead, title, quoted(&kept.note.text).unwrap_or_else(|| ".".into()))
            }));
        }
        let rest = notes.checked_sub(QUOTED).filter(|&rest| rest > 0);
        lines.extend(rest.map(|rest| md!("The journal has {} from then.", in_words(rest, "more note"))));
        lines
    }

    fn wrote(self, author: MemberId, seen_by: SeenBy) -> Markdown {
        let what = match seen_by {
            SeenBy::Table => "a note",
            SeenBy::Me => "a note to yourself",
            SeenBy::Gm => "a note for the GMs",
        };
        md!("{} made {}", if Some(author) == self.reader { "You".into() } else { mention(author) }, what)
    }

    fn looted(self, run: &[&Happening]) -> Vec<Markdown> {
        let taken = run
            .iter()
            .filter_map(|one| if let Happening::Took(hero, item) = one { Some((hero, item)) } else { None });
        let shares = grouped(taken).into_iter().enumerate().map(|(nth, (hero, items))| {
            let things =
                grouped(items.into_iter().map(|item| (item, ()))).into_iter().map(|(item, times)| {
                    Markdown::of(if times.len() == 1 {
                        format!("the {item}")
                    } else {
                        in_words(times.len(), item)
                    })
                });
            md!("**{}** {}with {}", hero.name, (nth == 0).then_some("came away "), listed(things))
        });
        let shares = Some(Markdown::join(shares.take(LISTED), ", and ")).filter(|shares| !shares.is_empty());
        let money = run.iter().fold(0_i64, |sum, one| {
            if let Happening::Split(money) = one { sum.saturating_add(*money) } else { sum }
        });
        let split = (money > 0).then(|| md!("The party split {}.", self.terms.coins.show(money)));
        shares.map(|shares| md!("{}.", shares)).into_iter().chain(split).collect()
    }

    fn earned(self, earned: &[(String, i64)]) -> Option<Markdown> {
        let each =
            earned.iter().map(|(name, xp)| md!("**{}** {}", name, self.terms.amount(TrackId::Xp, *xp)));
        (!earned.is_empty()).then(|| md!("All this earned {}.", listed(each)))
    }
}

fn found(KeptNote { note, holder_name, has_picture, .. }: &KeptNote, is_another: bool) -> Markdown {
    let what = match (has_picture, is_another) {
        (true, _) => "a picture",
        (false, true) => "another clue",
        (false, false) => "a clue",
    };
    match (note.seen_by, holder_name) {
        (SeenBy::Table, None) if is_another => md!("Then came {}", what),
        (SeenBy::Table, None) => md!("The party found {}", what),
        (SeenBy::Table, Some(holder)) => md!("**{}** showed the others {}", holder, what),
        (_, Some(holder)) => md!("Only **{}** saw {}", holder, what),
        (_, None) => md!("Someone who has since left saw {}", what),
    }
}

/// A fight is recorded when it ends, but a death in it is told after it.
fn in_telling_order(happenings: &[Happening]) -> Vec<&Happening> {
    let (mut told, mut last_fight) = (Vec::<&Happening>::new(), 0);
    for happening in happenings {
        let Happening::Fight(_, fallen) = happening else {
            told.push(happening);
            continue;
        };
        let died = |one: &mut &Happening| matches!(one, Happening::Became(hero, Status::Dead, _) if fallen.contains(hero));
        let deaths: Vec<_> = told.extract_if(last_fight.., died).collect();
        told.extend([happening].into_iter().chain(deaths));
        last_fight = told.len();
    }
    told
}

fn are_told_together(one: &Happening, next: &Happening) -> bool {
    let is_loot = |happening: &Happening| matches!(happening, Happening::Took(..) | Happening::Split(_));
    let stands_alone = matches!(one, Happening::Fight(..) | Happening::Became(..));
    (discriminant(one) == discriminant(next) && !stands_alone) || (is_loot(one) && is_loot(next))
}

/// The `nth` fight of the session.
fn fought(FightRecord { foes, rounds, is_won, .. }: &FightRecord, fallen: &[Hero], nth: usize) -> Markdown {
    let named = |Foes { name, count }: &Foes| {
        Markdown::of(match count {
            None => name.clone(),
            Some(1) => text::with_article(name),
            Some(count) => in_words(*count, name),
        })
    };
    let foes = if foes.is_empty() { "its foes".into() } else { listed(foes.iter().map(named)) };
    let party = md!(
        "{}party",
        nth.checked_sub(2).map_or_else(|| "The ".into(), |nth| format!("{}the ", LATER[nth % LATER.len()]))
    );
    let rounds = in_words(*rounds as usize, "round");
    let down = (!fallen.is_empty()).then(|| listed(fallen.iter().map(|hero| bold(&hero.name))));
    match (is_won, down) {
        (Some(true), None) => {
            md!("{} fought {}, and won in {} with everyone still standing.", party, foes, rounds)
        }
        (Some(true), Some(down)) => {
            md!("{} fought {}, and won in {}, though {} went down.", party, foes, rounds, down)
        }
        (Some(false), _) => md!("{} fought {}, and was beaten in {}.", party, foes, rounds),
        (None, None) => md!("{} fought {} for {}, and there it ended.", party, foes, rounds),
        (None, Some(down)) => md!("{} fought {} for {}, and {} went down.", party, foes, rounds, down),
    }
}

fn became(hero: &Hero, status: Status, reason: &str, has_just_fallen: bool) -> Markdown {
    let what = match status {
        Status::Dead if has_just_fallen => "never got up again",
        Status::Dead => "died",
        Status::Alive => "came back",
        Status::Retired | Status::Erased | Status::Campaign => "left the party",
    };
    md!("**{}** {}{}", hero.name, what, quoted(reason).unwrap_or_else(|| ".".into()))
}

fn joined(run: &[&Happening]) -> Markdown {
    let heroes = run
        .iter()
        .filter_map(|one| if let Happening::Joined(hero) = one { Some(bold(&hero.name)) } else { None });
    md!("{} joined the party.", listed(heroes))
}

fn advanced(run: &[&Happening]) -> Vec<Markdown> {
    let advances = run.iter().filter_map(|one| match one {
        Happening::Advanced(hero, what, now) => Some((hero, (what, now))),
        _ => None,
    });
    let sentence = |(hero, advances): (&Hero, Vec<(&String, &Option<String>)>)| {
        let now = advances.iter().rev().find_map(|(what, now)| rise(what, now.as_deref()));
        let lesser =
            advances.iter().filter(|(what, now)| rise(what, now.as_deref()).is_none()).map(|(what, _)| what);
        let lesser = Some(join(lesser, "; ")).filter(|lesser| !lesser.is_empty());
        let lesser = lesser.map(|lesser| md!("grew more able ({})", text::shorten(&lesser, 2 * QUOTE)));
        md!("**{}** {}.", hero.name, listed(now.into_iter().chain(lesser)))
    };
    grouped(advances).into_iter().map(sentence).collect()
}

/// `reached Level 2` for `Level 2: Fast 2`, or else what the advance has made of them, if that is something new.
fn rise(what: &str, now: Option<&str>) -> Option<Markdown> {
    let level =
        what.split_once(": ").filter(|(level, _)| level.ends_with(|last: char| last.is_ascii_digit()));
    level
        .map(|(level, _)| md!("reached {}", level))
        .or_else(|| Some(md!("became {}", text::with_article(now?))))
}

/// `: “The hatch was warm.”`, unless there is nothing to quote.
fn quoted(words: &str) -> Option<Markdown> {
    let words = text::one_line(words);
    let words = text::shorten_between_words(&words, QUOTE);
    (!words.is_empty()).then(|| md!(": “{}{}”", words, words.ends_with(char::is_alphanumeric).then_some(".")))
}

/// `one round`, `four Cultists`, `15 rounds`.
fn in_words(count: usize, name: &str) -> String {
    const NUMBERS: [&str; 11] =
        ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
    let number = NUMBERS.get(count).map_or_else(|| count.to_string(), |&word| word.into());
    format!("{number} {}", if count == 1 { name.into() } else { text::pluralised(name) })
}

/// `Anya, Boris and Cass`.
fn listed(items: impl Iterator<Item = Markdown>) -> Markdown {
    let mut items = items.collect_vec();
    if items.len() > LISTED {
        let rest = items.drain(LISTED - 1..).count();
        items.push(md!("{} more", rest));
    }
    match &items[..] {
        [others @ .., last] if !others.is_empty() => md!("{} and {}", Markdown::join(others, ", "), last),
        _ => items.pop().unwrap_or_default(),
    }
}

/// Each key's values, in the order in which the keys first came.
fn grouped<K: std::hash::Hash + Eq, V>(pairs: impl Iterator<Item = (K, V)>) -> indexmap::IndexMap<K, Vec<V>> {
    let mut groups = indexmap::IndexMap::<K, Vec<V>>::new();
    pairs.for_each(|(key, value)| groups.entry(key).or_default().push(value));
    groups
}
