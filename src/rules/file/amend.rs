//! Applies an uploaded file to a campaign's rules.

use std::sync::Arc;

use toml::{Table, Value};
use toml_edit::{DocumentMut, Item};

use super::patch::{self, Removed};
use super::syntax::{FORMAT, File, check_size, locate};
use super::{Amendment, FileOrigin, Problem, Report, changes, keys, rehearse};
use crate::rules::{Game, System};

/// Rules that have passed every check, and are not yet in force.
pub struct Amended {
    /// The whole new file, to be stored, read by [`System::read`] and downloaded.
    pub text: String,
    pub game: Arc<dyn Game>,
    /// Empty when the upload changes no value.
    pub changes: Vec<Amendment>,
}

pub fn amend(system: &System, in_force: &str, upload: &str) -> Result<Amended, Vec<Problem>> {
    check_size(upload)?;
    let (old, upload) = (File::parse(in_force)?, File::parse_for(system.id, upload)?);
    let mut report = Report::default();
    let (mut rules, removed) = if upload.whole {
        (editable(&upload.text)?, Vec::new())
    } else {
        let mut rules = editable(&old.text)?;
        let removed = patch::apply(&mut rules, editable(&upload.text)?, &mut report);
        (rules, removed)
    };
    head(&mut rules, system.id);
    let mut changes = Vec::new();
    let amended = File::parse(&rules.to_string()).map(|new| new.sections).and_then(|mut new| {
        let said = Some(&upload.sections).filter(|_| !upload.whole);
        mark_house(rules.as_item_mut(), &old.sections, &mut new, said);
        changes = changes::between(&old.sections, &new);
        changes.extend(patch::unlist(&mut rules, &old.sections, &removed));
        let text = rules.to_string();
        let game = system.read_beside(&text, &old.text, FileOrigin::Member)?;
        rehearse::rehearse(&*game)?;
        Ok((text, game))
    });
    for problem in amended.as_ref().err().into_iter().flatten() {
        report.push(blame(problem.clone(), &removed));
    }
    report.finish().map_err(|problems| locate(&upload.text, problems))?;
    amended.map(|(text, game)| Amended { text, game, changes })
}

/// `rules` with the header that makes an edited copy replace them all.
pub fn download(system: &str, rules: &str) -> String {
    let Ok(mut document) = editable(rules) else { return rules.into() };
    head(&mut document, system);
    document.to_string()
}

fn editable(text: &str) -> Result<DocumentMut, Vec<Problem>> {
    text.parse().map_err(|error: toml_edit::TomlError| vec![Problem::new(Vec::new(), error.message())])
}

fn head(rules: &mut DocumentMut, system: &str) {
    let whole = toml_edit::Value::from(true)
        .decorated(" ", " # This file replaces all the rules. Without this line it would only amend them.");
    for (key, value) in [("system", system.into()), ("format", FORMAT.into()), ("whole", whole)] {
        match field(rules.as_item_mut(), key) {
            Some(held) => patch::replace(held, Item::Value(value), false),
            None => drop(rules.insert(key, Item::Value(value))),
        }
    }
}

fn field<'i>(item: &'i mut Item, key: &str) -> Option<&'i mut Item> {
    let table = item.as_table_like_mut()?;
    if table.contains_key(key) {
        return table.get_mut(key);
    }
    table.iter_mut().find(|(held, _)| held.eq_ignore_ascii_case(key)).map(|(_, item)| item)
}

/// Keeps changed figures from passing as the book's, unless the upload says where they are from.
///
/// A patch says so by giving a `source`. A whole file gives one everywhere, so there it must be a new one.
fn mark_house(rules: &mut Item, old: &Table, new: &mut Table, patch: Option<&Table>) {
    let source = |entry: &Table| keys::get(entry, "source").and_then(Value::as_str).map(str::to_lowercase);
    let kept = source(old).is_some_and(|old| old != "house" && source(new) == Some(old));
    if kept && patch.and_then(source).is_none() && changes::figures_differ(old, new) {
        if let Some(held) = field(rules, "source") {
            patch::replace(held, toml_edit::value("house"), false);
        }
        new.iter_mut()
            .filter(|(key, _)| key.eq_ignore_ascii_case("source"))
            .for_each(|(_, held)| *held = "house".into());
    }
    let (old, patch) = (changes::fields(old), patch.map(changes::fields));
    for (key, new) in new {
        let plain = keys::plain(key);
        let said = patch.as_ref().and_then(|patch| patch.get(&plain)?.as_table());
        if let (Some(Value::Table(old)), Value::Table(new), Some(rules)) =
            (old.get(&plain), new, field(rules, key))
        {
            mark_house(rules, old, new, said);
        }
    }
}

/// Explains a problem that a removal caused elsewhere.
fn blame(mut problem: Problem, removed: &[Removed]) -> Problem {
    if let Some(entry) = removed.iter().find(|entry| problem.text.contains(&keys::quoted(&entry.name))) {
        problem.text =
            format!("This still names \"{}\", which your file removes. Replace this too.", entry.name);
    }
    problem
}
