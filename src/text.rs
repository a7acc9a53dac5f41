//! Members' text: comparing names, finding the nearest one, and keeping text from acting as Markdown.

// The fuzz targets include this file by its path, which would move a module that had none.
#[path = "text/markdown.rs"]
mod markdown;
#[path = "text/plain.rs"]
mod plain;

use icu_properties::CodePointSetData;
use icu_properties::props::DefaultIgnorableCodePoint;
use itertools::join;
use std::borrow::Cow;
use std::fmt::Display;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

pub use self::markdown::{Inline, Markdown};
pub(crate) use self::markdown::{Inserted, md};
pub use self::plain::{Plain, split_link};
use crate::refusal::{Refusal, refusal, refuse};

/// A name as it is compared, worked out once so that it can be found by hash.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(String);

impl Key {
    pub fn of(name: &str) -> Self {
        Self(fold(name))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// The form in which names are compared. Case, spacing, invisible letters and the kind of dash or apostrophe
/// don't count.
pub fn fold(name: &str) -> String {
    if name.is_ascii() {
        spaced(name.chars().map(|letter| letter.to_ascii_lowercase())).collect()
    } else {
        folded(name).collect()
    }
}

/// The form in which names are searched, where accents don't count either.
pub fn unaccented(name: &str) -> String {
    let key = fold(name);
    if key.is_ascii() { key } else { key.nfd().filter(|&letter| !is_combining_mark(letter)).nfc().collect() }
}

/// The words of a text as they are searched. Chinese and Japanese have no spaces, so there each sign counts as one.
pub fn words(text: &str) -> Vec<String> {
    let is_word_by_itself = |letter: char| matches!(letter, '\u{3040}'..='\u{9FFF}');
    let text = unaccented(text);
    let runs = text.split(|letter: char| !letter.is_alphanumeric());
    runs.flat_map(|run| run.split_inclusive(is_word_by_itself)).map(String::from).collect()
}

/// A letter that takes no ink, and so can't tell one name from another.
fn is_invisible(letter: char) -> bool {
    !letter.is_ascii() && CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(letter)
}

/// Whether a reader would see nothing of `name`.
pub fn is_blank(name: &str) -> bool {
    folded(name).next().is_none()
}

fn folded(name: &str) -> impl Iterator<Item = char> {
    spaced(name.chars().filter(|&letter| !is_invisible(letter)).nfkc().flat_map(char::to_lowercase))
}

/// Leaves one space for each run of spaces and dashes, and none at either end.
fn spaced(letters: impl Iterator<Item = char>) -> impl Iterator<Item = char> {
    const BLANK_BRAILLE: char = '\u{2800}';
    let (mut started, mut gap) = (false, false);
    let letters = letters.filter_map(move |letter| {
        if letter.is_whitespace()
            || matches!(letter, '-' | '\u{2010}'..='\u{2015}' | '\u{2212}' | BLANK_BRAILLE)
        {
            gap = started;
            return None;
        }
        started = true;
        let letter = if matches!(letter, '\u{2018}' | '\u{2019}') { '\'' } else { letter };
        Some(std::mem::take(&mut gap).then_some(' ').into_iter().chain([letter]))
    });
    letters.flatten()
}

/// A name's FNV-1a hash. It is the same in every build, so what is stored under it outlives an upgrade.
pub fn hash(name: &str) -> u32 {
    name.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

/// Refuses a name that is blank, too long or not on one line. `what` has it, such as `A track`.
pub fn check_name(what: &str, name: &str) -> Result<(), crate::refusal::Refusal> {
    if is_blank(name) || name.chars().count() > crate::limits::NAME || one_line(name) != name {
        crate::refusal::refuse!(
            "{what} needs a name of 1 to {} characters, on one line.",
            crate::limits::NAME
        );
    }
    Ok(())
}

/// Whether two names are the same to a reader.
pub fn same(one: &str, other: &str) -> bool {
    // Most names part within their first word, which needs no folding to see.
    let plain = |name: &str, place: usize| {
        let bytes = name.as_bytes();
        // What follows a letter could be its accent.
        let is_bare = bytes.get(place + 1).is_none_or(u8::is_ascii);
        bytes
            .get(place)
            .filter(|letter| is_bare && letter.is_ascii_alphanumeric())
            .map(u8::to_ascii_lowercase)
    };
    let mut place = 0;
    loop {
        match (plain(one, place), plain(other, place)) {
            (Some(letter), Some(others)) if letter == others => place += 1,
            (Some(_), Some(_)) => return false,
            (Some(_), None) if other.len() == place => return false,
            (None, Some(_)) if one.len() == place => return false,
            _ => return one.eq_ignore_ascii_case(other) || folded(one).eq(folded(other)),
        }
    }
}

/// The name that `typed` is most likely a slip for, if any is close.
pub fn nearest<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = unaccented(&shorten(typed, crate::limits::NAME));
    let likeness = |name: &str| {
        let name = unaccented(name);
        let whole = strsim::normalized_damerau_levenshtein(&typed, &name);
        // A slip in one word of a longer name, which counts for a little less.
        let by_word = name.split(' ').map(|word| strsim::normalized_damerau_levenshtein(&typed, word));
        let spelling =
            by_word.filter(|&likeness| likeness >= 0.75).fold(whole, |best, word| best.max(word * 0.7));
        if typed.len() > 1 && name.contains(&typed) { spelling.max(0.7) } else { spelling }
    };
    let scored = names.into_iter().map(|name| (likeness(name), name)).filter(|(score, _)| *score >= 0.5);
    scored.reduce(|best, next| if next.0 > best.0 { next } else { best }).map(|(_, name)| name)
}

/// ` Did you mean Swim?`, or nothing when no name is close.
pub fn did_you_mean<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    nearest(typed, names).map_or_else(String::new, |name| format!(" Did you mean {name}?"))
}

/// The items whose name holds every word typed, those that start with it first.
pub fn matching<T>(typed: &str, items: impl IntoIterator<Item = T>, name: impl Fn(&T) -> &str) -> Vec<T> {
    let typed = unaccented(typed);
    let rank = |item: T| {
        let name = unaccented(name(&item));
        typed.split(' ').all(|word| name.contains(word)).then(|| (!name.starts_with(&typed), item))
    };
    let mut found: Vec<_> = items.into_iter().filter_map(rank).collect();
    found.sort_by_key(|(later, _)| *later);
    found.into_iter().map(|(_, item)| item).collect()
}

/// The items that `typed` could name, and the others. A whole name is preferred to some of its words, and accents
/// count only between two names that differ in nothing else.
pub fn fitting<T>(
    typed: &str,
    items: impl IntoIterator<Item = T>,
    name: impl Fn(&T) -> &str,
) -> (Vec<T>, Vec<T>) {
    let (key, wanted) = (fold(typed), unaccented(typed));
    let (mut whole, mut by_words, mut others) = (Vec::new(), Vec::new(), Vec::new());
    for item in items {
        let plain = unaccented(name(&item));
        if plain != wanted {
            let fits = wanted.split(' ').all(|word| plain.split(' ').any(|part| part == word));
            if fits { &mut by_words } else { &mut others }.push(item);
        } else if fold(name(&item)) == key {
            return (vec![item], others);
        } else {
            whole.push(item);
        }
    }
    (if whole.is_empty() { by_words } else { whole }, others)
}

/// The one item that is [`fitting`].
///
/// Each item is a `kind`. The refusal lists the names that fit, or offers the nearest.
pub fn named<T>(
    kind: &str,
    typed: &str,
    items: impl IntoIterator<Item = T>,
    name: impl Fn(&T) -> &str,
) -> Result<T, Refusal> {
    let (mut fitting, others) = fitting(typed, items, &name);
    let typed = shorten(typed, crate::limits::NAME);
    if fitting.len() > 1 {
        let names = join(fitting.iter().take(8).map(name), ", ");
        refuse!("More than one {kind} fits \"{typed}\": {names}. Give the whole name.");
    }
    fitting.pop().ok_or_else(|| {
        let hint = match nearest(&typed, others.iter().map(&name)) {
            Some(nearest) => format!(" Did you mean {nearest}?"),
            None if others.is_empty() => String::new(),
            None => format!(" Pick one such as {}.", join(others.iter().take(3).map(&name), " or ")),
        };
        refusal!("There is no {kind} called \"{typed}\".{hint}")
    })
}

/// The length that Discord counts: UTF-16 units, so that an emoji can't carry a text over a limit.
pub fn width(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.encode_utf16().count() }
}

