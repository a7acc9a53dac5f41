//! Refusing what would take a member, a server or the disk past its limit.

use crate::ids::MemberId;
use crate::refusal::{Refusal, refuse};
use crate::store;
use crate::store::quota::Full;
use crate::store::{Db, Quota, quota};

/// Charges a member for what this transaction has added.
pub fn charge<E>(db: &Db, quota: Quota, member: MemberId) -> Result<(), E>
where
    E: From<Refusal> + From<store::Error>,
{
    let problem = match quota::charge(db, quota, member)? {
        None => return Ok(()),
        Some(Full::Member) => {
            format!("That would take you past the limit of {} MiB stored by one member", quota.member)
        }
        Some(Full::Share) => {
            format!(
                "That would take you past the limit of {} MiB stored by one member in one server",
                quota.share()
            )
        }
        Some(Full::Server) => {
            format!("That would take this server past its limit of {} MiB stored", quota.server)
        }
        Some(Full::Disk) => {
            tracing::error!("the disk that holds the database is nearly full, so campaigns can't grow");
            "The bot's disk is full".into()
        }
    };
    refuse!(
        "{problem}, so nothing changed. Reading and exporting still work. A GM can make room with /campaign \
         delete and then purge, or the bot's host can allow more."
    )
}
