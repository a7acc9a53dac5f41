//! Routes each command, control and autocomplete to its handler, past the check that its kind calls for.

use super::frame::answer::{Answer, PrivateAnswer};
use super::frame::authority::no_campaign;
use super::frame::context::Context;
use super::frame::definition::{Command, Handler};
use super::frame::failure::{Failure, Result, stale};
use super::ops::fights::taking_back;
use super::{autocomplete, campaign, character, dice, fight, gm, help, member, ops, registry};
use crate::chat::Input;
use crate::commands::journal;
use crate::dice::{Error, Style};
use crate::refusal::{Refusal, refusal};
use crate::store::access::{Gm, Viewer};
use crate::store::rolls::Visibility;
use crate::views;
use crate::views::action;
use crate::views::action::{Action, Anywhere, AtTable, ForGm};
use crate::views::sheet::SheetView;

pub fn request(ctx: &mut Context) -> Result<Answer> {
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

/// Asks the member what a command's dice meant. Anything else is refused with the error's own words.
pub fn ask_meaning(ctx: &mut Context, error: &Error) -> Result<Answer> {
    let Input::Command { path, .. } = &ctx.request.input else { return Err(Failure::misread(error)) };
    dice::ambiguity::ask(ctx, command(path)?, error)
}

fn command(path: &str) -> Result<&'static Command, Refusal> {
    registry::find(path).ok_or_else(|| refusal!("There is no such command now. /help lists them."))
}

