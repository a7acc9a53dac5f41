//! What a campaign stores of its rules: only how they differ from the built-in ones.
//!
//! The text is a patch such as a GM could upload, with two more keys: [`ORDER`] and [`SET_ASIDE`].

use std::collections::HashMap;
use std::fmt;

use toml::{Table, Value};
use toml_edit::{Array, DocumentMut, Item, TableLike};

use super::syntax::{self, FORMAT, HEADER, WHOLE};
use super::{Problem, changes, keys, patch};

/// For each section whose entries a GM has put in another order, their names.
const ORDER: &str = "entry_order";
/// Why changes were dropped when the rules were imported.
const SET_ASIDE: &str = "set_aside";

/// A game's built-in file, parsed once for all the campaigns that change it.
pub struct BuiltInFile {
    /// With its comments.
    document: DocumentMut,
    pub sections: Table,
}

impl BuiltInFile {
    pub fn parse(text: &str) -> Result<Self, Vec<Problem>> {
        let document = syntax::editable(text)?;
        Ok(Self { sections: syntax::sections(document.clone())?, document })
    }

    /// Whether it has no entries, and is only there for a GM to write their own game in.
    pub fn is_template(&self) -> bool {
        self.sections.values().all(|section| entry_names(section).next().is_none())
    }

    /// What to store of `rules`, whose values are `sections`. A game that its GM `wrote_whole` is kept as they wrote it.
    pub fn house_rules(
        &self,
        system: &str,
        rules: DocumentMut,
        sections: &Table,
        wrote_whole: bool,
    ) -> HouseRules {
        if wrote_whole && self.is_template() {
            HouseRules::whole(rules, system)
        } else {
            HouseRules::between(&self.sections, sections, &rules)
        }
    }
}

#[derive(Clone, Default)]
pub struct HouseRules {
    patch: DocumentMut,
    /// They are a GM's own game, and owe nothing to the built-in file.
    pub whole: bool,
    order: Vec<(String, Vec<String>)>,
    /// What was wrong with each change that no longer applies.
    pub set_aside: Vec<String>,
}

impl HouseRules {
    pub fn parse(stored: &str) -> Result<Self, Vec<Problem>> {
        let mut patch = syntax::editable(stored)?;
        let texts = |list: &Item| -> Vec<String> {
            list.as_array().into_iter().flatten().filter_map(|text| text.as_str().map(String::from)).collect()
        };
        let order = patch.remove(ORDER).unwrap_or_default();
        let order = order.as_table_like().into_iter().flat_map(TableLike::iter);
        let order = order.map(|(section, names)| (section.into(), texts(names))).collect();
        let set_aside = texts(&patch.remove(SET_ASIDE).unwrap_or_default());
        let whole = syntax::field(patch.as_item_mut(), WHOLE).and_then(|whole| whole.as_bool()) == Some(true);
        Ok(Self { patch, whole, order, set_aside })
    }

    /// A GM's own game, kept as they wrote it.
    fn whole(mut rules: DocumentMut, system: &str) -> Self {
        syntax::write_header(&mut rules, system);
        Self { patch: rules, whole: true, ..Self::default() }
    }

    /// The changes that turn `base` into `new`. `rules` is `new` as it was written.
    pub fn between(base: &Table, new: &Table, rules: &DocumentMut) -> Self {
        let mut patch = DocumentMut::from(differences(base, new, rules.as_table(), 1));
        patch.insert("format", toml_edit::value(FORMAT));
        patch::forget_positions(&mut patch);
        let reordered = new.iter().filter_map(|(name, section)| {
            let is_usual = is_in_usual_order(keys::get(base, name)?, section, rules.get(name)?);
            (!is_usual).then(|| (name.clone(), entry_names(section).cloned().collect()))
        });
        Self { patch, order: reordered.collect(), ..Self::default() }
    }

    /// The whole rules, with the comments of the built-in file and of what the GM added.
    pub fn document(&self, built_in: &BuiltInFile) -> DocumentMut {
        if self.whole { self.patch.clone() } else { self.applied_to(built_in.document.clone()) }
    }

    /// The values of [`Self::document`]. Only the sections that are changed go through the slower, editable form.
    pub fn sections(&self, built_in: &BuiltInFile) -> Result<Table, Vec<Problem>> {
        if self.whole {
            return syntax::sections(self.patch.clone());
        }
        let ordered = self.order.iter().map(|(section, _)| section.as_str());
        let changed: Vec<_> = self.patch.iter().map(|(key, _)| key).chain(ordered).map(keys::plain).collect();
        let is_changed = |section: &str| changed.contains(&keys::plain(section));
        let before = built_in.document.iter().filter(|(section, _)| is_changed(section));
        let before: toml_edit::Table = before.map(|(section, entries)| (section, entries.clone())).collect();
        let mut after = syntax::sections(self.applied_to(before.into()))?;
        let mut sections = Table::new();
        for (name, section) in &built_in.sections {
            let section = if is_changed(name) { after.remove(name) } else { Some(section.clone()) };
            sections.extend(section.map(|section| (name.clone(), section)));
        }
        sections.extend(after);
        Ok(sections)
    }

