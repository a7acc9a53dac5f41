//! Members, who do what Discord's client lets them do.

use axum::body::Bytes;
use serde_json::{Value, json};

use super::contract::{controls, list};
use super::message::{Answer, Message};
use super::world::{APPLICATION, CHANNEL, Discord, Exchange, LONG_AGO, SERVER, World, user};

const FIRST_MEMBER: u64 = 400_000_000;
const CATEGORY: u64 = 299;
const MANAGE_SERVER: u64 = 1 << 5;

/// A member, in a place.
#[derive(Clone)]
pub struct Member {
    pub id: u64,
    name: String,
    discord: Discord,
    server: Option<u64>,
    channel: u64,
    thread_of: Option<u64>,
    permissions: u64,
    bot_is_here: bool,
}

/// An interaction on its way.
pub struct Pending {
    pub id: u64,
    pub was_sent: bool,
    discord: Discord,
    server: u64,
    payload: Value,
}

impl World {
    pub(super) fn is_member(&self, id: u64) -> bool {
        id.checked_sub(FIRST_MEMBER).is_some_and(|place| place < self.members.len() as u64)
    }

    fn member_id(&mut self, name: &str) -> u64 {
        let place = self.members.iter().position(|known| known == name).unwrap_or_else(|| {
            self.members.push(name.to_owned());
            self.members.len() - 1
        });
        FIRST_MEMBER + place as u64
    }
}

impl Discord {
    /// A name is always the same member, who starts in [`CHANNEL`] of [`SERVER`].
    pub fn member(&self, name: &str) -> Member {
        Member {
            id: self.change(|world| world.member_id(name)),
            name: name.to_owned(),
            discord: self.clone(),
            server: Some(SERVER),
            channel: CHANNEL,
            thread_of: None,
            permissions: 0,
            bot_is_here: true,
        }
    }
}

impl Member {
    pub fn at(&self, server: u64, channel: u64) -> Self {
        Self { server: Some(server), channel, thread_of: None, ..self.clone() }
    }

    /// In a thread of the channel that they are in.
    pub fn in_thread(&self, thread: u64) -> Self {
        Self { channel: thread, thread_of: Some(self.channel), ..self.clone() }
    }

    pub fn in_direct_message(&self) -> Self {
        Self { server: None, channel: self.id, thread_of: None, ..self.clone() }
    }

    /// In a server that the bot has not joined, where they use it as an app that they installed for themselves.
    pub fn travelling(&self) -> Self {
        Self { bot_is_here: false, ..self.clone() }
    }

    pub fn managing(&self) -> Self {
        Self { permissions: MANAGE_SERVER, ..self.clone() }
    }

    /// Runs a line such as `/gm xp character:Vel amount:100`. A member is given by name, a channel by id.
    pub async fn run(&self, line: &str) -> Answer {
        self.send(line).answer().await
    }

    /// Makes a member a GM, past the question.
    pub async fn appoint(&self, name: &str) {
        let question = self.run(&format!("/campaign add-gm member:{name}")).await;
        self.press(question.message(), "Make them a GM").answer().await;
    }

    pub fn send(&self, line: &str) -> Pending {
        self.prepare(line).dispatch()
    }

    /// A command that has yet to be dispatched, so that its payload can be tampered with.
    pub fn prepare(&self, line: &str) -> Pending {
        self.interaction(2, self.command(line, false, &[]), format!("{}: {line}", self.name), None)
    }

    /// A command whose file option, given in the line as a file's name, holds these bytes.
    pub fn attach(&self, line: &str, bytes: &[u8]) -> Pending {
        self.interaction(2, self.command(line, false, bytes), format!("{}: {line}", self.name), None)
    }

    /// Types a line, and waits for suggestions for its last option.
    pub async fn complete(&self, line: &str) -> Answer {
        self.interaction(4, self.command(line, true, &[]), String::new(), None).dispatch().answer().await
    }

    /// Picks the suggested row that holds `words` for a line's last option, and types `more` after it. The box
    /// then holds the row's label, and that is sent in place of its value.
    pub async fn pick(&self, line: &str, words: &str, more: &str) -> Answer {
        let rows = self.complete(line).await;
        let label = rows.suggestions().into_iter().find(|label| label.contains(words));
        let label = label.unwrap_or_else(|| panic!("no {words:?} among {:?}", rows.suggestions()));
        self.run(&format!("{}:{label}{more}", line.rsplit_once(':').unwrap().0)).await
    }

    /// Presses the button, or picks the menu's option, whose label starts with `label`.
    pub fn press(&self, message: &Message, label: &str) -> Pending {
        let named = |it: &Value| it["label"].as_str().is_some_and(|whole| whole.starts_with(label));
        let found = message.controls().find_map(|control| match list(&control["options"]) {
            [] => named(control).then(|| (control, Vec::new())),
            options => options.iter().find(|option| named(option)).map(|option| (control, vec![option])),
        });
        let (control, picks) = found.unwrap_or_else(|| panic!("no {label:?} in {}", message.body));
        self.operate(message, control, &picks)
    }

