//! `/gm npc`: characters made at once, which no player can learn of.

use crate::commands::frame::answer::PrivateAnswer;
use crate::commands::frame::args::Optional;
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::dice_source::{BoxedDice, Stream};
use crate::commands::frame::failure::Result;
use crate::commands::frame::param::Suggestions;
use crate::commands::ops::new_characters::{Identity, begin_creation, free_name, store_new};
use crate::commands::ops::{lookup, roster, sheets};
use crate::ids::CharacterId;
use crate::rules::names::legal_name;
use crate::rules::procedure::wish::wished_for;
use crate::rules::{Created, Method, Role, Start, names};
use crate::store::access::Gm;
use crate::store::characters::Origin;
use crate::views::Private;
use crate::{limits, views};

const COUNT: Optional<u32> = Optional::count("count", "How many", limits::NPCS_AT_ONCE);
const NAME: Optional<String> = Optional::text("name", "Several are numbered", limits::NAME - 5);
const SPECIES: Optional<String> =
    Optional::suggested("species", "Of this species or race", Suggestions::Topics(Role::Species));
const CLASS: Optional<String> =
    Optional::suggested("class", "Of this class", Suggestions::Topics(Role::Class));
const CAREER: Optional<String> =
    Optional::suggested("career", "In this career", Suggestions::Topics(Role::Career));

pub const COMMANDS: &[Command] = &[Command {
    path: "gm npc",
    about: "Roll NPCs that only GMs can see",
    example: "/gm npc count:3 name:Guard",
    options: &[COUNT.param, NAME.param, SPECIES.param, CLASS.param, CAREER.param],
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
    let mut dice = ctx.dice(Stream::Secret);
    Ok(PrivateAnswer::compute(move || {
        let start = Start { method: Method::Rolled, options: &campaign.options, fate: campaign.fate };
        let made = (0..count).map(|_| wished_for(&*rulebook.game, &start, &wishes, &mut *dice));
        let made = made.collect::<Result<Vec<_>, _>>()?;
        Ok(PrivateAnswer::next_transaction(move |ctx| {
            ctx.as_gm_of(campaign.id, |ctx, gm| keep(ctx, gm, &made, name.as_deref(), dice))
                .map(PrivateAnswer::from)
        }))
    }))
}

fn keep(ctx: &Context, gm: Gm, made: &[Created], name: Option<&str>, mut dice: BoxedDice) -> Result<Private> {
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
        let identity = Identity { id, owner: None, name, origin: Origin::Rolled, attempt: 0 };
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
