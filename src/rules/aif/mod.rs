//! AIF.

use super::System;

pub static SYSTEM: System = System::unwritten("aif", "AIF");
