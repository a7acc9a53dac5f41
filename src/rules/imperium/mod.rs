//! Imperium.

use super::System;

pub static SYSTEM: System = System::unwritten("imperium", "Imperium");
