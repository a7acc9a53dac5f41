//! A roll from a member who has no style: it stands if every style that can read it reads it alike.

use itertools::join;

use crate::dice::tree::Roll;
use crate::dice::{Error, ErrorKind, Limit, Style, StyleReading, Throw, describe};
use crate::{limits, text};

/// The styles that depart least from ours come first, since a member who picks a reading is given the first style
/// that has it.
const MILDEST_FIRST: [Style; Style::ALL.len()] =
    [Style::Fatekeeper, Style::Foundry, Style::Rollem, Style::Roll20, Style::DiceMaiden, Style::Avrae];

/// More of a roll's words than these would never fit a button.
const MOST_PHRASES: usize = 20;

/// The styles that read a roll alike. They have no throw if each would ask what was meant.
struct Camp {
    throw: Option<Throw>,
    styles: Vec<Style>,
}

/// Compares our own reading of a roll with what `parse` makes of it in each other style, and asks if they differ.
pub fn poll(
    ours: Result<Throw, Error>,
    mut parse: impl FnMut(Style) -> Result<Throw, Error>,
) -> Result<Throw, Error> {
    let mut camps = Vec::<Camp>::new();
    for style in MILDEST_FIRST {
        let throw = match if style == Style::Fatekeeper { ours.clone() } else { parse(style) } {
            Ok(throw) => Some(throw),
            Err(error) if !error.readings().is_empty() => None,
            Err(error) if holds_in_any_style(&error) => return Err(error),
            Err(_) => continue,
        };
        let rolls = throw.as_ref().map(|throw| &throw.rolls);
        match camps.iter_mut().find(|camp| camp.throw.as_ref().map(|throw| &throw.rolls) == rolls) {
            Some(camp) => camp.styles.push(style),
            None => camps.push(Camp { throw, styles: vec![style] }),
        }
    }
    if camps.len() < 2 {
        return camps.pop().and_then(|camp| camp.throw).map_or(ours, Ok);
    }
    camps.sort_by_key(|camp| camp.throw.is_none());
    let reading = |(label, camp): (String, Camp)| StyleReading { label, styles: camp.styles };
    Err(ErrorKind::StylesDiffer(labels(&camps).into_iter().zip(camps).map(reading).collect()).into())
}

/// Whether the error must be dealt with before the styles can be compared.
fn holds_in_any_style(error: &Error) -> bool {
    matches!(
        error.kind(),
        ErrorKind::UnknownName { .. } | ErrorKind::Secrecy(_) | ErrorKind::Limit(Limit::Work)
    )
}

/// A label for each camp, in the first of several wordings that tells them all apart.
fn labels(camps: &[Camp]) -> Vec<String> {
    let rolls = first_difference(camps);
    let first_phrases = |roll| describe::phrases(roll).into_iter().take(MOST_PHRASES).collect::<Vec<_>>();
    let phrases: Vec<_> = rolls.iter().map(|roll| roll.map(first_phrases)).collect();
    let is_shared = |phrase: &String| phrases.iter().flatten().all(|others| others.contains(phrase));
    let in_words = |with_shared: bool| {
        let words =
            |phrases: &Vec<_>| join(phrases.iter().filter(|phrase| with_shared || !is_shared(phrase)), ", ");
        buttons(phrases.iter().map(|phrases| phrases.as_ref().map(words)))
    };
    let in_titles =
        |camp: &Camp| format!("As in {}", join(camp.styles.iter().map(|style| style.title()), ", "));
    in_words(false)
        .or_else(|| in_words(true))
        .or_else(|| buttons(rolls.iter().map(|roll| roll.map(describe::notation))))
        .unwrap_or_else(|| camps.iter().map(in_titles).collect())
}

/// Each camp's reading of the first roll that they differ on. One is enough for a button.
fn first_difference(camps: &[Camp]) -> Vec<Option<&[Roll]>> {
    let readings = |at: usize| {
        camps
            .iter()
            .map(move |camp| camp.throw.as_ref().map(|throw| throw.rolls.get(at..=at).unwrap_or_default()))
    };
    let differs = |at: &usize| {
        readings(*at).flatten().zip(readings(*at).flatten().skip(1)).any(|(one, next)| one != next)
    };
    readings((0..limits::dice::REPEATS).find(differs).unwrap_or(0)).collect()
}

/// A wording as the labels of buttons, unless one is empty or two are the same.
fn buttons(wording: impl Iterator<Item = Option<String>>) -> Option<Vec<String>> {
    let mut labels = Vec::new();
    for words in wording {
        let mut words = words.unwrap_or_else(|| "ask me each time".into());
        words.get_mut(..1)?.make_ascii_uppercase();
        let label = text::shorten(&words, limits::discord::BUTTON_LABEL).into_owned();
        if labels.contains(&label) {
            return None;
        }
        labels.push(label);
    }
    Some(labels)
}
