//! Custom game.

use super::System;

pub static SYSTEM: System = System::unwritten("custom", "Custom game");
