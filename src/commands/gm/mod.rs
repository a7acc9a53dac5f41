//! `/gm`: what only a GM does.

pub mod award;
pub mod correct;
pub mod fate;
pub mod inbox;
pub mod npc;
pub mod party;
pub mod request;
pub mod session;
pub mod tracks;
pub mod undo;
