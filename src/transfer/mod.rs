//! The checks on uploaded files: characters, campaigns and portraits. Anyone could have written them.

pub mod audit;
pub mod character;
pub mod document;
mod guard;
pub mod thumbnail;

use crate::refusal::Refusal;
use crate::rules::file::Problem;
use crate::store;

/// Why a file was not taken in.
#[derive(Debug)]
pub enum Error {
    Refused(Refusal),
    /// The house rules that it holds don't load.
    Rules(Vec<Problem>),
    Store(store::Error),
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl From<store::Error> for Error {
    fn from(error: store::Error) -> Self {
        Self::Store(error)
    }
}
