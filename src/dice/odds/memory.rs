//! The allowance of memory for one roll's odds. Whatever is large holds a lease on its bytes for as long as it lives.

use std::cell::Cell;
use std::rc::Rc;

use crate::dice::{ErrorKind, Limit};

pub struct Memory {
    most: usize,
    leased: Rc<Cell<usize>>,
}

/// Bytes that are given back when it is dropped. The default is for what is too small to count.
#[derive(Debug, Default)]
pub struct Lease(Option<(Rc<Cell<usize>>, usize)>);

impl Memory {
    pub fn new(most: usize) -> Self {
        Self { most, leased: Rc::default() }
    }

    /// Room for `count` values of a type, to be taken before they are made.
    pub fn lease<T>(&self, count: usize) -> Result<Lease, ErrorKind> {
        let bytes = count.saturating_mul(size_of::<T>());
        if bytes > self.most.saturating_sub(self.leased.get()) {
            return Err(ErrorKind::Limit(Limit::OddsMemory));
        }
        Ok(Lease::of(&self.leased, bytes))
    }
}

impl Lease {
    fn of(leased: &Rc<Cell<usize>>, bytes: usize) -> Self {
        leased.set(leased.get() + bytes);
        Self(Some((leased.clone(), bytes)))
    }
}

/// A copy can't be refused, but it counts against whatever is leased next.
impl Clone for Lease {
    fn clone(&self) -> Self {
        self.0.as_ref().map_or_else(Self::default, |(leased, bytes)| Self::of(leased, *bytes))
    }
}

/// A lease is no part of the value that holds it.
impl PartialEq for Lease {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        if let Some((leased, bytes)) = &self.0 {
            leased.set(leased.get() - bytes);
        }
    }
}
