//! `/gm undo` and `/gm log`. An undo adds a change that reverses another whole, and deletes nothing.

use itertools::join;

use crate::commands::frame::answer::PrivateAnswer;
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::failure::{Failure, Result, stale};
use crate::commands::frame::param::{Param, Suggestions};
use crate::commands::ops::awards::ensure_xp_unused;
use crate::commands::ops::changes::{ChangeWriter, header};
use crate::commands::ops::notify::tell;
use crate::commands::ops::roster;
use crate::ids::{ChangeNumber, RequestId};
use crate::limits;
use crate::refusal::{refusal, refuse};
use crate::rules::{SheetContext, Terms};
use crate::store::access::Gm;
use crate::store::changes::{Change, ChangeHeader, ChangeKind, Effect, NewEntry, Told};
use crate::store::characters::{Character, Status};
use crate::store::ledger::Pool;
use crate::store::{changes, characters, drafts, ledger};
use crate::text::Plain;
use crate::views::Private;
use crate::views::action::{Action, ForGm};
use crate::views::changes::{PAGE, audience, describe, log, undo_question};
use crate::views::ledger::{amount, signed};
use crate::views::markdown::{bold, clipped};

pub const COMMANDS: &[Command] = &[
    Command {
        path: "gm undo",
        about: "Reverse what you just did, or a chosen change",
        example: "/gm undo entry:12",
        options: &[Param::suggested("entry", "Its number in a ledger or the log", Suggestions::Changes)],
        handler: Handler::Gm(undo),
    },
    Command {
        path: "gm log",
        about: "List every change to ledgers and sheets",
        example: "/gm log",
        options: &[],
        handler: Handler::Gm(|ctx, gm| log_page(ctx, gm, 0).map(PrivateAnswer::from)),
    },
];

pub fn log_page(ctx: &mut Context, gm: Gm, page: usize) -> Result<Private> {
    let latest = changes::latest(ctx.db, gm, page.saturating_mul(PAGE), PAGE + 1)?;
    Ok(log(gm, ctx.rulebook(&gm.campaign)?.terms(), &latest, page))
}

fn undo(ctx: &mut Context, gm: Gm) -> Result<PrivateAnswer> {
    let Some(typed) = ctx.args.text("entry") else {
        let last = changes::last_by(ctx.db, gm)?;
        let last = last.ok_or_else(|| {
            refusal!("You have no change left to undo. The entry option picks someone else's.")
        })?;
        if ctx.just_made(gm.campaign.id) == Some(last.number) {
            return reverse(ctx, gm, &last).map(PrivateAnswer::from);
        }
        ensure_reversible(&last)?;
        return Ok(undo_question(gm, ctx.rulebook(&gm.campaign)?.terms(), &last).into());
    };
    // A suggestion's whole label, which starts with the number, can arrive in place of its value.
    let number = typed.trim_start_matches('#').split(' ').next().and_then(|digits| digits.parse().ok());
    let number = number.ok_or_else(|| refusal!("An entry is a number such as 12. /gm log lists them."))?;
    numbered(ctx, gm, ChangeNumber(number)).map(PrivateAnswer::from)
}

pub fn numbered(ctx: &mut Context, gm: Gm, number: ChangeNumber) -> Result<Private> {
    let change = changes::get(ctx.db, gm, number)?;
    reverse(
        ctx,
        gm,
        &change.ok_or_else(|| refusal!("This campaign has no entry #{number}. /gm log lists them."))?,
    )
}

/// Lets a player try again for what they failed to buy.
pub fn retry(ctx: &mut Context, gm: Gm, purchase: RequestId) -> Result<Private> {
    reverse(ctx, gm, &changes::finishing(ctx.db, gm, purchase)?.ok_or_else(stale)?)
}

