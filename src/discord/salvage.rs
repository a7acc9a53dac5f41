//! Reads an interaction that serenity's models reject.
//!
//! They insist on dozens of fields that the bot never uses, and one surprise in a member's avatar would lock that
//! member out. So the JSON is cut down to what [`super::incoming`] reads, the rest is filled with blanks, and it
//! takes the same path as any other.

use serde::Deserialize;
use serde_json::{Map, Value, json};
use serenity::all::{ApplicationId, Interaction, InteractionId, InteractionType, Message, UnknownEvent};

use super::incoming::RequestOrigin;
use super::route::Hook;
use crate::ids::RequestId;

/// `None` if something that the bot needs is itself missing or malformed.
pub fn interaction(event: &UnknownEvent) -> Option<Interaction> {
    let it = &event.value;
    let mut pared = pare(
        it,
        &[
            "id",
            "application_id",
            "type",
            "token",
            "guild_id",
            "app_permissions",
            "authorizing_integration_owners",
        ],
        json!({"version": 1, "locale": "", "entitlements": [], "attachment_size_limit": 0}),
    );
    pared["data"] = data(&it["data"]);
    pared["channel_id"] = it.get("channel_id").unwrap_or(&it["channel"]["id"]).clone();
    if it["channel"].is_object() {
        pared["channel"] = channel(&it["channel"]);
    }
    if it["member"].is_object() {
        pared["member"] = member(&it["member"]);
    }
    // Without a user here, serenity would make one up.
    pared["user"] = user(it["member"].get("user").unwrap_or(&it["user"]));
    if it["message"].is_object() {
        pared["message"] = serde_json::to_value(Message::default()).ok()?;
    }
    serde_json::from_value(pared).ok()
}

/// Enough of an interaction that can't be read to answer it.
pub fn envelope(event: &UnknownEvent) -> Option<(Hook, RequestOrigin)> {
    #[derive(Deserialize)]
    struct Envelope {
        id: InteractionId,
        application_id: ApplicationId,
        token: String,
        r#type: InteractionType,
    }

    let it = Envelope::deserialize(&event.value).ok()?;
    let source = if it.r#type == InteractionType::Autocomplete {
        RequestOrigin::Typing
    } else {
        RequestOrigin::Command
    };
    Some((Hook { id: RequestId(it.id.get()), application: it.application_id, token: it.token }, source))
}

/// The object `blanks`, with those of the `needed` fields that `it` has.
fn pare(it: &Value, needed: &[&str], mut blanks: Value) -> Value {
    for &key in needed.iter().filter(|&&key| !it[key].is_null()) {
        blanks[key] = it[key].clone();
    }
    blanks
}

/// A list, or a map by id, with each of its items pared.
fn each(items: &Value, pare: fn(&Value) -> Value) -> Value {
    match items {
        Value::Array(list) => list.iter().map(pare).collect(),
        Value::Object(map) => map.iter().map(|(id, it)| (id.clone(), pare(it))).collect::<Map<_, _>>().into(),
        _ => Value::Null,
    }
}

/// `pared`, with whichever of these collections `it` has.
fn with(mut pared: Value, it: &Value, collections: &[(&str, Paring)]) -> Value {
    for &(key, pare) in collections.iter().filter(|(key, _)| !it[key].is_null()) {
        pared[key] = each(&it[key], pare);
    }
    pared
}

type Paring = fn(&Value) -> Value;

fn data(it: &Value) -> Value {
    let needed = ["name", "custom_id", "component_type", "values"];
    let mut pared = pare(it, &needed, json!({"id": "1", "type": 1}));
    let resolved: [(_, Paring); 4] =
        [("users", user), ("members", member), ("channels", channel), ("attachments", attachment)];
    pared["resolved"] = with(json!({}), &it["resolved"], &resolved);
    with(pared, it, &[("options", option), ("components", component)])
}

fn option(it: &Value) -> Value {
    let mut pared = pare(it, &["name", "type", "value", "focused"], json!({"options": []}));
    // What is still being typed is text, even in a number's box.
    if it["focused"] == true && it["value"].is_number() {
        pared["value"] = it["value"].to_string().into();
    }
    with(pared, it, &[("options", option)])
}

fn component(it: &Value) -> Value {
    with(pare(it, &["type", "value"], json!({"custom_id": ""})), it, &[("components", component)])
}

fn user(it: &Value) -> Value {
    pare(it, &["id", "bot"], json!({"username": ""}))
}

fn member(it: &Value) -> Value {
    let mut pared =
        pare(it, &["permissions"], json!({"roles": [], "deaf": false, "mute": false, "flags": 0}));
    if it["user"].is_object() {
        pared["user"] = user(&it["user"]);
    }
    pared
}

fn channel(it: &Value) -> Value {
    let mut pared = pare(it, &["id", "type", "parent_id", "permissions"], json!({}));
    if it["thread_metadata"].is_object() {
        pared["thread_metadata"] = json!({"archived": false, "auto_archive_duration": 60});
    }
    pared
}

fn attachment(it: &Value) -> Value {
    pare(it, &["filename", "size", "url"], json!({"id": "1", "proxy_url": ""}))
}
