//! Writes house rules into the rules in force, keeping the comments of both.

use std::collections::{HashMap, HashSet};

use toml_edit::visit_mut::{self, VisitMut};
use toml_edit::{Array, DocumentMut, InlineTable, Item, Key, Table, TableLike};

use super::syntax::{HEADER, WHOLE};
use super::{Amendment, AmendmentKind, Report, keys};
use crate::rules::search;
use crate::text;

/// Sections and their entries are merged. An entry's fields are replaced whole.
const MERGED_LEVELS: usize = 2;
const REMOVE: &str = "remove";

/// An entry that a patch removed.
pub struct Removed {
    pub section: String,
    pub name: String,
}

/// Without a `report`, a removal of what isn't there is passed over.
pub fn apply(rules: &mut DocumentMut, mut patch: DocumentMut, report: Option<&mut Report>) -> Vec<Removed> {
    patch.retain(|key, _| keys::among(key, HEADER.into_iter()).is_none());
    forget_positions(&mut patch);
    let mut merge = Merge { report, whole: take_whole_marks(&mut patch), removed: Vec::new() };
    merge.table(rules.as_item_mut(), patch.as_table(), &[]);
    merge.removed
}

/// Removes `whole = true` from each entry that has it, and returns the section and name of each.
fn take_whole_marks(patch: &mut DocumentMut) -> HashSet<Vec<String>> {
    let mut marked = HashSet::new();
    for (section, entries) in patch.iter_mut() {
        for (name, entry) in entries.as_table_like_mut().into_iter().flat_map(TableLike::iter_mut) {
            if entry.get(WHOLE).and_then(Item::as_bool) == Some(true) {
                entry.as_table_like_mut().and_then(|fields| fields.remove(WHOLE));
                entry.as_inline_table_mut().into_iter().for_each(InlineTable::fmt);
                marked.insert(vec![section.get().into(), name.get().into()]);
            }
        }
    }
    marked
}

/// An entry, marked to replace any of its name instead of being merged with it.
pub fn as_whole(mut entry: Item) -> Item {
    entry.as_table_like_mut().and_then(|fields| fields.insert(WHOLE, toml_edit::value(true)));
    entry.as_inline_table_mut().into_iter().for_each(InlineTable::fmt);
    entry
}

pub fn removal() -> Item {
    toml_edit::value(InlineTable::from_iter([(REMOVE, true)]))
}

/// Forgets where tables stood in their file, so that each is written after the one before it in its section.
pub fn forget_positions(document: &mut DocumentMut) {
    Unplace.visit_document_mut(document);
}

struct Unplace;

impl VisitMut for Unplace {
    fn visit_table_mut(&mut self, table: &mut Table) {
        table.set_position(None);
        visit_mut::visit_table_mut(self, table);
    }
}

struct Merge<'r> {
    report: Option<&'r mut Report>,
    whole: HashSet<Vec<String>>,
    removed: Vec<Removed>,
}

impl Merge<'_> {
    fn table(&mut self, target: &mut Item, upload: &dyn TableLike, above: &[&str]) {
        let inline = target.is_inline_table();
        let Some(target) = target.as_table_like_mut() else { return };
        let spelling: HashMap<_, _> =
            target.iter().map(|(key, _)| (keys::plain(key), key.to_owned())).collect();
        let (mut seen, mut grown) = (HashSet::new(), false);
        for (typed, item) in upload.iter() {
            let (path, plain) = ([above, &[typed]].concat(), keys::plain(typed));
            let held = spelling.get(&plain).map(String::as_str);
            let is_whole =
                || self.whole.contains(&path.iter().map(|&key| key.into()).collect::<Vec<String>>());
            let merges = is_merged(item, path.len()) && !is_whole();
            if !seen.insert(plain) {
                if let Some(report) = &mut self.report {
                    report.add(&path, "This name is given twice. Keep one of them.");
                }
            } else if self.report.as_ref().is_some_and(|report| report.is_full()) {
                return;
            } else if is_removal(item) {
                self.remove(target, held, &path);
            } else if let Some(old) = held.and_then(|held| target.get_mut(held)) {
                match item.as_table_like().filter(|_| merges && old.is_table_like()) {
                    Some(fields) => self.table(old, fields, &path),
                    None => replace(old, item.clone(), inline),
                }
            } else {
                let key = upload.key(typed).filter(|_| !inline).cloned().unwrap_or_else(|| Key::new(typed));
                target.entry_format(&key).or_insert(fitted(item.clone(), inline));
                grown = true;
            }
        }
        if grown && inline {
            target.fmt();
        }
    }

    fn remove(&mut self, target: &mut dyn TableLike, held: Option<&str>, path: &[&str]) {
        let Some(held) = held else {
            let Some(report) = &mut self.report else { return };
            let hint = search::hint(path.last().unwrap_or(&""), target.iter().map(|(key, _)| key));
            return report.add(path, format_args!("There is nothing of this name to remove.{hint}"));
        };
        let next = target.iter().map(|(key, _)| key).skip_while(|&key| key != held).nth(1).map(String::from);
        if let Some((Item::Table(gone), Some(Item::Table(next)))) =
            target.remove(held).zip(next.map(|next| target.get_mut(&next)))
        {
            hand_on_comments(&gone, next);
        }
        if let [section, _] = path {
            self.removed.push(Removed { section: keys::plain(section), name: held.into() });
        }
    }
}

