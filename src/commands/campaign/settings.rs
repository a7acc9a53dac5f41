//! `/campaign settings`: the fate mode, the name and the optional rules.

use crate::commands::frame::answer::PrivateAnswer;
use crate::commands::frame::authority::require_gm;
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::failure::{Result, stale};
use crate::commands::ops;
use crate::refusal::refuse;
use crate::rules::{FateMode, Setting};
use crate::store::access::Gm;
use crate::store::{campaigns, waits};
use crate::views::Private;
use crate::views::settings::{FATE_KEY, NAME_KEY, SettingPick};
use crate::{limits, text, views};

pub const COMMANDS: &[Command] = &[Command {
    path: "campaign settings",
    about: "Change the fate mode, the name and the optional rules",
    example: "/campaign settings",
    options: &[],
    handler: Handler::Gm(|ctx, gm| panel(ctx, gm).map(PrivateAnswer::from)),
}];

fn panel(ctx: &Context, gm: Gm) -> Result<Private> {
    Ok(views::settings::panel(gm, &ops::settings::all(&*ctx.rulebook(&gm.campaign)?)))
}

fn find(ctx: &Context, gm: Gm, key: &str) -> Result<Setting> {
    let all = ops::settings::all(&*ctx.rulebook(&gm.campaign)?);
    Ok(all.into_iter().find(|setting| setting.key == key).ok_or_else(stale)?)
}

pub fn pick(ctx: &mut Context, gm: Gm) -> Result<PrivateAnswer> {
    match ctx.picked::<SettingPick>()? {
        (key, Some(value)) => change(ctx, gm, &key, &value).map(PrivateAnswer::refresh),
        (key, None) => form(ctx, gm, &key),
    }
}

pub fn form(ctx: &Context, gm: Gm, key: &str) -> Result<PrivateAnswer> {
    let setting = (key != NAME_KEY).then(|| find(ctx, gm, key)).transpose()?;
    Ok(PrivateAnswer::form(views::settings::form(gm, setting.as_ref())))
}

pub fn submit(ctx: &mut Context, gm: Gm, key: &str) -> Result<Private> {
    let [value] = ctx.inputs()?;
    change(ctx, gm, key, value)
}

fn change(ctx: &mut Context, gm: Gm, key: &str, value: &str) -> Result<Private> {
    let (before, mut campaign) = (&gm.campaign, gm.campaign.clone());
    let news = match key {
        FATE_KEY => {
            campaign.fate = value.parse().map_err(|_| stale())?;
            (campaign.fate != before.fate).then(|| views::settings::fate_changed(campaign.fate))
        }
        NAME_KEY => {
            campaign.name = text::one_line(value);
            if text::is_blank(&campaign.name) || campaign.name.chars().count() > limits::NAME {
                refuse!("A campaign's name has 1 to {} characters.", limits::NAME);
            }
            if !text::same(&campaign.name, &before.name) {
                ops::campaigns::ensure_name_free(ctx, campaign.server, &campaign.name)?;
            }
            ctx.name_campaign(&campaign);
            (campaign.name != before.name).then(|| views::settings::renamed(&campaign.name))
        }
        key => {
            let setting = find(ctx, gm, key)?;
            campaign.options.set(&setting, &text::one_line(value))?;
            let value = campaign.options.get(&setting);
            (value != before.options.get(&setting)).then(|| views::settings::changed(&setting, &value))
        }
    };
    if let Some(news) = news {
        campaigns::save(ctx.db, &campaign)?;
        if key == ops::settings::REMINDER.key {
            waits::reschedule(
                ctx.db,
                campaign.id,
                ctx.now,
                campaign.options.number(&ops::settings::REMINDER),
            )?;
        }
        ctx.announce(&gm, news)?;
    }
    let is_newly_secret = campaign.fate == FateMode::Secret && before.fate != FateMode::Secret;
    Ok(panel(ctx, require_gm(&ctx.viewer_of(campaign.id)?)?)?
        .noting(is_newly_secret.then(views::settings::no_secret_points_yet)))
}
