//! A GM moves XP, money or fate, and chooses who is told.

use crate::commands::frame::answer::PrivateAnswer;
use crate::commands::frame::args::{OneOf, Optional, Required};
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::failure::Result;
use crate::commands::frame::options::{REASON, TARGETS};
use crate::commands::frame::param::Param;
use crate::commands::ops::awards::{Award, award};
use crate::commands::ops::lookup;
use crate::limits;
use crate::refusal::refuse;
use crate::rules::{Audience, FateMode, TrackId};
use crate::store::access::Gm;
use crate::store::changes::Told;

#[derive(Clone, Copy, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
enum FatePool {
    Open,
    Secret,
}

const XP: Required<i64> =
    Optional::integer("amount", "Negative takes it away", -limits::AMOUNT, limits::AMOUNT).required();
const MONEY: Required<String> = Optional::text("amount", "Such as 20, 12.50 or -5", limits::NAME).required();
const POINTS: Optional<i64> = Optional::integer("amount", "One, by default", 1, limits::AMOUNT);
const POOL: Optional<OneOf<FatePool>> =
    Optional::one_of("pool", "The campaign's mode, by default", &["open", "secret"]);
const WHY: Optional<String> = REASON.about("Why. Only the GMs and those who are told see it");
const TELL: Optional<OneOf<Told>> =
    Optional::one_of("tell", "Who hears. The player, by default", &["player", "table", "nobody"]);

const FATE_OPTIONS: &[Param] = &[
    TARGETS.param,
    POINTS.param,
    POOL.param,
    WHY.param,
    TELL.about("Who hears. For secret fate nobody, by default").param,
];

pub const COMMANDS: &[Command] = &[
    Command {
        path: "gm xp",
        about: "Award XP, in private",
        example: "/gm xp character:party amount:100 reason:Cleared the hab-block",
        options: &[TARGETS.param, XP.param, WHY.param, TELL.param],
        handler: Handler::Gm(|ctx, gm| give(ctx, gm, TrackId::Xp, ctx.args.require(&XP)?)),
    },
    Command {
        path: "gm money",
        about: "Pay or charge characters",
        example: "/gm money character:Velspere amount:12.50",
        options: &[TARGETS.param, MONEY.param, WHY.param, TELL.param],
        handler: Handler::Gm(money),
    },
    Command {
        path: "gm fate award",
        about: "Award fate points",
        example: "/gm fate award character:Velspere reason:Saved the hive",
        options: FATE_OPTIONS,
        handler: Handler::Gm(|ctx, gm| fate(ctx, gm, 1)),
    },
    Command {
        path: "gm fate spend",
        about: "Spend a character's fate points",
        example: "/gm fate spend character:Velspere reason:The bolt pistol jams",
        options: FATE_OPTIONS,
        handler: Handler::Gm(|ctx, gm| fate(ctx, gm, -1)),
    },
];

fn money(ctx: &mut Context, gm: Gm) -> Result<PrivateAnswer> {
    let money = ctx.rulebook(&gm.campaign)?.terms().coins.read(&ctx.args.require(&MONEY)?)?;
    give(ctx, gm, TrackId::Money, money)
}

fn fate(ctx: &mut Context, gm: Gm, sign: i64) -> Result<PrivateAnswer> {
    let track = match (ctx.args.get(&POOL), gm.campaign.fate) {
        (Some(FatePool::Secret), _) | (None, FateMode::Secret) => TrackId::SecretFate,
        _ => TrackId::Fate,
    };
    give(ctx, gm, track, sign * ctx.args.get(&POINTS).unwrap_or(1))
}

fn give(ctx: &mut Context, gm: Gm, track: TrackId, amount: i64) -> Result<PrivateAnswer> {
    if amount == 0 {
        refuse!("An amount of 0 changes nothing. Give one above or below it.");
    }
    let told = ctx.args.get(&TELL).unwrap_or(if track.audience() == Audience::Gm {
        Told::Nobody
    } else {
        Told::Player
    });
    let shares: Vec<_> = lookup::targets(ctx, gm)?.into_iter().map(|character| (character, amount)).collect();
    award(ctx, gm, &Award { track, shares: &shares, reason: &ctx.args.reason(), told })
        .map(PrivateAnswer::from)
}
