//! What a page is made of, and the sheet's colours and styles. Lengths are points from the top left.

use super::typeface::Weight;

pub type Colour = [u8; 3];

/// Dark or pale enough to print well in grey.
pub const INK: Colour = [0x1c, 0x1c, 0x20];
pub const MUTED: Colour = [0x58, 0x56, 0x58];
pub const ACCENT: Colour = [0x6e, 0x1f, 0x24];
pub const RULE: Colour = [0xc4, 0xbe, 0xb6];
pub const TINT: Colour = [0xf2, 0xee, 0xe7];

#[derive(Clone, Copy, Debug)]
pub struct TextStyle {
    pub weight: Weight,
    pub size: f32,
    pub colour: Colour,
}

pub const BODY: TextStyle = TextStyle { weight: Weight::Regular, size: 9.5, colour: INK };
pub const LABEL: TextStyle = TextStyle { weight: Weight::Bold, size: 8.5, colour: MUTED };
pub const HEADING: TextStyle = TextStyle { weight: Weight::Bold, size: 9.5, colour: ACCENT };
pub const SUBTITLE: TextStyle = TextStyle { weight: Weight::Regular, size: 11.5, colour: MUTED };
pub const FOOTER: TextStyle = TextStyle { weight: Weight::Regular, size: 7.5, colour: MUTED };

#[derive(Clone, Debug)]
pub struct Mark {
    pub x: f32,
    /// A text's baseline, or a bar's top.
    pub y: f32,
    pub kind: MarkKind,
}

#[derive(Clone, Debug)]
pub enum MarkKind {
    Text(String, TextStyle),
    /// A filled rectangle, which is a rule when it is thin.
    Bar {
        width: f32,
        height: f32,
        colour: Colour,
    },
}

/// A strip of marks that no column or page break may cut.
#[derive(Clone, Debug, Default)]
pub struct PrintedRow {
    pub height: f32,
    pub marks: Vec<Mark>,
}

impl PrintedRow {
    pub fn text(&mut self, [x, y]: [f32; 2], words: impl Into<String>, style: TextStyle) {
        self.marks.push(Mark { x, y, kind: MarkKind::Text(words.into(), style) });
    }

    pub fn bar(&mut self, [x, y]: [f32; 2], [width, height]: [f32; 2], colour: Colour) {
        self.marks.push(Mark { x, y, kind: MarkKind::Bar { width, height, colour } });
    }

    /// Draws in another accent, darkened until it can be read on white.
    pub fn accent_with(&mut self, mut accent: Colour) {
        let lightness =
            |[red, green, blue]: Colour| 3 * u32::from(red) + 6 * u32::from(green) + u32::from(blue);
        while lightness(accent) > 1_200 {
            accent = accent.map(|part| part - part / 8);
        }
        for mark in &mut self.marks {
            let (MarkKind::Text(_, TextStyle { colour, .. }) | MarkKind::Bar { colour, .. }) = &mut mark.kind;
            if *colour == ACCENT {
                *colour = accent;
            }
        }
    }

    /// Adds `other` at the bottom, `x` from the left.
    pub fn append(&mut self, x: f32, other: &Self) {
        self.overlay([x, self.height], other);
        self.height += other.height;
    }

    pub fn overlay(&mut self, [x, y]: [f32; 2], other: &Self) {
        self.marks.extend(other.marks.iter().map(|mark| Mark {
            x: mark.x + x,
            y: mark.y + y,
            ..mark.clone()
        }));
    }
}
