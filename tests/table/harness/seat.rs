//! The members, the places where they sit, and what they can do there.

use fatekeeper::chat::{
    Arg, ButtonStyle, Form, Input, Member, Message, NamedChannel, Place, Request, Suggestion, Upload,
};
use fatekeeper::ids::{ChannelId, MemberId, RequestId, ServerId};
use fatekeeper::refusal::Refusal;
use fatekeeper::terminal::{self, Directory};

use super::{Exchange, Seen, Table, Widget, buttons, render};

/// Members' ids are their places here, counted from 101. `manager` manages the server.
pub const NAMES: [&str; 8] = ["gm", "ann", "bob", "cat", "dan", "manager", "other_gm", "stranger"];

pub fn member(name: &str) -> Member {
    let place = NAMES.iter().position(|known| *known == name.trim_start_matches('@')).unwrap();
    Member { id: MemberId(101 + place as u64), manages_server: name == "manager", is_bot: false }
}

/// Reads a command as it is typed. A channel is named by its id.
pub fn parse(line: &str) -> Input {
    terminal::parse(line, &mut Names).unwrap()
}

/// A command with options that a line can't express.
pub fn command<'a>(path: &str, args: impl IntoIterator<Item = (&'a str, Arg)>) -> Input {
    Input::Command {
        path: path.into(),
        args: args.into_iter().map(|(name, arg)| (name.into(), arg)).collect(),
    }
}

pub fn text_arg(text: &str) -> Arg {
    Arg::Text(text.into())
}

pub fn file_arg(bytes: impl Into<Vec<u8>>) -> Arg {
    Arg::File(Upload { name: "upload".into(), bytes: bytes.into() })
}

struct Names;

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
    pub(super) table: &'a Table,
    pub name: &'static str,
    pub place: Place,
}

impl Seat<'_> {
    pub fn id(self) -> MemberId {
        member(self.name).id
    }

    pub fn at(self, place: Place) -> Self {
        Self { place, ..self }
    }

    fn in_room(self, server: Option<ServerId>, channel: u64) -> Self {
        self.at(Place { server, channel: ChannelId(channel), parent: None, is_private_thread: false })
    }

    pub fn in_channel(self, channel: u64) -> Self {
        self.in_room(self.place.server, channel)
    }

    pub fn in_server(self, server: u64) -> Self {
        self.in_room(Some(ServerId(server)), server * 100)
    }

    pub fn in_dm(self) -> Self {
        self.in_room(None, 9_000 + self.id().0)
    }

    pub fn in_thread(self, thread: u64) -> Self {
        self.at(Place { channel: ChannelId(thread), parent: Some(self.place.channel), ..self.place })
    }

    pub fn in_private_thread(self, thread: u64) -> Self {
        self.at(Place { is_private_thread: true, ..self.in_thread(thread).place })
    }

    /// A request with the next id, which has yet to be sent.
    pub fn request(self, input: Input) -> Request {
        let id = RequestId(self.table.next_request.replace(self.table.next_request.get() + 1));
        Request { id, member: member(self.name), place: self.place, input, bot_lacks: Vec::new() }
    }

    /// `said` is how the transcript tells it.
    pub fn send(self, said: &str, input: Input) -> Seen {
        let seen = self.table.send(self.request(input));
        self.table.transcript.borrow_mut().push(Exchange {
            name: self.name,
            said: said.into(),
            seen: seen.clone(),
        });
        seen
    }

    pub fn run(self, line: &str) -> Seen {
        self.send(line, parse(line))
    }

    /// Runs a command with options that a line can't express.
    pub fn run_with<'a>(self, path: &str, args: impl IntoIterator<Item = (&'a str, Arg)>) -> Seen {
        self.send(&format!("/{path} …"), command(path, args))
    }

    /// Runs a command whose only option is a file.
    pub fn upload(self, path: &str, option: &str, bytes: impl Into<Vec<u8>>) -> Seen {
        self.send(&format!("/{path} {option}:…"), command(path, [(option, file_arg(bytes))]))
    }

    /// Picks a channel for `/campaign link`.
    pub fn link(self, channel: u64, is_forum: bool, is_writable: bool) -> Seen {
        let picked = NamedChannel { id: ChannelId(channel), is_forum, is_writable };
        self.run_with("campaign link", [("channel", Arg::Channel(picked))])
    }

    /// The rows that autocomplete offers for the last of these options.
    pub fn suggestions(self, path: &str, options: &[(&str, &str)]) -> Vec<Suggestion> {
        let args = options.iter().map(|&(name, typed)| (name.into(), text_arg(typed))).collect();
        let input = Input::Complete { path: path.into(), args, focused: options.last().unwrap().0.into() };
        self.table.send(self.request(input)).suggestions()
    }

    /// The values of those rows.
    pub fn complete(self, path: &str, options: &[(&str, &str)]) -> Vec<String> {
        self.suggestions(path, options).into_iter().map(|row| row.value).collect()
    }

    /// Presses the button, or picks the option, whose label is `label`. Failing that, it takes the first whose
    /// label holds those words.
    pub fn press(self, message: &Message, label: &str) -> Seen {
        let mut widgets = Widget::on(message);
        // Buttons are tried before menus' options.
        widgets.rotate_right(buttons(message).count());
        let exact = widgets.iter().find(|widget| widget.label == label);
        let found = exact.or_else(|| widgets.iter().find(|widget| widget.label.contains(label)));
        let widget = found.unwrap_or_else(|| panic!("no control says {label} in\n{}", render(message)));
        self.send(&format!("[{}]", widget.label), widget.input())
    }

    pub fn submit(self, form: &Form, values: &[&str]) -> Seen {
        let input = Input::Control {
            id: form.id.clone(),
            values: values.iter().map(|&value| value.into()).collect(),
        };
        self.send(&format!("[{}: {}]", form.title, values.join(" | ")), input)
    }

    /// Presses each main button in turn, until there is none. Returns the last reply, and how many were pressed.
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

    /// Uploads a rules file and confirms it. The reply has the button that rolls it back.
    pub fn adopt(self, rules: &str) -> Seen {
        self.press(self.upload("campaign rules", "file", rules).silent().message(), "Use these rules").done()
    }

    /// Opens the first item of this kind in the GM's inbox.
    pub fn inbox_item(self, kind: &str) -> Seen {
        self.press(self.run("/gm inbox").message(), kind)
    }

    /// Erases the member's data, past the question.
    pub fn erase(self) -> Seen {
        self.press(self.run("/mydata erase").message(), "Erase everything").done()
    }

    /// Undoes the campaign's latest change, whoever made it.
    pub fn undo_latest(self) -> Seen {
        self.run(&format!("/gm undo entry:{}", self.complete("gm undo", &[("entry", "")])[0])).done()
    }

    /// A bare `/gm undo` that has to ask first.
    pub fn undo_when_asked(self) -> Seen {
        self.press(self.run("/gm undo").silent().says("Undo this").message(), "Undo #")
    }

    /// A character's JSON export, as this member gets it.
    pub fn export(self, character: &str) -> serde_json::Value {
        self.table.send(self.request(parse(&format!("/character export character:{character}")))).json()
    }

    pub fn balance(self, character: &str, account: &str) -> i64 {
        self.export(character)["balances"][account].as_i64().unwrap()
    }
}
