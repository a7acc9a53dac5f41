//! An export as someone uploaded it, read without ever being held whole.
//!
//! Opening it checks its JSON, keeps its small fields and notes where each list starts. A list is then read an item
//! at a time, and each item is cut off once it passes its limit.

use std::cell::Cell;
use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read};
use std::{fmt, io};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;
use indexmap::IndexMap;
use serde::de;
use serde::de::{DeserializeOwned, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde_json::error::Category;
use serde_json::value::RawValue;

use crate::limits::import as most;
use crate::refusal::{Refusal, refusal, refuse};
use crate::store::archive;
use crate::transfer::Result;
use crate::views::export;
use crate::{limits, text};

const GZIP: [u8; 2] = [0x1f, 0x8b];

/// The fields of any export that can be long.
const LISTS: [&str; 12] = [
    "members",
    "characters",
    "changes",
    "drafts",
    "petitions",
    "takeovers",
    "rolls",
    "rules",
    "ledger",
    "campaigns",
    "journal",
    "notes",
];

#[derive(Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Holds {
    Character,
    Campaign,
}

pub struct Document<'a> {
    bytes: &'a [u8],
    fields: IndexMap<String, Box<RawValue>>,
    lists: HashMap<String, List>,
}

#[derive(Clone, Copy)]
struct List {
    /// The place of its `[` in the text.
    start: u64,
    items: usize,
}

impl<'a> Document<'a> {
    /// Refuses anything but the expected kind of export, and says what the file is instead.
    pub fn open(bytes: &'a [u8], expected: Holds) -> Result<Self, Refusal> {
        let wanted = format!("Use the JSON file from /{expected} export.");
        match first_letter(bytes)? {
            Some(b'{') => {}
            Some(_) => refuse!("That file is not an export, which starts with a {{. {wanted}"),
            None => refuse!("That file is empty. {wanted}"),
        }
        let (mut document, meter) =
            (Self { bytes, fields: IndexMap::new(), lists: HashMap::new() }, Meter::default());
        meter.allow(most::FIELDS);
        let mut json =
            serde_json::Deserializer::from_reader(Metered { text: unpacked(bytes), meter: &meter });
        let survey = Survey { document: &mut document, meter: &meter };
        de::Deserializer::deserialize_map(&mut json, survey).and_then(|()| json.end()).map_err(|error| {
            match error.classify() {
                Category::Eof => refusal!("That file is cut short at line {}. Download it again.", error.line()),
                Category::Syntax => refusal!("That file is not valid JSON in UTF-8: {error}. {wanted}"),
                Category::Data => refusal!("That file has a mistake: {}.", text::shorten(&error.to_string(), 300)),
                Category::Io => refusal!(
                    "That file is too large in one place. The limit is {} MiB for an item of a list, and {} MiB \
                     for all that is outside its lists.",
                    most::ITEM >> 20,
                    most::FIELDS >> 20
                ),
            }
        })?;
        document.ensure_holds(expected, &wanted)?;
        Ok(document)
    }

    fn ensure_holds(&self, expected: Holds, wanted: &str) -> Result<(), Refusal> {
        let format =
            self.fields.get("format").map(|format| parse::<u32>("format", format.get())).transpose()?;
        let holds = if self.lists.contains_key("changes") {
            Some(Holds::Campaign)
        } else {
            self.fields.contains_key("sheet").then_some(Holds::Character)
        };
        let newest = if holds == Some(Holds::Character) { export::FORMAT } else { archive::FORMAT };
        match (format, holds) {
            (Some(format), _) if format > newest => refuse!(
                "That file is in format {format}, from a newer Fatekeeper. This one reads format {newest}, \
                 so its host must upgrade."
            ),
            (Some(1..), Some(holds)) if holds != expected => {
                refuse!("That file holds a {holds}. Use /{holds} import for it.")
            }
            (Some(1..), Some(_)) => Ok(()),
            _ => refuse!("That file is JSON, but not a {expected}'s export. {wanted}"),
        }
    }

    /// Parses all of the file's top level except its lists.
    pub fn fields<T: DeserializeOwned>(&self) -> Result<T, Refusal> {
        parse("", &serde_json::to_string(&self.fields).map_err(|error| mistake("", &error))?)
    }

    fn list(&self, name: &str) -> Result<List, Refusal> {
        self.lists.get(name).copied().ok_or_else(|| refusal!("That file has no list of {name}."))
    }

    pub fn has(&self, list: &str) -> bool {
        self.lists.contains_key(list)
    }

    pub fn count(&self, list: &str) -> Result<usize, Refusal> {
        self.list(list).map(|list| list.items)
    }

    /// Hands over each item of a list, with its place from 1.
    pub fn each<T: DeserializeOwned>(
        &self,
        name: &str,
        mut take: impl FnMut(usize, T) -> Result<()>,
    ) -> Result<()> {
        let List { start, items: 1.. } = self.list(name)? else { return Ok(()) };
        let mut text = unpacked(self.bytes);
        io::copy(&mut text.by_ref().take(start), &mut io::sink()).map_err(|_| damaged())?;
        let (mut place, mut failure) = (0, None);
        let items = Items(|item: &RawValue| {
            let parsed =
                serde_json::from_str(item.get()).or_else(|_| parse(&format!("{name}[{place}]"), item.get()));
            place += 1;
            failure = parsed.map_err(Into::into).and_then(|item| take(place, item)).err();
            failure.is_none()
        });
        let read = de::Deserializer::deserialize_seq(&mut serde_json::Deserializer::from_reader(text), items);
        read.map_err(|error| failure.unwrap_or_else(|| mistake(name, &error).into()))
    }

