//! The course of one interaction: its turn, the keeper's answer, the reply, then the letters.

use std::convert::Infallible;
use std::mem;
use std::pin::pin;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use serenity::all::{Interaction, UnknownEvent};
use tokio::sync::mpsc;
use tokio::time::timeout;
use tracing::{debug, warn};

use super::incoming::{self, Incoming, Source};
use super::lanes::{Lanes, Ticket};
use super::post::{Occasion, Post, Queued};
use super::reply::{self, Exchange};
use super::rest::Rest;
use super::seen::Seen;
use super::upload::{self, Link};
use crate::chat::{Address, Message, Reply, Request, Response};
use crate::commands::{self, Keeper};
use crate::ids::{MemberId, RequestId};

/// Discord allows 3 seconds, and the deferral has to travel.
const DEFER_AFTER: Duration = Duration::from_millis(1_800);
/// How long a member's next request waits for the last one's reply, so that replies show in order.
const REPLY_HOLDS_LANE: Duration = Duration::from_millis(400);
/// Requests that one member may have waiting.
const QUEUE: usize = 16;

const SLOW_DOWN: &str =
    "Slow down: I'm still on your earlier requests, so I skipped this one. Try it again shortly.";
const UNREADABLE: &str = "I couldn't read what Discord sent me, so nothing has changed. Try again, and tell \
                          the bot's host if it goes on.";
const WENT_THROUGH: &str = "What you just asked of me went through, but Discord didn't show my answer. Don't \
                            repeat it.";

/// Its receiver learns when the bot, and so everything that was at work, has gone.
pub type Alive = mpsc::Sender<Infallible>;

/// Typing has a lane of its own, so that it never crowds out the command that follows.
type Lane = (MemberId, bool);

pub struct Bot {
    pub rest: Rest,
    keeper: Arc<Keeper>,
    post: Post,
    members: Lanes<Lane>,
    seen: Mutex<Seen>,
    _alive: Alive,
}

impl Bot {
    pub fn new(rest: Rest, keeper: Arc<Keeper>, alive: Alive) -> Self {
        Self { rest, keeper, post: Post::new(), members: Lanes::new(), seen: Mutex::default(), _alive: alive }
    }

    /// Starts sending the letters that an earlier run committed and never settled.
    pub async fn send_leftovers(self: &Arc<Self>) {
        let (bot, letters) = (Arc::clone(self), self.post.queue(self.keeper.unsent().await));
        if !letters.is_empty() {
            // The interactions that sent them can no longer be answered.
            tokio::spawn(async move { bot.keeper.settle(bot.post.deliver(&bot.rest, letters).await).await });
        }
    }

    pub async fn serve(&self, interaction: Interaction) {
        let Some(Incoming { request, uploads, hook, source }) = Incoming::new(interaction) else { return };
        let (id, member) = (request.id, request.member.id);
        if !self.is_new(id) {
            return;
        }
        let mut exchange = Exchange::new(&self.rest, hook, source);
        let lane = (member, source == Source::Typing);
        if self.members.waiting(lane) >= QUEUE {
            debug!(request = %id, %member, "too many requests are waiting");
            return Box::pin(exchange.decline(SLOW_DOWN)).await;
        }

        let must_download = !uploads.is_empty();
        let mut work = pin!(self.consult(self.members.join(lane), request, uploads));
        let in_time = if must_download { None } else { timeout(DEFER_AFTER, &mut work).await.ok() };
        let (response, letters, ticket) = if let Some((response, letters, ticket)) = in_time {
            (response, letters, Some(ticket))
        } else {
            let leaving_the_lane = async {
                let (response, letters, _ticket) = work.await;
                (response, letters, None)
            };
            tokio::join!(leaving_the_lane, Box::pin(exchange.defer())).0
        };

        match holding(ticket, exchange.answer(&response.reply, member)).await {
            Ok(landed) => {
                if let Some(panel) = response.panel
                    && let Some(message) = Box::pin(exchange.locate(landed)).await
                {
                    self.keeper.place_panel(panel, message).await;
                    debug!(request = %id, "placed a panel");
                }
            }
            Err(_) if response.changed => {
                Box::pin(self.write_to(member, &went_through(&response.reply), Occasion::LostReply(id)))
                    .await;
            }
            Err(_) => {}
        }
        if !letters.is_empty() {
            Box::pin(self.send_letters(letters, &exchange, member, id)).await;
        }
    }

    /// Answers an interaction that serenity could not parse. What it held may be secret, so that isn't logged.
    pub async fn serve_unreadable(&self, event: &UnknownEvent) {
        let Some((hook, source)) = incoming::salvage(event) else {
            return warn!("could not read an interaction, nor answer it");
        };
        if self.is_new(hook.id) {
            warn!(request = %hook.id, ?source, "could not read an interaction");
            Exchange::new(&self.rest, hook, source).decline(UNREADABLE).await;
        }
    }

    fn is_new(&self, id: RequestId) -> bool {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner).is_new(id)
    }

    async fn consult(
        &self,
        mut ticket: Ticket<Lane>,
        mut request: Request,
        uploads: Vec<Link>,
    ) -> (Response, Queued, Ticket<Lane>) {
        ticket.turn().await;
        let fetched = if uploads.is_empty() {
            Ok(())
        } else {
            Box::pin(upload::fetch_all(&self.rest, uploads, &mut request)).await
        };
        let mut response = match fetched {
            Ok(()) => self.keeper.handle(request).await,
            Err(refusal) => commands::refusal(&refusal),
        };
        let letters = self.post.queue(mem::take(&mut response.letters));
        (response, letters, ticket)
    }

    async fn send_letters(&self, letters: Queued, exchange: &Exchange<'_>, member: MemberId, id: RequestId) {
        let deliveries = self.post.deliver(&self.rest, letters).await;
        if let Some(news) = self.keeper.settle(deliveries).await
            && exchange.whisper(&news).await.is_err()
        {
            self.write_to(member, &news, Occasion::LostFollowUp(id)).await;
        }
    }

    async fn write_to(&self, member: MemberId, message: &Message, occasion: Occasion) {
        self.post.send(&self.rest, Address::Member(member), message, occasion).await;
    }
}

/// Keeps a member's lane while their reply is sent, unless Discord is slow to take it.
async fn holding<T>(ticket: Option<Ticket<Lane>>, sending: impl Future<Output = T>) -> T {
    let mut sending = pin!(sending);
    if let Ok(sent) = timeout(REPLY_HOLDS_LANE, &mut sending).await {
        return sent;
    }
    drop(ticket);
    sending.await
}

/// The lost reply, for a direct message. Its controls belong to the channel, and stay behind.
fn went_through(reply: &Reply) -> Message {
    let lost = reply::message(reply);
    let text = format!("{WENT_THROUGH}\n\n{}", lost.map_or("", |lost| &lost.text));
    Message { text, card: lost.and_then(|lost| lost.card.clone()), ..Message::default() }.fitted()
}
