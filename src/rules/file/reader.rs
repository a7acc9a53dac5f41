//! Hands a parsed file to serde. It holds every value to the limits, lets keys and fixed words be typed in
//! any case, and knows the path to a fault.

use serde::de::{self, DeserializeSeed, Error as _, Expected, IntoDeserializer, Unexpected, Visitor};
use toml::Value;

use super::fault::Fault;
use super::{House, keys, source};
use crate::limits::{FIGURE, LONG_TEXT, NAME};

#[derive(Clone, Copy)]
pub struct Reader<'v>(pub &'v Value);

impl<'v> Reader<'v> {
    fn within_limits(self) -> Result<(), Fault> {
        #[expect(clippy::cast_precision_loss, reason = "the limit is far below 2^53")]
        let fits = |number: f64| number.abs() <= FIGURE as f64;
        let excess = match self.0 {
            Value::Integer(number) if !(-FIGURE..=FIGURE).contains(number) => {
                format!("{number} is too large. The limit is {FIGURE} either way.")
            }
            Value::Float(number) if !fits(*number) => {
                format!("This must be an ordinary number, of at most {FIGURE} either way.")
            }
            Value::String(text) if text.len() > LONG_TEXT && text.chars().count() > LONG_TEXT => {
                format!("This text is too long. The limit is {LONG_TEXT} characters.")
            }
            _ => return Ok(()),
        };
        Err(Fault::unfit(excess))
    }

    /// The fault of a value that is not of the `wanted` type.
    fn mismatch(self, wanted: &dyn Expected) -> Fault {
        let found = match self.0 {
            Value::String(text) => Unexpected::Str(text),
            Value::Integer(number) => Unexpected::Signed(*number),
            Value::Float(number) => Unexpected::Float(*number),
            Value::Boolean(truth) => Unexpected::Bool(*truth),
            Value::Datetime(_) => Unexpected::Other("a date"),
            Value::Table(_) => Unexpected::Map,
            Value::Array(_) => Unexpected::Seq,
        };
        self.within_limits().err().unwrap_or_else(|| Fault::invalid_type(found, wanted))
    }

    /// The keys of a table that is read as a struct with these `fields` or, with none, as a map.
    fn keyed(self, fields: &'static [&'static str], wanted: &dyn Expected) -> Result<Keyed<'v>, Fault> {
        let table = self.0.as_table().ok_or_else(|| self.mismatch(wanted))?;
        let mut marked = fields.contains(&House::KEY).then(|| source::listed(table)).into_iter().flatten();
        match marked.find(|key| keys::among(key, fields.iter().copied()).is_none()) {
            Some(stray) => Err(Fault::unknown_variant(stray, fields).under(House::KEY)),
            None => Ok(Keyed { rest: table.iter(), current: None, fields }),
        }
    }

    fn listed(self, wanted: &dyn Expected) -> Result<Listed<'v>, Fault> {
        Ok(Listed { items: self.0.as_array().ok_or_else(|| self.mismatch(wanted))?, read: 0 })
    }

    fn word(self, wanted: &dyn Expected) -> Result<&'v str, Fault> {
        self.0.as_str().ok_or_else(|| self.mismatch(wanted))
    }
}

// Each of these is compiled once for every type in every game's file, so each leaves its work to those above.
impl<'de> de::Deserializer<'de> for Reader<'_> {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.within_limits()?;
        match self.0 {
            Value::String(text) => visitor.visit_str(text),
            Value::Integer(number) => visitor.visit_i64(*number),
            Value::Float(number) => visitor.visit_f64(*number),
            Value::Boolean(truth) => visitor.visit_bool(*truth),
            Value::Datetime(_) => Err(self.mismatch(&visitor)),
            Value::Table(_) => self.deserialize_map(visitor),
            Value::Array(_) => self.deserialize_seq(visitor),
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let mut listed = self.listed(&visitor)?;
        let list = visitor.visit_seq(&mut listed)?;
        listed.finish()?;
        Ok(list)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.deserialize_struct("", &[], visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        let keyed = self.keyed(fields, &visitor)?;
        visitor.visit_map(keyed)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _name: &'static str,
        words: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        let word = self.word(&visitor)?;
        visitor.visit_enum(spelt(word, words).into_deserializer())
    }

    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let word = self.word(&visitor)?;
        visitor.visit_str(word)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_newtype_struct(self)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct tuple tuple_struct ignored_any
    }
}

/// `typed` as the game spells it, if it is one of `words`.
fn spelt<'w>(typed: &'w str, words: &[&'w str]) -> &'w str {
    if words.is_empty() { typed } else { keys::among(typed, words.iter().copied()).unwrap_or(typed) }
}

struct Listed<'v> {
    items: &'v [Value],
    read: usize,
}

impl Listed<'_> {
    /// Refuses the items that a list of a fixed length has no room for.
    fn finish(&self) -> Result<(), Fault> {
        if self.read < self.items.len() {
            return Err(Fault::unfit(format!("This list must have only {} items.", self.read)));
        }
        Ok(())
    }
}

impl<'de> de::SeqAccess<'de> for Listed<'_> {
    type Error = Fault;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Fault> {
        let Some(item) = self.items.get(self.read) else { return Ok(None) };
        self.read += 1;
        seed.deserialize(Reader(item)).map(Some).map_err(|fault| fault.under(self.read.to_string()))
    }
}

struct Keyed<'v> {
    rest: toml::map::Iter<'v, String, Value>,
    current: Option<(&'v String, &'v Value)>,
    fields: &'static [&'static str],
}

impl<'v> Keyed<'v> {
    /// The next key as it is written, and as the game spells it.
    fn advance(&mut self) -> Result<Option<(&'v str, Value)>, Fault> {
        self.current = self.rest.next();
        let Some((key, _)) = self.current else { return Ok(None) };
        let is_too_long = key.len() > NAME && key.chars().count() > NAME;
        if key.trim().is_empty() || is_too_long || key.contains(char::is_control) {
            return Err(Fault::unfit(format!("A name is one line of 1 to {NAME} characters.")).under(key));
        }
        Ok(Some((key, spelt(key, self.fields).into())))
    }
}

impl<'de> de::MapAccess<'de> for Keyed<'_> {
    type Error = Fault;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Fault> {
        let Some((key, spelt)) = self.advance()? else { return Ok(None) };
        seed.deserialize(Reader(&spelt)).map(Some).map_err(|fault| fault.under(key))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Fault> {
        let (key, value) = self.current.ok_or_else(|| Fault::custom("a value was read before its key"))?;
        seed.deserialize(Reader(value)).map_err(|fault| fault.under(key))
    }
}
