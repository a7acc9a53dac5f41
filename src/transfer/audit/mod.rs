//! Checks that a campaign's file holds nothing that play here could not have produced.
//!
//! It takes one item at a time, and remembers only what later items are checked against.

mod characters;
mod journal;
mod ledger;
mod members;
mod pending;
mod rolls;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use serde::Deserialize;

use self::characters::Cast;
use self::ledger::Ledger;
use self::members::Members;
use super::document::Document;
use super::{Error, Result, guard};
use crate::ids::{MemberId, RequestId};
use crate::limits::import as most;
use crate::refusal::{Refusal, refusal, refuse};
use crate::rules::file::upgrade_format_1;
use crate::rules::{Game, System};
use crate::store::archive::{
    ChangeRecord, CharacterRecord, DraftRecord, Header, IdRange, Ids, InboxRecord, JournalRecord,
    MemberRecord, Piece, Renaming, RollRecord, RulesRecord, by_sight,
};
use crate::store::characters::Status;
use crate::store::format_1;
use crate::store::format_1::FileUpgrade;
use crate::store::inbox_items::InboxKind;
use crate::store::journal::Matter;
use crate::store::journal::notes::SeenBy;
use crate::store::takeovers::{Takeover, TakeoverState};
use crate::views::export::ImportCounts;
use crate::{limits, text};

/// Each list that has a limit on its length, and what a refusal calls its items.
const LENGTHS: [(&str, &str, usize); 7] = [
    ("characters", "characters, with the retired and the erased", most::CHARACTERS),
    ("members", "members", most::LIST),
    ("drafts", "drafts", most::LIST),
    ("petitions", "requests in the inbox", most::LIST),
    ("takeovers", "takeovers", most::LIST),
    ("rolls", "rolls", most::ROLLS),
    ("rules", "sets of rules", limits::RULES_UPLOADS),
];

/// Takes each piece once it has passed its checks and been given new ids.
type Accept<'a> = &'a mut dyn FnMut(Piece) -> Result<()>;

/// The fields of a character or a set of rules that are read first, so that new ids are ready for whatever refers
/// to them.
#[derive(Deserialize)]
struct Identity {
    id: u64,
    owner: Option<MemberId>,
}

pub struct Audit<'a> {
    pub header: Header,
    pub system: &'static System,
    document: &'a Document<'a>,
    request: RequestId,
    ids: Ids,
    upgrade: Option<FileUpgrade>,
    members: Members,
    ledger: Ledger,
    npcs: HashSet<u64>,
}

impl<'a> Audit<'a> {
    /// Checks what can be checked before anything is written.
    pub fn begin(document: &'a Document, request: RequestId) -> Result<Self> {
        let mut header: Header = document.fields()?;
        let (system, upgrade) =
            (System::find(&header.system)?, (header.format == 1).then(FileUpgrade::default));
        header.name =
            text::one_line(if upgrade.is_some() { format_1::visible(&header.name) } else { &header.name });
        if text::is_blank(&header.name) || header.name.chars().count() > limits::NAME {
            refuse!("In that file, the campaign's name must have 1 to {} characters.", limits::NAME);
        }
        for (list, items, most) in LENGTHS {
            guard::count(items, document.count(list)?, most)?;
        }
        let (characters, rules) =
            (document.all::<Identity>("characters")?, document.all::<Identity>("rules")?);
        let is_npc: Vec<_> = characters.iter().map(|character| character.owner.is_none()).collect();
        let new_ids = by_sight(request, &is_npc, [IdRange::Players, IdRange::Npcs]);
        let ids = Ids {
            characters: Renaming::of("character", characters.iter().map(|one| one.id).zip(new_ids))?,
            rules: Renaming::of(
                "set of rules",
                rules.iter().map(|one| one.id).zip(IdRange::Rules.ids(request, rules.len())),
            )?,
        };
        ids.rules(&mut header.rules_in_force)?;
        let (members, ledger, npcs) = (Members::default(), Ledger::default(), HashSet::new());
        Ok(Self { header, system, document, request, ids, upgrade, members, ledger, npcs })
    }

