//! `/gm undo` and `/gm log`. An undo adds a change that reverses another whole, and deletes nothing.

use super::answer::{Discreet, Failure, Result};
use super::award::{ensure_xp_unused, tell};
use super::books::{Books, heading};
use super::cast;
use super::definition::{Command, Handler, Param};
use super::scene::Scene;
use super::suggest::Source;
use crate::ids::ChangeNumber;
use crate::refusal::{refusal, refuse};
use crate::rules::Terms;
use crate::store::access::Gm;
use crate::store::changes::{self, Change, Effect, Heading, Kind, Posted};
use crate::store::characters::Status;
use crate::store::drafts;
use crate::store::ledger::{self, Pool};
use crate::text::{self, Plain};
use crate::views::Private;
use crate::views::action::{Action, ForGm};
use crate::views::changes::{PAGE, audience, describe, log};
use crate::views::ledger::{amount, signed};
use crate::views::markdown::{bold, clipped};

pub const COMMANDS: &[Command] = &[
    Command {
        path: "gm undo",
        about: "Reverse your last change, or a chosen one",
        example: "/gm undo entry:12",
        options: &[Param::suggested("entry", "Its number in a ledger or the log", Source::Changes)],
        handler: Handler::Gm(undo),
    },
    Command {
        path: "gm log",
        about: "List every change to ledgers and sheets",
        example: "/gm log",
        options: &[],
        handler: Handler::Gm(|scene, gm| log_page(scene, gm, 0).map(Discreet::from)),
    },
];

pub fn log_page(scene: &mut Scene, gm: Gm, page: usize) -> Result<Private> {
    let latest = changes::latest(scene.db, gm, page.saturating_mul(PAGE), PAGE + 1)?;
    Ok(log(gm, scene.rulebook(&gm.campaign)?.terms(), &latest, page))
}

fn undo(scene: &mut Scene, gm: Gm) -> Result<Discreet> {
    let Some(typed) = scene.args.text("entry") else {
        let last = changes::last_by(scene.db, gm)?;
        let last = last.ok_or_else(|| {
            refusal!("You have no change left to undo. The entry option picks someone else's.")
        })?;
        return reverse(scene, gm, &last).map(Discreet::from);
    };
    // A suggestion's whole label, which starts with the number, can arrive in place of its value.
    let number = typed.trim_start_matches('#').split(' ').next().and_then(|digits| digits.parse().ok());
    let number = number.ok_or_else(|| refusal!("An entry is a number such as 12. /gm log lists them."))?;
    numbered(scene, gm, ChangeNumber(number)).map(Discreet::from)
}

pub fn numbered(scene: &mut Scene, gm: Gm, number: ChangeNumber) -> Result<Private> {
    let change = changes::get(scene.db, gm, number)?;
    reverse(
        scene,
        gm,
        &change.ok_or_else(|| refusal!("This campaign has no entry #{number}. /gm log lists them."))?,
    )
}

fn reverse(scene: &mut Scene, gm: Gm, change: &Change) -> Result<Private> {
    ensure_reversible(change)?;
    let rulebook = scene.rulebook(&gm.campaign)?;
    let (terms, original) = (rulebook.terms(), &change.heading);
    let undo = Heading { reverses: Some(change.number), ..heading(scene, Kind::Undo, original.told, "") };
    let books = Books::open(scene, &gm, &undo)?;
    let (mut tidings, mut balances) = (Vec::new(), Vec::new());
    for effect in &change.effects {
        let undoing = Undoing { scene, gm, terms, books: &books, change, effect };
        undoing.edits()?;
        balances.extend(undoing.entries()?);
        // An advance's price was never announced, so neither is its return.
        let amounts = effect.entries.iter().map(|entry| signed(terms, entry.pool, entry.amount));
        let what =
            if original.kind == Kind::Account { text::list(amounts, ", ") } else { original.summary.clone() };
        tidings.push((
            &effect.character,
            format!("The GM has undone this for {}: {}", bold(&effect.character.name), Plain(&what)),
        ));
    }
    tell(scene, &gm, original.told, tidings)?;
    let undid = format!("Undid {}", Plain(&describe(terms, change)));
    let lines = clipped(std::iter::once(undid).chain(balances), 1_700);
    Ok(Private::text(format!("{lines}\n-# #{} · {}", books.number(gm), audience(original.told))))
}

fn ensure_reversible(change: &Change) -> Result<()> {
    let number = change.number;
    if let Some(by) = change.undone_by {
        refuse!("#{number} has been undone already, by #{by}.");
    }
    match change.heading.kind {
        Kind::Undo => refuse!("#{number} is itself an undo. To have the change back, make it again."),
        Kind::Creation if change.effects.iter().any(|effect| !effect.character.is_npc()) => {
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
    scene: &'a Scene<'a>,
    gm: Gm<'a>,
    terms: &'a Terms,
    books: &'a Books<'a>,
    change: &'a Change,
    effect: &'a Effect,
}

impl Undoing<'_> {
    fn edits(&self) -> Result<()> {
        let (db, Effect { character, edits, .. }) = (self.scene.db, self.effect);
        if edits.is_empty() || character.status == Status::Erased {
            return Ok(());
        }
        let later = self.later()?;
        let advanced = later.iter().find(|later| later.heading.kind == Kind::Advance);
        if self.change.heading.kind == Kind::Advance && advanced.is_some() {
            return Err(self.blocked("has taken a later advance, which may rest on this one", advanced));
        }
        let current = cast::load(db, &self.gm, character.id)?;
        let Some(restored) = changes::reverse(&current, edits)? else {
            let overlaps =
                |other: &Effect| other.edits.iter().any(|edit| edits.iter().any(|own| own.part == edit.part));
            let culprit = later.iter().find(|later| self.own(later).any(overlaps));
            return Err(self.blocked("has had the same thing changed again since", culprit));
        };
        if restored.status != Status::Erased {
            cast::ensure_free(db, &self.gm, &restored)?;
            // Parts from different times, which an imported history could have forged, must still make a sheet.
            self.scene.rulebook(&self.gm.campaign)?.open(&self.gm.campaign, &restored)?;
        }
        if restored.owner != current.owner || restored.status == Status::Erased {
            drafts::remove_advances(db, self.gm.campaign.id, character.id)?;
        }
        Ok(self.books.recording.edit(&current, &restored)?)
    }

    /// Returns a line with each account's new balance.
    fn entries(&self) -> Result<Vec<String>> {
        let mut balances = Vec::new();
        let character = &self.effect.character;
        for entry in self.effect.entries.iter().rev() {
            let held = ledger::any_balance(self.scene.db, self.gm, character, entry.pool)?;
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
            let reversal =
                Posted { amount: -entry.amount, reason: "Undone by the GM".into(), ..entry.clone() };
            let balance = self.books.post_as_gm(self.terms, self.gm, character, &reversal)?;
            if entry.pool == Pool::Xp
                && entry.amount > 0
                && self.change.heading.kind == Kind::Account
                && character.status != Status::Erased
            {
                self.books.recording.count_award(character.id, -1)?;
                ensure_xp_unused(self.scene, self.gm, character, balance)?;
            }
            if character.status != Status::Erased && self.change.heading.kind != Kind::Creation {
                balances.push(format!(
                    "{} now has {}.",
                    bold(&character.name),
                    Plain(&amount(self.terms, entry.pool, balance))
                ));
            }
        }
        Ok(balances)
    }

    fn later(&self) -> Result<Vec<Change>> {
        Ok(changes::standing_after(self.scene.db, self.gm, self.change.number, self.effect.character.id)?)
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
