//! `/recap`: a session as a short story, from what its reader may see.

use crate::commands::frame::answer::Answer;
use crate::commands::frame::args::Optional;
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::failure::Result;
use crate::commands::frame::options::SHOW;
use crate::commands::ops::journal;
use crate::limits;
use crate::store::access::Viewer;
use crate::store::journal::recap;
use crate::store::journal::sessions::Session;
use crate::views::Private;
use crate::views::recap::RecapView;

const SESSION: Optional<u32> =
    Optional::count("session", "Its number. By default, the last one to end", limits::FIGURE);
const SHOW_RECAP: Optional<bool> = SHOW.about("Post the table's own recap, without what only you know");

pub const COMMANDS: &[Command] = &[Command {
    path: "recap",
    about: "Read what happened in a session",
    example: "/recap session:1",
    options: &[SESSION.param, SHOW_RECAP.param],
    handler: Handler::Table(tell),
}];

fn tell(ctx: &mut Context, viewer: &Viewer) -> Result<Answer> {
    let session = journal::session(ctx, viewer, ctx.args.get(&SESSION).map(|number| number as usize))?;
    if ctx.args.is_set(&SHOW_RECAP) {
        return journal::tables_recap(ctx, viewer, &session).map(Answer::Public);
    }
    private(ctx, viewer, &session, 0).map(Answer::from)
}

pub fn turn(ctx: &Context, viewer: &Viewer, number: usize, page: usize, in_place: bool) -> Result<Answer> {
    let message = private(ctx, viewer, &journal::session(ctx, viewer, Some(number))?, page)?;
    Ok(Answer::page(message, in_place))
}

fn private(ctx: &Context, viewer: &Viewer, session: &Session, page: usize) -> Result<Private> {
    let rulebook = ctx.rulebook(&viewer.campaign)?;
    let view = RecapView { campaign: viewer.campaign.id, terms: rulebook.terms(), session };
    Ok(recap::for_reader(ctx.db, viewer, session)?.map(|recap| view.private(&recap, ctx.me, page)).into())
}
