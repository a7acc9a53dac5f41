//! Values that only the member who asked may see.

/// Something that was read with a member's own proof, such as a balance of secret fate.
///
/// It can't be printed, serialised or unwrapped. It can be worked on with [`Secret::map`], and the one message
/// that can be made of the result is a [`crate::views::Private`], which goes nowhere but back to that member. Only a
/// GM can read a secret track, so only a GM's view can hold its amount:
///
/// ```
/// use fatekeeper::{secret::Secret, text::Markdown};
/// let points = 2;
/// let line: Markdown = Markdown::of(points);
/// ```
///
/// ```compile_fail,E0277
/// use fatekeeper::{secret::Secret, text::Markdown};
/// let points = Secret::new(2);
/// let line: Markdown = Markdown::of(points);
/// ```
///
/// The work can't hand it to anything that it has borrowed, such as the request's outbox:
///
/// ```
/// let mut outbox = vec![0];
/// fatekeeper::secret::Secret::new(2).map(|points| outbox.contains(&points));
/// ```
///
/// ```compile_fail,E0596
/// let mut outbox = vec![0];
/// fatekeeper::secret::Secret::new(2).map(|points| outbox.push(points));
/// ```
#[derive(Clone, Copy)]
pub struct Secret<T>(T);

impl<T> Secret<T> {
    pub fn new(value: T) -> Self {
        Self(value)
    }

    pub fn map<U>(self, work: impl Fn(T) -> U) -> Secret<U> {
        Secret(work(self.0))
    }

    /// An error goes back to the same member, so it may quote the value.
    pub fn try_map<U, E>(self, work: impl Fn(T) -> Result<U, E>) -> Result<Secret<U>, E> {
        work(self.0).map(Secret)
    }

    pub fn zip<U>(self, other: Secret<U>) -> Secret<(T, U)> {
        Secret((self.0, other.0))
    }

    pub fn as_ref(&self) -> Secret<&T> {
        Secret(&self.0)
    }

    pub fn is(&self, test: impl Fn(&T) -> bool) -> bool {
        test(&self.0)
    }

    /// Clippy refuses every call that doesn't give its reason.
    pub(crate) fn expose(self) -> T {
        self.0
    }
}

impl<T> Secret<Secret<T>> {
    pub fn flatten(self) -> Secret<T> {
        self.0
    }
}

impl<T> FromIterator<Secret<T>> for Secret<Vec<T>> {
    fn from_iter<I: IntoIterator<Item = Secret<T>>>(secrets: I) -> Self {
        Self(secrets.into_iter().map(|secret| secret.0).collect())
    }
}
