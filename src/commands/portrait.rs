//! A character's picture. Uploads' addresses expire, so a small copy is kept.

use std::io::Cursor;

use super::answer::Answer;
use super::cast;
use super::scene::Scene;
use crate::limits;
use crate::refusal::{Refusal, refusal};
use crate::store::access::Viewer;
use crate::store::characters::{self, Character};
use crate::views::Private;
use crate::views::markdown::bold;

/// Sets the uploaded portrait or, with no upload, removes it.
pub fn change(scene: &Scene, viewer: &Viewer, character: &Character) -> Answer {
    let (campaign, id, upload) = (viewer.campaign.id, character.id, scene.args.file("portrait").cloned());
    Answer::aside(move || {
        let jpeg = upload.map(|upload| thumbnail(&upload.bytes)).transpose()?;
        Ok(Answer::then(move |scene| {
            scene.at_table(campaign, |scene, viewer| {
                let character = cast::listed(scene.db, viewer, id)?;
                characters::set_portrait(scene.db, &*cast::owned(viewer, &character)?, jpeg.as_deref())?;
                let state = if jpeg.is_some() { "a new" } else { "no" };
                Ok(Private::text(format!("{} has {state} portrait.", bold(&character.name))).into())
            })
        }))
    })
}

/// The picture made small and upright. Whatever else its file held, such as where a photo was taken, is dropped.
pub fn thumbnail(bytes: &[u8]) -> Result<Vec<u8>, Refusal> {
    let shrink = || -> image::ImageResult<_> {
        let mut decoder =
            image::ImageReader::new(Cursor::new(bytes)).with_guessed_format()?.into_decoder()?;
        image::Limits::default().reserve(image::ImageDecoder::total_bytes(&decoder).saturating_mul(3))?;
        let orientation = image::ImageDecoder::orientation(&mut decoder)?;
        let mut picture = image::DynamicImage::from_decoder(decoder)?
            .thumbnail(limits::PORTRAIT_PIXELS, limits::PORTRAIT_PIXELS);
        picture.apply_orientation(orientation);
        let mut jpeg = Cursor::new(Vec::new());
        picture.into_rgb8().write_to(&mut jpeg, image::ImageFormat::Jpeg)?;
        Ok(jpeg.into_inner())
    };
    shrink().map_err(|_| {
        refusal!("That file can't be read as a picture. Use a PNG, JPEG or WebP of up to 40 megapixels.")
    })
}
