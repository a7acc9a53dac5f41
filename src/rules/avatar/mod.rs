//! Avatar.

use super::System;

pub static SYSTEM: System = System::unwritten("avatar", "Avatar");
