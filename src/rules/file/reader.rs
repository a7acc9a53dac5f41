//! Hands a parsed file to serde. It holds every value to the limits, lets keys and fixed words be typed in
//! any case, and knows the path to a fault.

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, DeserializeSeed, Error as _, IntoDeserializer, Unexpected, Visitor};
use toml::{Table, Value};

use super::fault::Fault;
use super::{House, keys, source};

use crate::limits::{FIGURE, LONG_TEXT, NAME};

#[derive(Clone, Copy)]
pub struct Reader<'v>(pub &'v Value);

impl Reader<'_> {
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
}

impl<'de> de::Deserializer<'de> for Reader<'_> {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.within_limits()?;
        match self.0 {
            Value::String(text) => visitor.visit_str(text),
            Value::Integer(number) => visitor.visit_i64(*number),
            Value::Float(number) => visitor.visit_f64(*number),
            Value::Boolean(truth) => visitor.visit_bool(*truth),
            Value::Datetime(_) => Err(Fault::invalid_type(Unexpected::Other("a date"), &visitor)),
            Value::Table(table) => visitor.visit_map(Keyed::new(table, &[])),
            Value::Array(items) => {
                let mut listed = Listed { items, read: 0 };
                let list = visitor.visit_seq(&mut listed)?;
                if listed.read < items.len() {
                    return Err(Fault::unfit(format!("This list must have only {} items.", listed.read)));
                }
                Ok(list)
            }
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        match self.0 {
            Value::Table(table) => {
                let mut listed =
                    fields.contains(&House::KEY).then(|| source::listed(table)).into_iter().flatten();
                match listed.find(|key| keys::among(key, fields.iter().copied()).is_none()) {
                    Some(stray) => Err(Fault::unknown_variant(stray, fields).under(House::KEY)),
                    None => visitor.visit_map(Keyed::new(table, fields)),
                }
            }
            Value::Array(_) => Err(Fault::invalid_type(Unexpected::Seq, &visitor)),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _name: &'static str,
        words: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        match self.0 {
            Value::String(word) => visitor.visit_enum(spelt(word, words).into_deserializer()),
            Value::Table(table) if table.len() == 1 => {
                visitor.visit_enum(MapAccessDeserializer::new(Keyed::new(table, words)))
            }
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_newtype_struct(self)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct seq tuple
        tuple_struct map identifier ignored_any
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
    fn new(table: &'v Table, fields: &'static [&'static str]) -> Self {
        Self { rest: table.iter(), current: None, fields }
    }
}

impl<'de> de::MapAccess<'de> for Keyed<'_> {
    type Error = Fault;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Fault> {
        self.current = self.rest.next();
        let Some((key, _)) = self.current else { return Ok(None) };
        if key.trim().is_empty() || key.chars().count() > NAME || key.contains(char::is_control) {
            return Err(Fault::unfit(format!("A name is one line of 1 to {NAME} characters.")).under(key));
        }
        let spelt = Value::String(spelt(key, self.fields).into());
        seed.deserialize(Reader(&spelt)).map(Some).map_err(|fault| fault.under(key))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Fault> {
        let (key, value) = self.current.ok_or_else(|| Fault::custom("a value was read before its key"))?;
        seed.deserialize(Reader(value)).map_err(|fault| fault.under(key))
    }
}
