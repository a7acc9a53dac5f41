//! Why a request was not done.

use super::Private;
use crate::chat::Attachment;
use crate::dice;
use crate::ids::RequestId;
use crate::refusal::Refusal;
use crate::text::md;

pub fn refused(Refusal(why): &Refusal) -> Private {
    Private::text(md!("⚠️ {}", why))
}

pub fn misread(error: &dice::Error) -> Private {
    Private::text(md!("⚠️ {}", error.markdown()))
}

/// For a refusal that came after an earlier step of the request was committed.
pub fn part_way(refusal: Private) -> Private {
    refusal.noting(["What was done before that step stands.".into()])
}

/// Hands a refused form's text back as a file, since Discord has closed the form.
pub fn returning(mut refusal: Private, typed: &[String]) -> Private {
    refusal.0.file =
        Some(Attachment::Download { name: "what-you-typed.txt".into(), bytes: typed.join("\n\n").into() });
    refusal
}

pub fn fault(request: RequestId, changed: bool) -> Private {
    let state = if changed {
        "part way, and what was done by then stands. Check before you try again"
    } else {
        "and nothing was changed. Try again"
    };
    Private::text(md!(
        "⚠️ Sorry, something went wrong on my side, {}; if it keeps happening, give whoever hosts the bot this \
         id: `{}`.",
        state,
        request.0
    ))
}

pub fn cancelled() -> Private {
    Private::text("Cancelled. Nothing changed.")
}
