//! Routes each command, control and autocomplete to its handler, past the check that its kind calls for.

use super::campaign::{clearing, closing, create, handover, house_rules, settings};
use super::character::{advance, drafts, edit, list, sheet};
use super::dice::{ambiguity, history, macros, roll};
use super::fight::initiative;
use super::frame::answer::{Answer, Outcome, PrivateAnswer};
use super::frame::authority::no_campaign;
use super::frame::context::Context;
use super::frame::definition::{Command, Handler};
use super::frame::failure::{Result, stale};
use super::gm::{correct, fate, inbox, party, request, session, undo};
use super::member::mydata;
use super::registry::find;
use super::{autocomplete, help};
use crate::chat::Input;
use crate::dice::Style;
use crate::refusal::refusal;
use crate::store::access::{Gm, Viewer};
use crate::store::rolls::Visibility;
use crate::views::action::{Action, Anywhere, AtTable, ForGm};
use crate::views::{Private, action};

pub fn request(ctx: &mut Context) -> Outcome {
    let command =
        |path: &str| find(path).ok_or_else(|| refusal!("There is no such command now. /help lists them."));
    match &ctx.request.input {
        Input::Command { path, .. } => run(ctx, command(path)?),
        Input::Complete { path, focused, .. } => autocomplete::complete(ctx, command(path)?, focused),
        Input::Control { id, .. } => match action::decode(id).ok_or_else(stale)? {
            Action::Anywhere(action) => anywhere(ctx, action),
            Action::Table(campaign, action) => ctx.in_campaign(campaign, |ctx, viewer| {
                ctx.warning(viewer, |ctx| at_table(ctx, viewer, action))
            }),
            Action::Gm(campaign, action) if works_when_closed(&action) => {
                ctx.as_gm(&ctx.viewer_of(campaign)?, |ctx, gm| for_gm(ctx, gm, action)).map(Answer::from)
            }
            Action::Gm(campaign, action) => ctx
                .in_campaign(campaign, |ctx, viewer| ctx.as_gm(viewer, |ctx, gm| for_gm(ctx, gm, action)))
                .map(Answer::from),
        },
    }
}

fn run(ctx: &mut Context, command: &Command) -> Outcome {
    ctx.args.check(command)?;
    match command.handler {
        Handler::Anywhere(handler) | Handler::Personal(handler) => handler(ctx),
        Handler::Server(handler) => handler(ctx, ctx.server()?),
        Handler::Table(handler) => {
            let viewer = ctx.viewer_here()?.ok_or_else(no_campaign)?;
            ctx.unless_closed(&viewer.campaign, |ctx| ctx.warning(&viewer, |ctx| handler(ctx, &viewer)))
        }
        Handler::Gm(handler) => {
            let viewer = ctx.gm_campaign(false)?;
            ctx.unless_closed(&viewer.campaign, |ctx| ctx.as_gm(&viewer, handler)).map(Answer::from)
        }
        Handler::GmAnyState(handler) => ctx.as_gm(&ctx.gm_campaign(true)?, handler).map(Answer::from),
    }
}

fn anywhere(ctx: &mut Context, action: Anywhere) -> Outcome {
    match action {
        Anywhere::Roll(member, visibility, dice) => {
            roll::pressed(ctx, member, visibility, &dice, Style::Fatekeeper)
        }
        Anywhere::Styled(member, style, dice) => {
            roll::pressed(ctx, member, Visibility::Everyone, &dice, style)
        }
        Anywhere::Meant(id, index) => ambiguity::answer(ctx, id, index),
        Anywhere::Again(campaign, id) => roll::again(ctx, campaign, id),
        Anywhere::Reveal(campaign, id) => roll::reveal(ctx, campaign, id),
        Anywhere::Fight(id, step) => initiative::pressed(ctx, id, step),
        Anywhere::Found(system, fate) => create::found_by_steps(ctx, system.as_deref(), fate),
        Anywhere::Help(topic, page) => help::turn(ctx, topic, page),
        Anywhere::Macros(page) => macros::page(ctx, page).map(Answer::Refresh),
        Anywhere::Erase => mydata::erase(ctx),
        Anywhere::Clear => clearing::clear(ctx),
        Anywhere::Dismiss => Ok(Answer::Refresh(Private::text("Cancelled. Nothing changed."))),
    }
}

