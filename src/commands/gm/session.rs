//! `/gm session`: the end of an evening. Its XP is previewed and then awarded in one change.

use crate::commands::frame::answer::PrivateAnswer;
use crate::commands::frame::args::Optional;
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::failure::{Result, stale};
use crate::commands::frame::options::REASON;
use crate::commands::ops::awards::{Award, award};
use crate::commands::ops::{journal, lookup, tracks};
use crate::ids::{CharacterId, RequestId};
use crate::refusal::{Refusal, refusal, refuse};
use crate::rules::{Reset, TrackId};
use crate::store::access::Gm;
use crate::store::changes::Told;
use crate::store::characters::CharacterSummary;
use crate::store::journal::{Matter, sessions};
use crate::store::panels::{Panel, SessionAwards};
use crate::store::{characters, panels};
use crate::views::action::SessionMove;
use crate::views::{Private, action};
use crate::{limits, store, text, views};

const AMOUNT: Optional<i64> =
    Optional::integer("amount", "What each starts from. 100 in most games", 1, limits::AMOUNT);
const WHY: Optional<String> = REASON.about("Why. Each player who gains sees it");

const TITLE: Optional<String> =
    Optional::text("title", "What the table calls this session in its recap", limits::NAME);

pub const COMMANDS: &[Command] = &[Command {
    path: "gm session",
    about: "End a session: set each character's XP, preview, confirm",
    example: "/gm session amount:100 title:The pump room",
    options: &[AMOUNT.param, WHY.param, TITLE.param],
    handler: Handler::Gm(begin),
}];

fn begin(ctx: &mut Context, gm: Gm) -> Result<PrivateAnswer> {
    let (party, usual) = (
        lookup::party(ctx, gm)?,
        ctx.args.get(&AMOUNT).unwrap_or(ctx.rulebook(&gm.campaign)?.terms().usual_award),
    );
    // In a campaign too large for one table, the GM names who came rather than who didn't.
    let present = party.iter().filter(|_| party.len() <= limits::discord::CHOICES);
    let awards = present.map(|character| (character.id, usual)).collect();
    let panel = ctx.panel(
        Some(gm.campaign.id),
        SessionAwards {
            usual,
            reason: ctx.args.reason(),
            title: ctx.args.get(&TITLE).unwrap_or_default(),
            awards,
            unread: None,
        },
    );
    panels::save(ctx.db, &panel)?;
    preview(ctx, gm, &panel, &party).map(PrivateAnswer::from)
}

fn preview(
    ctx: &Context,
    gm: Gm,
    panel: &Panel<SessionAwards>,
    party: &[CharacterSummary],
) -> Result<Private> {
    let number = sessions::count_ended(ctx.db, gm.campaign.id)? + 1;
    Ok(views::session::preview(gm, ctx.rulebook(&gm.campaign)?.terms(), panel, party, number))
}

pub fn pressed(
    ctx: &mut Context,
    gm: Gm,
    id: RequestId,
    revision: u32,
    step: SessionMove,
) -> Result<PrivateAnswer> {
    let panel: Option<Panel<SessionAwards>> = panels::get(ctx.db, gm.campaign.id, id)?;
    let mut panel = panel.filter(|panel| panel.revision == revision).ok_or_else(stale)?;
    let party = lookup::party(ctx, gm)?;
    let mut problem = None;
    match step {
        SessionMove::OpenForm => return Ok(PrivateAnswer::form(views::session::form(gm, &panel, &party))),
        SessionMove::Cancel => {
            panels::remove(ctx.db, &panel)?;
            return Ok(PrivateAnswer::refresh(views::session::cancelled()));
        }
        SessionMove::Confirm => {
            panels::remove(ctx.db, &panel)?;
            return end(ctx, gm, &panel.state, &party).map(PrivateAnswer::refresh);
        }
        SessionMove::AwardOnly => {
            panels::remove(ctx.db, &panel)?;
            return Ok(PrivateAnswer::refresh(give(ctx, gm, &panel.state, &party)?.ok_or_else(stale)?));
        }
        SessionMove::Toggle => {
            let SessionAwards { awards, usual, .. } = &mut panel.state;
            for id in ctx.values.iter().filter_map(|value| action::decode::<CharacterId>(value)) {
                if awards.extract_if(.., |(awarded, _)| *awarded == id).count() == 0 {
                    awards.push((id, *usual));
                }
            }
            panel.state.unread = None;
        }
        SessionMove::Submit => {
            let [typed] = ctx.inputs()?;
            match read(typed, &party) {
                Ok(awards) => (panel.state.awards, panel.state.unread) = (awards, None),
                Err(refusal) => (problem, panel.state.unread) = (Some(refusal), Some(typed.clone())),
            }
        }
    }
    panel.revision += 1;
    panels::save(ctx.db, &panel)?;
    Ok(PrivateAnswer::refresh(
        preview(ctx, gm, &panel, &party)?.noting(problem.map(views::session::unreadable)),
    ))
}

