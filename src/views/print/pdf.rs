//! Draws finished pages. Text goes in as glyphs, so none of it can be read as PDF syntax.

use krilla::Document;
use krilla::color::rgb;
use krilla::geom::{PathBuilder, Point, Rect};
use krilla::metadata::Metadata;
use krilla::page::PageSettings;
use krilla::paint::Fill;
use krilla::surface::Surface;
use krilla::text::TextDirection;

use super::Error;
use super::marks::{Colour, Mark, MarkKind, PrintedRow};
use super::pages::PAGE;
use super::typeface::Fonts;
use crate::text;

pub fn draw(title: &str, pages: &[PrintedRow], fonts: &Fonts) -> Result<Vec<u8>, Error> {
    let mut document = Document::new();
    document.set_metadata(Metadata::new().title(text::one_line(title)).creator("Fatekeeper".into()));
    for PrintedRow { marks, .. } in pages {
        let mut page = document.start_page_with(PageSettings::from_wh(PAGE[0], PAGE[1]).unwrap_or_default());
        let mut surface = page.surface();
        for mark in marks {
            draw_mark(&mut surface, mark, fonts);
        }
        surface.finish();
        page.finish();
    }
    document.finish().map_err(|error| Error::Pdf(format!("{error:?}")))
}

fn draw_mark(surface: &mut Surface, mark: &Mark, fonts: &Fonts) {
    let fill = |[red, green, blue]: Colour| {
        Some(Fill { paint: rgb::Color::new(red, green, blue).into(), ..Fill::default() })
    };
    match &mark.kind {
        MarkKind::Text(line, style) => {
            surface.set_fill(fill(style.colour));
            let mut x = mark.x;
            for (run, direction) in runs(line) {
                let font = fonts.font(style.weight);
                surface.draw_text(Point::from_xy(x, mark.y), font, style.size, run, false, direction);
                x += fonts.width(*style, run);
            }
        }
        MarkKind::Bar { width, height, colour } => {
            let mut path = PathBuilder::new();
            if let Some(rectangle) = Rect::from_xywh(mark.x, mark.y, *width, *height) {
                path.push_rect(rectangle);
            }
            if let Some(path) = path.finish() {
                surface.set_fill(fill(*colour));
                surface.draw_path(&path);
            }
        }
    }
}

/// A line's stretches of one direction, so that Hebrew or Arabic words don't reverse their neighbours.
fn runs(mut line: &str) -> impl Iterator<Item = (&str, TextDirection)> {
    let leftward =
        |letter: char| matches!(u32::from(letter), 0x590..=0x8ff | 0xfb1d..=0xfdff | 0xfe70..=0xfefc);
    std::iter::from_fn(move || {
        let (length, direction) = if leftward(line.chars().next()?) {
            let stretch = line.split(|letter| !leftward(letter) && letter != ' ').next()?;
            (stretch.trim_end().len(), TextDirection::RightToLeft)
        } else {
            (line.find(leftward).unwrap_or(line.len()), TextDirection::LeftToRight)
        };
        let (run, rest) = line.split_at(length);
        line = rest;
        Some((run, direction))
    })
}