fn at_table(ctx: &mut Context, viewer: &Viewer, action: AtTable) -> Outcome {
    match action {
        AtTable::Draft(id, revision, step) => drafts::pressed(ctx, viewer, id, revision, step),
        AtTable::Discard(id) => drafts::discard(ctx, viewer, id),
        AtTable::Resume(id) => crate::commands::ops::drafts::resume(ctx, viewer, id),
        AtTable::Sheet(id, page, in_place) => sheet::turn(ctx, viewer, id, page, in_place),
        AtTable::Ledger(id, only, page) => sheet::turn_ledger(ctx, viewer, id, only, page),
        AtTable::Characters(page) => list::page(ctx, viewer, page).map(Answer::Refresh),
        AtTable::Offers(id, page) => advance::page(ctx, viewer, id, page).map(Answer::Refresh),
        AtTable::Advance(id, _) => advance::begin(ctx, viewer, id),
        AtTable::Profile(id) => edit::submit_profile(ctx, viewer, id),
        AtTable::Field(id, field) => edit::submit_field(ctx, viewer, id, field),
        AtTable::Retire(id) => list::retire(ctx, viewer, id),
        AtTable::History(hidden, page) => history::page(ctx, viewer, hidden, page).map(Answer::Refresh),
        AtTable::Answer(id) => request::answer_call(ctx, viewer, id),
    }
}

/// The controls of [`Handler::GmAnyState`] commands, which work in a closed campaign too.
fn works_when_closed(action: &ForGm) -> bool {
    matches!(
        action,
        ForGm::Delete | ForGm::Purge | ForGm::RefuseTakeover | ForGm::Appoint(_) | ForGm::StepDown
    )
}

fn for_gm(ctx: &mut Context, gm: Gm, action: ForGm) -> Result<PrivateAnswer> {
    let refreshed = match action {
        ForGm::Settings => return settings::pick(ctx, gm),
        ForGm::Edit(key) => return settings::form(ctx, gm, key),
        ForGm::Session(id, revision, step) => return session::pressed(ctx, gm, id, revision, step),
        ForGm::Decide(id, revision, step) => return inbox::decide(ctx, gm, id, revision, step),
        ForGm::Inbox(page, false) => return inbox::page(ctx, gm, page).map(PrivateAnswer::from),
        ForGm::Inbox(page, true) => inbox::page(ctx, gm, page),
        ForGm::Open => inbox::open(ctx, gm),
        ForGm::Petition(id, ruling) => inbox::rule(ctx, gm, id, ruling),
        ForGm::ClearRolls => return inbox::clear_rolls(ctx, gm),
        ForGm::Letter(id, again) => inbox::letter(ctx, gm, id, again),
        ForGm::Setting(key) => settings::change(ctx, gm, &key, ctx.value()),
        ForGm::Party(npcs, page) => party::party_page(ctx, gm, npcs, page),
        ForGm::Log(page) => undo::log_page(ctx, gm, page),
        ForGm::Undo(number) => undo::numbered(ctx, gm, number),
        ForGm::Retry(request) => undo::retry(ctx, gm, request),
        ForGm::RefuseTakeover => handover::refuse_takeover(ctx, gm),
        ForGm::Appoint(member) => handover::appoint(ctx, gm, member),
        ForGm::StepDown => handover::dismiss(ctx, gm, gm.member()),
        ForGm::Give(id, member) => correct::give_npc(ctx, gm, id, member),
        ForGm::Epitaph(id, preview, length) => fate::publish_epitaph(ctx, gm, id, preview, length),
        ForGm::Adopt(id) => house_rules::adopt(ctx, gm, id),
        ForGm::RollBack(id) => house_rules::roll_back(ctx, gm, id),
        ForGm::Delete => closing::delete(ctx, gm),
        ForGm::Purge => return closing::purge(ctx, gm),
    };
    refreshed.map(PrivateAnswer::refresh)
}
