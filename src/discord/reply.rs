//! Answers one interaction, at once or after a deferral, without ever widening who sees the answer.

use tracing::{debug, warn};

use super::failure::{HttpFailure, code};
use super::incoming::RequestOrigin;
use super::rest::{Created, File, Rest};
use super::route::{Hook, Route};
use super::wire::{Body, Callback};
use crate::chat::{Message, Reply};
use crate::ids::{MemberId, MessageId};
use crate::text::{Markdown, md};
use crate::{limits, text};

/// A file's upload counts towards Discord's 3 seconds, so one of more bytes than this waits for a deferral.
const QUICK_FILE: usize = 256 << 10;

const POSTED: &str = "That took a moment. The answer is below.";
const FORM_TOO_LATE: &str = "That took too long to open the form. Press the button or run the command again.";
const REPEATED: &str = "That has been done already.";

enum Stage {
    Unanswered,
    Deferred,
    /// The deferral failed, so what the member sees is not the bot's to build on: a follow-up could fill in
    /// a public placeholder that another instance made.
    Lost,
    Answered,
}

/// Where an answer landed.
pub enum Landed {
    Original,
    FollowUp(MessageId),
}

/// The member saw no answer. The cause is in the log.
pub struct Undelivered;

pub struct Exchange<'a> {
    rest: &'a Rest,
    hook: Hook,
    source: RequestOrigin,
    stage: Stage,
}

impl<'a> Exchange<'a> {
    pub fn new(rest: &'a Rest, hook: Hook, source: RequestOrigin) -> Self {
        Self { rest, hook, source, stage: Stage::Unanswered }
    }

    /// Buys 15 minutes, and shows the channel nothing. Autocomplete can't wait, and gets no rows.
    pub async fn defer(&mut self) {
        debug!(request = %self.hook.id, "deferring");
        let callback = match self.source {
            RequestOrigin::Command => Callback::placeholder(),
            RequestOrigin::Message => Callback::deferred_update(),
            RequestOrigin::Typing => Callback::suggest(&[]),
        };
        let sent = self.rest.send(Route::Callback(&self.hook), &callback, None).await;
        self.stage = sent.map_err(|failure| self.log(&failure)).map_or(Stage::Lost, |()| Stage::Deferred);
    }

    /// Turns the member away, privately.
    pub async fn decline(mut self, why: &str) {
        let reply = match self.source {
            RequestOrigin::Typing => Reply::Suggest(Vec::new()),
            RequestOrigin::Command | RequestOrigin::Message => {
                Reply::Private(Message::text(Markdown::of(why)))
            }
        };
        if let Err(failure) = self.at_once(&reply, None).await {
            self.log(&failure);
        }
    }

    /// The reply's file is moved out of it.
    pub async fn answer(&mut self, reply: &mut Reply, member: MemberId) -> Result<Landed, Undelivered> {
        let file = message(reply).and_then(File::take);
        let file = file.as_ref();
        if matches!(self.stage, Stage::Unanswered) && file.is_some_and(|file| file.bytes.len() > QUICK_FILE) {
            Box::pin(self.defer()).await;
        }
        let sent = match self.stage {
            Stage::Unanswered => self.at_once(reply, file).await.map(|()| Landed::Original),
            Stage::Deferred => Box::pin(self.late(reply, file, member)).await,
            Stage::Lost | Stage::Answered => return Err(Undelivered),
        };
        match sent {
            Ok(landed) => Ok(landed),
            Err(failure) => Err(Box::pin(self.apologise(&failure)).await),
        }
    }

    /// Adds a private message to an interaction that has had its answer.
    pub async fn whisper(&self, message: &Message) -> Result<(), Undelivered> {
        let Stage::Answered = self.stage else { return Err(Undelivered) };
        self.follow_up(Body::private(message), None).await.map(drop).map_err(|failure| self.log(&failure))
    }

    pub async fn locate(&self, landed: Landed) -> Option<MessageId> {
        match landed {
            Landed::FollowUp(id) => Some(id),
            Landed::Original => {
                let original = self.rest.get::<Created>(Route::GetOriginal(&self.hook)).await;
                original.map_err(|failure| self.log(&failure)).ok().map(MessageId::from)
            }
        }
    }

