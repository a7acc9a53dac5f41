//! The messages that the bot has posted, and which of them a member's typed numbers refer to.

use crate::chat::{Message, Place};
use crate::ids::{MemberId, MessageId};

/// How many of the newest messages are searched for one that names a member. It is two because a turn's card can be
/// followed by the fight's board, drawn again.
const RECENT: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    /// Everyone sees it, and it is meant for anyone.
    Table,
    /// Everyone sees it, and it answers one member.
    Answer(MemberId),
    Only(MemberId),
}

impl Audience {
    fn includes(self, member: MemberId) -> bool {
        !matches!(self, Self::Only(other) if other != member)
    }

    fn is_meant_for(self, member: MemberId) -> bool {
        !matches!(self, Self::Only(other) | Self::Answer(other) if other != member)
    }
}

pub struct Post {
    pub id: MessageId,
    pub place: Place,
    pub audience: Audience,
    pub message: Message,
    /// What it said until it was last rewritten.
    pub before: Option<Message>,
    /// A message that has lost its buttons still counts as the latest, so that a stray number presses nothing older.
    had_controls: bool,
}

pub struct Board {
    /// In the order that they were last written.
    posts: Vec<Post>,
    last_id: u64,
}

impl Board {
    /// Messages will be numbered from after `last_id`.
    pub fn new(last_id: u64) -> Self {
        Self { posts: Vec::new(), last_id }
    }

    pub fn post(&mut self, place: Place, audience: Audience, message: Message) -> MessageId {
        self.last_id = self.last_id.wrapping_add(1);
        let (id, had_controls) = (MessageId(self.last_id), !message.controls.is_empty());
        self.posts.push(Post { id, place, audience, message, before: None, had_controls });
        id
    }

    /// Rewrites a message, or hands the new one back if there is none with that id.
    pub fn rewrite(&mut self, id: MessageId, message: Message) -> Result<MessageId, Box<Message>> {
        let Some(index) = self.posts.iter().position(|post| post.id == id) else {
            return Err(message.into());
        };
        let old = self.posts.remove(index);
        let had_controls = old.had_controls || !message.controls.is_empty();
        self.posts.push(Post { message, before: Some(old.message), had_controls, ..old });
        Ok(id)
    }

    pub fn get(&self, id: MessageId) -> Option<&Post> {
        self.posts.iter().rfind(|post| post.id == id)
    }

    /// The last message with controls that was meant for `member`, or failing that, that they can see.
    pub fn latest(&self, member: MemberId) -> Option<MessageId> {
        let seen =
            || self.posts.iter().rev().filter(|post| post.had_controls && post.audience.includes(member));
        let meant = || seen().find(|post| post.audience.is_meant_for(member)).or_else(|| seen().next());
        seen().take(RECENT).find(|post| self.addresses(post.id, member)).or_else(meant).map(|post| post.id)
    }

    /// Whether it asks this member by name to use its controls, as a turn's card does.
    pub fn addresses(&self, id: MessageId, member: MemberId) -> bool {
        self.get(id).is_some_and(|post| {
            !post.message.controls.is_empty() && post.message.text.contains(&format!("<@{member}>"))
        })
    }

    /// The message with controls that `member` can see before `than`, going round to the newest.
    pub fn earlier(&self, member: MemberId, than: Option<MessageId>) -> Option<MessageId> {
        let older = self.posts.iter().rev().skip_while(|post| Some(post.id) != than).skip(1);
        let is_live = |post: &&Post| !post.message.controls.is_empty() && post.audience.includes(member);
        older.chain(self.posts.iter().rev()).find(is_live).map(|post| post.id)
    }

    /// Whether this message takes over the numbers that `member` types.
    pub fn calls(&self, id: MessageId, member: MemberId) -> bool {
        self.get(id)
            .is_some_and(|post| !post.message.controls.is_empty() && post.audience.is_meant_for(member))
    }
}
