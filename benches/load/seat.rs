//! Members in channels, and the interactions that Discord sends for them.

use std::sync::LazyLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::SystemTime;

use fatekeeper::commands::{self, Command, Param, ParamKind};
use serde_json::{Value, json};

use crate::standin::{APPLICATION, Discord, Reply, user};

const DISCORD_EPOCH_MS: u64 = 1_420_070_400_000;
const LONG_AGO: &str = "2026-01-01T00:00:00Z";
/// Campaign `n`'s server, channel and members have the first one's ids plus `n`.
const SPACING: u64 = 1_000_000;

/// An id that nothing else has. Like Discord's they start from the time, and lie far apart.
pub fn fresh_id() -> u64 {
    static NEXT: LazyLock<AtomicU64> = LazyLock::new(|| {
        let now = u64::try_from(SystemTime::UNIX_EPOCH.elapsed().unwrap().as_millis()).unwrap();
        AtomicU64::new((now - DISCORD_EPOCH_MS) << 22)
    });
    NEXT.fetch_add(1 << 16, Relaxed)
}

/// The command of a line such as `/gm xp character:Anya amount:5`, and its options.
pub fn parse(line: &str) -> (&'static Command, Vec<(&'static Param, String)>) {
    let mut words = line.trim_start_matches('/').split(' ').peekable();
    let path: Vec<_> = std::iter::from_fn(|| words.next_if(|word| !word.contains(':'))).collect();
    let command = commands::find(&path.join(" ")).unwrap_or_else(|| panic!("{line} is no command"));
    let mut options: Vec<(_, String)> = Vec::new();
    for word in words {
        match word.split_once(':') {
            Some((name, start)) => {
                let param = command.params().find(|param| param.name == name);
                options.push((param.unwrap_or_else(|| panic!("no option {name} in {line}")), start.into()));
            }
            None => options.last_mut().unwrap().1.extend([" ", word]),
        }
    }
    (command, options)
}

#[derive(Clone, Copy)]
pub struct Seat<'a> {
    discord: &'a Discord,
    /// The server's id, and its one channel's.
    place: u64,
    member: u64,
    is_refusable: bool,
}

impl<'a> Seat<'a> {
    pub fn gm(discord: &'a Discord, campaign: u64) -> Self {
        Self::player(discord, campaign, 0)
    }

    /// Players count from 1.
    pub fn player(discord: &'a Discord, campaign: u64, player: u64) -> Self {
        Self {
            discord,
            place: SPACING + campaign,
            member: (2 + player) * SPACING + campaign,
            is_refusable: false,
        }
    }

    /// Someone new, in a server without a campaign.
    pub fn stranger(discord: &'a Discord) -> Self {
        Self { discord, place: fresh_id(), member: fresh_id(), is_refusable: false }
    }

    /// Someone new, in the same channel.
    pub fn newcomer(self) -> Self {
        Self { member: fresh_id(), ..self }
    }

    /// The same member, for whom a refusal is an answer like any other.
    pub fn refusable(self) -> Self {
        Self { is_refusable: true, ..self }
    }

    pub fn id(self) -> u64 {
        self.member
    }

    pub async fn run(self, line: &str) -> Reply {
        self.send(line, 2, &self.command(line, false), "").await
    }

    /// Asks for suggestions for the line's last option.
    pub async fn complete(self, line: &str) -> Reply {
        self.send(line, 4, &self.command(line, true), "").await
    }

    /// Presses the button, or picks the menu's option, whose label starts with `label`.
    pub async fn press(self, shown: &Reply, label: &str) -> Reply {
        let reply: Value = serde_json::from_str(&shown.json).unwrap();
        let body = reply.get("data").unwrap_or(&reply);
        let named = |it: &&Value| it["label"].as_str().is_some_and(|whole| whole.starts_with(label));
        let mut controls = items(&body["components"]).flat_map(|row| items(&row["components"]));
        let data = controls.find_map(|control| {
            let pick = items(&control["options"]).chain([control]).find(named)?;
            let values = Vec::from_iter(pick.get("value"));
            Some(json!({"custom_id": control["custom_id"], "component_type": control["type"], "values": values}))
        });
        let message = json!({
            "id": "1", "channel_id": self.place.to_string(), "author": user(APPLICATION), "type": 0,
            "content": body["content"].as_str().unwrap_or_default(), "timestamp": LONG_AGO, "tts": false,
            "embeds": items(&body["embeds"]).collect::<Vec<_>>(), "components": body["components"], "pinned": false,
            "mention_everyone": false, "mentions": [], "mention_roles": [], "attachments": [],
        });
        let data = data.unwrap_or_else(|| panic!("no {label:?} in {reply}"));
        self.send(label, 3, &data, &format!(r#","message":{message}"#)).await
    }

    fn command(self, line: &str, typing: bool) -> Value {
        let ((command, typed), mut resolved) = (parse(line), json!({}));
        let option = |(param, text): (&Param, String)| {
            let (kind, value) = match param.kind {
                ParamKind::Text { .. } | ParamKind::Suggested { .. } | ParamKind::OneOf(_) => {
                    (3, json!(text))
                }
                ParamKind::Integer { .. } => (4, text.parse().unwrap()),
                ParamKind::Flag => (5, text.parse().unwrap()),
                ParamKind::Member => {
                    resolved["users"][&text] = user(&text);
                    (6, json!(text))
                }
                ParamKind::Channel => {
                    // The member may see it and write in it.
                    resolved["channels"][&text] =
                        json!({"id": text, "type": 0, "name": "den", "permissions": "3072"});
                    (7, json!(text))
                }
                ParamKind::File { .. } => {
                    let url = format!("http://{}/upload", self.discord.address);
                    let size = self.discord.upload.lock().unwrap().len();
                    resolved["attachments"]["1"] =
                        json!({"id": "1", "filename": text, "size": size, "url": url, "proxy_url": url});
                    (11, json!("1"))
                }
            };
            json!({"name": param.name, "type": kind, "value": value})
        };
        let mut options: Vec<_> = typed.into_iter().map(option).collect();
        if typing {
            options.last_mut().unwrap()["focused"] = json!(true);
        }
        let below: Vec<_> = command.path.split(' ').skip(1).collect();
        for (name, kind) in below.iter().rev().zip([1, 2]) {
            options = vec![json!({"name": name, "type": kind, "options": options})];
        }
        json!({"id": "1", "name": command.family(), "type": 1, "options": options, "resolved": resolved})
    }

    /// Fails on a refusal, which would be quicker than the work that it stands for.
    async fn send(self, what: &str, kind: u8, data: &Value, more: &str) -> Reply {
        let (Self { discord, place, member, is_refusable }, id) = (self, fresh_id());
        let (token, user) = (format!("token-{id}"), user(&member.to_string()));
        // Everyone may manage the server.
        let interaction = format!(
            r#"{{"id":"{id}","application_id":"{APPLICATION}","type":{kind},"version":1,"token":"{token}",
            "guild_id":"{place}","channel_id":"{place}","channel":{{"id":"{place}","type":0,"name":"table"}},
            "member":{{"user":{user},"roles":[],"joined_at":"{LONG_AGO}","flags":0,"deaf":false,"mute":false,
            "permissions":"32"}},"locale":"en-GB","entitlements":[],"attachment_size_limit":10485760,
            "authorizing_integration_owners":{{"0":"{place}"}},"data":{data}{more}}}"#
        );
        let reply = discord.interact(token, &interaction).await;
        assert!(is_refusable || !reply.is_refusal(), "{what} got {}", reply.json);
        reply
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}
