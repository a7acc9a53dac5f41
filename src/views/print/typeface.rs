//! The sheet's fonts: which letters they have, how wide text is, and where lines break.

use krilla::text::Font;
use unicode_normalization::UnicodeNormalization;

use super::marks::TextStyle;
use crate::text;
use crate::views::letter_widths::LetterWidths;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Weight {
    Regular,
    Bold,
    /// The serif of the character's name.
    Display,
}

struct Typeface {
    widths: LetterWidths,
    font: Font,
}

impl Typeface {
    fn load(data: &'static [u8]) -> Option<Self> {
        Some(Self { widths: LetterWidths::read(data)?, font: Font::new(data.into(), 0)? })
    }
}

pub struct Fonts {
    regular: Typeface,
    bold: Typeface,
    display: Typeface,
}

impl Fonts {
    pub fn load() -> Option<Self> {
        Some(Self {
            regular: Typeface::load(dejavu::sans_condensed::regular())?,
            bold: Typeface::load(dejavu::sans_condensed::bold())?,
            display: Typeface::load(dejavu::serif_condensed::bold())?,
        })
    }

    fn face(&self, weight: Weight) -> &Typeface {
        match weight {
            Weight::Regular => &self.regular,
            Weight::Bold => &self.bold,
            Weight::Display => &self.display,
        }
    }

    pub fn font(&self, weight: Weight) -> Font {
        self.face(weight).font.clone()
    }

    pub fn covers(&self, weight: Weight, words: &str) -> bool {
        text::one_line(words).nfc().all(|letter| self.face(weight).widths.in_ems(letter).is_some())
    }

    /// `words` on one line, in letters that the font has.
    fn printable(&self, style: TextStyle, words: &str) -> String {
        let known = |letter| {
            self.face(style.weight).widths.in_ems(letter).map_or(char::REPLACEMENT_CHARACTER, |_| letter)
        };
        text::one_line(words).nfc().map(known).collect()
    }

    /// In points, leaving out kerning.
    pub fn width(&self, style: TextStyle, words: &str) -> f32 {
        words.chars().map(|letter| self.letter_width(style, letter)).sum()
    }

    fn letter_width(&self, style: TextStyle, letter: char) -> f32 {
        self.face(style.weight).widths.in_ems(letter).unwrap_or(1.0) * style.size
    }

    /// Printable lines no wider than `most`. Line breaks stay, and a run of blank lines becomes one.
    pub fn wrap(&self, style: TextStyle, words: &str, most: f32) -> Vec<String> {
        let mut lines = Vec::new();
        for paragraph in words.trim().lines().map(|paragraph| self.printable(style, paragraph)) {
            if !(paragraph.is_empty() && lines.last().is_some_and(String::is_empty)) {
                self.wrap_paragraph(style, &paragraph, most, &mut lines);
            }
        }
        lines
    }

    fn wrap_paragraph(&self, style: TextStyle, mut rest: &str, most: f32, lines: &mut Vec<String>) {
        loop {
            let mut used = 0.0;
            let overflow = rest.char_indices().find(|&(at, letter)| {
                used += self.letter_width(style, letter);
                used > most && at > 0
            });
            let Some((overflow, letter)) = overflow else { return lines.push(rest.into()) };
            // A word that is wider than the line breaks where it must.
            let space = if letter == ' ' { None } else { rest.split_at(overflow).0.rfind(' ') };
            let (line, after) = rest.split_at(space.unwrap_or(overflow));
            lines.push(line.into());
            rest = after.trim_start();
        }
    }

    /// One printable line, cut with an ellipsis if it is wider than `most`.
    pub fn clip(&self, style: TextStyle, words: &str, most: f32) -> String {
        let mut lines = self.wrap(style, &text::one_line(words), most - style.size).into_iter();
        let first = lines.next().unwrap_or_default();
        if lines.next().is_some() { first + "…" } else { first }
    }
}
