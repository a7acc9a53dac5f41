//! `/campaign export` and `import`. Neither holds the campaign in memory, nor keeps other members waiting.

use super::audit::Audit;
use super::document::{Document, Holds};
use crate::commands::answer::{Answer, Discreet, Outcome, Result};
use crate::commands::authority::require_gm;
use crate::commands::campaign::{ensure_room, ensure_vacant, free_name, is_name_taken, move_in};
use crate::commands::dispatch::stale;
use crate::commands::queues::{Background, Queue};
use crate::commands::scene::Scene;
use crate::commands::{settings, storage};
use crate::ids::{CampaignId, ServerId};
use crate::refusal::refuse;
use crate::rules::Options;
use crate::store::access::{Gm, Viewer};
use crate::store::archive::{Batch, Reading};
use crate::store::campaigns::{self, Campaign, State};
use crate::store::rolls::Room;
use crate::store::{self, Removal, quota};
use crate::views::export::{self, Arrival};

pub fn export(gm: Gm) -> Discreet {
    let campaign = gm.campaign.id;
    Discreet::read(move |scene| {
        let viewer = scene.viewer_of(campaign)?;
        let reading =
            Reading::begin(scene.db, require_gm(&viewer)?, Room::of(&viewer.campaign, scene.place))?;
        let file = export::campaign(&viewer.campaign, &reading)?;
        // They may have been dismissed while it was written.
        Ok(Discreet::then(move |scene| Ok(require_gm(&scene.viewer_of(campaign)?).map(|_| file.into())?)))
    })
}

pub fn import(scene: &mut Scene, server: ServerId) -> Outcome {
    ensure_room(scene, server)?;
    if let Some(name) = scene.args.text("name") {
        name_here(scene, server, &name)?;
    }
    Ok(Answer::queued(Queue::Large, move |job| {
        let document = Document::open(&job.args().upload("file")?.bytes, Holds::Campaign)?;
        let audit = Audit::begin(&document, job.request.id)?;
        let (name, campaign) = (audit.header.name.clone(), create(job, server, &audit)?);
        // Unless the campaign has opened by the time that this is dropped, it is cleared away.
        let guard = job.shared.cleaner.guard(Removal::Campaign(campaign));
        let arrival = fill(job, campaign, audit).inspect_err(|_| {
            job.shared.cleaner.finish(job.store, Removal::Campaign(campaign));
        })?;
        Ok(Answer::then(move |scene| {
            let _guard = guard;
            open(scene, campaign, &name, &arrival)
        }))
    }))
}

/// The name that the importer asked for, or else the file's, numbered if the server has it already.
fn name_here(scene: &Scene, server: ServerId, in_file: &str) -> Result<String> {
    match scene.args.text("name") {
        Some(name) if is_name_taken(scene, server, &name)? => {
            refuse!("This server already has a campaign called {name}. Pick another name.")
        }
        Some(name) => Ok(name),
        None if is_name_taken(scene, server, in_file)? => free_name(scene, server, in_file),
        None => Ok(in_file.into()),
    }
}

/// Until it opens, the campaign has no name or channel, so nothing finds it or clashes with it.
fn create(job: &Background, server: ServerId, Audit { header, system, .. }: &Audit) -> Result<CampaignId> {
    let mut options = Options::default();
    for setting in settings::all(&*job.shared.library.built_in(system)?) {
        if let Some(value) = header.settings.get(setting.key) {
            options.set(&setting, &crate::text::one_line(value))?;
        }
    }
    let (importer, game, created_at) = (job.request.member.id, (*system, header.fate), header.created_at);
    let (state, rules, imported_at) = (State::Importing, header.rules_in_force, Some(job.shared.clock.now()));
    Ok(job.store.run_blocking(move |db| -> store::Result<_> {
        let campaign = campaigns::create(db, server, importer, "", game, created_at)?;
        let campaign = Campaign { state, rules, options, imported_at, ..campaign };
        campaigns::save(db, &campaign).map(|()| campaign.id)
    })?)
}

/// Writes each piece once it has passed the audit, a transaction's worth at a time.
fn fill(job: &Background, campaign: CampaignId, audit: Audit) -> Result<Arrival> {
    let (importer, home, quota) = (job.request.member.id, job.request.place.channel, job.shared.quota);
    let write = |batch: Batch| {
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
    write(batch).map(|()| arrival)
}

fn open(scene: &mut Scene, campaign: CampaignId, name_in_file: &str, arrival: &Arrival) -> Outcome {
    let mut campaign = campaigns::get(scene.db, campaign)?.ok_or_else(stale)?;
    ensure_vacant(scene)?;
    campaign.name = name_here(scene, campaign.server, name_in_file)?;
    move_in(scene, &mut campaign)?;
    let viewer = Viewer::arrive(scene.db, campaign, scene.me)?;
    scene.announce(&viewer, export::arrived(&viewer.campaign, scene.me))?;
    Ok(arrival.receipt(require_gm(&viewer)?).noting(&scene.permission_warning()).into())
}
