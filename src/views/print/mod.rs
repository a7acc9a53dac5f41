//! A character's sheet as a file to keep or print: Markdown, or an A4 PDF.
//!
//! For the PDF, `blocks` sets each section as rows, `pages` flows those into columns, and `pdf` draws them.

mod blocks;
mod markdown;
mod marks;
mod pages;
mod pdf;
#[cfg(test)]
mod tests;
mod typeface;

use crate::rules::Section;

/// All that one reader may see of a character, as plain text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Printable {
    pub name: String,
    pub subtitle: String,
    /// The colour of the PDF's headings and rules, where the game has one.
    pub accent: Option<[u8; 3]>,
    /// Empty ones are left out. A fact's value may be long and have line breaks, and its label may be empty.
    pub sections: Vec<Section>,
    /// One line at the foot of every page.
    pub footer: String,
}

/// Our fault: no text causes it.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("a built-in font can't be read")]
    Font,
    #[error("the PDF can't be written: {0}")]
    Pdf(String),
}

impl Printable {
    pub fn markdown(&self) -> String {
        markdown::write(self)
    }

    /// The same sheet always gives the same bytes. A letter that the font lacks prints as `�`.
    pub fn pdf(&self) -> Result<Vec<u8>, Error> {
        let fonts = typeface::Fonts::load().ok_or(Error::Font)?;
        pdf::draw(&self.name, &pages::lay_out(self, &fonts), &fonts)
    }

    fn filled_sections(&self) -> impl Iterator<Item = &Section> {
        self.sections.iter().filter(|section| !section.is_empty())
    }
}
