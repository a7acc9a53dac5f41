//! The course of one interaction: its turn, the app's answer, the reply, then the messages.

use std::mem;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use serenity::all::{Interaction, Timestamp, UnknownEvent};
use tokio::sync::SetOnce;
use tokio::time::timeout;
use tracing::{debug, warn};

use super::incoming::{Incoming, RequestOrigin};
use super::lanes::{Lanes, Ticket};
use super::post::{Occasion, Post, Queued};
use super::recent::Recent;
use super::reply::{self, Exchange};
use super::rest::Rest;
use super::salvage;
use super::upload::{Link, Uploads};
use crate::chat::{Message, Reply, Request, Response};
use crate::commands::{self, App};
use crate::ids::{MemberId, RequestId, ServerId};
use crate::text::md;

/// Discord allows 3 seconds, and the deferral has to travel.
const DEFER_AFTER: Duration = Duration::from_millis(1_800);
/// How long a member's next request waits for the last one's reply, so that replies show in order.
const REPLY_HOLDS_LANE: Duration = Duration::from_millis(400);
/// Discord's 3 seconds, and a margin for this machine's clock. Only a replayed interaction is held to it, so that a
/// wrong clock can't silence the bot.
const EXPIRED_AFTER: Duration = Duration::from_secs(10);
/// Requests that one member may have waiting.
const QUEUE: usize = 16;

const SLOW_DOWN: &str =
    "Slow down: I'm still on your earlier requests, so I skipped this one. Try it again shortly.";
const UNREADABLE: &str = "I couldn't read what Discord sent me, so nothing has changed. Try again, and tell \
                          the bot's host if it goes on.";
const WENT_THROUGH: &str = "What you just asked of me went through, but Discord didn't show my answer. Don't \
                            repeat it.";

/// Typing has a lane of its own, so that it never crowds out the command that follows.
type Lane = (MemberId, bool);

pub struct Bot {
    pub rest: Arc<Rest>,
    /// Those that the first session to be ready named.
    pub servers: SetOnce<Vec<ServerId>>,
    app: Arc<App>,
    post: Arc<Post>,
    uploads: Uploads,
    members: Lanes<Lane>,
    /// The gateway may send an interaction again after a reconnect. The store catches any older change.
    seen: Recent<RequestId, ()>,
}

impl Bot {
    pub fn new(rest: Arc<Rest>, app: Arc<App>, post: Arc<Post>) -> Self {
        Self {
            rest,
            servers: SetOnce::new(),
            app,
            post,
            uploads: Uploads::new(),
            members: Lanes::new(),
            seen: Recent::new(),
        }
    }

    /// `replayed` says that it comes from a resume, after waiting at Discord for the connection.
    pub async fn serve(&self, interaction: Interaction, replayed: bool) {
        let has_expired = replayed && age(&interaction) > EXPIRED_AFTER;
        let Some(Incoming { request, uploads, hook, source }) = Incoming::new(interaction) else { return };
        let (id, member) = (request.id, request.member.id);
        if !self.seen.insert(id, ()) {
            return;
        }
        // Its member sees that it failed and tries again, so it must not take effect.
        if has_expired || self.rest.ban_left() > DEFER_AFTER {
            return debug!(request = %id, has_expired, "skipped a request that can't be answered");
        }
        let mut exchange = Exchange::new(&self.rest, hook, source);
        let lane = (member, source == RequestOrigin::Typing);
        if self.members.waiting(lane) >= QUEUE {
            debug!(request = %id, %member, "too many requests are waiting");
            return Box::pin(exchange.decline(SLOW_DOWN)).await;
        }

        let must_download = !uploads.is_empty();
        let mut work = pin!(self.consult(self.members.join(lane), request, uploads));
        let in_time = if must_download { None } else { timeout(DEFER_AFTER, &mut work).await.ok() };
        let (mut response, outbox, ticket) = if let Some((response, outbox, ticket)) = in_time {
            (response, outbox, Some(ticket))
        } else {
            let leaving_the_lane = async {
                let (response, outbox, _ticket) = work.await;
                (response, outbox, None)
            };
            tokio::join!(leaving_the_lane, Box::pin(exchange.defer())).0
        };

        match holding(ticket, exchange.answer(&mut response.reply, member)).await {
            Ok(landed) => {
                if let Some(panel) = response.panel
                    && let Some(message) = Box::pin(exchange.locate(landed)).await
                {
                    self.app.place_panel(panel, message).await;
                    debug!(request = %id, "placed a panel");
                }
            }
            Err(_) if response.changed => {
                let notice = went_through(&mut response.reply);
                Box::pin(self.post.notify(member, notice, Occasion::LostReply(id))).await;
            }
            Err(_) => {}
        }
        if !outbox.is_empty() {
            Box::pin(self.send_outbox(outbox, &exchange, member, id)).await;
        }
    }

    /// Serves an interaction that serenity could not parse. What it held may be secret, so that isn't logged.
    pub async fn serve_unparsed(&self, event: &UnknownEvent, replayed: bool) {
        if let Some(interaction) = salvage::interaction(event) {
            return self.serve(interaction, replayed).await;
        }
        let Some((hook, source)) = salvage::envelope(event) else {
            return warn!("could not read an interaction, nor answer it");
        };
        if self.seen.insert(hook.id, ()) {
            warn!(request = %hook.id, ?source, "could not read an interaction");
            Exchange::new(&self.rest, hook, source).decline(UNREADABLE).await;
        }
    }

    async fn consult(
        &self,
        mut ticket: Ticket<Lane>,
        mut request: Request,
        uploads: Vec<Link>,
    ) -> (Response, Queued, Ticket<Lane>) {
        ticket.turn().await;
        let fetched = if uploads.is_empty() {
            Ok(None)
        } else {
            Box::pin(self.uploads.fetch(&self.rest, &uploads, &mut request)).await
        };
        let mut response = match fetched {
            Ok(_share) => self.app.handle(request).await,
            Err(refusal) => commands::refusal(&refusal),
        };
        let outbox = self.post.queue(mem::take(&mut response.outbox));
        (response, outbox, ticket)
    }

    async fn send_outbox(&self, outbox: Queued, exchange: &Exchange<'_>, member: MemberId, id: RequestId) {
        for (nth, news) in self.post.deliver(outbox).await.into_iter().enumerate() {
            if exchange.whisper(&news).await.is_err() {
                self.post.notify(member, news, Occasion::LostFollowUp(id, nth)).await;
            }
        }
    }
}

fn age(interaction: &Interaction) -> Duration {
    let seconds = Timestamp::now().unix_timestamp() - interaction.id().created_at().unix_timestamp();
    Duration::from_secs(seconds.try_into().unwrap_or_default())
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
fn went_through(reply: &mut Reply) -> Message {
    let lost = reply::message(reply).map(|lost| &*lost);
    let text = md!("{}\n\n{}", WENT_THROUGH, lost.map(|lost| &lost.text));
    Message { text, card: lost.and_then(|lost| lost.card.clone()), ..Message::default() }.fitted()
}