    /// Checks the rest of the file, and hands each piece to `accept`. A refusal can come after any number of
    /// pieces, so the caller must be able to take them back.
    pub fn run(mut self, accept: Accept) -> Result<ImportCounts> {
        let game = self.rules(accept)?;
        let mut counts = ImportCounts {
            characters: 0,
            npcs: 0,
            retired: 0,
            changes: self.document.count("changes")?,
            rolls: self.document.count("rolls")?,
        };
        self.characters(&*game, &mut counts, accept)?;
        self.changes(accept)?;
        let rolls = self.rolls(accept)?;
        self.drafts(accept)?;
        self.inbox(&*game, &rolls, accept)?;
        self.takeovers(accept)?;
        self.journal(accept)?;
        self.document.each("members", |_, mut member: MemberRecord| {
            self.ids.member(&mut member)?;
            self.members.list(&member)?;
            accept(Piece::Member(member))
        })?;
        self.members.unlisted().try_for_each(|member| accept(Piece::Member(member)))?;
        Ok(counts)
    }

    /// Loads every set of rules, and returns the game as it is now played.
    fn rules(&self, accept: Accept) -> Result<Arc<dyn Game>> {
        let mut in_force = self.system.built_in();
        self.document.each("rules", |_, mut rules: RulesRecord| {
            self.ids.rules(std::iter::once(&mut rules.id).chain(&mut rules.previous))?;
            if rules.text.len().max(rules.summary.len()) > limits::SMALL_FILE {
                refuse!(
                    "In that file, a set of rules is over the limit of {} MiB.",
                    limits::SMALL_FILE >> 20
                );
            }
            if self.upgrade.is_some() {
                rules.text = upgrade_format_1(self.system, &rules.text).map_err(Error::Rules)?;
            }
            let game;
            (rules.text, game) = self.system.admit(&rules.text).map_err(Error::Rules)?;
            if self.header.rules_in_force == Some(rules.id) {
                in_force = Ok(game);
            }
            accept(Piece::Rules(rules))
        })?;
        in_force.map_err(Error::Rules)
    }

    /// Adds to `counts` each character that a command can find, and each that had to be retired.
    fn characters(&mut self, game: &dyn Game, counts: &mut ImportCounts, accept: Accept) -> Result<()> {
        let mut cast = Cast::default();
        self.document.each("characters", |_, mut character: CharacterRecord| {
            if let Some(upgrade) = &mut self.upgrade {
                upgrade.character(&mut character);
                // The first release's undo could bring any number back into play.
                counts.retired += usize::from(cast.retire_if_full(&mut character));
            }
            self.ids.character(&mut character.id)?;
            cast.admit(game, &mut character)?;
            self.ledger.note_claim(&character);
            match character.owner {
                Some(owner) => self.members.name(owner)?,
                None => _ = self.npcs.insert(character.id.0),
            }
            if !matches!(character.status, Status::Erased | Status::Campaign) {
                let count = if character.owner.is_some() { &mut counts.characters } else { &mut counts.npcs };
                *count += 1;
            }
            accept(Piece::Character(character))
        })
    }

    fn changes(&mut self, accept: Accept) -> Result<()> {
        if let Some(upgrade) = &mut self.upgrade {
            self.document.each("changes", |_, change| {
                Ok(guard::count("changes of owner", upgrade.survey(&change), most::LIST)?)
            })?;
        }
        self.document.each("changes", |_, mut change: ChangeRecord| {
            if let Some(upgrade) = &mut self.upgrade {
                upgrade.change(&mut change);
            }
            self.ids.change(&mut change)?;
            self.ledger.add(&mut change)?;
            change.author.into_iter().chain(change.approver).try_for_each(members::ensure_possible)?;
            let edited =
                change.edits.iter_mut().try_for_each(|edit| characters::edit(edit, &mut self.members));
            edited.map_err(within(format_args!("Change #{}", change.number)))?;
            change.into_pieces().try_for_each(&mut *accept)
        })?;
        Ok(std::mem::take(&mut self.ledger).close()?)
    }

