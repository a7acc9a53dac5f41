//! Sending a request, and posting the reply and messages as Discord would.

use itertools::join;

use super::Session;
use crate::chat::{Address, Delivery, Form, Input, Message, OutboxMessage, Place, Reply, Request, Response};
use crate::ids::{MessageId, RequestId};
use crate::terminal::board::{Audience, Post};
use crate::terminal::form::Filling;
use crate::terminal::markdown::Ink;
use crate::terminal::screen::Showing;
use crate::terminal::{Roster, files};

impl Session {
    /// Delivers the messages that an earlier run left in a kept database, and the reminders that have come due since.
    pub fn catch_up(&mut self) -> String {
        let mut outbox = self.runtime.block_on(self.app.unsent()).unwrap_or_default();
        outbox.extend(self.runtime.block_on(self.app.remind()));
        let posted = self.deliver(outbox, self.place());
        self.show(&posted)
    }

    /// Has the bot answer a request. It takes the next id without using it up, which [`Self::send`] does.
    pub(super) fn ask(&self, place: Place, input: Input) -> Response {
        let id = RequestId(self.last_request.wrapping_add(1));
        self.runtime.block_on(self.app.handle(Request {
            id,
            member: Roster::seat(self.member),
            place,
            input,
            bot_lacks: Vec::new(),
        }))
    }

    /// Sends a request, and returns all that came of it as text. `origin` is the message whose control was used.
    pub(super) fn send(&mut self, input: Input, origin: Option<MessageId>) -> String {
        let place = origin.and_then(|id| self.board.get(id)).map_or_else(|| self.place(), |post| post.place);
        // A fight's buttons are for everyone, where a creation's or a roll's are for whoever asked.
        let invites_all = matches!(&input, Input::Command { path, .. } if path.starts_with("initiative"));
        let Response { reply, panel, outbox, .. } = self.ask(place, input);
        self.last_request = self.last_request.wrapping_add(1);

        let private = Audience::Only(self.member);
        let public = match place.server {
            None => private,
            Some(_) if invites_all => Audience::Table,
            Some(_) => Audience::Answer(self.member),
        };
        let (reply, form) = match reply {
            Reply::Public(message) => (Some(self.board.post(place, public, message)), None),
            Reply::Private(message) => (Some(self.board.post(place, private, message)), None),
            Reply::Update(message) => (Some(self.rewrite(origin, place, private, message)), None),
            Reply::Form(form) => (None, Some(form)),
            Reply::Suggest(_) | Reply::Repeated => (None, None),
        };
        if let Some((panel, message)) = panel.zip(reply) {
            self.runtime.block_on(self.app.place_panel(panel, message));
        }
        let posted: Vec<_> = reply.into_iter().chain(self.deliver(outbox, place)).collect();
        let shown = self.show(&posted);
        shown + &form.map(|form| self.open(form, origin)).unwrap_or_default()
    }

    fn open(&mut self, form: Form, origin: Option<MessageId>) -> String {
        let title = self.screen.inked(&form.title, Ink::BOLD);
        let keys = self.screen.inked("Enter keeps a value, and /cancel closes the form.", Ink::DIM);
        title + &keys + &self.fill(Filling::new(form, origin))
    }

    /// Rewrites a message, or posts a new one if that is gone.
    fn rewrite(&mut self, id: Option<MessageId>, place: Place, to: Audience, message: Message) -> MessageId {
        let rewritten = match id {
            Some(id) => self.board.rewrite(id, message),
            None => Err(message.into()),
        };
        rewritten.unwrap_or_else(|message| self.board.post(place, to, *message))
    }

    fn deliver(&mut self, outbox: Vec<OutboxMessage>, asked_in: Place) -> Vec<MessageId> {
        if outbox.is_empty() {
            return Vec::new();
        }
        let (mut posted, mut deliveries) = (Vec::new(), Vec::new());
        for OutboxMessage { id, to, message } in outbox {
            let sent = match to {
                Address::Member(member) => {
                    self.board.post(Roster::direct(member), Audience::Only(member), message)
                }
                Address::Channel(channel) => {
                    self.board.post(self.roster.place(channel), Audience::Table, message)
                }
                Address::Message(channel, old) => {
                    self.rewrite(Some(old), self.roster.place(channel), Audience::Table, message)
                }
            };
            posted.push(sent);
            deliveries.push((id, Delivery::Sent(sent)));
        }
        let follow_up = self.runtime.block_on(self.app.settle(deliveries));
        posted
            .extend(follow_up.map(|message| self.board.post(asked_in, Audience::Only(self.member), message)));
        posted
    }

    /// Shows new and rewritten messages. The first that has controls for this member takes the numbers.
    fn show(&mut self, posted: &[MessageId]) -> String {
        let calling = || posted.iter().copied().filter(|&id| self.board.calls(id, self.member));
        self.focus = calling()
            .find(|&id| self.board.addresses(id, self.member))
            .or_else(|| calling().next())
            .or(self.focus);
        let show = |post: &Post| {
            let showing = Showing::News { numbered: self.focus == Some(post.id) };
            self.screen.post(post, showing, self.save(post).as_deref(), &self.roster)
        };
        let once: indexmap::IndexSet<_> = posted.iter().copied().collect();
        join(once.into_iter().filter_map(|id| self.board.get(id)).map(show), "\n")
    }

    /// Saves a post's file, and says what came of it.
    fn save(&self, post: &Post) -> Option<String> {
        let (name, bytes) = post.message.file.as_ref()?.parts();
        Some(match files::save(&self.folder, name, bytes) {
            Ok(name) => format!("Saved as {name}"),
            Err(error) => format!("{name} could not be saved: {error}"),
        })
    }
}
