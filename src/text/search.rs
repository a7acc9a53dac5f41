//! Finding what a member means from part of its name, or from a slip for it.

use itertools::join;

use super::{fold, shorten, unaccented};
use crate::limits;
use crate::refusal::{Refusal, refuse};

/// The words of a text as they are searched. Chinese and Japanese have no spaces, so there each sign counts as one.
pub fn words(text: &str) -> Vec<String> {
    let is_word_by_itself = |letter: char| matches!(letter, '\u{3040}'..='\u{9FFF}');
    let text = unaccented(text);
    let runs = text.split(|letter: char| !letter.is_alphanumeric());
    runs.flat_map(|run| run.split_inclusive(is_word_by_itself)).map(String::from).collect()
}

/// The name that `typed` is most likely a slip for, if any is close.
pub fn nearest<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    nearest_of(typed, &mut names.into_iter())
}

// This and the other private functions here do the work of generic ones, so that it is compiled only once.
fn nearest_of<'a>(typed: &str, names: &mut dyn Iterator<Item = &'a str>) -> Option<&'a str> {
    let typed = unaccented(&shorten(typed, limits::NAME));
    let likeness = |name: &str| {
        let name = unaccented(name);
        let whole = strsim::normalized_damerau_levenshtein(&typed, &name);
        // A slip in one word of a longer name, which counts for a little less.
        let by_word = name.split(' ').map(|word| strsim::normalized_damerau_levenshtein(&typed, word));
        let spelling =
            by_word.filter(|&likeness| likeness >= 0.75).fold(whole, |best, word| best.max(word * 0.7));
        if typed.len() > 1 && name.contains(&typed) { spelling.max(0.7) } else { spelling }
    };
    let scored = names.map(|name| (likeness(name), name)).filter(|(score, _)| *score >= 0.5);
    scored.reduce(|best, next| if next.0 > best.0 { next } else { best }).map(|(_, name)| name)
}

/// ` Did you mean Swim?`, or nothing when no name is close.
pub fn did_you_mean<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    nearest(typed, names).map_or_else(String::new, |name| format!(" Did you mean {name}?"))
}

/// The items whose name holds every word typed, those that start with it first.
pub fn matching<T>(typed: &str, items: impl IntoIterator<Item = T>, name: impl Fn(&T) -> &str) -> Vec<T> {
    pick(items, name, &|names| matching_places(typed, names))
}

fn matching_places(typed: &str, names: &[&str]) -> Vec<usize> {
    let typed = unaccented(typed);
    let names = names.iter().map(|name| unaccented(name)).zip(0..);
    let (first, later): (Vec<_>, Vec<_>) = names
        .filter(|(name, _)| typed.split(' ').all(|word| name.contains(word)))
        .partition(|(name, _)| name.starts_with(&typed));
    first.into_iter().chain(later).map(|(_, place)| place).collect()
}

/// The items that `typed` could name.
///
/// An item with that whole name is preferred to those that only have its words. Accents count only between two names
/// that differ in nothing else.
pub fn fitting<T>(typed: &str, items: impl IntoIterator<Item = T>, name: impl Fn(&T) -> &str) -> Vec<T> {
    pick(items, name, &|names| fitting_places(typed, names))
}

fn fitting_places(typed: &str, names: &[&str]) -> Vec<usize> {
    let (key, wanted) = (fold(typed), unaccented(typed));
    let (mut whole, mut by_words) = (Vec::new(), Vec::new());
    for (place, name) in names.iter().enumerate() {
        let plain = unaccented(name);
        if plain == wanted {
            if fold(name) == key {
                return vec![place];
            }
            whole.push(place);
        } else if wanted.split(' ').all(|word| plain.split(' ').any(|part| part == word)) {
            by_words.push(place);
        }
    }
    if whole.is_empty() { by_words } else { whole }
}

/// The items at the places that `choose` gives for their names.
fn pick<T>(
    items: impl IntoIterator<Item = T>,
    name: impl Fn(&T) -> &str,
    choose: &dyn Fn(&[&str]) -> Vec<usize>,
) -> Vec<T> {
    let mut items: Vec<_> = items.into_iter().map(Some).collect();
    let places = choose(&items.iter().flatten().map(name).collect::<Vec<_>>());
    places.into_iter().filter_map(|place| items[place].take()).collect()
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
    let mut items: Vec<_> = items.into_iter().collect();
    let place = named_place(kind, typed, &items.iter().map(name).collect::<Vec<_>>())?;
    Ok(items.swap_remove(place))
}

fn named_place(kind: &str, typed: &str, names: &[&str]) -> Result<usize, Refusal> {
    let (fitting, typed) = (fitting_places(typed, names), shorten(typed, limits::NAME));
    match fitting[..] {
        [place] => Ok(place),
        [] => {
            let hint = match nearest(&typed, names.iter().copied()) {
                Some(nearest) => format!(" Did you mean {nearest}?"),
                None if names.is_empty() => String::new(),
                None => format!(" Pick one such as {}.", join(names.iter().take(3), " or ")),
            };
            refuse!("There is no {kind} called \"{typed}\".{hint}")
        }
        _ => {
            let names = join(fitting.iter().take(8).map(|&place| names[place]), ", ");
            refuse!("More than one {kind} fits \"{typed}\": {names}. Give the whole name.")
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
}
