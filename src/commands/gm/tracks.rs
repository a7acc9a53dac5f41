//! `/gm track`: any number about a character or the campaign, which can be hidden from its own player.

use crate::commands::frame::answer::PrivateAnswer;
use crate::commands::frame::args::{OneOf, Optional};
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::failure::Result;
use crate::commands::frame::labels::value_of;
use crate::commands::frame::options::{REASON, track};
use crate::commands::ops::changes::ChangeWriter;
use crate::commands::ops::shift::{Shift, Shifted, shift};
use crate::commands::ops::{amount, lookup, notify, tracks};
use crate::refusal::refuse;
use crate::rules::{Audience, Counter, Reset, TrackId};
use crate::secret::Secret;
use crate::store::access::Gm;
use crate::store::changes::{ChangeKind, Told};
use crate::store::characters::{self, Character, Status};
use crate::store::ledger;
use crate::text::Markdown;
use crate::views::Private;
use crate::{limits, text, views};

const SEEN_BY: Optional<OneOf<Audience>> = Optional::one_of(
    "seen_by",
    "The table, by default. With gm, its own player never learns of it",
    &["table", "owner", "gm"],
);
const RESET: Optional<OneOf<Reset>> =
    Optional::one_of("reset", "When it goes back to its start", &["never", "session", "rest"]);
const WHY: Optional<String> = REASON.about("Why. Whoever is told sees it");
const TELL: Optional<OneOf<Told>> =
    Optional::one_of("tell", "Who hears. Whoever sees the track, by default", &["player", "table", "nobody"]);

pub const COMMANDS: &[Command] = &[
    Command {
        path: "gm track add",
        about: "Start counting something, openly or in secret",
        example: "/gm track add name:Corruption character:party most:10 seen_by:gm",
        options: &[
            track::GMS_NEW_NAME.param,
            track::HOLDER.param,
            track::START.param,
            track::MOST.param,
            SEEN_BY.param,
            RESET.param,
        ],
        handler: Handler::Gm(add),
    },
    Command {
        path: "gm track change",
        about: "Move a track up or down",
        example: "/gm track change name:Corruption character:Velspere amount:1d3",
        options: &[track::NAME.param, track::HOLDER.param, track::AMOUNT.param, WHY.param, TELL.param],
        handler: Handler::Gm(change),
    },
    Command {
        path: "gm track list",
        about: "See every track, the hidden ones too",
        example: "/gm track list",
        options: &[track::ANY_HOLDER.param],
        handler: Handler::Gm(list),
    },
    Command {
        path: "gm track reveal",
        about: "Show the table a hidden track as it stands, but not how it got there",
        example: "/gm track reveal name:Corruption character:Velspere",
        options: &[track::NAME.param, track::HOLDER.param],
        handler: Handler::Gm(reveal),
    },
    Command {
        path: "gm track remove",
        about: "Stop counting something",
        example: "/gm track remove name:Corruption character:party",
        options: &[track::NAME.param, track::HOLDER.param],
        handler: Handler::Gm(remove),
    },
];

/// The track that was named, for each of the holders who has one. At least one must.
fn named(ctx: &Context, gm: Gm) -> Result<Vec<(Character, Counter)>> {
    let (typed, mut found, mut refusal) = (ctx.args.require(&track::NAME)?, Vec::new(), None);
    for holder in tracks::holders(ctx, gm)? {
        match tracks::find(&tracks::counters(ctx, &gm, &holder)?, &holder, &typed) {
            Ok(counter) => found.push((holder, counter)),
            Err(why) => refusal = refusal.or(Some(why)),
        }
    }
    // Where some have a hidden one, the others' tracks of that name are their players' own business.
    let most_hidden = found.iter().map(|(_, counter)| counter.audience()).max();
    found.retain(|(_, counter)| Some(counter.audience()) == most_hidden);
    refusal.filter(|_| found.is_empty()).map_or(Ok(found), |why| Err(why.into()))
}

fn told_of(tracks: &[(Character, Counter)]) -> Told {
    tracks.first().map_or(Told::Nobody, |(holder, counter)| tracks::told_of(counter, holder))
}

/// Makes one change to them all, tells whoever sees the track, and gives the GM a receipt.
fn edit_each(
    ctx: &mut Context,
    gm: Gm,
    (held, summary): (&[(Character, Counter)], &str),
    edit: impl Fn(&Context, &ChangeWriter, &Character, &Counter) -> Result<Markdown>,
) -> Result<PrivateAnswer> {
    let told = told_of(held);
    let writer = ChangeWriter::begin(ctx, &gm, ChangeKind::Edit, told, summary)?;
    let lines =
        held.iter().map(|(holder, counter)| Ok((&holder.listed, edit(ctx, &writer, holder, counter)?)));
    let lines = lines.collect::<Result<Vec<_>>>()?;
    let receipt = writer.receipt(gm).of(lines.iter().map(|(_, line)| line.clone()));
    notify::tell(ctx, &gm, told, lines)?;
    Ok(receipt.into())
}