    async fn at_once(&mut self, reply: &Reply, file: Option<&File>) -> Result<(), HttpFailure> {
        let callback = match reply {
            Reply::Public(message) => Callback::message(Body::public(message)),
            Reply::Update(message) if self.source == RequestOrigin::Message => Callback::update(message),
            Reply::Private(message) | Reply::Update(message) => Callback::message(Body::private(message)),
            Reply::Form(form) => Callback::form(form),
            Reply::Suggest(rows) => Callback::suggest(rows),
            Reply::Repeated => return Ok(()),
        };
        self.rest.send(Route::Callback(&self.hook), &callback, file).await?;
        self.stage = Stage::Answered;
        Ok(())
    }

    async fn late(
        &mut self,
        reply: &Reply,
        file: Option<&File>,
        member: MemberId,
    ) -> Result<Landed, HttpFailure> {
        let landed = match reply {
            Reply::Public(message) => {
                // Otherwise the follow-up would fill in the private placeholder.
                if self.source == RequestOrigin::Command {
                    self.edit(&Message::text(POSTED), None).await?;
                }
                let message = signed(message, member);
                self.follow_up(Body::public(&message), file).await?
            }
            Reply::Update(message) => self.edit(message, file).await?,
            Reply::Private(message) => self.late_in_private(message, file).await?,
            Reply::Form(_) => self.late_in_private(&Message::text(FORM_TOO_LATE), None).await?,
            Reply::Repeated => self.late_in_private(&Message::text(REPEATED), None).await?,
            Reply::Suggest(_) => Landed::Original,
        };
        self.stage = Stage::Answered;
        Ok(landed)
    }

    async fn late_in_private(&self, message: &Message, file: Option<&File>) -> Result<Landed, HttpFailure> {
        match self.source {
            RequestOrigin::Command => self.edit(message, file).await,
            // Here the original is the message whose control was used, which may be public.
            RequestOrigin::Message => self.follow_up(Body::private(message), file).await,
            RequestOrigin::Typing => Ok(Landed::Original),
        }
    }

    /// Tells the member why they have no answer, where Discord may still take a plain private message.
    async fn apologise(&mut self, failure: &HttpFailure) -> Undelivered {
        let undelivered = self.log(failure);
        let deferred = matches!(self.stage, Stage::Deferred);
        let cause = match failure {
            _ if self.source == RequestOrigin::Typing => return undelivered,
            HttpFailure::Refused { status: 400 | 403 | 413, code, .. }
                if *code != code::ALREADY_ACKNOWLEDGED =>
            {
                "Discord refused my answer, perhaps for this server's AutoMod rules or a file's size"
            }
            HttpFailure::Uncertain(_) | HttpFailure::Server(_) if deferred => {
                "Discord may have lost my answer"
            }
            _ => return undelivered,
        };
        let apology = Message::text(md!(
            "{}. If anything changed, I'll say so by direct message. The host's log has this as `{}`.",
            cause,
            self.hook.id.0
        ));
        let sent = if deferred {
            self.late_in_private(&apology, None).await.map(drop)
        } else {
            self.at_once(&Reply::Private(apology), None).await
        };
        sent.map_or_else(|failure| self.log(&failure), |()| undelivered)
    }

    async fn edit(&self, message: &Message, file: Option<&File>) -> Result<Landed, HttpFailure> {
        let route = Route::EditOriginal(&self.hook);
        self.rest.create(route, &Body::edit(message), file).await.map(|_| Landed::Original)
    }

    async fn follow_up(&self, body: Body<'_>, file: Option<&File>) -> Result<Landed, HttpFailure> {
        let created = self.rest.create(Route::FollowUp(&self.hook), &body, file).await?;
        Ok(Landed::FollowUp(created.into()))
    }

    fn log(&self, failure: &HttpFailure) -> Undelivered {
        warn!(request = %self.hook.id, %failure, "Discord did not take an answer");
        Undelivered
    }
}

pub fn message(reply: &mut Reply) -> Option<&mut Message> {
    match reply {
        Reply::Public(message) | Reply::Private(message) | Reply::Update(message) => Some(message),
        Reply::Form(_) | Reply::Suggest(_) | Reply::Repeated => None,
    }
}

/// Discord doesn't show the channel whose command a follow-up answers, and a roll must have a roller.
fn signed(message: &Message, member: MemberId) -> Message {
    let text = md!("-# For <@{}>\n{}", member.0, message.text);
    let fits = text::width(&text) <= limits::discord::CONTENT;
    Message { text: if fits { text } else { message.text.clone() }, ..message.clone() }
}
