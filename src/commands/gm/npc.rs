//! `/gm npc`: characters made at once, which no player can learn of.

use std::collections::BTreeMap;

use crate::commands::frame::answer::PrivateAnswer;
use crate::commands::frame::args::{OneOf, Optional};
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::dice_source::{BoxedDice, Stream};
use crate::commands::frame::failure::{Failure, Result};
use crate::commands::frame::labels::value_of;
use crate::commands::frame::param::Suggestions;
use crate::commands::ops::new_characters::{Identity, begin_creation, free_name, store_new};
use crate::commands::ops::{house_rules, lookup, roster, sheets};
use crate::ids::CharacterId;
use crate::refusal::{refusal, refuse};
use crate::rules::fight::{Rank, StatBlock, edit_stats};
use crate::rules::names::legal_name;
use crate::rules::procedure::wish::wished_for;
use crate::rules::{Created, Gear, Method, Role, SavedSheet, SheetContext, Start, names};
use crate::store::access::Gm;
use crate::store::characters::{Character, Origin};
use crate::views::Private;
use crate::{limits, text, views};

const COUNT: Optional<u32> = Optional::count("count", "How many", limits::NPCS_AT_ONCE);
const NAME: Optional<String> = Optional::text("name", "Several are numbered", limits::NAME - 5);
const SPECIES: Optional<String> =
    Optional::suggested("species", "Of this species or race", Suggestions::Topics(Role::Species));
const CLASS: Optional<String> =
    Optional::suggested("class", "Of this class", Suggestions::Topics(Role::Class));
const CAREER: Optional<String> =
    Optional::suggested("career", "In this career", Suggestions::Topics(Role::Career));

const LIKE: Optional<String> =
    Optional::suggested("like", "A stat block or an NPC to copy, in place of rolling", Suggestions::Foes);
const STATS: Optional<String> = Optional::text("stats", "Figures to set, as in WS 45, T 40", 1_000);
const SAVE: Optional<OneOf<Rank>> = Optional::one_of(
    "save",
    "Make no NPC, but save it under its name as a stat block of this rank",
    &["mook", "elite", "boss"],
);

pub const COMMANDS: &[Command] = &[Command {
    path: "gm npc",
    about: "Roll NPCs that only GMs can see",
    example: "/gm npc count:3 name:Guard",
    options: &[
        COUNT.param,
        NAME.param,
        SPECIES.param,
        CLASS.param,
        CAREER.param,
        LIKE.param,
        STATS.param,
        SAVE.param,
    ],
    handler: Handler::Gm(npc),
}];

fn npc(ctx: &mut Context, gm: Gm) -> Result<PrivateAnswer> {
    let (campaign, rulebook) = (gm.campaign.clone(), ctx.rulebook(&gm.campaign)?);
    let count = ctx.args.get(&COUNT).unwrap_or(1);
    let name = ctx.args.get(&NAME).map(|name| legal_name(&name)).transpose()?;
    let kinds = [(Role::Species, SPECIES), (Role::Class, CLASS), (Role::Career, CAREER)];
    let wish = |(role, option): (_, Optional<String>)| {
        ctx.args.get(&option).map(|typed| lookup::topic(rulebook.topics(), role, option.param.name, &typed))
    };
    let wishes = kinds.into_iter().filter_map(wish).collect::<Result<Vec<_>, _>>()?;
    let model = ctx.args.get(&LIKE).map(|typed| model(ctx, gm, &typed)).transpose()?;
    if model.is_some() && !wishes.is_empty() {
        refuse!("A copy keeps its species, class and career. Change those with the stats option.");
    }
    let stats = StatBlock::read_stats(&ctx.args.get(&STATS).unwrap_or_default())?;
    let saved = ctx.args.get(&SAVE).map(|rank| -> Result<_> {
        let name = name
            .clone()
            .ok_or_else(|| refusal!("A stat block needs a name. Give one in the name option."))?;
        Ok((name, rank, house_rules::stored(ctx, &campaign)?))
    });
    let (saved, mut dice) = (saved.transpose()?, ctx.dice(Stream::Secret));
    let origin = if model.is_some() { Origin::Block } else { Origin::Rolled };
    let name = name.or_else(|| model.as_ref().map(|(name, ..)| text::shorten(name, limits::NAME - 5).into()));
    Ok(PrivateAnswer::compute(move || {
        let (game, options) = (&*rulebook.game, &campaign.options);
        let start = Start { method: Method::Rolled, options, fate: campaign.fate };
        let mut roll_one = || -> Result<_> {
            let created = match &model {
                Some((_, sheet, gear)) => Created {
                    sheet: sheet.clone(),
                    gear: gear.clone(),
                    postings: Vec::new(),
                    needs_approval: false,
                },
                None => wished_for(game, &start, &wishes, &mut *dice)?,
            };
            let mut sheet = game.load(&created.sheet, SheetContext::new(options, &created.gear))?;
            edit_stats(&mut *sheet, &stats).into_iter().next().map_or(Ok(()), Err)?;
            let edited = sheet.save()?;
            drop(sheet);
            Ok(Created { sheet: edited, ..created })
        };
        if let Some((name, rank, stored)) = saved {
            let created = roll_one()?;
            let sheet = game.load(&created.sheet, SheetContext::new(options, &created.gear))?;
            let block = StatBlock::of(game, options, &*sheet, &created.gear, rank)?;
            let file = toml::to_string(&BTreeMap::from([("foes", BTreeMap::from([(name, block)]))]));
            let file = file.map_err(|_| Failure::Fault("a stat block can't be written".into()))?;
            let (amended, id, previous) =
                (house_rules::amend(&campaign, &stored, &file)?, campaign.id, campaign.rules);
            return Ok(PrivateAnswer::next_transaction(move |ctx| {
                ctx.as_gm_of(id, |ctx, gm| house_rules::propose(ctx, gm, previous, &amended))
                    .map(PrivateAnswer::from)
            }));
        }
        let made = (0..count).map(|_| roll_one()).collect::<Result<Vec<_>>>()?;
        Ok(PrivateAnswer::next_transaction(move |ctx| {
            ctx.as_gm_of(campaign.id, |ctx, gm| keep(ctx, gm, (&made, origin), name.as_deref(), dice))
                .map(PrivateAnswer::from)
        }))
    }))
}

