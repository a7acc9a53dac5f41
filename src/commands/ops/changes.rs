//! Writing a change: its ledger entries, each checked for an overdraft, and its edits to sheets.

use crate::commands::frame::context::Context;
use crate::commands::frame::failure::Result;
use crate::ids::{ChangeNumber, MemberId};
use crate::refusal::{Refusal, refuse};
use crate::rules::{Account, Health, Sheet, SheetChange, Terms};
use crate::store::access::{Gm, Owned, Viewer};
use crate::store::changes::{ChangeHeader, ChangeKind, NewEntry, Recording, Told};
use crate::store::characters::{Character, CharacterSummary};
use crate::store::ledger::Pool;
use crate::store::{Db, ledger};
use crate::views::ledger::amount;
use crate::{limits, text};

pub struct ChangeWriter<'a> {
    db: &'a Db,
    pub recording: Recording<'a>,
}

/// The heading of a change that the caller makes now.
pub fn header(ctx: &Context, kind: ChangeKind, told: Told, summary: &str) -> ChangeHeader {
    let summary = text::shorten(summary, limits::REASON * 2).into();
    ChangeHeader { kind, author: Some(ctx.me), approver: None, at: ctx.now, told, reverses: None, summary }
}

impl ChangeHeader {
    /// Makes it the change of the member who asked for it, which the caller approved if they are someone else.
    pub fn asked_by(self, member: MemberId) -> Self {
        Self { author: Some(member), approver: self.author.filter(|&caller| caller != member), ..self }
    }
}

/// The table is told of what happens to any character that it knows of.
pub fn openly(character: &CharacterSummary) -> Told {
    if character.is_npc() { Told::Nobody } else { Told::Table }
}

/// A character with its sheet as it now stands.
pub fn with_sheet(character: &Character, sheet: &dyn Sheet) -> Result<Character, Refusal> {
    let listed = CharacterSummary { summary: sheet.summary(), ..character.listed.clone() };
    Ok(Character { listed, sheet: sheet.save()?, ..character.clone() })
}

/// Refuses a player's change that would bring their character back, by healing or by any other way.
fn ensure_the_dead_stay(ctx: &Context, viewer: &Viewer, before: &Character, after: &Character) -> Result<()> {
    if viewer.is_gm() || before.sheet == after.sheet {
        return Ok(());
    }
    let rulebook = ctx.rulebook(&viewer.campaign)?;
    let is_dead =
        |character| rulebook.open(&viewer.campaign, character).map(|sheet| sheet.health() == Health::Dead);
    if is_dead(before)? && !is_dead(after)? {
        refuse!(
            "{} is dead by their sheet, and only a GM can bring them back. Nothing changed.",
            before.name
        );
    }
    Ok(())
}

/// Records an edit that moves no balance.
pub fn edit<'a>(
    ctx: &Context<'a>,
    viewer: &Viewer,
    told: Told,
    summary: &str,
    before: &Character,
    after: &Character,
) -> Result<ChangeWriter<'a>> {
    if before == after {
        refuse!("{} is like that already, so nothing changed.", before.name);
    }
    ensure_the_dead_stay(ctx, viewer, before, after)?;
    let writer = ChangeWriter::begin(ctx, viewer, &header(ctx, ChangeKind::Edit, told, summary))?;
    writer.recording.edit(before, after)?;
    Ok(writer)
}

impl<'a> ChangeWriter<'a> {
    pub fn begin(ctx: &Context<'a>, viewer: &Viewer, header: &ChangeHeader) -> Result<Self> {
        let recording = Recording::begin(ctx.db, viewer.campaign.id, header)?;
        if let Some(gm) = viewer.gm() {
            ctx.note_change(gm.campaign.id, recording.number(gm));
        }
        Ok(Self { db: ctx.db, recording })
    }

    pub fn number(&self, gm: Gm) -> ChangeNumber {
        self.recording.number(gm)
    }

    /// Moves an account that its owner can see, and returns the new balance.
    pub fn post(
        &self,
        terms: &Terms,
        character: Owned,
        account: Account,
        change: i64,
        reason: &str,
    ) -> Result<i64> {
        let held = ledger::balance(self.db, character, account)?;
        self.checked(terms, &character, held, &NewEntry::new(&character, account, change, reason))
    }

    /// Moves any account, and returns the new balance.
    pub fn post_as_gm(
        &self,
        terms: &Terms,
        gm: Gm,
        character: &CharacterSummary,
        posted: &NewEntry,
    ) -> Result<i64> {
        self.checked(terms, character, ledger::any_balance(self.db, gm, character, posted.pool)?, posted)
    }

    /// Moves money from one character to another.
    pub fn transfer(
        &self,
        terms: &Terms,
        from: Owned,
        to: &CharacterSummary,
        money: i64,
        reason: &str,
    ) -> Result<i64> {
        // A player's ledger must not name an NPC.
        let entry = |own: &CharacterSummary, other: &CharacterSummary, change| NewEntry {
            other: (!other.is_npc()).then_some(other.id),
            ..NewEntry::new(own, Pool::Money, change, reason)
        };
        let held = ledger::balance(self.db, from, Account::Money)?;
        let left = self.checked(terms, &from, held, &entry(&from, to, -money))?;
        self.recording.post(&entry(to, &from, money))?;
        Ok(left)
    }

    /// Records what the rules made of an advance or a purchase: price, gear and sheet together.
    pub fn apply(
        &self,
        terms: &Terms,
        owned: Owned,
        before: &Character,
        mut after: Character,
        change: SheetChange,
    ) -> Result<()> {
        for posting in change.postings.iter().filter(|posting| posting.amount != 0) {
            self.post(terms, owned, posting.account, posting.amount, &posting.reason)?;
        }
        change.gear.into_iter().try_for_each(|item| after.gear.add(item))?;
        Ok(self.recording.edit(before, &after)?)
    }

    fn checked(
        &self,
        terms: &Terms,
        character: &CharacterSummary,
        held: i64,
        posted: &NewEntry,
    ) -> Result<i64> {
        if posted.amount.unsigned_abs() > limits::AMOUNT.unsigned_abs() {
            refuse!("One entry can be at most {}.", amount(terms, posted.pool, limits::AMOUNT));
        }
        cover(terms, character, posted.pool, held, -posted.amount)?;
        self.recording.post(posted)?;
        Ok(held + posted.amount)
    }
}

/// Refuses a cost that is more than is held.
pub fn cover(
    terms: &Terms,
    character: &CharacterSummary,
    pool: Pool,
    held: i64,
    cost: i64,
) -> Result<(), Refusal> {
    if cost > held {
        let (held, cost) = (amount(terms, pool, held), amount(terms, pool, cost));
        refuse!(
            "{} has {held}, and that takes {cost}. No balance goes below zero, so nothing changed.",
            character.name
        );
    }
    Ok(())
}
