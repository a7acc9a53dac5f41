//! What the names in a roll stand for: values on a sheet, and macros.

use indexmap::IndexMap;

use super::{Formula, Style};
use crate::text;

/// The names that a roll may use. Implementations compare them as [`is_name`] does.
pub trait Names {
    /// The number that `name` stands for.
    fn value(&self, name: &str) -> Option<i64>;

    /// The macro called `name`. A macro hides a value of the same name.
    fn saved(&self, _name: &str) -> Option<&Macro> {
        None
    }

    /// The formula that `name` stands for, if it isn't a number: a damage bonus of `1d4`, say.
    fn formula(&self, _name: &str) -> Option<Formula> {
        None
    }

    /// What the look-up called `table` gives for `key`, if there is such a look-up.
    fn look_up(&self, _table: &str, _key: i64) -> Option<Formula> {
        None
    }

    /// How many times the thing called `name` is held, if there is such a thing.
    fn has(&self, _name: &str) -> Option<i64> {
        None
    }

    /// The dice that a named test's step kept, in rising order.
    fn kept(&self, _step: &str) -> Option<&[i64]> {
        None
    }

    /// If these names are laid over others, those others. Their formulas and look-ups must not see the upper layer.
    fn underneath(&self) -> Option<&dyn Names> {
        None
    }

    /// Every name, for suggesting one after a slip.
    fn known(&self) -> Vec<&str> {
        Vec::new()
    }

    /// How the name that `typed` means is written.
    fn spelling(&self, typed: &str) -> Option<&str> {
        self.known().into_iter().find(|name| is_name(typed, name))
    }

    /// The sides of dice that are written without any, such as `2D`, in a game that has only one kind.
    fn usual_sides(&self) -> Option<u32> {
        None
    }

    /// Whether these are all the names that there are. If more could be fetched, any word that might be one of them
    /// is refused as unknown.
    fn is_complete(&self) -> bool {
        true
    }
}

/// A saved roll.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Macro {
    pub name: String,
    pub dice: String,
    /// The style that it was saved in, and is always read in.
    pub style: Style,
}

/// Whether `typed` means `name`. A roll has no room for spaces, so `move_silently` and `MoveSilently` both
/// mean "Move Silently".
pub fn is_name(typed: &str, name: &str) -> bool {
    if typed.is_ascii() && name.is_ascii() {
        let [typed, name] = [typed, name].map(|text| text.bytes().filter(u8::is_ascii_alphanumeric));
        return typed.map(|byte| byte.to_ascii_lowercase()).eq(name.map(|byte| byte.to_ascii_lowercase()));
    }
    NameKey::of(typed) == NameKey::of(name)
}

/// A name in the form that [`is_name`] compares, for finding it by hash.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct NameKey(String);

impl NameKey {
    pub fn of(name: &str) -> Self {
        let mut key = text::fold(name);
        key.retain(char::is_alphanumeric);
        Self(key)
    }
}

/// For a roll that is tried before any names are fetched. An empty [`Glossary`] says that there are none.
#[derive(Clone, Copy, Debug)]
pub struct NoNames;

impl Names for NoNames {
    fn value(&self, _name: &str) -> Option<i64> {
        None
    }

    fn is_complete(&self) -> bool {
        false
    }
}

/// For a few names that are used once. More belong in a [`Glossary`].
impl<S: AsRef<str>> Names for Vec<(S, i64)> {
    fn value(&self, typed: &str) -> Option<i64> {
        self.iter().find(|(name, _)| is_name(typed, name.as_ref())).map(|(_, value)| *value)
    }

    fn known(&self) -> Vec<&str> {
        self.iter().map(|(name, _)| name.as_ref()).collect()
    }
}

/// A sheet's values together with a member's macros. Each name is normalised once, when it is added.
#[derive(Clone, Debug, Default)]
pub struct Glossary {
    values: IndexMap<NameKey, (String, i64)>,
    macros: IndexMap<NameKey, Macro>,
    usual_sides: Option<u32>,
}

impl Glossary {
    pub fn new(
        values: impl IntoIterator<Item = (String, i64)>,
        macros: impl IntoIterator<Item = Macro>,
    ) -> Self {
        let mut glossary = Self::default();
        values.into_iter().for_each(|(name, value)| glossary.add_value(name, value));
        macros.into_iter().for_each(|saved| _ = glossary.save(saved));
        glossary
    }

    /// The same, where `2D` means two dice of so many sides.
    pub fn with_usual_sides(self, usual_sides: Option<u32>) -> Self {
        Self { usual_sides, ..self }
    }

    /// Of two values with the same name, the first stands.
    fn add_value(&mut self, name: String, value: i64) {
        self.values.entry(NameKey::of(&name)).or_insert((name, value));
    }

    /// Adds a macro, and returns the one of the same name that it replaces.
    pub fn save(&mut self, saved: Macro) -> Option<Macro> {
        self.macros.insert(NameKey::of(&saved.name), saved)
    }

    /// In the order added.
    pub fn values(&self) -> impl ExactSizeIterator<Item = (&str, i64)> {
        self.values.values().map(|(name, value)| (name.as_str(), *value))
    }

    /// In the order added.
    pub fn macros(&self) -> impl ExactSizeIterator<Item = &Macro> {
        self.macros.values()
    }
}

impl Names for Glossary {
    fn value(&self, name: &str) -> Option<i64> {
        self.values.get(&NameKey::of(name)).map(|(_, value)| *value)
    }

    fn saved(&self, name: &str) -> Option<&Macro> {
        self.macros.get(&NameKey::of(name))
    }

    fn known(&self) -> Vec<&str> {
        self.macros().map(|saved| saved.name.as_str()).chain(self.values().map(|(name, _)| name)).collect()
    }

    fn spelling(&self, typed: &str) -> Option<&str> {
        let key = NameKey::of(typed);
        let value = || self.values.get(&key).map(|(name, _)| name.as_str());
        self.macros.get(&key).map(|saved| saved.name.as_str()).or_else(value)
    }

    fn usual_sides(&self) -> Option<u32> {
        self.usual_sides
    }
}