/// `text`, cut with an ellipsis if it is wider than `most`.
pub fn shorten(text: &str, most: usize) -> Cow<'_, str> {
    if text.len() <= most || width(text) <= most {
        return text.into();
    }
    let mut used = 1;
    let fits = |letter: &char| {
        used += letter.len_utf16();
        used <= most
    };
    text.chars().take_while(fits).chain((most > 0).then_some('…')).collect::<String>().into()
}

/// The same, but cut after a whole word if there is one.
pub fn shorten_between_words(text: &str, most: usize) -> Cow<'_, str> {
    match shorten(text, most) {
        Cow::Owned(cut) => match cut.rsplit_once(' ') {
            Some((words, _)) => format!("{}…", words.trim_end_matches([',', ';', ':', '.'])).into(),
            None => cut.into(),
        },
        whole @ Cow::Borrowed(_) => whole,
    }
}

/// A control character, or one that turns the text around it backwards.
pub fn is_hidden(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// `text` on one line, without control characters or stray spaces.
pub fn one_line(text: &str) -> String {
    join(text.split(|c: char| c.is_whitespace() || is_hidden(c)).filter(|word| !word.is_empty()), " ")
}

/// The items of a typed list, which commas, semicolons or line breaks part.
pub fn items(typed: &str) -> impl Iterator<Item = &str> {
    typed.split([',', ';', '\n']).map(str::trim).filter(|item| !item.is_empty())
}

/// `1 point`, `2 points`.
pub fn plural<N: Copy + Display + PartialEq + From<u8>>(count: N, noun: &str) -> String {
    let ending = if count == N::from(1) { "" } else { "s" };
    format!("{count} {noun}{ending}")
}

/// `Bennies`, `Guardsmen`, `Clips of bullets`: a name in the regular English plural.
pub fn pluralised(name: &str) -> String {
    const ENDINGS: [(&str, &str); 9] = [
        ("human", "humans"),
        ("haman", "hamans"),
        ("man", "men"),
        ("ife", "ives"),
        ("lf", "lves"),
        ("hief", "hieves"),
        ("ch", "ches"),
        ("sh", "shes"),
        ("x", "xes"),
    ];
    let end = [" of ", " ("].into_iter().filter_map(|qualifier| name.find(qualifier)).min();
    let (one, rest) = name.split_at(end.unwrap_or(name.len()));
    let changed = ENDINGS.iter().find_map(|(end, new)| Some(format!("{}{new}", one.strip_suffix(end)?)));
    let many = match one.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o', 'u'])) {
        Some(stem) => format!("{stem}ies"),
        None if one.ends_with(['s', 'z']) => format!("{one}es"),
        None => changed.filter(|_| one != "Human").unwrap_or_else(|| format!("{one}s")),
    };
    many + rest
}