    pub fn all<T: DeserializeOwned>(&self, list: &str) -> Result<Vec<T>> {
        let mut all = Vec::new();
        self.each(list, |_, item| {
            all.push(item);
            Ok(())
        })?;
        Ok(all)
    }
}

/// The file's text in UTF-8. A byte-order mark picks its encoding.
fn unpacked(bytes: &[u8]) -> BufReader<impl Read> {
    let plain: Box<dyn Read> =
        if bytes.starts_with(&GZIP) { Box::new(MultiGzDecoder::new(bytes)) } else { Box::new(bytes) };
    BufReader::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(plain))
}

/// The first byte that is not white space. It reads on to the end, to check that the whole file unpacks, and to no
/// more than the limit.
fn first_letter(bytes: &[u8]) -> Result<Option<u8>, Refusal> {
    let (mut text, mut first, mut length) = (unpacked(bytes), None, 0);
    loop {
        let chunk = text.fill_buf().map_err(|_| damaged())?;
        first = first.or_else(|| chunk.trim_ascii_start().first().copied());
        let read = chunk.len();
        length += read;
        if length > limits::EXPORT_UNPACKED {
            refuse!("That file unpacks to over {} MiB, which is the limit.", limits::EXPORT_UNPACKED >> 20);
        }
        if read == 0 {
            return Ok(first);
        }
        text.consume(read);
    }
}

fn damaged() -> Refusal {
    refusal!("That gzip file is cut short or damaged. Download it again.")
}

/// Parses the part of a file that lies at `path`.
fn parse<T: DeserializeOwned>(path: &str, json: &str) -> Result<T, Refusal> {
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(json)).map_err(|error| {
        let below = error.path().iter().next().map(|_| error.path().to_string()).unwrap_or_default();
        mistake(format!("{path}.{below}").trim_matches('.'), error.inner())
    })
}

fn mistake(path: &str, error: &serde_json::Error) -> Refusal {
    // The parser counts lines from the start of the part, and names what it wanted as Rust does.
    let plainer = [
        (&*format!(" at line {} column {}", error.line(), error.column()), ""),
        ("expected u32", "expected a whole number"),
        ("expected u64", "expected a whole number"),
        ("expected i64", "expected a whole number"),
        ("expected f64", "expected a number"),
    ];
    let error =
        plainer.into_iter().fold(error.to_string(), |error, (theirs, ours)| error.replace(theirs, ours));
    let path = if path.is_empty() { "its top level" } else { path };
    let (path, error) = (text::shorten(path, 100), text::shorten(&error, 300));
    refusal!("That file has a mistake at {path}: {error}. Nothing changed.")
}

/// How far the parser has read, and how far it may.
#[derive(Default)]
struct Meter {
    read: Cell<u64>,
    limit: Cell<u64>,
}

impl Meter {
    fn allow(&self, bytes: usize) {
        self.limit.set(self.read.get() + bytes as u64);
    }

    fn left(&self) -> usize {
        usize::try_from(self.limit.get().saturating_sub(self.read.get())).unwrap_or(usize::MAX)
    }
}

/// The parser takes a byte at a time, so the meter knows exactly where it is.
struct Metered<'a, R> {
    text: R,
    meter: &'a Meter,
}

impl<R: Read> Read for Metered<'_, R> {
    #[inline]
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (before, read) = (self.meter.read.get(), self.text.read(buffer)?);
        self.meter.read.set(before + read as u64);
        if before > self.meter.limit.get() { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(read) }
    }
}

/// Visits a list for as long as its function returns true.
struct Items<F>(F);

impl<'de, F: FnMut(&RawValue) -> bool> Visitor<'de> for Items<F> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<(), A::Error> {
        while let Some(item) = items.next_element::<Box<RawValue>>()? {
            if !(self.0)(&item) {
                return Err(de::Error::custom("stopped"));
            }
        }
        Ok(())
    }
}

/// The first reading of a file's top level.
struct Survey<'s, 'a> {
    document: &'s mut Document<'a>,
    meter: &'s Meter,
}

impl<'de> Visitor<'de> for Survey<'_, '_> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("an export")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let Document { fields, lists, .. } = self.document;
        while let Some(key) = map.next_key::<String>()? {
            if fields.contains_key(&key) || lists.contains_key(&key) {
                return Err(de::Error::custom(format_args!("duplicate field `{key}`")));
            }
            if LISTS.contains(&key.as_str()) {
                let for_fields = self.meter.left();
                lists.insert(key, map.next_value_seed(ListSurvey(self.meter))?);
                self.meter.allow(for_fields);
            } else {
                fields.insert(key, map.next_value()?);
            }
        }
        Ok(())
    }
}

/// The first reading of a list, which counts and measures its items.
struct ListSurvey<'a>(&'a Meter);

impl<'de> DeserializeSeed<'de> for ListSurvey<'_> {
    type Value = List;

    fn deserialize<D: de::Deserializer<'de>>(self, json: D) -> Result<List, D::Error> {
        json.deserialize_seq(self)
    }
}

impl<'de> Visitor<'de> for ListSurvey<'_> {
    type Value = List;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<List, A::Error> {
        let mut list = List { start: self.0.read.get() - 1, items: 0 };
        self.0.allow(most::ITEM);
        let count = Items(|_: &RawValue| {
            list.items += 1;
            self.0.allow(most::ITEM);
            true
        });
        count.visit_seq(items).map(|()| list)
    }
}