    fn rolls(&self, accept: Accept) -> Result<Renaming> {
        let count = self.document.count("rolls")?;
        let mut ids: Vec<_> = IdRange::Rolls.ids(self.request, count).map(|new| (0, new)).collect();
        let (mut unused, mut numbers) = (ids.iter_mut(), HashSet::new());
        self.document.each("rolls", |place, mut roll: RollRecord| {
            if let Some(upgrade) = &self.upgrade {
                upgrade.roll(&mut roll);
            }
            if let Some((old, new)) = unused.next() {
                *old = std::mem::replace(&mut roll.id.0, *new);
            }
            self.ids.roll(&mut roll)?;
            members::ensure_possible(roll.member)?;
            rolls::audit(&mut roll, &mut numbers).map_err(within(format_args!("Roll {place}")))?;
            accept(Piece::Roll(roll))
        })?;
        Ok(Renaming::of("roll", ids)?)
    }

    fn drafts(&mut self, accept: Accept) -> Result<()> {
        let (mut begun, mut hidden) = (HashMap::<_, usize>::new(), Vec::new());
        self.document.each("drafts", |_, mut draft: DraftRecord| {
            self.ids.draft(&mut draft)?;
            hidden.push(draft.character().is_some_and(|id| self.npcs.contains(&id.0)));
            let begun = begun.entry((draft.owner, draft.character())).or_default();
            *begun += 1;
            Ok(guard::count("drafts of one member", *begun, limits::DRAFTS)?)
        })?;
        let ids: Vec<_> = by_sight(self.request, &hidden, [IdRange::Drafts, IdRange::NpcDrafts]).collect();
        self.document.each("drafts", |place, mut draft: DraftRecord| {
            self.ids.draft(&mut draft)?;
            self.members.name(draft.owner)?;
            pending::draft(&mut draft).map_err(within(format_args!("Draft {place}")))?;
            // SQLite reads the top bit as a sign, which sorts these drafts before any that are begun later.
            accept(Piece::Draft(RequestId(ids[place - 1] | 1 << 63), draft))
        })
    }

    fn inbox(&mut self, game: &dyn Game, rolls: &Renaming, accept: Accept) -> Result<()> {
        self.document.each("petitions", |place, mut item: InboxRecord| {
            if let (Some(_), InboxKind::Import(character)) = (&self.upgrade, &mut item.kind) {
                format_1::damage::imported(character);
            }
            self.ids.inbox_item(&mut item, rolls)?;
            self.members.name(item.member)?;
            pending::inbox_item(game, &mut item)
                .map_err(within(format_args!("Request {place} in the inbox")))?;
            accept(Piece::Inbox(item))
        })
    }

    /// A file of format 1 has no journal.
    fn journal(&self, accept: Accept) -> Result<()> {
        if !self.document.has("journal") {
            return Ok(());
        }
        let (count, changes) = (self.document.count("journal")?, self.document.count("changes")?);
        guard::count("rows in its journal", count, most::JOURNAL)?;
        let (mut journal, mut seen, mut hidden) = (journal::Journal::default(), 0, 0);
        self.document.each("journal", |place, mut row: JournalRecord| {
            self.ids.matter(&mut row.matter)?;
            journal.add(&mut row, changes).map_err(within(format_args!("Row {place} of the journal")))?;
            let (range, nth) = match &row.matter {
                Matter::Note(note) if note.seen_by != SeenBy::Table => (IdRange::HiddenNotes, &mut hidden),
                _ => (IdRange::Journal, &mut seen),
            };
            *nth += 1;
            accept(Piece::Journal(RequestId(range.id(self.request, *nth)), row))
        })
    }

    fn takeovers(&self, accept: Accept) -> Result<()> {
        self.document.each("takeovers", |_, mut claim: Takeover| {
            claim.claimant.into_iter().try_for_each(members::ensure_possible)?;
            // A takeover that was pending against the old campaign must not hand over the new one.
            if claim.outcome == TakeoverState::Pending {
                claim.outcome = TakeoverState::Lapsed;
            }
            accept(Piece::Takeover(claim))
        })
    }
}

/// Says which part of the file a refusal is about.
pub fn within(part: impl std::fmt::Display) -> impl FnOnce(Refusal) -> Refusal {
    move |Refusal(problem)| refusal!("{}: {problem}", text::shorten(&part.to_string(), limits::REASON))
}
