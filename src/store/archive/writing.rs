//! Writes a checked archive into a new campaign, a little at a time.

use serde_json::value::RawValue;

use super::{
    ChangeRecord, CharacterRecord, DraftRecord, EditRecord, InboxRecord, JournalRecord, MemberRecord,
    RollRecord, RulesRecord,
};
use crate::ids::{CampaignId, ChannelId, RequestId};
use crate::store::changes::{self, ChangeHeader, NewEntry, Recording};
use crate::store::characters::{self, CharacterSummary};
use crate::store::inbox_items::InboxKind;
use crate::store::journal::{self, Matter, notes};
use crate::store::takeovers::{self, Takeover};
use crate::store::{Db, Result, drafts, house_rules, inbox_items, rolls};

/// What one transaction may write, counting one for each row and for each KiB. It takes a few milliseconds, which is
/// all that another member's roll then waits.
const STEP: usize = 400;

fn weight(bytes: usize) -> usize {
    1 + (bytes >> 10)
}

/// A row or so of a campaign, with the ids that it has in the database.
pub enum Piece {
    Rules(RulesRecord),
    Member(MemberRecord),
    Character(CharacterRecord),
    /// The numbers have no gaps, so a change gets its own again.
    Header(ChangeHeader),
    /// Of the last header's change.
    Entry(NewEntry),
    /// Of the last header's change.
    Edit(EditRecord),
    Roll(RollRecord),
    Draft(RequestId, DraftRecord),
    Inbox(InboxRecord),
    Takeover(Takeover),
    Journal(RequestId, JournalRecord),
}

#[derive(Default)]
pub struct Batch {
    pieces: Vec<Piece>,
    weight: usize,
}

impl Batch {
    pub fn push(&mut self, piece: Piece) {
        self.weight += piece.weight();
        self.pieces.push(piece);
    }

    /// Whether it is as much as one transaction should write.
    pub fn is_full(&self) -> bool {
        self.weight >= STEP
    }

    pub fn write(self, db: &Db, campaign: CampaignId, home: ChannelId) -> Result<()> {
        let mut recording = None;
        self.pieces.into_iter().try_for_each(|piece| piece.write(db, campaign, home, &mut recording))
    }
}

impl ChangeRecord {
    /// One change can be more than a transaction should write.
    pub fn into_pieces(self) -> impl Iterator<Item = Piece> {
        let Self { kind, author, approver, at, told, reverses, summary, entries, edits, .. } = self;
        std::iter::once(Piece::Header(ChangeHeader { kind, author, approver, at, told, reverses, summary }))
            .chain(entries.into_iter().map(Piece::Entry))
            .chain(edits.into_iter().map(Piece::Edit))
    }
}

impl Piece {
    fn weight(&self) -> usize {
        match self {
            Self::Rules(rules) => weight(rules.text.len() + rules.summary.len()),
            // Gear and a profile take several more.
            Self::Character(one) => {
                8 + weight(one.sheet.json().len() + one.portrait.as_ref().map_or(0, |jpeg| jpeg.0.len()))
            }
            Self::Header(_) | Self::Entry(_) => 1,
            Self::Edit(edit) => {
                weight(edit.before.iter().chain(&edit.after).map(|side| side.get().len()).sum())
            }
            Self::Roll(roll) => 1 + weight(roll.text.len()),
            Self::Draft(_, draft) => 4 + weight(draft.steps.get().len()),
            Self::Inbox(InboxRecord { kind: InboxKind::Import(imported), .. }) => {
                8 + weight(imported.sheet.json().len())
            }
            // Each word goes into the index.
            Self::Journal(_, JournalRecord { matter: Matter::Note(note), picture, .. }) => {
                4 + note.text.len() / 40 + weight(picture.as_ref().map_or(0, |jpeg| jpeg.0.len()))
            }
            Self::Member(_) | Self::Inbox(_) | Self::Takeover(_) | Self::Journal(..) => 2,
        }
    }

