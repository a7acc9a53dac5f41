//! Tidying typed text, and cutting it to a width.

use std::borrow::Cow;

use itertools::join;

/// The length that Discord counts: UTF-16 units, so that an emoji can't carry a text over a limit.
pub fn width(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.encode_utf16().count() }
}

/// `text`, cut with an ellipsis if it is wider than `most`.
pub fn shorten(text: &str, most: usize) -> Cow<'_, str> {
    if text.len() <= most || width(text) <= most {
        return text.into();
    }
    let mut used = 1;
    let fits = |letter: &char| {
        used += letter.len_utf16();
        used <= most
    };
    text.chars().take_while(fits).chain((most > 0).then_some('…')).collect::<String>().into()
}

/// The same, but cut after a whole word if there is one.
pub fn shorten_between_words(text: &str, most: usize) -> Cow<'_, str> {
    match shorten(text, most) {
        Cow::Owned(cut) => match cut.rsplit_once(' ') {
            Some((words, _)) => format!("{}…", words.trim_end_matches([',', ';', ':', '.'])).into(),
            None => cut.into(),
        },
        whole @ Cow::Borrowed(_) => whole,
    }
}

/// A control character, or one that turns the text around it backwards.
pub fn is_hidden(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// `text` on one line, without control characters or stray spaces.
pub fn one_line(text: &str) -> String {
    join(text.split(|c: char| c.is_whitespace() || is_hidden(c)).filter(|word| !word.is_empty()), " ")
}

/// The items of a typed list, which are separated by commas, semicolons or line breaks.
pub fn items(typed: &str) -> impl Iterator<Item = &str> {
    typed.split([',', ';', '\n']).map(str::trim).filter(|item| !item.is_empty())
}

/// Text of several lines as it is stored: each line tidied, and no blank ones around them.
pub fn paragraphs(text: &str) -> String {
    join(text.trim().lines().map(one_line), "\n")
}

/// An uploaded file's text. A byte-order mark picks the encoding; `None` when the bytes aren't text.
pub fn decode(bytes: &[u8]) -> Option<Cow<'_, str>> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    (!malformed).then_some(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shortening_counts_an_emoji_twice() {
        assert_eq!(shorten("abcdef", 4), "abc…");
        assert_eq!(shorten("🎲🎲🎲", 4), "🎲…");
        assert_eq!(shorten("🎲🎲", 4), "🎲🎲");
    }
}
