//! Reading a character: `/sheet` and `/ledger`.

use crate::commands::frame::answer::Answer;
use crate::commands::frame::args::{OneOf, Optional};
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::failure::Result;
use crate::commands::frame::options::{CHARACTER, SHOW};
use crate::commands::ops::{lookup, sheets};
use crate::ids::CharacterId;
use crate::rules::TrackId;
use crate::store::access::Viewer;
use crate::store::characters::CharacterSummary;
use crate::store::ledger;
use crate::store::ledger::Window;
use crate::views;
use crate::views::Private;
use crate::views::ledger::LedgerPage;
use crate::views::sheet::SheetView;

const SHOW_SHEET: Optional<bool> = SHOW.about("Post it, without XP or money");
const VIEW: Optional<OneOf<SheetView>> = Optional::one_of(
    "view",
    "Which page to open, instead of the card to play from",
    &["card", "abilities", "gear", "story", "full"],
);
const ACCOUNT: Optional<OneOf<TrackId>> = Optional::one_of(
    "account",
    "Only this one. Damage is listed only when you pick it",
    &["xp", "money", "fate", "damage"],
);

pub const COMMANDS: &[Command] = &[
    Command {
        path: "sheet",
        about: "See a character's sheet, or show the table's view of it",
        example: "/sheet show:true",
        options: &[CHARACTER.param, SHOW_SHEET.param, VIEW.param],
        handler: Handler::Table(sheet),
    },
    Command {
        path: "ledger",
        about: "See every award and spending, with who, when and why",
        example: "/ledger account:xp",
        options: &[CHARACTER.param, ACCOUNT.param],
        handler: Handler::Table(|ctx, viewer| {
            ledger_page(ctx, viewer, &lookup::chosen(ctx, viewer)?, ctx.args.get(&ACCOUNT), 0)
                .map(Answer::from)
        }),
    },
];

fn sheet(ctx: &mut Context, viewer: &Viewer) -> Result<Answer> {
    let (character, view) = (lookup::load_chosen(ctx, viewer)?, ctx.args.get(&VIEW).unwrap_or_default());
    if ctx.args.is_set(&SHOW_SHEET) {
        let rulebook = ctx.rulebook(&viewer.campaign)?;
        return Ok(Answer::Public(sheets::table_view(ctx, viewer, &rulebook, &character)?.public_view(view)));
    }
    sheets::private_view(ctx, viewer, &character, view, 0).map(Answer::from)
}

pub fn view(
    ctx: &Context,
    viewer: &Viewer,
    id: CharacterId,
    view: SheetView,
    page: usize,
    in_place: bool,
) -> Result<Answer> {
    let message = sheets::private_view(ctx, viewer, &lookup::load(ctx.db, viewer, id)?, view, page)?;
    Ok(Answer::page(message, in_place))
}

pub fn turn_ledger(
    ctx: &Context,
    viewer: &Viewer,
    id: CharacterId,
    only: Option<TrackId>,
    page: usize,
) -> Result<Private> {
    ledger_page(ctx, viewer, &lookup::summary(ctx.db, viewer, id)?, only, page)
}

fn ledger_page(
    ctx: &Context,
    viewer: &Viewer,
    character: &CharacterSummary,
    only: Option<TrackId>,
    page: usize,
) -> Result<Private> {
    let window =
        Window { only, skip: page.saturating_mul(views::ledger::PAGE), take: views::ledger::PAGE + 1 };
    let read =
        ledger::balances(ctx.db, viewer, character)?.zip(ledger::entries(ctx.db, viewer, character, window)?);
    let rulebook = ctx.rulebook(&viewer.campaign)?;
    let view = LedgerPage { campaign: &viewer.campaign, terms: rulebook.terms(), character, only, page };
    Ok(read.map(|(balances, entries)| view.private(&balances, &entries)).into())
}
