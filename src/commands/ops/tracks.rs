//! Named tracks: finding, adding and resetting them.

use super::changes::{ChangeWriter, header};
use super::lookup;
use crate::commands::frame::context::Context;
use crate::commands::frame::failure::Result;
use crate::commands::frame::labels::value_of;
use crate::commands::frame::options::track;
use crate::ids::CharacterId;
use crate::refusal::{Refusal, refuse};
use crate::rules::{
    Actor, Audience, Balances, Counter, FateMode, Gear, Posting, Reading, Reset, SavedSheet, TrackId,
};
use crate::secret::Secret;
use crate::store::access::{Gm, Viewer};
use crate::store::changes::{self, ChangeKind, Told};
use crate::store::characters::{self, Character, CharacterSummary, Origin, Status};
use crate::store::ledger::Window;
use crate::store::{handled, ledger};
use crate::text::Markdown;
use crate::views::Private;
use crate::{limits, text, views};

/// What the `character` option calls the holder of the campaign's own tracks.
pub const CAMPAIGN: &str = "campaign";

/// The holder of the campaign's own tracks, which is made the first time that it is needed.
pub fn clocks(ctx: &Context, gm: Gm) -> Result<Character> {
    if let Some(clocks) = characters::clocks(ctx.db, gm.campaign.id)? {
        return Ok(clocks);
    }
    let (id, name) = (CharacterId(ctx.request.id.derive(0)), "The campaign".into());
    let listed = CharacterSummary { id, owner: None, name, status: Status::Campaign, summary: String::new() };
    let clocks = Character::new(
        listed,
        Origin::Entered,
        SavedSheet::of(&std::collections::BTreeMap::<u8, u8>::new())?,
        Gear::default(),
    );
    characters::insert(ctx.db, gm.campaign.id, &clocks)?;
    Ok(clocks)
}

/// Whoever a GM's `character` option names: one character, the party, or the campaign.
pub fn holders(ctx: &Context, gm: Gm) -> Result<Vec<Character>> {
    if text::same(value_of(&ctx.args.require(&track::HOLDER)?), CAMPAIGN) {
        return Ok(vec![clocks(ctx, gm)?]);
    }
    let named = lookup::targets(ctx, gm)?;
    if named.len() > limits::GROUP {
        refuse!("The party has over {} characters, which is too many at once. Name each.", limits::GROUP);
    }
    named.iter().map(|one| lookup::load(ctx.db, &gm, one.id)).collect()
}

/// Does `work` with the character in play, unless it is the campaign itself.
pub(super) fn with_actor<T>(
    ctx: &Context,
    viewer: &Viewer,
    holder: &Character,
    work: impl FnOnce(Option<&Actor>) -> T,
) -> Result<T> {
    let rulebook = ctx.rulebook(&viewer.campaign)?;
    let actor =
        (holder.status != Status::Campaign).then(|| rulebook.actor(&viewer.campaign, holder)).transpose()?;
    Ok(work(actor.as_ref()))
}

fn read(actor: Option<&Actor>, holder: &Character, balances: &Balances) -> Vec<Reading> {
    actor.map_or_else(
        || holder.counters.readings(balances).collect(),
        |actor| actor.readings(&holder.counters, balances),
    )
}

/// Each track as it stands, as far as the viewer may see.
pub fn readings(ctx: &Context, viewer: &Viewer, holder: &Character) -> Result<Secret<Vec<Reading>>> {
    let balances = ledger::balances(ctx.db, viewer, holder)?;
    with_actor(ctx, viewer, holder, |actor| balances.map(|balances| read(actor, holder, &balances)))
}

/// Each holder's tracks. One holder's come with their latest entries.
pub fn list(ctx: &Context, viewer: &Viewer, holders: &[Character]) -> Result<Private> {
    let take = if holders.len() <= 2 { views::track::HISTORY } else { 0 };
    let mut all = Vec::new();
    for holder in holders {
        let with_history = |reading: Reading| -> Result<_> {
            let latest = ledger::entries(
                ctx.db,
                viewer,
                holder,
                Window { only: Some(reading.counter.id), ..Window::first(take) },
            )?;
            Ok(latest.map(|latest| (reading.clone(), latest)))
        };
        let tracks = readings(ctx, viewer, holder)?
            .try_map(|own| own.into_iter().map(with_history).collect::<Result<Secret<Vec<_>>>>())?;
        all.push(tracks.flatten().map(|tracks| (&holder.listed, tracks)));
    }
    let rulebook = ctx.rulebook(&viewer.campaign)?;
    Ok(Secret::from_iter(all).map(|all| views::track::list(rulebook.terms(), &all)).into())
}

