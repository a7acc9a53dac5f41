//! What names a member, a place or a stored thing.

use std::fmt;

use serde::{Deserialize, Serialize};

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $name(pub u64);

        impl fmt::Display for $name {
            fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(out)
            }
        }
    )*};
}

ids! {
    MemberId,
    ServerId,
    ChannelId,
    MessageId,
    /// One interaction. Drafts, rolls and panels take the id of the request that made them, because a
    /// counter would let a player count what was hidden from them.
    RequestId,
    CampaignId,
    /// Derived from a request's id, for the same reason.
    CharacterId,
    /// A change's number within its campaign. Only GMs see it.
    ChangeNumber,
    /// A campaign's rules as one upload left them.
    RulesId,
    OutboxId,
    /// Something that waits for a GM. Only GMs see it.
    InboxItemId,
}

impl RequestId {
    /// An id for the `nth` character, message or rules file that this request makes.
    pub fn derive(self, nth: usize) -> u64 {
        // Steps of the golden ratio keep one request's ids far from its neighbours'.
        self.0.wrapping_add((nth as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15)) & (u64::MAX >> 1)
    }
}
