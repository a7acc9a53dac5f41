//! Editing a character's properties by hand.

use itertools::join;

use super::changes::with_sheet;
use super::roster;
use crate::commands::frame::context::Context;
use crate::commands::frame::failure::Result;
use crate::commands::frame::labels::value_of;
use crate::commands::frame::rules_cache::Rulebook;
use crate::refusal::{Refusal, refusal, refuse};
use crate::rules::{Editor, Field, names};
use crate::store::access::Viewer;
use crate::store::campaigns::Campaign;
use crate::store::characters::{Character, Profile};
use crate::{limits, text};

pub const NAME: &str = "Name";

/// The common fields that are lists, and that bear on play.
pub const STATE: [&str; 2] = ["Injuries", "Conditions"];

fn prose(profile: &mut Profile) -> [(&'static str, &mut String); 4] {
    let Profile { description, background, injuries, conditions } = profile;
    [("Description", description), ("Background", background), (STATE[0], injuries), (STATE[1], conditions)]
}

/// The fields that every character has.
pub fn common_fields(character: &Character) -> Vec<Field> {
    let field =
        |name: &str, value: &String| Field { name: name.into(), value: value.clone(), editor: Editor::Owner };
    let prose = prose(&mut character.profile.clone()).map(|(name, words)| field(name, words));
    std::iter::once(field(NAME, &character.name)).chain(prose).collect()
}

/// What `editor` may change. A game's own field hides a common one of the same name.
pub fn fields(
    rulebook: &Rulebook,
    campaign: &Campaign,
    character: &Character,
    editor: Editor,
) -> Result<Vec<Field>> {
    let mut own = rulebook.open(campaign, character)?.fields();
    own.retain(|field| editor == Editor::Gm || field.editor == Editor::Owner);
    let mut all = common_fields(character);
    all.retain(|common| own.iter().all(|field| field.name != common.name));
    all.append(&mut own);
    Ok(all)
}

pub fn find_field(fields: Vec<Field>, typed: &str) -> Result<Field, Refusal> {
    let is_whole = fields.iter().any(|field| text::same(&field.name, typed));
    text::named(
        "field that you can change",
        if is_whole { typed } else { value_of(typed) },
        fields,
        |field| &field.name,
    )
}

/// `+Body graze, -Limp` worked into a text. `None` if `typed` is not such an edit, and so replaces it.
fn amended(field: &Field, typed: &str) -> Result<Option<String>, Refusal> {
    const PLUS: [char; 2] = ['+', '＋'];
    const SIGNS: [char; 6] = ['+', '＋', '-', '−', '–', '－'];
    let (typed, is_list) = (typed.trim(), STATE.contains(&field.name.as_str()));
    let mut words = if text::same(&field.value, "none") { String::new() } else { field.value.clone() };
    // Prose can start with a dash.
    let is_fresh_prose = words.is_empty() && !is_list && !typed.starts_with(PLUS);
    if field.name == NAME || !typed.starts_with(SIGNS) || is_fresh_prose {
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
                refusal!("{item} is not among the {}, so nothing changed. To replace it all, start without a sign.", field.name.to_lowercase())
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

/// [`set`] for a value typed as an option, where a sign edits a text as it does a number or one of the game's lists.
pub fn amend(
    ctx: &Context,
    viewer: &Viewer,
    character: &Character,
    field: &Field,
    typed: &str,
) -> Result<(Character, String)> {
    let (after, summary) = set(ctx, viewer, character, field, typed)?;
    let fields = fields(&*ctx.rulebook(&viewer.campaign)?, &viewer.campaign, &after, Editor::Gm)?;
    let is_text = fields
        .iter()
        .any(|now| now.name == field.name && text::one_line(&now.value) == text::one_line(typed));
    match is_text.then(|| amended(field, typed)).transpose()?.flatten() {
        Some(whole) => set(ctx, viewer, character, field, if whole.is_empty() { "none" } else { &whole }),
        None => Ok((after, summary)),
    }
}

pub fn set_common(character: &mut Character, field: &str, value: &str) -> Result<(), Refusal> {
    if field == NAME {
        character.name = names::legal_name(value)?;
    } else if value.chars().count() > limits::LONG_TEXT {
        refuse!("{field} can have at most {} characters.", limits::LONG_TEXT);
    }
    if let Some((_, words)) = prose(&mut character.profile).into_iter().find(|(name, _)| *name == field) {
        let tidied = join(value.trim().lines().map(text::one_line), "\n");
        *words = if text::same(&tidied, "none") { String::new() } else { tidied };
    }
    Ok(())
}

/// The character with one field changed, and the change in words.
pub fn set(
    ctx: &Context,
    viewer: &Viewer,
    character: &Character,
    field: &Field,
    value: &str,
) -> Result<(Character, String)> {
    let rulebook = ctx.rulebook(&viewer.campaign)?;
    let mut sheet = rulebook.open(&viewer.campaign, character)?;
    let mut after = character.clone();
    if sheet.fields().contains(field) {
        sheet.set(&field.name, &text::one_line(&value.replace('\n', "; ")))?;
        after = with_sheet(character, &*sheet)?;
    } else {
        set_common(&mut after, &field.name, value)?;
        roster::ensure_free(ctx.db, viewer, &after)?;
    }
    let now = fields(&rulebook, &viewer.campaign, &after, Editor::Gm)?
        .into_iter()
        .find(|now| now.name == field.name);
    Ok((after, describe(field, now.as_ref().map_or(value, |now| &now.value), value)))
}

/// `WS 52 → 57`, or for a long text only what was typed.
pub fn describe(field: &Field, now: &str, typed: &str) -> String {
    let shown = |value: &str| {
        if value.is_empty() { "none".into() } else { text::one_line(value.trim_start_matches('=')) }
    };
    let (old, new) = (shown(&field.value), shown(now));
    match old.len() + new.len() {
        ..=120 => format!("{} {old} → {new}", field.name),
        _ => format!("{}: {}", field.name, text::shorten(&shown(typed), 120)),
    }
}
