//! Moving a named track up or down, and saying so to each audience.

use std::cell::{OnceCell, RefCell};

use super::amount::{Amount, Drawn};
use super::changes::ChangeWriter;
use super::tracks::{open, with_actor};
use crate::commands::frame::context::Context;
use crate::commands::frame::dice_source::Stream;
use crate::commands::frame::failure::Result;
use crate::dice::Rolled;
use crate::rules::{Actor, Audience, Counter, Reading, TrackId};
use crate::secret::Secret;
use crate::store::access::Viewer;
use crate::store::changes::{ChangeKind, NewEntry, Told};
use crate::store::characters::{Character, CharacterSummary};
use crate::store::ledger;
use crate::text::Markdown;
use crate::views;
use crate::views::track::TrackMove;

pub struct Shift<'a> {
    pub amount: &'a Amount,
    pub reason: &'a str,
    pub told: Told,
}

/// What came of a shift.
pub struct Shifted<'a, 'h> {
    pub writer: ChangeWriter<'a>,
    /// For the member who asked.
    pub lines: Secret<Vec<Markdown>>,
    /// For whoever is told.
    pub news: Vec<(&'h CharacterSummary, Markdown)>,
}

/// Moves each holder's track, or none of them. Dice stop at a bound, but a plain number that would pass one is refused.
pub fn shift<'a, 'h>(
    ctx: &Context<'a>,
    viewer: &Viewer,
    tracks: &'h [(Character, Counter)],
    shift: &Shift,
) -> Result<Shifted<'a, 'h>> {
    tracks.iter().try_for_each(|(holder, counter)| open(ctx, viewer, holder, counter))?;
    let name = tracks.first().map_or("", |(_, counter)| &counter.name);
    let writer = ChangeWriter::begin(ctx, viewer, ChangeKind::Account, shift.told, name)?;
    let (rulebook, mut open_dice, mut hidden_dice) =
        (ctx.rulebook(&viewer.campaign)?, ctx.dice(Stream::Public), ctx.dice(Stream::Secret));
    let (mut lines, mut news) = (Vec::new(), Vec::new());
    for (holder, counter) in tracks {
        let dice = if counter.audience() == Audience::Gm { &mut hidden_dice } else { &mut open_dice };
        // A test needs the track's value, so it waits for that. The table's news and the asker's line share one draw.
        let (drawn, dice) = (OnceCell::new(), RefCell::new(dice));
        let declared = rulebook
            .game
            .common()
            .tracks
            .get(&counter.name)
            .filter(|_| matches!(counter.id, TrackId::Declared(..)));
        let moved = |value| -> Result<_> {
            let draw = |actor: Option<&Actor>| {
                shift.amount.draw(actor, (&counter.name, value), &mut **dice.borrow_mut())
            };
            let fresh = drawn
                .get()
                .is_none()
                .then(|| with_actor(ctx, viewer, holder, draw))
                .transpose()?
                .transpose()?;
            let Drawn { tested, rolled } = drawn.get_or_init(|| fresh.unwrap_or_default());
            let before = Reading { counter: counter.clone(), value, mark: None, is_unopened: false };
            let total = rolled.as_ref().map_or(0, Rolled::total);
            let by = match *shift.amount {
                Amount::By(by) => before.allow(by)?,
                Amount::To(to) => before.allow_setting(to)?,
                Amount::Dice(_) => before.clamp(total),
                Amount::Tested(_, sign) => before.clamp(total.max(0) * sign),
            };
            let mark = declared.and_then(|rule| rule.entry.mark(value + by)).map(String::from);
            let (now, terms) = (Reading { value: value + by, mark, ..before }, rulebook.terms());
            let rolled = rolled.as_ref().filter(|rolled| tested.is_none() || rolled.drawn() > 0);
            let tested = tested.as_ref();
            Ok((by, TrackMove { terms, holder, by, rolled, tested, reason: shift.reason, now }.line()))
        };
        let seen = viewer
            .owned(holder)
            .map(|owned| ledger::owner_balance(ctx.db, owned, counter.id))
            .transpose()?
            .flatten();
        // Whoever is told of a track that they don't see hears the change, and not what it comes to.
        let is_shown = counter.audience() == Audience::Table
            || (counter.audience() == Audience::Owner && shift.told != Told::Table);
        let shown = seen.filter(|_| is_shown).map(moved).transpose()?;
        let line =
            ledger::visible_balance(ctx.db, viewer, holder, counter.id)?.try_map(|value| -> Result<_> {
                let (by, line) = moved(value)?;
                writer.recording.post(&NewEntry::new(holder, counter.id, by, shift.reason))?;
                Ok(line)
            });
        lines.push(line?);
        let hint = || views::track::hint(holder, counter, shift.amount.nominal(drawn.get()), shift.reason);
        news.push((&holder.listed, shown.map_or_else(hint, |(_, line)| line)));
    }
    Ok(Shifted { writer, lines: lines.into_iter().collect(), news })
}
