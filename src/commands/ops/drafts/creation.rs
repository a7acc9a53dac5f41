//! A creation's procedure, and storing the character that it makes.

use std::cell::OnceCell;

use super::run;
use super::run::DraftProgress;
use crate::commands::frame::context::Context;
use crate::commands::frame::dice_source::Stream;
use crate::commands::frame::failure::Result;
use crate::commands::ops::new_characters::{Identity, begin_creation, free_name, store_new};
use crate::commands::ops::{roster, settings};
use crate::dice::Fair;
use crate::ids::CharacterId;
use crate::rules::procedure::{Ask, Step, StepAnswer, TextBox, Transcript};
use crate::rules::{Audience, Balances, Method, Start, names};
use crate::store::access;
use crate::store::access::Viewer;
use crate::store::characters::Origin;
use crate::store::creation_logs::{self, CreationLog};
use crate::store::drafts::Draft;
use crate::views;

pub fn proceed(
    ctx: &mut Context,
    viewer: &Viewer,
    draft: &mut Draft,
    answer: Option<StepAnswer>,
    (method, name, attempt): (Method, Option<String>, u32),
) -> Result<DraftProgress> {
    let (db, campaign) = (ctx.db, &viewer.campaign);
    let rulebook = ctx.rulebook_of(campaign, draft.rules)?;
    // Should the look-up fail, the schema still refuses a second character of the name.
    let is_free = |name: &str| !matches!(roster::is_taken(db, viewer, name, false, None), Ok(true));
    let seed = draft.id.0;
    // Nobody saw these scores being rolled, or these balances being earned.
    let is_unseen = method == Method::Entered && !access::is_gm(db, campaign.id, draft.owner)?;
    let for_gm = OnceCell::new();
    let procedure = |t: &mut Transcript| {
        let created =
            rulebook.game.create(t, &Start { method, options: &campaign.options, fate: campaign.fate })?;
        let name = name.filter(|name| is_free(name)).map_or_else(|| ask_name(t, seed, &is_free), Ok)?;
        if is_unseen {
            for_gm.get_or_init(|| {
                views::ledger::claims(
                    rulebook.terms(),
                    campaign.fate,
                    &Balances::after(&created.postings, Audience::Owner),
                )
            });
        }
        if is_unseen || created.needs_approval || campaign.options.on(&settings::APPROVAL) {
            t.gm_approves("approval", &format!("May {name} join the campaign?"))?;
        }
        Ok((created, name))
    };
    let ((created, name), log) = match run::run(ctx, viewer, draft, answer, &for_gm, procedure)? {
        Ok(finished) => finished,
        Err(progress) => return Ok(progress),
    };
    roster::ensure_room(db, viewer, false, 1)?;
    let origin = match method {
        Method::Rolled => Origin::Rolled,
        Method::Points => Origin::Points,
        Method::Entered => Origin::Entered,
    };
    let identity =
        Identity { id: CharacterId(draft.id.derive(0)), owner: Some(draft.owner), name, origin, attempt };
    let character = identity.into_character(&*rulebook.game, &campaign.options, &created)?;
    let writer = begin_creation(ctx, viewer, Some(draft.owner))?;
    store_new(ctx, viewer, &writer, &rulebook, (&character, &created), &mut *ctx.dice(Stream::Secret))?;

    writer.recording.finishes(draft.id)?;
    creation_logs::save(db, campaign.id, draft, CreationLog { name: character.name.clone(), lines: log })?;
    let actor = created.actor(&*rulebook.game, &campaign.options)?;
    Ok(DraftProgress::Created(views::draft::created(campaign.id, draft, &character, &actor)))
}

fn ask_name(t: &mut Transcript, seed: u64, is_free: &dyn Fn(&str) -> bool) -> Step<String> {
    // Seeded by the draft, so that the name on the button is the name that the button gives.
    let suggested = free_name(&mut Fair::seeded(seed, 0), is_free);
    let ask = Ask::new("name", "Name").help("Last of all, a name. /character edit can change it later.");
    t.write(&ask, [TextBox::line("Name", &suggested).filled(suggested)], |[typed]| {
        let name = names::legal_name(typed)?;
        if is_free(&name) { Ok(name) } else { Err(roster::taken(&name)) }
    })
}
