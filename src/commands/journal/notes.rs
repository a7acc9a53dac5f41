//! `/note`: writing in the campaign's journal, reading it and searching it.

use crate::commands::frame::answer::Answer;
use crate::commands::frame::args::{OneOf, Optional, Required, Verbatim};
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::failure::{Failure, Result};
use crate::commands::frame::param::ParamKind;
use crate::commands::ops::journal;
use crate::ids::RequestId;
use crate::refusal::refuse;
use crate::store::access::Viewer;
use crate::store::journal::notes::{self, Note, NoteKind, SeenBy};
use crate::views::Private;
use crate::views::action::JournalMove;
use crate::views::journal::{OpenNote, PAGE, Rights};
use crate::{limits, store, text, views};

const TEXT: Required<Verbatim> = Optional::verbatim(
    "text",
    "What to remember. The table sees it, unless seen_by says otherwise",
    ParamKind::Text { most: limits::LONG_TEXT },
)
.required();
const TITLE: Optional<String> = Optional::text(
    "title",
    "What it is about. The table sees it, unless seen_by says otherwise",
    limits::NAME,
);
const SEEN_BY: Optional<OneOf<SeenBy>> =
    Optional::one_of("seen_by", "The table, only me, or me and the GMs", &["table", "me", "gm"]);
const WORDS: Required<String> =
    Optional::text("words", "A note must have them all", limits::REASON).required();

pub const COMMANDS: &[Command] = &[
    Command {
        path: "note add",
        about: "Write a note in the campaign's journal",
        example: "/note add text:The hatch was warm to the touch title:The pump room",
        options: &[TEXT.param, TITLE.param, SEEN_BY.param],
        handler: Handler::Table(add),
    },
    Command {
        path: "note list",
        about: "Read the journal's notes and handouts, and edit or delete your own",
        example: "/note list",
        options: &[],
        handler: Handler::Table(|ctx, viewer| list(ctx, viewer, None, 0).map(Answer::from)),
    },
    Command {
        path: "note find",
        about: "Search the journal",
        example: "/note find words:hatch",
        options: &[WORDS.param],
        handler: Handler::Table(|ctx, viewer| find(viewer, &ctx.args.require(&WORDS)?, 0, Answer::Private)),
    },
];

fn add(ctx: &mut Context, viewer: &Viewer) -> Result<Answer> {
    let typed = [&*ctx.args.get(&TITLE).unwrap_or_default(), ctx.args.require(&TEXT)?];
    let chosen = ctx.args.get(&SEEN_BY);
    // What is typed where the table may not be reaches it only on purpose.
    if chosen.is_none() && ctx.table_channel(viewer)? != Some(ctx.place.channel) {
        ctx.note(views::journal::kept_from_the_table());
        return write(ctx, viewer, typed, SeenBy::Gm);
    }
    write(ctx, viewer, typed, chosen.unwrap_or(SeenBy::Table))
}

fn write(ctx: &mut Context, viewer: &Viewer, typed: [&str; 2], seen_by: SeenBy) -> Result<Answer> {
    let (title, text) = journal::tidy(typed, false)?;
    let note = Note { kind: NoteKind::Note, seen_by, author: Some(ctx.me), holder: None, title, text };
    let open = journal::write(ctx, viewer, note, None)?;
    if let Some(copy) = open.for_gms(&viewer.campaign).filter(|_| !viewer.is_gm()) {
        ctx.tell_gms(viewer.campaign.id, &copy)?;
    }
    Ok(open.public().map_or_else(|| opened(viewer, &open).into(), Answer::Public))
}

fn opened(viewer: &Viewer, open: &OpenNote) -> Private {
    open.private(Rights::of(viewer, &open.kept.note))
}

/// One more than a page, to see whether another follows.
fn window(page: usize) -> (usize, usize) {
    (page.saturating_mul(PAGE), PAGE + 1)
}

fn list(ctx: &Context, viewer: &Viewer, only: Option<NoteKind>, page: usize) -> Result<Private> {
    let latest = notes::latest(ctx.db, viewer, only, window(page))?;
    Ok(latest.map(|latest| views::journal::list(viewer.campaign.id, &latest, only, page)).into())
}

/// SQLite can't be interrupted inside its search index, so this reads from a snapshot.
fn find(viewer: &Viewer, typed: &str, page: usize, answer: fn(Private) -> Answer) -> Result<Answer> {
    let (campaign, words) = (viewer.campaign.id, text::words(&text::shorten(typed, limits::REASON)));
    if words.is_empty() || words.len() > limits::SEARCH_WORDS {
        refuse!("Search for 1 to {} words, made of letters or digits.", limits::SEARCH_WORDS);
    }
    Ok(Answer::read(move |ctx| {
        let viewer = ctx.viewer_of(campaign)?;
        let found = notes::find(ctx.db, &viewer, &words, window(page))?;
        Ok(answer(found.map(|found| views::journal::found(campaign, &found, &words, page)).into()))
    }))
}

/// A note, if the viewer has the right that they need.
fn open_to(ctx: &Context, viewer: &Viewer, id: RequestId, right: fn(Rights) -> bool) -> Result<OpenNote> {
    let open = journal::open(ctx, viewer, id)?;
    if !right(Rights::of(viewer, &open.kept.note)) {
        refuse!("Only its writer can edit a note, and only they or a GM can delete it.");
    }
    Ok(open)
}

pub fn pressed(ctx: &mut Context, viewer: &Viewer, step: JournalMove) -> Result<Answer> {
    let (campaign, values) = (viewer.campaign.id, ctx.values);
    let returning = |failure: Failure| failure.returning(values);
    Ok(match step {
        JournalMove::List(only, page) => Answer::Refresh(list(ctx, viewer, only, page)?),
        JournalMove::Find(words, page) => find(viewer, &words, page, Answer::Refresh)?,
        JournalMove::Pick => Answer::Refresh(opened(viewer, &journal::open(ctx, viewer, ctx.picked()?)?)),
        JournalMove::AskWords => Answer::Form(views::journal::search_form(campaign)),
        JournalMove::Words => {
            let [words] = ctx.inputs()?;
            find(viewer, words, 0, Answer::Refresh)?
        }
        JournalMove::AskNew(seen_by) => Answer::Form(views::journal::new_form(campaign, seen_by)),
        JournalMove::New(seen_by) => {
            let [title, text] = ctx.inputs()?;
            write(ctx, viewer, [title, text], seen_by).map_err(returning)?
        }
        JournalMove::AskEdit(id) => Answer::Form(open_to(ctx, viewer, id, |may| may.edit)?.edit_form()),
        JournalMove::Edit(id) => Answer::Refresh(edit(ctx, viewer, id).map_err(returning)?),
        JournalMove::AskDelete(id) => {
            Answer::Refresh(open_to(ctx, viewer, id, |may| may.delete)?.ask_to_delete())
        }
        JournalMove::Delete(id) => {
            open_to(ctx, viewer, id, |may| may.delete)?;
            store::journal::remove(ctx.db, campaign, id)?;
            Answer::Refresh(list(ctx, viewer, None, 0)?.noting([views::journal::deleted()]))
        }
    })
}

fn edit(ctx: &Context, viewer: &Viewer, id: RequestId) -> Result<Private> {
    let (mut open, [title, text]) = (open_to(ctx, viewer, id, |may| may.edit)?, ctx.inputs()?);
    (open.kept.note.title, open.kept.note.text) = journal::tidy([title, text], open.kept.has_picture)?;
    notes::rewrite(ctx.db, &open.kept)?;
    Ok(opened(viewer, &open))
}
