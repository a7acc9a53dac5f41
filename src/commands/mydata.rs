//! `/mydata`: a member's own data in every server, to take away or to erase.

use serde::Serialize;

use super::answer::{Answer, Outcome, Result};
use super::definition::{Command, Handler};
use super::scene::Scene;
use super::{cast, transfer};
use crate::ids::{CampaignId, MemberId, ServerId};
use crate::refusal::refuse;
use crate::store::access::{self, Viewer};
use crate::store::campaigns::{self, Campaign};
use crate::store::drafts::{self, Draft};
use crate::store::macros::{self, Macro};
use crate::store::rolls::{self, Recipe, Roll, Trial, Visibility};
use crate::store::{characters, personal};
use crate::text;
use crate::time::Time;
use crate::views::Private;
use crate::views::action::{Action, Anywhere};
use crate::views::export::{self, CharacterFile, FORMAT};

pub const COMMANDS: &[Command] = &[
    Command {
        path: "mydata export",
        about: "Download your own data, as you may see it today",
        example: "/mydata export",
        options: &[],
        handler: Handler::Personal(export),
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
struct MemberFile {
    format: u32,
    member: MemberId,
    macros: Vec<Macro>,
    campaigns: Vec<Membership>,
    rolls: Vec<OwnRoll>,
}

#[derive(Serialize)]
struct Membership {
    id: CampaignId,
    name: String,
    server: ServerId,
    gm: bool,
    characters: Vec<CharacterFile>,
    drafts: Vec<Draft>,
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

fn membership(scene: &Scene, campaign: Campaign) -> Result<Membership> {
    let viewer = Viewer::from_afar(scene.db, campaign, scene.me)?;
    let Campaign { id, name, server, .. } = viewer.campaign.clone();
    let file = |own: characters::Listed| {
        transfer::character_file(scene, &viewer, cast::load(scene.db, &viewer, own.id)?)
    };
    let characters =
        characters::owned_by(scene.db, id, scene.me)?.into_iter().map(file).collect::<Result<_>>()?;
    let mut drafts = drafts::owned_by(scene.db, id, scene.me)?;
    // A former GM's unfinished advances may be an NPC's.
    drafts.retain(|draft| draft.character().is_none());
    Ok(Membership { id, name, server, gm: viewer.is_gm(), characters, drafts })
}

fn export(scene: &mut Scene) -> Outcome {
    let (db, member) = (scene.db, scene.me);
    let campaigns =
        campaigns::with_member(db, member)?.into_iter().map(|campaign| membership(scene, campaign));
    let campaigns = campaigns.collect::<Result<Vec<_>>>()?;
    let own = |roll: Roll| {
        let gm = campaigns.iter().any(|campaign| Some(campaign.id) == roll.campaign && campaign.gm);
        let result = roll.is_seen_by(member, gm).then_some(roll.summary);
        let (Recipe::Dice(rolled) | Recipe::Check(Trial { stat: rolled, .. })) = roll.recipe;
        OwnRoll { campaign: roll.campaign, at: roll.at, visibility: roll.visibility, rolled, result }
    };
    let rolls = rolls::by_member(db, member)?.into_iter().map(own).collect();
    let file = MemberFile { format: FORMAT, member, macros: macros::all(db, member)?, campaigns, rolls };
    Ok(Answer::aside(move || {
        Ok(export::json_download("All that I hold about you and that you may see.", "my data", &file)?.into())
    }))
}

fn ensure_no_campaign_is_orphaned(scene: &Scene) -> Result<()> {
    let mut sole = Vec::new();
    for campaign in campaigns::run_by(scene.db, scene.me, None)? {
        if access::gms(scene.db, campaign.id)?.len() == 1 {
            sole.push(campaign.name);
        }
    }
    if !sole.is_empty() {
        let names = text::list(sole.iter().take(10), ", ");
        refuse!(
            "You are the only GM of {names}. First hand over with /campaign add-gm, or use /campaign \
             delete and then purge."
        );
    }
    Ok(())
}

fn ask_to_erase(scene: &mut Scene) -> Outcome {
    ensure_no_campaign_is_orphaned(scene)?;
    let question = "Erase your data in **every** server? Your characters, drafts, rolls and macros go, and so \
                    do your id and your words in other people's ledgers. **This can't be undone.** \
                    `/mydata export` keeps a copy.";
    Ok(Private::text(question).buttons(Action::from(Anywhere::Erase).confirm("Erase everything")).into())
}

pub fn erase(scene: &mut Scene) -> Outcome {
    ensure_no_campaign_is_orphaned(scene)?;
    personal::erase(scene.db, scene.me)?;
    Ok(Answer::Refresh(Private::text(
        "Your data is erased. Messages already posted in Discord are Discord's, and stay.",
    )))
}
