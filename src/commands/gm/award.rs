//! A GM moves XP, money or fate, and chooses who is told.

use crate::commands::frame::answer::PrivateAnswer;
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::failure::Result;
use crate::commands::frame::param::Param;
use crate::commands::ops::awards::{Award, award};
use crate::commands::ops::lookup;
use crate::limits;
use crate::refusal::refuse;
use crate::rules::FateMode;
use crate::store::access::Gm;
use crate::store::changes::Told;
use crate::store::ledger::Pool;

const AUDIENCES: &[&str] = &["player", "table", "nobody"];

const REASON: Param = Param::reason("Why. Only the GMs and those who are told see it");

const TELL: Param = Param::one_of("tell", "Who hears. The player, by default", AUDIENCES);

const FATE_OPTIONS: &[Param] = &[
    Param::TARGETS,
    Param::integer("amount", "One, by default", 1, limits::AMOUNT),
    Param::one_of("pool", "The campaign's mode, by default", &["open", "secret"]),
    REASON,
    Param::one_of("tell", "Who hears. For secret fate nobody, by default", AUDIENCES),
];

pub const COMMANDS: &[Command] = &[
    Command {
        path: "gm xp",
        about: "Award XP, in private",
        example: "/gm xp character:party amount:100 reason:Cleared the hab-block",
        options: &[
            Param::TARGETS,
            Param::integer("amount", "Negative takes it away", -limits::AMOUNT, limits::AMOUNT).required(),
            REASON,
            TELL,
        ],
        handler: Handler::Gm(|ctx, gm| command(ctx, gm, Pool::Xp, ctx.args.integer("amount").unwrap_or(0))),
    },
    Command {
        path: "gm money",
        about: "Pay or charge characters",
        example: "/gm money character:Velspere amount:12.50",
        options: &[
            Param::TARGETS,
            Param::text("amount", "Such as 20, 12.50 or -5", limits::NAME).required(),
            REASON,
            TELL,
        ],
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
    let money = ctx.rulebook(&gm.campaign)?.terms().coins.read(&ctx.args.required("amount")?)?;
    command(ctx, gm, Pool::Money, money)
}

fn fate(ctx: &mut Context, gm: Gm, sign: i64) -> Result<PrivateAnswer> {
    let secret = ctx.args.raw("pool").map_or(gm.campaign.fate == FateMode::Secret, |pool| pool == "secret");
    let pool = if secret { Pool::SecretFate } else { Pool::Fate };
    command(ctx, gm, pool, sign * ctx.args.integer("amount").unwrap_or(1))
}

fn command(ctx: &mut Context, gm: Gm, pool: Pool, change: i64) -> Result<PrivateAnswer> {
    if change == 0 {
        refuse!("An amount of 0 changes nothing. Give one above or below it.");
    }
    let told =
        ctx.args.choice("tell").unwrap_or(if pool == Pool::SecretFate { Told::Nobody } else { Told::Player });
    let shares: Vec<_> = lookup::targets(ctx, gm)?.into_iter().map(|character| (character, change)).collect();
    award(ctx, gm, &Award { pool, shares: &shares, reason: &ctx.args.reason(), told })
        .map(PrivateAnswer::from)
}