/// What each of the tracks that the viewer may see is, the most hidden first.
pub fn counters(ctx: &Context, viewer: &Viewer, holder: &Character) -> Result<Vec<Counter>> {
    let unread = Balances::empty(viewer.audience_of(holder));
    let mut all: Vec<_> = with_actor(ctx, viewer, holder, |actor| read(actor, holder, &unread))?
        .into_iter()
        .map(|one| one.counter)
        .collect();
    all.sort_by_key(|counter| std::cmp::Reverse(counter.audience()));
    Ok(all)
}

/// The text that finds a track. A hidden one can share its name with one that is seen.
pub fn label(counter: &Counter, among: &[Counter]) -> String {
    let has_hidden_twin = || {
        among.iter().any(|other| other.audience() == Audience::Gm && text::same(&other.name, &counter.name))
    };
    if counter.audience() != Audience::Gm && has_hidden_twin() {
        format!("{} (seen)", counter.name)
    } else {
        counter.name.clone()
    }
}

pub fn find(counters: &[Counter], holder: &CharacterSummary, typed: &str) -> Result<Counter, Refusal> {
    if counters.is_empty() {
        refuse!("{} has no tracks. /track add makes one.", holder.name);
    }
    let labelled = counters.iter().map(|counter| (label(counter, counters), counter));
    text::named(&format!("track of {}'s", holder.name), value_of(typed), labelled, |(label, _)| label)
        .map(|(_, counter)| counter.clone())
}

/// Who hears of a change to a track, unless a GM says otherwise.
pub fn told_of(counter: &Counter, holder: &CharacterSummary) -> Told {
    match counter.audience() {
        Audience::Table => Told::about(holder),
        Audience::Owner if holder.owner.is_some() => Told::Player,
        Audience::Owner | Audience::Gm => Told::Nobody,
    }
}

/// A counter with an id of its own, which no earlier one of the same name has had.
pub fn new_counter(ctx: &Context, name: &str, audience: Audience) -> Result<Counter, Refusal> {
    text::check_name("A track", name)?;
    if value_of(name) != name || name.ends_with("(seen)") {
        refuse!("A track's name can't have a · in it, or end in (seen).");
    }
    let id = TrackId::Counter(audience, text::hash(&ctx.request.id.to_string()));
    Ok(Counter {
        id,
        name: name.into(),
        start: 0,
        most: None,
        reset: Reset::Never,
        by_gm: false,
        is_boxed: false,
    })
}

/// Gives a holder a counter with this much on it. Its name can clash only with one that its own audience would see.
pub fn add(
    ctx: &Context,
    viewer: &Viewer,
    writer: &ChangeWriter,
    holder: &Character,
    counter: &Counter,
    value: Secret<i64>,
) -> Result<()> {
    let is_hidden = |counter: &Counter| counter.audience() == Audience::Gm;
    let clashes =
        |other: &Counter| is_hidden(other) == is_hidden(counter) && text::same(&other.name, &counter.name);
    if counters(ctx, viewer, holder)?.iter().any(clashes) {
        refuse!("{} has a track called {} already.", holder.name, counter.name);
    }
    let mut after = holder.clone();
    after.counters.add(counter.clone())?;
    writer.recording.edit(holder, &after)?;
    value.try_map(|value| writer.recording.set_balance(holder, counter.id, value, "Started"))?;
    Ok(())
}

/// Takes a counter away. Its entries stay in the ledger, and end at nothing.
pub fn remove(writer: &ChangeWriter, holder: &Character, counter: &Counter) -> Result<Character> {
    if matches!(counter.id, TrackId::Declared(..)) {
        refuse!("{} is in the rules, so every character has it. A house rule can remove it.", counter.name);
    }
    let mut after = holder.clone();
    after.counters.remove(counter.id);
    writer.recording.set_balance(holder, counter.id, 0, "Removed")?;
    writer.recording.edit(holder, &after)?;
    Ok(after)
}

