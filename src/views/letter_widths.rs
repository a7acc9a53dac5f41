//! How wide a font's letters are, for the PDF and the chart.

use skrifa::charmap::Charmap;
use skrifa::instance::{LocationRef, Size};
use skrifa::metrics::GlyphMetrics;
use skrifa::{FontRef, GlyphId, MetadataProvider};

pub struct LetterWidths {
    glyphs: Charmap<'static>,
    metrics: GlyphMetrics<'static>,
    units_per_em: f32,
}

impl LetterWidths {
    pub fn read(font: &'static [u8]) -> Option<Self> {
        let (font, size, location) = (FontRef::new(font).ok()?, Size::unscaled(), LocationRef::default());
        Some(Self {
            glyphs: font.charmap(),
            metrics: font.glyph_metrics(size, location),
            units_per_em: font.metrics(size, location).units_per_em.into(),
        })
    }

    /// `None` for a letter that the font lacks.
    pub fn in_ems(&self, letter: char) -> Option<f32> {
        // U+FFFF maps to the box that stands for a missing letter, and XML forbids that character.
        let glyph = self.glyphs.map(letter).filter(|&glyph| glyph != GlyphId::NOTDEF)?;
        Some(self.metrics.advance_width(glyph)? / self.units_per_em)
    }
}