    /// Presses the first button, or picks all that the first menu allows from its top.
    pub fn press_first(&self, message: &Message) -> Pending {
        let control = message.controls().next().unwrap_or_else(|| panic!("no controls in {}", message.body));
        let most = usize::try_from(control["max_values"].as_u64().unwrap_or_default()).unwrap();
        self.operate(message, control, &list(&control["options"]).iter().take(most).collect::<Vec<_>>())
    }

    /// Presses a button for its form, and presses again if a slow machine made the first press too late.
    pub async fn open_form(&self, message: &Message, label: &str) -> Answer {
        loop {
            let answer = self.press(message, label).answer().await;
            if !answer.deferred {
                assert!(answer.is_form(), "expected a form: {}", answer.text());
                return answer;
            }
        }
    }

    /// Fills in a form from the top, and leaves the rest empty.
    pub fn submit(&self, form: &Answer, values: &[&str]) -> Pending {
        let rows = controls(&form.data).enumerate().map(|(place, input)| {
            let value = values.get(place).unwrap_or(&"");
            json!({"type": 1, "components": [{"type": 4, "custom_id": input["custom_id"], "value": value}]})
        });
        let data = json!({"custom_id": form.data["custom_id"], "components": rows.collect::<Vec<_>>()});
        let source = form.source.and_then(|id| self.discord.read(|world| world.message(id).cloned()));
        self.interaction(5, data, String::new(), source.as_ref()).dispatch()
    }

    /// Every message that they could ever have read, in any channel, as it stood after each write.
    pub fn seen(&self) -> Vec<Message> {
        let visible = |message: &&Message| message.only_for.is_none_or(|only| only == self.id);
        self.discord.read(|world| world.history.iter().filter(visible).cloned().collect())
    }

    /// Waits for a direct message that holds these words, and returns the text of all that they have had.
    pub async fn direct_messages_through(&self, words: &str) -> Vec<String> {
        let find = |world: &World| {
            let direct = world.messages.iter().filter(|message| message.channel == self.id);
            let texts: Vec<_> = direct.map(Message::text).collect();
            texts.iter().any(|text| text.contains(words)).then_some(texts)
        };
        self.discord.expect(&format!("a direct message with {words:?}"), find).await
    }

    fn operate(&self, message: &Message, control: &Value, picks: &[&Value]) -> Pending {
        assert!(message.only_for.is_none_or(|only| only == self.id), "{} can't see that message", self.name);
        let values: Vec<_> = picks.iter().map(|option| &option["value"]).collect();
        let data =
            json!({"custom_id": control["custom_id"], "component_type": control["type"], "values": values});
        // The client reports a change of selection, so picking the same rows again sends nothing.
        let before = self.discord.change(|world| world.picked.insert((self.id, message.id), data.clone()));
        let is_repeat = !picks.is_empty() && before.as_ref() == Some(&data);
        let pending = self.interaction(3, data, String::new(), Some(message));
        if is_repeat { pending } else { pending.dispatch() }
    }

    /// Reads a line by the registered definitions, as the client would.
    fn command(&self, line: &str, typing: bool, file: &[u8]) -> Value {
        let mut words = line.trim_start_matches('/').split(' ').peekable();
        let path: Vec<_> = std::iter::from_fn(|| words.next_if(|word| !word.contains(':'))).collect();
        let known = self.discord.read(|world| {
            let below = |nodes, name: &&str| {
                let node = <[Value]>::iter(nodes).find(|node| node["name"] == *name);
                list(&node.unwrap_or_else(|| panic!("{line} is not registered"))["options"])
            };
            path.iter().fold(world.commands(), below).to_vec()
        });
        let mut typed: Vec<(&Value, String)> = Vec::new();
        for word in words {
            let option = |(name, start)| {
                Some((known.iter().find(|known| known["name"] == name)?, String::from(start)))
            };
            match word.split_once(':').and_then(option) {
                Some(option) => typed.push(option),
                None => typed.last_mut().unwrap_or_else(|| panic!("no option {word}")).1.extend([" ", word]),
            }
        }
        let mut resolved = json!({});
        let option = |(known, text): &(&Value, String)| {
            let value = self.value(&known["type"], text, file, &mut resolved);
            json!({"name": known["name"], "type": known["type"], "value": value})
        };
        let mut options: Vec<_> = typed.iter().map(option).collect();
        if typing {
            options.last_mut().unwrap()["focused"] = json!(true);
        }
        for (name, kind) in path[1..].iter().rev().zip([1, 2]) {
            options = vec![json!({"name": name, "type": kind, "options": options})];
        }
        json!({"id": "1", "name": path[0], "type": 1, "options": options, "resolved": resolved})
    }

