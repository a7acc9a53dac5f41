//! `/gm party`: everyone's balances on one screen.

use crate::commands::frame::answer::PrivateAnswer;
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::failure::Result;
use crate::secret::Secret;
use crate::store::access::Gm;
use crate::store::characters::Status;
use crate::store::ledger::Window;
use crate::store::{characters, ledger};
use crate::views;
use crate::views::Private;
use crate::views::ledger::PartyLine;
use crate::views::paging::paged;

pub const COMMANDS: &[Command] = &[Command {
    path: "gm party",
    about: "See everyone's balances and latest entries",
    example: "/gm party",
    options: &[],
    handler: Handler::Gm(|ctx, gm| page(ctx, gm, false, 0).map(PrivateAnswer::from)),
}];

pub fn page(ctx: &Context, gm: Gm, npcs: bool, page: usize) -> Result<Private> {
    let mut all = characters::list(ctx.db, &gm)?;
    all.retain(|character| character.is_npc() == npcs && character.status != Status::Retired);
    all.sort_by_key(|character| character.status != Status::Alive);
    let (shown, page, more) = paged(&all, page, views::ledger::PARTY_PAGE);
    let line = |character| -> Result<_> {
        let latest = ledger::entries(ctx.db, &gm, character, Window::first(2))?;
        Ok(ledger::balances(ctx.db, &gm, character)?.zip(latest).map(|(balances, latest)| PartyLine {
            character,
            balances,
            latest,
        }))
    };
    let (rulebook, lines) =
        (ctx.rulebook(&gm.campaign)?, shown.iter().map(line).collect::<Result<Secret<Vec<_>>>>()?);
    Ok(lines.map(|lines| views::ledger::party(gm, rulebook.terms(), &lines, npcs, (page, more))).into())
}