/// Opens each of the rules' tracks that these postings move.
pub fn open_for(ctx: &Context, viewer: &Viewer, holder: &Character, postings: &[Posting]) -> Result<()> {
    let all = counters(ctx, viewer, holder)?;
    let mut moved = all.iter().filter(|counter| postings.iter().any(|posting| posting.track == counter.id));
    moved.try_for_each(|counter| open(ctx, viewer, holder, counter))
}

/// Gives one of the rules' tracks its start, as a change of its own, so that undoing the first move leaves it there.
pub(super) fn open(
    ctx: &Context,
    viewer: &Viewer,
    holder: &CharacterSummary,
    counter: &Counter,
) -> Result<()> {
    if matches!(counter.id, TrackId::Declared(..)) {
        let header = header(ctx, ChangeKind::Account, Told::Nobody, &counter.name);
        changes::open_track(ctx.db, viewer.campaign.id, &header, holder, counter)?;
    }
    Ok(())
}

/// A character as they were before an action, with the start of each of the rules' tracks that it is the first to move.
pub fn opened(
    ctx: &Context,
    viewer: &Viewer,
    actor: &Actor,
    before: &Character,
    after: &Character,
) -> Result<Character> {
    let mut opened = before.clone();
    for reading in actor.common().tracks.iter().map(|rule| actor.declared(rule, &before.tracks)) {
        let id = reading.counter.id;
        if reading.is_unopened
            && (after.tracks.get(id).is_some() || actor.unseen.iter().any(|&(track, _)| track == id))
        {
            open(ctx, viewer, before, &reading.counter)?;
            after.tracks.get(id).into_iter().for_each(|_| opened.tracks.set(id, reading.value));
        }
    }
    Ok(opened)
}

/// Posts what an action added to tracks that the rules can't see.
pub fn add_unseen(writer: &ChangeWriter, actor: &Actor, character: &Character) -> Result<()> {
    for counter in actor.common().tracks.iter().map(|rule| actor.declared(rule, Balances::NONE).counter) {
        let amounts = actor.unseen.iter().filter(|(track, _)| *track == counter.id);
        amounts
            .into_iter()
            .try_for_each(|&(_, amount)| writer.recording.add_within(character, &counter, amount))?;
    }
    Ok(())
}

/// Brings back to its start each track that resets now. Each audience's are a change of their own.
///
/// The table is told which of its own there are. Nothing else comes out, whoever asks.
pub fn reset(
    ctx: &mut Context,
    viewer: &Viewer,
    holders: &[Character],
    when: Reset,
) -> Result<Vec<Markdown>> {
    let mut due = Vec::new();
    for holder in holders {
        let all =
            with_actor(ctx, viewer, holder, |actor| read(actor, holder, &Balances::empty(Audience::Gm)))?;
        due.extend(all.into_iter().filter(|one| one.counter.reset == when).map(|one| (holder, one.counter)));
    }
    if when == Reset::Session && viewer.campaign.fate == FateMode::Open {
        for holder in holders.iter().filter(|holder| !holder.is_npc()) {
            due.extend(
                with_actor(ctx, viewer, holder, |actor| actor?.fate_refresh())?.map(|fate| (holder, fate)),
            );
        }
    }
    let is_news = |(holder, counter): &&(&Character, Counter)| {
        !holder.is_npc()
            && (counter.id == TrackId::Fate
                || holder.tracks.get(counter.id).is_some_and(|value| value != counter.start))
    };
    let news = due
        .iter()
        .filter(is_news)
        .map(|(holder, counter)| views::track::refreshed(holder, counter))
        .collect();
    // A repeated or lost request is answered by whether it wrote anything, which must not turn on a hidden track.
    handled::insert(ctx.db, ctx.request.id)?;
    for audience in [Audience::Table, Audience::Owner, Audience::Gm] {
        let own = due
            .iter()
            .filter(|(_, counter)| counter.audience() == audience)
            .map(|(holder, counter)| (&holder.listed, counter));
        let header = header(ctx, ChangeKind::Edit, Told::Nobody, "tracks reset");
        changes::reset_tracks(ctx.db, viewer.campaign.id, &header, own)?;
    }
    Ok(news)
}
