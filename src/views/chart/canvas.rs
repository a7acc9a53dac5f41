//! A picture as a list of rectangles and lines of text, and its pixels.

use rustybuzz::ttf_parser::{GlyphId, OutlineBuilder};
use rustybuzz::{Face, UnicodeBuffer};
use tiny_skia::{FillRule, Paint, Path, PathBuilder, Pixmap, Rect, Transform};

use crate::views::letter_widths::LetterWidths;

/// Red, green and blue.
pub type Colour = [u8; 3];

/// Which part of a line of text is at the given point.
#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

pub enum Mark {
    Rectangle(Rect),
    /// `start` is the left end of its baseline.
    Text {
        words: String,
        start: (f64, f64),
        size: f64,
    },
}

pub struct Canvas {
    pub marks: Vec<(Mark, Colour)>,
    font: LetterWidths,
}

impl Canvas {
    pub fn new() -> Option<Self> {
        Some(Self { marks: Vec::new(), font: LetterWidths::read(dejavu::sans::regular())? })
    }

    pub fn rectangle(&mut self, (x, y): (f64, f64), width: f64, height: f64, colour: Colour) {
        let [x, y, width, height] = [x, y, width, height].map(pixels);
        let rectangle = Rect::from_xywh(x, y, width, height).filter(|_| height > 0.0);
        self.marks.extend(rectangle.map(|rectangle| (Mark::Rectangle(rectangle), colour)));
    }

    /// The words are set in one direction, that of their first letter.
    pub fn text(&mut self, words: &str, (x, y): (f64, f64), size: f64, colour: Colour, anchor: Anchor) {
        let before = match anchor {
            Anchor::Start => 0.0,
            Anchor::Middle => self.width(words, size) / 2.0,
            Anchor::End => self.width(words, size),
        };
        self.marks.push((Mark::Text { words: words.into(), start: (x - before, y), size }, colour));
    }

    /// `None` for a letter that the font lacks.
    fn advance(&self, letter: char, size: f64) -> Option<f64> {
        self.font.in_ems(letter).map(|ems| f64::from(ems) * size)
    }

    pub fn width(&self, text: &str, size: f64) -> f64 {
        text.chars().filter_map(|letter| self.advance(letter, size)).sum()
    }

    /// The letters of `text` that the font has, cut with an ellipsis to fit `room`.
    pub fn fit(&self, text: &str, size: f64, room: f64) -> String {
        let overflows = self.width(text, size) > room;
        let mut left = if overflows { room - self.width("…", size) } else { f64::INFINITY };
        let drawable = text.chars().filter_map(|letter| Some((letter, self.advance(letter, size)?)));
        let fitting = drawable.take_while(|(_, advance)| {
            left -= advance;
            left >= 0.0
        });
        let fitted: String = fitting.map(|(letter, _)| letter).collect();
        format!("{}{}", fitted.trim(), if overflows { "…" } else { "" })
    }

    pub fn paint(&self, (width, height): (u32, u32), [red, green, blue]: Colour) -> Option<Pixmap> {
        let mut picture = Pixmap::new(width, height)?;
        picture.fill(tiny_skia::Color::from_rgba8(red, green, blue, u8::MAX));
        for &(ref mark, [red, green, blue]) in &self.marks {
            let mut paint = Paint::default();
            paint.set_color_rgba8(red, green, blue, u8::MAX);
            match mark {
                Mark::Rectangle(rectangle) => {
                    picture.fill_rect(*rectangle, &paint, Transform::identity(), None);
                }
                Mark::Text { words, start: (x, y), size } => {
                    let Some(outline) = outline(&self.font.0, words) else { continue };
                    // A font's own units count upwards from the baseline.
                    let scale = pixels(size / f64::from(self.font.0.units_per_em()));
                    let placed = Transform::from_row(scale, 0.0, 0.0, -scale, pixels(*x), pixels(*y));
                    picture.fill_path(&outline, &paint, FillRule::Winding, placed, None);
                }
            }
        }
        Some(picture)
    }
}

#[expect(clippy::cast_possible_truncation, reason = "a picture is under 2,000 pixels across")]
fn pixels(length: f64) -> f32 {
    length as f32
}

/// A line of text in the font's own units. `None` if it has no ink.
fn outline(font: &Face, words: &str) -> Option<Path> {
    let mut buffer = UnicodeBuffer::new();
    buffer.push_str(words);
    let shaped = rustybuzz::shape(font, &[], buffer);
    let (mut pen, mut advance) = (Pen::default(), 0);
    for (glyph, place) in shaped.glyph_infos().iter().zip(shaped.glyph_positions()) {
        (pen.x, pen.y) = (pixels((advance + place.x_offset).into()), pixels(place.y_offset.into()));
        font.outline_glyph(GlyphId(glyph.glyph_id.try_into().ok()?), &mut pen);
        advance += place.x_advance;
    }
    pen.path.finish()
}

/// Adds a glyph's outline to a path, at `x` and `y`.
#[derive(Default)]
struct Pen {
    path: PathBuilder,
    x: f32,
    y: f32,
}

impl OutlineBuilder for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.path.move_to(self.x + x, self.y + y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.path.line_to(self.x + x, self.y + y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.path.quad_to(self.x + x1, self.y + y1, self.x + x, self.y + y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.path.cubic_to(self.x + x1, self.y + y1, self.x + x2, self.y + y2, self.x + x, self.y + y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}
