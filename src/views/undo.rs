//! An undo: asking first, what it did, and why it has to wait.

use itertools::join;

use super::action::{Action, ForGm};
use super::changes::{Receipt, audience, describe};
use super::markdown::{ago, clipped};
use super::{Private, Public};
use crate::chat::Button;
use crate::ids::ChangeNumber;
use crate::rules::{Terms, Track, TrackId};
use crate::secret::Secret;
use crate::store::access::Gm;
use crate::store::changes::{Change, ChangeHeader, ChangeKind, Effect};
use crate::store::characters::CharacterSummary;
use crate::text::{Markdown, md};

fn undo(gm: Gm, number: ChangeNumber) -> Action {
    Action::Gm(gm.campaign.id, ForGm::Undo(number))
}

/// Asks before an undo that the GM may not have meant.
pub fn question(gm: Gm, terms: &Terms, change: &Change) -> Private {
    let question = describe(terms, change).map(|what| {
        let ChangeHeader { at, told, .. } = change.header;
        Private::text(md!(
            "Your last command left nothing to undo at once. Undo this, from {}?\n{}\n-# {}",
            ago(at),
            what,
            audience(told)
        ))
    });
    Private::from(question).buttons(undo(gm, change.number).confirm(&format!("Undo #{}", change.number)))
}

/// For those who were told of the `original`. An advance's price was never announced, so neither is its return.
pub fn news(terms: &Terms, original: &ChangeHeader, effect: &Effect, is_redo: bool) -> Markdown {
    let sign = if is_redo { -1 } else { 1 };
    let amounts = effect.announced.iter().map(|&(track, amount)| terms.signed(track, sign * amount));
    // A named track's change has its name for a summary.
    let what = if original.kind == ChangeKind::Account {
        format!("{} {}", original.summary, join(amounts, ", ")).trim().into()
    } else {
        original.summary.clone()
    };
    md!("The GM {} for **{}**: {}", verb(original, is_redo), effect.character.name, what)
}

/// The same, for a change that several characters had a part in.
pub fn shared_news(characters: &[&CharacterSummary], original: &ChangeHeader, is_redo: bool) -> Markdown {
    let names = Markdown::join(characters.iter().map(|one| md!("**{}**", one.name)), ", ");
    md!("The GM {} for {}: {}", verb(original, is_redo), names.shortened(1_000), original.summary)
}

fn verb(original: &ChangeHeader, is_redo: bool) -> &'static str {
    match original.kind {
        _ if is_redo => "has put this back",
        ChangeKind::Miss => "allows another try",
        _ => "has undone this",
    }
}

/// An action can have changed foes too, so the table hears only what it was.
pub fn put_back(summary: &str) -> Public {
    Public::text(md!("The GM has put this back: {}.", summary))
}

pub fn new_balance(terms: &Terms, character: &CharacterSummary, track: TrackId, balance: i64) -> Markdown {
    match track {
        TrackId::Declared(..) | TrackId::Counter(..) => {
            md!("**{}**: that track is now at {}.", character.name, balance)
        }
        _ => md!("**{}** now has {}.", character.name, terms.amount(track, balance)),
    }
}

pub fn new_state(character: &CharacterSummary, track: &Track) -> Markdown {
    md!("**{}** now has {}: {}.", character.name, track.name, track.show())
}

/// `change` is the one that was undone or, with `is_redo`, the one that is back.
pub fn done(
    receipt: &Receipt,
    terms: &Terms,
    change: &Change,
    is_redo: bool,
    balances: Secret<Vec<Markdown>>,
) -> Private {
    let reply = describe(terms, change).zip(balances).map(|(what, balances)| {
        let done = md!("{} {}", if is_redo { "Restored" } else { "Undid" }, what);
        Private::text(md!(
            "{}\n-# #{} · {}",
            clipped(std::iter::once(done).chain(balances), 1_400),
            receipt.number.0,
            audience(receipt.told)
        ))
    });
    Private::from(reply).buttons([undo(receipt.gm, receipt.number).plain(if is_redo {
        "Undo"
    } else {
        "Put it back"
    })])
}

/// What has happened to a character since a change, that keeps it from being undone.
pub enum Obstacle {
    LaterAdvance,
    ChangedAgain,
    /// Less is left on the track than the change put there.
    Spent {
        track: TrackId,
        held: i64,
        given: i64,
    },
}

/// Explains why the undo can't be done, and offers the one that must come `first`.
pub fn blocked(
    gm: Gm,
    terms: &Terms,
    number: ChangeNumber,
    character: &CharacterSummary,
    obstacle: &Obstacle,
    first: Option<&Change>,
) -> Private {
    let problem = match *obstacle {
        Obstacle::LaterAdvance => "has taken a later advance, which may rest on this one".into(),
        Obstacle::ChangedAgain => "has had the same thing changed again since".into(),
        Obstacle::Spent { track: TrackId::Damage | TrackId::Wound(_), .. } => {
            "has been healed of it since".into()
        }
        Obstacle::Spent { track, held, given } => {
            format!(
                "has only {} left of the {}: the rest is spent",
                terms.amount(track, held),
                terms.amount(track, given)
            )
        }
    };
    let fix = match first {
        Some(first) => describe(terms, first).map(|what| md!("First undo {}", what)),
        None => Secret::new("`/gm set` corrects a sheet, and `/gm xp` takes back what is left.".into()),
    };
    let button: Option<Button> =
        first.map(|first| undo(gm, first.number).plain(format!("Undo #{}", first.number)));
    let refusal = fix.map(|fix| {
        Private::text(md!(
            "⚠️ #{} can't be undone yet: **{}** {}.\n{}",
            number.0,
            character.name,
            problem,
            fix
        ))
    });
    Private::from(refusal).buttons(button)
}
