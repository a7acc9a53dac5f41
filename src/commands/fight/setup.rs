//! `/gm fight`: the whole set-up in one command, or a forecast of how it would go.

use smol_str::SmolStr;

use crate::commands::frame::answer::PrivateAnswer;
use crate::commands::frame::args::{Optional, Required};
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::dice_source::Stream;
use crate::commands::frame::failure::Result;
use crate::commands::frame::labels::value_of;
use crate::commands::frame::param::Suggestions;
use crate::commands::ops::fights::{Arena, Newcomer};
use crate::commands::ops::new_characters::{Identity, begin_creation, store_bare};
use crate::commands::ops::{lookup, roster};
use crate::dice::Dice;
use crate::ids::{ChannelId, CharacterId, RequestId};
use crate::refusal::refuse;
use crate::rules::fight::{AttackOrder, Play, Range, Seat, read_foes, simulate};
use crate::rules::names::NPC_MARK;
use crate::rules::{Created, SeatId};
use crate::store::access::Gm;
use crate::store::characters::{self, Character, Origin, Status};
use crate::store::fights::{self, Fight};
use crate::store::panels::Panel;
use crate::views::action::TurnPage;
use crate::{limits, text, views};

const FOES: Required<String> = Optional::listed(
    "foes",
    "Stat blocks or NPCs, as in 4 Cultist, Cult Magus. The table sees their names",
    Suggestions::Foes,
)
.required();
const RANGE: Optional<String> =
    Optional::suggested("range", "The usual range of every shot", Suggestions::Ranges);
const PREVIEW: Optional<bool> = Optional::flag("preview", "Start nothing, and see how deadly it would be");

pub const COMMANDS: &[Command] = &[Command {
    path: "gm fight",
    about: "Start a fight between the party and some foes, or send in more",
    example: "/gm fight foes:4 Cultist, Cult Magus",
    options: &[FOES.param, RANGE.param, PREVIEW.param],
    handler: Handler::Gm(fight),
}];

const PREVIEWED: u32 = 10_000;

/// Some of the other side, who may not be stored yet.
enum Foes {
    Block { name: SmolStr, count: u32, created: Created },
    Npc(Box<Character>),
}

fn read(ctx: &Context, gm: Gm, typed: &str) -> Result<Vec<Foes>> {
    let rulebook = ctx.rulebook(&gm.campaign)?;
    let foes = |(name, count): (&str, u32)| {
        let (name, is_marked) = lookup::unmarked(value_of(name));
        let is_wanted =
            count == 1 && (is_marked.is_some() || rulebook.game.common().foes.get(name).is_none());
        let npc = if is_wanted { lookup::search(ctx.db, &gm, &format!("{name} {NPC_MARK}"))? } else { None };
        // A whole name is surer than some of its words, on either list.
        let is_exact = npc.as_ref().is_some_and(|npc| is_marked.is_some() || text::same(&npc.name, name));
        match (if is_exact { None } else { rulebook.game.stat_block(name)? }, npc) {
            (Some(block), _) => Ok(Foes::Block {
                name: block.name.into(),
                count,
                created: block.build(&*rulebook.game, &gm.campaign.options)?.0,
            }),
            (None, Some(npc)) if npc.status != Status::Alive => {
                refuse!("{} is {}. /gm status can change that.", npc.name, npc.status)
            }
            (None, Some(npc)) => Ok(Foes::Npc(lookup::load(ctx.db, &gm, npc.id)?.into())),
            (None, None) => {
                let hint = text::did_you_mean(name, rulebook.game.common().foes.names());
                let fix = if rulebook.game.common().foes.is_empty() {
                    "These rules have none, so make one with /gm npc"
                } else {
                    "/help stat blocks lists them"
                };
                refuse!(
                    "There is no stat block or NPC called \"{}\".{hint} {fix}.",
                    text::shorten(name, limits::NAME)
                )
            }
        }
    };
    read_foes(typed)?.into_iter().map(foes).collect()
}

fn fight(ctx: &mut Context, gm: Gm) -> Result<PrivateAnswer> {
    let (foes, rulebook) = (read(ctx, gm, &ctx.args.require(&FOES)?)?, ctx.rulebook(&gm.campaign)?);
    let range = ctx
        .args
        .get(&RANGE)
        .map(|typed| Range::read(value_of(&typed), rulebook.game.common(), &rulebook.terms().distance));
    let range = range.transpose()?;
    if ctx.args.is_set(&PREVIEW) {
        return preview(ctx, gm, foes, range);
    }
    let (channel, mut hidden) = (ctx.require_table_channel(&gm)?, ctx.dice(Stream::Secret));
    let under_way = fights::at(ctx.db, Some(gm.campaign.id), channel)?;
    let mut arena = Arena::of(Some(&gm), under_way.unwrap_or_else(|| new_fight(ctx, gm, channel)));
    let is_new = arena.panel.state.round == 0;
    arena.panel.state.range = range.or(arena.panel.state.range.take());

    if is_new {
        enter_party(ctx, gm, &mut arena)?;
    }
    enter_foes(ctx, gm, &mut arena, &foes, &mut hidden)?;

    if is_new {
        let played = arena.resolve(ctx, Play::EndTurn)?;
        arena.answer_privately(ctx, played)?;
    } else {
        arena.panel.revision += 1;
        arena.publish(ctx)?;
        let card = arena.view(ctx, |view| view.turn(TurnPage::Main, false))?;
        ctx.post(&gm, channel, card)?;
    }
    Ok(arena.view(ctx, |view| view.for_gm(gm))?.noting([views::fight::posted(channel, is_new)]).into())
}

