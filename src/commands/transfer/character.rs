//! `/character export` and `import`.

use serde::Deserialize;

use super::guard::{self, Holds};
use crate::commands::answer::{Answer, Failure, Outcome, Result};
use crate::commands::create::{Identity, enrol, open_books};
use crate::commands::scene::Scene;
use crate::commands::{Stream, cast, sheet};
use crate::ids::{CharacterId, MemberId};
use crate::refusal::{Refusal, refuse};
use crate::rules::{Account, Context, Created, Gear, Posting, SavedSheet, Section, System};
use crate::store::access::{self, Gm, Viewer};
use crate::store::characters::{Character, Origin, Profile, Status};
use crate::store::ledger::{self, Balances, Entry, Window};
use crate::store::petitions::{self, Matter, Newcomer};
use crate::text;
use crate::views::export::{CharacterFile, download, json_download};
use crate::views::ledger::{amount, signed};
use crate::views::markdown::{bold, mention};
use crate::views::print::Printable;
use crate::views::sheet::TableView;
use crate::views::{Private, Public, inbox};

/// The latest entries that a printed sheet lists.
const PRINTED_ENTRIES: usize = 20;

pub fn character_file(scene: &Scene, viewer: &Viewer, mut character: Character) -> Result<CharacterFile> {
    if viewer.owned(&character).is_none() {
        character.sheet = character.sheet.public()?;
    }
    let balances = ledger::balances(scene.db, viewer, &character)?;
    let entries = ledger::entries(scene.db, viewer, &character, Window::ALL)?;
    Ok(CharacterFile::new(viewer.campaign.system, character, balances, entries))
}

pub fn export(scene: &mut Scene, viewer: &Viewer) -> Outcome {
    let character = cast::load_chosen(scene, viewer)?;
    let name = character.name.clone();
    let note = if viewer.is_gm() {
        "⚠️ This is a GM's copy, with the secret fate. Don't pass it to a player."
    } else {
        ""
    };
    let format = scene.args.raw("format").unwrap_or("json");
    if format == "json" {
        let file = character_file(scene, viewer, character)?;
        return Ok(Answer::aside(move || Ok(json_download(note, &name, &file)?.into())));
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
    let file: Incoming = guard::read(bytes, Holds::Character)?;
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
    let bytes = scene.args.upload("file")?.bytes.clone();
    Ok(Answer::aside(move || {
        let newcomer = read(&bytes, system, name)?;
        Ok(Answer::then(move |scene| {
            scene.at_table(campaign, |scene, viewer| petition(scene, viewer, newcomer))
        }))
    }))
}

fn petition(scene: &mut Scene, viewer: &Viewer, newcomer: Newcomer) -> Outcome {
    if let Some(gm) = viewer.gm() {
        return admit(scene, gm, scene.me, &newcomer).map(Answer::from);
    }
    let (campaign, name) = (&viewer.campaign, bold(&newcomer.name));
    let (character, _) = embody(scene, viewer, scene.me, &newcomer)?;
    cast::ensure_free(scene.db, viewer, &character)?;
    access::enrol(scene.db, campaign.id, scene.me)?;
    petitions::insert(scene.db, campaign.id, scene.me, scene.now, &Matter::Import(Box::new(newcomer)))?;
    scene.tell_gms(
        campaign.id,
        &inbox::notice(campaign, &format!("{} asks to import {name}.", mention(scene.me))),
    )?;
    Ok(Private::text(format!("{name} waits for a GM's approval. You will get a message either way.")).into())
}

fn embody(
    scene: &Scene,
    viewer: &Viewer,
    owner: MemberId,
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
    let identity = Identity { id, owner: Some(owner), name, origin: Origin::Imported, attempt: 0 };
    let character = identity.embody(&*rulebook.game, options, &created)?;
    Ok((Character { profile, ..character }, created))
}

/// The sheet that a GM is asked to approve.
pub fn preview(scene: &Scene, gm: Gm, owner: MemberId, newcomer: &Newcomer) -> Result<Private> {
    let (rulebook, (character, _)) = (scene.rulebook(&gm.campaign)?, embody(scene, &gm, owner, newcomer)?);
    let &Newcomer { xp, money, fate, .. } = newcomer;
    let view = TableView { open_fate: fate, ..sheet::table_view(scene, &gm, &rulebook, &character)? };
    // The balances come first, where no length of sheet can push them off the page.
    let balances = Balances::Owner { xp, money, fate };
    let claimed =
        format!("It claims {}.", crate::views::ledger::summary(rulebook.terms(), gm.campaign.fate, balances));
    let mut message = view.private(balances, 0).into_message();
    message.controls.clear();
    Ok(Private::new(message).noting(&claimed))
}

pub fn admit(scene: &mut Scene, gm: Gm, owner: MemberId, newcomer: &Newcomer) -> Result<Private> {
    // The request may have come in a campaign's file, which can name anyone.
    if !access::is_present(scene.db, gm.campaign.id, owner)? {
        refuse!(
            "Its player hasn't played here yet. Approve it once they have used any command in this campaign."
        );
    }
    let (mut character, created) = embody(scene, &gm, owner, newcomer)?;
    cast::ensure_free(scene.db, &gm, &character)?;
    cast::ensure_room(scene.db, &gm, false, 1)?;
    character.attempt = access::start_character(scene.db, gm.campaign.id, owner)?;
    let (rulebook, books) = (scene.rulebook(&gm.campaign)?, open_books(scene, &gm, Some(owner))?);
    enrol(scene, &gm, &books, &rulebook, (&character, &created), &mut *scene.dice(Stream::Secret))?;
    let news = Public::text(format!(
        "{} joins the campaign from a file, played by {}.",
        bold(&character.name),
        mention(owner)
    ));
    scene.announce(&gm, news.clone())?;
    if owner != scene.me {
        scene.tell(&gm, owner, news.clone().into())?;
    }
    Ok(news.into())
}
