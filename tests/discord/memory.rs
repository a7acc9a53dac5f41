//! Small files and rolls that would take a great deal of memory, sent to a bot that has little.

use std::io::{Cursor, Write};

use flate2::write::GzEncoder;
use flate2::{Compress, Compression, Crc, FlushCompress};
use serenity::futures::future::join_all;

use crate::campaign::CREATE;
use crate::standin::{MEMORY_CAP, Pending, Table};

const TOO_LARGE: &str = "odds are past the limit";
const PORTRAIT: &str = "/character edit portrait:face";

fn gzip(text: &str) -> Vec<u8> {
    let mut packed = GzEncoder::new(Vec::new(), Compression::fast());
    packed.write_all(text.as_bytes()).unwrap();
    packed.finish().unwrap()
}

/// The file, gzipped, with about `kib` KiB of copies of `item` at the start of its first list of this name. Gzip files
/// can be joined end to end, so only 100 KiB of the copies are packed.
fn stuffed(file: &str, list: &str, item: &str, kib: usize) -> Vec<u8> {
    let opening = format!("\"{list}\": [");
    let (before, after) = file.split_at(file.find(&opening).unwrap() + opening.len());
    let items = gzip(&format!("{item},").repeat((100 << 10) / (item.len() + 1)));
    [gzip(before), items.repeat(kib / 100), gzip(after)].concat()
}

fn encoded(format: image::ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    image::RgbImage::new(8, 8).write_to(&mut file, format).unwrap();
    file.into_inner()
}

/// Its colour profile unpacks to 500 MiB.
fn png_with_a_vast_profile() -> Vec<u8> {
    let mut mib = Vec::with_capacity(1 << 20);
    Compress::new(Compression::best(), false)
        .compress_vec(&vec![0; 1 << 20], &mut mib, FlushCompress::Full)
        .unwrap();
    let (chunk, mut crc) = ([&b"iCCPp\0\0\x78\x9c"[..], &mib.repeat(500)].concat(), Crc::new());
    crc.update(&chunk);
    let (png, length) = (encoded(image::ImageFormat::Png), u32::try_from(chunk.len() - 4).unwrap());
    let (header, rest) = png.split_at(33);
    [header, &length.to_be_bytes(), &chunk, &crc.sum().to_be_bytes(), rest].concat()
}

/// A plain grey photograph. `process` is 0xC0 for baseline, and 0xC2 for progressive.
fn jpeg(process: u8, width: u16, height: u16) -> Vec<u8> {
    let segment = |marker, body: &[u8]| {
        [&[0xFF, marker], &u16::try_from(body.len() + 2).unwrap().to_be_bytes(), body].concat()
    };
    // Each table has one code, of one bit, so a block is two bits.
    let table = |class| segment(0xC4, &[&[class, 1][..], &[0; 16]].concat());
    let frame =
        [&[8][..], &height.to_be_bytes(), &width.to_be_bytes(), &[3, 1, 0x22, 0, 2, 0x11, 0, 3, 0x11, 0]];
    let last_coefficient = if process == 0xC0 { 63 } else { 0 };
    [
        vec![0xFF, 0xD8],
        segment(0xDB, &[&[0][..], &[1; 64]].concat()),
        segment(process, &frame.concat()),
        table(0x00),
        table(0x10),
        segment(0xDA, &[3, 1, 0, 2, 0, 3, 0, 0, last_coefficient, 0]),
        vec![0; usize::from(width / 16) * usize::from(height / 16) * 12 / 8],
        vec![0xFF, 0xD9],
    ]
    .concat()
}

/// Its canvas is 8 pixels a side, and its one frame 16,383.
fn webp_with_a_vast_frame() -> Vec<u8> {
    let canvas = b"VP8X\x0a\0\0\0\0\0\0\0\x07\0\0\x07\0\0";
    let frame = b"VP8 \x4a\0\0\0\x10\x04\0\x9d\x01\x2a\xff\x3f\xff\x3f";
    [&b"RIFF\x68\0\0\0WEBP"[..], canvas, frame, &[0; 64]].concat()
}