fn add(ctx: &mut Context, gm: Gm) -> Result<PrivateAnswer> {
    let (args, rulebook) = (ctx.args, ctx.rulebook(&gm.campaign)?);
    let counter = Counter {
        start: args.get(&track::START).unwrap_or(0),
        most: args.get(&track::MOST),
        reset: args.get(&RESET).unwrap_or_default(),
        by_gm: true,
        ..tracks::new_counter(
            ctx,
            &args.require(&track::GMS_NEW_NAME)?,
            args.get(&SEEN_BY).unwrap_or_default(),
        )?
    };
    let held: Vec<_> =
        tracks::holders(ctx, gm)?.into_iter().map(|holder| (holder, counter.clone())).collect();
    if counter.audience() == Audience::Owner
        && held.iter().any(|(holder, _)| holder.status == Status::Campaign)
    {
        refuse!("The campaign has no owner. Its tracks are seen by the table, or by the GMs alone.");
    }
    edit_each(
        ctx,
        gm,
        (&held, &format!("starts the track {}", counter.name)),
        |ctx, writer, holder, counter| {
            tracks::add(ctx, &gm, writer, holder, counter, Secret::new(counter.start))?;
            Ok(views::track::added(rulebook.terms(), holder, counter))
        },
    )
}

fn change(ctx: &mut Context, gm: Gm) -> Result<PrivateAnswer> {
    let held = named(ctx, gm)?;
    let amount = amount::given(ctx, &gm, &held)?;
    let can_tell = held.iter().any(|(holder, _)| !holder.is_npc());
    let told = ctx.args.get(&TELL).filter(|_| can_tell).unwrap_or_else(|| told_of(&held));
    let Shifted { writer, lines, news } =
        shift(ctx, &gm, &held, &Shift { amount: &amount, reason: &ctx.args.reason(), told })?;
    notify::tell(ctx, &gm, told, news)?;
    Ok(Private::from(lines.map(|lines| writer.receipt(gm).of(lines))).into())
}

fn list(ctx: &mut Context, gm: Gm) -> Result<PrivateAnswer> {
    let holders = if ctx
        .args
        .get(&track::ANY_HOLDER)
        .is_some_and(|typed| !text::same(value_of(&typed), tracks::CAMPAIGN))
    {
        tracks::holders(ctx, gm)?
    } else {
        let party = characters::party(ctx.db, gm.campaign.id)?
            .into_iter()
            .filter(|_| ctx.args.get(&track::ANY_HOLDER).is_none());
        let party = party.take(limits::GROUP).map(|one| lookup::load(ctx.db, &gm, one.id));
        characters::clocks(ctx.db, gm.campaign.id)?.map(Ok).into_iter().chain(party).collect::<Result<_>>()?
    };
    tracks::list(ctx, &gm, &holders).map(PrivateAnswer::from)
}

/// The balance moves to a new track that the table sees. So the entries that led to it stay the GMs'.
fn reveal(ctx: &mut Context, gm: Gm) -> Result<PrivateAnswer> {
    let (hidden, rulebook) = (named(ctx, gm)?, ctx.rulebook(&gm.campaign)?);
    let mut shown = Vec::new();
    for (holder, counter) in &hidden {
        if counter.audience() == Audience::Table || matches!(counter.id, TrackId::Declared(..)) {
            refuse!(
                "{} is seen by the table already, or else is in the rules, whose seen_by says who sees it.",
                counter.name
            );
        }
        let others = tracks::counters(ctx, &gm, holder)?;
        let is_taken = others.iter().any(|other| {
            other.id != counter.id
                && other.audience() != Audience::Gm
                && text::same(&other.name, &counter.name)
        });
        let name = if is_taken {
            format!("{} (the GM's)", text::shorten(&counter.name, limits::NAME - 12))
        } else {
            counter.name.clone()
        };
        let Counter { id, name, .. } = tracks::new_counter(ctx, &name, Audience::Table)?;
        shown.push((holder.clone(), Counter { id, name, ..counter.clone() }));
    }
    let summary = format!("reveals {}", hidden.first().map_or("", |(_, counter)| &counter.name));
    edit_each(ctx, gm, (&shown, &summary), |ctx, writer, holder, counter| {
        let Some((_, old)) = hidden.iter().find(|(other, _)| other.id == holder.id) else {
            return Ok(Markdown::default());
        };
        let value = ledger::balance(ctx.db, gm, holder, old.id)?;
        tracks::add(ctx, &gm, writer, &tracks::remove(writer, holder, old)?, counter, value)?;
        let now = ledger::owner_balance(ctx.db, gm.owned(holder), counter.id)?.unwrap_or(0);
        Ok(views::track::revealed(rulebook.terms(), holder, counter, now))
    })
}

fn remove(ctx: &mut Context, gm: Gm) -> Result<PrivateAnswer> {
    let held = named(ctx, gm)?;
    let summary = format!("drops the track {}", held.first().map_or("", |(_, counter)| &counter.name));
    edit_each(ctx, gm, (&held, &summary), |_, writer, holder, counter| {
        tracks::remove(writer, holder, counter).map(|_| views::track::removed(holder, counter))
    })
}