/// A comment with a blank line between it and an entry is about the section, so it stays when the entry goes.
fn hand_on_comments(gone: &Table, next: &mut Table) {
    let above =
        |table: &Table| table.decor().prefix().and_then(|raw| raw.as_str()).unwrap_or("\n").to_owned();
    if let Some((general, _)) = above(gone).rsplit_once("\n\n") {
        let comments = format!("{general}\n{}", above(next));
        next.decor_mut().set_prefix(comments);
    }
}

/// Whether an item at this `level`, which is 1 for a section, is merged with the one that it meets.
pub fn is_merged(item: &Item, level: usize) -> bool {
    level < MERGED_LEVELS || (level == MERGED_LEVELS && !is_rows(item))
}

/// A table keyed by rolls or scores is one figure: old rows among the new would overlap them.
fn is_rows(item: &Item) -> bool {
    let emptied = item.as_inline_table().is_some_and(InlineTable::is_empty);
    emptied || item.as_table_like().is_some_and(|rows| rows.iter().any(|(key, _)| keys::is_roll(key)))
}

fn is_removal(item: &Item) -> bool {
    let removes =
        |(key, value): (&str, &Item)| key.eq_ignore_ascii_case(REMOVE) && value.as_bool() == Some(true);
    item.as_table_like().is_some_and(|fields| fields.iter().any(removes))
}

/// Braces have no room for a heading or a comment.
fn fitted(mut item: Item, inline: bool) -> Item {
    if inline {
        item.make_value();
        item.as_value_mut().into_iter().for_each(|value| value.decor_mut().clear());
    }
    item
}

/// Puts `new` in the place of `old`, whose spacing and comment stay.
pub fn replace(old: &mut Item, new: Item, inline: bool) {
    let mut new = fitted(new, inline || old.is_value());
    if let Some((old, new)) = old.as_value().zip(new.as_value_mut()) {
        *new.decor_mut() = old.decor().clone();
    }
    *old = new;
}

/// Takes removed names out of the lists at whose paths `applies` holds, and says which lists those were.
pub fn unlist(
    rules: &mut DocumentMut,
    old: &toml::Table,
    removed: &[Removed],
    applies: &dyn Fn(&[String]) -> bool,
) -> Vec<Amendment> {
    if removed.is_empty() {
        return Vec::new();
    }
    let names = |key: &String| {
        let entries = rules.get(key)?.as_table_like()?;
        Some((keys::plain(key), entries.iter().map(|(name, _)| text::fold(name)).collect()))
    };
    let sections = old.keys().filter_map(names).collect();
    let removed = removed.iter().map(|entry| (text::fold(&entry.name), entry)).collect();
    let mut unlist = Unlist { sections, removed, applies, path: Vec::new(), done: Vec::new() };
    unlist.visit_document_mut(rules);
    unlist.done
}

struct Unlist<'r> {
    /// The names that each section still has.
    sections: HashMap<String, HashSet<String>>,
    removed: HashMap<String, &'r Removed>,
    applies: &'r dyn Fn(&[String]) -> bool,
    path: Vec<String>,
    done: Vec<Amendment>,
}

impl VisitMut for Unlist<'_> {
    fn visit_table_like_kv_mut(&mut self, key: toml_edit::KeyMut<'_>, item: &mut Item) {
        self.path.push(key.get().into());
        self.visit_item_mut(item);
        self.path.pop();
    }

    fn visit_array_mut(&mut self, list: &mut Array) {
        let names: HashSet<_> = list.iter().filter_map(|item| item.as_str().map(text::fold)).collect();
        let shared: HashMap<_, _> =
            self.sections.iter().map(|(key, held)| (key, held.intersection(&names).count())).collect();
        // A career and an ability may share a name. A list means the section that has more of its other names.
        let means = |name: &String, entry: &Removed| {
            let mut rivals = self.sections.iter().filter(|(_, held)| held.contains(name));
            rivals.all(|(rival, _)| shared.get(rival) <= shared.get(&entry.section))
        };
        let before = list.len();
        list.retain(|item| {
            let name = item.as_str().map(text::fold).unwrap_or_default();
            let gone =
                self.removed.get(&name).filter(|entry| means(&name, entry) && (self.applies)(&self.path));
            let unlisted = gone.map(|entry| AmendmentKind::Unlisted(entry.name.clone()));
            self.done.extend(unlisted.map(|effect| Amendment { path: self.path.clone(), effect }));
            gone.is_none()
        });
        if list.len() < before && !list.to_string().contains('\n') {
            list.fmt();
        }
        visit_mut::visit_array_mut(self, list);
    }
}
