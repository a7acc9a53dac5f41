//! One name or several, as a rules file may write either.

use serde::{Deserialize, Deserializer};

/// Its names are compared without regard to case.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NameList(Vec<String>);

impl NameList {
    pub fn iter(&self) -> impl Iterator<Item = &str> + Clone {
        self.0.iter().map(String::as_str)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, name: &str) -> bool {
        self.iter().any(|own| own.eq_ignore_ascii_case(name))
    }

    pub fn has_any(&self, names: &[&str]) -> bool {
        !self.is_empty() && names.iter().any(|name| self.has(name))
    }

    pub fn are_all_in(&self, names: &[&str]) -> bool {
        self.iter().all(|own| names.iter().any(|name| own.eq_ignore_ascii_case(name)))
    }
}

impl From<&str> for NameList {
    fn from(name: &str) -> Self {
        Self(vec![name.into()])
    }
}

impl From<Vec<String>> for NameList {
    fn from(names: Vec<String>) -> Self {
        Self(names)
    }
}

impl<'de> Deserialize<'de> for NameList {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "a name in quotes, or a list of names")]
        enum Written {
            One(String),
            Several(Vec<String>),
        }
        Ok(match Written::deserialize(from)? {
            Written::One(name) => Self(vec![name]),
            Written::Several(names) => Self(names),
        })
    }
}
