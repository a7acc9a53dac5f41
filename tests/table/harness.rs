//! A table to play at: the app, a clock that can be wound, dice that can be loaded, and everyone's mail.

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};
use std::fmt::Write;
use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Arc, Mutex};

use fatekeeper::chat::{
    Address, Arg, Button, ButtonStyle, Control, Delivery, Form, Input, Member, Menu, Message, NamedChannel,
    Place, Reply, Request, Response, Upload,
};
use fatekeeper::commands::{App, Clock, DiceSource, Quota, Setup, Stream};
use fatekeeper::dice::Scripted;
use fatekeeper::ids::{ChannelId, MemberId, MessageId, RequestId, ServerId};
use fatekeeper::refusal::Refusal;
use fatekeeper::store::Location;
use fatekeeper::terminal::{Directory, parse};
use fatekeeper::time::Time;

/// Members' ids are their places here, counted from 101. `manager` manages the server.
pub const NAMES: [&str; 8] = ["gm", "ann", "bob", "cat", "dan", "manager", "other_gm", "stranger"];
pub const SERVER: ServerId = ServerId(20);
pub const HOME: ChannelId = ChannelId(30);
const FIRST_EVENING: i64 = 1_800_000_000;

pub struct Table {
    pub app: App,
    runtime: tokio::runtime::Runtime,
    now: Arc<AtomicI64>,
    loaded: Arc<Mutex<HashMap<bool, Vec<u32>>>>,
    pub next_request: Cell<u64>,
    pub closed_dms: RefCell<HashSet<MemberId>>,
    transcript: RefCell<String>,
}

impl Table {
    pub fn new() -> Self {
        Self::open(Location::Memory, DiceSource::seeded(7))
    }

    pub fn open(database: Location, fair: DiceSource) -> Self {
        Self::with_quota(database, fair, Quota::default())
    }

    pub fn with_quota(database: Location, fair: DiceSource, quota: Quota) -> Self {
        let (now, loaded) = (Arc::new(AtomicI64::new(FIRST_EVENING)), Arc::new(Mutex::new(HashMap::new())));
        let (hands, faces) = (now.clone(), loaded.clone());
        let clock = Clock::new(move || Time(hands.load(Ordering::Relaxed)));
        let chance = DiceSource::new(move |request, stream| {
            let next = faces.lock().unwrap().remove(&(stream == Stream::Secret));
            match next {
                Some(faces) => Box::new(Scripted::new(faces)),
                None => fair.dice(request, stream),
            }
        });
        let app = App::open(Setup { database, dice: chance, clock, quota }).unwrap();
        let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
        let next_request = Cell::new(runtime.block_on(app.last_request()).map_or(1_000, |last| last.0 + 1));
        Self {
            app,
            runtime,
            now,
            loaded,
            next_request,
            closed_dms: RefCell::default(),
            transcript: RefCell::default(),
        }
    }

    /// A campaign run by `gm`, in which `ann` plays Anya and `bob` plays Boris.
    pub fn playing(system: &str, fate: &str) -> Self {
        let table = Self::new();
        table
            .seat("gm")
            .run(&format!("/campaign create name:Hive Tertius system:{system} fate:{fate}"))
            .public();
        table.seat("ann").run("/character create name:Anya method:quick").public();
        table.seat("bob").run("/character create name:Boris method:quick").public();
        table.transcript.take();
        table
    }

