//! Members' text: comparing and finding names, tidying what is typed, and keeping it from acting as Markdown.

// The fuzz targets include this file by its path, from where a module without one would not be found.
#[path = "text/english.rs"]
mod english;
#[path = "text/markdown.rs"]
mod markdown;
#[path = "text/names.rs"]
mod names;
#[path = "text/plain.rs"]
mod plain;
#[path = "text/search.rs"]
mod search;
#[path = "text/tidy.rs"]
mod tidy;

pub use self::english::{capitalised, plural, pluralised, with_article};
pub use self::markdown::{Inline, Markdown};
pub(crate) use self::markdown::{Inserted, md};
pub use self::names::{Key, check_name, fold, hash, is_blank, numbered, same, unaccented};
pub use self::plain::{Plain, split_link};
pub use self::search::{did_you_mean, fitting, matching, named, nearest, words};
pub use self::tidy::{decode, is_hidden, items, one_line, paragraphs, shorten, shorten_between_words, width};
