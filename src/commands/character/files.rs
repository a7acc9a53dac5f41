//! `/character export` and `import`.

use itertools::join;

use crate::commands::frame::answer::{Answer, Outcome};
use crate::commands::frame::authority::require_gm;
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::failure::{Failure, Result, stale};
use crate::commands::frame::param::{Param, ParamKind};
use crate::commands::frame::queues::Queue;
use crate::commands::ops::imports::{admit, character_file, embody};
use crate::commands::ops::{lookup, roster, sheets};
use crate::ids::MemberId;
use crate::limits;
use crate::rules::Section;
use crate::store::access::{Gm, Viewer};
use crate::store::characters::{Character, Status};
use crate::store::inbox_items::{ImportedCharacter, InboxKind};
use crate::store::ledger::{Entry, Window};
use crate::store::{access, inbox_items, ledger};
use crate::transfer::character::read;
use crate::views::export::{download, json_download};
use crate::views::ledger::{amount, signed};
use crate::views::markdown::bold;
use crate::views::print::Printable;
use crate::views::{Private, inbox};

const FILE: ParamKind = ParamKind::File { most: limits::EXPORT_FILE };

pub const COMMANDS: &[Command] = &[
    Command {
        path: "character export",
        about: "Download a character, with all that you may see of it",
        example: "/character export format:pdf",
        options: &[
            Param::CHARACTER,
            Param::one_of("format", "JSON by default, which can be imported", &["json", "pdf", "markdown"]),
            Param::new(
                "secrets",
                "As a GM, print your own copy with the secret fate, not the player's",
                ParamKind::Flag,
            ),
        ],
        handler: Handler::Table(export),
    },
    Command {
        path: "character import",
        about: "Bring in an exported character, with a GM's approval",
        example: "/character import file:velspere.json",
        options: &[
            Param::new("file", "A character's JSON export", FILE).required(),
            Param::text(
                "name",
                "A new name, if its own is taken. The table sees it, unless it is an NPC",
                limits::NAME,
            ),
            Param::new("player", "As a GM, who plays it. Otherwise your import is an NPC", ParamKind::Member),
        ],
        handler: Handler::Table(import),
    },
];

/// The latest entries that a printed sheet lists.
const PRINTED_ENTRIES: usize = 20;

pub fn export(ctx: &mut Context, viewer: &Viewer) -> Outcome {
    let character = lookup::load_chosen(ctx, viewer)?;
    let name = character.name.clone();
    let format = ctx.args.raw("format").unwrap_or("json");
    let with_secrets =
        ctx.args.is_set("secrets").then(|| require_gm(viewer)).transpose()?.is_some() || format == "json";
    // A GM prints a sheet in order to hand it over.
    let as_owner = viewer.gm().filter(|_| !with_secrets).map(Gm::as_owner);
    let note = match (viewer.is_gm(), with_secrets) {
        (true, true) => "⚠️ This is a GM's copy, with the secret fate. Don't pass it to a player.",
        (true, false) => "This is its player's copy, with their XP and money. `secrets:true` prints a GM's.",
        (false, _) => "",
    };
    let viewer = as_owner.as_ref().unwrap_or(viewer);
    if format == "json" {
        let (campaign, id, was_gm) = (viewer.campaign.clone(), character.id, viewer.is_gm());
        return Ok(Answer::read(move |ctx| {
            let viewer = Viewer::from_afar(ctx.db, campaign.clone(), ctx.me)?;
            // The note must be true of the file.
            if viewer.is_gm() != was_gm {
                return Err(stale().into());
            }
            let file = character_file(ctx.db, &viewer, lookup::load(ctx.db, &viewer, id)?)?;
            Ok(json_download(note, &name, &file)?.into())
        }));
    }
    let printable = printable(ctx, viewer, &character)?;
    if format == "markdown" {
        return Ok(download(note, &name, "md", printable.markdown().into())?.into());
    }
    Ok(Answer::compute(move || {
        let pdf = printable.pdf().map_err(|error| Failure::Fault(error.to_string()))?;
        Ok(download(note, &name, "pdf", pdf)?.into())
    }))
}

fn printable(ctx: &Context, viewer: &Viewer, character: &Character) -> Result<Printable> {
    let (rulebook, campaign) = (ctx.rulebook(&viewer.campaign)?, &viewer.campaign);
    let view = sheets::table_view(ctx, viewer, &rulebook, character)?;
    let line = |entry: Entry| {
        let reason = if entry.reason.is_empty() { String::new() } else { format!(": {}", entry.reason) };
        let (change, balance) =
            (signed(view.terms, entry.pool, entry.amount), amount(view.terms, entry.pool, entry.balance));
        (entry.at.date(), format!("{change}{reason} (now {balance})"))
    };
    let entries =
        ledger::entries(ctx.db, viewer, character, Window { take: PRINTED_ENTRIES, ..Window::ALL })?;
    let mut sections = view.sections(ledger::balances(ctx.db, viewer, character)?);
    sections.extend(
        Some(Section::facts("Latest ledger entries", entries.into_iter().map(line)))
            .filter(|ledger| !ledger.is_empty()),
    );
    let status = (character.status != Status::Alive).then(|| character.status.to_string());
    let copy = if viewer.is_gm() { " · GM's copy" } else { "" };
    Ok(Printable {
        name: character.name.clone(),
        subtitle: join([character.summary.clone()].into_iter().chain(status), " · "),
        sections,
        footer: format!("{} · {} · {}{copy}", campaign.name, campaign.system.title, view.provenance()),
    })
}

pub fn import(ctx: &mut Context, viewer: &Viewer) -> Outcome {
    let (campaign, system, name) = (viewer.campaign.id, viewer.campaign.system, ctx.args.text("name"));
    let player =
        ctx.args.member("player").map(|_| ctx.args.person("player")).transpose()?.map(|player| player.id);
    if player.is_some_and(|player| player != ctx.me) {
        require_gm(viewer)?;
    }
    // Only now can they be loaded away from the database.
    ctx.rulebook(&viewer.campaign)?;
    Ok(Answer::queued(Queue::Large, move |job| {
        let imported = read(&job.args().upload("file")?.bytes, system, name)?;
        Ok(Answer::next_transaction(move |ctx| {
            ctx.in_campaign(campaign, |ctx, viewer| petition(ctx, viewer, player, imported))
        }))
    }))
}

fn petition(
    ctx: &mut Context,
    viewer: &Viewer,
    player: Option<MemberId>,
    imported: ImportedCharacter,
) -> Outcome {
    if let Some(gm) = viewer.gm() {
        player.map(|player| access::enrol(ctx.db, gm.campaign.id, player)).transpose()?;
        ctx.name_campaign(&gm.campaign);
        return admit(ctx, gm, player, &imported).map(Answer::from);
    }
    let (campaign, name) = (&viewer.campaign, bold(&imported.name));
    let (character, _) = embody(ctx, viewer, Some(ctx.me), &imported)?;
    roster::ensure_free(ctx.db, viewer, &character)?;
    access::enrol(ctx.db, campaign.id, ctx.me)?;
    inbox_items::insert(ctx.db, campaign.id, ctx.me, ctx.now, &InboxKind::Import(Box::new(imported)))?;
    ctx.tell_gms(campaign.id, &inbox::notice(campaign, ctx.me, &format!("{name} would join from a file.")))?;
    Ok(Private::text(format!("{name} waits for a GM's approval. You will get a message either way.")).into())
}