    fn write<'a>(
        self,
        db: &'a Db,
        campaign: CampaignId,
        home: ChannelId,
        recording: &mut Option<Recording<'a>>,
    ) -> Result<()> {
        let last_change = || recording.map_or_else(|| Recording::resume(db, campaign), Ok);
        match self {
            Self::Rules(RulesRecord { id, previous, summary, text }) => {
                house_rules::propose(db, campaign, &house_rules::Revision { id, previous, summary }, &text)?;
                house_rules::adopt(db, campaign, id)
            }
            // Only the importer is present until the others turn up, so that a file can't have strangers messaged.
            Self::Member(MemberRecord { id, started, active }) => {
                let sql = "INSERT INTO members (campaign, member, present, started, active) VALUES (?1, ?2, 0, ?3, ?4)
                           ON CONFLICT DO UPDATE SET started = ?3, active = ?4";
                db.run(sql, (campaign, id, started, active)).map(drop)
            }
            Self::Character(one) => character(db, campaign, one),
            Self::Header(header) => Recording::begin(db, campaign, &header).map(|new| *recording = Some(new)),
            Self::Entry(entry) => last_change()?.post(&entry),
            Self::Edit(EditRecord { character, part, before, after }) => {
                let [before, after] = [before, after].map(|side| side.as_deref().map(RawValue::to_string));
                last_change()?.note_edit(character, &changes::Edit { part, before, after })
            }
            Self::Roll(one) => rolls::insert(db, &roll(campaign, one)),
            Self::Draft(id, DraftRecord { owner, rules, asked_gm, waiting, plan, steps }) => {
                let (channel, message, revision, steps) = (home, None, 1, serde_json::from_str(steps.get())?);
                let draft = drafts::Draft {
                    id,
                    owner,
                    channel,
                    message,
                    rules,
                    revision,
                    asked_gm,
                    waiting,
                    plan,
                    steps,
                };
                drafts::save(db, campaign, &draft)
            }
            Self::Inbox(InboxRecord { member, at, kind }) => {
                inbox_items::insert(db, campaign, member, at, &kind)
            }
            Self::Takeover(claim) => takeovers::insert(db, campaign, claim),
            Self::Journal(id, JournalRecord { at, after, matter, picture }) => {
                journal::add_after(db, campaign, (id, at, after), &matter)?;
                picture.map_or(Ok(()), |jpeg| notes::set_picture(db, campaign, id, &jpeg.0))
            }
        }
    }
}

fn character(db: &Db, campaign: CampaignId, archived: CharacterRecord) -> Result<()> {
    let CharacterRecord {
        id,
        name,
        owner,
        status,
        summary,
        origin,
        attempt,
        awards,
        sheet,
        gear,
        profile,
        stance,
        counters,
        ..
    } = archived;
    let listed = CharacterSummary { id, owner, name, status, summary };
    let character = characters::Character {
        attempt,
        profile,
        stance,
        counters,
        ..characters::Character::new(listed, origin, sheet, gear)
    };
    characters::insert(db, campaign, &character)?;
    // What a member's erasure left has no key, and so comes first in a list.
    let sql = "UPDATE characters SET awards = ?, key = iif(status = 'erased' AND sheet = '{}', '', key) WHERE id = ?";
    db.run(sql, (awards, id))?;
    archived.portrait.map_or(Ok(()), |jpeg| characters::set_portrait(db, &character, Some(&jpeg.0)))
}

fn roll(campaign: CampaignId, roll: RollRecord) -> rolls::Roll {
    let RollRecord {
        id,
        number,
        member,
        character,
        name,
        visibility,
        revealed,
        at,
        recipe,
        summary,
        text,
        brief,
        luck,
    } = roll;
    let (campaign, room) = (Some(campaign), rolls::Room::Table);
    rolls::Roll {
        id,
        campaign,
        room,
        number,
        member,
        character,
        name,
        visibility,
        revealed,
        at,
        luck,
        recipe,
        summary,
        text: rolls::stored_markdown(text),
        brief,
    }
}
