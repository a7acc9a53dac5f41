//! Words that may ask for a hidden roll, and so must not become the label of a public one.

use itertools::join;

use super::cursor::is_among;
use super::typed_text::{Rewrite, TypedText};
use crate::dice::error::quote;
use crate::dice::{Audience, Error, ErrorKind, Secrecy};

/// The ways to ask for one kind of hidden roll.
pub struct Hiding {
    words: &'static [&'static str],
    /// Too short to mean anything without a slash.
    commands: &'static [&'static str],
    pub audience: Option<Audience>,
}

const HIDINGS: [Hiding; 4] = [
    Hiding {
        words: &["blind", "blindly", "blindroll", "broll"],
        commands: &["br"],
        audience: Some(Audience::Blind),
    },
    Hiding { words: &["gm", "gms", "dm", "gmroll"], commands: &["gr", "gmr"], audience: Some(Audience::Gm) },
    Hiding { words: &["selfroll"], commands: &[], audience: Some(Audience::Me) },
    Hiding {
        words: &[
            "secret",
            "secretly",
            "private",
            "privately",
            "hidden",
            "whisper",
            "whispered",
            "visibility",
        ],
        // `/sr` is for the roller alone in Foundry, and secret in Roll20.
        commands: &["w", "sr", "ssr", "h"],
        audience: None,
    },
];

/// What is left of `roll to the gm only` once the word itself is gone.
const FILLERS: [&str; 7] = ["to", "the", "for", "in", "roll", "only", "-"];

/// What `word` asks for, given whether it is `marked` as a command or an option.
pub fn hiding(word: &str, marked: bool) -> Option<&'static Hiding> {
    HIDINGS.iter().find(|hiding| is_among(word, hiding.words) || (marked && is_among(word, hiding.commands)))
}

/// The words of a throw that may ask to hide it, and the edits that remove them or mark them as a label.
#[derive(Default)]
pub struct HidingWords {
    word: Option<String>,
    audience: Option<Audience>,
    pub removals: Vec<Rewrite>,
    pub markings: Vec<Rewrite>,
}

impl HidingWords {
    /// Of several audiences, the one that hides most from the roller stands.
    pub fn add(&mut self, word: &str, audience: Option<Audience>) {
        self.word.get_or_insert_with(|| quote(word));
        self.audience = self.audience.max(audience);
    }

    /// Notes any such words among `words`, and returns the others if there were some.
    pub fn sift(&mut self, words: &str) -> Option<String> {
        let (mut others, mut found, mut previous) = (Vec::new(), false, "");
        for word in words.split_whitespace() {
            let plain = TypedText::new(word);
            let marked = plain.text().starts_with(['/', '-']);
            let mut hidings: Vec<_> = plain
                .text()
                .split(|letter: char| !letter.is_alphanumeric())
                .filter_map(|part| hiding(part, marked))
                .collect();
            // Spot Hidden is the commonest roll in Call of Cthulhu.
            hidings
                .retain(|_| !(previous.eq_ignore_ascii_case("spot") && word.eq_ignore_ascii_case("hidden")));
            // A `p` that comes first makes a roll private.
            if words.eq_ignore_ascii_case("p") {
                hidings.extend(hiding("selfroll", false));
            }
            for hiding in &hidings {
                self.add(word, hiding.audience);
            }
            found |= !hidings.is_empty();
            others.extend(hidings.is_empty().then_some(word));
            previous = word;
        }
        while others.pop_if(|last| is_among(last, &FILLERS)).is_some() {}
        found.then(|| join(others, " "))
    }

    /// Refuses the throw if there was any such word.
    #[inline]
    pub fn settle(&mut self, source: &TypedText) -> Result<(), Error> {
        self.word.take().map_or(Ok(()), |word| Err(self.refusal(word, source)))
    }

    #[cold]
    fn refusal(&self, word: String, source: &TypedText) -> Error {
        let labelled = (!self.markings.is_empty()).then(|| source.rewritten(&self.markings));
        let secrecy =
            Secrecy { word, audience: self.audience, without: source.rewritten(&self.removals), labelled };
        ErrorKind::Secrecy(secrecy.into()).into()
    }
}
