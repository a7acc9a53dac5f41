//! Adding to a text, or taking from it, with a sign.

use itertools::join;

use super::property::Property;
use crate::refusal::{Refusal, refusal};
use crate::{limits, text};

/// `+Body graze, -Limp` worked into a text. `None` if `typed` is not such an edit, and so replaces it.
pub fn amend_text(property: &Property, typed: &str, is_list: bool) -> Result<Option<String>, Refusal> {
    const PLUS: [char; 2] = ['+', '＋'];
    const SIGNS: [char; 6] = ['+', '＋', '-', '−', '–', '－'];
    let typed = typed.trim();
    let mut words = if text::same(&property.value, "none") { String::new() } else { property.value.clone() };
    // Prose can start with a dash.
    let is_fresh_prose = words.is_empty() && !is_list && !typed.starts_with(PLUS);
    if !typed.starts_with(SIGNS) || is_fresh_prose {
        return Ok(None);
    }
    // The sign of `-10 to WS` is part of the text.
    let is_figure =
        |rest: &str| rest.trim_start_matches(SIGNS).starts_with(|letter: char| letter.is_ascii_digit());
    let opens = |start: usize| {
        start == 0
            || (is_list && typed[..start].trim_end().ends_with([',', ';']) && !is_figure(&typed[start..]))
    };
    let starts: Vec<_> =
        typed.match_indices(SIGNS).map(|(start, _)| start).filter(|&start| opens(start)).collect();
    for (index, &start) in starts.iter().enumerate() {
        let edit = typed[start..starts.get(index + 1).copied().unwrap_or(typed.len())]
            .trim()
            .trim_end_matches([',', ';']);
        let item = if is_figure(edit) { edit } else { edit.trim_start_matches(SIGNS).trim_start() };
        if edit.starts_with(PLUS) || is_figure(edit) {
            let separator = if words.contains('\n') || words.len() > limits::REASON { "\n" } else { "; " };
            words = join([words.as_str(), item].into_iter().filter(|part| !part.is_empty()), separator);
        } else {
            words = without(&words, item).ok_or_else(|| {
                refusal!("{item} is not among the {}, so nothing changed. To replace it all, start without a sign.", property.label.to_lowercase())
            })?;
        }
    }
    Ok(Some(words))
}

/// A list without its first item of this name. An item runs to a semicolon or a line's end, or else to a comma.
fn without(list: &str, item: &str) -> Option<String> {
    [&[';', '\n'][..], &[';', '\n', ',']].into_iter().find_map(|ends| {
        let mut items: Vec<_> = list.split_inclusive(ends).collect();
        items.remove(items.iter().position(|held| text::same(held.trim_end_matches(ends), item))?);
        Some(items.concat().trim().trim_end_matches(ends).into())
    })
}