#[tokio::test]
async fn files_that_unpack_to_far_more_than_the_bot_has_are_dealt_with_in_256_mib() {
    let mut table = Table::without_bot().await;
    table.start_bot_after(MEMORY_CAP).await;
    let character = include_str!("../fixtures/format-1/character-imperium.json");
    let whole = include_str!("../fixtures/format-1/campaign-imperium.json");
    let (import_one, import_all) = ("/character import file:a.json", "/campaign import file:a.json");
    let edit = r#"{"character":1,"part":""}"#;
    let nested = character.replace(r#""sheet": {"#, r#""sheet": {"nest": [0],"#);
    let uploads = [
        (
            import_one,
            stuffed(character, "gear", r#"{"name":"a","quantity":1,"weight":1}"#, 24_000),
            "too large in one place",
        ),
        (import_all, stuffed(whole, "edits", edit, 24_000), "too large in one place"),
        (import_all, stuffed(whole, "edits", edit, 5_000), "limit of 5000"),
        (import_all, stuffed(whole, "petitions", "{}", 100), "limit of 20000"),
        (import_one, stuffed(&nested, "nest", "[[[[[[[[0]]]]]]]]", 900), "larger than the limit"),
        (PORTRAIT, png_with_a_vast_profile(), "a new portrait"),
        (PORTRAIT, jpeg(0xC0, 6_000, 4_000), "a new portrait"),
        (PORTRAIT, jpeg(0xC2, 800, 608), "a new portrait"),
        (PORTRAIT, jpeg(0xC2, 8_000, 8_000), "too large"),
        (PORTRAIT, encoded(image::ImageFormat::WebP), "a new portrait"),
        (PORTRAIT, webp_with_a_vast_frame(), "too large"),
    ];

    let mut pending = Vec::new();
    for (nth, (line, file, _)) in (0..).zip(&uploads) {
        let member = table.member(&format!("member{nth}")).at(1_000 + nth, 2_000 + nth);
        if *line != import_all {
            member.run(CREATE).await;
            member.run("/character create name:Vel method:quick").await;
        }
        pending.push(member.attach(line, file));
    }
    let pending: Vec<_> = pending.into_iter().map(Pending::dispatch).collect();
    for (answer, (.., words)) in join_all(pending.iter().map(Pending::answer)).await.into_iter().zip(uploads)
    {
        answer.says(words);
    }
    table.member("gm").run(CREATE).await.public();
}

#[tokio::test]
async fn the_largest_odds_of_several_members_run_beside_large_uploads_in_256_mib() {
    let mut table = Table::without_bot().await;
    table.start_bot_after(MEMORY_CAP).await;

    let odds = [
        ("1000d1000".into(), "1000 to 1000000"),
        ("1000d1000".into(), "1000 to 1000000"),
        ("d1000000+1".into(), "2 to 1000001"),
        ("2d1000000".into(), TOO_LARGE),
        (format!("{{{}}}kh1", ["d1000000"; 12].join(",")), TOO_LARGE),
    ];
    let mut picture = Cursor::new(Vec::new());
    image::RgbaImage::new(3_200, 3_100).write_to(&mut picture, image::ImageFormat::Png).unwrap();
    let mut picture = picture.into_inner();
    picture.resize(10 << 20, 0);

    let mut pending = Vec::new();
    // Only a thorough run has the first asker and the painter beside them, who take 3 seconds.
    for (nth, (dice, words)) in (0..).zip(odds).skip(usize::from(!cfg!(feature = "thorough"))) {
        pending.push((table.member(&format!("asker{nth}")).prepare(&format!("/odds dice:{dice}")), words));
        if nth < 3 {
            let painter = table.member(&format!("painter{nth}")).at(1_000 + nth, 2_000 + nth);
            painter.run(CREATE).await;
            painter.run("/character create name:Vel method:quick").await;
            pending.push((painter.attach(PORTRAIT, &picture), "a new portrait"));
        }
    }
    let pending: Vec<_> = pending.into_iter().map(|(request, words)| (request.dispatch(), words)).collect();
    table.member("bystander").run("/odds dice:100d100").await.says("100 to 10000");
    for (request, words) in pending {
        request.answer().await.says(words);
    }
}
