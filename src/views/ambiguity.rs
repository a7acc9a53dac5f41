//! Asking a member what their dice meant.

use super::Private;
use super::action::{Action, Anywhere};
use crate::dice;
use crate::ids::RequestId;
use crate::text::md;

/// There is a button for each of the `answers`. `path` is the command's.
pub fn question(id: RequestId, path: &str, error: &dice::Error, answers: &[String]) -> Private {
    let question = match error.secrecy() {
        Some(secrecy) if answers.len() > 1 => {
            md!("You wrote **{}**, so nothing is rolled yet. Who should see it?", secrecy.word)
        }
        Some(secrecy) => {
            md!("**{}** can't hide anything in `/{}`, so nothing is done yet.", secrecy.word, path)
        }
        None if error.style_readings().is_empty() => error.markdown(),
        None => "Dice bots read that in different ways. Which are you used to?\n\
                 -# Your answer is kept. `/macro style` changes it."
            .into(),
    };
    let buttons = answers
        .iter()
        .enumerate()
        .map(|(index, label)| Action::from(Anywhere::Meant(id, index)).plain(label));
    Private::text(md!("❓ {}", question)).buttons(buttons)
}
