//! Making a small JPEG of a picture that anyone could have made, within a limit on memory.

use std::io::Cursor;

use image::metadata::Orientation;
use image::{DynamicImage, GrayImage, ImageDecoder, ImageFormat, ImageReader, RgbImage};
use jpeg_decoder::{CodingProcess, PixelFormat};

use crate::limits::PICTURE_DECODED;
use crate::refusal::{Refusal, refusal};

/// What a decoder may take besides the pixels, as for a colour profile.
const METADATA: u64 = 8 << 20;

/// A large JPEG is decoded at a fraction of its size, so this bounds time more than memory.
const JPEG_PIXELS: u64 = 64_000_000;

/// The most scans that are decoded. Each is a pass over the whole picture, and encoders write about ten.
const JPEG_SCANS: usize = 64;

/// The picture made upright, and at most `side` pixels either way. Whatever else its file held, such as where a photo
/// was taken, is dropped.
pub fn thumbnail(bytes: &[u8], side: u32) -> Result<Vec<u8>, Refusal> {
    let shrink = || {
        let (picture, orientation) = match image::guess_format(bytes).ok()? {
            ImageFormat::Jpeg => decode_jpeg(bytes, side)?,
            format => decode_whole(bytes, format)?,
        };
        let is_small = picture.width().max(picture.height()) <= side;
        let mut small = if is_small { picture } else { picture.thumbnail(side, side) };
        small.apply_orientation(orientation);
        let mut jpeg = Cursor::new(Vec::new());
        on_white(small).write_to(&mut jpeg, ImageFormat::Jpeg).ok()?;
        Some(jpeg.into_inner())
    };
    shrink().ok_or_else(|| {
        refusal!(
            "That file can't be read as a picture, or is too large. Use a JPEG of up to 64 megapixels (6 if it \
             is progressive), a PNG of up to 10, or a lossy WebP of up to 3."
        )
    })
}

/// A JPEG has no transparency. The background is white because line art on a transparent one is usually black.
fn on_white(picture: DynamicImage) -> RgbImage {
    if !picture.has_alpha() {
        return picture.into_rgb8();
    }
    let mut paper =
        image::RgbaImage::from_pixel(picture.width(), picture.height(), image::Rgba([u8::MAX; 4]));
    image::imageops::overlay(&mut paper, &picture.into_rgba8(), 0, 0);
    DynamicImage::from(paper).into_rgb8()
}

fn decode_whole(bytes: &[u8], format: ImageFormat) -> Option<(DynamicImage, Orientation)> {
    let (mut reader, mut limits) =
        (ImageReader::with_format(Cursor::new(bytes), format), image::Limits::default());
    limits.max_alloc = Some(METADATA);
    reader.limits(limits);
    let mut decoder = reader.into_decoder().ok()?;
    let (width, height) = decoder.dimensions();
    let needed = match format {
        ImageFormat::WebP => webp_needs(bytes, u64::from(width) * u64::from(height)),
        _ => decoder.total_bytes(),
    };
    if needed > PICTURE_DECODED {
        return None;
    }
    let orientation = decoder.orientation().ok()?;
    Some((DynamicImage::from_decoder(decoder).ok()?, orientation))
}

/// The most memory that a WebP can take. Its decoder heeds no limits, so this goes by the headers of its chunks.
fn webp_needs(webp: &[u8], canvas: u64) -> u64 {
    let side = |low, high| u64::from(u16::from_le_bytes([low, high]) & 0x3FFF);
    let (mut pixels, mut lossless) = (canvas, 0);
    for (place, header) in webp.windows(18).enumerate() {
        match *header {
            // The decoder believes a frame that is larger than the canvas.
            [b'V', b'P', b'8', b' ', .., 0x9D, 0x01, 0x2A, w0, w1, h0, h1] => {
                pixels = pixels.max(side(w0, w1) * side(h0, h1));
            }
            [b'V', b'P', b'8', b'L', l0, l1, l2, l3, ..] | [b'A', b'L', b'P', b'H', l0, l1, l2, l3, ..] => {
                let length = u64::from(u32::from_le_bytes([l0, l1, l2, l3]));
                lossless = lossless.max(length.min((webp.len() - place) as u64));
            }
            _ => {}
        }
    }
    // It keeps up to three copies of the picture, and eight lossless bytes can describe a code table of 2 KiB.
    12 * pixels + 256 * lossless
}

fn decode_jpeg(bytes: &[u8], side: u32) -> Option<(DynamicImage, Orientation)> {
    let mut scans = bytes.windows(2).enumerate().filter(|(_, marker)| *marker == [0xFF, 0xDA]);
    let end = scans.nth(JPEG_SCANS).map_or(bytes.len(), |(place, _)| place);
    let mut decoder = jpeg_decoder::Decoder::new(&bytes[..end]);
    decoder.read_info().ok()?;
    let info = decoder.info()?;
    let pixels = u64::from(info.width) * u64::from(info.height);
    let fits = match info.coding_process {
        CodingProcess::DctSequential => pixels <= JPEG_PIXELS,
        // Every coefficient is kept until the last scan, in two bytes.
        CodingProcess::DctProgressive => {
            2 * pixels * info.pixel_format.pixel_bytes() as u64 <= PICTURE_DECODED
        }
        CodingProcess::Lossless => false,
    };
    if !fits {
        return None;
    }
    let side = u16::try_from(side).ok()?;
    let (width, height) = decoder.scale(side, side).ok()?;
    let (width, height, samples) = (width.into(), height.into(), decoder.decode().ok()?);
    let picture = match info.pixel_format {
        PixelFormat::L8 => GrayImage::from_raw(width, height, samples)?.into(),
        PixelFormat::RGB24 => RgbImage::from_raw(width, height, samples)?.into(),
        PixelFormat::CMYK32 => {
            let inks = samples.as_chunks().0.iter();
            let light =
                inks.flat_map(|&[c, m, y, k]: &[u8; 4]| [c, m, y].map(|ink| (!ink).saturating_sub(k)));
            RgbImage::from_raw(width, height, light.collect())?.into()
        }
        PixelFormat::L16 => return None,
    };
    let orientation = decoder.exif_data().and_then(Orientation::from_exif_chunk);
    Some((picture, orientation.unwrap_or(Orientation::NoTransforms)))
}
