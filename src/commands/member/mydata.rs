//! `/mydata`: a member's own data in every server, to take away or to erase.

use std::collections::HashSet;

use itertools::join;

use crate::commands::frame::answer::Answer;
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::failure::Result;
use crate::commands::frame::queues::Queue;
use crate::commands::ops::imports;
use crate::refusal::refuse;
use crate::store::access::Viewer;
use crate::store::campaigns::Campaign;
use crate::store::journal::notes;
use crate::store::personal::ErasureNotice;
use crate::store::rolls::{CheckRequest, Recipe, Roll};
use crate::store::{
    Db, Removal, Rows, access, campaigns, characters, drafts, macros, personal, rolls, waits,
};
use crate::views::export::FORMAT;
use crate::views::mydata::{MemberFile, Membership, OwnRoll, SavedRoll};
use crate::{store, views};

pub const COMMANDS: &[Command] = &[
    Command {
        path: "mydata export",
        about: "Download your own data, as you may see it today",
        example: "/mydata export",
        options: &[],
        handler: Handler::Personal(|_| Ok(Answer::read(export))),
    },
    Command {
        path: "mydata erase",
        about: "Erase your id, your characters and your text from every campaign",
        example: "/mydata erase",
        options: &[],
        handler: Handler::Personal(ask_to_erase),
    },
];

fn membership<'a>(db: &'a Db, viewer: &'a Viewer) -> Membership<'a> {
    let (Campaign { id, name, server, .. }, member) = (viewer.campaign.clone(), viewer.member());
    let characters = Rows::new(move |sink| {
        for own in characters::owned_by(db, id, member)? {
            if let Some(character) = characters::get(db, viewer, own.id)? {
                sink(imports::character_file(db, viewer, character)?)?;
            }
        }
        Ok(())
    });
    // A former GM's unfinished advances may be an NPC's.
    Membership {
        id,
        name,
        server,
        gm: viewer.is_gm(),
        characters,
        drafts: drafts::creations_of(db, id, member),
        handouts: notes::held(db, viewer),
    }
}

fn export(ctx: &mut Context) -> Result<Answer> {
    let (db, member) = (ctx.db, ctx.me);
    let viewers = campaigns::with_member(db, member)?
        .into_iter()
        .map(|campaign| Viewer::from_afar(db, campaign, member));
    let viewers = viewers.collect::<store::Result<Vec<_>>>()?;
    let run: HashSet<_> =
        viewers.iter().filter(|viewer| viewer.is_gm()).map(|viewer| viewer.campaign.id).collect();
    let own = |roll: Roll| {
        let gm = roll.campaign.is_some_and(|campaign| run.contains(&campaign));
        let result = roll.is_seen_by(member, gm).then(|| roll.brief.filter(|_| !gm).unwrap_or(roll.summary));
        let (Recipe::Dice(rolled)
        | Recipe::Styled(_, rolled)
        | Recipe::Action(rolled)
        | Recipe::Check(CheckRequest { stat: rolled, .. })) = roll.recipe;
        OwnRoll { campaign: roll.campaign, at: roll.at, visibility: roll.visibility, rolled, result }
    };
    let rolls = rolls::by_member(db, member).map(own);
    let saved = macros::all(db, member)?.into_iter().map(|saved| SavedRoll {
        name: saved.name,
        dice: saved.dice,
        style: saved.style,
    });
    let file = MemberFile {
        format: FORMAT,
        member,
        style: macros::style(db, member)?,
        macros: saved.collect(),
        campaigns: viewers.iter().map(|viewer| membership(db, viewer)).collect(),
        notes: notes::by_member(db, member),
        notifications: !waits::is_quiet(db, member)?,
        rolls,
    };
    Ok(file.download()?.into())
}

fn ensure_no_campaign_is_orphaned(ctx: &Context) -> Result<()> {
    let mut sole = Vec::new();
    for campaign in campaigns::run_by(ctx.db, ctx.me, None)? {
        if access::gms(ctx.db, campaign.id)?.len() == 1 {
            sole.push(campaign.name);
        }
    }
    if !sole.is_empty() {
        let names = join(sole.iter().take(10), ", ");
        refuse!(
            "You are the only GM of {names}. First hand over with /campaign add-gm, or use /campaign \
             delete and then purge."
        );
    }
    Ok(())
}

fn ask_to_erase(ctx: &mut Context) -> Result<Answer> {
    ensure_no_campaign_is_orphaned(ctx)?;
    Ok(views::mydata::ask_to_erase().into())
}

pub fn erase(ctx: &mut Context) -> Result<Answer> {
    ensure_no_campaign_is_orphaned(ctx)?;
    let member = ctx.me;
    personal::begin(ctx.db, member, ctx.now)?;
    Ok(Answer::queued(Queue::Removal, move |job| {
        let mut departures = Vec::new();
        let erased = personal::erase(job.store, member, &mut departures);
        let is_finished = job.shared.cleaner.take_over_if_failed(Removal::Member(member), erased);
        Ok(Answer::next_transaction(move |ctx| {
            departures.iter().try_for_each(|departure| tell_gms(ctx, departure))?;
            Ok(Answer::Refresh(views::mydata::erased(is_finished)))
        }))
    }))
}

fn tell_gms(ctx: &mut Context, notice: &ErasureNotice) -> Result<()> {
    let campaign = notice.campaign.id;
    // Each GM stands as the author, since even a message on its way must not hold the erased id.
    access::gms(ctx.db, campaign)?
        .into_iter()
        .try_for_each(|gm| ctx.write_to(gm, views::mydata::notice(notice), Some(campaign), gm))
}
