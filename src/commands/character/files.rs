//! `/character export` and `import`.

use crate::chat::{Member, Upload};
use crate::commands::frame::answer::Answer;
use crate::commands::frame::args::{OneOf, Optional, Required};
use crate::commands::frame::authority::require_gm;
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::failure::{Failure, Result, stale};
use crate::commands::frame::options::{CHARACTER, person};
use crate::commands::frame::queues::Queue;
use crate::commands::ops::{imports, lookup, notify, roster, sheets};
use crate::ids::MemberId;
use crate::rules::Audience;
use crate::secret::Secret;
use crate::store::access::{Gm, Viewer};
use crate::store::characters::Character;
use crate::store::inbox_items::{ImportedCharacter, InboxKind};
use crate::store::ledger::Window;
use crate::store::{access, ledger};
use crate::views::print::Printable;
use crate::{limits, transfer, views};

#[derive(Clone, Copy, Default, PartialEq, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
enum Format {
    #[default]
    Json,
    Pdf,
    Markdown,
}

const FORMAT: Optional<OneOf<Format>> =
    Optional::one_of("format", "JSON by default, which can be imported", &["json", "pdf", "markdown"]);
const SECRETS: Optional<bool> =
    Optional::flag("secrets", "As a GM, print your own copy with the secret fate, not the player's");
const FILE: Required<Upload> =
    Optional::file("file", "A character's JSON export", limits::EXPORT_FILE).required();
const NAME: Optional<String> = Optional::text(
    "name",
    "A new name, if its own is taken. The table sees it, unless it is an NPC",
    limits::NAME,
);
const PLAYER: Optional<Member> =
    Optional::member("player", "As a GM, who plays it. Otherwise your import is an NPC");

pub const COMMANDS: &[Command] = &[
    Command {
        path: "character export",
        about: "Download a character, with all that you may see of it",
        example: "/character export format:pdf",
        options: &[CHARACTER.param, FORMAT.param, SECRETS.param],
        handler: Handler::Table(export),
    },
    Command {
        path: "character import",
        about: "Bring in an exported character, with a GM's approval",
        example: "/character import file:velspere.json",
        options: &[FILE.param, NAME.param, PLAYER.param],
        handler: Handler::Table(import),
    },
];

/// The latest entries that a printed sheet lists.
const PRINTED_ENTRIES: usize = 20;

fn export(ctx: &mut Context, viewer: &Viewer) -> Result<Answer> {
    let character = lookup::load_chosen(ctx, viewer)?;
    let (name, format) = (character.name.clone(), ctx.args.get(&FORMAT).unwrap_or_default());
    let with_secrets = ctx.args.is_set(&SECRETS).then(|| require_gm(viewer)).transpose()?.is_some()
        || format == Format::Json;
    let note = views::export::whose_copy(viewer.is_gm(), with_secrets);
    if format == Format::Json {
        let (campaign, id, was_gm) = (viewer.campaign.clone(), character.id, viewer.is_gm());
        return Ok(Answer::read(move |ctx| {
            let viewer = Viewer::from_afar(ctx.db, campaign.clone(), ctx.me)?;
            // The note must be true of the file.
            if viewer.is_gm() != was_gm {
                return Err(stale().into());
            }
            let file = imports::character_file(ctx.db, &viewer, lookup::load(ctx.db, &viewer, id)?)?;
            Ok(views::export::json_download(note, &name, &file)?.into())
        }));
    }
    // A GM prints a sheet in order to hand it over.
    let as_owner = viewer.gm().filter(|_| !with_secrets).map(Gm::as_owner);
    let printable = printable(ctx, as_owner.as_ref().unwrap_or(viewer), &character)?;
    let print = move || {
        let file = printable.try_map(|printable| -> Result<_> {
            let (extension, bytes) = match format {
                Format::Pdf => ("pdf", printable.pdf().map_err(|error| Failure::Fault(error.to_string()))?),
                Format::Markdown | Format::Json => ("md", printable.markdown().into()),
            };
            Ok(views::export::download(note, &name, extension, bytes)?)
        });
        Ok(Answer::Private(file?.into()))
    };
    if format == Format::Pdf { Ok(Answer::compute(print)) } else { print() }
}

fn printable(ctx: &Context, viewer: &Viewer, character: &Character) -> Result<Secret<Printable>> {
    let rulebook = ctx.rulebook(&viewer.campaign)?;
    let view = sheets::table_view(ctx, viewer, &rulebook, character)?;
    let latest = ledger::entries(ctx.db, viewer, character, Window::first(PRINTED_ENTRIES))?;
    Ok(ledger::balances(ctx.db, viewer, character)?
        .zip(latest)
        .map(|(balances, latest)| view.printable(&viewer.campaign, &balances, latest)))
}

fn import(ctx: &mut Context, viewer: &Viewer) -> Result<Answer> {
    let (campaign, system, name) = (viewer.campaign.id, viewer.campaign.system, ctx.args.get(&NAME));
    let player = ctx.args.get(&PLAYER).map(person).transpose()?;
    if player.is_some_and(|player| player != ctx.me) {
        require_gm(viewer)?;
    }
    // Only in the first transaction can the rules be loaded away from the database.
    ctx.rulebook(&viewer.campaign)?;
    Ok(Answer::queued(Queue::Large, move |job| {
        let imported = transfer::character::read(&job.args().require(&FILE)?.bytes, system, name)?;
        Ok(Answer::next_transaction(move |ctx| {
            ctx.in_campaign(campaign, |ctx, viewer| admit_or_ask(ctx, viewer, player, imported))
        }))
    }))
}

fn admit_or_ask(
    ctx: &mut Context,
    viewer: &Viewer,
    player: Option<MemberId>,
    mut imported: ImportedCharacter,
) -> Result<Answer> {
    if let Some(gm) = viewer.gm() {
        player.map(|player| access::enrol(ctx.db, gm.campaign.id, player)).transpose()?;
        ctx.name_campaign(&gm.campaign);
        return imports::admit(ctx, gm, player, &imported).map(Answer::from);
    }
    imported.keep_for(Audience::Owner);
    let (character, _) = imports::make(ctx, viewer, Some(ctx.me), &imported)?;
    roster::ensure_free(ctx.db, viewer, &character)?;
    access::enrol(ctx.db, viewer.campaign.id, ctx.me)?;
    notify::ask_gms(
        ctx,
        viewer,
        &InboxKind::Import(Box::new(imported)),
        &views::export::import_request(&character.name),
    )?;
    Ok(views::export::import_requested(&character.name).into())
}
