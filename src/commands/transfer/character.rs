//! `/character export` and `import`.

use serde::Deserialize;

use super::document::{Document, Holds};
use super::guard;
use crate::commands::answer::{Answer, Failure, Outcome, Result};
use crate::commands::authority::require_gm;
use crate::commands::create::{Identity, claims, enrol, open_books};
use crate::commands::dispatch::stale;
use crate::commands::queues::Queue;
use crate::commands::scene::Scene;
use crate::commands::{Stream, cast, sheet};
use crate::ids::{CharacterId, MemberId};
use crate::refusal::{Refusal, refuse};
use crate::rules::{Account, Context, Created, Gear, Posting, SavedSheet, Section, System};
use crate::store::access::{self, Gm, Viewer};
use crate::store::changes::Told;
use crate::store::characters::{Character, Origin, Profile, Status};
use crate::store::ledger::{self, Balances, Entry, Window};
use crate::store::petitions::{self, Matter, Newcomer};
use crate::store::{self, Db, Rows};
use crate::text;
use crate::views::changes::{audience, receipt};
use crate::views::export::{CharacterFile, download, json_download};
use crate::views::ledger::{amount, signed};
use crate::views::markdown::{bold, mention};
use crate::views::print::Printable;
use crate::views::sheet::TableView;
use crate::views::{Private, Public, inbox};

/// The latest entries that a printed sheet lists.
const PRINTED_ENTRIES: usize = 20;

pub fn character_file<'a>(
    db: &'a Db,
    viewer: &'a Viewer,
    mut character: Character,
) -> store::Result<CharacterFile<Rows<'a, Entry>>> {
    if viewer.owned(&character).is_none() {
        character.sheet = character.sheet.public().map_err(|_| {
            store::Error::Inconsistent(format!("the sheet of character {} is not an object", character.id))
        })?;
    }
    let (balances, entries) =
        (ledger::balances(db, viewer, &character)?, ledger::whole(db, viewer, character.listed.clone()));
    Ok(CharacterFile::new(viewer.campaign.system, character, balances, entries))
}

pub fn export(scene: &mut Scene, viewer: &Viewer) -> Outcome {
    let character = cast::load_chosen(scene, viewer)?;
    let name = character.name.clone();
    let format = scene.args.raw("format").unwrap_or("json");
    let with_secrets =
        scene.args.is_set("secrets").then(|| require_gm(viewer)).transpose()?.is_some() || format == "json";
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
        return Ok(Answer::read(move |scene| {
            let viewer = Viewer::from_afar(scene.db, campaign.clone(), scene.me)?;
            // The note must be true of the file.
            if viewer.is_gm() != was_gm {
                return Err(stale().into());
            }
            let file = character_file(scene.db, &viewer, cast::load(scene.db, &viewer, id)?)?;
            Ok(json_download(note, &name, &file)?.into())
        }));
    }
    let printable = printable(scene, viewer, &character)?;
    if format == "markdown" {
        return Ok(download(note, &name, "md", printable.markdown().into())?.into());
    }
    Ok(Answer::aside(move || {
        let pdf = printable.pdf().map_err(|error| Failure::Fault(error.to_string()))?;
        Ok(download(note, &name, "pdf", pdf)?.into())
    }))
}

fn printable(scene: &Scene, viewer: &Viewer, character: &Character) -> Result<Printable> {
    let (rulebook, campaign) = (scene.rulebook(&viewer.campaign)?, &viewer.campaign);
    let view = sheet::table_view(scene, viewer, &rulebook, character)?;
    let line = |entry: Entry| {
        let reason = if entry.reason.is_empty() { String::new() } else { format!(": {}", entry.reason) };
        let (change, balance) =
            (signed(view.terms, entry.pool, entry.amount), amount(view.terms, entry.pool, entry.balance));
        (entry.at.date(), format!("{change}{reason} (now {balance})"))
    };
    let entries =
        ledger::entries(scene.db, viewer, character, Window { take: PRINTED_ENTRIES, ..Window::ALL })?;
    let mut sections = view.sections(ledger::balances(scene.db, viewer, character)?);
    sections.extend(
        Some(Section::facts("Latest ledger entries", entries.into_iter().map(line)))
            .filter(|ledger| !ledger.is_empty()),
    );
    let status = (character.status != Status::Alive).then(|| character.status.to_string());
    let copy = if viewer.is_gm() { " · GM's copy" } else { "" };
    Ok(Printable {
        name: character.name.clone(),
        subtitle: text::list([character.summary.clone()].into_iter().chain(status), " · "),
        sections,
        footer: format!("{} · {} · {}{copy}", campaign.name, campaign.system.title, view.provenance()),
    })
}

