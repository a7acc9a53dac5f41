//! d20 Warhammer 40,000.

use super::System;

pub static SYSTEM: System = System::unwritten("d20-40k", "d20 Warhammer 40,000");
