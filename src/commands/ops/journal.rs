//! Writing in the journal, and opening what is there.

use crate::commands::frame::context::Context;
use crate::commands::frame::failure::Result;
use crate::ids::RequestId;
use crate::refusal::{Refusal, refusal, refuse};
use crate::store::access::Viewer;
use crate::store::journal::notes::{self, Note};
use crate::store::journal::sessions::{self, Session};
use crate::store::journal::{self, Matter, recap};
use crate::views::Public;
use crate::views::journal::OpenNote;
use crate::views::recap::RecapView;
use crate::{limits, text};

/// A title and a text as they are kept. Only a picture can stand without words.
pub fn tidy([title, text]: [&str; 2], has_picture: bool) -> Result<(String, String), Refusal> {
    let (title, text) = (text::one_line(title), text::paragraphs(text));
    if title.chars().count() > limits::NAME || text.chars().count() > limits::LONG_TEXT {
        refuse!(
            "A title can have {} characters, and a text {}. Shorten it.",
            limits::NAME,
            limits::LONG_TEXT
        );
    }
    if text::is_blank(&text) && !has_picture {
        refuse!("That has no text, so nothing was saved.");
    }
    Ok((if text::is_blank(&title) { String::new() } else { title }, text))
}

/// Keeps a note under this request's id.
pub fn write(ctx: &Context, viewer: &Viewer, note: Note, picture: Option<&[u8]>) -> Result<OpenNote> {
    let (campaign, id) = (viewer.campaign.id, RequestId(ctx.request.id.derive(0)));
    journal::add(ctx.db, campaign, id, ctx.now, &Matter::Note(note))?;
    picture.map(|jpeg| notes::set_picture(ctx.db, campaign, id, jpeg)).transpose()?;
    open(ctx, viewer, id)
}

pub fn open(ctx: &Context, viewer: &Viewer, id: RequestId) -> Result<OpenNote> {
    // One message for both, so that it says nothing of a note that the member can't see.
    let gone =
        || refusal!("That has been deleted, or it is not for you. /note list shows what you can read.");
    let kept = notes::get(ctx.db, viewer, id)?.ok_or_else(gone)?;
    Ok(OpenNote { picture: notes::picture(ctx.db, &kept)?, kept })
}

/// The session of this number or, with none, the last to have ended.
pub fn session(ctx: &Context, viewer: &Viewer, number: Option<usize>) -> Result<Session> {
    let Some(session) = sessions::get(ctx.db, viewer.campaign.id, number)? else {
        let current = sessions::count_ended(ctx.db, viewer.campaign.id)? + 1;
        refuse!("That session hasn't begun. The campaign is in session {current}.")
    };
    Ok(session)
}

pub fn tables_recap(ctx: &Context, viewer: &Viewer, session: &Session) -> Result<Public> {
    let (campaign, rulebook) = (viewer.campaign.id, ctx.rulebook(&viewer.campaign)?);
    Ok(RecapView { campaign, terms: rulebook.terms(), session }
        .public(&recap::for_the_table(ctx.db, campaign, session)?))
}
