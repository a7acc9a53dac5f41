//! Fights: the board, each turn's card, and what came of an action.
//!
//! A [`FightView`] holds every combatant's figures. Whatever is made of it for the table shows only a foe's name, state
//! and conditions, and whatever shows more takes a [`crate::store::access::Gm`].

mod board;
mod events;
mod fate;
mod report;
mod turn;

pub use board::{forecast, join_form, joined, left, matched, posted};
pub use fate::{awaits_ruling, held_question, spent};
pub use report::{Report, dice_line, done, taken_back};
pub use turn::{DRAW, RELOAD};

use crate::chat::Tone;
use crate::rules::fight::{Clock, Seat};
use crate::rules::{Actor, SeatId, Terms};
use crate::store::fights::Fight;
use crate::store::panels::Panel;

#[derive(Clone, Copy)]
pub struct FightView<'v, 'a> {
    pub panel: &'v Panel<Fight>,
    /// In the same order as the fight's combatants.
    pub seats: &'v [Seat<'a>],
}

impl<'v, 'a> FightView<'v, 'a> {
    fn name(self, seat: SeatId) -> &'v str {
        self.panel.state.combatant(seat).map_or("Someone", |combatant| &combatant.name)
    }

    fn seat(self, id: SeatId) -> Option<&'v Seat<'a>> {
        self.seats.iter().find(|seat| seat.id == id)
    }

    fn actor(self, id: SeatId) -> Option<&'v Actor<'a>> {
        self.seat(id)?.actor.as_ref()
    }

    pub fn is_standing(self, id: SeatId) -> bool {
        self.seat(id).is_some_and(Seat::is_standing)
    }

    fn acting(self) -> &'v [Seat<'a>] {
        let Fight { round, turn, .. } = self.panel.state;
        Clock { round, turn }.acting(self.seats)
    }

    /// The first of those who have the turn and can use it.
    pub fn leader(self) -> Option<&'v Actor<'a>> {
        self.acting().iter().filter(|seat| seat.can_act()).find_map(|seat| seat.actor.as_ref())
    }

    fn terms(self) -> Option<&'a Terms> {
        self.seats.iter().find_map(|seat| seat.actor.as_ref()).map(|actor| actor.game().terms())
    }

    fn tone(self) -> Tone {
        self.terms().map_or(Tone::Plain, |terms| Tone::Game(terms.colour.0))
    }
}
