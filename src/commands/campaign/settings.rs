//! `/campaign settings`: the fate mode, the name and the optional rules.

use crate::chat::{Form, FormInput};
use crate::commands::frame::answer::PrivateAnswer;
use crate::commands::frame::authority::require_gm;
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::failure::{Result, stale};
use crate::commands::ops::campaigns::is_name_taken;
use crate::commands::ops::settings::all;
use crate::refusal::refuse;
use crate::rules::{FateMode, Setting};
use crate::store::access::Gm;
use crate::store::campaigns;
use crate::text::Plain;
use crate::views::action::{Action, ForGm};
use crate::views::campaign::{FATE_KEY, NAME_KEY, SettingPick, fate_rule, settings};
use crate::views::markdown::bold;
use crate::views::{Private, Public, action};
use crate::{limits, text};

pub const COMMANDS: &[Command] = &[Command {
    path: "campaign settings",
    about: "Change the fate mode, the name and the optional rules",
    example: "/campaign settings",
    options: &[],
    handler: Handler::Gm(|ctx, gm| panel(ctx, gm).map(PrivateAnswer::from)),
}];

fn panel(ctx: &Context, gm: Gm) -> Result<Private> {
    Ok(settings(gm, &all(&*ctx.rulebook(&gm.campaign)?)))
}

fn find(ctx: &Context, gm: Gm, key: &str) -> Result<Setting> {
    Ok(all(&*ctx.rulebook(&gm.campaign)?).into_iter().find(|setting| setting.key == key).ok_or_else(stale)?)
}

pub fn pick(ctx: &mut Context, gm: Gm) -> Result<PrivateAnswer> {
    let (key, value): SettingPick = action::decode(ctx.value()).ok_or_else(stale)?;
    if let Some(value) = value {
        return change(ctx, gm, &key, &value).map(PrivateAnswer::refresh);
    }
    form(ctx, gm, key)
}

pub fn form(ctx: &mut Context, gm: Gm, key: String) -> Result<PrivateAnswer> {
    let (label, placeholder, value) = if key == NAME_KEY {
        ("Name", "", gm.campaign.name.clone())
    } else {
        let setting = find(ctx, gm, &key)?;
        (setting.title, setting.help, gm.campaign.options.get(&setting))
    };
    let input = FormInput { label: label.into(), placeholder: placeholder.into(), value, paragraph: false };
    let id = Action::Gm(gm.campaign.id, ForGm::Setting(key)).id();
    Ok(PrivateAnswer::form(Form { id, title: "Campaign settings".into(), inputs: vec![input] }))
}

pub fn change(ctx: &mut Context, gm: Gm, key: &str, value: &str) -> Result<Private> {
    let mut campaign = gm.campaign.clone();
    let news = match key {
        FATE_KEY => {
            campaign.fate = value.parse().map_err(|_| stale())?;
            format!("fate is now **{}**. {} No points have moved.", campaign.fate, fate_rule(campaign.fate))
        }
        NAME_KEY => {
            campaign.name = text::one_line(value);
            if text::is_blank(&campaign.name) || campaign.name.chars().count() > limits::NAME {
                refuse!("A campaign's name has 1 to {} characters.", limits::NAME);
            }
            if !text::same(&campaign.name, &gm.campaign.name)
                && is_name_taken(ctx, campaign.server, &campaign.name)?
            {
                refuse!("This server already has a campaign called {}. Pick another name.", campaign.name);
            }
            ctx.name_campaign(&campaign);
            format!("the campaign is now called {}.", bold(&campaign.name))
        }
        key => {
            let setting = find(ctx, gm, key)?;
            campaign.options.set(&setting, &text::one_line(value))?;
            let value = campaign.options.get(&setting);
            if value == gm.campaign.options.get(&setting) {
                return panel(ctx, gm);
            }
            let value = if value.is_empty() { "not set".into() } else { text::shorten(&value, 500) };
            format!("{} is now {}.\n-# {}", setting.title, bold(&value), Plain(setting.help))
        }
    };
    let before = &gm.campaign;
    if (campaign.fate, &campaign.name, &campaign.options) != (before.fate, &before.name, &before.options) {
        campaigns::save(ctx.db, &campaign)?;
        ctx.announce(&gm, Public::text(format!("The GM has changed a setting: {news}")))?;
    }
    let panel = panel(ctx, require_gm(&ctx.viewer_of(campaign.id)?)?)?;
    Ok(if campaign.fate == FateMode::Secret && before.fate != FateMode::Secret {
        panel.noting(
            "Characters made before now got no secret points. `/gm fate roll character:party` rolls them.",
        )
    } else {
        panel
    })
}