    pub fn seat(&self, name: &'static str) -> Seat<'_> {
        Seat {
            table: self,
            name,
            place: Place { server: Some(SERVER), channel: HOME, parent: None, is_private_thread: false },
        }
    }

    pub fn seats<const N: usize>(&self, names: [&'static str; N]) -> [Seat<'_>; N] {
        names.map(|name| self.seat(name))
    }

    /// The faces of the next dice that are taken from this stream.
    pub fn load(&self, stream: Stream, faces: &[u32]) {
        self.loaded.lock().unwrap().insert(stream == Stream::Secret, faces.into());
    }

    pub fn wait_days(&self, days: i64) {
        self.wait_minutes(days * 24 * 60);
    }

    pub fn wait_minutes(&self, minutes: i64) {
        self.now.fetch_add(minutes * 60, Ordering::Relaxed);
    }

    /// Sends the reminders that are due.
    pub fn reminders(&self) -> Vec<Message> {
        let due = self.runtime.block_on(self.app.remind());
        self.runtime.block_on(
            self.app.settle(due.iter().map(|one| (one.id, Delivery::Sent(MessageId(one.id.0)))).collect()),
        );
        due.into_iter().map(|one| one.message).collect()
    }

    /// All that was done and seen since the last call.
    pub fn transcript(&self) -> String {
        self.transcript.take()
    }

    pub fn close(self) {
        self.runtime.block_on(self.app.close());
    }

    /// Handles a request and delivers its letters, as Discord's side does.
    pub fn send(&self, request: Request) -> Seen {
        let id = request.id;
        let response = self.runtime.block_on(self.app.handle(request));
        crate::limits::check(&response);
        if let Some(panel) = response.panel {
            self.runtime.block_on(self.app.place_panel(panel, MessageId(id.0)));
        }
        let deliveries = response.outbox.iter().map(|letter| match letter.to {
            Address::Member(member) if self.closed_dms.borrow().contains(&member) => {
                (letter.id, Delivery::Failed)
            }
            Address::Message(_, message) => (letter.id, Delivery::Sent(message)),
            _ => (letter.id, Delivery::Sent(MessageId(letter.id.0))),
        });
        let follow_up = self.runtime.block_on(self.app.settle(deliveries.collect()));
        let seen = Seen { response, follow_up };
        assert!(
            !seen.text().contains("went wrong on my side"),
            "request {id} faulted after\n{}",
            self.transcript.borrow()
        );
        seen
    }
}

pub fn member(name: &str) -> Member {
    let place = NAMES.iter().position(|known| *known == name.trim_start_matches('@')).unwrap();
    Member { id: MemberId(101 + place as u64), manages_server: name == "manager", is_bot: false }
}

pub struct Names;

impl Directory for Names {
    fn member(&mut self, name: &str) -> Result<Member, Refusal> {
        Ok(member(name))
    }

    fn channel(&mut self, name: &str) -> Result<ChannelId, Refusal> {
        Ok(ChannelId(name.trim_start_matches('#').parse().unwrap()))
    }
}

/// A member in a place.
#[derive(Clone, Copy)]
pub struct Seat<'a> {
    table: &'a Table,
    pub name: &'static str,
    pub place: Place,
}

impl Seat<'_> {
    pub fn id(self) -> MemberId {
        member(self.name).id
    }

    pub fn in_channel(self, channel: u64) -> Self {
        Self {
            place: Place {
                channel: ChannelId(channel),
                parent: None,
                is_private_thread: false,
                ..self.place
            },
            ..self
        }
    }

    pub fn in_thread(self, thread: u64) -> Self {
        Self {
            place: Place { channel: ChannelId(thread), parent: Some(self.place.channel), ..self.place },
            ..self
        }
    }

    pub fn in_private_thread(self, thread: u64) -> Self {
        let seat = self.in_thread(thread);
        Self { place: Place { is_private_thread: true, ..seat.place }, ..seat }
    }

    /// Picks a channel for `/campaign link`.
    pub fn link(self, channel: u64, is_forum: bool, is_writable: bool) -> Seen {
        let picked = Arg::Channel(NamedChannel { id: ChannelId(channel), is_forum, is_writable });
        let args = vec![("channel".into(), picked)];
        self.send(
            &format!("/campaign link channel:#{channel}"),
            Input::Command { path: "campaign link".into(), args },
        )
    }

    /// Uploads a file in the option `file`, beside the line's other options.
    pub fn attach(self, path: &str, options: &str, bytes: &[u8]) -> Seen {
        let mut args =
            vec![("file".into(), Arg::File(Upload { name: "upload".into(), bytes: bytes.to_vec() }))];
        args.extend(options.split_terminator(", ").map(|option| match option.split_once(':').unwrap() {
            (name, "@ann") => (name.into(), Arg::Member(member("ann"))),
            (name, text) => (name.into(), Arg::Text(text.into())),
        }));
        self.send(&format!("/{path} {options}"), Input::Command { path: path.into(), args })
    }

    pub fn in_server(self, server: u64) -> Self {
        Self {
            place: Place {
                server: Some(ServerId(server)),
                channel: ChannelId(server * 100),
                parent: None,
                is_private_thread: false,
            },
            ..self
        }
    }

    pub fn in_dm(self) -> Self {
        Self {
            place: Place {
                server: None,
                channel: ChannelId(9_000 + self.id().0),
                parent: None,
                is_private_thread: false,
            },
            ..self
        }
    }

    pub fn request(self, input: Input) -> Request {
        let id = RequestId(self.table.next_request.replace(self.table.next_request.get() + 1));
        Request { id, member: member(self.name), place: self.place, input, bot_lacks: Vec::new() }
    }

