//! An archive's ids. In a file they count from 1, and in a database they derive from the import's request.

use super::{ChangeRecord, DraftRecord, InboxRecord, MemberRecord, RollRecord};
use crate::ids::{CharacterId, RequestId, RulesId};
use crate::refusal::{Refusal, refusal, refuse};
use crate::store::drafts::Plan;
use crate::store::inbox_items::InboxKind;
use crate::store::journal::Matter;
use crate::store::rolls::{CheckRequest, Recipe};

/// Each kind of thing has its own run of ids, so that those which a player sees can't count the hidden ones.
#[derive(Clone, Copy, strum::EnumCount)]
pub enum IdRange {
    Players,
    Npcs,
    Rules,
    Rolls,
    Drafts,
    NpcDrafts,
    Journal,
    HiddenNotes,
}

impl IdRange {
    pub fn id(self, request: RequestId, nth: usize) -> u64 {
        request.derive(nth * <Self as strum::EnumCount>::COUNT + self as usize)
    }

    /// In rising order, because ids break ties between rolls and between drafts.
    pub fn ids(self, request: RequestId, count: usize) -> std::vec::IntoIter<u64> {
        let mut ids: Vec<_> = (0..count).map(|nth| self.id(request, nth)).collect();
        ids.sort_unstable();
        ids.into_iter()
    }
}

/// The new id for each old one of some kind.
pub struct Renaming {
    kind: &'static str,
    /// Sorted.
    ids: Vec<(u64, u64)>,
}

impl Renaming {
    pub fn of(kind: &'static str, pairs: impl IntoIterator<Item = (u64, u64)>) -> Result<Self, Refusal> {
        let mut ids = Vec::from_iter(pairs);
        ids.sort_unstable();
        if let Some([(id, _), _]) = ids.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            refuse!("That file has more than one {kind} with the id {id}.");
        }
        Ok(Self { kind, ids })
    }

    pub fn get(&self, id: u64) -> Result<u64, Refusal> {
        let place = self.ids.binary_search_by_key(&id, |(old, _)| *old);
        let place =
            place.map_err(|_| refusal!("That file refers to {} {id}, but doesn't hold it.", self.kind))?;
        Ok(self.ids[place].1)
    }
}

impl DraftRecord {
    /// The character being advanced. A creation has none yet.
    pub fn character(&self) -> Option<CharacterId> {
        if let Plan::Advance { character, .. } = self.plan { Some(character) } else { None }
    }
}

/// Renames what each part of an archive refers to, and refuses a reference to something that isn't there.
pub struct Ids {
    pub characters: Renaming,
    pub rules: Renaming,
}

impl Ids {
    pub fn character(&self, id: &mut CharacterId) -> Result<(), Refusal> {
        self.characters.get(id.0).map(|new| id.0 = new)
    }

    pub fn rules<'a>(&self, ids: impl IntoIterator<Item = &'a mut RulesId>) -> Result<(), Refusal> {
        ids.into_iter().try_for_each(|id| self.rules.get(id.0).map(|new| id.0 = new))
    }

    fn characters<'a>(&self, ids: impl IntoIterator<Item = &'a mut CharacterId>) -> Result<(), Refusal> {
        ids.into_iter().try_for_each(|id| self.character(id))
    }

    pub fn member(&self, member: &mut MemberRecord) -> Result<(), Refusal> {
        self.characters(&mut member.active)
    }

    pub fn change(&self, change: &mut ChangeRecord) -> Result<(), Refusal> {
        for entry in &mut change.entries {
            self.characters(std::iter::once(&mut entry.character).chain(&mut entry.other))?;
        }
        self.characters(change.edits.iter_mut().map(|edit| &mut edit.character))
    }

    pub fn draft(&self, draft: &mut DraftRecord) -> Result<(), Refusal> {
        if let Plan::Advance { character, .. } = &mut draft.plan {
            self.character(character)?;
        }
        self.rules(&mut draft.rules)
    }

    pub fn inbox_item(&self, item: &mut InboxRecord, rolls: &Renaming) -> Result<(), Refusal> {
        match &mut item.kind {
            InboxKind::Fate { character, .. }
            | InboxKind::Gear { character, .. }
            | InboxKind::Sale { character, .. }
            | InboxKind::Wound { character, .. } => self.character(character),
            InboxKind::Payment { from, to, .. } => self.characters([from, to]),
            InboxKind::Roll(id) => rolls.get(id.0).map(|new| id.0 = new),
            InboxKind::Import(_) => Ok(()),
        }
    }

    pub fn matter(&self, matter: &mut Matter) -> Result<(), Refusal> {
        match matter {
            Matter::Note(note) => self.characters(&mut note.holder),
            Matter::Fight(fight) => self.characters(&mut fight.fallen),
            Matter::Session(_) => Ok(()),
        }
    }

    pub fn roll(&self, roll: &mut RollRecord) -> Result<(), Refusal> {
        if let Recipe::Check(CheckRequest { against: Some((opponent, _)), .. }) = &mut roll.recipe {
            self.character(opponent)?;
        }
        self.characters(&mut roll.character)
    }
}

/// An id for each thing: from the first run if the table knows of it, and from the second if it is hidden.
pub fn by_sight(request: RequestId, hidden: &[bool], runs: [IdRange; 2]) -> impl Iterator<Item = u64> {
    let (count, [open, secret]) = (hidden.iter().filter(|hidden| **hidden).count(), runs);
    let (mut open, mut secret) = (open.ids(request, hidden.len() - count), secret.ids(request, count));
    hidden.iter().filter_map(move |hidden| if *hidden { secret.next() } else { open.next() })
}
