//! `/gm party`: everyone's balances on one screen.

use crate::commands::frame::answer::PrivateAnswer;
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::failure::Result;
use crate::store::access::Gm;
use crate::store::characters::{CharacterSummary, Status};
use crate::store::ledger::Window;
use crate::store::{characters, ledger};
use crate::views::Private;
use crate::views::action::paged;
use crate::views::ledger::{PARTY_PAGE, PartyLine, party};

pub const COMMANDS: &[Command] = &[Command {
    path: "gm party",
    about: "See everyone's balances and latest entries",
    example: "/gm party",
    options: &[],
    handler: Handler::Gm(|ctx, gm| party_page(ctx, gm, false, 0).map(PrivateAnswer::from)),
}];

pub fn party_page(ctx: &mut Context, gm: Gm, npcs: bool, page: usize) -> Result<Private> {
    let mut all = characters::list(ctx.db, &gm)?;
    all.retain(|character| character.is_npc() == npcs && character.status != Status::Retired);
    all.sort_by_key(|character| character.status != Status::Alive);
    let (shown, page, more) = paged(&all, page, PARTY_PAGE);
    let line = |character: &CharacterSummary| -> Result<_> {
        let latest = ledger::entries(ctx.db, &gm, character, Window { only: None, skip: 0, take: 2 })?;
        Ok(PartyLine {
            character: character.clone(),
            balances: ledger::balances(ctx.db, &gm, character)?,
            latest,
        })
    };
    let lines = shown.iter().map(line).collect::<Result<Vec<_>>>()?;
    Ok(party(gm, ctx.rulebook(&gm.campaign)?.terms(), &lines, npcs, (page, more)))
}
