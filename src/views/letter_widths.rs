//! How wide a font's letters are, for the PDF and the chart.

use rustybuzz::Face;

pub struct LetterWidths(pub Face<'static>);

impl LetterWidths {
    pub fn read(font: &'static [u8]) -> Option<Self> {
        Face::from_slice(font, 0).map(Self)
    }

    /// `None` for a letter that the font lacks.
    pub fn in_ems(&self, letter: char) -> Option<f32> {
        // Glyph 0 is the box that stands for a missing letter.
        let glyph = self.0.glyph_index(letter).filter(|glyph| glyph.0 != 0)?;
        Some(f32::from(self.0.glyph_hor_advance(glyph)?) / f32::from(self.0.tables().head.units_per_em))
    }
}
