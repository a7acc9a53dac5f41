//! Reading a character: `/sheet`, `/ledger` and the GM's `/gm party`.

use crate::commands::frame::answer::{Answer, Outcome};
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::failure::Result;
use crate::commands::frame::param::{Param, ParamKind};
use crate::commands::ops::lookup;
use crate::commands::ops::sheets::{private, table_view};
use crate::ids::CharacterId;
use crate::store::access::Viewer;
use crate::store::characters::CharacterSummary;
use crate::store::ledger;
use crate::store::ledger::{Pool, Window};
use crate::views::Private;
use crate::views::ledger::{LedgerPage, PAGE};

pub const COMMANDS: &[Command] = &[
    Command {
        path: "sheet",
        about: "See a character's sheet, or show the table's view of it",
        example: "/sheet show:true",
        options: &[Param::CHARACTER, Param::new("show", "Post it, without XP or money", ParamKind::Flag)],
        handler: Handler::Table(sheet),
    },
    Command {
        path: "ledger",
        about: "See every award and spending, with who, when and why",
        example: "/ledger account:xp",
        options: &[Param::CHARACTER, Param::one_of("account", "Only this one", &["xp", "money", "fate"])],
        handler: Handler::Table(first_ledger_page),
    },
];

fn sheet(ctx: &mut Context, viewer: &Viewer) -> Outcome {
    let character = lookup::load_chosen(ctx, viewer)?;
    if ctx.args.is_set("show") {
        return Ok(Answer::Public(
            table_view(ctx, viewer, &*ctx.rulebook(&viewer.campaign)?, &character)?.public(),
        ));
    }
    private(ctx, viewer, &character, 0).map(Answer::from)
}

pub fn turn(ctx: &mut Context, viewer: &Viewer, id: CharacterId, page: usize, in_place: bool) -> Outcome {
    let message = private(ctx, viewer, &lookup::load(ctx.db, viewer, id)?, page)?;
    Ok(if in_place { Answer::Refresh(message) } else { Answer::Private(message) })
}

fn first_ledger_page(ctx: &mut Context, viewer: &Viewer) -> Outcome {
    ledger_page(ctx, viewer, &lookup::chosen(ctx, viewer)?, ctx.args.choice("account"), 0).map(Answer::from)
}

pub fn turn_ledger(
    ctx: &mut Context,
    viewer: &Viewer,
    id: CharacterId,
    only: Option<Pool>,
    page: usize,
) -> Outcome {
    ledger_page(ctx, viewer, &lookup::listed(ctx.db, viewer, id)?, only, page).map(Answer::Refresh)
}

fn ledger_page(
    ctx: &Context,
    viewer: &Viewer,
    character: &CharacterSummary,
    only: Option<Pool>,
    page: usize,
) -> Result<Private> {
    let window = Window { only, skip: page.saturating_mul(PAGE), take: PAGE + 1 };
    let entries = &ledger::entries(ctx.db, viewer, character, window)?;
    let (rulebook, balances) =
        (ctx.rulebook(&viewer.campaign)?, ledger::balances(ctx.db, viewer, character)?);
    Ok(LedgerPage {
        campaign: &viewer.campaign,
        terms: rulebook.terms(),
        character,
        balances,
        entries,
        only,
        page,
    }
    .private())
}
