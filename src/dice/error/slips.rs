//! Finding the name that a member may have meant.

use super::{ErrorKind, quote};
use crate::dice::Names;
use crate::limits::dice as limits;
use crate::text;

pub fn unknown_name(name: &str, names: &dyn Names) -> ErrorKind {
    ErrorKind::UnknownName { name: quote(name), nearest: nearest(name, names).map(quote) }
}

/// The name that `typed` may be a slip for, among as many as the work allows. Those with its initial go first.
pub fn nearest<'a>(typed: &str, names: &'a dyn Names) -> Option<&'a str> {
    /// Preparing a name costs about as much as this many more letters would.
    const PREPARING: usize = 4;
    let initial = typed.chars().next()?;
    let initials: Vec<_> = initial.to_lowercase().chain(initial.to_uppercase()).collect();
    let (known, mut work) = (names.known(), 0);
    let has_initial = |name: &str| name.starts_with(initials.as_slice());
    let with_initial = |same: bool| known.iter().copied().filter(move |name| has_initial(name) == same);
    let affordable = with_initial(true).chain(with_initial(false)).take_while(|name| {
        work += (typed.len() + PREPARING) * (name.len() + PREPARING);
        work <= limits::SUGGESTING_WORK
    });
    text::nearest(typed, affordable)
}

pub fn did_you_mean(nearest: Option<&str>) -> String {
    nearest.map_or_else(String::new, |nearest| format!(" Did you mean {nearest}?"))
}