/// Returns the receipt, unless everyone was left out.
fn give(
    ctx: &mut Context,
    gm: Gm,
    session: &SessionAwards,
    party: &[CharacterSummary],
) -> Result<Option<Private>> {
    let share = |&(id, amount): &(CharacterId, i64)| {
        Some((party.iter().find(|living| living.id == id)?.clone(), amount))
    };
    let shares: Option<Vec<_>> = session.awards.iter().map(share).collect();
    let shares = shares.ok_or_else(|| {
        refusal!("The party has changed since this preview, so nothing was awarded. Run /gm session again.")
    })?;
    let xp = Award { track: TrackId::Xp, shares: &shares, reason: &session.reason, told: Told::Player };
    (!shares.is_empty()).then(|| award(ctx, gm, &xp)).transpose()
}

fn end(ctx: &mut Context, gm: Gm, session: &SessionAwards, party: &[CharacterSummary]) -> Result<Private> {
    if sessions::count_ended(ctx.db, gm.campaign.id)? >= limits::SESSIONS {
        refuse!("A campaign has at most {} sessions. You can still award, and play on.", limits::SESSIONS);
    }
    // Before the award, so that a plain /gm undo takes back the award.
    let holders = characters::with_resets(ctx.db, gm)?
        .into_iter()
        .map(|id| characters::get_even_erased(ctx.db, gm, id));
    let holders = holders.filter_map(Result::transpose).collect::<Result<Vec<_>, _>>()?;
    let refreshed = tracks::reset(ctx, &gm, &holders, Reset::Session)?;
    if !refreshed.is_empty() {
        ctx.announce(&gm, views::changes::for_the_table(refreshed))?;
    }
    let receipt = give(ctx, gm, session, party)?;
    store::journal::add(
        ctx.db,
        gm.campaign.id,
        ctx.request.id,
        ctx.now,
        &Matter::Session(session.title.clone()),
    )?;
    let ended = journal::session(ctx, &gm, None)?;
    ctx.announce(&gm, journal::tables_recap(ctx, &gm, &ended)?)?;
    Ok(views::session::ended(gm, receipt, ended.number, ctx.request.id))
}

/// Only the latest, so that no session's number ever changes.
pub fn reopen(ctx: &mut Context, gm: Gm, end: RequestId) -> Result<Private> {
    let last = journal::session(ctx, &gm, None)?;
    if last.end.is_none_or(|last| last.id != end) {
        refuse!("That session is open already, or another has ended since. Nothing changed.");
    }
    store::journal::remove(ctx.db, gm.campaign.id, end)?;
    Ok(ctx.announced(&gm, views::session::reopened(last.number))?.noting([views::session::awards_stand()]))
}

/// Reads `Name: 100` or `Name 100`, a line each. An amount of 0 leaves the character out.
fn read(typed: &str, party: &[CharacterSummary]) -> Result<Vec<(CharacterId, i64)>, Refusal> {
    let mut awards = Vec::new();
    for line in typed.lines().map(text::one_line).filter(|line| !line.is_empty()) {
        let quoted = text::shorten(&line, 100);
        let bare = line.strip_suffix("XP").or(line.strip_suffix("xp")).unwrap_or(&line).trim_end();
        let (name, digits) =
            bare.rsplit_once([':', '=']).or_else(|| bare.rsplit_once(' ')).unwrap_or((bare, ""));
        let amount = digits.trim().parse().ok().filter(|amount| (0..=limits::AMOUNT).contains(amount));
        let amount = amount.ok_or_else(|| {
            refusal!("\"{quoted}\" needs to end in a plain whole number, as in \"Name: 100\".")
        })?;
        let character = text::named("living character", name, party, |character| &character.name)?;
        if awards.iter().any(|&(id, _)| id == character.id) {
            refuse!("{} has two lines.", character.name);
        }
        awards.push((character.id, amount));
    }
    awards.retain(|&(_, amount)| amount > 0);
    Ok(awards)
}
