//! A practice table at a prompt: typed lines become requests, and replies become text.

mod board;
mod choices;
mod complete;
mod files;
mod form;
mod line;
mod markdown;
mod prompt;
mod roster;
mod screen;
mod session;

pub use complete::{Candidate, Completion};
pub use files::{read as read_file, typed_path};
pub use line::{Directory, parse};
pub use prompt::{converse, read_script};
pub use roster::Roster;
pub use screen::{Screen, takes_colour};
pub use session::{Prompt, Session};
