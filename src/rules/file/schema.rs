//! The JSON Schemas in `docs/schema`, which are made from the types that read a rules file.

use std::borrow::Cow;
use std::path::Path;

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Value, json};

use super::{Entries, NameList, SharedValue};
use crate::dice::Formula;

/// For a type that reads itself by hand.
macro_rules! written_as {
    ($type:ident, $schema:tt) => {
        impl JsonSchema for $type {
            fn schema_name() -> Cow<'static, str> {
                stringify!($type).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!($schema)
            }
        }
    };
}

written_as!(Formula, { "type": ["integer", "string"] });
written_as!(NameList, { "type": ["string", "array"], "items": { "type": "string" } });

/// For a type that reads as another does.
macro_rules! written_like {
    ($type:ty, $other:ty) => {
        impl<T: JsonSchema> JsonSchema for $type {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> Cow<'static, str> {
                <$other>::schema_name()
            }

            fn json_schema(generator: &mut SchemaGenerator) -> Schema {
                generator.subschema_for::<$other>()
            }
        }
    };
}

written_like!(Entries<T>, std::collections::BTreeMap<String, T>);
written_like!(SharedValue<T>, T);

/// An upload may leave out any key, replace an entry, or remove an entry or a field.
fn allow_amendments(schema: &mut Schema) {
    // Its parts come first, so that what is added here isn't itself amended.
    schemars::transform::transform_subschemas(&mut allow_amendments, schema);
    for key in ["required", "default", "format"] {
        schema.remove(key);
    }
    let or_removed = |part: &mut Value| {
        let description = part.as_object_mut().and_then(|part| part.remove("description"));
        *part = json!({ "anyOf": [part.take(), { "$ref": "#/definitions/Removal" }] });
        if let Some(text) = description {
            part["description"] = text;
        }
    };
    schema.get_mut("additionalProperties").filter(|entry| entry.is_object()).into_iter().for_each(or_removed);
    if let Some(Value::Object(fields)) = schema.get_mut("properties") {
        fields.values_mut().for_each(or_removed);
        fields.insert("whole".into(), json!({ "type": "boolean" }));
    }
}

/// `UPDATE_DOCS=1 cargo test` rewrites the file.
///
/// # Panics
///
/// If the file is out of date.
pub fn assert_current<Rules: JsonSchema>(name: &str, systems: &[&str]) {
    let mut schema = SchemaSettings::draft07().into_generator().into_root_schema_for::<Rules>();
    allow_amendments(&mut schema);
    let mut schema = schema.to_value();
    schema["title"] = format!("Fatekeeper rules for {}", systems.join(", ")).into();
    schema["properties"]["system"] = json!({ "description": "The game.", "enum": systems });
    schema["properties"]["format"] =
        json!({ "description": "The version of the format.", "type": "integer" });
    schema["definitions"]["Removal"] = json!({
        "type": "object",
        "properties": { "remove": { "const": true } },
        "required": ["remove"],
        "additionalProperties": false,
    });
    let text = serde_json::to_string_pretty(&schema).unwrap() + "\n";
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("docs/schema/{name}.json"));
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&file, &text).unwrap();
    }
    let is_current = std::fs::read_to_string(file).unwrap().replace('\r', "") == text;
    assert!(is_current, "docs/schema/{name}.json is out of date. Run this test with UPDATE_DOCS=1.");
}