fn reverse(ctx: &mut Context, gm: Gm, change: &Change) -> Result<Private> {
    ensure_reversible(change)?;
    let rulebook = ctx.rulebook(&gm.campaign)?;
    let (terms, told) = (rulebook.terms(), change.header.told);
    // Undoing an undo makes the change before it again, under that one's kind and summary.
    let restored = change.header.reverses.filter(|_| change.header.kind == ChangeKind::Undo);
    let restored = restored.map(|number| changes::get(ctx.db, gm, number)).transpose()?.flatten();
    let original = restored.as_ref().map_or(&change.header, |restored| &restored.header);
    let (kind, summary) =
        if restored.is_some() { (original.kind, original.summary.as_str()) } else { (ChangeKind::Undo, "") };
    let writer = ChangeWriter::begin(
        ctx,
        &gm,
        &ChangeHeader { reverses: Some(change.number), ..header(ctx, kind, told, summary) },
    )?;
    let (mut tidings, mut balances) = (Vec::new(), Vec::new());
    for effect in &change.effects {
        let undoing = Undoing { ctx, gm, terms, writer: &writer, change, kind: original.kind, effect };
        undoing.edits()?;
        balances.extend(undoing.entries()?);
        tidings.push((&effect.character, undoing.news(&original.summary)));
    }
    tell(ctx, &gm, told, tidings)?;
    let told =
        if change.effects.iter().all(|effect| effect.character.is_npc()) { Told::Nobody } else { told };
    let done = match &restored {
        Some(restored) => format!("Restored {}", Plain(&describe(terms, restored))),
        None => format!("Undid {}", Plain(&describe(terms, change))),
    };
    let (number, lines) = (writer.number(gm), clipped(std::iter::once(done).chain(balances), 1_400));
    let back = Action::Gm(gm.campaign.id, ForGm::Undo(number)).plain(if restored.is_some() {
        "Undo"
    } else {
        "Put it back"
    });
    Ok(Private::text(format!("{lines}\n-# #{number} · {}", audience(told))).buttons([back]))
}

fn ensure_reversible(change: &Change) -> Result<()> {
    let number = change.number;
    if let Some(by) = change.undone_by {
        refuse!("#{number} has been undone already, by #{by}. Undoing that one would reverse it again.");
    }
    match change.header.kind {
        ChangeKind::Erasure => {
            refuse!("#{number} notes that a member erased their data, which can't be undone.")
        }
        ChangeKind::Creation if change.effects.iter().any(|effect| !effect.character.is_npc()) => {
            refuse!("#{number} made a player's character, which is not undone. /gm status retires one.")
        }
        _ if change.effects.is_empty() => {
            refuse!("#{number} was erased with a member's data, and can't be undone.")
        }
        _ => Ok(()),
    }
}

/// The reversal of what a change did to one character.
struct Undoing<'a> {
    ctx: &'a Context<'a>,
    gm: Gm<'a>,
    terms: &'a Terms,
    writer: &'a ChangeWriter<'a>,
    change: &'a Change,
    /// The change's own kind or, if it is an undo, the kind of what it undid.
    kind: ChangeKind,
    effect: &'a Effect,
}

