//! A member's own data: its file, and its erasure.

use serde::Serialize;

use super::action::{Action, Anywhere};
use super::export::{self, CharacterFile};
use super::markdown::clipped;
use super::{DirectMessage, Private};
use crate::dice::Style;
use crate::ids::{CampaignId, MemberId, ServerId};
use crate::store::Rows;
use crate::store::drafts::Draft;
use crate::store::journal::notes::KeptNote;
use crate::store::ledger::Entry;
use crate::store::personal::ErasureNotice;
use crate::store::rolls::Visibility;
use crate::text::{Markdown, md};
use crate::time::Time;

#[derive(Serialize)]
pub struct MemberFile<'a> {
    pub format: u32,
    pub member: MemberId,
    pub style: Option<Style>,
    pub macros: Vec<SavedRoll>,
    pub campaigns: Vec<Membership<'a>>,
    pub rolls: Rows<'a, OwnRoll>,
    pub notes: Rows<'a, KeptNote>,
    pub notifications: bool,
}

#[derive(Serialize)]
pub struct SavedRoll {
    pub name: String,
    pub dice: String,
    pub style: Style,
}

#[derive(Serialize)]
pub struct Membership<'a> {
    pub id: CampaignId,
    pub name: String,
    pub server: ServerId,
    pub gm: bool,
    pub characters: Rows<'a, CharacterFile<Rows<'a, Entry>>>,
    pub drafts: Rows<'a, Draft>,
    /// Those that were given to one of their characters.
    pub handouts: Rows<'a, KeptNote>,
}

#[derive(Serialize)]
pub struct OwnRoll {
    pub campaign: Option<CampaignId>,
    pub at: Time,
    pub visibility: Visibility,
    /// The dice as they were typed, or the stat. A requested check's difficulty is the GM's.
    pub rolled: String,
    /// Left out of a blind roll.
    pub result: Option<String>,
}

impl MemberFile<'_> {
    pub fn download(&self) -> Result<Private, export::Error> {
        export::json_download("All that I hold about you and that you may see.", "my data", self)
    }
}

pub fn ask_to_erase() -> Private {
    let question = "Erase your data in **every** server? The characters that you made, your drafts, notes, rolls and macros go, \
                    and so do your id and the reasons that you gave as a player. A character that someone else made \
                    returns to the GMs, who are told how many characters and drafts were erased. **This can't be \
                    undone.** `/mydata export` keeps a copy.";
    Private::text(question).buttons(Action::from(Anywhere::Erase).confirm("Erase everything"))
}

pub fn erased(is_finished: bool) -> Private {
    Private::text(if is_finished {
        "Your data is erased. Messages already posted in Discord are Discord's, and stay."
    } else {
        "A fault on my side has stopped the erasure part way. I'll finish it as soon as I can, and you needn't \
         ask again."
    })
}

pub fn notice(ErasureNotice { campaign, summary, returned }: &ErasureNotice) -> DirectMessage {
    let returned = returned
        .iter()
        .map(|name| md!("**{}**, whom someone else made, is an NPC until `/gm give` hands them on.", name));
    DirectMessage::text(Markdown::of(summary)).noting([clipped(returned, 1_500), md!("-# {}", campaign.name)])
}