    fn value(&self, kind: &Value, text: &str, file: &[u8], resolved: &mut Value) -> Value {
        match kind.as_u64() {
            Some(4 | 5) => serde_json::from_str(text).unwrap(),
            Some(6) => {
                let id = self.discord.member(text).id;
                resolved["users"][id.to_string()] = user(id, text);
                json!(id.to_string())
            }
            Some(11) => {
                let place = self.discord.change(|world| {
                    if world.uploads.last().is_none_or(|last| last != file) {
                        world.uploads.push(Bytes::copy_from_slice(file));
                    }
                    world.uploads.len() - 1
                });
                let url = format!("http://{}/cdn/{place}", self.discord.address);
                resolved["attachments"]["1"] =
                    json!({"id": "1", "filename": text, "size": file.len(), "url": url, "proxy_url": url});
                json!("1")
            }
            _ => json!(text),
        }
    }

    fn interaction(&self, kind: u64, data: Value, invocation: String, source: Option<&Message>) -> Pending {
        let (member, channel) = (self.id, self.channel);
        let id = self.discord.change(|world| {
            let (id, source) = (world.snowflake(), source.map(|message| message.id));
            world
                .exchanges
                .insert(id, Exchange { kind, member, channel, invocation, source, ..Exchange::default() });
            id
        });
        let server = self.server.unwrap_or_default();
        let owner = if self.bot_is_here {
            json!({"0": server.to_string()})
        } else {
            json!({"1": member.to_string()})
        };
        let mut payload = json!({
            "id": id.to_string(), "application_id": APPLICATION.to_string(), "type": kind, "version": 1,
            "token": format!("interaction-token-{id}"), "channel_id": channel.to_string(),
            "channel": {"id": channel.to_string(), "type": 1},
            "locale": "en-GB", "entitlements": [], "attachment_size_limit": 10 << 20,
            "authorizing_integration_owners": owner,
        });
        payload["data"] = data;
        if let Some(message) = source {
            payload["message"] = message.json();
        }
        if self.server.is_none() {
            payload["user"] = user(member, &self.name);
        } else {
            payload["guild_id"] = json!(server.to_string());
            payload["channel"]["type"] = json!(if self.thread_of.is_some() { 11 } else { 0 });
            payload["channel"]["parent_id"] = json!(self.thread_of.unwrap_or(CATEGORY).to_string());
            payload["member"] = json!({
                "user": user(member, &self.name), "roles": [], "joined_at": LONG_AGO, "flags": 0,
                "deaf": false, "mute": false, "permissions": self.permissions.to_string(),
            });
        }
        payload["app_permissions"] = json!(self.discord.read(|world| world.granted(channel)).to_string());
        if self.discord.read(|world| world.surprises) {
            surprise(&mut payload);
        }
        Pending { id, discord: self.discord.clone(), server, payload, was_sent: false }
    }
}

/// Gives every user a decoration with no `sku_id` and every message metadata with no `user`, and leaves out empty
/// lists of options.
fn surprise(it: &mut Value) {
    match it {
        Value::Array(items) => items.iter_mut().for_each(surprise),
        Value::Object(fields) => {
            fields.retain(|key, value| key != "options" || !list(value).is_empty());
            fields.values_mut().for_each(surprise);
            if fields.contains_key("username") {
                it["avatar_decoration_data"] =
                    json!({"asset": "a_fed43ab12698df65902ba06727e20c0e", "sku_id": null});
            } else if fields.contains_key("author") {
                it["interaction_metadata"] =
                    json!({"id": "1", "type": 2, "authorizing_integration_owners": {}});
            }
        }
        _ => {}
    }
}

impl Pending {
    pub fn tamper(mut self, change: impl FnOnce(&mut Value)) -> Self {
        change(&mut self.payload);
        self
    }

    /// Sends it down the gateway, for the first time or again.
    pub fn dispatch(self) -> Self {
        self.discord.change(|world| world.gateway.interact(self.server, &self.payload));
        Self { was_sent: true, ..self }
    }

    /// What it has had so far, once that is more than a deferral.
    pub fn answered(&self) -> Option<Answer> {
        self.discord.read(|world| world.answer(self.id).filter(Answer::is_complete))
    }

    pub async fn answer(&self) -> Answer {
        self.answer_when("an answer", Answer::is_complete).await
    }

    pub async fn deferral(&self) {
        let answer = self.answer_when("a deferral", |_| true).await;
        assert!(answer.deferred, "expected a deferral: {}", answer.text());
    }

    /// Waits for the reply or a follow-up to hold these words.
    pub async fn answer_saying(&self, words: &str) -> Answer {
        self.answer_when(words, |answer| answer.text().contains(words)).await
    }

    pub async fn answer_when(&self, what: &str, holds: impl Fn(&Answer) -> bool) -> Answer {
        self.discord.expect(what, |world| world.answer(self.id).filter(&holds)).await
    }
}