impl Undoing<'_> {
    fn is_redo(&self) -> bool {
        self.change.header.kind == ChangeKind::Undo
    }

    /// For those who were told of the change. An advance's price was never announced, so neither is its return.
    fn news(&self, summary: &str) -> String {
        let (name, sign) = (bold(&self.effect.character.name), if self.is_redo() { -1 } else { 1 });
        let amounts =
            self.effect.entries.iter().map(|entry| signed(self.terms, entry.pool, sign * entry.amount));
        let what = if self.kind == ChangeKind::Account { join(amounts, ", ") } else { summary.into() };
        let verb = match self.kind {
            _ if self.is_redo() => "has put this back",
            ChangeKind::Miss => "allows another try",
            _ => "has undone this",
        };
        format!("The GM {verb} for {name}: {}", Plain(&what))
    }

    fn edits(&self) -> Result<()> {
        let (db, Effect { character, edits, .. }) = (self.ctx.db, self.effect);
        if edits.is_empty() {
            return Ok(());
        }
        let later = self.later()?;
        let advanced = later.iter().find(|later| later.header.kind == ChangeKind::Advance);
        if self.kind == ChangeKind::Advance && advanced.is_some() {
            return Err(self.blocked("has taken a later advance, which may rest on this one", advanced));
        }
        let current = characters::get_even_erased(db, self.gm, character.id)?.ok_or_else(stale)?;
        // A value can have been changed again and come back to what it was.
        let overlaps = |other: &Effect| {
            other.edits.iter().any(|later| edits.iter().any(|own| changes::breaks(later, own)))
        };
        let culprit = later.iter().find(|later| self.own(later).any(overlaps));
        let Some(restored) = changes::reverse(&current, edits)?.filter(|_| culprit.is_none()) else {
            return Err(self.blocked("has had the same thing changed again since", culprit));
        };
        if current.is_npc() && !restored.is_npc() {
            refuse!(
                "That would hand the NPC {} to a player. Use /gm give, which shows you their sheet first.",
                current.name
            );
        }
        let restored = self.checked(restored)?;
        roster::ensure_place(db, &self.gm, &current, &restored)?;
        if restored.owner != current.owner || restored.status == Status::Erased {
            drafts::remove_advances(db, self.gm.campaign.id, character.id)?;
        }
        Ok(self.writer.recording.edit(&current, &restored)?)
    }

    /// Parts from different times, which an imported history could have forged, must still make a character that
    /// can be played and exported. It comes back with its summary worked out again.
    fn checked(&self, restored: Character) -> Result<Character> {
        if restored.gear.items().len() > limits::ITEMS {
            refuse!(
                "That would give {} over {} kinds of thing, which is the limit.",
                restored.name,
                limits::ITEMS
            );
        }
        if restored.sheet.json().len() > limits::import::SHEET {
            refuse!(
                "That would make {}'s sheet larger than the limit of {} KiB.",
                restored.name,
                limits::import::SHEET >> 10
            );
        }
        let (rulebook, options) = (self.ctx.rulebook(&self.gm.campaign)?, &self.gm.campaign.options);
        let summary =
            rulebook.game.open(&restored.sheet, SheetContext { options, gear: &restored.gear })?.summary();
        Ok(Character { listed: characters::CharacterSummary { summary, ..restored.listed }, ..restored })
    }

    /// Returns a line with each account's new balance.
    fn entries(&self) -> Result<Vec<String>> {
        let mut balances = Vec::new();
        let character = &self.effect.character;
        for entry in self.effect.entries.iter().rev() {
            let held = ledger::any_balance(self.ctx.db, self.gm, character, entry.pool)?;
            if held < entry.amount {
                let drew = |other: &Effect| {
                    other.entries.iter().any(|spent| spent.pool == entry.pool && spent.amount < 0)
                };
                let later = self.later()?;
                let (held, given) =
                    (amount(self.terms, entry.pool, held), amount(self.terms, entry.pool, entry.amount));
                let problem = format!("has only {held} left of the {given}: the rest is spent");
                return Err(self.blocked(&problem, later.iter().find(|later| self.own(later).any(drew))));
            }
            // The reason is its author's text, and must go when they erase their data, so it isn't copied.
            let reason = if self.is_redo() { "Put back by the GM" } else { "Undone by the GM" }.into();
            let reversal = NewEntry { amount: -entry.amount, reason, ..entry.clone() };
            let balance = self.writer.post_as_gm(self.terms, self.gm, character, &reversal)?;
            if character.status == Status::Erased {
                continue;
            }
            if entry.pool == Pool::Xp && self.kind == ChangeKind::Account {
                if (entry.amount > 0) != self.is_redo() {
                    self.writer.recording.count_award(character.id, if self.is_redo() { 1 } else { -1 })?;
                }
                if entry.amount > 0 {
                    ensure_xp_unused(self.ctx, self.gm, character, balance)?;
                }
            }
            if !matches!(self.kind, ChangeKind::Creation | ChangeKind::Miss) {
                balances.push(format!(
                    "{} now has {}.",
                    bold(&character.name),
                    Plain(&amount(self.terms, entry.pool, balance))
                ));
            }
        }
        if self.kind == ChangeKind::Advance && self.is_redo() && character.status != Status::Erased {
            let held = ledger::any_balance(self.ctx.db, self.gm, character, Pool::Xp)?;
            ensure_xp_unused(self.ctx, self.gm, character, held)?;
        }
        Ok(balances)
    }

    fn later(&self) -> Result<Vec<Change>> {
        Ok(changes::standing_after(self.ctx.db, self.gm, self.change.number, self.effect.character.id)?)
    }

    /// What another change did to this character.
    fn own<'c>(&self, other: &'c Change) -> impl Iterator<Item = &'c Effect> {
        let id = self.effect.character.id;
        other.effects.iter().filter(move |effect| effect.character.id == id)
    }

    /// Explains why the undo can't be done, and offers the one that must come first.
    fn blocked(&self, problem: &str, first: Option<&Change>) -> Failure {
        let (number, name) = (self.change.number, bold(&self.effect.character.name));
        let fix = match first {
            Some(first) => format!("First undo {}", Plain(&describe(self.terms, first))),
            None => "`/gm set` corrects a sheet, and `/gm xp` takes back what is left.".into(),
        };
        let button = first.map(|first| {
            Action::Gm(self.gm.campaign.id, ForGm::Undo(first.number))
                .plain(format!("Undo #{}", first.number))
        });
        Failure::Refused(
            Private::text(format!("⚠️ #{number} can't be undone yet: {name} {}.\n{fix}", Plain(problem)))
                .buttons(button),
        )
    }
}
