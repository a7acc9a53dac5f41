//! What the names in a roll stand for: values on a sheet, and macros.

use unicode_normalization::UnicodeNormalization;

/// The names that a roll may use. Implementations compare them with [`is_name`].
pub trait Names {
    /// The number that `name` stands for.
    fn value(&self, name: &str) -> Option<i64>;

    /// The text of the macro called `name`. A macro hides a value of the same name.
    fn saved(&self, _name: &str) -> Option<&str> {
        None
    }

    /// Every name, for suggesting one after a slip.
    fn known(&self) -> Vec<&str> {
        Vec::new()
    }
}

/// Whether `typed` means `name`. A roll has no room for spaces, so `move_silently` and `MoveSilently` both
/// mean "Move Silently".
pub fn is_name(typed: &str, name: &str) -> bool {
    if typed.is_ascii() && name.is_ascii() {
        let [typed, name] = [typed, name].map(|text| text.bytes().filter(u8::is_ascii_alphanumeric));
        return typed.map(|byte| byte.to_ascii_lowercase()).eq(name.map(|byte| byte.to_ascii_lowercase()));
    }
    let letters = |text| {
        UnicodeNormalization::nfkc(text)
            .flat_map(char::to_lowercase)
            .filter(|letter| letter.is_alphanumeric())
    };
    letters(typed).eq(letters(name))
}

/// No sheet and no macros.
#[derive(Clone, Copy, Debug)]
pub struct NoNames;

impl Names for NoNames {
    fn value(&self, _name: &str) -> Option<i64> {
        None
    }
}

impl<S: AsRef<str>> Names for Vec<(S, i64)> {
    fn value(&self, name: &str) -> Option<i64> {
        find(self, name).copied()
    }

    fn known(&self) -> Vec<&str> {
        self.iter().map(|(name, _)| name.as_ref()).collect()
    }
}

/// A sheet's values together with a member's macros.
#[derive(Clone, Debug, Default)]
pub struct Glossary {
    pub values: Vec<(String, i64)>,
    /// Each macro's name and text.
    pub macros: Vec<(String, String)>,
}

impl Names for Glossary {
    fn value(&self, name: &str) -> Option<i64> {
        self.values.value(name)
    }

    fn saved(&self, name: &str) -> Option<&str> {
        find(&self.macros, name).map(String::as_str)
    }

    fn known(&self) -> Vec<&str> {
        self.macros.iter().map(|(name, _)| name.as_str()).chain(self.values.known()).collect()
    }
}

fn find<'a, T>(entries: &'a [(impl AsRef<str>, T)], typed: &str) -> Option<&'a T> {
    entries.iter().find(|(name, _)| is_name(typed, name.as_ref())).map(|(_, entry)| entry)
}
