//! The practice table's members and channels, which exist as soon as they are named.

use std::collections::BTreeMap;

use super::Directory;
use crate::chat::{Member, Place};
use crate::ids::{ChannelId, MemberId, ServerId};
use crate::refusal::{Refusal, refuse};
use crate::{limits, text};

const SERVER: ServerId = ServerId(1);
const FIRST_MEMBER: &str = "gm";
const FIRST_CHANNEL: &str = "table";
/// What `/in` calls a member's direct messages with the bot.
pub(super) const DIRECT: &str = "dm";
/// Ids below this spell a name of up to 12 letters and digits in base 36.
const SPELLED: u64 = 36_u64.pow(12);

#[derive(Clone, Debug)]
pub struct Roster {
    members: BTreeMap<MemberId, String>,
    /// A thread is named `channel/thread`.
    channels: BTreeMap<ChannelId, String>,
}

impl Default for Roster {
    fn default() -> Self {
        Self {
            members: [(Self::first_member(), FIRST_MEMBER.into())].into(),
            channels: [(Self::first_channel(), FIRST_CHANNEL.into())].into(),
        }
    }
}

impl Roster {
    pub fn first_member() -> MemberId {
        MemberId(id_of(FIRST_MEMBER))
    }

    pub fn first_channel() -> ChannelId {
        ChannelId(id_of(FIRST_CHANNEL))
    }

    /// The first member manages the server.
    pub fn seat(id: MemberId) -> Member {
        Member { id, manages_server: id == Self::first_member(), is_bot: false }
    }

    /// Where `member` talks to the bot alone.
    pub fn direct(member: MemberId) -> Place {
        Place {
            server: None,
            channel: ChannelId(id_of(&format!("@{member}"))),
            parent: None,
            is_private_thread: false,
        }
    }

    pub fn place(&self, channel: ChannelId) -> Place {
        let parent = self.channel_name(channel).split_once('/').map(|(parent, _)| ChannelId(id_of(parent)));
        Place { server: Some(SERVER), channel, parent, is_private_thread: false }
    }

    pub fn member_name(&self, id: MemberId) -> String {
        self.members.get(&id).cloned().unwrap_or_else(|| spelling(id.0))
    }

    pub fn channel_name(&self, id: ChannelId) -> String {
        self.channels.get(&id).cloned().unwrap_or_else(|| spelling(id.0))
    }

    pub fn members(&self) -> impl Iterator<Item = &str> {
        self.members.values().map(String::as_str)
    }

    pub fn channels(&self) -> impl Iterator<Item = &str> {
        self.channels.values().map(String::as_str)
    }
}

impl Directory for Roster {
    fn member(&mut self, name: &str) -> Result<Member, Refusal> {
        let name = tidy(name.trim_start_matches('@'))?;
        let id = MemberId(id_of(&name));
        self.members.entry(id).or_insert(name);
        Ok(Self::seat(id))
    }

    fn channel(&mut self, name: &str) -> Result<ChannelId, Refusal> {
        let name = name.trim_start_matches('#');
        let name = match name.split_once('/') {
            Some((parent, thread)) => {
                let parent = self.channel(parent)?;
                format!("{}/{}", self.channel_name(parent), tidy(thread)?)
            }
            None => tidy(name)?,
        };
        let id = ChannelId(id_of(&name));
        self.channels.entry(id).or_insert(name);
        Ok(id)
    }
}

fn tidy(name: &str) -> Result<String, Refusal> {
    let name = text::one_line(name);
    if text::fold(&name).is_empty() || name.chars().count() > limits::NAME {
        refuse!("A member's or channel's name has 1 to {} characters.", limits::NAME);
    }
    Ok(name)
}

/// An id depends on the name alone, so that a kept database knows its members on the next run.
fn id_of(name: &str) -> u64 {
    let name = text::fold(name);
    let spelled = u64::from_str_radix(&name, 36).ok().filter(|&id| id < SPELLED && spelling(id) == name);
    spelled.unwrap_or_else(|| {
        // FNV-1a, because the standard hasher may change between releases.
        let step = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01B3);
        SPELLED + name.bytes().fold(0xCBF2_9CE4_8422_2325, step) % (SPELLED / 2)
    })
}

/// The name that an id spells, for a member or channel that this run has not met.
fn spelling(id: u64) -> String {
    if id >= SPELLED {
        return "unknown".into();
    }
    let places = (0..12).rev().map(|place| 36_u64.pow(place)).filter(|&place| place <= id);
    places.filter_map(|place| char::from_digit(u32::try_from(id / place % 36).ok()?, 36)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_later_run_knows_a_short_name_from_its_id() {
        let ann = Roster::default().member("@Ann").unwrap().id;
        assert_eq!(Roster::default().member_name(ann), "ann");
    }

    #[test]
    fn different_names_are_different_members() {
        let names = ["7", "07", "+7", "0", "Zoë", "Zoe", "Ann Vey", "annvey", "a very long name indeed"];
        let ids: std::collections::HashSet<_> = names.map(id_of).into();
        assert_eq!(ids.len(), names.len());
        assert!(ids.iter().all(|&id| id > 0 && i64::try_from(id).is_ok()));
    }

    #[test]
    fn a_thread_knows_its_channel() {
        let mut roster = Roster::default();
        let thread = roster.channel("#Table / cellar").unwrap();
        assert_eq!(roster.channel_name(thread), "table/cellar");
        assert_eq!(roster.place(thread).parent, Some(Roster::first_channel()));
    }
}
