//! What a GM who slips and a player who pries come upon under the default settings.

mod leaks;
mod losses;
mod results;
mod rulings;
mod stored;

use fatekeeper::chat::Address;
use fatekeeper::ids::ChannelId;

use crate::harness::{Seat, Seen, Table, render};

const BACK_ROOM: u64 = 41;

/// The GM, in a private channel that they have linked.
fn back_room(table: &Table) -> Seat<'_> {
    let gm = table.seat("gm").in_channel(BACK_ROOM);
    gm.run("/campaign link").done();
    gm
}

/// What was posted in a channel.
#[track_caller]
fn posted_in(seen: &Seen, channel: u64) -> String {
    let letter = seen.response.outbox.iter().find(|letter| letter.to == Address::Channel(ChannelId(channel)));
    render(&letter.unwrap_or_else(|| panic!("nothing in {channel}: {:?}", seen.response.outbox)).message)
}

/// Runs a command, and goes ahead if it asks.
fn confirmed(member: Seat, line: &str, button: &str) -> Seen {
    let seen = member.run(line);
    if seen.response.changed { seen } else { member.press(seen.message(), button).done() }
}
