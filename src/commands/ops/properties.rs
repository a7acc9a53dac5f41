//! Editing a character's properties by hand: those of its game, and those that every character has.

use super::changes::with_sheet;
use super::roster;
use crate::commands::frame::context::Context;
use crate::commands::frame::failure::Result;
use crate::commands::frame::labels::value_of;
use crate::refusal::{Refusal, refuse};
use crate::rules::names::legal_name;
use crate::rules::{Editor, Property, PropertyKind, amend_text};
use crate::store::access::Viewer;
use crate::store::campaigns::Campaign;
use crate::store::characters::{Character, Profile};
use crate::{limits, text, views};

const NAME: &str = "name";
/// The common properties that are lists, and that bear on play.
const STATE: [&str; 2] = ["profile.injuries", "profile.conditions"];

/// Each part of a profile, under its key and its label.
fn prose(profile: &mut Profile) -> [(&'static str, &'static str, &mut String); 4] {
    let Profile { description, background, injuries, conditions } = profile;
    [
        ("profile.description", "Description", description),
        ("profile.background", "Background", background),
        (STATE[0], "Injuries", injuries),
        (STATE[1], "Conditions", conditions),
    ]
}

/// The properties that every character has.
pub fn common(character: &Character) -> Vec<Property> {
    let property = |key: &str, label: &str, kind, value: &str| Property {
        key: key.into(),
        label: label.into(),
        kind,
        value: value.into(),
        editor: Editor::Owner,
    };
    let prose = prose(&mut character.profile.clone())
        .map(|(key, label, words)| property(key, label, PropertyKind::Text, words));
    std::iter::once(property(NAME, "Name", PropertyKind::Names, &character.name)).chain(prose).collect()
}

/// Whether the table should hear what it has become.
pub fn is_news(common: &Property) -> bool {
    common.key == NAME || STATE.contains(&common.key.as_str())
}

/// What `editor` may change. A game's own property hides a common one of the same label.
pub fn editable(
    ctx: &Context,
    campaign: &Campaign,
    character: &Character,
    editor: Editor,
) -> Result<Vec<Property>> {
    let mut own = ctx.rulebook(campaign)?.sheet(campaign, character)?.properties();
    own.retain(|property| editor == Editor::Gm || property.editor == Editor::Owner);
    let mut all = common(character);
    all.retain(|common| own.iter().all(|property| property.label != common.label));
    all.append(&mut own);
    Ok(all)
}

pub fn find(properties: Vec<Property>, typed: &str) -> Result<Property, Refusal> {
    let is_whole = properties.iter().any(|property| text::same(&property.label, typed));
    text::named(
        "field that you can change",
        if is_whole { typed } else { value_of(typed) },
        properties,
        |property| &property.label,
    )
}

/// [`set`] for a value typed as an option, where a sign edits a text as it does a number or a list.
pub fn amend(
    ctx: &Context,
    viewer: &Viewer,
    character: &Character,
    property: &Property,
    typed: &str,
) -> Result<(Character, String)> {
    let is_list = STATE.contains(&property.key.as_str());
    let amended = (property.kind == PropertyKind::Text).then(|| amend_text(property, typed, is_list));
    set(ctx, viewer, character, property, amended.transpose()?.flatten().as_deref().unwrap_or(typed))
}

/// Sets a property that every character has, and says whether it was one.
pub fn set_common(character: &mut Character, key: &str, typed: &str) -> Result<bool, Refusal> {
    if key == NAME {
        character.name = legal_name(typed)?;
        return Ok(true);
    }
    let Some((_, label, words)) = prose(&mut character.profile).into_iter().find(|(own, ..)| *own == key)
    else {
        return Ok(false);
    };
    if typed.chars().count() > limits::LONG_TEXT {
        refuse!("{label} can have at most {} characters.", limits::LONG_TEXT);
    }
    let tidied = text::paragraphs(typed);
    *words = if text::same(&tidied, "none") { String::new() } else { tidied };
    Ok(true)
}

/// The character with one property changed, and the change in words.
pub fn set(
    ctx: &Context,
    viewer: &Viewer,
    character: &Character,
    property: &Property,
    typed: &str,
) -> Result<(Character, String)> {
    let mut after = character.clone();
    if set_common(&mut after, &property.key, typed)? {
        roster::ensure_free(ctx.db, viewer, &after)?;
    } else {
        let rulebook = ctx.rulebook(&viewer.campaign)?;
        let mut sheet = rulebook.sheet(&viewer.campaign, character)?;
        sheet.edit(&property.key, &text::one_line(&typed.replace('\n', "; ")))?;
        after = with_sheet(character, &*sheet)?;
    }
    let now =
        editable(ctx, &viewer.campaign, &after, Editor::Gm)?.into_iter().find(|now| now.key == property.key);
    Ok((after, views::character::edit_summary(property, now.as_ref().map_or(typed, |now| &now.value), typed)))
}
