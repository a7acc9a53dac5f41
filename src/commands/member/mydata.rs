//! `/mydata`: a member's own data in every server, to take away or to erase.

use std::collections::HashSet;

use itertools::join;
use serde::Serialize;

use crate::chat::Address;
use crate::commands::frame::answer::{Answer, Outcome};
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::failure::Result;
use crate::commands::frame::queues::Queue;
use crate::commands::ops::imports;
use crate::dice::Style;
use crate::ids::{CampaignId, MemberId, ServerId};
use crate::refusal::refuse;
use crate::store;
use crate::store::access::Viewer;
use crate::store::campaigns::Campaign;
use crate::store::drafts::Draft;
use crate::store::ledger::Entry;
use crate::store::outbox::{OnFailure, Sender};
use crate::store::personal::ErasureNotice;
use crate::store::rolls::{CheckRequest, Recipe, Roll, Visibility};
use crate::store::{Db, Removal, Rows, access, campaigns, characters, drafts, macros, personal, rolls};
use crate::text::Plain;
use crate::time::Time;
use crate::views::Private;
use crate::views::action::{Action, Anywhere};
use crate::views::export;
use crate::views::export::{CharacterFile, FORMAT};
use crate::views::markdown::{bold, clipped};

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

#[derive(Serialize)]
struct MemberFile<'a> {
    format: u32,
    member: MemberId,
    style: Option<Style>,
    macros: Vec<SavedRoll>,
    campaigns: Vec<Membership<'a>>,
    rolls: Rows<'a, OwnRoll>,
}

#[derive(Serialize)]
struct SavedRoll {
    name: String,
    dice: String,
    style: Style,
}

#[derive(Serialize)]
struct Membership<'a> {
    id: CampaignId,
    name: String,
    server: ServerId,
    gm: bool,
    characters: Rows<'a, CharacterFile<Rows<'a, Entry>>>,
    drafts: Rows<'a, Draft>,
}

#[derive(Serialize)]
struct OwnRoll {
    campaign: Option<CampaignId>,
    at: Time,
    visibility: Visibility,
    /// The dice as they were typed, or the stat. A requested check's difficulty is the GM's.
    rolled: String,
    /// Left out of a blind roll.
    result: Option<String>,
}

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
    }
}

fn export(ctx: &mut Context) -> Outcome {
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
        rolls,
    };
    Ok(export::json_download("All that I hold about you and that you may see.", "my data", &file)?.into())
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

fn ask_to_erase(ctx: &mut Context) -> Outcome {
    ensure_no_campaign_is_orphaned(ctx)?;
    let question = "Erase your data in **every** server? The characters that you made, your drafts, rolls and macros go, \
                    and so do your id and the reasons that you gave as a player. A character that someone else made \
                    returns to the GMs, who are told how many characters and drafts were erased. **This can't be \
                    undone.** `/mydata export` keeps a copy.";
    Ok(Private::text(question).buttons(Action::from(Anywhere::Erase).confirm("Erase everything")).into())
}

pub fn erase(ctx: &mut Context) -> Outcome {
    ensure_no_campaign_is_orphaned(ctx)?;
    let member = ctx.me;
    personal::begin(ctx.db, member, ctx.now)?;
    Ok(Answer::queued(Queue::Removal, move |job| {
        let mut departures = Vec::new();
        let erased = personal::erase(job.store, member, &mut departures);
        let news = if job.shared.cleaner.take_over_if_failed(Removal::Member(member), erased) {
            "Your data is erased. Messages already posted in Discord are Discord's, and stay."
        } else {
            "A fault on my side has stopped the erasure part way. I'll finish it as soon as I can, and you needn't \
             ask again."
        };
        Ok(Answer::next_transaction(move |ctx| {
            departures.iter().try_for_each(|departure| tell_gms(ctx, departure))?;
            Ok(Answer::Refresh(Private::text(news)))
        }))
    }))
}

fn tell_gms(ctx: &mut Context, ErasureNotice { campaign, summary, returned }: &ErasureNotice) -> Result<()> {
    let returned = returned.iter().map(|name| {
        format!("{}, whom someone else made, is an NPC until `/gm give` hands them on.", bold(name))
    });
    let notice = Private::text(summary)
        .noting(&clipped(returned, 1_500))
        .noting(&format!("-# {}", Plain(&campaign.name)));
    access::gms(ctx.db, campaign.id)?.into_iter().try_for_each(|gm| {
        // Even a letter on its way must not hold the erased id.
        let from = Sender { campaign: Some(campaign.id), author: gm, watch: OnFailure::Nobody, panel: None };
        ctx.send(Address::Member(gm), notice.clone().into_message(), from)
    })
}
