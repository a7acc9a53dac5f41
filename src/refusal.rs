//! A member's mistake, as opposed to our fault.

/// Why something was not done, and what to do instead. Plain text, shown only to the member who asked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub String);

/// A [`Refusal`] with a formatted text.
macro_rules! refusal {
    ($($text:tt)*) => { $crate::refusal::Refusal(format!($($text)*)) };
}

/// Returns early with a [`Refusal`].
macro_rules! refuse {
    ($($text:tt)*) => { return Err($crate::refusal::refusal!($($text)*).into()) };
}

pub(crate) use refusal;
pub(crate) use refuse;
