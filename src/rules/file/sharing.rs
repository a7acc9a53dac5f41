//! Lets a campaign's rules point at the built-in ones wherever the two are equal, so that it holds only what differs.
//!
//! Rules are read and prepared whole, and shared afterwards. So sharing can't change what they say.

use std::fmt::{self, Debug, Write};
use std::hash::Hash;
use std::ops::{Deref, DerefMut, Range};
use std::sync::Arc;

use indexmap::{Equivalent, IndexMap, map};
use serde::{Deserialize, Deserializer};

/// A part of the rules that can be shared. A game's struct gets it from [`share_fields`].
pub trait Share {
    /// Swaps whatever equals its counterpart in `built_in` for a pointer to that, and counts the rest.
    fn share(&mut self, built_in: &Self, footprint: &mut Footprint);
}

/// Implements [`Share`] for a struct. Each field must be listed, as `shared` or as small enough to stay its `own`.
macro_rules! share_fields {
    ($name:ident { shared: [$($shared:ident),* $(,)?], own: [$($own:ident),* $(,)?] $(,)? }) => {
        impl $crate::rules::file::Share for $name {
            fn share(&mut self, built_in: &Self, footprint: &mut $crate::rules::file::Footprint) {
                let Self { $($shared,)* $($own,)* } = self;
                $($crate::rules::file::Share::share($shared, &built_in.$shared, footprint);)*
                $(footprint.add($own);)*
            }
        }
    };
}
pub(crate) use share_fields;

/// An estimate of the memory that a set of rules doesn't share.
#[derive(Clone, Copy, Debug, Default)]
pub struct Footprint {
    printed: usize,
}

impl Footprint {
    /// Counting stops here. No cache needs to know more.
    const MOST: usize = 16 << 20;

    pub fn add(&mut self, value: &impl Debug) {
        _ = write!(self, "{value:?}");
    }

    /// A value takes about twice as many bytes as it does to print.
    pub fn bytes(self) -> usize {
        2 * self.printed
    }
}

impl Write for Footprint {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.printed += text.len();
        if self.printed > Self::MOST { Err(fmt::Error) } else { Ok(()) }
    }
}

/// A section that is shared whole or not at all.
#[derive(Debug, Default)]
pub struct SharedValue<T>(Arc<T>);

impl<T: PartialEq + Debug> Share for SharedValue<T> {
    fn share(&mut self, built_in: &Self, footprint: &mut Footprint) {
        if self.0 == built_in.0 {
            self.0 = built_in.0.clone();
        } else {
            footprint.add(&self.0);
        }
    }
}

impl<T> From<T> for SharedValue<T> {
    fn from(value: T) -> Self {
        Self(Arc::new(value))
    }
}

impl<T> Deref for SharedValue<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Clone> DerefMut for SharedValue<T> {
    fn deref_mut(&mut self) -> &mut T {
        Arc::make_mut(&mut self.0)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for SharedValue<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        T::deserialize(from).map(Self::from)
    }
}

/// An ordered map that is shared entry by entry.
///
/// Each entry has a slot: its place in `base`, or its place in the overlay counted on from the end of `base`.
#[derive(Debug)]
pub struct SharedMap<K, V> {
    base: Arc<IndexMap<K, V>>,
    overlay: Option<Box<Overlay<K, V>>>,
}

/// How a map differs from the built-in one.
#[derive(Debug)]
struct Overlay<K, V> {
    /// The entries that are new or changed.
    own: IndexMap<K, V>,
    /// The slots of the built-in entries that are changed or removed, in rising order.
    hidden: Vec<usize>,
    /// The slots of all its entries, in their order. Each run is all built-in entries, or all its own.
    order: Vec<Range<usize>>,
}

impl<K: Hash + Eq, V> SharedMap<K, V> {
    pub fn get(&self, key: &(impl Hash + Equivalent<K> + ?Sized)) -> Option<&V> {
        self.get_key_value(key).map(|(_, value)| value)
    }

    #[inline]
    pub fn get_key_value(&self, key: &(impl Hash + Equivalent<K> + ?Sized)) -> Option<(&K, &V)> {
        match &self.overlay {
            None => self.base.get_key_value(key),
            Some(overlay) => overlay.get(&self.base, key),
        }
    }
}