/// The name, sheet and gear of the stat block or the NPC that is to be copied.
fn model(ctx: &Context, gm: Gm, typed: &str) -> Result<(String, SavedSheet, Gear)> {
    let (rulebook, (name, is_marked)) = (ctx.rulebook(&gm.campaign)?, lookup::unmarked(value_of(typed)));
    let is_npc = is_marked.is_some()
        || (rulebook.game.common().foes.get(name).is_none()
            && roster::is_taken(ctx.db, &gm, name, true, None)?);
    if let Some(block) = if is_npc { None } else { rulebook.game.stat_block(name)? } {
        let (Created { sheet, gear, .. }, _) = block.build(&*rulebook.game, &gm.campaign.options)?;
        return Ok((block.name.into(), sheet, gear));
    }
    let Character { listed, sheet, gear, .. } =
        lookup::load(ctx.db, &gm, lookup::find(ctx.db, &gm, typed)?.id)?;
    Ok((listed.name, sheet, gear))
}

fn keep(
    ctx: &Context,
    gm: Gm,
    (made, origin): (&[Created], Origin),
    name: Option<&str>,
    mut dice: BoxedDice,
) -> Result<Private> {
    roster::ensure_room(ctx.db, &gm, true, made.len())?;
    let (rulebook, writer) = (ctx.rulebook(&gm.campaign)?, begin_creation(ctx, &gm, None)?);
    let is_free = |name: &str| !matches!(roster::is_taken(ctx.db, &gm, name, true, None), Ok(true));
    let mut numbers = 1..10_000;
    let mut kept = Vec::new();
    for (index, created) in made.iter().enumerate() {
        let name = match name {
            Some(name) if made.len() == 1 && is_free(name) => name.into(),
            Some(name) => numbers
                .by_ref()
                .map(|number| format!("{name} {number}"))
                .find(|name| is_free(name))
                .unwrap_or_default(),
            None => free_name(&mut *dice, &is_free),
        };
        let (id, name) = (CharacterId(ctx.request.id.derive(index)), names::legal_name(&name)?);
        let identity = Identity { id, owner: None, name, origin, attempt: 0 };
        let character = identity.into_character(&*rulebook.game, &gm.campaign.options, created)?;
        store_new(ctx, &gm, &writer, &rulebook, (&character, created), &mut *dice)?;
        kept.push(character);
    }
    if let [only] = &kept[..] {
        return sheets::private(ctx, &gm, only, 0);
    }
    let with_values = kept.iter().map(|npc| Ok((&npc.listed, rulebook.sheet(&gm.campaign, npc)?.values())));
    Ok(views::character::npcs(gm, &with_values.collect::<Result<Vec<_>>>()?))
}
