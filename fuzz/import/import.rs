//! Any bytes, uploaded as a campaign, a character and a portrait. The bot must never fault, and whatever campaign it
//! accepts, it must be able to show, export and import again.
//!
//! From the repository's root, where a slow or large input counts as a crash:
//!
//! ```text
//! mkdir -p fuzz/import/corpus
//! for file in tests/fixtures/format-*/c[ah]*.json; do cp $file fuzz/import/corpus/${file//\//-}; done
//! RUSTC_BOOTSTRAP=1 cargo fuzz run --fuzz-dir fuzz/import -s none import fuzz/import/corpus -- \
//!     -max_len=130000 -timeout=5 -rss_limit_mb=256 -max_total_time=600
//! ```

#![no_main]

use std::cell::Cell;

use fatekeeper::chat::{Arg, Input, Member, Message, Place, Reply, Request, Upload};
use fatekeeper::commands::{App, Clock, DiceSource, Quota, Setup};
use fatekeeper::ids::{ChannelId, MemberId, RequestId, ServerId};
use fatekeeper::rules::SYSTEMS;
use fatekeeper::store::Location;
use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};
use tokio::runtime::{Builder, Runtime};

struct Table {
    app: App,
    runtime: Runtime,
    requests: Cell<u64>,
}

impl Table {
    fn new() -> Self {
        let (database, dice, quota) = (Location::Memory, DiceSource::seeded(1), Quota::default());
        let app = App::open(Setup { database, dice, clock: Clock::system(), quota }).unwrap();
        Self { app, runtime: Builder::new_current_thread().build().unwrap(), requests: Cell::new(1) }
    }

    /// The reply, unless it is a refusal.
    fn run(&self, server: u64, path: &str, args: &[(&str, Arg)]) -> Option<Message> {
        let args = args.iter().map(|(name, value)| (name.to_string(), value.clone())).collect();
        let response = self.runtime.block_on(self.app.handle(Request {
            id: RequestId(self.requests.replace(self.requests.get() + 1)),
            member: Member { id: MemberId(101), manages_server: false, is_bot: false },
            place: Place {
                server: Some(ServerId(server)),
                channel: ChannelId(server),
                parent: None,
                is_private_thread: false,
            },
            input: Input::Command { path: path.into(), args },
            bot_lacks: Vec::new(),
        }));
        let (Reply::Private(message) | Reply::Public(message)) = response.reply else { return None };
        assert!(!message.text.starts_with("⚠️ Sorry, something went wrong"), "/{path} faulted");
        (response.changed || message.file.is_some() || !message.text.starts_with("⚠️")).then_some(message)
    }

    fn import(&self, server: u64, path: &str, bytes: &[u8]) -> bool {
        self.run(server, path, &[("file", file(bytes))])
            .is_some_and(|reply| reply.card.is_none_or(|card| !card.title.starts_with("⚠️")))
    }

    fn export(&self, server: u64) -> Vec<u8> {
        self.run(server, "campaign export", &[]).unwrap().file.unwrap().parts().1.into()
    }
}

fn file(bytes: &[u8]) -> Arg {
    Arg::File(Upload { name: "upload".into(), bytes: bytes.into() })
}

fn text(words: &str) -> Arg {
    Arg::Text(words.into())
}

fuzz_target!(|bytes: &[u8]| {
    let table = Table::new();
    if !table.import(1, "campaign import", bytes) {
        let json: Value = serde_json::from_slice(bytes).unwrap_or_default();
        let system = SYSTEMS
            .into_iter()
            .find(|system| json["system"] == system.id)
            .map_or("custom", |system| system.id);
        table.run(1, "campaign create", &[("name", text("Fuzz")), ("system", text(system))]).unwrap();
        if !table.import(1, "character import", bytes) {
            table.run(1, "gm npc", &[("name", text("Anya"))]).unwrap();
            table.run(1, "character edit", &[("character", text("Anya")), ("portrait", file(bytes))]);
            return;
        }
    }
    table.run(1, "sheet", &[("character", text("Anya"))]);
    for path in ["gm log", "gm inbox", "gm party", "history", "campaign info", "mydata export"] {
        table.run(1, path, &[]);
    }
    table.run(1, "gm undo", &[("entry", text(&(bytes.len() % 23).to_string()))]);
    assert!(table.import(2, "campaign import", &table.export(1)), "the bot refused its own export");
});

// Nearly every change to a byte breaks the JSON, so most mutations change one of its values instead.
fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    let mut dice = StdRng::seed_from_u64(seed.into());
    let parsed = serde_json::from_slice::<Value>(&data[..size]).ok().filter(|_| dice.random_ratio(7, 8));
    let Some(mut json) = parsed else { return fuzzer_mutate(data, size, most) };
    let other = somewhere(&mut json, &mut dice).clone();
    let numbers = [0, 1, 2, 3, -1, 101, 1_000_000, 1_000_000_000, i64::MAX, i64::MIN];
    match (somewhere(&mut json, &mut dice), dice.random_range(0..8)) {
        (value, 0) => *value = other,
        (value, 1) => *value = Value::Null,
        (Value::Array(items), 2..5) => items.extend(items.choose(&mut dice).cloned()),
        (Value::Array(items), _) => items.retain(|_| dice.random_ratio(3, 4)),
        (Value::Object(fields), _) => fields.retain(|_, _| dice.random_ratio(7, 8)),
        (Value::Bool(flag), _) => *flag = !*flag,
        (Value::String(words), _) => {
            let (length, mut bytes) = (words.len(), std::mem::take(words).into_bytes());
            bytes.resize(length + 32, 0);
            let length = fuzzer_mutate(&mut bytes, length, length + 32);
            *words = String::from_utf8_lossy(&bytes[..length]).into();
        }
        (value, _) => *value = json!(numbers.choose(&mut dice)),
    }
    let mutated = json.to_string();
    if mutated.len() > most {
        return fuzzer_mutate(data, size, most);
    }
    data[..mutated.len()].copy_from_slice(mutated.as_bytes());
    mutated.len()
});

/// A value picked by walking down from the top.
fn somewhere<'a>(value: &'a mut Value, dice: &mut StdRng) -> &'a mut Value {
    let children =
        value.as_array().map(Vec::len).or(value.as_object().map(|fields| fields.len())).unwrap_or(0);
    if children == 0 || dice.random_ratio(1, 8) {
        return value;
    }
    let nth = dice.random_range(0..children);
    match value {
        Value::Array(items) => somewhere(&mut items[nth], dice),
        Value::Object(fields) => somewhere(fields.values_mut().nth(nth).unwrap(), dice),
        leaf => leaf,
    }
}