impl<K: Hash + Eq, V> Overlay<K, V> {
    /// Kept out of line, so that looking up the built-in rules is as quick as it is in a plain map.
    #[inline(never)]
    fn get<'m>(
        &'m self,
        base: &'m IndexMap<K, V>,
        key: &(impl Hash + Equivalent<K> + ?Sized),
    ) -> Option<(&'m K, &'m V)> {
        let shown = base.get_full(key).filter(|(slot, ..)| self.hidden.binary_search(slot).is_err());
        shown.map(|(_, key, value)| (key, value)).or_else(|| self.own.get_key_value(key))
    }
}

impl<K, V> SharedMap<K, V> {
    pub fn iter(&self) -> impl Iterator<Item = (&K, &V)> + Clone {
        match &self.overlay {
            None => Iter { run: self.base.iter(), later: &[], map: self },
            Some(overlay) => Iter { run: map::Iter::default(), later: &overlay.order, map: self },
        }
    }

    /// For preparing the rules. A map that has been shared gives nothing to change.
    pub(super) fn iter_mut(&mut self) -> impl Iterator<Item = (&K, &mut V)> {
        Arc::get_mut(&mut self.base).into_iter().flatten()
    }

    pub(super) fn len(&self) -> usize {
        let Some(overlay) = &self.overlay else { return self.base.len() };
        self.base.len() - overlay.hidden.len() + overlay.own.len()
    }

    pub(super) fn in_slot(&self, slot: usize) -> Option<(&K, &V)> {
        self.base.get_index(slot).or_else(|| self.overlay.as_ref()?.own.get_index(slot - self.base.len()))
    }

    /// Each entry's slot, if sharing has moved any. Otherwise it is empty, and each slot is the entry's place in the map.
    pub(super) fn moved_slots(&self) -> impl Iterator<Item = usize> + Clone {
        self.overlay.iter().flat_map(|overlay| overlay.order.iter().cloned().flatten())
    }
}

/// Goes through a map run by run. One without an overlay is a single run.
struct Iter<'m, K, V> {
    run: map::Iter<'m, K, V>,
    later: &'m [Range<usize>],
    map: &'m SharedMap<K, V>,
}

impl<'m, K, V> Iter<'m, K, V> {
    #[cold]
    fn run_of(map: &'m SharedMap<K, V>, slots: &Range<usize>) -> Option<map::Iter<'m, K, V>> {
        let entries = match slots.start.checked_sub(map.base.len()) {
            None => map.base.get_range(slots.clone()),
            Some(start) => map.overlay.as_ref()?.own.get_range(start..start + slots.len()),
        };
        entries.map(map::Slice::iter)
    }
}

impl<'m, K, V> Iterator for Iter<'m, K, V> {
    type Item = (&'m K, &'m V);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.run.next().or_else(|| {
            self.run = Self::run_of(self.map, self.later.split_off_first()?)?;
            self.run.next()
        })
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let left = self.run.len() + self.later.iter().map(Range::len).sum::<usize>();
        (left, Some(left))
    }
}

impl<K, V> Clone for Iter<'_, K, V> {
    fn clone(&self) -> Self {
        Self { run: self.run.clone(), ..*self }
    }
}

impl<K: Hash + Eq + Debug, V: PartialEq + Debug> Share for SharedMap<K, V> {
    fn share(&mut self, built_in: &Self, footprint: &mut Footprint) {
        let base = &built_in.base;
        let Some(entries) = Arc::get_mut(&mut self.base).map(std::mem::take) else { return };
        let (mut own, mut order) = (IndexMap::new(), Vec::<Range<usize>>::new());
        let mut is_used = vec![false; base.len()];
        for (key, value) in entries {
            let slot = match base.get_full(&key) {
                Some((slot, _, theirs)) if *theirs == value => {
                    is_used[slot] = true;
                    slot
                }
                _ => base.len() + own.insert_full(key, value).0,
            };
            match order.last_mut() {
                Some(run) if run.end == slot && slot != base.len() => run.end += 1,
                _ => order.push(slot..slot + 1),
            }
        }
        let hidden: Vec<_> = (0..base.len()).filter(|&slot| !is_used[slot]).collect();
        let differs = !own.is_empty() || !hidden.is_empty() || order.len() > 1;
        own.shrink_to_fit();
        self.base = base.clone();
        self.overlay = differs.then(|| Box::new(Overlay { own, hidden, order }));
        self.overlay.iter().for_each(|overlay| footprint.add(overlay));
    }
}

impl<K, V> From<IndexMap<K, V>> for SharedMap<K, V> {
    fn from(entries: IndexMap<K, V>) -> Self {
        Self { base: Arc::new(entries), overlay: None }
    }
}

impl<K, V> Default for SharedMap<K, V> {
    fn default() -> Self {
        IndexMap::new().into()
    }
}