/// The fight and its first step are both this request's, and each needs an id of its own.
fn new_fight(ctx: &Context, gm: Gm, channel: ChannelId) -> Panel<Fight> {
    let panel = ctx.panel(Some(gm.campaign.id), Fight { is_at_table: true, ..Fight::default() });
    Panel { id: RequestId(panel.id.derive(limits::GROUP)), channel, ..panel }
}

fn enter_party(ctx: &Context, gm: Gm, arena: &mut Arena) -> Result<()> {
    let mut dice = ctx.dice(Stream::Aside);
    for one in &lookup::party(ctx, gm)? {
        if fights::with(ctx.db, gm.campaign.id, one.id, ctx.place.channel)?.is_none() {
            arena.enter(ctx, &Newcomer::of(one), &mut dice)?;
        }
    }
    Ok(())
}

/// Those from stat blocks are stored first, all in one change.
fn enter_foes(ctx: &Context, gm: Gm, arena: &mut Arena, foes: &[Foes], dice: &mut dyn Dice) -> Result<()> {
    let count =
        foes.iter().map(|foes| if let Foes::Block { count, .. } = foes { *count as usize } else { 0 }).sum();
    roster::ensure_room(ctx.db, &gm, true, count)?;
    let writer = (count > 0).then(|| begin_creation(ctx, &gm, None)).transpose()?;
    let (rulebook, mut made) = (ctx.rulebook(&gm.campaign)?, 0);
    for foes in foes {
        match (foes, &writer) {
            (Foes::Npc(npc), _) => _ = arena.enter(ctx, &Newcomer::of(npc), dice)?,
            (Foes::Block { name: block, count, created }, Some(writer)) => {
                for name in &names_on_board(&arena.panel.state, block, *count) {
                    let id = CharacterId(ctx.request.id.derive(made));
                    let stored_as = characters::free_npc_name(ctx.db, gm.campaign.id, name)?;
                    let identity =
                        Identity { id, owner: None, name: stored_as, origin: Origin::Block, attempt: 0 };
                    let mut foe = identity.into_character(&*rulebook.game, &gm.campaign.options, created)?;
                    foe.summary = block.to_string();
                    store_bare(ctx, &gm, writer, &foe)?;
                    let block = Some((block.clone(), block.clone()));
                    arena.enter(ctx, &Newcomer { name, block, ..Newcomer::of(&foe) }, dice)?;
                    made += 1;
                }
            }
            (Foes::Block { .. }, None) => {}
        }
    }
    Ok(())
}

/// The only one of its kind goes by its block's name, and any others are numbered.
fn names_on_board(fight: &Fight, block: &SmolStr, count: u32) -> Vec<String> {
    let is_free = |name: &str| !fight.order.iter().any(|other| text::same(&other.name, name));
    if count == 1 && is_free(block) && !fight.order.iter().any(|other| other.block.as_ref() == Some(block)) {
        return vec![block.to_string()];
    }
    let numbered = (1..).map(|number| format!("{} {number}", text::shorten(block, limits::NAME - 8)));
    numbered.filter(|name| is_free(name)).take(count as usize).collect()
}

fn preview(ctx: &Context, gm: Gm, foes: Vec<Foes>, range: Option<Range>) -> Result<PrivateAnswer> {
    let (campaign, rulebook, party) =
        (gm.campaign.clone(), ctx.rulebook(&gm.campaign)?, lookup::party(ctx, gm)?);
    if party.len() >= limits::GROUP {
        refuse!("A fight holds at most {}, and the party alone is {}.", limits::GROUP, party.len());
    }
    let party = party.iter().map(|one| lookup::load(ctx.db, &gm, one.id)).collect::<Result<Vec<_>>>()?;
    let seed = ctx.dice(Stream::Secret).roll(u32::MAX).into();
    Ok(PrivateAnswer::compute(move || {
        let mut seats = Vec::new();
        for character in &party {
            seats.push(Seat::new(SeatId::default(), rulebook.actor(&campaign, character)?));
        }
        for foes in &foes {
            match foes {
                Foes::Npc(npc) => seats.push(Seat::new(SeatId::default(), rulebook.actor(&campaign, npc)?)),
                Foes::Block { name, count, created } => seats.extend(Seat::group(
                    name,
                    *count,
                    created.actor(&*rulebook.game, &campaign.options)?,
                )),
            }
        }
        let (size, order) =
            ((party.len(), seats.len() - party.len()), AttackOrder { range, ..AttackOrder::default() });
        Ok(views::fight::forecast(size, simulate(seats, &order, PREVIEWED, seed)?).into())
    }))
}
