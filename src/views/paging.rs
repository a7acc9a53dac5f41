//! Showing a long list a page at a time.

use super::action::Action;
use crate::chat::Button;

pub const NEXT_PAGE: &str = "Next ▶";

/// Buttons to the neighbouring pages that exist.
pub fn pager(page: usize, more: bool, to: impl Fn(usize) -> Action) -> Vec<Button> {
    let previous = page.checked_sub(1).map(|page| to(page).plain("◀ Previous"));
    previous.into_iter().chain(more.then(|| to(page + 1).plain(NEXT_PAGE))).collect()
}

/// One page of `items`, the page that it turned out to be, and whether another follows.
pub fn paged<T>(items: &[T], page: usize, size: usize) -> (&[T], usize, bool) {
    let page = page.min(items.len().saturating_sub(1) / size);
    (items.chunks(size).nth(page).unwrap_or_default(), page, items.len() > (page + 1) * size)
}