    fn applied_to(&self, mut rules: DocumentMut) -> DocumentMut {
        patch::apply(&mut rules, self.patch.clone(), None);
        let order: HashMap<_, _> =
            self.order.iter().map(|(section, names)| (keys::plain(section), names)).collect();
        for (name, section) in rules.iter_mut() {
            if let Some((names, section)) = order.get(&keys::plain(&name)).zip(section.as_table_mut()) {
                sort_entries(section, names);
            }
        }
        if !self.order.is_empty() {
            patch::forget_positions(&mut rules);
        }
        rules
    }

    /// The path of each changed entry, or of a section that is changed as one.
    pub fn changed_paths(&self) -> Vec<Vec<String>> {
        let sections = self.patch.iter().filter(|(key, _)| !HEADER.contains(key));
        let paths = sections.flat_map(|(section, entries)| match entries.as_table_like() {
            Some(entries) => entries.iter().map(|(name, _)| vec![section.into(), name.into()]).collect(),
            None => vec![vec![section.into()]],
        });
        paths.collect()
    }

    /// Drops the change to the field that `path` leads into or, failing that, to its entry. Says whether it had one.
    pub fn drop_change(&mut self, path: &[String]) -> bool {
        let lengths = (path.len().clamp(1, 2)..=path.len().min(3)).rev();
        lengths.filter_map(|length| path.get(..length)?.split_last()).any(|(key, above)| {
            let table = above.iter().try_fold(self.patch.as_item_mut(), |item, key| syntax::field(item, key));
            table.and_then(Item::as_table_like_mut).is_some_and(|table| {
                syntax::spelling(table, key).is_some_and(|key| table.remove(&key).is_some())
            })
        })
    }
}

/// The text that is stored.
impl fmt::Display for HouseRules {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |texts: &[String]| toml_edit::value(texts.iter().collect::<Array>());
        let mut stored = self.patch.clone();
        if !self.order.is_empty() {
            let order = self.order.iter().map(|(section, names)| (section, list(names)));
            stored.insert(ORDER, Item::Table(order.collect()));
        }
        if !self.set_aside.is_empty() {
            stored.insert(SET_ASIDE, list(&self.set_aside));
        }
        stored.fmt(out)
    }
}

/// The patch for one table: the file at `level` 1, a section at 2 and an entry at 3. `written` is `new` as typed.
fn differences(old: &Table, new: &Table, written: &dyn TableLike, level: usize) -> toml_edit::Table {
    let mut patch = toml_edit::Table::new();
    patch.set_implicit(true);
    let mut unmatched = changes::fields(old);
    for (name, new) in new {
        let Some((key, item)) = written.get_key_value(name) else { continue };
        match (unmatched.remove(&keys::plain(name)), new, item.as_table_like()) {
            (Some(old), ..) if changes::same(old, new) => {}
            (Some(Value::Table(old)), Value::Table(new), Some(written))
                if patch::is_merged(item, level)
                    && (level == 1 || !old.keys().any(|key| keys::is_roll(key))) =>
            {
                patch.insert(name, Item::Table(differences(old, new, written, level + 1)));
            }
            // If the built-in rules gain an entry of this name, the GM's must not be mixed with it.
            _ if level == 2 => _ = patch.insert_formatted(key, patch::as_whole(item.clone())),
            _ => _ = patch.insert_formatted(key, item.clone()),
        }
    }
    for name in old.keys().filter(|name| unmatched.contains_key(&keys::plain(name))) {
        patch.insert(name, patch::removal());
    }
    patch
}

/// An entry that `names` lacks, because the built-in rules have gained it since, goes last.
fn sort_entries(section: &mut toml_edit::Table, names: &[String]) {
    let listed: HashMap<_, _> = names.iter().map(|name| keys::plain(name)).zip(0..).collect();
    let place = |name: &str| listed.get(&keys::plain(name)).copied().unwrap_or(usize::MAX);
    let places: HashMap<_, _> = section.iter().map(|(name, _)| (name.to_owned(), place(name))).collect();
    section.sort_values_by(|one, _, other, _| places.get(one.get()).cmp(&places.get(other.get())));
}

fn entry_names(section: &Value) -> impl Iterator<Item = &String> {
    section.as_table().into_iter().flatten().filter(|(_, entry)| entry.is_table()).map(|(name, _)| name)
}

/// Whether a patch alone gives this order: the old entries, the new ones on a line, then those under a heading.
fn is_in_usual_order(old: &Value, new: &Value, written: &Item) -> bool {
    if entry_names(old).eq(entry_names(new)) {
        return true;
    }
    let places: HashMap<_, _> = entry_names(old).map(|name| keys::plain(name)).zip(0..).collect();
    let has_heading =
        |name: &str| written.get(name).and_then(Item::as_table).is_some_and(|entry| !entry.is_dotted());
    let place = |name: &String| {
        places.get(&keys::plain(name)).copied().unwrap_or(places.len() + usize::from(has_heading(name)))
    };
    entry_names(new).map(place).is_sorted()
}