    /// `said` is how the transcript tells it.
    pub fn send(self, said: &str, input: Input) -> Seen {
        let seen = self.table.send(self.request(input));
        let _ = write!(
            self.table.transcript.borrow_mut(),
            "{}> {said}\n{}\n",
            self.name,
            seen.describe(self.name)
        );
        seen
    }

    pub fn run(self, line: &str) -> Seen {
        self.send(line, parse(line, &mut Names).unwrap())
    }

    /// Runs a command whose only option is a file.
    pub fn upload(self, path: &str, option: &str, bytes: impl Into<Vec<u8>>) -> Seen {
        let args = vec![(option.into(), Arg::File(Upload { name: "upload".into(), bytes: bytes.into() }))];
        self.send(&format!("/{path} {option}:…"), Input::Command { path: path.into(), args })
    }

    /// The values that autocomplete offers for the last of these options.
    pub fn complete(self, path: &str, options: &[(&str, &str)]) -> Vec<String> {
        let args = options.iter().map(|&(name, typed)| (name.into(), Arg::Text(typed.into()))).collect();
        let input = Input::Complete { path: path.into(), args, focused: options.last().unwrap().0.into() };
        let Reply::Suggest(rows) = self.table.send(self.request(input)).response.reply else {
            panic!("no rows")
        };
        rows.into_iter().map(|row| row.value).collect()
    }

    /// Presses the button, or picks the option, whose label is or else holds `label`.
    pub fn press(self, message: &Message, label: &str) -> Seen {
        let buttons = buttons(message).map(|button| (&button.label, &button.id, None));
        let options = menus(message)
            .flat_map(|menu| menu.options.iter().map(|o| (&o.label, &menu.id, Some(o.value.clone()))));
        let controls: Vec<_> = buttons.chain(options).collect();
        let found = controls
            .iter()
            .find(|(shown, ..)| *shown == label)
            .or_else(|| controls.iter().find(|(shown, ..)| shown.contains(label)));
        let (shown, id, value) =
            found.unwrap_or_else(|| panic!("no control says {label} in\n{}", render(message)));
        self.send(
            &format!("[{shown}]"),
            Input::Control { id: (*id).clone(), values: value.iter().cloned().collect() },
        )
    }

    pub fn submit(self, form: &Form, values: &[&str]) -> Seen {
        let input = Input::Control {
            id: form.id.clone(),
            values: values.iter().map(|&value| value.into()).collect(),
        };
        self.send(&format!("[{}: {}]", form.title, values.join(" | ")), input)
    }

    /// Presses each main button in turn, until there is none.
    pub fn accept_defaults(self, mut seen: Seen) -> (Seen, usize) {
        for presses in 0..200 {
            let Some(main) = buttons(seen.message()).find(|button| button.style == ButtonStyle::Main) else {
                return (seen, presses);
            };
            seen = self.press(seen.message(), &main.label.clone());
        }
        panic!("the defaults never end");
    }

    /// Makes a member a GM, past the question.
    pub fn appoint(self, name: &str) {
        self.press(self.run(&format!("/campaign add-gm member:@{name}")).message(), "Make them a GM").done();
    }

    /// A bare `/gm undo` that has to ask first.
    pub fn undo_when_asked(self) -> Seen {
        self.press(self.run("/gm undo").silent().says("Undo this").message(), "Undo #")
    }

    /// A character's JSON export, as this member gets it.
    pub fn export(self, character: &str) -> serde_json::Value {
        let input = parse(&format!("/character export character:{character}"), &mut Names).unwrap();
        serde_json::from_slice(self.table.send(self.request(input)).file()).unwrap()
    }

    pub fn balance(self, character: &str, account: &str) -> i64 {
        self.export(character)["balances"][account].as_i64().unwrap()
    }
}

pub fn buttons(message: &Message) -> impl Iterator<Item = &Button> {
    message
        .controls
        .iter()
        .flat_map(|control| if let Control::Buttons(row) = control { &row[..] } else { &[] })
}

pub fn menus(message: &Message) -> impl Iterator<Item = &Menu> {
    message
        .controls
        .iter()
        .filter_map(|control| if let Control::Menu(menu) = control { Some(menu) } else { None })
}

/// What came of one request.
#[derive(Debug)]
pub struct Seen {
    pub response: Response,
    /// What the member was told of letters that failed.
    pub follow_up: Option<Message>,
}

