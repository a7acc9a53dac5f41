//! `/campaign export` and `import`. Neither holds the campaign in memory, nor keeps other members waiting.

use crate::chat::Upload;
use crate::commands::frame::answer::{Answer, PrivateAnswer};
use crate::commands::frame::args::{Optional, Required};
use crate::commands::frame::authority::require_gm;
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::failure::{Result, stale};
use crate::commands::frame::queues::{JobContext, Queue};
use crate::commands::frame::storage;
use crate::commands::ops::campaigns::{
    ensure_name_free, ensure_room, ensure_vacant, free_name, is_name_taken, move_in,
};
use crate::commands::ops::settings;
use crate::ids::{CampaignId, ServerId};
use crate::rules::Options;
use crate::store::access::{Gm, Viewer};
use crate::store::archive::{Batch, Exporter};
use crate::store::campaigns::{Campaign, CampaignState};
use crate::store::rolls::Room;
use crate::store::{Removal, campaigns, quota};
use crate::transfer::audit::Audit;
use crate::transfer::document::{Document, Holds};
use crate::views::export;
use crate::views::export::ImportCounts;
use crate::{limits, store, text, transfer};

const FILE: Required<Upload> =
    Optional::file("file", "A campaign's export, as JSON or gzipped", limits::EXPORT_FILE).required();
const NAME: Optional<String> = Optional::text("name", "A new name for the table to call it", limits::NAME);

pub const COMMANDS: &[Command] = &[
    Command {
        path: "campaign export",
        about: "Download the whole campaign, secrets and house rules included",
        example: "/campaign export",
        options: &[],
        handler: Handler::GmAnyState(|_, gm| Ok(export(gm))),
    },
    Command {
        path: "campaign import",
        about: "Bring an exported campaign into this channel, with you as its GM",
        example: "/campaign import file:hive-tertius.json",
        options: &[FILE.param, NAME.param],
        handler: Handler::Server(import),
    },
];

pub fn export(gm: Gm) -> PrivateAnswer {
    let campaign = gm.campaign.id;
    PrivateAnswer::read(move |ctx| {
        let viewer = ctx.viewer_of(campaign)?;
        let reading = Exporter::begin(ctx.db, require_gm(&viewer)?, Room::of(&viewer.campaign, ctx.place))?;
        let file = export::campaign(&viewer.campaign, &reading)?;
        // They may have been dismissed while it was written.
        Ok(PrivateAnswer::next_transaction(move |ctx| {
            Ok(require_gm(&ctx.viewer_of(campaign)?).map(|_| file.into())?)
        }))
    })
}

pub fn import(ctx: &mut Context, server: ServerId) -> Result<Answer> {
    ensure_room(ctx, server)?;
    if let Some(name) = ctx.args.get(&NAME) {
        name_here(ctx, server, &name)?;
    }
    Ok(Answer::queued(Queue::Large, move |job| {
        let document = Document::open(&job.args().require(&FILE)?.bytes, Holds::Campaign)?;
        let audit = Audit::begin(&document, job.request.id)?;
        let (name, campaign) = (audit.header.name.clone(), create(job, server, &audit)?);
        // Unless the campaign has opened by the time that this is dropped, it is cleared away.
        let guard = job.shared.cleaner.guard(Removal::Campaign(campaign));
        let arrival = fill(job, campaign, audit).inspect_err(|_| {
            job.shared.cleaner.finish(job.store, Removal::Campaign(campaign));
        })?;
        Ok(Answer::next_transaction(move |ctx| {
            let _guard = guard;
            open(ctx, campaign, &name, &arrival)
        }))
    }))
}

/// The name that the importer asked for, or else the file's, numbered if the server has it already.
fn name_here(ctx: &Context, server: ServerId, in_file: &str) -> Result<String> {
    match ctx.args.get(&NAME) {
        Some(name) => ensure_name_free(ctx, server, &name).map(|()| name),
        None if is_name_taken(ctx, server, in_file)? => free_name(ctx, server, in_file),
        None => Ok(in_file.into()),
    }
}

/// Until it opens, the campaign has no name or channel, so nothing finds it or clashes with it.
fn create(job: &JobContext, server: ServerId, Audit { header, system, .. }: &Audit) -> Result<CampaignId> {
    let mut options = Options::default();
    for setting in settings::all(&*job.shared.rules_cache.built_in(system)?) {
        if let Some(value) = header.settings.get(setting.key) {
            options.set(&setting, &text::one_line(value))?;
        }
    }
    let (importer, game, created_at) = (job.request.member.id, (*system, header.fate), header.created_at);
    let (state, rules, imported_at) =
        (CampaignState::Incomplete, header.rules_in_force, Some(job.shared.clock.now()));
    Ok(job.store.run_blocking(move |db| -> store::Result<_> {
        let campaign = campaigns::create(db, server, importer, "", game, created_at)?;
        let campaign = Campaign { state, rules, options, imported_at, ..campaign };
        campaigns::save(db, &campaign).map(|()| campaign.id)
    })?)
}

/// Writes each piece once it has passed the audit, a transaction's worth at a time.
fn fill(job: &JobContext, campaign: CampaignId, audit: Audit) -> Result<ImportCounts> {
    let (importer, home, quota) = (job.request.member.id, job.request.place.channel, job.shared.quota);
    let write = |batch: Batch| -> transfer::Result<()> {
        job.store.run_blocking(move |db| {
            batch.write(db, campaign, home)?;
            quota::attribute(db, campaign);
            storage::charge(db, quota, importer)
        })
    };
    let mut batch = Batch::default();
    let arrival = audit.run(&mut |piece| {
        batch.push(piece);
        if batch.is_full() { write(std::mem::take(&mut batch)) } else { Ok(()) }
    })?;
    write(batch)?;
    Ok(arrival)
}

fn open(
    ctx: &mut Context,
    campaign: CampaignId,
    name_in_file: &str,
    arrival: &ImportCounts,
) -> Result<Answer> {
    let mut campaign = campaigns::get(ctx.db, campaign)?.ok_or_else(stale)?;
    ensure_vacant(ctx)?;
    campaign.name = name_here(ctx, campaign.server, name_in_file)?;
    move_in(ctx, &mut campaign)?;
    let viewer = Viewer::arrive(ctx.db, campaign, ctx.me)?;
    ctx.announce(&viewer, export::arrived(&viewer.campaign, ctx.me))?;
    Ok(arrival.receipt(require_gm(&viewer)?).noting(ctx.permission_warning()).into())
}