/// What is read of a character's file. Its ledger stays behind, and secret fate is always rolled afresh.
#[derive(Deserialize)]
struct Incoming {
    name: String,
    system: String,
    sheet: SavedSheet,
    #[serde(default)]
    gear: Gear,
    #[serde(default)]
    profile: Profile,
    #[serde(default)]
    balances: Claimed,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Claimed {
    xp: i64,
    money: i64,
    fate: i64,
}

fn read(bytes: &[u8], system: &System, name: Option<String>) -> Result<Newcomer, Refusal> {
    let file: Incoming = Document::open(bytes, Holds::Character)?.fields()?;
    let theirs = System::find(&file.system)?;
    if theirs.id != system.id {
        refuse!("That character is for {}, and this campaign plays {}.", theirs.title, system.title);
    }
    let Incoming { sheet, gear, profile, balances: Claimed { xp, money, fate }, .. } = file;
    let mut newcomer = Newcomer { name: name.unwrap_or(file.name), sheet, gear, profile, xp, money, fate };
    guard::newcomer(&mut newcomer)?;
    Ok(newcomer)
}

pub fn import(scene: &mut Scene, viewer: &Viewer) -> Outcome {
    let (campaign, system, name) = (viewer.campaign.id, viewer.campaign.system, scene.args.text("name"));
    let player =
        scene.args.member("player").map(|_| scene.args.person("player")).transpose()?.map(|player| player.id);
    if player.is_some_and(|player| player != scene.me) {
        require_gm(viewer)?;
    }
    // Only now can they be loaded away from the database.
    scene.rulebook(&viewer.campaign)?;
    Ok(Answer::queued(Queue::Large, move |job| {
        let newcomer = read(&job.args().upload("file")?.bytes, system, name)?;
        Ok(Answer::then(move |scene| {
            scene.at_table(campaign, |scene, viewer| petition(scene, viewer, player, newcomer))
        }))
    }))
}

fn petition(scene: &mut Scene, viewer: &Viewer, player: Option<MemberId>, newcomer: Newcomer) -> Outcome {
    if let Some(gm) = viewer.gm() {
        player.map(|player| access::enrol(scene.db, gm.campaign.id, player)).transpose()?;
        scene.name_campaign(&gm.campaign);
        return admit(scene, gm, player, &newcomer).map(Answer::from);
    }
    let (campaign, name) = (&viewer.campaign, bold(&newcomer.name));
    let (character, _) = embody(scene, viewer, Some(scene.me), &newcomer)?;
    cast::ensure_free(scene.db, viewer, &character)?;
    access::enrol(scene.db, campaign.id, scene.me)?;
    petitions::insert(scene.db, campaign.id, scene.me, scene.now, &Matter::Import(Box::new(newcomer)))?;
    scene.tell_gms(
        campaign.id,
        &inbox::notice(campaign, scene.me, &format!("{name} would join from a file.")),
    )?;
    Ok(Private::text(format!("{name} waits for a GM's approval. You will get a message either way.")).into())
}

fn embody(
    scene: &Scene,
    viewer: &Viewer,
    owner: Option<MemberId>,
    newcomer: &Newcomer,
) -> Result<(Character, Created)> {
    let Newcomer { name, sheet, gear, profile, xp, money, fate } = newcomer.clone();
    let postings = [(Account::Xp, xp), (Account::Money, money), (Account::Fate, fate)];
    let postings = postings.map(|(account, amount)| Posting::new(account, amount, "Imported")).into();
    let (rulebook, options) = (scene.rulebook(&viewer.campaign)?, &viewer.campaign.options);
    // Saved afresh, so that it holds only what the game knows, in the game's own order.
    let sheet = {
        let mut opened = rulebook.game.open(&sheet, Context { options, gear: &gear })?;
        opened.begin_new_ledger();
        opened.save()?
    };
    let created = Created { sheet, gear, postings, needs_approval: true };
    let id = CharacterId(scene.request.id.derive(0));
    let identity = Identity { id, owner, name, origin: Origin::Imported, attempt: 0 };
    let character = identity.embody(&*rulebook.game, options, &created)?;
    Ok((Character { profile, ..character }, created))
}

/// The sheet that a GM is asked to approve.
pub fn preview(scene: &Scene, gm: Gm, owner: MemberId, newcomer: &Newcomer) -> Result<Private> {
    let (rulebook, (character, created)) =
        (scene.rulebook(&gm.campaign)?, embody(scene, &gm, Some(owner), newcomer)?);
    let &Newcomer { xp, money, fate, .. } = newcomer;
    let view = TableView { open_fate: fate, ..sheet::table_view(scene, &gm, &rulebook, &character)? };
    // The balances come first, where no length of sheet can push them off the page.
    let claimed = claims(rulebook.terms(), gm.campaign.fate, &created);
    Ok(view.private(Balances::Owner { xp, money, fate }, 0).without_controls().noting(&claimed))
}

/// With no owner, it arrives as an NPC and nobody is told.
pub fn admit(scene: &mut Scene, gm: Gm, owner: Option<MemberId>, newcomer: &Newcomer) -> Result<Private> {
    let (mut character, created) = embody(scene, &gm, owner, newcomer)?;
    cast::ensure_free(scene.db, &gm, &character)?;
    cast::ensure_room(scene.db, &gm, owner.is_none(), 1)?;
    if let Some(owner) = owner {
        // The request may have come in a campaign's file, which can name anyone.
        if !access::is_present(scene.db, gm.campaign.id, owner)? {
            refuse!(
                "Its player hasn't played here yet. Approve it once they have used any command in this campaign."
            );
        }
        character.attempt = access::start_character(scene.db, gm.campaign.id, owner)?;
    }
    let (rulebook, books) = (scene.rulebook(&gm.campaign)?, open_books(scene, &gm, owner)?);
    enrol(scene, &gm, &books, &rulebook, (&character, &created), &mut *scene.dice(Stream::Secret))?;
    let name = bold(&character.name);
    let Some(owner) = owner else {
        let done = format!("{name} is here as an NPC. `/gm give` hands them to a player.");
        return Ok(receipt(gm, books.number(gm), audience(Told::Nobody), [done]));
    };
    let news = Public::text(format!("{name} joins the campaign from a file, played by {}.", mention(owner)));
    scene.announce(&gm, news.clone())?;
    if owner != scene.me {
        scene.tell(&gm, owner, news.clone().into())?;
    }
    Ok(news.into())
}