fn run(ctx: &mut Context, command: &Command) -> Result<Answer> {
    command.check(ctx.args)?;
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

fn anywhere(ctx: &mut Context, action: Anywhere) -> Result<Answer> {
    match action {
        Anywhere::Roll(member, visibility, typed) => {
            dice::roll::pressed(ctx, member, visibility, &typed, Style::Fatekeeper)
        }
        Anywhere::Styled(member, style, typed) => {
            dice::roll::pressed(ctx, member, Visibility::Everyone, &typed, style)
        }
        Anywhere::Meant(id, index) => {
            let meant = dice::ambiguity::resolve(ctx, id, index)?;
            ctx.rerun(meant, |ctx| match request(ctx) {
                // One answer can raise the next question, and the style that it picked must stand.
                Err(Failure::Ambiguous(error)) => ask_meaning(ctx, &error),
                outcome => outcome,
            })
        }
        Anywhere::Again(campaign, id) => dice::roll::again(ctx, campaign, id),
        Anywhere::Reveal(campaign, id) => dice::roll::reveal(ctx, campaign, id),
        Anywhere::Fight(id, step) => fight::initiative::pressed(ctx, id, step),
        Anywhere::Found(system, fate) => {
            campaign::create::found_by_steps(ctx, system.as_deref(), fate).map(Answer::Refresh)
        }
        Anywhere::Help(topic, page) => help::turn(ctx, topic, page).map(Answer::Refresh),
        Anywhere::Read(subject) => help::turn(ctx, subject, 0).map(Answer::from),
        Anywhere::Subjects => help::turn(ctx, ctx.picked()?, 0).map(Answer::Refresh),
        Anywhere::Run(shortcut) => {
            ctx.rerun(Input::Command { path: <&str>::from(shortcut).into(), args: Vec::new() }, request)
        }
        Anywhere::Share(campaign, id) => journal::handout::share(ctx, campaign, id),
        Anywhere::Macros(page) => dice::macros::page(ctx, page).map(Answer::Refresh),
        Anywhere::Erase => member::mydata::erase(ctx),
        Anywhere::Clear => campaign::clearing::clear(ctx).map(Answer::from),
        Anywhere::Dismiss => Ok(Answer::Refresh(views::failure::cancelled())),
    }
}

fn at_table(ctx: &mut Context, viewer: &Viewer, action: AtTable) -> Result<Answer> {
    match action {
        AtTable::Draft(id, revision, step) => character::drafts::pressed(ctx, viewer, id, revision, step),
        AtTable::Create => character::create::pressed(ctx, viewer),
        AtTable::Journal(step) => journal::notes::pressed(ctx, viewer, step),
        AtTable::Recap(session, page, in_place) => journal::recap::turn(ctx, viewer, session, page, in_place),
        AtTable::Shop(step) => character::shop::pressed(ctx, viewer, step),
        AtTable::Item(id, step) => character::gear::pressed(ctx, viewer, id, step),
        AtTable::Nudge(panel) => member::notifications::pressed(ctx, viewer, panel),
        AtTable::Discard(id) => character::drafts::discard(ctx, viewer, id),
        AtTable::Resume(id) => ops::drafts::resume(ctx, viewer, id),
        AtTable::Sheet(id, page, in_place) => {
            character::sheet::view(ctx, viewer, id, SheetView::Full, page, in_place)
        }
        AtTable::Ledger(id, only, page) => {
            character::sheet::turn_ledger(ctx, viewer, id, only, page).map(Answer::Refresh)
        }
        AtTable::Characters(page) => character::list::page(ctx, viewer, page).map(Answer::Refresh),
        AtTable::Offers(id, page) => character::advance::page(ctx, viewer, id, page).map(Answer::Refresh),
        AtTable::Advance(id, _) => character::advance::begin(ctx, viewer, id),
        AtTable::Profile(id) => character::edit::submit_profile(ctx, viewer, id),
        AtTable::Field(id, field) => character::edit::submit_field(ctx, viewer, id, field),
        AtTable::Retire(id) => character::list::retire(ctx, viewer, id).map(Answer::Refresh),
        AtTable::History(hidden, page) => dice::history::page(ctx, viewer, hidden, page).map(Answer::Refresh),
        AtTable::Answer(id) => dice::requested::answer(ctx, viewer, id),
        AtTable::Request(id, step) => dice::requested::pressed(ctx, viewer, id, step),
        AtTable::View(id, view, page, in_place) => {
            character::sheet::view(ctx, viewer, id, view, page, in_place)
        }
        AtTable::Check(id) => dice::check::picked(ctx, viewer, id),
        AtTable::Fate(roll, sequel) => dice::check::spend_fate(ctx, viewer, roll, sequel),
        AtTable::Log(id, page) => character::drafts::log(ctx, viewer, id, page),
        AtTable::Turn(id, revision, step) => fight::turn::pressed(ctx, viewer, id, revision, step),
        AtTable::TurnMiss(step) => fight::turn::turn_miss(ctx, viewer, step),
        AtTable::Cheat(id) => fight::fate::cheat(ctx, viewer, id),
        AtTable::Loot(id, step) => fight::loot::pressed(ctx, viewer, id, step),
    }
}

/// The controls of [`Handler::GmAnyState`] commands.
fn works_when_closed(action: &ForGm) -> bool {
    matches!(
        action,
        ForGm::Delete | ForGm::Purge | ForGm::RefuseTakeover | ForGm::Appoint(_) | ForGm::StepDown
    )
}

fn for_gm(ctx: &mut Context, gm: Gm, action: ForGm) -> Result<PrivateAnswer> {
    let refreshed = match action {
        ForGm::Settings => return campaign::settings::pick(ctx, gm),
        ForGm::Edit(key) => return campaign::settings::form(ctx, gm, &key),
        ForGm::Session(id, revision, step) => return gm::session::pressed(ctx, gm, id, revision, step),
        ForGm::Decide(id, revision, step) => return gm::inbox::decide(ctx, gm, id, revision, step),
        ForGm::Inbox(page, false) => return gm::inbox::page(ctx, gm, page).map(PrivateAnswer::from),
        ForGm::ClearRolls => return gm::inbox::clear_rolls(ctx, gm),
        ForGm::Purge => return campaign::closing::purge(ctx, gm),
        ForGm::Board(id, step) => return fight::board::pressed(ctx, gm, id, step),
        // These are under public messages, which must stay as they are.
        ForGm::TakeBack(step) => return taking_back::take_back(ctx, gm, step).map(PrivateAnswer::from),
        ForGm::Back(id, revision) => {
            return taking_back::step_back(ctx, gm, id, revision).map(PrivateAnswer::from);
        }
        ForGm::Loot(end) => return fight::loot::offer(ctx, gm, end).map(PrivateAnswer::from),
        ForGm::Wound(id, None) => return ops::wounds::ask(ctx, gm, id).map(PrivateAnswer::from),
        ForGm::Wound(id, Some(verdict)) => ops::wounds::decide(ctx, gm, id, verdict),
        ForGm::Rule(id, nth, verdict) => fight::fate::rule(ctx, gm, id, nth, verdict),
        ForGm::Inbox(page, true) => gm::inbox::page(ctx, gm, page),
        ForGm::Reopen(end) => gm::session::reopen(ctx, gm, end),
        ForGm::Open => gm::inbox::open(ctx, gm),
        ForGm::Item(id, ruling) => gm::inbox::rule(ctx, gm, id, ruling),
        ForGm::Undelivered(id, again) => gm::inbox::settle(ctx, gm, id, again),
        ForGm::Setting(key) => campaign::settings::submit(ctx, gm, &key),
        ForGm::Party(npcs, page) => gm::party::page(ctx, gm, npcs, page),
        ForGm::Log(page) => gm::undo::log_page(ctx, gm, page),
        ForGm::Undo(number) => gm::undo::numbered(ctx, gm, number),
        ForGm::Retry(request) => gm::undo::retry(ctx, gm, request),
        ForGm::RefuseTakeover => campaign::handover::refuse_takeover(ctx, gm),
        ForGm::Appoint(member) => campaign::handover::appoint(ctx, gm, member),
        ForGm::StepDown => campaign::handover::dismiss(ctx, gm, gm.member()),
        ForGm::Give(id, member) => gm::correct::give_npc(ctx, gm, id, member),
        ForGm::Epitaph(id, preview, length) => gm::fate::publish_epitaph(ctx, gm, id, preview, length),
        ForGm::Adopt(id) => campaign::house_rules::adopt(ctx, gm, id),
        ForGm::RollBack(id) => campaign::house_rules::roll_back(ctx, gm, id),
        ForGm::Delete => campaign::closing::delete(ctx, gm),
    };
    refreshed.map(PrivateAnswer::refresh)
}