impl Seen {
    pub fn message(&self) -> &Message {
        let (Reply::Public(message) | Reply::Private(message) | Reply::Update(message)) =
            &self.response.reply
        else {
            panic!("not a message: {:?}", self.response.reply);
        };
        message
    }

    pub fn text(&self) -> String {
        match &self.response.reply {
            Reply::Public(message) | Reply::Private(message) | Reply::Update(message) => render(message),
            Reply::Form(form) => form
                .inputs
                .iter()
                .fold(form.title.clone(), |text, i| format!("{text}\n{}: {}", i.label, i.value)),
            other => format!("{other:?}"),
        }
    }

    pub fn form(&self) -> &Form {
        let Reply::Form(form) = &self.response.reply else { panic!("not a form: {}", self.text()) };
        form
    }

    pub fn file(&self) -> &[u8] {
        self.message().file.as_ref().unwrap_or_else(|| panic!("no file: {}", self.text())).parts().1
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.text().contains(words), "expected {words:?} in\n{}", self.text());
        self
    }

    #[track_caller]
    pub fn omits(self, words: &str) -> Self {
        assert!(!self.text().contains(words), "did not expect {words:?} in\n{}", self.text());
        self
    }

    #[track_caller]
    pub fn public(self) -> Self {
        assert!(matches!(self.response.reply, Reply::Public(_)), "not public: {}", self.text());
        self
    }

    #[track_caller]
    pub fn private(self) -> Self {
        assert!(matches!(self.response.reply, Reply::Private(_)), "not private: {}", self.text());
        self
    }

    /// It changed something.
    #[track_caller]
    pub fn done(self) -> Self {
        assert!(self.response.changed, "nothing changed: {}", self.text());
        self
    }

    /// It was a private message with these words, and nothing changed or was sent.
    #[track_caller]
    pub fn refused(self, words: &str) -> Self {
        assert!(!self.response.changed && self.response.outbox.is_empty(), "not refused: {}", self.text());
        self.private().says("⚠️").says(words)
    }

    /// No letter went to anyone.
    #[track_caller]
    pub fn silent(self) -> Self {
        assert!(self.response.outbox.is_empty(), "sent {:?}", self.response.outbox);
        self
    }

    pub fn dm(&self, to: Seat) -> Option<&Message> {
        self.response
            .outbox
            .iter()
            .find(|letter| letter.to == Address::Member(to.id()))
            .map(|letter| &letter.message)
    }

    /// The first letter to a channel.
    pub fn posted(&self) -> Option<&Message> {
        self.response
            .outbox
            .iter()
            .find(|letter| !matches!(letter.to, Address::Member(_)))
            .map(|letter| &letter.message)
    }

    fn describe(&self, name: &str) -> String {
        let audience = match self.response.reply {
            Reply::Public(_) => "the table".into(),
            Reply::Update(_) => "in place".into(),
            _ => format!("only {name}"),
        };
        let letters = self.response.outbox.iter().map(|letter| match letter.to {
            Address::Member(member) => (format!("DM to <@{member}>"), render(&letter.message)),
            Address::Channel(channel) => (format!("posted in <#{channel}>"), render(&letter.message)),
            Address::Message(..) => ("rewritten".into(), render(&letter.message)),
        });
        let follow_up = self.follow_up.iter().map(|message| (format!("only {name}"), render(message)));
        let parts = std::iter::once((audience, self.text())).chain(letters).chain(follow_up);
        let text = parts.fold(String::new(), |all, (to, text)| {
            format!("{all}  ({to})\n    {}\n", text.replace('\n', "\n    "))
        });
        NAMES
            .iter()
            .fold(text, |text, name| text.replace(&format!("<@{}>", member(name).id), &format!("@{name}")))
    }
}

/// A message's Markdown and controls as text.
pub fn render(message: &Message) -> String {
    let mut lines = vec![message.text.to_string()];
    if let Some(card) = &message.card {
        lines.extend([format!("== {}", card.title), card.body.to_string()]);
        lines.extend(card.fields.iter().map(|(name, value)| format!("-- {name}\n{value}")));
        lines.push(card.footer.clone());
    }
    lines.extend(message.file.iter().map(|file| format!("(file {})", file.parts().0)));
    lines.extend(message.controls.iter().map(|control| match control {
        Control::Buttons(row) => itertools::join(row.iter().map(|button| format!("[{}]", button.label)), " "),
        Control::Menu(menu) => {
            format!("<{}>", itertools::join(menu.options.iter().map(|option| &option.label), " | "))
        }
    }));
    lines.retain(|line| !line.is_empty());
    lines.join("\n")
}