/// `a Cultist`, `an Ork`.
pub fn with_article(name: &str) -> String {
    let is_vowel = |letter: char| "aeiou".contains(letter.to_ascii_lowercase());
    format!("{} {name}", if name.starts_with(is_vowel) { "an" } else { "a" })
}

/// Text of several lines as it is stored: each line tidied, and no blank ones around them.
pub fn paragraphs(text: &str) -> String {
    join(text.trim().lines().map(one_line), "\n")
}

/// `words` with a capital first letter.
pub fn capitalised(words: &str) -> String {
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// `name`, then `name 2`, `name 3` and so on, each cut to fit `most`.
pub fn numbered(name: &str, most: usize) -> impl Iterator<Item = String> {
    let numbered = (2_u32..).map(move |number| format!("{} {number}", shorten(name, most.saturating_sub(6))));
    std::iter::once(name.to_owned()).chain(numbered)
}

/// An uploaded file's text. A byte-order mark picks the encoding; `None` when the bytes aren't text.
pub fn decode(bytes: &[u8]) -> Option<Cow<'_, str>> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    (!malformed).then_some(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_the_same_exactly_when_they_fold_alike() {
        let names = [
            "",
            " ",
            "e",
            "E",
            "e ",
            "e\u{301}",
            "é",
            "e\u{200b}",
            "ea",
            "e a",
            "e-A",
            "e\u{200b}a",
            "ｅa",
            "eb",
            "fi",
            "ﬁ",
        ];
        for (one, other) in itertools::iproduct!(names, names) {
            assert_eq!(same(one, other), fold(one) == fold(other), "{one:?} {other:?}");
        }
    }

    #[test]
    fn names_match_however_they_are_typed() {
        assert!(same("Literacy – Basic", " literacy-BASIC "));
        assert!(same("Ka’el Du\u{302}n", "ka'el dûn"));
        assert!(!same("Dun", "Dûn"));
    }

    #[test]
    fn invisible_letters_make_no_name_and_no_difference() {
        assert_eq!(Key::of("An\u{200B}n\u{3164}\u{2800}"), Key::of("Ann"));
        assert_eq!(["\u{3164}", "\u{2800} \u{FFA0}", "🎲"].map(is_blank), [true, true, false]);
    }

    #[test]
    fn accents_count_only_where_nothing_else_differs() {
        assert_eq!(matching("elo", ["Ann", "Éloïse Roux"], |name| name), ["Éloïse Roux"]);
        let find = |typed| named("name", typed, ["Dûn", "Dun", "Éloïse Roux"], |name| name).ok();
        assert_eq!(
            [find("dun"), find("dûn"), find("eloise")],
            [Some("Dun"), Some("Dûn"), Some("Éloïse Roux")]
        );
    }

    #[test]
    fn a_slip_finds_its_name_and_nonsense_finds_none() {
        assert_eq!(nearest("Swin", ["Cook", "Swim"]), Some("Swim"));
        assert_eq!(nearest("explicator", ["Inquisition – Explicator"]), Some("Inquisition – Explicator"));
        assert_eq!(nearest("xyzzy", ["Cook", "Swim"]), None);
    }

    #[test]
    fn matches_that_start_with_the_text_come_first() {
        assert_eq!(matching("sw", ["Chainsword", "Axe", "Sword"], |name| name), ["Sword", "Chainsword"]);
    }

    #[test]
    fn a_word_names_an_item_only_if_it_is_whole_and_unique() {
        let find = |typed| named("name", typed, ["Ann Vey", "Anna Vey", "Vey"], |name| name).ok();
        assert_eq!([find("ann"), find("vey"), find("an")], [Some("Ann Vey"), Some("Vey"), None]);
    }

    #[test]
    fn shortening_counts_an_emoji_twice() {
        assert_eq!(shorten("abcdef", 4), "abc…");
        assert_eq!(shorten("🎲🎲🎲", 4), "🎲…");
        assert_eq!(shorten("🎲🎲", 4), "🎲🎲");
    }
}
