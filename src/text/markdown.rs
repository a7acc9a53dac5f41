//! Discord's Markdown as a type, into which other text gets only by being escaped.

use std::borrow::Cow;
use std::fmt::{self, Display, Write};
use std::ops::Deref;

use serde::{Deserialize, Serialize};

use super::Plain;

/// Text that Discord will format. It is made from our own literals, and whatever is put into it is escaped:
///
/// ```
/// use fatekeeper::{chat::Message, text::Markdown};
/// let name = String::from("**Bo**");
/// let message = Message::text(Markdown::of(name));
/// assert_eq!(message.text, r"\*\*Bo\*\*");
/// ```
///
/// ```compile_fail,E0277
/// use fatekeeper::{chat::Message, text::Markdown};
/// let name = String::from("**Bo**");
/// let message = Message::text(name);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Markdown(String);

/// Like `format!`, for [`Markdown`]. Every argument must be [`Inline`].
///
/// `concat!` keeps the template from capturing a variable, which would go in unescaped.
macro_rules! md {
    ($template:literal $(, $argument:expr)* $(,)?) => {{
        #[allow(clippy::disallowed_methods, reason = "each argument is escaped")]
        let make = $crate::text::Markdown::unchecked;
        make(format!(concat!($template) $(, $crate::text::Inserted(&$argument))*))
    }};
}

pub(crate) use md;

/// What can be put into [`Markdown`]. Text is escaped, Markdown and numbers go in as they are, and `None` is nothing.
pub trait Inline {
    fn write(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result;
}

pub(crate) struct Inserted<'a, T: ?Sized>(pub &'a T);

impl<T: Inline + ?Sized> Display for Inserted<'_, T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.write(out)
    }
}

macro_rules! inline {
    ($($kind:ty),+ => |$value:ident| $shown:expr) => {$(
        impl Inline for $kind {
            fn write(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                let $value = self;
                Display::fmt(&$shown, out)
            }
        }
    )+};
}

inline!(str, String, Cow<'_, str> => |text| Plain(text));
inline!(Markdown, i32, i64, u32, u64, usize, f64 => |value| *value);

impl<T: Inline + ?Sized> Inline for &T {
    fn write(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).write(out)
    }
}

impl<T: Inline> Inline for Option<T> {
    fn write(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_ref().map_or(Ok(()), |value| value.write(out))
    }
}

impl Markdown {
    pub fn of(value: impl Inline) -> Self {
        Self(Inserted(&value).to_string())
    }

    /// For text that was escaped some other way. Clippy refuses every call that doesn't give its reason.
    pub(crate) fn unchecked(markdown: String) -> Self {
        Self(markdown)
    }

    /// A span of code, in which nothing can be escaped.
    pub fn code(text: &str) -> Self {
        Self(format!("`{}`", without_backticks(text)))
    }

    /// Lines of code.
    pub fn block(text: &str) -> Self {
        Self(format!("```\n{}\n```", without_backticks(text)))
    }

    pub fn join(parts: impl IntoIterator<Item = impl Inline>, separator: &'static str) -> Self {
        let mut joined = Self::default();
        for (index, part) in parts.into_iter().enumerate() {
            joined.push(if index == 0 { "" } else { separator }, part);
        }
        joined
    }

    /// The parts that aren't empty, a line each.
    pub fn lines_of(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::join(parts.into_iter().filter(|part| !part.is_empty()), "\n")
    }

    pub fn push(&mut self, separator: &'static str, part: impl Inline) {
        _ = write!(self.0, "{separator}{}", Inserted(&part));
    }

    /// Cut with an ellipsis if it is wider than `most`.
    pub fn shortened(self, most: usize) -> Self {
        if let Cow::Owned(shorter) = super::shorten(&self.0, most) { Self(shorter) } else { self }
    }

    pub fn trimmed(self) -> Self {
        Self(self.0.trim().into())
    }
}

fn without_backticks(text: &str) -> String {
    text.replace('`', "ˋ")
}

/// A literal is our own Markdown. No text from a member has a static lifetime.
impl From<&'static str> for Markdown {
    fn from(literal: &'static str) -> Self {
        Self(literal.into())
    }
}

impl From<Markdown> for String {
    fn from(markdown: Markdown) -> Self {
        markdown.0
    }
}

impl Deref for Markdown {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Display for Markdown {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

impl PartialEq<&str> for Markdown {
    fn eq(&self, other: &&str) -> bool {
        self.0 == *other
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_escaped_once_however_often_it_is_inserted() {
        let name = md!("**{}**", "*Bo*");
        assert_eq!(md!("{} has {:.1}{}", name, 2.0, None::<&str>), r"**\*Bo\*** has 2.0");
    }

    #[test]
    fn text_cannot_close_the_code_around_it() {
        assert_eq!(Markdown::code("a` @everyone"), "`aˋ @everyone`");
    }
}
